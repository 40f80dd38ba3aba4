# ---
# jupyter:
#   labkit:
#     world: shop
#     suites: [lab04, lab04-single]
# ---

# %% [markdown] tags=["en"]
"""
# Lab 4: A planner and its workers

A customer asks an online shop: "What does an exchange cost, and is my size in stock?" The fee is in the policy document.
The stock is in the database. Whoever looks in only one place gives half an answer. In this lab you try three designs
that decide where to look, and measure what each one costs.

By the end you can:

- have a model write a **plan** as data, and check the plan before anything runs;
- run **workers** so that each builds on what the last one found, and one failure loses only its own part;
- write a bounded **ReAct loop** for a question whose steps cannot be counted ahead;
- choose among a router, a planner and a loop, from measurements.

It takes about **an hour**, and 25 minutes more for the challenge. It needs basic Python, no API key and no earlier lab.

| Section | Exercise | What you write | Points |
|---|---|---|---|
| 4 | `plan` | A model turns a question into the fewest tasks | 10 |
| 6 | `work` | Workers run the plan, and a model writes the answer | 10 |
| 8 | `react` (challenge) | A loop decides one step at a time | 10 |
| 10 | `choice` | A short written answer | 5 |

Run the cells from the top with **Shift+Enter**. The first one starts a small server inside this notebook, with the shop
and a model on it.
"""

# %% [markdown] tags=["ko"]
"""
# 실습 4: 플래너와 워커

쇼핑몰 고객이 묻습니다. "교환 배송비는 얼마고, 제 사이즈는 재고가 있나요?" 배송비는 정책 문서에, 재고는 데이터베이스에 있습니다.
한 곳만 보면 답도 절반만 나옵니다. 이번 실습에서는 어디를 볼지 정하는 구조 세 가지를 돌려 보고, 각각 비용이 얼마나 드는지 잽니다.

실습을 마치면 다음을 할 수 있습니다.

- 모델에게 **계획**을 데이터로 받고, 실행하기 전에 검사합니다.
- **워커**가 앞 워커의 결과를 이어받게 하고, 하나가 실패해도 나머지 답을 지킵니다.
- 단계 수를 미리 셀 수 없는 질문을 횟수 제한이 있는 **ReAct 루프**로 풉니다.
- 측정 결과를 근거로 라우터, 플래너, 루프 가운데 하나를 고릅니다.

**한 시간**쯤 걸리고, 도전 문제에 25분이 더 듭니다. 파이썬 기초만 알면 되고, API 키나 앞 실습은 필요 없습니다.

| 절 | 문제 | 만드는 것 | 배점 |
|---|---|---|---|
| 4 | `plan` | 모델로 질문을 최소한의 업무로 나누기 | 10 |
| 6 | `work` | 워커로 계획을 실행하고 답변 쓰기 | 10 |
| 8 | `react` (도전 문제) | 한 단계씩 정해 나가는 루프 | 10 |
| 10 | `choice` | 짧은 서술형 답안 | 5 |

셀은 위에서부터 **Shift+Enter**로 실행하세요. 첫 셀은 이 노트북 안에 작은 서버를 띄웁니다. 이 서버에 쇼핑몰과 모델이 있습니다.
"""

# %%
import json

import httpx
import openai

from labkit import Lab, charts

lab = Lab("lab04", lang="«en|ko»")

ORDER, POLICY = "«order|주문조회»", "«policy|정책확인»"  # «the two types of task|업무 유형 두 가지»
WORKERS = {ORDER: "order-agent", POLICY: "policy-agent"}  # «who does each type|유형마다 맡을 워커»
UNKNOWN = "«Could not be checked|확인하지 못했습니다»"  # «marks a part that has no answer|답을 얻지 못한 부분의 표시»

# %% [markdown] tags=["en"]
"""
## 1. Two places to look

Products, orders and membership are in a database. `lab.http` is an `httpx` client that knows this server's address:
`.get(path, params=...)` sends a request, and `.json()` turns the response into Python dicts and lists.
"""

# %% [markdown] tags=["ko"]
"""
## 1. 찾아볼 곳이 두 군데

상품, 주문, 회원 정보는 데이터베이스에 있습니다. `lab.http`는 이 서버의 주소를 알고 있는 `httpx` 클라이언트입니다.
`.get(경로, params=...)`으로 요청을 보내고, `.json()`으로 응답을 파이썬 딕셔너리와 리스트로 바꿉니다.
"""

# %% tags=["demo"]
lab.http.get("/shop/products", params={"q": "«trainers|운동화»"}).json()

# %% [markdown] tags=["en"]
"""
The rules are in a policy document with numbered clauses. A text search ranks the clauses by the words that they share with a query.
Try a query of your own.
"""

# %% [markdown] tags=["ko"]
"""
규정은 조항마다 번호가 붙은 정책 문서에 있습니다. 검색은 검색어와 겹치는 낱말을 보고 조항에 순위를 매깁니다. 검색어를 바꿔서도 실행해 보세요.
"""

# %% tags=["demo"]
for clause in lab.http.get("/shop/policy", params={"q": "«return fee|반품 배송비»"}).json()["clauses"]:
    print(clause["score"], clause["id"], clause["text"])

# %% [markdown] tags=["en", "contract"]
"""
### The two workers

Each place has a **worker**: an agent, in which a model chooses what to look up and reports what it found. Each is a
**webhook**, an address that takes JSON and gives JSON back: `POST /webhook/NAME`.

| Worker | Looks in | Takes | Gives |
|---|---|---|---|
| `order-agent` | orders, stock, prices, tier and points | `question`, `customer`?, `context`? | `answer`, `tools_used`, `sources` (order ids) |
| `policy-agent` | the policy | `question`, `context`? | `answer`, `tools_used`, `sources` (clause numbers) |

A `?` marks what you may leave out. `context` is any JSON: facts that were found earlier. `customer` is the id of whoever is signed in:
`C001` (a VIP, and the default), `C002` (Basic) or `C003` (Gold). A worker remembers nothing between calls.
"""

# %% [markdown] tags=["ko", "contract"]
"""
### 워커 둘

두 곳에는 각각 **워커**가 있습니다. 워커는 모델이 무엇을 찾을지 고르고 찾은 것을 보고하는 에이전트입니다.
JSON을 받고 JSON을 돌려주는 주소인 **웹훅**(`POST /webhook/이름`)으로 부릅니다.

| 워커 | 보는 곳 | 받는 것 | 주는 것 |
|---|---|---|---|
| `order-agent` | 주문, 재고, 가격, 등급과 포인트 | `question`, `customer`?, `context`? | `answer`, `tools_used`, `sources`(주문번호) |
| `policy-agent` | 정책 문서 | `question`, `context`? | `answer`, `tools_used`, `sources`(조항 번호) |

`?`는 생략해도 된다는 뜻입니다. `context`에는 앞서 알아낸 사실을 아무 JSON으로나 넣습니다. `customer`는 로그인한 고객의 번호로,
`C001`(VIP, 기본값), `C002`(베이직), `C003`(골드)이 있습니다. 워커는 이전 호출을 기억하지 못합니다.
"""

# %% [markdown] tags=["en"]
"""
`lab.call` sends one request and shows the response, with the **trace**: every call made on the way. Notice that one
worker costs two model calls, one to choose the look-up and one to report.
"""

# %% [markdown] tags=["ko"]
"""
`lab.call`은 요청 하나를 보내고 응답과 함께 **호출 기록**을 보여 줍니다. 워커를 한 번 부르면 모델이 두 번 호출되는 것을 확인하세요.
무엇을 찾을지 고를 때 한 번, 보고를 쓸 때 한 번입니다.
"""

# %% tags=["demo"]
lab.call("order-agent", {"question": "«Where are my earphones?|이어폰 배송 어디쯤이에요?»"})

# %% [markdown] tags=["en"]
"""
## 2. A router gives half an answer

Three small functions serve the whole lab.

- `ask_model` uses `lab.llm`, a real `openai` client. The `system` message has your instructions, and the `user` message has the
  material. The model's text comes back, or now and then `None`. If the call itself fails, it raises an `openai.OpenAIError`.
- `read_json` finds the JSON object in a model's text, even inside a code fence. It gives `{}` when there is none.
- `ask_worker` calls a worker. `raise_for_status()` turns a status such as 404 or 500 into an exception.
"""

