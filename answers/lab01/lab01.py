# ---
# jupyter:
#   labkit:
#     world: helpdesk
#     suites: [lab01, lab01-challenge]
# ---

# %% [markdown] tags=["en"]
"""
# Lab 1: One message, several tasks

People do not write one request at a time. They ask about a ticket, paste some meeting notes and mention the printer,
all in one message. Before any agent can help, something has to take that message apart. You build that part here.

By the end you can:

- serve a Python function as a **webhook**, and send it requests;
- call a language model, and write a prompt whose answer code can read;
- keep your code standing when the model's answer is broken;
- say which steps are the model's and which are code's.

It takes about **an hour**, and needs basic Python and no API key.

| Section | Exercise | What you write | Points |
|---|---|---|---|
| 6 | `split` | A model splits a message into typed tasks | 10 |
| 7 | `assign` (challenge) | Rules give each task its agent, and find what is missing | 5 |
| 8 | `analysis` | A short written answer | 5 |

Run the cells from the top with **Shift+Enter**. The first one starts a small server inside this notebook, with two
agents and a model on it.
"""

# %% [markdown] tags=["ko"]
"""
# 실습 1: 메시지 하나에 업무 여러 개

사람들은 부탁을 한 번에 하나씩 하지 않습니다. 접수 건을 물으면서 회의록을 붙이고, 끝에 프린터 이야기까지 덧붙입니다.
에이전트에게 일을 맡기려면 먼저 이런 메시지를 업무별로 나눠야 합니다. 이번 실습에서 그 부분을 만듭니다.

실습을 마치면 다음을 할 수 있습니다.

- 파이썬 함수를 **웹훅**으로 등록하고 요청을 보냅니다.
- 언어 모델을 호출하고, 코드가 읽을 수 있는 답이 나오도록 프롬프트를 씁니다.
- 모델의 답이 깨져 있어도 멈추지 않는 코드를 씁니다.
- 어느 단계가 모델의 몫이고 어느 단계가 코드의 몫인지 설명합니다.

**한 시간**쯤 걸립니다. 파이썬 기초만 알면 되고, API 키는 필요 없습니다.

| 절 | 문제 | 만드는 것 | 배점 |
|---|---|---|---|
| 6 | `split` | 모델로 메시지를 업무로 나누고 유형 붙이기 | 10 |
| 7 | `assign` (도전 문제) | 규칙으로 담당을 정하고 빠진 입력 찾기 | 5 |
| 8 | `analysis` | 짧은 서술형 답안 | 5 |

셀은 위에서부터 **Shift+Enter**로 실행하세요. 첫 셀은 이 노트북 안에 작은 서버를 띄웁니다. 이 서버에 에이전트 둘과 모델이 있습니다.
"""

# %%
import json
import re

from labkit import Lab

lab = Lab("lab01", lang="«en|ko»")

TYPES = ["it", "meeting", "other"]  # «the three types of task|업무 유형 세 가지»
HANDOFF = "«handoff|담당자 연결»"  # «the label for "a person takes over"|사람에게 넘긴다는 표시»

# %% [markdown] tags=["en"]
"""
## 1. Half an answer

The company's helpdesk has two **agents**: programs in which a model does one job.

| Agent | Its job | It needs |
|---|---|---|
| `it-agent` | Answers IT questions from the FAQ and the user's tickets | `question` and `user` |
| `meeting-agent` | Lists the action items in meeting notes | `notes` |

Each one waits behind a **webhook**: an address to which you send JSON, and from which you get JSON back.
`lab.call(name, body)` sends one request and shows what came of it. Start with a simple question.
"""

# %% [markdown] tags=["ko"]
"""
## 1. 반쪽짜리 답

회사 헬프데스크에는 **에이전트**가 둘 있습니다. 에이전트는 모델을 써서 한 가지 일을 맡아 하는 프로그램입니다.

| 에이전트 | 하는 일 | 필요한 입력 |
|---|---|---|
| `it-agent` | FAQ와 본인의 접수 건을 찾아 IT 문의에 답합니다 | `question`, `user` |
| `meeting-agent` | 회의록에서 할 일을 뽑습니다 | `notes` |

에이전트는 **웹훅**으로 부릅니다. 웹훅은 JSON을 보내면 JSON으로 답해 주는 주소입니다.
`lab.call(이름, 본문)`은 요청을 하나 보내고 그 결과를 보여 줍니다. 간단한 질문부터 보내 봅시다.
"""

# %% tags=["demo"]
lab.call("it-agent", {"question": "«The printer won't print.|프린터가 먹통이에요.»", "user": "«Sofia Marin|박서연»"})

# %% [markdown] tags=["en"]
"""
Status 200 means that the request was served, and `sources` says where the answer came from. Now here is what Sofia
really wrote: a **composite request**, with three tasks in it. Send it to the same agent.
"""

# %% [markdown] tags=["ko"]
"""
상태 코드 200은 요청이 처리되었다는 뜻이고, `sources`는 답의 근거입니다. 그런데 박서연 씨가 실제로 보낸 메시지는 업무가 셋 들어 있는
**복합 요청**입니다. 같은 에이전트에게 그대로 보내 봅시다.
"""

# %%
composite = {
    "message": "«How far along is T-1002? List the action items in these notes, and the printer won't print.|T-1002 건은 어디까지 됐나요? 회의록에서 할 일도 뽑아 주시고, 프린터도 먹통이에요.»",
    "user": "«Sofia Marin|박서연»",
    "notes": "«Omar Haddad will draft the release notes by Thursday.|이준호는 목요일까지 출시 안내문 초안을 쓴다.»",
}

# %% tags=["demo"]
lab.call("it-agent", {"question": composite["message"], "user": composite["user"]})

# %% [markdown] tags=["en"]
"""
The status is 200 again, and `route` says `auto`. But count: three things were asked, and two were answered.
The notes are not this agent's job, and it never received them. It says so, but nothing passes them on to the agent whose job they are.
**One of the three tasks is simply not done.**

The agent is fine. What is lacking is a step in front of it, which turns the message into a list of **tasks**:

```text
                          +--> it       "How far along is T-1002?"
message --> [ my-split ] -+--> meeting  "List the action items in these notes"
                          +--> it       "the printer won't print"
```

This lab builds that step. Lab 2 sends the tasks on to the agents.

## 2. A first try, with keywords

The simplest method: cut the message at the end of each sentence, and pick each piece's type by the words in it.
`re.findall` returns every stretch of text that fits a pattern; this pattern means "anything but `.`, `?` and `!`".
"""

