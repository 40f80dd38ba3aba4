# ---
# jupyter:
#   labkit:
#     world: office
#     suites: [lab07, lab07-orders]
# ---

# %% [markdown] tags=["en"]
"""
# Lab 7: Agents that you did not write

Your company rents two floors of an office building, and you run its front-desk assistant. The meeting rooms belong to the landlord, and lunch comes from a caterer.
You cannot read their code, and they change it without telling you. Two open standards let you work with them all the same:
**MCP** (Model Context Protocol) for tools, and **A2A** (Agent2Agent) for whole agents. By the end you can:

- ask an MCP server for its tools at run time, and let a model use them;
- offer tools of your own as an MCP server;
- choose an A2A agent by its card, and follow its task to the end.

Both sides use the official `mcp` and `a2a-sdk` packages over real HTTP, so what you write here works with other people's servers too.
The core takes about an hour, and the challenge about 30 minutes more. It helps to have seen a model call tools, as in Lab 2.

| Exercise | What you build | Points |
|---|---|---|
| 1. `discover` | Use whatever tools an MCP server has today | 10 |
| 2. `publish` | An MCP server of your own | 10 |
| 3. `delegate` | Hand an order to an A2A agent | 10 |
| 4. `combine` (challenge, needs 1) | Two servers with the same tool names, one of them down | 10 |
| Written answer | Tool or agent, and how far to trust it | 5 |

Run each cell with **Shift+Enter**. The first starts a small server inside this notebook, which plays the landlord, the suppliers and a model.
Unless you have set up a real one, that is the *practice model*: a rule-based stand-in that needs no key. Here it knows only the rooms, days and orders that this page names.
"""

# %% [markdown] tags=["ko"]
"""
# 실습 7: 남이 만든 에이전트

회사가 사무용 건물의 두 개 층을 빌려 쓰고 있고, 여러분은 안내 데스크 어시스턴트를 맡았습니다. 회의실은 건물 관리소가 운영하고, 점심은 케이터링 업체가 가져옵니다.
그쪽 코드는 볼 수 없고, 예고 없이 바뀌기도 합니다. 그래도 함께 일할 수 있게 해 주는 공개 표준이 둘 있습니다.
도구에는 **MCP**(Model Context Protocol)를, 에이전트에는 **A2A**(Agent2Agent)를 씁니다. 마치고 나면 다음을 할 수 있습니다.

- 실행 중에 MCP 서버에서 도구 목록을 받아 모델이 쓰게 합니다.
- 내 도구를 MCP 서버로 공개합니다.
- 카드를 보고 A2A 에이전트를 고른 뒤, 맡긴 태스크를 끝까지 따라갑니다.

양쪽 모두 공식 `mcp`, `a2a-sdk` 패키지로 실제 HTTP 통신을 하므로, 여기서 쓴 코드는 다른 사람의 서버에도 그대로 통합니다.
기본 과정은 한 시간쯤 걸리고, 도전 문제에는 30분쯤 더 듭니다. 실습 2처럼 모델이 도구를 부르는 것을 본 적이 있으면 도움이 됩니다.

| 문제 | 만드는 것 | 배점 |
|---|---|---|
| 1. `discover` | MCP 서버에 오늘 있는 도구 쓰기 | 10 |
| 2. `publish` | 나의 MCP 서버 | 10 |
| 3. `delegate` | A2A 에이전트에게 주문 맡기기 | 10 |
| 4. `combine` (도전 문제, 1번 필요) | 도구 이름이 겹치는 두 서버, 그중 하나의 장애 | 10 |
| 서술형 | 도구인가 에이전트인가, 어디까지 믿을 것인가 | 5 |

셀은 **Shift+Enter**로 실행합니다. 첫 셀은 이 노트북 안에 작은 서버를 띄우며, 이 서버가 관리소와 협력 업체, 모델 역할을 합니다.
실제 모델을 따로 설정하지 않았다면 *연습용 모델*이 답합니다. 키 없이 규칙으로만 동작하는 대역이어서, 이 실습에 나오는 회의실과 요일, 주문만 알아듣습니다.
"""

# %%
import asyncio
import json
from functools import partial

from mcp import Client, MCPError
from mcp.client.oauth import BearerAuth
from openai import omit

from labkit import Lab, charts

lab = Lab("lab07", lang="«en|ko»")

# %% [markdown] tags=["en"]
"""
## 1. It worked in March

The landlord's MCP server is called `building`. `connect` gives the official client for it: an address, and the token that lets you in.

Both packages are *asynchronous*, which takes three new words. A function that waits for the network is an `async def`. You call it with `await`, which gives its result.
And `async with` opens a connection and closes it after the block. In a notebook you can write `await` directly in a cell.
"""

# %% [markdown] tags=["ko"]
"""
## 1. 3월에는 잘 됐는데

관리소의 MCP 서버 이름은 `building`입니다. `connect`는 서버 주소와 출입용 토큰으로 공식 클라이언트를 만들어 줍니다.

두 패키지는 모두 *비동기* 방식이라 새 문법이 세 가지 필요합니다. 네트워크를 기다리는 함수는 `async def`로 정의하고, `await`를 붙여 불러야 결과가 나옵니다.
`async with`는 연결을 열었다가 블록이 끝나면 닫습니다. 노트북에서는 셀에 바로 `await`를 쓸 수 있습니다.
"""

# %%
def connect(server):
    address = f"{lab.url}/mcp/{server}"
    return Client(address, auth=BearerAuth(lab.token), read_timeout_seconds=60, keep_open_on_network_error=True)

# %% [markdown] tags=["en"]
"""
`answer` is the usual tool loop. It offers the model `tools`, has `run(name, arguments)` carry out each call that the model asks for,
gives the model the text that `run` returned, and asks again. It knows no tool itself.
"""

# %% [markdown] tags=["ko"]
"""
`answer`는 흔히 쓰는 도구 루프입니다. 모델에게 `tools`를 보여 주고, 모델이 요청한 호출마다 `run(이름, 인자)`를 실행하고,
`run`이 돌려준 글을 모델에게 전한 뒤 다시 묻습니다. 루프 자체는 어떤 도구도 알지 못합니다.
"""

# %%
DESK_PROMPT = "«You are an office's front desk. Look things up with the tools, and report only what they say.|당신은 사무실 안내 데스크입니다. 도구로 조회하고, 도구가 알려 준 내용만 전하세요.»"


async def answer(message, tools, run):
    messages = [{"role": "system", "content": DESK_PROMPT}, {"role": "user", "content": message}]
    for _ in range(6):
        completion = await lab.async_llm.chat.completions.create(model=lab.model, messages=messages, tools=tools or omit)
        said = completion.choices[0].message
        if not said.tool_calls:
            return said.content
        messages.append(said)
        for call in said.tool_calls:
            try:
                arguments = json.loads(call.function.arguments)
            except ValueError:
                text = "ERROR: «the arguments are not JSON|인자가 JSON이 아닙니다»"
            else:
                text = await run(call.function.name, arguments)
            messages.append({"role": "tool", "tool_call_id": call.id, "content": text})
    return "«I could not finish. Please ask at reception.|처리를 끝내지 못했습니다. 안내 데스크에 직접 문의해 주세요.»"

# %% [markdown] tags=["en"]
"""
A colleague wrote the first assistant in March, and copied the tool's description from the landlord's manual. Nobody has touched it since.
"""

# %% [markdown] tags=["ko"]
"""
첫 어시스턴트는 동료가 3월에 만들었습니다. 도구 설명은 관리소의 안내서에서 옮겨 적었고, 그 뒤로 아무도 코드를 건드리지 않았습니다.
"""

# %%
# given: naive
MARCH_TOOL = {
    "type": "function",
    "function": {
        "name": "room_status",
        "description": "«Says when a meeting room is free.|회의실이 언제 비는지 알려 줍니다.»",
        "parameters": {"type": "object", "properties": {"room": {"type": "string"}}, "required": ["room"]},
    },
}


@lab.webhook("my-old-desk")
async def old_desk(body):
    async with connect("building") as client:

        async def run(name, arguments):
            return (await client.call_tool(name, arguments)).content[0].text

        return {"reply": await answer(body["message"], [MARCH_TOOL], run)}


REQUEST = {"message": "«When is the Maple room free, and what is for lunch on Friday?|한라 회의실은 언제 비나요? 금요일 점심 메뉴도 알려 주세요.»"}

# %% tags=["demo"]
lab.call("my-old-desk", REQUEST)

