"""The options that `test`, `call` and `serve` share, and the server that they ask for."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from labkit.base import i18n
from labkit.base.errors import LabError, error
from labkit.base.i18n import Lang
from labkit.cli.console import Edition, warn
from labkit.models.choose import choose_model
from labkit.programs.notebook_run import NotebookRun
from labkit.programs.opened import open_notebook
from labkit.programs.spawn import Spawned
from labkit.runner.targets import KitTarget, Target
from labkit.schema import catalog
from labkit.server import faults
from labkit.server.context import RequestOptions
from labkit.server.environment import Kit

Notebook = Annotated[
    Path | None, typer.Option(metavar="NB", help="Run this notebook and serve its webhooks.")
]
Until = Annotated[str | None, typer.Option(metavar="ID", help="Stop after this exercise, or after `naive`.")]
Url = Annotated[str | None, typer.Option(help="Another server: its address, or one webhook's.")]
Language = Annotated[Edition | None, typer.Option(help="The edition. By default the notebook's, else en.")]
Off = Annotated[list[str] | None, typer.Option(metavar="AGENT", help="Switch an agent off. May be repeated.")]
Record = Annotated[Path | None, typer.Option(metavar="FILE", help="Add the live model's answers to FILE.")]
Replay = Annotated[Path | None, typer.Option(metavar="FILE", help="Answer from this recording, offline.")]


def edition(chosen: Edition | None) -> Lang:
    """The edition asked for; else English, unless this folder holds only another."""
    lang = chosen.lang if chosen else (catalog.shipped().editions() or i18n.LANGS)[0]
    i18n.set_language(lang)
    return lang


def switched_off(agents: list[str] | None) -> dict[str, str]:
    off = dict.fromkeys(agents or [], "off")
    if mistake := faults.mistake(off):
        raise LabError(mistake)
    return off


@contextmanager
def hosted(
    notebook: Path | None,
    until: str | None,
    lang: Edition | None,
    *,
    port: int = 0,
    public: RequestOptions | None = None,
    record: Path | None = None,
    replay: Path | None = None,
) -> Iterator[Kit]:
    """The kit's server, with the notebook's webhooks once it has run."""
    if until and not notebook:
        raise error("cli.until_alone")
    if notebook is None:
        with Kit(edition(lang), model=choose_model(None, record, replay), port=port, public=public) as kit:
            yield kit
        return
    opened = open_notebook(notebook, lang.lang if lang else None)
    i18n.set_language(opened.lang)
    if opened.notebook.lang not in (None, opened.lang):
        raise error("cli.other_edition", path=notebook, own=opened.notebook.lang, lang=opened.lang)
    cells = opened.plan.cells(until)
    model = choose_model(None, record, replay)
    kit = Kit(opened.lang, world=opened.world, model=model, port=port, public=public, ready=False)
    kit.worlds.beside = notebook.absolute() if public else None
    with kit, NotebookRun(kit, partial(Spawned, notebook.parent)) as notebook_run:
        for cell in cells:
            notebook_run.run(cell)
            if kit.trouble:
                raise LabError(kit.trouble)
        for failed in notebook_run.crashes:
            warn(failed.text())
        kit.ready = True
        yield kit


@contextmanager
def targeted(
    notebook: Path | None,
    until: str | None,
    url: str | None,
    lang: Edition | None,
    off: list[str] | None,
    record: Path | None = None,
    replay: Path | None = None,
) -> Iterator[Target]:
    given = {"--notebook": notebook, "--until": until, "--off": off, "--record": record, "--replay": replay}
    if url is None:
        with (
            hosted(notebook, until, lang, record=record, replay=replay) as kit,
            closing(KitTarget(kit)) as own,
        ):
            yield own
    elif option := next(filter(given.get, given), None):
        raise error("cli.url_with", option=option)
    else:
        with closing(Target(url, edition(lang))) as other:
            yield other
