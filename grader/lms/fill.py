"""Fill grades into the instructor's own Canvas or Moodle sheet. No other cell is touched."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

from grader.classroom.totals import Total
from grader.lms.people import People, Person, key
from grader.lms.roster import HEADER_ROWS
from grader.lms.sheets import Sheet, cell, heading
from labkit.errors import LabError, suggest
from labkit.views.labels import points

_NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
_CANVAS_ASSIGNMENT = re.compile(r" \(\d+\)$")
_MOODLE_GRADE = ("grade", "성적", "점수", "bewertung", "note", "calificación", "評点", "成绩")


@dataclass
class Filled:
    count: int = 0
    notices: list[str] = field(default_factory=list)
    absent: list[str] = field(default_factory=list)  # graded, but in no row of the sheet


@dataclass(frozen=True)
class _Column:
    at: int
    most: str  # the points that the platform expects, as it wrote them


class Filler:
    def __init__(self, sheet: Sheet, where: str, people: People, column: str | None, scale: bool) -> None:
        self._sheet, self._where, self._people, self._column, self._scale = (
            sheet,
            where,
            people,
            column,
            scale,
        )
        self.filled = Filled()

    def canvas(self, labs: Mapping[str, list[Total]]) -> None:
        rows = self._sheet.rows
        top = next(
            (at for at, row in enumerate(rows[:HEADER_ROWS]) if "sisloginid" in map(heading, row)), None
        )
        top = (
            next((at for at, row in enumerate(rows[:HEADER_ROWS]) if cell(row, 1) == "ID"), None)
            if top is None
            else top
        )
        if top is None or "id" not in map(heading, rows[top]):
            raise LabError(
                f"{self._where} is not a Canvas gradebook: it has no ID column. Use Grades > Export."
            )
        columns = {heading(text): at for at, text in reversed(list(enumerate(rows[top])))}
        below = range(top + 1, len(rows))
        listed = [at for at in below if cell(rows[at], columns["id"])]
        possible = next((at for at in below if heading(cell(rows[at], 0)) == "pointspossible"), None)
        names = Counter(key(rows[at][0]) for at in listed)
        students = {
            at: self._canvas_student(rows[at], columns, names[key(rows[at][0])] == 1) for at in listed
        }
        width = len(rows[top])
        for lab, totals in labs.items():
            at = self._canvas_column(rows[top], lab)
            most = "" if at is None or possible is None else cell(rows[possible], at)
            if at is None:
                at, width = width, width + 1
                for row in (row for row in below if any(rows[row])):
                    self._sheet.put(row, at, totals[0].max_score if row == possible else "")
                self._sheet.put(top, at, lab)
                self.filled.notices.append(
                    f'No column is for {lab}, so "{lab}" was added. --column names another.'
                )
            self._fill(lab, totals, students, _Column(at, most))

    def _canvas_student(self, row: list[str], columns: dict[str, int], is_only_one: bool) -> Person | None:
        canvas_id = row[columns["id"]]
        others = (cell(row, columns.get(name)) for name in ("sisuserid", "sisloginid", "id"))
        named = self._people.by_name(row[0]) if is_only_one else []
        found = [*filter(None, map(self._people.by_id, filter(None, others))), *named[: len(named) == 1]]
        free = (person for person in found if not person.lms_user_id)
        return self._people.by_platform(canvas_id) or next(free, None)

    def _canvas_column(self, header: list[str], lab: str) -> int | None:
        if self._column:
            return self._named(header)
        word, number = re.fullmatch(r"(.*?)0*(\d*)", lab).groups()  # type: ignore[union-attr]
        about = re.compile(rf"(?<![a-z])(?:{re.escape(word)}|실습)[ _#-]*0*{number}(?!\d)", re.IGNORECASE)
        found = [
            at
            for at, text in enumerate(header)
            if (_CANVAS_ASSIGNMENT.search(text) and about.search(_CANVAS_ASSIGNMENT.sub("", text)))
            or about.fullmatch(text)
        ]
        if len(found) > 1:
            names = ", ".join(f'"{header[at]}"' for at in found)
            raise LabError(
                f"{self._where}: {names} could each be {lab}. Choose with --lab {lab} --column NAME."
            )
        return found[0] if found else None

    def _named(self, header: list[str]) -> int:
        wanted = heading(self._column or "")
        for at, text in enumerate(header):
            if wanted in (heading(text), heading(_CANVAS_ASSIGNMENT.sub("", text))):
                return at
        raise LabError(f'{self._where} has no column "{self._column}". {suggest(self._column, header)}')

    def moodle(self, lab: str, totals: list[Total], participants: Mapping[str, str]) -> None:
        rows, listed = self._sheet.rows, moodle_rows(self._sheet, self._where)
        header = next(row for row in reversed(rows[: min(listed)]) if any(row))
        # The headings are translated, but the grade always stands just before the maximum, the same in every row.
        constant = [
            at
            for at in range(2, len(header))
            if len({cell(rows[row], at) for row in listed}) == 1
            and _NUMBER.fullmatch(cell(rows[min(listed)], at))
        ]
        named = [at for at, text in enumerate(header) if heading(text) in _MOODLE_GRADE]
        if not (self._column or named or constant):
            raise LabError(f"{self._where}: the grade column was not found. Name it with --column.")
        at = self._named(header) if self._column else named[0] if named else constant[-1] - 1
        names = Counter(key(cell(rows[row], 1)) for row in listed)
        students = {}
        for row, participant in listed.items():
            by_name = self._people.by_name(cell(rows[row], 1)) if names[key(cell(rows[row], 1))] == 1 else []
            ids = [participants.get(participant, ""), *(text for text in rows[row][1:at] if text)]
            students[row] = next(
                filter(None, [*map(self._people.by_id, ids), *by_name[: len(by_name) == 1]]), None
            )
        self._fill(lab, totals, students, _Column(at, cell(rows[min(listed)], at + 1)))

    def _fill(
        self, lab: str, totals: list[Total], students: Mapping[int, Person | None], column: _Column
    ) -> None:
        scores = {key(total.standing.id): total for total in totals if total.score is not None}
        ours = totals[0].max_score
        theirs = float(column.most.replace(",", ".")) if _NUMBER.fullmatch(column.most) else ours
        if theirs != ours:
            done = "were scaled" if self._scale else "were written as they are; --scale scales them"
            self.filled.notices.append(
                f"{lab} is out of {points(ours)}, the sheet out of {points(theirs)}: scores {done}."
            )
        for row, person in students.items():
            if person and (total := scores.pop(key(person.id), None)):
                score = round((total.score or 0) * (theirs / ours if self._scale and ours else 1), 2)
                self._sheet.put(
                    row, column.at, f"{score:g}".replace(".", ",") if "," in column.most else score
                )
                self.filled.count += 1
        self.filled.absent += [f"{total.standing.id} ({lab})" for total in scores.values()]


def moodle_rows(sheet: Sheet, where: str) -> dict[int, str]:
    """Each student's row, with the participant id that ends its first cell."""
    found = {
        at: re.fullmatch(r"\D+(\d+)", cell(row, 0))
        for at, row in enumerate(sheet.rows)
        if sum(map(bool, row)) > 2
    }
    listed = {at: match[1] for at, match in found.items() if match and any(map(any, sheet.rows[:at]))}
    if not listed:
        raise LabError(
            f'{where} is not a Moodle grading worksheet: no row begins like "Participant 12". '
            "In the assignment, turn on Offline grading worksheet and download it."
        )
    return listed
