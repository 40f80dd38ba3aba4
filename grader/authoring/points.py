"""Find prose that states other points than the cells carry."""

import re
from collections.abc import Iterator

from nbformat import NotebookNode

from grader.authoring.source import grade_id
from labkit.schema.catalog import CHECK_SUFFIX

_NUMBER = r"\d+(?:\.\d+)?"
_IN_HEADING = re.compile(rf"#+ .*?({_NUMBER}) ?(?:points?\b|점)")
_COLUMN = {"points", "배점"}


def misstated_points(source: NotebookNode) -> list[str]:
    """Reads headings, such as "`split` (10 points)", and tables with a Points column."""
    graded = {
        at: grade_id(cell).removesuffix(CHECK_SUFFIX)
        for at, cell in enumerate(source.cells)
        if cell.metadata.get("nbgrader", {}).get("grade")
    }
    points = {name: float(source.cells[at].metadata.nbgrader.get("points", 0)) for at, name in graded.items()}
    flaws = []
    for at, cell in enumerate(source.cells):
        if cell.cell_type != "markdown" or at in graded:
            continue
        # A heading that names no exercise is about the next one; such a row, about the one that no row names.
        following = [name for place, name in graded.items() if place > at][:1]
        left_out = [name for name in points if f"`{name}`" not in cell.source]
        for line, stated in _statements(cell.source):
            named = [name for name in re.findall(r"`([\w-]+)`", line) if name in points]
            about = named[:1] or (following if line.startswith("#") else left_out)
            if len(about) == 1 and stated != points[about[0]]:
                flaws.append(
                    f'{about[0]} is worth {points[about[0]]:g}, but cell {at + 1} says "{line}". Change one of them.'
                )
    return flaws


def _statements(text: str) -> Iterator[tuple[str, float]]:
    column = None
    for line in map(str.strip, text.splitlines()):
        row = [part.strip(" *").lower() for part in line.split("|")]
        if not line.startswith("|"):
            column = None
            if heading := _IN_HEADING.match(line):
                yield line, float(heading[1])
        elif column is None:
            column = next((at for at, part in enumerate(row) if part in _COLUMN), None)
        elif column < len(row) and re.fullmatch(_NUMBER, row[column]):
            yield line, float(row[column])
