"""Drive the child that runs a notebook. Nothing that it says is trusted, and it may die at any moment."""

import asyncio
import itertools
import threading
from collections.abc import Collection
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from dataclasses import asdict
from typing import Any

from pydantic import BaseModel, ValidationError

from labkit.editions import say
from labkit.errors import error
from labkit.notebook.read import Cell
from labkit.notebook.spawn import Child, Launch
from labkit.server.crashes import Crash
from labkit.server.jobs import Emit
from labkit.server.kit import Kit
from labkit.server.webhooks import Invocation, Outcome, crashed, timed_out

START_SECONDS = 120.0
GRACE_SECONDS = 0.5
MAX_EVENTS = 10_000


class _Said(BaseModel):
    id: int
    names: list[str] = []
    crash: Crash | None = None
    outcome: Outcome | None = None
    event: Any = None


class _Link:
    """One child's life. An order's future gives None if the child goes first."""

    def __init__(self, child: Child) -> None:
        self.child = child
        self.alive = True
        self._numbers = itertools.count()
        self._waiting: dict[int, tuple[Future[_Said | None], Emit | None]] = {}
        threading.Thread(target=self._listen, daemon=True).start()

    def order(self, op: str, emit: Emit | None = None, **details: Any) -> tuple[int, Future[_Said | None]]:
        number, answer = next(self._numbers), Future[_Said | None]()
        self._waiting[number] = (answer, emit)
        # From a thread of its own: a child that has stopped reading would block a large write.
        send = self.child.channel.send
        threading.Thread(target=send, kwargs={"op": op, "id": number, **details}, daemon=True).start()
        if not self.alive:
            self._settle(number, None)
        return number, answer

    def _listen(self) -> None:
        with suppress(ValidationError):
            for message in self.child.channel:
                said = _Said.model_validate(message)
                if "event" not in message:
                    self._settle(said.id, said)
                elif emit := self._waiting.get(said.id, (None, None))[1]:
                    emit(said.event)
        self.alive = False
        for number in list(self._waiting):
            self._settle(number, None)

    def _settle(self, number: int, said: _Said | None) -> None:
        with suppress(KeyError, InvalidStateError):
            self._waiting.pop(number)[0].set_result(said)


class NotebookProcess:
    """The webhooks of a notebook in a child process. After a hang or a crash it starts over and replays."""

    def __init__(self, kit: Kit, launch: Launch) -> None:
        self._kit = kit
        self._launch = launch
        self._link: _Link | None = None
        self._names: list[str] = []
        self._history: list[tuple[Cell, float]] = []
        self._lock = threading.RLock()
        self._recovering = False

    def names(self) -> Collection[str]:
        return self._names

    def recover(self) -> None:
        with self._lock:
            self._recovering = True
            try:
                while not (self._link and self._link.alive):
                    self._restart()
            finally:
                self._recovering = False

    def _restart(self) -> None:
        self.close()
        link = self._link = _Link(self._launch())
        kit = self._kit
        _, ready = link.order("attach", url=kit.url, token=kit.token, model=kit.model.name, lang=kit.lang)
        if _within(ready, START_SECONDS) is None:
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
        _, answer = link.order("cell", number=cell.number, source=cell.source)
        said = _within(answer, timeout)
        is_late = not answer.done()
        if is_late:
            # An interrupt keeps what the cell defined before it hung.
            link.order("interrupt")
            said = _within(answer, GRACE_SECONDS)
        if said is None:
            link.alive = False
            return Crash(
                error=say("notebook.cell_hung" if is_late else "notebook.cell_died", seconds=timeout)
            ), is_late
        self._names = said.names
        self._history.append((cell, min(timeout, GRACE_SECONDS) if is_late else timeout))
        if is_late:
            lines = said.crash.lines if said.crash else []
            return Crash(error=say("notebook.cell_interrupted", seconds=timeout), lines=lines), True
        return said.crash, False

    async def handle(self, invocation: Invocation, emit: Emit | None = None) -> Outcome:
        if not (self._link and self._link.alive) and not self._recovering:
            await asyncio.to_thread(self.recover)
        link = self._link
        assert link
        number, answer = link.order(
            "call", _capped(emit), invocation=asdict(invocation), stream=emit is not None
        )
        try:
            async with asyncio.timeout(invocation.timeout + GRACE_SECONDS):
                said = await asyncio.wrap_future(answer)
        except TimeoutError:
            said = _Said(
                id=number, outcome=timed_out(Crash(error=say("server.stuck", seconds=invocation.timeout)))
            )
        except asyncio.CancelledError:
            link.order("cancel", id=number)
            raise
        outcome = (
            said.outcome if said and said.outcome else crashed(Crash(error=say("notebook.webhook_died")))
        )
        if outcome.timed_out:
            # What hung may have swallowed its interrupt, and would slow every later case.
            link.alive = False
        return outcome

    def forget(self) -> None:
        """Start the notebook anew, in a child that has seen nothing."""
        self.close()
        self._history, self._names = [], []

    def close(self) -> None:
        if self._link:
            self._link.alive = False
            self._link.child.kill()
            self._link = None


def _within(answer: Future[_Said | None], seconds: float) -> _Said | None:
    try:
        return answer.result(seconds)
    except TimeoutError:
        return None


def _capped(emit: Emit | None) -> Emit | None:
    count = itertools.count()
    return emit and (lambda event: emit(event) if next(count) < MAX_EVENTS else None)
