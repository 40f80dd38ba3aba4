"""What the student wrote, picked out of their notebook for the instructor to read."""

from collections.abc import Sequence

from grader.grading.marks import Work
from labkit.notebook.plan import Plan
from labkit.notebook.read import Cell

MAX_CELL = 50_000
MAX_OTHER = 40


def work_in(cells: Sequence[Cell], pristine: Sequence[Cell], plan: Plan) -> Work:
    handed_out = {cell.source.strip() for cell in pristine}
    own = [cell for cell in cells if cell.source.strip() and cell.source.strip() not in handed_out]
    numbers = {cell.number for cell in own}
    answers = {
        name: [cell for cell in found if cell.number in numbers] for name, found in plan.answers.items()
    }
    written = {
        blank.grade_id: _written(blank, cells, pristine, own)
        for blank in pristine
        if blank.kind == "markdown" and blank.grade_id
    }
    placed = {cell.number for found in (*answers.values(), *written.values()) for cell in found}
    other = [cell for cell in own if cell.number not in placed and cell.kind in ("code", "markdown")]
    return Work(
        answers={name: _joined(found) for name, found in answers.items() if found},
        written={name: _joined(found) for name, found in written.items() if found},
        other=[(cell.kind, cell.source[:MAX_CELL]) for cell in other[:MAX_OTHER]],
    )


def _written(blank: Cell, cells: Sequence[Cell], pristine: Sequence[Cell], own: list[Cell]) -> list[Cell]:
    """The answer's own cell; failing that, the prose that the student put after the question."""
    if labelled := [cell for cell in own if blank.grade_id in (cell.grade_id, cell.id)]:
        return labelled
    question = pristine[blank.number - 2]
    asked = next((cell for cell in cells if cell.source.strip() == question.source.strip()), None)
    found = []
    for cell in cells[asked.number :] if asked else []:
        if cell in own and cell.kind != "code":
            found.append(cell)
        elif cell not in own and cell.source.strip() not in ("", blank.source.strip()):
            break
    return found


def _joined(cells: list[Cell]) -> str:
    return "\n\n".join(cell.source for cell in cells)[:MAX_CELL]
