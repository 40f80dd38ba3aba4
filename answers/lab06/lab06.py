# ---
# jupyter:
#   labkit:
#     world: research
#     suites: []
# ---

# %% [markdown] tags=["en"]
"""
# Lab 6: Stop, ask, and go on

You build an agent that writes short reports. It searches, proposes an outline, and then **stops** until a person has ticked
the sections that they want. That person may answer in a minute or next week, and the server may restart in between.

By the end you can:

- build a **LangGraph** graph out of a state, nodes and edges;
- pause it with `interrupt`, and resume it from a checkpoint, also after a restart;
- say what runs twice on a resume, and keep side effects out of it;
- make code, not the prompt, enforce what a person approved.

It takes about **an hour**, and needs basic Python and no API key.

| Section | Exercise | What you write | Points |
|---|---|---|---|
| 5 | `propose` | Propose an outline, and wait for a review | 10 |
| 6 | `approve` | Write exactly the approved sections | 10 |
| 7 | `revise` | Revise the outline from remarks, and wait again | 5 |
| 8 | `edit` (challenge) | Change one written section, and no other | 5 |
| 10 | `reflection` | A short written answer | 5 |

The exercises build one graph: `approve` needs `propose`, and `revise` and `edit` need both.
Run the cells from the top with **Shift+Enter**. The first one starts a small server inside this notebook.
"""

# %% [markdown] tags=["ko"]
"""
# 실습 6: 멈추고, 묻고, 이어 가기

짧은 보고서를 쓰는 에이전트를 만듭니다. 자료를 검색하고 개요를 제안한 다음, 사람이 원하는 섹션을 고를 때까지 **멈춥니다**.
답은 1분 뒤에 올 수도 있고 다음 주에 올 수도 있습니다. 그 사이에 서버가 다시 시작될 수도 있습니다.

실습을 마치면 다음을 할 수 있습니다.

- 상태, 노드, 엣지로 **LangGraph** 그래프를 만듭니다.
- `interrupt`로 그래프를 멈추고, 서버가 재시작된 뒤에도 체크포인트에서 재개합니다.
- 재개할 때 무엇이 두 번 실행되는지 알고, 그 자리에 부수 효과를 두지 않습니다.
- 사람이 승인한 범위를 프롬프트가 아니라 코드로 지킵니다.

**한 시간**쯤 걸립니다. 파이썬 기초만 알면 되고, API 키는 필요 없습니다.

| 절 | 문제 | 만드는 것 | 배점 |
|---|---|---|---|
| 5 | `propose` | 개요를 제안하고 검토 기다리기 | 10 |
| 6 | `approve` | 승인된 섹션만 쓰기 | 10 |
| 7 | `revise` | 의견대로 개요를 고치고 다시 기다리기 | 5 |
| 8 | `edit` (도전 문제) | 다 쓴 섹션 가운데 하나만 고치기 | 5 |
| 10 | `reflection` | 짧은 서술형 답안 | 5 |

네 문제가 그래프 하나를 이룹니다. `approve`는 `propose`를, `revise`와 `edit`은 앞의 두 문제를 먼저 풀어야 합니다.
셀은 위에서부터 **Shift+Enter**로 실행하세요. 첫 셀은 이 노트북 안에 작은 서버를 띄웁니다.
"""

# %%
import json
from typing import Annotated, TypedDict

from langgraph.graph import END, START, StateGraph
from langgraph.graph.message import add_messages
from langgraph.types import Command, interrupt

from labkit import Lab, research

lab = Lab("lab06", lang="«en|ko»")

# «What the graph says to the user.|그래프가 사용자에게 하는 말입니다.»
ASK_REVIEW = "«Please review the outline: tick the sections that you want, or ask for changes.|개요를 검토해 주세요. 원하는 섹션을 고르거나 수정을 요청할 수 있습니다.»"
ASK_NEXT = "«That is the report so far. What would you like to do next?|지금까지 쓴 보고서입니다. 다음에는 무엇을 할까요?»"
ASK_WHICH = "«I changed nothing. Which section should I change, and how?|아무것도 바꾸지 않았습니다. 어느 섹션을 어떻게 고칠까요?»"
NO_OUTLINE = "«I don't know enough about this to propose an outline.|이 주제는 아는 것이 부족해서 개요를 제안할 수 없습니다.»"
NOT_WRITTEN = "«(This section could not be written.)|(이 섹션은 쓰지 못했습니다.)»"

# %% [markdown] tags=["en"]
"""
## 1. A function cannot wait

Two helpers do the talking. `lab.http` is an `httpx` client: `.post` sends JSON to the search agent, and `.raise_for_status()` turns a
failure into an exception. `lab.llm` is an `openai` client: the *system* message has our instructions, and the *user* message has the data.
`ask_json` reads the JSON object in the model's answer, and gives `{}` when there is none.
"""

# %% [markdown] tags=["ko"]
"""
## 1. 함수는 기다리지 못한다

바깥과 통신하는 일은 함수 두 개가 맡습니다. `lab.http`는 `httpx` 클라이언트입니다. `.post`는 검색 에이전트에 JSON을 보내고, `.raise_for_status()`는
실패를 예외로 바꿉니다. `lab.llm`은 `openai` 클라이언트입니다. *system* 메시지에는 지시를, *user* 메시지에는 데이터를 넣습니다.
`ask_json`은 모델의 답에서 JSON 객체를 읽어 내고, 읽을 것이 없으면 `{}`를 돌려줍니다.
"""

# %%
def search(query):
    response = lab.http.post("/webhook/search-agent", json={"query": query})
    return response.raise_for_status().json()["results"]


def ask_json(prompt, data):
    messages = [
        {"role": "system", "content": prompt},
        {"role": "user", "content": json.dumps(data, ensure_ascii=False)},
    ]
    text = lab.llm.chat.completions.create(model=lab.model, messages=messages).choices[0].message.content or ""
    try:
        return json.loads(text[text.find("{") : text.rfind("}") + 1])
    except json.JSONDecodeError:
        return {}

# %% tags=["demo"]
REQUEST = "«Write a short report on honeybees: the colony, the waggle dance and pollination.|꿀벌에 대한 짧은 보고서를 써 주세요. 벌 무리, 8자 춤, 꽃가루받이가 궁금합니다.»"
search(REQUEST)[:2]

# %% [markdown] tags=["en"]
"""
Offline, search knows five topics: honeybees, coffee, solar power, Hangul and AI coding assistants. The default model is a rule-based
**stand-in**. It can only rearrange what your prompt gives it, so it shows whether the right facts reached the prompt, and not how well a
prompt is worded.

Now for the pause. The obvious way is to wait inside the function. `@lab.webhook` serves the function below it on the server, `lab.call`
sends it one request, and `Event.wait()` blocks until somebody sets the event.
"""

# %% [markdown] tags=["ko"]
"""
오프라인 검색에는 꿀벌, 커피, 태양광 발전, 한글, AI 코딩 어시스턴트의 다섯 주제가 있습니다. 기본 모델은 규칙으로 동작하는 **연습용 모델**입니다.
프롬프트로 받은 내용을 재배열할 뿐이어서, 필요한 사실이 프롬프트에 들어갔는지는 보여 주지만 프롬프트를 잘 썼는지는 판단하지 못합니다.

이제 멈출 차례입니다. 가장 먼저 떠오르는 방법은 함수 안에서 기다리는 것입니다. `@lab.webhook`은 바로 아래 함수를 서버에 등록하고, `lab.call`은
그 함수에 요청을 하나 보냅니다. `Event.wait()`는 누군가 신호를 줄 때까지 기다립니다.
"""

# %% tags=["demo"]
import threading

reviewed = threading.Event()


@lab.webhook("my-waiting")
def my_waiting(body):
    sources = search(body["message"])
    reviewed.wait(3)  # «the reviewer has gone to lunch|검토자는 점심을 먹으러 갔습니다»
    return {"sources": len(sources)}


lab.call("my-waiting", {"message": REQUEST}, timeout=1)

