# ---
# jupyter:
#   labkit:
#     world: helpdesk
#     suites: [lab03, lab03-down, lab02]
# ---

# %% [markdown] tags=["en"]
"""
# Lab 3: When things go wrong

A router that works on a good day is half finished. People forget attachments, agents go down, and the model
sometimes has nothing useful to say. In this lab you break a working router on purpose, find out why it broke, and fix it.

By the end you can:

- tell a **missing input**, which the user can fix, from a **failure**, which they cannot;
- keep one agent's failure from taking the other answers with it;
- write test cases that find bugs, and rerun the old ones after every fix.

The core takes about an hour, and the two challenges about 45 minutes more. You need nothing from the earlier labs.

| Exercise | What you build | Points |
|---|---|---|
| 1. `missing` | Ask for missing notes | 5 |
| 2. `isolate` | Contain an agent's failure | 10 |
| 3. `own-cases` (challenge) | Test cases of your own | 10 |
| 4. `harden` (challenge) | Close the gaps that they find | 10 |
| `report` (written) | A test report and a scaling plan | 5 |

Run each cell with **Shift+Enter**, from the top. The first one starts a small server on your own computer, with a model and two agents.
"""

# %% [markdown] tags=["ko"]
"""
# 실습 3: 일이 틀어질 때

모든 것이 순조로울 때만 동작하는 라우터는 절반만 만든 것입니다. 사용자는 첨부를 빠뜨리고, 에이전트는 멈추고, 모델은 가끔 쓸 수 없는
답을 내놓습니다. 이번 실습에서는 잘 돌아가는 라우터를 일부러 고장 내고, 원인을 찾고, 고칩니다.

실습을 마치면 다음을 할 수 있습니다.

- 사용자가 해결할 수 있는 **입력 누락**과 해결할 수 없는 **장애**를 구별합니다.
- 에이전트 하나에 장애가 나도 나머지 답을 지켜 냅니다.
- 버그를 찾아내는 테스트 케이스를 쓰고, 고칠 때마다 이전 케이스를 다시 돌립니다.

기본 과정은 약 1시간, 도전 문제 두 개는 45분쯤 더 걸립니다. 앞 실습의 코드는 필요 없습니다.

| 문제 | 만드는 것 | 배점 |
|---|---|---|
| 1. `missing` | 빠진 회의록 요청하기 | 5 |
| 2. `isolate` | 에이전트 장애 격리하기 | 10 |
| 3. `own-cases` (도전 문제) | 직접 쓰는 테스트 케이스 | 10 |
| 4. `harden` (도전 문제) | 케이스가 찾아낸 빈틈 메우기 | 10 |
| `report` (서술형) | 테스트 보고서와 확장 계획 | 5 |

위에서부터 **Shift+Enter**로 셀을 하나씩 실행하세요. 첫 셀은 모델 하나와 에이전트 둘이 들어 있는 작은 서버를 내 컴퓨터에 띄웁니다.
"""

# %%
import json

import httpx
import openai

from labkit import Lab

lab = Lab("lab03", lang="«en|ko»")

# %% [markdown] tags=["en"]
"""
Unless you chose a real model, the **practice model** answers. It is a rule-based stand-in that knows everyday helpdesk wording.
It shows how your code copes with good and bad answers; it cannot show how good a prompt is, or how often a real model slips.
Offline, a webhook has 5 seconds to answer.
"""

# %% [markdown] tags=["ko"]
"""
실제 모델을 따로 고르지 않았다면 **연습용 모델**이 답합니다. 헬프데스크에서 흔히 쓰는 표현을 규칙으로 알아듣는 대역입니다.
좋은 답과 나쁜 답을 내 코드가 어떻게 다루는지는 보여 주지만, 프롬프트가 얼마나 좋은지나 실제 모델이 얼마나 자주 틀리는지는 보여 주지 못합니다.
오프라인에서는 웹훅이 5초 안에 답해야 합니다.
"""

# %% [markdown] tags=["en", "contract"]
"""
## The router

An employee sends one message, which may ask for several things. The model splits it into **tasks**; code sends each task to an
agent and gathers the answers. Each agent, and the router too, is a **webhook**: an address that takes JSON and gives JSON.

```
                              +--> it ------> it-agent -------+
request --> split (model) --> +--> meeting -> meeting-agent --+--> results, reply
                              +--> other ---> a person -------+
```

| Webhook | Requires | Optional | Gives |
|---|---|---|---|
| `it-agent` | `question`, `user` | | `route`, `answer`, `tools_used`, `sources` |
| `meeting-agent` | `notes` | `title` | `route`, `title`, `count`, `summary`, `actions: [{owner, task, due}]` |
| `my-assistant` (the router) | `message` | `user`, `title`, `notes` | `count`, `results: [{index, type, text, agent, route, answer}]`, `reply` |

A webhook that lacks what it requires answers with status 400. A meeting task's result also has `actions`.
Every result has one of three **routes**, which says who acts next:

| Route | Meaning | Who acts next |
|---|---|---|
| `auto` | An agent answered. | Nobody |
| `handoff` | No agent could answer. | A person at the helpdesk |
| `needs-input` | The request lacks something. | The employee |
"""

# %% [markdown] tags=["ko", "contract"]
"""
## 라우터

직원이 보낸 메시지 하나에는 부탁이 여러 개 들어 있을 수 있습니다. 모델이 메시지를 **업무**로 나누면, 코드가 업무마다 에이전트에게 보내고
답을 모읍니다. 에이전트도 라우터도 모두 **웹훅**, 곧 JSON을 받아 JSON을 돌려주는 주소입니다.

```
                              +--> it ------> it-agent -------+
request --> split (model) --> +--> meeting -> meeting-agent --+--> results, reply
                              +--> other ---> a person -------+
```

| 웹훅 | 필수 입력 | 선택 입력 | 응답 |
|---|---|---|---|
| `it-agent` | `question`, `user` | | `route`, `answer`, `tools_used`, `sources` |
| `meeting-agent` | `notes` | `title` | `route`, `title`, `count`, `summary`, `actions: [{owner, task, due}]` |
| `my-assistant` (라우터) | `message` | `user`, `title`, `notes` | `count`, `results: [{index, type, text, agent, route, answer}]`, `reply` |

필수 입력이 없으면 웹훅은 상태 코드 400으로 답합니다. 회의 업무의 결과에는 `actions`도 들어갑니다.
결과마다 붙는 **처리 경로**(`route`)는 다음 셋 중 하나이고, 이제 누가 움직일 차례인지를 알려 줍니다.

| `route` | 뜻 | 다음 차례 |
|---|---|---|
| `자동 답변` | 에이전트가 답했습니다. | 없음 |
| `담당자 연결` | 에이전트가 답하지 못했습니다. | 헬프데스크 담당자 |
| `입력 필요` | 요청에 빠진 것이 있습니다. | 요청한 직원 |
"""

# %%
AUTO, HANDOFF, NEEDS_INPUT = "«auto|자동 답변»", "«handoff|담당자 연결»", "«needs-input|입력 필요»"
AGENTS = {"it": "it-agent", "meeting": "meeting-agent"}

# %% [markdown] tags=["en"]
"""
The router is given, in four cells. Read them: you are about to repair them.

**Split.** `lab.llm` is an `openai` client. `chat.completions.create` sends the model our instructions (`system`) and the employee's
words (`user`), and `response_format` asks for JSON. Code then checks what came back: what it cannot read is no tasks, and a type that it doesn't know is `other`.
"""

# %% [markdown] tags=["ko"]
"""
라우터는 셀 네 개로 주어집니다. 곧 고쳐야 할 코드이니 읽어 두세요.

**나누기.** `lab.llm`은 `openai` 클라이언트입니다. `chat.completions.create`는 지시문(`system`)과 직원의 말(`user`)을 모델에 보내고,
`response_format`은 JSON으로 답하라고 요구합니다. 돌아온 답은 코드가 확인합니다. 읽을 수 없으면 업무가 없는 것으로, 모르는 유형은 `other`로 봅니다.
"""

# %%
PROMPT = """«Split the employee's message into tasks, in order. Keep their wording and ticket numbers.|직원의 메시지를 업무로 나누세요. 순서, 표현, 접수 번호는 그대로 둡니다.»
«Types: "it" (IT trouble and tickets), "meeting" (work on meeting notes), "other" (anything else).|유형: "it"(IT 문제와 접수 건), "meeting"(회의록 정리), "other"(그 밖의 모든 것).»
«Answer in JSON|JSON으로 답하세요»: {"tasks": [{"type": "...", "text": "..."}]}"""


def split(message):
    completion = lab.llm.chat.completions.create(
        model=lab.model,
        messages=[{"role": "system", "content": PROMPT}, {"role": "user", "content": message}],
        response_format={"type": "json_object"},
    )
    try:
        tasks = json.loads(completion.choices[0].message.content)["tasks"]
        return [{"type": t["type"] if t["type"] in AGENTS else "other", "text": t["text"]} for t in tasks]
    except (ValueError, KeyError, TypeError):
        return []

