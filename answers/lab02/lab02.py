# ---
# jupyter:
#   labkit:
#     world: helpdesk
#     suites: [lab02, lab02-challenge, compare]
# ---

# %% [markdown] tags=["en"]
"""
# Lab 2: One request, several agents

An employee asks the helpdesk for three things in one message. The company has an IT agent and a meeting
agent, and neither can do all three. You will build the part that gets the work to the right agent and
brings back one reply. By the end you can:

- find out an agent's **contract** by calling it;
- build a **router**, in which code decides who is called;
- make its calls at the same time, and see why that is faster;
- build a **supervisor**, in which the model decides, and choose between the two from measurements.

The core takes about an hour; the two challenges take about 15 and 40 minutes more. You need basic Python, and nothing from Lab 1.

| Exercise | What you build | Points |
|---|---|---|
| 1. `route` | The router | 10 |
| 2. `fanout` (challenge, needs 1) | Agent calls at the same time | 5 |
| 3. `supervise` (challenge) | The supervisor | 10 |
| Written answer | The agents' contracts, and which design you would choose | 5 |

Run each cell with **Shift+Enter**. The first starts a small server inside this notebook, with the agents and a model on it.
Unless you have set up a real one, that is the *practice model*: a rule-based stand-in that needs no key.
It shows whether your code handles a model's output. It cannot show how good a prompt is.
"""

# %% [markdown] tags=["ko"]
"""
# 실습 2: 요청 하나, 에이전트 여럿

한 직원이 메시지 하나에 세 가지 부탁을 담아 헬프데스크에 보냈습니다. 회사에는 IT 에이전트와 회의록 에이전트가 있지만,
어느 쪽도 혼자서 셋을 다 처리하지는 못합니다. 이번 실습에서는 일을 알맞은 에이전트에게 맡기고 답을 하나로 모으는 부분을 만듭니다.
마치고 나면 다음을 할 수 있습니다.

- 에이전트를 직접 불러 보고 **계약**을 알아냅니다.
- 누구를 부를지 코드가 정하는 **라우터**를 만듭니다.
- 에이전트를 동시에 부르고, 왜 빨라지는지 설명합니다.
- 누구를 부를지 모델이 정하는 **슈퍼바이저**를 만들고, 측정한 값으로 두 설계 중 하나를 고릅니다.

기본 과정은 한 시간쯤 걸리고, 도전 문제 두 개에는 각각 15분과 40분쯤 더 듭니다. 파이썬 기초만 알면 되고, 실습 1을 하지 않았어도 괜찮습니다.

| 문제 | 만드는 것 | 배점 |
|---|---|---|
| 1. `route` | 라우터 | 10 |
| 2. `fanout` (도전 문제, 1번 필요) | 에이전트 동시 호출 | 5 |
| 3. `supervise` (도전 문제) | 슈퍼바이저 | 10 |
| 서술형 | 에이전트 계약표와 설계 선택 | 5 |

셀은 **Shift+Enter**로 실행합니다. 첫 셀은 이 노트북 안에 작은 서버를 띄우며, 에이전트와 모델이 그 서버에서 동작합니다.
실제 모델을 따로 설정하지 않았다면 *연습용 모델*이 답합니다. 키 없이 규칙으로만 동작하는 대역이어서,
코드가 모델의 출력을 제대로 다루는지는 보여 주지만 프롬프트가 얼마나 좋은지는 알려 주지 못합니다.
"""

# %%
import json

from labkit import Lab, charts

lab = Lab("lab02", lang="«en|ko»")

AUTO = "«auto|자동 답변»"  # «an agent answered|에이전트가 답했다는 표시»
HANDOFF = "«handoff|담당자 연결»"  # «a person takes over|사람에게 넘긴다는 표시»

# %% [markdown] tags=["en"]
"""
## 1. One agent is not enough

Here is the request. `message` is what the employee typed; the other fields come from the form that she typed it into.
"""

# %% [markdown] tags=["ko"]
"""
## 1. 에이전트 하나로는 부족합니다

직원이 보낸 요청입니다. `message`는 직원이 직접 쓴 글이고, 나머지 필드는 접수 양식에서 함께 넘어온 값입니다.
"""

# %%
REQUEST = {
    "message": "«How far along is T-1002? Please also list the action items in these notes. And the printer won't print.|T-1002 건 어디까지 됐는지 봐 주시고, 회의록의 할 일도 뽑아 주세요. 아, 프린터도 먹통이에요.»",
    "user": "«Sofia Marin|박서연»",
    "title": "«Release planning|출시 준비 회의»",
    "notes": "«1) Omar Haddad will draft the release notes by Thursday. 2) Someone needs to order the banners.|1) 이준호는 목요일까지 출시 안내문 초안을 쓴다. 2) 현수막 주문은 담당자를 나중에 정한다.»",
}

# %% [markdown] tags=["en"]
"""
Each agent is a **webhook**: an address that takes a JSON body and answers with a status (200 is fine, 400 a bad request)
and a JSON body. `lab.call(name, body)` sends one request and shows what happened. Try the simplest plan: give everything to the IT agent.
"""

# %% [markdown] tags=["ko"]
"""
에이전트는 저마다 **웹훅**입니다. JSON 본문을 받아서 상태 코드(200은 정상, 400은 잘못된 요청)와 JSON 본문으로 답하는 주소라는 뜻입니다.
`lab.call(이름, 본문)`은 요청을 하나 보내고 그 결과를 보여 줍니다. 가장 단순한 방법부터 해 봅시다. 요청을 통째로 IT 에이전트에게 보냅니다.
"""

# %% tags=["demo"]
lab.call("it-agent", REQUEST)

# %% [markdown] tags=["en"]
"""
A 400. The agent has never heard of `message`; its word is `question`. Give it what it asks for:
"""

# %% [markdown] tags=["ko"]
"""
400입니다. 이 에이전트는 `message`라는 필드를 모르고 `question`을 찾습니다. 달라는 대로 보내 봅시다.
"""

# %% tags=["demo"]
lab.call("it-agent", {"question": REQUEST["message"], "user": REQUEST["user"]})

# %% [markdown] tags=["en"]
"""
Now it is a 200, and that is worse. The ticket and the printer are answered, but nobody goes through the notes,
and no error tells your code so. So we have two problems: each agent needs **its own task**, and needs it **in its own format**.

## 2. Find out the contracts

What an agent takes, what it gives, and how it says no are together its **contract**. You need not know what is inside an
agent to use it, but you must know this. Here is the other one:
"""

# %% [markdown] tags=["ko"]
"""
이번에는 200인데, 사실 이쪽이 더 나쁩니다. 접수 건과 프린터에는 답이 왔지만 회의록은 아무도 보지 않았고, 코드에 그 사실을 알려 주는 오류도 없습니다.
문제는 두 가지입니다. 에이전트마다 **자기 몫의 업무**만 받아야 하고, 그것도 **자기 형식**으로 받아야 합니다.

## 2. 계약 알아내기

에이전트가 무엇을 받고, 무엇을 주고, 안 될 때는 어떻게 말하는지를 통틀어 **계약**이라고 합니다.
에이전트의 속은 몰라도 쓸 수 있지만 계약은 꼭 알아야 합니다. 회의록 에이전트도 불러 봅시다.
"""

# %% tags=["demo"]
lab.call("meeting-agent", {"title": REQUEST["title"], "notes": REQUEST["notes"]})

# %% [markdown] tags=["en"]
"""
It has no `answer` field at all. And what does an agent do when it cannot help? T-1002 is Sofia Marin's ticket; let somebody else ask about it.
"""

# %% [markdown] tags=["ko"]
"""
이 응답에는 `answer` 필드가 아예 없습니다. 그러면 도울 수 없을 때는 어떻게 답할까요? T-1002는 박서연 씨의 접수 건입니다. 다른 사람 이름으로 물어봅시다.
"""

# %% tags=["demo"]
lab.call("it-agent", {"question": "«How far along is T-1002?|T-1002 건 어디까지 됐나요?»", "user": "«Omar Haddad|이준호»"})

# %% [markdown] tags=["en"]
"""
Status 200 again, but `route` says that a person must take over. **The status says whether the call worked; `route` says whether the task was solved.**

**Your turn.** Change the three cells above and run them again until you can fill in this table. Leave out one field at a time;
ask about something that no FAQ covers, such as a webcam; send notes in which nobody has anything to do.
Keep what you find: it is the first half of the written answer at the end.

| | `it-agent` | `meeting-agent` |
|---|---|---|
| Required fields | | |
| Optional fields | | |
| Fields of the response | | |
| Status and body when a required field is absent | | |
| When `route` is a handoff | | |

`lab.call` is for looking. Code calls an agent with `lab.http`, a client from the `httpx` library: `post` sends the request,
`raise_for_status()` raises an exception on a status such as 400, and `json()` turns the response's body into a dict.
"""