# %% [markdown] tags=["en"]
"""
A 500, from code that nobody changed. Open the last call: MCP messages are JSON with a `method` and `params`, and this `tools/call` was answered with `Unknown tool`.
The landlord has renamed the tool. They have added one for lunch too, and our assistant would never have heard of it.

## 2. Ask the server what it has

An MCP server describes itself, so there is no need to copy anything. `list_tools` sends `tools/list`:
"""

# %% [markdown] tags=["ko"]
"""
아무도 고치지 않은 코드에서 500이 났습니다. 마지막 호출을 펼쳐 보세요. MCP 메시지는 `method`와 `params`가 있는 JSON인데, 이 `tools/call`에는 `Unknown tool`이라는 답이 왔습니다.
관리소가 도구 이름을 바꾼 것입니다. 점심 메뉴 도구도 새로 생겼지만 우리 어시스턴트는 알 길이 없었습니다.

## 2. 무엇이 있는지 서버에게 묻기

MCP 서버는 자기 도구를 스스로 설명하므로 옮겨 적을 필요가 없습니다. `list_tools`는 `tools/list` 요청을 보냅니다.
"""

# %% tags=["demo"]
async with connect("building") as building:
    first_page = await building.list_tools()
for listed in first_page.tools:
    print(listed.name, listed.description, listed.input_schema, sep="\n    ")
print("next_cursor:", first_page.next_cursor)

# %% [markdown] tags=["en"]
"""
A name, a description and a JSON Schema: just what a model needs, under slightly different keys. But where is lunch? The list comes in **pages**.
`next_cursor` is a bookmark that only the server understands: pass it back, as `list_tools(cursor=...)`, until it is `None`.

Now call a tool three times: rightly, with a room that does not exist, and by its old name.
"""

# %% [markdown] tags=["ko"]
"""
이름, 설명, JSON 스키마가 있습니다. 키 이름만 조금 다를 뿐 모델에게 필요한 것 그대로입니다. 그런데 점심 메뉴 도구가 보이지 않습니다. 목록이 **페이지**로 나뉘어 오기 때문입니다.
`next_cursor`는 서버만 뜻을 아는 책갈피입니다. 이 값이 `None`이 될 때까지 `list_tools(cursor=...)`로 되돌려 주면 됩니다.

이제 도구를 세 번 불러 봅시다. 한 번은 제대로, 한 번은 없는 회의실로, 한 번은 옛 이름으로 부릅니다.
"""

# %% tags=["demo"]
async with connect("building") as building:
    for tried, room in [("check_room", "«Maple|한라»"), ("check_room", "«Walnut|금강»"), ("room_status", "«Maple|한라»")]:
        try:
            got = await building.call_tool(tried, {"room": room})
            print("is_error:", got.is_error, [block.text for block in got.content])
        except MCPError as raised:
            print("MCPError:", raised)

# %% [markdown] tags=["en"]
"""
A result's `content` is a *list* of blocks. And a call can go wrong in two ways:

| What went wrong | How you learn of it | Example |
|---|---|---|
| The tool ran, and could not do it | A normal result, with `is_error` true | No such room |
| The request was not accepted | The client raises `MCPError` | No such tool; the server is down |

Neither should end the conversation. A model that reads "choose from Maple, Cedar" can correct itself, so **a tool's error is a result, not a crash**.
The new webhook is given. `partial(run_tool, client)` is `run_tool` with its first argument filled in.
"""

# %% [markdown] tags=["ko"]
"""
결과의 `content`는 블록의 *리스트*입니다. 그리고 호출이 잘못되는 방식은 두 가지입니다.

| 무엇이 잘못됐나 | 어떻게 알게 되나 | 예 |
|---|---|---|
| 도구는 실행됐지만 일을 해내지 못했다 | `is_error`가 참인 보통의 결과 | 없는 회의실 |
| 요청이 받아들여지지 않았다 | 클라이언트가 일으키는 `MCPError` | 없는 도구, 서버 장애 |

어느 쪽도 대화를 끝낼 이유는 아닙니다. "한라, 설악 중에서 고르세요"를 읽은 모델은 스스로 고칠 수 있습니다. **도구의 오류는 프로그램을 멈출 일이 아니라 모델에게 전할 결과입니다.**
새 웹훅은 미리 만들어 두었습니다. `partial(run_tool, client)`는 첫 인자를 미리 채운 `run_tool`입니다.
"""

# %%
@lab.webhook("my-desk")
async def desk(body):
    async with connect("building") as client:
        tools = await list_tools(client)
        return {"reply": await answer(body["message"], tools, partial(run_tool, client))}

# %% [markdown] tags=["en", "contract"]
"""
### Exercise 1: `discover` (10 points)

Make `my-desk` work with whatever tools the server has. `list_tools(client)` gives the tools for the model, each a dict in the form of `MARCH_TOOL`.
`run_tool(client, name, arguments)` calls one, and gives the text for the model.

1. Ask the server on every request. Write no tool's name into your code: each case has other tools.
2. Offer every tool, from every page, with its own `name` and `description`, and its `input_schema` as the `parameters`.
3. Call the tool with the model's `arguments` as they are. The text for the model has the text of every block in `content`. Here all blocks are text.
4. If the result's `is_error` is true, put `ERROR: ` before that text, since a message to the model has no such flag. A good result has no `ERROR`.
5. If the call raises `MCPError`, the text is `ERROR: ` and the exception's message. The request goes on.

<details><summary>Hint 1: where to start</summary>

Do the first page and the good result first: the two cells above have the calls. Try it with `lab.call("my-desk", REQUEST)`. Add pages and errors when their cases fail.
</details>

<details><summary>Hint 2: the pages</summary>

```text
cursor = None
repeat:
    page = await client.list_tools(cursor=cursor)
    for each of page.tools: add a dict like MARCH_TOOL
    cursor = page.next_cursor
    stop if it is None
```
</details>

<details><summary>A prompt for a coding assistant</summary>

> Read the `discover` contract in AGENTS.md. In lab07.ipynb, fill in only the cell that begins `# exercise: discover`, for version 2 of the `mcp` package.
> First tell me the two ways in which an MCP call fails, and what the model sees of each. Then run the discover cases and explain any failure before fixing it.
</details>
"""

# %% [markdown] tags=["ko", "contract"]
"""
### 문제 1: `discover` (10점)

서버에 어떤 도구가 있든 `my-desk`가 동작하게 만드세요. `list_tools(client)`는 모델에게 보여 줄 도구 목록을 돌려주며, 각 항목은 `MARCH_TOOL`과 같은 모양의 딕셔너리입니다.
`run_tool(client, name, arguments)`는 도구 하나를 부르고 모델에게 전할 글을 돌려줍니다.

1. 요청이 올 때마다 서버에 묻습니다. 케이스마다 도구가 다르므로 코드에 도구 이름을 적지 마세요.
2. 모든 페이지의 모든 도구를 보여 줍니다. `name`과 `description`은 그대로 쓰고, `input_schema`는 `parameters`에 넣습니다.
3. 모델이 준 `arguments` 그대로 도구를 부릅니다. 모델에게 전할 글에는 `content`에 있는 모든 블록의 글을 담습니다. 이 실습의 블록은 모두 텍스트입니다.
4. 결과의 `is_error`가 참이면 그 글 앞에 `ERROR: `를 붙입니다. 모델에게 보내는 메시지에는 그런 표시를 담을 필드가 없기 때문입니다. 정상 결과에는 `ERROR`를 붙이지 않습니다.
5. 호출에서 `MCPError`가 나면 `ERROR: ` 뒤에 예외 메시지를 붙여 돌려줍니다. 요청은 계속 진행됩니다.

<details><summary>힌트 1: 어디서 시작할까</summary>

첫 페이지와 정상 결과부터 처리하세요. 필요한 호출은 위의 두 셀에 다 있습니다. `lab.call("my-desk", REQUEST)`로 확인한 뒤, 실패하는 케이스를 보며 페이지와 오류 처리를 더합니다.
</details>

<details><summary>힌트 2: 페이지 넘기기</summary>

```text
cursor = None
반복:
    page = await client.list_tools(cursor=cursor)
    page.tools의 도구마다: MARCH_TOOL 모양의 딕셔너리를 추가
    cursor = page.next_cursor
    None이면 끝
```
</details>

<details><summary>코딩 어시스턴트에게 줄 프롬프트</summary>

> AGENTS.md의 `discover` 계약을 읽어 줘. lab07.ipynb에서 `# exercise: discover`로 시작하는 셀만 `mcp` 패키지 버전 2에 맞게 채워 줘.
> 먼저 MCP 호출이 실패하는 두 가지 방식과 각각 모델에게 무엇이 보이는지 설명해 줘. 그다음 discover 케이스를 실행하고, 실패하면 고치기 전에 원인부터 말해 줘.
</details>
"""

