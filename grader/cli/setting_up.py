"""`grader init`, `grader new` and `grader release`."""

import os
from typing import Annotated

import typer

from grader.cli.left_out import warn_of_left_out
from grader.cli.options import CourseFolder, LabName, Language
from grader.course.folder import Course, typed
from grader.course.refresh import read_source, refresh
from labkit.base.errors import LabError
from labkit.cli.console import show, warn
from labkit.schema.catalog import COURSE_FILE


def init(folder: CourseFolder, lang: Language = None) -> None:
    """Make a course folder, with source/ and release/ for every lab."""
    from grader.course.create import create, name_clashes

    before = Course.open(folder).labs() if (folder / COURSE_FILE).is_file() else []
    course = create(folder, lang.lang if lang else None)
    added = [lab for lab in course.labs() if lab not in before]
    show(f"{folder} is an nbgrader course in the {course.lang} edition, with {', '.join(course.labs())}.")
    if before:
        show(f"Added {', '.join(added) or 'no lab'}. The labs that were there are as they were.")
    for lab in name_clashes(course):
        warn(
            f"{lab} is a lab of your own, so the kit's {lab} was not added. To teach it, make a second course."
        )
    if os.name == "posix" and course.root.stat().st_mode & 0o077:
        warn(f"Other accounts can read the answers and the seed. To stop that: chmod 700 {typed(folder)}")
    show("Keep the folder private: it holds the answers, and course.json the seed of the hidden cases.")
    show(f"Next: grader release {typed(folder)} {(added or before)[0]}")


def new(folder: CourseFolder, lab: LabName) -> None:
    """Add a lab of your own to a course: a small working one, for you to change."""
    from grader.course.new_lab import add_lab

    course = Course.open(folder)
    written = add_lab(course, lab)
    show(f"{lab} is a working lab, with a world of its own. Make it yours in these files:")
    for path in written:
        show(f"  {folder / path.relative_to(course.root)}")
    show(f"Next: grader prove {lab} --course {typed(folder)}")


def release(
    folder: CourseFolder,
    lab: LabName,
    answers: Annotated[
        bool, typer.Option("--answers", help="The executed solutions, for after class.")
    ] = False,
    until: Annotated[
        str | None, typer.Option(metavar="ID", help="With --answers: only up to this exercise.")
    ] = None,
    offline: Annotated[
        str | None,
        typer.Option(
            metavar="PLATFORM",
            help="Put the packages into the zip: for windows, macos, macos-intel, linux or linux-arm.",
        ),
    ] = None,
    python: Annotated[
        list[str] | None,
        typer.Option(
            metavar="VERSION", help="With --offline: only for this Python, such as 3.13. Repeatable."
        ),
    ] = None,
) -> None:
    """Write the student's zip and wheel, or the executed solutions."""
    from grader.authoring.points import misstated_points
    from grader.course import handouts, student_wheel, wheels

    if until and not answers:
        raise LabError("--until goes with --answers. Add it, or leave --until out.")
    if python and offline is None:
        raise LabError("--python goes with --offline. Add it, or leave --python out.")
    if answers and offline is not None:
        raise LabError(
            "--offline is for the student's zip, which --answers does not write. Leave one of them out."
        )
    target = None if offline is None else wheels.Target(offline.lower(), python or wheels.PYTHONS)
    course = Course.open(folder)
    with course.locked():
        refresh(course, lab)
    for flaw in misstated_points(read_source(course, lab)):
        warn(f"{course.source(lab)}: {flaw}")
    warn_of_left_out(course, lab)
    if answers:
        for path in handouts.write_answers(course, lab, until):
            show(str(path))
        return
    show(str(handouts.write_zip(course, lab, target, warn)))
    if not target:
        wheel, notebook = student_wheel.write_wheel(course, lab)
        show(f"For Colab, a JupyterHub or VS Code, give out these two instead:\n{notebook}\n{wheel}")
    if names := course.manifest(lab).files:
        show(f"Beside the notebook, students get: {', '.join(names)}")