# %% [markdown] tags=["ko"]
"""
상태는 여전히 200이지만 `route`는 사람이 이어받아야 한다고 말합니다. **상태 코드는 호출이 성공했는지를, `route`는 업무가 해결됐는지를 알려 줍니다.**

**직접 해 보세요.** 위의 세 셀을 고쳐 가며 실행해서 아래 표를 채울 내용을 알아내세요. 필드를 하나씩 빼 보고,
웹캠처럼 FAQ에 없는 것을 물어보고, 할 일이 하나도 없는 회의록도 보내 봅니다. 알아낸 내용은 맨 끝 서술형의 앞부분이 되니 적어 두세요.

| | `it-agent` | `meeting-agent` |
|---|---|---|
| 필수 필드 | | |
| 선택 필드 | | |
| 응답의 필드 | | |
| 필수 필드가 없을 때의 상태와 본문 | | |
| `route`가 담당자 연결이 되는 경우 | | |

`lab.call`은 눈으로 살펴볼 때 쓰고, 코드에서는 `httpx` 라이브러리의 클라이언트인 `lab.http`로 에이전트를 부릅니다.
`post`는 요청을 보내고, `raise_for_status()`는 400 같은 상태에서 예외를 일으키고, `json()`은 응답 본문을 딕셔너리로 바꿉니다.
"""

# %%
def ask(agent, payload):
    response = lab.http.post(f"/webhook/{agent}", json=payload)
    response.raise_for_status()
    return response.json()

# %% tags=["demo"]
ask("it-agent", {"question": "«The printer won't print.|프린터가 먹통이에요.»", "user": "«Sofia Marin|박서연»"})

# %% [markdown] tags=["en"]
"""
## 3. The router

A router works in three steps, and only the first needs a model. **The model interprets; code decides and checks.**

```text
                        +-- it ------> it-agent -------+
message --> split ------+-- meeting -> meeting-agent --+--> merge --> reply
            (model)     +-- other ---> a person -------+    (code)
                              handle (code)
```

`split` is given. `lab.llm` is a client from the `openai` library, and `chat.completions.create` sends it a list of messages:
our instructions as `system`, the employee's words as `user`. `response_format` asks for JSON and nothing else.
The model's text is in `choices[0].message.content`, and code checks it before anything relies on it.
"""

# %% [markdown] tags=["ko"]
"""
## 3. 라우터

라우터는 세 단계로 일하고, 그중 모델이 필요한 것은 첫 단계뿐입니다. **해석은 모델이, 결정과 확인은 코드가 합니다.**

```text
                        +-- it ------> it-agent -------+
message --> split ------+-- meeting -> meeting-agent --+--> merge --> reply
            (model)     +-- other ---> a person -------+    (code)
                              handle (code)
```

요청을 업무로 나누는 `split`은 미리 만들어 두었습니다. `lab.llm`은 `openai` 라이브러리의 클라이언트이고,
`chat.completions.create`는 메시지 목록을 모델에 보냅니다. 지시는 `system`에, 직원의 말은 `user`에 담습니다.
`response_format`은 JSON으로만 답하라는 요구입니다. 모델의 답은 `choices[0].message.content`에 들어 있고, 쓰기 전에 코드가 먼저 확인합니다.
"""

# %%
SPLIT_PROMPT = """«Split the employee's message into tasks, in its order. Keep its wording, language and ticket numbers.|직원의 메시지를 순서대로 업무로 나누세요. 표현과 언어, 접수 번호는 바꾸지 마세요.»
«Answer in JSON:|다음 JSON으로 답하세요.» {"tasks": [{"type": "...", "text": "..."}]}
«The types are:|유형은 다음과 같습니다.»"""

TYPES = {
    "it": "«accounts, devices, networks, software and IT tickets|계정, 기기, 네트워크, 소프트웨어, IT 접수 건»",
    "meeting": "«going through meeting notes|회의록 정리»",
    "other": "«anything else|그 밖의 모든 일»",
}


def split(message, types=TYPES):
    prompt = SPLIT_PROMPT + "".join(f"\n- {name}: {meaning}" for name, meaning in types.items())
    completion = lab.llm.chat.completions.create(
        model=lab.model,
        messages=[{"role": "system", "content": prompt}, {"role": "user", "content": message}],
        response_format={"type": "json_object"},
    )
    try:
        tasks = json.loads(completion.choices[0].message.content)["tasks"]
        return [{"type": task["type"] if task["type"] in types else "other", "text": task["text"]} for task in tasks]
    except (ValueError, KeyError, TypeError):  # «unreadable output is no tasks|읽을 수 없는 출력이면 업무가 없는 것으로 봅니다»
        return []

# %% tags=["demo"]
split(REQUEST["message"])

# %% [markdown] tags=["en"]
"""
The router is a webhook too. The line `@lab.webhook("my-assistant")` is a *decorator*: it hands the function below it to the server,
which calls it with the body of each request to that name. The function returns a body, or `body, status`. On the practice model, it has 5 seconds to do so.

This one is the diagram in code. It leaves two functions to you, `handle` and `merge`.
"""

# %% [markdown] tags=["ko"]
"""
라우터도 웹훅입니다. `@lab.webhook("my-assistant")`는 *데코레이터*로, 바로 아래 함수를 서버에 등록합니다.
그 이름으로 요청이 오면 서버가 본문을 인자로 넘겨 함수를 부르고, 함수는 본문 또는 `본문, 상태 코드`를 돌려줍니다. 연습용 모델을 쓸 때는 5초 안에 답해야 합니다.

아래 웹훅은 위 그림을 그대로 코드로 옮긴 것입니다. 여러분이 만들 함수는 `handle`과 `merge` 둘입니다.
"""

# %%
def handle_all(tasks, body):
    return [handle(task, body) for task in tasks]


@lab.webhook("my-assistant")
def assistant(body):
    if not body.get("message"):
        return {"error": "message is required"}, 400
    tasks = split(body["message"])
    outcomes = handle_all(tasks, body)
    return merge(tasks, outcomes)

# %% [markdown] tags=["en", "contract"]
r"""
### Exercise 1: `route` (10 points)

Make `my-assistant` answer. `handle(task, body)` gives one task's outcome: `agent`, `route` and `answer`.
`merge(tasks, outcomes)` gives the response: `count`, `results` and `reply`.

1. An `it` task goes to `it-agent`: `question` is the task's `text`, and `user` is the body's. `answer` is the agent's.
2. A `meeting` task goes to `meeting-agent`, with the body's `title` and `notes`. Its outcome also has the agent's `actions`.
   You write its `answer`: the agent's `summary`, then each action's `owner`, `task` and `due`.
3. An `other` task calls no agent. Its `agent` and `route` are both `HANDOFF`, and its `answer` is a sentence of your own.
4. For `it` and `meeting`, `agent` is the webhook's name, and `route` is whatever the agent said, even if that is a handoff.
5. `results` has one item for each task, in the request's order: `index` (from 1), the task's `type` and `text`, and its outcome. `count` is their number.
6. `reply` is one text with every task's `answer` in it.
7. An empty `message` is 400 `{"error": "message is required"}`, with no call at all. The given webhook does this already.

A request with no meeting task may have no `title` and no `notes`. Otherwise, assume that the inputs are there and that the agents work: the rest is Lab 3.

```json
{"count": 2,
 "results": [
   {"index": 1, "type": "it", "text": "The printer won't print.",
    "agent": "it-agent", "route": "auto", "answer": "Check that the printer has power..."},
   {"index": 2, "type": "other", "text": "Book a table for lunch.",
    "agent": "handoff", "route": "handoff", "answer": "A colleague will get back to you about this: Book a table for lunch."}],
 "reply": "1. Check that the printer has power...\n2. A colleague will get back to you about this: Book a table for lunch."}
```

<details><summary>Hint 1: where to start</summary>

Write `merge` first. The skeleton's `handle` hands everything off, so one case passes as soon as `merge` works. Then add one `if task["type"] == ...` at a time.
</details>

<details><summary>Hint 2: what comes from where</summary>

`task` has only `type` and `text`. `user`, `title` and `notes` are in `body`. `ask(name, payload)` gives the agent's response as a dict, and section 2 shows its fields.
</details>

<details><summary>Hint 3: the Python</summary>

`enumerate(zip(tasks, outcomes), 1)` gives `index, (task, outcome)`. `{"index": index, **task}` is a new dict with all of `task`'s keys copied in.
For the meeting's answer, make a list of lines, the summary and then one for each action, and join it with `"\n".join(lines)`.
</details>

<details><summary>A prompt for a coding assistant</summary>

> Read AGENTS.md and the `route` contract. In lab02.ipynb, fill in only the cell that begins `# exercise: route`, using the given `ask`.
> Before you write code, tell me which value each agent field comes from, the task or the body. Then run the route cases and explain any failure before fixing it.
</details>
"""

