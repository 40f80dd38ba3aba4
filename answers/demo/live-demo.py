# ---
# jupyter:
#   labkit:
#     world: helpdesk
# ---

# %% [markdown] tags=["en"]
"""
# Live demo: one request, several agents

For the instructor, to project: about 25 minutes with the questions. **It holds solutions to Labs 1-3, so don't hand it out.**
Run the cells in order. To choose the model, change the `Lab(...)` line, then restart the kernel.

| To | Write | Needs |
|---|---|---|
| rehearse offline | `Lab("lab03", lang="en")` | nothing: a rule-based stand-in, with simulated timings |
| go live | `Lab("lab03", lang="en", model="gpt-4.1-mini")` | `OPENAI_API_KEY` in the environment or a `.env` file, never in a cell; check with `labkit doctor` |
| record, the day before | `Lab("lab03", lang="en", model="gpt-4.1-mini", record="demo.jsonl")` | the same; then Run All |
| replay, in class | `Lab("lab03", lang="en", replay="demo.jsonl")` | only that file: the live answers, at their own speed |

A replay knows only what was recorded, so try the playground requests that you plan to show while you record.
"""

# %% [markdown] tags=["ko"]
"""
# 수업 시연: 요청 하나, 에이전트 여럿

강사가 화면에 띄워 놓고 진행하는 노트북으로, 질문까지 25분쯤 걸립니다. **실습 1~3의 정답이 들어 있으니 학생에게 나눠 주지 마세요.**
셀은 위에서부터 차례로 실행합니다. 모델을 바꾸려면 `Lab(...)` 줄을 고치고 커널을 다시 시작하세요.

| 하려는 일 | 쓰는 법 | 필요한 것 |
|---|---|---|
| 오프라인 리허설 | `Lab("lab03", lang="ko")` | 없음. 규칙 기반 연습용 모델이 답하고, 시간은 시뮬레이션 값입니다 |
| 실제 모델로 진행 | `Lab("lab03", lang="ko", model="gpt-4.1-mini")` | 환경 변수나 `.env` 파일의 `OPENAI_API_KEY`(셀에는 쓰지 마세요). `labkit doctor`로 미리 확인합니다 |
| 전날 녹화 | `Lab("lab03", lang="ko", model="gpt-4.1-mini", record="demo.jsonl")` | 위와 같음. Run All로 끝까지 실행합니다 |
| 수업 중 재생 | `Lab("lab03", lang="ko", replay="demo.jsonl")` | 녹화 파일만. 실제 모델의 답이 그때의 속도로 나옵니다 |

재생할 때는 녹화된 요청에만 답할 수 있습니다. 플레이그라운드에서 보여 줄 요청도 녹화할 때 미리 실행해 두세요.
"""

# %%
import json
from concurrent.futures import ThreadPoolExecutor

import httpx

from labkit import Lab, charts

lab = Lab("lab03", lang="«en|ko»")
lab.pace = True  # «offline only: wait as a real model would|오프라인에서만: 실제 모델만큼 기다린다»

HANDOFF = "«handoff|담당자 연결»"

# %% [markdown] tags=["en"]
"""
## 1. Split

**Say:** we have an IT agent and a meeting agent, and an employee who knows of neither. **Ask:** how many tasks are in this message, and whose is each?
"""

# %% [markdown] tags=["ko"]
"""
## 1. 나누기

**설명:** 회사에는 IT 에이전트와 회의 에이전트가 있지만 직원은 그런 사정을 모릅니다. **질문:** 이 메시지에는 업무가 몇 개 있고, 각각 누가 맡아야 할까요?
"""

# %%
REQUEST = {
    "message": (
        "«How far along is T-1002? Please also list the action items in these notes. |T-1002 건 어디까지 됐는지 봐 주시고, 회의록의 할 일도 뽑아 주세요. »"
        "«And the printer won't print.|아, 프린터도 먹통이에요.»"
    ),
    "user": "«Sofia Marin|박서연»",
    "title": "«Release planning|출시 준비 회의»",
    "notes": "«Omar Haddad will draft the release notes by Thursday.|이준호는 목요일까지 출시 안내문 초안을 쓴다.»",
}

