"""What the student wrote, picked out of their notebook for the instructor to read."""

import re
from collections.abc import Sequence

from grader.grading.pictures import extract_pictures
from grader.schema.marks import Work
from labkit.programs.plan import Plan
from labkit.programs.written import own_cells
from labkit.schema.notebook import Cell


def work_in(
    cells: Sequence[Cell], pristine: Sequence[Cell], plan: Plan, written: dict[str, list[Cell]]
) -> Work:
    work = Work()

    def prose(cell: Cell) -> str:
        return fenced(cell.source) if cell.kind == "code" else extract_pictures(cell, work.pictures)

    own = {cell.number: cell for cell in own_cells(cells, pristine)}
    for name, found in plan.answers.items():
        if typed := [cell.source for cell in found if own.pop(cell.number, None)]:
            work.answers[name] = "\n\n".join(typed)
    for name, found in written.items():
        work.written[name] = "\n\n".join(map(prose, found))
        for cell in found:
            own.pop(cell.number, None)
    work.other = [
        ("code", cell.source) if cell.kind == "code" else ("markdown", prose(cell)) for cell in own.values()
    ]
    return work


def fenced(text: str) -> str:
    """Markdown that shows this text as it is."""
    fence = max(["``", *re.findall("`+", text)], key=len) + "`"
    return f"{fence}\n{text}\n{fence}"
