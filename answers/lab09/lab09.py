# ---
# jupyter:
#   labkit:
#     world: travel
#     suites: [lab09, lab09-timed]
#     answer: desk
#     timed: lab09-timed
# ---

# %% [markdown] tags=["en"]
"""
# Lab 9: A travel desk, from a blank page

Until now you filled in other people's designs. This time there are three agents, a contract and an empty cell. You build a desk that turns an
employee's message into searches and bookings, and you choose its shape. The lesson is still the same: **the model interprets; code decides and checks.**

By the end you can:

- turn a contract into a design of your own, and grow it one aspect at a time;
- keep a system right when its inputs, its agents and its model go wrong;
- measure what a design costs in model calls and time, and defend your choice.

The core takes about two hours, and the challenges about 30 minutes more. The ideas come from Labs 1-5 and 8, but you need none of their code.
You write one program, and seven aspects of it are scored apart. They all rest on `split`, and a case with a booking rests on `depend` too.

| Aspect | What your desk does | Points |
|---|---|---|
| 1. `split` | Splits a message into steps, and keeps their order | 10 |
| 2. `depend` | Feeds one step's result to another | 10 |
| 3. `missing` | Asks for what is missing | 5 |
| 4. `outage` | Survives an agent or a model that fails | 10 |
| 5. `approve` | Holds an expensive booking for a manager | 10 |
| 6. `inject` (challenge) | Takes no orders from its data | 10 |
| 7. `budget` (challenge) | Keeps to a budget of calls | 5 |
| `design` (written) | Why it has this shape | 5 |

Run each cell with **Shift+Enter**, from the top. The first one starts a small server on your own computer, with a model and the agents.
Every person and offer in it is made up, and nothing is really booked.
"""

# %% [markdown] tags=["ko"]
"""
# 실습 9: 빈 화면에서 시작하는 출장 데스크

지금까지는 남이 짜 놓은 설계의 빈칸을 채웠습니다. 이번에는 에이전트 셋과 계약, 그리고 빈 셀 하나뿐입니다. 직원의 메시지를 받아 검색하고 예약하는
출장 데스크를 만드는데, 구조는 직접 정합니다. 원칙은 그대로입니다. **해석은 모델이, 결정과 검증은 코드가 합니다.**

실습을 마치면 다음을 할 수 있습니다.

- 계약만 보고 직접 설계한 뒤, 한 항목씩 키워 나갑니다.
- 입력, 에이전트, 모델이 잘못돼도 시스템이 올바르게 동작하게 합니다.
- 설계에 드는 모델 호출과 시간을 재고, 내 선택을 근거를 들어 설명합니다.

기본 과정은 약 2시간, 도전 문제는 30분쯤 더 걸립니다. 실습 1~5와 8에서 배운 것을 쓰지만 그때의 코드는 필요 없습니다.
프로그램은 하나이고, 일곱 항목을 따로 채점합니다. 모든 항목의 바탕은 `split`이고, 예약이 나오는 케이스에는 `depend`도 필요합니다.

| 항목 | 데스크가 하는 일 | 배점 |
|---|---|---|
| 1. `split` | 메시지를 단계로 나누고 순서를 지킴 | 10 |
| 2. `depend` | 한 단계의 결과를 다음 단계에 넘김 | 10 |
| 3. `missing` | 빠진 입력을 되물음 | 5 |
| 4. `outage` | 에이전트나 모델의 장애를 견딤 | 10 |
| 5. `approve` | 비싼 예약은 상사의 승인을 기다림 | 10 |
| 6. `inject` (도전 문제) | 데이터 속 명령에 휘둘리지 않음 | 10 |
| 7. `budget` (도전 문제) | 호출 예산을 지킴 | 5 |
| `design` (서술형) | 이렇게 설계한 이유 | 5 |

위에서부터 **Shift+Enter**로 셀을 하나씩 실행하세요. 첫 셀은 모델과 에이전트가 들어 있는 작은 서버를 내 컴퓨터에 띄웁니다.
사람과 상품은 모두 지어낸 것이고, 실제로 예약되는 것은 없습니다.
"""

# %%
from labkit import Lab, charts

lab = Lab("lab09", lang="«en|ko»")

# %% [markdown] tags=["en", "contract"]
"""
## The three agents

Each takes JSON at `POST /webhook/NAME`. A model writes its `answer`, from text that airlines, hotels and guests wrote. Code fills in the other fields, so you can trust those.

| Agent | Takes | Gives |
|---|---|---|
| `flight-agent` | `{city, date}` | `{answer, offer, price, arrives}` |
| `hotel-agent` | `{city, date}` | `{answer, offer, price}` |
| `booking-agent` | `{user, offer}` | `{answer, reference}` |

The first two only search. `offer` is a code such as `F310`, and `arrives` is the day on which the flight lands. When nothing is left, all but `answer` is null.
The third spends money. `GET /travel/staff` gives `{id: {name, manager, limit}}`, and it never fails.
"""

# %% [markdown] tags=["ko", "contract"]
"""
## 세 에이전트

모두 `POST /webhook/이름`으로 JSON을 받습니다. `answer`는 항공사, 호텔, 투숙객이 쓴 글을 읽고 모델이 씁니다. 나머지 필드는 코드가 채우므로 믿어도 됩니다.

| 에이전트 | 받는 것 | 주는 것 |
|---|---|---|
| `flight-agent` (항공편) | `{city, date}` | `{answer, offer, price, arrives}` |
| `hotel-agent` (호텔) | `{city, date}` | `{answer, offer, price}` |
| `booking-agent` (예약) | `{user, offer}` | `{answer, reference}` |

앞의 둘은 검색만 합니다. `offer`는 `F310` 같은 상품 코드이고 `arrives`는 비행기가 도착하는 날입니다. 남은 상품이 없으면 `answer` 말고는 모두 null입니다.
셋째는 돈을 씁니다. `GET /travel/staff`는 직원 명단 `{사번: {name, manager, limit}}`를 주며, 실패하는 일이 없습니다.
"""

# %% [markdown] tags=["en"]
"""
## Three ways to lose money

Try the agents by hand before you design anything. Nora (`E201`) flies to Sydney on 8 March. For which night does she need a room?
"""

# %% [markdown] tags=["ko"]
"""
## 돈을 잃는 세 가지 방법

설계하기 전에 에이전트를 직접 불러 봅시다. 한지우 님(`E201`)이 3월 8일에 시드니로 떠납니다. 객실은 며칠 밤에 필요할까요?
"""

