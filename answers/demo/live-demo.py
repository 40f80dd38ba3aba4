# ---
# jupyter:
#   labkit:
#     world: helpdesk
# ---

# %% [markdown] tags=["en"]
"""
# One request, several agents
"""

# %% [markdown] tags=["ko"]
"""
# 요청 하나, 에이전트 여럿
"""

# %% [markdown] tags=["en", "notes"]
"""
These are the speaker's notes for `live-demo.ipynb`. Print them, or keep them on a screen that the class cannot see. Each step's title and
question are on the projector, and the text beside a blue line is for you. The demo takes about 25 minutes with the questions.
**The notebook holds solutions to Labs 1-3, so don't hand it out.**

**To project it,** run the first cell, choose View > Appearance > Presentation Mode, close the sidebar and make the browser full screen.
Each step then fits a screen of 1280×720. At 1920×1080, zoom the browser to 150%. Scroll a step's title to the top, ask its question, and then run its cell.

**To choose the model,** change the `Lab(...)` line, then restart the kernel.

- As it stands, the notebook runs offline on a rule-based stand-in, with simulated timings. The figures in these notes are that stand-in's.
- To go live, write `Lab("lab03", lang="en", model="gpt-4.1-mini")`. Put `OPENAI_API_KEY` in the environment or a `.env` file, never in a cell, and check it with `labkit doctor`.
- To record the day before, also add `record="demo.jsonl"`, and choose Run All. Try the playground requests that you plan to show, because a replay knows only what was recorded.
- To replay in class, write `Lab("lab03", lang="en", replay="demo.jsonl")`. It needs only that file, and gives the live answers at their own speed.
"""

# %% [markdown] tags=["ko", "notes"]
"""
`live-demo.ipynb`의 강사용 노트입니다. 인쇄하거나 학생에게 보이지 않는 화면에 띄워 두세요. 단계마다 제목과 질문은 프로젝터에 나오고,
파란 줄 옆의 글은 강사만 봅니다. 질문까지 25분쯤 걸립니다.
**노트북에 실습 1~3의 정답이 들어 있으니 학생에게 나눠 주지 마세요.**

**화면에 띄우려면** 첫 셀을 실행하고 View > Appearance > Presentation Mode를 고른 뒤, 사이드바를 닫고 브라우저를 전체 화면으로 바꾸세요.
그러면 한 단계가 1280×720 화면 하나에 들어갑니다. 1920×1080에서는 브라우저를 150%로 확대하세요. 단계의 제목을 화면 맨 위에 놓고, 질문한 다음 셀을 실행합니다.

**모델을 바꾸려면** `Lab(...)` 줄을 고치고 커널을 다시 시작하세요.

- 그대로 실행하면 규칙 기반 연습용 모델이 오프라인으로 답하고, 시간은 시뮬레이션 값입니다. 이 노트의 숫자도 연습용 모델 기준입니다.
- 실제 모델로 진행하려면 `Lab("lab03", lang="ko", model="gpt-4.1-mini")`로 고칩니다. `OPENAI_API_KEY`는 셀이 아니라 환경 변수나 `.env` 파일에 두고, `labkit doctor`로 미리 확인하세요.
- 전날 녹화하려면 여기에 `record="demo.jsonl"`을 더하고 Run All로 끝까지 실행합니다. 재생할 때는 녹화된 요청에만 답할 수 있으니, 플레이그라운드에서 보여 줄 요청도 미리 실행해 두세요.
- 수업 중에 재생하려면 `Lab("lab03", lang="ko", replay="demo.jsonl")`로 고칩니다. 녹화 파일만 있으면 실제 모델의 답이 그때의 속도로 나옵니다.
"""

# %%
# «Holds solutions: don't hand it out. Speaker's notes: live-demo-notes.html|정답이 들어 있어 배포하지 않습니다. 강사용 노트: live-demo-notes.html»
import json
from concurrent.futures import ThreadPoolExecutor

import httpx

from labkit import Lab, charts

lab = Lab("lab03", lang="«en|ko»")
lab.pace = True  # «offline only: wait as a real model would|오프라인에서만: 실제 모델만큼 기다린다»
lab.present()

HANDOFF = "«handoff|담당자 연결»"

# %% [markdown] tags=["en"]
"""
## 1. The request

How many tasks are in this message, and whose is each?
"""