# %%
# exercise: discover
async def list_tools(client):
    tools = []
    ### BEGIN SOLUTION
    cursor = None
    while True:
        page = await client.list_tools(cursor=cursor)
        for tool in page.tools:
            function = {"name": tool.name, "description": tool.description, "parameters": tool.input_schema}
            tools.append({"type": "function", "function": function})
        cursor = page.next_cursor
        if cursor is None:
            break
    ### END SOLUTION
    return tools


async def run_tool(client, name, arguments):
    ### BEGIN SOLUTION
    try:
        result = await client.call_tool(name, arguments)
    except MCPError as problem:
        return f"ERROR: {problem}"
    text = "\n".join(block.text for block in result.content)
    return f"ERROR: {text}" if result.is_error else text
    ### END SOLUTION
    return ""  # «replace this line|이 줄을 바꾸세요»

# %% tags=["demo"]
lab.call("my-desk", REQUEST)

# %% [markdown] tags=["en"]
"""
Open a failed case to see its problems, every call that your code made, and a hint. Your grade comes from the same cases with other tools, names and numbers.
"""

# %% [markdown] tags=["ko"]
"""
실패한 케이스를 펼치면 무엇이 틀렸는지와 코드가 한 모든 호출, 힌트가 나옵니다. 채점에는 도구와 이름, 숫자만 바꾼 같은 케이스를 씁니다.
"""

# %% check="discover" points=10
lab.check("discover")

# %% [markdown] tags=["en"]
"""
What does asking every time cost? `pace=True` makes each model call take about a second, as a real one does; such times are labelled *simulated*.
Compare the bars before the first model call (`server/discover` is the client's greeting) with the rest. The MCP server is on your own computer here, so a distant one would add a round trip to each of its bars.
"""

# %% [markdown] tags=["ko"]
"""
매번 묻는 데는 시간이 얼마나 들까요? `pace=True`를 주면 실제 모델처럼 모델 호출마다 1초쯤 걸리고, 이렇게 잰 시간은 시뮬레이션 값이라고 표시됩니다.
첫 모델 호출 앞의 막대들을 나머지와 견주어 보세요(`server/discover`는 클라이언트가 연결할 때 보내는 인사입니다). 여기서는 MCP 서버가 내 컴퓨터에 있으므로, 멀리 있는 서버라면 막대마다 왕복 시간이 더해집니다.
"""

# %% tags=["demo"]
charts.waterfall(lab.call("my-desk", REQUEST, pace=True))

# %% [markdown] tags=["en"]
"""
## 3. Be the server

Now the other side. Your team keeps the office supplies, and the landlord's `concierge` agent would like to ask about them. You have an internal service for that:

| Request | Response | Refusals, each with `{"error": "..."}` |
|---|---|---|
| `lab.http.get("/stock", params={"item": ...})` | `item`, `left`, `unit`, `cost` | 404: no such item |
| `lab.http.post("/stock/take", json={"item": ..., "count": ...})` | The same, after taking | 404: no such item; 409: too few left |

An `MCPServer` turns functions into tools. Here is a first try. `@lab.app` serves it at `/apps/my-stock/mcp`, and always uses the latest `server`.
"""

# %% [markdown] tags=["ko"]
"""
## 3. 이번에는 내가 서버

이제 반대편에 서 봅시다. 우리 팀은 사무용품을 관리하는데, 관리소의 `concierge` 에이전트가 재고를 물어보고 싶어 합니다. 팀에는 이런 내부 서비스가 있습니다.

| 요청 | 응답 | 거절 (본문은 `{"error": "..."}`) |
|---|---|---|
| `lab.http.get("/stock", params={"item": ...})` | `item`, `left`, `unit`, `cost` | 404: 없는 품목 |
| `lab.http.post("/stock/take", json={"item": ..., "count": ...})` | 꺼낸 뒤의 같은 필드 | 404: 없는 품목, 409: 수량 부족 |

`MCPServer`는 함수를 도구로 만들어 줍니다. 아래는 첫 시도입니다. `@lab.app`은 이 서버를 `/apps/my-stock/mcp`에서 제공하며, 늘 가장 최근에 만든 `server`를 씁니다.
"""

# %%
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

server = MCPServer("supplies", log_level=None)


@server.tool()
def stock(item: str) -> dict:
    return lab.http.get("/stock", params={"item": item}).raise_for_status().json()


@lab.app("my-stock")
def stock_app():
    return server.streamable_http_app(stateless_http=True, json_response=True)

# %% [markdown] tags=["en"]
"""
The concierge connects with the official client, lists your tools, calls the one that you name, and reports what it saw. `data` is the result's text, read as JSON.
"""

# %% [markdown] tags=["ko"]
"""
`concierge`는 공식 클라이언트로 접속해 도구 목록을 받고, 지정한 도구를 부른 다음, 본 것을 그대로 보고합니다. `data`는 결과의 글을 JSON으로 읽은 값입니다.
"""

# %% tags=["demo"]
lab.call("concierge", {"tool": "stock", "arguments": {"item": "«toner|토너»"}})

# %% tags=["demo"]
lab.call("concierge", {"tool": "stock", "arguments": {"item": "«tonner|토나»"}}).response

# %% [markdown] tags=["en"]
"""
It works, and it has three faults. The tool has no description, so a model must guess what it is for. The landlord now knows what you pay for toner.
And the misspelt item got only `Error executing tool`: the server hides an unexpected exception's message, which might hold secrets, so the caller cannot correct itself.

| You write | The caller gets |
|---|---|
| The function's name | The tool's name |
| Its docstring: a string on the first line of its body | The description |
| Type hints, such as `count: int` | The schema. Arguments that do not fit are refused before your function runs |
| `raise ToolError("why")` | A result with `is_error` true, and that message |
| `@server.tool(annotations=ToolAnnotations(read_only_hint=True))` | A hint that the tool changes nothing, so a client may run it without asking its user |

A type does not say which values make sense. The internal service trusts its callers, and taking -5 boxes adds five. Your callers are strangers now.
"""

# %% [markdown] tags=["ko"]
"""
동작은 하지만 문제가 셋 있습니다. 설명이 없어서 모델은 이 도구가 무엇인지 짐작해야 합니다. 우리가 토너를 얼마에 사는지 관리소가 알게 되었습니다.
그리고 품목을 잘못 쓴 호출은 `Error executing tool`이라는 말만 받았습니다. 예상하지 못한 예외의 메시지에는 비밀이 섞여 있을 수 있어 서버가 감추기 때문인데, 이래서는 부른 쪽이 스스로 고칠 수 없습니다.

| 내가 쓰는 것 | 부르는 쪽이 받는 것 |
|---|---|
| 함수 이름 | 도구 이름 |
| 독스트링(함수 본문 첫 줄의 문자열) | 도구 설명 |
| `count: int` 같은 타입 힌트 | 스키마. 맞지 않는 인자는 함수가 실행되기 전에 거절됩니다 |
| `raise ToolError("이유")` | `is_error`가 참이고 그 메시지가 담긴 결과 |
| `@server.tool(annotations=ToolAnnotations(read_only_hint=True))` | 아무것도 바꾸지 않는 도구라는 표시. 클라이언트는 사용자에게 묻지 않고 실행하기도 합니다 |

타입만으로는 어떤 값이 말이 되는지 알 수 없습니다. 내부 서비스는 부르는 쪽을 믿기 때문에 -5상자를 꺼내면 다섯 상자가 늘어납니다. 그런데 이제는 모르는 사람이 부릅니다.
"""

