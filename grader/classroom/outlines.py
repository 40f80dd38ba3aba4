"""The course's labs as the board needs them: their exercises, and the names of their cases."""

import time
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

from grader.course.folder import Course
from labkit.base import files
from labkit.base.errors import LabError

REREAD_SECONDS = 30  # a lab may be edited and released while the server runs


@dataclass(frozen=True)
class Outline:
    exercises: list[str]
    challenges: set[str]
    cases: set[str]


def outline(course: Course, lab: str) -> Outline | None:
    """None for a lab that the course lacks, or that cannot be read just now. Its students still get the model."""
    if lab in course.catalog.labs(course.lang):
        with suppress(LabError):
            return _read(course, lab, int(time.monotonic() / REREAD_SECONDS))
    return None


@lru_cache(maxsize=32)
def _read(course: Course, lab: str, period: int) -> Outline:
    exercises = course.manifest(lab).exercises
    cases = set()
    for path in (course.catalog.suite(lab, one.id, course.lang) for one in exercises if not one.own_cases):
        with suppress(LabError, LookupError, TypeError):  # a file that is being edited
            cases |= {case["name"] for case in files.parse_json(files.read_text(path), str(path))["cases"]}
    return Outline([one.id for one in exercises], {one.id for one in exercises if one.challenge}, cases)