# %% [markdown] tags=["ko"]
"""
## 1. 요청

이 메시지에는 업무가 몇 개 있고, 각각 누가 맡아야 할까요?
"""

# %% [markdown] tags=["en", "notes"]
"""
**Say:** We have an IT agent and a meeting agent, and an employee who knows of neither.

**Answer:** There are three. The ticket and the printer are the IT agent's, and the notes are the meeting agent's.
"""

# %% [markdown] tags=["ko", "notes"]
"""
**설명:** 회사에는 IT 에이전트와 회의 에이전트가 있지만 직원은 그런 사정을 모릅니다.

**답:** 세 개입니다. 접수 건과 프린터는 IT 에이전트가, 회의록은 회의 에이전트가 맡습니다.
"""

# %%
REQUEST = {
    "message": (
        "«How far along is T-1002? Please also list the action items |T-1002 건 어디까지 됐는지 봐 주시고, 회의록의 할 일도 »"
        "«in these notes. And the printer won't print.|뽑아 주세요. 아, 프린터도 먹통이에요.»"
    ),
    "user": "«Sofia Marin|박서연»",
    "title": "«Release planning|출시 준비 회의»",
    "notes": "«Omar Haddad will draft the release notes by Thursday.|이준호는 목요일까지 출시 안내문 초안을 쓴다.»",
}

# %% [markdown] tags=["en"]
"""
## 2. The prompt

Why do we tell the model which types there are?
"""

# %% [markdown] tags=["ko"]
"""
## 2. 프롬프트

모델에게 유형의 이름을 정해 주는 이유는 무엇일까요?
"""

# %% [markdown] tags=["en", "notes"]
"""
**Say:** Reading the message is the one job that needs a model.

**Answer:** Our code will branch on those names. Left to itself, a model makes up new ones on each run.
"""

# %% [markdown] tags=["ko", "notes"]
"""
**설명:** 모델이 꼭 필요한 일은 메시지를 읽는 것 하나입니다.

**답:** 우리 코드가 그 이름을 보고 갈라지기 때문입니다. 정해 주지 않으면 모델은 실행할 때마다 다른 이름을 지어냅니다.
"""

# %%
SPLIT_PROMPT = """\
«Split the message into tasks, in order. Keep its wording and ticket numbers.|메시지를 순서대로 업무로 나누세요. 표현과 접수 번호는 바꾸지 마세요.»
«Answer in JSON:|다음 JSON으로 답하세요.» {"tasks": [{"type": "...", "text": "..."}]}
«Types: it (IT trouble and tickets), meeting (meeting notes), other (anything else).|유형: it(IT 문제와 접수 건), meeting(회의록 정리), other(그 밖의 일).»"""


def opening(prompt, message):
    return [{"role": "system", "content": prompt},
            {"role": "user", "content": message}]


def think(messages, **options):
    completion = lab.llm.chat.completions.create(
        model=lab.model, messages=messages, **options)
    return completion.choices[0].message

# %% [markdown] tags=["en"]
"""
## 3. Split

Could `message.split(".")` do this?
"""

# %% [markdown] tags=["ko"]
"""
## 3. 나누기

`message.split(".")`으로도 될까요?
"""

# %% [markdown] tags=["en", "notes"]
"""
**Say:** The model turns a message into data that code can use.

**Answer:** No. One sentence can hold two tasks, one task can take two sentences, and a full stop gives no type.
"""

# %% [markdown] tags=["ko", "notes"]
"""
**설명:** 모델이 메시지를 코드가 쓸 수 있는 데이터로 바꿉니다.

**답:** 안 됩니다. 한 문장에 업무가 둘일 수도, 한 업무가 두 문장일 수도 있고, 마침표로는 유형을 알 수 없습니다.
"""

# %%
def split(message):
    messages = opening(SPLIT_PROMPT, message)
    said = think(messages, response_format={"type": "json_object"})
    return json.loads(said.content)["tasks"]


split(REQUEST["message"])

# %% [markdown] tags=["en"]
"""
## 4. Handle one task

Why does `user` come from the body, and not from the model?
"""

# %% [markdown] tags=["ko"]
"""
## 4. 업무 하나 맡기기

`user`는 왜 모델이 아니라 본문에서 가져올까요?
"""

# %% [markdown] tags=["en", "notes"]
"""
**Say:** From here on it is plain code, and each agent has its own contract.

**Answer:** We know it already. A model could miscopy it, or be talked into naming somebody else.
"""