# %% [markdown] tags=["en"]
"""
**Say:** reading the message is the one job that needs a model. We fix the names that it must use. **Ask:** could `message.split(".")` do this?
"""

# %% [markdown] tags=["ko"]
"""
**설명:** 모델이 꼭 필요한 일은 메시지를 읽는 것 하나입니다. 모델이 쓸 이름은 우리가 정해 줍니다. **질문:** `message.split(".")`으로도 될까요?
"""

# %%
SPLIT_PROMPT = """«Split the message into tasks, in order. Keep its wording and ticket numbers.|메시지를 순서대로 업무로 나누세요. 표현과 접수 번호는 바꾸지 마세요.»
«Answer in JSON:|다음 JSON으로 답하세요.» {"tasks": [{"type": "...", "text": "..."}]}
«Types: it (IT trouble and tickets), meeting (meeting notes), other (anything else).|유형: it(IT 문제와 접수 건), meeting(회의록 정리), other(그 밖의 일).»"""


def think(messages, **options):
    completion = lab.llm.chat.completions.create(model=lab.model, messages=messages, **options)
    return completion.choices[0].message


def opening(prompt, message):
    return [{"role": "system", "content": prompt}, {"role": "user", "content": message}]


def split(message):
    said = think(opening(SPLIT_PROMPT, message), response_format={"type": "json_object"})
    return json.loads(said.content)["tasks"]


split(REQUEST["message"])

# %% [markdown] tags=["en"]
"""
## 2. Route

**Say:** from here on it is plain code, and each agent has its own contract. **Ask:** why does `user` come from the body, and not from the model?
"""

# %% [markdown] tags=["ko"]
"""
## 2. 라우터

**설명:** 여기부터는 평범한 코드이고, 에이전트마다 계약이 다릅니다. **질문:** `user`는 왜 모델이 아니라 본문에서 가져올까요?
"""

# %%
def ask(agent, **payload):
    return lab.http.post(f"/webhook/{agent}", json=payload).raise_for_status().json()


def handle(task, body):
    if task["type"] == "it":
        found = ask("it-agent", question=task["text"], user=body["user"])
        return {"agent": "it-agent", "route": found["route"], "answer": found["answer"]}
    if task["type"] == "meeting":
        found = ask("meeting-agent", title=body.get("title"), notes=body.get("notes"))
        lines = ["- {owner}: {task} ({due})".format(**action) for action in found["actions"]]
        answer = "\n".join([found["summary"], *lines])
        return {"agent": "meeting-agent", "route": found["route"],
                "answer": answer, "actions": found["actions"]}
    return {"agent": HANDOFF, "route": HANDOFF, "answer": "«A colleague will be in touch.|담당자가 곧 연락드립니다.»"}

# %% [markdown] tags=["en"]
"""
**Say:** a router is split, handle each task, merge. **Ask:** how many model calls will this take? Remember that the agents have a model inside.
"""

# %% [markdown] tags=["ko"]
"""
**설명:** 라우터는 나누고, 하나씩 맡기고, 모읍니다. **질문:** 모델은 모두 몇 번 불릴까요? 에이전트 안에도 모델이 있다는 점을 잊지 마세요.
"""

# %%
def route(body, handle, each=map):
    if not body.get("message"):
        return {"error": "message is required"}, 400
    tasks = split(body["message"])
    outcomes = each(lambda task: {**task, **handle(task, body)}, tasks)
    results = [{"index": index, **outcome} for index, outcome in enumerate(outcomes, 1)]
    reply = "\n".join(result["answer"] for result in results)
    return {"count": len(results), "results": results, "reply": reply}


@lab.webhook("router")
def router(body):
    return route(body, handle)


routed = lab.call("router", REQUEST)
routed

# %% [markdown] tags=["en"]
"""
**Say:** each bar is one call. **Ask:** what is the printer question waiting for?
"""

# %% [markdown] tags=["ko"]
"""
**설명:** 막대 하나가 호출 하나입니다. **질문:** 프린터 질문은 무엇을 기다리고 있나요?
"""

# %%
charts.waterfall(routed)

# %% [markdown] tags=["en"]
"""
**Say:** nothing that it needs, so start the calls together: `pool.map` in place of `map`. **Ask:** from the chart above, how long will it take now?
"""