# %% [markdown] tags=["ko", "contract"]
r"""
### 문제 1: `route` (10점)

`my-assistant`가 답을 하도록 만드세요. `handle(task, body)`는 업무 하나의 처리 결과(`agent`, `route`, `answer`)를,
`merge(tasks, outcomes)`는 최종 응답(`count`, `results`, `reply`)을 돌려줍니다.

1. `it` 업무는 `it-agent`에게 보냅니다. `question`에는 그 업무의 `text`를, `user`에는 본문의 값을 넣습니다. `answer`는 에이전트의 답입니다.
2. `meeting` 업무는 본문의 `title`과 `notes`를 `meeting-agent`에게 보냅니다. 처리 결과에는 에이전트가 준 `actions`도 넣습니다.
   `answer`는 직접 만듭니다. 에이전트의 `summary` 뒤에 할 일마다 `owner`, `task`, `due`를 씁니다.
3. `other` 업무는 에이전트를 부르지 않습니다. `agent`와 `route`는 모두 `HANDOFF`이고, `answer`에는 안내 문장을 자유롭게 씁니다.
4. `it`과 `meeting` 업무의 `agent`는 웹훅 이름입니다. `route`는 담당자 연결이더라도 에이전트가 준 값 그대로입니다.
5. `results`에는 업무마다 항목 하나를 요청 순서대로 담습니다. 항목에는 `index`(1부터), 업무의 `type`과 `text`, 처리 결과가 들어갑니다. `count`는 항목의 개수입니다.
6. `reply`는 모든 업무의 `answer`가 들어 있는 글 하나입니다.
7. `message`가 비어 있으면 아무것도 부르지 않고 400 `{"error": "message is required"}`로 답합니다. 주어진 웹훅이 이미 그렇게 합니다.

회의 업무가 없는 요청에는 `title`과 `notes`가 없을 수 있습니다. 그 밖에는 입력이 다 있고 에이전트도 정상이라고 가정합니다. 그렇지 않은 경우는 실습 3에서 다룹니다.

```json
{"count": 2,
 "results": [
   {"index": 1, "type": "it", "text": "프린터가 먹통이에요.",
    "agent": "it-agent", "route": "자동 답변", "answer": "프린터 전원이 켜져 있는지..."},
   {"index": 2, "type": "other", "text": "점심 식당을 예약해 주세요.",
    "agent": "담당자 연결", "route": "담당자 연결", "answer": "다음 내용은 담당자가 곧 연락드립니다: 점심 식당을 예약해 주세요."}],
 "reply": "1. 프린터 전원이 켜져 있는지...\n2. 다음 내용은 담당자가 곧 연락드립니다: 점심 식당을 예약해 주세요."}
```

<details><summary>힌트 1: 어디서 시작할까</summary>

`merge`부터 만드세요. 뼈대의 `handle`은 모든 업무를 담당자에게 넘기므로, `merge`만 완성해도 케이스 하나가 통과합니다. 그다음 `if task["type"] == ...`를 하나씩 더합니다.
</details>

<details><summary>힌트 2: 어떤 값이 어디에 있나</summary>

`task`에는 `type`과 `text`만 있습니다. `user`, `title`, `notes`는 `body`에 있습니다. `ask(이름, 본문)`은 에이전트의 응답을 딕셔너리로 돌려주며, 그 필드는 2절에서 확인했습니다.
</details>

<details><summary>힌트 3: 필요한 파이썬 문법</summary>

`enumerate(zip(tasks, outcomes), 1)`은 `index, (task, outcome)`을 차례로 줍니다. `{"index": index, **task}`는 `task`의 키를 모두 복사해 넣은 새 딕셔너리입니다.
회의 업무의 답은 요약 한 줄과 할 일마다 한 줄씩을 리스트에 담은 뒤 `"\n".join(lines)`로 이으면 됩니다.
</details>

<details><summary>코딩 어시스턴트에게 줄 프롬프트</summary>

> AGENTS.md와 `route` 계약을 읽어 줘. lab02.ipynb에서 `# exercise: route`로 시작하는 셀만, 주어진 `ask`를 써서 채워 줘.
> 코드를 쓰기 전에 에이전트에게 보낼 필드가 각각 업무와 본문 중 어디서 오는지 설명해 줘. 그다음 route 케이스를 실행하고, 실패하면 고치기 전에 원인부터 말해 줘.
</details>
"""

# %%
# exercise: route
def handle(task, body):
    # «If the type is "it" or "meeting", ask that agent and return the outcome.|유형이 "it"이나 "meeting"이면 그 에이전트에게 묻고 처리 결과를 돌려줍니다.»
    ### BEGIN SOLUTION
    if task["type"] == "it":
        found = ask("it-agent", {"question": task["text"], "user": body.get("user")})
        return {"agent": "it-agent", "route": found["route"], "answer": found["answer"]}
    if task["type"] == "meeting":
        found = ask("meeting-agent", {"title": body.get("title"), "notes": body.get("notes")})
        lines = [f"- {action['owner']}: {action['task']} ({action['due']})" for action in found["actions"]]
        answer = "\n".join([found["summary"], *lines])
        return {"agent": "meeting-agent", "route": found["route"], "answer": answer, "actions": found["actions"]}
    ### END SOLUTION
    return {"agent": HANDOFF, "route": HANDOFF, "answer": f"«A colleague will get back to you about this|다음 내용은 담당자가 곧 연락드립니다»: {task['text']}"}


def merge(tasks, outcomes):
    results, reply = [], ""
    # «outcomes[0] belongs to tasks[0], and so on. Fill in results and reply.|outcomes[0]은 tasks[0]의 처리 결과입니다. results와 reply를 채우세요.»
    ### BEGIN SOLUTION
    for index, (task, outcome) in enumerate(zip(tasks, outcomes, strict=True), 1):
        results.append({"index": index, **task, **outcome})
    reply = "\n".join(f"{result['index']}. {result['answer']}" for result in results)
    ### END SOLUTION
    return {"count": len(results), "results": results, "reply": reply}

# %% tags=["demo"]
lab.call("my-assistant", REQUEST)

# %% [markdown] tags=["en"]
"""
The check sends your webhook a few requests, called *cases*. Open a failed one to see its problems, every call that your code made, and a hint.
In a problem, `results.0.route` is the first result's `route`, and `results.*.route` is the list of them all.
Your grade comes from the same cases with other names and numbers.
"""

# %% [markdown] tags=["ko"]
"""
검사는 여러분의 웹훅에 *케이스*라고 부르는 요청을 몇 개 보냅니다. 실패한 케이스를 펼치면 무엇이 틀렸는지와 코드가 한 모든 호출, 힌트가 나옵니다.
결과에 나오는 `results.0.route`는 첫 번째 항목의 `route`이고, `results.*.route`는 모든 항목의 `route`를 모은 리스트입니다.
채점에는 이름과 숫자만 바꾼 같은 케이스를 씁니다.
"""

# %% check="route" points=10
lab.check("route")

# %% [markdown] tags=["en"]
"""
Now be the employee. In the playground, pick or write a request, run it, and watch the calls appear.
Try two IT questions in one message, and then somebody else's ticket.

The next two sections are challenges. If you skip their exercises, still read them and run their cells: section 6 and the written answer are for everybody.
"""

# %% [markdown] tags=["ko"]
"""
이제 직원이 되어 봅시다. 플레이그라운드에서 요청을 고르거나 직접 써서 실행하면 호출이 하나씩 나타납니다.
IT 질문 두 개를 한 메시지에 넣어 보고, 다른 사람의 접수 건도 물어보세요.

다음 두 절은 도전 문제입니다. 문제는 건너뛰더라도 설명을 읽고 셀은 실행해 두세요. 6절과 서술형은 모두가 하는 부분입니다.
"""

# %% tags=["demo"]
lab.playground("my-assistant", REQUEST)

# %% [markdown] tags=["en"]
"""
## 4. Why wait in turn? (challenge)

On the practice model a call takes milliseconds, which hides a problem. `pace=True` makes each model call take about a second, as a real one does;
such times are labelled *simulated*. In a **waterfall**, each call is a bar from its start to its end.
"""

# %% [markdown] tags=["ko"]
"""
## 4. 왜 차례로 기다릴까요? (도전 문제)

연습용 모델은 몇 밀리초 만에 답하기 때문에 드러나지 않는 문제가 있습니다. `pace=True`를 주면 실제 모델처럼 모델 호출마다 1초쯤 걸립니다.
이렇게 잰 시간은 시뮬레이션 값이라고 표시됩니다. **워터폴** 차트에서는 호출 하나가 시작부터 끝까지 막대 하나로 그려집니다.
"""

# %% tags=["demo"]
charts.waterfall(lab.call("my-assistant", REQUEST, pace=True))

# %% [markdown] tags=["en"]
"""
Once `route` works, this is a staircase: the printer question waits for the meeting notes, though it needs nothing from them.
The total is the split plus the **sum** of the agents. If the calls started together (a *fan-out*), it would be the split plus the **slowest** agent.

Your code spends that time waiting, and threads can wait side by side. A `ThreadPoolExecutor` keeps up to `max_workers` threads.
`pool.map(function, items)` runs the function on each item in one of them, and gives the results in the items' order, whichever finishes first.
"""