# %% [markdown] tags=["ko", "notes"]
"""
**설명:** 여기부터는 평범한 코드이고, 에이전트마다 계약이 다릅니다.

**답:** 이미 아는 값이기 때문입니다. 모델은 잘못 옮겨 적을 수도 있고, 메시지에 속아 다른 사람의 이름을 쓸 수도 있습니다.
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
        lines = ["- {owner}: {task} ({due})".format(**one) for one in found["actions"]]
        answer = "\n".join([found["summary"], *lines])
        return {"agent": "meeting-agent", "route": found["route"],
                "answer": answer, "actions": found["actions"]}
    answer = "«A colleague will be in touch.|담당자가 곧 연락드립니다.»"
    return {"agent": HANDOFF, "route": HANDOFF, "answer": answer}

# %% [markdown] tags=["en"]
"""
## 5. The router

How many model calls will our request take?
"""

# %% [markdown] tags=["ko"]
"""
## 5. 라우터

우리 요청 하나에 모델은 모두 몇 번 불릴까요?
"""

# %% [markdown] tags=["en", "notes"]
"""
**Say:** A router splits, handles each task, and merges. Remember that the agents have a model inside.

**Answer:** It takes six: our split, two for each IT task, and one for the notes. Step 7's chart shows them.
"""

# %% [markdown] tags=["ko", "notes"]
"""
**설명:** 라우터는 나누고, 하나씩 맡기고, 모읍니다. 에이전트 안에도 모델이 있다는 점을 잊지 마세요.

**답:** 여섯 번입니다. 나누는 데 한 번, IT 업무마다 두 번, 회의록에 한 번입니다. 7단계의 차트에서 세어 볼 수 있습니다.
"""

# %%
def route(body, handle, each=map):
    if not body.get("message"):
        return {"error": "message is required"}, 400
    tasks = split(body["message"])
    outcomes = each(lambda task: {**task, **handle(task, body)}, tasks)
    results = [{"index": at, **outcome} for at, outcome in enumerate(outcomes, 1)]
    reply = "\n".join(result["answer"] for result in results)
    return {"count": len(results), "results": results, "reply": reply}


@lab.webhook("router")
def router(body):
    return route(body, handle)

# %% [markdown] tags=["en"]
"""
## 6. The merged reply

Which agent wrote which line?
"""

# %% [markdown] tags=["ko"]
"""
## 6. 합친 답

어느 줄을 어느 에이전트가 썼을까요?
"""

# %% [markdown] tags=["en", "notes"]
"""
**Say:** The employee gets one reply. Click a call for its prompt, or "Details" for the whole JSON.

**Answer:** The IT agent wrote the first part and the last, and the meeting agent the middle. Code joined them, in the order asked.
"""

# %% [markdown] tags=["ko", "notes"]
"""
**설명:** 직원은 답 하나를 받습니다. 호출을 누르면 프롬프트가, "자세히"를 누르면 JSON 전체가 보입니다.

**답:** 처음과 끝은 IT 에이전트가, 가운데는 회의 에이전트가 썼습니다. 물어본 순서대로 이어 붙인 것은 코드입니다.
"""

# %%
(routed := lab.call("router", REQUEST))

# %% [markdown] tags=["en"]
"""
## 7. Where the time goes

What is the printer question waiting for?
"""

# %% [markdown] tags=["ko"]
"""
## 7. 시간은 어디에 쓰였나

프린터 질문은 무엇을 기다리고 있나요?
"""

# %% [markdown] tags=["en", "notes"]
"""
**Say:** Each bar is one call.

**Answer:** It waits for the other two tasks, and needs nothing from either.
"""

# %% [markdown] tags=["ko", "notes"]
"""
**설명:** 막대 하나가 호출 하나입니다.

**답:** 앞의 두 업무가 끝나기를 기다리지만, 그 결과는 하나도 필요하지 않습니다.
"""

# %%
charts.waterfall(routed)

# %% [markdown] tags=["en"]
"""
## 8. A second router

From the last chart, how long will this one take?
"""

# %% [markdown] tags=["ko"]
"""
## 8. 두 번째 라우터

앞의 차트로 보면 이번에는 몇 초가 걸릴까요?
"""

# %% [markdown] tags=["en", "notes"]
"""
**Say:** We start the calls together, with `pool.map` in place of `map`.

