"""One pass through a notebook: run its cells in a child, and pause when an exercise is due."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing
from dataclasses import replace
from typing import Self

from labkit.base import i18n
from labkit.base.clock import TimeLimit
from labkit.programs.plan import Plan
from labkit.programs.process import NotebookProcess
from labkit.programs.program_run import CellCrash, ProgramRun
from labkit.programs.spawn import Launch
from labkit.runner.targets import KitTarget
from labkit.schema.crashes import Crash
from labkit.schema.notebook import Cell
from labkit.server.environment import Environment
from labkit.server.server import Server

# These are seconds of the notebook's own time: see labkit/base/clock.py.
CELL_TIMEOUT = 8.0
ALL_CELLS = 60.0
HUNG_CELLS = 4


class NotebookRun(ProgramRun):
    """Serves `environment` with the notebook's webhooks, until it is closed. `files` are put in its folder."""

    def __init__(
        self, server: Server, environment: Environment, launch: Launch, files: Mapping[str, bytes] = {}
    ) -> None:
        self.process = NotebookProcess(server, environment, launch, files)
        self._stack = ExitStack()
        self._stack.enter_context(server.serving(replace(environment, handlers=self.process)))
        super().__init__(self._stack.enter_context(closing(KitTarget(server, environment.token))))
        self._stack.callback(self.process.close)
        self._hung_cells = 0
        self._in_cells = 0.0

    def run(self, cell: Cell) -> None:
        if reason := self._why_no_more_cells():
            self.crashes.append(CellCrash(cell, Crash(error=reason)))
            return
        self.process.recover()
        all_cells = TimeLimit(self.process.clock, ALL_CELLS)
        crash, is_late = self.process.run(cell, self._timeout(CELL_TIMEOUT))
        self._stop_if_overloaded()
        self._in_cells += all_cells.used()
        self._hung_cells += is_late
        if crash:
            self.crashes.append(CellCrash(cell, crash, is_late))

    def _why_no_more_cells(self) -> str | None:
        if self._hung_cells >= HUNG_CELLS:
            return i18n.text("notebook.cells_hung", count=HUNG_CELLS)
        if self._in_cells > ALL_CELLS and self.environment.model.stand_in:
            return i18n.text("notebook.cells_too_long", seconds=ALL_CELLS)
        return None

    def start_over(self) -> None:
        """In a new child, which has seen nothing."""
        super().start_over()
        self.process.forget()
        self._hung_cells, self._in_cells = 0, 0.0

    def follow(self, plan: Plan) -> Iterator[str]:
        """Run the plan's cells, pausing at each exercise that is due."""
        for step in plan.steps:
            if isinstance(step, Cell):
                self.run(step)
            else:
                yield step

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()
