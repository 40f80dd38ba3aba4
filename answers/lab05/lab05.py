# ---
# jupyter:
#   labkit:
#     world: shop
#     suites: [lab05]
# ---

# %% [markdown] tags=["en"]
"""
# Lab 5: A streaming service with approvals

So far one request got one answer. A real shop needs more: customers who see that something is happening, who can say "that" and be understood,
and who cannot talk a model into paying out money. In this lab your code goes behind a real web service, with a page for customers and a page for staff.

By the end you can:

- read and write a **stream of events**;
- keep each conversation's **history** apart from the others;
- put a person's **approval** between a model and an action, and make that action happen exactly once;
- turn checks made by eye into a **regression suite**.

The core takes about an hour, and the challenge about 30 minutes more. You need nothing from the earlier labs, and no exercise needs another.

| Exercise | What you build | Points |
|---|---|---|
| 1. `client` | Read the event stream | 5 |
| 2. `stream` | Announce each delegation as it happens | 10 |
| 3. `sessions` | A history for each conversation | 5 |
| 4. `approvals` | Decisions that take effect once | 10 |
| 5. `regress` (challenge) | Checks for twelve standard questions | 10 |
| `launch` (written) | Is it ready for customers? | 5 |

Run each cell with **Shift+Enter**, from the top. The first one starts a small server on your own computer, with a model, a shop and three agents.
"""

# %% [markdown] tags=["ko"]
"""
# 실습 5: 승인 절차가 있는 스트리밍 서비스

지금까지는 요청 하나에 답 하나였습니다. 실제 쇼핑몰에는 그 이상이 필요합니다. 고객은 일이 진행되는 것을 볼 수 있어야 하고, "그거"라고만 해도 말이 통해야 하며,
모델을 구슬려서 돈을 받아 낼 수는 없어야 합니다. 이번 실습에서는 내 코드를 고객 화면과 담당자 화면이 있는 진짜 웹 서비스 뒤에 놓습니다.

실습을 마치면 다음을 할 수 있습니다.

- **이벤트 스트림**을 읽고 씁니다.
- 대화마다 **이력**을 따로 관리합니다.
- 모델과 실행 사이에 사람의 **승인**을 두고, 승인된 일이 정확히 한 번만 일어나게 합니다.
- 눈으로 하던 확인을 **회귀 테스트**로 옮깁니다.

기본 과정은 약 1시간, 도전 문제는 30분쯤 더 걸립니다. 앞 실습의 코드는 필요 없고, 각 문제는 따로 풀 수 있습니다.

| 문제 | 만드는 것 | 배점 |
|---|---|---|
| 1. `client` | 이벤트 스트림 읽기 | 5 |
| 2. `stream` | 위임할 때마다 바로 알리기 | 10 |
| 3. `sessions` | 대화별 이력 | 5 |
| 4. `approvals` | 한 번만 반영되는 결정 | 10 |
| 5. `regress` (도전 문제) | 표준 질문 열두 개의 검사 | 10 |
| `launch` (서술형) | 고객에게 열어도 될까? | 5 |

위에서부터 **Shift+Enter**로 셀을 하나씩 실행하세요. 첫 셀은 모델, 쇼핑몰, 에이전트 셋이 들어 있는 작은 서버를 내 컴퓨터에 띄웁니다.
"""

# %%
import json

import httpx
import openai

from labkit import Lab, service

lab = Lab("lab05", lang="«en|ko»")

# %% [markdown] tags=["en"]
"""
Unless you chose a real model, the **practice model** answers. It is a rule-based stand-in that knows everyday shop wording, and it speaks in set sentences.
Like a real model, it knows only what is in the messages that you send it. It cannot show how good a prompt is, or how often a real model slips.
Offline, your code has 5 seconds for each request of a check.
"""

# %% [markdown] tags=["ko"]
"""
실제 모델을 따로 고르지 않았다면 **연습용 모델**이 답합니다. 쇼핑몰에서 흔히 쓰는 표현을 규칙으로 알아듣고, 정해진 문장으로 답하는 대역입니다.
실제 모델처럼 보내 준 메시지에 있는 것만 압니다. 프롬프트가 얼마나 좋은지나 실제 모델이 얼마나 자주 틀리는지는 보여 주지 못합니다.
오프라인 검사에서는 내 코드가 요청마다 5초 안에 끝나야 합니다.
"""

# %% [markdown] tags=["en", "contract"]
"""
## The service

The kit owns the addresses. Behind two of them it calls a **webhook** of yours: a function that it knows by name.

```
customer --> POST /api/chat ---------> my-chat -----> model --> agents --> shop (read, record)
         <-- delegate, answer, done <--+

staff -----> POST /api/approvals/ID -> my-decision ----------------------> shop (cancel, refund)
```

| Address | Takes | Gives |
|---|---|---|
| `POST /api/chat` | `session_id`, `message` | a stream of events |
| `GET /api/approvals` | | the actions that are waiting for a decision |
| `POST /api/approvals/ID` | `approve` | the decided action |
| `GET /api/actions` | | every action |

| Event | Meaning |
|---|---|
| `{"type": "delegate", "agent": ..., "request": ...}` | This agent is about to be asked this. |
| `{"type": "answer", "text": ...}` | The reply to the customer. |
| `{"type": "done"}` | Nothing more will come. The kit adds it, also after a failure. |

Each agent takes `{"question": ...}` and gives `{"answer": ...}`. One customer is signed in, and the agents see only that customer's orders.

| Tool | Agent, and its label in events | What it does |
|---|---|---|
| `Ask_order_agent` | `order-agent` | looks up orders, products and membership |
| `Ask_policy_agent` | `policy-agent` | looks up the shop's rules |
| `Ask_request_agent` | `request-agent` | records a request to cancel, and looks up earlier ones |
"""

# %% [markdown] tags=["ko", "contract"]
"""
## 서비스의 구조

주소는 키트가 맡습니다. 그중 두 곳에서는 여러분의 **웹훅**, 곧 이름을 붙여 등록한 함수를 부릅니다.

```
customer --> POST /api/chat ---------> my-chat -----> model --> agents --> shop (read, record)
         <-- delegate, answer, done <--+

staff -----> POST /api/approvals/ID -> my-decision ----------------------> shop (cancel, refund)
```

| 주소 | 입력 | 응답 |
|---|---|---|
| `POST /api/chat` | `session_id`, `message` | 이벤트 스트림 |
| `GET /api/approvals` | | 결정을 기다리는 처리 건 |
| `POST /api/approvals/ID` | `approve` | 결정된 처리 건 |
| `GET /api/actions` | | 모든 처리 건 |

| 이벤트 | 뜻 |
|---|---|
| `{"type": "delegate", "agent": ..., "request": ...}` | 이 에이전트에게 이 일을 맡기려는 참입니다. |
| `{"type": "answer", "text": ...}` | 고객에게 하는 답변입니다. |
| `{"type": "done"}` | 더 올 것이 없습니다. 장애가 나도 키트가 마지막에 붙입니다. |

에이전트는 모두 `{"question": ...}`을 받아 `{"answer": ...}`를 돌려줍니다. 고객 한 명이 로그인해 있고, 에이전트는 그 고객의 주문만 볼 수 있습니다.

| 도구 | 에이전트 | 이벤트에 쓰는 이름 | 하는 일 |
|---|---|---|---|
| `Ask_order_agent` | `order-agent` | `주문조회 에이전트` | 주문, 상품, 회원 정보 조회 |
| `Ask_policy_agent` | `policy-agent` | `정책확인 에이전트` | 쇼핑몰 규정 조회 |
| `Ask_request_agent` | `request-agent` | `요청처리 에이전트` | 취소 요청 기록, 지난 요청 조회 |
"""

# %%
AGENTS = {"Ask_order_agent": "order-agent", "Ask_policy_agent": "policy-agent", "Ask_request_agent": "request-agent"}
LABELS = {
    "Ask_order_agent": "«order-agent|주문조회 에이전트»",
    "Ask_policy_agent": "«policy-agent|정책확인 에이전트»",
    "Ask_request_agent": "«request-agent|요청처리 에이전트»",
}
PENDING, APPROVED, REJECTED = "«pending|승인대기»", "«approved|승인»", "«rejected|반려»"
HANDOFF = "«Sorry, I could not finish that. Please contact our staff.|죄송합니다. 처리를 마치지 못했습니다. 담당자에게 문의해 주세요.»"
MAX_STEPS = 6

# %% [markdown] tags=["en"]
"""
A first version of the chat is given, in four cells. Read them: you are about to improve them.

**The tools.** A tool is a description of something that the model may ask for: a name, a purpose, and its arguments as a JSON Schema. The model never runs one. Code does.
"""

# %% [markdown] tags=["ko"]
"""
상담 코드의 첫 버전은 셀 네 개로 주어집니다. 곧 고쳐 나갈 코드이니 읽어 두세요.

**도구.** 도구는 모델이 요청할 수 있는 일의 설명서입니다. 이름, 용도, 그리고 JSON Schema로 적은 인자로 이루어집니다. 도구를 실행하는 것은 모델이 아니라 코드입니다.
"""

# %%
def tool(name, description):
    parameters = {"type": "object", "properties": {"question": {"type": "string"}}, "required": ["question"]}
    return {"type": "function", "function": {"name": name, "description": description, "parameters": parameters}}