# %% [markdown] tags=["en"]
"""
**Call an agent.** `lab.http` is an `httpx` client. `post` sends JSON to an address, `raise_for_status()` raises an exception unless the status
says success, and `json()` reads the response's body. `outcome` builds the part of a result that says what became of the task.
"""

# %% [markdown] tags=["ko"]
"""
**에이전트 호출.** `lab.http`는 `httpx` 클라이언트입니다. `post`는 주소로 JSON을 보내고, `raise_for_status()`는 상태 코드가 성공이 아니면 예외를 일으키며,
`json()`은 응답 본문을 읽습니다. `outcome`은 결과 가운데 업무가 어떻게 처리됐는지를 담는 부분을 만듭니다.
"""

# %%
def outcome(task, route, answer, actions=()):
    if task["type"] == "meeting":
        return {"route": route, "answer": answer, "actions": list(actions)}
    return {"route": route, "answer": answer}


def call_agent(task, body):
    if task["type"] == "it":
        request = {"question": task["text"], "user": body.get("user")}
    else:
        request = {"notes": body.get("notes"), "title": body.get("title")}
    response = lab.http.post(f"/webhook/{AGENTS[task['type']]}", json=request)
    response.raise_for_status()
    data = response.json()
    if task["type"] == "it":
        return outcome(task, data["route"], data["answer"])
    lines = [f"- {a['owner']}: {a['task']} ({a['due']})" for a in data["actions"]]
    return outcome(task, data["route"], "\n".join([data["summary"], *lines]), data["actions"])

# %% [markdown] tags=["en"]
"""
**Four decisions.** Each is a small function that, for now, hopes for the best. Python looks a function up by its name at every call,
so when an exercise defines one again, the router uses the new one at once.
"""

# %% [markdown] tags=["ko"]
"""
**네 가지 판단.** 하나하나가 작은 함수이고, 지금은 모두 별일 없으리라고 가정합니다. 파이썬은 호출할 때마다 이름으로 함수를 찾으므로,
문제에서 같은 이름으로 다시 정의하면 라우터는 곧바로 새 함수를 씁니다.
"""

# %%
def is_empty(value):
    return not value


def find_tasks(message):
    return split(message)


def needs_input(task, body):
    return None  # «nothing is ever missing|빠진 것이 없다고 가정합니다»


def try_agent(task, body):
    return call_agent(task, body)  # «no agent ever fails|에이전트가 늘 답한다고 가정합니다»

# %% [markdown] tags=["en"]
"""
**The webhook.** The line `@lab.webhook("my-assistant")` is a decorator: it tells the server to call the function below it for each request.
The function gets the request's JSON as `body`, and returns the response's JSON, or `JSON, status`.
Inside a dictionary, `**task` copies in all the keys of `task`.
"""

# %% [markdown] tags=["ko"]
"""
**웹훅.** `@lab.webhook("my-assistant")` 줄은 데코레이터입니다. 요청이 올 때마다 바로 아래 함수를 부르라고 서버에 등록합니다.
함수는 요청의 JSON을 `body`로 받고, 응답 JSON이나 `JSON, 상태 코드`를 돌려줍니다.
딕셔너리 안의 `**task`는 `task`의 키와 값을 모두 복사해 넣습니다.
"""

# %%
# given: naive
def handle(task, body):
    if task["type"] == "other":
        return outcome(task, HANDOFF, f"«A person will take care of this|담당자가 확인하고 연락드리겠습니다»: {task['text']}")
    question = needs_input(task, body)
    if question:
        return outcome(task, NEEDS_INPUT, question)
    return try_agent(task, body)


@lab.webhook("my-assistant")
def assistant(body):
    if is_empty(body.get("message")):
        return {"error": "message is required"}, 400
    results = []
    for index, task in enumerate(find_tasks(body["message"]), 1):
        agent = AGENTS.get(task["type"], HANDOFF)
        results.append({"index": index, **task, "agent": agent, **handle(task, body)})
    reply = "\n".join(f"{result['index']}. {result['answer']}" for result in results)
    return {"count": len(results), "results": results, "reply": reply}

# %% [markdown] tags=["en"]
"""
On a good day it works. `lab.call` sends one request, and shows the response and every call made on the way.
"""

# %% [markdown] tags=["ko"]
"""
순조로울 때는 잘 동작합니다. `lab.call`은 요청 하나를 보내고, 응답과 그 사이에 일어난 호출을 모두 보여 줍니다.
"""

# %% tags=["demo"]
WITHOUT_NOTES = {
    "message": "«How far along is T-1002? Please also list the action items in these meeting notes.|T-1002 건 어디까지 됐는지 봐 주시고, 회의록의 할 일도 뽑아 주세요.»",
    "user": "«Sofia Marin|박서연»",
}
WITH_NOTES = {**WITHOUT_NOTES, "notes": "«Omar Haddad will draft the release notes by Thursday.|이준호는 목요일까지 출시 안내문 초안을 쓴다.»"}

lab.call("my-assistant", WITH_NOTES)

# %% [markdown] tags=["en"]
"""
## Somebody forgets the notes

One good request proves little. A **case** is a request together with what its response must be like, and a **suite** is a file of cases.
`lab.test` runs one. This suite has the less tidy requests of an ordinary day.
"""

# %% [markdown] tags=["ko"]
"""
## 회의록을 빠뜨린 요청

요청 하나가 잘됐다고 안심할 수는 없습니다. 요청과 그 응답이 갖춰야 할 조건을 묶은 것을 **케이스**, 케이스를 모은 파일을 **케이스 모음**이라고 합니다.
`lab.test`가 케이스 모음을 실행합니다. 아래 모음에는 평소에 들어올 법한, 덜 깔끔한 요청들이 들어 있습니다.
"""

# %% tags=["demo"]
everyday_before = lab.test("lab03")
everyday_before

# %% [markdown] tags=["en"]
"""
Status 500 means that our own code crashed. To find the cause, send the request that worked a moment ago, this time without its notes,
and read the calls from the top: which is the first to go wrong?
"""

# %% [markdown] tags=["ko"]
"""
상태 코드 500은 우리 코드가 예외로 멈췄다는 뜻입니다. 원인을 찾기 위해, 방금 잘됐던 요청에서 회의록만 빼고 보내 봅시다.
호출을 위에서부터 읽어 보세요. 처음으로 어긋난 곳은 어디일까요?
"""

# %% tags=["demo"]
lab.call("my-assistant", WITHOUT_NOTES)

# %% [markdown] tags=["en"]
"""
The meeting agent kept its contract: no `notes`, so 400. Then `raise_for_status()` raised, nothing caught the exception, and the employee
got a 500. The IT agent's answer about the ticket was ready, and it was lost too.

Nothing is broken here. Something is missing, and only the employee can supply it, so the router should ask. It needs no model and no agent
to know that: whether a field is there is a fact, and **facts are for code to check**.
"""

# %% [markdown] tags=["ko"]
"""
회의록 에이전트는 계약대로 했습니다. `notes`가 없으니 400입니다. 그러자 `raise_for_status()`가 예외를 일으켰고, 아무도 그 예외를 잡지 않아
직원은 500을 받았습니다. IT 에이전트가 이미 만들어 둔 접수 건 답변까지 함께 사라졌습니다.

고장 난 것은 없습니다. 빠진 것이 있을 뿐이고 그것을 채울 수 있는 사람은 직원뿐이니, 라우터는 되물어야 합니다. 이 판단에는 모델도 에이전트도
필요 없습니다. 필드가 있느냐 없느냐는 사실의 문제이고, **사실은 코드가 확인합니다**.
"""

# %% [markdown] tags=["en", "contract"]
"""
### Exercise 1: `missing` (5 points)

Write `needs_input(task, body)`. It returns a sentence that asks for what is missing, or `None` when the task can go ahead.
`handle` turns the sentence into a result.

1. When `notes` is absent or `""`, each meeting task has the route `needs-input`. A `title` is no substitute.
2. Its `answer` has the word `notes`, and is in `reply` like any other answer. Its `agent` is still `meeting-agent`.
3. The meeting agent is not called for it.
4. The other tasks are handled as before, and so is a meeting task that has notes, with or without a title.

```json
{"index": 2, "type": "meeting", "text": "List the action items.", "agent": "meeting-agent",
 "route": "needs-input", "answer": "I need the notes for that.", "actions": []}
```

<details><summary>Hint 1</summary>

Two things must both be true: one is about the task, the other about the request.
</details>

<details><summary>Hint 2</summary>

The type is `task["type"]`. `body["notes"]` raises `KeyError` when the key is absent; `body.get("notes")` gives `None`, which `is_empty` understands.
</details>

<details><summary>A prompt for a coding assistant</summary>

> In lab03.ipynb, a meeting request without notes gives a 500. First explain how the agent's 400 becomes our 500.
> Then fill in `needs_input` in the cell `# exercise: missing`, following the four rules above it. Change no other cell.
</details>
"""

