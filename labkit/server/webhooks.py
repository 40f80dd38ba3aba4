"""The student's webhooks: functions by name, and what became of calling one."""

import asyncio
import copy
import inspect
import json
from collections.abc import Awaitable, Callable, Collection
from functools import partial
from typing import Any, Protocol

from pydantic_core import to_jsonable_python

from labkit.base import i18n
from labkit.base.clock import Clock, TimeLimit, beats
from labkit.base.files import MB, tidy
from labkit.schema.crashes import Crash, crash_of
from labkit.schema.outcomes import Invocation, OnEvent, Outcome, crashed, timed_out
from labkit.server import printed
from labkit.server.clients import current_context
from labkit.server.jobs import Job

MAX_BODY = 5 * MB


class Handlers(Protocol):
    """Webhooks in this process, or in a child that runs a notebook."""

    clock: Clock  # the time that their code is charged for

    def names(self) -> Collection[str]: ...

    def recover(self) -> None:
        """Get over a crash or a hang, before the next request's trace begins."""

    async def handle(self, invocation: Invocation, emit: OnEvent | None = None) -> Outcome:
        """Call one. What a generator yields goes to `emit`, on any thread; without `emit` it is the body."""


class Webhooks:
    def __init__(self) -> None:
        self.functions: dict[str, Callable[[Any], Any]] = {}
        self.clock = Clock()

    def names(self) -> Collection[str]:
        return list(self.functions)

    def recover(self) -> None:
        pass

    async def handle(self, invocation: Invocation, emit: OnEvent | None = None) -> Outcome:
        limit = TimeLimit(self.clock, invocation.timeout)
        outcome = await self.handle_until(limit.expiry, invocation, emit)
        if outcome.timed_out and outcome.crash:
            outcome.crash.error = limit.note("server.stuck")
        return outcome

    async def handle_until(
        self, expiry: Callable[[], Awaitable[Any]], invocation: Invocation, emit: OnEvent | None
    ) -> Outcome:
        """Whoever keeps the time also says, in the crash, which limit was reached."""
        token = current_context.set(invocation.context)
        try:
            with printed.collecting() as output:
                outcome = await self._run(expiry, invocation, emit)
        finally:
            current_context.reset(token)
        outcome.printed = output.text
        return outcome

    async def _run(
        self, expiry: Callable[[], Awaitable[Any]], invocation: Invocation, emit: OnEvent | None
    ) -> Outcome:
        function = self.functions[invocation.name]
        events: list[Any] = []
        deliver = emit or events.append
        job = Job(partial(function, copy.deepcopy(invocation.body)), lambda event: deliver(_plain(event)))
        try:
            if not await beats(asyncio.wrap_future(job.done), expiry()):
                return timed_out("", job.stop())
        except asyncio.CancelledError:
            job.stop()
            raise
        value, problem = job.done.result()
        if problem:
            return crashed(crash_of(problem))
        is_generator = inspect.isgeneratorfunction(function) or inspect.isasyncgenfunction(function)
        # A plain function may return a generator. Where events are wanted, returning nothing is no mistake.
        if is_generator or (value is None and (emit or events)):
            value = {"events": events}
        return _outcome(value, getattr(function, "__name__", invocation.name))


def _outcome(value: Any, function: str) -> Outcome:
    status = 200
    if isinstance(value, tuple) and len(value) == 2:
        value, status = value[::-1] if isinstance(value[0], int) else value
    if value is None:
        return crashed(Crash(error=i18n.text("server.returned_none", function=function)))
    if not isinstance(status, int) or not 200 <= status <= 599:
        return crashed(Crash(error=i18n.text("server.bad_status", function=function)))
    try:
        return Outcome(status=status, body=_plain(value))
    except (TypeError, ValueError, RecursionError) as problem:
        return crashed(Crash(error=i18n.text("server.not_json", function=function, cause=str(problem)[:200])))


def _plain(value: Any) -> Any:
    text = json.dumps(value, default=_convert, allow_nan=False, ensure_ascii=False)
    if len(text) > MAX_BODY:
        raise ValueError(f"over {MAX_BODY // MB} MB")
    return tidy(json.loads(text))


def _convert(value: Any) -> Any:
    if inspect.iscoroutine(value):
        value.close()
        raise TypeError(i18n.text("server.not_awaited", function=value.__name__))
    return to_jsonable_python(value)
