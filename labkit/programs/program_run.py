"""Check a student's program, whatever serves its webhooks, within one budget for hangs."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial

from labkit.base import i18n
from labkit.base.clock import LONGEST_DELAY, TimeLimit
from labkit.base.errors import LabError
from labkit.programs.plan import Plan
from labkit.runner import own
from labkit.runner.run import run_case
from labkit.runner.shape_search import ShapeSearch
from labkit.runner.targets import KitTarget
from labkit.schema.cases import Case, Suite
from labkit.schema.catalog import OwnCases
from labkit.schema.crashes import Crash
from labkit.schema.notebook import Cell
from labkit.schema.results import Report, Result
from labkit.schema.shape_choice import ShapeChoice
from labkit.server.environment import OFFLINE_TIMEOUT, PATIENT_TIMEOUT, Environment

# These are seconds of the program's own time: see labkit/base/clock.py.
# Working code takes milliseconds. Once a request has hung, each further one gets only this.
SHORT_TIMEOUT = 1.0
HANGS_PER_EXERCISE = 3
# Once a case has failed after a whole wait for calls that never overlapped, each further wait gets only this.
SHORT_HOLD = 0.2
# The student's code may have timeouts of its own, which run by the wall. So a case that fails while the machine
# holds it up for this long is tried again.
NOTICEABLE_DELAY = 0.5
ATTEMPTS = 3
# On top of a request's limit, for the waits by which a simulation learns which calls overlap.
SIMULATION_SECONDS = 4.0


class Overloaded(LabError):
    """The notebook did not get the time that it is due, so no verdict would be its own."""


@dataclass(frozen=True)
class CellCrash:
    cell: Cell
    crash: Crash
    hung: bool = False

    def text(self) -> str:
        if self.cell.file:
            return i18n.text("project.script_failed", file=self.cell.file, crash=self.crash.text())
        start = self.cell.source.strip().partition("\n")[0].replace("`", "'")
        start = start if len(start) <= 60 else f"{start[:60]}…"
        return i18n.text(
            "notebook.cell_failed", number=self.cell.number, start=start, crash=self.crash.text()
        )


class ProgramRun:
    """For a program that is running already. `NotebookRun` also starts it."""

    def __init__(self, target: KitTarget) -> None:
        self.target = target
        self.crashes: list[CellCrash] = []
        self._handlers = target.environment.handlers
        self._shapes: dict[str, dict[str, str]] = {}
        self._has_hung = False
        self._hold: float | None = None
        self._hangs_allowed = HANGS_PER_EXERCISE

    @property
    def environment(self) -> Environment:
        return self.target.environment

    def _timeout(self, usual: float) -> float:
        return usual if self.environment.model.stand_in else PATIENT_TIMEOUT

    def _request_timeout(self) -> float:
        return self._timeout(SHORT_TIMEOUT if self._has_hung else OFFLINE_TIMEOUT)

    def _stop_if_overloaded(self) -> None:
        if self._handlers.clock.overloaded:
            raise Overloaded(i18n.text("server.overloaded", seconds=LONGEST_DELAY))

    def start_over(self) -> None:
        """The limits begin again, but one hang now ends an exercise."""
        self.crashes, self._hangs_allowed, self._has_hung = [], 1, False

    def follow(self, plan: Plan) -> Iterator[str]:
        """Each exercise, when it is due."""
        return (step for step in plan.steps if isinstance(step, str))

    def check(
        self,
        suite: Suite,
        name: str,
        wanted: Callable[[int], bool] = lambda at: True,
        simulated: bool = False,
    ) -> Report:
        """Run the suite's cases, or those at the wanted positions."""
        # A second pass runs only some cases, so it keeps the shapes that were best for all of them.
        search, hangs = ShapeSearch(self._shapes.get(name)), 0
        for at, case in enumerate(suite.cases):
            if wanted(at) and hangs >= self._hangs_allowed:
                search.add(self._not_run(case, suite))
            elif wanted(at):
                hangs += search.run(partial(self._run_case, case, suite, simulated)).timed_out
        results = search.best()
        self._shapes[name] = search.shapes
        return Report(
            lang=self.environment.lang, cases=name, exercise=name, webhook=suite.webhook, results=results
        )

    def measure(self, suite: Suite) -> list[Result]:
        """On the simulated clock."""
        return self.check(suite, "", simulated=True).results

    def own_cases(self, rules: OwnCases, published: Iterable[Suite]) -> own.Vetted:
        vetted = own.fetch(rules, self.target, published, self._request_timeout())
        self._stop_if_overloaded()
        return vetted

    def _run_case(self, case: Case, suite: Suite, simulated: bool, shapes: ShapeChoice) -> Result:
        timeout = self._request_timeout() + (SIMULATION_SECONDS if simulated else 0)
        for _ in range(ATTEMPTS if self.environment.model.stand_in else 1):
            self._handlers.recover()
            attempt = TimeLimit(self._handlers.clock, timeout)
            result = run_case(
                case, suite, self.target, timeout=timeout, hold=self._hold, shapes=shapes, simulated=simulated
            )
            self._stop_if_overloaded()
            if result.passed or result.timed_out or attempt.delay() < NOTICEABLE_DELAY:
                break
        if result.timed_out and result.crash and timeout == SHORT_TIMEOUT:
            why = i18n.text(
                "notebook.shortened", self.environment.lang, usual=OFFLINE_TIMEOUT, short=SHORT_TIMEOUT
            )
            result.crash.error += f" {why}"
        self._has_hung |= result.timed_out
        hung_in_wait = result.timed_out and any(step.expect.together for step in case.requests())
        if (result.held_in_vain or hung_in_wait) and not result.passed and self.environment.model.stand_in:
            self._hold = SHORT_HOLD
        return result

    def _not_run(self, case: Case, suite: Suite) -> Result:
        problem = i18n.text("notebook.case_skipped", self.environment.lang)
        return Result(
            lang=self.environment.lang,
            webhook=suite.webhook or "",
            case=case.name,
            passed=False,
            problems=[problem],
        )
