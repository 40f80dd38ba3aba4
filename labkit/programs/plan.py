"""Decide which of a notebook's cells to run, and when each exercise is due to be checked."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from labkit.base import i18n
from labkit.base.errors import error, suggest
from labkit.programs.names import names_in
from labkit.schema.catalog import CHECK_SUFFIX
from labkit.schema.notebook import Cell

_MARKER = re.compile(r"^# (?:exercise|given): ([\w-]+)", re.MULTILINE)
_FENCED = re.compile(r"(`{3,}|~{3,}) *\w*\n(.*)\n\1", re.DOTALL)
_HIDDEN_TESTS = re.compile(r"^### BEGIN HIDDEN TESTS.*?^### END HIDDEN TESTS", re.MULTILINE | re.DOTALL)


@dataclass(frozen=True)
class Repair:
    """Something that the plan put right. `kind` names its message, in messages/repairs.toml."""

    kind: str
    exercise: str
    cell: int = 0

    def text(self) -> str:
        return i18n.text(f"repairs.{self.kind}", exercise=self.exercise, cell=self.cell)


@dataclass
class Plan:
    steps: list[Cell | str] = field(default_factory=list)  # a cell to run, or an exercise to check
    answers: dict[str, list[Cell]] = field(default_factory=dict)
    repairs: list[Repair] = field(default_factory=list)
    shared: str | None = None  # the one answer to every exercise

    def answer_to(self, exercise: str) -> str:
        return self.shared or exercise

    def sharing(self, answer: str, exercises: Sequence[str]) -> "Plan":
        """With all these exercises checked where that answer was due."""
        at = self.steps.index(answer)
        return replace(self, steps=[*self.steps[:at], *exercises, *self.steps[at + 1 :]], shared=answer)

    def cells(self, until: str | None = None) -> list[Cell]:
        """The cells to run; with `until`, up to and including that exercise's answer or that given cell."""
        cells = [step for step in self.steps if isinstance(step, Cell)]
        if until is None:
            return cells
        if self.shared and until in self.steps:
            return [step for step in self.steps[: self.steps.index(until)] if isinstance(step, Cell)]
        named = self.answers.get(until) or [cell for cell in cells if until in _labels(cell)]
        if not named:
            known = [*self.answers, *(name for cell in cells for name in _MARKER.findall(cell.source))]
            raise error("notebook.no_until", name=until, fix=suggest(until, dict.fromkeys(known)))
        return cells[: cells.index(named[-1]) + 1]


def _labels(cell: Cell) -> list[str]:
    return [label for label in (cell.grade_id, cell.id, *_MARKER.findall(cell.source)) if label]


def _text(cell: Cell) -> str:
    return "\n".join(line.rstrip() for line in cell.source.splitlines() if line.strip())


def make_plan(cells: Sequence[Cell], exercises: Sequence[str], pristine: Sequence[Cell] = ()) -> Plan:
    """`pristine` is the notebook as it was handed out."""
    plan = Plan()
    handed_out = {_text(cell): cell for cell in pristine if cell.kind == "code"}
    stubs = {cell.grade_id: cell for cell in handed_out.values() if cell.grade_id in exercises}
    retyped = _retyped(cells, exercises, stubs, pristine)
    plan.repairs += [
        Repair("retyped" if name else "retyped_given", name, number) for number, name in retyped.items()
    ]
    code = [
        replace(cell, source=_HIDDEN_TESTS.sub("", cell.source))
        for cell in (_as_code(cell) if cell.number in retyped else cell for cell in cells)
        if cell.kind == "code"
    ]
    for exercise in exercises:
        code = _find_answer(exercise, code, stubs.get(exercise), handed_out, exercises, plan)
    code = _without_demos(code, handed_out)

    owners = {cell.number: exercise for exercise, found in plan.answers.items() for cell in found}
    explorations = _first_exploration(cells, pristine)
    waiting = list(exercises)
    due: list[str] = []
    for cell in code:
        # An exercise is checked as late as it can be: when the next one, or free exploration, begins.
        if cell.number in owners or cell.number >= explorations:
            plan.steps += due
            due = []
        plan.steps.append(cell)
        if (exercise := owners.get(cell.number, "")) and cell == plan.answers[exercise][-1]:
            waiting.remove(exercise)
            due.append(exercise)
    plan.steps += [*due, *waiting]
    return plan


def _as_code(cell: Cell) -> Cell:
    fenced = _FENCED.fullmatch(cell.source.strip())
    return replace(cell, kind="code", source=fenced[2] if fenced else cell.source)


