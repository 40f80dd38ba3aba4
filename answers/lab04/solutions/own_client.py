# Clients of the student's own, streamed answers, terse English prompts, and JSON with escapes.

# %%
# exercise: plan
client = openai.OpenAI(base_url=lab.url + "/v1", api_key=lab.token, max_retries=0)


def streamed(prompt):
    chunks = client.chat.completions.create(
        model=lab.model, messages=[{"role": "user", "content": prompt}], stream=True
    )
    return "".join(chunk.choices[0].delta.content or "" for chunk in chunks)


def make_plan(question):
    for _ in range(2):
        try:
            text = streamed(
                f"JSON: tasks, each with type ({ORDER}/{POLICY}) and instruction. {json.dumps(question)}"
            )
            tasks = read_json(text)["tasks"]
        except (openai.OpenAIError, KeyError):
            continue
        unique = {json.dumps(task): task for task in tasks if task["type"] in WORKERS}
        return [task for task in unique.values() if task["instruction"].split()][:4]
    return []


# %%
# exercise: work
from urllib.request import Request, urlopen


def run_plan(plan, customer):
    if not plan:
        return []
    *before, task = plan
    reports = run_plan(before, customer)
    body = json.dumps({"question": task["instruction"], "customer": customer, "context": json.dumps(reports)})
    headers = {"Authorization": f"Bearer {lab.token}", "Content-Type": "application/json"}
    try:
        with urlopen(
            Request(f"{lab.url}/webhook/{WORKERS[task['type']]}", body.encode(), headers)
        ) as response:
            reply = json.load(response)
    except Exception:
        reply = {}
    failed = {"answer": f"{UNKNOWN}: {task['instruction']}", "sources": []}
    return [*reports, task | failed | reply | {"ok": "answer" in reply}]


def write_answer(question, reports):
    if reports:
        return streamed("Reply, with sources. " + json.dumps([question, reports], indent=2))
    return f"{UNKNOWN}: {question}"


# %%
# exercise: react
wire = httpx.Client(base_url=lab.url, headers={"Authorization": f"Bearer {lab.token}"})


def react(question, customer, messages=None, steps=(), left=MAX_STEPS):
    if not left:
        return {"answer": f"{UNKNOWN}.", "steps": list(steps), "stopped": True}
    messages = messages or [{"role": "user", "content": json.dumps({"question": question})}]
    sent = {"model": lab.model, "messages": messages, "tools": TOOLS}
    message = wire.post("/v1/chat/completions", json=sent).json()["choices"][0]["message"]
    if not message.get("tool_calls"):
        return {"answer": message["content"], "steps": list(steps), "stopped": False}
    messages = [*messages, message]
    for call in message["tool_calls"]:
        name, arguments = call["function"]["name"], read_json(call["function"]["arguments"])
        text = "bad call"
        if name in TOOL_WORKERS and arguments:
            text = wire.post(f"/webhook/{TOOL_WORKERS[name]}", json=arguments | {"customer": customer}).text
            steps = (
                *steps,
                {"tool": name, "question": arguments["question"], "answer": read_json(text).get("answer")},
            )
        messages.append({"role": "tool", "tool_call_id": call["id"], "content": text})
    return react(question, customer, messages, steps, left - 1)