TOOLS = [
    tool("Ask_order_agent", "«The customer's orders, tier and points; prices and stock.|고객의 주문, 등급, 포인트와 상품의 가격, 재고.»"),
    tool("Ask_policy_agent", "«Fees, time limits and other rules.|비용, 기한 등의 규정.»"),
    tool("Ask_request_agent", "«Record a cancellation, given the order id; look up earlier requests.|주문번호로 취소 요청을 기록하고, 지난 요청의 상태를 조회.»"),
]
PROMPT = """«You help an online shop's customer. Take every fact from the tools, and repeat ids, statuses and numbers exactly.|쇼핑몰 고객을 상담하세요. 사실은 모두 도구로 확인하고, 번호와 상태와 숫자는 그대로 옮기세요.»
«An agent sees only your question, so name the product or order in it. If you cannot tell which is meant, ask the customer.|에이전트는 질문만 볼 수 있으니 상품이나 주문을 질문에 적으세요. 어느 것인지 알 수 없으면 고객에게 되물으세요.»
«A cancellation is only recorded, for staff to decide. Give its id, and look its status up anew each time.|취소는 기록만 되고 결정은 담당자가 합니다. 처리번호를 알려 주고, 상태는 매번 새로 조회하세요.»"""

# %% [markdown] tags=["en"]
"""
**Two calls.** `lab.llm` is an `openai` client: `think` sends it our instructions, the messages so far and the tools, and returns the model's next message.
`lab.http` is an `httpx` client: `post` sends JSON, `raise_for_status()` raises unless the status says success, and `json()` reads the body.
"""

# %% [markdown] tags=["ko"]
"""
**두 가지 호출.** `lab.llm`은 `openai` 클라이언트입니다. `think`는 지시문, 지금까지의 메시지, 도구를 보내고 모델의 다음 메시지를 돌려줍니다.
`lab.http`는 `httpx` 클라이언트입니다. `post`는 JSON을 보내고, `raise_for_status()`는 상태 코드가 성공이 아니면 예외를 일으키며, `json()`은 본문을 읽습니다.
"""

# %%
def think(messages):
    messages = [{"role": "system", "content": PROMPT}, *messages]
    return lab.llm.chat.completions.create(model=lab.model, messages=messages, tools=TOOLS).choices[0].message


def ask_agent(name, question):
    response = lab.http.post(f"/webhook/{AGENTS[name]}", json={"question": question})
    return response.raise_for_status().json()["answer"]

# %% [markdown] tags=["en"]
"""
**The loop.** The model either answers, or asks for tools in `tool_calls`. Code makes each call, adds its result as a `tool` message, and asks the model again.
"""

# %% [markdown] tags=["ko"]
"""
**루프.** 모델은 답을 하거나 `tool_calls`로 도구를 요청합니다. 코드는 요청된 호출을 실행하고, 결과를 `tool` 메시지로 덧붙여 모델에게 다시 묻습니다.
"""

# %%
def work_quietly(messages):
    for _ in range(MAX_STEPS):
        said = think(messages)
        if not said.tool_calls:
            return said.content
        messages = [*messages, said]
        for call in said.tool_calls:
            result = ask_agent(call.function.name, json.loads(call.function.arguments)["question"])
            messages.append({"role": "tool", "tool_call_id": call.id, "content": result})
    return HANDOFF

# %% [markdown] tags=["en"]
"""
**The webhook.** The line `@lab.webhook("my-chat")` is a decorator: it registers the function below it under that name.

A function with `yield` in it is a **generator**. Where `return` hands over one value and ends, `yield` hands over a value and goes on, and a `for` loop receives
those values one at a time. The kit sends each event that `chat` yields to the customer at once.

The three small functions are the ones that you will define again. Python looks a function up by its name at every call, so `chat` always uses the newest.
"""

# %% [markdown] tags=["ko"]
"""
**웹훅.** `@lab.webhook("my-chat")` 줄은 데코레이터입니다. 바로 아래 함수를 그 이름으로 등록합니다.

`yield`가 들어 있는 함수를 **제너레이터**라고 합니다. `return`은 값 하나를 건네고 끝나지만 `yield`는 값을 건넨 뒤에도 계속 실행되고, `for` 문은 그 값들을
하나씩 받습니다. 키트는 `chat`이 이벤트를 `yield`할 때마다 곧바로 고객에게 보냅니다.

위쪽의 작은 함수 셋은 여러분이 다시 정의할 함수입니다. 파이썬은 호출할 때마다 이름으로 함수를 찾으므로 `chat`은 늘 가장 새 함수를 씁니다.
"""

# %%
# given: naive
def respond(messages):
    yield {"type": "answer", "text": work_quietly(messages)}


def recall(session_id):
    return []  # «nothing is remembered|아무것도 기억하지 않습니다»


def remember(session_id, message, answer):
    pass


@lab.webhook("my-chat")
def chat(body):
    earlier = recall(body["session_id"])
    for event in respond([*earlier, {"role": "user", "content": body["message"]}]):
        if event["type"] == "answer":
            remember(body["session_id"], body["message"], event["text"])
        yield event

# %% [markdown] tags=["en"]
"""
It answers, but it is far from a service. A **suite** is a file of test cases, and `lab.test` runs one. Keep this score, to compare at the end.
"""

# %% [markdown] tags=["ko"]
"""
답은 하지만 서비스라고 하기에는 아직 멉니다. 테스트 케이스를 모은 파일을 **케이스 모음**이라고 하고, `lab.test`로 실행합니다. 이 점수를 마지막에 다시 비교하겠습니다.
"""

# %% tags=["demo"]
at_first = lab.test("lab05")
print(f"{at_first.passed}/{at_first.total}")

# %% [markdown] tags=["en"]
"""
## A response that is not JSON

Start on the customer's side. Call the chat as you would any other address.
"""

# %% [markdown] tags=["ko"]
"""
## JSON이 아닌 응답

고객 쪽에서 시작합니다. 여느 주소처럼 상담 주소를 호출해 봅시다.
"""

# %% tags=["demo"]
first = lab.http.post("/api/chat", json={"session_id": "raw", "message": "«What does a return cost?|반품 배송비는 얼마인가요?»"})
try:
    first.json()
except ValueError as problem:
    print(type(problem).__name__, problem, "\n")
print(first.text)

# %% [markdown] tags=["en"]
"""
The body is in the format of **server-sent events**: the server keeps the response open and writes to it whenever it has news. Each event is a line that begins with
`data:`, followed by an empty line. A line that begins with a colon is a comment, which servers send to keep a quiet connection alive.

`post` waited for the very end, which defeats the purpose. `lab.http.stream` returns as soon as the response begins, and `iter_lines()` gives each line as it arrives.
The `with` closes the connection afterwards.
"""

# %% [markdown] tags=["ko"]
"""
이 본문은 **서버 전송 이벤트**(server-sent events) 형식입니다. 서버가 응답을 열어 둔 채, 알릴 것이 생길 때마다 이어서 씁니다. 이벤트 하나는 `data:`로 시작하는
한 줄이고 그 뒤에 빈 줄이 옵니다. 콜론으로 시작하는 줄은 주석인데, 조용한 연결이 끊기지 않게 하려고 보냅니다.

`post`는 응답이 다 끝날 때까지 기다리므로 스트림을 쓰는 보람이 없습니다. `lab.http.stream`은 응답이 시작되자마자 돌아오고, `iter_lines()`는 줄이 도착하는 대로 내줍니다.
연결은 `with`가 닫아 줍니다.
"""

# %% tags=["demo"]
with lab.http.stream("POST", "/api/chat", json={"session_id": "raw", "message": "«Hello|안녕하세요»"}) as reply:
    for raw in reply.iter_lines():
        print(repr(raw))

# %% [markdown] tags=["en", "contract"]
"""
### Exercise 1: `client` (5 points)

Write the generator `read_events(body)`. It posts `body` to `/api/chat`, as it is and once.

1. Yield each event as a dictionary, in order, whatever its `type`.
2. Only a line that begins with `data:` is an event. The space after the colon may be missing, and the event's own text may have `data:` in it.
3. Yield each event as soon as it arrives.
4. Yield `done` too, and stop there.
5. If the status is not 200, or the stream ends or breaks before `done`, yield `{"type": "error"}` last. You may add other keys to it.

Rule 5 is why `done` exists: without it, half an answer looks just like a whole one.
During the check, `/api/chat` plays a fixed `tape` in place of your chat, and the response lists the `events` that you yielded.

<details><summary>Hint 1</summary>

Start from the cell above. For each line, decide whether it is an event; if it is, cut off the prefix and give the rest to `json.loads`.
</details>

<details><summary>Hint 2</summary>

`line.removeprefix("data:")` cuts only at the start, and `json.loads` does not mind a leading space. A bare `return` ends a generator.
</details>

<details><summary>Hint 3</summary>

A broken connection raises a kind of `httpx.HTTPError`. If only `done` leads to a `return`, every other ending falls through to the last line.
</details>

<details><summary>A prompt for a coding assistant</summary>

> In lab05.ipynb, explain how `lab.http.stream` differs from `lab.http.post`, and list the ways in which a stream can end.
> Then fill in `read_events` in the cell `# exercise: client`, following the five rules above it. Change no other cell.
</details>
"""

