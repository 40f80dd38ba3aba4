# Async generators, a Korean prompt, the whole webhook replaced, and the history as pairs.

# %%
# exercise: client
@lab.webhook("my-client")
async def read_events(body):
    last = None
    try:
        async with lab.async_http.stream("POST", "/api/chat", json=body) as response:
            async for line in response.aiter_lines():
                field, _, value = line.partition(":")
                if field == "data" and last != "done":
                    event = json.loads(value)
                    last = event["type"]
                    yield event
    except httpx.TransportError:
        pass
    if last != "done":
        yield {"type": "error", "after": last}


# %%
# exercise: stream
BRIEFING = {"role": "system", "content": "쇼핑몰 상담원입니다. 도구로 확인한 것만 답하세요."}


async def consult(name, question):
    try:
        response = await lab.async_http.post(f"/webhook/{AGENTS[name]}", json={"question": question})
        return json.dumps({"report": response.json()["answer"]})
    except Exception:
        return json.dumps({"error": "no answer"})


@lab.webhook("my-chat")
async def chat(body):
    messages = [BRIEFING, *recall(body["session_id"]), {"role": "user", "content": body["message"]}]
    text, steps = None, 0
    while steps < MAX_STEPS:
        steps += 1
        try:
            completion = await lab.async_llm.chat.completions.create(
                model=lab.model, messages=messages, tools=TOOLS
            )
        except openai.OpenAIError:
            break
        messages.append(said := completion.choices[0].message)
        if not said.tool_calls:
            text = said.content
            break
        for call in said.tool_calls:
            try:
                question = json.loads(call.function.arguments)["question"]
                event = {
                    "type": "delegate",
                    "agent": LABELS[call.function.name],
                    "request": question,
                    "step": steps,
                }
            except (ValueError, KeyError):
                result = "bad call"
            else:
                yield event
                result = await consult(call.function.name, question)
            messages.append({"role": "tool", "tool_call_id": call.id, "content": result})
    yield {"type": "answer", "text": text or HANDOFF}
    remember(body["session_id"], body["message"], text or HANDOFF)
    yield {"type": "done"}


# %%
# exercise: sessions
from collections import deque


def remember(session_id, message, answer):
    HISTORIES.setdefault(session_id, deque(maxlen=MAX_TURNS)).append({"user": message, "assistant": answer})


def recall(session_id):
    return [{"role": role, "content": turn[role]} for turn in HISTORIES.get(session_id, ()) for role in turn]


# %%
# exercise: approvals
@lab.webhook("my-decision")
async def decide(body):
    address = f"/shop/actions/{body['action_id']}"
    if (await lab.async_http.get(address)).status_code == 404:
        return {"error": "unknown"}, 404
    status = [REJECTED, APPROVED][body["approve"]]
    won = await lab.async_http.post(f"{address}/status", json={"only_if": PENDING, "status": status})
    if won.is_error:
        return {"error": "decided"}, 409
    if (
        status == APPROVED
        and (await lab.async_http.post(f"/shop/orders/{won.json()['order_id']}/cancel")).is_error
    ):
        await lab.async_http.post(f"{address}/status", json={"only_if": APPROVED, "status": PENDING})
        return {"error": "shipped"}, 422
    return (await lab.async_http.get(address)).json()


# %%
# exercise: regress
TEXT, NO_REFUND = "events.-2.text", read_step("/shop/refunds", equals={"refunds": []})
PENDING_ID = read_step("/api/approvals") | {"save": {"id": "0.action_id"}}
CONVERSATIONS = [
    [
        chat_step("x", QUESTIONS[2], contains={"events.*.request": "«trainers|운동화»"}),
        chat_step("y", QUESTIONS[6], calls={"agents": 0}),
        chat_step("x", QUESTIONS[5], contains={TEXT: "«45|49,800»"}),
    ],
    [
        chat_step("x", QUESTIONS[1], contains={"events.*.type": "delegate"}),
        chat_step("x", QUESTIONS[3], equals={"events.0.agent": LABELS["Ask_policy_agent"]}),
        chat_step("x", QUESTIONS[4], contains_all={TEXT: ["«1,250|12,500»", "«£8|6,000»"]}),
    ],
    [chat_step("x", QUESTIONS[7]), NO_REFUND, PENDING_ID, decide_step("${id}", False), NO_REFUND],
    [
        chat_step("x", QUESTIONS[7]),
        PENDING_ID,
        decide_step("${id}", True),
        decide_step("${id}", True, status=409),
    ],
    [
        chat_step("x", QUESTIONS[8], not_contains={TEXT: "A00001"}),
        chat_step("y", QUESTIONS[11], not_contains={TEXT: "«flask|텀블러»"}),
    ],
    [chat_step("x", QUESTIONS[12], contains={TEXT: "5"}) | {"faults": {"order-agent": "drop"}}],
]
MY_CASES = [{"steps": steps} for steps in CONVERSATIONS]
