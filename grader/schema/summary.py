"""The class's results in brief: what `grader grade` prints, and writes with --json."""

from datetime import timedelta

from pydantic import BaseModel, computed_field

from grader.schema.marks import Marks, Status
from labkit.schema.catalog import LabManifest


class Lateness(BaseModel):
    seconds: float | None  # None: the learning platform marked it late, but did not say by how much
    penalty: float
    days: int | None = None  # begun after the grace period, where the penalty is by the day
    is_provisional: bool = False  # the penalty depends on a hand-in time that is not known, and may be more

    @property
    def delay(self) -> timedelta | None:
        return None if self.seconds is None else timedelta(seconds=round(self.seconds))


class Override(BaseModel):
    """The instructor's score in place of an exercise's own, or extra credit on any part."""

    part: str
    auto_score: float | None = None
    score: float | None = None
    extra_credit: float = 0


class Entry(BaseModel):
    """One student's lab as the gradebook has it."""

    earned: float  # automatic scores, manual marks and live points, before the penalty
    live: float = 0
    penalty: float = 0
    max_score: float
    overrides: list[Override] = []
    unmarked: list[str] = []
    outdated: list[str] = []  # those of them that have a mark, given to other work
    late: Lateness | None = None
    extension_days: float | None = None

    @property
    def score(self) -> float:
        return round(max(0.0, self.earned - self.penalty), 4)


class Change(BaseModel):
    """Of a student's total score. None is no score."""

    student: str
    before: float | None
    after: float | None
    reasons: list[str]


class Ratio(BaseModel):
    passed: int
    total: int
    score: float
    max_score: float


class LiveCase(BaseModel):
    exercise: str
    name: str
    passed: int
    runs: int
    problem: str = ""  # of its first run that failed
    is_attempted: bool = True


class LiveSummary(BaseModel):
    """On a real model. Its figures are None until every run has a verdict."""

    model: str | None = None
    repeat: int = 1
    max_score: float = 0
    cases: list[LiveCase] = []

    @property
    def passed(self) -> int:
        return sum(case.passed for case in self.cases)

    @property
    def total(self) -> int:
        return len(self.cases) * self.repeat

    @property
    def is_complete(self) -> bool:
        return bool(self.cases) and all(case.runs == self.repeat for case in self.cases)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def pass_ratio(self) -> float | None:
        return self.passed / self.total if self.is_complete else None

    @computed_field  # type: ignore[prop-decorator]
    @property
    def pass_k(self) -> float | None:
        """With k the number of runs, pass^k is the share of cases that passed every time."""
        always = sum(case.passed == self.repeat for case in self.cases)
        return always / len(self.cases) if self.is_complete else None

    @computed_field  # type: ignore[prop-decorator]
    @property
    def score(self) -> float | None:
        return None if self.pass_ratio is None else self.max_score * self.pass_ratio


class StudentSummary(BaseModel):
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
    live: LiveSummary | None = None
    total_score: float | None = None  # with manual marks and live points, after any late penalty
    max_total_score: float | None = None
    overrides: list[Override] = []
    unmarked: list[str] = []
    extension_days: float | None = None

    def with_entry(self, entry: Entry | None) -> "StudentSummary":
        if entry is None or self.status != "graded":
            return self
        same = {name: getattr(entry, name) for name in ("late", "overrides", "unmarked", "extension_days")}
        return self.model_copy(
            update={"total_score": entry.score, "max_total_score": entry.max_score, **same}
        )


class ClassSummary(BaseModel):
    version: int = 1
    lab: str
    isolation: str  # the weakest that any hand-in was graded with
    students: list[StudentSummary]
    ungraded: list[str] = []  # handed in, or changed, since they were last graded
    changes: list[Change] = []  # what this run did to scores that were there before it
    regraded: int = 0  # hand-ins that it graded, and that had been graded before


def summarise(
    student: str, marks: Marks, manifest: LabManifest, live: LiveSummary | None = None
) -> StudentSummary:
    return StudentSummary(
        id=student,
        status=marks.status,
        score=None if marks.score is None else round(marks.score, 4),
        max_score=sum(exercise.points for exercise in manifest.exercises),
        passed=marks.passed,
        total=marks.total,
        notes=[*marks.notes, *(f"{one.id}: {note}" for one in marks.exercises for note in one.notes)],
        exercises={
            one.id: Ratio(passed=one.passed, total=one.total, score=round(one.score, 4), max_score=one.points)
            for one in marks.exercises
        },
        isolation=marks.isolation,
        live=live if marks.status == "graded" else None,
    )