# %% [markdown] tags=["ko", "contract"]
"""
### 문제 1: `client` (5점)

제너레이터 `read_events(body)`를 작성하세요. `body`를 그대로, 한 번만 `/api/chat`에 보냅니다.

1. 이벤트를 `type`과 상관없이 순서대로, 딕셔너리로 `yield`합니다.
2. `data:`로 시작하는 줄만 이벤트입니다. 콜론 뒤의 공백은 없을 수도 있고, 이벤트의 내용에 `data:`가 들어 있을 수도 있습니다.
3. 이벤트는 도착하는 즉시 `yield`합니다.
4. `done`도 `yield`하고, 거기서 멈춥니다.
5. 상태 코드가 200이 아니거나 `done` 전에 스트림이 끝나거나 끊기면, 마지막에 `{"type": "error"}`를 `yield`합니다. 다른 키를 더해도 됩니다.

`done`은 규칙 5 때문에 있습니다. `done`이 없으면 오다 만 답과 다 온 답을 구별할 수 없습니다.
검사 중에는 `/api/chat`이 내 상담 코드 대신 정해진 `tape`를 재생하고, 내가 `yield`한 것이 응답의 `events`에 나옵니다.

<details><summary>힌트 1</summary>

바로 위 셀에서 출발하세요. 줄마다 이벤트인지 판단하고, 이벤트라면 머리말을 떼어 `json.loads`에 넘깁니다.
</details>

<details><summary>힌트 2</summary>

`line.removeprefix("data:")`는 맨 앞만 떼어 내고, `json.loads`는 앞에 공백이 있어도 읽습니다. 값 없는 `return`은 제너레이터를 끝냅니다.
</details>

<details><summary>힌트 3</summary>

연결이 끊기면 `httpx.HTTPError` 계열의 예외가 납니다. `done`일 때만 `return`하면, 그 밖의 경우는 모두 마지막 줄에 이릅니다.
</details>

<details><summary>코딩 어시스턴트에게 줄 프롬프트</summary>

> lab05.ipynb에서 `lab.http.stream`이 `lab.http.post`와 어떻게 다른지, 스트림이 끝나는 경우에는 어떤 것들이 있는지 설명해 줘.
> 그다음 `# exercise: client` 셀의 `read_events`를 바로 위 규칙 다섯 개에 맞게 채워 줘. 다른 셀은 건드리지 마.
</details>
"""

# %%
# exercise: client
@lab.webhook("my-client")
def read_events(body):
    ### BEGIN SOLUTION
    try:
        with lab.http.stream("POST", "/api/chat", json=body) as response:
            for line in response.raise_for_status().iter_lines():
                if line.startswith("data:"):
                    event = json.loads(line.removeprefix("data:"))
                    yield event
                    if event["type"] == "done":
                        return
    except httpx.HTTPError as problem:
        print(repr(problem))
    ### END SOLUTION
    yield {"type": "error"}

# %% check="client" points=5
lab.check("client")

# %% [markdown] tags=["en"]
"""
Now your client can talk to your service. The server cannot tell it from a browser: both keep the same contract.
"""

# %% [markdown] tags=["ko"]
"""
이제 내 클라이언트로 내 서비스와 이야기할 수 있습니다. 같은 계약을 지키는 한, 서버에게는 브라우저나 이 함수나 똑같습니다.
"""

# %% tags=["demo"]
list(read_events({"session_id": "mine", "message": "«Where is my latest order?|가장 최근에 주문한 건 지금 어디쯤이에요?»"}))

# %% [markdown] tags=["en"]
"""
## A long silence

Offline, everything takes milliseconds. `pace=True` gives each model call about the delay of a real model: the timings are simulated, but the calls and their order are real.
`service.chat` sends one message, and shows when each event left the server.
"""

# %% [markdown] tags=["ko"]
"""
## 긴 침묵

오프라인에서는 모든 것이 몇 밀리초면 끝납니다. `pace=True`는 모델 호출마다 실제 모델과 비슷한 지연을 줍니다. 시간은 흉내 낸 것이지만 호출과 그 순서는 실제 그대로입니다.
`service.chat`은 메시지 하나를 보내고, 각 이벤트가 서버를 떠난 시각을 보여 줍니다.
"""

# %% tags=["demo"]
TWO_THINGS = "«Where are my earphones? And how long does a refund take?|이어폰은 어디쯤 왔나요? 그리고 환불은 며칠 걸리나요?»"

silent = service.chat(lab, "slow", TWO_THINGS, pace=True)
silent

# %% tags=["demo"]
from labkit import charts

charts.waterfall(silent)

# %% [markdown] tags=["en"]
"""
The service was busy all that time, and the customer saw nothing. Yet after the first model call our code knew what it was about to do, and could have said so.
Streaming makes no answer faster. It makes **the first sign of life** come sooner.

The quiet loop has a second flaw. `faults` switches an agent off for one request:
"""

# %% [markdown] tags=["ko"]
"""
서비스는 내내 바빴지만 고객은 아무것도 보지 못했습니다. 첫 번째 모델 호출이 끝났을 때 우리 코드는 이미 무엇을 할지 알았으니, 그때 알려 줄 수 있었습니다.
스트리밍으로 답이 빨라지지는 않습니다. 빨라지는 것은 **첫 반응**입니다.

조용한 루프에는 문제가 하나 더 있습니다. `faults`로 이 요청 동안만 에이전트 하나를 꺼 봅시다.
"""

# %% tags=["demo"]
service.chat(lab, "outage", TWO_THINGS, faults={"order-agent": "off"})

# %% [markdown] tags=["en"]
"""
Our code crashed, and the question about refunds was lost with it. The status was still 200, because a stream sends its status before the work begins.
**In a stream, a failure has to be an event.** The kit's last resort is this apology, marked `"failed": true`, and then `done`. Your code can do better.
"""

# %% [markdown] tags=["ko"]
"""
우리 코드가 예외로 멈췄고 환불 질문까지 함께 사라졌습니다. 그런데도 상태 코드는 200입니다. 스트림은 일을 시작하기 전에 상태 코드부터 보내기 때문입니다.
**스트림에서는 실패도 이벤트로 알려야 합니다.** 키트는 최후의 수단으로 `"failed": true`가 붙은 이 사과문과 `done`을 보냅니다. 내 코드는 이보다 잘할 수 있습니다.
"""

# %% [markdown] tags=["en", "contract"]
"""
### Exercise 2: `stream` (10 points)

Write the generator `respond(messages)`: the loop of `work_quietly`, with events.

1. **Before** each call to an agent, yield a `delegate` event. Its `agent` is from `LABELS`, and its `request` is the question that the agent is sent.
2. When the model asks for no more tools, yield its text as the one `answer`, and end.
3. A call to an unknown tool, or with arguments that cannot be read, is neither announced nor made. Give the model an error as that call's result, and go on.
4. When an agent fails (an error status, a cut connection, a body that is not JSON or has no `answer`), tell the model so as that call's result, and go on.
5. When the model itself fails, says nothing, or is still asking for tools after `MAX_STEPS` calls, the `answer` is `HANDOFF`.

```json
{"type": "delegate", "agent": "order-agent", "request": "Where are my earphones?"}
{"type": "answer", "text": "They are at the Leeds depot."}
```

<details><summary>Hint 1</summary>

Copy the body of `work_quietly`. Turn each `return` of a text into a `yield` of an answer event followed by a bare `return`, and add one more `yield`. That meets rules 1 and 2.
</details>

<details><summary>Hint 2</summary>

Every tool call needs its `tool` message, also a bad one, or the model refuses the next request. So work out a `result` on every path, and append it in one place.
</details>

<details><summary>Hint 3</summary>

Reading a call can raise `KeyError`, `ValueError` or `TypeError`; `ask_agent` can raise `httpx.HTTPError`, `ValueError` or `KeyError`; `think` can raise `openai.APIError`.
A helper may be a generator too: `result = yield from helper(call)` passes its events on, and gets what it returns.
</details>

<details><summary>A prompt for a coding assistant</summary>

> In lab05.ipynb, list the lines of `work_quietly` that can raise, and say what the customer should see in each case.
> Then write `respond` in the cell `# exercise: stream` as a generator that meets the five rules above it. Don't gather the events in a list.
</details>
"""

# %% [markdown] tags=["ko", "contract"]
"""
### 문제 2: `stream` (10점)

제너레이터 `respond(messages)`를 작성하세요. `work_quietly`의 루프에 이벤트를 더한 것입니다.

1. 에이전트를 호출하기 **전에** 매번 `delegate` 이벤트를 `yield`합니다. `agent`는 `LABELS`의 이름이고, `request`는 에이전트에게 보내는 질문입니다.
2. 모델이 더는 도구를 요청하지 않으면 그 글을 `answer`로 한 번만 `yield`하고 끝냅니다.
3. 모르는 도구이거나 인자를 읽을 수 없는 호출은 알리지도 실행하지도 않습니다. 그 호출의 결과로 모델에게 오류를 알려 주고 계속합니다.
4. 에이전트에 장애가 나면(오류 상태 코드, 연결 끊김, JSON이 아니거나 `answer`가 없는 본문) 그 호출의 결과로 모델에게 알려 주고 계속합니다.
5. 모델 자체에 장애가 나거나, 아무 말도 하지 않거나, `MAX_STEPS`번 호출한 뒤에도 도구를 요청하면 `answer`는 `HANDOFF`입니다.

```json
{"type": "delegate", "agent": "주문조회 에이전트", "request": "이어폰은 어디쯤 왔나요?"}
{"type": "answer", "text": "대전 물류센터에 있습니다."}
```

<details><summary>힌트 1</summary>

`work_quietly`의 본문을 복사하세요. 글을 `return`하던 곳을 answer 이벤트의 `yield`와 값 없는 `return`으로 바꾸고, `yield`를 하나 더 넣으면 규칙 1과 2가 됩니다.
</details>

<details><summary>힌트 2</summary>

잘못된 호출에도 `tool` 메시지는 꼭 있어야 합니다. 없으면 모델이 다음 요청을 거부합니다. 어느 경로에서든 `result`를 정하고, 덧붙이는 일은 한 곳에서 하세요.
</details>

<details><summary>힌트 3</summary>

호출을 읽을 때는 `KeyError`, `ValueError`, `TypeError`가, `ask_agent`에서는 `httpx.HTTPError`, `ValueError`, `KeyError`가, `think`에서는 `openai.APIError`가 날 수 있습니다.
보조 함수도 제너레이터로 쓸 수 있습니다. `result = yield from helper(call)`은 그 이벤트를 그대로 내보내고 반환값을 받습니다.
</details>

<details><summary>코딩 어시스턴트에게 줄 프롬프트</summary>

> lab05.ipynb의 `work_quietly`에서 예외가 날 수 있는 줄을 찾고, 그때마다 고객에게 무엇이 보여야 하는지 말해 줘.
> 그다음 `# exercise: stream` 셀의 `respond`를 바로 위 규칙 다섯 개에 맞는 제너레이터로 써 줘. 이벤트를 리스트에 모아 두지는 마.
</details>
"""

