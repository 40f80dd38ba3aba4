"""The class server's routes."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import TypeVar

from pydantic import BaseModel, ValidationError
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from grader.classroom.outlines import outline
from grader.classroom.pages import Pages
from grader.classroom.refusal import Refusal
from grader.classroom.shares import RateLimit
from grader.classroom.state import Classroom
from grader.classroom.vetting import CHAT, RESPONSES
from labkit.base import i18n
from labkit.base.files import MB
from labkit.schema.classroom import Check, Join, Welcome

M = TypeVar("M", bound=BaseModel)

MAX_CALL, MAX_REPORT = MB, MB // 16
BODY_SECONDS = 30
REPORTS_A_MINUTE = 120


class ClassServer:
    """An ASGI app."""

    def __init__(self, room: Classroom, is_behind_proxy: bool = False) -> None:
        self.room, self.pages = room, Pages(room)
        self._lang = room.course.lang
        self._is_behind_proxy = is_behind_proxy
        self._calls, self._reports = RateLimit(room.limits.rate), RateLimit(REPORTS_A_MINUTE)
        routes = [
            *(Route(f"/v1/{api}", _Relayed(self, api), methods=["POST"]) for api in (CHAT, RESPONSES)),
            Route("/v1/models", self._models),
            Route("/class/join", self._join, methods=["POST"]),
            Route("/class/checks", self._check, methods=["POST"]),
            Route("/", self._home),
            *self.pages.routes(),
        ]
        handled = (Refusal, HTTPException, ClientDisconnect, sqlite3.Error)
        handlers = dict.fromkeys(handled, self._refuse)
        self._app = Starlette(routes=routes, exception_handlers=handlers, lifespan=self._lifespan)
        self._app.router.redirect_slashes = False

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if self._is_behind_proxy and scope["type"] == "http":
            scheme = Request(scope).headers.get("x-forwarded-proto", "").partition(",")[0]
            if scheme.strip().lower() != "https":
                return await Refusal(403, "not_by_proxy").response(self._lang)(scope, receive, send)
        await self._app(scope, receive, send)

    async def relay(self, api: str, request: Request, send: Send) -> None:
        student = self.room.student(request)
        if (relay := self.room.relay) is None:
            raise Refusal(503, "no_provider")
        self._calls.admit(student)
        with relay.slots.opened(student):
            await relay.serve(student, api, await _body(request, MAX_CALL), request, send)

    async def _models(self, request: Request) -> Response:
        self._reporter(request)
        names = [self.room.relay.upstream.model] if self.room.relay else []
        models = [{"id": name, "object": "model", "created": 0, "owned_by": "class"} for name in names]
        return JSONResponse({"object": "list", "data": models})

    async def _join(self, request: Request) -> Response:
        room, student = self.room, self._reporter(request)
        lab = (await _message(request, Join)).lab
        # A lab that the course does not have still gets the model.
        if lab and (found := outline(room.course, lab)):
            room.progress.join(student, lab, found.exercises)
        model = room.relay.upstream.model if room.relay else None
        welcome = Welcome(
            student=student, model=model, budget=room.budgets.each, left=room.budgets.left(student)
        )
        return JSONResponse(welcome.model_dump())

    async def _check(self, request: Request) -> Response:
        student = self._reporter(request)
        check = await _message(request, Check)
        found = outline(self.room.course, check.lab)
        if found is None or check.exercise not in found.exercises:
            raise Refusal(400, "unknown_exercise")
        self.room.progress.report(student, check, found.exercises)
        return Response(status_code=204)

    async def _home(self, request: Request) -> Response:
        """For a student who opens their line as a link."""
        return PlainTextResponse(i18n.text("classroom.home", self._lang))

    def _reporter(self, request: Request) -> str:
        student = self.room.student(request)
        self._reports.admit(student)
        return student

    async def _refuse(self, request: Request, problem: Exception) -> Response:
        if isinstance(problem, HTTPException):
            problem = Refusal(problem.status_code, "no_route")
        elif isinstance(problem, sqlite3.Error):
            problem = Refusal(503, "no_database", cause=problem)
        refusal = problem if isinstance(problem, Refusal) else Refusal(400, "not_json")
        return refusal.response(self._lang)

    @asynccontextmanager
    async def _lifespan(self, app: Starlette) -> AsyncIterator[None]:
        yield
        if self.room.relay:
            await self.room.relay.upstream.close()


class _Relayed:
    """A class, so that Starlette lets it send its own response."""

    def __init__(self, server: ClassServer, api: str) -> None:
        self._server, self._api = server, api

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await self._server.relay(self._api, Request(scope, receive), send)


async def _body(request: Request, limit: int) -> bytes:
    too_big = Refusal(413, "too_big", limit=limit // 1024)
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_big
    body = bytearray()
    try:
        async with asyncio.timeout(BODY_SECONDS):
            async for chunk in request.stream():
                body += chunk
                if len(body) > limit:
                    raise too_big
    except TimeoutError:
        raise Refusal(408, "slow_body", seconds=BODY_SECONDS) from None
    return bytes(body)


async def _message(request: Request, kind: type[M]) -> M:
    try:
        return kind.model_validate_json(await _body(request, MAX_REPORT))
    except ValidationError as invalid:
        problem = invalid.errors()[0]
        raise Refusal(
            400, "bad_report", cause=": ".join(map(str, [*problem["loc"], problem["msg"]]))
        ) from None
