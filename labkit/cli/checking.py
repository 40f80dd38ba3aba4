"""`labkit check` and `labkit submit`."""

from pathlib import Path
from typing import Annotated

import typer

from labkit import submit as submitting
from labkit.base import i18n
from labkit.base.errors import LabError
from labkit.cli import hosting
from labkit.cli.console import COULD_NOT_RUN, finish, show, warn
from labkit.display.labels import mark
from labkit.runner.load import load_suite


def check(
    paths: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Case files.")],
    lang: hosting.Language = None,
) -> None:
    """Validate case files without running them."""
    hosting.edition(lang)
    broken = 0
    for path in paths:
        try:
            show(f"{mark(True)} {i18n.text('cli.valid', path=path, count=len(load_suite(path).cases))}")
        except LabError as problem:
            warn(f"{mark(False)} {problem}")
            broken += 1
    if broken:
        raise typer.Exit(COULD_NOT_RUN)


def submit(
    notebook: Annotated[
        Path, typer.Argument(metavar="NB", help="Your saved notebook, script or zipped project.")
    ],
) -> None:
    """Run the saved notebook in a fresh process, show its scores, and write the file to hand in."""
    hosting.edition(None)
    submission = submitting.submit(notebook)
    show(str(submission))
    finish(submission.ok)
