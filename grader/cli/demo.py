"""`grader demo`."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from grader.cli import grading, platforms
from grader.cli.options import Language
from grader.course.folder import Course, typed
from grader.sandbox.launcher import Isolation
from labkit.base import files
from labkit.base.i18n import Lang
from labkit.cli.console import show


def demo(
    folder: Annotated[Path, typer.Argument(metavar="[DIR]", help="Where to make it.")] = Path("demo-course"),
    lang: Language = None,
) -> None:
    """Grade a sample class, then take a messy Canvas download all the way to a filled-in gradebook."""
    from grader.demo import LABS, make_class

    show(f"Making a sample course in {folder}")
    course = make_class(folder, lang.lang if lang else None)
    for lab in LABS:
        _grade(course, lab)
    _whole_round(folder, course.lang)
    show(f"\nNext, try: grader feedback {typed(folder)} {LABS[0]}")


def _whole_round(parent: Path, lang: Lang) -> None:
    from grader import demo as sample
    from grader.course.create import create

    lab, given, folder = sample.ROUND, parent / "from-canvas", parent / "canvas-course"
    course = create(folder, lang, [lab])
    roster, download, sheet = given / "class.csv", given / "submissions.zip", given / "gradebook.csv"
    files.write(roster, sample.ROSTER)
    files.write(download, sample.messy_download(course))
    files.write(sheet, sample.GRADEBOOK)
    show("\nNow a whole round, on made-up files such as Canvas gives.")
    _step(["roster", folder, roster], lambda: platforms.roster(folder, roster))
    _step(["collect", folder, lab, download], lambda: platforms.collect(folder, lab, download))
    _step(
        ["collect", folder, lab, download, "--owner", sample.NAMESAKE],
        lambda: platforms.collect(folder, lab, download, owners=[sample.NAMESAKE]),
    )
    _grade(course, lab)
    show("\nYou would now mark the written answers in formgrader. The demo gives each one 4 points.")
    sample.mark_written_answers(course, 4)
    _step(
        ["export", folder, "--to", "canvas", "--sheet", sheet, "--scale"],
        lambda: platforms.export(folder, "canvas", sheet, scale=True),
    )
    show(f"\n{files.read_text(folder / 'exports' / f'canvas-{sheet.name}').rstrip()}")


def _grade(course: Course, lab: str) -> None:
    from grader.demo import has_only_samples

    # The kit's own notebooks need no sandbox. Anything that was put beside them does.
    isolation: Isolation = "auto" if has_only_samples(course, lab) else "required"
    _step(["grade", course.given, lab], lambda: grading.grade(course.given, lab, isolation=isolation))


def _step(arguments: list[str | Path], command: Callable[[], None]) -> None:
    show(f"\n$ grader {' '.join(map(typed, arguments))}")
    with suppress(typer.Exit):  # it has listed what needs attention, which is part of the show
        command()