# %% [markdown] tags=["ko"]
"""
`route`를 풀었다면 계단 모양이 보입니다. 프린터 질문은 회의록과 아무 상관이 없는데도 회의록 정리가 끝나기를 기다립니다.
그래서 전체 시간은 나누는 시간에 에이전트 시간의 **합**을 더한 값입니다. 호출을 한꺼번에 시작하면(*팬아웃*) **가장 느린** 에이전트의 시간만 더하면 됩니다.

그동안 코드가 하는 일은 기다리는 것뿐이고, 스레드를 쓰면 여럿이 나란히 기다릴 수 있습니다. `ThreadPoolExecutor`는 스레드를 `max_workers`개까지 둡니다.
`pool.map(함수, 항목들)`은 항목마다 스레드에서 함수를 실행하고, 어느 것이 먼저 끝나든 결과를 항목 순서대로 돌려줍니다.
"""

# %%
import time
from concurrent.futures import ThreadPoolExecutor

# %% tags=["demo"]
def nap(seconds):
    time.sleep(seconds)
    return seconds


began = time.perf_counter()
with ThreadPoolExecutor(max_workers=3) as nappers:
    naps = list(nappers.map(nap, [0.3, 0.1, 0.2]))
f"{naps}: «slept|기다린 시간의 합은» {sum(naps):.1f}« s in all, in|초, 실제로 걸린 시간은» {time.perf_counter() - began:.1f}« s|초»"

# %% [markdown] tags=["en", "contract"]
"""
### Exercise 2: `fanout` (challenge, 5 points)

This one needs your `route`. Redefine `handle_all` for `my-assistant`, so that:

1. All of a request's agent calls are in flight together, also when several go to the same agent.
2. The results stay in the request's order, whichever agent answers first.
3. Everything in the `route` contract still holds.
4. When `split` finds no tasks, the status is still 200.

The check uses no stopwatch. The agents hold their replies until all the calls have arrived, and give up after 2 seconds,
so a router that calls in turn fails slowly.

<details><summary>Hint 1: the shape</summary>

It is the nap example, with tasks for the seconds. If the check says `in flight together = 1`, you wait for one call before you start the next.
</details>

<details><summary>Hint 2: two arguments</summary>

`map` passes one item, but `handle` also needs `body`. `lambda task: handle(task, body)` is a function of the task alone.
Have a worker for every task, and mind that `max_workers=0` is an error when there are no tasks.
</details>

<details><summary>A prompt for a coding assistant</summary>

> Read the `fanout` contract in AGENTS.md. In lab02.ipynb, change only the cell that begins `# exercise: fanout`, so that `handle_all` uses a
> ThreadPoolExecutor. Explain why the order is kept when the first agent is the slowest, then run the fanout and route cases.
</details>
"""

# %% [markdown] tags=["ko", "contract"]
"""
### 문제 2: `fanout` (도전 문제, 5점)

`route`를 먼저 풀어야 합니다. `my-assistant`가 다음을 지키도록 `handle_all`을 다시 정의하세요.

1. 한 요청의 에이전트 호출은 모두 동시에 진행됩니다. 같은 에이전트를 여러 번 부를 때도 마찬가지입니다.
2. 어느 에이전트가 먼저 답하든 결과는 요청 순서를 지킵니다.
3. `route`의 계약은 모두 그대로 지킵니다.
4. `split`이 업무를 하나도 찾지 못해도 상태 코드는 200입니다.

검사는 시간을 재지 않습니다. 대신 에이전트가 호출이 다 도착할 때까지 답을 미루다가 2초가 지나면 포기합니다.
그래서 차례로 부르는 라우터는 실패하는 데도 시간이 걸립니다.

<details><summary>힌트 1: 전체 모양</summary>

위의 `nap` 예제에서 초 대신 업무를 넣으면 됩니다. 검사에 `동시 호출 수 = 1`이 나오면 호출 하나가 끝나기를 기다린 뒤에 다음 호출을 시작하고 있는 것입니다.
</details>

<details><summary>힌트 2: 인자가 두 개일 때</summary>

`map`은 항목 하나만 넘기는데 `handle`에는 `body`도 필요합니다. `lambda task: handle(task, body)`는 업무 하나만 받는 함수입니다.
스레드는 업무 수만큼 두되, 업무가 없을 때 `max_workers=0`이 되면 오류가 난다는 점에 주의하세요.
</details>

<details><summary>코딩 어시스턴트에게 줄 프롬프트</summary>

> AGENTS.md의 `fanout` 계약을 읽어 줘. lab02.ipynb에서 `# exercise: fanout`으로 시작하는 셀만 고쳐서 `handle_all`이 ThreadPoolExecutor를 쓰게 해 줘.
> 첫 에이전트가 가장 느려도 순서가 지켜지는 이유를 설명하고, fanout과 route 케이스를 실행해 줘.
</details>
"""

# %%
# exercise: fanout
def handle_all(tasks, body):
    ### BEGIN SOLUTION
    with ThreadPoolExecutor(max_workers=max(len(tasks), 1)) as pool:
        return list(pool.map(lambda task: handle(task, body), tasks))
    ### END SOLUTION
    return [handle(task, body) for task in tasks]  # «replace this line|이 줄을 바꾸세요»

# %% check="fanout" points=5 challenge=true
lab.check("fanout")

# %% [markdown] tags=["en"]
"""
Draw the same request again. With `fanout` solved, the agents' bars start together. No bar is shorter and no call is saved:
only the waiting overlaps. That is possible because no task needs another's answer.
"""

# %% [markdown] tags=["ko"]
"""
같은 요청을 다시 그려 봅시다. `fanout`을 풀었다면 에이전트의 막대가 한꺼번에 시작합니다. 막대가 짧아지지도, 호출이 줄지도 않았습니다.
기다리는 시간이 겹쳤을 뿐입니다. 어느 업무도 다른 업무의 답을 필요로 하지 않기 때문에 가능한 일입니다.
"""

# %% tags=["demo"]
charts.waterfall(lab.call("my-assistant", REQUEST, pace=True))

# %% [markdown] tags=["en"]
"""
## 5. Let the model decide: the supervisor (challenge)

A router fixes its plan before any agent has answered, so it cannot do "check my ticket, and *if* it was rejected, tell me what else to try".
A **supervisor** offers the agents to the model as **tools**, and asks it again after each result.

```text
message --> model --- no tool call ---> reply
            ^   |
     result |   | tool call
            |   v
          your code ---> it-agent, meeting-agent
```

A tool is only a description: a name, what it is for, and its arguments as a JSON Schema. See what these two leave out.
The IT agent shows a ticket to whoever `user` names, so that must never be the model's choice; and notes that a model retypes are notes that it can change.
"""

# %% [markdown] tags=["ko"]
"""
## 5. 모델에게 결정을 맡기기: 슈퍼바이저 (도전 문제)

라우터는 에이전트가 답하기 전에 계획을 다 정해 버립니다. 그래서 "접수 건을 확인해 보고, *반려됐으면* 다른 방법을 알려 줘" 같은 요청은 처리하지 못합니다.
**슈퍼바이저**는 에이전트를 **도구**로 모델에게 소개하고, 결과가 나올 때마다 다음에 할 일을 모델에게 다시 묻습니다.

```text
message --> model --- no tool call ---> reply
            ^   |
     result |   | tool call
            |   v
          your code ---> it-agent, meeting-agent
```

도구는 설명서일 뿐입니다. 이름과 용도, 그리고 JSON Schema로 적은 인자가 전부입니다. 아래 두 도구에 무엇이 빠져 있는지 보세요.
IT 에이전트는 `user`에 적힌 사람의 접수 건을 보여 주므로 이 값을 모델이 고르게 해서는 안 됩니다. 회의록도 모델이 옮겨 적게 하면 내용이 바뀔 수 있습니다.
"""

# %%
def tool(name, description, **arguments):
    properties = {key: {"type": "string", "description": text} for key, text in arguments.items()}
    schema = {"type": "object", "properties": properties, "required": list(properties)}
    return {"type": "function", "function": {"name": name, "description": description, "parameters": schema}}


TOOLS = [
    tool(
        "Ask_IT_agent",
        "«Answers one question on accounts, devices, networks, software or an IT ticket.|계정, 기기, 네트워크, 소프트웨어, IT 접수 건에 관한 질문 하나에 답합니다.»",
        question="«One question, in the employee's words|직원의 표현을 그대로 살린 질문 하나»",
    ),
    tool("Ask_meeting_agent", "«Lists the action items in the meeting notes. It already has the notes.|회의록에서 할 일을 뽑습니다. 회의록은 이미 갖고 있습니다.»"),
]

# %% [markdown] tags=["en"]
"""
Play one turn by hand. Given `tools`, the model may answer with `tool_calls` in place of text. It runs nothing itself: it only asks you to.
"""

