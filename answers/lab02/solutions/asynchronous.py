# Whole webhooks replaced by async ones, with terse English prompts.

# %%
# exercise: route
import asyncio


async def post(agent, **payload):
    return (await lab.async_http.post(f"/webhook/{agent}", json=payload)).json()


async def solve(index, task, body):
    row = {"index": index, **task, "agent": HANDOFF, "route": HANDOFF, "answer": "Passed on."}
    if task["type"] == "it":
        row |= await post("it-agent", question=task["text"], user=body["user"])
        row["agent"] = "it-agent"
    elif task["type"] == "meeting":
        row |= await post("meeting-agent", title=body["title"], notes=body["notes"])
        listed = "; ".join(" / ".join(action.values()) for action in row["actions"])
        row |= {"agent": "meeting-agent", "answer": f"{row['summary']} {listed}"}
    return row


async def collect(jobs):
    return [await job for job in jobs]


@lab.webhook("my-assistant")
async def assistant(body):
    if not body.get("message", "").strip():
        return {"error": "message is required"}, 400
    prompt = 'Split. JSON: {"tasks": [{"type": "it|meeting|other", "text": ""}]}\n\n' + body["message"]
    said = await lab.async_llm.chat.completions.create(
        model=lab.model, messages=[{"role": "user", "content": prompt}]
    )
    tasks = json.loads(said.choices[0].message.content)["tasks"]
    rows = await collect([solve(index, task, body) for index, task in enumerate(tasks, 1)])
    return {"count": len(rows), "results": rows, "reply": " ".join(row["answer"] for row in rows)}


# %%
# exercise: fanout
async def collect(jobs):
    return await asyncio.gather(*jobs)


# %%
# exercise: supervise
AGENTS = {"Ask_IT_agent": "it-agent", "Ask_meeting_agent": "meeting-agent"}


async def delegate(call, body, log):
    try:
        agent = AGENTS[call.function.name]
        payload = json.loads(call.function.arguments) | {
            key: body.get(key) for key in ("user", "title", "notes")
        }
    except (KeyError, ValueError):
        text = "Bad call. Try again."
    else:
        log.append(agent)
        text = (await lab.async_http.post(f"/webhook/{agent}", json=payload)).text
    return {"role": "tool", "tool_call_id": call.id, "content": text}


@lab.webhook("my-supervisor")
async def supervisor(body):
    if not body.get("message"):
        return {"error": "message is required"}, 400
    messages = [{"role": "user", "content": f"Use the tools, else hand off.\nRequest: {body['message']}"}]
    log, reply = [], HANDOFF.capitalize()
    for _ in range(6):
        said = await lab.async_llm.chat.completions.create(model=lab.model, messages=messages, tools=TOOLS)
        turn = said.choices[0].message
        if not turn.tool_calls:
            reply = turn.content
            break
        messages += [turn, *await asyncio.gather(*(delegate(call, body, log) for call in turn.tool_calls))]
    return {"reply": reply, "agents_used": sorted(set(log), key=log.index), "calls": len(log)}
