# Shapes asked for in words or by an example, prompts that quote the labels, and tools with a second parameter.

# %%
# exercise: plan
BRIEF = f"""You are a dispatcher. Work out the customer's intent, then give me nothing but a JSON array of tasks.
Each has a type, which is {ORDER} or {POLICY}, and an instruction. Do not write "{UNKNOWN}: ..." yourself."""


def make_plan(question):
    try:
        text = ask_model(BRIEF, f"<question>{question}</question>") or ""
        proposed = json.loads(text[text.index("[") : text.rindex("]") + 1])
    except (openai.OpenAIError, ValueError):
        return []
    pairs = dict.fromkeys((one["type"], one["instruction"].strip()) for one in proposed)
    return [{"type": kind, "instruction": text} for kind, text in pairs if kind in WORKERS and text][
        :MAX_TASKS
    ]


# %%
# exercise: work
WRITE = f"""Use only the facts in the reports, and cite their sources. For a failed one write "{UNKNOWN}: its instruction".
Reply in JSON: {{"answer": "..."}}"""


def run_plan(plan, customer):
    reports = []
    for task in plan:
        report = task | {"ok": False, "answer": f"{UNKNOWN}: {task['instruction']}", "sources": []}
        try:
            reply = ask_worker(
                WORKERS[task["type"]], task["instruction"], customer, [one["answer"] for one in reports]
            )
            report |= {"ok": True, "answer": reply["answer"], "sources": reply["sources"]}
        except (httpx.HTTPError, ValueError, KeyError):
            pass
        reports.append(report)
    return reports


def write_answer(question, reports):
    if not reports:
        return f"{UNKNOWN}: {question}"
    answer = read_json(ask_model(WRITE, json.dumps({"question": question, "reports": reports})))["answer"]
    return "\n".join(
        [answer, *(one["answer"] for one in reports if not one["ok"] and one["answer"] not in answer)]
    )


# %%
# exercise: react
FIELDS = {"reasoning": {"type": "string"}, "question": {"type": "string"}}
PARAMETERS = {"type": "object", "properties": FIELDS, "required": list(FIELDS)}
OWN_TOOLS = [
    {"type": "function", "function": {"name": name, "parameters": PARAMETERS}} for name in TOOL_WORKERS
]
MANNER = 'You are a personal shopper. When you have finished, reply with {"final": "<your reply>"}, as JSON.'


def react(question, customer):
    messages, steps = [{"role": "system", "content": MANNER}, {"role": "user", "content": question}], []
    for _ in range(MAX_STEPS):
        message = (
            lab.llm.chat.completions.create(model=lab.model, messages=messages, tools=OWN_TOOLS)
            .choices[0]
            .message
        )
        if not message.tool_calls:
            return {"answer": read_json(message.content)["final"], "steps": steps, "stopped": False}
        messages.append(message)
        for call in message.tool_calls:
            try:
                asked = read_json(call.function.arguments)["question"]
                reply = ask_worker(
                    TOOL_WORKERS[call.function.name], f"Be brief, colleague. {asked}", customer
                )
                steps.append({"tool": call.function.name, "question": asked, "answer": reply["answer"]})
                result = f"Your colleague reports: {reply['answer']} (see {reply['sources']})"
            except (httpx.HTTPError, ValueError, KeyError):
                result = "That did not work."
            messages.append({"role": "tool", "tool_call_id": call.id, "content": result})
    return {"answer": UNKNOWN, "steps": steps, "stopped": True}