# %% [markdown] tags=["en"]
"""
The request timed out, and the search was wasted. A longer timeout would not help: `sources` is a local variable, and it lives only as
long as that call and that process do. To wait for a person, a program has to **save where it is, and return**. A later request picks it up.

## 2. A graph that can stop

LangGraph does that saving for you, if you write the work as a graph.

| Word | What it is |
|---|---|
| **state** | One dictionary with all that the work knows. A `TypedDict` class lists its keys. |
| **node** | A function that takes the state, and returns the keys that it wants to change. |
| **edge** | Says which node comes next. `START` and `END` mark the two ends. |
| **checkpointer** | Saves the state after every node. |
| **thread** | One conversation: the id under which its checkpoints are saved. |

Inside a node, `interrupt(question)` ends the run and hands `question` to the caller. Here is the smallest graph that asks.
`add_node` names a node after its function, `compile` makes the graph runnable, and `invoke` runs it.
"""

# %% [markdown] tags=["ko"]
"""
요청은 시간 초과로 끝났고 검색 결과는 버려졌습니다. 제한 시간을 늘려도 소용없습니다. `sources`는 지역 변수라서 그 호출과 그 프로세스가 살아 있는
동안만 존재합니다. 사람을 기다리려면 **어디까지 했는지 저장하고 일단 끝내야** 합니다. 나머지는 다음 요청이 이어받습니다.

## 2. 멈출 수 있는 그래프

할 일을 그래프로 적으면 저장은 LangGraph가 대신 해 줍니다.

| 용어 | 뜻 |
|---|---|
| **상태**(state) | 작업이 아는 모든 것을 담은 딕셔너리 하나입니다. 키는 `TypedDict` 클래스에 적습니다. |
| **노드**(node) | 상태를 받아서, 바꾸고 싶은 키만 돌려주는 함수입니다. |
| **엣지**(edge) | 다음에 실행할 노드를 정합니다. `START`와 `END`는 양 끝을 나타냅니다. |
| **체크포인터**(checkpointer) | 노드가 끝날 때마다 상태를 저장합니다. |
| **스레드**(thread) | 대화 하나입니다. 체크포인트는 스레드 id별로 저장됩니다. |

노드 안에서 `interrupt(question)`을 부르면 실행이 끝나고 `question`이 호출한 쪽에 전달됩니다. 아래는 질문을 하는 가장 작은 그래프입니다.
`add_node`는 함수 이름을 노드 이름으로 쓰고, `compile`은 실행할 수 있는 그래프를 만들고, `invoke`는 그것을 실행합니다.
"""

# %% tags=["demo"]
from langgraph.checkpoint.memory import InMemorySaver

emails = []


class Lunch(TypedDict):
    dish: str
    answer: str


def confirm(state):
    emails.append(f"«Please confirm|확인해 주세요»: {state['dish']}")
    return {"answer": interrupt(f"{state['dish']}?")}


toy = StateGraph(Lunch)
toy.add_node(confirm)
toy.add_edge(START, "confirm")
lunch = toy.compile(checkpointer=InMemorySaver())

monday = {"configurable": {"thread_id": "monday"}}
lunch.invoke({"dish": "«Noodles|국수»"}, monday)

# %% [markdown] tags=["en"]
"""
It returned at once, with the question under `__interrupt__`. Nothing is waiting: there is only a saved checkpoint. To go on, invoke the
same thread with `Command(resume=...)`. That value is what `interrupt` returns.
"""

# %% [markdown] tags=["ko"]
"""
질문을 `__interrupt__`에 담아 곧바로 끝났습니다. 기다리는 코드는 없고 저장된 체크포인트만 있습니다. 이어 가려면 같은 스레드를
`Command(resume=...)`로 실행합니다. 여기에 넣은 값이 `interrupt`의 반환값이 됩니다.
"""

# %% tags=["demo"]
lunch.invoke(Command(resume="«yes|좋아요»"), monday), emails

# %% [markdown] tags=["en"]
"""
## 3. Two traps

**The email went out twice.** A checkpoint holds the state *between* nodes, not a line within one. So a resume runs the interrupted node
again **from its first line**, and this time `interrupt` returns. A search or a model call above the `interrupt` would be paid for twice,
and the model's second outline might not be the one that the person approved. Do the work in one node, and interrupt in the next.

**Memory does not survive a restart.** `InMemorySaver` is a dictionary. Pause a second thread, then compile the graph as a new process would,
and ask both graphs which node is `next`:
"""

# %% [markdown] tags=["ko"]
"""
## 3. 함정 두 가지

**메일이 두 번 나갔습니다.** 체크포인트는 노드와 노드 *사이*의 상태를 저장할 뿐, 노드 안의 몇째 줄인지는 저장하지 않습니다. 그래서 재개하면 멈췄던 노드를
**첫 줄부터** 다시 실행하고, 이번에는 `interrupt`가 값을 돌려줍니다. `interrupt` 위에 검색이나 모델 호출이 있으면 비용이 두 번 들고,
모델이 두 번째로 낸 개요는 사람이 승인한 것과 다를 수도 있습니다. 일은 한 노드에서 하고, 인터럽트는 그다음 노드에서 거세요.

**메모리에 둔 것은 재시작하면 사라집니다.** `InMemorySaver`는 딕셔너리일 뿐입니다. 스레드를 하나 더 멈춰 놓고, 새 프로세스가 하듯 그래프를 다시 컴파일한 뒤
두 그래프에 다음 노드(`next`)를 물어봅니다.
"""

# %% tags=["demo"]
tuesday = {"configurable": {"thread_id": "tuesday"}}
lunch.invoke({"dish": "«Soup|국밥»"}, tuesday)

restarted = toy.compile(checkpointer=InMemorySaver())
{"«before|재시작 전»": lunch.get_state(tuesday).next, "«after|재시작 후»": restarted.get_state(tuesday).next}

# %% [markdown] tags=["en"]
"""
So the kit hands your graph a checkpointer that writes to a SQLite file.
"""

# %% [markdown] tags=["ko"]
"""
그래서 키트는 SQLite 파일에 기록하는 체크포인터를 그래프에 건네줍니다.
"""

# %% [markdown] tags=["en", "contract"]
"""
## 4. The report graph

All that must outlast the pause belongs in the state, and none of it in a global variable, which a restart loses and which every thread would share.

```text
START --> search_node --> propose_node --> process_feedback_node --approved--> write_node --> END
  |                                           ^          |
  | a report exists                           |          | not approved
  v                                           |          v
edit_node --> END                             +---- revise_node
```

`State` has the keys `messages`, `request`, `sources` (`[{id, title, text}]`), `proposal`, `review`, `outline` and `sections`.
A key that a node returns replaces the old value, except `messages`: `add_messages` appends to it. `said(text)` makes one message from
the assistant, and a message's text is its `.content`. `search_node` is given; it fills `request` and `sources`, and empties the rest.
"""

# %% [markdown] tags=["ko", "contract"]
"""
## 4. 보고서 그래프

멈춘 뒤에도 필요한 값은 모두 상태에 두세요. 전역 변수는 재시작하면 사라지고, 모든 스레드가 함께 쓰게 됩니다.

```text
START --> search_node --> propose_node --> process_feedback_node --approved--> write_node --> END
  |                                           ^          |
  | a report exists                           |          | not approved
  v                                           |          v
edit_node --> END                             +---- revise_node
```

`State`의 키는 `messages`, `request`, `sources`(`[{id, title, text}]`), `proposal`, `review`, `outline`, `sections`입니다.
노드가 돌려준 키는 이전 값을 덮어씁니다. `messages`만 예외로, `add_messages`가 뒤에 덧붙입니다. `said(text)`는 어시스턴트의 메시지 하나를 만들고,
메시지의 글은 `.content`로 읽습니다. `search_node`는 주어져 있습니다. `request`와 `sources`를 채우고 나머지는 비웁니다.
"""

# %%
class State(TypedDict):
    messages: Annotated[list, add_messages]
    request: str  # «what the user asked for|사용자의 요청»
    sources: list  # «what search found|검색 결과»
    proposal: dict  # «what the model suggests|모델이 제안한 것»
    review: dict  # «what the person answered|사람이 답한 것»
    outline: dict  # «what was approved|승인된 것»
    sections: list  # «what was written|다 쓴 것»


def said(text):
    return [{"role": "assistant", "content": text}]


def search_node(state):
    request = state["messages"][-1].content
    sources = search(request)
    fresh = {"request": request, "sources": sources, "proposal": {}, "review": {}, "outline": {}, "sections": []}
    return fresh if sources else {**fresh, "messages": said(NO_OUTLINE)}

