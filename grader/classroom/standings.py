"""The class's results in brief: what `grader grade` prints, and writes with --json."""

from datetime import timedelta

from pydantic import BaseModel

from grader.grading.marks import Marks, Status
from labkit.material import Outline


class Lateness(BaseModel):
    seconds: float | None  # None: the learning platform marked it late, but did not say by how much
    penalty: float

    @property
    def delay(self) -> timedelta | None:
        return None if self.seconds is None else timedelta(seconds=round(self.seconds))


class Ratio(BaseModel):
    passed: int
    total: int
    score: float
    max_score: float


class Standing(BaseModel):
    id: str
    status: Status
    score: float | None  # of the autograded exercises, before any late penalty
    max_score: float
    passed: int
    total: int
    notes: list[str]
    exercises: dict[str, Ratio] = {}
    isolation: str | None = None
    late: Lateness | None = None


class Standings(BaseModel):
    version: int = 1
    lab: str
    isolation: str  # the weakest that any hand-in was graded with
    students: list[Standing]
    ungraded: list[str] = []  # handed in, or changed, since they were last graded


def standing(student: str, marks: Marks, outline: Outline) -> Standing:
    return Standing(
        id=student,
        status=marks.status,
        score=None if marks.score is None else round(marks.score, 4),
        max_score=sum(exercise.points for exercise in outline.exercises),
        passed=marks.passed,
        total=marks.total,
        notes=[*marks.notes, *(f"{one.id}: {note}" for one in marks.exercises for note in one.notes)],
        exercises={
            one.id: Ratio(passed=one.passed, total=one.total, score=round(one.score, 4), max_score=one.points)
            for one in marks.exercises
        },
        isolation=marks.isolation,
    )