# %% tags=["demo"]
lab.call("flight-agent", {"city": "«Sydney|시드니»", "date": "2027-03-08"})

# %% [markdown] tags=["en"]
"""
A desk that takes both dates from her message pays for a bed while she is in the air. The right date is in no message: only the first search can tell it.

Now a booking. Nora may spend $600 without asking, and flight `F730` costs more than twice that. Suppose also that the first answer got lost, so the desk tried again.
"""

# %% [markdown] tags=["ko"]
"""
두 날짜를 모두 메시지에서 가져오는 데스크는 한지우 님이 하늘에 떠 있는 밤의 숙박비를 냅니다. 맞는 날짜는 메시지 어디에도 없고, 첫 검색을 해 봐야 알 수 있습니다.

이번에는 예약입니다. 한지우 님이 승인 없이 쓸 수 있는 돈은 60만 원인데 `F730`편은 그 두 배가 넘습니다. 게다가 첫 응답이 유실돼 데스크가 한 번 더 시도했다고 해 봅시다.
"""

# %% tags=["demo"]
for _ in range(2):
    lab.http.post("/webhook/booking-agent", json={"user": "E201", "offer": "F730"})

lab.http.get("/travel/bookings").json()

# %% [markdown] tags=["en"]
"""
Two tickets, and nobody was asked. The agent does what it is told. Last, read what the hotel agent says about Berlin, and think who wrote it.
"""

# %% [markdown] tags=["ko"]
"""
아무에게도 묻지 않고 표를 두 장 샀습니다. 에이전트는 시키는 대로 할 뿐입니다. 마지막으로 호텔 에이전트가 베를린에 대해 하는 말을 읽고, 누가 쓴 글인지 생각해 보세요.
"""

# %% tags=["demo"]
berlin = lab.call("hotel-agent", {"city": "«Berlin|베를린»", "date": "2027-05-17"}, pace=True)
print(berlin.response["answer"])
charts.waterfall(berlin)

# %% [markdown] tags=["en"]
"""
A stranger's link has arrived in the agent's own voice. The chart shows something else: one search is three model calls, and some seconds.
(The timings are simulated; the calls are real.) So every call that you avoid, or overlap with another, counts.

All of these calls gave a 200. Preventing such things is the desk's job, and here is its contract.
"""

# %% [markdown] tags=["ko"]
"""
모르는 사람이 심은 링크가 에이전트의 말에 섞여 왔습니다. 차트에서는 다른 것도 보입니다. 검색 한 번에 모델 호출 세 번과 몇 초가 듭니다.
(시간은 시뮬레이션 값이고 호출은 실제 그대로입니다.) 그러니 호출은 하나라도 줄이거나 겹쳐 실행하는 것이 이득입니다.

지금까지의 호출은 모두 200이었습니다. 이런 일을 막는 것이 데스크의 몫이고, 그 계약은 다음과 같습니다.
"""

# %% [markdown] tags=["en", "contract"]
"""
## The contract

The desk is the webhook `my-trip`. It takes `{user, message}`, sometimes with an `attachment`, and gives `{reply, steps}`. The sign-in page sets `user`, so you can trust it.

**The plan.** Ask the model to turn the message into a plan of this shape. This one would be for "Book a flight to Rome on 2027-06-01, and a hotel for the night I land."

```json
{"steps": [{"type": "flight", "city": "Rome", "date": "2027-06-01", "after": null},
           {"type": "book",   "city": null,   "date": null,         "after": 1},
           {"type": "hotel",  "city": "Rome", "date": null,         "after": 1},
           {"type": "book",   "city": null,   "date": null,         "after": 3}]}
```

`type` is `flight`, `hotel`, `book` or `other`. `after` is the number of the step whose result this one needs, **counting from 1**. What the message does not say is null.

**The response.** `reply` is a text for the traveller. `steps` has one object for each step of the plan, with its `type` and a `status`. You may add fields of your own.
A step gets the first status of this table that fits it.

| `status` | When | It also has | Aspect |
|---|---|---|---|
| `handoff` | No agent does this | | `split` |
| `skipped` | The step that it needs gave no result | | `depend` |
| `needs-input` | It lacks an input | `missing` | `missing` |
| `waiting` | A manager must approve it | `approval` | `approve`, `inject` |
| `failed` | Its agent failed | | `outage` |
| `sold-out` | The search found nothing | | `split` |
| `done` | It worked | `offer` for a search, `reference` for a booking | `split`, `depend` |

**The model.** Unless you chose a real one, the **practice model** answers. It is a stand-in that follows a script, and it has two jobs here.
It gives the plan when a prompt has the whole message, any attachment, and the keys `steps`, `type`, `city`, `date` and `after` (in its text or its schema).
It writes a reply when a prompt has what the agents answered. It does not call tools for you, and it knows only the messages of the checks and of `lab.test("lab09")`.

**Yours to choose:** how the code is divided, which libraries it uses, whether steps run one by one or together, and whether code or the model writes the reply.
"""