# %% [markdown] tags=["ko"]
"""
이번에도 200이고 `route`도 자동 답변입니다. 하지만 세어 보면 부탁은 셋인데 답은 둘뿐입니다.
회의록은 이 에이전트가 맡은 일이 아니고 받지도 않았습니다. 답할 수 없다고 말할 뿐, 그 일을 맡은 에이전트에게 넘겨주는 곳이 없습니다.
**세 업무 중 하나는 아무도 하지 않습니다.**

에이전트의 잘못이 아닙니다. 그 앞에서 메시지를 **업무** 목록으로 바꿔 주는 단계가 없는 것이 원인입니다.

```text
                          +--> it       "T-1002 건은 어디까지 됐나요?"
message --> [ my-split ] -+--> meeting  "회의록에서 할 일도 뽑아 주시고"
                          +--> it       "프린터도 먹통이에요"
```

이번 실습에서는 이 단계를 만듭니다. 나눈 업무를 에이전트에게 보내는 일은 실습 2에서 합니다.

## 2. 첫 시도: 키워드로 나누기

가장 단순한 방법은 문장이 끝나는 곳에서 자르고, 들어 있는 낱말을 보고 유형을 고르는 것입니다.
`re.findall`은 패턴에 맞는 부분을 모두 찾아 줍니다. 아래 패턴은 "`.`, `?`, `!`가 아닌 글자들"이라는 뜻입니다.
"""

# %%
def type_by_keywords(text):
    if any(word in text.lower() for word in ["«meeting|회의»", "«notes|할 일»"]):
        return "meeting"
    if any(word in text.lower() for word in ["t-", "vpn", "«printer|프린터»", "«password|비밀번호»"]):
        return "it"
    return "other"


def split_by_keywords(message):
    sentences = [piece.strip() for piece in re.findall(r"[^.?!]+", message)]
    return [{"type": type_by_keywords(text), "text": text} for text in sentences if text]

# %% [markdown] tags=["en"]
"""
Now make it a webhook of your own. The line `@lab.webhook("my-split")` is a *decorator*: it hands the function below it
to the server, which calls that function for each request to `/webhook/my-split`.

- `body` is the request's JSON, as a dict. `body.get("message")` gives `None` if the key is absent.
- Return a dict, and it is sent with status 200. Return `dict, 400` to say "your request is at fault".
- If the function raises an exception, the caller gets status 500.

The webhook leaves the work to two small functions, `split` and `assign`. In the exercises you define them again, and the
webhook uses the latest definition. So **if you ever rerun this cell, rerun your exercise cells after it**.
"""

# %% [markdown] tags=["ko"]
"""
이제 이것을 웹훅으로 만듭니다. `@lab.webhook("my-split")` 같은 줄을 *데코레이터*라고 합니다. 바로 아래 함수를 서버에 등록해서,
`/webhook/my-split`으로 요청이 올 때마다 그 함수가 실행되게 합니다.

- `body`는 요청의 JSON을 딕셔너리로 바꾼 것입니다. `body.get("message")`는 키가 없으면 `None`을 돌려줍니다.
- 딕셔너리를 반환하면 상태 코드 200으로 나갑니다. 요청이 잘못되었다고 알리려면 `딕셔너리, 400`을 반환합니다.
- 함수에서 예외가 나면 요청한 쪽은 500을 받습니다.

웹훅은 실제 일을 작은 함수 `split`과 `assign`에 맡깁니다. 문제에서 이 두 함수를 다시 정의하면 웹훅은 마지막에 정의된 것을 씁니다.
그러므로 **이 셀을 다시 실행했다면 문제 셀도 다시 실행하세요.**
"""

# %%
def split(message):
    return split_by_keywords(message)  # «exercise 1 replaces this|문제 1에서 바꿉니다»


def assign(task, body):
    return task  # «exercise 2 replaces this|문제 2에서 바꿉니다»


@lab.webhook("my-split")
def my_split(body):
    if not body.get("message"):
        return {"error": "message is required"}, 400
    tasks = [assign(task, body) for task in split(body["message"])]
    return {"count": len(tasks), "tasks": tasks}

# %% tags=["demo"]
lab.call("my-split", composite)

# %% [markdown] tags=["en"]
"""
Two tasks, not three: the printer shares a sentence with the notes, so it is lost again. Try some other everyday wordings.
"""

# %% [markdown] tags=["ko"]
"""
업무가 셋이 아니라 둘입니다. 프린터 이야기가 회의록과 한 문장에 있어서 또 묻혔습니다. 흔히 쓰는 다른 표현도 넣어 봅시다.
"""

# %% tags=["demo"]
tricky = [
    "«The printer in the meeting room is jammed.|회의실 프린터에 종이가 걸렸어요.»",  # «one IT task|IT 업무 하나»
    "«I can't get on the wifi.|와이파이가 안 잡혀요.»",  # «one IT task|IT 업무 하나»
    "«The VPN keeps dropping. What can I do?|VPN이 자꾸 끊겨요. 어떻게 하죠?»",  # «one IT task|IT 업무 하나»
]
for message in tricky:
    print([task["type"] for task in split_by_keywords(message)], "<-", message)

# %% [markdown] tags=["en"]
"""
All three are wrong, each in its own way: a keyword that misleads, a word that is not on the list, and two sentences that
are one task.

Trying messages by hand does not go far. A **case** is a request together with what its response must hold, and `lab.test`
runs a file of them. Keep this score: it is the one to beat. Click a failed case to see what came back. In its problems,
`tasks.0.type` means the first task's type, and `tasks.*.type` the list of every task's.
"""

# %% [markdown] tags=["ko"]
"""
셋 다 틀렸고 이유도 제각각입니다. 키워드에 속았고, 목록에 없는 낱말을 놓쳤고, 업무 하나를 말한 두 문장을 둘로 잘랐습니다.

메시지를 하나씩 손으로 넣어 보는 데에는 한계가 있습니다. 요청과 그 응답이 갖춰야 할 조건을 묶은 것을 **케이스**라고 하고,
`lab.test`는 케이스 파일을 한꺼번에 실행합니다. 이 점수를 기억해 두세요. 실패한 케이스를 누르면 어떤 응답이 왔는지 볼 수 있습니다.
결과에 나오는 `tasks.0.type`은 첫 번째 업무의 유형이고, `tasks.*.type`은 모든 업무의 유형을 모은 리스트입니다.
"""

# %% tags=["demo"]
with_keywords = lab.test("lab01")
with_keywords

# %% [markdown] tags=["en"]
"""
You could add keywords for ever. Where a task ends, and what it is about, depend on what the words *mean*, and reading for
meaning is what a language model is good at.

## 3. A first model call

`lab.llm` is a client from the `openai` package, the same one that you would use outside this course. You send a list of
**messages**, and the model writes the next one. The `system` message holds your instructions, the **prompt**. The `user`
message holds the text to work on. The model remembers nothing from one call to the next.
"""