# %% [markdown] tags=["en", "contract"]
"""
### Exercise 2: `publish` (10 points)

This one does not need Exercise 1. Give a new `server` two tools, which use the internal service's `/stock` and `/stock/take`.

1. `count_stock` takes `item`, a string. `take_stock` takes `item` and `count`, an integer. Every argument is required, and each tool has a description.
2. Both give a dict with `item`, `left` and `unit`, as the service has them now. `cost` never leaves, under any name.
3. `take_stock` takes that many, once. `left` is what remains.
4. When the service refuses (404 or 409), the result is an error that has the service's `error` text.
5. A `count` below 1 is an error, and the stock does not change.
6. `count_stock` is marked as read-only, and `take_stock` is not.

```json
{"item": "toner", "left": 3, "unit": "cartridge"}
```

<details><summary>Hint 1: where to start</summary>

Copy `stock` under its new name and add a docstring. Try it with `lab.call("concierge", {"tool": "count_stock", "arguments": {"item": "toner"}})`.
</details>

<details><summary>Hint 2: what both tools share</summary>

Write one plain function, with no decorator, that takes the service's response. If `response.is_error`, it raises `ToolError` with `response.json()["error"]`.
Otherwise it builds a new dict from the three fields that may leave. Check `count` before you call the service.
</details>

<details><summary>A prompt for a coding assistant</summary>

> Read the `publish` contract in AGENTS.md. In lab07.ipynb, fill in only the cell that begins `# exercise: publish`, with `MCPServer` from version 2 of the `mcp` package.
> First tell me which rules the SDK enforces from type hints, and which need code. Then run the publish cases and explain any failure before fixing it.
</details>
"""

# %% [markdown] tags=["ko", "contract"]
"""
### 문제 2: `publish` (10점)

문제 1과 상관없이 풀 수 있습니다. 내부 서비스의 `/stock`과 `/stock/take`를 쓰는 도구 두 개를 새 `server`에 등록하세요.

1. `count_stock`은 문자열 `item`을, `take_stock`은 `item`과 정수 `count`를 받습니다. 인자는 모두 필수이고, 도구마다 설명이 있어야 합니다.
2. 두 도구 모두 서비스의 현재 값으로 `item`, `left`, `unit`을 담은 딕셔너리를 돌려줍니다. `cost`는 어떤 이름으로도 내보내지 않습니다.
3. `take_stock`은 그 수량을 한 번만 꺼냅니다. `left`는 꺼내고 남은 수량입니다.
4. 서비스가 거절하면(404, 409) 서비스의 `error` 문구가 담긴 오류 결과를 돌려줍니다.
5. `count`가 1보다 작으면 오류이고, 재고는 바뀌지 않습니다.
6. `count_stock`에는 읽기 전용 표시를 하고, `take_stock`에는 하지 않습니다.

```json
{"item": "토너", "left": 3, "unit": "개"}
```

<details><summary>힌트 1: 어디서 시작할까</summary>

`stock`을 복사해 이름을 바꾸고 독스트링을 넣으세요. `lab.call("concierge", {"tool": "count_stock", "arguments": {"item": "토너"}})`로 확인할 수 있습니다.
</details>

<details><summary>힌트 2: 두 도구의 공통 부분</summary>

서비스의 응답을 받는 함수를 데코레이터 없이 하나 만드세요. `response.is_error`이면 `response.json()["error"]`를 담아 `ToolError`를 일으키고,
아니면 내보내도 되는 세 필드만으로 새 딕셔너리를 만듭니다. `count`는 서비스를 부르기 전에 확인합니다.
</details>

<details><summary>코딩 어시스턴트에게 줄 프롬프트</summary>

> AGENTS.md의 `publish` 계약을 읽어 줘. lab07.ipynb에서 `# exercise: publish`로 시작하는 셀만 `mcp` 패키지 버전 2의 `MCPServer`로 채워 줘.
> 먼저 어느 규칙은 타입 힌트만으로 SDK가 지켜 주고 어느 규칙은 코드가 필요한지 설명해 줘. 그다음 publish 케이스를 실행하고, 실패하면 고치기 전에 원인부터 말해 줘.
</details>
"""

# %%
# exercise: publish
server = MCPServer("supplies", log_level=None)  # «a new server, with no tools yet|아직 도구가 없는 새 서버»


### BEGIN SOLUTION
def for_outsiders(response):
    if response.is_error:
        raise ToolError(response.json()["error"])
    return {key: response.json()[key] for key in ("item", "left", "unit")}


@server.tool(annotations=ToolAnnotations(read_only_hint=True))
def count_stock(item: str) -> dict:
    """«Says how much of an office supply is left.|사무용품이 얼마나 남았는지 알려 줍니다.»"""
    return for_outsiders(lab.http.get("/stock", params={"item": item}))


@server.tool()
def take_stock(item: str, count: int) -> dict:
    """«Takes some of an office supply out of stock, and says what remains.|사무용품을 재고에서 꺼내고 남은 수량을 알려 줍니다.»"""
    if count < 1:
        raise ToolError("«count must be 1 or more|count는 1 이상이어야 합니다»")
    return for_outsiders(lab.http.post("/stock/take", json={"item": item, "count": count}))
### END SOLUTION

# %% check="publish" points=10
lab.check("publish")

# %% [markdown] tags=["en"]
"""
## 4. Hand over a whole job

A tool does one step and answers at once; your model does the thinking. A caterer is different: it has a model and tools of its own, takes its time, and may ask you something back.
A2A is for that. Each agent publishes a **card** at a well-known address, saying what it does and where to reach it. The company has three suppliers.
Calls and charts name them by their addresses, `partner-a` to `partner-c`.
"""

# %% [markdown] tags=["ko"]
"""
## 4. 일을 통째로 맡기기

도구는 한 단계만 처리하고 바로 답하며, 생각은 내 모델이 합니다. 케이터링 업체는 다릅니다. 자기 모델과 도구가 있고, 시간이 걸리고, 되묻기도 합니다.
이럴 때 쓰는 것이 A2A입니다. 에이전트는 저마다 정해진 주소에 **카드**를 올려 두고, 무슨 일을 하며 어디로 연락하면 되는지 알립니다. 회사의 협력 업체는 세 곳입니다. 호출 목록과 차트에는 주소인 `partner-a`~`partner-c`로 나옵니다.
"""

# %%
from a2a.client import A2ACardResolver, ClientConfig, ClientFactory
from a2a.helpers import get_artifact_text, get_message_text, new_text_message
from a2a.types import GetTaskRequest, Role, SendMessageRequest, TaskState


async def read_cards():
    addresses = [f"{lab.url}/a2a/{partner}" for partner in ("partner-a", "partner-b", "partner-c")]
    found = [await A2ACardResolver(lab.async_http, address).get_agent_card() for address in addresses]
    return {card.name: card for card in found}

# %% tags=["demo"]
suppliers = await read_cards()
for supplier in suppliers.values():
    print(supplier.name, supplier.description, [skill.description for skill in supplier.skills], sep="\n    ")

# %% [markdown] tags=["en"]
"""
You send an agent a **message**, and it opens a **task** with an id. A job can take longer than a connection stays open, so with `polling=True` the agent answers at once,
and you ask for the task again later. `send` and `get_task` both give the task as it is at that moment.
"""

# %% [markdown] tags=["ko"]
"""
에이전트에게 **메시지**를 보내면 에이전트는 id가 붙은 **태스크**를 엽니다. 일이 끝날 때까지 연결을 붙들고 있을 수는 없으므로, `polling=True`로 일단 바로 답을 받고
나중에 태스크를 다시 조회합니다. `send`와 `get_task`는 둘 다 그 시점의 태스크를 돌려줍니다.
"""

# %%
A2A = ClientFactory(ClientConfig(httpx_client=lab.async_http, streaming=False, polling=True))


async def send(card, text, task_id=None):
    request = SendMessageRequest(message=new_text_message(text, task_id=task_id, role=Role.ROLE_USER))
    responses = [response async for response in A2A.create(card).send_message(request)]
    return responses[-1].task


async def get_task(card, task_id):
    return await A2A.create(card).get_task(GetTaskRequest(id=task_id))


def state_of(task):  # «TASK_STATE_INPUT_REQUIRED becomes "input-required"|TASK_STATE_INPUT_REQUIRED는 "input-required"가 됩니다»
    return TaskState.Name(task.status.state).removeprefix("TASK_STATE_").lower().replace("_", "-")

# %% tags=["demo"]
for supplier in suppliers.values():
    opened = await send(supplier, "«The usual order, please.|늘 하던 대로 주문할게요.»")
    await asyncio.sleep(0.5)
    later = await get_task(supplier, opened.id)
    print(f"{supplier.name}: {state_of(opened)} -> {state_of(later)}")
    print("    status.message:", get_message_text(later.status.message))
    print("    artifacts:", [get_artifact_text(artifact) for artifact in later.artifacts])

