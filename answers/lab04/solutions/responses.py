# Through the Responses API. Nothing is stored, so the loop sends the model's own items back.
# faults: shared

# %%
# exercise: plan
def ask_model(system, user):
    return lab.llm.responses.create(model=lab.model, instructions=system, input=user, store=False).output_text


# the answer

# %%
# exercise: work
# the answer

# %%
# exercise: react
FLAT_TOOLS = [{"type": "function", **one["function"]} for one in TOOLS]
RULES = "«Answer a shop's customer from the tools alone. Look up a claimed tier first. Keep ids and numbers exact, and cite the clauses.|도구로 알아낸 내용만으로 고객에게 답하세요. 고객이 말한 등급은 먼저 조회하고, 번호와 숫자와 조항은 그대로 옮기세요.»"


def run_call(call, customer, steps):
    name, arguments = call.name, read_json(call.arguments)
    if name not in TOOL_WORKERS or "question" not in arguments:
        return {"error": "no such call"}
    try:
        reply = ask_worker(TOOL_WORKERS[name], arguments["question"], customer)
        result = {"answer": reply["answer"], "sources": reply["sources"]}
    except (httpx.HTTPError, ValueError, KeyError):
        result = {"answer": f"{UNKNOWN}: {arguments['question']}"}
    steps.append({"tool": name, "question": arguments["question"], "answer": result["answer"]})
    return result


def react(question, customer):
    steps = []
    messages = [{"role": "developer", "content": RULES}, {"role": "user", "content": question}]
    for _ in range(MAX_STEPS):
        response = lab.llm.responses.create(model=lab.model, input=messages, tools=FLAT_TOOLS, store=False)
        calls = [item for item in response.output if item.type == "function_call"]
        if not calls:
            return {"answer": response.output_text, "steps": steps, "stopped": False}
        messages += response.output
        for call in calls:
            output = json.dumps(run_call(call, customer, steps), ensure_ascii=False)
            messages.append({"type": "function_call_output", "call_id": call.call_id, "output": output})
    return {"answer": f"{UNKNOWN}: {question}", "steps": steps, "stopped": True}
