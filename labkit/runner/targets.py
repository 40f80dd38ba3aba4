"""Where a request goes: to the kit's own server, which can give it data and faults, or to any other."""

import http.client
import socket
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import lru_cache
from typing import Any
from urllib.parse import quote

import httpx

from labkit.base import i18n, keys
from labkit.base.clock import LONGEST_DELAY, TICK, TimeLimit
from labkit.base.errors import Interrupted, error
from labkit.base.files import MB, to_json
from labkit.base.i18n import Lang
from labkit.schema.options import RequestOptions
from labkit.schema.results import Exchange
from labkit.server.asgi import shown_body
from labkit.server.clients import CONTEXT_HEADER, current_context, loopback_options
from labkit.server.environment import PATIENT_TIMEOUT, Environment
from labkit.server.guard import LOOPBACK
from labkit.server.server import Server
from labkit.server.token_file import token_at
from labkit.world.request import RequestContext
from labkit.world.states import WorldStates

MAX_RESPONSE = 10 * MB
# The kit times a webhook out itself and says where it was stuck; the client waits a little longer for that.
GRACE_SECONDS = 5.0

_Response = tuple[int, str, Iterable[bytes]]  # the status, the content type, and the body as it comes


class Target:
    """Any server that answers webhooks."""

    def __init__(self, url: str, lang: Lang, token: str | None = None) -> None:
        self.lang: Lang = lang
        try:
            self._url = httpx.URL(url if "://" in url else f"http://{url}")
        except httpx.InvalidURL:
            raise error("cases.bad_url", url=url) from None
        if self._url.scheme not in ("http", "https") or not self._url.host or (self._url.port or 0) > 65535:
            raise error("cases.bad_url", url=url)
        is_local = self._url.host in LOOPBACK
        if token is None and self._url.host in ("127.0.0.1", "localhost") and self._url.port:
            token = token_at(self._url.port)
        client_options = (
            loopback_options() if is_local and self._url.scheme == "http" else {"trust_env": not is_local}
        )
        self._headers = {"content-type": "application/json"} | (
            {"authorization": f"Bearer {token}"} if token else {}
        )
        self._client = httpx.Client(headers=self._headers, **client_options)

    @property
    def named_webhook(self) -> str | None:
        """The webhook that the address itself names, if it goes that far."""
        last = self._url.path.rstrip("/").rpartition("/")[2]
        return None if last in ("", "webhook", "webhook-test") else last

    def send(
        self,
        webhook: str,
        body: Any,
        options: RequestOptions,
        states: WorldStates | None = None,
        path: str | None = None,
        method: str = "POST",
    ) -> Exchange:
        return self._send(
            webhook, body, path, method, options.timeout or PATIENT_TIMEOUT, current_context.get()
        )

    def _send(
        self, webhook: str, body: Any, path: str | None, method: str, timeout: float, tag: str | None
    ) -> Exchange:
        address = _address(self._url, bool(self.named_webhook), webhook, path)
        exchange = Exchange(
            lang=self.lang, webhook=webhook, method=method, path=path or address.path, request=body
        )
        content = None if body is None else to_json(body).encode("utf-8", "replace")
        headers = {CONTEXT_HEADER: tag} if tag else {}
        began = time.perf_counter()
        try:
            with self._request(method, address, content, headers, timeout) as (status, kind, chunks):
                exchange.response = _read(kind, chunks)
                exchange.status = status
        except (httpx.TimeoutException, TimeoutError):
            exchange.failure, exchange.timed_out = (
                i18n.text("cases.no_answer", self.lang, seconds=timeout),
                True,
            )
        except (httpx.ConnectError, ConnectionRefusedError) as problem:
            exchange.failure = i18n.text(
                "cases.refused", self.lang, address=address.netloc.decode(), cause=problem
            )
        except (httpx.HTTPError, http.client.HTTPException, OSError) as problem:
            exchange.failure = i18n.text(
                "cases.broke_off", self.lang, cause=str(problem) or type(problem).__name__
            )
        except KeyboardInterrupt:
            raise Interrupted from None
        exchange.seconds = time.perf_counter() - began
        return exchange

    @contextmanager
    def _request(
        self, method: str, address: httpx.URL, content: bytes | None, headers: dict[str, str], timeout: float
    ) -> Iterator[_Response]:
        deadline = time.monotonic() + timeout
        with self._client.stream(method, address, content=content, headers=headers, timeout=timeout) as got:
            yield got.status_code, got.headers.get("content-type", ""), _until(deadline, got.iter_bytes())

    def close(self) -> None:
        self._client.close()


