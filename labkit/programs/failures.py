"""Cells whose last run failed, so that a result which rests on their older code says so."""

import asyncio
import re
import threading
import traceback
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from labkit.base import i18n, keys
from labkit.base.i18n import Lang
from labkit.programs.history import exercise_of
from labkit.programs.statements import UNNAMED_WEBHOOK, Statement, looks_defined, statements_in, webhook_name
from labkit.schema.crashes import crash_of

MAX_START = 60
MAX_ERROR = 200
_NOTHING = Statement(0, frozenset())


@dataclass
class Failure:
    cell: str  # the front end's id for it, or else its source
    source: str
    count: int | None  # the number in the cell's margin
    error: str | None  # None: it was interrupted
    missed: set[str]  # what the cell did not get as far as defining

    def text(self, lang: Lang) -> str:
        exercise, count = exercise_of(self.source), self.count or "*"
        start = keys.hide(self.source.strip().partition("\n")[0])[:MAX_START].replace("`", "'")
        key = "stale.exercise_cell" if exercise else "stale.other_cell"
        cell = i18n.text(key, lang, exercise=exercise, start=start, count=count)
        cause = i18n.text(
            "stale.failed" if self.error else "stale.interrupted", lang, cell=cell, error=self.error
        )
        advice = ["stale.older"] if exercise else ["stale.older", "stale.or_delete"]
        return f"{cause}\n{' '.join(i18n.text(key, lang) for key in advice)}"


class FailedCells:
    """Follows a shell's cells. A failure matters only to the webhooks that use what it left undefined."""

    def __init__(self) -> None:
        self._failures: list[Failure] = []
        self._in_force: dict[str, Statement] = {}  # for each name, the statement that last defined it
        self._defined_by: dict[str, frozenset[str]] = {}  # for each cell, when it last compiled
        self._sources: set[str] = set()
        self._lock = threading.Lock()  # widgets ask from threads of their own

    def follow(self, shell: Any) -> None:
        shell.events.register("pre_run_cell", lambda info: self._forget(info, _deleted_cells(shell)))
        shell.events.register("post_run_cell", lambda result: self._record(result, shell))

    def notes(self, webhooks: Iterable[str], lang: Lang, exercise: str | None = None) -> list[str]:
        """A note for each failed cell that these webhooks depend on, or that is this exercise's answer."""
        with self._lock:
            if not self._failures:
                return []
            used = self._used_by(webhooks)
            return [
                failure.text(lang)
                for failure in self._failures
                if failure.missed & used or (exercise and exercise == exercise_of(failure.source))
            ]

    def errors(self, notes: list[str], lang: Lang) -> list[str]:
        """The errors of the cells that these notes are about."""
        with self._lock:
            return [one.error for one in self._failures if one.error and one.text(lang) in notes]

    def _used_by(self, webhooks: Iterable[str]) -> set[str]:
        waiting = list(map(webhook_name, webhooks))
        if any(name not in self._in_force for name in waiting):
            waiting.append(UNNAMED_WEBHOOK)
        used = set()
        while waiting:
            if (name := waiting.pop()) not in used:
                used.add(name)
                waiting += self._in_force.get(name, _NOTHING).uses
        return used

    def _forget(self, info: Any, deleted: list[str]) -> None:
        gone, exercise = [*deleted, _cell(info)], exercise_of(info.raw_cell)
        with self._lock:
            self._failures = [
                failure
                for failure in self._failures
                if failure.cell not in gone and not (exercise and exercise == exercise_of(failure.source))
            ]

    def _record(self, result: Any, shell: Any) -> None:
        if result is None:  # IPython itself failed
            return
        source, cell = result.info.raw_cell, _cell(result.info)
        problem = result.error_before_exec or result.error_in_exec
        with self._lock:
            if result.error_before_exec:
                missed = looks_defined(source) | self._defined_by.get(cell, frozenset())
            else:
                missed = self._note_definitions(source, cell, problem, shell)
            self._sources.add(source)
            if problem and (missed or result.error_before_exec):
                failure = Failure(cell, source, result.execution_count, _error(problem), set(missed))
                self._failures.append(failure)

    def _note_definitions(
        self, source: str, cell: str, problem: BaseException | None, shell: Any
    ) -> frozenset[str]:
        """Take in the statements that ran, and give the names that the rest would have defined."""
        # A cell magic such as %%time hides the cell's statements in a string.
        body = re.sub(r"\A\s*%%.*", "", source)
        stopped_at = float("inf") if problem is None else _top_line(problem) if body == source else 0
        statements = statements_in(shell.transform_cell(body))
        self._defined_by[cell] = frozenset(name for one in statements for name in one.defines)
        missed = set()
        for statement in statements:
            for name in statement.defines:
                before = self._in_force.get(name, _NOTHING)
                if statement.last_line < stopped_at:
                    uses = statement.uses | before.uses if name in statement.uses else statement.uses
                    self._in_force[name] = statement._replace(uses=uses)
                    self._supersede(name, is_new=source not in self._sources)
                elif not (statement.is_import and before.is_import):  # importing it again changes nothing
                    missed.add(name)
        return frozenset(missed)

    def _supersede(self, name: str, *, is_new: bool) -> None:
        """Another cell has defined it. Running an old cell again does not mend an answer, though."""
        for failure in self._failures[:]:
            if name in failure.missed and (is_new or not exercise_of(failure.source)):
                failure.missed.remove(name)
                if not failure.missed:
                    self._failures.remove(failure)


def _cell(info: Any) -> str:
    return str(info.cell_id or info.raw_cell)


def _deleted_cells(shell: Any) -> list[str]:
    """JupyterLab names, with each cell that it runs, those deleted since the last."""
    request = getattr(shell, "parent_header", None) or {}
    return list(request.get("metadata", {}).get("deletedCells") or [])


def _top_line(problem: BaseException) -> int:
    frames = traceback.walk_tb(problem.__traceback__)
    return next((line or 0 for frame, line in frames if frame.f_code.co_name == "<module>"), 0)


def _error(problem: BaseException) -> str | None:
    if isinstance(problem, KeyboardInterrupt | asyncio.CancelledError):
        return None
    is_syntax = isinstance(problem, SyntaxError)
    text = (
        f"{type(problem).__name__}: {problem.args[0]}"
        if is_syntax and problem.args
        else crash_of(problem).error
    )
    return str(keys.hide(text.partition("\n")[0])[:MAX_ERROR])