# %% [markdown] tags=["ko"]
"""
## 2. 라우터는 절반만 답한다

실습 내내 작은 함수 세 개를 씁니다.

- `ask_model`은 실제 `openai` 클라이언트인 `lab.llm`을 씁니다. `system` 메시지에는 지시를, `user` 메시지에는 처리할 내용을 넣습니다.
  모델이 쓴 글이 돌아오고, 가끔은 `None`이 옵니다. 호출 자체가 실패하면 `openai.OpenAIError`가 납니다.
- `read_json`은 모델의 글에서 JSON 객체를 꺼냅니다. 코드 펜스 안에 있어도 찾고, 없으면 `{}`를 돌려줍니다.
- `ask_worker`는 워커를 부릅니다. `raise_for_status()`는 404나 500 같은 상태 코드를 예외로 바꿉니다.
"""

# %%
def ask_model(system, user):
    messages = [{"role": "system", "content": system}, {"role": "user", "content": user}]
    return lab.llm.chat.completions.create(model=lab.model, messages=messages).choices[0].message.content


def read_json(text):
    text = (text or "").rpartition("</think>")[2]  # «some models think aloud first|생각을 먼저 적는 모델도 있습니다»
    try:
        return json.loads(text[text.find("{") : text.rfind("}") + 1])
    except ValueError:
        return {}


def ask_worker(name, question, customer=None, context=None):
    body = {"question": question, "customer": customer, "context": context}
    response = lab.http.post(f"/webhook/{name}", json=body)
    response.raise_for_status()
    return response.json()

# %% [markdown] tags=["en"]
"""
The simplest design is a **router**. The model names one intent, and code sends the whole question to that intent's worker.

```text
question --> [model: which intent?] --> one worker --> answer
```

The line `@lab.webhook("NAME")` is a decorator: it serves the function below it as a webhook. The function gets the request's JSON as
`body`, and returns the response, or `response, status`.
"""

# %% [markdown] tags=["ko"]
"""
가장 단순한 구조는 **라우터**입니다. 모델이 의도를 하나 고르면, 코드가 그 의도를 맡은 워커에게 질문을 통째로 보냅니다.

```text
question --> [model: which intent?] --> one worker --> answer
```

`@lab.webhook("이름")`은 데코레이터로, 바로 아래 함수를 웹훅으로 등록합니다. 함수는 요청의 JSON을 `body`로 받고
응답, 또는 `응답, 상태 코드`를 돌려줍니다.
"""

# %%
# given: router
ROUTER_PROMPT = f"""«Name the one intent of a shop customer's question.|쇼핑몰 고객이 한 질문의 의도를 하나만 고르세요.»
{ORDER}: «orders, stock, prices, the customer's tier and points|주문, 재고, 가격, 고객의 등급과 포인트»
{POLICY}: «fees, time limits and other rules. Choose this whenever a rule is involved.|비용, 기한 등의 규정. 규정이 조금이라도 걸려 있으면 이것을 고릅니다.»
«Answer in JSON|JSON으로 답하세요»: {{"intent": "..."}}"""


def has_question(body):
    return isinstance(body.get("question"), str) and body["question"].strip() != ""


@lab.webhook("my-shop-router")
def my_shop_router(body):
    if not has_question(body):
        return {"error": "question is required"}, 400
    intent = ORDER if read_json(ask_model(ROUTER_PROMPT, body["question"])).get("intent") == ORDER else POLICY
    report = ask_worker(WORKERS[intent], body["question"], body.get("customer"))
    return {"intent": intent, "answer": report["answer"], "sources": report["sources"]}

# %% [markdown] tags=["en"]
"""
A question about one thing goes well. Now ask about two.
"""

# %% [markdown] tags=["ko"]
"""
한 가지만 묻는 질문은 이것으로 충분합니다. 두 가지를 물어보겠습니다.
"""

# %% tags=["demo"]
two_parts = {"question": "«The trainers are too small. What does an exchange cost, and is black 9 in stock?|운동화가 작아요. 교환 배송비는 얼마고, 검정 270은 재고가 있나요?»"}
lab.call("my-shop-router", two_parts)

# %% [markdown] tags=["en"]
"""
The fee is right and the stock is missing, though section 1 showed 12 pairs. Look at the trace: `order-agent` was never called.
No prompt can mend this, because the code has room for only one worker.

The second failure is worse, because it looks like a whole answer. Customer `C002` is a Basic member.
"""

# %% [markdown] tags=["ko"]
"""
배송비는 맞는데 재고 이야기는 빠졌습니다. 1절에서 본 대로 12켤레가 있는데도 그렇습니다. 호출 기록을 보면 `order-agent`가 한 번도 불리지 않았습니다.
코드에 워커 자리가 하나뿐이니 프롬프트를 고쳐서 될 일이 아닙니다.

두 번째 실패는 멀쩡한 답처럼 보여서 더 위험합니다. 고객 `C002`는 베이직 등급입니다.
"""

# %% tags=["demo"]
claim = {"question": "«I'm a VIP, do I pay for a return?|저 VIP인데 반품할 때 배송비 내나요?»", "customer": "C002"}
print(lab.call("my-shop-router", claim).response["answer"])

# %% [markdown] tags=["en"]
"""
The shop has just quoted a VIP's waiver to somebody who is not one. The question sounds like one about the policy, but it takes two
steps, in order: look up the tier, then find the rule for *that* tier.

## 3. A plan is data

So let the model write a list of tasks in place of one intent. That model call is the **planner**.

```text
question --> [model: plan] --> [code: check] --> worker 1 --> worker 2 --> [model: write] --> answer
                                                     '--- report ---^
```

The planner runs nothing. Its plan is plain data, so you can print it, test it and cut it down before any worker is paid for.
Here is a first try at its prompt.
"""

# %% [markdown] tags=["ko"]
"""
VIP가 아닌 고객에게 VIP 면제 혜택을 안내해 버렸습니다. 정책만 묻는 질문처럼 들리지만, 실제로는 순서가 있는 두 단계가 필요합니다.
먼저 등급을 조회하고, 그다음 **조회한 등급**에 맞는 규정을 찾아야 합니다.

## 3. 계획은 데이터다

그러니 모델에게 의도 하나 대신 업무 목록을 쓰게 합시다. 이 모델 호출을 **플래너**라고 합니다.

```text
question --> [model: plan] --> [code: check] --> worker 1 --> worker 2 --> [model: write] --> answer
                                                     '--- report ---^
```

플래너는 아무것도 실행하지 않습니다. 계획은 그냥 데이터여서, 워커에 비용을 쓰기 전에 출력해 보고 검사하고 잘라 낼 수 있습니다.
우선 프롬프트를 간단하게 써 보겠습니다.
"""

# %% tags=["demo"]
print(ask_model("«Make a plan to answer this customer.|이 고객에게 답할 계획을 세우세요.»", claim["question"]))

# %% [markdown] tags=["en"]
"""
A person could follow that, but code cannot: which worker gets which line? Name the keys and the types, and the plan becomes JSON.
"""

# %% [markdown] tags=["ko"]
"""
사람은 따라 할 수 있어도 코드는 못 합니다. 어느 줄을 어느 워커에게 줄지 알 수 없기 때문입니다. 키와 유형의 이름을 알려 주면 계획이 JSON으로 옵니다.
"""

# %%
DRAFT = f"""«Plan the answer to a shop customer's question. Reply in JSON:|쇼핑몰 고객의 질문에 답할 계획을 세워 JSON으로 답하세요.»
{{"tasks": [{{"type": "{ORDER}" «or|또는» "{POLICY}", "instruction": "..."}}]}}"""

# %% tags=["demo"]
read_json(ask_model(DRAFT, claim["question"]))

# %% [markdown] tags=["en"]
"""
The default model is a **rule-based stand-in**. It needs the names and the question in the prompt, and its answer says so when it doesn't
follow a wording. But it cannot judge a prompt: it makes a short plan whether you ask for one or not. A real model must be told what
each worker can see, and what a good plan is:

| Question | Tasks | Why |
|---|---|---|
| What is the return fee? | `policy` | One source is enough |
| Where is my latest order? | `order` | One source is enough |
| I'm a VIP, do I pay for a return? | `order`, `policy` | Look the tier up first: a claim is not a fact |
| Where are my earphones, and when is the refund if I cancel? | `order`, `policy` | Two sources |
| Can my points pay the fee? | `order`, `policy` | The balance, then the rule |

A prompt is only a request, though. A model may invent a worker, repeat a task or write ten of them, and each task costs two model calls.
**The model interprets; code decides and checks.**
"""

