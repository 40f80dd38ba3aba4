"""The course's late-penalty plugin, loaded as nbgrader loads it, with its mistakes told in one line."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from nbgrader.plugins import LateSubmissionPlugin
from nbgrader.preprocessors import AssignLatePenalties

from grader.course.config import importing_from, load_config, quiet_log
from grader.course.folder import Course
from labkit.base.errors import LabError


class Penalties:
    def __init__(self, course: Course) -> None:
        self._course = course
        config = load_config(course)
        with self._running():
            assigner = AssignLatePenalties(config=config, log=quiet_log())
            assigner.init_plugin()
        self._plugin = assigner.plugin_inst

    @property
    def are_set(self) -> bool:
        return type(self._plugin) is not LateSubmissionPlugin or self._plugin.penalty_method != "none"

    def of(self, student: str, score: float, seconds: float) -> float:
        with self._running():
            penalty = float(self._plugin.late_submission_penalty(student, score, seconds) or 0)
        return min(max(penalty, 0), score)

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
