"""Holding a call until others arrive makes their order a fact of the code, not of the machine's speed."""

import asyncio
from collections.abc import Callable

from labkit.base.blocked import until_blocked
from labkit.base.clock import Clock, TimeLimit, beats
from labkit.schema.trace import Trace

HOLD_SECONDS = 2.0
BLOCKED_SECONDS = 0.03  # ample for a call that has been sent to arrive


class Barrier:
    """Counts arrivals, and holds callers until there are enough. After one wait in vain it holds nobody."""

    def __init__(self, clock: Clock, trace: Trace, seconds: float = HOLD_SECONDS) -> None:
        self.seconds = seconds
        self.count = 0
        self.gave_up = False
        self.was_deadlocked = False  # so it gave up before its time
        self._clock, self._trace = clock, trace
        self._held = 0
        self._changed = asyncio.Event()

    def arrive(self) -> None:
        self.count += 1
        self._wake()

    async def reached(self, count: int, on_giving_up: Callable[[], None] = lambda: None) -> bool:
        """Of callers that give up together, only the first has `on_giving_up` called."""
        if self.count < count and not self.gave_up:
            self._held += 1
            try:
                await TimeLimit(self._clock, self.seconds).allows(
                    beats(self._arrival(count), self._deadlock())
                )
            finally:
                self._held -= 1
        if self.count < count and not self.gave_up:
            self.gave_up = True
            on_giving_up()
            self._wake()
        return self.count >= count

    async def _arrival(self, count: int) -> None:
        while self.count < count and not self.gave_up:
            await self._changed.wait()

    async def _deadlock(self) -> None:
        """Ends once the code only waits for the calls held here, so that no other can come in time."""
        trace = self._trace
        await asyncio.sleep(BLOCKED_SECONDS)  # most callers are let go by then, and need no look
        await until_blocked(
            self._clock.pid,
            BLOCKED_SECONDS,
            trace.now() + self.seconds,
            lambda: len(trace.unanswered()) <= self._held,
        )
        self.was_deadlocked = True

    def _wake(self) -> None:
        self._changed.set()
        self._changed = asyncio.Event()
