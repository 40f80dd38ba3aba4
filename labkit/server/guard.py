"""Keep out other users of the machine and web pages open in the student's browser."""

import secrets

from starlette.datastructures import URL, Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from labkit.editions import say
from labkit.server.replies import Reply, refusal

LOOPBACK = ("127.0.0.1", "localhost", "::1")


class Guard:
    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self.app = app
        self.token = token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refused = self._refusal(Headers(scope=scope))
        await (refused.response() if refused else self.app)(scope, receive, send)

    def _refusal(self, headers: Headers) -> Reply | None:
        host = headers.get("host", "")
        if not _is_loopback(host):
            return refusal(403, say("server.foreign_host"))
        if headers.get("origin", f"http://{host}") != f"http://{host}":
            return refusal(403, say("server.foreign_origin"))
        given = headers.get("authorization", "").removeprefix("Bearer ")
        if self.token and not secrets.compare_digest(given.encode(), self.token.encode()):
            return refusal(401, say("server.no_token"))
        return None


def _is_loopback(host: str) -> bool:
    try:
        return "@" not in host and URL(f"//{host}").hostname in LOOPBACK
    except ValueError:
        return False