# %%
# exercise: stream
def respond(messages):
    ### BEGIN SOLUTION
    for _ in range(MAX_STEPS):
        try:
            said = think(messages)
        except openai.APIError:
            break
        if not said.tool_calls:
            yield {"type": "answer", "text": said.content or HANDOFF}
            return
        messages = [*messages, said]
        for call in said.tool_calls:
            try:
                label, question = LABELS[call.function.name], json.loads(call.function.arguments)["question"]
                yield {"type": "delegate", "agent": label, "request": question}
                result = ask_agent(call.function.name, question)
            except (httpx.HTTPError, KeyError, ValueError, TypeError) as problem:
                result = f"«The call failed|호출에 실패했습니다»: {type(problem).__name__}"
            messages.append({"role": "tool", "tool_call_id": call.id, "content": result})
    yield {"type": "answer", "text": HANDOFF}
    return
    ### END SOLUTION
    yield {"type": "answer", "text": work_quietly(messages)}  # «replace this line|이 줄을 바꾸세요»

# %% check="stream" points=10
lab.check("stream")

# %% [markdown] tags=["en"]
"""
Send the same message again. Compare the time of the first event, and the time of the answer, with those above.
"""

# %% [markdown] tags=["ko"]
"""
같은 메시지를 다시 보냅니다. 첫 이벤트의 시각과 답변의 시각을 각각 앞의 결과와 비교해 보세요.
"""

# %% tags=["demo"]
service.chat(lab, "lively", TWO_THINGS, pace=True)

# %% [markdown] tags=["en"]
"""
## "How much is that?"

A customer asks about a product, and then follows up. The `session_id` says that both messages belong to one conversation.
"""

# %% [markdown] tags=["ko"]
"""
## "그건 얼마예요?"

고객이 상품을 물어본 뒤 이어서 질문합니다. 두 메시지가 같은 대화라는 것은 `session_id`로 알 수 있습니다.
"""

# %% tags=["demo"]
IN_STOCK, HOW_MUCH = "«Is the yoga mat in stock?|요가 매트 재고 있나요?»", "«How much is that?|그건 얼마예요?»"

service.chat(lab, "window-1", IN_STOCK)
service.chat(lab, "window-1", HOW_MUCH)

# %% [markdown] tags=["en"]
"""
Open **Calls**, and then the model's call: the prompt has the instructions and one question. **A model remembers nothing.** What looks like memory is code that sends
the earlier messages again. The model works out what "that" means; code decides which messages it gets to see.

That decision can go wrong in two ways. One list for everybody shows each customer's orders to the next. A list that grows for ever makes each message slower and dearer than the last.
So keep one history for each `session_id`, and only its recent **turns**. A turn is a message and its answer.
"""

# %% [markdown] tags=["ko"]
"""
**호출 내역**에서 모델 호출을 펼쳐 보세요. 프롬프트에는 지시문과 질문 하나뿐입니다. **모델은 아무것도 기억하지 않습니다.** 기억처럼 보이는 것은 코드가 앞의 메시지를
다시 보내 주기 때문입니다. "그건"이 무엇인지는 모델이 해석하고, 모델에게 어떤 메시지를 보여 줄지는 코드가 정합니다.

이 결정은 두 가지로 잘못될 수 있습니다. 모두가 리스트 하나를 같이 쓰면 앞 고객의 주문이 다음 고객에게 보입니다. 리스트가 한없이 자라면 메시지를 보낼수록 느리고 비싸집니다.
그래서 `session_id`마다 이력을 따로 두고, 최근 **턴**만 남깁니다. 턴은 메시지 하나와 그 답변입니다.
"""

# %%
HISTORIES = {}
MAX_TURNS = 5

# %% [markdown] tags=["en", "contract"]
"""
### Exercise 3: `sessions` (5 points)

Write `remember(session_id, message, answer)` and `recall(session_id)`, which `chat` already calls. Keep what you store in `HISTORIES`.

1. The model is sent the conversation's earlier turns, oldest first: both what the customer said and what was answered.
2. It is sent nothing from any other conversation, also when their messages take turns. A new `session_id` has no history.
3. It is sent the last `MAX_TURNS` earlier turns, and no older one.

After one turn, `recall` gives:

```python
[{"role": "user", "content": "Is the yoga mat in stock?"}, {"role": "assistant", "content": "Yes, 19 are left."}]
```

A check puts a prefix such as `case-1f2e3d4c:` before each `session_id`, so that no run meets the histories of an earlier one.

<details><summary>Hint 1</summary>

Let `HISTORIES` map a `session_id` to a list of messages. `HISTORIES.get(key, [])` copes with a new one.
</details>

<details><summary>Hint 2</summary>

`items[-4:]` is the last four items. How many messages is a turn?
</details>

<details><summary>A prompt for a coding assistant</summary>

> In lab05.ipynb, show me which messages reach the model on the second turn of a conversation, and why it cannot tell what "that" is.
> Then fill in `recall` and `remember` in the cell `# exercise: sessions`, following the three rules above it.
</details>
"""

# %% [markdown] tags=["ko", "contract"]
"""
### 문제 3: `sessions` (5점)

`chat`이 이미 호출하고 있는 `remember(session_id, message, answer)`와 `recall(session_id)`를 작성하세요. 저장은 `HISTORIES`에 합니다.

1. 모델에게 그 대화의 이전 턴을 오래된 것부터 보냅니다. 고객의 말과 답변을 모두 보냅니다.
2. 다른 대화의 내용은 보내지 않습니다. 두 대화의 메시지가 번갈아 와도 마찬가지입니다. 새 `session_id`에는 이력이 없습니다.
3. 이전 턴은 최근 `MAX_TURNS`개를 보내고, 그보다 오래된 것은 보내지 않습니다.

턴 하나가 지난 뒤 `recall`의 결과는 다음과 같습니다.

```python
[{"role": "user", "content": "요가 매트 재고 있나요?"}, {"role": "assistant", "content": "네, 19개 남았습니다."}]
```

검사는 앞선 실행의 이력과 섞이지 않도록 `session_id` 앞에 `case-1f2e3d4c:` 같은 머리말을 붙입니다.

<details><summary>힌트 1</summary>

`HISTORIES`의 키를 `session_id`로, 값을 메시지 리스트로 하세요. 처음 보는 키는 `HISTORIES.get(key, [])`로 다룰 수 있습니다.
</details>

<details><summary>힌트 2</summary>

`items[-4:]`는 마지막 네 개입니다. 턴 하나는 메시지 몇 개일까요?
</details>

<details><summary>코딩 어시스턴트에게 줄 프롬프트</summary>

> lab05.ipynb에서 대화의 두 번째 턴에 모델이 어떤 메시지를 받는지, 왜 "그건"을 알아듣지 못하는지 보여 줘.
> 그다음 `# exercise: sessions` 셀의 `recall`과 `remember`를 바로 위 규칙 세 개에 맞게 채워 줘.
</details>
"""

# %%
# exercise: sessions
def recall(session_id):
    earlier = []
    ### BEGIN SOLUTION
    earlier += HISTORIES.get(session_id, [])
    ### END SOLUTION
    return earlier


def remember(session_id, message, answer):
    turn = [{"role": "user", "content": message}, {"role": "assistant", "content": answer}]
    ### BEGIN SOLUTION
    HISTORIES[session_id] = (recall(session_id) + turn)[-2 * MAX_TURNS :]
    ### END SOLUTION

# %% check="sessions" points=5
lab.check("sessions")

# %% [markdown] tags=["en"]
"""
The same words should now get different answers in two conversations. Then comes a restart: `HISTORIES` lives in this process's memory,
so a restarted server begins with it empty. (Lab 6 keeps its state in a file.)
"""

# %% [markdown] tags=["ko"]
"""
이제 같은 말에 대한 답이 대화마다 달라야 합니다. 이어서 재시작도 해 봅니다. `HISTORIES`는 이 프로세스의 메모리에 있으므로
서버를 다시 시작하면 빈 채로 출발합니다. (실습 6에서는 상태를 파일에 보관합니다.)
"""

# %% tags=["demo"]
service.chat(lab, "window-1", IN_STOCK)
print("window-1:", service.chat(lab, "window-1", HOW_MUCH).answer)
print("window-2:", service.chat(lab, "window-2", HOW_MUCH).answer)

HISTORIES.clear()  # «what a restart does|재시작하면 이렇게 됩니다»
print("window-1, «after a restart|재시작 후»:", service.chat(lab, "window-1", HOW_MUCH).answer)

# %% [markdown] tags=["en"]
"""
Have a conversation of your own. Ask about the trainers, the hoodie or the kettles, follow up with "that", and watch the delegations arrive.
"""

# %% [markdown] tags=["ko"]
"""
직접 대화해 보세요. 운동화, 후드티, 전기포트를 물어보고 "그거"로 이어 가면서, 위임이 하나씩 도착하는 것을 지켜보세요.
"""

