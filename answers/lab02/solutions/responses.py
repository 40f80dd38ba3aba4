# Through the Responses API: `parse` for the split, and `previous_response_id` for the supervisor's loop.
# faults: shared

# %%
# exercise: route
from pydantic import BaseModel, ValidationError


class Task(BaseModel):
    type: str
    text: str


class Tasks(BaseModel):
    tasks: list[Task]


def split(message, types=TYPES):
    prompt = SPLIT_PROMPT + "".join(f"\n- {name}: {meaning}" for name, meaning in types.items())
    try:
        found = lab.llm.responses.parse(
            model=lab.model, instructions=prompt, input=message, text_format=Tasks
        )
    except ValidationError:
        return []
    tasks = found.output_parsed.tasks if found.output_parsed else []
    return [{"type": task.type if task.type in types else "other", "text": task.text} for task in tasks]


# the answer

# %%
# exercise: fanout
# the answer

# %%
# exercise: supervise
RULES = "«Use a tool for each task, and report only what it returns. Say 'handoff' for a task that no tool covers.|업무마다 도구를 부르고 그 결과만 전하세요. 맞는 도구가 없는 업무는 담당자에게 넘긴다고 쓰세요.»"


def run_tool(name, arguments, body):
    if name == "Ask_IT_agent":
        return "it-agent", ask("it-agent", {"question": arguments["question"], "user": body.get("user")})
    if name == "Ask_meeting_agent":
        return "meeting-agent", ask("meeting-agent", {"title": body.get("title"), "notes": body.get("notes")})
    raise KeyError(name)


def supervise(body, tools, run):
    flat, log = [{"type": "function", **tool["function"]} for tool in tools], []
    items, previous = body["message"], None
    for _ in range(MAX_STEPS):
        response = lab.llm.responses.create(
            model=lab.model, instructions=RULES, input=items, tools=flat, previous_response_id=previous
        )
        calls = [item for item in response.output if item.type == "function_call"]
        if not calls:
            break
        items, previous = [], response.id
        for call in calls:
            try:
                agent, result = run(call.name, json.loads(call.arguments), body)
                log.append(agent)
            except (ValueError, KeyError, TypeError) as problem:
                result = {"error": repr(problem)}
            output = json.dumps(result, ensure_ascii=False)
            items.append({"type": "function_call_output", "call_id": call.call_id, "output": output})
    reply = GAVE_UP if calls or not response.output_text else response.output_text
    return {"reply": reply, "agents_used": list(dict.fromkeys(log)), "calls": len(log)}
