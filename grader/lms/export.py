"""Export grades that are true, as a table or in the platform's sheet; or refuse, and say what makes them true."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from grader.batch.totals import Total, class_totals, stamp
from grader.course.folder import Course, typed
from grader.course.students import load_students
from grader.gradebook.book import open_gradebook
from grader.gradebook.records import recorded_students
from grader.lms.canvas import CanvasSheet
from grader.lms.fill import Column, Filled, Grades, fill_column, scaling, students_by_row
from grader.lms.lateness import Deadline, time_needed
from grader.lms.ledger import Ledger, load_ledger, save_ledger
from grader.lms.owners import is_lasting
from grader.lms.people import People
from grader.lms.sheets import Sheet, cell, heading, number, read_sheet
from grader.lms.table import grade_table, table_file, totals_table
from grader.lms.worksheet import Worksheet
from labkit.base import files
from labkit.base.errors import LabError, suggest

Target = Literal["csv", "canvas", "moodle"]


@dataclass(frozen=True)
class Options:
    to: Target = "csv"
    sheet: Path | None = None
    out: Path | None = None
    lab: str | None = None
    column: str | None = None
    scale: bool | None = None
    totals: bool = False


@dataclass
class Exported:
    path: Path
    totals: dict[str, list[Total]] = field(default_factory=dict)
    ungraded: dict[str, list[str]] = field(default_factory=dict)  # by lab
    untimed: dict[str, list[str]] = field(default_factory=dict)  # by the command that settles their penalty
    filled: Filled = field(default_factory=Filled)


def export(course: Course, options: Options) -> Exported:
    if options.totals and (options.to != "csv" or options.sheet or options.lab):
        raise LabError("--totals is a table of its own, with every lab. Leave out --to, --sheet and --lab.")
    if (options.to == "csv") != (options.sheet is None):
        raise LabError(
            "--to canvas and --to moodle need --sheet, the platform's own export; --to csv takes none."
        )
    if not options.out and not course.is_writable:
        raise LabError(f"{course.root} is read-only. Name a file elsewhere with --out.")
    name = "totals.csv" if options.totals else "grades.csv"
    name = f"{options.to}-{options.sheet.name}" if options.sheet else name
    done = Exported(options.out or course.root / "exports" / name)
    with course.writable() as course:
        _Export(course, options, done).run()
    return done


class _Export:
    def __init__(self, course: Course, options: Options, done: Exported) -> None:
        self._course, self._options, self._done = course, options, done
        self._where, self._notes = str(options.sheet), load_students(course)
        self._sheet = read_sheet(options.sheet) if options.sheet else None
        labs = [course.require(options.lab)] if options.lab else course.labs()
        self._ledgers = {lab: load_ledger(course, lab) for lab in labs}
        self._worksheet = None
        if self._sheet and options.to == "moodle":
            names = [one.account_name for ledger in self._ledgers.values() for _, one in ledger.accounts()]
            self._worksheet = Worksheet(self._sheet, self._where, names)

    def run(self) -> None:
        course, labs = self._course, self._labs()
        for lab in labs:
            totals, self._done.ungraded[lab] = class_totals(course, lab)
            if any(total.summary.status != "missing" for total in totals):
                self._done.totals[lab] = totals
        if not self._done.totals:
            lab = labs[0] if labs else self._options.lab or "LAB"
            raise LabError(
                f"There are no current grades to export. Run `grader grade {typed(course.given)} {lab}`."
            )
        with course.locked():
            with open_gradebook(course) as gradebook:
                people = People.of(course, gradebook)
                for lab, totals in self._done.totals.items():
                    self._ledgers[lab], deadline = (
                        load_ledger(course, lab),
                        Deadline.of(course, lab, gradebook),
                    )
                    deadline.require_known(self._ledgers[lab], self._worksheet)
                    if untimed := [total.summary.id for total in totals if total.awaits_time]:
                        self._done.untimed[time_needed(course, lab, deadline.due, untimed[0])] = untimed
            content = self._filled(self._sheet, people) if self._sheet else self._table(people)
            files.write(self._done.path, content)
            for lab, totals in self._done.totals.items():
                stamp(course, lab, "export", totals)
                if self._sheet:
                    save_ledger(course, lab, self._ledgers[lab])

    def _labs(self) -> list[str]:
        if self._options.totals:  # a lab that waits to be graded must not be passed over
            return [lab for lab in self._course.graded_labs() if self._course.has_work(lab)]
        labs = [lab for lab in self._ledgers if recorded_students(self._course, lab)]
        graded = ", ".join(labs)
        if self._worksheet and not self._options.lab and labs:
            # Moodle numbers participants anew for each assignment, which tells whose worksheet this is.
            fitting = [lab for lab, ledger in self._ledgers.items() if _handed_in(self._worksheet, ledger)]
            elsewhere = [lab for lab in labs if not _has_moodle_work(self._ledgers[lab])]
            if not (labs := fitting or elsewhere):
                raise LabError(
                    f"{self._where} lists none of the participants who handed in {graded}. "
                    "Download that assignment's own worksheet, or name the lab with --lab."
                )
        if len(labs) > 1 and (self._options.column or self._worksheet):
            raise LabError(f"This needs one lab, and it could be {' or '.join(labs)}. Choose with --lab.")
        return labs

    def _table(self, people: People) -> bytes:
        rows = {}
        for lab, totals in self._done.totals.items():
            if doubtful := [
                student for student, one in self._ledgers[lab].receipts.items() if one.is_doubtful
            ]:
                raise LabError(
                    f"{doubtful[0]} got their {lab} by name alone, and a later roster has a namesake. "
                    f"Run `grader collect {typed(self._course.given)} {lab}` on its download again."
                )
            teams = self._notes.teams.get(lab, {})
            own = {*(total.summary.id for total in totals), *self._done.ungraded[lab]}
            rows[lab] = [
                _for_member(total, student)
                for total in totals
                for student in teams.get(total.summary.id, [total.summary.id])
                if student == total.summary.id or student not in own
            ]
        if not self._options.totals:
            return table_file(grade_table(rows, people), self._done.path)
        ungraded = {
            lab: [member for one in students for member in self._notes.teams.get(lab, {}).get(one, [one])]
            for lab, students in self._done.ungraded.items()
        }
        return table_file(totals_table(self._course.graded_labs(), rows, ungraded, people), self._done.path)

    def _filled(self, sheet: Sheet, people: People) -> bytes:
        canvas = None if self._worksheet else CanvasSheet(sheet, self._where)
        told = {
            account: ids[0]
            for account, ids in self._notes.owners.items()
            if is_lasting(account) and len(ids) == 1
        }
        filled = self._done.filled
        used: dict[int, str] = {}
        for lab, totals in self._done.totals.items():
            ledger, most = self._ledgers[lab], totals[0].max_score
            grades = Grades(
                lab, {one.summary.id: one for one in totals}, self._notes.teams.get(lab, {}), ledger
            )
            if canvas:
                rows, column = canvas.rows, self._canvas_column(canvas, grades, most)
                accounts = {receipt.account: student for student, receipt in ledger.accounts()}
                handed_in = {
                    row: accounts[one.account] for row, one in rows.items() if one.account in accounts
                }
            else:
                assert self._worksheet
                rows = {one.row: one.owner for one in self._worksheet.participants}
                column, handed_in = self._moodle_column(self._worksheet), _handed_in(self._worksheet, ledger)
                names = {one.account: one.account_name for _, one in ledger.accounts()}
                self._worksheet.remember_groups(names, ledger.groups)
            if used.setdefault(column.at, lab) != lab:
                raise LabError(
                    f'"{column.name}" was chosen for both {used[column.at]} and {lab}. Choose again with --column.'
                )
            students = students_by_row(rows, handed_in, grades, people, told)
            factor = scaling(column, lab, most, self._options.scale, filled)
            fill_column(sheet, column, rows, students, grades, factor, filled)
        return sheet.content()

    def _canvas_column(self, canvas: CanvasSheet, grades: Grades, most: float) -> Column:
        column = canvas.column(grades.lab, self._options.column, grades.ledger.column, most)
        if self._options.column:
            grades.ledger.column = column.name
        if column.is_new:
            self._done.filled.notices.append(
                f'No column is for {grades.lab}, so "{column.name}" was added. --column names another.'
            )
        return column

    def _moodle_column(self, worksheet: Worksheet) -> Column:
        header, asked, at = worksheet.header, self._options.column, worksheet.grade_column
        if asked:
            at = next((at for at, text in enumerate(header) if heading(text) == heading(asked)), None)
            if at is None:
                raise LabError(f'{self._where} has no column "{asked}". {suggest(asked, header)}')
        if at is None:
            raise LabError(f"{self._where}: the grade column was not found. Name it with --column.")
        most = cell(worksheet.sheet.rows[worksheet.participants[0].row], at + 1)
        if "\n" in most or heading(cell(header, at + 1)) in ("scale", "척도"):
            raise LabError(
                f"{self._where}: this assignment is graded on a scale, which takes no number. In its settings, "
                "set the grade's type to Point, and download the worksheet again."
            )
        return Column(at, header[at], most if number(most) is not None else "")


def _has_moodle_work(ledger: Ledger) -> bool:
    return any(receipt.platform == "moodle" for _, receipt in ledger.accounts())


def _handed_in(worksheet: Worksheet, ledger: Ledger) -> dict[int, str]:
    """By row, the student or team whose hand-in came from that participant. Two groups of one name get none."""
    claimed: dict[int, set[str]] = {}
    for student, receipt in ledger.accounts():
        for participant in worksheet.behind(receipt.account, receipt.account_name, ledger.groups):
            if receipt.platform == "moodle":
                claimed.setdefault(participant.row, set()).add(student)
    return {row: min(students) for row, students in claimed.items() if len(students) == 1}


def _for_member(total: Total, student: str) -> Total:
    row = total.summary
    notes = row.notes if student == row.id else [f"Handed in by the team {row.id}.", *row.notes]
    return replace(total, summary=row.model_copy(update={"id": student, "notes": notes}))
