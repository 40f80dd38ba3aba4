"""A program in any language: it serves the webhooks at an address of its own, and calls the kit's model and agents."""

import asyncio
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from typing import Any

import httpx

from labkit.base import i18n
from labkit.base.clock import Clock
from labkit.base.errors import error
from labkit.base.files import to_json
from labkit.runner.targets import KitTarget, Target
from labkit.schema.crashes import Crash
from labkit.schema.options import RequestOptions
from labkit.schema.outcomes import TIMED_OUT, Invocation, OnEvent, Outcome, crashed, timed_out
from labkit.schema.results import Exchange
from labkit.server.environment import Environment
from labkit.server.guard import LOOPBACK
from labkit.server.server import Server
from labkit.world.request import RequestContext
from labkit.world.states import WorldStates

# Offline, and by the wall: the kit cannot see how much of a core another program gets.
REMOTE_TIMEOUT = 30.0
START_SECONDS = 30.0
POLL_SECONDS = 0.25


class RemoteWebhooks:
    """For a world whose routes call the student's code."""

    def __init__(self, program: Target) -> None:
        self._program = program
        self.clock = Clock()

    def names(self) -> Collection[str]:
        return ()  # a server cannot be asked for them

    def recover(self) -> None:
        pass

    async def handle(self, invocation: Invocation, emit: OnEvent | None = None) -> Outcome:
        """A generator is a webhook that answers with an event stream, or with `{"events": [...]}`."""
        streamed: list[Any] = []

        def on_event(event: Any) -> None:
            streamed.append(event)
            if emit:
                emit(event)

        name, seconds = invocation.name, invocation.timeout
        exchange = await asyncio.to_thread(
            self._program.exchange, name, invocation.body, None, "POST", seconds, invocation.context, on_event
        )
        if exchange.timed_out:
            return timed_out(exchange.failure or "", [])
        if exchange.status is None:
            return crashed(Crash(error=exchange.failure or ""))
        if exchange.status > 599 or (emit and exchange.status != 200):
            said = {
                "path": exchange.path,
                "status": exchange.status,
                "body": to_json(exchange.response)[:200],
            }
            return crashed(Crash(error=i18n.text("remote.failed", exchange.lang, **said)))
        events = exchange.response.get("events") if isinstance(exchange.response, dict) else None
        for event in events if isinstance(events, list) and not streamed else ():
            on_event(event)
        return Outcome(status=exchange.status, body=exchange.response)


class RemoteTarget(KitTarget):
    """The kit answers for its own agents and routes, as it does beside a notebook. The program gets the rest."""

    def __init__(self, server: Server, token: str, program: Target) -> None:
        super().__init__(server, token)
        self.program = program
        self.was_called = False  # by the program, during any request

    @property
    def named_webhook(self) -> str | None:
        return self.program.named_webhook

    def wait_for_program(self, on_wait: Callable[[str], None] = lambda notice: None) -> None:
        """Until anything answers at its address, so that it may be started after the kit."""
        deadline, address = time.monotonic() + START_SECONDS, self.program.url.netloc.decode()
        has_waited = False
        while (tried := self.program.exchange("", None, "/", "GET", START_SECONDS, None)).status is None:
            if time.monotonic() >= deadline:
                raise error("remote.absent", address=address, seconds=START_SECONDS, cause=tried.failure)
            if not has_waited:
                on_wait(i18n.text("remote.waiting", address=address, seconds=START_SECONDS))
            has_waited = True
            time.sleep(POLL_SECONDS)

    def _options(self, options: RequestOptions) -> RequestOptions:
        is_usual = options.timeout is None and self.environment.model.stand_in
        return replace(options, timeout=REMOTE_TIMEOUT) if is_usual else options

    def _deliver(
        self, context: RequestContext, webhook: str, body: Any, path: str | None, method: str
    ) -> Exchange:
        deliver = super()._deliver if self._is_the_kits(context.states, webhook, path) else self._to_program
        exchange = deliver(context, webhook, body, path, method)
        self.was_called |= bool(context.trace.calls)
        return exchange

    def _to_program(
        self, context: RequestContext, webhook: str, body: Any, path: str | None, method: str
    ) -> Exchange:
        context.input = body  # from which a stand-in tells the user's words from the rest of a prompt
        context.webhooks.add(webhook)
        exchange = self.program.exchange(webhook, body, path, method, context.timeout, context.id)
        if exchange.timed_out:
            context.outcome = Outcome(
                status=TIMED_OUT, timed_out=True
            )  # it may be a live model that was slow
        return exchange

    def _is_the_kits(self, states: WorldStates, webhook: str, path: str | None) -> bool:
        if path is not None:
            path = httpx.URL(path).path.rstrip("/")
            routes = (route for world in states.served() for route in world.definition.routes)
            if not path.startswith("/webhook/"):
                return path.startswith("/v1/") or any(route.pattern.fullmatch(path) for route in routes)
            webhook = path.removeprefix("/webhook/")
        is_agent = webhook != self.named_webhook and states.home_of(webhook) is not None
        # While a student's own cases are scored, the instructor's programs are the kit's webhooks.
        return is_agent or webhook in self.environment.webhooks()


@contextmanager
def remote(server: Server, environment: Environment, url: str) -> Iterator[RemoteTarget]:
    """Serve `environment` to the program at `url`. It needs the token only if the model can spend a key."""
    with closing(Target(url, environment.lang)) as program:
        if program.url.host in LOOPBACK and program.url.port == server.port:
            raise error("remote.same_port", port=server.port)
        with (
            server.serving(replace(environment, remote=RemoteWebhooks(program), is_public=True)),
            closing(RemoteTarget(server, environment.token, program)) as target,
        ):
            yield target