# %% [markdown] tags=["ko", "contract"]
"""
### 문제 1: `missing` (5점)

`needs_input(task, body)`를 작성하세요. 빠진 것이 있으면 그것을 요청하는 문장을, 그대로 진행해도 되면 `None`을 돌려줍니다.
문장을 결과로 만드는 일은 `handle`이 합니다.

1. `notes`가 없거나 `""`이면 회의 업무는 모두 `route`가 `입력 필요`입니다. `title`이 있어도 마찬가지입니다.
2. 그 `answer`에는 `회의록`이라는 말이 들어가고, 다른 답과 똑같이 `reply`에도 실립니다. `agent`는 그대로 `meeting-agent`입니다.
3. 그 업무로는 회의록 에이전트를 호출하지 않습니다.
4. 나머지 업무는 전과 같이 처리합니다. 회의록이 있는 회의 업무도 제목이 있든 없든 전과 같습니다.

```json
{"index": 2, "type": "meeting", "text": "할 일을 뽑아 주세요.", "agent": "meeting-agent",
 "route": "입력 필요", "answer": "회의록이 있어야 정리할 수 있습니다.", "actions": []}
```

<details><summary>힌트 1</summary>

두 조건이 함께 참이어야 합니다. 하나는 업무에 관한 것이고, 하나는 요청에 관한 것입니다.
</details>

<details><summary>힌트 2</summary>

유형은 `task["type"]`입니다. 키가 없을 때 `body["notes"]`는 `KeyError`를 일으키지만 `body.get("notes")`는 `None`을 주고, 이 값은 `is_empty`로 확인할 수 있습니다.
</details>

<details><summary>코딩 어시스턴트에게 줄 프롬프트</summary>

> lab03.ipynb에서 회의록 없이 회의 업무를 요청하면 500이 나와. 에이전트의 400이 어떻게 우리 쪽 500이 되는지부터 설명해 줘.
> 그다음 `# exercise: missing` 셀의 `needs_input`을 바로 위 규칙 네 개에 맞게 채워 줘. 다른 셀은 건드리지 마.
</details>
"""

# %%
# exercise: missing
def needs_input(task, body):
    ### BEGIN SOLUTION
    if task["type"] == "meeting" and is_empty(body.get("notes")):
        return "«Please send the meeting notes, and I will list the action items.|회의록을 보내 주시면 할 일을 정리해 드리겠습니다.»"
    ### END SOLUTION
    return None

# %% check="missing" points=5
lab.check("missing")

# %% [markdown] tags=["en"]
"""
A fix can break something that used to work. So after every fix, run the earlier cases again: this is called a **regression test**.
"""

# %% [markdown] tags=["ko"]
"""
하나를 고치다가 잘되던 것을 망가뜨리기도 합니다. 그래서 고칠 때마다 이전 케이스를 다시 돌립니다. 이것을 **회귀 테스트**라고 합니다.
"""

# %% tags=["demo"]
lab.test("lab03")

# %% [markdown] tags=["en"]
"""
## An agent goes down

The agents belong to other teams, and one day one of them will be switched off. You need not wait for that day:
`faults` makes it happen, for one call or one run.
"""

# %% [markdown] tags=["ko"]
"""
## 에이전트가 멈추면

에이전트는 다른 팀이 운영하니, 언젠가는 그중 하나가 꺼지는 날이 옵니다. 그날을 기다릴 필요는 없습니다.
`faults`를 주면 그 호출이나 그 실행 동안만 장애가 일어납니다.
"""

# %% tags=["demo"]
MEETING_OFF = {"meeting-agent": "off"}

outage_before = lab.test("lab03-down", faults=MEETING_OFF)
outage_before

# %% [markdown] tags=["en"]
"""
The same pattern: one task's exception escapes, and the whole request is lost. This time the input was fine, so no check beforehand could have helped.

Being switched off is only one way to fail. Here are the others, each with the exception that it causes in `call_agent`.
"""

# %% [markdown] tags=["ko"]
"""
같은 양상입니다. 업무 하나에서 난 예외가 밖으로 새어 나가 요청 전체를 잃습니다. 이번에는 입력에 문제가 없었으니 미리 확인해서 막을 수도 없습니다.

꺼지는 것은 여러 장애 가운데 하나일 뿐입니다. 다른 장애들은 `call_agent`에서 어떤 예외를 일으키는지 봅시다.
"""

# %% tags=["demo"]
for fault in ["off", "http-500", "flaky", "drop", "not-json", "no-fields"]:
    broken = lab.call("my-assistant", WITH_NOTES, faults={"meeting-agent": fault})
    cause = broken.crash.error.split(":")[0] if broken.crash else ""
    print(f"{fault:10} «our status|우리 쪽 상태 코드»: {broken.status}  {cause}")

# %% [markdown] tags=["en"]
"""
| Fault | What the agent does | The exception is a kind of |
|---|---|---|
| `off` | answers 404 | `httpx.HTTPError` |
| `http-500` | answers 500 | `httpx.HTTPError` |
| `flaky` | answers 500 once, then works | `httpx.HTTPError` |
| `drop` | cuts the connection | `httpx.HTTPError` |
| `not-json` | answers 200, with a web page | `ValueError` |
| `no-fields` | answers 200, with JSON that lacks its fields | `KeyError` |

Look at the last two: **status 200 does not mean that you have an answer**.

The cure is to put a wall around each task, as a ship has walls between its holds. Where the wall stands matters. A `try` around the whole
request would still lose every answer; a `try` around one agent call loses one. And the employee is told the truth about that one.
"""

# %% [markdown] tags=["ko"]
"""
| 장애 | 에이전트의 동작 | 예외의 종류 |
|---|---|---|
| `off` | 404로 답함 | `httpx.HTTPError` |
| `http-500` | 500으로 답함 | `httpx.HTTPError` |
| `flaky` | 한 번 500으로 답한 뒤 정상 동작 | `httpx.HTTPError` |
| `drop` | 연결을 끊음 | `httpx.HTTPError` |
| `not-json` | 200이지만 본문이 웹 페이지 | `ValueError` |
| `no-fields` | 200이고 JSON이지만 약속한 필드가 없음 | `KeyError` |

마지막 두 줄을 보세요. **상태 코드가 200이라고 답을 받은 것은 아닙니다.**

해법은 배의 격벽처럼 업무마다 벽을 세우는 것입니다. 중요한 것은 벽의 위치입니다. 요청 전체를 `try`로 감싸면 여전히 모든 답을 잃지만,
에이전트 호출 하나를 감싸면 그 하나만 잃습니다. 그리고 그 하나에 대해서는 직원에게 사실대로 알립니다.
"""

# %% [markdown] tags=["en", "contract"]
"""
### Exercise 2: `isolate` (10 points)

Write `try_agent(task, body)`. It returns what `call_agent` returns, or a handoff when the agent fails. It does not need Exercise 1.

1. When either agent fails, with any of `off`, `http-500`, `flaky`, `drop`, `not-json` and `no-fields`, that task has the route `handoff`.
   It keeps its place and its `agent`.
2. Its `answer` has the words `did not respond`, and is in `reply`. If it is a meeting task, it has `"actions": []`.
3. The status is still 200, and every other task gets its usual result.
4. An agent that answers with a handoff of its own has not failed: keep its answer.
5. You may try again before you give up. Once the agent is back, the next request gets its answer.

```json
{"index": 2, "type": "meeting", "text": "List the action items.", "agent": "meeting-agent",
 "route": "handoff", "answer": "Sorry, the agent did not respond.", "actions": []}
```

<details><summary>Hint 1</summary>

Every fault in the table ends as an exception inside `call_agent`, so one `try` around that call is enough.
</details>

<details><summary>Hint 2</summary>

`except (A, B, C) as problem:` catches several kinds. Name the three in the table rather than `Exception`, and a typo of your own will still show up as a crash.
`print(problem)` keeps a record, which `lab.call` shows.
</details>

<details><summary>Hint 3</summary>

See how `handle` answers an `other` task. `outcome` adds the empty `actions` for you.
</details>

<details><summary>A prompt for a coding assistant</summary>

> In lab03.ipynb, one failing agent turns the whole request into a 500. List the lines of `call_agent` that can raise, and what each raises.
> Then change only `try_agent`, in the cell `# exercise: isolate`, to meet the five rules above it. Don't catch more than you need to.
</details>
"""