# %% [markdown] tags=["en"]
"""
Where the way forks, `add_conditional_edges(node, function)` lets a plain function read the state and name the next node. **Code** picks
the way; no model is asked. A node with no edge out of it ends the run. The three empty nodes are for the later exercises to replace.
"""

# %% [markdown] tags=["ko"]
"""
길이 갈리는 곳에서는 `add_conditional_edges(node, function)`을 씁니다. 평범한 함수가 상태를 읽고 다음 노드의 이름을 돌려줍니다. 길은 모델에게 묻지 않고
**코드**가 고릅니다. 나가는 엣지가 없는 노드에서는 실행이 끝납니다. 비어 있는 노드 세 개는 뒤의 문제에서 바꿉니다.
"""

# %%
def first_step(state):
    return "search_node"


def after_search(state):
    return "propose_node" if state["sources"] else END


def after_propose(state):
    return "process_feedback_node" if state["proposal"]["sections"] else END


def after_feedback(state):
    return "write_node" if state["review"]["approved"] else "revise_node"

# %%
def empty_node(state):
    print("«This node is still empty: solve its exercise, and run that cell.|아직 비어 있는 노드입니다. 해당 문제를 풀고 그 셀을 실행하세요.»")
    return {}


write_node = revise_node = edit_node = empty_node


def skeleton():
    builder = StateGraph(State)
    builder.add_node("search_node", search_node)
    builder.add_node("write_node", write_node)
    builder.add_node("revise_node", revise_node)
    builder.add_node("edit_node", edit_node)
    builder.add_conditional_edges(START, first_step)
    builder.add_conditional_edges("search_node", after_search)
    return builder

# %% [markdown] tags=["en"]
"""
The last given piece is the prompt that asks for an outline. It names the JSON keys that your code will look for.
"""

# %% [markdown] tags=["ko"]
"""
마지막으로, 개요를 요청하는 프롬프트도 주어져 있습니다. 코드가 찾을 JSON 키를 프롬프트에 밝혀 둡니다.
"""

# %%
OUTLINE_PROMPT = """«Plan a short report from the request and the sources, in the request's language.|요청과 자료를 보고 짧은 보고서의 개요를 요청과 같은 언어로 짜세요.»
«If the request lists sections, use exactly those. Otherwise begin with an introduction.|요청에 섹션이 나열되어 있으면 그대로 따르고, 아니면 서론으로 시작하세요.»
«Answer with JSON alone|JSON으로만 답하세요»: {"sections": [{"title": "...", "description": "..."}]}"""

# %% [markdown] tags=["en", "contract"]
"""
## 5. Exercise 1: `propose` (10 points)

Write the two nodes in the middle, and finish `build`, where nothing leads on from `propose_node` yet. The decorator `@research.graph(lab)` has the kit serve the graph that `build` returns.

1. `propose_node` asks the model for an outline. The prompt has the request and the sources' text, and names the JSON keys `sections`,
   `title` and `description`; `OUTLINE_PROMPT` will do.
2. A model may give `sections` as a list or as an object, whatever you asked for. Take both.
3. The `proposal` has the form below. Code sets the keys `section1`, `section2`, … in the model's order, and sets every `approved` to `False`,
   whatever the model says.
4. The last message is `ASK_REVIEW`. The state's `outline` and `sections` stay empty.
5. `process_feedback_node` passes the whole `proposal` to `interrupt`. On a resume it puts the answer in `review` and repeats nothing: no search and no
   model call. The given `after_feedback` picks the next node.
6. A thread that is waiting survives a restart, and two threads never mix.
7. If the model gives no section, or nothing readable, the run ends with the message `NO_OUTLINE` and does not interrupt.
   The given `after_propose` picks that way.

```text
{"sections": {"section1": {"title": "Introduction", "description": "...", "approved": false},
              "section2": {"title": "The colony",   "description": "...", "approved": false}},
 "approved": false, "remarks": ""}
```

Only the graph's behaviour is checked; nodes may be `def` or `async def`. Offline, a run has 5 seconds.

<details><summary>Hint 1: where to start</summary>

Get the pause working first, with an empty proposal: add an edge to `process_feedback_node`, and call `interrupt`. The demo below should then say
`next = ['process_feedback_node']`. Then call `ask_json(OUTLINE_PROMPT, {"request": ..., "sources": ...})`, and `print` what comes back.
</details>

<details><summary>Hint 2: list or object, and the fork</summary>

`isinstance(found, dict)` tells them apart, and `found.values()` gives an object's items. `enumerate(items, 1)` counts from 1.
For rule 7, see how `skeleton` puts `after_search` behind `search_node`, and do the same with `after_propose` in place of a plain edge.
</details>

<details><summary>Hint 3: nearly the answer</summary>

```text
to_proposal(answer):     take "sections" from the answer (it may be absent); if it is an object, take its values;
                         for each, keep title and description under "section<number>", with approved False
propose_node:            proposal = to_proposal(the model's answer); return it, with said(ASK_REVIEW or NO_OUTLINE)
process_feedback_node:   one line: return, under "review", what interrupt gives back
build:                   fork after propose_node, with after_propose
```
</details>

<details><summary>A sample prompt for a coding assistant</summary>

> Read AGENTS.md, then the contract of `propose` in lab06.ipynb. Help me fill in the cell that begins `# exercise: propose`. Before you write
> code, tell me which lines will run twice when the thread is resumed, and why that is harmless.
</details>
"""

# %% [markdown] tags=["ko", "contract"]
"""
## 5. 문제 1: `propose` (10점)

가운데의 노드 두 개를 쓰고 `build`를 완성하세요. `build`에는 아직 `propose_node`에서 나가는 길이 없습니다. 데코레이터 `@research.graph(lab)`을 붙이면 `build`가 돌려준 그래프를 키트가 서버에 올립니다.

1. `propose_node`는 모델에게 개요를 요청합니다. 프롬프트에는 사용자의 요청과 자료의 본문을 넣고, JSON 키 `sections`, `title`,
   `description`을 밝힙니다. `OUTLINE_PROMPT`를 그대로 써도 됩니다.
2. 어떻게 요청하든 모델은 `sections`를 리스트로 줄 수도 있고 객체로 줄 수도 있습니다. 둘 다 받습니다.
3. `proposal`은 아래 모양입니다. 키는 모델이 준 순서대로 코드가 `section1`, `section2`, …로 붙이고, `approved`는 모델이 뭐라고 하든
   모두 `False`로 둡니다.
4. 마지막 메시지는 `ASK_REVIEW`입니다. 상태의 `outline`과 `sections`는 비어 있어야 합니다.
5. `process_feedback_node`는 `proposal`을 통째로 `interrupt`에 넘깁니다. 재개되면 받은 답을 `review`에 넣고, 검색도 모델 호출도 되풀이하지 않습니다.
   다음 노드는 주어진 `after_feedback`이 고릅니다.
6. 기다리던 스레드는 재시작 뒤에도 남아 있고, 스레드끼리 섞이지 않습니다.
7. 모델이 섹션을 하나도 주지 않거나 답을 읽을 수 없으면, 인터럽트 없이 `NO_OUTLINE` 메시지로 실행을 끝냅니다.
   이 갈림길은 주어진 `after_propose`가 고릅니다.

```text
{"sections": {"section1": {"title": "서론", "description": "...", "approved": false},
              "section2": {"title": "벌 무리", "description": "...", "approved": false}},
 "approved": false, "remarks": ""}
```

검사는 그래프의 동작만 봅니다. 노드는 `def`여도 되고 `async def`여도 됩니다. 오프라인에서 실행 하나의 제한 시간은 5초입니다.

<details><summary>힌트 1: 어디서 시작할까</summary>

제안은 비워 둔 채 멈추는 것부터 되게 하세요. `process_feedback_node`로 가는 엣지를 잇고, `interrupt`를 부릅니다. 그러면 아래 데모에
`next = ['process_feedback_node']`가 나옵니다. 그다음 `ask_json(OUTLINE_PROMPT, {"request": ..., "sources": ...})`의 결과를 `print`해 보세요.
</details>

<details><summary>힌트 2: 리스트와 객체, 그리고 갈림길</summary>

`isinstance(found, dict)`로 둘을 구별하고, 객체라면 `found.values()`로 항목을 꺼냅니다. `enumerate(items, 1)`은 1부터 셉니다.
규칙 7은 `skeleton`이 `search_node` 뒤에 `after_search`를 붙인 것을 보고, 보통 엣지 대신 `after_propose`를 똑같이 붙이면 됩니다.
</details>

<details><summary>힌트 3: 거의 정답</summary>

```text
to_proposal(answer):     답에서 "sections"를 꺼낸다(없을 수도 있다). 객체라면 값만 꺼낸다.
                         항목마다 title과 description을 "section<번호>" 아래에 두고 approved는 False로 한다
propose_node:            proposal = to_proposal(모델의 답). said(ASK_REVIEW 또는 NO_OUTLINE)과 함께 돌려준다
process_feedback_node:   한 줄이면 된다. interrupt가 돌려준 값을 "review"에 담아 돌려준다
build:                   propose_node 뒤에 after_propose로 갈림길을 둔다
```
</details>

<details><summary>코딩 어시스턴트에게 줄 프롬프트</summary>

> AGENTS.md와 lab06.ipynb의 `propose` 계약을 읽고, `# exercise: propose`로 시작하는 셀을 채우도록 도와줘. 코드를 쓰기 전에,
> 스레드를 재개할 때 어느 줄이 두 번 실행되는지와 그래도 괜찮은 이유를 먼저 설명해 줘.
</details>
"""