# %% [markdown] tags=["ko"]
"""
키워드는 아무리 더해도 끝이 없습니다. 업무가 어디서 끝나고 무엇에 관한 것인지는 말의 *뜻*에 달려 있고, 뜻을 읽는 일은 언어 모델이 잘합니다.

## 3. 첫 모델 호출

`lab.llm`은 `openai` 패키지의 클라이언트로, 수업 밖에서 쓰는 것과 똑같습니다. **메시지** 목록을 보내면 모델이 그다음 메시지를 씁니다.
`system` 메시지에는 지시문, 곧 **프롬프트**를 넣고 `user` 메시지에는 처리할 글을 넣습니다. 모델은 앞선 호출을 기억하지 못합니다.
"""

# %%
def ask_model(prompt, message):
    completion = lab.llm.chat.completions.create(
        model=lab.model,
        messages=[
            {"role": "system", "content": prompt},
            {"role": "user", "content": message},
        ],
    )
    return completion.choices[0].message.content  # «the text of the model's answer|모델이 쓴 답»

# %% tags=["demo"]
print(ask_model("«Split the employee's request into parts.|직원의 요청을 업무별로 나눠 주세요.»", composite["message"]))

# %% [markdown] tags=["en"]
"""
It found all three. But this is written for a person, and code cannot rely on its layout.

> **Which model is this?** Unless the first cell named another, it is the *practice model*: a small rule-based stand-in
> that needs no key. Like a real model, it gives a useless answer to a prompt that leaves things out. Unlike one, it knows
> only everyday office wording, and it cannot tell a good prompt from a barely sufficient one. Only a real model shows that.

## 4. What a prompt must name

Code needs **JSON**, with keys that it knows beforehand. So show the model the shape that you want. The webhook `my-peek`
below returns the model's answer untouched, and a call through `lab.call` also shows the **trace**: every call made on the
way, with the practice model's remarks on your prompt.
"""

# %% [markdown] tags=["ko"]
"""
세 가지를 모두 찾았습니다. 하지만 사람이 읽으라고 쓴 글이어서 코드가 그 모양을 믿고 쓸 수는 없습니다.

> **지금 답한 모델은?** 첫 셀에 다른 이름이 나오지 않았다면 *연습용 모델*입니다. 키 없이 쓸 수 있도록 규칙으로 만든 작은 대역입니다.
> 프롬프트에 필요한 내용이 빠지면 실제 모델처럼 쓸모없는 답을 합니다. 다만 사무실에서 흔히 쓰는 표현만 알고, 잘 쓴 프롬프트와
> 겨우 조건만 갖춘 프롬프트를 구별하지 못합니다. 그 차이는 실제 모델에서만 드러납니다.

## 4. 프롬프트에 꼭 적어야 하는 것

코드가 읽으려면 키가 미리 정해진 **JSON**이어야 합니다. 그러니 원하는 모양을 모델에게 보여 줍시다. 아래 `my-peek` 웹훅은 모델의 답을
손대지 않고 돌려줍니다. `lab.call`로 부르면 도중에 일어난 **호출 기록**과, 연습용 모델이 프롬프트를 보고 남긴 말도 함께 나옵니다.
"""

# %% tags=["demo"]
DRAFT = '«Split the request. Answer in JSON|요청을 나눠서 JSON으로 답하세요»: {"tasks": [{"type": "...", "text": "..."}]}'


@lab.webhook("my-peek")
def my_peek(body):
    return {"answer": ask_model(DRAFT, body["message"])}


lab.call("my-peek", {"message": composite["message"]})

# %% [markdown] tags=["en"]
"""
The shape is right, but look at the types: the model made up its own names, because nobody told it ours. It cannot see your
code. **Whatever your code relies on, the prompt must name.**

| The prompt must have | Or else |
|---|---|
| The user's message | There is nothing to split |
| The JSON keys: `tasks`, `type`, `text` | You get prose, or keys of the model's choosing |
| The type names, and what each covers: `it`, `meeting`, `other` | The model invents types |
| What to leave alone: order, wording, language, ticket numbers | A real model may summarise or translate, and `T-1002` is gone |

## 5. When the answer is broken

Even with a good prompt, a model's answer is only text, and now and then it is not the text that you asked for. You need
not wait for that day: `faults={"model": ...}` spoils the model's answer for one request.
"""

# %% [markdown] tags=["ko"]
"""
모양은 맞는데 유형을 보세요. 우리가 쓰는 이름을 알려 주지 않았더니 모델이 이름을 지어냈습니다. 모델은 여러분의 코드를 볼 수 없습니다.
**코드가 기대하는 것은 모두 프롬프트에 적어야 합니다.**

| 프롬프트에 있어야 하는 것 | 빠지면 |
|---|---|
| 사용자의 메시지 | 나눌 것이 없습니다 |
| JSON 키: `tasks`, `type`, `text` | 줄글로 답하거나 키를 마음대로 정합니다 |
| 유형 이름과 각각의 범위: `it`, `meeting`, `other` | 유형을 지어냅니다 |
| 바꾸면 안 되는 것: 순서, 표현, 언어, 접수 번호 | 실제 모델은 요약하거나 번역하다가 `T-1002`를 빠뜨리기도 합니다 |

## 5. 답이 깨져서 올 때

프롬프트를 잘 써도 모델의 답은 그저 글이고, 가끔은 부탁한 것과 다른 글이 옵니다. 그런 날을 기다릴 필요는 없습니다.
`faults={"model": ...}` 인자를 주면 그 요청 한 번에 한해 모델의 답을 일부러 망가뜨릴 수 있습니다.
"""

# %% tags=["demo"]
printer = {"message": "«The printer won't print.|프린터가 먹통이에요.»"}

for fault in ["fence", "truncated", "null-content", "no-tasks"]:
    exchange = lab.call("my-peek", printer, faults={"model": fault})
    print(f"--- {fault}\n{exchange.response.get('answer')}\n")

# %% [markdown] tags=["en"]
"""
| Fault | What happened | What code can do |
|---|---|---|
| `fence` | Good JSON inside a Markdown code fence | Take the fence off |
| `truncated` | The answer hit a length limit and stops halfway | Nothing can be read: no tasks |
| `null-content` | `None` in place of text, as when a model refuses | Nothing can be read: no tasks |
| `no-tasks` | Good JSON with an empty list | No tasks; do not make one up |
| `unknown-type` | A type that is not one of ours, as in section 4 | Keep the task, as `other` |

`json.loads` turns JSON text into dicts and lists, and raises `json.JSONDecodeError` on anything else. Here is what becomes
of a webhook that trusts the model. **This call is meant to fail**: see how the result points to the line.
"""

