# Structured output with .parse: the schema names the keys and the types, and the prompt is terse.

# %%
# exercise: split
from typing import Literal

import openai
from pydantic import BaseModel


class Task(BaseModel):
    type: Literal["it", "meeting", "other"]
    text: str


class Tasks(BaseModel):
    tasks: list[Task]


def split(message):
    messages = [{"role": "system", "content": "Split, verbatim."}, {"role": "user", "content": message}]
    try:
        completion = lab.llm.chat.completions.parse(model=lab.model, messages=messages, response_format=Tasks)
    except openai.LengthFinishReasonError:
        return []
    parsed = completion.choices[0].message.parsed
    return parsed.model_dump()["tasks"] if parsed else []


# %%
# exercise: assign
def assign(task, body):
    match task["type"]:
        case "it":
            return {**task, "agent": "it-agent", "missing": [] if body.get("user") else ["user"]}
        case "meeting":
            return {**task, "agent": "meeting-agent", "missing": [] if body.get("notes") else ["notes"]}
    return {**task, "agent": HANDOFF, "missing": []}