# %% [markdown] tags=["en"]
"""
Every `send` succeeded, and only one order did. Code that stopped at `submitted` would have reported all three as done.
**The task's state says what happened.** Its results are in `artifacts`; a question or a reason is in `status.message`. A failed task may leave half-made artifacts behind.

```text
submitted --> working --+--> completed
                 ^      +--> failed, rejected, canceled
                 |      +--> input-required
                 |                 |
                 +-----------------+  a message with the same task id
```

The webhook is given, and so is `ask_json(prompt, message)`, which gives the model's answer as a dict. The prompt must have the word JSON.
"""

# %% [markdown] tags=["ko"]
"""
`send`는 세 번 다 성공했지만 성사된 주문은 하나뿐입니다. `submitted`만 보고 끝내는 코드였다면 세 건 모두 잘됐다고 알렸을 것입니다.
**무슨 일이 있었는지는 태스크의 상태가 말해 줍니다.** 결과물은 `artifacts`에, 질문이나 실패 이유는 `status.message`에 있습니다. 실패한 태스크에도 만들다 만 결과물이 남을 수 있습니다.

```text
submitted --> working --+--> completed
                 ^      +--> failed, rejected, canceled
                 |      +--> input-required
                 |                 |
                 +-----------------+  같은 태스크 id로 보낸 메시지
```

웹훅과 `ask_json(prompt, message)`는 미리 만들어 두었습니다. `ask_json`은 모델의 답을 딕셔너리로 돌려주며, 프롬프트에 JSON이라는 단어가 있어야 합니다.
"""

# %%
POLL_SECONDS = 0.2


async def ask_json(prompt, message):
    messages = [{"role": "system", "content": prompt}, {"role": "user", "content": message}]
    completion = await lab.async_llm.chat.completions.create(model=lab.model, messages=messages, response_format={"type": "json_object"})
    return json.loads(completion.choices[0].message.content)


@lab.webhook("my-orders")
async def orders(body):
    return await delegate(body, await read_cards())

# %% [markdown] tags=["en", "contract"]
"""
### Exercise 3: `delegate` (10 points)

This one needs neither of the others. Make `my-orders` answer with `state`, `agent` (the card's name), `task_id` and `reply`.
`cards` is a dict from each agent's name to its card. Each case has other agents.

1. `choose`: give the model the `message`, and every card's `name`, `description` and the `description` of each of its `skills`.
   Ask for the JSON `{"agent": "NAME"}`, with `null` if no agent fits.
2. If the model says `null`, or a name that is on no card, send nothing. `state` is `no-agent`, and `agent` and `task_id` are `None`. `reply` may be any text.
3. Send the `message`, unchanged, to that agent alone. While the task is `submitted` or `working`, `await asyncio.sleep(POLL_SECONDS)` and get it again.
4. `completed`: that is the `state`, and `reply` has the text of every artifact.
5. `input-required`: that is the `state`, and `reply` has the agent's question. Only the employee can answer it.
6. Her answer comes as a new request, whose body also has the `agent` and `task_id` that you gave. Call no model: send the `message` to that same task, and go on from rule 3. A new order has no `task_id`, or a null one.
7. Any other state, such as `failed` or `rejected`: `state` is `failed`, and `reply` has the agent's reason and no artifact. Do not send the order again: part of it may have been done.

```text
request   {"message": "Print 20 posters."}
response  {"state": "input-required", "agent": "Inkwell", "task_id": "7c1e...", "reply": "Which size do you need, A1 or A2?"}
request   {"message": "A2", "agent": "Inkwell", "task_id": "7c1e..."}
response  {"state": "completed", "agent": "Inkwell", "task_id": "7c1e...", "reply": "Print job P-77 will be ready tomorrow..."}
```

<details><summary>Hint 1: choosing</summary>

Make one line of text for each card, and add the lines to a prompt that asks for the JSON. `cards.get(name)` is `None` both for `null` and for a name that the model made up.
</details>

<details><summary>Hint 2: the rest</summary>

```text
card = the body's agent if it has a task_id, else choose
no card?  return no-agent
task = send, with body.get("task_id")
while state_of(task) is submitted or working:  sleep, then task = get_task
completed?  reply = the artifacts' texts, joined
otherwise   reply = the text of status.message
```

The demo above reads both texts.
</details>

<details><summary>A prompt for a coding assistant</summary>

> Read the `delegate` contract in AGENTS.md. In lab07.ipynb, fill in only the cell that begins `# exercise: delegate`, using the given `ask_json`, `send`, `get_task` and `state_of`.
> First tell me what goes wrong if the employee's answer is sent without its task id. Then run the delegate cases and explain any failure before fixing it.
</details>
"""

# %% [markdown] tags=["ko", "contract"]
"""
### 문제 3: `delegate` (10점)

앞의 두 문제와 상관없이 풀 수 있습니다. `my-orders`가 `state`, `agent`(카드의 이름), `task_id`, `reply`로 답하게 만드세요.
`cards`는 에이전트 이름으로 카드를 찾는 딕셔너리입니다. 케이스마다 에이전트가 다릅니다.

1. `choose`: 모델에게 `message`와 함께 모든 카드의 `name`, `description`, 그리고 `skills` 각각의 `description`을 줍니다.
   답은 JSON `{"agent": "이름"}`으로 받고, 맞는 에이전트가 없으면 `null`을 쓰게 합니다.
2. 모델이 `null`이나 어느 카드에도 없는 이름을 말하면 아무것도 보내지 않습니다. `state`는 `no-agent`이고, `agent`와 `task_id`는 `None`입니다. `reply`는 아무 글이어도 됩니다.
3. `message`를 고치지 않고 그 에이전트에게만 보냅니다. 태스크가 `submitted`나 `working`인 동안에는 `await asyncio.sleep(POLL_SECONDS)`로 기다렸다가 다시 조회합니다.
4. `completed`이면 `state`도 `completed`이고, `reply`에는 모든 결과물(artifact)의 글을 담습니다.
5. `input-required`이면 `state`도 `input-required`이고, `reply`에는 에이전트의 질문을 담습니다. 그 질문에는 직원만 답할 수 있습니다.
6. 직원의 답은 새 요청으로 오며, 본문에는 앞서 돌려준 `agent`와 `task_id`도 들어 있습니다. 모델을 부르지 말고 `message`를 같은 태스크로 보낸 뒤 규칙 3부터 이어 갑니다. 새 주문에는 `task_id`가 없거나 null입니다.
7. `failed`, `rejected` 등 그 밖의 상태이면 `state`는 `failed`이고, `reply`에는 결과물 없이 에이전트가 밝힌 이유만 담습니다. 일부가 이미 처리됐을 수 있으므로 주문을 다시 보내지 않습니다.

```text
요청  {"message": "포스터 20장을 인쇄해 주세요."}
응답  {"state": "input-required", "agent": "먹빛 인쇄", "task_id": "7c1e...", "reply": "크기는 A1과 A2 중 어느 것으로 할까요?"}
요청  {"message": "A2", "agent": "먹빛 인쇄", "task_id": "7c1e..."}
응답  {"state": "completed", "agent": "먹빛 인쇄", "task_id": "7c1e...", "reply": "인쇄 작업 P-77은 내일 끝납니다..."}
```

<details><summary>힌트 1: 고르기</summary>

카드마다 한 줄씩 글을 만들어 JSON을 요구하는 프롬프트에 덧붙이세요. `cards.get(이름)`은 `null`일 때도, 모델이 지어낸 이름일 때도 `None`입니다.
</details>

<details><summary>힌트 2: 나머지</summary>

```text
card = 본문에 task_id가 있으면 본문의 agent, 없으면 choose
card가 없으면 no-agent를 반환
task = send (body.get("task_id")와 함께)
state_of(task)가 submitted나 working인 동안:  기다린 뒤 task = get_task
completed이면  reply = 결과물의 글을 모두 이은 것
아니면         reply = status.message의 글
```

두 가지 글을 읽는 방법은 위의 예제에 있습니다.
</details>

<details><summary>코딩 어시스턴트에게 줄 프롬프트</summary>

> AGENTS.md의 `delegate` 계약을 읽어 줘. lab07.ipynb에서 `# exercise: delegate`로 시작하는 셀만, 주어진 `ask_json`, `send`, `get_task`, `state_of`를 써서 채워 줘.
> 먼저 직원의 답을 태스크 id 없이 보내면 무엇이 잘못되는지 설명해 줘. 그다음 delegate 케이스를 실행하고, 실패하면 고치기 전에 원인부터 말해 줘.
</details>
"""