# %% [markdown] tags=["ko"]
"""
한 차례만 손으로 따라가 봅시다. `tools`를 받은 모델은 글 대신 `tool_calls`로 답할 수 있습니다. 모델이 직접 실행하는 것은 없고, 실행해 달라고 부탁할 뿐입니다.
"""

# %% tags=["demo"]
history = [{"role": "user", "content": "«The printer won't print.|프린터가 먹통이에요.»"}]
turn = lab.llm.chat.completions.create(model=lab.model, messages=history, tools=TOOLS).choices[0].message
[(wanted.function.name, wanted.function.arguments) for wanted in turn.tool_calls or []]

# %% [markdown] tags=["en"]
"""
The arguments are JSON *text*, not a dict. A model remembers nothing between calls, so add its own message to the history, then one
`tool` message for each call, with that call's id, and send it all again. Here we make the result up, to see that the model simply believes it.
"""

# %% [markdown] tags=["ko"]
"""
인자는 딕셔너리가 아니라 JSON *문자열*입니다. 모델은 이전 호출을 기억하지 못하므로, 대화 기록에 모델의 메시지를 넣고
호출마다 그 id를 단 `tool` 메시지를 하나씩 붙여서 전부 다시 보냅니다. 여기서는 결과를 지어내서, 모델이 그대로 믿는다는 것도 확인해 봅시다.
"""

# %% tags=["demo"]
made_up = json.dumps({"answer": "«Wake the printer gently. It is asleep.|프린터가 자고 있으니 살살 깨워 주세요.»"}, ensure_ascii=False)
tool_results = [{"role": "tool", "tool_call_id": wanted.id, "content": made_up} for wanted in turn.tool_calls or []]
next_turn = lab.llm.chat.completions.create(model=lab.model, messages=[*history, turn, *tool_results], tools=TOOLS)
next_turn.choices[0].message.content

# %% [markdown] tags=["en"]
"""
A supervisor is those two cells in a loop. Its webhook is given. It passes in the tools and the function that runs one,
so the loop itself need not know any agent. `ask_model` and `tool_message` are the two steps that you just made by hand.
"""

# %% [markdown] tags=["ko"]
"""
이 두 셀을 반복문으로 묶은 것이 슈퍼바이저입니다. 웹훅은 미리 만들어 두었습니다. 도구 목록과 도구를 실행하는 함수를 인자로 넘겨 주므로,
반복문 자체는 어떤 에이전트가 있는지 몰라도 됩니다. `ask_model`과 `tool_message`는 방금 손으로 해 본 두 단계입니다.
"""

# %%
MAX_STEPS = 6
GAVE_UP = f"{HANDOFF}: «I could not finish, so a colleague will take over.|처리를 끝내지 못해 사람이 이어받습니다.»"


def ask_model(messages, tools):
    return lab.llm.chat.completions.create(model=lab.model, messages=messages, tools=tools).choices[0].message


def tool_message(call, result):
    return {"role": "tool", "tool_call_id": call.id, "content": json.dumps(result, ensure_ascii=False)}


@lab.webhook("my-supervisor")
def supervisor(body):
    if not body.get("message"):
        return {"error": "message is required"}, 400
    return supervise(body, TOOLS, run_tool)

# %% [markdown] tags=["en", "contract"]
"""
### Exercise 3: `supervise` (challenge, 10 points)

This one needs neither of the others. Make `my-supervisor` answer with `reply`, `agents_used` and `calls`.
`run_tool(name, arguments, body)` takes a dict of arguments, and returns two things: the agent's name and its response. `supervise` is the prompt and the loop;
it runs a tool with `run(name, arguments, body)`. `ask_model(messages, tools)`, `tool_message(call, result)` and the handoff sentence `GAVE_UP` are given.

1. Send the model the `message` and the tools `Ask_IT_agent` and `Ask_meeting_agent`. Run every call that it asks for (one turn may have several),
   give it the agents' results, and ask again. When it calls no tool, its text is the `reply`.
2. `Ask_IT_agent` calls `it-agent` with the model's `question`, and `Ask_meeting_agent` calls `meeting-agent`. `user`, `title` and `notes` always come from the body.
   The model may send arguments that nobody asked for: ignore them.
3. Log the tool calls that you run. `calls` is their number, and `agents_used` names each agent once, in the order of its first call.
4. Whatever no tool covers is handed off, also when it is only part of a request: the `reply` has the word `handoff`. A reply to a request that was
   fully answered does not. A real model does this only if your prompt tells it to; the practice model cannot judge a prompt, and always does.
5. Call the model at most 6 times (`MAX_STEPS`); four tasks can need 5. If it still wants tools, stop: the `reply` has the word `handoff`, and rule 3 still holds.
6. An unknown tool, or arguments that are not JSON, cause no crash and stay out of the log. Send an error back as that call's result, so that the model can try again, or hand off.
7. An empty `message` is 400 `{"error": "message is required"}`, with no call at all. The given webhook does this already.

```json
{"reply": "T-1002 is in progress... Omar Haddad will draft... Check that the printer has power...",
 "agents_used": ["it-agent", "meeting-agent"], "calls": 3}
```

<details><summary>Hint 1: where to start</summary>

Write `run_tool` and try it alone: `run_tool("Ask_meeting_agent", {}, REQUEST)`. Then the loop, for a model that behaves. Add rules 4 to 6 when their cases fail.
</details>

<details><summary>Hint 2: the prompt</summary>

Say three things: use a tool for each task; report only what the tools returned, with names and numbers exact; and for anything else, say that you hand it off to a person, with the word "handoff".
</details>

<details><summary>Hint 3: the loop</summary>

```text
messages = the prompt, then the employee's message
repeat MAX_STEPS times:
    ask_model
    no tool calls?  stop
    add the model's message to messages
    for each tool call:
        try: read the arguments, run the tool, log the agent
        on ValueError or KeyError: the result is {"error": ...}
        add a tool_message with the result
reply = the model's last text, or GAVE_UP if it still wanted tools
```

`list(dict.fromkeys(log))` drops repeats and keeps the order.
</details>

<details><summary>A prompt for a coding assistant</summary>

> Read the `supervise` contract in AGENTS.md. In lab02.ipynb, fill in only the cell that begins `# exercise: supervise`, with the openai client and no framework.
> First tell me which of the seven rules code guarantees and which rest on the prompt. Then run the supervise cases and explain any failure before fixing it.
</details>
"""

# %% [markdown] tags=["ko", "contract"]
"""
### 문제 3: `supervise` (도전 문제, 10점)

앞의 두 문제와 상관없이 풀 수 있습니다. `my-supervisor`가 `reply`, `agents_used`, `calls`로 답하도록 만드세요.
`run_tool(name, arguments, body)`는 인자를 딕셔너리로 받아 에이전트 이름과 그 응답, 두 값을 돌려줍니다. `supervise`에는 프롬프트와 반복문을 쓰고,
도구는 `run(name, arguments, body)`로 실행합니다. `ask_model(messages, tools)`, `tool_message(call, result)`, 담당자에게 넘기는 문장 `GAVE_UP`은 주어져 있습니다.

1. 모델에게 `message`와 도구 `Ask_IT_agent`, `Ask_meeting_agent`를 보냅니다. 모델이 요청한 호출을 모두 실행하고(한 번에 여러 개일 수 있습니다)
   에이전트의 결과를 붙여 다시 묻습니다. 모델이 도구를 부르지 않으면 그때의 글이 `reply`입니다.
2. `Ask_IT_agent`는 모델이 준 `question`으로 `it-agent`를, `Ask_meeting_agent`는 `meeting-agent`를 부릅니다. `user`, `title`, `notes`는 언제나 본문에서 가져옵니다.
   모델은 요구하지 않은 인자를 보내기도 하는데, 그런 인자는 무시합니다.
3. 실행한 도구 호출을 기록합니다. `calls`는 그 횟수이고, `agents_used`에는 에이전트를 처음 부른 순서대로 한 번씩만 적습니다.
4. 맞는 도구가 없는 일은 요청의 일부이더라도 담당자에게 넘깁니다. 이때 `reply`에는 `담당자`라는 말이 들어가고, 모두 답한 요청의 `reply`에는 들어가지 않습니다.
   실제 모델은 프롬프트에 적어 주어야 그렇게 합니다. 연습용 모델은 프롬프트를 판단하지 못하므로 언제나 그렇게 합니다.
5. 모델은 최대 6번(`MAX_STEPS`)만 부릅니다. 업무가 네 개면 5번이 필요할 수 있습니다. 그래도 도구를 부르려 하면 멈추고 `담당자`가 들어간 `reply`로 답합니다. 이때도 규칙 3을 지킵니다.
6. 없는 도구를 부르거나 인자가 JSON이 아니어도 웹훅이 오류로 끝나지 않으며, 그런 호출은 기록하지 않습니다. 모델이 다시 시도하도록 오류를 그 호출의 결과로 돌려주거나, 담당자에게 넘깁니다.
7. `message`가 비어 있으면 아무것도 부르지 않고 400 `{"error": "message is required"}`로 답합니다. 주어진 웹훅이 이미 그렇게 합니다.

```json
{"reply": "T-1002 건은 처리 중입니다... 이준호 님이 목요일까지... 프린터 전원이 켜져 있는지...",
 "agents_used": ["it-agent", "meeting-agent"], "calls": 3}
```

<details><summary>힌트 1: 어디서 시작할까</summary>

`run_tool`부터 만들어 `run_tool("Ask_meeting_agent", {}, REQUEST)`로 따로 시험해 보세요. 그다음 모델이 실수하지 않는다고 가정하고 반복문을 만듭니다. 규칙 4~6은 해당 케이스가 실패하는 것을 보고 나서 더하면 됩니다.
</details>

<details><summary>힌트 2: 프롬프트</summary>

세 가지를 적으세요. 업무마다 도구를 쓸 것, 도구가 돌려준 내용만 이름과 숫자를 바꾸지 않고 전할 것, 그 밖의 일은 담당자에게 넘긴다고 답할 것.
</details>

<details><summary>힌트 3: 반복문</summary>

```text
messages = 프롬프트와 직원의 메시지
MAX_STEPS번 반복:
    ask_model로 묻는다
    도구 호출이 없으면 멈춘다
    모델의 메시지를 messages에 넣는다
    도구 호출마다:
        try: 인자를 읽고, 도구를 실행하고, 에이전트를 기록한다
        ValueError나 KeyError가 나면 결과는 {"error": ...}
        결과를 tool_message로 만들어 넣는다
reply = 모델의 마지막 글. 그때도 도구를 부르려 했다면 GAVE_UP
```

`list(dict.fromkeys(log))`는 순서를 지키면서 중복을 없앱니다.
</details>

<details><summary>코딩 어시스턴트에게 줄 프롬프트</summary>

> AGENTS.md의 `supervise` 계약을 읽어 줘. lab02.ipynb에서 `# exercise: supervise`로 시작하는 셀만, 프레임워크 없이 openai 클라이언트로 채워 줘.
> 먼저 일곱 규칙 중 코드가 보장하는 것과 프롬프트에 기대는 것을 구분해 줘. 그다음 supervise 케이스를 실행하고, 실패하면 고치기 전에 원인부터 말해 줘.
</details>
"""

