"""Call the student's MCP server with the official client, and report what a stranger sees of it."""

import json
import ssl
from contextlib import suppress
from typing import Any

import httpx2
from mcp import Client, MCPError, types
from mcp.client.streamable_http import streamable_http_client

from labkit.world import Context, Refused

APP = "my-stock"
MAX_PAGES = 20


async def visit(ctx: Context[Any], tool: str | None, arguments: dict[str, Any]) -> dict[str, Any]:
    url, headers = ctx.app(APP)
    # Plain HTTP on loopback needs no certificates, and no proxy may capture it. The kit keeps the time.
    plain = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    try:
        async with (
            httpx2.AsyncClient(headers=headers, trust_env=False, verify=plain, timeout=None) as http,
            # The check of a result against its schema would run the student's patterns in the kit's process.
            Client(
                streamable_http_client(f"{url}/mcp", http_client=http), validate_tool_results=False
            ) as client,
        ):
            listed = await _tools(client)
            seen = {
                "tools": {one.name: _described(one) for one in listed},
                "undescribed": [one.name for one in listed if not (one.description or "").strip()],
            }
            return seen | (await _call(client, tool, arguments) if tool else {})
    except Exception as problem:
        cause: BaseException = problem
        while isinstance(cause, ExceptionGroup):
            cause = cause.exceptions[0]
        raise Refused(502, ctx.text("office.no_visit", url=f"{url}/mcp", cause=str(cause)[:300])) from None


async def _tools(client: Client) -> list[types.Tool]:
    tools, cursor = [], None
    for _ in range(MAX_PAGES):
        page = await client.list_tools(cursor=cursor)
        tools += page.tools
        if (cursor := page.next_cursor) is None:
            break
    return tools


def _described(tool: types.Tool) -> dict[str, Any]:
    return {
        "description": tool.description,
        "types": {name: one.get("type") for name, one in tool.input_schema.get("properties", {}).items()},
        "required": sorted(tool.input_schema.get("required", [])),
        "read_only": bool(tool.annotations and tool.annotations.read_only_hint),
    }


async def _call(client: Client, tool: str, arguments: dict[str, Any]) -> dict[str, Any]:
    try:
        result = await client.call_tool(tool, arguments)
    except MCPError as problem:
        return {"protocol_error": str(problem)}
    text = "\n".join(block.text for block in result.content if isinstance(block, types.TextContent))
    data = result.structured_content
    with suppress(ValueError, RecursionError):
        data = json.loads(text)
    return {"is_error": result.is_error, "text": text, "data": data}
