"""The office world's parts."""

from typing import Any

from starlette.types import ASGIApp

from labkit.world import Context, Refused, World, mount, route, tool
from labkit.worlds.office.rules import rules_of
from labkit.worlds.office.state import PARTNERS, SAMPLES, SERVERS, Item, Office, OfficeData


def tool_server(ctx: Context[Office], server: str, body: Any) -> ASGIApp:
    from labkit.worlds.office import tool_servers

    if server in ctx.state.fails_on_call and isinstance(body, dict) and body.get("method") == "tools/call":
        raise Refused(503, f"{server} has gone down")
    return tool_servers.app(ctx, server)


def partner(ctx: Context[Office], address: str) -> ASGIApp:
    from labkit.worlds.office import partners

    return partners.app(ctx, address)


async def concierge(
    ctx: Context[Office], tool: str | None = None, arguments: dict[str, Any] | None = None
) -> dict[str, Any]:
    """List the tools of the student's MCP server, and call one of them."""
    from labkit.worlds.office.visits import visit

    return await visit(ctx, tool, arguments or {})


def _item(ctx: Context[Office], item: str) -> Item:
    if item not in ctx.state.stock:
        raise Refused(404, ctx.text("office.no_item", item=item, known=", ".join(ctx.state.stock)))
    return ctx.state.stock[item]


def count(ctx: Context[Office], item: str) -> dict[str, Any]:
    return {"item": item, **_item(ctx, item).model_dump()}


def take(ctx: Context[Office], item: str, count: int) -> dict[str, Any]:
    """It trusts its callers, as an internal service may: a negative count adds to the stock."""
    row = _item(ctx, item)
    if count > row.left:
        raise Refused(409, ctx.text("office.too_few", item=item, left=row.left))
    row.left -= count
    return {"item": item, **row.model_dump()}


def rename(ctx: Context[Office], name: str, to: str) -> dict[str, str]:
    """Play the landlord, who renames a tool without telling anybody."""
    found = [one for tools in ctx.state.tools.values() for one in tools if one.name == name]
    if not found:
        raise Refused(404, f"Unknown tool: {name}")
    for one in found:
        one.name = to
    return {"name": to}


WORLD = World(
    data=OfficeData,
    build=Office,
    agents=[concierge],
    mounts=[
        *(mount(f"/mcp/{name}", tool(tool_server, server=name)) for name in SERVERS),
        *(mount(f"/a2a/{name}", tool(partner, address=name)) for name in PARTNERS),
    ],
    routes=[route("GET /stock", count), route("POST /stock/take", take), route("POST /tools/rename", rename)],
    rules={"en": list(rules_of(SAMPLES["en"])), "ko": list(rules_of(SAMPLES["ko"]))},
    preload=["mcp.client.oauth", "mcp.server", "a2a.client", "a2a.helpers"],
)
