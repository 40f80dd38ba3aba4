# The whole webhook is replaced by an async one that calls the agents together and is hardened from the start.

# %%
# exercise: missing
import asyncio
import re

REQUIRED = {"it": ("user", "«user|사용자»"), "meeting": ("notes", "«notes|회의록»")}


async def read_tasks(message):
    prompt = 'JSON {"tasks":[{"type":"it|meeting|other","text":""}]}\n\n' + message
    stream = await lab.async_llm.chat.completions.create(
        model=lab.model, messages=[{"role": "user", "content": prompt}], stream=True
    )
    text = "".join([chunk.choices[0].delta.content or "" async for chunk in stream if chunk.choices])
    return json.loads(re.search(r"\{.*\}", text, re.DOTALL)[0])["tasks"]


async def ask(task, body):
    sent = {**body, "question": task["text"]}
    data = (await lab.async_http.post("/webhook/" + AGENTS[task["type"]], json=sent)).json()
    if task["type"] == "it":
        return {"route": data["route"], "answer": data["answer"]}
    listed = "; ".join(" ".join(action.values()) for action in data["actions"])
    return {"route": data["route"], "answer": f"{data['summary']} {listed}", "actions": data["actions"]}


async def settle(task, body):
    if task["type"] not in REQUIRED:
        return {"route": HANDOFF, "answer": "«Passed to a person.|담당자에게 전달했습니다.»"}
    field, word = REQUIRED[task["type"]]
    if not (body.get(field) or "").strip():
        return {"route": NEEDS_INPUT, "answer": f"«Missing|빠진 항목»: {word}"}
    return await guarded(task, body)


guarded, plan = ask, read_tasks


@lab.webhook("my-assistant")
async def concurrent_assistant(body):
    if not (body.get("message") or "").strip():
        return {"error": "message is required"}, 400
    tasks = await plan(body["message"])
    settled = await asyncio.gather(*(settle(task, body) for task in tasks))
    results = [
        {"index": at + 1, "agent": AGENTS.get(task["type"], HANDOFF), **task, **settled[at]}
        for at, task in enumerate(tasks)
    ]
    return {"count": len(results), "results": results, "reply": " / ".join(r["answer"] for r in results)}


# %%
# exercise: isolate
async def guarded(task, body):
    (result,) = await asyncio.gather(ask(task, body), return_exceptions=True)
    if isinstance(result, Exception):
        return {"route": HANDOFF, "answer": "«It did not respond.|응답하지 않아 넘깁니다.»", "actions": []}
    return result


# %%
# exercise: own-cases
# Built by a function, and judged by the calls and the reply more than by the routes.
VPN = "«The VPN keeps dropping.|VPN이 자꾸 끊겨요.»"
MINUTES = "«Summarise the meeting notes.|회의록을 요약해 주세요.»"
LUNCH = "«Where should we have lunch?|점심 메뉴 추천해 주세요.»"
FULL = {
    "user": "«Sofia Marin|박서연»",
    "notes": "«Ben will call the bank today.|민수가 오늘 은행에 전화한다.»",
}


def case(message, fields=FULL, faults=None, **expect):
    return {"body": {"message": message, **fields}, "faults": faults, "expect": expect}


MY_CASES = [
    case(f"{MINUTES} {VPN}", equals={"results.0.type": "meeting"}, contains={"reply": "VPN"}),
    case(LUNCH, calls={"agents": 0}),
    case("«My webcam is broken.|웹캠이 고장 났어요.»", not_contains={"results.0.route": AUTO}),
    case("", status=400),
    case(MINUTES, {}, calls={"meeting-agent": 0}),
    case(VPN, {}, calls={"it-agent": 0}),
    case(VPN, {"user": "\t"}, calls={"it-agent": 0}),
    case(VPN, faults={"it-agent": "not-json"}, contains={"reply": "«did not respond|응답하지 않아»"}),
    case(f"{VPN} {MINUTES}", faults={"meeting-agent": "drop"}, equals={"results.0.route": AUTO}),
]


# %%
# exercise: harden
async def plan(message):
    (tasks,) = await asyncio.gather(read_tasks(message), return_exceptions=True)
    return tasks if isinstance(tasks, list) and tasks else [{"type": "other", "text": message}]