# %% [markdown] tags=["ko"]
"""
**설명:** 기다릴 이유가 없으니 한꺼번에 시작합니다. `map`을 `pool.map`으로 바꾸면 됩니다. **질문:** 위 차트로 보면 이제 몇 초가 걸릴까요?
"""

# %%
@lab.webhook("concurrent-router")
def concurrent_router(body):
    with ThreadPoolExecutor() as pool:
        return route(body, handle, pool.map)


charts.waterfall(lab.call("concurrent-router", REQUEST))

# %% [markdown] tags=["en"]
"""
## 3. Supervise

**Say:** now the model chooses the next step, and the agents are its tools. **Ask:** which arguments have we kept out of its hands?
"""

# %% [markdown] tags=["ko"]
"""
## 3. 슈퍼바이저

**설명:** 이번에는 다음에 할 일을 모델이 고르고, 에이전트는 모델의 도구가 됩니다. **질문:** 모델에게 맡기지 않은 인자는 무엇인가요?
"""

# %%
def tool(name, description):
    schema = {"type": "object", "properties": {"text": {"type": "string"}}, "required": ["text"]}
    function = {"name": name, "description": description, "parameters": schema}
    return {"type": "function", "function": function}


TYPE_OF = {"Ask_IT_agent": "it", "Ask_meeting_agent": "meeting"}
TOOLS = [
    tool("Ask_IT_agent", "«Answers one IT question, or looks up one ticket.|IT 질문 하나에 답하거나 접수 건 하나를 조회합니다.»"),
    tool("Ask_meeting_agent", "«Lists the actions in the notes, which it already has.|회의록에서 할 일을 뽑습니다. 회의록은 이미 갖고 있습니다.»"),
]
SUPERVISOR_PROMPT = """«Call a tool for each task. Report only what the tools return, exactly.|업무마다 도구를 부르고, 도구가 돌려준 내용만 그대로 전하세요.»
«If no tool fits a task, say "handoff": a person will take it.|맞는 도구가 없는 업무는 담당자에게 넘긴다고 답하세요.»"""

# %% [markdown] tags=["en"]
"""
**Say:** ask the model, run what it asks for, and ask again. **Ask:** what would happen without `range(6)`, and who would pay?
"""

# %% [markdown] tags=["ko"]
"""
**설명:** 모델에게 묻고, 시키는 대로 실행하고, 다시 묻습니다. **질문:** `range(6)`이 없으면 어떤 일이 생기고, 그 비용은 누가 낼까요?
"""

# %%
@lab.webhook("supervisor")
def supervisor(body):
    messages, log, reply = opening(SUPERVISOR_PROMPT, body["message"]), [], HANDOFF
    for _ in range(6):
        said = think(messages, tools=TOOLS)
        if not said.tool_calls:
            reply = said.content
            break
        messages.append(said)
        for call in said.tool_calls:
            text = json.loads(call.function.arguments)["text"]
            outcome = handle({"type": TYPE_OF[call.function.name], "text": text}, body)
            log.append(outcome["agent"])
            messages.append({"role": "tool", "tool_call_id": call.id, "content": outcome["answer"]})
    return {"reply": reply, "agents_used": list(dict.fromkeys(log)), "calls": len(log)}


supervised = lab.call("supervisor", REQUEST)
supervised

# %% [markdown] tags=["en"]
"""
**Say:** the same agents did the same work. **Ask:** which bars did the router not have, and what could they buy us?
"""

# %% [markdown] tags=["ko"]
"""
**설명:** 같은 에이전트가 같은 일을 했습니다. **질문:** 라우터에는 없던 막대는 어느 것이고, 그 대가로 무엇을 얻을 수 있을까요?
"""

# %%
charts.waterfall(supervised)

# %% [markdown] tags=["en"]
"""
## 4. Switch an agent off

**Say:** the meeting agent is down, and the IT agent is fine. **Ask**, for a show of hands: how many of her three answers does the employee get?
"""

# %% [markdown] tags=["ko"]
"""
## 4. 에이전트 끄기

**설명:** 회의 에이전트에 장애가 났고, IT 에이전트는 멀쩡합니다. **질문**(손을 들게 하세요): 직원은 세 가지 답 중 몇 개를 받을까요?
"""

# %%
DOWN = {"meeting-agent": "off"}
lab.call("router", REQUEST, faults=DOWN)

