"""The live board: the class by exercises, who has been on one for long, common failures, and spending."""

import builtins
from collections import Counter
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import median

from jinja2 import Environment

from grader.classroom.budgets import Spending
from grader.classroom.outlines import Outline
from grader.classroom.progress import AWAY, Checked, Position, Progress
from labkit.base import i18n, templates
from labkit.base.i18n import Lang

TEMPLATES = Path(__file__).with_name("templates")
LONG_MINUTES = 10
MAX_FAILURES = 6


@dataclass(frozen=True)
class Row:
    student: str
    name: str
    checks: dict[str, Checked]
    spending: Spending
    quiet: int | None  # minutes since the last report; None: never joined this lab
    exercise: str | None = None  # the one that a student who is here is on
    minutes: int = 0

    @property
    def is_here(self) -> bool:
        return self.quiet is not None and self.quiet * 60 < AWAY

    @property
    def is_long(self) -> bool:
        return self.minutes >= LONG_MINUTES

    @property
    def current(self) -> Checked | None:
        return self.checks.get(self.exercise or "")

    def has_passed(self, exercise: str) -> bool:
        return exercise in self.checks and self.checks[exercise].last.ok


@dataclass(frozen=True)
class Column:
    exercise: str
    is_challenge: bool
    passed: int
    working: int
    minutes: int  # the median of those who are on it


@dataclass(frozen=True)
class Failure:
    exercise: str
    text: str
    is_error: bool  # the type of an exception, not the name of a case
    students: int


class Board:
    """One lab at one moment."""

    def __init__(
        self,
        lab: str,
        outline: Outline,
        names: dict[str, str],
        progress: Progress,
        spent: dict[str, Spending],
    ) -> None:
        self.lab, self._outline = lab, outline
        positions, checks, now = progress.positions(lab), progress.checks(lab), progress.now()
        self.rows = [
            _row(student, name, checks[student], spent.get(student, Spending()), positions.get(student), now)
            for student, name in names.items()
        ]
        self.joined = sum(row.quiet is not None for row in self.rows)
        self.here = sum(row.is_here for row in self.rows)
        self.columns = [self._column(exercise) for exercise in outline.exercises]
        self.longest = sorted((row for row in self.rows if row.is_long), key=lambda row: -row.minutes)

    def failures(self, is_projected: bool) -> list[Failure]:
        """Only on the exercise that each student is on: after Run All, every later one fails too."""
        counts: Counter[tuple[str, str, bool]] = Counter()
        for row in self.rows:
            if row.current:
                last = row.current.last
                counts.update({(last.exercise, name, False) for name in last.failed})
                counts.update({(last.exercise, name, True) for name in last.errors})
        found = [Failure(*key, students) for key, students in counts.items()]
        found.sort(key=lambda one: (-one.students, not one.is_error, one.exercise, one.text))
        return [one for one in found if not is_projected or self._is_impersonal(one)][:MAX_FAILURES]

    def _is_impersonal(self, failure: Failure) -> bool:
        """Words that one student alone sent could name that student, or anybody."""
        is_known = failure.text in (vars(builtins) if failure.is_error else self._outline.cases)
        return is_known or failure.students > 1

    def _column(self, exercise: str) -> Column:
        minutes = [row.minutes for row in self.rows if row.exercise == exercise]
        passed = sum(row.has_passed(exercise) for row in self.rows)
        is_challenge = exercise in self._outline.challenges
        return Column(exercise, is_challenge, passed, len(minutes), int(median(minutes or [0])))


def _row(
    student: str, name: str, checks: dict[str, Checked], spending: Spending, at: Position | None, now: float
) -> Row:
    if at is None:
        return Row(student, name, checks, spending, None)
    quiet = max(int(now - at.seen), 0) // 60
    if at.exercise is None or now - at.seen >= AWAY:
        return Row(student, name, checks, spending, quiet)
    return Row(student, name, checks, spending, quiet, at.exercise, max(int(now - at.since), 0) // 60)


@cache
def environment(lang: Lang) -> Environment:
    return templates.environment(lang, i18n.KIT, TEMPLATES)
