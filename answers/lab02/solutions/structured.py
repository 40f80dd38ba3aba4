# Pydantic throughout: a parsed split, futures put back in order, and strict tools on a streamed model.

# %%
# exercise: route
from typing import Literal

from pydantic import BaseModel


class Task(BaseModel):
    type: Literal["it", "meeting", "other"]
    text: str


class Plan(BaseModel):
    tasks: list[Task]


def split(message):
    messages = [
        {"role": "system", "content": "요청을 업무로 나눠 주세요."},
        {"role": "user", "content": message},
    ]
    plan = lab.llm.chat.completions.parse(model=lab.model, messages=messages, response_format=Plan)
    return plan.choices[0].message.parsed.model_dump()["tasks"]


def for_it(task, body):
    return {"agent": "it-agent", **ask("it-agent", {"question": task["text"], "user": body["user"]})}


def for_meeting(task, body):
    minutes = ask("meeting-agent", {key: body[key] for key in ("title", "notes") if key in body})
    table = [f"| {one['due']} | {one['owner']} | {one['task']} |" for one in minutes["actions"]]
    return {"agent": "meeting-agent", **minutes, "answer": "\n".join([minutes["summary"], *table])}


def for_a_person(task, body):
    return {"agent": HANDOFF, "route": HANDOFF, "answer": f"{HANDOFF}: {task['text']}"}


def handle(task, body):
    return {"it": for_it, "meeting": for_meeting}.get(task["type"], for_a_person)(task, body)


def merge(tasks, outcomes):
    results = [outcome | tasks[at] | {"index": at + 1} for at, outcome in enumerate(outcomes)]
    return {"count": len(results), "results": results, "reply": "\n".join(one["answer"] for one in outcomes)}


# %%
# exercise: fanout
from concurrent.futures import as_completed

WORKERS = ThreadPoolExecutor()


def handle_all(tasks, body):
    places = {WORKERS.submit(handle, task, body): at for at, task in enumerate(tasks)}
    arrived = {places[future]: future.result() for future in as_completed(places)}
    return [arrived[at] for at in sorted(arrived)]


# %%
# exercise: supervise
import openai
from pydantic import BaseModel


class Question(BaseModel):
    question: str


class Minutes(BaseModel):
    request: str


STRICT_TOOLS = [
    openai.pydantic_function_tool(Question, name="Ask_IT_agent", description="IT questions and tickets"),
    openai.pydantic_function_tool(Minutes, name="Ask_meeting_agent", description="Meeting notes"),
]
ROLE = """You coordinate two specialists for the employees of a company. Please delegate whatever they can do and
summarise their findings faithfully. Should an employee want anything else, tell them that you will escalate it."""


def streamed(messages):
    text, calls = "", {}
    for chunk in lab.llm.chat.completions.create(
        model=lab.model, messages=messages, tools=STRICT_TOOLS, stream=True
    ):
        delta = chunk.choices[0].delta
        text += delta.content or ""
        for part in delta.tool_calls or []:
            blank = {
                "id": part.id,
                "type": "function",
                "function": {"name": part.function.name, "arguments": ""},
            }
            calls.setdefault(part.index, blank)["function"]["arguments"] += part.function.arguments or ""
    return text, list(calls.values())


def run_tool(name, arguments, body):
    if name == "Ask_meeting_agent":
        outcome = ask("meeting-agent", {"title": body["title"], "notes": body["notes"]})
        return "meeting-agent", "\n".join([outcome["summary"], *map(str, outcome["actions"])])
    if name != "Ask_IT_agent":
        raise ValueError(name)
    question = Question.model_validate_json(arguments).question
    return "it-agent", ask("it-agent", {"question": question, "user": body["user"]})["answer"]


def supervise(body, tools, run, messages=(), log=(), steps=MAX_STEPS):
    messages = messages or [
        {"role": "developer", "content": ROLE},
        {"role": "user", "content": body["message"]},
    ]
    text, calls = streamed(messages) if steps else (f"Too many steps: {HANDOFF}", [])
    if not calls:
        return {"reply": text, "agents_used": [*dict.fromkeys(log)], "calls": len(log)}
    messages = [*messages, {"role": "assistant", "tool_calls": calls}]
    for call in calls:
        try:
            agent, result = run(call["function"]["name"], call["function"]["arguments"], body)
            log = (*log, agent)
        except ValueError as problem:
            result = f"Error: {problem}"
        messages.append({"role": "tool", "tool_call_id": call["id"], "content": result})
    return supervise(body, tools, run, messages, log, steps - 1)