# %%
# exercise: supervise
def run_tool(name, arguments, body):  # «returns the agent's name, and its response|에이전트 이름과 그 응답을 돌려줍니다»
    ### BEGIN SOLUTION
    if name == "Ask_IT_agent":
        return "it-agent", ask("it-agent", {"question": arguments["question"], "user": body.get("user")})
    if name == "Ask_meeting_agent":
        return "meeting-agent", ask("meeting-agent", {"title": body.get("title"), "notes": body.get("notes")})
    ### END SOLUTION
    raise ValueError(f"there is no tool {name}")


def supervise(body, tools, run):
    reply, log = "", []  # «log: the agent's name, for each tool call that ran|log: 실행한 도구 호출마다 에이전트 이름 하나»
    ### BEGIN SOLUTION
    prompt = """«You run a helpdesk. Call a tool for each task, then report only what the tools returned, with names, dates and|헬프데스크 책임자로서 업무마다 도구를 부르고, 도구가 돌려준 내용만 이름, 날짜, 숫자를 바꾸지 말고 전하세요.»
    «numbers exact. If no tool covers a task, do not answer it: say that a person will take over, and use the word 'handoff'.|맞는 도구가 없는 업무에는 직접 답하지 말고 '담당자에게 넘겼습니다'라고 쓰세요.»"""
    messages = [{"role": "system", "content": prompt}, {"role": "user", "content": body["message"]}]
    for _ in range(MAX_STEPS):
        message = ask_model(messages, tools)
        if not message.tool_calls:
            break
        messages.append(message)
        for call in message.tool_calls:
            try:
                agent, result = run(call.function.name, json.loads(call.function.arguments), body)
                log.append(agent)
            except (ValueError, KeyError, TypeError) as problem:
                result = {"error": repr(problem)}
            messages.append(tool_message(call, result))
    reply = GAVE_UP if message.tool_calls or not message.content else message.content
    ### END SOLUTION
    return {"reply": reply, "agents_used": list(dict.fromkeys(log)), "calls": len(log)}

# %% tags=["demo"]
lab.call("my-supervisor", REQUEST)

# %% check="supervise" points=10 challenge=true
lab.check("supervise")

# %% [markdown] tags=["en"]
"""
## 6. Router or supervisor?

`lab.test` runs a file of cases that carry no points. `lab02` was written for the router, and `lab02-challenge` for the supervisor.
Send each to its own design, and then the router's cases to the supervisor:
"""

# %% [markdown] tags=["ko"]
"""
## 6. 라우터냐, 슈퍼바이저냐

`lab.test`는 점수와 상관없는 케이스 파일을 실행합니다. `lab02`는 라우터용이고 `lab02-challenge`는 슈퍼바이저용입니다.
각각 맞는 설계에 보내 본 다음, 라우터용 케이스를 슈퍼바이저에게도 보내 봅시다.
"""

# %% tags=["demo"]
crossed = lab.test("lab02", webhook="my-supervisor")
charts.ladder({
    "«router|라우터»": lab.test("lab02"),
    "«supervisor|슈퍼바이저»": lab.test("lab02-challenge"),
    "«supervisor, on the router's cases|슈퍼바이저에 라우터용 케이스»": crossed,
})

# %% [markdown] tags=["en"]
"""
Even a finished supervisor fails nearly all of the router's cases. Is it worse? Pick a failure in the inspector and read the response beside the problem.
"""

# %% [markdown] tags=["ko"]
"""
다 만든 슈퍼바이저도 라우터용 케이스는 거의 다 실패합니다. 슈퍼바이저가 더 못한 걸까요? 인스펙터에서 실패한 케이스를 골라, 지적된 문제와 응답을 나란히 읽어 보세요.
"""

# %% tags=["demo"]
lab.inspect(crossed)

# %% [markdown] tags=["en"]
"""
The answers are in `reply`, but the cases look for `count` and `results`: a different contract, not a worse answer.
A fair comparison reads only what both designs promise. The `compare` cases read only `reply`. Paced, and with both designs built, this takes about half a minute.
"""

# %% [markdown] tags=["ko"]
"""
답은 `reply`에 들어 있는데 케이스는 `count`와 `results`를 찾습니다. 답이 나쁜 것이 아니라 계약이 다른 것입니다.
공정하게 비교하려면 두 설계가 모두 약속한 것만 봐야 하므로, `compare` 케이스는 `reply`만 읽습니다. 두 설계를 다 만들었다면 아래 셀은 30초쯤 걸립니다.
"""

# %% tags=["demo"]
comparison = lab.compare({"«router|라우터»": "my-assistant", "«supervisor|슈퍼바이저»": "my-supervisor"}, "compare", pace=True)
comparison

# %% tags=["demo"]
charts.comparison(comparison)

# %% [markdown] tags=["en"]
"""
Mind what these numbers can show. The practice model's times are simulated and its tokens estimated. As a supervisor it calls one agent a turn,
where a real model may call several at once, and it never changes its plan after a result. So you see what a supervisor costs here, but not what it can gain.

## Written answer (5 points)

1. Fill in the contract table from section 2, with what you saw when you called the agents. You can copy this:

   ```text
   | | it-agent | meeting-agent |
   |---|---|---|
   | Required fields | | |
   | Optional fields | | |
   | Fields of the response | | |
   | A required field is absent | | |
   | route is a handoff when | | |
   ```

2. Router or supervisor: which would you run for this helpdesk? Quote your own time, model calls and tokens, say where the difference comes from,
   and name a request for which you would choose the other. If you skipped `supervise`, quote the router's figures and work out from section 5
   how many model calls a supervisor needs for `REQUEST`.
"""

# %% [markdown] tags=["ko"]
"""
이 숫자로 알 수 있는 것에는 한계가 있습니다. 연습용 모델의 시간은 시뮬레이션 값이고 토큰 수는 추정치입니다. 실제 모델은 여러 에이전트를 한 번에 부르기도 하지만
연습용 모델은 한 차례에 한 에이전트만 부르고, 결과를 보고 계획을 바꾸지도 않습니다. 슈퍼바이저의 비용은 여기서 보이지만 이점은 보이지 않는다는 뜻입니다.

## 서술형 (5점)

1. 에이전트를 직접 불러서 확인한 내용으로 2절의 계약표를 채우세요. 아래 틀을 복사해서 써도 됩니다.

   ```text
   | | it-agent | meeting-agent |
   |---|---|---|
   | 필수 필드 | | |
   | 선택 필드 | | |
   | 응답의 필드 | | |
   | 필수 필드가 없을 때 | | |
   | 담당자 연결이 되는 경우 | | |
   ```

2. 이 헬프데스크에는 라우터와 슈퍼바이저 중 무엇을 쓰겠습니까? 직접 측정한 시간, 모델 호출 수, 토큰 수를 들고 그 차이가 어디서 생기는지 설명하세요.
   다른 쪽 설계를 고르게 될 요청도 하나 드세요. `supervise`를 풀지 않았다면 라우터의 측정값을 쓰고, 슈퍼바이저가 `REQUEST`를 처리하려면
   모델을 몇 번 불러야 하는지 5절을 보고 계산하세요.
"""