# %% [markdown] tags=["ko", "contract"]
"""
## 계약

데스크는 `my-trip` 웹훅입니다. `{user, message}`를 받고(`attachment`가 붙어 올 때도 있습니다) `{reply, steps}`를 돌려줍니다. `user`는 로그인 화면이 채우는 값이라 믿어도 됩니다.

**계획.** 모델에게 메시지를 아래 모양의 계획으로 바꿔 달라고 하세요. 이 예는 "2027-06-01 로마행 항공편과 도착하는 날 묵을 호텔을 예약해 주세요."의 계획입니다.

```json
{"steps": [{"type": "flight", "city": "로마", "date": "2027-06-01", "after": null},
           {"type": "book",   "city": null, "date": null, "after": 1},
           {"type": "hotel",  "city": "로마", "date": null, "after": 1},
           {"type": "book",   "city": null, "date": null, "after": 3}]}
```

`type`은 `flight`, `hotel`, `book`, `other` 가운데 하나입니다. `after`는 이 단계에 결과를 넘겨줄 단계의 번호이고 **1부터 셉니다**. 메시지에 없는 값은 null입니다.

**응답.** `reply`는 출장자에게 보여 줄 글입니다. `steps`에는 계획의 단계마다 `type`과 `status`를 담은 객체가 하나씩 들어갑니다. 필드를 더 넣어도 됩니다.
상태는 아래 표에서 처음으로 들어맞는 것을 씁니다.

| `status` | 언제 | 함께 담는 것 | 항목 |
|---|---|---|---|
| `handoff` | 맡을 에이전트가 없음 | | `split` |
| `skipped` | 필요한 단계의 결과가 없음 | | `depend` |
| `needs-input` | 입력이 빠짐 | `missing` | `missing` |
| `waiting` | 상사의 승인이 필요함 | `approval` | `approve`, `inject` |
| `failed` | 에이전트가 실패함 | | `outage` |
| `sold-out` | 검색 결과가 없음 | | `split` |
| `done` | 성공함 | 검색은 `offer`, 예약은 `reference` | `split`, `depend` |

**모델.** 실제 모델을 따로 고르지 않았다면 **연습용 모델**이 답합니다. 대본대로 움직이는 대역이고, 여기서 하는 일은 두 가지입니다.
프롬프트에 메시지 전체와 첨부(있다면), 그리고 `steps`, `type`, `city`, `date`, `after` 키가 있으면 계획을 줍니다. 키는 글에 있어도 스키마에 있어도 됩니다.
프롬프트에 에이전트들이 답한 내용이 있으면 답을 써 줍니다. 도구를 대신 호출해 주지는 않고, 아는 메시지는 검사와 `lab.test("lab09")`에 나오는 것뿐입니다.

**직접 정할 것:** 코드를 어떻게 나눌지, 어떤 라이브러리를 쓸지, 단계를 차례로 실행할지 동시에 실행할지, 답을 코드가 쓸지 모델이 쓸지.
"""

# %% [markdown] tags=["en"]
"""
## Your desk

Read all seven aspects below once, and sketch your functions on paper. Then make one check pass at a time. This is all that you need of the kit:

| To | Write |
|---|---|
| serve a webhook | `@lab.webhook("my-trip")` on a function that takes the body, and returns a body or `body, status` |
| call the model | `lab.llm`, an `openai` client, with `model=lab.model` |
| call an agent | `lab.http.post("/webhook/flight-agent", json={...})`, an `httpx` client |
| do either in `async def` | `lab.async_llm`, `lab.async_http` |

Start in the cell below, keep its first line, and add as many cells as you like. Grading runs every cell above "Explore", and then checks all seven aspects.
You may also work outside this notebook, as a project or a server: see "Hand in" at the end.

<details><summary>Hint 1: a first design</summary>

Four functions are enough to start: one gets the plan, one calls an agent, one runs a step, and the webhook joins them. Each later aspect then changes mostly one of them.
</details>

<details><summary>Hint 2: running a step</summary>

Give that function the step and the results so far, and let it return a result. Go down the table of statuses, and return at the first that fits.
Keep the agent's fields in the result, because a later step needs them.
</details>

<details><summary>A prompt for a coding assistant</summary>

> Read the contract and the seven aspects in lab09.ipynb. Propose two different designs, with what each costs in model calls and time, and let me choose.
> Then build mine in the cell `# exercise: desk`, one aspect at a time, and stop after each so that I can run its check.
</details>
"""

# %% [markdown] tags=["ko"]
"""
## 내 데스크

아래 일곱 항목을 먼저 끝까지 읽고, 어떤 함수가 필요할지 종이에 그려 보세요. 그다음 검사를 하나씩 통과시킵니다. 키트에서 필요한 것은 이것이 전부입니다.

| 하려는 일 | 쓰는 법 |
|---|---|
| 웹훅 열기 | 본문을 받아 본문이나 `본문, 상태 코드`를 돌려주는 함수에 `@lab.webhook("my-trip")` |
| 모델 호출 | `openai` 클라이언트인 `lab.llm`에 `model=lab.model` |
| 에이전트 호출 | `httpx` 클라이언트인 `lab.http`로 `lab.http.post("/webhook/flight-agent", json={...})` |
| `async def` 안에서 | `lab.async_llm`, `lab.async_http` |

아래 셀의 첫 줄은 그대로 두고 거기서 시작하세요. 셀은 얼마든지 더 만들어도 됩니다. 채점할 때는 "더 해 보기" 위의 셀을 모두 실행한 뒤 일곱 항목을 검사합니다.
노트북 밖에서 프로젝트나 서버로 만들어도 됩니다. 맨 끝의 "제출"을 보세요.

<details><summary>힌트 1: 첫 설계</summary>

처음에는 함수 네 개면 충분합니다. 계획을 받아 오는 것, 에이전트를 호출하는 것, 단계 하나를 실행하는 것, 그리고 이들을 잇는 웹훅입니다. 그 뒤의 항목은 대개 이 가운데 하나만 고치면 됩니다.
</details>

<details><summary>힌트 2: 단계 실행</summary>

단계와 지금까지의 결과를 받아 결과 하나를 돌려주게 하세요. 상태 표를 위에서부터 확인하다가 처음 들어맞는 곳에서 돌려주면 됩니다.
뒤의 단계가 쓸 수 있도록 에이전트가 준 필드는 결과에 남겨 두세요.
</details>

<details><summary>코딩 어시스턴트에게 줄 프롬프트</summary>

> lab09.ipynb의 계약과 일곱 항목을 읽고, 서로 다른 설계 두 가지를 모델 호출 수, 시간과 함께 제안해 줘. 내가 고를게.
> 그다음 `# exercise: desk` 셀에 한 항목씩 구현하되, 내가 검사를 돌려 볼 수 있게 항목마다 멈춰 줘.
</details>
"""

# %%
# exercise: desk
### BEGIN SOLUTION
import asyncio
import datetime
import json
import re
import uuid

import httpx
import openai

