"""`grader roster`, `grader collect` and `grader export`."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Literal

import typer

from grader.cli.options import MAX_LISTED, CourseFolder, LabName, listed
from grader.course.folder import Course, typed
from grader.pages.adjustments import adjustment_texts
from labkit.base.errors import LabError
from labkit.cli.console import finish, show, warn


def _lines(lists: Mapping[str, list[str]]) -> list[str]:
    return [f"{label}: {listed(names)}" for label, names in lists.items() if names]


def roster(
    folder: CourseFolder,
    path: Annotated[Path, typer.Argument(metavar="FILE", help="A CSV or xlsx class list.")],
) -> None:
    """Enter the class list, so that hand-ins are matched to it and absent ones show as missing."""
    from grader.lms.roster import read_roster

    course = Course.open(folder)
    people = read_roster(path, course.submitters())
    from grader.gradebook.book import open_gradebook
    from grader.lms.enrol import enter_roster

    with course.locked(), open_gradebook(course) as gradebook:
        done = enter_roster(course, gradebook, people, str(path))
    show(f"{len(done.people)} student(s): {listed([person.label for person in done.people])}")
    lists = {
        "In the gradebook but not in this list, and kept": done.others,
        "Moved, since the folder's name is another student's id": [
            f"{a} to {b}" for a, b in done.renamed.items()
        ],
        "Left out, since a name alone cannot say which student each is": [one.label for one in done.unclear],
        "Matched by name before a namesake came, so collect that download again": [
            f"{student} ({lab})" for lab, student in done.doubtful
        ],
    }
    for line in _lines(lists):
        show(line)


def collect(
    folder: CourseFolder,
    lab: LabName,
    path: Annotated[
        Path | None,
        typer.Argument(metavar="[PATH]", help="A Canvas or Moodle zip, or a folder of notebooks."),
    ] = None,
    class_list: Annotated[
        Path | None, typer.Option("--roster", metavar="FILE", help="Enter this list first.")
    ] = None,
    owners: Annotated[
        list[str] | None,
        typer.Option(
            "--owner", metavar="FILE=ID", help="Say whose a file is; for a team, FILE=ID,ID. Remembered."
        ),
    ] = None,
    sheet: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Moodle's grading worksheet: who, in which group, and when."),
    ] = None,
    timezone: Annotated[
        str | None,
        typer.Option(metavar="ZONE", help="The zone of the worksheet's times, such as Asia/Seoul."),
    ] = None,
    timestamps: Annotated[
        bool, typer.Option("--timestamps", help="Trust each file's time as its hand-in time.")
    ] = False,
) -> None:
    """Put a download's notebooks into submitted/, and list what could not be placed."""
    course, told = Course.open(folder), dict(map(_owner, owners or []))
    if not path and (told or not sheet):
        raise LabError("Give the download after the lab: a Canvas or Moodle zip, or a folder of notebooks.")
    from grader.lms import collect as collecting

    if class_list:
        roster(folder, class_list)
    options = collecting.Options(timestamps, sheet, timezone, told, class_list)
    done = collecting.collect(course, lab, path, options)
    show(
        f"{lab}: {len(done.new)} collected, {len(done.unchanged)} unchanged, {done.older} older file(s) kept in older/"
    )
    lists = {
        "Marked late": done.late,
        "New to the roster": done.strangers,
        "Teams": [f"{team} ({', '.join(members)})" for team, members in done.teams.items()],
        "Counts, among several notebooks": done.chosen,
        "An API key was taken out; ask them to revoke it": done.with_keys,
        "Neither code nor its data, left out": done.extras,
    }
    for line in [*_lines(lists), *done.notices]:
        show(line)
    for name, reason in done.passed_over:
        show(f"Kept in older/ and not counted, {name}: {reason}.")
    for name, reason in done.unplaced:
        show(f"Could not place {name}: {reason}")
    if undecided := [*done.unowned, *(name for name, _ in done.passed_over)]:
        show("To say whose a file is and make it count, put the student's id in place of ID:")
        given = " ".join(f"--owner {typed(f'{name}=ID')}" for name in undecided[:MAX_LISTED])
        named = {"--roster": class_list, "--sheet": sheet, "--timezone": timezone}
        words = [folder, lab, path or "", *(word for one in named.items() if one[1] for word in one)]
        command = " ".join(typed(str(word)) for word in (*words, *["--timestamps"] * timestamps))
        show(f"  grader collect {command} {given}")
    finish(not done.unplaced)


def _owner(text: str) -> tuple[str, list[str]]:
    name, _, students = text.rpartition("=")
    ids = [student.strip() for student in students.split(",")]
    if not name or not all(ids) or ids == ["ID"]:
        raise LabError(
            f'--owner "{text}" names no student. Write the file, "=" and an id, as in "ann.ipynb=1001".'
        )
    return name, list(dict.fromkeys(ids))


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
        str | None, typer.Option(metavar="NAME", help="The sheet's column for the lab. Remembered.")
    ] = None,
    scale: Annotated[
        bool | None,
        typer.Option(
            "--scale/--no-scale", help="Whether to scale scores to the points that the sheet expects."
        ),
    ] = None,
    totals: Annotated[
        bool, typer.Option("--totals", help="A row for each student, a column for each lab, and the total.")
    ] = False,
) -> None:
    """Write the grades as a table, or into your Canvas or Moodle sheet."""
    from grader.lms import export as exporting

    done = exporting.export(
        Course.open(folder), exporting.Options(to, sheet, out, lab, column, scale, totals)
    )
    show("\n".join([*done.filled.notices, str(done.path)]))

    everyone = [(f"{one.summary.id} ({name})", one) for name, of_lab in done.totals.items() for one in of_lab]
    # The platform's sheet has a place for the score alone.
    for who, one in everyone if sheet else ():
        if said := adjustment_texts(one.summary, "en"):
            show(f"{who}: {' '.join(said)}")
    outdated = [f"{who} {' '.join(total.outdated)}" for who, total in everyone if total.outdated]
    unmarked = [who for who, one in everyone if one.score is not None and one.is_pending and not one.outdated]
    not_live = {
        name: [one.summary.id for one in of_lab if one.awaits_live] for name, of_lab in done.totals.items()
    }
    lists = {
        **{
            f"Left empty, for want of live points; run `grader grade {typed(folder)} {name} --live`": students
            for name, students in not_live.items()
        },
        **{
            f"Not graded as they now stand, so left out; run `grader grade {typed(folder)} {name}`": students
            for name, students in done.ungraded.items()
        },
        **{
            f"Left empty, since the penalty depends on how late they were; run `{command}`": students
            for command, students in done.untimed.items()
        },
        "Graded, but no row of the sheet is surely theirs": done.filled.absent,
        "No score, so left empty": [
            f"{who} {one.summary.status}" for who, one in everyone if one.score is None
        ],
        "Left empty, since an answer or its points changed after it was marked; mark it again in formgrader": outdated,
        "A written answer is unmarked, "
        + ("so left empty" if sheet else "and the score is without it"): unmarked,
    }
    for line in [*_lines(lists), *(f"Kept what was in the sheet for {one}" for one in done.filled.kept)]:
        warn(line)
    finish(
        not (
            any(done.ungraded.values())
            or any(not_live.values())
            or done.untimed
            or done.filled.absent
            or outdated
            or (sheet and unmarked)
        )
    )
