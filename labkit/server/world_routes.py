"""Serve one of a world's own routes."""

import asyncio
from contextlib import ExitStack
from dataclasses import replace
from typing import Any

from starlette.requests import Request
from starlette.responses import Response

from labkit.server.agents import run_reported
from labkit.server.endpoints import context_for, own_url, read_body, while_wanted
from labkit.server.environment import Environment
from labkit.world import Context, Reply
from labkit.world.definition import Route
from labkit.world.registry import LoadedWorld


async def serve(
    environment: Environment, request: Request, world: LoadedWorld, route: Route, in_path: dict[str, str]
) -> Reply | Response:
    body, query = await read_body(request), dict(request.query_params)
    given = {**query, **(body if isinstance(body, dict) else {}), **in_path, "body": body}
    is_new, is_detached = route.kind == "app" and route.method != "GET", route.kind == "detached"

    async def traced() -> Reply | Response:
        shown = (query or None) if body is None else body
        name = route.name or f"{route.method} {request.url.path[:80]}"
        with context.trace.record("data", name, shown) as call:
            return await run_reported(replace(ctx, call=call), route.function, given)

    with ExitStack() as stack:
        context = stack.enter_context(
            context_for(environment, request, is_new=is_new, may_guess=not is_detached)
        )
        ctx = Context[Any](context, world, headers=request.headers, url=own_url(request))
        work = traced() if route.kind == "data" else run_reported(ctx, route.function, given)
        try:
            return await (work if is_detached else while_wanted(environment, context, request, work))
        finally:
            if ctx.started:
                kept = stack.pop_all()
                asyncio.gather(*ctx.started, return_exceptions=True).add_done_callback(lambda _: kept.close())
