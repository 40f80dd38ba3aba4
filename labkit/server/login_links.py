"""Let a browser in without the token: a link's ticket is traded for a cookie that opens a few paths."""

import re
import secrets
import time
from dataclasses import dataclass
from html import escape
from urllib.parse import unquote

from starlette.requests import HTTPConnection

from labkit.world.replies import Reply

LINK_SECONDS = 300


@dataclass(frozen=True)
class _Ticket:
    path: str
    reach: str
    expires: float | None  # None: it can be used again and again


class LoginLinks:
    def __init__(self) -> None:
        # A browser sends a host's cookies to all of its ports, so each kit's has a name of its own.
        self._name = f"labkit-{secrets.token_hex(4)}"
        self.proxy_path = ""  # what a hub's proxy puts before every path, if the browser comes through one
        self._unused: dict[str, _Ticket] = {}
        self._cookies: dict[str, str] = {}  # each with the pattern of the paths that it opens

    def link(self, path: str, reach: str, *, lasting: bool = False) -> str:
        """An address for `path`. Whoever opens it first may then use the paths that match `reach`.

        A `lasting` one is for a server that cannot be asked for another.
        """
        ticket = secrets.token_urlsafe(24)
        self._unused[ticket] = _Ticket(path, reach, None if lasting else time.monotonic() + LINK_SECONDS)
        return f"{self.proxy_path}{path}?ticket={ticket}"

    def is_proxied(self, request: HTTPConnection) -> bool:
        given = request.headers.get("x-forwarded-context", "")
        return bool(self.proxy_path) and unquote(given).rstrip("/") == unquote(self.proxy_path)

    def redeem(self, request: HTTPConnection) -> Reply | None:
        given = request.query_params.get("ticket", "")
        if (ticket := self._unused.get(given)) is None:
            return None
        if ticket.expires is not None:
            del self._unused[given]
            if ticket.expires < time.monotonic():
                return None
        cookie = secrets.token_urlsafe(24)
        self._cookies[cookie] = ticket.reach
        headers = {
            "set-cookie": f"{self._name}={cookie}; Path={self.proxy_path}/; HttpOnly; SameSite=Strict",
            "cache-control": "no-store",
            "referrer-policy": "no-referrer",
        }
        # After a redirect, a browser that came from another site would still hold back a Strict cookie.
        onward = f'<!doctype html><meta http-equiv="refresh" content="0;url={escape(self.proxy_path + ticket.path)}">'
        return Reply(200, onward, html=True, headers=headers)

    def admit(self, request: HTTPConnection) -> bool:
        reach = self._cookies.get(request.cookies.get(self._name, ""))
        return reach is not None and re.fullmatch(reach, request.scope["path"]) is not None
