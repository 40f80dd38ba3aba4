# Structured output with .parse, a strict tool schema, and reports as Python prints them.

# %%
# exercise: plan
from typing import Literal

from pydantic import BaseModel


class Task(BaseModel):
    type: Literal["«order|주문조회»", "«policy|정책확인»"]
    instruction: str


class Plan(BaseModel):
    tasks: list[Task]


def make_plan(question):
    messages = [{"role": "user", "content": f"Fewest steps, look-ups first.\n\nQuestion: {question}"}]
    try:
        completion = lab.llm.chat.completions.parse(model=lab.model, messages=messages, response_format=Plan)
    except openai.OpenAIError:
        return []
    plan = completion.choices[0].message.parsed or Plan(tasks=[])
    pairs = dict.fromkeys((task.type, task.instruction) for task in plan.tasks if task.instruction.strip())
    return [{"type": kind, "instruction": text} for kind, text in pairs][:4]


# %%
# exercise: work
class Final(BaseModel):
    reply: str


def attempt(task, customer, reports):
    for _ in range(2):
        try:
            reply = ask_worker(WORKERS[task["type"]], task["instruction"], customer, reports)
        except Exception:
            continue
        if "answer" in reply:
            return {**task, **reply, "ok": True}
    return {**task, "ok": False, "answer": UNKNOWN + ": " + task["instruction"], "sources": []}


def run_plan(plan, customer):
    reports = []
    for task in plan:
        reports.append(attempt(task, customer, reports))
    return reports


def write_answer(question, reports):
    if not reports:
        return UNKNOWN + ": " + question
    messages = [
        {"role": "system", "content": f"Answer from these tasks alone, and cite: {reports}"},
        {"role": "user", "content": question},
    ]
    completion = lab.llm.chat.completions.parse(model=lab.model, messages=messages, response_format=Final)
    return completion.choices[0].message.parsed.reply


# %%
# exercise: react
class Ask(BaseModel):
    thought: str
    question: str


def react(question, customer):
    tools = [openai.pydantic_function_tool(Ask, name=name) for name in TOOL_WORKERS]
    messages, steps, turns = [{"role": "user", "content": question}], [], 0
    while turns < 6:
        turns += 1
        completion = lab.llm.chat.completions.create(
            model=lab.model, messages=messages, tools=tools, parallel_tool_calls=False
        )
        message = completion.choices[0].message
        if completion.choices[0].finish_reason != "tool_calls":
            return {"answer": message.content, "steps": steps, "stopped": False}
        call = message.tool_calls[0]
        try:
            worker, asked = TOOL_WORKERS[call.function.name], Ask.model_validate_json(call.function.arguments)
            steps.append({"tool": call.function.name, "question": asked.question, "answer": UNKNOWN})
            result = ask_worker(worker, asked.question, customer)
            steps[-1]["answer"] = result["answer"]
        except Exception as problem:
            result = repr(problem)
        messages += [message.model_dump(), {"role": "tool", "tool_call_id": call.id, "content": str(result)}]
    return {"answer": UNKNOWN, "steps": steps, "stopped": True}