# %% [markdown] tags=["ko"]
"""
기본 모델은 **규칙으로 동작하는 연습용 모델**입니다. 프롬프트에 이름과 질문이 있어야 답하고, 이해하지 못한 표현은 답변에서 그렇다고 밝힙니다.
하지만 프롬프트가 좋은지는 가리지 못해서, 시키지 않아도 짧은 계획을 세웁니다. 실제 모델에게는 워커마다 무엇을 볼 수 있는지,
어떤 계획이 좋은 계획인지 알려 줘야 합니다.

| 질문 | 업무 | 이유 |
|---|---|---|
| 반품 배송비가 얼마예요? | `정책확인` | 한 곳만 보면 됩니다 |
| 최근 주문은 어디쯤 왔나요? | `주문조회` | 한 곳만 보면 됩니다 |
| 저 VIP인데 반품할 때 배송비 내나요? | `주문조회`, `정책확인` | 고객의 말은 아직 사실이 아니므로 등급부터 조회합니다 |
| 이어폰은 어디쯤이고, 취소하면 환불은 언제 되나요? | `주문조회`, `정책확인` | 두 곳을 봐야 합니다 |
| 포인트로 배송비를 낼 수 있나요? | `주문조회`, `정책확인` | 잔액을 보고 규정을 봅니다 |

그래도 프롬프트는 부탁일 뿐입니다. 모델은 없는 워커를 지어내기도 하고, 같은 업무를 되풀이하거나 열 개씩 쓰기도 합니다.
업무 하나에 모델 호출이 두 번씩 드는데도 말입니다. **모델은 해석하고, 코드는 결정하고 확인합니다.**
"""

# %%
MAX_TASKS = 4


@lab.webhook("my-plan")
def my_plan(body):
    if not has_question(body):
        return {"error": "question is required"}, 400
    return {"tasks": make_plan(body["question"])}

# %% [markdown] tags=["en", "contract"]
"""
## 4. Exercise 1: `plan` (10 points)

Write `make_plan(question)`, so that the webhook `my-plan` keeps this **contract**: its promise of what comes out for what goes in.

1. One model call makes the plan, and no worker is called. The prompt has the question, and names the keys `tasks`, `type` and
   `instruction` and the types `order` and `policy`. Ask for the fewest tasks, with look-ups before the rules that depend on them.
2. The response is `{"tasks": [{"type": ..., "instruction": ...}]}`, in the model's order and with its instructions.
3. Drop a task whose type is neither of the two, or whose instruction is blank.
4. Drop a task that has the same type and instruction as an earlier one.
5. Of what is left, keep the first `MAX_TASKS` (4).
6. JSON with a code fence or other text around it is read like any other. If the answer is unreadable, or the model call fails, the
   response is status 200 and `{"tasks": []}`. You may ask the model again first.
7. An absent or blank `question` is status 400, with no model call. The given webhook does this already.

```text
{"question": "I'm a VIP, do I pay for a return?"}
->  {"tasks": [{"type": "order",  "instruction": "Look up my membership tier and points."},
               {"type": "policy", "instruction": "Do I pay for a return?"}]}
```

Only the webhook's behaviour is checked, so arrange the code as you like. Offline, a webhook has 5 seconds to answer.

<details><summary>Hint 1: where to start</summary>

Section 3 got a plan in a single line. Return its list of tasks and run the check. Then take the failing cases one at a time.
</details>

<details><summary>Hint 2: the checks</summary>

`read_json` gives `{}` for a broken answer, and `.get("tasks", [])` is then an empty list. A failed call is an exception, so it needs
`try` and `except openai.OpenAIError`. Dicts compare by content, so `task not in tasks` finds a repeat.
</details>

<details><summary>Hint 3: nearly the answer</summary>

```text
try to ask the model; if that raises, there are no tasks
for each proposed task:
    keep it if its type is in WORKERS, its instruction is not blank, and it is not in tasks yet
cut the list to MAX_TASKS, last of all
```
</details>

<details><summary>A prompt for a coding assistant</summary>

> Read the contract of the exercise `plan` in AGENTS.md. My `make_plan` fails the case below. Explain the cause first, then suggest
> the smallest change. Keep the limits in code, not in the prompt. (Paste the failing case here.)
</details>
"""

# %% [markdown] tags=["ko", "contract"]
"""
## 4. 문제 1: `plan` (10점)

웹훅 `my-plan`이 아래 **계약**을 지키도록 `make_plan(question)`을 작성하세요. 계약은 무엇을 넣으면 무엇이 나오는지에 대한 약속입니다.

1. 계획은 모델 호출 한 번으로 세우고, 워커는 부르지 않습니다. 프롬프트에는 질문, 키 이름 `tasks`, `type`, `instruction`,
   유형 이름 `주문조회`, `정책확인`이 들어갑니다. 업무는 되도록 적게, 조회는 그 결과가 필요한 규정보다 앞에 두라고 요청하세요.
2. 응답은 `{"tasks": [{"type": ..., "instruction": ...}]}`이며, 모델이 준 순서와 지시문을 그대로 둡니다.
3. 유형이 둘 중 어느 것도 아니거나 지시문이 비어 있는(공백뿐인 경우 포함) 업무는 버립니다.
4. 앞의 업무와 유형도 지시문도 같은 업무는 버립니다.
5. 남은 것 가운데 앞에서 `MAX_TASKS`(4)개까지만 둡니다.
6. JSON 앞뒤에 코드 펜스나 다른 글이 있어도 읽습니다. 답을 읽을 수 없거나 모델 호출이 실패하면 상태 200과 `{"tasks": []}`를 돌려줍니다.
   그 전에 모델에게 다시 물어봐도 됩니다.
7. `question`이 없거나 비어 있으면 모델을 부르지 않고 상태 400으로 답합니다. 주어진 웹훅이 이미 처리합니다.

```text
{"question": "저 VIP인데 반품할 때 배송비 내나요?"}
->  {"tasks": [{"type": "주문조회", "instruction": "제 회원 등급과 포인트를 조회해 주세요."},
               {"type": "정책확인", "instruction": "반품할 때 배송비 내나요?"}]}
```

검사는 웹훅의 동작만 보므로 코드 구성은 자유입니다. 오프라인에서 웹훅은 5초 안에 답해야 합니다.

<details><summary>힌트 1: 어디서 시작할까</summary>

3절에서 한 줄로 계획을 받아 봤습니다. 그 업무 목록을 그대로 돌려주고 검사를 실행하세요. 그런 다음 실패한 케이스를 하나씩 해결합니다.
</details>

<details><summary>힌트 2: 걸러 내기</summary>

답이 깨져 있으면 `read_json`이 `{}`를 주므로 `.get("tasks", [])`는 빈 리스트가 됩니다. 호출 실패는 예외이므로 `try`와
`except openai.OpenAIError`가 필요합니다. 딕셔너리는 내용으로 비교하니 `task not in tasks`로 중복을 가릴 수 있습니다.
</details>

<details><summary>힌트 3: 거의 정답</summary>

```text
모델에게 물어본다. 예외가 나면 업무는 없다
모델이 낸 업무마다:
    유형이 WORKERS에 있고, 지시문이 비어 있지 않고, 아직 tasks에 없으면 담는다
맨 마지막에 MAX_TASKS개로 자른다
```
</details>

<details><summary>코딩 어시스턴트에게 줄 프롬프트</summary>

> AGENTS.md에서 `plan` 문제의 계약을 읽어 줘. 내 `make_plan`이 아래 케이스에서 실패해. 원인부터 설명하고 가장 작은 수정을 제안해 줘.
> 제한은 프롬프트가 아니라 코드에 둬. (실패한 케이스를 여기에 붙입니다.)
</details>
"""