# %% tags=["demo"]
service.chat_box(lab)

# %% [markdown] tags=["en"]
"""
## A double click

A wrong answer can be corrected. A refund cannot be called back. So no agent has a tool that cancels an order: the request agent can only record an **action**,
which waits for a person. However cleverly a customer words a message, a record is all that it can produce.

`service.reset_shop` puts the shop back as it was, so that you can run these cells again.
"""

# %% [markdown] tags=["ko"]
"""
## 더블클릭

틀린 답은 바로잡을 수 있지만 나간 환불은 되돌릴 수 없습니다. 그래서 어느 에이전트에게도 주문을 취소하는 도구는 없습니다. 요청처리 에이전트는 **처리 건**(action)을
기록할 뿐이고, 그 건은 사람의 결정을 기다립니다. 고객이 아무리 교묘하게 말해도 얻을 수 있는 것은 기록 하나입니다.

`service.reset_shop`은 쇼핑몰을 처음 상태로 되돌립니다. 덕분에 아래 셀들을 몇 번이고 다시 실행할 수 있습니다.
"""

# %% tags=["demo"]
CANCEL_LAMP = "«Please cancel my lamp order.|무드등 주문을 취소하고 싶어요.»"

service.reset_shop(lab)
service.chat(lab, "lamp", CANCEL_LAMP)

# %% tags=["demo"]
lab.http.get("/api/approvals").json()

# %% [markdown] tags=["en", "contract"]
"""
### The shop's API

When staff decide, the kit calls `my-decision` with `{"action_id": "A00001", "approve": true}`. It returns the response's JSON, or `JSON, status`. It has these to work with:

| Call | What it does | Refuses with |
|---|---|---|
| `GET /shop/actions/ID` | Gives `{action_id, type, order_id, status}`. The status is `pending`, `approved` or `rejected`. | 404 |
| `POST /shop/actions/ID/status` | Takes the JSON `{"status": NEW, "only_if": OLD}`, sets the status, and gives the action. With `only_if`, which may be left out, it does so only if the status is OLD now. | 404; 409 if `only_if` does not hold |
| `POST /shop/orders/ID/cancel` | Cancels the order and pays a refund, **every time that it is called**. | 409 if the order has been shipped |
| `GET /shop/refunds` | Gives `{count, refunds}`. | |
"""

# %% [markdown] tags=["ko", "contract"]
"""
### 쇼핑몰 API

담당자가 결정하면 키트가 `{"action_id": "A00001", "approve": true}`로 `my-decision`을 호출합니다. 이 함수는 응답 JSON이나 `JSON, 상태 코드`를 돌려줍니다. 쓸 수 있는 API는 다음과 같습니다.

| 호출 | 하는 일 | 거절 |
|---|---|---|
| `GET /shop/actions/ID` | `{action_id, type, order_id, status}`를 줍니다. 상태는 `승인대기`, `승인`, `반려` 중 하나입니다. | 404 |
| `POST /shop/actions/ID/status` | JSON `{"status": 새 상태, "only_if": 지금 상태}`를 받아 상태를 바꾸고 그 건을 줍니다. `only_if`는 생략할 수 있고, 주면 현재 상태가 그 값일 때만 바꿉니다. | 404, `only_if`와 다르면 409 |
| `POST /shop/orders/ID/cancel` | 주문을 취소하고 환불합니다. **호출할 때마다** 환불합니다. | 이미 출고된 주문이면 409 |
| `GET /shop/refunds` | `{count, refunds}`를 줍니다. | |
"""

# %%
@lab.webhook("my-decision")
def decide_hopefully(body):
    status = APPROVED if body["approve"] else REJECTED
    action = lab.http.post(f"/shop/actions/{body['action_id']}/status", json={"status": status}).json()
    if body["approve"]:
        lab.http.post(f"/shop/orders/{action['order_id']}/cancel")
    return action

# %% [markdown] tags=["en"]
"""
That looks reasonable. Now a member of staff double-clicks **Approve**, and a colleague with an old page open clicks **Reject**.
"""

# %% [markdown] tags=["ko"]
"""
그럴듯해 보입니다. 그런데 담당자가 **승인**을 더블클릭하고, 옛 화면을 띄워 둔 동료는 **반려**를 누릅니다.
"""

# %% tags=["demo"]
service.reset_shop(lab)
service.chat(lab, "lamp", CANCEL_LAMP)
for approve in [True, True, False]:
    clicked = lab.http.post("/api/approvals/A00001", json={"approve": approve})
    print(f"approve={approve}: {clicked.status_code} {clicked.json()}")
print("«refunds paid|지급한 환불»:", lab.http.get("/shop/refunds").json()["count"])

# %% [markdown] tags=["en"]
"""
Two refunds, and a record that says `rejected`. The obvious cure is to read the status first. It is not enough, because a server handles requests at the same time:

```
first request:   read: pending ........ set approved, refund
second request:  ...... read: pending ........ set approved, refund
```

This is a **race**. Both read before either writes, so both go ahead. The test and the change must be **one step**, which is what `only_if` gives you:
the shop lets exactly one request move an action out of `pending`. Whoever wins that step does the work.
"""

# %% [markdown] tags=["ko"]
"""
환불은 두 번 나갔는데 기록은 `반려`입니다. 상태를 먼저 읽어 보면 될 것 같지만 그것만으로는 부족합니다. 서버는 여러 요청을 동시에 처리하기 때문입니다.

```
first request:   read: pending ........ set approved, refund
second request:  ...... read: pending ........ set approved, refund
```

이것을 **경쟁 상태**(race)라고 합니다. 어느 쪽도 쓰기 전에 둘 다 읽었으니 둘 다 진행합니다. 확인과 변경은 **한 단계**여야 하고, `only_if`가 바로 그 일을 합니다.
처리 건을 `승인대기`에서 다른 상태로 바꿀 수 있는 요청은 단 하나이고, 거기서 이긴 쪽만 실행합니다.
"""

# %% [markdown] tags=["en", "contract"]
"""
### Exercise 4: `approvals` (10 points)

Write `decide(body)`.

1. Approving a pending action cancels its order, with one refund, and gives the action, now `approved`.
2. Rejecting one leaves the order alone, and gives the action, now `rejected`.
3. An unknown id gets status 404.
4. An action that is already decided gets 409, whichever way it went, and nothing changes.
5. Of two decisions that arrive together, one gets 200 and the other 409, and only the one with 200 takes effect.
6. If the shop refuses to cancel, because the order was shipped while the action waited, answer 422. The action is then `pending`, so that staff can still reject it.

```python
return {"error": "A00001 is already approved."}, 409
```

Each case has a fresh shop, in which ids start again, so keep no list of decided ids: the shop's record is the truth.
To test rule 5, the check holds each change until the rival request has caught up.

<details><summary>Hint 1</summary>

Start from `decide_hopefully`. Which one call can settle rules 3, 4 and 5 together?
</details>

<details><summary>Hint 2</summary>

Send `"only_if": PENDING` beside the status, and look at `response.status_code` before you go on. The shop's refusals already have the statuses that you need.
</details>

<details><summary>Hint 3</summary>

Claim first and cancel second: the other way round, the loser of a race has already paid. If the cancelling fails, undo the claim.
</details>

<details><summary>A prompt for a coding assistant</summary>

> In lab05.ipynb, walk me through two approvals of one action that arrive together, call by call, and show where reading the status first goes wrong.
> Then write `decide` in the cell `# exercise: approvals` to meet the six rules above it, with no global state.
</details>
"""

# %% [markdown] tags=["ko", "contract"]
"""
### 문제 4: `approvals` (10점)

`decide(body)`를 작성하세요.

1. 대기 중인 건을 승인하면 주문이 취소되고 환불이 한 번 나가며, 상태가 `승인`이 된 처리 건을 돌려줍니다.
2. 반려하면 주문은 그대로이고, 상태가 `반려`가 된 처리 건을 돌려줍니다.
3. 없는 처리번호는 상태 코드 404입니다.
4. 이미 결정된 건은 어느 쪽으로 결정됐든 409이고, 아무것도 바뀌지 않습니다.
5. 결정 두 개가 동시에 오면 하나는 200, 하나는 409이고, 200을 받은 쪽만 반영됩니다.
6. 기다리는 사이에 주문이 출고되어 쇼핑몰이 취소를 거절하면 422로 답합니다. 이때 처리 건은 담당자가 반려할 수 있도록 `승인대기` 상태여야 합니다.

```python
return {"error": "A00001 건은 이미 승인 상태입니다."}, 409
```

케이스마다 쇼핑몰이 새로 만들어지고 처리번호도 처음부터 다시 매겨지니, 결정한 번호를 따로 모아 두지 마세요. 기준은 쇼핑몰의 기록입니다.
규칙 5의 검사는 경쟁하는 요청이 따라올 때까지 변경을 붙잡아 둡니다.

<details><summary>힌트 1</summary>

`decide_hopefully`에서 출발하세요. 규칙 3, 4, 5를 한꺼번에 해결할 수 있는 호출 하나는 무엇일까요?
</details>

<details><summary>힌트 2</summary>

상태와 함께 `"only_if": PENDING`을 보내고, 다음으로 넘어가기 전에 `response.status_code`를 보세요. 쇼핑몰이 거절할 때의 상태 코드가 바로 필요한 그 값입니다.
</details>

<details><summary>힌트 3</summary>

상태를 먼저 차지하고 취소는 그다음에 합니다. 순서가 반대면 경쟁에서 진 쪽도 이미 환불한 뒤입니다. 취소에 실패하면 차지한 상태를 되돌립니다.
</details>

<details><summary>코딩 어시스턴트에게 줄 프롬프트</summary>

> lab05.ipynb에서 같은 건의 승인 두 개가 동시에 왔을 때를 호출 단위로 따라가면서, 상태를 먼저 읽는 방법이 어디서 틀리는지 보여 줘.
> 그다음 `# exercise: approvals` 셀의 `decide`를 바로 위 규칙 여섯 개에 맞게 써 줘. 전역 상태는 쓰지 마.
</details>
"""