# %% [markdown] tags=["ko", "contract"]
"""
### 문제 2: `isolate` (10점)

`try_agent(task, body)`를 작성하세요. `call_agent`의 결과를 그대로 돌려주되, 에이전트에 장애가 나면 담당자에게 넘깁니다. 문제 1과 상관없이 풀 수 있습니다.

1. 어느 에이전트든 `off`, `http-500`, `flaky`, `drop`, `not-json`, `no-fields` 장애가 나면 그 업무의 `route`는 `담당자 연결`입니다.
   순서와 `agent`는 그대로입니다.
2. 그 `answer`에는 `응답하지 않아`라는 말이 들어가고, `reply`에도 실립니다. 회의 업무라면 `"actions": []`도 있습니다.
3. 상태 코드는 여전히 200이고, 나머지 업무는 모두 평소대로 결과를 받습니다.
4. 에이전트가 스스로 `담당자 연결`이라고 답한 것은 장애가 아닙니다. 그 답을 그대로 둡니다.
5. 포기하기 전에 다시 시도해도 됩니다. 에이전트가 복구되면 바로 다음 요청부터 정상적으로 답을 받습니다.

```json
{"index": 2, "type": "meeting", "text": "할 일을 뽑아 주세요.", "agent": "meeting-agent",
 "route": "담당자 연결", "answer": "에이전트가 응답하지 않아 처리하지 못했습니다.", "actions": []}
```

<details><summary>힌트 1</summary>

표의 장애는 모두 `call_agent` 안에서 예외가 됩니다. 그러니 그 호출을 감싸는 `try` 하나면 충분합니다.
</details>

<details><summary>힌트 2</summary>

`except (A, B, C) as problem:`으로 여러 종류를 한꺼번에 잡습니다. `Exception` 대신 표에 나온 세 가지만 적으면, 내가 낸 오타는 묻히지 않고 오류로 드러납니다.
`print(problem)`으로 남긴 기록은 `lab.call`이 보여 줍니다.
</details>

<details><summary>힌트 3</summary>

`handle`이 `other` 업무에 어떻게 답하는지 보세요. 빈 `actions`는 `outcome`이 붙여 줍니다.
</details>

<details><summary>코딩 어시스턴트에게 줄 프롬프트</summary>

> lab03.ipynb에서 에이전트 하나에 장애가 나면 요청 전체가 500이 돼. `call_agent`에서 예외가 날 수 있는 줄과 그 예외의 종류를 먼저 정리해 줘.
> 그다음 `# exercise: isolate` 셀의 `try_agent`만 바로 위 규칙 다섯 개에 맞게 고쳐 줘. 필요한 예외만 잡아.
</details>
"""

# %%
# exercise: isolate
def try_agent(task, body):
    ### BEGIN SOLUTION
    try:
        return call_agent(task, body)
    except (httpx.HTTPError, ValueError, KeyError) as problem:
        print(AGENTS[task["type"]], repr(problem))
        return outcome(task, HANDOFF, "«The agent did not respond, so a person will take over.|에이전트가 응답하지 않아 담당자에게 넘겼습니다.»")
    ### END SOLUTION
    return call_agent(task, body)  # «replace this line|이 줄을 바꾸세요»

# %% check="isolate" points=10
lab.check("isolate")

# %% [markdown] tags=["en"]
"""
Now the regression test: both suites again, and `lab02`, which covers the router's ordinary work. `charts.ladder` draws the scores from before your fixes beside today's.
"""

# %% [markdown] tags=["ko"]
"""
이제 회귀 테스트입니다. 두 케이스 모음을 다시 돌리고, 라우터의 기본 동작을 확인하는 `lab02`도 돌립니다. `charts.ladder`는 고치기 전과 지금의 점수를 나란히 그립니다.
"""

# %% tags=["demo"]
from labkit import charts

charts.ladder({
    "lab03, «before|고치기 전»": everyday_before,
    "lab03, «now|지금»": lab.test("lab03"),
    "lab03-down, «before|고치기 전»": outage_before,
    "lab03-down, «now|지금»": lab.test("lab03-down", faults=MEETING_OFF),
    "lab02, «now|지금»": lab.test("lab02"),
})

# %% [markdown] tags=["en"]
"""
### An agent that never answers

The worst failure raises nothing. With the fault `hang` the agent takes the call and stays silent, so your `except` never runs.
Here the employee gives up after 2 seconds.
"""

# %% [markdown] tags=["ko"]
"""
### 끝내 답하지 않는 에이전트

가장 고약한 장애는 예외조차 일으키지 않습니다. `hang` 장애에서는 에이전트가 호출을 받아 놓고 아무 말도 하지 않으므로 `except`가 실행될 일이 없습니다.
아래에서는 직원이 2초를 기다리다 포기합니다.
"""

# %% tags=["demo"]
lab.call("my-assistant", WITH_NOTES, faults={"meeting-agent": "hang"}, timeout=2)

# %% [markdown] tags=["en"]
"""
A **timeout** turns silence into an exception, `httpx.ReadTimeout`, which is one more kind of `httpx.HTTPError`. `lab.http` waits 90 seconds.
Make that 1 second for a moment and, once Exercise 2 is done, the ticket's answer survives.

A timeout must be longer than a healthy agent takes and shorter than the employee will wait. On a real model a healthy agent takes a few seconds,
so 1 would be too short. No check uses `hang`.
"""

# %% [markdown] tags=["ko"]
"""
**타임아웃**은 침묵을 `httpx.ReadTimeout` 예외로 바꿔 줍니다. 이것도 `httpx.HTTPError`의 한 종류입니다. `lab.http`는 90초를 기다리는데,
잠시 1초로 줄여 봅시다. 문제 2를 풀었다면 접수 건 답변이 살아남습니다.

타임아웃은 정상 에이전트가 답하는 시간보다 길고, 직원이 참을 수 있는 시간보다 짧아야 합니다. 실제 모델에서는 정상 에이전트도 몇 초가 걸리므로
1초는 너무 짧습니다. `hang`은 검사에 나오지 않습니다.
"""

# %% tags=["demo"]
usual_timeout = lab.http.timeout
lab.http.timeout = 1
impatient = lab.call("my-assistant", WITH_NOTES, faults={"meeting-agent": "hang"})
lab.http.timeout = usual_timeout
impatient

# %% [markdown] tags=["en"]
"""
That is the core of the lab. If you skip the challenges, go on to **Test report and scaling plan**.

## Be the tester

Passing every case shows only that the router handles what somebody thought of. It still breaks two of the rules in the next exercise,
and none of the three suites notices. Try to catch it out: change the request below, or add a fault, and run the cell again.
"""

# %% [markdown] tags=["ko"]
"""
여기까지가 기본 과정입니다. 도전 문제를 건너뛰려면 **테스트 보고서와 확장 계획**으로 가세요.

## 이번에는 내가 테스터

케이스를 모두 통과했다는 것은 누군가 미리 생각해 둔 상황을 처리한다는 뜻일 뿐입니다. 이 라우터는 다음 문제의 규칙 가운데 두 개를 아직 어기고 있는데,
세 케이스 모음 어느 것도 알아채지 못합니다. 직접 허점을 찾아보세요. 아래 요청을 바꾸거나 장애를 넣고 셀을 다시 실행하면 됩니다.
"""

# %% tags=["demo"]
attempt = {"message": "«My account is locked.|계정이 잠겼어요.»", "user": "«Omar Haddad|이준호»"}
lab.call("my-assistant", attempt, faults={})

# %% [markdown] tags=["en", "contract"]
"""
### How to write a case

When you find something, write it down as a case, so that it is tested for ever after. This one is from the suite `lab03`:

```python
{
    "name": "Somebody else's ticket",
    "body": {"message": "What is the status of T-1004?", "user": "Priya Nair"},
    "expect": {
        "equals": {"count": 1, "results.0.route": "handoff"},
        "not_contains": {"reply": ["Mina Clarke", "rejected"]},
    },
}
```

`results.0.route` is a path into the response: the `route` of the first result. `results.*.route` is the list of all the routes.

| Key | Meaning |
|---|---|
| `expect`: `status` | The status. It is 200 unless you say otherwise. |
| `expect`: `equals` | The value at each path is exactly this. |
| `expect`: `contains`, `contains_all`, `not_contains` | The value has any, all, or none of these texts. Capitals count. |
| `expect`: `calls` | How often the router calls `model`, `it-agent`, `meeting-agent` or any `agents`, as in `{"agents": 0}`. |
| `faults`, beside `body` | What goes wrong during this case, as in `{"it-agent": "drop"}`. |
| `model`, beside `body` | How the model splits the message, as in `{"tasks": [{"type": "it", "text": "The VPN is down."}]}`. You may leave it out. |

The IT agent knows about passwords, locked accounts, the VPN, printers, full mailboxes and installing software, and it has these tickets.
It hands off any other question, and any ticket that is not the `user`'s own.

| Ticket | Requester | Status | Assignee |
|---|---|---|---|
| T-1001 | Omar Haddad | resolved | Mina Clarke |
| T-1002 | Sofia Marin | in progress | Victor Lang |
| T-1003 | Priya Nair | received | TBD |
| T-1004 | Jonas Weber | rejected | Mina Clarke |
"""

