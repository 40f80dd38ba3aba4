"""A class's results on a real model, added up."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from statistics import fmean

from grader.schema.summary import LiveCase, LiveSummary, StudentSummary


@dataclass(frozen=True)
class ClassLiveSummary:
    sample: LiveSummary  # the model, the repeats and the points are the same for all
    whole: int
    done: int = 0
    pass_ratio: float = 0
    pass_k: float = 0
    cases: tuple[LiveCase, ...] = ()  # each with the runs of all who attempted it, and its commonest problem


def live_summary(rows: Iterable[StudentSummary]) -> ClassLiveSummary | None:
    """None unless the lab was run live. Only hand-ins that ran in full are in the figures."""
    everyone = [row.live for row in rows if row.live and row.live.model]
    done = [one for one in everyone if one.is_complete]
    if not done:
        return ClassLiveSummary(everyone[0], len(everyone)) if everyone else None
    return ClassLiveSummary(
        done[0],
        len(everyone),
        len(done),
        fmean(one.pass_ratio or 0 for one in done),
        fmean(one.pass_k or 0 for one in done),
        tuple(map(_added, zip(*(one.cases for one in done), strict=True))),
    )


def _added(cases: tuple[LiveCase, ...]) -> LiveCase:
    # An untouched exercise fails every case, which says nothing of what is hard in it.
    attempts = [case for case in cases if case.is_attempted]
    problems = Counter(case.problem for case in attempts if case.problem)
    return LiveCase(
        exercise=cases[0].exercise,
        name=cases[0].name,
        passed=sum(case.passed for case in cases),
        runs=sum(case.runs for case in attempts),
        problem=next((problem for problem, _ in problems.most_common(1)), ""),
    )