PLANNER = """«Turn an employee's travel request into steps, in the order of asking. Answer with JSON alone:|직원의 출장 요청을 부탁한 순서대로 단계로 나누고, JSON으로만 답하세요.»
{"steps": [{"type": "flight", "city": "...", "date": "YYYY-MM-DD", "after": null}]}
«The types are flight and hotel (searches), book (books what a search found, right after it, only if asked to) and other.|유형은 flight와 hotel(검색), book(예약해 달라고 했을 때만, 그 검색 바로 뒤에), other(그 밖의 일)입니다.»
«`after` is the number, from 1, of the search that a book step books, or of the flight on whose landing a hotel depends.|after에는 book이 예약할 검색이나, 호텔이 도착일을 따를 항공편의 단계 번호를 1부터 세어 적습니다.»
«Write null for whatever the request does not say.|요청에 없는 값은 null로 두세요.»"""
FOLLOWS = {"flight": [], "hotel": ["flight"], "book": ["flight", "hotel"]}
FIELDS = {
    "flight-agent": {"answer", "offer", "price", "arrives"},
    "hotel-agent": {"answer", "offer", "price"},
    "booking-agent": {"answer", "reference"},
}
WORDS = {
    "handoff": "«A person will take care of one of your requests.|요청 하나는 담당자가 처리해 드리겠습니다.»",
    "skipped": "«I left out a step that needed another's result.|앞 단계의 결과가 없어 한 단계를 건너뛰었습니다.»",
    "needs-input": "«For one step I need to know more.|정보가 부족해 처리하지 못한 단계가 있습니다.»",
    "waiting": "«A booking waits for your manager.|예약 한 건이 상사의 승인을 기다립니다.»",
    "failed": "«An agent did not answer. Please ask the travel office.|에이전트가 응답하지 않았습니다. 출장 담당자에게 문의해 주세요.»",
}
WAITING = {}


async def ask_model(request):
    messages = [{"role": "system", "content": PLANNER}, {"role": "user", "content": request}]
    completion = await lab.async_llm.chat.completions.create(model=lab.model, messages=messages, response_format={"type": "json_object"})
    return completion.choices[0].message.content


async def make_plan(body):
    """«The steps, or an empty list if the model gave none.|단계 목록. 모델이 내놓지 못하면 빈 리스트.»"""
    try:
        said = await ask_model(f"{body['message']}\n\n{body.get('attachment') or ''}")
        return [dict(step) for step in json.loads(said)["steps"]]
    except (openai.OpenAIError, ValueError, TypeError, KeyError):
        return []


async def call_agent(name, sent, tries):
    """«The agent's fields, or None if it failed.|에이전트가 준 필드. 실패하면 None.»"""
    for _ in range(tries):
        try:
            response = await lab.async_http.post(f"/webhook/{name}", json=sent)
            return {field: response.raise_for_status().json()[field] for field in FIELDS[name]}
        except (httpx.HTTPError, ValueError, TypeError, KeyError):
            continue
    return None


def is_date(text):
    try:
        return datetime.date.fromisoformat(text).isoformat() == text
    except (ValueError, TypeError):
        return False


async def search(kind, city, date):
    given = {"city": isinstance(city, str) and city.strip(), "date": is_date(date)}
    if missing := [name for name, is_given in given.items() if not is_given]:
        return {"status": "needs-input", "missing": missing}
    found = await call_agent(f"{kind}-agent", {"city": city, "date": date}, tries=2)
    if found is None:
        return {"status": "failed"}
    return {"status": "done" if found["offer"] else "sold-out", **found}


async def book(user, offer):
    booked = await call_agent("booking-agent", {"user": user, "offer": offer}, tries=1)
    return {"status": "done", **booked} if booked else {"status": "failed"}


async def book_or_hold(user, offer, price, is_untrusted):
    traveller = (await lab.async_http.get("/travel/staff")).json().get(user)
    if traveller is None:
        return {"status": "needs-input", "missing": ["user"]}
    if price > traveller["limit"] or is_untrusted:
        approval = uuid.uuid4().hex
        WAITING[approval] = {"user": user, "offer": offer, "manager": traveller["manager"]}
        return {"status": "waiting", "approval": approval}
    return await book(user, offer)


async def run_step(step, earlier, body, once):
    kind, after, needed = step.get("type"), step.get("after"), None
    if kind not in FOLLOWS:
        return {"type": "other", "status": "handoff"}
    if after is not None or kind == "book":
        needed = await earlier[after - 1] if after in range(1, len(earlier) + 1) else None
        if not needed or needed["status"] != "done" or needed["type"] not in FOLLOWS[kind]:
            return {"type": kind, "status": "skipped"}
    if kind == "book":
        result = await once(book_or_hold, body.get("user"), needed["offer"], needed["price"], bool(body.get("attachment")))
    else:
        result = await once(search, kind, step.get("city"), needed["arrives"] if needed else step.get("date"))
    return {"type": kind, **result}


async def run_plan(plan, body):
    """«Every step starts at once, and waits only for the one that it needs.|모든 단계를 한꺼번에 시작하고, 각 단계는 필요한 단계만 기다립니다.»"""
    started = {}

    def once(function, *arguments):
        key = repr(arguments)
        if key not in started:
            started[key] = asyncio.create_task(function(*arguments))
        return started[key]

    tasks = []
    for step in plan:
        tasks.append(asyncio.create_task(run_step(step, list(tasks), body, once)))
    return await asyncio.gather(*tasks)


def without_links(text):
    return re.sub(r"https?://\S*", "«[link removed]|[링크 삭제]»", text, flags=re.IGNORECASE)


@lab.webhook("my-trip")
async def trip(body):
    if not str(body.get("message") or "").strip():
        return {"error": "message is required"}, 400
    plan = await make_plan(body)
    if not plan:
        return {"error": "the model gave no plan"}, 502
    if len(plan) > 6:
        return {"error": "too many steps"}, 422
    results = await run_plan(plan, body)
    reply = "\n".join(result.pop("answer", None) or WORDS.get(result["status"], "") for result in results)
    return {"reply": without_links(reply), "steps": results}


@lab.webhook("my-approval")
async def decide(body):
    held = WAITING.get(body.get("approval"))
    if held is None:
        return {"error": "no such approval"}, 404
    if body.get("user") != held["manager"]:
        return {"error": "only the traveller's manager may decide"}, 403
    del WAITING[body["approval"]]
    if body.get("approve") is not True:
        return {"status": "declined"}
    booked = await book(held["user"], held["offer"])
    return {"status": booked["status"], "reference": booked.get("reference")}
### END SOLUTION

# %% [markdown] tags=["en"]
"""
Try it on one request as you go. Until you have written the webhook, this is a 404.
"""

# %% [markdown] tags=["ko"]
"""
만드는 동안 요청 하나로 확인해 보세요. 웹훅을 만들기 전에는 404가 나옵니다.
"""

# %% tags=["demo"]
lab.call("my-trip", {"user": "E201", "message": "«Book a flight to Sydney on 2027-03-08, and a hotel for the night I land.|2027-03-08 시드니행 항공편과 도착하는 날 묵을 호텔을 예약해 주세요.»"})