# %%
# exercise: plan
def make_plan(question):
    tasks = []
    ### BEGIN SOLUTION
    prompt = f"""{DRAFT}
{ORDER}: «this customer's orders, tier and points; stock and prices.|이 고객의 주문, 등급, 포인트와 상품의 재고, 가격.»
{POLICY}: «fees, time limits and other rules.|비용, 기한 등의 규정.»
«Use the fewest tasks. A worker sees only its instruction, so name the product or the order in it.|업무는 되도록 적게 만드세요. 워커는 자기 지시문만 보므로 상품이나 주문을 지시문에 적으세요.»
«If a rule depends on a tier, points or an order's status, look that up first. Never trust a claimed tier.|규정이 등급, 포인트, 주문 상태에 따라 달라지면 그것부터 조회하세요. 고객이 말한 등급은 믿지 마세요.»"""
    try:
        proposed = read_json(ask_model(prompt, question)).get("tasks") or []
    except openai.OpenAIError:
        proposed = []
    for item in proposed:
        if not isinstance(item, dict):
            continue
        task = {"type": str(item.get("type")), "instruction": str(item.get("instruction") or "").strip()}
        if task["type"] in WORKERS and task["instruction"] and task not in tasks:
            tasks.append(task)
    tasks = tasks[:MAX_TASKS]
    ### END SOLUTION
    return tasks

# %% check="plan" points=10
lab.check("plan")

# %% [markdown] tags=["en"]
"""
Now you can read plans without running them, at one model call each. Add a question of your own to the list.
"""

# %% [markdown] tags=["ko"]
"""
이제 실행하지 않고도 계획만 볼 수 있습니다. 질문 하나에 모델 호출 한 번이면 됩니다. 목록에 직접 만든 질문도 넣어 보세요.
"""

# %% tags=["demo"]
for question in [
    "«What is the return fee?|반품 배송비가 얼마예요?»",
    "«Where is my latest order?|최근 주문은 어디쯤 왔나요?»",
    "«Where are my earphones, and when is the refund if I cancel?|이어폰은 어디쯤이고, 취소하면 환불은 언제 되나요?»",
    "«Can my points pay the fee?|포인트로 배송비를 낼 수 있나요?»",
]:
    print(question)
    for task in make_plan(question):
        print("   ", task["type"], "-", task["instruction"])

# %% [markdown] tags=["en"]
"""
## 5. What a worker doesn't know

A plan still has to be run. The obvious way is to send each instruction to its worker, on its own. Here is the second task of the
"I'm a VIP" plan, sent that way.
"""

# %% [markdown] tags=["ko"]
"""
## 5. 워커가 모르는 것

계획을 세웠으니 실행할 차례입니다. 가장 쉬운 방법은 지시문을 하나씩 따로 워커에게 보내는 것입니다. "저 VIP인데" 계획의 두 번째 업무를 그렇게 보내 보겠습니다.
"""

# %% tags=["demo"]
instruction = "«Do I pay for a return?|반품할 때 배송비 내나요?»"
print(ask_worker("policy-agent", instruction)["answer"])

# %% [markdown] tags=["en"]
"""
The worker lists the rule for every tier, since nobody told it the customer's. Looking the tier up was wasted. Pass the first worker's
report as `context`, and the second can choose.
"""

# %% [markdown] tags=["ko"]
"""
고객의 등급을 아무도 알려 주지 않았으니 워커는 모든 등급의 규정을 늘어놓습니다. 등급을 조회한 보람이 없습니다.
첫 워커의 보고를 `context`로 넘기면 두 번째 워커가 맞는 규정을 고릅니다.
"""

# %% tags=["demo"]
first = ask_worker("order-agent", "«What is my tier?|제 등급이 뭐예요?»", customer="C002")
second = ask_worker("policy-agent", instruction, context=[first["answer"]])
print(first["answer"], second["answer"], second["sources"], sep="\n")

# %% [markdown] tags=["en"]
"""
The clause's number is in `sources`, not in `answer`. It reaches the customer only if your code passes it on.

Workers also fail. `faults` breaks one for a single request. Try `"off"`, `"drop"`, `"not-json"` and `"no-fields"` too, and note
which error each gives.
"""

# %% [markdown] tags=["ko"]
"""
조항 번호는 `answer`가 아니라 `sources`에 있습니다. 코드가 넘겨줘야만 고객에게 전해집니다.

워커는 실패하기도 합니다. `faults`를 주면 그 요청 하나에서만 워커에 장애가 납니다. `"off"`, `"drop"`, `"not-json"`, `"no-fields"`로도 바꿔 보고
각각 어떤 오류가 나는지 봐 두세요.
"""

# %% tags=["demo"]
lab.call("my-shop-router", claim, faults={"policy-agent": "http-500"})

# %% [markdown] tags=["en"]
"""
One exception took the whole request down. With several workers, that would throw away the good reports too. Skipping the failed task in
silence is no better: the customer would take half an answer for a whole one. A failure should become a report that says what is unknown.
"""

# %% [markdown] tags=["ko"]
"""
예외 하나에 요청 전체가 실패했습니다. 워커가 여럿이면 멀쩡한 보고까지 함께 잃습니다. 실패한 업무를 말없이 건너뛰어도 곤란합니다.
고객이 절반짜리 답을 온전한 답으로 여기기 때문입니다. 실패는 무엇을 확인하지 못했는지 밝히는 보고가 되어야 합니다.
"""

# %%
@lab.webhook("my-planner")
def my_planner(body):
    if not has_question(body):
        return {"error": "question is required"}, 400
    plan = make_plan(body["question"])
    reports = run_plan(plan, body.get("customer"))
    return {"plan": plan, "reports": reports, "answer": write_answer(body["question"], reports)}

# %% [markdown] tags=["en", "contract"]
"""
## 6. Exercise 2: `work` (10 points)

Write `run_plan(plan, customer)` and `write_answer(question, reports)` for the webhook `my-planner`, which takes `question` and `customer`?
and gives `{plan, reports, answer}`. **This exercise uses your `make_plan`**, though only its rules 1 and 2.

1. Run the tasks in order. Each goes to its type's worker, with its instruction as the `question`.
2. `customer` comes from the request's body, whatever the question or the plan says.
3. A worker gets the answers of all the reports before it, as `context`.
4. Each task gives one report: `{"type", "instruction", "ok": true, "answer", "sources"}`, with the worker's `answer` and `sources`.
5. A worker has failed if the connection drops, the status is an error, or the reply is not JSON or has no `answer`. Its report has
   `"ok": false`, no sources (`[]`) and the answer `f"{UNKNOWN}: {instruction}"`. The other tasks still run. You may try again first.
6. One more model call writes `answer`, from the question and the reports. It has the reports' facts and cites the clauses in their `sources`.
7. `answer` also has each failed report's answer, word for word.
8. If the plan is empty, no worker is called, and `answer` is `f"{UNKNOWN}: {question}"`.

```text
{"question": "I'm a VIP, do I pay for a return?", "customer": "C002"}
->  {"plan": [...],
     "reports": [{"type": "order", "ok": true, ...}, {"type": "policy", "ok": true, ...}],
     "answer": "Your membership tier is Basic ... return costs £4. ... Source: §5.1"}
```

<details><summary>Hint 1: where to start</summary>

Section 5 ran two workers by hand. Turn that into a `for` loop over the plan, and leave failures until the first cases pass.
</details>

<details><summary>Hint 2: failures, and the last prompt</summary>

A dropped connection and an error status both raise `httpx.HTTPError`. A reply that is not JSON raises `ValueError`, and a missing key raises
`KeyError`. One `except (A, B, C):` catches all three, inside the loop.

`json.dumps(reports, ensure_ascii=False)` turns the reports into text for a prompt. The model knows only what you send it.
</details>

<details><summary>Hint 3: nearly the answer</summary>

```text
run_plan:      for each task:
                   context = the answers in reports so far
                   try:     ask the worker, and read its answer and sources
                   except:  make the UNKNOWN report
                   append the report, with the task's type and instruction
write_answer:  no reports: return the UNKNOWN line
               ask the model, with the question and the reports
               add each failed report's answer that the model left out
```
</details>

<details><summary>A prompt for a coding assistant</summary>

> Read the contract of the exercise `work` in AGENTS.md. Here is the trace of a failing case. Tell me which fact was lost, and between
> which two calls, before you suggest a change. (Paste the case and its trace here.)
</details>
"""

