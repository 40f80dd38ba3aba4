"""A simulated clock for one request: calls last as long as a real model's would, and nobody waits that long.

A reply is held until the code has made every call that it can make without it. Then the clock jumps to the end
of the call that is due first. So the time is a fact of the design, and the code's own work takes none.
"""

import asyncio
from bisect import bisect_right

from labkit.base.blocked import stays_blocked
from labkit.base.clock import Clock, TimeLimit
from labkit.schema.trace import Call, Trace

# Code that starts no call for this long, by its own time, is taken to be waiting for a reply.
QUIET_SECONDS = 0.08
POLL_SECONDS = 0.01


class Simulation:
    def __init__(self, clock: Clock, trace: Trace) -> None:
        self._clock, self._trace = clock, trace
        self._seconds: dict[int, float] = {}  # of each call that has ended, by its id
        self._due: dict[int, float] = {}  # when each held call ends
        self._jumps = [(0.0, 0.0)]  # the real time of each, and the simulated time after it
        self._quiet = TimeLimit(clock, QUIET_SECONDS)

    @property
    def now(self) -> float:
        return self._jumps[-1][1]

    async def finish(self, call: Call, seconds: float = 0) -> None:
        """End a call that took `seconds`, and as long as the calls that it made."""
        self._seconds[call.id] = seconds + sum(self._lasted(one) for one in self._made_by(call))
        if call.parent is not None:
            return
        due = self._due[call.id] = self._began(call) + self._seconds[call.id]
        self._quiet = TimeLimit(self._clock, QUIET_SECONDS)
        try:
            while self.now < due:
                if not self._is_next(due):
                    await asyncio.sleep(POLL_SECONDS)
                elif (self._quiet.is_reached() or await self._is_blocked()) and self._is_next(due):
                    self._jumps.append((self._trace.now(), due))
                    self._quiet = TimeLimit(self._clock, QUIET_SECONDS)
        finally:
            del self._due[call.id]

    def _is_next(self, due: float) -> bool:
        return self.now < due == min(self._due.values())

    async def _is_blocked(self) -> bool:
        is_blocked = await stays_blocked(self._clock.pid, POLL_SECONDS, self._trace.now() + QUIET_SECONDS)
        return is_blocked and all(call.id in self._due for call in self._trace.unanswered())

    def retimed(self, calls: list[Call]) -> list[Call]:
        """With simulated times. The calls that one call made follow each other."""
        timed, ends = [], dict[int, float]()
        for call in calls:
            start = ends[call.id] = self._began(call) if call.parent is None else ends[call.parent]
            if call.parent is not None:
                ends[call.parent] += self._lasted(call)
            timed.append(call.model_copy(update={"start": start, "seconds": self._lasted(call)}))
        return timed

    def _began(self, call: Call) -> float:
        return self._jumps[bisect_right(self._jumps, call.start, key=lambda jump: jump[0]) - 1][1]

    def _made_by(self, call: Call) -> list[Call]:
        return [one for one in self._trace.calls if one.parent == call.id]

    def _lasted(self, call: Call) -> float:
        return self._seconds.get(call.id) or sum(map(self._lasted, self._made_by(call)))