def _retyped(
    cells: Sequence[Cell], exercises: Sequence[str], stubs: dict[str | None, Cell], pristine: Sequence[Cell]
) -> dict[int, str]:
    """The Markdown and raw cells to run as code, by number, each with its exercise or "" if it is given code.

    One keystroke changes a cell's type. But a cell is also switched off that way, so real code comes first.
    """
    handed_out = {_text(cell) for cell in pristine}
    code = [cell for cell in cells if cell.kind == "code"]
    ours = {cell.id for cell in pristine if not cell.grade_id} - {None}
    typed = [cell for cell in code if _text(cell) not in handed_out and cell.id not in ours]
    written = {cell.grade_id for cell in pristine if cell.kind != "code"} - {None}
    prose = [_as_code(cell) for cell in cells if cell.kind != "code" and cell.grade_id not in written]
    found: dict[int, str] = {}
    for exercise in exercises:
        functions = names_in(stubs[exercise].source).functions if exercise in stubs else frozenset()
        if any(_answers(cell, exercise, functions, exercises) for cell in typed):
            continue
        candidates = [
            cell
            for cell in prose
            if _text(cell) not in handed_out and cell.id not in ours
            if _answers(cell, exercise, functions, exercises)
            # Prose may quote an exercise's first line.
            if exercise in (cell.grade_id, cell.id) or names_in(cell.source).defined
        ]
        labelled = [cell for cell in candidates if exercise in (cell.grade_id, cell.id)]
        found |= {cell.number: exercise for cell in labelled or candidates}
    given = [cell for cell in pristine if cell.kind == "code" and not cell.grade_id and not _is_demo(cell)]
    ids, texts = {cell.id for cell in given} - {None}, {_text(cell) for cell in given}
    for cell in prose:
        if (cell.id in ids or _text(cell) in texts) and names_in(cell.source).defined - {
            name for other in code for name in names_in(other.source).defined
        }:
            found[cell.number] = ""
    return found


def _answers(cell: Cell, exercise: str, functions: frozenset[str], exercises: Sequence[str]) -> bool:
    """By its label; or, if it has none, by defining one of the stub's functions."""
    label = _exercise_of(cell, exercises)
    return label == exercise if label else bool(names_in(cell.source).functions & functions)


def _exercise_of(cell: Cell, exercises: Sequence[str]) -> str | None:
    return next((label for label in _labels(cell) if label in exercises), None)


def _is_demo(cell: Cell) -> bool:
    return bool({"demo", "explore"} & set(cell.tags))


def _find_answer(
    exercise: str,
    code: list[Cell],
    stub: Cell | None,
    handed_out: dict[str, Cell],
    exercises: Sequence[str],
    plan: Plan,
) -> list[Cell]:
    """Record the exercise's answer cells, and give the code back without the stubs that would undo them."""
    found = [cell for cell in code if _exercise_of(cell, exercises) == exercise]
    blank = [cell for cell in found if stub and _text(cell) == _text(stub)]
    written = [cell for cell in found if cell not in blank]
    if written and not any(cell.grade_id == exercise for cell in written) and stub:
        plan.repairs.append(Repair("unlabelled", exercise, written[-1].number))
    if not written and stub:
        taken = {cell.number for answers in plan.answers.values() for cell in answers}
        given = {cell.id for cell in handed_out.values() if cell.grade_id != exercise + CHECK_SUFFIX} - {None}
        written = [
            cell
            for cell in code
            if names_in(cell.source).functions & names_in(stub.source).functions
            and not (
                _exercise_of(cell, exercises)
                or _text(cell) in handed_out
                or cell.id in given
                or cell.number in taken
            )
        ]
        if written:
            plan.repairs.append(Repair("moved", exercise, written[-1].number))
    elif len(found) > 1:
        plan.repairs.append(Repair("duplicated", exercise, (written or blank)[-1].number))
    if not written and not blank and stub:
        plan.repairs.append(Repair("absent", exercise))
    if not written and not blank:
        return code

    # One stub stays, ahead of the answer: a moved answer may lean on what else the stub defines.
    answers = plan.answers[exercise] = [*blank[:1], *written]
    first = min(code.index(cell) for cell in answers)
    return [*code[:first], *blank[:1], *(cell for cell in code[first:] if cell not in blank)]


def _without_demos(code: list[Cell], handed_out: dict[str, Cell]) -> list[Cell]:
    """Unchanged demos and checks only show things, unless the student's code uses a name from one."""

    def only_shows(cell: Cell) -> bool:
        original = handed_out.get(_text(cell))
        if original is None:
            return not cell.source.strip()
        return _is_demo(original) or (original.grade_id or "").endswith(CHECK_SUFFIX)

    kept = {cell.number for cell in code if not only_shows(cell)}
    needed = {name for cell in code if cell.number in kept for name in names_in(cell.source).needed}
    for cell in reversed(code):
        if cell.number not in kept and names_in(cell.source).defined & needed:
            kept.add(cell.number)
            needed |= names_in(cell.source).needed
    return [cell for cell in code if cell.number in kept]


def _first_exploration(cells: Sequence[Cell], pristine: Sequence[Cell]) -> float:
    marked = [cell for cell in pristine if "explore" in cell.tags]
    ids, texts = {cell.id for cell in marked} - {None}, {_text(cell) for cell in marked}
    return next((cell.number for cell in cells if cell.id in ids or _text(cell) in texts), float("inf"))
