"""What every `Lab` in one process shares, so that running the first cell again loses nothing."""

import os
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from labkit.base.budget import Tally
from labkit.base.i18n import Lang
from labkit.base.kernel import running_shell
from labkit.programs.failures import FailedCells
from labkit.runner.targets import KitTarget, Target
from labkit.schema.options import RequestOptions
from labkit.schema.results import Exchange
from labkit.server.environment import Environment
from labkit.server.server import Server
from labkit.server.webhooks import Webhooks
from labkit.standin.model import StandInModel
from labkit.world.model import Model
from labkit.world.request import RequestContext
from labkit.world.states import WorldStates


@dataclass(frozen=True)
class Session:
    url: str
    token: str
    model: str
    agents: Collection[str]  # the names that no webhook may take
    target: Target

    @property
    def local(self) -> KitTarget | None:
        """None: the server is in the process that runs this notebook for checking."""
        return self.target if isinstance(self.target, KitTarget) else None

    @property
    def own_target(self) -> KitTarget | None:
        """The server in this process, for a check or a widget to drive. None while the notebook is being graded."""
        return None if under_nbgrader() else self.local

    @property
    def is_being_graded(self) -> bool:
        return self.own_target is None


class KernelTarget(KitTarget):
    """Says of each exchange which failed cells have left it to older code."""

    def send(
        self,
        webhook: str,
        body: Any,
        options: RequestOptions,
        states: WorldStates | None = None,
        path: str | None = None,
        method: str = "POST",
        watch: Callable[[RequestContext], None] = lambda context: None,
    ) -> Exchange:
        contexts: list[RequestContext] = []

        def keep(context: RequestContext) -> None:
            contexts.append(context)
            watch(context)

        exchange = super().send(webhook, body, options, states, path, method, keep)
        called = {name for context in contexts for name in context.webhooks}
        exchange.stale = failed_cells.notes(called, exchange.lang)
        return exchange


webhooks = Webhooks()
failed_cells = FailedCells()
_session: Session | None = None


def attach(url: str, token: str, model: str, lang: Lang, agents: Collection[str] = ()) -> None:
    """Make every `Lab` here use a server in another process."""
    global _session
    _session = Session(url, token, model, agents, Target(url, lang, token))


def attached() -> Session | None:
    return _session if _session and not _session.local else None


def start(states: WorldStates, choose: Callable[[], Model], notebook: Path | None = None) -> Session:
    """The address and the token stay as they were. Grading never calls `choose`: it always runs offline."""
    global _session
    agents = states.main.definition.agents_by_name
    model, notebook = (StandInModel(), None) if under_nbgrader() else (choose(), notebook)
    before = _session.local if _session else None
    server, environment = (before.server, before.environment) if before else (Server(), _first_environment())
    server.serve(replace(environment, states=states, model=model, notebook=notebook))
    _session = Session(
        server.url, environment.token, model.name, agents, KernelTarget(server, environment.token)
    )
    return _session


def current_target() -> Target | None:
    return _session.target if _session else None


def _first_environment() -> Environment:
    running: dict[str, Tally] = {}
    if shell := running_shell():
        failed_cells.follow(shell)
        shell.events.register("pre_run_cell", lambda info: running.update(cell=Tally()))
        shell.events.register("post_run_cell", lambda result: running.clear())
    return Environment(handlers=webhooks, cell=partial(running.get, "cell"))


def under_nbgrader() -> bool:
    return "NBGRADER_EXECUTION" in os.environ
