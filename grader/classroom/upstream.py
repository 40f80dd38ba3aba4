"""The instructor's provider, and the connections to it."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import httpx

from grader.classroom.refusal import Refusal
from grader.classroom.vetting import CHAT, RESPONSES, Call, encoded
from labkit.base import keys
from labkit.base.errors import error
from labkit.base.files import MB
from labkit.base.settings import Settings, is_this_machine
from labkit.models.provider import KEY, Provider

MAX_REPLY = 20 * MB
MAX_ERROR = MB // 16
_TIMEOUT = httpx.Timeout(None, connect=10)
# Under the 5 s after which many servers close an idle connection, perhaps just as a call is sent on it.
_LIMITS = httpx.Limits(max_connections=1, keepalive_expiry=4)


class Declined(Exception):
    """The provider answered with an error."""

    def __init__(self, response: httpx.Response, body: bytes) -> None:
        self.response, self.body = response, body


class Upstream:
    def __init__(self, model: str, settings: Settings) -> None:
        if model.startswith("sk-") or keys.hide(model) != model:
            raise error("live.key_as_model")
        self.provider = Provider(model, settings)
        self.model, self.key = model, settings.get(KEY)
        url = self.provider.url
        self._urls = {api: url.copy_with(path=f"{url.path.rstrip('/')}/{api}") for api in (CHAT, RESPONSES)}
        self._headers = {"content-type": "application/json", "accept-encoding": "identity"}
        self._headers |= {"authorization": f"Bearer {self.key}"} if self.key else {}
        self._is_proxied = not is_this_machine(url.host)
        # A client for each call in flight: one pool looks through all of its connections at every step.
        try:
            self._tls = httpx.create_ssl_context()
            self._idle = [self._client()]
        except (ImportError, OSError, ValueError, httpx.InvalidURL) as problem:
            raise error(
                "live.bad_proxy", address=self.provider.address, cause=type(problem).__name__
            ) from None
        self._limit_name = "max_tokens"
        self._takes_stream_options = True

    @asynccontextmanager
    async def ask(self, call: Call, longest: int) -> AsyncIterator[httpx.Response]:
        """A successful response, still to be read. Leaving early closes the connection, which stops the model."""
        client = self._idle.pop() if self._idle else self._client()
        try:
            response = await self._send(client, call, longest)
            try:
                yield response
            finally:
                await response.aclose()
        finally:
            self._idle.append(client)

    async def close(self) -> None:
        for client in self._idle:
            await client.aclose()

    def _client(self) -> httpx.AsyncClient:
        return httpx.AsyncClient(
            headers=self._headers,
            verify=self._tls,
            trust_env=self._is_proxied,
            timeout=_TIMEOUT,
            limits=_LIMITS,
        )

    async def _send(self, client: httpx.AsyncClient, call: Call, longest: int) -> httpx.Response:
        """Providers differ on the two options that the relay adds. What one turns out to take is remembered."""
        limit_name, takes_options = self._limit_name, self._takes_stream_options
        while True:
            body = _with_options(call, longest, limit_name, takes_options)
            request = client.build_request("POST", self._urls[call.api], content=encoded(body))
            response = await client.send(request, stream=True)
            if response.is_success:
                if limit_name != "max_tokens":
                    self._limit_name = limit_name
                self._takes_stream_options &= takes_options
                return response
            try:
                said = await whole(response, MAX_ERROR)
            except (Refusal, httpx.HTTPError):
                said = b""
            finally:
                await response.aclose()
            if response.status_code not in (400, 422) or call.api != CHAT:
                raise Declined(response, said)
            if "max_tokens" in body and b"max_completion_tokens" in said:
                limit_name = "max_completion_tokens"
            elif call.body.get("stream") and takes_options and b"stream_options" in said:
                takes_options = False
            else:
                raise Declined(response, said)


def _with_options(call: Call, longest: int, limit_name: str, takes_options: bool) -> dict[str, Any]:
    if call.api != CHAT:
        return call.body | {"max_output_tokens": longest}
    # Under one name, whichever the student used: a server that does not know the other would ignore it.
    body = call.body | {limit_name: longest}
    if body.get("stream"):
        # Never the student's own, or a bad one could teach the relay to stop asking for usage.
        body.pop("stream_options", None)
        body |= {"stream_options": {"include_usage": True}} if takes_options else {}
    return body


async def chunks(response: httpx.Response, limit: int = MAX_REPLY) -> AsyncIterator[bytes]:
    size = 0
    async for chunk in response.aiter_bytes():
        size += len(chunk)
        if size > limit:
            raise Refusal(502, "reply_too_big", limit=limit // MB)
        yield chunk


async def whole(response: httpx.Response, limit: int = MAX_REPLY) -> bytes:
    return b"".join([chunk async for chunk in chunks(response, limit)])
