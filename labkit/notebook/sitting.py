"""One pass through a notebook: run its cells in a child, and check each exercise when it is due."""

import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Self

from labkit.cases import own
from labkit.cases.format import Case, Suite
from labkit.cases.report import Report, Result
from labkit.cases.run import run_case
from labkit.cases.targets import KitTarget
from labkit.editions import say
from labkit.material import OwnCases
from labkit.notebook.plan import Plan
from labkit.notebook.process import NotebookProcess
from labkit.notebook.read import Cell
from labkit.notebook.spawn import Launch
from labkit.server.crashes import Crash
from labkit.server.kit import OFFLINE_TIMEOUT, PATIENT_TIMEOUT, Kit

CELL_TIMEOUT = 8.0
# Working code takes milliseconds. Once hangs have cost this much, each further one gets only SHORT_TIMEOUT.
PATIENCE = 5.0
SHORT_TIMEOUT = 1.0
HANGS_PER_EXERCISE = 3
HUNG_CELLS = 4
ALL_CELLS = 60.0  # seconds for a notebook's cells together


@dataclass(frozen=True)
class CellCrash:
    cell: Cell
    crash: Crash
    hung: bool = False

    def text(self) -> str:
        start = self.cell.source.strip().partition("\n")[0].replace("`", "'")
        start = start if len(start) <= 60 else f"{start[:60]}…"
        return say("notebook.cell_failed", number=self.cell.number, start=start, crash=self.crash.text())


class Sitting:
    def __init__(self, kit: Kit, launch: Launch) -> None:
        self.kit = kit
        self.process = kit.handlers = NotebookProcess(kit, launch)
        self.target = KitTarget(kit)
        self.crashes: list[CellCrash] = []
        self._lost = 0.0
        self._hung_cells = 0
        self._in_cells = 0.0
        self._hangs_allowed = HANGS_PER_EXERCISE

    def _timeout(self, usual: float) -> float:
        if not self.kit.model.stand_in:
            return PATIENT_TIMEOUT
        return usual if self._lost < PATIENCE else SHORT_TIMEOUT

    def run(self, cell: Cell) -> None:
        if self._hung_cells >= HUNG_CELLS or (self._in_cells > ALL_CELLS and self.kit.model.stand_in):
            self.crashes.append(CellCrash(cell, Crash(error=say("notebook.cell_skipped"))))
            return
        timeout = self._timeout(CELL_TIMEOUT)
        self.process.recover()
        began = time.monotonic()
        crash, is_late = self.process.run(cell, timeout)
        self._in_cells += time.monotonic() - began
        if is_late:
            self._lost += timeout
            self._hung_cells += 1
        if crash:
            self.crashes.append(CellCrash(cell, crash, is_late))

    def start_over(self) -> None:
        """Begin again in a new child. Time lost to hangs still counts, and one more ends an exercise."""
        self.process.forget()
        self.crashes, self._hung_cells, self._in_cells, self._hangs_allowed = [], 0, 0.0, 1

    def follow(self, plan: Plan) -> Iterator[str]:
        """Run the plan's cells, pausing at each exercise that is due."""
        for step in plan.steps:
            if isinstance(step, Cell):
                self.run(step)
            else:
                yield step

    def check(
        self,
        suite: Suite,
        name: str,
        wanted: Callable[[int], bool] = lambda at: True,
        hold: Callable[[int], float | None] = lambda at: None,
    ) -> Report:
        """Run the suite's cases, or those at the wanted positions. `hold` gives each its `Setting.hold`."""
        report = Report(lang=self.kit.lang, cases=name, exercise=name, webhook=suite.webhook)
        for at, case in enumerate(suite.cases):
            if wanted(at):
                gave_up = sum(result.timed_out for result in report.results) >= self._hangs_allowed
                report.results.append(
                    self._not_run(case, suite) if gave_up else self._run_case(case, suite, hold(at))
                )
        return report

    def own_cases(self, rules: OwnCases, world: str, published: Iterable[Suite]) -> own.Vetted:
        return own.fetch(rules, world, self.target, published, self._timeout(OFFLINE_TIMEOUT))

    def _run_case(self, case: Case, suite: Suite, hold: float | None) -> Result:
        timeout = self._timeout(OFFLINE_TIMEOUT)
        result = run_case(case, suite, self.target, timeout=timeout, hold=hold)
        self._lost += timeout * result.timed_out
        return result

    def _not_run(self, case: Case, suite: Suite) -> Result:
        problem = say("notebook.case_skipped", self.kit.lang)
        return Result(
            lang=self.kit.lang, webhook=suite.webhook or "", case=case.name, passed=False, problems=[problem]
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.close()
        self.target.close()