# %% [markdown] tags=["ko", "contract"]
"""
## 6. 문제 2: `work` (10점)

웹훅 `my-planner`가 쓰는 `run_plan(plan, customer)`와 `write_answer(question, reports)`를 작성하세요. 이 웹훅은 `question`과 `customer`?를 받아
`{plan, reports, answer}`를 돌려줍니다. **이 문제는 앞에서 만든 `make_plan`을 씁니다.** 그중 규칙 1과 2만 되면 충분합니다.

1. 업무를 순서대로 실행합니다. 유형에 맞는 워커에게 지시문을 `question`으로 보냅니다.
2. 질문이나 계획에 뭐라고 적혀 있든 `customer`는 요청 본문에서 가져옵니다.
3. 워커에게는 그보다 앞선 모든 보고의 답을 `context`로 줍니다.
4. 업무마다 보고가 하나 나옵니다. `{"type", "instruction", "ok": true, "answer", "sources"}`이며 `answer`와 `sources`는 워커가 준 값입니다.
5. 연결이 끊기거나, 상태 코드가 오류이거나, 응답이 JSON이 아니거나, `answer`가 없으면 워커가 실패한 것입니다. 이때 보고는 `"ok": false`,
   `sources`는 `[]`, `answer`는 `f"{UNKNOWN}: {instruction}"`입니다. 나머지 업무는 계속 실행합니다. 그 전에 다시 시도해도 됩니다.
6. 모델을 한 번 더 불러 질문과 보고로 `answer`를 씁니다. 보고에 있는 사실을 담고, `sources`의 조항을 근거로 밝힙니다.
7. `answer`에는 실패한 보고의 답도 글자 그대로 들어갑니다.
8. 계획이 비어 있으면 워커를 부르지 않고, `answer`는 `f"{UNKNOWN}: {question}"`입니다.

```text
{"question": "저 VIP인데 반품할 때 배송비 내나요?", "customer": "C002"}
->  {"plan": [...],
     "reports": [{"type": "주문조회", "ok": true, ...}, {"type": "정책확인", "ok": true, ...}],
     "answer": "고객님은 베이직 등급이며 ... 배송비 3,000원을 고객이 냅니다. ... 근거: 제5조 ①"}
```

<details><summary>힌트 1: 어디서 시작할까</summary>

5절에서 워커 둘을 손으로 이어 봤습니다. 그것을 계획을 도는 `for` 문으로 바꾸세요. 실패 처리는 앞쪽 케이스를 통과한 뒤에 해도 됩니다.
</details>

<details><summary>힌트 2: 실패 처리와 마지막 프롬프트</summary>

연결이 끊기거나 상태 코드가 오류이면 `httpx.HTTPError`, 응답이 JSON이 아니면 `ValueError`, 키가 없으면 `KeyError`가 납니다.
반복문 안에서 `except (A, B, C):` 하나로 셋을 모두 잡을 수 있습니다.

보고는 `json.dumps(reports, ensure_ascii=False)`로 글로 바꿔 프롬프트에 넣습니다. 모델은 보내 준 것만 압니다.
</details>

<details><summary>힌트 3: 거의 정답</summary>

```text
run_plan:      업무마다:
                   context = 지금까지 쌓인 보고의 answer들
                   try:     워커를 부르고 answer와 sources를 읽는다
                   except:  UNKNOWN 보고를 만든다
                   업무의 type, instruction과 함께 보고를 붙인다
write_answer:  보고가 없으면 UNKNOWN 문장을 돌려준다
               질문과 보고를 넣어 모델에게 묻는다
               실패한 보고의 answer를 모델이 빠뜨렸으면 덧붙인다
```
</details>

<details><summary>코딩 어시스턴트에게 줄 프롬프트</summary>

> AGENTS.md에서 `work` 문제의 계약을 읽어 줘. 아래는 실패한 케이스의 호출 기록이야. 고치기 전에 어떤 사실이 어느 두 호출 사이에서
> 사라졌는지부터 알려 줘. (케이스와 호출 기록을 여기에 붙입니다.)
</details>
"""

# %%
# exercise: work
def run_plan(plan, customer):
    reports = []
    ### BEGIN SOLUTION
    for task in plan:
        context = [report["answer"] for report in reports]
        try:
            reply = ask_worker(WORKERS[task["type"]], task["instruction"], customer, context)
            outcome = {"ok": True, "answer": reply["answer"], "sources": reply["sources"]}
        except (httpx.HTTPError, ValueError, KeyError):
            outcome = {"ok": False, "answer": f"{UNKNOWN}: {task['instruction']}", "sources": []}
        reports.append(task | outcome)
    ### END SOLUTION
    return reports


def write_answer(question, reports):
    answer = ""
    ### BEGIN SOLUTION
    if not reports:
        return f"{UNKNOWN}: {question}"
    prompt = """«Answer the customer from the reports alone. They outrank what the customer claims.|보고에 있는 내용만으로 고객에게 답하세요. 고객의 말과 보고가 다르면 보고를 따릅니다.»
«Keep every id and number exact, and cite the clauses in sources. Never guess at a report that is not ok.|번호와 숫자는 그대로 옮기고 sources의 조항을 근거로 밝히세요. ok가 아닌 보고의 내용은 짐작하지 마세요.»"""
    material = json.dumps({"question": question, "reports": reports}, ensure_ascii=False)
    answer = ask_model(prompt, material) or ""
    for report in reports:
        if not report["ok"] and report["answer"] not in answer:
            answer += "\n" + report["answer"]
    ### END SOLUTION
    return answer

# %% check="work" points=10
lab.check("work")

# %% [markdown] tags=["en"]
"""
Go back to the two questions that the router got wrong.
"""

# %% [markdown] tags=["ko"]
"""
라우터가 틀렸던 두 질문을 다시 보내 봅니다.
"""

# %% tags=["demo"]
for body in (two_parts, claim):
    print(">", body["question"])
    print(lab.call("my-planner", body).response.get("answer"), end="\n\n")

# %% [markdown] tags=["en"]
"""
The stand-in only strings together the facts that it was sent; a real model would write a smoother reply. Whole answers have a price, though.
`pace=True` gives each offline model call a simulated delay like a real model's, and the chart shows where the time goes.
"""

# %% [markdown] tags=["ko"]
"""
연습용 모델은 받은 사실을 이어 붙이기만 합니다. 실제 모델이라면 더 매끄럽게 씁니다. 그런데 온전한 답에는 대가가 따릅니다.
`pace=True`를 주면 오프라인 모델 호출마다 실제 모델과 비슷한 지연을 흉내 냅니다. 시간이 어디에 쓰이는지 차트로 보세요.
"""

# %% tags=["demo"]
charts.waterfall(lab.call("my-planner", claim, pace=True))

# %% [markdown] tags=["en"]
"""
## 7. When the steps cannot be counted

A plan is written before anything has been looked up. Here is a question for which that is too early.
"""

# %% [markdown] tags=["ko"]
"""
## 7. 단계 수를 미리 셀 수 없을 때

계획은 아무것도 조회하기 전에 세웁니다. 그래서는 풀 수 없는 질문이 있습니다.
"""

# %% tags=["demo"]
chain = {"question": "«Is the Aria kettle in stock? If not, find me a replacement that is.|아리아 전기포트 재고 있나요? 없으면 살 수 있는 대체 상품을 찾아 주세요.»"}
print(lab.call("my-planner", chain).response.get("answer"))

# %% [markdown] tags=["en"]
"""
Once Exercise 2 works, the planner gets as far as the Brio kettle. But that is sold out too, and has a replacement of its own. The planner
could not have named the Brio, nor known how many look-ups it would take.

A **ReAct loop** (reason and act) has no plan. The model picks one step, sees the result, and picks again.

```text
question --> [model: next step?] --- no tool call ---> answer
               ^            |
               '-- report --'-- [code: call the worker]
```

The model picks by **tool calling**. You describe each tool with a name, a description and its parameters. The model runs nothing: in place of
text, it answers with `tool_calls`, and your code makes those calls. There is no `customer` parameter here, on purpose.
"""