# %%
# exercise: propose
def to_proposal(answer):
    sections = {}
    ### BEGIN SOLUTION
    found = answer.get("sections") or []
    for number, item in enumerate(found.values() if isinstance(found, dict) else found, 1):
        sections[f"section{number}"] = {"title": item["title"], "description": item["description"], "approved": False}
    ### END SOLUTION
    return {"sections": sections, "approved": False, "remarks": ""}


def propose_node(state):
    ### BEGIN SOLUTION
    proposal = to_proposal(ask_json(OUTLINE_PROMPT, {"request": state["request"], "sources": state["sources"]}))
    return {"proposal": proposal, "messages": said(ASK_REVIEW if proposal["sections"] else NO_OUTLINE)}
    ### END SOLUTION
    return {"proposal": to_proposal({}), "messages": said(NO_OUTLINE)}  # «replace this line|이 줄을 바꾸세요»


def process_feedback_node(state):
    ### BEGIN SOLUTION
    return {"review": interrupt(state["proposal"])}
    ### END SOLUTION
    return {"review": {}}  # «replace this line|이 줄을 바꾸세요»


@research.graph(lab)
def build(checkpointer):
    builder = skeleton()
    builder.add_node(propose_node)
    builder.add_node(process_feedback_node)
    builder.add_conditional_edges("process_feedback_node", after_feedback)
    ### BEGIN SOLUTION
    builder.add_conditional_edges("propose_node", after_propose)
    ### END SOLUTION
    return builder.compile(checkpointer=checkpointer)

# %% [markdown] tags=["en"]
"""
`research.Thread(lab)` opens a thread on the server, and `.send` starts a **run** on it. The output shows where the thread then stands,
and the calls that were made; click a call to read its prompt.
"""

# %% [markdown] tags=["ko"]
"""
`research.Thread(lab)`은 서버에 스레드를 하나 열고, `.send`는 그 스레드에서 **실행**(run)을 시작합니다. 출력에는 실행이 끝난 뒤 스레드의 상태와
그동안의 호출이 나옵니다. 호출을 클릭하면 프롬프트를 볼 수 있습니다.
"""

# %% tags=["demo"]
thread = research.Thread(lab)
thread.send(REQUEST)

# %% [markdown] tags=["en"]
"""
`research.restart(lab)` throws the graph and its database connection away, and calls `build` again on the same file. The thread should still be waiting.
"""

# %% [markdown] tags=["ko"]
"""
`research.restart(lab)`은 그래프와 데이터베이스 연결을 버리고, 같은 파일로 `build`를 다시 부릅니다. 스레드는 여전히 기다리고 있어야 합니다.
"""

# %% tags=["demo"]
research.restart(lab)
thread.state()

# %% check="propose" points=10
lab.check("propose")

# %% [markdown] tags=["en"]
"""
## 6. Only what was approved

The reviewer sends the proposal back with some sections ticked. It is tempting to pass all of it to the model, and to let the prompt
do the rest. Here one section out of two is approved:
"""

# %% [markdown] tags=["ko"]
"""
## 6. 승인된 것만

검토자는 원하는 섹션에 표시를 해서 제안을 돌려보냅니다. 이것을 통째로 모델에 넘기고 나머지는 프롬프트에 맡기고 싶어집니다.
아래에서는 두 섹션 가운데 하나만 승인했습니다.
"""

# %%
WRITE_PROMPT = """«Write the approved sections of a report, in their titles' language, from the sources alone.|보고서에서 승인된 섹션을 제목과 같은 언어로, 자료에 있는 내용만으로 쓰세요.»
«Keep every number. A section's id is its key in the outline; its footer lists the ids of the sources used.|숫자는 빠짐없이 옮기세요. 섹션의 id는 개요에 있는 키입니다. footer에는 사용한 자료의 id를 적으세요.»
«Answer with JSON alone|JSON으로만 답하세요»: {"sections": [{"id": "...", "content": "...", "footer": "..."}]}"""

# %% tags=["demo"]
ticked = {
    "section1": {"title": "«The colony|벌 무리»", "description": "«Who lives in a hive.|벌통에 누가 사는가.»", "approved": True},
    "section2": {"title": "«Pollination|꽃가루받이»", "description": "«Why farms need bees.|농가에 벌이 필요한 이유.»", "approved": False},
}
ask_json(WRITE_PROMPT, {"outline": ticked, "sources": search(REQUEST)})

# %% [markdown] tags=["en"]
"""
The stand-in wrote both. It always overlooks the ticks; a real model may do so only now and then, which is harder to notice. An approval
that depends on a model's obedience is no approval. Code must choose what goes in, **and** check what comes out.
"""

# %% [markdown] tags=["ko"]
"""
연습용 모델은 둘 다 써 버렸습니다. 이 모델은 승인 표시를 늘 무시하지만 실제 모델은 가끔만 그럴 수 있어서 알아채기가 더 어렵습니다. 모델이 말을 잘 들어야만
지켜지는 승인은 승인이 아닙니다. 무엇을 넣을지 코드가 고르고, 나온 것도 코드가 **다시** 확인해야 합니다.
"""

# %% [markdown] tags=["en", "contract"]
"""
### Exercise 2: `approve` (10 points)

Write `write_node`. `state["review"]` has the proposal's form, with `approved: true` at the top and on each ticked section.
Rely on it for the ticks alone: titles and descriptions come from the saved proposal.

1. `outline` is `{key: {"title", "description"}}` for exactly the ticked sections, in the proposal's order. A section that the review leaves
   out is not ticked, and a key that is not in the proposal is ignored.
2. The model writes them, in one call or in one call each. The prompt has their keys and titles and the text of the saved sources, and names
   the JSON keys `content` and `footer`; `WRITE_PROMPT` will do. There is no new search.
3. `sections` has one `{"idx", "id", "title", "content", "footer"}` for each section of the outline, in its order. `idx` counts from 0 and
   `id` is the key. Only `content` and `footer` come from the model.
4. A section that the model adds by itself is dropped. One that it fails to write has the content `NOT_WRITTEN`.
5. With nothing ticked, there is no model call, and `outline` and `sections` stay empty.
6. The run ends, and the last message is `ASK_NEXT`. All this holds after a restart too.

```text
section1 and section3 ticked
->  [{"idx": 0, "id": "section1", "title": "Introduction", "content": "...", "footer": "Sources: BEE-1"},
     {"idx": 1, "id": "section3", "title": "The waggle dance", "content": "...", "footer": "Sources: BEE-2"}]
```

<details><summary>Hint 1: which loop</summary>

Both loops go over something that you trust. The first goes over the proposal, and looks each key up in the review. The second goes over
the outline, and looks each key up in the model's answer. No section is made by going over the model's answer.
</details>

<details><summary>Hint 2: nearly the answer</summary>

```text
for each key and section of the proposal:  if the review has that key, approved:  put its title and description in the outline
if the outline is not empty:               ask the model, and turn its list into a dictionary by "id"
for each idx and key of the outline:       append the section, with .get(...) for what the model may have left out
```
</details>

<details><summary>A sample prompt for a coding assistant</summary>

> Read the contract of `approve` in AGENTS.md, and help me write `write_node`. For each field of a written section, tell me first
> whether it comes from the person, the model or my code.
</details>
"""

