"""The instructor's provider, and the connections to it. With httpx, the server needs twice the CPU time."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cached_property
from typing import Any
from urllib.request import getproxies, proxy_bypass

import aiohttp
import httpx

from grader.classroom.refusal import Refusal
from grader.classroom.vetting import CHAT, RESPONSES, Call, encoded
from labkit.base import keys
from labkit.base.errors import error
from labkit.base.files import MB, json_or_text
from labkit.base.settings import Settings, is_this_machine
from labkit.models.failures import Failure
from labkit.models.provider import KEY, Provider

MAX_REPLY = 20 * MB
MAX_ERROR = MB // 16
_TIMEOUT = aiohttp.ClientTimeout(total=None, sock_connect=10)
# Under the 5 s after which many servers close an idle connection, perhaps just as a call is sent on it.
_IDLE_SECONDS = 4
# After these, the provider has not seen the call.
UNSENT = (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError, aiohttp.ClientHttpProxyError)


class Declined(Exception):
    """The provider answered with an error."""

    def __init__(self, response: aiohttp.ClientResponse, body: bytes) -> None:
        self.response, self.body = response, body
        self.failure = Failure(
            httpx.Response(response.status, headers=response.raw_headers), json_or_text(body)
        )


class Upstream:
    def __init__(self, model: str, settings: Settings) -> None:
        if model.startswith("sk-") or keys.hide(model) != model:
            raise error("live.key_as_model")
        self.provider = Provider(model, settings)
        self.model, self.key = model, settings.get(KEY)
        url = self.provider.url
        self._urls = {
            api: str(url.copy_with(path=f"{url.path.rstrip('/')}/{api}")) for api in (CHAT, RESPONSES)
        }
        self._headers = {"content-type": "application/json", "accept-encoding": "identity"}
        self._headers |= {"authorization": f"Bearer {self.key}"} if self.key else {}
        try:
            self._tls, self._proxy = httpx.create_ssl_context(), _proxy_for(url)
        except (OSError, ValueError, httpx.InvalidURL) as problem:
            raise error(
                "live.bad_proxy", address=self.provider.address, cause=type(problem).__name__
            ) from None
        self._limit_name = "max_tokens"
        self._takes_stream_options = True

    @asynccontextmanager
    async def ask(self, call: Call, longest: int) -> AsyncIterator[aiohttp.ClientResponse]:
        """A successful response, still to be read. Leaving early closes the connection, which stops the model."""
        async with await self._send(call, longest) as response:
            yield response

    async def close(self) -> None:
        await self._session.close()

    @cached_property
    def _session(self) -> aiohttp.ClientSession:
        """Made on the server's loop."""
        return aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0, keepalive_timeout=_IDLE_SECONDS, ssl=self._tls),
            headers=self._headers,
            proxy=self._proxy,
            timeout=_TIMEOUT,
            cookie_jar=aiohttp.DummyCookieJar(),
        )

    async def _send(self, call: Call, longest: int) -> aiohttp.ClientResponse:
        """Providers differ on the two options that the relay adds. What one turns out to take is remembered."""
        limit_name, takes_options = self._limit_name, self._takes_stream_options
        while True:
            body = _with_options(call, longest, limit_name, takes_options)
            response = await self._session.post(
                self._urls[call.api], data=encoded(body), allow_redirects=False
            )
            if response.status < 300:
                if limit_name != "max_tokens":
                    self._limit_name = limit_name
                self._takes_stream_options &= takes_options
                return response
            try:
                said = await whole(response, MAX_ERROR)
            except (Refusal, aiohttp.ClientError):
                said = b""
            finally:
                response.release()
            if response.status not in (400, 422) or call.api != CHAT:
                raise Declined(response, said)
            if "max_tokens" in body and b"max_completion_tokens" in said:
                limit_name = "max_completion_tokens"
            elif call.body.get("stream") and takes_options and b"stream_options" in said:
                takes_options = False
            else:
                raise Declined(response, said)


def _proxy_for(url: httpx.URL) -> str | None:
    """Looked up once: aiohttp would do it in a thread for every call."""
    proxies = getproxies()
    proxy = proxies.get(url.scheme) or proxies.get("all")
    if not proxy or is_this_machine(url.host) or proxy_bypass(url.netloc.decode()):
        return None
    proxy = proxy if "://" in proxy else f"http://{proxy}"
    if httpx.URL(proxy).scheme not in ("http", "https"):
        raise ValueError
    return proxy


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


async def chunks(response: aiohttp.ClientResponse, limit: int = MAX_REPLY) -> AsyncIterator[bytes]:
    size = 0
    async for chunk in response.content.iter_any():
        size += len(chunk)
        if size > limit:
            raise Refusal(502, "reply_too_big", limit=limit // MB)
        yield chunk


async def whole(response: aiohttp.ClientResponse, limit: int = MAX_REPLY) -> bytes:
    return b"".join([chunk async for chunk in chunks(response, limit)])
