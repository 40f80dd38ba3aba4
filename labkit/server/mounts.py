"""Serve an ASGI app that a world mounts. Each call is traced and given its fault, as an agent's is."""

import asyncio
from typing import Any

from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from labkit.base import i18n
from labkit.schema.trace import Call
from labkit.server import asgi
from labkit.server.agents import as_agent, reported
from labkit.server.bodies import shown_body
from labkit.server.endpoints import context_for, own_url, read_bytes, while_wanted
from labkit.server.environment import Environment
from labkit.server.webhooks import MAX_BODY
from labkit.world import Context, Refused, Reply, mistakes
from labkit.world.definition import Mount
from labkit.world.registry import LoadedWorld
from labkit.world.request import RequestContext


async def serve(environment: Environment, request: Request, world: LoadedWorld, mount: Mount) -> Response:
    if missing := world.definition.missing_packages():
        raise Refused(501, i18n.text("server.not_installed", path=mount.path, packages=", ".join(missing)))
    return _MountedCall(environment, request, world, mount, await read_bytes(request))


class _MountedCall(Response):
    """A stream goes out as it comes. Its end is held back until the trace has the whole call."""

    def __init__(
        self, environment: Environment, request: Request, world: LoadedWorld, mount: Mount, body: bytes
    ) -> None:
        self._environment, self._request, self._world, self._mount = environment, request, world, mount
        self._body = body
        self._held: list[Message] = []
        self._has_begun = False

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        with i18n.language(self._environment.lang):
            try:
                with context_for(self._environment, self._request) as context:
                    work = self._traced(context, send)
                    reply = await while_wanted(self._environment, context, self._request, work)
            except Refused as refused:
                reply = refused.reply
        if reply is self:
            await self._flush(send)
        elif isinstance(reply, Reply) and not self._has_begun:
            await reply.response()(scope, receive, send)

    async def _traced(self, context: RequestContext, send: Send) -> Reply | Response:
        request, mount = self._request, self._mount
        shown = asgi.shown_request(
            request.method, request.url.path.removeprefix(mount.path) or "/", self._body
        )

        async def run(ctx: Context[Any]) -> Reply | Response:
            assert ctx.call
            try:
                app = await ctx.value_of(mount.function, {"body": shown if self._body else None})
                await self._run(app, ctx.call, send)
            except Refused as refused:
                return refused.reply.noted(ctx.call)
            except Exception as problem:
                raise mistakes.raised(problem, self._world.source) from None
            return self

        async def answer(call: Call) -> Reply | Response:
            ctx = Context[Any](context, self._world, call, request.headers, own_url(request))
            return await reported(ctx, run(ctx))

        return await as_agent(context, mount.name, shown, answer)

    async def _run(self, app: ASGIApp, call: Call, send: Send) -> None:
        incoming: asyncio.Queue[Message] = asyncio.Queue()
        incoming.put_nowait({"type": "http.request", "body": self._body})
        kept, kind = bytearray(), ""

        async def keep(message: Message) -> None:
            nonlocal kind
            self._held.append(message)
            if message["type"] == "http.response.start":
                call.status = int(message["status"])
                kind = Headers(raw=list(message.get("headers", []))).get("content-type", "")
                return
            kept.extend(message.get("body", b"")[: MAX_BODY - len(kept)])
            call.response = shown_body(kind, bytes(kept))
            if message.get("more_body"):
                await self._flush(send)

        scope = {**self._request.scope, "root_path": self._mount.path}
        if scope["path"] == self._mount.path:
            scope["path"] += "/"  # or the app would answer with a redirect
        async with asgi.started(app) as running:
            await running(scope, incoming.get, keep)

    async def _flush(self, send: Send) -> None:
        held, self._held, self._has_begun = self._held, [], True
        for message in held:
            await send(message)