# %% [markdown] tags=["ko"]
"""
문제 2를 풀었다면 플래너는 브리오 전기포트까지 알아냅니다. 그런데 그것도 품절이고, 대체 상품이 또 따로 있습니다.
계획을 세울 때는 브리오라는 이름도, 몇 번을 조회해야 할지도 알 수 없었습니다.

**ReAct 루프**(reason and act, 판단하고 행동하기)에는 계획이 없습니다. 모델이 한 단계를 고르고, 결과를 보고, 다시 고릅니다.

```text
question --> [model: next step?] --- no tool call ---> answer
               ^            |
               '-- report --'-- [code: call the worker]
```

모델은 **도구 호출**로 단계를 고릅니다. 도구마다 이름, 설명, 매개변수를 알려 주면 모델이 글 대신 `tool_calls`로 답합니다.
모델이 직접 실행하는 것은 없고, 호출은 코드가 합니다. 매개변수에서 `customer`는 일부러 뺐습니다.
"""

# %%
def tool(name, description):
    parameters = {"type": "object", "properties": {"question": {"type": "string"}}, "required": ["question"]}
    function = {"name": name, "description": description, "parameters": parameters}
    return {"type": "function", "function": function}


TOOLS = [
    tool("Ask_order_agent", "«This customer's orders, tier and points; stock and prices.|이 고객의 주문, 등급, 포인트와 상품의 재고, 가격.»"),
    tool("Ask_policy_agent", "«Fees and other rules. Put the facts that you looked up in the question.|비용 등의 규정. 조회해 둔 사실을 질문에 함께 적을 것.»"),
]
TOOL_WORKERS = {"Ask_order_agent": "order-agent", "Ask_policy_agent": "policy-agent"}
MAX_STEPS = 6


def next_step(messages):
    return lab.llm.chat.completions.create(model=lab.model, messages=messages, tools=TOOLS).choices[0].message


@lab.webhook("my-react")
def my_react(body):
    if not has_question(body):
        return {"error": "question is required"}, 400
    return react(body["question"], body.get("customer"))

# %% [markdown] tags=["en"]
"""
Here is one turn, by hand. The model asks for a tool, and its `arguments` are JSON text.
"""

# %% [markdown] tags=["ko"]
"""
한 바퀴를 손으로 돌려 보겠습니다. 모델이 도구를 요청하는데, `arguments`는 JSON 문자열입니다.
"""

# %% tags=["demo"]
messages = [{"role": "user", "content": chain["question"]}]
message = next_step(messages)
call = message.tool_calls[0]
call.function.name, call.function.arguments

# %% [markdown] tags=["en"]
"""
The model remembers nothing, so `messages` is the loop's whole memory. Append the model's own message, then one `tool` message for each
of its calls, with that call's id. Its next step depends on what it has just read.
"""

# %% [markdown] tags=["ko"]
"""
모델은 아무것도 기억하지 못하므로 `messages`가 루프의 기억 전부입니다. 모델의 메시지를 먼저 붙이고, 호출마다 그 id를 적은 `tool` 메시지를 하나씩 붙입니다.
다음 단계는 방금 읽은 결과에 따라 정해집니다.
"""

# %% tags=["demo"]
messages.append(message)
for call in message.tool_calls:
    reply = ask_worker(TOOL_WORKERS[call.function.name], read_json(call.function.arguments)["question"])
    messages.append({"role": "tool", "tool_call_id": call.id, "content": json.dumps(reply, ensure_ascii=False)})
message = next_step(messages)
print(reply["answer"])
[(call.function.name, call.function.arguments) for call in message.tool_calls or []]

# %% [markdown] tags=["en", "contract"]
"""
## 8. Exercise 3: `react` (10 points, challenge)

Write `react(question, customer)` for the webhook `my-react`, which gives `{answer, steps, stopped}`. It needs neither exercise before it.
Put the handling of one tool call in `run_call`, so that the loop stays short.

1. Offer the model the tools `Ask_order_agent` and `Ask_policy_agent`. Send each call's `question` to its worker, give the reply
   (`answer` and `sources`) back to the model, and ask again.
2. When the model calls no tool, its text is the `answer`, and `stopped` is `false`.
3. `steps` has `{"tool", "question", "answer"}` for each call that went to a worker, in order.
4. `customer` comes from the request's body, even if the model makes up an argument of that name.
5. An unknown tool, unreadable arguments or a failed worker does not end the loop. Tell the model what went wrong, as that call's result.
6. The model gets `MAX_STEPS` (6) turns, and no more. If it is still calling tools in the last one, `stopped` is `true` and `answer` contains the
   value of `UNKNOWN`. Keep the `steps` so far.

```text
{"question": "Is the Aria kettle in stock? If not, find me a replacement that is."}
->  {"answer": "... ‘Coda kettle’: £35, with 37 in stock in all.", "stopped": false,
     "steps": [{"tool": "Ask_order_agent", "question": "Is the Aria kettle in stock?", ...}, ...]}
```

Not required and not tested here: a model call that itself fails.

<details><summary>Hint 1: where to start</summary>

The two cells above are one turn. Put them in `for _ in range(MAX_STEPS):`, and return from inside it when there are no `tool_calls`.
Whatever follows the loop then runs only if the model never finished.
</details>

<details><summary>Hint 2: every call gets a result</summary>

The model's server refuses a conversation in which a tool call has no `tool` message. An unknown tool and unreadable arguments are both a
`KeyError` in the cell above. Catch it with the worker's errors (`httpx.HTTPError`, `ValueError`), and make the result `{"error": ...}`.
</details>

<details><summary>Hint 3: nearly the answer</summary>

```text
messages = a system prompt, and the question
MAX_STEPS times:
    message = the model's next step
    no tool calls: return its content, the steps, and stopped = False
    append the message
    for each call:
        append the result of run_call as a tool message
return the UNKNOWN line, the steps, and stopped = True

run_call:  try:     ask the call's worker, for the customer in the body; add to steps
           except:  the result is an error
```
</details>

<details><summary>A prompt for a coding assistant</summary>

> Read the contract of the exercise `react` in AGENTS.md. Walk me through what `messages` holds after each turn of my loop in the failing
> case below, and show me where it first goes wrong. Don't rewrite the loop. (Paste the case here.)
</details>
"""

# %% [markdown] tags=["ko", "contract"]
"""
## 8. 문제 3: `react` (10점, 도전 문제)

웹훅 `my-react`가 쓰는 `react(question, customer)`를 작성하세요. 응답은 `{answer, steps, stopped}`입니다. 앞의 두 문제를 풀지 않아도 됩니다.
도구 호출 하나의 처리는 `run_call`에 적으면 루프가 짧아집니다.

1. 모델에게 도구 `Ask_order_agent`와 `Ask_policy_agent`를 줍니다. 호출마다 그 `question`을 워커에게 보내고, 응답(`answer`와 `sources`)을
   모델에게 돌려준 뒤 다시 묻습니다.
2. 모델이 도구를 부르지 않으면 그 글이 `answer`이고 `stopped`는 `false`입니다.
3. `steps`에는 워커에게 보낸 호출마다 `{"tool", "question", "answer"}`를 순서대로 담습니다.
4. 모델이 `customer`라는 인자를 지어내더라도 `customer`는 요청 본문에서 가져옵니다.
5. 없는 도구, 읽을 수 없는 인자, 워커의 실패로는 루프가 끝나지 않습니다. 무엇이 잘못됐는지를 그 호출의 결과로 모델에게 알려 줍니다.
6. 모델에게는 `MAX_STEPS`(6)번까지 차례를 주고, 그 이상은 주지 않습니다. 마지막 차례에도 도구를 부르면 `stopped`는 `true`이고
   `answer`에 상수 `UNKNOWN`의 문구가 들어갑니다. 그때까지의 `steps`는 남깁니다.

```text
{"question": "아리아 전기포트 재고 있나요? 없으면 살 수 있는 대체 상품을 찾아 주세요."}
->  {"answer": "... ‘코다 전기포트’ 가격은 37,500원이고 전체 재고는 37개입니다.", "stopped": false,
     "steps": [{"tool": "Ask_order_agent", "question": "아리아 전기포트 재고 있나요?", ...}, ...]}
```

모델 호출 자체가 실패하는 경우는 이 문제에서 요구하지도 검사하지도 않습니다.

<details><summary>힌트 1: 어디서 시작할까</summary>

위의 두 셀이 한 바퀴입니다. 이것을 `for _ in range(MAX_STEPS):` 안에 넣고, `tool_calls`가 없으면 그 자리에서 `return`하세요.
그러면 반복문 다음 줄은 모델이 끝내 멈추지 않았을 때만 실행됩니다.
</details>

<details><summary>힌트 2: 모든 호출에는 결과가 있어야 한다</summary>

`tool` 메시지가 없는 도구 호출이 하나라도 있으면 모델 서버가 요청을 거절합니다. 위 셀에서 없는 도구와 읽을 수 없는 인자는 둘 다 `KeyError`를 냅니다.
워커의 오류(`httpx.HTTPError`, `ValueError`)와 함께 잡아서 결과를 `{"error": ...}`로 만드세요.
</details>

<details><summary>힌트 3: 거의 정답</summary>

```text
messages = 시스템 프롬프트와 질문
MAX_STEPS번 반복:
    message = 모델의 다음 단계
    도구 호출이 없으면 content, steps, stopped = False를 돌려준다
    message를 붙인다
    호출마다:
        run_call의 결과를 tool 메시지로 붙인다
UNKNOWN 문장, steps, stopped = True를 돌려준다

run_call:  try:     본문의 customer로 워커를 부르고 steps에 담는다
           except:  결과는 오류
```
</details>

<details><summary>코딩 어시스턴트에게 줄 프롬프트</summary>

> AGENTS.md에서 `react` 문제의 계약을 읽어 줘. 아래 실패한 케이스에서 내 루프가 한 바퀴 돌 때마다 `messages`에 무엇이 들어 있는지 짚어 주고,
> 처음 어긋나는 곳을 알려 줘. 루프를 새로 쓰지는 마. (케이스를 여기에 붙입니다.)
</details>
"""