# %% [markdown] tags=["ko"]
"""
| 장애 | 일어난 일 | 코드가 할 수 있는 일 |
|---|---|---|
| `fence` | 멀쩡한 JSON이 마크다운 코드 펜스에 싸여 왔습니다 | 펜스를 벗깁니다 |
| `truncated` | 길이 제한에 걸려 답이 중간에 끊겼습니다 | 읽을 수 없으므로 업무 없음 |
| `null-content` | 모델이 답을 거부할 때처럼 글 대신 `None`이 왔습니다 | 읽을 수 없으므로 업무 없음 |
| `no-tasks` | JSON은 멀쩡한데 목록이 비었습니다 | 업무 없음. 지어내지 않습니다 |
| `unknown-type` | 4절에서처럼 우리에게 없는 유형이 왔습니다 | 업무는 살리고 유형을 `other`로 바꿉니다 |

`json.loads`는 JSON 문자열을 딕셔너리와 리스트로 바꾸고, JSON이 아니면 `json.JSONDecodeError`를 냅니다. 모델을 그대로 믿는 웹훅이
어떻게 되는지 봅시다. **일부러 실패시키는 호출입니다.** 결과가 어느 줄을 가리키는지 확인하세요.
"""

# %% tags=["demo"]
@lab.webhook("my-trusting")
def my_trusting(body):
    return json.loads(ask_model(DRAFT, body["message"]))


lab.call("my-trusting", printer, faults={"model": "fence"})

# %% [markdown] tags=["en"]
"""
Three backticks, and the user gets a 500. Hence the one lesson of this course: **the model interprets; code decides and checks.**
"""

# %% [markdown] tags=["ko"]
"""
백틱 세 개 때문에 사용자는 500을 받았습니다. 이 수업의 핵심이 여기에 있습니다. **해석은 모델이 하고, 결정과 확인은 코드가 합니다.**
"""

# %% [markdown] tags=["en", "contract"]
"""
## 6. Exercise 1: `split` (10 points)

Write `split(message)`, so that the webhook `my-split` keeps this **contract**: its promise of what comes out for what goes in.
`split` returns only the list of tasks; the webhook builds the response.

1. The model does the splitting, in one call. The prompt names the keys `tasks`, `type` and `text`, and the types
   `it` (IT problems and tickets), `meeting` (working through meeting notes) and `other` (anything else).
2. The response is `{"count": N, "tasks": [{"type": ..., "text": ...}]}`, with every task, in the request's order.
3. Each `text` is that task's part of the message, with the user's wording, language and ticket numbers.
4. JSON inside a code fence is read like any other.
5. An unreadable answer (cut off, or `None`) and an empty list both mean no tasks: status 200 and `{"count": 0, "tasks": []}`.
   You may ask the model again first.
6. A task of any other type keeps its place and its text, and becomes `other`.
7. An absent or empty (`""`) `message` is status 400 and `{"error": "message is required"}`, with no model call. The given
   webhook does this already.
8. No agent is called.

```text
{"message": "Where is T-1003? And book us a table for lunch.", "user": "Priya Nair"}
->  {"count": 2, "tasks": [{"type": "it", "text": "Where is T-1003?"},
                           {"type": "other", "text": "book us a table for lunch."}]}
```

Not required and not tested here: chatter or `<think>` text around the JSON, and a model call that itself fails.
Only the webhook's behaviour is checked, so you may arrange the code as you like. Offline, a webhook has 5 seconds to answer.

<details><summary>Hint 1: where to start</summary>

Go in three steps, and run the check after each. First write the prompt: start from `DRAFT` and add what the table in section 4
asks for. Then get a good answer through: `ask_model`, `json.loads`, and the list under `"tasks"`. Then take the faults one at a time.
</details>

<details><summary>Hint 2: the fence, and None</summary>

With or without a fence, the JSON runs from the first `{` to the last `}`. `text.find("{")` and `text.rfind("}")` give those
positions; a slice leaves out its end, so add 1. `None` has no `.find`, but `answer or ""` is always a string.
</details>

<details><summary>Hint 3: nearly the answer</summary>

```text
read_tasks(answer):
    make sure that answer is a string, and cut it down to {...}
    try:     found = the "tasks" of json.loads(...)
    except (json.JSONDecodeError, KeyError):  return an empty list
    for each task in found:
        append its text, with its type if that is in TYPES, else with "other"
split(message):
    ask the model with PROMPT, and return what read_tasks makes of the answer
```
</details>

<details><summary>A sample prompt for a coding assistant</summary>

> Read AGENTS.md, then the contract of `split` in lab01.ipynb. Help me fill in the cell that begins `# exercise: split`, using
> `ask_model`. Before you write code, list the ways in which the model's answer can be broken, and what the contract wants for
> each. If the check fails, I will paste its summary: explain the cause first, and do not edit the cases.
</details>
"""