**Answer:** It takes as long as the split and the slowest agent, which is about half the time.
"""

# %% [markdown] tags=["ko", "notes"]
"""
**설명:** `map`을 `pool.map`으로 바꿔서 호출을 한꺼번에 시작합니다.

**답:** 나누는 시간에 가장 느린 에이전트의 시간을 더한 만큼, 곧 절반쯤 걸립니다.
"""

# %%
@lab.webhook("concurrent-router")
def concurrent_router(body):
    with ThreadPoolExecutor() as pool:
        return route(body, handle, pool.map)

# %% [markdown] tags=["en"]
"""
## 9. The second router's time

Which call would you speed up first?
"""

# %% [markdown] tags=["ko"]
"""
## 9. 두 번째 라우터의 시간

어느 호출부터 빠르게 만들어야 할까요?
"""

# %% [markdown] tags=["en", "notes"]
"""
**Say:** The work is the same, and so is the cost.

**Answer:** Choose one on the outlined chain. A quicker call anywhere else saves no time.
"""

# %% [markdown] tags=["ko", "notes"]
"""
**설명:** 한 일도, 든 비용도 그대로입니다.

**답:** 테두리가 있는 호출입니다. 나머지는 빨라져도 전체 시간이 줄지 않습니다.
"""

# %%
charts.waterfall(lab.call("concurrent-router", REQUEST))

# %% [markdown] tags=["en"]
"""
## 10. Agents as tools

Which arguments have we kept out of the model's hands?
"""

# %% [markdown] tags=["ko"]
"""
## 10. 도구가 된 에이전트

모델에게 맡기지 않은 인자는 무엇인가요?
"""

# %% [markdown] tags=["en", "notes"]
"""
**Say:** Now the model chooses the next step, and the agents are its tools.

**Answer:** We kept `user`, `title` and `notes`. The model gives only `text`.
"""

# %% [markdown] tags=["ko", "notes"]
"""
**설명:** 이번에는 다음에 할 일을 모델이 고르고, 에이전트는 모델의 도구가 됩니다.

**답:** `user`, `title`, `notes`입니다. 모델은 `text`만 정합니다.
"""

# %%
def tool(name, description):
    fields = {"text": {"type": "string"}}
    schema = {"type": "object", "properties": fields, "required": ["text"]}
    function = {"name": name, "description": description, "parameters": schema}
    return {"type": "function", "function": function}


TYPE_OF = {"Ask_IT_agent": "it", "Ask_meeting_agent": "meeting"}
TOOLS = [
    tool("Ask_IT_agent", "«Answers one IT question, or looks up one ticket.|IT 질문 하나에 답하거나 접수 건 하나를 조회합니다.»"),
    tool("Ask_meeting_agent", "«Lists the actions in the notes, which it already has.|회의록에서 할 일을 뽑습니다. 회의록은 이미 갖고 있습니다.»"),
]
SUPERVISOR_PROMPT = """\
«Call a tool for each task. Report only what the tools return, exactly.|업무마다 도구를 부르고, 도구가 돌려준 내용만 그대로 전하세요.»
«If no tool fits a task, say "handoff": a person will take it.|맞는 도구가 없는 업무는 담당자에게 넘긴다고 답하세요.»"""

# %% [markdown] tags=["en"]
"""
## 11. The supervisor

What would happen without `range(6)`, and who would pay?
"""

# %% [markdown] tags=["ko"]
"""
## 11. 슈퍼바이저

`range(6)`이 없으면 어떤 일이 생기고, 그 비용은 누가 낼까요?
"""

# %% [markdown] tags=["en", "notes"]
"""
**Say:** We ask the model, run what it asks for, and ask again.

**Answer:** A model that keeps asking for tools would never stop. We would pay for each round, and each is longer than the last.
"""

# %% [markdown] tags=["ko", "notes"]
"""
**설명:** 모델에게 묻고, 시키는 대로 실행하고, 다시 묻습니다.

**답:** 모델이 도구를 계속 부르면 끝나지 않습니다. 한 바퀴 돌 때마다 프롬프트가 길어지고, 그 비용은 우리가 냅니다.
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
            messages.append(
                {"role": "tool", "tool_call_id": call.id, "content": outcome["answer"]})
    return {"reply": reply, "agents_used": list(dict.fromkeys(log)), "calls": len(log)}

# %% [markdown] tags=["en"]
"""
## 12. The supervisor's reply

Who wrote the reply this time?
"""

