"""Drive the child that runs a notebook. Nothing that it says is trusted, and it may die at any moment."""

import asyncio
import base64
import itertools
import os
import queue
import threading
from collections.abc import Collection, Mapping
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from typing import Any, Self

from pydantic import BaseModel, ValidationError

from labkit.base import i18n
from labkit.base.byte_budget import ByteBudget
from labkit.base.clock import Clock, TimeLimit
from labkit.base.errors import error
from labkit.base.files import MB
from labkit.programs.channel import MAX_EVENTS
from labkit.programs.spawn import INTERRUPT, Child, Launch
from labkit.schema.crashes import MAX_LINES, MAX_TEXT, Crash
from labkit.schema.notebook import Cell
from labkit.schema.outcomes import Invocation, OnEvent, Outcome, crashed, timed_out
from labkit.server.environment import Environment
from labkit.server.printed import MAX_PRINTED
from labkit.server.server import Server

START_SECONDS = 120.0
GRACE_SECONDS = 0.5
REPLAY_SECONDS = 1.0  # for a cell that is known to hang, to define what it does before that
MAX_BYTES = 64 * MB  # for all that a child says in answer to one order
MAX_REPLAYS = 8
MAX_NAMES = 200


class _Said(BaseModel):
    id: int
    names: list[str] = []
    crash: Crash | None = None
    outcome: Outcome | None = None
    event: Any = None

    def trimmed(self) -> Self:
        """Cut to the sizes that an honest child keeps to, since these texts go into notes and pages."""
        self.names = [name[:MAX_TEXT] for name in self.names[:MAX_NAMES]]
        if self.outcome:
            self.outcome.printed = self.outcome.printed[: 2 * MAX_PRINTED]
        for crash in filter(None, (self.crash, self.outcome.crash if self.outcome else None)):
            crash.error, crash.lines = crash.error[:MAX_TEXT], crash.lines[-MAX_LINES:]
            for line in crash.lines:
                line.where, line.function = line.where[:MAX_TEXT], line.function[:MAX_TEXT]
                line.source = line.source[:MAX_TEXT]
        return self


class _Link:
    """One child's life. An order's future gives None if the child goes first."""

    def __init__(self, child: Child) -> None:
        self.child = child
        self.alive = True
        self._numbers = itertools.count()
        self._waiting: dict[int, tuple[Future[_Said | None], OnEvent | None]] = {}
        self._budget = ByteBudget(MAX_BYTES)
        self._outbox: queue.SimpleQueue[dict[str, Any] | None] = queue.SimpleQueue()
        # A thread of its own writes, because a child that has stopped reading would block a large write.
        for work in (self._listen, self._write):
            threading.Thread(target=work, daemon=True).start()

    def order(self, op: str, emit: OnEvent | None = None, **details: Any) -> tuple[int, Future[_Said | None]]:
        number, answer = next(self._numbers), Future[_Said | None]()
        # Not for an order within another: the child can cause those itself, by calling its own webhooks.
        if all(waiting.done() for waiting, _ in list(self._waiting.values())):
            self._budget.renew()
        self._waiting[number] = (answer, emit)
        self.tell(op, id=number, **details)
        if not self.alive:
            self._settle(number, None)
        return number, answer

    def tell(self, op: str, **details: Any) -> None:
        self._outbox.put({"op": op, **details})

    def interrupt(self) -> None:
        if INTERRUPT is None:
            self.tell("interrupt")
        else:
            with suppress(OSError):
                os.kill(self.child.pid, INTERRUPT)

    def _write(self) -> None:
        while message := self._outbox.get():
            self.child.channel.send(**message)

    def _listen(self) -> None:
        try:
            with suppress(ValidationError):
                for message in self.child.channel.messages(self._budget):
                    said = _Said.model_validate(message)
                    if "event" not in message:
                        self._settle(said.id, said.trimmed())
                    elif emit := self._waiting.get(said.id, (None, None))[1]:
                        emit(said.event)
        finally:
            self.alive = False
            self._outbox.put(None)
            for number in list(self._waiting):
                self._settle(number, None)

    def _settle(self, number: int, said: _Said | None) -> None:
        with suppress(KeyError, InvalidStateError):
            self._waiting.pop(number)[0].set_result(said)


