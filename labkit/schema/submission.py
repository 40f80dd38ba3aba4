"""What `labkit submit` found."""

from pydantic import BaseModel

from labkit.schema.catalog import Exercise
from labkit.schema.results import Report, Shown


class ExerciseScore(BaseModel):
    exercise: Exercise
    report: Report
    score: float | None  # None: only the grader can tell

    @property
    def ok(self) -> bool:
        return self.score in (None, self.exercise.points)


class Submission(Shown):
    lab: str
    saved_at: str
    hand_in: str
    link: str | None = None  # its address from the notebook, for a browser to download
    files: list[str] = []  # what it holds beside the notebook or the script
    exercises: list[ExerciseScore]
    warnings: list[str]
    has_written: bool

    @property
    def ok(self) -> bool:
        return all(row.ok for row in self.exercises)

    @property
    def score(self) -> float:
        return sum(row.score or 0 for row in self.exercises)

    @property
    def max_score(self) -> float:
        return sum(row.exercise.points for row in self.exercises if row.score is not None)