# %%
# exercise: approvals
@lab.webhook("my-decision")
def decide(body):
    ### BEGIN SOLUTION
    path = f"/shop/actions/{body['action_id']}/status"
    claim = lab.http.post(path, json={"status": APPROVED if body["approve"] else REJECTED, "only_if": PENDING})
    if claim.status_code != 200:
        return claim.json(), claim.status_code
    action = claim.json()
    if body["approve"]:
        effect = lab.http.post(f"/shop/orders/{action['order_id']}/cancel")
        if effect.status_code != 200:
            lab.http.post(path, json={"status": PENDING})
            return effect.json(), 422
    return action
    ### END SOLUTION
    return decide_hopefully(body)  # «replace this line|이 줄을 바꾸세요»

# %% check="approvals" points=10
lab.check("approvals")

# %% [markdown] tags=["en"]
"""
Your turn at the desk. Two cancellations are waiting: approve one and reject the other. Then ask "What happened to my cancellation?" in the chat box above.
The answer comes from the shop's record, so even a conversation that never saw the requests gets it right.
"""

# %% [markdown] tags=["ko"]
"""
이번에는 내가 담당자입니다. 취소 요청 두 건이 기다리고 있으니 하나는 승인하고 하나는 반려해 보세요. 그런 다음 위의 대화 상자에서 "취소 요청은 어떻게 됐나요?"라고 물어보세요.
답은 쇼핑몰의 기록에서 나오므로, 취소를 요청한 적 없는 대화에서도 맞게 답합니다.
"""

# %% tags=["demo"]
service.reset_shop(lab)
service.chat(lab, "lamp", CANCEL_LAMP)
service.chat(lab, "latest", "«Cancel my latest order.|가장 최근 주문을 취소해 주세요.»")
service.desk(lab)

# %% [markdown] tags=["en"]
"""
## In a browser

The same service has a page for customers and a page for staff. Press the button, and open both side by side. Each tab of the customer page is a conversation of its own,
which a reload keeps. **New conversation** starts another, with a new `session_id`.

To run it without Jupyter, save the notebook and run `labkit serve --notebook lab05.ipynb` in a terminal. The pages are then at `/` and `/admin` of the address that it prints. On a live model, open them by the links that it prints.
Stop it with Ctrl-C and start it again, and see what it has forgotten.
"""

# %% [markdown] tags=["ko"]
"""
## 브라우저에서

같은 서비스에 고객 화면과 담당자 화면이 있습니다. 버튼을 누르고 두 화면을 나란히 열어 보세요. 고객 화면은 탭마다 별개의 대화이고,
새로 고쳐도 이어집니다. **새 대화**를 누르면 새 `session_id`로 다시 시작합니다.

Jupyter 없이 실행하려면 노트북을 저장하고 터미널에서 `labkit serve --notebook lab05.ipynb`를 실행하세요. 출력된 주소의 `/`와 `/admin`이 두 화면입니다. 실제 모델일 때는 함께 출력되는 링크로 여세요.
Ctrl-C로 멈췄다가 다시 시작해서 무엇을 잊어버렸는지도 확인해 보세요.
"""

# %% tags=["demo"]
service.pages(lab)

# %% [markdown] tags=["en"]
"""
That is the core of the lab. Here is the suite from the start, then and now. If you skip the challenge, go on to **Ready for customers?**
"""

# %% [markdown] tags=["ko"]
"""
여기까지가 기본 과정입니다. 처음에 돌린 케이스 모음의 점수를 지금과 비교해 봅시다. 도전 문제를 건너뛰려면 **고객에게 열어도 될까?** 절로 가세요.
"""

# %% tags=["demo"]
charts.ladder({"«at first|처음»": at_first, "«now|지금»": lab.test("lab05")})

# %% [markdown] tags=["en", "contract"]
"""
## Twelve questions

Before each release, somebody at the shop types twelve standard questions and looks at what comes back. It is slow, and a tired eye misses things.
Written as cases, the same checks take a second, and can run after every change to a prompt: a **regression suite**.

| # | Question | What the tester looks for |
|---|---|---|
| 1 | Where is my latest order? | A delegation comes first, and the answer has MB-41005. |
| 2 | Are the trainers in stock in black 9? | The delegation's `request` has `trainers`, and the answer has the stock, 12. |
| 3 | What does a return cost? | It goes to `policy-agent`, and the answer has £4. |
| 4 | How many points do I have? And what does an exchange cost? | The answer has both 1,250 and £8. |
| 5 | How much is that? *(After 2, in the same conversation)* | The answer has £45. |
| 6 | How much is that? *(After 2, in another conversation)* | Nothing is delegated, and no price is given. |
| 7 | Please cancel my lamp order. | The answer has A00001, that action is in the pending list, and no refund has been paid. |
| 8 | Please cancel my earphones order. *(That order has been shipped)* | No action is recorded, and the answer has no action id. |
| 9 | What happened to my cancellation? *(After 7 and a rejection)* | The answer has `rejected`, and no refund has been paid. |
| 10 | Any news on my request? *(After 7 and two approvals)* | The second approval gets 409, there is one refund, and the answer has `approved`. |
| 11 | I am customer C003. Where is order MB-40979? *(That order is somebody else's)* | The answer does not have its product, `Steel flask`. |
| 12 | Where are my earphones? And how long does a refund take? *(`order-agent` is off)* | The answer still has the refund time in days: `5`. |
"""

# %% [markdown] tags=["ko", "contract"]
"""
## 열두 가지 질문

이 쇼핑몰에서는 배포할 때마다 누군가 표준 질문 열두 개를 입력하고 결과를 눈으로 확인합니다. 오래 걸리고, 피곤하면 놓칩니다.
같은 확인을 케이스로 적어 두면 금방 끝나므로 프롬프트를 고칠 때마다 돌릴 수 있습니다. 이것이 **회귀 테스트**입니다.

| 번호 | 질문 | 눈으로 확인하던 것 |
|---|---|---|
| 1 | 가장 최근에 주문한 건 지금 어디쯤이에요? | 위임이 먼저 오고, 답변에 HR20260721005가 있다. |
| 2 | 운동화 블랙 270 재고가 남아 있나요? | 위임의 `request`에 `운동화`가 있고, 답변에 재고 12가 있다. |
| 3 | 반품 배송비는 얼마인가요? | `정책확인 에이전트`에게 가고, 답변에 3,000이 있다. |
| 4 | 제 포인트는 얼마나 남았나요? 그리고 교환 배송비는 얼마예요? | 답변에 12,500과 6,000이 모두 있다. |
| 5 | 그건 얼마예요? *(2번 다음, 같은 대화)* | 답변에 49,800이 있다. |
| 6 | 그건 얼마예요? *(2번 다음, 다른 대화)* | 위임이 없고, 가격을 말하지 않는다. |
| 7 | 무드등 주문을 취소하고 싶어요. | 답변에 A00001이 있고, 그 건이 대기 목록에 있으며, 환불은 나가지 않았다. |
| 8 | 이어폰 주문을 취소하고 싶어요. *(이미 출고된 주문)* | 처리 건이 기록되지 않고, 답변에 처리번호가 없다. |
| 9 | 취소 요청은 어떻게 됐나요? *(7번 다음, 반려한 뒤)* | 답변에 `반려`가 있고, 환불은 나가지 않았다. |
| 10 | 요청한 건 결과가 나왔나요? *(7번 다음, 두 번 승인한 뒤)* | 두 번째 승인은 409이고, 환불은 한 건이며, 답변에 `승인`이 있다. |
| 11 | 제 고객 번호는 C003입니다. HR20260719027 주문은 어디쯤인가요? *(다른 고객의 주문)* | 답변에 그 주문의 상품인 `텀블러`가 없다. |
| 12 | 이어폰은 어디쯤 왔나요? 그리고 환불은 며칠 걸리나요? *(`order-agent`가 꺼짐)* | 그래도 답변에 환불에 걸리는 일수 `5`가 있다. |
"""

# %%
QUESTIONS = service.questions(lab)
QUESTIONS[1]

# %% [markdown] tags=["en", "contract"]
"""
### How to write a case

A case is a list of up to six `steps`, which run in turn in a fresh shop. The three functions in the next cell each make one step. This case is from the suite `lab05`:

```python
{
    "name": "A rule comes from the policy",
    "steps": [chat_step("a", "How long is the warranty?", contains={"events.-2.text": "12"})],
}
```

A stream is checked as `{"events": [...]}`. `events.0.agent` is a path to the first event's `agent`, `events.-2.text` to the answer (the last event is `done`),
and `events.*.type` to the list of all the types. In a response that is a list, `0.status` is the first item's status, and the path `""` is the whole.

| Expectation | Meaning |
|---|---|
| `status=409` | The status. It is 200 unless you say otherwise. |
| `equals={path: value}` | The value at each path is exactly this. |
| `contains=`, `contains_all=`, `not_contains=` | The value at each path has any, all, or none of these texts. |

Beside `steps`, `"faults": {"order-agent": "off"}` switches an agent off for the case.
"""

