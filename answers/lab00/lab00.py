# ---
# jupyter:
#   labkit:
#     world: helpdesk
#     suites: []
# ---

# %% [markdown] tags=["en"]
"""
# Lab 0: Who decides the next step?

Model, tool, agent, contract, router, supervisor: the course is built from these six ideas. They are easy to mix up, and one
question tells them apart: **who decides what happens next, your code or the model?**

In about **20 minutes** you run each of them on a small company helpdesk, and make sure that your computer is ready for the
labs. There is nothing to write and nothing to hand in, and you need no API key.

## Is everything working?

Click the cell below and press **Shift+Enter**. It starts a small server inside this notebook, and says which model answers.
"""

# %% [markdown] tags=["ko"]
"""
# 실습 0: 다음 단계는 누가 정할까?

이 수업은 모델, 도구, 에이전트, 계약, 라우터, 슈퍼바이저라는 여섯 가지 개념으로 이루어집니다. 헷갈리기 쉽지만 질문 하나면 구별할 수 있습니다.
**다음에 할 일을 코드가 정하는가, 모델이 정하는가?**

**20분** 동안 작은 회사 헬프데스크에서 여섯 가지를 하나씩 실행해 보고, 컴퓨터가 실습할 준비가 되었는지도 확인합니다.
작성하거나 제출할 것은 없고 API 키도 필요 없습니다.

## 준비 확인

아래 셀을 클릭하고 **Shift+Enter**를 누르세요. 이 노트북 안에 작은 서버가 뜨고, 어떤 모델이 답하는지 나옵니다.
"""

# %%
import json

from labkit import Lab

lab = Lab("lab00", lang="«en|ko»")

USER = "«Sofia Marin|박서연»"
QUESTION = "«How far along is T-1002?|T-1002 건은 어디까지 됐나요?»"

# %% [markdown] tags=["en"]
"""
The next cell runs the command `labkit doctor`, which tries everything that the labs need. It takes a few seconds. If a line
is marked ✘, follow its advice, or paste the whole output to your teaching assistant.
"""

# %% [markdown] tags=["ko"]
"""
다음 셀은 실습에 필요한 것을 하나씩 점검하는 `labkit doctor` 명령을 실행합니다. 몇 초 걸립니다. ✘가 붙은 줄이 있으면 안내대로 해 보고,
그래도 안 되면 출력 전체를 조교에게 보내세요.
"""

# %% tags=["demo"]
import subprocess
import sys

command = [sys.executable, "-X", "utf8", "-m", "labkit", "doctor", "--lang", lab.lang]
doctor = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
print(doctor.stdout + doctor.stderr)

# %% [markdown] tags=["en"]
"""
## 1. A model only writes

Sofia asked the IT desk for something last week, and wants news of her ticket, T-1002. Ask a **model**. `lab.llm` is a client
from the `openai` package: you send a list of messages, and the model writes the next one.
"""

# %% [markdown] tags=["ko"]
"""
## 1. 모델은 글만 씁니다

박서연 씨는 지난주 IT 지원팀에 접수한 T-1002 건이 어떻게 되었는지 궁금합니다. **모델**에게 물어봅시다. `lab.llm`은 `openai` 패키지의
클라이언트입니다. 메시지 목록을 보내면 모델이 그다음 메시지를 씁니다.
"""

# %% tags=["demo"]
question = {"role": "user", "content": QUESTION}

completion = lab.llm.chat.completions.create(model=lab.model, messages=[question])
print(completion.choices[0].message.content)

# %% [markdown] tags=["en"]
"""
No news of the ticket. By default you are talking to the **practice model**, a small rule-based stand-in that does only the
jobs in these labs, and says so. But the best real model could not answer either: it has never seen the company's tickets, so
it would apologise, or make something up. Text goes in, text comes out, and nothing else happens.

## 2. A tool only does what it is told

The facts are in the ticket system. A **tool** is an ordinary function that fetches something or does something. This one uses
`lab.http`, a client from the `httpx` package: `.get` sends a web request, and `.json()` turns the response into a dict.
"""

