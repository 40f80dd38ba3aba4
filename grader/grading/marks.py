"""What grading one hand-in gives."""

from typing import Literal

from pydantic import BaseModel

from labkit.cases.report import Result
from labkit.editions import Lang

Status = Literal["graded", "unreadable", "missing"]


class CaseMark(BaseModel):
    name: str
    passed: bool
    seconds: float = 0  # the twin's, offline; for the instructor, never shown to the student


class ExerciseMark(BaseModel):
    id: str
    points: float
    cases: list[CaseMark]
    # The student wrote cases, and `cases` are the planted faults that they caught.
    counts_faults: bool = False
    notes: list[str] = []
    # The visible cases whose twins failed, run in a child that never saw a twin: safe to show the student.
    visible: list[Result] = []
    twins: list[Result] = []  # for the instructor alone, and only when asked for

    @property
    def passed(self) -> int:
        return sum(case.passed for case in self.cases)

    @property
    def total(self) -> int:
        return len(self.cases)

    @property
    def score(self) -> float:
        return self.points * (self.passed / self.total) if self.cases else 0.0


class Work(BaseModel):
    """What the student wrote. An exercise or a question that they left untouched is not in it."""

    answers: dict[str, str] = {}
    written: dict[str, str] = {}
    other: list[tuple[str, str]] = []  # the kind and text of each other cell that they added or changed


class Marks(BaseModel):
    version: int = 1
    status: Status
    lang: Lang
    isolation: str | None = None
    exercises: list[ExerciseMark] = []
    notes: list[str] = []  # for the student
    has_hung_cell: bool = False
    work: Work = Work()

    @property
    def score(self) -> float | None:
        return sum(exercise.score for exercise in self.exercises) if self.status == "graded" else None

    @property
    def passed(self) -> int:
        return sum(exercise.passed for exercise in self.exercises)

    @property
    def total(self) -> int:
        return sum(exercise.total for exercise in self.exercises)
