# Every webhook replaced by an async one; a forced tool for the plan; Korean prompts in either edition.

# %%
# exercise: plan
STEP = {"type": "object", "properties": {"type": {"enum": list(WORKERS)}, "instruction": {"type": "string"}}}
SCHEMA = {"type": "object", "properties": {"tasks": {"type": "array", "items": STEP}}}


async def planned(question):
    try:
        completion = await lab.async_llm.chat.completions.create(
            model=lab.model,
            messages=[
                {"role": "user", "content": f"다음 문의를 최소한의 작업으로 나눠라.\n문의: {question}"}
            ],
            tools=[{"type": "function", "function": {"name": "submit_plan", "parameters": SCHEMA}}],
            tool_choice={"type": "function", "function": {"name": "submit_plan"}},
        )
        tasks = json.loads(completion.choices[0].message.tool_calls[0].function.arguments)["tasks"]
    except Exception:
        return []
    usable = [task for task in tasks if task["type"] in WORKERS and task["instruction"].strip()]
    return [task for at, task in enumerate(usable) if usable.index(task) == at][:MAX_TASKS]


@lab.webhook("my-plan")
async def plan_hook(body):
    return {"tasks": await planned(body["question"])} if has_question(body) else ({"error": "empty"}, 400)


# %%
# exercise: work
@lab.webhook("my-planner")
async def planner_hook(body):
    plan, reports = await planned(body["question"]), []
    for task in plan:
        sent = {"question": task["instruction"], "context": "\n".join(one["answer"] for one in reports)}
        if task["type"] == ORDER and "customer" in body:
            sent["customer"] = body["customer"]
        try:
            reply = (await lab.async_http.post("/webhook/" + WORKERS[task["type"]], json=sent)).json()
            reports.append(dict(task, ok=True, answer=reply["answer"], sources=reply["sources"]))
        except Exception:
            reports.append(dict(task, ok=False, answer=f"{UNKNOWN}: {task['instruction']}", sources=[]))
    lines = (
        [one["answer"] for one in reports if not one["ok"]] if plan else [f"{UNKNOWN}: {body['question']}"]
    )
    if facts := "\n".join(f"- {one['answer']}" for one in reports if one["ok"]):
        prompt = f"아래 보고만 보고 친절하게 답해라.\n\n{facts}\n\n질문: {body['question']}"
        completion = await lab.async_llm.chat.completions.create(
            model=lab.model, messages=[{"role": "user", "content": prompt}]
        )
        cited = ", ".join(source for one in reports for source in one["sources"])
        lines = [completion.choices[0].message.content, f"({cited})", *lines]
    return {"plan": plan, "reports": reports, "answer": "\n".join(lines)}


# %%
# exercise: react
import asyncio


async def act(call, customer, steps):
    asked = read_json(call.function.arguments).get("question")
    text = "도구 이름이나 인자가 틀렸다."
    if asked and call.function.name in TOOL_WORKERS:
        step = {"tool": call.function.name, "question": asked, "answer": "워커 장애"}
        steps.append(step)
        try:
            reply = await asyncio.to_thread(ask_worker, TOOL_WORKERS[step["tool"]], asked, customer)
            step["answer"] = reply["answer"]
            text = f"{reply['answer']}\n출처: {' '.join(reply['sources'])}"
        except Exception:
            text = step["answer"]
    return {"role": "tool", "tool_call_id": call.id, "content": text}


@lab.webhook("my-react")
async def react_hook(body):
    messages, steps = [{"role": "user", "content": f"도구로 확인해서 답해라.\n질문: {body['question']}"}], []
    for turn in range(1, MAX_STEPS + 1):
        completion = await lab.async_llm.chat.completions.create(
            model=lab.model, messages=messages, tools=TOOLS
        )
        message = completion.choices[0].message
        if not message.tool_calls or turn == MAX_STEPS:
            break
        results = await asyncio.gather(
            *(act(call, body.get("customer"), steps) for call in message.tool_calls)
        )
        messages += [message, *results]
    stopped = bool(message.tool_calls)
    return {"answer": UNKNOWN if stopped else message.content, "steps": steps, "stopped": stopped}