# %% [markdown] tags=["ko"]
"""
접수 건 소식은 듣지 못했습니다. 기본으로 답하는 것은 **연습용 모델**입니다. 규칙으로 만든 작은 대역이라 실습에 나오는 일만 할 수 있고,
모르면 모른다고 말합니다. 그런데 가장 좋은 실제 모델도 이 질문에는 답하지 못합니다. 회사의 접수 내역을 본 적이 없으니 사과하거나 지어낼 뿐입니다.
모델은 글을 받아 글을 내놓을 뿐, 그 밖의 일은 하지 못합니다.

## 2. 도구는 시키는 일만 합니다

필요한 정보는 접수 시스템에 있습니다. 무언가를 조회하거나 처리하는 평범한 함수를 **도구**라고 합니다. 아래 도구는 `httpx` 패키지의 클라이언트인
`lab.http`를 씁니다. `.get`은 웹 요청을 보내고 `.json()`은 응답을 딕셔너리로 바꿉니다.
"""

# %%
def get_ticket(ticket_id):
    return lab.http.get(f"/tickets/{ticket_id}", params={"requester": USER}).json()

# %% tags=["demo"]
get_ticket("T-1002")

# %% [markdown] tags=["en"]
"""
There are the facts. But a tool understands no questions. Somebody had to read Sofia's words, choose this tool and pick out
`T-1002`. So far, **you** decide the next step.

## 3. An agent: the model chooses the tool

Hand that choice to the model. Describe the tool to it: a name, what it is for, and the argument that it takes.
"""

# %% [markdown] tags=["ko"]
"""
원하던 정보가 나왔습니다. 하지만 도구는 질문을 알아듣지 못합니다. 누군가 박서연 씨의 말을 읽고, 이 도구를 고르고, `T-1002`를 뽑아내야 했습니다.
지금까지는 다음 단계를 **여러분이** 정했습니다.

## 3. 에이전트: 모델이 도구를 고릅니다

그 선택을 모델에게 맡겨 봅시다. 도구의 이름과 용도, 받는 인자를 모델에게 설명해 주면 됩니다.
"""

# %%
def describe(name, purpose, argument):
    """«A tool with one text argument, in the form that a model expects.|문자열 인자가 하나인 도구를 모델이 읽는 형식으로 적습니다.»"""
    parameters = {"type": "object", "properties": {argument: {"type": "string"}}, "required": [argument]}
    return {"type": "function", "function": {"name": name, "description": purpose, "parameters": parameters}}


def next_message(messages, tools):
    completion = lab.llm.chat.completions.create(model=lab.model, messages=messages, tools=tools)
    return completion.choices[0].message

# %% tags=["demo"]
tools = [describe("Get_ticket", "«Read one of the user's IT tickets.|사용자의 IT 접수 건을 조회합니다.»", "ticket_id")]

choice = next_message([question], tools)
call = choice.tool_calls[0]
print("«The model says|모델의 답»:", choice.content)
print("«The model asks for|모델의 요청»:", call.function.name, call.function.arguments)

# %% [markdown] tags=["en"]
"""
In place of an answer, the model wrote a **tool call**: a request that *your code* run the tool. The model runs nothing itself.
So run it, and send the conversation back with the result added. (`json.loads` turns JSON text into a dict, and `json.dumps` does the reverse.)
"""

# %% [markdown] tags=["ko"]
"""
모델이 답 대신 **도구 호출**을 썼습니다. 도구를 실행해 달라고 *코드에* 부탁한 것이고, 모델이 직접 실행하는 것은 없습니다.
부탁대로 실행한 다음, 지금까지의 대화에 결과를 붙여 다시 보냅시다. `json.loads`는 JSON 문자열을 딕셔너리로, `json.dumps`는 그 반대로 바꿉니다.
"""

# %% tags=["demo"]
ticket = get_ticket(json.loads(call.function.arguments)["ticket_id"])
result = {"role": "tool", "tool_call_id": call.id, "content": json.dumps(ticket, ensure_ascii=False)}

