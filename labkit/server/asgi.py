"""What a world's mounted app and a student's app have in common. Each is made anew for every call."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from starlette.applications import Starlette
from starlette.types import ASGIApp, Receive, Scope, Send

from labkit.base.files import json_or_text


@asynccontextmanager
async def started(app: ASGIApp) -> AsyncIterator[ASGIApp]:
    """A Starlette or FastAPI app's lifespan lasts for the one call."""
    if not isinstance(app, Starlette):
        yield app
        return
    async with app.router.lifespan_context(app) as state:

        async def with_state(scope: Scope, receive: Receive, send: Send) -> None:
            await app({**scope, "state": dict(state or {})}, receive, send)

        yield with_state


def shown_request(method: str, path: str, body: bytes) -> Any:
    return json_or_text(body) if body else f"{method} {path[:200]}"
