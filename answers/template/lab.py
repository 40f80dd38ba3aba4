# ---
# jupyter:
#   labkit:
#     world: NEW_WORLD
# ---

# %% [markdown] tags=["en"]
"""
# A writer and a reviewer

A first draft often leaves something out. Here one model call writes a notice, a second reviews it, and your code decides
whether to go round again. You learn to read a verdict safely, to write a loop that always ends, and to ask an agent for a fact.
It takes about **40 minutes**.

| Exercise | What you write | Points |
|---|---|---|
| `review` | A model judges a draft | 5 |
| `revise` (needs `review`) | Write, review, revise, and stop | 10 |
| `delegate` | Ask an agent, and survive its outage | 5 |

Run the cells from the top with **Shift+Enter**. The first starts a small server inside this notebook, with a model on it.
Unless you have set up a real one, that is a **stand-in**: each case of a check tells it what to answer when the prompt has certain
texts. It cannot write or judge, and outside a case it knows only of a book fair. A real model has opinions of its own, so a check may go differently
on one; grading always uses the stand-in. Offline, a webhook has 5 seconds to answer.
"""

# %% [markdown] tags=["ko"]
"""
# 작성자와 검토자

초안에는 빠진 내용이 있기 마련입니다. 이번 실습에서는 모델이 공지문을 쓰고, 모델을 한 번 더 불러 검토하게 한 뒤, 다시 쓸지는 코드가 정합니다.
검토 결과를 안전하게 읽는 법과 반드시 끝나는 반복문을 만드는 법, 에이전트에게 사실을 묻는 법을 배웁니다. **40분**쯤 걸립니다.

| 문제 | 만드는 것 | 배점 |
|---|---|---|
| `review` | 모델이 초안을 검토합니다 | 5 |
| `revise` (`review` 필요) | 쓰고, 검토하고, 고치고, 멈춥니다 | 10 |
| `delegate` | 에이전트에게 묻고, 장애에도 답합니다 | 5 |

**Shift+Enter**로 위에서부터 실행하세요. 첫 셀은 이 노트북 안에 모델이 있는 작은 서버를 띄웁니다.
실제 모델을 설정하지 않았다면 **연습용 모델**이 답합니다. 프롬프트에 어떤 내용이 있을 때 무엇이라고 답할지를 검사의 케이스가 정해 줍니다.
스스로 글을 쓰거나 판단하지 못하고, 케이스 밖에서는 도서 장터에 대해서만 답합니다. 실제 모델은 스스로 판단하므로 검사 결과가 다를 수 있지만,
채점에는 항상 연습용 모델을 씁니다. 오프라인에서 웹훅은 5초 안에 답해야 합니다.
"""

# %%
import json

import httpx

from labkit import Lab

lab = Lab("NEW_LAB", lang="«en|ko»")

# %% [markdown] tags=["en"]
"""
`lab.llm` is a real `openai` client. `ask` sends it instructions and a text, and returns what the model says.
A model may wrap its JSON in other words, so `json_in` reads from the first `{` to the last `}`, and gives `{}` when that fails.
"""

# %% [markdown] tags=["ko"]
"""
`lab.llm`은 실제 `openai` 클라이언트입니다. `ask`는 지시문과 글을 보내고 모델의 답을 돌려줍니다.
모델은 JSON 앞뒤에 다른 말을 붙이기도 하므로, `json_in`은 첫 `{`부터 마지막 `}`까지만 읽고, 읽지 못하면 `{}`를 돌려줍니다.
"""

# %%
def ask(instructions, text):
    messages = [{"role": "system", "content": instructions}, {"role": "user", "content": text}]
    completion = lab.llm.chat.completions.create(model=lab.model, messages=messages)
    return completion.choices[0].message.content or ""


def json_in(text):
    try:
        return json.loads(text[text.index("{") : text.rindex("}") + 1])
    except ValueError:
        return {}


json_in('«Here it is|결과입니다»: {"approved": true}'), json_in('{"appro')

# %% [markdown] tags=["en"]
"""
`@lab.webhook` serves a function over HTTP: it takes a request's JSON body and returns the response's. These webhooks call the functions
that you will write. A *brief* says what the notice must tell its readers.
"""

# %% [markdown] tags=["ko"]
"""
`@lab.webhook`은 함수를 HTTP로 제공합니다. 함수는 요청의 JSON 본문을 받아 응답 본문을 돌려줍니다. 아래 웹훅은 여러분이 만들 함수를 부릅니다.
`brief`는 공지문에 꼭 들어가야 할 내용을 적은 요청서입니다.
"""