print(next_message([question, choice, result], tools).content)

# %% [markdown] tags=["en"]
"""
You have just been an agent, by hand. An **agent** is a model, some tools, and a loop that repeats what you did until the model
answers. In an agent, **the model** decides the next step.

```text
              +-------+   "call this tool"   +------+
question ---> | model | -------------------> | tool |
              |       | <------------------- |      |
              +-------+        result        +------+
                  |
                  +---> answer
```

The course comes with two agents, `it-agent` and `meeting-agent`. `lab.call` sends a request to either. Under the response is the
**trace**, the record of every call made on the way: model, tool, model, as you did it. Click a line to open it.
"""

# %% [markdown] tags=["ko"]
"""
방금 에이전트가 하는 일을 손으로 해 보았습니다. **에이전트**는 모델과 도구, 그리고 모델이 답을 낼 때까지 이 과정을 되풀이하는 반복문입니다.
에이전트에서는 다음 단계를 **모델이** 정합니다.

```text
              +-------+   "call this tool"   +------+
question ---> | model | -------------------> | tool |
              |       | <------------------- |      |
              +-------+        result        +------+
                  |
                  +---> answer
```

이 수업에는 `it-agent`와 `meeting-agent`, 두 에이전트가 준비되어 있습니다. `lab.call`로 요청을 보내면 응답 아래에 **호출 기록**이 나옵니다.
방금 한 것과 똑같이 모델, 도구, 모델 순서입니다. 줄을 누르면 내용이 펼쳐집니다.
"""

# %% tags=["demo"]
lab.call("it-agent", {"question": QUESTION, "user": USER})

# %% [markdown] tags=["en"]
"""
Those times are the stand-in's. A real model takes around a second a call, and `pace=True` simulates that. The chart shows
where an agent's time goes: every decision left to the model is another wait.
"""

# %% [markdown] tags=["ko"]
"""
위의 시간은 연습용 모델의 것입니다. 실제 모델은 호출 한 번에 1초쯤 걸리고, `pace=True`를 주면 그 지연을 흉내 냅니다.
차트에서 에이전트가 어디에 시간을 쓰는지 보세요. 모델에게 결정을 하나 맡길 때마다 그만큼 더 기다려야 합니다.
"""

# %% tags=["demo"]
from labkit import charts

charts.waterfall(lab.call("it-agent", {"question": QUESTION, "user": USER}, pace=True))

# %% [markdown] tags=["en", "contract"]
"""
## 4. A contract: what a caller can count on

From outside, an agent is a **webhook**: an address that takes JSON and gives JSON. Its **contract** says what goes in and what
comes out. `it-agent` takes `question` and `user`. It gives an `answer`, and a `route`: `auto` if it answered, `handoff` if a
person must take over. A request that breaks the contract gets status 400 in place of 200.
"""

# %% [markdown] tags=["ko", "contract"]
"""
## 4. 계약: 부르는 쪽이 믿어도 되는 것

밖에서 보면 에이전트는 JSON을 받아 JSON을 돌려주는 주소, 곧 **웹훅**입니다. 무엇을 받고 무엇을 돌려주는지 정한 것이 **계약**입니다.
`it-agent`는 `question`과 `user`를 받아 `answer`와 `route`를 돌려줍니다. `route`는 직접 답했으면 `자동 답변`, 사람이 맡아야 하면 `담당자 연결`입니다.
계약에 어긋나는 요청에는 상태 코드 200 대신 400으로 답합니다.
"""

# %% tags=["demo"]
for body in [{"question": QUESTION}, {"question": QUESTION, "user": "«Omar Haddad|이준호»"}]:
    exchange = lab.call("it-agent", body)
    print(body, "\n  ->", exchange.status, exchange.response, "\n")

