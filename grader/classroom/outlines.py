"""The course's labs as the board needs them: their exercises, and the names of their cases."""

import time
from dataclasses import dataclass
from functools import lru_cache

from grader.course.folder import Course
from labkit.base import files

REREAD_SECONDS = 30  # a lab may be edited and released while the server runs


@dataclass(frozen=True)
class Outline:
    exercises: list[str]
    challenges: set[str]
    cases: set[str]


def outline(course: Course, lab: str) -> Outline | None:
    return _outlines(course, int(time.monotonic() / REREAD_SECONDS)).get(lab)


@lru_cache(maxsize=1)
def _outlines(course: Course, period: int) -> dict[str, Outline]:
    return {lab: _read(course, lab) for lab in course.catalog.labs(course.lang)}


def _read(course: Course, lab: str) -> Outline:
    exercises = course.manifest(lab).exercises
    paths = [course.catalog.suite(lab, one.id, course.lang) for one in exercises if not one.own_cases]
    suites = [files.parse_json(files.read_text(path), str(path)) for path in paths]
    return Outline(
        [one.id for one in exercises],
        {one.id for one in exercises if one.challenge},
        {case.get("name", "") for suite in suites for case in suite["cases"]},
    )