# %% [markdown] tags=["ko"]
"""
## 12. 슈퍼바이저의 답

이번 답은 누가 썼을까요?
"""

# %% [markdown] tags=["en", "notes"]
"""
**Say:** The same agents get the same request.

**Answer:** The model wrote it, in the last call. So it can drop or change what an agent said, which the router cannot.
"""

# %% [markdown] tags=["ko", "notes"]
"""
**설명:** 같은 에이전트에게 같은 요청을 보냅니다.

**답:** 마지막 호출에서 모델이 썼습니다. 그래서 라우터와 달리 에이전트의 말을 빠뜨리거나 바꿀 수 있습니다.
"""

# %%
(supervised := lab.call("supervisor", REQUEST))

# %% [markdown] tags=["en"]
"""
## 13. The supervisor's time

Which bars did the router not have, and what could they buy us?
"""

# %% [markdown] tags=["ko"]
"""
## 13. 슈퍼바이저의 시간

라우터에는 없던 막대는 어느 것이고, 그 대가로 무엇을 얻을 수 있을까요?
"""

# %% [markdown] tags=["en", "notes"]
"""
**Say:** The same agents did the same work.

**Answer:** The model is called again after the agents have answered. That lets it choose a step which depends on an earlier answer.
"""

# %% [markdown] tags=["ko", "notes"]
"""
**설명:** 같은 에이전트가 같은 일을 했습니다.

**답:** 에이전트가 답한 뒤에 모델을 다시 부릅니다. 덕분에 앞의 답을 보고 다음에 할 일을 고를 수 있습니다.
"""

# %%
charts.waterfall(supervised)

# %% [markdown] tags=["en"]
"""
## 14. Switch an agent off

How many of her three answers does the employee get?
"""

# %% [markdown] tags=["ko"]
"""
## 14. 에이전트 끄기

직원은 세 가지 답 중 몇 개를 받을까요?
"""

# %% [markdown] tags=["en", "notes"]
"""
**Say:** The meeting agent is down, and the IT agent is fine. Take a show of hands before you run the cell.

**Answer:** She gets none. The ticket's answer had arrived, and one 404 turned it into our 500.
"""

# %% [markdown] tags=["ko", "notes"]
"""
**설명:** 회의 에이전트에 장애가 났고, IT 에이전트는 멀쩡합니다. 셀을 실행하기 전에 손을 들게 하세요.

**답:** 하나도 못 받습니다. 접수 건의 답은 이미 와 있었는데 404 하나가 우리의 500이 되면서 함께 사라졌습니다.
"""

# %%
DOWN = {"meeting-agent": "off"}
lab.call("router", REQUEST, faults=DOWN)

# %% [markdown] tags=["en"]
"""
## 15. A third router

Why does the `try` stand where it does?
"""

# %% [markdown] tags=["ko"]
"""
## 15. 세 번째 라우터

`try`를 왜 이 자리에 두었을까요?
"""

# %% [markdown] tags=["en", "notes"]
"""
**Say:** We catch what a broken agent can cause, and say so in the reply.

**Answer:** Round each task, it loses only the task that failed. Round the whole request, it would still lose all three.
"""

# %% [markdown] tags=["ko", "notes"]
"""
**설명:** 고장 난 에이전트가 일으킬 수 있는 오류를 잡고, 그 사실을 답에 밝힙니다.

**답:** 업무 하나하나를 감싸면 실패한 업무만 잃습니다. 요청 전체를 감싸면 여전히 셋을 모두 잃습니다.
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

# %% [markdown] tags=["en"]
"""
## 16. The same fault again

How many answers does she get now?
"""

# %% [markdown] tags=["ko"]
"""
## 16. 같은 장애, 다시 한번

이번에는 답을 몇 개 받을까요?
"""

# %% [markdown] tags=["en", "notes"]
"""
**Say:** The meeting agent is still down.

**Answer:** She gets two, and is told what became of the third.
"""

# %% [markdown] tags=["ko", "notes"]
"""
**설명:** 회의 에이전트는 여전히 꺼져 있습니다.

**답:** 두 개를 받고, 나머지 하나가 어떻게 됐는지도 안내받습니다.
"""

# %%
lab.call("isolating-router", REQUEST, faults=DOWN)

# %% [markdown] tags=["en"]
"""
## 17. Run the cases

Which of these four will pass every case?
"""

# %% [markdown] tags=["ko"]
"""
## 17. 케이스 돌려 보기