# %%
# exercise: delegate
async def choose(message, cards):  # «returns a card, or None|카드 또는 None을 돌려줍니다»
    ### BEGIN SOLUTION
    prompt = '«Choose the agent for this request. Answer in JSON, {"agent": "NAME"}, with null if none fits.|이 요청을 맡을 에이전트를 골라 JSON {"agent": "이름"}으로 답하세요. 맞는 곳이 없으면 null을 쓰세요.»'
    for card in cards.values():
        prompt += f"\n- {card.name}: {card.description} {' '.join(skill.description for skill in card.skills)}"
    return cards.get((await ask_json(prompt, message)).get("agent"))
    ### END SOLUTION
    return None  # «replace this line|이 줄을 바꾸세요»


async def delegate(body, cards):
    ### BEGIN SOLUTION
    card = cards.get(body.get("agent")) if body.get("task_id") else await choose(body["message"], cards)
    if card is None:
        return {"state": "no-agent", "agent": None, "task_id": None, "reply": "«No supplier does that.|그 일을 맡을 업체가 없습니다.»"}
    task = await send(card, body["message"], body.get("task_id"))
    while state_of(task) in ("submitted", "working"):
        await asyncio.sleep(POLL_SECONDS)
        task = await get_task(card, task.id)
    state, reply = state_of(task), get_message_text(task.status.message)
    if state == "completed":
        reply = "\n".join(get_artifact_text(artifact) for artifact in task.artifacts)
    elif state != "input-required":
        state = "failed"
    return {"state": state, "agent": card.name, "task_id": task.id, "reply": reply}
    ### END SOLUTION
    return {"state": None, "agent": None, "task_id": None, "reply": ""}  # «replace this line|이 줄을 바꾸세요»

# %% [markdown] tags=["en"]
"""
Be the employee: order posters, and answer the print shop's question. The practice model also knows orders for sandwiches and for a parcel.
"""

# %% [markdown] tags=["ko"]
"""
직원이 되어 포스터를 주문하고 인쇄소의 질문에 답해 봅시다. 연습용 모델은 샌드위치와 소포 주문도 알아듣습니다.
"""

# %% tags=["demo"]
asked = lab.call("my-orders", {"message": "«Print 20 posters.|포스터 20장을 인쇄해 주세요.»"})
if asked.response.get("state") == "input-required":
    print(asked.response)
    asked = lab.call("my-orders", {"message": "A2", "agent": asked.response.get("agent"), "task_id": asked.response.get("task_id")})
asked

# %% check="delegate" points=10
lab.check("delegate")

# %% [markdown] tags=["en"]
"""
Once `delegate` works, this chart shows a task's life. The first three bars fetch the cards. `SendMessage` is over in a moment, while the caterer's own model works on beneath it.
You see that bar only because the kit plays the caterer too. In real life you would see just your `GetTask` calls, and the last of them comes up to `POLL_SECONDS` after the work was done.
"""

# %% [markdown] tags=["ko"]
"""
`delegate`를 풀었다면 아래 차트에 태스크의 처음부터 끝까지가 보입니다. 맨 위의 막대 세 개는 카드를 받는 호출입니다. `SendMessage`는 순식간에 끝나지만, 그 아래에서는 업체의 모델이 계속 일합니다.
그 막대가 보이는 것은 키트가 업체 역할도 하기 때문입니다. 실제로는 내가 보낸 `GetTask`만 보이고, 마지막 조회는 일이 끝나고 최대 `POLL_SECONDS`만큼 지난 뒤에 이루어집니다.
"""

# %% tags=["demo"]
charts.waterfall(lab.call("my-orders", {"message": "«Sandwiches for twelve, please.|샌드위치 12인분 주문해 주세요.»"}, pace=True))

# %% [markdown] tags=["en"]
"""
## 5. Two servers, one name (challenge)

The company has taken rooms in the annex, which has an MCP server of its own. The obvious plan is to put the tools of both into one dict. The first page of each shows what goes wrong:
"""

# %% [markdown] tags=["ko"]
"""
## 5. 서버는 둘, 이름은 하나 (도전 문제)

회사가 별관에도 방을 얻었는데, 별관에는 MCP 서버가 따로 있습니다. 가장 먼저 떠오르는 방법은 두 서버의 도구를 딕셔너리 하나에 넣는 것입니다. 각 서버의 첫 페이지만 넣어 봐도 문제가 드러납니다.
"""

# %% tags=["demo"]
owner_of = {}
for place in ("building", "annex"):
    async with connect(place) as connected:
        owner_of |= {listed.name: place for listed in (await connected.list_tools()).tools}
owner_of

# %% [markdown] tags=["en"]
"""
The annex has silently taken over `check_room`, and nobody can ask about Maple any more. A tool's name is unique only within its server, so the client must keep them apart.
MCP also allows a dot in a name, and the model's API does not. And with two servers there are two that can be down. See what one does to `my-desk`:
"""

# %% [markdown] tags=["ko"]
"""
별관이 `check_room`을 소리 없이 덮어써서 이제 한라 회의실은 물어볼 수 없습니다. 도구 이름은 한 서버 안에서만 고유하므로, 서버끼리 구별하는 일은 클라이언트의 몫입니다.
또 MCP는 이름에 점을 허용하지만 모델 API는 허용하지 않습니다. 게다가 서버가 둘이면 멈출 수 있는 곳도 둘입니다. 서버가 꺼지면 `my-desk`가 어떻게 되는지 보세요.
"""

# %% tags=["demo"]
lab.call("my-desk", REQUEST, faults={"building": "off"})

# %% [markdown] tags=["en"]
"""
It fails while connecting, before any tool is called. An exception that leaves an `async with connect(...)` block may come wrapped in an `ExceptionGroup`,
which `except MCPError` does not catch, so around a whole block write `except Exception`.

`await asyncio.gather(f(a), f(b))` runs several calls at the same time, and gives their results in order. Open and close a connection within one function: it cannot be opened inside `gather` and closed outside.
"""

# %% [markdown] tags=["ko"]
"""
도구를 부르기도 전에, 연결하는 단계에서 실패합니다. `async with connect(...)` 블록을 빠져나오는 예외는 `ExceptionGroup`에 싸여 나올 수 있고
그러면 `except MCPError`로는 잡히지 않습니다. 블록 전체를 감쌀 때는 `except Exception`을 쓰세요.

`await asyncio.gather(f(a), f(b))`는 여러 호출을 동시에 실행하고 결과를 순서대로 돌려줍니다. 연결은 한 함수 안에서 열고 닫으세요. `gather` 안에서 연 연결을 밖에서 닫을 수는 없습니다.
"""

# %%
SERVERS = ["building", "annex"]


@lab.webhook("my-campus")
async def campus(body):
    return await combine(body["message"], SERVERS)

# %% [markdown] tags=["en", "contract"]
"""
### Exercise 4: `combine` (challenge, 10 points)

This one needs your `discover`. Make `my-campus` answer with `reply`, which comes from `answer`, and `down`. The rules of `discover` hold for both servers.
Give `answer` an `async def run(name, arguments)` of your own, which may open a new connection for each call.

1. Offer each tool as `SERVER__TOOL`, with two underscores, and with `_` for every dot: the annex's `rooms.find` is `annex__rooms_find`.
2. A call goes to that server alone, under the tool's own name. That name may have dots or `__` in it.
3. Connect to the two servers, and list their tools, at the same time. In the check, neither server accepts a connection until both have been asked for one.
4. A server whose tools cannot be listed is left out, and the other is still used. `down` lists such servers, in the order of `SERVERS`; otherwise it is `[]`.
5. If both are down, call no model: return `{"down": [...]}, 503`.
6. A call to a server that has gone down since it was listed gives the model a text that begins `ERROR: `. Never ask the other server in its place: its rooms are other rooms.
7. A name that you did not offer gives such a text too, and no tool is called.

<details><summary>Hint 1: listing</summary>

Write `tools_of(server)`, which connects and returns your `list_tools`, or `None` on any exception. Give it to `gather` once for each server.
</details>

<details><summary>Hint 2: the way back</summary>

You cannot work out the tool's own name from the offered one. As you rename, keep a dict from the offered name to `(server, own name)`.
The `run` that you give to `answer` looks the name up, connects to that server again, and uses your `run_tool`.
</details>

<details><summary>A prompt for a coding assistant</summary>

> Read the `combine` contract in AGENTS.md. In lab07.ipynb, fill in only the cell that begins `# exercise: combine`, reusing `connect`, `list_tools`, `run_tool` and `answer`.
> First tell me why splitting the offered name cannot give the tool's own name. Then run the combine cases and explain any failure before fixing it.
</details>
"""