# %% [markdown] tags=["en"]
"""
The first request has no `user`. In the second, Omar asks about Sofia's ticket, and learns nothing of it. Neither outcome was up
to the model. Look back at `get_ticket`: the model chose the ticket's number, but *code* said who was asking.

A caller needs to know only the contract. The agent's model, prompt and tools can all change, and that is what lets us put
several agents together. Then a new question comes up: who decides which agent gets a request?

## 5. A router: code chooses the agent

In a **router**, **code** decides, by a fixed rule.

```text
                              +-- "it" -----------> [ it-agent ]
request --> [ rule on type ] -+
                              +-- anything else --> a person
```

Here is the smallest one. The line `@lab.webhook(...)` serves the function below it as a webhook of your own, and `lab.http.post`
sends JSON on to the agent.
"""

# %% [markdown] tags=["ko"]
"""
첫 요청에는 `user`가 없습니다. 두 번째는 이준호 씨가 박서연 씨의 접수 건을 물은 경우로, 내용을 전혀 알려 주지 않습니다. 둘 다 모델이 정한 일이 아닙니다.
`get_ticket`을 다시 보세요. 접수 번호는 모델이 골랐지만 누가 묻는지는 *코드가* 넣었습니다.

부르는 쪽은 계약만 알면 되고, 에이전트 안의 모델과 프롬프트와 도구는 바뀌어도 상관없습니다. 그래서 에이전트 여럿을 엮을 수 있습니다.
그러면 새 질문이 생깁니다. 요청을 어느 에이전트에게 보낼지는 누가 정할까요?

## 5. 라우터: 코드가 에이전트를 고릅니다

**라우터**에서는 **코드가** 정해진 규칙에 따라 결정합니다.

```text
                              +-- "it" -----------> [ it-agent ]
request --> [ rule on type ] -+
                              +-- anything else --> a person
```

가장 작은 라우터를 만들어 봅시다. `@lab.webhook(...)` 줄은 바로 아래 함수를 웹훅으로 등록하고, `lab.http.post`는 에이전트에게 JSON을 보냅니다.
"""

# %%
@lab.webhook("tiny-router")
def tiny_router(body):
    if body.get("type") == "it":
        return lab.http.post("/webhook/it-agent", json={"question": body["message"], "user": USER}).json()
    return {"route": "«handoff|담당자 연결»", "answer": "«A person will get back to you.|담당자가 확인하고 연락드리겠습니다.»"}

# %% tags=["demo"]
lab.call("tiny-router", {"type": "it", "message": QUESTION})

# %% [markdown] tags=["en"]
"""
In the call, change `"it"` to `"other"` and run it again: no agent is called. One type always takes one path, so a router is easy to test.

This one cheats, though: the user has to supply the `type`. In Lab 1 a model will read it from the message. It is still a router
then, because the model only labels the request, and the `if` decides where it goes.

## 6. A supervisor: the model chooses the agent

A **supervisor** is an agent whose tools are other agents. So **the model** decides whom to ask, and when to stop.

```text
            +-------+ <-- Ask_IT_agent -------> [ it-agent ]
request --> | model |
            +-------+ <-- Ask_meeting_agent --> [ meeting-agent ]
                |
                +---> reply
```

Here is just its first decision: the code of section 3, with other tools. No `if` chooses an agent.
"""

# %% [markdown] tags=["ko"]
"""
호출하는 셀에서 `"it"`을 `"other"`로 바꿔 다시 실행해 보세요. 에이전트를 부르지 않습니다. 유형이 같으면 늘 같은 길로 가므로 라우터는 테스트하기 쉽습니다.

다만 이 라우터는 사용자가 `type`을 직접 적어 줘야 합니다. 실습 1에서는 모델이 메시지를 읽고 유형을 붙이게 합니다. 그렇게 해도 여전히 라우터입니다.
모델은 이름표만 붙이고, 어디로 보낼지는 `if`가 정하기 때문입니다.

## 6. 슈퍼바이저: 모델이 에이전트를 고릅니다

**슈퍼바이저**는 다른 에이전트를 도구로 쓰는 에이전트입니다. 누구에게 물을지, 언제 끝낼지를 **모델이** 정합니다.

```text
            +-------+ <-- Ask_IT_agent -------> [ it-agent ]
request --> | model |
            +-------+ <-- Ask_meeting_agent --> [ meeting-agent ]
                |
                +---> reply
```

여기서는 첫 번째 결정만 봅니다. 3절의 코드에서 도구만 바꾼 것이고, 에이전트를 고르는 `if`는 어디에도 없습니다.
"""

