"""The server behind a live model: post a request to it, try again where that may help, and explain a failure."""

import asyncio
import re
import ssl
from collections.abc import Awaitable, Callable, Sequence
from functools import cached_property, partial
from typing import Any, TypeVar

import httpx

from labkit.base import i18n
from labkit.base.errors import LabError, error
from labkit.base.i18n import Lang
from labkit.base.remote_errors import quoted
from labkit.base.settings import SERVERS, Settings, is_this_machine
from labkit.models import failures
from labkit.models.failures import Failure
from labkit.models.incoming import Incoming
from labkit.schema.model import Emit, ModelError, ProviderError

KEY = "OPENAI_API_KEY"
TIMEOUT = 60
# The kit's clients wait 90 s, and must hear from the gateway first.
MAX_TIMEOUT = 85

T = TypeVar("T")
# Makes a result of a reply, and raises ValueError if the reply is not in its format.
Read = Callable[[Incoming, Emit | None], Awaitable[T]]


class Provider:
    def __init__(self, model: str, settings: Settings) -> None:
        self.model = model
        self.url = _endpoint(settings)
        self.address = self.url.netloc.decode()
        self.timeout = settings.number("LABKIT_TIMEOUT", TIMEOUT, MAX_TIMEOUT)
        self._key = settings.get(KEY)
        self._settings = settings
        if self._key and not re.fullmatch(r"[!-~]+", self._key):
            raise error("live.bad_key", source=settings.source(KEY))
        if not self._key and self.url.host == httpx.URL(SERVERS[KEY][1]).host:
            raise LabError(str(self.trouble("no_key", None)))

    async def post(
        self,
        path: str,
        body: dict[str, Any],
        lang: Lang,
        read: Read[T],
        emit: Emit | None = None,
        optional: Sequence[str] = (),
    ) -> T:
        """Raises ProviderError if the service fails, and a plain ModelError if it objects to the request.

        A key of the body that is `optional` is left out if the server objects to it.
        """
        from labkit.models import retries  # tenacity loads tornado, which offline work should not wait for

        url = self.url.copy_with(path=self.url.path.rstrip("/") + path)
        sent: list[dict[str, str]] = []  # text that has gone out cannot be taken back for another try

        def relay(piece: dict[str, str]) -> None:
            sent.append(piece)
            if emit:
                emit(piece)

        async def attempt(client: httpx.AsyncClient, body: dict[str, Any]) -> T:
            async with client.stream("POST", url, json=body) as response:
                try:
                    return await read(Incoming(response, partial(Failure, response)), emit and relay)
                except ValueError:
                    cause = f"HTTP {response.status_code}, {response.headers.get('content-type', '-')}"
                    raise self.trouble("not_chat", lang, cause) from None
                except Failure as failure:
                    named = [name for name in optional if name in body and name in failure.words]
                    if sent or not named or failure.kind != failures.BAD_REQUEST:
                        raise
            return await attempt(client, {name: body[name] for name in body if name != named[0]})

        retrying = retries.policy(self.timeout / 2, lambda: not sent)
        try:
            async with asyncio.timeout(self.timeout), self._client(lang) as client:
                return await retrying(attempt, client, body)
        except Failure as failure:
            raise self.explained(failure, lang) from None
        except TimeoutError:
            raise self.trouble("timeout", lang, status=504) from None
        except httpx.HTTPError as problem:
            raise self.trouble("dead", lang, str(problem) or type(problem).__name__) from None

    def _client(self, lang: Lang) -> httpx.AsyncClient:
        """A new one for each call: a client belongs to one event loop, and a model may serve several."""
        headers = {"authorization": f"Bearer {self._key}"} if self._key else {}
        proxied = not is_this_machine(self.url.host)
        try:
            return httpx.AsyncClient(headers=headers, verify=self._tls, trust_env=proxied, timeout=None)
        except (ImportError, OSError, ValueError, httpx.InvalidURL) as problem:
            # Its text may quote the proxy's password.
            raise self.trouble("bad_proxy", lang, type(problem).__name__) from None

    @cached_property
    def _tls(self) -> ssl.SSLContext:
        # Certificates take 30 ms to load.
        is_plain = self.url.scheme == "http"
        return ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT) if is_plain else httpx.create_ssl_context()

    def trouble(self, kind: str, lang: Lang | None, cause: str = "", status: int = 502) -> ProviderError:
        text = i18n.text(
            f"live.{kind}",
            lang,
            model=self.model,
            address=self.address,
            source=self._settings.source(KEY),
            seconds=self.timeout,
            cause=quoted(cause),
        )
        if kind in ("no_key", "forbidden") and (withheld := self._settings.withheld(KEY, lang)):
            text = f"{text} {withheld}"
        return ProviderError(status, text, f"labkit_{kind}")

    def explained(self, failure: Failure, lang: Lang) -> ModelError:
        """The provider's own words, and then the fix."""
        words, fields = failure.words, failures.fields_of(failure.said)
        if failure.kind in (failures.BAD_REQUEST, failures.BAD_OUTPUT):
            problem = ModelError(failure.status, words or f"HTTP {failure.status}")
            problem.passed = fields
            return problem
        kind = "no_key" if failure.kind == "wrong_key" and not self._key else failure.kind
        fix = self.trouble(kind, lang)
        said = "live.said" if words else "live.said_nothing"
        text = f"{i18n.text(said, lang, words=words, status=failure.status, address=self.address)} {fix}"
        if kind == "rate_limit" and (failure.status == 413 or "too large" in words):
            text = f"{text} {i18n.text('live.over_the_rate', lang)}"
        problem = ProviderError(failure.status if failure.status >= 400 else 502, text, fix.code)
        problem.passed = {name: fields[name] for name in fields if name not in ("code", "type")}
        return problem


def _endpoint(settings: Settings) -> httpx.URL:
    try:
        url = httpx.URL(settings.server(KEY))
    except httpx.InvalidURL:
        url = httpx.URL()
    if url.scheme not in ("http", "https") or not url.host or (url.port or 0) > 65535:
        raise error("live.bad_url", source=settings.source("OPENAI_BASE_URL"))
    return url.copy_with(path=url.path.rstrip("/").removesuffix("/chat/completions") or "/")
