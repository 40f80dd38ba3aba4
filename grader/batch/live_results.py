"""What hand-ins did on a real model: results/LAB/live/. It was paid for, so it is kept run by run.

A file is named by the notebook, the cases and the model. So it holds for as long as those do, whoever the
student turns out to be and whatever the kit's version.
"""

from functools import cached_property
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel

from grader.course.extra_files import files_digest
from grader.course.folder import Course, digest
from grader.course.live import live_settings, live_suites
from grader.course.worlds import world_digest
from grader.schema.exam import LiveSuite
from grader.schema.summary import LiveCase, LiveSummary
from labkit.base import files
from labkit.base.validation import check_version, validate

M = TypeVar("M", bound=BaseModel)


class Choice(BaseModel):
    """The whole class is judged on one model, the same number of times."""

    version: int = 1
    model: str
    repeat: int


class Run(BaseModel):
    passed: bool
    problem: str = ""
    is_attempted: bool = True


class Runs(BaseModel):
    """One notebook's."""

    version: int = 1
    names: dict[str, str] = {}  # of each case, in the notebook's edition
    runs: dict[str, dict[int, Run]] = {}  # by case, and by the run's number


def case_key(suite: LiveSuite, at: int) -> str:
    return f"{suite.exercise}/{suite.name}/{at + 1}"


class LiveResults:
    def __init__(self, course: Course, lab: str) -> None:
        self._course, self._lab = course, lab
        self.folder = course.results(lab) / "live"
        self.points = live_settings(course, lab).points
        self.choice = _load(Choice, self.folder / "choice.json")

    @cached_property
    def suites(self) -> list[LiveSuite]:
        return live_suites(self._course, self._lab, self._course.lang)

    @cached_property
    def _suites_digest(self) -> str:
        own = filter(None, [world_digest(self._course, self._lab), files_digest(self._course, self._lab)])
        return digest([], *(one.suite.model_dump_json(exclude_defaults=True) for one in self.suites), *own)

    def choose(self, choice: Choice) -> None:
        files.write(self.folder / "choice.json", choice.model_dump_json())
        self.choice = choice

    def path(self, content: bytes) -> Path:
        assert self.choice
        return self.folder / f"{digest([], content, self._suites_digest, self.choice.model)[:32]}.json"

    def load(self, content: bytes) -> Runs:
        return _load(Runs, self.path(content)) or Runs()

    def save(self, content: bytes, runs: Runs) -> None:
        files.write(self.path(content), runs.model_dump_json())

    def summary(self, content: bytes) -> LiveSummary | None:
        """None where the lab was never run live and has no points for it."""
        if not self.choice:
            return LiveSummary(max_score=self.points) if self.points else None
        kept, repeat = self.load(content), self.choice.repeat
        cases = []
        for suite in self.suites:
            for at, case in enumerate(suite.suite.cases):
                key = case_key(suite, at)
                runs = [run for number, run in sorted(kept.runs.get(key, {}).items()) if number <= repeat]
                cases.append(
                    LiveCase(
                        exercise=suite.exercise,
                        name=kept.names.get(key, case.name),
                        passed=sum(run.passed for run in runs),
                        runs=len(runs),
                        problem=next((run.problem for run in runs if not run.passed), ""),
                        is_attempted=all(run.is_attempted for run in runs),
                    )
                )
        return LiveSummary(model=self.choice.model, repeat=repeat, max_score=self.points, cases=cases)


def _load(kind: type[M], path: Path) -> M | None:
    if not path.is_file():
        return None
    data = files.parse_json(files.read_text(path, 50 * files.MB), str(path))
    check_version(data, 1, str(path))
    return validate(kind, data, str(path))
