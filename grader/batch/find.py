"""Find what each student handed in, and whether the record of their last grading is about it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from grader.batch.choice import Chooser
from grader.batch.hand_ins import HandIn, find_hand_in
from grader.batch.live_results import LiveResults
from grader.course.exams import kit_digest, lab_digest
from grader.course.folder import Course
from grader.course.refresh import is_edited, points_in
from grader.gradebook import records
from grader.gradebook.records import Record
from grader.schema.marks import Marks
from grader.schema.summary import StudentSummary, summarise
from labkit.base import i18n
from labkit.schema.catalog import CHECK_SUFFIX

State = Literal[
    "missing",
    "withdrawn",  # it was graded, and is gone
    "new",  # handed in, or changed, since it was graded
    "lab_edited",
    "to_repeat",  # its score stands, but the kit was updated or the machine held the run up
    "current",
]


@dataclass(frozen=True)
class Found:
    """It holds neither the hand-in nor the record: a large class's do not fit in memory together."""

    student: str
    state: State
    row: StudentSummary | None = None  # None while no score is true of the hand-in
    url: str | None = None  # it was graded as a running program, which cannot be run again unasked

    @property
    def live_score(self) -> float:
        return (self.row and self.row.live and self.row.live.score) or 0


class Finder:
    def __init__(self, course: Course, lab: str) -> None:
        self.course, self.lab = course, lab
        self.manifest = course.manifest(lab)
        self._chooser = Chooser.of(course, lab)
        self._live = LiveResults(course, lab)
        self._lab_digest = lab_digest(course, lab)
        self.exam_digest = f"{self._lab_digest}:{kit_digest()}"

    def everybody(self) -> dict[str, Found]:
        students = {*self.course.submitters(), *records.recorded_students(self.course, self.lab)}
        return {student: self._find(student) for student in sorted(students)}

    def hand_in(self, student: str) -> HandIn:
        with i18n.language(self.course.lang):
            return find_hand_in(self.course.submitted(student, self.lab), student, self._chooser)

    def graded(self, hand_in: HandIn, marks: Marks, state: State = "current") -> Found:
        row = summarise(hand_in.student, marks, self.manifest, self._live.summary(hand_in.content))
        return Found(hand_in.student, state, row)

    def served(self, hand_in: HandIn, record: Record) -> Found:
        """A running program's marks outlast any change but one to the lab."""
        if not self._is_for_this_lab(record):
            return Found(record.student, "lab_edited", url=record.url)
        if record.hand_in != hand_in.digest:
            return Found(record.student, "new", url=record.url)
        live = self._live.summary(b"") if self._live.points else None  # it is never run on a real model
        return Found(
            record.student,
            "current",
            summarise(record.student, record.marks, self.manifest, live),
            record.url,
        )

    def missing(self, student: str, state: State = "missing") -> Found:
        marks = Marks(status="missing", lang=self.course.lang)
        return Found(student, state, summarise(student, marks, self.manifest))

    def _find(self, student: str) -> Found:
        hand_in, record = self.hand_in(student), records.load_record(self.course, self.lab, student)
        if record and record.url:
            return self.served(hand_in, record)
        if hand_in.status == "missing":
            return self.missing(student, "withdrawn" if record else "missing")
        # A score that was given without the files beside the notebook stands until the next grading.
        if not record or record.hand_in not in (hand_in.digest, hand_in.digest_with(hand_in.main)):
            return Found(student, "new")
        if not self._is_for_this_lab(record):
            return Found(student, "lab_edited")
        is_current = (record.hand_in, record.exam) == (
            hand_in.digest,
            self.exam_digest,
        ) and not record.marks.was_held_up
        return self.graded(hand_in, record.marks, "current" if is_current else "to_repeat")

    def _is_for_this_lab(self, record: Record) -> bool:
        if record.lab_digest:
            return record.lab_digest == self._lab_digest
        points = self._points
        return points is not None and all(
            points.get(one.id + CHECK_SUFFIX) == one.points for one in record.marks.exercises
        )

    @cached_property
    def _points(self) -> dict[str, float] | None:
        return None if is_edited(self.course, self.lab) else points_in(self.course.source(self.lab))