class NotebookProcess:
    """The webhooks of a notebook in a child process. After a hang or a crash it starts over and replays."""

    def __init__(
        self, server: Server, environment: Environment, launch: Launch, files: Mapping[str, bytes]
    ) -> None:
        """The child is told how to reach `environment`, and the names of its agents: it cannot load the world."""
        self.clock = Clock()
        self._attachment: dict[str, Any] = {
            "url": server.url,
            "token": environment.token,
            "model": environment.model.name,
            "lang": environment.lang,
            "agents": list(environment.states.main.definition.agents_by_name),
            "files": {name: base64.b64encode(content).decode("ascii") for name, content in files.items()},
        }
        self._launch = launch
        self._link: _Link | None = None
        self._names: list[str] = []
        self._history: list[tuple[Cell, float]] = []
        self._hung: dict[tuple[int, str], TimeLimit] = {}  # cells, and the limit that each first reached
        self._lock = threading.RLock()
        self._recovering = False
        self._is_closed = False

    def names(self) -> Collection[str]:
        return self._names

    def recover(self) -> None:
        with self._lock:
            self._recovering = True
            try:
                replays = itertools.count()
                while not (self._is_closed or (self._link and self._link.alive)):
                    if next(replays) == MAX_REPLAYS:
                        self._history = []
                    self._restart()
            finally:
                self._recovering = False

    def _restart(self) -> None:
        self._end_child()
        link = self._link = _Link(self._launch())
        self.clock.watch(link.child.pid)
        _, ready = link.order("attach", **self._attachment)
        if self._within(ready, START_SECONDS) is None:
            raise error("notebook.no_child")
        history, self._history, self._names = self._history, [], []
        for at, (cell, timeout) in enumerate(history):
            self._run(link, cell, timeout)
            if not link.alive:
                self._history += history[at + 1 :]
                return

    def run(self, cell: Cell, timeout: float) -> tuple[Crash | None, bool]:
        """What went wrong in the cell, and whether it ran out of time."""
        self.recover()
        assert self._link
        return self._run(self._link, cell, timeout)

    def _run(self, link: _Link, cell: Cell, timeout: float) -> tuple[Crash | None, bool]:
        key = cell.number, cell.source
        limit = TimeLimit(self.clock, min(timeout, REPLAY_SECONDS) if key in self._hung else timeout)
        _, answer = link.order("cell", number=cell.number, source=cell.source, file=cell.file)
        if is_late := not limit.wait(answer):
            limit = self._hung.setdefault(key, limit)
            # An interrupt keeps what the cell defined before it hung.
            link.interrupt()
        said = self._within(answer, 2 * GRACE_SECONDS)
        if said is None:
            link.alive = False
            text = limit.note("notebook.cell_hung") if is_late else i18n.text("notebook.cell_died")
            return Crash(error=text), is_late
        self._names = said.names
        self._history.append((cell, timeout))
        if is_late:
            lines = said.crash.lines if said.crash else []
            return Crash(error=limit.note("notebook.cell_interrupted"), lines=lines), True
        return said.crash, False

    def _within(self, answer: Future[_Said | None], seconds: float) -> _Said | None:
        return answer.result() if TimeLimit(self.clock, seconds).wait(answer) else None

    async def handle(self, invocation: Invocation, emit: OnEvent | None = None) -> Outcome:
        if not (self._link and self._link.alive) and not self._recovering:
            await asyncio.to_thread(self.recover)
        link = self._link
        if link is None:
            return crashed(Crash(error=i18n.text("notebook.webhook_died")))
        limit = TimeLimit(self.clock, invocation.timeout)
        number, answer = link.order(
            "call", _capped(emit), invocation=vars(invocation), stream=emit is not None
        )
        arrival = asyncio.wrap_future(answer)
        try:
            if is_late := not await limit.allows(asyncio.shield(arrival)):
                link.tell("stop", id=number)  # it answers with where it was
                await TimeLimit(self.clock, GRACE_SECONDS).allows(asyncio.shield(arrival))
        except asyncio.CancelledError:
            link.tell("cancel", id=number)
            raise
        finally:
            said = arrival.result() if arrival.done() else None
            arrival.cancel()
        outcome = said.outcome if said else None
        if not is_late:
            return outcome or crashed(Crash(error=i18n.text("notebook.webhook_died")))
        # What hung may have swallowed its interrupt, and would slow every later case.
        link.alive = False
        stopped = timed_out(
            limit.note("server.stuck"), outcome.crash.lines if outcome and outcome.crash else []
        )
        stopped.printed = outcome.printed if outcome else ""
        return stopped

    def forget(self) -> None:
        """Start the notebook anew, in a child that has seen nothing."""
        with self._lock:
            self._end_child()
            self._history, self._names = [], []

    def close(self) -> None:
        """For good: a request that is still on its way starts no new child."""
        self._is_closed = True
        self.forget()

    def _end_child(self) -> None:
        if self._link:
            self._link.alive = False
            self._link.child.kill()
            self._link = None


def _capped(emit: OnEvent | None) -> OnEvent | None:
    count = itertools.count()
    return emit and (lambda event: emit(event) if next(count) < MAX_EVENTS else None)
