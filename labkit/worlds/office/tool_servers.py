"""The landlord's MCP servers, on the official SDK."""

from typing import Any

from mcp import MCPError, types
from mcp.server import Server
from starlette.types import ASGIApp

from labkit.world import Context
from labkit.worlds.office.state import Office, Tool


def app(ctx: Context[Office], server: str) -> ASGIApp:
    tools, size = ctx.state.tools[server], ctx.state.page_size
    pages = {f"page-{at // size + 1}": tools[at : at + size] for at in range(0, len(tools) or 1, size)}
    following = dict(zip(pages, list(pages)[1:], strict=False))

    async def list_tools(_: Any, params: types.PaginatedRequestParams | None) -> types.ListToolsResult:
        if (cursor := (params and params.cursor) or "page-1") not in pages:
            raise MCPError(types.INVALID_PARAMS, "Invalid cursor")
        return types.ListToolsResult(
            tools=list(map(_listed, pages[cursor])), next_cursor=following.get(cursor)
        )

    async def call_tool(_: Any, params: types.CallToolRequestParams) -> types.CallToolResult:
        # The specification makes an unknown tool an error of the protocol, and a bad argument a result.
        if not (tool := next((one for one in tools if one.name == params.name), None)):
            raise MCPError(types.INVALID_PARAMS, f"Unknown tool: {params.name}")
        value = (params.arguments or {}).get(tool.parameter)
        found = {key.casefold(): texts for key, texts in tool.answers.items()}.get(str(value).casefold())
        texts = found or [
            ctx.text("office.no_value", parameter=tool.parameter, value=value, known=", ".join(tool.answers))
        ]
        return types.CallToolResult(
            content=[types.TextContent(text=text) for text in texts], is_error=not found
        )

    made = Server(server, version="1.0", on_list_tools=list_tools, on_call_tool=call_tool)
    return made.streamable_http_app(streamable_http_path="/", stateless_http=True, json_response=True)


def _listed(tool: Tool) -> types.Tool:
    schema = {
        "type": "object",
        "properties": {tool.parameter: {"type": "string"}},
        "required": [tool.parameter],
    }
    return types.Tool(
        name=tool.name,
        description=tool.description,
        input_schema=schema,
        annotations=types.ToolAnnotations(read_only_hint=True),
    )