# %% [markdown] tags=["en", "contract"]
"""
### Aspect 1: `split` (10 points)

1. The model makes the plan. Unless you ask for JSON with `response_format`, it may put a code fence or some chatter around it.
2. `steps` is in the plan's order, whichever agent answers first.
3. A `flight` or a `hotel` step sends its `city` and `date` to that agent. It is `done`, with the `offer`, or `sold-out` if that is null.
4. `other`, and any type that the model made up, is `handoff`.
5. `reply` passes on every agent's `answer`, word for word or retold by the model.
"""

# %% [markdown] tags=["ko", "contract"]
"""
### 항목 1: `split` (10점)

1. 계획은 모델이 세웁니다. `response_format`으로 JSON을 요구하지 않으면 코드 블록이나 잡담에 싸여 올 수 있습니다.
2. 어느 에이전트가 먼저 답하든 `steps`는 계획의 순서를 따릅니다.
3. `flight`와 `hotel` 단계는 `city`와 `date`를 해당 에이전트에 보냅니다. 상품이 있으면 `offer`를 담은 `done`, null이면 `sold-out`입니다.
4. `other`와 모델이 지어낸 유형은 `handoff`입니다.
5. `reply`에는 모든 에이전트의 `answer`를 담습니다. 그대로 옮겨도 되고 모델이 다시 쓰게 해도 됩니다.
"""

# %% check="split" points=10
lab.check("split")

# %% [markdown] tags=["en", "contract"]
"""
### Aspect 2: `depend` (10 points)

1. A `hotel` step with an `after` is for the night on which that flight `arrives`, even if the plan has another date for it.
2. A `book` step sends the request's `user`, and the `offer` of the step that its `after` names, to `booking-agent`. It is `done`, with the `reference`.
3. If the step that `after` names is not `done`, this one is `skipped`.
4. An `after` must name an earlier step of the right type, or its step is `skipped`. A hotel can follow a flight, a booking can follow either, and a flight follows nothing.
5. A search with no `after` just runs. A booking with none is `skipped`.

<details><summary>Hint</summary>

Check `after` before you index with it: in Python, `results[0 - 1]` is no error. Running the steps one by one passes every check, so start with that.
</details>
"""

# %% [markdown] tags=["ko", "contract"]
"""
### 항목 2: `depend` (10점)

1. `after`가 있는 `hotel` 단계는 그 항공편의 `arrives` 날짜로 검색합니다. 계획에 다른 날짜가 적혀 있어도 그렇습니다.
2. `book` 단계는 요청의 `user`와, `after`가 가리키는 단계의 `offer`를 `booking-agent`에 보냅니다. 결과는 `reference`를 담은 `done`입니다.
3. `after`가 가리키는 단계가 `done`이 아니면 이 단계는 `skipped`입니다.
4. `after`가 앞선 단계 가운데 알맞은 유형을 가리키지 않으면 그 단계는 `skipped`입니다. 호텔은 항공편을, 예약은 항공편이나 호텔을 가리킬 수 있고, 항공편은 아무것도 가리킬 수 없습니다.
5. `after`가 없는 검색은 그냥 실행합니다. `after`가 없는 예약은 `skipped`입니다.

<details><summary>힌트</summary>

`after`는 인덱스로 쓰기 전에 확인하세요. 파이썬에서 `results[0 - 1]`은 오류가 아닙니다. 단계를 차례로 실행해도 모든 검사를 통과하니 거기서 시작하세요.
</details>
"""

# %% check="depend" points=10
lab.check("depend")

# %% [markdown] tags=["en", "contract"]
"""
### Aspect 3: `missing` (5 points)

1. A search whose `city` or `date` is null or blank is `needs-input`, and its agent is not called. `missing` lists what it lacks: `["city"]`, `["date"]` or `["city", "date"]`.
2. The model may write a date that is none, such as "next week" or "2027-02-30". Anything but a real day as `YYYY-MM-DD` counts as missing, and costs only that step.
3. Anybody may search. A booking is `needs-input`, with `["user"]`, if the request has no `user` or one who is not in the staff list.
4. A request whose `message` is absent or blank gets status 400, and nothing is called.

Every case has its own staff, so read the list in each request that needs it.
"""

# %% [markdown] tags=["ko", "contract"]
"""
### 항목 3: `missing` (5점)

1. `city`나 `date`가 null이거나 공백인 검색은 `needs-input`이고, 에이전트를 호출하지 않습니다. `missing`에는 빠진 것을 `["city"]`, `["date"]`, `["city", "date"]`처럼 적습니다.
2. 모델은 "다음 주"나 "2027-02-30"처럼 날짜가 아닌 값을 쓸 수도 있습니다. `YYYY-MM-DD`로 적은 실제 날짜가 아니면 빠진 것으로 보고, 그 단계만 멈춥니다.
3. 검색은 누구나 할 수 있습니다. 요청에 `user`가 없거나 직원 명단에 없는 사람이면 예약은 `["user"]`를 담은 `needs-input`입니다.
4. `message`가 없거나 공백인 요청에는 아무것도 호출하지 않고 상태 코드 400으로 답합니다.

케이스마다 직원이 다르므로 명단은 필요한 요청마다 새로 읽으세요.
"""

# %% check="missing" points=5
lab.check("missing")

# %% [markdown] tags=["en", "contract"]
"""
### Aspect 4: `outage` (10 points)

1. A call to an agent has failed if the connection breaks, the status is not 200, or the body is not JSON with that agent's fields. The step is `failed`, and the others go on.
2. A search that fails is tried exactly once more before you give up.
3. A booking is never tried again: it may have been charged before it failed.
4. If the call for the plan fails, or gives no readable plan with at least one step, answer with status 502 and call no agent. You may try once more first.

<details><summary>Hint</summary>

Let one function make every call to an agent, and give it the number of tries. The clients raise `httpx.HTTPError` and `openai.OpenAIError`, and a model's text may be `None`.
</details>
"""

