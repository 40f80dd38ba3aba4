"""`grader roster`, `grader collect` and `grader export`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from grader.classroom.records import recorded_students
from grader.classroom.totals import Total, class_totals
from grader.cli.options import CourseFolder, LabName
from grader.course.folder import Course, typed
from grader.lms.fill import Filler, moodle_rows
from grader.lms.ledger import load_ledger
from grader.lms.people import People, Person
from grader.lms.roster import enrol, read_roster, reconciled
from grader.lms.sheets import Sheet, read_sheet
from grader.lms.table import grade_table, table_file
from labkit import files
from labkit.cli.console import finish, show, warn
from labkit.errors import LabError

MAX_LISTED = 20


def _listed(names: list[str]) -> str:
    return ", ".join(names[:MAX_LISTED]) + (
        f" and {len(names) - MAX_LISTED} more" if len(names) > MAX_LISTED else ""
    )


def roster(
    folder: CourseFolder,
    path: Annotated[Path, typer.Argument(metavar="FILE", help="A CSV or xlsx class list.")],
) -> None:
    """Enter the class list, so that hand-ins are matched to it and absent ones show as missing."""
    course, people = Course.open(folder), read_roster(path)
    from grader.classroom.book import open_gradebook

    with course.locked(), open_gradebook(course) as gradebook:
        people = reconciled(people, gradebook)
        enrol(gradebook, people)
        others = sorted({student.id for student in gradebook.students} - {person.id for person in people})
    show(f"{len(people)} student(s): {_listed([f'{person.id} {person.name}'.strip() for person in people])}")
    if others:
        show(f"In the gradebook but not in this list, and kept: {_listed(others)}")


def collect(
    folder: CourseFolder,
    lab: LabName,
    path: Annotated[
        Path, typer.Argument(metavar="PATH", help="A Canvas or Moodle zip, or a folder of notebooks.")
    ],
    class_list: Annotated[
        Path | None, typer.Option("--roster", metavar="FILE", help="Enter this list first.")
    ] = None,
    timestamps: Annotated[
        bool, typer.Option("--timestamps", help="Trust each file's time as its hand-in time.")
    ] = False,
) -> None:
    """Put a download's notebooks into submitted/, and list what could not be placed."""
    course = Course.open(folder)
    if class_list:
        roster(folder, class_list)
    from grader.lms import collect as collecting

    done = collecting.collect(course, lab, path, timestamps)
    show(
        f"{lab}: {len(done.new)} collected, {len(done.unchanged)} unchanged, {done.older} older file(s) kept in older/"
    )
    lists = {
        "Marked late": done.late,
        "New to the roster": done.strangers,
        "Not notebooks, left out": done.extras,
    }
    for label, names in lists.items():
        if names:
            show(f"{label}: {_listed(names)}")
    for name, reason in done.unplaced:
        show(f"Could not place {name}: {reason}")
    finish(not done.unplaced)


def export(
    folder: CourseFolder,
    to: Annotated[
        Literal["csv", "canvas", "moodle"], typer.Option(help="A table of our own, or your sheet.")
    ] = "csv",
    sheet: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The platform's own export, to fill in.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Where to write; by default in exports/.")
    ] = None,
    lab: Annotated[str | None, typer.Option("--lab", metavar="LAB", help="Only this lab.")] = None,
    column: Annotated[
        str | None, typer.Option(metavar="NAME", help="The sheet's column for the lab.")
    ] = None,
    scale: Annotated[
        bool, typer.Option("--scale", help="Scale scores to the points that the sheet expects.")
    ] = False,
) -> None:
    """Write the grades as a table, or into your Canvas or Moodle sheet."""
    course = Course.open(folder)
    if (to == "csv") != (sheet is None):
        raise LabError(
            "--to canvas and --to moodle need --sheet, the platform's own export; --to csv takes none."
        )
    own = read_sheet(sheet) if sheet else None
    names = (
        [course.require(lab)] if lab else [name for name in course.labs() if recorded_students(course, name)]
    )
    if own and to == "moodle" and len(names) > 1:
        names = _labs_of_worksheet(course, own, str(sheet), names)
    if len(names) > 1 and (column or to == "moodle"):
        raise LabError(f"This needs one lab, and {', '.join(names)} are graded. Choose with --lab.")
    labs, ungraded = _totals(course, names)
    from grader.classroom.book import open_gradebook

    with open_gradebook(course) as gradebook:
        people = People(Person.of(student) for student in gradebook.students)
    out = out or course.root / "exports" / (f"{to}-{sheet.name}" if sheet else "grades.csv")
    absent: list[str] = []
    if own is None:
        files.write(out, table_file(grade_table(labs, people), out))
    else:
        filler = Filler(own, str(sheet), people, column, scale)
        if to == "canvas":
            filler.canvas(labs)
        else:
            filler.moodle(names[0], labs[names[0]], load_ledger(course, names[0]).participants)
        files.write(out, own.content())
        show("\n".join([*filler.filled.notices, f"{filler.filled.count} grade(s) filled in."]))
        absent = filler.filled.absent
    show(str(out))

    everyone = [(f"{total.standing.id} ({name})", total) for name, totals in labs.items() for total in totals]
    lists = {
        "Not graded as they now stand, so left out; run `grader grade`": ungraded,
        "Graded, but in no row of the sheet": absent,
        "No score, so left empty": [
            f"{who} {total.standing.status}" for who, total in everyone if total.score is None
        ],
        "A written answer is unmarked, and counts as 0 so far": [
            who for who, total in everyone if total.score is not None and total.is_pending
        ],
    }
    for label, listed in lists.items():
        if listed:
            warn(f"{label}: {_listed(listed)}")
    finish(not ungraded and not absent)


def _totals(course: Course, names: list[str]) -> tuple[dict[str, list[Total]], list[str]]:
    found = {name: class_totals(course, name) for name in names if recorded_students(course, name)}
    labs = {name: totals for name, (totals, _) in found.items() if totals}
    if not labs:
        raise LabError(
            f"There are no current grades to export. Run `grader grade {typed(course.root)} LAB` first."
        )
    return labs, [f"{student} ({name})" for name, (_, ungraded) in found.items() for student in ungraded]


def _labs_of_worksheet(course: Course, sheet: Sheet, where: str, names: list[str]) -> list[str]:
    """Moodle numbers participants anew for each assignment, which tells whose worksheet this is."""
    listed = set(moodle_rows(sheet, where).values())
    return [name for name in names if listed & load_ledger(course, name).participants.keys()] or names
