"""Find the answer to each written question, wherever the student typed it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from labkit.programs.plan import Plan, Repair
from labkit.schema.notebook import Cell, content_id


def questions(pristine: Sequence[Cell]) -> dict[str, Cell]:
    """The cell that is handed out for each written answer."""
    return {cell.grade_id: cell for cell in pristine if cell.kind == "markdown" and cell.grade_id}


def own_cells(cells: Sequence[Cell], pristine: Sequence[Cell]) -> list[Cell]:
    """Those that the student added or changed. An id tells of a cell from another printing of the lab."""
    handed_out = {"", *(cell.source.strip() for cell in pristine)}
    return [
        cell for cell in cells if cell.source.strip() not in handed_out and cell.id != content_id(cell.source)
    ]


def written_answers(cells: Sequence[Cell], pristine: Sequence[Cell], plan: Plan) -> dict[str, list[Cell]]:
    """The cells of each answer, in order. A question that was left blank is not among them."""
    blanks = questions(pristine)
    taken = {cell.number for found in plan.answers.values() for cell in found}
    last_exercise = max(taken, default=0)
    own = {cell.number: cell for cell in own_cells(cells, pristine) if cell.number not in taken}
    answers = {}
    for name, blank in blanks.items():
        question = pristine[max(blank.number - 2, 0)]
        near = sorted({cell.number for cell in _near(question, blank, cells, pristine)} & own.keys())
        typed = (_typed(own.pop(number), question, blank) for number in near)
        answers[name] = [cell for cell in typed if cell]
    # Prose further off may be an answer or only a note, which is for the marker to judge.
    given = {cell.id for cell in pristine} - {None}
    stray = [
        cell
        for cell in own.values()
        if cell.kind != "code" and cell.number > last_exercise and cell.id not in given
    ]
    return {name: found or stray for name, found in answers.items() if found or stray}


def misplaced(answers: Mapping[str, list[Cell]]) -> list[Repair]:
    return [
        Repair("written_elsewhere", name, found[0].number)
        for name, found in answers.items()
        if not any(cell.file or name in (cell.grade_id, cell.id) for cell in found)
    ]


def _near(question: Cell, blank: Cell, cells: Sequence[Cell], pristine: Sequence[Cell]) -> Iterator[Cell]:
    """The question, the answer's own cell, and what follows either until the lab's text goes on."""
    others = [cell for cell in pristine if cell not in (question, blank)]
    ids = {cell.id for cell in others} - {None}
    texts = {cell.source.strip() for cell in others if cell.kind != "code"}
    asked = _lines(question)
    is_near = False
    for cell in cells:
        is_question = (question.id is not None and cell.id == question.id) or (
            cell.kind != "code" and 2 * len(asked & _lines(cell)) > len(asked)
        )
        if is_question or blank.grade_id in (cell.grade_id, cell.id) or _lines(cell) & _lines(blank):
            is_near = True
        elif cell.id in ids or cell.source.strip() in texts or cell.id == content_id(cell.source):
            is_near = False
        if is_near:
            yield cell


def _typed(cell: Cell, question: Cell, blank: Cell) -> Cell | None:
    """Without the question, if that comes first and whole. An answer between its lines needs it."""
    if _lines(cell) <= _lines(question) | _lines(blank):
        return None
    if cell.source.startswith(question.source):
        return replace(cell, source=cell.source.removeprefix(question.source).lstrip("\n"))
    return cell


def _lines(cell: Cell) -> set[str]:
    return {" ".join(line.split()) for line in cell.source.splitlines()} - {""}
