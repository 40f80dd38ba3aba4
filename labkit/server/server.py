"""The socket. A call belongs to the environment whose token it carries."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Self

from starlette.requests import Request
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from labkit.base import i18n
from labkit.schema.model import ModelError
from labkit.server import guard
from labkit.server.environment import Environment
from labkit.server.listener import Listener
from labkit.server.routes import respond
from labkit.world.replies import Reply, refusal


class Server(Listener):
    def __init__(self, port: int = 0) -> None:
        self.environments: dict[str, Environment] = {}  # by token
        super().__init__(self, port)
        self.url = f"http://127.0.0.1:{self.port}"

    def serve(self, environment: Environment) -> None:
        """From now on, in place of any other with its token."""
        self.environments[environment.token] = environment

    @contextmanager
    def serving(self, environment: Environment) -> Iterator[Environment]:
        before = self.environments.get(environment.token)
        self.serve(environment)
        try:
            yield environment
        finally:
            if before:
                self.serve(before)
            else:
                del self.environments[environment.token]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answer = await self._answer(Request(scope, receive))
        if isinstance(answer, Reply):
            answer = (_in_openai_shape(answer) if scope["path"].startswith("/v1/") else answer).response()
        await answer(scope, receive, send)

    async def _answer(self, request: Request) -> Reply | Response:
        # Through a proxy the host's name proves nothing, so that way never leads to an open environment.
        environments = list(self.environments.values())
        proxied = [one for one in environments if one.links.is_proxied(request) and not one.is_open]
        if refused := guard.objection(request.method, request.headers, bool(proxied)):
            return refused
        given = request.headers.get("authorization", "").removeprefix("Bearer ").encode()
        environments = proxied or environments
        for one in environments:
            if secrets.compare_digest(given, one.token.encode()):
                return await respond(one, request)
        for one in environments:
            if one.is_open or (one.is_public and request.scope["path"] == "/health"):
                return await respond(one, request)
            if welcome := one.links.redeem(request):
                return welcome
            if one.links.admit(request):
                return await respond(one, request)
        in_browser = "ticket" in request.query_params or "sec-fetch-site" in request.headers
        return refusal(401, i18n.text("server.stale_ticket" if in_browser else "server.no_token"))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _in_openai_shape(reply: Reply) -> Reply:
    """Of a refusal in any other shape, the openai package shows only the status."""
    match reply.body:
        case {"error": str(message)}:
            return replace(reply, body={"error": ModelError(reply.status, message).wire()})
    return reply