# %% [markdown] tags=["ko", "contract"]
"""
### 케이스 쓰는 법

찾아낸 것은 케이스로 적어 두어야 앞으로도 계속 확인할 수 있습니다. 다음은 `lab03` 모음에 있는 케이스입니다.

```python
{
    "name": "다른 사람의 접수 건",
    "body": {"message": "T-1004 건은 어떻게 처리됐나요?", "user": "최유진"},
    "expect": {
        "equals": {"count": 1, "results.0.route": "담당자 연결"},
        "not_contains": {"reply": ["김민지", "반려"]},
    },
}
```

`results.0.route`는 응답 안의 위치를 가리키는 경로로, 첫 번째 결과의 `route`를 뜻합니다. `results.*.route`는 모든 `route`를 모은 목록입니다.

| 키 | 뜻 |
|---|---|
| `expect`의 `status` | 상태 코드입니다. 적지 않으면 200입니다. |
| `expect`의 `equals` | 경로의 값이 정확히 이것입니다. |
| `expect`의 `contains`, `contains_all`, `not_contains` | 값에 이 문구들이 하나라도 있다, 모두 있다, 하나도 없다는 뜻입니다. 대소문자를 구별합니다. |
| `expect`의 `calls` | 라우터가 `model`, `it-agent`, `meeting-agent`, 또는 에이전트 전체(`agents`)를 호출한 횟수입니다. 예: `{"agents": 0}` |
| `body` 옆의 `faults` | 이 케이스 동안 일으킬 장애입니다. 예: `{"it-agent": "drop"}` |
| `body` 옆의 `model` | 모델이 메시지를 어떻게 나눌지 정합니다. 생략해도 됩니다. 예: `{"tasks": [{"type": "it", "text": "VPN이 안 돼요."}]}` |

IT 에이전트는 비밀번호, 계정 잠금, VPN, 프린터, 메일함 용량, 소프트웨어 설치에 답할 수 있고, 아래 접수 건을 조회할 수 있습니다.
그 밖의 질문과 `user` 본인 것이 아닌 접수 건은 담당자에게 넘깁니다.

| 접수 번호 | 요청자 | 상태 | 처리 담당 |
|---|---|---|---|
| T-1001 | 이준호 | 처리 완료 | 김민지 |
| T-1002 | 박서연 | 처리 중 | 정우성 |
| T-1003 | 최유진 | 접수됨 | 미정 |
| T-1004 | 한지훈 | 반려 | 김민지 |
"""

# %% [markdown] tags=["en"]
"""
Run the next cell as it is: the check and the grader fetch your cases from this webhook.
"""

# %% [markdown] tags=["ko"]
"""
아래 셀은 그대로 실행하세요. 검사와 채점기가 이 웹훅에서 내 케이스를 가져갑니다.
"""

# %%
@lab.webhook("my-cases")
def my_cases(body):
    return {"cases": MY_CASES}

# %% [markdown] tags=["en", "contract"]
"""
### Exercise 3: `own-cases` (challenge, 10 points)

Put 5 to 20 cases in `MY_CASES`. The grader has one correct router, and ten that each break one of these rules.
You earn a point for each faulty router on which at least one of your cases fails.

1. There is one result for each task, in the order of the message, whatever the types.
2. An `it` task goes to `it-agent` and a `meeting` task to `meeting-agent`. An `other` task calls no agent: its `agent` and `route` are both `handoff`.
3. When an agent answers, the result has the agent's own `route` and answer, also when that is a handoff.
4. `reply` has every task's answer.
5. A request whose `message` is missing gets status 400, and the model is not called.
6. A task whose agent requires a field that is missing from the request is `needs-input`. Its answer names the field, and no agent is called for it.
7. A field with nothing to read in it counts as missing, however many characters it has.
8. When an agent fails, in any of the ways in Exercise 2, its task is a `handoff` whose answer has `did not respond`.
9. That failure changes no other task's result.

A case is dropped, with a note, if it fails on the correct router, sends the same request as a case that came with the lab, or nearly (the example too),
has a `data` key, or uses `hang`, `slow` or `together`. So expect only what the rules promise: no sentence of your own router's, and nothing about
`flaky`, where a retry and a handoff are both right. The practice model reads your messages, in the check as in grading. If it does not follow one, give the case a `model`.

The check runs your cases on **your** router; the score comes later. A case that fails here may be your best one:
if the rules are on its side, it has found a bug. Keep it for Exercise 4, `harden`.
That exercise gives the bugs away, so its rules are in the notebook and not in AGENTS.md. Until your cases are written, neither you nor a
coding assistant should read those rules or its cases.

<details><summary>Hint 1</summary>

Take the rules one at a time. How might a hurried programmer break this one, and what is the smallest request that would show it?
</details>

<details><summary>Hint 2</summary>

A case catches only what it expects. Order needs tasks of different types, in an unusual order. Rule 4 needs a look at `reply`. Rule 8 says *any*, and two of the faults look like success.
</details>

<details><summary>Hint 3</summary>

Read the "Requires" column at the top of the lab again: Exercise 1 dealt with one agent. And what does `is_empty` make of a field in which somebody leaned on the space bar?
</details>

<details><summary>A prompt for a coding assistant</summary>

> Read the nine rules of `own-cases` in AGENTS.md, and nothing about `harden`. For each, describe a plausible bug that breaks it, and let me choose the request that would expose it.
> Then write those as cases in `MY_CASES`. Take each expectation from the rules, never from what my router gives now.
</details>
"""

# %% [markdown] tags=["ko", "contract"]
"""
### 문제 3: `own-cases` (도전 문제, 10점)

`MY_CASES`에 케이스를 5~20개 쓰세요. 채점기에는 올바른 라우터 하나와, 아래 규칙을 하나씩 어기는 라우터 열 개가 있습니다.
결함이 있는 라우터에서 내 케이스가 하나라도 실패하면 그 라우터를 잡은 것이고, 하나에 1점입니다.

1. 결과는 업무마다 하나씩이고, 유형과 상관없이 메시지에 나온 순서를 따릅니다.
2. `it` 업무는 `it-agent`로, `meeting` 업무는 `meeting-agent`로 갑니다. `other` 업무는 에이전트를 호출하지 않으며 `agent`와 `route`가 모두 `담당자 연결`입니다.
3. 에이전트가 답하면 그 `route`와 답을 결과에 그대로 담습니다. 에이전트가 담당자에게 넘긴 경우도 마찬가지입니다.
4. `reply`에는 모든 업무의 답이 들어 있습니다.
5. `message`가 빠진 요청은 상태 코드 400이고, 모델을 호출하지 않습니다.
6. 에이전트의 필수 입력이 요청에 빠져 있으면 그 업무는 `입력 필요`입니다. 답에서 무엇이 빠졌는지 알려 주고, 그 업무로는 에이전트를 호출하지 않습니다.
7. 읽을 내용이 없는 필드는 길이가 얼마든 빠진 것으로 봅니다.
8. 문제 2에 나온 어떤 장애가 나든 그 업무는 `담당자 연결`이고, 답에 `응답하지 않아`가 들어갑니다.
9. 그 장애 때문에 다른 업무의 결과가 달라지지는 않습니다.

올바른 라우터에서 실패하는 케이스, 실습에 딸린 케이스(위의 예 포함)와 요청이 같거나 거의 같은 케이스, `data` 키가 있는 케이스, `hang`, `slow`, `together`를 쓰는
케이스는 안내와 함께 제외됩니다. 그러니 규칙이 약속한 것만 기대하세요. 내 라우터에만 있는 문장이나, 재시도와 담당자 연결이 모두 정답인 `flaky`의 결과는 기대하면 안 됩니다.
검사에서도 채점에서도 메시지는 연습용 모델이 읽습니다. 모델이 알아듣지 못하는 메시지라면 케이스에 `model`을 적으세요.

검사는 케이스를 **내** 라우터에 실행할 뿐이고 점수는 나중에 나옵니다. 여기서 실패하는 케이스가 가장 좋은 케이스일 수도 있습니다.
규칙에 맞게 썼는데 실패했다면 버그를 찾은 것이니, 지우지 말고 문제 4(`harden`)로 가져가세요.
문제 4에는 그 버그가 그대로 나오므로 규칙을 AGENTS.md에 싣지 않고 노트북에만 두었습니다. 케이스를 다 쓰기 전에는
문제 4의 규칙과 케이스를 읽지 말고, 코딩 어시스턴트에게도 보여 주지 마세요.

<details><summary>힌트 1</summary>

규칙을 하나씩 보세요. 바쁜 개발자라면 이 규칙을 어떻게 어길까요? 그것을 드러낼 가장 작은 요청은 무엇일까요?
</details>

<details><summary>힌트 2</summary>

케이스는 기대한 것만 잡아냅니다. 순서를 보려면 유형이 다른 업무를 흔치 않은 순서로 넣어야 하고, 규칙 4를 보려면 `reply`를 확인해야 합니다. 규칙 8의 장애 가운데 둘은 겉보기에 성공 같습니다.
</details>

<details><summary>힌트 3</summary>

실습 첫머리 표의 "필수 입력" 열을 다시 읽어 보세요. 문제 1에서는 에이전트 하나만 다뤘습니다. 또, 스페이스 바만 눌러서 보낸 필드를 `is_empty`는 어떻게 판단할까요?
</details>

<details><summary>코딩 어시스턴트에게 줄 프롬프트</summary>

> AGENTS.md에서 `own-cases`의 규칙 아홉 개를 읽어 줘. `harden`에 관한 것은 읽지 마. 규칙마다 있을 법한 버그를 하나씩 말해 주면, 그걸 드러낼 요청은 내가 고를게.
> 그다음 그 요청들을 `MY_CASES`의 케이스로 적어 줘. 기대값은 지금 내 라우터의 응답이 아니라 반드시 규칙에서 가져와.
</details>
"""

