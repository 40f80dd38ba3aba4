"""Two hand-ins next to each other, with what they share marked."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import groupby

from grader.similarity.compare import HandIn
from grader.similarity.fingerprints import fingerprints
from grader.similarity.parts import Kind, Part

MAX_SHOWN = 6000  # characters of a part
CONTEXT = 2  # lines around a match, in a part that is too long to show whole


@dataclass(frozen=True)
class Side:
    name: str
    share: float  # of its fingerprints that are neither given nor common, those that the other hand-in has
    pieces: list[tuple[str, bool]]  # its text, and whether each piece is shared


@dataclass(frozen=True)
class Row:
    kind: Kind
    left: list[Side]
    right: list[Side]


def side_by_side(first: HandIn, second: HandIn) -> list[Row]:
    """A row for each part that has something in common. Parts of one name stand together."""
    rows: dict[tuple[Kind, str], tuple[list[Side], list[Side]]] = defaultdict(lambda: ([], []))
    shared = first.held() & second.held()
    for column, hand_in in enumerate((first, second)):
        for part, own in hand_in.prints.items():
            if found := own & shared:
                side = Side(part.name, len(found) / len(own), _pieces(part, found))
                rows[part.kind, part.name][column].append(side)
    paired = [Row(kind, left, right) for (kind, _), (left, right) in rows.items() if left and right]
    # Code that was moved to another cell or file.
    for kind in dict.fromkeys(kind for kind, _ in rows):
        alone = [sides for (its, _), sides in rows.items() if its == kind and not all(sides)]
        if alone:
            paired.append(Row(kind, *([side for sides in alone for side in sides[at]] for at in (0, 1))))
    return paired


def _pieces(part: Part, shared: set[int]) -> list[tuple[str, bool]]:
    marks = bytearray(len(part.text))
    for value, spans in fingerprints(part).items():
        for start, end in spans if value in shared else ():
            marks[start:end] = b"\1" * (end - start)
    lines, start = [], 0
    for line in part.text.splitlines(keepends=True):
        lines.append(list(zip(line, map(bool, marks[start : start + len(line)]), strict=True)))
        start += len(line)
    if len(part.text) > MAX_SHOWN:
        lines = _near_matches(lines)
    characters = [one for line in lines for one in line]
    if len(characters) > MAX_SHOWN:
        characters[MAX_SHOWN:] = [("…", False)]
    return [("".join(one for one, _ in run), mark) for mark, run in groupby(characters, lambda one: one[1])]


def _near_matches(lines: list[list[tuple[str, bool]]]) -> list[list[tuple[str, bool]]]:
    marked = [at for at, line in enumerate(lines) if any(mark for _, mark in line)]
    near = {at + step for at in marked for step in range(-CONTEXT, CONTEXT + 1)}
    kept = []
    for is_near, run in groupby(range(len(lines)), near.__contains__):
        kept += [lines[at] for at in run] if is_near else [[("…\n", False)]]
    return kept