# %% [markdown] tags=["ko", "contract"]
"""
## 6. 문제 1: `split` (10점)

`my-split` 웹훅이 아래 **계약**을 지키도록 `split(message)`를 작성하세요. 계약은 무엇을 받으면 무엇을 돌려주겠다는 약속입니다.
`split`은 업무 리스트만 돌려주고, 응답은 웹훅이 만듭니다.

1. 나누는 일은 모델이 호출 한 번으로 합니다. 프롬프트에는 키 `tasks`, `type`, `text`와 유형 `it`(IT 문제와 접수 건),
   `meeting`(회의록 정리), `other`(그 밖의 모든 것)를 적습니다.
2. 응답은 `{"count": N, "tasks": [{"type": ..., "text": ...}]}` 모양이고, 모든 업무가 요청에 나온 순서대로 들어갑니다.
3. `text`는 메시지에서 그 업무에 해당하는 부분이며, 사용자의 표현과 언어, 접수 번호를 그대로 둡니다.
4. 코드 펜스에 싸인 JSON도 똑같이 읽습니다.
5. 읽을 수 없는 답(중간에 끊긴 답, `None`)과 빈 목록은 업무 없음입니다. 상태 코드 200에 `{"count": 0, "tasks": []}`로 답합니다.
   그 전에 모델에게 다시 물어봐도 됩니다.
6. 세 유형에 없는 업무는 자리와 `text`를 그대로 두고 유형만 `other`로 바꿉니다.
7. `message`가 없거나 빈 문자열(`""`)이면 모델을 부르지 않고 400과 `{"error": "message is required"}`로 답합니다.
   주어진 웹훅이 이미 이렇게 합니다.
8. 에이전트는 부르지 않습니다.

```text
{"message": "T-1003 어떻게 됐나요? 그리고 점심 식당도 예약해 주세요.", "user": "최유진"}
->  {"count": 2, "tasks": [{"type": "it", "text": "T-1003 어떻게 됐나요?"},
                           {"type": "other", "text": "점심 식당도 예약해 주세요."}]}
```

JSON 앞뒤에 인사말이나 `<think>` 글이 붙는 경우와 모델 호출 자체가 실패하는 경우는 여기서 요구하지도, 검사하지도 않습니다.
검사는 웹훅의 동작만 보므로 코드는 자유롭게 구성해도 됩니다. 연습용 모델을 쓸 때 웹훅은 5초 안에 답해야 합니다.

<details><summary>힌트 1: 어디서 시작할까</summary>

세 단계로 나누고 단계마다 검사를 돌려 보세요. 먼저 `DRAFT`에 4절의 표에 나온 내용을 더해 프롬프트를 씁니다. 다음으로 `ask_model`과
`json.loads`로 정상적인 답에서 `"tasks"` 목록을 꺼냅니다. 마지막으로 장애를 하나씩 처리합니다.
</details>

<details><summary>힌트 2: 펜스와 None</summary>

펜스가 있든 없든 JSON은 첫 `{`부터 마지막 `}`까지입니다. 그 위치는 `text.find("{")`와 `text.rfind("}")`로 찾습니다. 슬라이스는 끝 위치를
포함하지 않으니 1을 더하세요. `None`에는 `.find`가 없지만 `answer or ""`는 언제나 문자열입니다.
</details>

<details><summary>힌트 3: 거의 정답</summary>

```text
read_tasks(answer):
    answer를 문자열로 만들고 {...} 부분만 잘라 낸다
    try:     found = json.loads(...) 결과의 "tasks"
    except (json.JSONDecodeError, KeyError):  빈 리스트를 반환한다
    found의 업무마다:
        유형이 TYPES에 있으면 그대로, 없으면 "other"로 해서 text와 함께 담는다
split(message):
    PROMPT로 모델에게 묻고, 그 답을 read_tasks로 읽어서 반환한다
```
</details>

<details><summary>코딩 어시스턴트에게 줄 프롬프트</summary>

> AGENTS.md와 lab01.ipynb의 `split` 계약을 읽어 줘. `# exercise: split`으로 시작하는 셀을 `ask_model`을 써서 채우려고 해.
> 코드를 쓰기 전에, 모델의 답이 어떻게 깨질 수 있고 그때마다 계약이 무엇을 요구하는지 먼저 정리해 줘. 검사가 실패하면 요약을
> 붙여 넣을 테니 원인부터 설명해 주고, 케이스는 고치지 마.
</details>
"""

# %%
# exercise: split
PROMPT = ""  # «your instructions to the model: rules 1 to 3|모델에게 줄 지시문: 규칙 1~3»
### BEGIN SOLUTION
PROMPT = """«Split an employee's message into separate tasks, in the order of asking.|직원의 메시지를 요청한 순서대로 개별 업무로 나누세요.»
«Types: it (IT problems and tickets), meeting (working through meeting notes), other (anything else).|유형: it (IT 문제와 접수 건), meeting (회의록 정리), other (그 밖의 모든 것).»
«Copy each task's text from the message. Keep the wording, the language and every ticket number.|각 업무의 text는 메시지에서 그대로 옮기고 표현, 언어, 접수 번호를 바꾸지 마세요.»
«Answer with JSON alone, like this|다음 모양의 JSON으로만 답하세요»: {"tasks": [{"type": "it", "text": "..."}]}"""
### END SOLUTION


def read_tasks(answer):
    """«The model's answer (text, or None) as a list of tasks: rules 4 to 6.|모델의 답(글 또는 None)을 업무 리스트로 바꿉니다: 규칙 4~6.»"""
    tasks = []
    ### BEGIN SOLUTION
    text = (answer or "").split("</think>")[-1]  # «not required: some models think aloud first|필수는 아닙니다: 생각부터 적는 모델 대비»
    try:
        for task in json.loads(text[text.find("{") : text.rfind("}") + 1])["tasks"]:
            kind = task["type"] if task["type"] in TYPES else "other"
            tasks.append({"type": kind, "text": task["text"]})
    except (json.JSONDecodeError, KeyError, TypeError):
        return []
    ### END SOLUTION
    return tasks


def split(message):
    ### BEGIN SOLUTION
    return read_tasks(ask_model(PROMPT, message))
    ### END SOLUTION
    return split_by_keywords(message)  # «replace this line|이 줄을 바꾸세요»

# %% [markdown] tags=["en"]
"""
Run your cell, then try it on Sofia's request. When you see three tasks, run the check.

In a check the model is `scripted`: the case fixes how it reads each message, so your score never depends on which words the practice
model knows. Grading uses the same cases with other names and numbers.
"""

# %% [markdown] tags=["ko"]
"""
작성한 셀을 실행한 다음 박서연 씨의 요청을 보내 보세요. 업무가 셋 나오면 검사를 실행합니다.

검사에서는 케이스에 적힌 대본대로 모델이 메시지를 읽습니다(결과에 `scripted`로 표시됩니다). 그래서 연습용 모델이 어떤 낱말을 아는지는 점수와 상관없습니다.
채점은 같은 케이스에서 이름과 숫자만 바꿔서 합니다.
"""

# %% tags=["demo"]
lab.call("my-split", composite)

# %% check="split" points=10
lab.check("split")

# %% [markdown] tags=["en"]
"""
Did it beat the keywords? Run section 2's cases again; `charts.ladder` draws the two scores side by side. They stay equal until `split` uses the model.
"""

# %% [markdown] tags=["ko"]
"""
키워드 방식보다 나아졌을까요? 2절의 케이스를 다시 실행하고 `charts.ladder`로 두 점수를 나란히 그려 봅시다. `split`이 모델을 쓰기 전까지는 두 점수가 같습니다.
"""

# %% tags=["demo"]
from labkit import charts

charts.ladder({"«keywords|키워드»": with_keywords, "«your split|내 split»": lab.test("lab01")})

# %% [markdown] tags=["en"]
"""
## 7. Who gets each task?

A list of tasks is not yet a plan. Mina asks for action items and forgets to paste the notes. Here is what the meeting agent
would make of that.
"""

# %% [markdown] tags=["ko"]
"""
## 7. 이 업무는 누가 맡을까

업무 목록만으로는 아직 일을 맡길 수 없습니다. 김민지 씨가 할 일을 뽑아 달라고 하면서 회의록 붙이는 것을 잊었다고 합시다.
이 업무를 회의록 에이전트에게 그대로 넘기면 이렇게 됩니다.
"""