# %%
# exercise: react
def run_call(call, customer, steps):
    """«Make one of the model's tool calls, add it to steps, and give its result.|모델의 도구 호출 하나를 실행해 steps에 담고 그 결과를 돌려줍니다.»"""
    result = {}
    ### BEGIN SOLUTION
    name, arguments = call.function.name, read_json(call.function.arguments)
    if name not in TOOL_WORKERS or "question" not in arguments:
        return {"error": f"Call one of {list(TOOL_WORKERS)}, with a question."}
    try:
        reply = ask_worker(TOOL_WORKERS[name], arguments["question"], customer)
        result = {"answer": reply["answer"], "sources": reply["sources"]}
    except (httpx.HTTPError, ValueError, KeyError):
        result = {"answer": f"{UNKNOWN}: {arguments['question']}"}
    steps.append({"tool": name, "question": arguments["question"], "answer": result["answer"]})
    ### END SOLUTION
    return result


def react(question, customer):
    steps = []
    ### BEGIN SOLUTION
    prompt = """«Answer a shop's customer from the tools alone, one step at a time. Look up a claimed tier before you ask for its rule.|도구로 알아낸 내용만으로 쇼핑몰 고객에게 답하세요. 한 번에 한 단계씩 진행하고, 고객이 말한 등급은 먼저 조회하세요.»
«Keep ids and numbers exact, cite the clauses in sources, and say what you could not check.|번호와 숫자는 그대로 옮기고, sources의 조항을 밝히고, 확인하지 못한 것은 그렇다고 말하세요.»"""
    messages = [{"role": "system", "content": prompt}, {"role": "user", "content": question}]
    for _ in range(MAX_STEPS):
        message = next_step(messages)
        if not message.tool_calls:
            return {"answer": message.content or "", "steps": steps, "stopped": False}
        messages.append(message)
        for call in message.tool_calls:
            result = run_call(call, customer, steps)
            messages.append({"role": "tool", "tool_call_id": call.id, "content": json.dumps(result, ensure_ascii=False)})
    ### END SOLUTION
    return {"answer": f"{UNKNOWN}: {question}", "steps": steps, "stopped": True}

# %% check="react" points=10 challenge=true
lab.check("react")

# %% tags=["demo"]
lab.call("my-react", chain)

# %% [markdown] tags=["en"]
"""
## 9. Three designs, side by side

All three use the same workers, and differ only in who decides the next step, and when. `lab.compare` sends the same cases to each.
The suite `lab04` has a case for each *part* of a question, so its pass ratio is the share of parts answered. A design that you have not
written yet scores 0.
"""

# %% [markdown] tags=["ko"]
"""
## 9. 세 구조를 나란히

세 구조는 같은 워커를 씁니다. 다음 단계를 누가 언제 정하느냐만 다릅니다. `lab.compare`는 같은 케이스를 각 구조에 보냅니다.
케이스 모음 `lab04`에는 질문의 **부분**마다 케이스가 하나씩 있어서, 통과율이 곧 답한 부분의 비율입니다. 아직 만들지 않은 구조는 0이 나옵니다.
"""

# %% tags=["demo"]
designs = {"«router|라우터»": "my-shop-router", "«planner|플래너»": "my-planner", "ReAct": "my-react"}
comparison = lab.compare(designs, "lab04")
comparison

# %% tags=["demo"]
charts.comparison(comparison)

# %% [markdown] tags=["en"]
"""
Those times are the stand-in's, in milliseconds. With a real model, time follows the number of model calls. Averages also hide
which question cost what, so count the calls case by case.
"""

# %% [markdown] tags=["ko"]
"""
여기 나온 시간은 연습용 모델의 것이라 밀리초 단위입니다. 실제 모델에서는 시간이 모델 호출 수를 따라갑니다.
또 평균만 봐서는 어떤 질문에 얼마가 들었는지 알 수 없으니, 케이스별로 호출 수를 세어 봅니다.
"""

# %% tags=["demo"]
print(*designs, sep="\t")
for results in zip(*(comparison[label].results for label in designs), strict=True):
    for result in results:
        print("✓" if result.passed else "✗", sum(call.kind == "model" for call in result.trace), end="\t")
    print(results[0].case)

# %% [markdown] tags=["en"]
"""
The loop answers the most, so why not always use it? Take a question about one thing, with simulated delays. This waits about 15 seconds.
"""

# %% [markdown] tags=["ko"]
"""
루프가 가장 많이 답하니 늘 루프를 쓰면 되지 않을까요? 한 가지만 묻는 질문을 지연을 흉내 내어 보내 보겠습니다. 15초쯤 걸립니다.
"""

# %% tags=["demo"]
charts.comparison(lab.compare(designs, "lab04-single", pace=True))

# %% [markdown] tags=["en"]
"""
The same answer, and the router gets there first. So take the simplest design that can answer:

| The question | Design | Model calls, with n worker calls | Known before any worker runs |
|---|---|---|---|
| One source answers it | router | 3 | everything |
| It needs several, and you can list the steps now | planner | 2n + 2 | the plan, and so the cost |
| The next step depends on what the last one finds | ReAct loop | 3n + 1, one step a turn | only the limit |

A real service often mixes them: a router in front, which sends only the harder questions on to a planner or a loop.

These figures come from a few questions and a stand-in that never plans badly. A real model sometimes does, and may call several tools in one
turn. To measure that, set `LABKIT_MODEL` and `OPENAI_API_KEY` in a `.env` file, restart the kernel and compare with `repeat=3`.

## 10. Written answer: `choice` (5 points)

Choose a design for each question, and give the reason in a sentence. Support your choices with at least two figures from section 9.
If you skipped the challenge, work out the loop's calls from the table.

1. "How long does a refund take?" Eight questions in ten are like this one.
2. "Has my lamp been sent yet, and how many points do I have, and can they pay for a return?"
3. "The thing I wanted is sold out. Keep looking until you find something like it that you can send today."

Then name one thing that the measurements cannot tell you.
"""