class KitTarget(Target):
    """The kit's server in this process."""

    def __init__(self, server: Server, token: str) -> None:
        self.server, self.token = server, token
        super().__init__(server.url, self.environment.lang, token)

    @property
    def environment(self) -> Environment:
        return self.server.environments[self.token]

    def send(
        self,
        webhook: str,
        body: Any,
        options: RequestOptions,
        states: WorldStates | None = None,
        path: str | None = None,
        method: str = "POST",
        watch: Callable[[RequestContext], None] = lambda context: None,
    ) -> Exchange:
        """`watch` is given the request as it opens, so that its trace can be read while it grows."""
        environment = self.environment
        environment.handlers.recover()
        with environment.exclusive_request(options, states or environment.states) as context:
            watch(context)
            exchange = self._send(webhook, body, path, method, context.timeout + GRACE_SECONDS, context.id)
            exchange.trace = context.trace.snapshot()
        exchange.lang, exchange.faults, exchange.trouble = (
            environment.lang,
            dict(options.faults),
            context.trouble,
        )
        exchange.model, exchange.stand_in, exchange.simulated = (
            context.model_name,
            context.stand_in,
            context.paced,
        )
        exchange.held_in_vain = any(barrier.gave_up for barrier in context.barriers)
        if outcome := context.outcome:
            exchange.crash, exchange.printed = outcome.crash, outcome.printed
            exchange.timed_out |= outcome.timed_out
        # A webhook may print a key or return one, and results are saved in notebooks and reports.
        return Exchange.model_validate(keys.hide(exchange.model_dump())) if keys.any_known() else exchange

    @contextmanager
    def _request(
        self, method: str, address: httpx.URL, content: bytes | None, headers: dict[str, str], timeout: float
    ) -> Iterator[_Response]:
        # httpx's pool, cookies and proxies are of no use here, and cost more than the kit's whole answer.
        with closing(http.client.HTTPConnection("127.0.0.1", self.server.port)) as connection:
            connection.sock = _LimitedSocket(TimeLimit(self.environment.handlers.clock, timeout))
            connection.sock.connect((connection.host, connection.port))
            # A server that refuses a body may answer and hang up before it has all been sent.
            with suppress(BrokenPipeError, ConnectionResetError):
                connection.request(method, address.raw_path.decode(), content, self._headers | headers)
            with connection.getresponse() as got:
                yield got.status, got.getheader("content-type", ""), _chunks(got)


@contextmanager
def served(environment: Environment) -> Iterator[KitTarget]:
    """On a server of its own."""
    with (
        Server() as server,
        server.serving(environment),
        closing(KitTarget(server, environment.token)) as target,
    ):
        yield target


class _LimitedSocket(socket.socket):
    """Waits for an answer by the student's clock."""

    def __init__(self, limit: TimeLimit) -> None:
        super().__init__()
        self.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.settimeout(limit.seconds + LONGEST_DELAY)
        self._limit = limit

    def recv_into(self, *arguments: Any, **options: Any) -> int:
        self.settimeout(TICK)
        while not self._limit.is_reached():
            with suppress(TimeoutError):
                return super().recv_into(*arguments, **options)
        raise TimeoutError


def _until(deadline: float, chunks: Iterable[bytes]) -> Iterator[bytes]:
    for chunk in chunks:
        if time.monotonic() > deadline:
            raise httpx.ReadTimeout("the response never ended")
        yield chunk


def _chunks(response: http.client.HTTPResponse) -> Iterator[bytes]:
    try:
        yield from iter(response.read1, b"")
    except http.client.IncompleteRead:
        pass
    else:
        if not response.length:
            return
    raise httpx.ReadError(i18n.text("cases.closed_early"))


@lru_cache(maxsize=256)
def _address(base: httpx.URL, names_webhook: bool, webhook: str, path: str | None) -> httpx.URL:
    if path:
        return base.join(path)
    if names_webhook:
        return base
    return base.copy_with(path=f"{base.path.rstrip('/') or '/webhook'}/{quote(webhook, safe='')}")


def _read(kind: str, chunks: Iterable[bytes]) -> Any:
    data = bytearray()
    for chunk in chunks:
        data += chunk
        if len(data) > MAX_RESPONSE:
            raise httpx.ReadError(i18n.text("cases.too_large", limit=MAX_RESPONSE // MB))
    return shown_body(kind, bytes(data))
