"""Each student's marks as last graded: results/LAB/STUDENT.json. Feedback, exports and reports read these."""

import json
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from pydantic import BaseModel

from grader.course.folder import Course
from grader.schema.marks import Marks
from labkit.base import files
from labkit.base.validation import check_version


class Record(BaseModel):
    version: int = 1
    student: str
    hand_in: str  # a hash of what was handed in
    exam: str  # and of the lab and the kit, as LAB:KIT. While all hold, the marks do
    file: str = ""
    timestamp: datetime | None = None
    marked_late: bool = False
    url: str | None = None  # of the running program that earned the exercises' marks, whatever was handed in
    marks: Marks

    @property
    def lab_digest(self) -> str | None:
        """None where one hash stands for both the lab and the kit."""
        return self.exam.rpartition(":")[0] or None


def _path(course: Course, lab: str, student: str) -> Path:
    return course.results(lab) / f"{student}.json"


def load_record(course: Course, lab: str, student: str) -> Record | None:
    """A damaged record is as good as none, and the hand-in is graded again. A later kit's is refused."""
    path = _path(course, lab, student)
    try:
        data = json.loads(path.read_bytes())
        for part in (data, data.get("marks")):
            check_version(part, 1, str(path))
        return Record.model_validate(data)
    except (OSError, ValueError, AttributeError):
        return None


def save_record(course: Course, lab: str, record: Record) -> None:
    kept = record.model_dump_json(exclude={"marks": {"exercises": {"__all__": {"twins"}}}})
    files.write(_path(course, lab, record.student), kept)


def forget_record(course: Course, lab: str, student: str) -> None:
    _path(course, lab, student).unlink(missing_ok=True)


def recorded_students(course: Course, lab: str) -> list[str]:
    return sorted(path.stem for path in course.results(lab).glob("*.json"))


def records(course: Course, lab: str) -> Iterator[Record]:
    """One at a time: a large class's do not fit in memory together."""
    return filter(None, (load_record(course, lab, student) for student in recorded_students(course, lab)))