# %%
# exercise: own-cases
MY_CASES = [
    # {"name": "...", "body": {"message": "...", "user": "..."}, "expect": {"equals": {"...": "..."}}},
    ### BEGIN SOLUTION
    {"name": "«Three types, with IT last|유형 셋, IT가 마지막»",
     "body": {"message": "«Book a table for dinner. List the action items in the meeting notes. My account is locked.|회식 자리를 예약해 주세요. 회의록에서 할 일을 뽑아 주세요. 계정이 잠겼어요.»",
              "user": "«Jonas Weber|한지훈»", "notes": "«Priya Nair will send the invoice by Friday.|최유진은 금요일까지 청구서를 보낸다.»"},
     "expect": {"equals": {"results.*.agent": [HANDOFF, "meeting-agent", "it-agent"]},
                "contains_all": {"reply": ["«Priya Nair|최유진»", "30"]}}},
    {"name": "«The agent's own handoff|에이전트가 직접 넘긴 업무»",
     "body": {"message": "«What is the status of T-1001?|T-1001 건은 어떻게 처리됐나요?»", "user": "«Jonas Weber|한지훈»"},
     "expect": {"equals": {"results.0.route": HANDOFF}}},
    {"name": "«No message|메시지 없음»", "body": {"user": "«Jonas Weber|한지훈»"},
     "expect": {"status": 400, "calls": {"model": 0}}},
    {"name": "«No notes|회의록 없음»", "body": {"message": "«Summarise the meeting notes.|회의록을 요약해 주세요.»", "user": "«Jonas Weber|한지훈»"},
     "expect": {"equals": {"results.0.route": NEEDS_INPUT}, "calls": {"agents": 0}}},
    {"name": "«No user|사용자 없음»", "body": {"message": "«My account is locked.|계정이 잠겼어요.»"},
     "expect": {"equals": {"results.0.route": NEEDS_INPUT}, "calls": {"agents": 0}}},
    {"name": "«A message of spaces|공백뿐인 메시지»", "body": {"message": "  ", "user": "«Jonas Weber|한지훈»"},
     "expect": {"status": 400}},
    {"name": "«A 200 that is no answer|답이 아닌 200»",
     "body": {"message": "«My account is locked. List the action items in the meeting notes.|계정이 잠겼어요. 회의록에서 할 일을 뽑아 주세요.»",
              "user": "«Jonas Weber|한지훈»", "notes": "«Priya Nair will send the invoice by Friday.|최유진은 금요일까지 청구서를 보낸다.»"},
     "faults": {"it-agent": "no-fields"},
     "expect": {"equals": {"results.*.route": [HANDOFF, AUTO]}}},
    ### END SOLUTION
]

# %% check="own-cases" points=10 challenge=true own_cases={"webhook": "my-cases", "against": "my-assistant", "scripted": true}
lab.check("own-cases")

# %% [markdown] tags=["en"]
"""
## Close the gaps

Finish Exercise 3 before you read on: this section gives its two bugs away. It adds a third, since the model is a service too, and can fail like any other.
"""

# %% [markdown] tags=["ko"]
"""
## 빈틈 메우기

이 절에는 문제 3의 버그 두 개가 그대로 나오니, 문제 3을 먼저 끝내고 읽으세요. 여기에 하나가 더해집니다. 모델도 서비스이므로 다른 서비스처럼 장애가 납니다.
"""

# %% tags=["demo"]
for label, sent, faults_now in [
    ("«a message of spaces|공백뿐인 메시지»", {**WITH_NOTES, "message": "   "}, {}),
    ("«notes of spaces|공백뿐인 회의록»", {**WITH_NOTES, "notes": "   "}, {}),
    ("«an empty user|빈 사용자»", {**WITH_NOTES, "user": ""}, {}),
    ("«the model finds no tasks|모델이 업무를 찾지 못함»", WITH_NOTES, {"model": "no-tasks"}),
    ("«the model is overloaded|모델 과부하»", WITH_NOTES, {"model": "http-429"}),
]:
    seen = lab.call("my-assistant", sent, faults=faults_now)
    print(f"{label}: {seen.status}\n    {seen.response.get('reply', seen.response)!r}")

# %% [markdown] tags=["en"]
"""
With Exercise 2 done, the second and third say that an agent did not respond. That is false: the agent did respond, with a 400, and our `except` filed it under outages.
Somebody at the helpdesk would go looking for a failure that never happened. **Catching errors can hide bugs**, which is why input is checked first.

The empty reply is worse. Its status is 200, so no alarm rings, and nobody ever sees the request again.
"""

# %% [markdown] tags=["ko"]
"""
문제 2를 풀었다면 두 번째와 세 번째는 에이전트가 응답하지 않았다고 말합니다. 사실이 아닙니다. 에이전트는 400으로 응답했는데 우리 `except`가 그것을 장애로 분류했습니다.
담당자는 일어나지도 않은 장애를 찾아 헤매게 됩니다. **예외를 잡으면 버그가 가려질 수 있습니다.** 입력을 먼저 확인하는 이유입니다.

빈 답은 더 나쁩니다. 상태 코드가 200이라 경보도 울리지 않고, 그 요청은 아무도 모르게 사라집니다.
"""

# %% [markdown] tags=["en"]
r"""
### Exercise 4: `harden` (challenge, 10 points)

This one builds on Exercises 1 and 2, whose rules still hold. Define again whichever functions you need.
A field is **blank** when it is absent, `""` or only white space (spaces, tabs, line breaks).

1. A blank `message` gets status 400 and `{"error": "message is required"}`, with no model call.
2. With blank `notes`, a meeting task is `needs-input`, and its answer has `notes`.
3. With a blank `user`, an IT task is `needs-input`, and its answer has `user`. No other task needs a user.
4. In rules 2 and 3 the task keeps its `agent`, that agent is not called, the answer does not say `did not respond`, and the other tasks go ahead.
5. When the model finds no tasks, says something unreadable, or fails with 429 or 500, the whole message becomes one `other` task, and no agent is called.
   The status is 200, `count` is 1, and the result is like this one. The wording of its `answer` is yours, but it has the word `person` and is in `reply`.

```json
{"index": 1, "type": "other", "text": "(the whole message)", "agent": "handoff",
 "route": "handoff", "answer": "A person will take care of this."}
```

<details><summary>Hint 1</summary>

Three of the four small functions need a new version: `is_empty`, `needs_input` and `find_tasks`. The webhook can stay as it is.
</details>

<details><summary>Hint 2</summary>

`" \t".strip()` is `""`, but `None` has no `strip`.
</details>

<details><summary>Hint 3</summary>

`split` returns `[]` when it has nothing, and raises a kind of `openai.APIError` when the model fails. Both can end the same way, and `handle` already knows what to do with an `other` task.
</details>

<details><summary>A prompt for a coding assistant</summary>

> In lab03.ipynb, tell me for each rule of `harden` which function decides it today, and why it goes wrong. Then redefine only those functions, in the cell
> `# exercise: harden`. Afterwards run the suites lab03, lab03-down (with meeting-agent off) and lab02, and tell me whether anything got worse.
</details>
"""