# %% [markdown] tags=["ko", "contract"]
"""
### 문제 2: `approve` (10점)

`write_node`를 쓰세요. `state["review"]`는 제안과 같은 모양이고, 맨 위와 고른 섹션마다 `approved: true`가 있습니다.
여기서는 승인 표시만 읽고, 제목과 설명은 저장해 둔 제안에서 가져오세요.

1. `outline`은 고른 섹션만 제안의 순서대로 담은 `{key: {"title", "description"}}`입니다. 검토 결과에 빠져 있는 섹션은 고르지 않은 것이고,
   제안에 없는 키는 무시합니다.
2. 글은 모델이 씁니다. 한 번에 모두 써도 되고 섹션마다 불러도 됩니다. 프롬프트에는 섹션의 키와 제목, 저장해 둔 자료의 본문을 넣고
   JSON 키 `content`와 `footer`를 밝힙니다. `WRITE_PROMPT`를 그대로 써도 됩니다. 검색은 다시 하지 않습니다.
3. `sections`에는 개요의 섹션마다 `{"idx", "id", "title", "content", "footer"}`가 순서대로 하나씩 들어갑니다. `idx`는 0부터 세고
   `id`는 키입니다. 모델에게서 가져오는 것은 `content`와 `footer`뿐입니다.
4. 모델이 멋대로 덧붙인 섹션은 버립니다. 모델이 쓰지 못한 섹션의 내용은 `NOT_WRITTEN`입니다.
5. 고른 섹션이 없으면 모델을 부르지 않고 `outline`과 `sections`를 비워 둡니다.
6. 실행은 끝나고 마지막 메시지는 `ASK_NEXT`입니다. 재시작한 뒤에도 모두 똑같아야 합니다.

```text
section1과 section3을 골랐을 때
->  [{"idx": 0, "id": "section1", "title": "서론", "content": "...", "footer": "출처: BEE-1"},
     {"idx": 1, "id": "section3", "title": "8자 춤", "content": "...", "footer": "출처: BEE-2"}]
```

<details><summary>힌트 1: 무엇을 순회할까</summary>

두 반복문 모두 믿을 수 있는 쪽을 돕니다. 첫째는 제안을 돌면서 검토 결과에서 키를 찾고, 둘째는 개요를 돌면서 모델의 답에서 키를 찾습니다.
모델의 답을 돌면서 섹션을 만들지는 않습니다.
</details>

<details><summary>힌트 2: 거의 정답</summary>

```text
제안의 키와 섹션마다:     검토 결과에 그 키가 승인되어 있으면 title과 description을 outline에 넣는다
outline이 비지 않았으면:  모델에게 묻고, 받은 리스트를 "id"로 찾는 딕셔너리로 바꾼다
outline의 idx와 키마다:   섹션을 덧붙인다. 모델이 빠뜨렸을 수 있는 값은 .get(...)으로 읽는다
```
</details>

<details><summary>코딩 어시스턴트에게 줄 프롬프트</summary>

> AGENTS.md에서 `approve` 계약을 읽고 `write_node`를 쓰도록 도와줘. 다 쓴 섹션의 필드마다 그 값이 사람, 모델, 내 코드 가운데
> 어디서 와야 하는지 먼저 알려 줘.
</details>
"""

# %%
# exercise: approve
def write_node(state):
    outline, sections = {}, []
    ### BEGIN SOLUTION
    ticks = state["review"].get("sections", {})
    for key, section in state["proposal"]["sections"].items():
        if ticks.get(key, {}).get("approved"):
            outline[key] = {"title": section["title"], "description": section["description"]}

    answer = ask_json(WRITE_PROMPT, {"outline": outline, "sources": state["sources"]}) if outline else {}
    found = answer.get("sections") or []
    drafts = found if isinstance(found, dict) else {draft.get("id"): draft for draft in found}
    for idx, key in enumerate(outline):
        draft = drafts.get(key, {})
        text = {"content": draft.get("content") or NOT_WRITTEN, "footer": draft.get("footer") or ""}
        sections.append({"idx": idx, "id": key, "title": outline[key]["title"], **text})
    ### END SOLUTION
    return {"outline": outline, "sections": sections, "messages": said(ASK_NEXT)}

# %% [markdown] tags=["en"]
"""
The kit rebuilds the graph when you redefine a function. `faults=` makes the model misbehave for one run: this one slips in a section that
nobody approved. Open the model's call to see it there, and not in the report.
"""

# %% [markdown] tags=["ko"]
"""
함수를 다시 정의하면 키트가 그래프를 새로 만듭니다. `faults=`는 실행 한 번 동안 모델에 장애를 일으킵니다. 여기서는 아무도 승인하지 않은 섹션을
끼워 넣게 했습니다. 모델 호출을 열어 보면 그 섹션이 있지만 보고서에는 없어야 합니다.
"""

# %% tags=["demo"]
APPROVAL = {"approved": True, "remarks": "", "sections": {"section1": {"approved": True}, "section3": {"approved": True}}}

thread = research.Thread(lab)
thread.send(REQUEST)
thread.resume(APPROVAL, faults={"model": "unapproved-section"})

# %% check="approve" points=10
lab.check("approve")

# %% [markdown] tags=["en"]
"""
## 7. No, try again

A reviewer may also say no, with remarks. So far that is a dead end: `revise_node` does nothing, and the thread stops waiting.
"""

# %% [markdown] tags=["ko"]
"""
## 7. 다시 해 오세요

검토자는 의견을 달아 반려할 수도 있습니다. 아직은 막다른 길입니다. `revise_node`가 아무 일도 하지 않아서 스레드가 그대로 끝나 버립니다.
"""

# %% tags=["demo"]
REJECTION = {"approved": False, "remarks": "«Remove pollination and add a section on winter.|꽃가루받이는 빼고 겨울나기 섹션을 추가해 주세요.»", "sections": {}}

thread = research.Thread(lab)
thread.send(REQUEST)
thread.resume(REJECTION)

# %% [markdown] tags=["en"]
"""
The graph needs a loop. A node can choose its own successor: `Command(update={...}, goto="some_node")` changes the state and goes there.
This loop needs no step limit, because each turn of it waits for a person.
"""

# %% [markdown] tags=["ko"]
"""
그래프에 순환이 필요합니다. 노드는 다음 노드를 스스로 고를 수도 있습니다. `Command(update={...}, goto="some_node")`를 돌려주면 상태를 바꾸고 그 노드로 갑니다.
한 바퀴 돌 때마다 사람을 기다리므로 이 순환에는 횟수 제한이 필요 없습니다.
"""

# %% [markdown] tags=["en", "contract"]
"""
### Exercise 3: `revise` (5 points)

Write `revise_node`. It returns a `Command`, with `update` and `goto`.

1. The model revises the outline. The prompt has the review's `remarks` and the sections of the current proposal, and names the same JSON keys
   as in `propose`. There is no new search.
2. The result replaces `proposal`, by rules 2 and 3 of `propose`: numbered from `section1` again, with nothing approved.
3. The thread waits at `process_feedback_node` again, and the last message is `ASK_REVIEW`. Nothing is written, even if the review had ticks.
4. This works any number of times, and a later approval applies to the newest proposal.
5. If the model gives no section, or nothing readable, the thread waits again with the proposal that it had.

<details><summary>Hint 1: what you already have</summary>

`to_proposal` does rule 2. The prompt can be `OUTLINE_PROMPT` and one more sentence. Send the proposal from the state, not the review's copy, which may be incomplete.
</details>

<details><summary>Hint 2: nearly the answer</summary>

```text
revised = to_proposal(the model's answer to: the remarks, the current sections, the sources)
keep the old proposal if revised has no sections
return a Command that updates proposal and messages, and goes to the node that interrupts
```
</details>

<details><summary>A sample prompt for a coding assistant</summary>

> Read the contract of `revise` in AGENTS.md, and help me write `revise_node` with `Command(goto=...)`. Explain why a `while` loop around
> `interrupt` and the model call, in one node, would repeat model calls.
</details>
"""