# %% tags=["demo"]
forgetful = {"message": "«List the action items in the meeting notes.|회의록에서 할 일을 뽑아 주세요.»", "user": "«Mina Clarke|김민지»"}

lab.call("meeting-agent", {"notes": forgetful.get("notes")})

# %% [markdown] tags=["en"]
"""
We could have known that without asking. Two questions remain for each task: who takes it, and do we have what they need?
It is tempting to add both to the prompt. But neither takes any understanding:

| Question | It takes | So it goes to |
|---|---|---|
| Where does a task end, and what is its type? | Reading for meaning | The model |
| Which agent takes this type? | A look in a table, with the same result every time | Code |
| Is the input there? | A look in `body`, which the model never saw and could only guess at | Code |
"""

# %% [markdown] tags=["ko"]
"""
불러 보지 않고도 알 수 있었던 결과입니다. 업무마다 두 가지를 더 정해야 합니다. 누가 맡는가, 그리고 필요한 입력이 있는가입니다.
이것도 프롬프트에 넣고 싶어지지만, 둘 다 뜻을 이해할 필요가 없는 일입니다.

| 질문 | 필요한 것 | 맡을 쪽 |
|---|---|---|
| 업무가 어디서 끝나고 유형은 무엇인가? | 말의 뜻 읽기 | 모델 |
| 이 유형은 어느 에이전트가 맡는가? | 표 찾아보기. 결과가 늘 같아야 합니다 | 코드 |
| 필요한 입력이 있는가? | `body` 확인하기. 모델은 본 적이 없어 짐작할 수밖에 없습니다 | 코드 |
"""

# %% [markdown] tags=["en", "contract"]
"""
### Exercise 2: `assign` (5 points, challenge)

Write `assign(task, body)`, so that every task from `my-split` also has `agent` and `missing`. It needs your `split`.

| `type` | `agent` | Needs, in the request's body |
|---|---|---|
| `it` | `"it-agent"` | `user` |
| `meeting` | `"meeting-agent"` | `notes` |
| `other` | `"handoff"` (the constant `HANDOFF`) | nothing |

1. `agent` follows from the type, by this table, even when an input is missing.
2. `missing` lists what *this* task needs and the body lacks: `["user"]`, `["notes"]` or `[]`. A field is lacking when it is
   absent or `""`.
3. Code decides. The prompt stays as it is, the model is still called only once, and no agent is called.
4. The contract of `split` still holds: `count`, the order, and each task's `type` and `text`.

```text
{"message": "List the action items in the meeting notes.", "user": "Mina Clarke"}
->  {"count": 1, "tasks": [{"type": "meeting", "text": "List the action items in the meeting notes.",
                            "agent": "meeting-agent", "missing": ["notes"]}]}
```

<details><summary>Hint 1: where to start</summary>

The table is data. A dict from type to agent holds one column, and a second dict can hold the other.
</details>

<details><summary>Hint 2: nearly the answer</summary>

Let the second dict give a *list* of field names for each type, an empty one for `other`. Then `missing` is those names for which
`not body.get(name)` is true, which covers both absent and `""`. Set `task["agent"]` and `task["missing"]` before the `return`.
</details>

<details><summary>A sample prompt for a coding assistant</summary>

> Read the contract of `assign` in lab01.ipynb. Help me fill in the cell that begins `# exercise: assign`, by rule alone: do not
> change the prompt or call the model. Show me which lines would change if we added a third agent.
</details>
"""

# %% [markdown] tags=["ko", "contract"]
"""
### 문제 2: `assign` (5점, 도전 문제)

`my-split`이 돌려주는 업무마다 `agent`와 `missing`이 붙도록 `assign(task, body)`를 작성하세요. `split`을 먼저 풀어야 합니다.

| `type` | `agent` | 요청 본문에 필요한 것 |
|---|---|---|
| `it` | `"it-agent"` | `user` |
| `meeting` | `"meeting-agent"` | `notes` |
| `other` | `"담당자 연결"` (상수 `HANDOFF`) | 없음 |

1. `agent`는 위 표에 따라 유형으로 정합니다. 입력이 빠져 있어도 달라지지 않습니다.
2. `missing`은 *그 업무에* 필요한데 본문에 없는 항목의 리스트로, `["user"]`, `["notes"]`, `[]` 중 하나입니다.
   키가 없거나 값이 `""`이면 없는 것으로 봅니다.
3. 결정은 코드가 합니다. 프롬프트는 그대로 두고, 모델은 여전히 한 번만 부르며, 에이전트는 부르지 않습니다.
4. `split`의 계약도 계속 지킵니다. `count`와 순서, 각 업무의 `type`과 `text`는 그대로입니다.

```text
{"message": "회의록에서 할 일을 뽑아 주세요.", "user": "김민지"}
->  {"count": 1, "tasks": [{"type": "meeting", "text": "회의록에서 할 일을 뽑아 주세요.",
                            "agent": "meeting-agent", "missing": ["notes"]}]}
```

<details><summary>힌트 1: 어디서 시작할까</summary>

표는 곧 데이터입니다. 유형으로 담당을 찾는 딕셔너리 하나와, 유형으로 필요한 입력을 찾는 딕셔너리 하나를 만들어 보세요.
</details>

<details><summary>힌트 2: 거의 정답</summary>

두 번째 딕셔너리의 값은 항목 이름의 *리스트*로 하고, `other`에는 빈 리스트를 넣습니다. 그중 `not body.get(name)`이 참인 이름만 모으면
`missing`입니다. 키가 없는 경우와 `""`인 경우가 한 번에 걸러집니다. `return` 앞에서 `task["agent"]`와 `task["missing"]`을 채우세요.
</details>

<details><summary>코딩 어시스턴트에게 줄 프롬프트</summary>

> lab01.ipynb의 `assign` 계약을 읽어 줘. `# exercise: assign`으로 시작하는 셀을 규칙만으로 채우려고 해. 프롬프트를 바꾸거나
> 모델을 부르지는 마. 에이전트가 하나 더 생기면 어느 줄을 고쳐야 하는지도 알려 줘.
</details>
"""

# %%
# exercise: assign
def assign(task, body):
    """«The task, with "agent" and "missing" added.|업무에 "agent"와 "missing"을 더해서 돌려줍니다.»"""
    ### BEGIN SOLUTION
    agents = {"it": "it-agent", "meeting": "meeting-agent", "other": HANDOFF}
    needs = {"it": ["user"], "meeting": ["notes"], "other": []}
    task["agent"] = agents[task["type"]]
    task["missing"] = [name for name in needs[task["type"]] if not body.get(name)]
    ### END SOLUTION
    return task