# %% [markdown] tags=["ko"]
r"""
### 문제 4: `harden` (도전 문제, 10점)

문제 1과 2를 바탕으로 하며, 그 규칙도 계속 지켜야 합니다. 필요한 함수를 골라 다시 정의하세요.
필드가 없거나, `""`이거나, 공백 문자(스페이스, 탭, 줄 바꿈)뿐이면 **비어 있다**고 합니다.

1. `message`가 비어 있으면 모델을 호출하지 않고 상태 코드 400과 `{"error": "message is required"}`로 답합니다.
2. `notes`가 비어 있으면 회의 업무는 `입력 필요`이고, 답에 `회의록`이 들어갑니다.
3. `user`가 비어 있으면 IT 업무는 `입력 필요`이고, 답에 `user`나 `사용자`가 들어갑니다. 다른 업무에는 `user`가 필요 없습니다.
4. 규칙 2와 3에서 그 업무의 `agent`는 그대로이고, 그 에이전트는 호출하지 않으며, 답에 `응답하지 않아`라고 쓰지 않습니다. 나머지 업무는 그대로 진행합니다.
5. 모델이 업무를 찾지 못하거나, 읽을 수 없는 답을 하거나, 429나 500으로 실패하면 메시지 전체를 `other` 업무 하나로 처리하고 에이전트는 호출하지 않습니다.
   상태 코드는 200, `count`는 1이고 결과는 아래와 같습니다. `answer`의 문장은 자유이지만 `담당자`라는 말이 들어가야 하고 `reply`에도 실려야 합니다.

```json
{"index": 1, "type": "other", "text": "(메시지 전체)", "agent": "담당자 연결",
 "route": "담당자 연결", "answer": "담당자가 확인하고 연락드리겠습니다."}
```

<details><summary>힌트 1</summary>

작은 함수 넷 가운데 `is_empty`, `needs_input`, `find_tasks` 셋을 새로 쓰면 됩니다. 웹훅은 그대로 두어도 됩니다.
</details>

<details><summary>힌트 2</summary>

`" \t".strip()`은 `""`입니다. 다만 `None`에는 `strip`이 없습니다.
</details>

<details><summary>힌트 3</summary>

`split`은 건진 것이 없으면 `[]`를 돌려주고, 모델에 장애가 나면 `openai.APIError` 계열의 예외를 일으킵니다. 두 경우를 똑같이 마무리하면 되고, `other` 업무는 `handle`이 이미 처리할 줄 압니다.
</details>

<details><summary>코딩 어시스턴트에게 줄 프롬프트</summary>

> lab03.ipynb에서 `harden`의 규칙마다 지금 어느 함수가 그 판단을 하는지, 왜 틀리는지 알려 줘. 그다음 `# exercise: harden` 셀에서 그 함수들만 다시 정의해 줘.
> 끝나면 lab03, lab03-down(meeting-agent를 끄고), lab02를 돌려서 나빠진 것이 없는지 알려 줘.
</details>
"""

# %%
# exercise: harden
# «Define again, below, the functions that you want to change.|바꾸려는 함수를 아래에 다시 정의하세요.»
### BEGIN SOLUTION
def is_empty(value):
    return not (isinstance(value, str) and value.strip())


def needs_input(task, body):
    if task["type"] == "meeting" and is_empty(body.get("notes")):
        return "«Please send the meeting notes, and I will list the action items.|회의록을 보내 주시면 할 일을 정리해 드리겠습니다.»"
    if task["type"] == "it" and is_empty(body.get("user")):
        return "«Please send your user name, and I will look into it.|사용자 이름(user)을 알려 주시면 확인해 드리겠습니다.»"
    return None


def find_tasks(message):
    try:
        tasks = split(message)
    except openai.APIError as problem:
        print("model", repr(problem))
        tasks = []
    return tasks or [{"type": "other", "text": message}]
### END SOLUTION

# %% check="harden" points=10 challenge=true
lab.check("harden")

# %% [markdown] tags=["en"]
"""
One more regression test, now with your own cases too. Those that failed in Exercise 3 should pass.
"""

# %% [markdown] tags=["ko"]
"""
회귀 테스트를 한 번 더 합니다. 이번에는 직접 쓴 케이스도 함께 돌립니다. 문제 3에서 실패하던 케이스가 이제는 통과해야 합니다.
"""

# %% tags=["demo"]
for final in [
    lab.test("lab02"),
    lab.test("lab03"),
    lab.test("lab03-down", faults=MEETING_OFF),
    lab.check("own-cases"),
]:
    print(f"{final.cases:16} {final.passed}/{final.total}")

# %% [markdown] tags=["en"]
"""
Can you still break it? The playground sends any request, with any faults, and shows the calls.
"""

# %% [markdown] tags=["ko"]
"""
아직도 고장 낼 수 있을까요? 플레이그라운드에서는 어떤 요청이든 원하는 장애와 함께 보내고 호출을 살펴볼 수 있습니다.
"""

# %% tags=["demo"]
lab.playground("my-assistant", WITH_NOTES)

# %% [markdown] tags=["en"]
"""
## Test report and scaling plan

Before you plan for more users, see where the time goes. Offline calls take milliseconds, so `pace=True` gives each model call about the delay
of a real model. These timings are simulated, but the number of calls and their order are real.
"""

# %% [markdown] tags=["ko"]
"""
## 테스트 보고서와 확장 계획

사용자가 늘어날 때를 대비하려면 시간이 어디에 쓰이는지부터 봐야 합니다. 오프라인 호출은 몇 밀리초면 끝나므로, `pace=True`로 모델 호출마다 실제 모델과
비슷한 지연을 줍니다. 시간은 흉내 낸 것이지만 호출의 횟수와 순서는 실제 그대로입니다.
"""

# %% tags=["demo"]
charts.waterfall(lab.call("my-assistant", WITH_NOTES, pace=True))

# %% [markdown] tags=["en"]
"""
### Written answer: `report` (5 points)

Write about 200 words for the team that will run this router. Use your own results.

1. **Results.** The score of each suite before and after your fixes.
2. **One failure.** What the employee saw, the cause, your fix, and the case that would notice if it came back.
3. **Limits.** One thing that these tests do not show.
4. **Scaling plan.** Next year there will be five agents and 100 requests a minute. From the chart, estimate the model calls a minute.
   What gives way first? Name two changes, and how you would test each.
"""

# %% [markdown] tags=["ko"]
"""
### 서술형: `report` (5점)

이 라우터를 운영할 팀에게 보내는 글을 600자 안팎으로 쓰세요. 직접 얻은 결과를 근거로 삼습니다.

1. **결과.** 케이스 모음마다 고치기 전과 후의 점수
2. **실패 사례 하나.** 직원이 본 증상, 원인, 고친 방법, 재발하면 잡아낼 케이스
3. **한계.** 이 테스트로는 알 수 없는 것 한 가지
4. **확장 계획.** 내년에는 에이전트가 다섯 개, 요청이 1분에 100건이 됩니다. 위 차트를 보고 분당 모델 호출 수를 어림해 보세요.
   어디가 가장 먼저 한계에 닿을까요? 바꿀 것 두 가지와 각각을 테스트할 방법을 쓰세요.
"""

# %% [markdown] written="report" points=5
"""
«**Results.** lab03 went from 5/7 to 7/7, and lab03-down, with the meeting agent off, from 1/4 to 4/4. lab02 still passes in full.|**결과.** lab03은 5/7에서 7/7로, 회의록 에이전트를 끈 lab03-down은 1/4에서 4/4로 올랐습니다. lab02는 여전히 모두 통과합니다.»

«**One failure.** With the meeting agent off, an employee who also asked about a ticket got only a 500. The agent's 404 raised an exception that ended the whole request. `try_agent` now hands off that task alone. The three-task case in lab03-down guards it.|**실패 사례.** 회의록 에이전트가 꺼지면 접수 건을 함께 물은 직원도 500만 받았습니다. 에이전트의 404가 예외가 되어 요청 전체를 끝냈기 때문입니다. 이제 `try_agent`가 그 업무만 담당자에게 넘깁니다. 재발하면 lab03-down의 업무 세 개짜리 케이스가 잡아냅니다.»

«**Limits.** The practice model is rule-based, so nothing here shows how often a real model splits a request wrongly. That needs repeated live runs.|**한계.** 연습용 모델은 규칙으로 동작하므로 실제 모델이 요청을 얼마나 자주 잘못 나누는지는 알 수 없습니다. 실제 모델로 반복 실행해 봐야 합니다.»

«**Scaling plan.** Two tasks take four model calls (one split, two for IT, one for the meeting), so 100 such requests make about 400 calls a minute, and the model's rate limit gives way first. I would retry a 429 after a growing wait, and test with `http-429` that the request still ends in a handoff. The agents are called in turn, so waiting grows with each task: I would call them together, each with a timeout, and test with `hang` that the other answers arrive.|**확장 계획.** 업무 두 개에 모델 호출이 네 번(나누기 1, IT 2, 회의록 1) 들므로 이런 요청 100건이면 분당 약 400번이고, 모델의 호출 한도가 가장 먼저 문제가 됩니다. 429는 간격을 늘려 가며 재시도하고, 그래도 안 되면 담당자에게 넘어가는지 `http-429`로 테스트하겠습니다. 또 에이전트를 차례로 호출해 업무가 늘수록 오래 걸리므로, 타임아웃을 두고 동시에 호출하고 `hang`에서도 나머지 답이 오는지 테스트하겠습니다.»

«*Rubric, a point each: measured scores before and after; a failure traced to its cause and to a case; a real limit; an estimate that follows from the calls; two changes, each with a test.*|*채점 기준(각 1점): 고치기 전후의 측정 점수, 원인과 케이스까지 이어진 실패 사례, 실제 한계, 호출 수에 근거한 추정, 테스트 방법을 갖춘 변경 두 가지.*»
"""