# %% [markdown] tags=["ko", "contract"]
"""
### 문제 3: `revise` (5점)

`revise_node`를 쓰세요. `update`와 `goto`를 담은 `Command`를 돌려줍니다.

1. 개요는 모델이 고칩니다. 프롬프트에는 검토 결과의 `remarks`와 지금 제안의 섹션을 넣고, `propose`와 같은 JSON 키를 밝힙니다.
   검색은 다시 하지 않습니다.
2. 그 결과로 `proposal`을 바꿉니다. `propose`의 규칙 2, 3을 그대로 따릅니다. 다시 `section1`부터 번호를 붙이고 아무것도 승인하지 않습니다.
3. 스레드는 다시 `process_feedback_node`에서 기다리고, 마지막 메시지는 `ASK_REVIEW`입니다. 검토 결과에 고른 섹션이 있어도 아무것도 쓰지 않습니다.
4. 몇 번이든 되풀이할 수 있고, 나중의 승인은 가장 새 제안에 적용됩니다.
5. 모델이 섹션을 하나도 주지 않거나 답을 읽을 수 없으면, 원래 제안 그대로 다시 기다립니다.

<details><summary>힌트 1: 이미 가진 것</summary>

규칙 2는 `to_proposal`이 해 줍니다. 프롬프트는 `OUTLINE_PROMPT`에 한 문장만 더하면 됩니다. 검토 결과에 든 사본은 일부가 빠져 있을 수 있으니 상태에 있는 제안을 보내세요.
</details>

<details><summary>힌트 2: 거의 정답</summary>

```text
revised = to_proposal(검토 의견, 지금의 섹션, 자료를 받은 모델의 답)
revised에 섹션이 없으면 원래 제안을 그대로 둔다
proposal과 messages를 바꾸고 인터럽트를 거는 노드로 가는 Command를 돌려준다
```
</details>

<details><summary>코딩 어시스턴트에게 줄 프롬프트</summary>

> AGENTS.md에서 `revise` 계약을 읽고 `Command(goto=...)`로 `revise_node`를 쓰도록 도와줘. 노드 하나 안에서 `interrupt`와 모델 호출을
> `while`로 감싸면 왜 모델 호출이 되풀이되는지도 설명해 줘.
</details>
"""

# %%
# exercise: revise
def revise_node(state):
    update, goto = {}, END
    ### BEGIN SOLUTION
    prompt = OUTLINE_PROMPT + "\n«Change the current outline as the remarks ask, and in no other way.|지금의 개요를 검토 의견대로만 고치고 나머지는 그대로 두세요.»"
    remarks = state["review"].get("remarks", "")
    data = {"remarks": remarks, "current": state["proposal"]["sections"], "sources": state["sources"]}
    revised = to_proposal(ask_json(prompt, data))
    update = {"proposal": revised if revised["sections"] else state["proposal"], "messages": said(ASK_REVIEW)}
    goto = "process_feedback_node"
    ### END SOLUTION
    return Command(update=update, goto=goto)

# %% tags=["demo"]
thread = research.Thread(lab)
thread.send(REQUEST)
thread.resume(REJECTION)

# %% check="revise" points=5
lab.check("revise")

# %% [markdown] tags=["en"]
"""
## 8. One small change

A thread outlives its runs, so the user can send another message once the report is written. So far every message starts a new search,
and the report is lost:
"""

# %% [markdown] tags=["ko"]
"""
## 8. 한 군데만 고치기

실행이 끝나도 스레드는 남으므로, 보고서를 받은 사용자가 메시지를 또 보낼 수 있습니다. 그런데 지금은 메시지가 올 때마다 검색부터 새로 시작해서
보고서가 사라집니다.
"""

# %% tags=["demo"]
def written_report():
    thread = research.Thread(lab)
    thread.send(REQUEST)
    thread.resume(APPROVAL)
    return thread


CHANGE = "«Update the Introduction to mention that it is meant for new beekeepers.|서론에 초보 양봉가를 위한 글이라는 내용을 추가해 주세요.»"
written_report().send(CHANGE)

# %% [markdown] tags=["en"]
"""
Having the model write the whole report again would be no better: it would reword sections that the user had accepted. Let the model
say *which* section and *what* text, and let code make the change.
"""

# %% [markdown] tags=["ko"]
"""
보고서 전체를 모델에게 다시 쓰게 해도 나을 것이 없습니다. 사용자가 이미 받아들인 섹션의 문장까지 바뀌기 때문입니다. 모델은 *어느* 섹션을
*어떤* 글로 바꿀지만 말하고, 바꾸는 일은 코드가 하게 합니다.
"""

# %% [markdown] tags=["en", "contract"]
"""
### Exercise 4: `edit` (challenge, 5 points)

Redefine `first_step` and `edit_node`.

1. A message on a thread that has written sections goes to `edit_node`: no search, and no interrupt. Any other message starts a report, as before.
   A new thread's state has no `sections` key yet.
2. The prompt has that message and the written sections (`id`, `title`, `content`), and asks for the JSON keys `id` and `content`:
   the section that is meant, and its whole new text.
3. That section gets the new content, and keeps its place, `idx`, `id` and `title`. Every other section stays exactly as it was.
   The last message is `ASK_NEXT`.
4. If the `id` is not that of a written section, or nothing is readable, nothing changes and the last message is `ASK_WHICH`.

<details><summary>Hint 1: where things are</summary>

The new message is `state["messages"][-1].content`; `state["request"]` is still the first one. On a new thread the state has no `sections`
yet, so `first_step` needs `.get`.
</details>

<details><summary>Hint 2: nearly the answer</summary>

```text
ask the model; then build a new list: each section as it was, but {**section, "content": ...} for the one whose id matches
if no id matched, or there is no content: return only the message ASK_WHICH
```
</details>

<details><summary>A sample prompt for a coding assistant</summary>

> Read the contract of `edit` in AGENTS.md, and help me write `first_step` and `edit_node`. List first what the model could answer
> that would damage the report if my code believed it.
</details>
"""

# %% [markdown] tags=["ko", "contract"]
"""
### 문제 4: `edit` (도전 문제, 5점)

`first_step`과 `edit_node`를 다시 정의하세요.

1. 다 쓴 섹션이 있는 스레드에 온 메시지는 `edit_node`로 갑니다. 검색도 인터럽트도 없습니다. 그 밖의 메시지는 전처럼 보고서를 새로 시작합니다.
   새 스레드의 상태에는 아직 `sections` 키가 없습니다.
2. 프롬프트에는 그 메시지와 다 쓴 섹션(`id`, `title`, `content`)을 넣고, JSON 키 `id`와 `content`로 답하게 합니다.
   고칠 섹션과 그 섹션의 새 글 전체입니다.
3. 그 섹션은 내용만 바뀌고 자리, `idx`, `id`, `title`은 그대로입니다. 다른 섹션은 조금도 달라지지 않습니다.
   마지막 메시지는 `ASK_NEXT`입니다.
4. `id`가 다 쓴 섹션의 것이 아니거나 답을 읽을 수 없으면 아무것도 바꾸지 않고, 마지막 메시지는 `ASK_WHICH`입니다.

<details><summary>힌트 1: 무엇이 어디에 있나</summary>

새 메시지는 `state["messages"][-1].content`입니다. `state["request"]`에는 여전히 첫 요청이 들어 있습니다. 새 스레드의 상태에는 `sections`가
아직 없으므로 `first_step`에서는 `.get`을 써야 합니다.
</details>

<details><summary>힌트 2: 거의 정답</summary>

```text
모델에게 묻고 새 리스트를 만든다. id가 맞는 섹션은 {**section, "content": ...}로, 나머지는 그대로 넣는다
맞는 id가 없거나 content가 없으면 ASK_WHICH 메시지만 돌려준다
```
</details>

<details><summary>코딩 어시스턴트에게 줄 프롬프트</summary>

> AGENTS.md에서 `edit` 계약을 읽고 `first_step`과 `edit_node`를 쓰도록 도와줘. 내 코드가 그대로 믿으면 보고서를 망가뜨릴
> 모델의 답에는 어떤 것이 있는지 먼저 나열해 줘.
</details>
"""

# %%
# exercise: edit
def first_step(state):
    ### BEGIN SOLUTION
    if state.get("sections"):
        return "edit_node"
    ### END SOLUTION
    return "search_node"


