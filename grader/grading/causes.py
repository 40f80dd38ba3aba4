"""Find the error that kept an exercise's code from running, which its failed cases then only follow from."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence

from grader.schema.marks import Cause
from labkit.programs.plan import Plan
from labkit.programs.program_run import CellCrash
from labkit.programs.statements import UNNAMED_WEBHOOK, Statement, statements_in, webhook_name
from labkit.schema.notebook import Cell
from labkit.schema.results import Result

_NOT_RUNNABLE = re.compile(r"(?:Syntax|Indentation|Tab|Import|ModuleNotFound)Error\b")


def cause_of(
    exercise: str,
    plan: Plan,
    crashes: Sequence[CellCrash],
    webhooks: Collection[str],
    results: Sequence[Result],
) -> Cause | None:
    """`crashes` are those of the cells before the exercise's check, and `results` its failed cases."""
    if failed := _failed_cell(exercise, plan, crashes, webhooks):
        return Cause(cell=failed.cell.number, file=failed.cell.file, crash=failed.crash)
    # An import inside a function fails only when a request reaches it.
    raised = [one.crash for one in results if one.crash and _NOT_RUNNABLE.match(one.crash.error)]
    if raised and 2 * len(raised) >= len(results):
        [(commonest, _)] = Counter(crash.error for crash in raised).most_common(1)
        return Cause(crash=next(crash for crash in raised if crash.error == commonest))
    return None


def _failed_cell(
    exercise: str, plan: Plan, crashes: Sequence[CellCrash], webhooks: Collection[str]
) -> CellCrash | None:
    """The first crash that left undone something that the answer or its webhook uses, however indirectly."""
    if not crashes:
        return None
    by_cell = {failed.cell.number: failed for failed in crashes}
    answers = {cell.number for cell in plan.answers.get(plan.answer_to(exercise), [])}
    uses: dict[str, set[str]] = {}
    undone: dict[str, CellCrash] = {}
    wanted = {*map(webhook_name, webhooks), UNNAMED_WEBHOOK}
    for cell in plan.steps[: plan.steps.index(exercise)]:
        if not isinstance(cell, Cell):
            continue
        failed = by_cell.get(cell.number)
        stopped_by: frozenset[str] | None = None
        for statement, has_run in _progress(cell, failed):
            if not has_run and stopped_by is None:
                stopped_by = statement.uses
            for name in statement.defines:
                before = uses.get(name, ()) if name in statement.uses else ()
                uses[name] = {*statement.uses, *before, *(stopped_by or ())}
                undone.pop(name, None)
                if failed and not has_run:
                    undone[name] = failed
                if cell.number in answers:
                    wanted.add(name)
    reached: set[str] = set()
    while wanted:
        reached |= wanted
        wanted = {used for name in wanted for used in uses.get(name, ())} - reached
    return min((undone[name] for name in reached & undone.keys()), key=crashes.index, default=None)


def _progress(cell: Cell, failed: CellCrash | None) -> Iterator[tuple[Statement, bool]]:
    """Each of the cell's statements, and whether it ran."""
    stop = _stopping_line(failed) if failed else float("inf")
    return ((statement, statement.last_line < stop) for statement in statements_in(cell.source))


def _stopping_line(failed: CellCrash) -> float:
    lines = failed.crash.lines
    top = next((line for line in lines if line.function == "<module>"), None)
    if top is None:
        # With no trace at all, the cell was left out. Otherwise nobody knows how far it got.
        return float("inf") if lines or failed.hung else 0
    return 0 if re.match(r"(?:Syntax|Indentation|Tab)Error\b", failed.crash.error) else top.number
