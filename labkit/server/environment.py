"""All that answers the holder of one token: the worlds, the model and the student's webhooks."""

import secrets
import threading
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from labkit.base import i18n
from labkit.base.budget import Tally
from labkit.base.errors import suggest
from labkit.base.i18n import Lang
from labkit.models.live import LiveModel
from labkit.models.replay import RecordedModel
from labkit.schema.options import RequestOptions
from labkit.schema.outcomes import Invocation, OnEvent, Outcome
from labkit.server import gateway
from labkit.server.adapters.responses import Responses
from labkit.server.clients import CONTEXT_HEADER
from labkit.server.login_links import LoginLinks
from labkit.server.webhooks import Handlers, Webhooks
from labkit.standin.model import StandInModel
from labkit.world import Context, Refused, Reply
from labkit.world.barrier import HOLD_SECONDS
from labkit.world.model import Model
from labkit.world.request import APPS, RequestContext
from labkit.world.states import WorldStates

OFFLINE_TIMEOUT = 5.0
PATIENT_TIMEOUT = 120.0
# As many model calls as a working answer to the longest case may make.
PLAUSIBLE_CALLS = 12
OUTSIDE = RequestOptions(timeout=PATIENT_TIMEOUT)


def new_token() -> str:
    return secrets.token_urlsafe(24)


@dataclass
class _Activity:
    requests: dict[str, RequestContext] = field(default_factory=dict)  # those that a call can join
    turn: threading.Lock = field(default_factory=threading.Lock)
    trouble: str | None = None


@dataclass(frozen=True, eq=False)
class Environment:
    """It is never changed. To serve a token differently, serve a `dataclasses.replace` of it."""

    states: WorldStates = field(default_factory=WorldStates)
    model: Model = field(default_factory=StandInModel)
    handlers: Handlers = field(default_factory=Webhooks)
    remote: Handlers | None = (
        None  # another program, which a world may ask for any webhook that `handlers` lacks
    )
    token: str = field(default_factory=new_token)
    links: LoginLinks = field(default_factory=LoginLinks)
    responses: Responses = field(default_factory=Responses)  # with this token's stored conversations
    options: RequestOptions = OUTSIDE  # for a request from outside a case or a `lab.call`
    is_public: bool = (
        False  # /health needs no token; nor does anything else, unless the model can spend a key
    )
    notebook: Path | None = None  # next to which a world may keep what must last
    is_ready: Callable[[], bool] = lambda: True
    on_served: Callable[[str, RequestContext], None] = lambda name, request: None
    cell: Callable[[], Tally | None] = lambda: None  # a running cell's own calls count as one request
    _activity: _Activity = field(default_factory=_Activity, init=False)

    @property
    def lang(self) -> Lang:
        return self.states.lang

    @property
    def is_live(self) -> bool:
        return isinstance(self.model, LiveModel)

    @property
    def is_open(self) -> bool:
        return self.is_public and (self.model.stand_in or isinstance(self.model, RecordedModel))

    @property
    def is_busy(self) -> bool:
        return bool(self._activity.requests)

    @property
    def is_exclusive(self) -> bool:
        return self._activity.turn.locked()

    @property
    def trouble(self) -> str | None:
        """The latest failure of the model's service."""
        return self._activity.trouble

    def webhooks(self) -> Collection[str]:
        return [name for name in self.handlers.names() if not name.startswith(APPS)]

    def apps(self) -> Collection[str]:
        return [name.removeprefix(APPS) for name in self.handlers.names() if name.startswith(APPS)]

    def credentials(self, context: RequestContext) -> dict[str, str]:
        """The headers with which the kit calls its own server as a part of that request."""
        tag = {CONTEXT_HEADER: context.id} if context.id in self._activity.requests else {}
        return {"authorization": f"Bearer {self.token}", **tag}

    def has_webhook(self, name: str) -> bool:
        return self.remote is not None or name in self.webhooks()

    @contextmanager
    def exclusive_request(self, options: RequestOptions, states: WorldStates) -> Iterator[RequestContext]:
        """One at a time, so that every call that arrives is this request's."""
        with self._activity.turn, self.open(options, states) as context:
            yield context

    def request_of(self, tag: str | None, *, is_new: bool = False) -> RequestContext | None:
        """The request that a call belongs to: the one that its tag names, the case under way, or the only one.

        A call that `is_new` starts the student's code, and so joins nothing but a case.
        """
        requests = self._activity.requests.copy()
        if tag is not None:
            if tag not in requests:
                raise Refused(410, i18n.text("server.request_over", self.lang))
            return requests[tag]
        if requests and (self.is_exclusive or (len(requests) == 1 and not is_new)):
            return requests[next(reversed(requests))]
        return None

    @contextmanager
    def open(
        self, options: RequestOptions, states: WorldStates, is_joinable: bool = True
    ) -> Iterator[RequestContext]:
        quick = self.model.stand_in and not options.paced
        timeout = options.timeout or (OFFLINE_TIMEOUT if quick else PATIENT_TIMEOUT)
        timeout += (options.hold or HOLD_SECONDS) if options.together else 0
        in_case = states is not self.states
        context = RequestContext(
            engine=self,
            states=states,
            options=options,
            model=self.model.name,
            stand_in=self.model.stand_in,
            timeout=timeout,
            clock=self.handlers.clock,
            in_case=in_case,
            notebook=None if in_case else self.notebook,
        )
        if is_joinable:
            self._activity.requests[context.id] = context
        else:
            context.tally = self.cell() or context.tally
        try:
            yield context
        finally:
            self._activity.requests.pop(context.id, None)
            if not context.trouble and _waited_out(context):
                context.trouble = i18n.text("live.slow", self.lang, model=context.model_name, seconds=timeout)
            self._activity.trouble = context.trouble or self.trouble
            context.cancel()

    async def complete(self, ctx: Context[Any], body: Any) -> Reply:
        return await gateway.complete(self.model, ctx, body)

    async def invoke(
        self, context: RequestContext, name: str, body: Any, on_event: OnEvent | None = None
    ) -> Outcome:
        """Call the student's function `name`, and keep its crash and prints with the request."""
        context.webhooks.add(name)
        handlers = self.handlers if name in self.handlers.names() else self.remote
        if handlers is None:
            fix = suggest(name, [*self.webhooks(), *context.states.agents()])
            raise Refused(404, i18n.text("server.no_webhook", self.lang, name=name, fix=fix).strip())
        outcome = await handlers.handle(Invocation(name, body, context.id, context.timeout), on_event)
        # A webhook may call another; the first crash is the cause.
        if context.outcome is None or context.outcome.crash is None:
            context.outcome = outcome
        return outcome


def _waited_out(context: RequestContext) -> bool:
    """Whether a real model's slowness used up the request's time. A loop of quick calls does not count."""
    if context.stand_in or not (context.outcome and context.outcome.timed_out):
        return False
    waits = [call.seconds or 0 for call in context.trace.snapshot() if call.kind == "model"]
    return sum(sorted(waits)[-PLAUSIBLE_CALLS:]) > context.timeout * 0.8