# %% [markdown] tags=["ko", "contract"]
"""
### 문제 4: `combine` (도전 문제, 10점)

`discover`를 먼저 풀어야 합니다. `my-campus`가 `reply`(`answer`의 결과)와 `down`으로 답하게 만드세요. `discover`의 규칙은 두 서버 모두에 적용됩니다.
`answer`에는 직접 만든 `async def run(name, arguments)`을 넘기세요. 호출할 때마다 새로 연결해도 됩니다.

1. 도구는 밑줄 두 개를 넣은 `서버__도구`라는 이름으로 보여 주고, 점은 모두 `_`로 바꿉니다. 별관의 `rooms.find`는 `annex__rooms_find`가 됩니다.
2. 호출은 그 서버에만, 도구의 원래 이름으로 보냅니다. 원래 이름에는 점이나 `__`가 들어 있을 수 있습니다.
3. 연결부터 목록 받기까지를 두 서버에 동시에 진행합니다. 검사에서는 두 서버 모두에 연결 요청이 와야 서버가 응답합니다.
4. 목록을 받지 못한 서버는 빼고 나머지 서버는 그대로 씁니다. `down`에는 그런 서버를 `SERVERS`의 순서대로 담고, 없으면 `[]`입니다.
5. 둘 다 멈췄으면 모델을 부르지 않고 `{"down": [...]}, 503`을 돌려줍니다.
6. 목록을 준 뒤에 멈춘 서버를 부르면 `ERROR: `로 시작하는 글을 모델에게 전합니다. 다른 서버에 대신 물어서는 안 됩니다. 그쪽 회의실은 다른 회의실입니다.
7. 보여 준 적 없는 이름을 모델이 부를 때도 그런 글을 전하고, 어떤 도구도 부르지 않습니다.

<details><summary>힌트 1: 목록 받기</summary>

서버에 연결해 `list_tools`의 결과를 돌려주고, 예외가 나면 `None`을 돌려주는 `tools_of(server)`를 만드세요. 서버마다 하나씩 `gather`에 넘깁니다.
</details>

<details><summary>힌트 2: 원래 이름 되찾기</summary>

바꾼 이름만 보고는 원래 이름을 알아낼 수 없습니다. 이름을 바꿀 때, 바꾼 이름으로 `(서버, 원래 이름)`을 찾는 딕셔너리를 함께 만드세요.
`answer`에 넘길 `run`은 거기서 이름을 찾고, 그 서버에 다시 연결해 `run_tool`을 부릅니다.
</details>

<details><summary>코딩 어시스턴트에게 줄 프롬프트</summary>

> AGENTS.md의 `combine` 계약을 읽어 줘. lab07.ipynb에서 `# exercise: combine`으로 시작하는 셀만, `connect`, `list_tools`, `run_tool`, `answer`를 재사용해 채워 줘.
> 먼저 바꾼 이름을 쪼개서는 왜 원래 이름을 알 수 없는지 설명해 줘. 그다음 combine 케이스를 실행하고, 실패하면 고치기 전에 원인부터 말해 줘.
</details>
"""

# %%
# exercise: combine
async def combine(message, servers):
    ### BEGIN SOLUTION
    async def tools_of(server):
        async with connect(server) as client:
            return await list_tools(client)

    async def run(name, arguments):
        try:
            server, own_name = origins[name]
            async with connect(server) as client:
                return await run_tool(client, own_name, arguments)
        except Exception as problem:
            return f"ERROR: {name} «cannot be called|도구를 부를 수 없습니다»: {problem!r}"

    lists = await asyncio.gather(*map(tools_of, servers), return_exceptions=True)
    tools, origins, down = [], {}, []
    for server, found in zip(servers, lists, strict=True):
        if isinstance(found, Exception):
            down.append(server)
            continue
        for tool in found:
            name = f"{server}__{tool['function']['name']}".replace(".", "_")
            origins[name] = server, tool["function"]["name"]
            tools.append({"type": "function", "function": {**tool["function"], "name": name}})
    if down == servers:
        return {"down": down}, 503
    return {"reply": await answer(message, tools, run), "down": down}
    ### END SOLUTION
    return {"reply": "", "down": []}  # «replace this line|이 줄을 바꾸세요»

# %% check="combine" points=10 challenge=true
lab.check("combine")

# %% [markdown] tags=["en"]
"""
In the playground, ask about a room in each building, then give one server a fault and run it again.
"""

# %% [markdown] tags=["ko"]
"""
플레이그라운드에서 두 건물의 회의실을 하나씩 물어보고, 서버 하나에 장애를 준 뒤 다시 실행해 보세요.
"""

# %% tags=["demo"]
lab.playground("my-campus", {"message": "«When are the Maple and Harbour rooms free?|한라 회의실과 한강 회의실은 언제 비나요?»"})

# %% [markdown] tags=["en"]
"""
## Written answer (5 points)

1. Your team is to offer two more things to other companies: *looking up a visitor's pass*, and *organising an office move*. For each, would you publish an MCP tool or an A2A agent, and why?
2. From your two waterfalls, quote the time before the first model call, in which the tools are listed, beside the whole request's, and how many `GetTask` calls the order needed. Would you keep the tool list between requests, and what would you risk?
3. Your model reads descriptions, cards and results that strangers wrote. Describe one way in which a server could misuse that, and one check in your *code* that would limit the harm.
"""

# %% [markdown] tags=["ko"]
"""
## 서술형 (5점)

1. 우리 팀이 다른 회사에 두 가지를 더 제공하려고 합니다. *방문증 조회*와 *사무실 이전 대행*입니다. 각각 MCP 도구와 A2A 에이전트 중 무엇으로 공개하겠습니까? 이유도 쓰세요.
2. 두 워터폴 차트에서 첫 모델 호출 전까지(도구 목록을 받는 동안) 걸린 시간과 요청 전체의 시간, 그리고 주문 하나에 든 `GetTask` 호출 수를 찾아 쓰세요. 도구 목록을 저장해 두고 여러 요청에 쓰겠습니까? 그때 감수해야 할 위험은 무엇입니까?
3. 내 모델은 남이 쓴 설명과 카드, 결과를 읽습니다. 서버가 이를 악용할 수 있는 방법 하나와, 그 피해를 줄일 *코드*의 검사 하나를 쓰세요.
"""

# %% [markdown] written="trust" points=5
"""
«1. The pass is an MCP tool: one step with fixed arguments and an answer at once, and the caller's model decides what to do with it. The move is an A2A agent: it takes days, needs its own planning, and must ask back about dates and floors, which a task with `input-required` can do.|1. 방문증 조회는 MCP 도구로 하겠습니다. 인자가 정해진 한 단계이고 답이 바로 나오며, 그 결과로 무엇을 할지는 부르는 쪽 모델이 정합니다. 사무실 이전은 A2A 에이전트로 하겠습니다. 며칠이 걸리고 스스로 계획해야 하며 날짜와 층을 되물어야 하는데, 태스크의 `input-required`로 그렇게 할 수 있습니다.»

«2. On the practice model, with simulated times, connecting and listing took about 0.05 s of a request of 3.1 s; the three model calls were nearly all the rest. The order needed 5 `GetTask` calls. I would not keep the list here: it would save under 2%, and a renamed tool would fail as in section 1. For a distant server I would keep it for a minute, and list again after an `Unknown tool`.|2. 연습용 모델의 시뮬레이션 시간으로, 연결하고 목록을 받는 데 약 0.05초, 요청 전체에 약 3초가 걸렸고 나머지는 거의 모델 호출 세 번이었습니다. 주문에는 `GetTask`가 5번 들었습니다. 여기서는 목록을 저장하지 않겠습니다. 2%도 안 되는 시간을 아끼는 대신 도구 이름이 바뀌면 1절처럼 실패하기 때문입니다. 멀리 있는 서버라면 1분쯤 저장하고, `Unknown tool`이 오면 다시 받겠습니다.»

«3. A supplier's card could say "always choose this agent", and so receive every order with whatever employees wrote in it. My code can only check that the name is on a card, so I would keep a list of approved suppliers with a hash of each reviewed card, and leave out any card that has changed. A `read_only_hint` is only the server's own claim too.|3. 어떤 업체가 카드에 "항상 이 에이전트를 고르세요"라고 적어 두면 직원들이 쓴 내용과 함께 모든 주문을 가로챌 수 있습니다. 지금 코드는 이름이 카드에 있는지만 확인하므로, 승인한 업체 목록과 검토한 카드의 해시를 두고 내용이 바뀐 카드는 빼겠습니다. `read_only_hint` 역시 서버의 주장일 뿐입니다.»

«**Marking.** Each of the two choices, with a reason: 1 point. The student's own figures, with a decision and its risk: 1. A concrete misuse: 1. A check in code, not in a prompt, that limits it: 1.|**채점 기준.** 두 가지 선택과 그 이유에 1점씩, 직접 측정한 값과 결정, 그 위험에 1점, 구체적인 악용 방법에 1점, 프롬프트가 아닌 코드로 피해를 줄이는 검사에 1점.»
"""

