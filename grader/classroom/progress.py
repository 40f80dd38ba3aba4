"""What joined notebooks have reported, and which exercise each student is on. None of it is a grade."""

import sqlite3
import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

from labkit.schema.classroom import Check

AWAY = 60 * 60  # seconds without a report, after which a student counts as gone
# On a real model, the checks of one Run All can be this many seconds apart.
RUN_ALL = 120


@dataclass(frozen=True)
class Position:
    exercise: str | None  # None: every exercise has passed
    since: float
    seen: float
    checked: str | None = None  # the exercise of the latest report


@dataclass(frozen=True)
class Checked:
    last: Check
    count: int


class Progress:
    def __init__(self, db: sqlite3.Connection, now: Callable[[], float] = time.time) -> None:
        self._db = db
        self.now = now

    def join(self, student: str, lab: str, exercises: list[str]) -> None:
        with self._db:
            self._move(student, lab, exercises, None)

    def report(self, student: str, check: Check, exercises: list[str]) -> None:
        with self._db:
            self._db.execute(
                "INSERT INTO checks VALUES (?, ?, ?, ?, 1) ON CONFLICT (lab, student, exercise) "
                "DO UPDATE SET report = excluded.report, count = count + 1",
                (check.lab, student, check.exercise, check.model_dump_json()),
            )
            self._move(student, check.lab, exercises, check)

    def labs(self) -> list[str]:
        """Those that were ever joined; first the one that most students are in now, else the latest."""
        query = "SELECT lab FROM positions GROUP BY lab ORDER BY sum(seen > ?) DESC, max(seen) DESC"
        return [lab for (lab,) in self._db.execute(query, (self.now() - AWAY,))]

    def positions(self, lab: str) -> dict[str, Position]:
        query = "SELECT student, exercise, since, seen, checked FROM positions WHERE lab = ?"
        rows = self._db.execute(query, (lab,))
        return {student: Position(*rest) for student, *rest in rows}

    def checks(self, lab: str) -> dict[str, dict[str, Checked]]:
        """By student and exercise."""
        found: dict[str, dict[str, Checked]] = defaultdict(dict)
        query = "SELECT student, exercise, report, count FROM checks WHERE lab = ?"
        for student, exercise, report, count in self._db.execute(query, (lab,)):
            found[student][exercise] = Checked(Check.model_validate_json(report), count)
        return found

    def _move(self, student: str, lab: str, exercises: list[str], check: Check | None) -> None:
        now, whose = self.now(), (lab, student)
        query = "SELECT exercise, since, seen, checked FROM positions WHERE lab = ? AND student = ?"
        before = Position(*(self._db.execute(query, whose).fetchone() or (None, now, now)))
        rows = self._db.execute("SELECT exercise, report FROM checks WHERE lab = ? AND student = ?", whose)
        is_ok = {exercise: Check.model_validate_json(report).ok for exercise, report in rows}
        exercise = before.exercise
        is_failing = exercise in exercises and is_ok.get(exercise or "") is False
        if check and not check.ok and (not is_failing or _has_turned_to(check, before, exercises, now)):
            exercise = check.exercise
        elif exercise not in exercises or is_ok.get(exercise or ""):
            start = exercises.index(exercise) if exercise in exercises else 0
            exercise = next(
                (one for one in exercises[start:] + exercises[:start] if not is_ok.get(one)), None
            )
        is_same_try = exercise == before.exercise and now - before.seen < AWAY
        since = before.since if is_same_try else now
        row = (*whose, exercise, since, now, check and check.exercise)
        self._db.execute("REPLACE INTO positions VALUES (?, ?, ?, ?, ?, ?)", row)


def _has_turned_to(check: Check, before: Position, exercises: list[str], now: float) -> bool:
    """Whether a student has left a failing exercise for this one. Run All checks each once, in order."""
    is_later = exercises.index(check.exercise) > exercises.index(before.exercise or "")
    return check.exercise == before.checked or (is_later and now - before.seen > RUN_ALL)