# %%
def write(brief):
    return ask("«Write a short notice from this brief.|이 요청서에 맞는 짧은 공지문을 쓰세요.»", brief)


@lab.webhook("my-reviewer")
def reviewer(body):
    return review(body["brief"], body["draft"])


@lab.webhook("my-writer")
def writer(body):
    return compose(body["brief"])


@lab.webhook("my-announcer")
def announcer(body):
    return announce(body["event"])

# %% [markdown] tags=["en", "contract"]
"""
## Exercise 1: `review` (5 points)

`review(brief, draft)` returns a verdict, such as `{"approved": False, "remarks": "Name the room."}`.

1. Call the model once, with the brief and the draft. Ask for JSON with the keys `approved` and `remarks`, and pass its remarks on.
2. `approved` is `True` only when the model's JSON says `true`. An answer that cannot be read is no approval.

<details><summary>Hint</summary>

Put the two keys in the instructions, and the brief and the draft in the text. Then use `json_in(ask(...))`, and read the result with `.get`.

</details>
"""

# %% [markdown] tags=["ko", "contract"]
"""
## 문제 1: `review` (5점)

`review(brief, draft)`는 `{"approved": False, "remarks": "장소를 적으세요."}` 같은 검토 결과를 돌려줍니다.

1. 요청서와 초안을 담아 모델을 한 번 부릅니다. 키가 `approved`, `remarks`인 JSON으로 답하게 하고, 모델의 의견을 그대로 전달합니다.
2. 모델의 JSON이 `true`일 때만 `approved`가 `True`입니다. 읽을 수 없는 답은 승인이 아닙니다.

<details><summary>힌트</summary>

지시문에는 두 키를, 글에는 요청서와 초안을 넣으세요. 그다음 `json_in(ask(...))`의 결과를 `.get`으로 읽습니다.

</details>
"""

# %%
# exercise: review
def review(brief, draft):
    verdict = {"approved": True, "remarks": ""}
    ### BEGIN SOLUTION
    instructions = '«Does the draft cover the brief? Answer in JSON|초안이 요청서의 내용을 다 담았는지 JSON으로 답하세요»: {"approved": true, "remarks": "..."}'
    said = json_in(ask(instructions, f"«Brief|요청서»: {brief}\n«Draft|초안»: {draft}"))
    verdict = {"approved": said.get("approved") is True, "remarks": said.get("remarks", "")}
    ### END SOLUTION
    return verdict

# %% check="review" points=5
lab.check("review")

# %% [markdown] tags=["en", "contract"]
"""
## Exercise 2: `revise` (10 points)

A reviewer may never be satisfied, so code sets the limit. `compose(brief)` returns `{"text": ..., "approved": ..., "reviews": ...}`:
the last draft, its verdict, and the number of reviews.

1. Write a draft and review it. Stop as soon as one is approved.
2. Otherwise ask the model for a new draft, sending the brief, the latest draft and the remarks on it. Review that one too.
3. Stop after `MAX_REVIEWS` reviews. Never write a draft that will not be reviewed.

<details><summary>Hint</summary>

Review once before the loop. Then repeat "revise, review, count" while the draft is not approved and the count is under the limit.

</details>
"""

# %% [markdown] tags=["ko", "contract"]
"""
## 문제 2: `revise` (10점)

검토자가 끝내 승인하지 않을 수도 있으므로 한도는 코드가 정합니다. `compose(brief)`는 마지막 초안, 그 초안의 승인 여부, 검토 횟수를
`{"text": ..., "approved": ..., "reviews": ...}`로 돌려줍니다.

1. 초안을 쓰고 검토합니다. 승인되면 바로 멈춥니다.
2. 승인되지 않으면 요청서, 가장 최근 초안, 그 초안에 대한 의견을 보내 새 초안을 받습니다. 새 초안도 검토합니다.
3. `MAX_REVIEWS`번 검토했으면 멈춥니다. 검토하지 않을 초안은 쓰지 않습니다.

<details><summary>힌트</summary>

반복문 앞에서 한 번 검토하세요. 그다음 승인되지 않았고 횟수가 한도보다 작은 동안 "고치기, 검토하기, 세기"를 되풀이합니다.

</details>
"""

# %%
# exercise: revise
MAX_REVIEWS = 3


