"""Arguments that several commands share, and their console."""

import shutil
import sys
from pathlib import Path
from typing import Annotated

import typer
from rich import progress
from rich.console import Console

from labkit.cli.console import Edition

CourseFolder = Annotated[Path, typer.Argument(metavar="COURSE", help="The course folder.")]
LabName = Annotated[str, typer.Argument(metavar="LAB", help="Such as lab01.")]
Language = Annotated[Edition | None, typer.Option(help="The edition; en by default.")]

MAX_LISTED = 20


def listed(names: list[str]) -> str:
    return ", ".join(names[:MAX_LISTED]) + (
        f" and {len(names) - MAX_LISTED} more" if len(names) > MAX_LISTED else ""
    )


def console() -> Console:
    """Names and notes are never read as markup, and a table sent to a file is never squeezed."""
    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else 200
    return Console(markup=False, emoji=False, highlight=False, width=width)


def progress_bar(label: str) -> progress.Progress:
    console = Console(stderr=True)
    columns = (progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeRemainingColumn(), "left")
    return progress.Progress(
        label, *columns, console=console, transient=True, disable=not console.is_terminal
    )
