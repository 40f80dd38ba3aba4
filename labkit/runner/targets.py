"""Where a request goes: to the kit's own server, which can give it data and faults, or to any other."""

import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import cached_property, lru_cache
from typing import Any
from urllib.parse import quote

import httpx

from labkit.base import i18n, keys
from labkit.base.clock import TimeLimit
from labkit.base.errors import Interrupted, error
from labkit.base.files import MB, to_json
from labkit.base.i18n import Lang
from labkit.schema.options import RequestOptions
from labkit.schema.outcomes import OnEvent
from labkit.schema.results import Exchange
from labkit.server.bodies import read_body
from labkit.server.clients import CONTEXT_HEADER, current_context, loopback_options
from labkit.server.direct import MAX_RESPONSE, DirectTransport
from labkit.server.environment import PATIENT_TIMEOUT, Environment
from labkit.server.guard import LOOPBACK
from labkit.server.server import Server
from labkit.server.token_file import token_at
from labkit.world.request import RequestContext
from labkit.world.states import WorldStates

# The kit times a webhook out itself and says where it was stuck; the client waits a little longer for that.
GRACE_SECONDS = 5.0


def address_of(typed: str) -> httpx.URL:
    try:
        url = httpx.URL(typed if "://" in typed else f"http://{typed}")
    except httpx.InvalidURL:
        raise error("cases.bad_url", url=typed) from None
    if url.scheme not in ("http", "https") or not url.host or (url.port or 0) > 65535:
        raise error("cases.bad_url", url=typed)
    return url


class Target:
    """Any server that answers webhooks."""

    def __init__(self, url: str, lang: Lang, token: str | None = None) -> None:
        self.lang: Lang = lang
        self.url = address_of(url)
        if token is None and self.url.host in ("127.0.0.1", "localhost") and self.url.port:
            token = token_at(self.url.port)
        self._headers = {"content-type": "application/json"} | (
            {"authorization": f"Bearer {token}"} if token else {}
        )

    @cached_property
    def _client(self) -> httpx.Client:
        is_local = self.url.host in LOOPBACK
        options = (
            loopback_options() if is_local and self.url.scheme == "http" else {"trust_env": not is_local}
        )
        return httpx.Client(headers=self._headers, **options)

    @property
    def named_webhook(self) -> str | None:
        """The webhook that the address itself names, if it goes that far."""
        last = self.url.path.rstrip("/").rpartition("/")[2]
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
        return self.exchange(
            webhook, body, path, method, options.timeout or PATIENT_TIMEOUT, current_context.get()
        )

    def exchange(
        self,
        webhook: str,
        body: Any,
        path: str | None,
        method: str,
        timeout: float,
        tag: str | None,
        on_event: OnEvent = lambda event: None,
    ) -> Exchange:
        """`tag` names the kit's request that this one is for. `on_event` gets a stream's events as they come."""
        address = _address(self.url, bool(self.named_webhook), webhook, path)
        exchange = Exchange(
            lang=self.lang, webhook=webhook, method=method, path=path or address.path, request=body
        )
        content = None if body is None else to_json(body).encode("utf-8", "replace")
        headers = {CONTEXT_HEADER: tag} if tag else {}
        began = time.perf_counter()
        try:
            with self._request(method, address, content, headers, timeout) as response:
                exchange.response = read_body(response, on_event)
                exchange.status = response.status_code
        except httpx.TimeoutException:
            exchange.failure, exchange.timed_out = (
                i18n.text("cases.no_answer", self.lang, seconds=timeout),
                True,
            )
        except httpx.ConnectError as problem:
            exchange.failure = i18n.text(
                "cases.refused", self.lang, address=address.netloc.decode(), cause=problem
            )
        except httpx.HTTPError as problem:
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
    ) -> Iterator[httpx.Response]:
        deadline = time.monotonic() + timeout
        with self._client.stream(method, address, content=content, headers=headers, timeout=timeout) as got:
            kind = {"content-type": got.headers.get("content-type", "")}
            yield httpx.Response(got.status_code, headers=kind, content=self._limited(got, deadline))

    def _limited(self, response: httpx.Response, deadline: float) -> Iterator[bytes]:
        size = 0
        for chunk in response.iter_bytes():
            if time.monotonic() > deadline:
                raise httpx.ReadTimeout("the response never ended")
            if (size := size + len(chunk)) > MAX_RESPONSE:
                raise httpx.ReadError(i18n.text("cases.too_large", self.lang, limit=MAX_RESPONSE // MB))
            yield chunk

    def close(self) -> None:
        if "_client" in vars(self):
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
        with environment.exclusive_request(self._options(options), states or environment.states) as context:
            watch(context)
            exchange = self._deliver(context, webhook, body, path, method)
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
        if simulation := context.simulation:
            exchange.trace = simulation.retimed(exchange.trace)
            exchange.seconds, exchange.simulated = simulation.now, True
        exchange.held_in_vain = any(barrier.gave_up for barrier in context.barriers)
        if outcome := context.outcome:
            exchange.crash, exchange.printed = outcome.crash, outcome.printed
            exchange.timed_out |= outcome.timed_out
        # A webhook may print a key or return one, and results are saved in notebooks and reports.
        return Exchange.model_validate(keys.hide(exchange.model_dump())) if keys.any_known() else exchange

    def _options(self, options: RequestOptions) -> RequestOptions:
        return options

    def _deliver(
        self, context: RequestContext, webhook: str, body: Any, path: str | None, method: str
    ) -> Exchange:
        return self.exchange(webhook, body, path, method, context.timeout + GRACE_SECONDS, context.id)

    @contextmanager
    def _request(
        self, method: str, address: httpx.URL, content: bytes | None, headers: dict[str, str], timeout: float
    ) -> Iterator[httpx.Response]:
        """On the server's own loop, which costs less than a socket, and lets the wait go by the student's clock."""
        request = httpx.Request(method, address, content=content, headers=self._headers | headers)
        transport = DirectTransport(self.server, self.lang)
        limit = TimeLimit(self.environment.handlers.clock, timeout)
        answer = self.server.begin_case(transport.handle_async_request(request))
        try:
            if not limit.wait(answer):
                raise httpx.ReadTimeout("no answer in time")
        finally:
            answer.cancel()
        yield answer.result()


@contextmanager
def served(environment: Environment) -> Iterator[KitTarget]:
    """On a server of its own."""
    with (
        Server() as server,
        server.serving(environment),
        closing(KitTarget(server, environment.token)) as target,
    ):
        yield target


@lru_cache(maxsize=256)
def _address(base: httpx.URL, names_webhook: bool, webhook: str, path: str | None) -> httpx.URL:
    if path:
        return base.join(path)
    if names_webhook:
        return base
    return base.copy_with(path=f"{base.path.rstrip('/') or '/webhook'}/{quote(webhook, safe='')}")
