# No openai at all: JSON mode over plain httpx, with the English prompt and the message in one turn.

# %%
# exercise: split
import httpx


def split(message):
    prompt = 'JSON {"tasks":[{"type":"it|meeting|other","text":"verbatim"}]}\nMessage: ' + json.dumps(message)
    request = {
        "model": lab.model,
        "messages": [{"role": "user", "content": prompt}],
        "response_format": {"type": "json_object"},
    }
    headers = {"Authorization": f"Bearer {lab.token}"}
    choice = httpx.post(f"{lab.url}/v1/chat/completions", json=request, headers=headers).json()["choices"][0]
    if choice["finish_reason"] != "stop" or not choice["message"].get("content"):
        return []
    tasks = json.loads(choice["message"]["content"]).get("tasks", [])
    for task in tasks:
        if task.get("type") not in ("it", "meeting"):
            task["type"] = "other"
    return tasks


# %%
# exercise: assign
def assign(task, body):
    task["agent"], task["missing"] = HANDOFF, []
    for kind, field in [("it", "user"), ("meeting", "notes")]:
        if task["type"] == kind:
            task["agent"] = f"{kind}-agent"
            if field not in body or body[field] == "":
                task["missing"].append(field)
    return task