def edit_node(state):
    ### BEGIN SOLUTION
    prompt = """«The message asks for a change to one section. Give its id and its whole new content, keeping all that the message|메시지는 섹션 하나를 고쳐 달라는 요청입니다. 그 섹션의 id와 새 content 전체를 주세요. 메시지가 말하지 않은 부분은»
«does not mention. If it fits no section, the id is null. Answer with JSON alone|그대로 두고, 해당하는 섹션이 없으면 id를 null로 하세요. JSON으로만 답하세요»: {"id": "...", "content": "..."}"""
    answer = ask_json(prompt, {"message": state["messages"][-1].content, "sections": state["sections"]})
    if answer.get("content") and answer.get("id") in [section["id"] for section in state["sections"]]:
        sections = [
            {**section, "content": answer["content"]} if section["id"] == answer["id"] else section
            for section in state["sections"]
        ]
        return {"sections": sections, "messages": said(ASK_NEXT)}
    ### END SOLUTION
    return {"messages": said(ASK_WHICH)}

# %% tags=["demo"]
written_report().send(CHANGE)

# %% check="edit" points=5 challenge=true
lab.check("edit")

# %% [markdown] tags=["en"]
"""
## 9. Be the reviewer

Now use what you built. Tick sections and have them written, or write remarks and ask for a revision; after that, ask for a change.
The cell ends at once, as your graph does: each click is a new run on the same thread. For another topic, put your own request in the cell. The stand-in can add, remove,
replace and rename sections, and add a note to one or shorten it. Unless it has followed every word, it changes nothing and says so.
"""

# %% [markdown] tags=["ko"]
"""
## 9. 직접 검토해 보기

만든 것을 써 봅니다. 섹션을 골라 쓰게 하거나, 의견을 적어 수정을 요청하세요. 보고서가 나오면 한 섹션을 고쳐 달라고 해 보세요.
이 셀도 그래프처럼 곧바로 끝납니다. 클릭 한 번이 같은 스레드의 새 실행 하나입니다. 다른 주제를 해 보려면 셀의 요청을 바꾸세요. 연습용 모델은 섹션 추가, 삭제, 교체, 제목 변경과
섹션에 내용을 덧붙이거나 줄이는 일을 할 수 있습니다. 한 단어라도 알아듣지 못하면 아무것도 바꾸지 않고 그렇다고 알려 줍니다.
"""

# %% tags=["demo"]
mine = research.Thread(lab)
mine.send(REQUEST)
mine.review()

# %% [markdown] tags=["en"]
"""
Now try a real restart. Leave a proposal waiting, with a tick or a half-written remark, and choose Kernel ▸ Restart Kernel and Run All Cells.
The cell above starts a new thread, but yours is still in its **Thread** menu, marked ✎. The threads are in a file beside this notebook, `lab06.threads.sqlite`.

Code needs only a thread's id to go on with it. `research.threads` lists them, the latest first, and `research.Thread(lab, id)` reopens one.
"""

# %% [markdown] tags=["ko"]
"""
이제 진짜로 재시작해 봅시다. 섹션을 고르거나 의견을 쓰다 만 채로 제안을 남겨 두고, Kernel ▸ Restart Kernel and Run All Cells를 고르세요.
위 셀은 새 스레드를 시작하지만, 하던 스레드는 **스레드** 메뉴에 ✎ 표시와 함께 남아 있습니다. 스레드는 이 노트북 옆의 `lab06.threads.sqlite` 파일에 저장됩니다.

코드에서는 스레드 id만 있으면 이어 갈 수 있습니다. `research.threads`는 스레드를 최근 것부터 나열하고, `research.Thread(lab, id)`는 그중 하나를 다시 엽니다.
"""

# %% tags=["demo"]
latest = research.threads(lab)[0]
print(latest)
research.Thread(lab, latest["thread_id"]).state()

# %% [markdown] tags=["en"]
"""
## 10. Written answer: `reflection` (5 points)

Your agent is to email each finished report to a customer. Answer in about 150 words.

1. In which node would you send the email, and why not in `process_feedback_node` above the `interrupt`? Can it still go out twice from the node that you chose?
2. The server restarts while a thread is waiting. What is lost, what is kept, and where?
3. Name two things in your graph that the model suggests and code decides, and what would go wrong if the prompt alone were to ensure them.
"""

# %% [markdown] tags=["ko"]
"""
## 10. 서술형: `reflection` (5점)

다 쓴 보고서를 에이전트가 고객에게 메일로 보내야 한다고 합시다. 400자 안팎으로 답하세요.

1. 메일은 어느 노드에서 보내겠습니까? `process_feedback_node`의 `interrupt` 위에서 보내면 왜 안 됩니까? 내가 고른 노드에서도 두 번 나갈 수 있습니까?
2. 스레드가 기다리는 동안 서버가 재시작되었습니다. 무엇이 사라지고, 무엇이 어디에 남습니까?
3. 내 그래프에서 모델은 제안만 하고 결정은 코드가 하는 예를 두 가지 들고, 프롬프트에만 맡기면 무엇이 잘못될지 쓰세요.
"""

# %% [markdown] written="reflection" points=5
"""
«1. In a node of its own after `write_node`. Above the `interrupt` it would go out before any approval, and again on every resume, since the node reruns from its first line. It can still go out twice if the server dies between sending and the next checkpoint, so the mail service should get a key, such as the thread's id, by which to drop a repeat.|1. `write_node` 뒤에 노드를 따로 두고 보냅니다. `interrupt` 위에 두면 승인 전에 나가고, 노드가 첫 줄부터 다시 실행되므로 재개할 때마다 또 나갑니다. 발송 직후 체크포인트를 쓰기 전에 서버가 죽으면 여전히 두 번 나갈 수 있으므로, 메일 서비스가 중복을 버릴 수 있게 스레드 id 같은 키를 함께 보냅니다.»
«2. The compiled graph, the connection and all variables are lost. The state, the next node and the interrupt's value are kept in the SQLite file, under the thread's id.|2. 컴파일한 그래프, 연결, 모든 변수가 사라집니다. 상태, 다음 노드, 인터럽트 값은 SQLite 파일에 스레드 id별로 남습니다.»
«3. Which sections exist: the model may add an unapproved one. Whether a section is approved: the model may mark its own as approved. Either would bypass the reviewer.|3. 어떤 섹션을 남길지와 승인 여부입니다. 모델은 승인되지 않은 섹션을 덧붙이거나 스스로 승인 표시를 할 수 있고, 그러면 검토를 건너뛰게 됩니다.»

«Rubric: a node after the approval, with the rerun as the reason (1); a crash can still repeat it (1); what is kept and where (1); two decisions, each with its failure (2).|채점 기준: 승인 뒤의 노드와 그 이유인 재실행(1), 장애 때는 여전히 중복될 수 있음(1), 남는 것과 그 위치(1), 코드의 결정 두 가지와 각각의 실패(2).»
"""

# %% [markdown] tags=["en", "explore"]
"""
## Explorations (not graded)

**A blocking call in an async node.** Nodes may be `async def`, and then they share one event loop with every other async node and run.
The loop can switch only at an `await`. Below, two nodes start together, and each makes one model call: first with `lab.llm`, which blocks,
and then with `await lab.async_llm`. `pace=True` gives the stand-in a real model's latency (simulated).
"""

# %% [markdown] tags=["ko", "explore"]
"""
## 더 해 보기 (채점하지 않음)

**async 노드 안의 블로킹 호출.** 노드를 `async def`로 쓰면 다른 모든 async 노드, 다른 실행과 이벤트 루프 하나를 함께 씁니다.
루프는 `await`에서만 다른 일로 넘어갈 수 있습니다. 아래에서는 노드 둘이 함께 시작해 모델을 한 번씩 부릅니다. 처음에는 블로킹하는 `lab.llm`으로,
다음에는 `await lab.async_llm`으로 부릅니다. `pace=True`는 연습용 모델에 실제 모델만큼의 지연을 흉내 내어 넣습니다.
"""

# %% tags=["demo", "explore"]
from labkit import charts

HELLO = {"model": lab.model, "messages": [{"role": "user", "content": "«Hello|안녕하세요»"}]}


async def blocking(state):
    lab.llm.chat.completions.create(**HELLO)


async def awaiting(state):
    await lab.async_llm.chat.completions.create(**HELLO)


@lab.webhook("my-pair")
async def my_pair(body):
    pair = StateGraph(State)
    for name in ["left", "right"]:
        pair.add_node(name, blocking if body["block"] else awaiting)
        pair.add_edge(START, name)
    return await pair.compile().ainvoke({"messages": []})