# %% [markdown] tags=["en"]
"""
## 5. Isolate

**Say:** none. The ticket's answer had arrived, and one 404 turned it into our 500. **Ask:** should the `try` go round the whole request, or round each task?
"""

# %% [markdown] tags=["ko"]
"""
## 5. 장애 격리

**설명:** 하나도 못 받습니다. 접수 건의 답은 이미 와 있었는데 404 하나가 우리의 500이 되면서 함께 사라졌습니다. **질문:** `try`로 요청 전체를 감싸야 할까요, 업무 하나하나를 감싸야 할까요?
"""

# %%
def handle_safely(task, body):
    try:
        return handle(task, body)
    except (httpx.HTTPError, ValueError, KeyError):  # «no answer, not JSON, wrong fields|응답 없음, JSON 아님, 필드 없음»
        agent = f"{task['type']}-agent"
        answer = f"{agent}« did not respond, so a colleague will take this over.|가 응답하지 않아 담당자에게 넘겼습니다.»"
        return {"agent": agent, "route": HANDOFF, "answer": answer, "actions": []}


@lab.webhook("isolating-router")
def isolating_router(body):
    with ThreadPoolExecutor() as pool:
        return route(body, handle_safely, pool.map)


lab.call("isolating-router", REQUEST, faults=DOWN)

# %% [markdown] tags=["en"]
"""
**Say:** one request is an anecdote, so run the cases: with both agents up, and with one off. **Ask:** which bar would we never have seen by testing only on a good day?
"""

# %% [markdown] tags=["ko"]
"""
**설명:** 요청 하나로는 알 수 없으니 케이스를 돌려 봅니다. 모두 정상일 때와 하나가 꺼졌을 때입니다. **질문:** 정상일 때만 검사했다면 보지 못했을 막대는 어느 것인가요?
"""

# %%
def score(cases, webhook, faults=None):
    return lab.test(cases, webhook=webhook, faults=faults, pace=False)


charts.ladder({
    "«plain, all up|처음 라우터, 모두 정상»": score("lab02", "router"),
    "«plain, one off|처음 라우터, 하나 꺼짐»": score("lab03-down", "router", DOWN),
    "«isolating, one off|격리한 라우터, 하나 꺼짐»": score("lab03-down", "isolating-router", DOWN),
    "«isolating, all up|격리한 라우터, 모두 정상»": score("lab02", "isolating-router"),
})

# %% [markdown] tags=["en"]
"""
## 6. Compare

**Say:** three designs get the same three requests, and only the reply is judged. **Ask**, while it runs for most of a minute: which is fastest, and which is cheapest?
"""

# %% [markdown] tags=["ko"]
"""
## 6. 비교

**설명:** 세 설계에 같은 요청 세 개를 보내고 `reply`만 봅니다. **질문**(1분 가까이 실행되는 동안): 가장 빠른 것은, 가장 싼 것은 어느 쪽일까요?
"""

# %%
designs = {
    "«router|라우터»": "router",
    "«concurrent router|동시 호출 라우터»": "concurrent-router",
    "«supervisor|슈퍼바이저»": "supervisor",
}
charts.comparison(lab.compare(designs, "compare"))

# %% [markdown] tags=["en"]
"""
## 7. Break it

**Say:** the model interprets; code decides and checks. Now find what this code does not check. **Ask** the class for a request and a fault, and for a prediction before each run.
Among those that still go wrong: a meeting task with no `notes`, the model's `truncated` fault, and the supervisor with an agent off. They lead into Lab 3.
"""

# %% [markdown] tags=["ko"]
"""
## 7. 망가뜨려 보기

**설명:** 해석은 모델이, 결정과 확인은 코드가 합니다. 이 코드가 아직 확인하지 않는 것을 찾아봅시다. **질문:** 학생들에게 요청과 장애를 고르게 하고, 실행하기 전에 결과를 예상하게 하세요.
아직 잘못되는 경우를 예로 들면 `notes`가 없는 회의 업무, 모델의 `truncated` 장애, 에이전트가 꺼졌을 때의 슈퍼바이저입니다. 여기서 실습 3으로 이어집니다.
"""

# %%
lab.playground("isolating-router", REQUEST)