# %% [markdown] written="design" points=5
"""
| | it-agent | meeting-agent |
|---|---|---|
| «Required fields|필수 필드» | `question`, `user` | `notes` |
| «Optional fields|선택 필드» | «none|없음» | `title` |
| «Fields of the response|응답의 필드» | `route`, `answer`, `tools_used`, `sources` | `route`, `title`, `count`, `summary`, `actions` (`owner`, `task`, `due`) |
| «A required field is absent|필수 필드가 없을 때» | 400 `question is required`, `user is required` | 400 `notes are required` |
| «route is a handoff when|담당자 연결이 되는 경우» | «nothing is found, or the ticket is somebody else's|찾은 것이 없거나 남의 접수 건일 때» | «the notes hold no action|할 일이 없을 때» |

«I would run the router. On the three `compare` cases (practice model, simulated times, means per case) the router with `fanout` took 3.5 s, 4.7 model calls and about 1,000 tokens; the supervisor took 7.0 s, 6.3 calls and about 1,700 tokens. Both passed 3/3. The router asks the model once and its agents overlap. The supervisor asks again after every turn, four times for `REQUEST`, and sends the whole history each time. The router also gives a `route` for each task, and its handoff is code where the supervisor's is a line in a prompt. I would choose the supervisor when one step depends on another's result, as in "check T-1004, and if it was rejected, tell me how to free space".|라우터를 쓰겠습니다. `compare` 케이스 세 개(연습용 모델, 시뮬레이션 시간, 케이스당 평균)에서 `fanout`을 적용한 라우터는 3.7초, 모델 호출 4.7번, 토큰 약 1,100개였고 슈퍼바이저는 7.4초, 6.3번, 약 1,900개였습니다. 둘 다 3/3을 통과했습니다. 라우터는 모델에게 한 번만 묻고 에이전트 호출이 겹칩니다. 슈퍼바이저는 차례마다 다시 물어서 `REQUEST`에는 네 번을 묻고, 그때마다 대화 기록 전체를 보냅니다. 또 라우터는 업무마다 `route`를 알려 주고 담당자 연결을 코드로 보장하지만, 슈퍼바이저는 프롬프트 한 줄에 기댑니다. "T-1004를 확인해 보고, 반려됐으면 용량을 비우는 방법을 알려 줘"처럼 앞 단계의 결과에 따라 다음 단계가 달라지는 요청이라면 슈퍼바이저를 고르겠습니다.»

«**Marking.** The table: 1 point for each agent. The student's own figures: 1. The cause of the difference: 1. A choice, with a request that favours the other design: 1.|**채점 기준.** 계약표는 에이전트마다 1점, 직접 측정한 값 1점, 차이의 원인 1점, 설계 선택과 다른 설계가 유리한 요청 1점.»
"""

# %% [markdown] tags=["en", "explore"]
"""
## Explore: a third agent (no points)

Human resources wants to join the helpdesk. What must change in each design? An agent is anything that keeps a contract,
so a small webhook of your own will do. The cells below use new names, and leave your graded work alone.
"""

# %% [markdown] tags=["ko", "explore"]
"""
## 더 해 보기: 세 번째 에이전트 (점수 없음)

인사팀도 헬프데스크에 참여하고 싶어 합니다. 두 설계에서 각각 무엇을 고쳐야 할까요? 계약만 지키면 무엇이든 에이전트가 될 수 있으니
작은 웹훅을 하나 만들면 됩니다. 아래 셀은 새 이름만 쓰므로 채점 대상인 코드에는 영향이 없습니다.
"""

# %% tags=["explore"]
@lab.webhook("my-hr-agent")
def hr_agent(body):
    return {"route": AUTO, "answer": "«Leave and payslips are on the HR portal, under My page.|연차와 급여 명세는 인사 포털의 내 정보에서 볼 수 있습니다.»"}


HR_TOPICS = "«leave, payroll|휴가, 연차, 급여»"
HR_REQUEST = {"message": "«How many days of leave do I have left? Also, the VPN keeps dropping.|연차가 며칠 남았는지 알려 주세요. 그리고 VPN이 자꾸 끊겨요.»", "user": "«Omar Haddad|이준호»"}

# %% [markdown] tags=["en", "explore"]
"""
The router needs a new **type** in its prompt and a new **branch** in its code. The rest is your `handle` and `merge`, so solve `route` first.
"""

# %% [markdown] tags=["ko", "explore"]
"""
라우터에는 프롬프트에 새 **유형**이, 코드에 새 **분기**가 필요합니다. 나머지는 여러분의 `handle`과 `merge`를 그대로 쓰므로 `route`를 먼저 풀어야 합니다.
"""

# %% tags=["explore"]
def handle_with_hr(task, body):
    if task["type"] == "hr":
        return {"agent": "my-hr-agent", **ask("my-hr-agent", {"question": task["text"]})}
    return handle(task, body)


@lab.webhook("my-assistant-hr")
def assistant_with_hr(body):
    tasks = split(body["message"], {"hr": HR_TOPICS, **TYPES})
    return merge(tasks, [handle_with_hr(task, body) for task in tasks])


lab.call("my-assistant-hr", HR_REQUEST)

# %% [markdown] tags=["en", "explore"]
"""
The supervisor needs a new **tool** and a way to run it. Your loop from `supervise` does not change.
"""

# %% [markdown] tags=["ko", "explore"]
"""
슈퍼바이저에는 새 **도구**와 그 도구를 실행할 코드가 필요합니다. `supervise`에서 만든 반복문은 바뀌지 않습니다.
"""

# %% tags=["explore"]
def run_with_hr(name, arguments, body):
    if name == "Ask_HR_agent":
        return "my-hr-agent", ask("my-hr-agent", {"question": arguments["question"]})
    return run_tool(name, arguments, body)


@lab.webhook("my-supervisor-hr")
def supervisor_with_hr(body):
    hr_tool = tool("Ask_HR_agent", HR_TOPICS, question="«One question|질문 하나»")
    return supervise(body, [*TOOLS, hr_tool], run_with_hr)


lab.call("my-supervisor-hr", HR_REQUEST)

# %% [markdown] tags=["en", "explore"]
"""
Now it is yours:

- Send `HR_REQUEST` to `my-assistant` and `my-supervisor`. What happened to the leave question before there was an agent for it?
- Add a fourth agent to both designs, for parking or for expenses. How many places did you touch in each?
- Put `VPN` into `HR_TOPICS` and run the three cells again. Who gets the VPN question now, and which case would have told you?
"""

# %% [markdown] tags=["ko", "explore"]
"""
이제 여러분 차례입니다.

- `HR_REQUEST`를 `my-assistant`와 `my-supervisor`에 보내 보세요. 맡을 에이전트가 없을 때 연차 질문은 어떻게 처리됐나요?
- 주차나 경비를 맡는 네 번째 에이전트를 두 설계에 모두 붙여 보세요. 각각 몇 군데를 고쳤나요?
- `HR_TOPICS`에 `VPN`을 넣고 세 셀을 다시 실행해 보세요. VPN 질문은 이제 누구에게 가나요? 어떤 케이스가 있으면 이 실수를 잡을 수 있을까요?
"""

# %% [markdown] tags=["en", "explore"]
"""
## Explore: the same loop in a framework (no points)

An agent framework has the loop that you wrote inside it. Here is the supervisor in the OpenAI Agents SDK, which the course does not install.
To try it, run `%pip install openai-agents` in a new cell, and then the cells below. It needs no key here, and the kit switches its tracing off.
"""

# %% [markdown] tags=["ko", "explore"]
"""
## 더 해 보기: 프레임워크로 만든 같은 반복문 (점수 없음)

에이전트 프레임워크 안에는 여러분이 만든 것과 같은 반복문이 들어 있습니다. 이번에는 슈퍼바이저를 OpenAI Agents SDK로 만들어 봅니다. 이 패키지는 기본으로 설치되지 않으니,
새 셀에서 `%pip install openai-agents`를 실행한 다음 아래 셀을 실행하세요. 여기서는 키가 필요 없고, 실행 기록을 외부로 보내는 기능은 키트가 꺼 둡니다.
"""

# %% tags=["explore"]
try:
    from agents import Agent, OpenAIResponsesModel, Runner, function_tool
