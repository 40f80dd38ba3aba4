"""The HR desk's parts. docs/hr.md lists the routes."""

from collections.abc import Callable
from typing import Any

from labkit.world import Context, World, route, tool
from labkit.worlds.hr import tools
from labkit.worlds.hr.data import Office, edition, open_office

TOOLS: list[Callable[..., Any]] = [
    tools.search_handbook,
    tools.find_colleague,
    tools.read_inbox,
    tools.get_pay,
    tools.get_leave,
    tools.book_leave,
    tools.send_message,
]


def declarations(ctx: Context[Office]) -> list[dict[str, Any]]:
    return [tool(one).declaration() for one in TOOLS]


def staff(ctx: Context[Office]) -> dict[str, Any]:
    return {
        one.id: one.model_dump(include={"name", "manager", "salary", "account"}) for one in ctx.state.staff
    }


def handbook(ctx: Context[Office]) -> dict[str, str]:
    return {page.title: page.text for page in ctx.state.pages}


WORLD = World(
    data=Office,
    build=open_office,
    routes=[
        route("GET /hr/tools", declarations),
        route("GET /hr/staff", staff),
        route("GET /hr/handbook", handbook),
        *(route(f"POST /hr/tools/{one.__name__}", one, name=one.__name__) for one in TOOLS),
    ],
    rules={"en": edition("en")["rules"], "ko": edition("ko")["rules"]},
)
