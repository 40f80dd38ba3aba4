"""`labkit check`, `labkit submit` and `labkit scorecard`."""

from pathlib import Path
from typing import Annotated

import typer

from labkit import submit as submitting
from labkit.base import i18n
from labkit.base.errors import LabError, error
from labkit.cli import hosting
from labkit.cli.console import COULD_NOT_RUN, finish, show, warn
from labkit.display.html import page_path, save_scorecard
from labkit.display.labels import mark
from labkit.runner import checks
from labkit.runner.load import load_suite
from labkit.runner.targets import KitTarget
from labkit.schema import catalog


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


def scorecard(
    lab: Annotated[str, typer.Argument(help="A lab that times its designs, such as the capstone.")],
    notebook: hosting.Notebook = None,
    url: hosting.Url = None,
    port: hosting.Port = None,
    lang: hosting.Language = None,
    out: Annotated[Path, typer.Option(metavar="FILE", help="Where to save the page.")] = Path(
        "scorecard.html"
    ),
) -> None:
    """Run every check of a lab on your program, time its design, and save the result as one page."""
    edition, near = hosting.edition(lang), notebook.parent if notebook else Path.cwd()
    manifest = catalog.find(lab, edition, near).manifest(lab, edition)
    if not manifest.timed:
        raise error("scorecard.untimed", lab=lab)
    if not notebook and (url is None or port is None):
        raise error("scorecard.no_program")
    page = page_path(out)
    until = manifest.exercises[-1].id if notebook and manifest.answer else None  # as when it is graded
    with hosting.targeted(notebook, until, url, lang, None, port=port, worlds=[manifest.world]) as target:
        assert isinstance(target, KitTarget)
        card = checks.scorecard(catalog.find(lab, target.lang, near), manifest, target)
    show(str(card))
    save_scorecard(card, page)
    show(i18n.text("scorecard.saved", path=out))
    finish(card.ok)
