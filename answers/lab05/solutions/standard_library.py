# urllib for everything, a helper generator, no system prompt, and the history as one transcript.

# %%
# exercise: client
from http.client import HTTPException
from urllib.error import HTTPError
from urllib.request import Request, urlopen


def open_url(path, body):
    headers = {"Authorization": f"Bearer {lab.token}", "Content-Type": "application/json"}
    return urlopen(Request(lab.url + path, json.dumps(body).encode(), headers))


@lab.webhook("my-client")
def read_events(body):
    try:
        with open_url("/api/chat", body) as response:
            for event in (json.loads(raw[5:]) for raw in response if raw[:5] == b"data:"):
                yield event
                if event == {"type": "done"}:
                    return
        yield {"type": "error", "why": "no done"}
    except (OSError, HTTPException) as problem:
        yield {"type": "error", "why": str(problem)}


# %%
# exercise: stream
def post(path, body):
    try:
        with open_url(path, body) as response:
            return json.load(response), 200
    except HTTPError as refusal:
        return json.load(refusal), refusal.code
    except (OSError, HTTPException, ValueError):
        return {}, 502


def delegate(function):
    if function["name"] not in AGENTS or not function["arguments"].endswith("}"):
        return "Unusable call."
    question = json.loads(function["arguments"])["question"]
    yield {"type": "delegate", "agent": LABELS[function["name"]], "request": question}
    return repr(post(f"/webhook/{AGENTS[function['name']]}", {"question": question})[0])


def respond(messages, steps=MAX_STEPS):
    request = {"model": lab.model, "messages": messages, "tools": TOOLS}
    completion, status = post("/v1/chat/completions", request) if steps else ({}, 0)
    said = completion["choices"][0]["message"] if status == 200 else {}
    if not said.get("tool_calls"):
        yield {"type": "answer", "text": said.get("content") or HANDOFF}
        return
    results = []
    for call in said["tool_calls"]:
        results.append(
            {"role": "tool", "tool_call_id": call["id"], "content": (yield from delegate(call["function"]))}
        )
    yield from respond([*messages, said, *results], steps - 1)


# %%
# exercise: sessions
def remember(session_id, message, answer):
    HISTORIES.setdefault(session_id, []).append(f"Customer: {message}\nYou: {answer}")


def recall(session_id):
    turns = HISTORIES.get(session_id, [])[-MAX_TURNS:]
    return [{"role": "system", "content": "So far:\n" + "\n".join(turns)}] if turns else []


# %%
# exercise: approvals
@lab.webhook("my-decision")
def decide(body):
    def move(before, after):
        return post(f"/shop/actions/{body['action_id']}/status", {"status": after, "only_if": before})

    if not body["approve"]:
        return move(PENDING, REJECTED)
    action, status = move(PENDING, APPROVED)
    if status == 200 and post(f"/shop/orders/{action['order_id']}/cancel", {})[1] != 200:
        return move(APPROVED, PENDING)[0], 422
    return action, status


# %%
# exercise: regress
def asks(number, session="s", **expect):
    return {
        "path": "/api/chat",
        "body": {"session_id": session, "message": QUESTIONS[number]},
        "expect": expect,
    }


STILL_PAID = read_step(
    "/shop/orders?customer=C001&q=«MB-40987|HR20260720022»", equals={"orders.0.status": "«paid|결제완료»"}
)
RACE = {
    "path": "/check/race",
    "body": {"action_id": "A00001", "approve": [True, True]},
    "expect": {"equals": {"refunds": 1}},
}
MY_CASES = [
    {"steps": [asks(1, equals={"events.*.type": ["delegate", "answer", "done"]})]},
    {
        "steps": [
            asks(2, contains={"events.0.request": "«trainers|운동화»"}),
            asks(5, contains={"events": "«£45|49,800»"}),
        ]
    },
    {"steps": [asks(3, not_contains={"events.*.agent": LABELS["Ask_order_agent"]})]},
    {"steps": [asks(4, contains_all={"events.-2": ["«1,250|12,500»", "«£8|6,000»"]})]},
    {"steps": [asks(2), asks(6, "t", not_contains={"events": "delegate"})]},
    {"steps": [asks(7), decide_step("A00001", False), STILL_PAID]},
    {"steps": [asks(7), RACE]},
    {"steps": [asks(8, not_contains={"events": "A00001"})]},
    {"steps": [asks(11, not_contains={"events": "«Steel flask|텀블러»"})]},
    {"steps": [asks(12, contains={"events.-2.text": "5"})], "faults": {"order-agent": "http-500"}},
]
