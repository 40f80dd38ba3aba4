"""Each student's share of the server: how often they may ask, and how many of their calls run at once."""

import asyncio
import itertools
import math
import time
from collections import Counter, deque
from collections.abc import Iterator
from contextlib import contextmanager

from grader.classroom.refusal import Refusal

MAX_RUNNING = 8  # one student's calls at the provider
MAX_OPEN = 40  # those, and the ones that wait


class RateLimit:
    """A token bucket for each student, which holds a minute's requests."""

    def __init__(self, per_minute: int) -> None:
        self._per_minute = per_minute
        self._full_at: dict[str, float] = {}

    def admit(self, student: str) -> None:
        now = time.monotonic()
        owed = max(self._full_at.get(student, now) - now, 0) + 60 / self._per_minute
        if owed > 60:
            raise Refusal(429, "too_fast", wait=owed - 60, limit=self._per_minute)
        self._full_at[student] = now + owed


class Slots:
    """A free slot goes to the waiting student who holds fewest, and among those to the one served longest ago."""

    def __init__(self, total: int) -> None:
        self._free = total
        # A call cannot be interrupted, so nobody may take every slot even while the others are idle.
        self.each = min(MAX_RUNNING, math.ceil(total / 4))
        self._open: Counter[str] = Counter()
        self._running: Counter[str] = Counter()
        self._waiting: dict[str, deque[asyncio.Future[None]]] = {}
        self._served: dict[str, int] = {}
        self._turns = itertools.count(1)

    @property
    def running(self) -> int:
        return self._running.total()

    @property
    def waiting(self) -> int:
        return sum(map(len, self._waiting.values()))

    @contextmanager
    def opened(self, student: str) -> Iterator[None]:
        """Around a whole request, so that the bodies in memory are bounded too."""
        if self._open[student] >= MAX_OPEN:
            raise Refusal(429, "too_many", wait=1, limit=MAX_OPEN)
        self._open[student] += 1
        try:
            yield
        finally:
            self._open[student] -= 1

    async def acquire(self, student: str) -> None:
        turn = asyncio.get_running_loop().create_future()
        self._waiting.setdefault(student, deque()).append(turn)
        self._hand_out()
        try:
            await asyncio.shield(turn)
        except asyncio.CancelledError:
            if turn.done():
                self.release(student)
            else:
                self._leave(student, turn)
            raise

    def release(self, student: str) -> None:
        self._running[student] -= 1
        self._free += 1
        self._hand_out()

    def _hand_out(self) -> None:
        while self._free and (able := [one for one in self._waiting if self._running[one] < self.each]):
            student = min(able, key=lambda one: (self._running[one], self._served.get(one, 0)))
            turn = self._waiting[student][0]
            self._leave(student, turn)
            self._free -= 1
            self._running[student] += 1
            self._served[student] = next(self._turns)
            turn.set_result(None)

    def _leave(self, student: str, turn: asyncio.Future[None]) -> None:
        self._waiting[student].remove(turn)
        if not self._waiting[student]:
            del self._waiting[student]