# %%
AGENT_TOOLS = [
    describe("Ask_IT_agent", "«Answers IT questions and looks up tickets.|IT 문의에 답하고 접수 건을 조회합니다.»", "request"),
    describe("Ask_meeting_agent", "«Lists the action items in meeting notes.|회의록에서 할 일을 뽑습니다.»", "request"),
]


@lab.webhook("first-decision")
def first_decision(body):
    choice = next_message([{"role": "user", "content": body["message"]}], AGENT_TOOLS)
    return {"next": [call.function.name for call in choice.tool_calls or []]}

# %% tags=["demo"]
for message in [QUESTION, "«List the action items in today's meeting notes.|오늘 회의록에서 할 일을 뽑아 주세요.»"]:
    print(lab.call("first-decision", {"message": message}).response, "<-", message)

# %% [markdown] tags=["en"]
"""
Nobody supplied a type, and a third agent would be one more line in the list. The price is that a model can choose wrongly.
The kit can make it do so on purpose, with a **fault**:
"""

# %% [markdown] tags=["ko"]
"""
아무도 유형을 알려 주지 않았고, 에이전트가 늘어도 목록에 한 줄만 더하면 됩니다. 그 대신 모델은 잘못 고를 수 있습니다.
**장애**를 일부러 일으켜서 확인해 봅시다.
"""

# %% tags=["demo"]
lab.call("first-decision", {"message": QUESTION}, faults={"model": "unknown-tool"}).response

# %% [markdown] tags=["en"]
"""
There is no such agent. Even when the model chooses, code has to check the choice before acting on it. That is the one lesson of
this course: **the model interprets; code decides and checks.**

## The six, side by side

| Idea | What it is | Who decides the next step? |
|---|---|---|
| Model | Text in, text out | Nobody: there is no next step |
| Tool | A function that fetches or does something | Whoever calls it |
| Agent | A model and tools, in a loop | The model: which tool, or answer now |
| Contract | What a webhook takes and gives | Code enforces it, whatever the model says |
| Router | A rule that sends work to agents | Code |
| Supervisor | An agent whose tools are agents | The model, within limits set by code |

Try the question yourself. Which of the six is each of these? Click one for its answer.

<details><summary>A model labels each email "invoice" or "complaint", and a table sends it to that team's agent.</summary>

A router. There is a model in it, but the table decides where the email goes.
</details>

<details><summary>A model searches the web, reads the results, searches again, and stops when it knows enough.</summary>

An agent. The model decides each step, and its tool is a plain function.
</details>

<details><summary>A model asks a flight agent, sees that the flight lands late, and so asks a hotel agent too.</summary>

A supervisor. The model decides each step, and its tools are agents.
</details>

## Your turn

Last, the playground: edit the request and send it. Ask about the VPN, a printer or a password, then about something that the FAQ
cannot know, and watch `route`. If you can see its controls and the chart in section 3, your set-up is complete.
"""