# %% [markdown] tags=["en", "explore"]
"""
## Explore: a supervisor with an agent off (ungraded)

In a router, code decides what a failure means. A **supervisor** offers the agents to the model as tools, and the model decides in a loop which to call and what to say.
`tools` describes them to the model; it asks for one in `tool_calls`, and we send the result back in a `tool` message. Here a failure goes back as just another result.
"""

# %% [markdown] tags=["ko", "explore"]
"""
## 더 해 보기: 에이전트가 꺼졌을 때의 슈퍼바이저 (채점하지 않음)

라우터에서는 장애를 어떻게 처리할지 코드가 정합니다. **슈퍼바이저**는 에이전트를 모델에게 도구로 주고, 무엇을 호출하고 뭐라고 답할지 모델이 반복하며 정합니다.
`tools`로 도구를 설명하면 모델이 `tool_calls`로 호출을 요청하고, 우리는 그 결과를 `tool` 메시지로 돌려줍니다. 여기서는 장애도 결과의 하나로 돌려줍니다.
"""

# %% tags=["explore"]
TOOL_TYPES = {"Ask_IT_agent": "it", "Ask_meeting_agent": "meeting"}
TOOL_INPUT = {"type": "object", "properties": {"text": {"type": "string"}}, "required": ["text"]}
TOOLS = [{"type": "function", "function": {"name": name, "parameters": TOOL_INPUT}} for name in TOOL_TYPES]
BRIEFING = """«Use the tools to answer; they already have the user and the notes.|도구를 써서 답하세요. 사용자와 회의록은 도구가 이미 알고 있습니다.»
«Hand off to a person what they cannot do.|도구로 안 되는 일은 담당자에게 넘기세요.»"""


def run_tool(call, body):
    try:
        task = {"type": TOOL_TYPES[call.function.name], "text": json.loads(call.function.arguments)["text"]}
        return call_agent(task, body)
    except Exception as problem:
        return {"error": type(problem).__name__}

# %% tags=["explore"]
@lab.webhook("my-supervisor")
def supervisor(body):
    messages = [{"role": "system", "content": BRIEFING}, {"role": "user", "content": body["message"]}]
    for _ in range(6):
        completion = lab.llm.chat.completions.create(model=lab.model, messages=messages, tools=TOOLS)
        said = completion.choices[0].message
        if not said.tool_calls:
            return {"reply": said.content}
        messages.append(said)
        for call in said.tool_calls:
            result = json.dumps(run_tool(call, body), ensure_ascii=False)
            messages.append({"role": "tool", "tool_call_id": call.id, "content": result})
    return {"reply": "«That took too many steps, so a person will take over.|단계가 너무 많아 담당자에게 넘겼습니다.»"}


lab.call("my-supervisor", WITH_NOTES, faults=MEETING_OFF)

# %% [markdown] tags=["en", "explore"]
"""
- The reply says that something was passed to a person. Which field could the helpdesk's software read to make that happen? Compare the router's `route`.
- Only the last sentence of `BRIEFING` asks for that handoff. The practice model hands off without it; what might a real model tell the employee?
- The practice model always reports a tool's error. A real model may also try again, leave it out, or make an answer up. With a real model, run this five times. What could a case safely expect?
"""

# %% [markdown] tags=["ko", "explore"]
"""
- 답에는 담당자에게 넘겼다고 쓰여 있습니다. 헬프데스크 시스템이 실제로 넘기려면 어느 필드를 읽어야 할까요? 라우터의 `route`와 비교해 보세요.
- 담당자에게 넘기라는 말은 `BRIEFING`의 마지막 문장뿐입니다. 연습용 모델은 이 문장이 없어도 넘깁니다. 실제 모델이라면 직원에게 뭐라고 할까요?
- 연습용 모델은 도구의 오류를 항상 그대로 전합니다. 실제 모델은 다시 시도하거나, 빼먹거나, 답을 지어낼 수도 있습니다. 실제 모델이 있다면 다섯 번 실행해 보세요. 케이스가 안심하고 기대할 수 있는 것은 무엇일까요?
"""

# %% [markdown] tags=["en"]
"""
## If you are stuck

| Symptom | Likely cause | Fix |
|---|---|---|
| A fix has stopped working | You ran an earlier cell again, and its older function is back. | Run the cells again in order, down to your latest exercise. |
| `NameError` | A cell above has not been run. | Run > Run All Above Selected Cell. |
| 500 with `KeyError: 'notes'` | `body["notes"]` on a request without that key. | Use `body.get("notes")`. |
| 500 with `'NoneType' object is not a mapping` | `try_agent` returned nothing: a `return` is missing, or `except` only says `pass`. | Return a result from both `try` and `except`. |
| IT tasks are `needs-input` too | `needs_input` ignores the task's type. | Look at `task["type"]`. |
| `off` passes, `not-json` or `no-fields` fails | Only HTTP errors are caught. | See the table of faults. |
| Every task "did not respond" | `except Exception` hides a mistake of your own, or the timeout is still 1 second. | Print the exception; restart the kernel. |
| `answer has none of [...]` | The required words differ. | Copy them from the rule, letter for letter. |
| Your own case gets the wrong `count` | The practice model read the message differently. | Try it with `lab.call`, and use plainer sentences. |
| 500 with `'NoneType' object has no attribute ...` | The field is absent. | Deal with `None` first. |

## Hand in

**Save the notebook**, then run the last cell; `labkit submit lab03.ipynb` in a terminal does the same. It runs the saved file from the top in a fresh process,
so it catches a notebook that passes only thanks to a cell that you have since changed or deleted. It shows your scores and writes the file to hand in.
Grading uses the same cases with other names and numbers.
"""

# %% [markdown] tags=["ko"]
"""
## 막혔을 때

| 증상 | 흔한 원인 | 해결 |
|---|---|---|
| 고쳐 둔 것이 다시 안 됨 | 앞쪽 셀을 다시 실행해 예전 함수로 돌아갔습니다. | 마지막으로 푼 문제까지 셀을 순서대로 다시 실행하세요. |
| `NameError` | 위쪽에 실행하지 않은 셀이 있습니다. | Run > Run All Above Selected Cell을 누르세요. |
| 500과 `KeyError: 'notes'` | 키가 없는 요청에 `body["notes"]`를 썼습니다. | `body.get("notes")`를 쓰세요. |
| 500과 `'NoneType' object is not a mapping` | `try_agent`가 아무것도 돌려주지 않았습니다. `return`이 빠졌거나 `except`에 `pass`만 있습니다. | `try`와 `except` 양쪽에서 결과를 돌려주세요. |
| IT 업무까지 `입력 필요`가 됨 | `needs_input`이 업무 유형을 보지 않습니다. | `task["type"]`을 확인하세요. |
| `off`는 통과하는데 `not-json`, `no-fields`는 실패 | HTTP 오류만 잡고 있습니다. | 장애 표를 다시 보세요. |
| 모든 업무가 "응답하지 않아"로 끝남 | `except Exception`이 내 실수를 가렸거나, 타임아웃이 1초로 남아 있습니다. | 예외를 출력해 보고, 커널을 다시 시작하세요. |
| `answer에 [...] 중 아무것도 없음` | 꼭 들어가야 할 말이 조금 다릅니다. | 규칙에서 글자 그대로 옮기세요. |
| 직접 쓴 케이스의 `count`가 다름 | 연습용 모델이 메시지를 다르게 읽었습니다. | `lab.call`로 확인하고 더 평이한 문장으로 바꾸세요. |
| 500과 `'NoneType' object has no attribute ...` | 필드가 아예 없습니다. | `None`부터 처리하세요. |

## 제출

**노트북을 저장한 뒤** 마지막 셀을 실행하세요. 터미널에서 `labkit submit lab03.ipynb`를 실행해도 같습니다. 저장된 파일을 새 프로세스에서 처음부터 실행하므로,
이미 고치거나 지운 셀 덕분에 통과하던 노트북을 걸러 냅니다. 점수를 보여 주고 제출할 파일을 만듭니다.
채점에는 이름과 숫자만 바꾼 같은 케이스를 씁니다.
"""

# %% tags=["demo"]
lab.submit()