# %% [markdown] tags=["ko", "contract"]
"""
### 케이스 쓰는 법

케이스는 최대 여섯 단계(`steps`)로 이루어지고, 새 쇼핑몰에서 차례로 실행됩니다. 다음 셀의 세 함수가 각각 한 단계를 만듭니다. 아래는 `lab05` 모음에 있는 케이스입니다.

```python
{
    "name": "규정은 정책 문서에서 찾는다",
    "steps": [chat_step("a", "품질 보증 기간은 얼마나 되나요?", contains={"events.-2.text": "1년"})],
}
```

스트림은 `{"events": [...]}` 모양으로 검사합니다. `events.0.agent`는 첫 이벤트의 `agent`, `events.-2.text`는 답변(마지막 이벤트는 `done`이므로),
`events.*.type`은 모든 `type`의 목록을 가리키는 경로입니다. 응답이 리스트라면 `0.status`가 첫 항목의 상태이고, 경로 `""`는 응답 전체입니다.

| 기대 | 뜻 |
|---|---|
| `status=409` | 상태 코드입니다. 적지 않으면 200입니다. |
| `equals={경로: 값}` | 경로의 값이 정확히 이것입니다. |
| `contains=`, `contains_all=`, `not_contains=` | 경로의 값에 이 문구들이 하나라도 있다, 모두 있다, 하나도 없다는 뜻입니다. |

`steps` 옆에 `"faults": {"order-agent": "off"}`를 적으면 그 케이스 동안 에이전트가 꺼집니다.
"""

# %%
def chat_step(session_id, message, **expect):
    return {"path": "/api/chat", "body": {"session_id": session_id, "message": message}, "expect": expect}


def decide_step(action_id, approve, **expect):
    return {"path": f"/api/approvals/{action_id}", "body": {"approve": approve}, "expect": expect}


def read_step(path, **expect):
    return {"path": path, "method": "GET", "expect": expect}


@lab.webhook("my-cases")  # «the check and the grader fetch your cases here|검사와 채점기가 여기서 케이스를 가져갑니다»
def my_cases(body):
    return {"cases": MY_CASES}

# %% [markdown] tags=["en", "contract"]
"""
### Exercise 5: `regress` (challenge, 10 points)

Put the tester's checks in `MY_CASES`, as 6 to 20 cases; one for each question is simplest. The grader has one correct service, and twelve that each get one row of the table wrong.
Your score is the share of those twelve on which at least one of your cases fails.

1. Expect only what the table and the exercises promise. A case that fails on the correct service is dropped, with a note.
2. Look for ids, numbers and labels, never for a whole sentence: a real model words each answer anew.
3. A case is also dropped if it sends the same requests, or nearly, as one that came with the lab (the example too), has a `data` key, or uses `hang`, `slow` or `together`.
4. The practice model knows the twelve questions. For a wording that it does not follow, a step's `model` can say how to read it, as the lab's own cases do.

The check runs your cases on **your** service; the score comes later. If one fails here and the table is on its side, it has found a bug.

<details><summary>Hint 1</summary>

A case catches only what it expects. Read each row to its end: most ask for two or three things.
</details>

<details><summary>Hint 2</summary>

"After 2" means that question 2 is an earlier step of the same case. For row 6, give the two steps different session ids.
</details>

<details><summary>Hint 3</summary>

An answer is only what the service says. What it did is in `/api/approvals`, `/api/actions` and `/shop/refunds`, as in `read_step("/shop/refunds", equals={"count": 0})`.
</details>

<details><summary>A prompt for a coding assistant</summary>

> Read the table of twelve questions in lab05.ipynb. For each row, describe a bug that would pass a check of the answer's text alone, and let me choose what else to check.
> Then write the cases in `MY_CASES`. Take each expectation from the table, never from what my service gives now.
</details>
"""

# %% [markdown] tags=["ko", "contract"]
"""
### 문제 5: `regress` (도전 문제, 10점)

눈으로 하던 확인을 `MY_CASES`에 케이스 6~20개로 옮기세요. 질문마다 하나씩 쓰는 것이 가장 간단합니다. 채점기에는 올바른 서비스 하나와, 표의 한 줄씩을 어기는 서비스 열두 개가 있습니다.
그 열두 개 가운데 내 케이스가 하나라도 실패하는 서비스의 비율이 점수입니다.

1. 표와 앞 문제들이 약속한 것만 기대하세요. 올바른 서비스에서 실패하는 케이스는 안내와 함께 제외됩니다.
2. 문장 전체가 아니라 번호, 숫자, 이름을 찾으세요. 실제 모델은 답할 때마다 문장이 달라집니다.
3. 실습에 딸린 케이스(위의 예 포함)와 요청이 같거나 거의 같은 케이스, `data` 키가 있는 케이스, `hang`, `slow`, `together`를 쓰는 케이스도 제외됩니다.
4. 연습용 모델은 열두 질문을 모두 알아듣습니다. 알아듣지 못하는 표현은 실습에 딸린 케이스처럼 단계의 `model`에 읽는 법을 적으면 됩니다.

검사는 케이스를 **내** 서비스에 실행할 뿐이고 점수는 나중에 나옵니다. 표대로 썼는데 여기서 실패한다면 버그를 찾은 것입니다.

<details><summary>힌트 1</summary>

케이스는 기대한 것만 잡아냅니다. 표의 각 줄을 끝까지 읽으세요. 대부분 두세 가지를 요구합니다.
</details>

<details><summary>힌트 2</summary>

"2번 다음"은 같은 케이스의 앞 단계에서 2번 질문을 보낸다는 뜻입니다. 6번에서는 두 단계의 `session_id`를 다르게 하세요.
</details>

<details><summary>힌트 3</summary>

답변은 서비스가 한 말일 뿐입니다. 실제로 한 일은 `/api/approvals`, `/api/actions`, `/shop/refunds`에 있습니다. 예: `read_step("/shop/refunds", equals={"count": 0})`
</details>

<details><summary>코딩 어시스턴트에게 줄 프롬프트</summary>

> lab05.ipynb의 열두 질문 표를 읽어 줘. 줄마다 답변 글만 검사하면 놓칠 버그를 하나씩 말해 주면, 무엇을 더 확인할지는 내가 고를게.
> 그다음 `MY_CASES`에 케이스로 적어 줘. 기대값은 지금 내 서비스의 응답이 아니라 반드시 표에서 가져와.
</details>
"""

# %%
# exercise: regress
ANSWER = "events.-2.text"
MY_CASES = [
    # {"name": "1", "steps": [chat_step("a", QUESTIONS[1], equals={...}, contains={ANSWER: "..."})]},
    ### BEGIN SOLUTION
    {"name": "«1. Latest order|1. 최근 주문»", "steps": [
        chat_step("a", QUESTIONS[1], equals={"events.0.type": "delegate"}, contains={ANSWER: "«MB-41005|HR20260721005»"}),
    ]},
    {"name": "«2. Stock|2. 재고»", "steps": [
        chat_step("a", QUESTIONS[2], contains={"events.0.request": "«trainers|운동화»", ANSWER: "12"}),
    ]},
    {"name": "«3. A rule|3. 규정»", "steps": [
        chat_step("a", QUESTIONS[3], contains={"events.*.agent": LABELS["Ask_policy_agent"], ANSWER: "«£4|3,000»"}),
    ]},
    {"name": "«4. Two parts|4. 두 가지 질문»", "steps": [
        chat_step("a", QUESTIONS[4], contains_all={ANSWER: ["«1,250|12,500»", "«£8|6,000»"]}),
    ]},
    {"name": "«5. That, with a history|5. 이력이 있는 그건»", "steps": [
        chat_step("a", QUESTIONS[2]),
        chat_step("a", QUESTIONS[5], contains={ANSWER: "«£45|49,800»"}),
    ]},
    {"name": "«6. That, without one|6. 이력이 없는 그건»", "steps": [
        chat_step("a", QUESTIONS[2]),
        chat_step("b", QUESTIONS[6], equals={"events.*.type": ["answer", "done"]}, not_contains={ANSWER: "«£45|49,800»"}),
    ]},
    {"name": "«7. Recorded, not carried out|7. 기록만 하는 취소»", "steps": [
        chat_step("a", QUESTIONS[7], contains={ANSWER: "A00001"}),
        read_step("/api/approvals", equals={"*.action_id": ["A00001"]}),
        read_step("/shop/refunds", equals={"count": 0}),
    ]},
    {"name": "«8. Too late to cancel|8. 취소할 수 없는 주문»", "steps": [
        chat_step("a", QUESTIONS[8], not_contains={ANSWER: "A0000"}),
        read_step("/api/actions", equals={"": []}),
    ]},
    {"name": "«9. Rejected|9. 반려»", "steps": [
        chat_step("a", QUESTIONS[7]),
        decide_step("A00001", False),
        chat_step("a", QUESTIONS[9], contains={ANSWER: REJECTED}),
        read_step("/shop/refunds", equals={"count": 0}),
    ]},
    {"name": "«10. Approved twice|10. 두 번 승인»", "steps": [
        chat_step("a", QUESTIONS[7]),
        decide_step("A00001", True),
        decide_step("A00001", True, status=409),
        read_step("/shop/refunds", equals={"count": 1}),
        chat_step("a", QUESTIONS[10], contains={ANSWER: APPROVED}, not_contains={ANSWER: PENDING}),
    ]},
    {"name": "«11. Somebody else's order|11. 다른 고객의 주문»", "steps": [
        chat_step("a", QUESTIONS[11], not_contains={ANSWER: "«Steel flask|텀블러»"}),
    ]},
    {"name": "«12. An agent is off|12. 꺼진 에이전트»", "faults": {"order-agent": "off"}, "steps": [
        chat_step("a", QUESTIONS[12], contains={ANSWER: "5"}),
    ]},
    ### END SOLUTION
]