# %% [markdown] tags=["ko"]
"""
그런 에이전트는 없습니다. 모델이 고르는 구조에서도, 그 선택을 실행하기 전에 코드가 확인해야 합니다. 이것이 이 수업의 핵심입니다.
**해석은 모델이 하고, 결정과 확인은 코드가 합니다.**

## 여섯 가지 한눈에 보기

| 개념 | 무엇인가 | 다음 단계는 누가 정하나 |
|---|---|---|
| 모델 | 글을 받아 글을 내놓습니다 | 다음 단계가 없습니다 |
| 도구 | 조회하거나 처리하는 함수 | 도구를 부르는 쪽 |
| 에이전트 | 모델과 도구와 반복문 | 모델 (도구를 더 쓸지, 이제 답할지) |
| 계약 | 웹훅이 받는 것과 돌려주는 것 | 모델이 뭐라고 하든 코드가 지킵니다 |
| 라우터 | 에이전트에게 일을 보내는 규칙 | 코드 |
| 슈퍼바이저 | 에이전트를 도구로 쓰는 에이전트 | 모델 (코드가 정한 한도 안에서) |

같은 질문으로 가려 보세요. 다음은 각각 여섯 가지 중 무엇일까요? 누르면 답이 나옵니다.

<details><summary>모델이 메일마다 "청구" 또는 "불만"이라고 표시하면, 표에 따라 해당 팀의 에이전트로 보냅니다.</summary>

라우터입니다. 모델이 들어 있지만 메일이 갈 곳은 표가 정합니다.
</details>

<details><summary>모델이 웹을 검색하고, 결과를 읽고, 다시 검색하다가 충분하다 싶으면 멈춥니다.</summary>

에이전트입니다. 매 단계를 모델이 정하고, 도구는 평범한 함수입니다.
</details>

<details><summary>모델이 항공편 에이전트에게 물어보고, 도착이 늦은 것을 알고는 호텔 에이전트에게도 물어봅니다.</summary>

슈퍼바이저입니다. 매 단계를 모델이 정하고, 도구가 에이전트입니다.
</details>

## 직접 해 보기

마지막은 플레이그라운드입니다. 요청을 고쳐서 보내 보세요. VPN, 프린터, 비밀번호를 물어본 다음 FAQ에 없을 만한 것도 물어보면서 `route`가 어떻게
달라지는지 살펴보세요. 아래의 입력 칸과 3절의 차트가 보이면 준비는 끝났습니다.
"""

# %% tags=["demo"]
lab.playground("it-agent", {"question": "«The VPN keeps dropping.|VPN이 자꾸 끊겨요.»", "user": USER})

# %% [markdown] tags=["en"]
"""
## When you are stuck

| Symptom | Likely cause | Fix |
|---|---|---|
| `No module named 'labkit'` | This JupyterLab is not the course's | Close it, and start again with `python3 start.py` |
| `NameError` | The kernel restarted, or a cell was skipped | Run ▸ Run All Cells |
| A cell stays at `[*]` | It is still running | Wait a few seconds; then Kernel ▸ Restart Kernel |
| "model not found" in place of the playground | Controls are not saved with a notebook | Run the cells again |
| A real model answers, and you did not mean it to | `LABKIT_MODEL` is set, perhaps in a `.env` file | Remove it, and restart JupyterLab |

## What comes next

| Lab | You build |
|---|---|
| 1 | The step in which a model splits one message into several typed tasks |
| 2 | A whole router and a whole supervisor, and a measured comparison of the two |
| 3 | A router that survives missing input and broken agents, and the cases that prove it |
"""

# %% [markdown] tags=["ko"]
"""
## 막혔을 때

| 증상 | 흔한 원인 | 해결 |
|---|---|---|
| `No module named 'labkit'` | 수업용이 아닌 JupyterLab을 열었습니다 | 닫고 `python3 start.py`로 다시 시작합니다 |
| `NameError` | 커널이 다시 시작되었거나 셀을 건너뛰었습니다 | Run ▸ Run All Cells |
| 셀이 `[*]`에서 멈춤 | 아직 실행 중입니다 | 몇 초 기다려 보고, 그대로면 Kernel ▸ Restart Kernel |
| 플레이그라운드 대신 "model not found" | 입력 칸은 노트북에 저장되지 않습니다 | 셀을 다시 실행합니다 |
| 원하지 않았는데 실제 모델이 답함 | `.env` 파일 등에 `LABKIT_MODEL`이 설정되어 있습니다 | 지우고 JupyterLab을 다시 시작합니다 |

## 다음 실습

| 실습 | 만드는 것 |
|---|---|
| 1 | 모델이 메시지 하나를 여러 업무로 나누고 유형을 붙이는 단계 |
| 2 | 제대로 된 라우터와 슈퍼바이저. 둘을 측정해서 비교합니다 |
| 3 | 입력이 빠지거나 에이전트가 고장 나도 버티는 라우터와, 그것을 증명하는 케이스 |
"""
