"""Keep out other users of the machine and web pages open in the student's browser."""

import secrets
from collections.abc import Collection

from starlette.datastructures import URL, Headers
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Receive, Scope, Send

from labkit.base import i18n
from labkit.server.login_links import LoginLinks
from labkit.server.replies import Reply, refusal

LOOPBACK = ("127.0.0.1", "localhost", "::1")


class Guard:
    def __init__(
        self, app: ASGIApp, token: str | None, tickets: LoginLinks, open_paths: Collection[str]
    ) -> None:
        self.app = app
        self.token = token
        self.tickets = tickets
        self.open_paths = open_paths

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = HTTPConnection(scope)
        instead = self._refusal(scope["method"], request.headers) or self._unknown_caller(request)
        await (instead.response() if instead else self.app)(scope, receive, send)

    def _refusal(self, method: str, headers: Headers) -> Reply | None:
        host = headers.get("host", "")
        if not _is_loopback(host):
            return refusal(403, i18n.text("server.foreign_host"))
        if _is_from_another_page(method, headers, f"http://{host}"):
            return refusal(403, i18n.text("server.foreign_origin"))
        if _may_be_a_form(method, headers):
            return refusal(403, i18n.text("live.foreign_form"))
        return None

    def _unknown_caller(self, request: HTTPConnection) -> Reply | None:
        given = request.headers.get("authorization", "").removeprefix("Bearer ")
        if not self.token or request.scope["path"] in self.open_paths:
            return None
        if secrets.compare_digest(given.encode(), self.token.encode()):
            return None
        if welcome := self.tickets.redeem(request):
            return welcome
        if self.tickets.admit(request):
            return None
        in_browser = "ticket" in request.query_params or "sec-fetch-site" in request.headers
        return refusal(401, i18n.text("server.stale_ticket" if in_browser else "server.no_token"))


def _is_from_another_page(method: str, headers: Headers, own: str) -> bool:
    if headers.get("origin", own) != own:
        return True
    # A link may open one of the kit's pages. No GET route calls a model.
    if method == "GET" and headers.get("sec-fetch-dest") == "document":
        return False
    if site := headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    return method != "GET" and not headers.get("referer", f"{own}/").startswith(f"{own}/")


def _may_be_a_form(method: str, headers: Headers) -> bool:
    """An old browser posts a form without saying from where; it cannot label one as JSON. curl is let be."""
    if method in ("GET", "HEAD") or "origin" in headers or "sec-fetch-site" in headers:
        return False
    is_json = headers.get("content-type", "").lower().startswith("application/json")
    return headers.get("user-agent", "").startswith("Mozilla/") and not is_json


def _is_loopback(host: str) -> bool:
    try:
        return "@" not in host and URL(f"//{host}").hostname in LOOPBACK
    except ValueError:
        return False
