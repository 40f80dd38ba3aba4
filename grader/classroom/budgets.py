"""Each student's tokens for a day, and the class's.

The most that a call can cost is written down as spent before the call is made, and corrected afterwards.
So parallel calls cannot pass a budget, and a kill leaves too much counted, never too little.
"""

import asyncio
import sqlite3
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta

from grader.classroom.refusal import Refusal

# With room for less than this, an answer would only be cut off.
SHORTEST_ANSWER = 100


@dataclass(frozen=True)
class Need:
    prompt: int  # the most tokens that the prompt can be
    answer: int  # the longest answer that is wanted
    choices: int = 1

    def tokens(self, answer: int) -> int:
        return self.prompt + answer * self.choices


@dataclass(frozen=True)
class Reservation:
    day: str
    student: str
    answer: int  # the longest answer that is paid for
    tokens: int


@dataclass(frozen=True)
class Spending:
    tokens: int = 0
    calls: int = 0
    unmetered: int = 0  # the calls for which the provider gave no usage


class Budgets:
    """Lives on the server's loop, so nothing comes between a look at a budget and the reservation."""

    def __init__(
        self,
        db: sqlite3.Connection,
        each: int,
        total: int | None = None,
        now: Callable[[], datetime] = datetime.now,
    ) -> None:
        self.each = each
        self._total = total
        self._db = db
        self._now = now
        self._in_flight: Counter[tuple[str, str | None]] = Counter()  # by day and student; None: the class
        self._settled = asyncio.Event()
        self.refused: dict[str, str] = {}  # the day on which a student's latest call found no room

    @property
    def total(self) -> int:
        """Unless it is set, everybody's budget together, so that nobody's spending stops anybody else."""
        return self._total or self.each * int(self._db.execute("SELECT count(*) FROM students").fetchone()[0])

    def day(self) -> str:
        return self._now().date().isoformat()

    def today(self) -> dict[str, Spending]:
        """By student, without what is only reserved."""
        day = self.day()
        rows = self._db.execute(
            "SELECT student, tokens, calls, unmetered FROM spending WHERE day = ?", (day,)
        )
        return {one: Spending(tokens - self._in_flight[day, one], *rest) for one, tokens, *rest in rows}

    def left(self, student: str) -> int:
        day = self.day()
        return max(self.each - self._counted(day, student) + self._in_flight[day, student], 0)

    async def reserve(self, student: str, need: Need) -> Reservation:
        """A call that is short of room only because of calls in flight waits for them: most of it comes back."""
        while (reservation := self.offer(student, need)) is None:
            await self._settled.wait()
        self._add(reservation, reservation.tokens, calls=1)
        self._hold(reservation, reservation.tokens)
        return reservation

    def settle(self, reservation: Reservation, tokens: int, is_metered: bool) -> None:
        try:
            self._add(reservation, tokens - reservation.tokens, unmetered=int(not is_metered))
        finally:
            self._hold(reservation, -reservation.tokens)
            self._settled.set()
            self._settled = asyncio.Event()

    def offer(self, student: str, need: Need) -> Reservation | None:
        """What could be reserved now; None if that depends on calls in flight. Refuses a spent budget."""
        day = self.day()
        budgets: dict[str | None, int] = {student: self.each}
        if self._total:
            budgets[None] = self._total
        free = {who: budget - self._counted(day, who) for who, budget in budgets.items()}
        answer = need.answer
        for who, budget in budgets.items():
            left = free[who] + self._in_flight[day, who]
            answer = min(answer, (left - need.prompt) // need.choices)
            if answer < (shortest := min(need.answer, SHORTEST_ANSWER)):
                self.refused[student] = day
                raise self._spent(who, budget, left, need.tokens(shortest))
        self.refused.pop(student, None)
        tokens = need.tokens(answer)
        return Reservation(day, student, answer, tokens) if tokens <= min(free.values()) else None

    def _counted(self, day: str, student: str | None) -> int:
        query = "SELECT total(tokens) FROM spending WHERE day = ?"
        if student is None:
            return int(self._db.execute(query, (day,)).fetchone()[0])
        return int(self._db.execute(f"{query} AND student = ?", (day, student)).fetchone()[0])

    def _add(self, reservation: Reservation, tokens: int, calls: int = 0, unmetered: int = 0) -> None:
        with self._db:
            self._db.execute(
                "INSERT INTO spending VALUES (?, ?, ?, ?, ?) ON CONFLICT (day, student) DO UPDATE SET "
                "tokens = tokens + excluded.tokens, calls = calls + excluded.calls, "
                "unmetered = unmetered + excluded.unmetered",
                (reservation.day, reservation.student, tokens, calls, unmetered),
            )

    def _hold(self, reservation: Reservation, tokens: int) -> None:
        for who in (reservation.student, None):
            self._in_flight[reservation.day, who] += tokens

    def _spent(self, student: str | None, budget: int, left: int, needed: int) -> Refusal:
        now = self._now()
        midnight = datetime.combine(now.date() + timedelta(days=1), datetime.min.time())
        kind = "class_spent" if student is None else "spent"
        wait = (midnight - now).total_seconds()
        return Refusal(429, kind, wait=wait, budget=budget, left=max(left, 0), needed=needed)
