"""What every `Lab` in one process shares, so that running the first cell again loses nothing."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from labkit.base.budget import Tally
from labkit.base.i18n import Lang
from labkit.base.kernel import running_shell
from labkit.programs.failures import FailedCells
from labkit.runner.targets import KitTarget, Target
from labkit.schema.model import Model
from labkit.schema.results import Exchange
from labkit.server.context import RequestOptions, Scene
from labkit.server.environment import Kit
from labkit.server.webhooks import Webhooks
from labkit.standin.model import StandInModel
from labkit.worlds import Worlds


@dataclass(frozen=True)
class Session:
    url: str
    token: str
    model: str
    target: Target
    kit: Kit | None  # None: the kit is in the process that runs this notebook for checking

    @property
    def is_being_graded(self) -> bool:
        return self.kit is None or under_nbgrader()

    @property
    def own_target(self) -> KitTarget | None:
        """The server in this process, for a widget to drive. None while the notebook is being graded."""
        return self.target if isinstance(self.target, KitTarget) and not self.is_being_graded else None


class KernelTarget(KitTarget):
    """Says of each exchange which failed cells have left it to older code."""

    def send(
        self,
        webhook: str,
        body: Any,
        setting: RequestOptions,
        worlds: Worlds | None = None,
        path: str | None = None,
        method: str = "POST",
        watch: Callable[[Scene], None] = lambda scene: None,
    ) -> Exchange:
        scenes: list[Scene] = []

        def keep(scene: Scene) -> None:
            scenes.append(scene)
            watch(scene)

        exchange = super().send(webhook, body, setting, worlds, path, method, keep)
        called = {name for scene in scenes for name in scene.webhooks}
        exchange.stale = failed_cells.notes(called, exchange.lang)
        return exchange


webhooks = Webhooks()
failed_cells = FailedCells()
_session: Session | None = None


def attach(url: str, token: str, model: str, lang: Lang) -> None:
    """Make every `Lab` here use a kit in another process."""
    global _session
    _session = Session(url, token, model, Target(url, lang, token), None)


def attached() -> Session | None:
    return _session if _session and _session.kit is None else None


def start(lang: Lang, world: str, choose: Callable[[], Model]) -> Session:
    """Grading never calls `choose`: it always runs offline."""
    global _session
    if _session and _session.kit is None:
        return _session
    model = StandInModel() if under_nbgrader() else choose()
    kit = _session.kit if _session and _session.kit else _new_kit()
    kit.worlds, kit.model = Worlds(lang, world), model
    _session = Session(kit.url, kit.token, kit.model.name, KernelTarget(kit), kit)
    return _session


def current_target() -> Target | None:
    return _session.target if _session else None


def _new_kit() -> Kit:
    kit = Kit(handlers=webhooks)
    if shell := running_shell():
        failed_cells.follow(shell)
        shell.events.register("pre_run_cell", lambda info: setattr(kit, "cell", Tally()))
        shell.events.register("post_run_cell", lambda result: setattr(kit, "cell", None))
    return kit


def under_nbgrader() -> bool:
    return "NBGRADER_EXECUTION" in os.environ
