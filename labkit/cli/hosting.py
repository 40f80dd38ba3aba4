"""The options that `test`, `call` and `serve` share, and the server that they ask for."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from labkit.base import i18n
from labkit.base.errors import LabError, error
from labkit.base.i18n import Lang
from labkit.cli.console import Edition, warn
from labkit.cli.other_program import introduced
from labkit.models.choose import choose_model
from labkit.models.membership import membership
from labkit.programs.notebook_run import NotebookRun
from labkit.programs.opened import Opened, open_program
from labkit.programs.spawn import Spawned
from labkit.runner.remote import remote
from labkit.runner.targets import KitTarget, Target
from labkit.schema import catalog
from labkit.schema.cases import DEFAULT_WORLD
from labkit.schema.notebook import Cell
from labkit.server import faults
from labkit.server.environment import OUTSIDE, Environment
from labkit.server.server import Server
from labkit.world.registry import Registry
from labkit.world.request import RequestContext
from labkit.world.states import WorldStates

Notebook = Annotated[
    Path | None,
    typer.Option(metavar="NB", help="Run this notebook, script or zipped project, and serve its webhooks."),
]
Until = Annotated[str | None, typer.Option(metavar="ID", help="Stop after this exercise, or after `naive`.")]
Url = Annotated[str | None, typer.Option(help="Another server: its address, or one webhook's.")]
Port = Annotated[
    int | None,
    typer.Option(
        metavar="P", min=0, max=65535, help="With --url: serve that program the model and the agents here."
    ),
]
Language = Annotated[Edition | None, typer.Option(help="The edition. By default the notebook's, else en.")]
Off = Annotated[list[str] | None, typer.Option(metavar="AGENT", help="Switch an agent off. May be repeated.")]
Record = Annotated[Path | None, typer.Option(metavar="FILE", help="Add the live model's answers to FILE.")]
Replay = Annotated[Path | None, typer.Option(metavar="FILE", help="Answer from this recording, offline.")]


def edition(chosen: Edition | None) -> Lang:
    """The edition asked for; else English, unless this folder holds only another."""
    lang = chosen.lang if chosen else (catalog.shipped().editions() or i18n.LANGS)[0]
    i18n.set_language(lang)
    return lang


def without_lab(lang: Edition | None) -> WorldStates:
    return WorldStates.of_all(edition(lang), Registry.near())


def switched_off(agents: list[str] | None) -> dict[str, str]:
    return dict.fromkeys(agents or [], "off")


@contextmanager
def hosted(
    notebook: Path | None,
    until: str | None,
    lang: Edition | None,
    off: list[str] | None,
    *,
    port: int = 0,
    log: Callable[[str, RequestContext], None] | None = None,
    record: Path | None = None,
    replay: Path | None = None,
) -> Iterator[KitTarget]:
    """The kit's server, with the notebook's webhooks once it has run. With `log`, it is there for other programs."""
    if until and not notebook:
        raise error("cli.until_alone")
    opened = _opened(notebook, lang) if notebook else None
    states, cells = (opened.states, opened.code.plan.cells(until)) if opened else (without_lab(lang), [])
    if mistake := faults.mistake(switched_off(off), states.served()):
        raise LabError(mistake)
    ready = threading.Event()
    member = membership()
    environment = Environment(states, choose_model(None, record, replay, member), is_ready=ready.is_set)
    if member and member.problem:
        warn(f"{member.problem} {i18n.text('classroom.instead', model=environment.model.name)}")
    if log:
        environment = replace(
            environment,
            options=replace(OUTSIDE, faults=switched_off(off)),
            is_public=True,
            notebook=notebook and notebook.absolute(),
            on_served=lambda name, context: log(name, context) if ready.is_set() else None,
        )
    with Server(port) as server, ExitStack() as stack:
        if notebook and opened:
            folder, files = (
                (None, {**opened.code.files, **opened.given}) if opened.is_zipped else (notebook.parent, {})
            )
            run = stack.enter_context(NotebookRun(server, environment, partial(Spawned, folder), files))
            _run_cells(run, cells)
        else:
            server.serve(environment)
        ready.set()
        yield stack.enter_context(closing(KitTarget(server, environment.token)))


def _opened(notebook: Path, lang: Edition | None) -> Opened:
    opened = open_program(notebook, lang.lang if lang else None)
    i18n.set_language(opened.lang)
    if opened.code.notebook.lang not in (None, opened.lang):
        raise error("cli.other_edition", path=notebook, own=opened.code.notebook.lang, lang=opened.lang)
    return opened


def _run_cells(run: NotebookRun, cells: Iterable[Cell]) -> None:
    for cell in cells:
        run.run(cell)
        if run.environment.trouble:
            raise LabError(run.environment.trouble)
    for failed in run.crashes:
        warn(failed.text())


@contextmanager
def targeted(
    notebook: Path | None,
    until: str | None,
    url: str | None,
    lang: Edition | None,
    off: list[str] | None,
    record: Path | None = None,
    replay: Path | None = None,
    port: int | None = None,
    worlds: Sequence[str] = (),
) -> Iterator[Target]:
    """`worlds` are those whose agents the program at `url` is told of."""
    for_notebook, for_kit = (
        {"--notebook": notebook, "--until": until},
        {"--off": off, "--record": record, "--replay": replay},
    )
    if url is None:
        if port is not None:
            raise error("remote.port_alone")
        with hosted(notebook, until, lang, off, record=record, replay=replay) as own:
            yield own
    elif option := next(filter(for_notebook.get, for_notebook), None):
        raise error("cli.url_with", option=option)
    elif port is not None:
        with (
            hosted(None, None, lang, off, port=port, record=record, replay=replay) as own,
            remote(own.server, own.environment, url) as target,
            introduced(target, own.environment.states.registry.with_used(*worlds or [DEFAULT_WORLD])),
        ):
            yield target
    elif option := next(filter(for_kit.get, for_kit), None):
        raise error("remote.needs_port", option=option)
    else:
        with closing(Target(url, edition(lang))) as other:
            yield other