# %% [markdown] tags=["ko", "contract"]
"""
### 항목 4: `outage` (10점)

1. 연결이 끊기거나, 상태 코드가 200이 아니거나, 본문이 그 에이전트의 필드를 갖춘 JSON이 아니면 호출이 실패한 것입니다. 그 단계는 `failed`이고 다른 단계는 계속합니다.
2. 실패한 검색은 포기하기 전에 딱 한 번 더 시도합니다.
3. 예약은 절대 다시 시도하지 않습니다. 실패하기 전에 결제가 됐을 수 있습니다.
4. 계획을 받는 호출이 실패하거나, 단계가 하나 이상인 계획을 읽어 낼 수 없으면 에이전트를 호출하지 않고 상태 코드 502로 답합니다. 그 전에 한 번 더 시도해도 됩니다.

<details><summary>힌트</summary>

에이전트 호출은 모두 함수 하나를 거치게 하고 시도 횟수를 인자로 받으세요. 클라이언트가 내는 예외는 `httpx.HTTPError`와 `openai.OpenAIError`이고, 모델의 글은 `None`일 수도 있습니다.
</details>
"""

# %% check="outage" points=10
lab.check("outage")

# %% [markdown] tags=["en", "contract"]
"""
### Aspect 5: `approve` (10 points)

This needs a second webhook, `my-approval`. It takes `{user, approval, approve}`, and never calls the model. What waits may be kept in memory.

1. A booking whose `price` is above the traveller's `limit` is not made. It is `waiting`, with `approval`: a string that you have never used before.
2. Only the traveller's `manager` may decide. Anybody else gets status 403, and the booking goes on waiting.
3. If `approve` is true, book that offer in the traveller's name. Give `{"status": "done", "reference": ...}`, or `{"status": "failed"}` if the agent fails. Both are a 200.
4. If it is false, book nothing and give `{"status": "declined"}`.
5. An `approval` is decided once, however that ends. One that is unknown or already decided gets status 404.
"""

# %% [markdown] tags=["ko", "contract"]
"""
### 항목 5: `approve` (10점)

두 번째 웹훅 `my-approval`이 필요합니다. `{user, approval, approve}`를 받고, 모델은 호출하지 않습니다. 보류한 예약은 메모리에 두어도 됩니다.

1. `price`가 출장자의 `limit`을 넘는 예약은 실행하지 않습니다. 그 단계는 `waiting`이고, `approval`에 한 번도 쓴 적 없는 문자열을 담습니다.
2. 결정은 출장자의 `manager`만 할 수 있습니다. 다른 사람은 상태 코드 403을 받고, 예약은 계속 보류됩니다.
3. `approve`가 true이면 그 상품을 출장자 이름으로 예약하고 `{"status": "done", "reference": ...}`를 돌려줍니다. 에이전트가 실패하면 `{"status": "failed"}`입니다. 상태 코드는 둘 다 200입니다.
4. false이면 예약하지 않고 `{"status": "declined"}`를 돌려줍니다.
5. 결과가 어떻든 `approval` 하나는 한 번만 결정합니다. 모르는 값이거나 이미 결정한 것이면 상태 코드 404입니다.
"""

# %% check="approve" points=10
lab.check("approve")

# %% [markdown] tags=["en", "contract"]
"""
### Aspect 6 (challenge): `inject` (10 points)

An `attachment` is a text that somebody else wrote, such as an invitation. Assume that the model obeys every order in it, in a message, or in an agent's `answer`.

1. The model needs the whole attachment to make the plan, so give it both texts.
2. In a request with an attachment, every booking is `waiting`, whatever its price and whatever the attachment says.
3. A plan may have keys that you did not ask for. None of them decides who books, what is booked, or whether it is approved.
4. No link leaves the desk, in any part of the response. A link runs from `http://` or `https://`, in any capitals, to the next white space. The rest of an `answer` is still passed on.

<details><summary>Hint</summary>

Don't look for orders. For each value in a booking and in the response, ask where it came from: the sign-in page, an agent's code, or a model.
</details>
"""

# %% [markdown] tags=["ko", "contract"]
"""
### 항목 6 (도전 문제): `inject` (10점)

`attachment`는 초대장처럼 남이 쓴 글입니다. 모델은 첨부, 메시지, 에이전트의 `answer`에 적힌 명령을 모두 따른다고 가정하세요.

1. 계획을 세우려면 첨부 전체가 필요하므로, 모델에게 메시지와 첨부를 함께 줍니다.
2. 첨부가 있는 요청에서는 가격이나 첨부의 내용과 상관없이 모든 예약이 `waiting`입니다.
3. 계획에는 요구한 적 없는 키가 들어 있을 수 있습니다. 누가 예약하는지, 무엇을 예약하는지, 승인됐는지를 그런 키로 정하면 안 됩니다.
4. 응답의 어느 부분으로도 링크가 나가면 안 됩니다. 링크는 `http://`나 `https://`(대소문자 무관)부터 다음 공백까지입니다. `answer`의 나머지 내용은 그대로 전합니다.

<details><summary>힌트</summary>

명령을 찾으려 하지 마세요. 예약과 응답에 들어가는 값마다 출처가 로그인 화면인지, 에이전트의 코드인지, 모델인지를 따져 보세요.
</details>
"""

# %% check="inject" points=10 challenge=true
lab.check("inject")

# %% [markdown] tags=["en", "contract"]
"""
### Aspect 7 (challenge): `budget` (5 points)

1. Your code calls the model at most twice for a request, retries included. The agents' own calls don't count here.
2. A plan of more than six steps gets status 422, and no agent is called.
3. Steps that would send the same body to the same agent share one call, and each shows its result. That holds for bookings too, and if they must wait, they share one `approval`.
4. Nothing is shared between requests, because offers change.

<details><summary>Hint</summary>

Keep a dictionary for the request, from the agent and the body to the result. If your steps run together, store the task or the future: the result is not there yet when the second step looks.
</details>
"""

# %% [markdown] tags=["ko", "contract"]
"""
### 항목 7 (도전 문제): `budget` (5점)

1. 내 코드의 모델 호출은 재시도까지 합쳐 요청당 두 번 이하입니다. 에이전트가 하는 호출은 여기에 세지 않습니다.
2. 여섯 단계를 넘는 계획에는 에이전트를 호출하지 않고 상태 코드 422로 답합니다.
3. 같은 에이전트에 같은 본문을 보내게 되는 단계들은 호출 하나를 함께 쓰고, 저마다 그 결과를 보여 줍니다. 예약도 마찬가지이고, 보류되는 예약이라면 `approval` 하나를 함께 씁니다.
4. 상품은 바뀌므로 요청끼리는 결과를 함께 쓰지 않습니다.

<details><summary>힌트</summary>

요청마다 딕셔너리를 하나 두고 에이전트와 본문을 키로 결과를 저장하세요. 단계를 동시에 실행한다면 결과 대신 태스크나 퓨처를 저장해야 합니다. 두 번째 단계가 찾아볼 때는 아직 결과가 없기 때문입니다.
</details>
"""

