"""One program on one page: its score in each aspect, and what its design costs."""

from statistics import fmean
from typing import NamedTuple

from pydantic import BaseModel

from labkit.schema.catalog import Exercise
from labkit.schema.results import Report, Result, Shown
from labkit.schema.trace import Kind

MAX_BARS = 10


class Bar(BaseModel):
    name: str
    kind: Kind
    start: float
    seconds: float
    failed: bool


class Timing(BaseModel):
    """One timed case, with nothing of what was said in it."""

    case: str
    passed: bool
    simulated: bool
    seconds: float
    model_calls: int  # with those of the agents
    own_calls: int  # the code's own, to the model
    agent_calls: int
    bars: list[Bar]  # the first of its own calls to the model and the agents


class Design(NamedTuple):
    """Means over the timed cases, to one decimal place."""

    seconds: float
    model_calls: float


class Aspect(BaseModel):
    id: str
    points: float
    challenge: bool
    total: int
    failed: list[str]  # the names of those cases

    @property
    def passed(self) -> int:
        return self.total - len(self.failed)

    @property
    def score(self) -> float:
        return self.points * self.passed / self.total


class Scorecard(Shown):
    lab: str
    model: str
    stand_in: bool
    aspects: list[Aspect]
    timings: list[Timing]
    stale: list[str] = []

    @property
    def score(self) -> float:
        return sum(one.score for one in self.aspects)

    @property
    def max_score(self) -> float:
        return sum(one.points for one in self.aspects)

    @property
    def ok(self) -> bool:
        return not (self.stale or any(one.failed for one in self.aspects))


def aspect_of(exercise: Exercise, report: Report) -> Aspect:
    return Aspect(
        id=exercise.id,
        points=exercise.points,
        challenge=exercise.challenge,
        total=report.total,
        failed=[result.case for result in report.failures()],
    )


def timing_of(result: Result) -> Timing:
    bars, model_calls, offset = [], 0, 0.0
    for step in (*result.earlier, result.last_step()):
        model_calls += sum(call.kind == "model" for call in step.trace or [])
        bars += [
            Bar(
                name=call.name,
                kind=call.kind,
                start=offset + call.start,
                seconds=call.seconds or 0,
                failed=call.status is None or call.status >= 400,
            )
            for call in step.trace or []
            if call.parent is None and call.kind in ("model", "agent")
        ]
        offset += step.seconds
    own_calls = sum(bar.kind == "model" for bar in bars)
    return Timing(
        case=result.case,
        passed=result.passed,
        simulated=result.simulated or result.trace is None,  # a case that was never run has no time at all
        seconds=result.seconds,
        model_calls=model_calls,
        own_calls=own_calls,
        agent_calls=len(bars) - own_calls,
        bars=bars[:MAX_BARS],
    )


def design_of(timings: list[Timing]) -> Design | None:
    """None unless every timed case passed."""
    if not timings or not all(one.passed for one in timings):
        return None
    return Design(
        round(fmean(one.seconds for one in timings), 1), round(fmean(one.model_calls for one in timings), 1)
    )
