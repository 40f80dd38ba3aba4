"""The board's two views over HTTP. A page is an empty frame; only its key opens what goes in it."""

import secrets
import time
from typing import Any

from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from grader.classroom import tokens
from grader.classroom.board import LONG_MINUTES, Board, environment
from grader.classroom.outlines import Outline, outline
from grader.classroom.refusal import Refusal
from grader.classroom.state import Classroom, bearer

VIEWS = ("board", "projector")
_HEADERS = {
    "cache-control": "no-store",
    "referrer-policy": "no-referrer",
    "x-content-type-options": "nosniff",
}


class Pages:
    def __init__(self, room: Classroom) -> None:
        self._room = room
        # One for each view, so that the computer at the lectern never holds the key to the names.
        self._keys = {view: secrets.token_urlsafe(24) for view in VIEWS}

    def link(self, view: str) -> str:
        """The key is a fragment, which a browser sends to nobody, and which the page takes out of sight."""
        return f"{view}#{self._keys[view]}"

    def routes(self) -> list[Route]:
        return [
            Route(path, endpoint)
            for view in VIEWS
            for path, endpoint in ((f"/{view}", self._frame), (f"/{view}/data", self._data))
        ]

    async def _frame(self, request: Request) -> Response:
        nonce = secrets.token_urlsafe(16)
        policy = (
            f"default-src 'none'; script-src 'nonce-{nonce}'; style-src 'nonce-{nonce}'; connect-src 'self'; "
            "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
        )
        page = self._render("frame.html", view=_view(request), nonce=nonce)
        return HTMLResponse(page, headers=_HEADERS | {"content-security-policy": policy})

    async def _data(self, request: Request) -> Response:
        room, view = self._room, _view(request)
        if not secrets.compare_digest(bearer(request).encode(), self._keys[view].encode()):
            raise Refusal(401, "not_instructor")
        labs = room.progress.labs()
        asked = request.query_params.get("lab")
        lab = asked if asked in labs else next(iter(labs), "")
        spent = room.budgets.today()
        shape = outline(room.course, lab) or Outline([], set(), set())
        board = Board(lab, shape, tokens.names(room.db), room.progress, spent)
        page = self._render(
            f"{view}.html",
            board=board,
            failures=board.failures(is_projected=view == "projector"),
            labs=sorted(labs),
            relay=room.relay,
            spent=sum(one.tokens for one in spent.values()),
            unmetered=sum(one.unmetered for one in spent.values()),
            run_out={one for one, day in room.budgets.refused.items() if day == room.budgets.day()},
            projector=self.link("projector"),
            now=time.time(),
            long_minutes=LONG_MINUTES,
        )
        return HTMLResponse(page, headers=_HEADERS | {"content-security-policy": "default-src 'none'"})

    def _render(self, template: str, **values: Any) -> str:
        return environment(self._room.course.lang).get_template(template).render(**values)


def _view(request: Request) -> str:
    return str(request.scope["path"].split("/")[1])