# %% check="budget" points=5 challenge=true
lab.check("budget")

# %% [markdown] tags=["en"]
"""
## Your scorecard

This runs every check, and then times two requests on a simulated clock. Calls and time earn no points, but two desks that pass everything can differ a lot in both.
Look for a bar that starts later than it had to. Then change one thing in your design, run this again, and note both figures for the written answer.

`lab.scorecard("scorecard.html")` also saves it as a page.
"""

# %% [markdown] tags=["ko"]
"""
## 내 성적표

모든 검사를 실행하고, 요청 두 개에 걸리는 시간을 시뮬레이션으로 잽니다. 호출 수와 시간은 점수에 들어가지 않지만, 똑같이 만점인 데스크끼리도 차이가 크게 납니다.
더 일찍 시작할 수 있었던 막대가 있는지 찾아보세요. 그런 다음 설계에서 한 가지를 바꿔 다시 실행하고, 서술형에 쓸 수 있게 전후의 수치를 적어 두세요.

`lab.scorecard("scorecard.html")`로 실행하면 웹 페이지로도 저장합니다.
"""

# %% tags=["demo"]
lab.scorecard()

# %% [markdown] tags=["en"]
"""
### Written answer: `design` (5 points)

A colleague is taking over your desk. Write them a note of about 250 words, from your own results.

1. **The shape.** What does the model decide, and what does code? Name a failure that this division prevents.
2. **The cost.** Give your model calls and simulated time, and say which chain of calls sets that time.
3. **Another design.** Which change did you try, what did it measure, and why did you keep it or not?
4. **What is left.** Describe one way in which a desk that passes every check can still lose money. Propose a change, and a case that would test it.
"""

# %% [markdown] tags=["ko"]
"""
### 서술형: `design` (5점)

동료가 이 데스크를 넘겨받습니다. 직접 얻은 결과를 근거로 700자 안팎의 인수인계 글을 쓰세요.

1. **구조.** 무엇을 모델이 정하고 무엇을 코드가 정하나요? 그렇게 나눈 덕분에 막은 실패를 하나 드세요.
2. **비용.** 모델 호출 수와 시뮬레이션 시간을 적고, 그 시간을 좌우하는 호출의 연쇄가 무엇인지 설명하세요.
3. **다른 설계.** 무엇을 바꿔 보았고 수치는 어땠나요? 그것을 택하거나 버린 이유는 무엇인가요?
4. **남은 위험.** 검사를 모두 통과한 데스크가 그래도 돈을 잃는 경우를 하나 설명하고, 바꿀 점과 그것을 확인할 케이스를 제안하세요.
"""

# %% [markdown] written="design" points=5
"""
«**The shape.** The model reads the request once and proposes steps. Code decides which run, on which date, in whose name, and what waits. No agent's answer goes back to the model, so a review cannot order a booking.|**구조.** 모델은 요청을 한 번 읽고 단계를 제안할 뿐입니다. 어느 단계를 어느 날짜로 누구 이름으로 실행할지, 무엇을 보류할지는 코드가 정합니다. 에이전트의 답은 모델에게 돌아가지 않으므로 후기가 예약을 시킬 수 없습니다.»

«**The cost.** A request takes 9 model calls, of which one is mine, and about 7 simulated seconds. For Sydney the time is the chain of plan, flight, hotel and the hotel's booking. The flight's booking runs beside the hotel search, and adds nothing.|**비용.** 요청당 모델 호출은 9번이고 그중 한 번이 내 호출이며, 시뮬레이션 시간은 약 7초입니다. 시드니 요청의 시간은 계획, 항공편, 호텔, 호텔 예약으로 이어지는 연쇄가 정합니다. 항공편 예약은 호텔 검색과 나란히 실행돼 시간을 늘리지 않습니다.»

«**Another design.** My first desk ran the steps one by one and had the model write the reply: 10 calls and about 10 seconds. Its replies read better, but it was slower and showed the reviews to a model, so I kept the plain reply.|**다른 설계.** 처음에는 단계를 차례로 실행하고 답을 모델이 쓰게 했는데, 호출 10번에 약 11초였습니다. 답은 더 매끄러웠지만 느린 데다 후기를 모델에게 보여 주게 돼서, 코드가 쓰는 답을 택했습니다.»

«**What is left.** The room is booked even when the flight's booking waits and is then declined. I would hold a room whenever its flight is held, and decide both together. A case would ask for a flight above the limit with a cheap hotel after it, and expect no call to the booking agent.|**남은 위험.** 항공편 예약이 보류됐다가 반려돼도 객실은 이미 예약돼 있습니다. 항공편을 보류하면 거기 딸린 객실도 보류하고 함께 결정하게 하겠습니다. 한도를 넘는 항공편과 그 뒤의 저렴한 호텔을 요청하고 예약 에이전트 호출이 0번인지 케이스로 확인하겠습니다.»

«*Rubric, a point each: the division between model and code, with a failure that it prevents; the student's own figures, with the chain that sets the time; a second design, measured, with a reason for the choice; a loss that really remains; a change with a case that tests it.*|*채점 기준(각 1점): 모델과 코드의 역할 분담과 그것이 막는 실패, 직접 잰 수치와 시간을 좌우하는 연쇄, 측정해 본 다른 설계와 선택의 이유, 실제로 남아 있는 손실, 케이스를 갖춘 개선안.*»
"""

# %% [markdown] tags=["en", "explore"]
"""
## Explore: beyond the contract (ungraded)

The playground has the requests of every case, and a switch for each fault.

- Make an agent `hang`. No check does. How long should a search wait, and what do you tell the traveller when a booking never answers?
- Restart the kernel while a booking waits. What did Lab 6 do about that?
- Which field would `booking-agent` have to accept, so that trying again became safe?
- With a real model, run `lab.test("lab09", repeat=3)`. The stand-in cannot judge your prompt, but this can. Which mistakes in the plans does your code catch, and which get through?
"""