charts.waterfall(lab.call("my-pair", {"block": True}, pace=True))

# %% tags=["demo", "explore"]
charts.waterfall(lab.call("my-pair", {"block": False}, pace=True))

# %% [markdown] tags=["en", "explore"]
"""
The blocking calls took turns, and on a server every other user's run would have stood still with them. In an `async def`, await an async client;
with a blocking one, such as `ask_json`, write a plain `def`.

**Checkpoints also help after a failure** (this needs `propose`). Here the model's service fails after the search has succeeded. `retry` goes on from the last checkpoint:
its calls show that the search is not repeated.
"""

# %% [markdown] tags=["ko", "explore"]
"""
블로킹 호출은 차례로 실행되었습니다. 서버였다면 그동안 다른 사용자의 실행도 모두 멈췄을 것입니다. `async def` 안에서는 async 클라이언트를 `await`하고,
`ask_json`처럼 블로킹하는 함수를 쓸 때는 평범한 `def`로 쓰세요.

**체크포인트는 장애 뒤에도 쓸모가 있습니다**(`propose`를 먼저 풀어야 합니다). 아래에서는 검색이 끝난 뒤 모델 서비스에 장애가 납니다. `retry`는 마지막 체크포인트에서 이어 갑니다.
호출 목록을 보면 검색을 되풀이하지 않습니다.
"""

# %% tags=["demo", "explore"]
thread = research.Thread(lab)
print(thread.send(REQUEST, faults={"model": "http-500"}).next)
lab.inspect(thread.retry())

# %% [markdown] tags=["en", "explore"]
"""
**The real client.** The kit speaks the threads and runs part of LangGraph's server API, so the official `langgraph-sdk` works against it.
`runs.create` returns at once, and `runs.join` waits for the end. A run that stops at an interrupt is a `success`; it is the thread that is `interrupted`.

To serve the graph without a kernel, save the notebook and run `labkit serve --notebook lab06.ipynb` in a terminal. Use the address that it prints. It needs
`headers` only on a live model, where it prints the header too. Stop it while a thread is waiting, start it again, and resume. It has the same threads as this notebook.
"""

# %% [markdown] tags=["ko", "explore"]
"""
**실제 클라이언트.** 키트는 LangGraph 서버 API 가운데 스레드와 실행 부분을 제공하므로 공식 `langgraph-sdk`를 그대로 쓸 수 있습니다.
`runs.create`는 곧바로 돌아오고 `runs.join`은 끝날 때까지 기다립니다. 인터럽트에서 멈춘 실행은 `success`이고, `interrupted`가 되는 것은 스레드입니다.

커널 없이 그래프를 띄우려면 노트북을 저장하고 터미널에서 `labkit serve --notebook lab06.ipynb`를 실행하세요. 거기에 나온 주소를 쓰면 됩니다. `headers`는 실제 모델일 때만 필요하고, 그때는 헤더도 함께 출력됩니다.
스레드가 기다리는 동안 서버를 껐다가 다시 켜고 재개해 보세요. 스레드는 이 노트북과 함께 씁니다.
"""

# %% tags=["demo", "explore"]
from langgraph_sdk import get_sync_client

client = get_sync_client(url=lab.url, api_key=None, headers={"authorization": f"Bearer {lab.token}"})
thread_id = client.threads.create()["thread_id"]
run = client.runs.create(thread_id, "agent", input={"messages": [{"type": "human", "content": REQUEST}]})
client.runs.join(thread_id, run["run_id"])
{"run": client.runs.get(thread_id, run["run_id"])["status"], "thread": client.threads.get(thread_id)["status"]}

# %% [markdown] tags=["en"]
"""
## When you are stuck

| Symptom | Likely cause | Fix |
|---|---|---|
| `NameError`, or a solved exercise stops working | A cell was skipped, or section 4's empty nodes were run after yours | Run ▸ Run All Cells |
| `calls to model = 0` at step 2, in any check | `propose_node` does not ask the model yet | Solve `propose`: every case begins with it |
| `next = []`, or `status = idle (expected interrupted)` | The run never paused: no edge leads to the node that interrupts, or the model gave no sections | Check `build`; read the note on the model's call |
| `KeyError: 'sections'` or `'approved'` at a fork, or a node changes nothing | The node has no `return` | Return a dictionary of the keys that change |
| It never pauses | `try` / `except Exception` around `interrupt`, which works by raising | Take `interrupt` out of the `try` |
| 409, not waiting | `propose` is not solved yet, or the thread was resumed already | Solve it; run the demo from `research.Thread(lab)` |
| The thread is empty after a restart | `build` makes a checkpointer of its own | Compile with the one that it is given |
| `'list' object has no attribute 'items'` | The model gave `sections` as a list | Rule 2 of `propose` |
| `calls to model = 1 (expected 0)` on a resume | A call stands above `interrupt`, or nothing was ticked | Move it to the node before; rule 5 of `approve` |
| A key that you returned is missing | `State` has no such key, so LangGraph dropped it | Check its spelling |
| Every section is `NOT_WRITTEN` | The model's ids are not your keys | Put the keys in the prompt |

## Hand in

**Save the notebook first** (Ctrl+S, or ⌘S on a Mac), then run the last cell. It runs the saved file from the top in a fresh process,
shows your scores, and writes the file to hand in. That catches code that works only because of a cell that you have since changed
or deleted. `labkit submit lab06.ipynb` in a terminal does the same.
"""

# %% [markdown] tags=["ko"]
"""
## 막혔을 때

| 증상 | 흔한 원인 | 해결 |
|---|---|---|
| `NameError`, 또는 풀어 둔 문제가 갑자기 안 됨 | 셀을 건너뛰었거나, 4절의 빈 노드를 나중에 실행했습니다 | Run ▸ Run All Cells |
| 어느 검사든 2단계에서 `모델 호출 수 = 0` | `propose_node`가 아직 모델을 부르지 않습니다 | 모든 케이스가 `propose`로 시작하니 그것부터 풉니다 |
| `next = []`, 또는 `status = idle (기대: interrupted)` | 멈추지 않고 끝났습니다. 인터럽트를 거는 노드로 가는 엣지가 없거나, 모델이 섹션을 주지 않았습니다 | `build`와 출력의 "호출 기록에서" 안내를 확인합니다 |
| 갈림길에서 `KeyError: 'sections'`나 `'approved'`, 또는 노드가 아무것도 바꾸지 않음 | 노드에 `return`이 없습니다 | 바꿀 키를 딕셔너리로 돌려줍니다 |
| 멈추지 않음 | `interrupt`는 예외로 동작하는데 `try` / `except Exception`으로 감쌌습니다 | `interrupt`를 `try` 밖으로 꺼냅니다 |
| 409, 기다리고 있지 않음 | `propose`를 아직 풀지 않았거나 이미 재개한 스레드입니다 | 문제를 풀고 `research.Thread(lab)`부터 다시 실행합니다 |
| 재시작하면 스레드가 비어 있음 | `build`가 체크포인터를 따로 만듭니다 | 건네받은 것으로 컴파일합니다 |
| `'list' object has no attribute 'items'` | 모델이 `sections`를 리스트로 주었습니다 | `propose`의 규칙 2 |
| 재개할 때 `모델 호출 수 = 1 (기대: 0)` | `interrupt` 위에 호출이 있거나, 고른 섹션이 없습니다 | 호출을 앞 노드로 옮깁니다. `approve`의 규칙 5 |
| 돌려준 키가 상태에 없음 | `State`에 없는 키라서 LangGraph가 버렸습니다 | 철자를 확인합니다 |
| 모든 섹션이 `NOT_WRITTEN` | 모델이 준 id가 내 키와 다릅니다 | 프롬프트에 키를 넣습니다 |

## 제출

**먼저 노트북을 저장하고**(Ctrl+S, Mac은 ⌘S) 마지막 셀을 실행하세요. 저장된 파일을 새 프로세스에서 처음부터 실행해 점수를 보여 주고,
제출할 파일을 만듭니다. 이미 고치거나 지운 셀 덕분에 우연히 돌아가던 코드가 여기서 드러납니다. 터미널에서 `labkit submit lab06.ipynb`를 실행해도 같습니다.
"""

# %% tags=["demo"]
lab.submit()