# %% tags=["demo"]
lab.call("my-split", forgetful)

# %% check="assign" points=5 challenge=true
lab.check("assign")

# %% [markdown] tags=["en"]
"""
After any change, run the earlier cases too: new code can break what used to work. With both exercises done, both files pass in full.
"""

# %% [markdown] tags=["ko"]
"""
코드를 바꾼 뒤에는 앞의 케이스도 다시 실행합니다. 새 코드가 잘되던 것을 망가뜨릴 수 있기 때문입니다. 두 문제를 다 풀었다면 두 파일 모두 전부 통과합니다.
"""

# %% tags=["demo"]
for name in ["lab01", "lab01-challenge"]:
    report = lab.test(name)
    print(f"{name}: {report.passed}/{report.total}")

# %% [markdown] tags=["en"]
"""
## 8. Written answer: `analysis` (5 points)

This request arrives with a `user` and no `notes`:

> I'm presenting at three and my account is locked. Pull the to-dos out of yesterday's meeting notes, tell me whether T-1003
> has moved, and order sandwiches for the visitors.

1. List its tasks in order. For each, give the type, who takes it, the input needed, and whether that is missing. Is any part of
   the message not a task?
2. Handling it takes four steps: finding the tasks and their types, checking the model's answer, choosing the agent, and finding
   missing input. Say for each whether it is the model's or code's, and why.
3. Pick one step and describe what could go wrong if the other side did it. Use something that you saw in this lab.

A table and five or six sentences are enough. You can answer without having solved `assign`.
"""

# %% [markdown] tags=["ko"]
"""
## 8. 서술형: `analysis` (5점)

다음 요청이 `user`는 있고 `notes`는 없이 들어왔습니다.

> 3시에 발표가 있는데 계정이 잠겼어요. 어제 회의록에서 할 일 좀 뽑아 주시고, T-1003은 진행됐는지 알려 주시고, 손님용 샌드위치도 주문해 주세요.

1. 업무를 순서대로 적고, 업무마다 유형, 담당, 필요한 입력, 그 입력이 빠졌는지를 쓰세요. 메시지에서 업무가 아닌 부분도 있나요?
2. 이 요청은 업무와 유형 찾기, 모델의 답 확인하기, 담당 정하기, 빠진 입력 찾기의 네 단계를 거칩니다. 각 단계가 모델과 코드 중
   어느 쪽의 몫인지 이유와 함께 쓰세요.
3. 한 단계를 골라, 반대쪽에 맡기면 어떤 문제가 생길 수 있는지 이 실습에서 본 것을 근거로 설명하세요.

표 하나와 대여섯 문장이면 충분합니다. `assign`을 풀지 않았어도 답할 수 있습니다.
"""

# %% [markdown] tags=["en"] written="analysis" points=5
"""
| Task | Type | Taken by | Needs | Missing |
|---|---|---|---|---|
| My account is locked | `it` | `it-agent` | `user` | no |
| Pull out the to-dos | `meeting` | `meeting-agent` | `notes` | yes |
| Has T-1003 moved? | `it` | `it-agent` | `user` | no |
| Order sandwiches | `other` | a person | nothing | no |

"I'm presenting at three" is background, not a task. Finding the tasks and their types is the model's step, because it depends on
meaning. Checking the answer is code's, because the answer can be fenced, cut off or of an unknown type, and another model call
could be too. Choosing the agent is code's: one type must always go to one place. Finding missing input is code's, because code
sees the body and the model would guess. When code did the splitting, in section 2, it took the meeting room's printer for a
meeting task; here it would make one task of the last three, which share a sentence.

**Rubric.** 2 points: four tasks in order with type and agent (1), `notes` missing and the background set aside (1).
2 points: the four steps on the right sides (1), each with a reason (1). 1 point: a concrete failure, tied to something in the lab.
"""

# %% [markdown] tags=["ko"] written="analysis" points=5
"""
| 업무 | 유형 | 담당 | 필요한 입력 | 빠졌는가 |
|---|---|---|---|---|
| 계정 잠김 | `it` | `it-agent` | `user` | 아니요 |
| 회의록에서 할 일 뽑기 | `meeting` | `meeting-agent` | `notes` | 예 |
| T-1003 진행 상황 | `it` | `it-agent` | `user` | 아니요 |
| 샌드위치 주문 | `other` | 담당자 연결 | 없음 | 아니요 |

"3시에 발표가 있는데"는 배경 설명일 뿐 업무가 아닙니다. 업무와 유형 찾기는 말의 뜻에 달려 있으므로 모델의 몫입니다. 모델의 답은 펜스에
싸이거나 끊기거나 유형이 틀릴 수 있고 모델에게 다시 확인시켜도 마찬가지이므로, 답 확인은 코드가 합니다. 같은 유형은 늘 같은 곳으로 가야
하므로 담당도 코드가 정합니다. 본문은 코드만 볼 수 있고 모델은 짐작할 뿐이므로 빠진 입력도 코드가 찾습니다. 2절에서 나누기를 코드에 맡겼더니
회의실 프린터 문의가 회의록 업무가 되었습니다. 이 요청이라면 한 문장에 든 뒤의 세 업무가 하나로 뭉쳤을 것입니다.

**채점 기준.** 2점: 업무 넷의 순서, 유형, 담당(1), `notes` 누락과 배경 설명 구분(1). 2점: 네 단계를 맞게 배정(1), 단계마다 이유 제시(1).
1점: 실습에서 본 것과 이어지는 구체적인 실패 사례.
"""

# %% [markdown] tags=["en", "explore"]
"""
## 9. Explore (not graded)

**Break your splitter.** Edit the request below and send it. Try slang, four tasks, Korean, or no task at all. When the
practice model cannot follow a sentence, it says so in the `text` of an `other` task; it also makes mistakes that it doesn't notice. Can you tell its mistakes from your code's?
"""

# %% [markdown] tags=["ko", "explore"]
"""
## 9. 더 해 보기 (채점하지 않습니다)

**직접 만든 웹훅을 시험해 보세요.** 아래에서 요청을 고쳐 보낼 수 있습니다. 줄임말, 업무 네 개, 영어 문장, 업무가 없는 인사말을 넣어 보세요.
연습용 모델은 알아듣지 못한 문장이 있으면 `other` 업무의 `text`에 그렇다고 적습니다. 모델이 모르고 틀리는 경우도 있습니다. 모델의 실수와 코드의 실수를 구별할 수 있나요?
"""

# %% tags=["demo", "explore"]
lab.playground("my-split", composite)

# %% [markdown] tags=["en", "explore"]
"""
**Two more faults.** Some models chat before and after the JSON, and some think aloud first. The right count is 1.
Once your `split` uses the model, does it read these answers, give up safely with 0, or crash? What would it take to read both?
"""