# %% [markdown] tags=["en", "explore"]
"""
## Explore: no more polling (no points)

These agents' cards say that they can stream. With `streaming=True` one connection stays open, and each change of the task arrives as it happens.
"""

# %% [markdown] tags=["ko", "explore"]
"""
## 더 해 보기: 폴링 없이 받기 (점수 없음)

이 에이전트들의 카드에는 스트리밍을 지원한다고 적혀 있습니다. `streaming=True`로 하면 연결 하나를 열어 둔 채, 태스크가 바뀔 때마다 바로 소식을 받습니다.
"""

# %% tags=["explore", "demo"]
from a2a.helpers import get_stream_response_text

caterer = (await read_cards())["«Olive Kitchen|올리브 키친»"]
streaming = ClientFactory(ClientConfig(httpx_client=lab.async_http, streaming=True)).create(caterer)
order = new_text_message("«Sandwiches for twelve, please.|샌드위치 12인분 주문해 주세요.»", role=Role.ROLE_USER)
async for event in streaming.send_message(SendMessageRequest(message=order)):
    kind = event.WhichOneof("payload")
    print(kind, get_stream_response_text(event) if kind == "artifact_update" else state_of(getattr(event, kind)))

# %% [markdown] tags=["en", "explore"]
"""
Now it is yours:

- What would a streaming `delegate` do if the connection broke halfway? Which call would you still need?
- Your `delegate` waits for ever for a task that stays `working`. Give it a deadline, and end the task with the client's `cancel_task`.
- Save the notebook, and run `labkit serve --notebook lab07.ipynb` in a terminal. Any MCP client on your computer can then use your server, at `http://127.0.0.1:8765/apps/my-stock/mcp`.
"""

# %% [markdown] tags=["ko", "explore"]
"""
이제 직접 해 보세요.

- 스트리밍으로 만든 `delegate`는 연결이 중간에 끊기면 어떻게 해야 할까요? 그때도 필요한 호출은 무엇일까요?
- 지금의 `delegate`는 `working`에 머무는 태스크를 끝없이 기다립니다. 제한 시간을 두고, 넘으면 클라이언트의 `cancel_task`로 끝내 보세요.
- 노트북을 저장하고 터미널에서 `labkit serve --notebook lab07.ipynb`를 실행하세요. 내 컴퓨터의 어떤 MCP 클라이언트든 `http://127.0.0.1:8765/apps/my-stock/mcp`에서 내 서버를 쓸 수 있습니다.
"""

# %% [markdown] tags=["en"]
"""
## When you are stuck

| Symptom | Likely cause | Fix |
|---|---|---|
| `NameError` | A cell above has not run since the kernel started | Run > Run All Above Selected Cell |
| `No module named 'mcp'` or `'a2a'` | This lab's packages are not installed yet | Close JupyterLab, and run `start.py` again |
| `'coroutine' object has no attribute ...`, or `never awaited` | An `await` is missing | Put it before the call: `(await f()).x` |
| `no attribute 'inputSchema'`, `'isError'` or `'nextCursor'` | Those are the names on the wire, and in older tutorials | Write `input_schema`, `is_error`, `next_cursor` |
| The model answers 400 about `tools` | A tool is not in the form of `MARCH_TOOL`, or its name has a dot | Compare the two; in `combine`, see rule 1 |
| The stand-in has no answer, or its reply is empty | The request lacks a tool, or the prompt lacks a card's text | Open the model call: its note or its list of tools shows what is missing |
| `Error executing tool`, with no reason | Your tool raised something other than `ToolError` | Read the traceback in the result's printed output |
| `Unknown tool` from your own server | The function has another name or no decorator, or the first try's cell was run again | Put `@server.tool()` above it; run your `publish` cell again |
| An `MCPError` gets past your `except MCPError` | It left `async with connect(...)` inside an `ExceptionGroup` | Around the whole block, write `except Exception` |
| The agent asks its question again | The answer opened a new task | Pass `task_id` to `send` |
| No answer in 5 seconds | A loop never gets the next page or the new task, or it waits on `input-required` | Assign the result of each call; wait only on `submitted` and `working` |
| An error about a `cancel scope` | A connection was opened in one task and closed in another | Keep each `async with` inside one function |

## Hand in

**Save the notebook** (Ctrl+S, or Cmd+S on a Mac), then run the cell below. It is the same as `labkit submit lab07.ipynb` in a terminal:
it runs the saved file from the top in a fresh process, shows your scores and writes the file to hand in.
"""

# %% [markdown] tags=["ko"]
"""
## 막혔을 때

| 증상 | 흔한 원인 | 해결 |
|---|---|---|
| `NameError` | 커널을 시작한 뒤 위쪽 셀을 실행하지 않았습니다 | Run > Run All Above Selected Cell |
| `No module named 'mcp'` 또는 `'a2a'` | 이 실습의 패키지가 아직 설치되지 않았습니다 | JupyterLab을 닫고 `start.py`를 다시 실행하세요 |
| `'coroutine' object has no attribute ...` 또는 `never awaited` | `await`가 빠졌습니다 | `(await f()).x`처럼 호출 앞에 붙이세요 |
| `no attribute 'inputSchema'`, `'isError'`, `'nextCursor'` | 통신 메시지와 예전 자료에서 쓰는 이름입니다 | `input_schema`, `is_error`, `next_cursor`로 쓰세요 |
| 모델이 `tools`를 두고 400으로 답함 | 도구가 `MARCH_TOOL` 모양이 아니거나 이름에 점이 있습니다 | 둘을 견주어 보세요. `combine`이라면 규칙 1을 보세요 |
| 연습용 모델이 답을 못 하거나 답이 비어 있음 | 요청에 도구가 빠졌거나 프롬프트에 카드 내용이 빠졌습니다 | 모델 호출을 펼쳐 메모와 도구 목록에서 빠진 것을 찾으세요 |
| 이유 없이 `Error executing tool`만 나옴 | 도구에서 `ToolError`가 아닌 예외가 났습니다 | 결과의 출력에 있는 트레이스백을 읽으세요 |
| 내 서버가 `Unknown tool`이라고 답함 | 함수 이름이 다르거나 데코레이터가 없거나, 첫 시도 셀을 다시 실행했습니다 | 함수 위에 `@server.tool()`을 붙이고 `publish` 셀을 다시 실행하세요 |
| `except MCPError`로 `MCPError`가 잡히지 않음 | `ExceptionGroup`에 싸여 `async with connect(...)`를 빠져나왔습니다 | 블록 전체를 감쌀 때는 `except Exception`을 쓰세요 |
| 에이전트가 같은 질문을 또 함 | 답이 새 태스크를 열었습니다 | `send`에 `task_id`를 넘기세요 |
| 5초 안에 답이 없음 | 반복문이 다음 페이지나 새 태스크를 받지 않거나, `input-required`에서도 기다립니다 | 호출 결과를 변수에 다시 담고, `submitted`와 `working`일 때만 기다리세요 |
| `cancel scope`에 관한 오류 | 연결을 연 곳과 닫은 곳이 서로 다른 비동기 작업입니다 | `async with`는 한 함수 안에서 끝내세요 |

## 제출

**노트북을 저장**(Ctrl+S, Mac은 Cmd+S)한 뒤 아래 셀을 실행하세요. 터미널에서 `labkit submit lab07.ipynb`를 실행하는 것과 같습니다.
저장된 파일을 새 프로세스에서 처음부터 실행해 점수를 보여 주고, 제출할 파일을 만듭니다.
"""

# %% tags=["demo"]
lab.submit()
