"""Canvas's gradebook export: its students' rows, and the column that is a lab's."""

import re

from grader.course.folder import typed
from grader.lms.fill import Column
from grader.lms.owners import Owner
from grader.lms.roster import CANVAS_ASSIGNMENT, HEADER_ROWS
from grader.lms.sheets import Sheet, cell, heading, id_cell, number
from labkit.base.errors import LabError, suggest

_ABOUT_STUDENTS = ("student", "id", "sisuserid", "sisloginid", "integrationid", "rootaccount", "section")


class CanvasSheet:
    def __init__(self, sheet: Sheet, where: str) -> None:
        self._sheet, self._where, rows = sheet, where, sheet.rows
        top = next((at for at, row in enumerate(rows[:HEADER_ROWS]) if "id" in map(heading, row[1:3])), None)
        if top is None:
            raise LabError(f"{where} is not a Canvas gradebook: it has no ID column. Use Grades > Export.")
        self._top, self._header = top, list(rows[top])
        columns = {heading(text): at for at, text in reversed(list(enumerate(self._header)))}
        below = [at for at in range(top + 1, len(rows)) if any(rows[at])]
        self.rows = {at: self._owner(rows[at], columns) for at in below if cell(rows[at], columns["id"])}
        self._below = below
        # "Points Possible" may be translated, but it is the one row with a label and no id.
        self._possible = next((at for at in below if at not in self.rows and rows[at][0]), None)

    @staticmethod
    def _owner(row: list[str], columns: dict[str, int]) -> Owner:
        ids = (id_cell(row, columns.get(name)) for name in ("sisuserid", "sisloginid"))
        name = " ".join(row[: columns["id"]])  # in one column, or in two
        return Owner("canvas", id_cell(row, columns["id"]), name, tuple(filter(None, ids)))

    def column(self, lab: str, asked: str | None, remembered: str | None, points: float) -> Column:
        """The one asked for, now or before; else the one with the lab's name and no more; else a new one."""
        word, digits = re.findall(r"^(.*?)0*(\d*)$", lab)[0]
        about = re.compile(rf"(?<![a-z])(?:{re.escape(word)}|실습)[ _#-]*0*{digits}(?!\d)", re.IGNORECASE)
        titles = {
            at: CANVAS_ASSIGNMENT.sub("", text) for at, text in enumerate(self._header) if self._is_open(at)
        }
        if asked:
            found = [at for at in titles if self._header[at] == asked] or [
                at for at in titles if heading(asked) in (heading(self._header[at]), heading(titles[at]))
            ]
            if not found:
                fix = suggest(asked, [self._header[at] for at in titles])
                raise LabError(f'{self._where} has no column "{asked}" that takes grades. {fix}')
        else:
            found = [at for at in titles if self._header[at] == remembered] or [
                at for at, title in titles.items() if about.fullmatch(title)
            ]
        if len(found) == 1:
            most = "" if self._possible is None else cell(self._sheet.rows[self._possible], found[0])
            return Column(found[0], self._header[found[0]], most)
        if found or any(map(about.search, titles.values())):
            choices = found or list(titles)
            names = ", ".join(typed(self._header[at]) for at in choices[:20])
            raise LabError(
                f"{self._where}: it is not clear which column is {lab}'s. "
                f"Run this again with --lab {lab} --column and one of: {names}. The choice is remembered."
            )
        return self._add(lab, points)

    def _is_open(self, at: int) -> bool:
        most = "" if self._possible is None else cell(self._sheet.rows[self._possible], at)
        is_sum = (
            most and number(most) is None and not CANVAS_ASSIGNMENT.search(self._header[at])
        )  # "(read only)"
        return heading(self._header[at]) not in _ABOUT_STUDENTS and not is_sum

    def _add(self, lab: str, points: float) -> Column:
        at = len(self._header)
        self._header.append(lab)
        self._sheet.put(self._top, at, lab)
        for row in self._below:
            self._sheet.put(row, at, points if row == self._possible else "")
        return Column(at, lab, f"{points:g}", is_new=True)