# %% [markdown] tags=["ko", "explore"]
"""
**장애 두 가지 더.** JSON 앞뒤에 인사말을 붙이는 모델도 있고, 답하기 전에 생각을 늘어놓는 모델도 있습니다. 제대로 읽었다면 업무는 1개입니다.
모델을 쓰도록 고친 `split`은 이 답을 읽어 내나요, 0개로 안전하게 포기하나요, 아니면 오류가 나나요? 둘 다 읽으려면 무엇을 바꿔야 할까요?
"""

# %% tags=["demo", "explore"]
for fault in ["prose", "think"]:
    print(f"--- {fault}\n{lab.call('my-peek', printer, faults={'model': fault}).response.get('answer')}")
    exchange = lab.call("my-split", printer, faults={"model": fault})
    print(f"==> my-split: status {exchange.status}, count {exchange.response.get('count')}\n")

# %% [markdown] tags=["en", "explore"]
"""
**Structured output.** Many model servers can force the answer into a shape. Describe the shape with `pydantic` classes
(`Literal` lists the values allowed), call `.parse` in place of `.create`, and you get objects back. That rules out fences and
unknown types. It does not rule out a cut-off answer, which raises `openai.LengthFinishReasonError`, or a refusal, for which
`parsed` is `None`. Code still checks. A `split` written this way can earn full marks too.
"""

# %% [markdown] tags=["ko", "explore"]
"""
**구조화된 출력.** 답의 모양을 강제할 수 있는 모델 서버도 많습니다. `pydantic` 클래스로 모양을 적고(`Literal`은 허용하는 값의 목록입니다)
`.create` 대신 `.parse`를 부르면 답이 객체로 돌아옵니다. 이렇게 하면 펜스와 엉뚱한 유형은 사라집니다. 그래도 답이 끊기면
`openai.LengthFinishReasonError`가 나고, 모델이 거부하면 `parsed`가 `None`이므로 확인은 여전히 코드의 몫입니다. `split`을 이 방식으로 써도 만점을 받을 수 있습니다.
"""

# %% tags=["demo", "explore"]
from typing import Literal

from pydantic import BaseModel


class ShapedTask(BaseModel):
    type: Literal["it", "meeting", "other"]
    text: str


class ShapedAnswer(BaseModel):
    tasks: list[ShapedTask]


completion = lab.llm.chat.completions.parse(
    model=lab.model,
    messages=[{"role": "system", "content": DRAFT}, {"role": "user", "content": composite["message"]}],
    response_format=ShapedAnswer,
)
completion.choices[0].message.parsed.tasks

# %% [markdown] tags=["en"]
"""
## When you are stuck

| Symptom | Likely cause | Fix |
|---|---|---|
| `NameError` | The kernel restarted, or a cell was skipped | Run ▸ Run All Cells |
| `calls to model = 0` | `split` still uses the keywords | Replace its last line, and run the cell |
| An edit changes nothing | The cell was not run, or section 2's cell was run after it | Run your exercise cells again |
| `count = 0` in every case | The answer is not JSON, and your `except` hides that | `print(answer)`, and read the trace's remark on your prompt |
| Every type is `other` | The prompt does not name the types | Name `it`, `meeting` and `other` |
| 500 with `JSONDecodeError` | A fence, or a cut-off answer | Rules 4 and 5 |
| `"tasks": [null]` | `assign` has no `return` | Return the task |
| `"tasks": ["tasks"]`, or `["count", "tasks"]` | `split` returns a dict | Return only the list; the webhook adds `count` |
| 500 with `'NoneType' object ...` | The model's answer was `None`, or a function has no `return` | Rule 5; check each `return` |
| `Invalid format specifier`, or `KeyError: '"tasks"'` | An f-string or `.format` treats JSON's braces as its own | Use a plain string, and send the message separately |
| `missing = "notes"` | A string in place of a list | `["notes"]` |

## Hand in

**Save the notebook first** (Ctrl+S, or ⌘S on a Mac), then run the last cell. It runs the saved file from the top in a fresh process,
shows your scores, and writes the file to hand in. That catches code that works only because of a cell that you have since changed
or deleted. `labkit submit lab01.ipynb` in a terminal does the same.
"""

# %% [markdown] tags=["ko"]
"""
## 막혔을 때

| 증상 | 흔한 원인 | 해결 |
|---|---|---|
| `NameError` | 커널이 다시 시작되었거나 셀을 건너뛰었습니다 | Run ▸ Run All Cells |
| `모델 호출 수 = 0` | `split`이 아직 키워드 방식입니다 | 마지막 줄을 바꾸고 셀을 실행합니다 |
| 고쳐도 결과가 그대로 | 셀을 실행하지 않았거나, 그 뒤에 2절의 셀을 실행했습니다 | 문제 셀을 다시 실행합니다 |
| 모든 케이스에서 `count = 0` | 답이 JSON이 아닌데 `except`에 가려졌습니다 | `print(answer)`로 답을 보고, 호출 기록에 남은 말을 읽습니다 |
| 유형이 전부 `other` | 프롬프트에 유형 이름이 없습니다 | `it`, `meeting`, `other`를 적습니다 |
| 500과 `JSONDecodeError` | 펜스가 있거나 답이 끊겼습니다 | 규칙 4, 5 |
| `"tasks": [null]` | `assign`에 `return`이 없습니다 | 업무를 돌려줍니다 |
| `"tasks": ["tasks"]` 또는 `["count", "tasks"]` | `split`이 딕셔너리를 통째로 돌려줍니다 | 리스트만 돌려줍니다. `count`는 웹훅이 붙입니다 |
| 500과 `'NoneType' object ...` | 모델의 답이 `None`이거나 함수에 `return`이 없습니다 | 규칙 5, 그리고 `return` 확인 |
| `Invalid format specifier` 또는 `KeyError: '"tasks"'` | f-문자열이나 `.format`이 JSON의 중괄호를 해석했습니다 | 보통 문자열로 쓰고 메시지는 따로 보냅니다 |
| `missing = "notes"` | 리스트가 아니라 문자열입니다 | `["notes"]` |

## 제출

**먼저 노트북을 저장하고**(Ctrl+S, Mac은 ⌘S) 마지막 셀을 실행하세요. 저장된 파일을 새 프로세스에서 처음부터 실행해 점수를 보여 주고,
제출할 파일을 만듭니다. 이미 고치거나 지운 셀 덕분에 우연히 돌아가던 코드가 여기서 드러납니다. 터미널에서 `labkit submit lab01.ipynb`를 실행해도 같습니다.
"""

# %% tags=["demo"]
lab.submit()
