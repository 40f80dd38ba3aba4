# A forced tool, on a client of the student's own making, that asks again after a bad answer.

# %%
# exercise: split
from openai import OpenAI

client = OpenAI(base_url=lab.url + "/v1", api_key=lab.token)
FIELDS = {"type": {"type": "string", "description": "it, meeting or other"}, "text": {"type": "string"}}
ITEMS = {"type": "array", "items": {"type": "object", "properties": FIELDS, "required": list(FIELDS)}}
RECORD = {"name": "record", "parameters": {"type": "object", "properties": {"tasks": ITEMS}}}


def split(message):
    for _ in range(2):
        completion = client.chat.completions.create(
            model=lab.model,
            messages=[{"role": "user", "content": f"Record each thing asked for here.\n\n{message}"}],
            tools=[{"type": "function", "function": RECORD}],
            tool_choice={"type": "function", "function": {"name": "record"}},
        )
        try:
            tasks = json.loads(completion.choices[0].message.tool_calls[0].function.arguments)["tasks"]
        except (TypeError, ValueError):
            continue
        return [task if task["type"] in TYPES else task | {"type": "other"} for task in tasks]
    return []


# %%
# exercise: assign
DESKS = {"it": ("it-agent", "user"), "meeting": ("meeting-agent", "notes")}


def assign(task, body):
    agent, field = DESKS.get(task["type"], (HANDOFF, None))
    lacking = field is not None and not body.get(field, "").strip()
    return dict(task, agent=agent, missing=[field] if lacking else [], ready=not lacking)
