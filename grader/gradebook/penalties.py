"""How late a hand-in is, and what that costs: by the course's daily penalty, or by its nbgrader plugin."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from pathlib import Path

from nbgrader.plugins import LateSubmissionPlugin
from nbgrader.preprocessors import AssignLatePenalties

from grader.course.config import importing_from, load_config, quiet_log
from grader.course.folder import Course, typed
from grader.course.live import live_settings
from grader.course.refresh import points_in
from grader.course.students import load_students
from grader.gradebook.clocks import days_after, days_begun
from grader.gradebook.deadlines import MAX_DAYS, load_deadlines
from grader.schema.summary import Lateness
from labkit.base.errors import LabError


@dataclass(frozen=True)
class Due:
    """One student's."""

    moment: datetime | None
    extension: timedelta | None  # as the gradebook is to have it
    extension_days: float | None


class Penalties:
    def __init__(self, course: Course, lab: str) -> None:
        self._course, self._lab = course, lab
        self._deadlines, self._students = load_deadlines(course), load_students(course)
        self._zone, self._plugin = self._deadlines.zone(lab), Plugin(course)
        self.policy = self._deadlines.policy_of(lab)
        if self.policy and self._plugin.is_set:
            own = f" --lab {lab}" if self._deadlines.of(lab).policy else ""
            raise LabError(
                f"{lab} has two late penalties: one in {course.config_file}, and one from `grader penalty`. "
                f"Take it out of that file, or run `grader penalty {typed(course.given)}{own} --off`."
            )

    @property
    def are_set(self) -> bool:
        return self.policy is not None or self._plugin.is_set

    @cached_property
    def full_points(self) -> float:
        cells = points_in(self._course.release(self._lab))
        return sum(cells.values()) + live_settings(self._course, self._lab).points

    def due(self, student: str, due: datetime | None, stored: timedelta | None) -> Due:
        """`stored` is the gradebook's extension, which holds unless `grader extend` gave one."""
        days = self._deadlines.extension(self._lab, student, self._students)
        if days is None:
            days = None if stored is None else stored / timedelta(days=1)
            return Due(due + (stored or timedelta()) if due else None, stored, days)
        if not due:  # formgrader fails on an extension of no date
            return Due(None, None, days or None)
        moment = days_after(due, days, self._zone)
        return Due(moment, (moment - due) or None, days or None)

    def lateness(
        self, student: str, score: float, due: Due, time: datetime | None, is_marked_late: bool
    ) -> Lateness | None:
        """The platform's mark counts only where the times cannot decide, and an extension outranks it."""
        if due.moment and time:
            if time <= due.moment:
                return None
            late = Lateness(seconds=(time - due.moment).total_seconds(), penalty=0)
            if self.policy:
                late.days = days_begun(due.moment, time - self.policy.grace, self._zone)
        elif is_marked_late and due.extension_days is None:
            late = Lateness(seconds=None, penalty=0)
            if self.policy:
                most = self.policy.penalty(MAX_DAYS, self.full_points)
                late.is_provisional = self.of(student, self.full_points, late) < min(most, self.full_points)
        else:
            return None
        late.penalty = self.of(student, score, late)
        return late

    def of(self, student: str, score: float, late: Lateness) -> float:
        """Lateness of unknown length costs the least that it can."""
        if self.policy:
            days = int(not self.policy.grace) if late.days is None else late.days
            penalty = self.policy.penalty(days, self.full_points)
        else:
            penalty = self._plugin.penalty(student, score, late.seconds or 1)
        return max(0, min(penalty, score))


class Plugin:
    """The penalty of nbgrader_config.py, loaded as nbgrader loads it, with its mistakes told in one line."""

    def __init__(self, course: Course) -> None:
        self._course = course
        config = load_config(course)
        with self._running():
            assigner = AssignLatePenalties(config=config, log=quiet_log())
            assigner.init_plugin()
        self._plugin = assigner.plugin_inst

    @property
    def is_set(self) -> bool:
        return type(self._plugin) is not LateSubmissionPlugin or self._plugin.penalty_method != "none"

    def penalty(self, student: str, score: float, seconds: float) -> float:
        with self._running():
            return float(self._plugin.late_submission_penalty(student, score, seconds) or 0)

    @contextmanager
    def _running(self) -> Iterator[None]:
        try:
            with importing_from(self._course):
                yield
        except Exception as problem:  # the instructor's own code, which may raise anything
            raise LabError(
                f"The late penalty that {self._course.config_file} sets does not work: "
                f"{_place(problem, self._course)}{type(problem).__name__}: {problem}. Correct it, and run this again."
            ) from None


def _place(problem: Exception, course: Course) -> str:
    frames = traceback.extract_tb(problem.__traceback__)
    own = [frame for frame in frames if Path(frame.filename).is_relative_to(course.root)]
    return f"{Path(own[-1].filename).name}, line {own[-1].lineno}: " if own else ""