def compose(brief):
    draft, verdict, reviews = write(brief), {"approved": False}, 0
    ### BEGIN SOLUTION
    verdict, reviews = review(brief, draft), 1
    while not verdict["approved"] and reviews < MAX_REVIEWS:
        text = f"«Brief|요청서»: {brief}\n«Draft|초안»: {draft}\n«Remarks|의견»: {verdict['remarks']}"
        draft = ask("«Rewrite the draft to meet the remarks.|의견을 반영해 초안을 다시 쓰세요.»", text)
        verdict, reviews = review(brief, draft), reviews + 1
    ### END SOLUTION
    return {"text": draft, "approved": verdict["approved"], "reviews": reviews}

# %% check="revise" points=10
lab.check("revise")

# %% [markdown] tags=["en"]
"""
The inspector shows each call: what your code sent, and what came back.
"""

# %% [markdown] tags=["ko"]
"""
인스펙터에서 호출마다 코드가 보낸 내용과 돌아온 답을 볼 수 있습니다.
"""

# %% tags=["demo"]
lab.inspect(lab.check("revise"))

# %% [markdown] tags=["en"]
"""
The model cannot know where an event is held. The agent `room-desk` can, because it reads the bookings.
"""

# %% [markdown] tags=["ko"]
"""
모델은 행사가 어디서 열리는지 알 수 없습니다. `room-desk` 에이전트는 예약 내역을 읽으므로 압니다.
"""

# %% tags=["demo"]
lab.call("room-desk", {"question": "«Where is the book fair?|도서 장터는 어디서 열리나요?»"})

# %% [markdown] tags=["en", "contract"]
"""
## Exercise 3: `delegate` (5 points)

`announce(event)` returns `{"route": "auto", "text": ...}` with a notice, or `{"route": "handoff"}` to leave it to a person.

1. Ask `room-desk` once, with a `question` that names the event. It gives `answer` and `found`.
2. Call `write` once, with the event and the desk's answer, and return its notice.
3. If the desk found no room, or fails in any way, hand off without calling the model.

<details><summary>Hint</summary>

`lab.http.post("/webhook/room-desk", json=...)` raises `httpx.HTTPError` when the connection is cut. After `.raise_for_status()`, it does so for a 404 too.

</details>
"""

# %% [markdown] tags=["ko", "contract"]
"""
## 문제 3: `delegate` (5점)

`announce(event)`는 공지문을 담은 `{"route": "auto", "text": ...}`를 돌려주거나, 사람에게 넘기는 `{"route": "handoff"}`를 돌려줍니다.

1. 행사 이름이 든 `question`으로 `room-desk`에 한 번 묻습니다. 응답에는 `answer`와 `found`가 있습니다.
2. 행사 이름과 안내 데스크의 답을 담아 `write`를 한 번 부르고, 그 공지문을 돌려줍니다.
3. 안내 데스크가 방을 찾지 못했거나 어떤 식으로든 실패하면, 모델을 부르지 않고 사람에게 넘깁니다.

<details><summary>힌트</summary>

연결이 끊기면 `lab.http.post("/webhook/room-desk", json=...)`가 `httpx.HTTPError`를 냅니다. `.raise_for_status()`를 붙이면 404일 때도 같은 예외가 납니다.

</details>
"""

# %%
# exercise: delegate
def announce(event):
    ### BEGIN SOLUTION
    try:
        response = lab.http.post("/webhook/room-desk", json={"question": f"{event}: «where is it held?|어디서 열리나요?»"})
        desk = response.raise_for_status().json()
    except (httpx.HTTPError, ValueError):
        desk = {}
    if desk.get("found"):
        return {"route": "auto", "text": write(f"{event}. {desk['answer']}")}
    ### END SOLUTION
    return {"route": "handoff"}

# %% check="delegate" points=5
lab.check("delegate")

# %% [markdown] tags=["en"]
"""
Send the request, then switch `room-desk` off and send it again.
"""

# %% [markdown] tags=["ko"]
"""
요청을 보내 본 뒤, `room-desk`를 끄고 다시 보내 보세요.
"""

# %% tags=["demo"]
lab.playground("my-announcer", {"event": "«book fair|도서 장터»"})

# %% [markdown] tags=["en"]
"""
## Hand in

Save the notebook, then run this cell. It runs the saved file in a fresh process, shows its scores and writes the file to hand in.
"""

# %% [markdown] tags=["ko"]
"""
## 제출

노트북을 저장한 뒤 이 셀을 실행하세요. 저장된 파일을 새 프로세스에서 실행해 점수를 보여 주고 제출할 파일을 만듭니다.
"""

# %% tags=["demo"]
lab.submit()
