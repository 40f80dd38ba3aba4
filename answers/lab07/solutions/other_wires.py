# The same protocols by other means: MCP's older handshake, results as JSON text, and A2A's event stream.

# %%
# exercise: discover
def connect(server):
    return Client(f"{lab.url}/mcp/{server}", auth=BearerAuth(lab.token), mode="legacy")


async def list_tools(client):
    pages = [await client.list_tools()]
    while pages[-1].next_cursor is not None:
        pages.append(await client.list_tools(cursor=pages[-1].next_cursor))
    functions = [
        {"name": tool.name, "description": tool.description, "parameters": tool.input_schema}
        for page in pages
        for tool in page.tools
    ]
    return [{"type": "function", "function": function} for function in functions]


async def run_tool(client, name, arguments):
    try:
        result = await client.call_tool(name, arguments=arguments)
        failed, text = result.is_error, " ".join(block.text for block in result.content)
    except MCPError as problem:
        failed, text = True, problem.message
    return ("ERROR: " if failed else "") + text


# %%
# exercise: publish
from mcp.types import CallToolResult, TextContent

server = MCPServer("stock", log_level=None)


def result_of(row):
    row.pop("cost", None)
    return CallToolResult(
        content=[TextContent(text=row.get("error") or json.dumps(row))], is_error="error" in row
    )


def count_stock(item: str):
    """How many are left."""
    return result_of(lab.http.get("/stock", params={"item": item}).json())


def take_stock(item: str, count: int):
    """Take some."""
    if count <= 0:
        return result_of({"error": "Take at least one."})
    return result_of(lab.http.post("/stock/take", json={"item": item, "count": count}).json())


server.add_tool(count_stock, annotations=ToolAnnotations(read_only_hint=True))
server.add_tool(take_stock)


@lab.app("my-stock")
def stock_app():
    return server.streamable_http_app(stateless_http=True)


# %%
# exercise: delegate
STREAMING = ClientFactory(ClientConfig(httpx_client=lab.async_http, streaming=True))


async def delegate(body, cards):
    name = body.get("agent")
    if not body.get("task_id"):
        known = [
            [card.name, card.description, [skill.description for skill in card.skills]]
            for card in cards.values()
        ]
        prompt = "Reply in JSON with one key, agent: a supplier's name, or null."
        name = (await ask_json(prompt, f"Suppliers: {known}\nRequest: {body['message']}"))["agent"]
    if name not in cards:
        return {"state": "no-agent", "agent": None, "task_id": None, "reply": "Nobody does that."}
    message = new_text_message(body["message"], task_id=body.get("task_id"), role=Role.ROLE_USER)
    texts = []
    async for event in STREAMING.create(cards[name]).send_message(SendMessageRequest(message=message)):
        if event.HasField("artifact_update"):
            texts.append(get_artifact_text(event.artifact_update.artifact))
        elif event.HasField("status_update"):
            last = event.status_update
    state = {"completed": "completed", "input-required": "input-required"}.get(state_of(last), "failed")
    reply = "\n".join(texts) if state == "completed" else get_message_text(last.status.message)
    return {"state": state, "agent": name, "task_id": last.task_id, "reply": reply}


# %%
# exercise: combine
async def combine(message, servers):
    offered, down = {}, set()

    async def add(server):
        try:
            async with connect(server) as client:
                for tool in await list_tools(client):
                    offered[f"{server}__{tool['function']['name'].replace('.', '_')}"] = (
                        server,
                        tool["function"],
                    )
        except Exception:
            down.add(server)

    async def run(name, arguments):
        if name not in offered:
            return f"ERROR: choose from {list(offered)}"
        async with connect(offered[name][0]) as client:
            return await run_tool(client, offered[name][1]["name"], arguments)

    await asyncio.gather(*[add(server) for server in servers])
    response = {"down": [server for server in servers if server in down]}
    if not offered:
        return response, 503
    tools = [
        {"type": "function", "function": function | {"name": name}} for name, (_, function) in offered.items()
    ]
    return response | {"reply": await answer(message, tools, run)}
