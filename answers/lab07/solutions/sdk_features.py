# It leans on the SDKs: a pydantic result and a bounded count, a strict schema for the choice, and A2A's blocking send.

# %%
# exercise: discover
async def list_tools(client, cursor=None):
    page = await client.list_tools(cursor=cursor)
    here = [
        {
            "type": "function",
            "function": {"name": t.name, "description": t.description or "", "parameters": t.input_schema},
        }
        for t in page.tools
    ]
    return here + (await list_tools(client, page.next_cursor) if page.next_cursor else [])


async def run_tool(client, name, arguments):
    try:
        result = await client.call_tool(name, arguments)
    except Exception as problem:
        return "ERROR: " + repr(problem)
    return "ERROR: " * result.is_error + json.dumps([block.text for block in result.content])


# %%
# exercise: publish
from typing import Annotated

from pydantic import BaseModel, Field

server = MCPServer("stock", log_level=None)


class Stock(BaseModel):
    item: str
    left: int
    unit: str


async def service(method, path, **sent):
    response = await lab.async_http.request(method, path, **sent)
    if response.status_code in (404, 409):
        raise ToolError(response.json()["error"])
    return Stock(**response.json())


@server.tool(
    name="count_stock", description="Count a supply.", annotations=ToolAnnotations(read_only_hint=True)
)
async def counting(item: str) -> Stock:
    return await service("GET", "/stock", params={"item": item})


@server.tool(
    name="take_stock", description="Take a supply.", annotations=ToolAnnotations(read_only_hint=False)
)
async def taking(item: str, count: Annotated[int, Field(ge=1)]) -> Stock:
    return await service("POST", "/stock/take", json={"item": item, "count": count})


# %%
# exercise: delegate
from typing import Literal

from google.protobuf.json_format import MessageToDict
from pydantic import create_model

BLOCKING = ClientFactory(ClientConfig(httpx_client=lab.async_http, streaming=False))


async def choose(message, cards):
    shape = create_model("Choice", agent=(Literal[tuple(cards)] | None, ...))
    listed = json.dumps([MessageToDict(card) for card in cards.values()])
    messages = [
        {"role": "system", "content": f"Who should do this? {listed}"},
        {"role": "user", "content": message},
    ]
    completion = await lab.async_llm.chat.completions.parse(
        model=lab.model, messages=messages, response_format=shape
    )
    return cards.get(completion.choices[0].message.parsed.agent)


async def delegate(body, cards):
    card = cards[body["agent"]] if "task_id" in body else await choose(body["message"], cards)
    if not card:
        return {"state": "no-agent", "agent": None, "task_id": None, "reply": ""}
    message = new_text_message(body["message"], task_id=body.get("task_id"), role=Role.ROLE_USER)
    [response] = [
        one async for one in BLOCKING.create(card).send_message(SendMessageRequest(message=message))
    ]
    task = response.task
    state = state_of(task) if state_of(task) in ("completed", "input-required") else "failed"
    texts = (
        map(get_artifact_text, task.artifacts)
        if state == "completed"
        else [get_message_text(task.status.message)]
    )
    return {"state": state, "agent": card.name, "task_id": task.id, "reply": " ".join(texts)}


# %%
# exercise: combine
async def tools_of(server):
    try:
        async with connect(server) as client:
            return await list_tools(client)
    except Exception:
        return None


async def call_on(server, name, arguments):
    try:
        async with connect(server) as client:
            return await run_tool(client, name, arguments)
    except Exception:
        return f"ERROR: {server} is down"


async def combine(message, servers):
    async with asyncio.TaskGroup() as group:
        asked = {server: group.create_task(tools_of(server)) for server in servers}
    down = [server for server in servers if asked[server].result() is None]
    if len(down) == len(servers):
        return {"down": down, "error": "no server answers"}, 503
    runners, tools = {}, []
    for server in servers:
        for tool in asked[server].result() or []:
            own = tool["function"]["name"]
            tool["function"]["name"] = server + "__" + own.replace(".", "_")
            runners[tool["function"]["name"]] = partial(call_on, server, own)
            tools.append(tool)

    async def run(name, arguments):
        return await runners[name](arguments) if name in runners else "ERROR: no such tool"

    return {"reply": await answer(message, tools, run), "down": down}
