"""Serve a student's ASGI app at /apps/NAME. A call travels as a webhook's does, so it reaches the sandbox too."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any

import httpx
from pydantic import BaseModel, ConfigDict, Field, ValidationError
from starlette.requests import Request
from starlette.responses import Response

from labkit.base import i18n
from labkit.base.errors import error
from labkit.server import asgi
from labkit.server.bodies import shown_body
from labkit.server.endpoints import context_for, read_bytes, while_wanted
from labkit.server.environment import Environment
from labkit.world import Refused, Reply
from labkit.world.request import APPS, RequestContext

# The kit's server has dealt with these, or sets them itself.
_NOT_PASSED = ("authorization", "cookie", "connection", "content-length", "transfer-encoding")
_Header = tuple[
    Annotated[str, Field(pattern=r"^[a-zA-Z0-9_-]+$")], Annotated[str, Field(pattern=r"^[ -~]*$")]
]


class _Message(BaseModel):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    body: bytes


class _Asked(_Message):
    method: str
    url: str
    root: str
    headers: list[tuple[str, str]]


class _Answered(_Message):
    headers: list[_Header] = Field(max_length=100)


def as_handler(make: Callable[[], Any]) -> Callable[[Any], Any]:
    """Where the student's code runs: `make` gives the app."""

    @wraps(make)
    async def handle(body: Any) -> tuple[Any, int]:
        asked, app = _Asked.model_validate(body), make()
        app = await app if inspect.isawaitable(app) else app
        if not callable(app):
            raise error("server.not_an_app", function=make.__name__, given=type(app).__name__)
        request = httpx.Request(asked.method, asked.url, headers=asked.headers, content=asked.body)
        async with asgi.started(app) as running:
            got = await httpx.ASGITransport(running, root_path=asked.root).handle_async_request(request)
        content = b"".join([chunk async for chunk in got.aiter_raw()])
        answered = _Answered(body=content, headers=_passed(got.headers.multi_items()))
        return answered.model_dump(mode="json"), got.status_code

    return handle


async def serve(environment: Environment, request: Request) -> Reply | Response:
    name, body = request.scope["path"].removeprefix(APPS).partition("/")[0], await read_bytes(request)
    if name not in environment.apps():
        raise Refused(404, i18n.text("server.no_app", name=name[:80]))
    with context_for(environment, request, is_new=True) as context:
        work = _relay(environment, context, request, name, body)
        return await while_wanted(environment, context, request, work)


async def _relay(
    environment: Environment, context: RequestContext, request: Request, name: str, body: bytes
) -> Reply | Response:
    root, headers = APPS + name, _passed(request.headers.items())
    asked = _Asked(method=request.method, url=str(request.url), root=root, headers=headers, body=body)
    shown = asgi.shown_request(request.method, request.url.path.removeprefix(root) or "/", body)
    context.input = shown if context.input is None else context.input
    with context.trace.record("webhook", name, shown) as call:
        outcome = await environment.invoke(context, root, asked.model_dump(mode="json"))
        environment.on_served(name, context)
        try:
            answered = _Answered.model_validate(outcome.body)
        except ValidationError:  # it crashed, or ran out of time
            return Reply(max(outcome.status, 500), outcome.body).noted(call)
        response = Response(answered.body, outcome.status)
        for key, value in _passed(answered.headers):
            response.headers.append(key, value)
        call.status = outcome.status
        call.response = shown_body(response.headers.get("content-type", ""), answered.body)
        return response


def _passed(headers: list[tuple[str, str]]) -> list[tuple[str, str]]:
    return [(key, value) for key, value in headers if key.lower() not in _NOT_PASSED]
