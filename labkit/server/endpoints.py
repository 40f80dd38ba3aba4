"""What every route needs: the request's JSON, its scene, and an end when the caller hangs up."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine
from typing import TYPE_CHECKING, Any

from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from labkit import worlds
from labkit.base import i18n
from labkit.base.errors import suggest
from labkit.base.files import MB, json_or_text
from labkit.server.context import CONTEXT_HEADER, Scene
from labkit.server.jobs import Emit
from labkit.server.replies import DROPPED, Refused, Reply
from labkit.server.webhooks import MAX_BODY, Invocation, Outcome

if TYPE_CHECKING:
    from labkit.server.environment import Kit

Serve = Callable[[Scene, Request, Any], Coroutine[Any, Any, Reply | Response]]


def endpoint(
    kit: "Kit", serve: Serve, alone: Callable[[Request], bool] = lambda request: False
) -> Callable[[Request], Awaitable[Response]]:
    """A route that calls `serve(scene, request, body)`. `alone` says that a request starts the student's code."""

    async def route(request: Request) -> Response:
        try:
            body = await read_body(request)
            tag = request.headers.get(CONTEXT_HEADER)
            with kit.join(tag, alone=alone(request)) as scene:
                # A call that joined by a guess may be another request's, and must not end with this one.
                ends_with = scene.tasks if tag or kit.staging else set()
                reply = await _while_wanted(ends_with, request, serve(scene, request, body))
        except Refused as refused:
            reply = refused.reply
        except ClientDisconnect:
            reply = Reply(DROPPED, None)
        return reply.response() if isinstance(reply, Reply) else reply

    return route


async def read_body(request: Request) -> Any:
    too_big = Refused(413, i18n.text("server.too_big", limit=MAX_BODY // MB))
    declared = request.headers.get("content-length", "")
    if declared.isdecimal() and int(declared) > MAX_BODY:
        raise too_big
    data = bytearray()
    async for chunk in request.stream():
        data += chunk
        if len(data) > MAX_BODY:
            raise too_big
    return json_or_text(bytes(data)) if data else None


async def invoke(kit: "Kit", scene: Scene, name: str, body: Any, emit: Emit | None = None) -> Outcome:
    """Call the student's function `name`, and keep its crash and prints with the scene."""
    scene.webhooks.add(name)
    if name not in kit.handlers.names():
        fix = suggest(name, [*kit.handlers.names(), *worlds.agents()])
        raise Refused(404, i18n.text("server.no_webhook", scene.lang, name=name, fix=fix).strip())
    outcome = await kit.handlers.handle(Invocation(name, body, scene.id, scene.timeout), emit)
    # A webhook may call another; the first crash is the cause.
    if scene.outcome is None or scene.outcome.crash is None:
        scene.outcome = outcome
    return outcome


async def _while_wanted(
    tasks: set[asyncio.Task[Any]], request: Request, work: Coroutine[Any, Any, Reply | Response]
) -> Reply | Response:
    async def hung_up() -> None:
        await request.receive()

    task, gone = asyncio.create_task(work), asyncio.create_task(hung_up())
    tasks.add(task)
    try:
        await asyncio.wait((task, gone), return_when=asyncio.FIRST_COMPLETED)
        return task.result() if task.done() and not task.cancelled() else Reply(DROPPED, None)
    finally:
        tasks.discard(task)
        task.cancel()
        gone.cancel()
