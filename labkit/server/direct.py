"""Call the kit's server from its own loop."""

import httpx
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from labkit.base import i18n
from labkit.base.files import MB
from labkit.base.i18n import Lang

MAX_RESPONSE = 10 * MB


class DirectTransport(httpx.AsyncBaseTransport):
    """Needs no socket, yet fails as one does when a response is cut off. A response comes whole."""

    def __init__(self, app: ASGIApp, lang: Lang) -> None:
        self._app = app
        self._lang: Lang = lang

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        size, is_open = 0, False

        async def app(scope: Scope, receive: Receive, send: Send) -> None:
            async def watch(message: Message) -> None:
                nonlocal size, is_open
                is_open = message.get("more_body", message["type"] == "http.response.start")
                if (size := size + len(message.get("body", b""))) > MAX_RESPONSE:
                    raise ConnectionAbortedError
                await send(message)

            await self._app(scope, receive, watch)
            if is_open:
                raise ConnectionAbortedError

        # As behind uvicorn, an exception before the response is a 500.
        response = await httpx.ASGITransport(app, raise_app_exceptions=False).handle_async_request(request)
        if size > MAX_RESPONSE:
            raise httpx.ReadError(i18n.text("cases.too_large", self._lang, limit=MAX_RESPONSE // MB))
        if is_open:
            raise httpx.ReadError(i18n.text("cases.closed_early", self._lang))
        await response.aread()
        return response