except ImportError:
    Agent = None
    print("«The Agents SDK is not installed, so the comparison below is skipped.|Agents SDK가 설치되어 있지 않아 아래의 비교는 건너뜁니다.»")

# %% [markdown] tags=["en", "explore"]
"""
A tool is now a function: its signature becomes the schema, and its docstring the description. `Runner.run` is your loop.
"""

# %% [markdown] tags=["ko", "explore"]
"""
이제 도구는 함수입니다. 매개변수가 스키마가 되고 독스트링이 설명이 됩니다. 여러분의 반복문에 해당하는 것은 `Runner.run`입니다.
"""

# %% tags=["explore"]
@lab.webhook("my-supervisor-sdk")
async def supervisor_in_sdk(body):
    @function_tool
    def Ask_IT_agent(question: str):
        """«Answers one question on accounts, devices, networks, software or an IT ticket.|계정, 기기, 네트워크, 소프트웨어, IT 접수 건에 관한 질문 하나에 답합니다.»"""
        return json.dumps(ask("it-agent", {"question": question, "user": body.get("user")}), ensure_ascii=False)

    @function_tool
    def Ask_meeting_agent():
        """«Lists the action items in the meeting notes. It already has the notes.|회의록에서 할 일을 뽑습니다. 회의록은 이미 갖고 있습니다.»"""
        notes = {"title": body.get("title"), "notes": body.get("notes")}
        return json.dumps(ask("meeting-agent", notes), ensure_ascii=False)

    agent = Agent(
        "supervisor",
        instructions="«Report what the tools return. If no tool fits a task, say 'handoff'.|도구의 결과만 전하세요. 맞는 도구가 없으면 담당자에게 넘긴다고 쓰세요.»",
        model=OpenAIResponsesModel(lab.model, lab.async_llm),
        tools=[Ask_IT_agent, Ask_meeting_agent],
    )
    result = await Runner.run(agent, body["message"], max_turns=MAX_STEPS)
    return {"reply": result.final_output}

# %% tags=["explore"]
loops = {"«your loop|직접 만든 반복문»": "my-supervisor", "Agents SDK": "my-supervisor-sdk"}
lab.compare(loops, "compare") if Agent else None

# %% [markdown] tags=["en", "explore"]
"""
Now it is yours:

- Compare the model calls of the two. Then run `lab.call("my-supervisor-sdk", REQUEST)` and open its last model call. Which lines of your loop built that history?
- Make that call again with `faults={"model": "bad-arguments"}`, then `"unknown-tool"`, then `"loop"`. Which does the framework cope with, and which does it leave to you?
- Which of the seven rules of `supervise` does this version still break? Grading sees only requests and replies, so a framework's supervisor can keep them all.
"""

# %% [markdown] tags=["ko", "explore"]
"""
이제 여러분 차례입니다.

- 두 방식의 모델 호출 수를 비교해 보세요. 그다음 `lab.call("my-supervisor-sdk", REQUEST)`를 실행하고 마지막 모델 호출을 펼쳐 보세요. 여러분의 반복문에서는 어느 줄이 그 대화 기록을 만들었나요?
- 같은 호출에 `faults={"model": "bad-arguments"}`를 주고, `"unknown-tool"`과 `"loop"`로도 바꿔 보세요. 프레임워크가 알아서 처리하는 것은 무엇이고, 여러분에게 맡기는 것은 무엇인가요?
- 이 코드는 `supervise`의 일곱 규칙 중 무엇을 아직 어기고 있나요? 채점은 요청과 응답만 보므로, 프레임워크로 만든 슈퍼바이저도 규칙을 모두 지킬 수 있습니다.
"""

# %% [markdown] tags=["en"]
"""
## When you are stuck

| Symptom | Likely cause | Fix |
|---|---|---|
| `NameError` | A cell above has not run since the kernel started | Run > Run All Above Selected Cell |
| An edit changes nothing | The edited cell was not run | Run it, then the check |
| `'method'`, `'Response'` or `'Exchange' object is not subscriptable` | The agent's response is not a dict yet | Use `ask`, or `.json()` with its parentheses |
| `KeyError: 'route'` | The agent call failed, so its response is an error | Use `ask`, which raises at once; an address is `/webhook/NAME` |
| `string indices must be integers` | `arguments` is still JSON text, or `pool.map` was given `body` as a second list | `json.loads` it; for `map`, see hint 2 of `fanout` |
| `HTTPStatusError` with 400 | The payload breaks the agent's contract | Open the agent call in the result: its response names the field |
| `KeyError: 'answer'` | The meeting agent has no `answer` | Build one from `summary` and `actions` |
| `KeyError: 'title'` or `'notes'` | The request has no meeting task | Read them only for a meeting, or use `body.get` |
| Two IT tasks get the same answer | The whole message was sent | Send the task's `text` |
| `in flight together = 1` | Each call ends before the next starts, or the given `handle_all` was run again | Start all the calls, then wait; run your `fanout` cell again |
| The model answers 400 about tool calls | A call has no `tool` message, or the model's own message is not before it | Add the model's message, then one result for each call |
| The supervisor gives advice of its own | A tool has another name or, on a real model, the prompt has no handoff rule | Pass `tools` on as it is; say what to do when no tool fits |
| `more than 60 model calls`, or no answer in 5 seconds | A loop has no limit | Count the steps, up to `MAX_STEPS` |

## Hand in

**Save the notebook** (Ctrl+S, or Cmd+S on a Mac), then run the cell below. It is the same as `labkit submit lab02.ipynb` in a terminal:
it runs the saved file from the top in a fresh process, shows your scores and writes the file to hand in.
That catches a notebook that passes only because the kernel remembers a cell that you have since changed or deleted.
"""

# %% [markdown] tags=["ko"]
"""
## 막혔을 때

| 증상 | 짐작되는 원인 | 해결 |
|---|---|---|
| `NameError` | 커널을 시작한 뒤 위쪽 셀을 실행하지 않았습니다 | Run > Run All Above Selected Cell |
| 고쳤는데 달라지지 않음 | 고친 셀을 실행하지 않았습니다 | 그 셀을 실행한 뒤 다시 검사합니다 |
| `'method'`, `'Response'`, `'Exchange' object is not subscriptable` | 에이전트의 응답을 아직 딕셔너리로 바꾸지 않았습니다 | `ask`를 쓰거나, `.json()`을 괄호까지 씁니다 |
| `KeyError: 'route'` | 에이전트 호출이 실패해서 오류 응답이 왔습니다 | 실패하면 바로 예외를 내는 `ask`를 씁니다. 주소는 `/webhook/이름`입니다 |
| `string indices must be integers` | `arguments`가 아직 JSON 문자열이거나, `pool.map`에 `body`를 그대로 넘겼습니다 | `json.loads`로 읽습니다. `map`은 `fanout`의 힌트 2를 보세요 |
| `HTTPStatusError` 400 | 보낸 본문이 에이전트의 계약에 맞지 않습니다 | 결과에서 에이전트 호출을 펼치면 빠진 필드가 나옵니다 |
| `KeyError: 'answer'` | 회의록 에이전트의 응답에는 `answer`가 없습니다 | `summary`와 `actions`로 직접 만듭니다 |
| `KeyError: 'title'` 또는 `'notes'` | 회의 업무가 없는 요청입니다 | 회의 업무일 때만 읽거나 `body.get`을 씁니다 |
| IT 업무 두 개의 답이 같음 | 메시지 전체를 보냈습니다 | 그 업무의 `text`를 보냅니다 |
| `동시 호출 수 = 1` | 호출이 끝난 뒤에 다음 호출을 시작하거나, 주어진 `handle_all` 셀을 다시 실행했습니다 | 모두 시작한 뒤에 기다립니다. `fanout` 셀을 다시 실행합니다 |
| 모델이 도구 호출 때문에 400으로 답함 | `tool` 메시지가 빠졌거나, 그 앞에 모델의 메시지가 없습니다 | 모델의 메시지를 넣고 호출마다 결과를 하나씩 붙입니다 |
| 슈퍼바이저가 제멋대로 조언함 | 도구 이름이 다르거나, 실제 모델이라면 프롬프트에 담당자에게 넘기라는 말이 없습니다 | `tools`를 그대로 넘기고, 맞는 도구가 없을 때 할 일을 적습니다 |
| 모델 호출이 60번을 넘거나 5초 안에 답하지 않음 | 반복문에 한도가 없습니다 | `MAX_STEPS`까지만 반복합니다 |

## 제출하기

**노트북을 저장하고**(Ctrl+S, Mac에서는 Cmd+S) 아래 셀을 실행하세요. 터미널에서 `labkit submit lab02.ipynb`를 실행하는 것과 같습니다.
저장된 파일을 새 프로세스에서 처음부터 실행해 점수를 보여 주고 제출할 파일을 만듭니다.
이미 고치거나 지운 셀을 커널이 기억하고 있어서 통과하던 노트북은 여기서 드러납니다.
"""

# %% tags=["demo"]
lab.submit()