넷 가운데 케이스를 모두 통과하는 것은 어느 것일까요?
"""

# %% [markdown] tags=["en", "notes"]
"""
**Say:** One request is an anecdote, so we run the cases: with both agents up, and with one off.

**Answer:** All do but the second. The next step shows the scores.
"""

# %% [markdown] tags=["ko", "notes"]
"""
**설명:** 요청 하나로는 알 수 없으니 케이스를 돌려 봅니다. 모두 정상일 때와 하나가 꺼졌을 때입니다.

**답:** 두 번째만 빼고 모두 통과합니다. 점수는 다음 단계에 나옵니다.
"""

# %%
def score(cases, webhook, faults=None):
    return lab.test(cases, webhook=webhook, faults=faults, pace=False)


scores = {
    "«plain, all up|처음 라우터, 모두 정상»": score("lab02", "router"),
    "«plain, one off|처음 라우터, 하나 꺼짐»": score("lab03-down", "router", DOWN),
    "«isolating, one off|격리한 라우터, 하나 꺼짐»": score("lab03-down", "isolating-router", DOWN),
    "«isolating, all up|격리한 라우터, 모두 정상»": score("lab02", "isolating-router"),
}

# %% [markdown] tags=["en"]
"""
## 18. The scores

Which bar would we never have seen by testing only on a good day?
"""

# %% [markdown] tags=["ko"]
"""
## 18. 점수

정상일 때만 검사했다면 보지 못했을 막대는 어느 것인가요?
"""

# %% [markdown] tags=["en", "notes"]
"""
**Say:** We also ran the earlier cases again, to see that the fix broke nothing.

**Answer:** We would have missed the second. With both agents up, the two routers score the same.
"""

# %% [markdown] tags=["ko", "notes"]
"""
**설명:** 고치면서 망가뜨린 것이 없는지 보려고 앞의 케이스도 다시 돌렸습니다.

**답:** 두 번째입니다. 모두 정상일 때는 두 라우터의 점수가 같습니다.
"""

# %%
charts.ladder(scores)

# %% [markdown] tags=["en"]
"""
## 19. Compare

Which design is fastest, and which is cheapest?
"""

# %% [markdown] tags=["ko"]
"""
## 19. 비교

가장 빠른 설계와 가장 싼 설계는 각각 어느 것일까요?
"""

# %% [markdown] tags=["en", "notes"]
"""
**Say:** Three designs get the same three requests, and only the reply is judged. Ask while the cell runs, for it takes most of a minute.

**Answer:** The concurrent router is fastest. The two routers cost the same, and the supervisor costs more.
"""

# %% [markdown] tags=["ko", "notes"]
"""
**설명:** 세 설계에 같은 요청 세 개를 보내고 `reply`만 봅니다. 1분 가까이 걸리니 실행되는 동안 질문하세요.

**답:** 동시 호출 라우터가 가장 빠릅니다. 비용은 두 라우터가 같고, 슈퍼바이저가 더 듭니다.
"""

# %%
designs = {"«router|라우터»": "router", "«concurrent router|동시 호출 라우터»": "concurrent-router",
           "«supervisor|슈퍼바이저»": "supervisor"}
charts.comparison(lab.compare(designs, "compare"))

# %% [markdown] tags=["en"]
"""
## 20. Break it

Choose a request and a fault. What will happen?
"""

# %% [markdown] tags=["ko"]
"""
## 20. 망가뜨려 보기

요청과 장애를 골라 보세요. 어떻게 될까요?
"""

# %% [markdown] tags=["en", "notes"]
"""
**Say:** The model interprets; code decides and checks. Now find what this code does not check. Ask for a prediction before each run.

**Answer:** A meeting task with no `notes`, the model's `truncated` fault, and the supervisor with an agent off all still go wrong. They lead into Lab 3.
"""

# %% [markdown] tags=["ko", "notes"]
"""
**설명:** 해석은 모델이, 결정과 확인은 코드가 합니다. 이 코드가 아직 확인하지 않는 것을 찾아봅시다. 실행하기 전에 결과를 예상하게 하세요.

**답:** `notes`가 없는 회의 업무, 모델의 `truncated` 장애, 에이전트가 꺼졌을 때의 슈퍼바이저는 아직 잘못됩니다. 여기서 실습 3으로 이어집니다.
"""

# %%
lab.playground("isolating-router", REQUEST)
