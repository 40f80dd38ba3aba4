"""Holding a call until others arrive makes their order a fact of the code, not of the machine's speed."""

import asyncio
from collections.abc import Callable

from labkit.base.clock import Clock, TimeLimit

HOLD_SECONDS = 2.0


class Barrier:
    """Counts arrivals, and holds callers until there are enough. After one wait in vain it holds nobody."""

    def __init__(self, clock: Clock, seconds: float = HOLD_SECONDS) -> None:
        self.seconds = seconds
        self.count = 0
        self.gave_up = False
        self._clock = clock
        self._changed = asyncio.Event()

    def arrive(self) -> None:
        self.count += 1
        self._wake()

    async def reached(self, count: int, on_giving_up: Callable[[], None] = lambda: None) -> bool:
        """Of callers that give up together, only the first has `on_giving_up` called."""
        if self.count < count and not self.gave_up:
            limit = TimeLimit(self._clock, self.seconds)
            while self.count < count and not (self.gave_up or limit.is_reached()):
                await limit.allows(self._changed.wait())
        if self.count < count and not self.gave_up:
            self.gave_up = True
            on_giving_up()
            self._wake()
        return self.count >= count

    def _wake(self) -> None:
        self._changed.set()
        self._changed = asyncio.Event()
