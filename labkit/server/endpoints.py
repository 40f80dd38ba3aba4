"""What every route needs: the call's JSON, the request that it belongs to, and an end when the caller hangs up."""

import asyncio
from collections.abc import Coroutine, Iterator
from contextlib import contextmanager
from typing import Any

from starlette.requests import Request
from starlette.responses import Response

from labkit.base import i18n
from labkit.base.files import MB, json_or_text
from labkit.server.clients import CONTEXT_HEADER
from labkit.server.environment import Environment
from labkit.server.webhooks import MAX_BODY
from labkit.world.replies import DROPPED, Refused, Reply
from labkit.world.request import RequestContext


async def read_body(request: Request) -> Any:
    return json_or_text(data) if (data := await read_bytes(request)) else None


async def read_bytes(request: Request) -> bytes:
    too_big = Refused(413, i18n.text("server.too_big", limit=MAX_BODY // MB))
    declared = request.headers.get("content-length", "")
    if declared.isdecimal() and int(declared) > MAX_BODY:
        raise too_big
    data = bytearray()
    async for chunk in request.stream():
        data += chunk
        if len(data) > MAX_BODY:
            raise too_big
    return bytes(data)


def own_url(request: Request) -> str:
    """From the socket, since a caller may write any port in its Host header."""
    return f"http://127.0.0.1:{request.scope['server'][1]}"


def joined(environment: Environment, request: Request, *, is_new: bool = False) -> RequestContext | None:
    # A page left open in the browser must not wander into a check that happens to be running.
    if "sec-fetch-site" in request.headers:
        return None
    return environment.request_of(request.headers.get(CONTEXT_HEADER), is_new=is_new)


@contextmanager
def context_for(
    environment: Environment, request: Request, *, is_new: bool = False, may_guess: bool = True
) -> Iterator[RequestContext]:
    """The request that this call joins, or else one of its own. Without `may_guess`, only its tag counts."""
    can_join = may_guess or CONTEXT_HEADER in request.headers
    if can_join and (context := joined(environment, request, is_new=is_new)):
        yield context
    else:
        with environment.open(environment.options, environment.states, is_joinable=is_new) as context:
            yield context


async def while_wanted(
    environment: Environment,
    context: RequestContext,
    request: Request,
    work: Coroutine[Any, Any, Reply | Response],
) -> Reply | Response:
    async def hung_up() -> None:
        await request.receive()

    task, gone = asyncio.create_task(work), asyncio.create_task(hung_up())
    # A call that joined by a guess may be another request's, and must not end with this one.
    if CONTEXT_HEADER in request.headers or environment.is_exclusive:
        context.tasks.add(task)
    try:
        await asyncio.wait((task, gone), return_when=asyncio.FIRST_COMPLETED)
        return task.result() if task.done() and not task.cancelled() else Reply(DROPPED, None)
    finally:
        context.tasks.discard(task)
        task.cancel()
        gone.cancel()