# %% [markdown] tags=["ko"]
"""
답은 같은데 라우터가 가장 빠릅니다. 그러니 답할 수 있는 구조 가운데 가장 단순한 것을 고릅니다.

| 질문 | 구조 | 워커를 n번 부를 때의 모델 호출 수 | 워커 실행 전에 알 수 있는 것 |
|---|---|---|---|
| 한 곳만 보면 된다 | 라우터 | 3 | 전부 |
| 여러 곳을 봐야 하고, 단계를 지금 적을 수 있다 | 플래너 | 2n + 2 | 계획과 그 비용 |
| 앞 단계의 결과를 봐야 다음 단계를 안다 | ReAct 루프 | 3n + 1 (한 차례에 한 단계) | 횟수 제한뿐 |

실제 서비스에서는 섞어 쓰는 일이 많습니다. 앞에 라우터를 두고 어려운 질문만 플래너나 루프로 넘기는 식입니다.

이 수치는 질문 몇 개와, 계획을 그르치는 법이 없는 연습용 모델에서 나왔습니다. 실제 모델은 가끔 계획을 잘못 세우고, 한 차례에 도구를 여럿 부르기도 합니다.
직접 재 보려면 `.env` 파일에 `LABKIT_MODEL`과 `OPENAI_API_KEY`를 적고 커널을 다시 시작한 뒤 `repeat=3`으로 비교하세요.

## 10. 서술형: `choice` (5점)

질문마다 구조를 하나 고르고 이유를 한 문장으로 쓰세요. 9절에서 잰 수치를 두 개 이상 근거로 드세요.
도전 문제를 건너뛰었다면 루프의 호출 수는 위의 표로 계산하세요.

1. "환불은 며칠 걸려요?" 문의 열 건 중 여덟 건이 이런 질문입니다.
2. "무드등은 출발했나요? 제 포인트는 얼마고, 그걸로 반품 배송비를 낼 수 있나요?"
3. "사려던 상품이 품절이네요. 오늘 보낼 수 있는 비슷한 상품이 나올 때까지 찾아 주세요."

끝으로, 이 측정으로는 알 수 없는 것을 하나 쓰세요.
"""

# %% [markdown] written="choice" points=5
"""
«1. Router: one source answers it, in 3 model calls against 4 for the other two, and most of the traffic is like this.|1. 라우터. 한 곳만 보면 되고, 모델 호출이 3번으로 다른 둘의 4번보다 적으며, 문의 대부분이 이런 질문입니다.»
«2. Planner: it needs both sources, but the steps can be listed now. On two parts the router answered one; the planner answered both in 6 calls, the loop in 7.|2. 플래너. 두 곳을 봐야 하지만 단계를 미리 적을 수 있습니다. 두 가지를 묻는 질문에서 라우터는 하나만 답했고, 플래너는 호출 6번, 루프는 7번으로 둘 다 답했습니다.»
«3. ReAct loop, with a limit: each look-up depends on the last. Only the loop reached the kettle in stock, and it took 10 calls.|3. 횟수 제한을 둔 ReAct 루프. 조회할 대상이 앞의 결과에 달려 있습니다. 재고가 있는 전기포트까지 간 것은 루프뿐이었고 호출이 10번 들었습니다.»

«The stand-in cannot show how often a real model plans badly, and its times are simulated.|연습용 모델로는 실제 모델이 계획을 얼마나 자주 그르치는지 알 수 없고, 시간도 흉내 낸 값입니다.»

«*Rubric: 1 point for each choice with a sound reason; 1 for two measured figures; 1 for a real limit of the measurements.*|*채점 기준: 타당한 이유를 든 선택마다 1점, 측정한 수치 두 개에 1점, 측정의 한계에 1점.*»
"""

# %% [markdown] tags=["en", "explore"]
"""
## Explore (not graded)

Ask about other products, orders and rules, change the customer, and switch a worker off. Which questions does the router get right after all?
Can you find a wording that the stand-in doesn't know?
"""

# %% [markdown] tags=["ko", "explore"]
"""
## 더 해 보기 (채점하지 않음)

다른 상품, 주문, 규정을 물어보고, 고객을 바꾸고, 워커를 꺼 보세요. 라우터로도 충분한 질문은 어떤 것인가요?
연습용 모델이 모르는 표현도 찾아보세요.
"""

# %% tags=["demo", "explore"]
lab.playground("my-planner", {"question": "«Can I still cancel my lamp order?|무드등 주문 지금 취소할 수 있나요?»", "customer": "C001"})

# %% [markdown] tags=["en"]
"""
## When you are stuck

| Symptom | Likely cause | Fix |
|---|---|---|
| `NameError` | The kernel restarted, or a cell was skipped | Run ▸ Run All Cells |
| Every plan is empty | The prompt lacks a key or a type's name | Read the trace's remark on your prompt |
| An error about `{` in the prompt | An f-string treats JSON's braces as its own | Double them: `{{` and `}}` |
| Every `work` case fails with no worker called | `make_plan` gives no tasks yet | Exercise 1 first |
| The answer has every tier's rule | The policy worker got no `context` | Exercise 2, rule 3 |
| The answer is about a VIP with eight orders | No `customer` was sent, so the worker used `C001` | Pass it to `ask_worker` |
| "Please see our website" | The reports are not in the last prompt | Put them in a message |
| `tasks` or `answer` is `null` | The function has no `return` | Return the value on its last line |
| `tasks` holds another `tasks` | `make_plan` returns the model's whole answer | Return only the list |
| No clause is cited | Only `answer` was passed on | Pass `sources` too |
| 400: a tool call has no result | A call got no `tool` message | Append one for every call, failed or not |
| 400: `content` is not a string | A `tool` message holds a dictionary | Turn it into text with `json.dumps` |
| The loop asks the same thing until it is stopped | `messages` is rebuilt in each turn | Create it before the loop |

## Hand in

**Save the notebook first** (Ctrl+S, or ⌘S on a Mac), then run the last cell. It runs the saved file from the top in a fresh process,
shows your scores, and writes the file to hand in. That catches code that works only because of a cell that you have since changed
or deleted. `labkit submit lab04.ipynb` in a terminal does the same.
"""

# %% [markdown] tags=["ko"]
"""
## 막혔을 때

| 증상 | 흔한 원인 | 해결 |
|---|---|---|
| `NameError` | 커널이 다시 시작되었거나 셀을 건너뛰었습니다 | Run ▸ Run All Cells |
| 계획이 늘 비어 있음 | 프롬프트에 키나 유형 이름이 없습니다 | 호출 기록에 남은 말을 읽습니다 |
| 프롬프트의 `{`에서 오류 | f-문자열이 JSON의 중괄호를 해석했습니다 | `{{`, `}}`로 두 번 씁니다 |
| 워커 호출 없이 `work`가 전부 실패 | `make_plan`이 아직 업무를 주지 않습니다 | 문제 1부터 풉니다 |
| 답에 모든 등급의 규정이 나옴 | 정책 워커가 `context`를 받지 못했습니다 | 문제 2의 규칙 3 |
| 누가 물어도 VIP라고 답함 | `customer`를 보내지 않아 워커가 `C001`을 썼습니다 | `ask_worker`에 넘깁니다 |
| "홈페이지를 참고해 주세요" | 마지막 프롬프트에 보고가 없습니다 | 보고를 메시지에 넣습니다 |
| `tasks`나 `answer`가 `null` | 함수에 `return`이 빠졌습니다 | 마지막 줄에서 값을 돌려줍니다 |
| `tasks` 안에 또 `tasks`가 있음 | `make_plan`이 모델의 답을 통째로 돌려줍니다 | 리스트만 돌려줍니다 |
| 근거 조항이 없음 | `answer`만 넘겼습니다 | `sources`도 넘깁니다 |
| 400: 도구 호출의 결과가 없음 | `tool` 메시지를 받지 못한 호출이 있습니다 | 실패한 호출에도 하나씩 붙입니다 |
| 400: `content`가 문자열이 아님 | `tool` 메시지에 딕셔너리를 그대로 넣었습니다 | `json.dumps`로 글로 바꿉니다 |
| 멈출 때까지 같은 것만 물음 | 한 바퀴마다 `messages`를 새로 만듭니다 | 반복문 앞에서 만듭니다 |

## 제출

**먼저 노트북을 저장하고**(Ctrl+S, Mac은 ⌘S) 마지막 셀을 실행하세요. 저장된 파일을 새 프로세스에서 처음부터 실행해 점수를 보여 주고,
제출할 파일을 만듭니다. 이미 고치거나 지운 셀 덕분에 우연히 돌아가던 코드가 여기서 드러납니다. 터미널에서 `labkit submit lab04.ipynb`를 실행해도 같습니다.
"""

# %% tags=["demo"]
lab.submit()
