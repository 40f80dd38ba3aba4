# Clients of the student's own, bytes buffered by hand, a streamed model, retries, and one log for all sessions.

# %%
# exercise: client
own_http = httpx.Client(base_url=lab.url, headers={"Authorization": f"Bearer {lab.token}"})


def whole_lines(response):
    rest = b""
    for chunk in response.iter_bytes():
        *lines, rest = (rest + chunk).split(b"\n")
        yield from (line.decode("utf-8") for line in lines)


@lab.webhook("my-client")
def read_events(body):
    try:
        with own_http.stream("POST", "/api/chat", json=body) as response:
            lines = whole_lines(response) if response.status_code == 200 else []
            for event in (json.loads(line.split(":", 1)[1]) for line in lines if line.startswith("data:")):
                yield event
                if event["type"] == "done":
                    break
            else:
                raise EOFError
    except (httpx.HTTPError, EOFError):
        yield {"type": "error"}


# %%
# exercise: stream
own_llm = openai.OpenAI(base_url=f"{lab.url}/v1", api_key=lab.token, max_retries=0)


def think_aloud(messages):
    messages = [{"role": "developer", "content": "Shop assistant. Use the tools."}, *messages]
    text, calls = "", {}
    for chunk in own_llm.chat.completions.create(
        model=lab.model, messages=messages, tools=TOOLS, stream=True
    ):
        delta = chunk.choices[0].delta
        text += delta.content or ""
        for piece in delta.tool_calls or []:
            new = {
                "id": piece.id,
                "type": "function",
                "function": {"name": piece.function.name, "arguments": ""},
            }
            calls.setdefault(piece.index, new)["function"]["arguments"] += piece.function.arguments or ""
    return text, list(calls.values())


def with_retry(name, question):
    for _ in range(2):
        yield {"type": "delegate", "agent": LABELS[name], "request": question}
        try:
            return ask_agent(name, question)
        except (httpx.HTTPError, ValueError, KeyError):
            continue
    return "The agent is down."


def respond(messages):
    answer = HANDOFF
    try:
        for _ in range(MAX_STEPS):
            text, calls = think_aloud(messages)
            if not calls:
                answer = text or HANDOFF
                break
            messages.append({"role": "assistant", "tool_calls": calls})
            for call in calls:
                function = call["function"]
                try:
                    result = yield from with_retry(function["name"], **json.loads(function["arguments"]))
                except (KeyError, ValueError, TypeError):
                    result = "No such call."
                messages.append({"role": "tool", "tool_call_id": call["id"], "content": result})
    except openai.APIError:
        pass
    yield {"type": "answer", "text": answer}


# %%
# exercise: sessions
LOG = []


def remember(session_id, message, answer):
    LOG.extend([(session_id, "user", message), (session_id, "assistant", answer)])


def recall(session_id):
    return [{"role": role, "content": text} for key, role, text in LOG if key == session_id][-MAX_TURNS * 2 :]


# %%
# exercise: approvals
@lab.webhook("my-decision")
def decide(body):
    address = f"/shop/actions/{body['action_id']}/status"
    wanted = {"status": APPROVED if body["approve"] else REJECTED, "only_if": PENDING}
    action = None
    try:
        action = own_http.post(address, json=wanted).raise_for_status().json()
        if action["status"] == APPROVED:
            own_http.post(f"/shop/orders/{action['order_id']}/cancel").raise_for_status()
    except httpx.HTTPStatusError as refusal:
        if action:
            own_http.post(address, json={"status": PENDING})
        return refusal.response.json(), 422 if action else refusal.response.status_code
    return action | {"by": "staff"}
