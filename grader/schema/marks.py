"""What grading one hand-in gives."""

from typing import Literal

from pydantic import BaseModel

from labkit.base import i18n
from labkit.base.i18n import Lang
from labkit.schema.crashes import Crash
from labkit.schema.results import Result
from labkit.schema.scorecard import Timing

Status = Literal["graded", "unreadable", "missing"]


class CaseMark(BaseModel):
    name: str
    passed: bool
    seconds: float = 0  # the twin's, offline; for the instructor, never shown to the student


class Cause(BaseModel):
    """The error that kept an exercise's code from running."""

    cell: int | None = None  # None: it was raised while a request was handled
    file: str | None = None  # the script that the cell is
    crash: Crash

    @property
    def kind(self) -> str:
        """The exception's name, or the whole sentence where the grader itself ended the cell."""
        return self.crash.error.partition(":")[0][:120]

    def headline(self, lang: Lang) -> str:
        if self.file:
            return i18n.text("feedback.cause_in_file", lang, file=self.file)
        key = "feedback.cause_in_cell" if self.cell else "feedback.cause_in_request"
        return i18n.text(key, lang, cell=self.cell)

    def text(self, lang: Lang) -> str:
        return f"{self.headline(lang)}\n{self.crash.text(lang)}"


class ExerciseMark(BaseModel):
    id: str
    answer: str | None = None  # the id of its answer cell, where that is not its own
    points: float
    cases: list[CaseMark]
    # The student wrote cases, and `cases` are the planted faults that they caught.
    counts_faults: bool = False
    notes: list[str] = []
    cause: Cause | None = None  # found in the same child as `visible`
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

    def explained(self) -> list[Result]:
        """The visible cases as a student is shown them. A hint would mislead where the code never ran."""
        return [one.model_copy(update={"hint": None}) if self.cause else one for one in self.visible]


class Picture(BaseModel):
    mime: str
    data: str  # in base64

    @property
    def uri(self) -> str:
        return f"data:{self.mime};base64,{self.data}"


class Work(BaseModel):
    """What the student wrote. An exercise or a question that they left untouched is not in it."""

    answers: dict[str, str] = {}
    written: dict[str, str] = {}
    other: list[tuple[str, str]] = []  # the kind and text of each other cell that they added or changed
    pictures: dict[str, Picture] = {}  # their Markdown shows one as ![](attachment:NAME)


class Marks(BaseModel):
    version: int = 1
    status: Status
    lang: Lang
    isolation: str | None = None
    exercises: list[ExerciseMark] = []
    notes: list[str] = []  # for the student
    has_hung_cell: bool = False
    was_held_up: bool = False  # the machine kept it from running, so it is to be graded again
    work: Work = Work()
    timings: list[Timing] = []  # of the lab's timed suite, in a child that never saw a twin

    def attempts(self, exercise: ExerciseMark) -> bool:
        return (exercise.answer or exercise.id) in self.work.answers or exercise.passed > 0

    @property
    def score(self) -> float | None:
        return sum(exercise.score for exercise in self.exercises) if self.status == "graded" else None

    @property
    def passed(self) -> int:
        return sum(exercise.passed for exercise in self.exercises)

    @property
    def total(self) -> int:
        return sum(exercise.total for exercise in self.exercises)