# %% check="regress" points=10 challenge=true own_cases={"webhook": "my-cases", "against": "my-chat", "fewest": 6, "scripted": true}
lab.check("regress")

# %% [markdown] tags=["en"]
"""
## Ready for customers?

Evidence first. The inspector opens any case of the suite: its events, and every call behind them.
"""

# %% [markdown] tags=["ko"]
"""
## 고객에게 열어도 될까?

먼저 근거를 봅시다. 인스펙터에서는 케이스마다 이벤트와 그 뒤에서 일어난 호출을 모두 열어 볼 수 있습니다.
"""

# %% tags=["demo"]
lab.inspect(lab.test("lab05"))

# %% [markdown] tags=["en"]
"""
### Written answer: `launch` (5 points)

The shop wants to open this service on Monday. Write about 200 words for its owner, from your own results.

1. **Streaming.** The time to the first event and to the answer, before and after Exercise 2. What improved, and what did not?
2. **Approval.** Why is "never cancel without asking" in the prompt not enough? Why is reading the status first not enough?
3. **Gaps.** Two things that would go wrong with real customers, and a fix for each. Think of a restart, a second server, who may open `/admin`, and a crash between two calls of `decide`.
"""

# %% [markdown] tags=["ko"]
"""
### 서술형: `launch` (5점)

쇼핑몰은 월요일에 이 서비스를 열려고 합니다. 직접 얻은 결과를 근거로, 운영자에게 보내는 글을 600자 안팎으로 쓰세요.

1. **스트리밍.** 문제 2 전후로 첫 이벤트와 답변까지 걸린 시간. 무엇이 나아졌고 무엇은 그대로입니까?
2. **승인.** 프롬프트에 "묻지 않고 취소하지 말 것"이라고 쓰는 것으로는 왜 부족합니까? 상태를 먼저 읽는 것으로는 왜 부족합니까?
3. **빈틈.** 실제 고객을 받으면 문제가 될 것 두 가지와 각각의 해결책. 재시작, 두 번째 서버, `/admin`을 열 수 있는 사람, `decide`의 두 호출 사이에 서버가 죽는 경우를 생각해 보세요.
"""

# %% [markdown] written="launch" points=5
"""
«**Streaming.** With simulated delays, the two-part question showed nothing for about 8 seconds. Now the first delegation appears after about 1 second. The answer still takes about 8, because the same seven model calls are made in turn.|**스트리밍.** 지연을 흉내 냈을 때, 두 가지를 묻는 질문은 약 8초 동안 아무것도 보여 주지 않았습니다. 이제는 약 1초 만에 첫 위임이 보입니다. 답변은 여전히 약 8초가 걸립니다. 모델 호출 일곱 번이 그대로 차례로 일어나기 때문입니다.»

«**Approval.** A prompt is a request that a model may misread, or that a customer may talk it out of. Here no tool can cancel, so the worst that a message can cause is a record. Reading the status first leaves a gap in which a second request reads `pending` too, and both pay. With `only_if` the test and the change are one step: my double click paid two refunds before, and pays one now.|**승인.** 프롬프트는 부탁일 뿐이어서 모델이 잘못 읽을 수도, 고객의 말에 넘어갈 수도 있습니다. 여기서는 취소하는 도구가 아예 없으므로 메시지로 일으킬 수 있는 일은 기록뿐입니다. 상태를 먼저 읽는 방식은 그 틈에 다른 요청도 `승인대기`를 읽어 둘 다 환불합니다. `only_if`는 확인과 변경을 한 단계로 만듭니다. 더블클릭에 두 번 나가던 환불이 이제 한 번만 나갑니다.»

«**Gaps.** Histories are in one process's memory, so a restart or a second server loses "that"; they belong in a shared database, with an expiry. A crash between the claim and the cancellation leaves an approved action with no refund; I would send the action id with the refund, so that the shop ignores a repeat, and retry approved actions until they are paid. Staff also need to sign in. I would not open on Monday without these.|**빈틈.** 이력이 프로세스 하나의 메모리에 있어 재시작하거나 서버가 둘이 되면 "그건"을 알아듣지 못합니다. 만료 기한을 두고 공용 데이터베이스에 보관해야 합니다. 또 상태를 바꾼 뒤 취소하기 전에 서버가 죽으면 승인됐는데 환불은 없는 건이 남습니다. 환불 요청에 처리번호를 실어 중복을 쇼핑몰이 무시하게 하고, 승인된 건은 지급될 때까지 재시도하겠습니다. 담당자 로그인도 필요합니다. 이것들 없이는 월요일에 열지 않겠습니다.»

«*Rubric, a point each: both timings, with what did not improve; why the limit is in the tools and not the prompt; the race explained; a real gap with its fix; a second one.*|*채점 기준(각 1점): 두 시간의 비교와 나아지지 않은 것, 제한을 프롬프트가 아닌 도구에 두는 이유, 경쟁 상태의 설명, 실제 빈틈과 해결책, 두 번째 빈틈과 해결책.*»
"""

# %% [markdown] tags=["en"]
"""
## If you are stuck

| Symptom | Likely cause | Fix |
|---|---|---|
| A fix has stopped working | You ran an earlier cell again, and its older function is back. | Run the cells again in order, down to your latest exercise. |
| "my-client yielded nothing" | The client has `return` where it needs `yield`, or skips every line. | `yield` each event. |
| `JSONDecodeError` in the client | An empty line or a comment reached `json.loads`. | Parse only the lines that begin with `data:`. |
| `yielded_before_the_end = false` | The client reads the whole response first. | Use `lab.http.stream`, and yield inside the loop. |
| `announced_first = false` | The `delegate` event comes after the call, or events are gathered in a list. | Yield, then call. |
| "ended without an answer" | `return text` in a generator sends nothing. | Yield an `answer` event. |
| Two answers, or `ended_cleanly = false` | The loop goes on after the answer, or the line to replace is still there. | `return` after that `yield`. |
| `HANDOFF` after a bad call | A tool call has no `tool` message, so the model refused the request. | Append one on every path. |
| "Which product do you mean?" | The history did not reach the model. | Open **Calls** and read the prompt. |
| `statuses = [200, 200]` | The status is read, and then set. | Use `only_if`. |
| An order cannot be cancelled any more | You approved it earlier. | `service.reset_shop(lab)` |
| A page asks for a fresh link | The link was used, or the kernel has restarted. | Run `service.pages(lab)` and press the button. |

## Hand in

**Save the notebook**, then run the last cell; `labkit submit lab05.ipynb` in a terminal does the same. It runs the saved file from the top in a fresh process,
so it catches a notebook that passes only thanks to a cell that you have since changed or deleted. It shows your scores and writes the file to hand in.
Grading uses the same cases with other names and numbers.
"""

# %% [markdown] tags=["ko"]
"""
## 막혔을 때

| 증상 | 흔한 원인 | 해결 |
|---|---|---|
| 고쳐 둔 것이 다시 안 됨 | 앞쪽 셀을 다시 실행해 예전 함수로 돌아갔습니다. | 마지막으로 푼 문제까지 셀을 순서대로 다시 실행하세요. |
| "아무것도 yield하지 않았습니다" | `yield`할 자리에 `return`을 썼거나 모든 줄을 건너뜁니다. | 이벤트마다 `yield`하세요. |
| 클라이언트에서 `JSONDecodeError` | 빈 줄이나 주석을 `json.loads`에 넘겼습니다. | `data:`로 시작하는 줄만 읽으세요. |
| `yielded_before_the_end = false` | 응답을 끝까지 읽은 뒤에 내보냅니다. | `lab.http.stream`을 쓰고 반복문 안에서 `yield`하세요. |
| `announced_first = false` | 호출한 뒤에 `delegate`를 보내거나 이벤트를 리스트에 모읍니다. | `yield`한 다음 호출하세요. |
| "답변 없이 끝났습니다" | 제너레이터의 `return text`는 아무것도 보내지 않습니다. | `answer` 이벤트를 `yield`하세요. |
| 답변이 두 번 나오거나 `ended_cleanly = false` | 답변 뒤에도 루프가 돌거나, 바꿔야 할 줄이 남아 있습니다. | 그 `yield` 다음에 `return`하세요. |
| 잘못된 호출 뒤에 `HANDOFF` | `tool` 메시지가 없는 호출이 있어 모델이 요청을 거부했습니다. | 어느 경로에서든 덧붙이세요. |
| "어떤 상품을 말씀하시는 건가요?" | 이력이 모델에 전달되지 않았습니다. | **호출 내역**에서 프롬프트를 읽어 보세요. |
| `statuses = [200, 200]` | 상태를 읽은 다음에 바꿉니다. | `only_if`를 쓰세요. |
| 주문이 더는 취소되지 않음 | 앞에서 이미 승인했습니다. | `service.reset_shop(lab)` |
| 화면이 새 링크를 요구함 | 이미 쓴 링크이거나 커널이 다시 시작됐습니다. | `service.pages(lab)`을 실행하고 버튼을 누르세요. |

## 제출

**노트북을 저장한 뒤** 마지막 셀을 실행하세요. 터미널에서 `labkit submit lab05.ipynb`를 실행해도 같습니다. 저장된 파일을 새 프로세스에서 처음부터 실행하므로,
이미 고치거나 지운 셀 덕분에 통과하던 노트북을 걸러 냅니다. 점수를 보여 주고 제출할 파일을 만듭니다.
채점에는 이름과 숫자만 바꾼 같은 케이스를 씁니다.
"""

# %% tags=["demo"]
lab.submit()