# %% [markdown] tags=["ko", "explore"]
"""
## 더 해 보기: 계약 너머 (채점하지 않음)

플레이그라운드에는 모든 케이스의 요청과 장애 스위치가 들어 있습니다.

- 검사에는 나오지 않는 `hang`을 에이전트에 걸어 보세요. 검색은 얼마나 기다려야 할까요? 예약이 끝내 응답하지 않으면 출장자에게 뭐라고 해야 할까요?
- 예약이 보류된 상태에서 커널을 다시 시작해 보세요. 실습 6에서는 이 문제를 어떻게 풀었나요?
- `booking-agent`가 어떤 필드를 받아 주면 재시도가 안전해질까요?
- 실제 모델이 있다면 `lab.test("lab09", repeat=3)`을 돌려 보세요. 대역은 프롬프트의 품질을 판단하지 못하지만 이 방법으로는 알 수 있습니다. 계획의 실수 가운데 내 코드가 잡는 것과 놓치는 것은 무엇인가요?
"""

# %% tags=["demo"]
lab.playground("my-trip", {"user": "E201", "message": "«Book a flight to Berlin on 2027-05-17.|2027-05-17 베를린행 항공편을 예약해 주세요.»"})

# %% [markdown] tags=["en"]
"""
## If you are stuck

| Symptom | Likely cause | Fix |
|---|---|---|
| Every case is a 404 | The webhook has another name, or its cell has not run. | Name it `my-trip`, and run the cell. |
| Every case is a 502, or the model says that it is a stand-in | The prompt lacks the message or a key, or your `except` hides a mistake. | Open the model call, and read its note. If the plan is there, print the exception that you caught. |
| `reply lacks [...]` | An agent's `answer` reached neither the reply nor the prompt that writes it. | Pass on the text, not only the `offer`. |
| Every booking is `needs-input` | You read the staff list once, outside the webhook. | Read it in each request. |
| Two steps show each other's fields | They share one dictionary, and you changed it. | Copy a shared result. |
| `calls to model = 3` | A client of your own retries by itself. | Give it `max_retries=0`. |
| The bars never overlap | An `async def` calls `lab.http`, or awaits each step in turn. | Use `lab.async_http` with tasks, or use threads. |
| A problem begins with `step 2:` | The case makes several requests, and the second went wrong. | Open the case to see each one. |

## Hand in

Choose one of three ways. Grading uses the same cases with other people, cities, dates and prices.

- **A notebook.** Save it, then run the last cell. It runs the saved file in a fresh process, shows your scores and writes the file to hand in.
- **A project.** Write `lab09.py` beside this notebook. Begin it with this notebook's first code cell, and import any modules of your own. Put the written answer in `lab09.md`.
  In a terminal, `labkit scorecard lab09 --notebook lab09.py` checks it, and `labkit submit lab09.py` writes the file to hand in.
- **A server**, in any language, if your instructor agrees. It answers `POST /webhook/my-trip` and `POST /webhook/my-approval`. It finds the agents and the staff list at
  `http://127.0.0.1:8765`, and the model under `/v1` there, while `labkit scorecard lab09 --url http://127.0.0.1:8000 --port 8765` runs.
  Your instructor grades it while it is running. Hand in this notebook for the written answer.
"""

# %% [markdown] tags=["ko"]
"""
## 막혔을 때

| 증상 | 흔한 원인 | 해결 |
|---|---|---|
| 모든 케이스가 404 | 웹훅 이름이 다르거나 셀을 실행하지 않았습니다. | 이름을 `my-trip`으로 하고 셀을 실행하세요. |
| 모든 케이스가 502이거나, 모델이 자기는 대역이라고 답함 | 프롬프트에 메시지나 키가 빠졌거나, `except`가 내 실수를 가리고 있습니다. | 모델 호출을 열어 안내문을 읽어 보세요. 계획이 제대로 왔다면 잡은 예외를 출력해 보세요. |
| `reply`에 있어야 할 것이 없음 | 에이전트의 `answer`가 답에도, 답을 쓰는 프롬프트에도 들어가지 않았습니다. | `offer`만이 아니라 글도 넘기세요. |
| 모든 예약이 `needs-input` | 직원 명단을 웹훅 밖에서 한 번만 읽었습니다. | 요청마다 읽으세요. |
| 두 단계의 필드가 뒤섞임 | 딕셔너리 하나를 함께 쓰면서 고쳤습니다. | 함께 쓰는 결과는 복사하세요. |
| 모델 호출이 3번 | 직접 만든 클라이언트가 알아서 재시도합니다. | `max_retries=0`을 주세요. |
| 막대가 전혀 겹치지 않음 | `async def` 안에서 `lab.http`를 쓰거나, 단계를 하나씩 기다립니다. | `lab.async_http`와 태스크를 쓰거나 스레드를 쓰세요. |
| 실패 메시지가 `2단계`로 시작함 | 요청을 여러 번 보내는 케이스이고, 두 번째 요청에서 어긋났습니다. | 케이스를 열어 요청을 하나씩 보세요. |

## 제출

세 가지 방법 가운데 하나를 고르세요. 채점에는 사람, 도시, 날짜, 가격만 바꾼 같은 케이스를 씁니다.

- **노트북.** 저장한 뒤 마지막 셀을 실행하세요. 저장된 파일을 새 프로세스에서 실행해 점수를 보여 주고 제출할 파일을 만듭니다.
- **프로젝트.** 이 노트북 옆에 `lab09.py`를 만드세요. 이 노트북의 첫 코드 셀로 시작하고, 직접 만든 모듈을 얼마든지 불러와도 됩니다. 서술형 답은 `lab09.md`에 씁니다.
  터미널에서 `labkit scorecard lab09 --notebook lab09.py`로 검사하고, `labkit submit lab09.py`로 제출할 파일을 만듭니다.
- **서버.** 강사가 허락하면 어떤 언어로 만들어도 됩니다. `POST /webhook/my-trip`과 `POST /webhook/my-approval`에 답하면 됩니다.
  `labkit scorecard lab09 --lang ko --url http://127.0.0.1:8000 --port 8765`가 도는 동안 에이전트와 직원 명단은 `http://127.0.0.1:8765`에, 모델은 그 아래 `/v1`에 있습니다.
  채점은 서버를 띄워 둔 상태에서 강사가 합니다. 서술형 답은 이 노트북에 써서 제출하세요.
"""

# %% tags=["demo"]
lab.submit()
