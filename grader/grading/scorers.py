"""The two ways to score an exercise: our cases on the student's code, or the student's cases on our code."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Protocol

from grader.grading.subjects import score_own_cases
from grader.schema.exam import EditionExam
from grader.schema.marks import CaseMark
from labkit.programs.program_run import ProgramRun
from labkit.schema.cases import Suite
from labkit.schema.catalog import Exercise, OwnCases
from labkit.schema.results import Result


@dataclass(frozen=True)
class Scored:
    cases: list[CaseMark]
    twins: list[Result] = field(default_factory=list)  # for the instructor alone
    # These come from the visible run, so the student may see them.
    visible: list[Result] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    webhooks: Collection[str] = ()  # those of the student's that failed it

    @property
    def is_full(self) -> bool:
        return bool(self.cases) and all(case.passed for case in self.cases)


class Scorer(Protocol):
    def hidden(self, run: ProgramRun) -> Scored:
        """Whatever the program says here may echo a twin, so the student is told only the verdicts."""

    def visible(self, run: ProgramRun, hidden: Scored) -> Scored:
        """In a program that has never seen a twin. It is called unless every exercise has full marks."""


def scorer_for(exercise: Exercise, edition: EditionExam, subjects: str | None) -> Scorer:
    if exercise.own_cases and subjects:
        return OwnCasesScorer(exercise.own_cases, edition.published, subjects)
    return TwinScorer(exercise.id, edition.twins[exercise.id], edition.visible[exercise.id])


@dataclass(frozen=True)
class TwinScorer:
    exercise: str
    twins: Suite
    shown: Suite

    def hidden(self, run: ProgramRun) -> Scored:
        results = run.check(self.twins, self.exercise).results
        cases = [
            CaseMark(name=case.name, passed=result.passed, seconds=round(result.seconds, 4))
            for case, result in zip(self.shown.cases, results, strict=True)
        ]
        return Scored(cases, results)

    def visible(self, run: ProgramRun, hidden: Scored) -> Scored:
        failed = {at for at, case in enumerate(hidden.cases) if not case.passed}
        results = run.check(self.shown, self.exercise, failed.__contains__).results
        return Scored(hidden.cases, hidden.twins, results, webhooks={result.webhook for result in results})


@dataclass(frozen=True)
class OwnCasesScorer:
    """The notes on a student's cases quote them, so they are fetched in the visible run."""

    rules: OwnCases
    published: list[Suite]
    subjects: str

    def hidden(self, run: ProgramRun) -> Scored:
        return Scored([])

    def visible(self, run: ProgramRun, hidden: Scored) -> Scored:
        caught, notes = score_own_cases(run.own_cases(self.rules, self.published), self.subjects, run.target)
        return Scored(caught, notes=notes, webhooks={self.rules.webhook})
