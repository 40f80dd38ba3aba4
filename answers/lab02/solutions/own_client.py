# Plain httpx for the agents and for the model, bare threads, a Korean prose prompt, and a handoff at the first bad call.

# %%
# exercise: route
import httpx

client = httpx.Client(base_url=lab.url, headers={"Authorization": f"Bearer {lab.token}"})


def handle(task, body):
    match task["type"]:
        case "it":
            agent, payload = "it-agent", {"question": task["text"], "user": body["user"]}
        case "meeting":
            agent, payload = "meeting-agent", body
        case _:
            return {"agent": HANDOFF, "route": HANDOFF, "answer": "사람이 확인하겠습니다.", "actions": []}
    data = client.post(f"/webhook/{agent}", json=payload).json()
    actions = data.get("actions", [])
    answer = data.get("answer") or data["summary"]
    for action in actions:
        answer += "\n{task} (담당자: {owner}, 기한: {due})".format(**action)
    return {"agent": agent, "route": data["route"], "answer": answer, "actions": actions}


def merge(tasks, outcomes):
    results = [dict(tasks[at], index=at + 1, **outcomes[at]) for at in range(len(tasks))]
    reply = "\n\n".join(f"[{result['text']}]\n{result['answer']}" for result in results)
    return {"count": len(tasks), "results": results, "reply": reply}


# %%
# exercise: fanout
import threading


def handle_all(tasks, body):
    slots = [None] * len(tasks)

    def fill(at):
        slots[at] = handle(tasks[at], body)

    threads = [threading.Thread(target=fill, args=(at,)) for at in range(len(tasks))]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    return slots


# %%
# exercise: supervise
import httpx

BRIEFING = """당신은 사내 헬프데스크의 팀장입니다. 직원의 요청을 읽고 IT 문의는 Ask_IT_agent에게, 회의록 정리는
Ask_meeting_agent에게 맡긴 다음, 받은 결과만으로 답장을 써 주세요. 둘 다 아니면 담당자에게 연결한다고 안내합니다."""
wire = httpx.Client(base_url=lab.url, headers={"Authorization": f"Bearer {lab.token}"})


@lab.webhook("my-supervisor")
def supervisor(body):
    if not body.get("message"):
        return {"error": "message is required"}, 400
    out = {"reply": HANDOFF, "agents_used": [], "calls": 0}
    messages = [{"role": "system", "content": BRIEFING}, {"role": "user", "content": body["message"]}]
    for left in range(5, -1, -1):
        request = {"model": lab.model, "messages": messages, "tools": TOOLS, "parallel_tool_calls": False}
        turn = wire.post("/v1/chat/completions", json=request).json()["choices"][0]["message"]
        if not turn.get("tool_calls"):
            return out | {"reply": turn["content"]}
        if not left:
            break
        [call] = turn["tool_calls"]
        try:
            arguments = json.loads(call["function"]["arguments"])
        except ValueError:
            break
        if call["function"]["name"] == "Ask_IT_agent":
            agent, payload = "it-agent", {"question": arguments["question"], "user": body["user"]}
        elif call["function"]["name"] == "Ask_meeting_agent":
            agent, payload = "meeting-agent", {"title": body["title"], "notes": body["notes"]}
        else:
            break
        result = wire.post(f"/webhook/{agent}", json=payload).json()
        out["calls"] += 1
        out["agents_used"] += [] if agent in out["agents_used"] else [agent]
        messages += [turn, {"role": "tool", "tool_call_id": call["id"], "content": str(result)}]
    return out
