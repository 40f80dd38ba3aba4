# The whole webhook replaced: async, streamed, with a Korean prose prompt in either edition.

# %%
# exercise: split
GUIDE = (
    "당신은 사내 접수 창구입니다. 직원이 보낸 글에서 부탁을 차례대로 찾아 주세요. "
    "컴퓨터나 접수 건 이야기는 it으로, 회의록 정리는 meeting으로, 나머지는 other로 분류합니다. "
    "JSON 객체의 tasks 키에 목록을 담고, 항목마다 type에는 분류를, text에는 원문을 그대로 적습니다."
)


async def stream_tasks(message):
    messages = [{"role": "system", "content": GUIDE}, {"role": "user", "content": message}]
    chunks = await lab.async_llm.chat.completions.create(model=lab.model, messages=messages, stream=True)
    text = "".join([chunk.choices[0].delta.content or "" async for chunk in chunks if chunk.choices])
    try:
        tasks = json.loads(re.sub(r"```(json)?", "", text))["tasks"]
    except ValueError:
        return []
    return [{**task, "type": task["type"] if task["type"] in TYPES else "other"} for task in tasks]


@lab.webhook("my-split")
async def streamed(body):
    if not body.get("message", "").strip():
        return {"error": "message is required"}, 400
    tasks = await stream_tasks(body["message"])
    return {"count": len(tasks), "tasks": tasks}


# %%
# exercise: assign
@lab.webhook("my-split")
async def assigned(body):
    response = await streamed(body)
    if isinstance(response, dict):
        absent = {"user", "notes"} - {name for name, value in body.items() if value}
        for task in response["tasks"]:
            task["agent"] = HANDOFF if task["type"] == "other" else task["type"] + "-agent"
            task["missing"] = sorted(absent & {{"it": "user", "meeting": "notes"}.get(task["type"])})
    return response
