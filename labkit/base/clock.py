"""Time as the student's code is charged for it. Every limit that can change a verdict is on this clock.

The code pays for its CPU time, and for the time in which it waits while nothing holds it up. It does not pay while
it waits for a core, for the disk, or for the kit's own work, so a busy machine changes no verdict.
"""

import asyncio
import os
import threading
import time
from collections.abc import Awaitable
from concurrent import futures
from typing import Any

from labkit.base import i18n, usage

TICK = 0.1
FINE_TICK = 0.02  # once a limit may have been reached, so that a short wait is not rounded up
# A look that comes later than this was itself held up, as when the machine was suspended.
LONGEST_GAP = 3 * TICK
# Nobody can tell whether a process stopped itself or was stopped.
STOPPED_RATE = 0.2
# By the wall, and on top of any limit: so that a wait ends even if the code never gets to run.
LONGEST_DELAY = 300.0


class Clock:
    """It keeps time only while a `TimeLimit` on it is being waited for."""

    def __init__(self) -> None:
        self.overloaded = False  # a wait was ended by LONGEST_DELAY
        self.pid: int | None = None
        self._last: usage.Usage | None = None
        self._looked = 0.0
        self._seconds = 0.0
        self._credit = 0.0
        self._lock = threading.Lock()

    def watch(self, pid: int) -> None:
        """From now on the student's code is that process. At first it is this one."""
        with self._lock:
            self.pid, self._last = pid, None

    def read(self, age: float = TICK) -> float:
        """As of the latest look, which is less than `age` seconds ago."""
        with self._lock:
            if self._last is None or time.monotonic() - self._looked >= age:
                before, self._last = self._last, usage.look(self.pid)
                self._looked = time.monotonic()
                if before:
                    self._seconds += self._charge(before, self._last)
            return self._seconds

    def now(self) -> float:
        """The most that it can be by now."""
        return self.read() + min(TICK, time.monotonic() - self._looked)

    def _charge(self, before: usage.Usage, after: usage.Usage) -> float:
        # No more than the machine can give: a process may be counted twice as it ends, and Wine misreports new ones.
        cpu = min(max(0.0, after.cpu - before.cpu), (after.at - before.at) * (os.cpu_count() or 1))
        if after.is_held_up(before):
            return cpu
        busy = cpu + after.kit_cpu - before.kit_cpu + after.queued_since(before)
        idle = after.at - before.at - busy - self._credit
        # A wait for a core is reported when it ends, and its beginning has been charged by then.
        self._credit = min(max(0.0, -idle), TICK)
        return cpu + min(max(0.0, idle), LONGEST_GAP) * (STOPPED_RATE if after.is_stopped else 1)


class TimeLimit:
    """So many seconds on a clock, from now."""

    def __init__(self, clock: Clock, seconds: float) -> None:
        self.seconds = seconds
        self._clock = clock
        self._start = clock.now()
        self._began = time.monotonic()
        self._is_overdue = False

    def used(self) -> float:
        return max(0.0, self._clock.now() - self._start)

    def delay(self) -> float:
        """The seconds that have passed uncharged."""
        return time.monotonic() - self._began - self.used()

    def is_reached(self) -> bool:
        if self.used() >= self.seconds and self._clock.read(FINE_TICK) - self._start >= self.seconds:
            return True
        if time.monotonic() - self._began >= self.seconds + LONGEST_DELAY:
            self._is_overdue = self._clock.overloaded = True
        return self._is_overdue

    def note(self, key: str) -> str:
        """The message `key` about this limit, unless it was the machine that ended the wait."""
        if self._is_overdue:
            return i18n.text("server.overloaded", seconds=LONGEST_DELAY)
        return i18n.text(key, seconds=self.seconds)

    def wait(self, future: futures.Future[Any]) -> bool:
        """Whether the future was done in time."""
        while not (futures.wait([future], TICK).done or self.is_reached()):
            pass
        return future.done()

    async def expiry(self) -> None:
        while not self.is_reached():
            await asyncio.sleep(min(TICK, max(FINE_TICK, self.seconds - self.used())))

    async def allows(self, work: Awaitable[Any]) -> bool:
        """Whether the work was done in time. If not, it is cancelled."""
        return await beats(work, self.expiry())


async def beats(work: Awaitable[Any], rival: Awaitable[Any]) -> bool:
    """Whether `work` was done by the time that `rival` was. Whichever is unfinished is cancelled."""
    tasks = [asyncio.ensure_future(one) for one in (work, rival)]
    try:
        await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        return tasks[0].done()
    finally:
        for task in tasks:
            task.cancel()
