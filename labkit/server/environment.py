"""The kit's side of the wire: one server with the gateway, the agents and the student's webhooks."""

import secrets
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Self

from labkit.base import i18n
from labkit.base.budget import Tally
from labkit.base.clock import Clock
from labkit.base.i18n import Lang
from labkit.models.replay import RecordedModel
from labkit.schema.model import Model
from labkit.server.agents import HOLD_SECONDS
from labkit.server.context import RequestOptions, Scene
from labkit.server.guard import Guard
from labkit.server.login_links import LoginLinks
from labkit.server.replies import Refused
from labkit.server.routes import build_app
from labkit.server.server import Listener
from labkit.server.webhooks import Handlers, Webhooks
from labkit.standin.model import StandInModel
from labkit.worlds import DEFAULT_WORLD, Worlds

OFFLINE_TIMEOUT = 5.0
PATIENT_TIMEOUT = 120.0
# As many model calls as a working answer to the longest case may make.
PLAUSIBLE_CALLS = 12
OUTSIDE = RequestOptions(timeout=PATIENT_TIMEOUT)


class Kit:
    def __init__(
        self,
        lang: Lang = "en",
        *,
        world: str = DEFAULT_WORLD,
        model: Model | None = None,
        handlers: Handlers | None = None,
        port: int = 0,
        public: RequestOptions | None = None,
        ready: bool = True,
    ) -> None:
        """With `public`, requests from outside a case run under that setting.

        They then need the token only if the model can spend a key, and /health never does.
        """
        self.model: Model = model or StandInModel()
        self.handlers: Handlers = handlers or Webhooks()
        self.clock = Clock()
        self.token = secrets.token_urlsafe(24)
        self.tickets = LoginLinks()
        self.ready = ready
        # These hold for requests that come from outside a case or a `lab.call`.
        self.worlds = Worlds(lang, world)
        self.setting = public or OUTSIDE
        self.on_served: Callable[[str, Scene], None] = lambda name, scene: None
        self.cell: Tally | None = None  # while a notebook's cell runs, its own calls count as one request
        self.trouble: str | None = None  # the latest failure of the model's service
        self._scenes: dict[str, Scene] = {}
        self._turn = threading.Lock()
        self.app = build_app(self)
        self.is_open = bool(public) and (self.model.stand_in or isinstance(self.model, RecordedModel))
        guard = Guard(
            self.app, None if self.is_open else self.token, self.tickets, ["/health"] if public else []
        )
        self.listener = Listener(guard, port)
        self.url = f"http://127.0.0.1:{self.listener.port}"

    @property
    def lang(self) -> Lang:
        return self.worlds.lang

    @property
    def busy(self) -> bool:
        return bool(self._scenes)

    @property
    def staging(self) -> bool:
        return self._turn.locked()

    @contextmanager
    def stage(self, setting: RequestOptions, worlds: Worlds) -> Iterator[Scene]:
        """A scene of its own for one request. One at a time, so that every call that arrives is its call."""
        with self._turn, self.open(setting, worlds) as scene:
            yield scene

    @contextmanager
    def join(self, tag: str | None, *, alone: bool = False) -> Iterator[Scene]:
        """The scene of an arriving call. An untagged one belongs to the case that is on, or to the only request.

        Among several requests it gets a scene of its own, as it always does with `alone` when no case is on.
        """
        scenes = self._scenes.copy()
        if tag is not None:
            if tag not in scenes:
                raise Refused(410, i18n.text("server.scene_over", self.lang))
            yield scenes[tag]
        elif scenes and (self.staging or (len(scenes) == 1 and not alone)):
            yield scenes[next(reversed(scenes))]
        else:
            with self.open(self.setting, self.worlds, listed=alone) as scene:
                yield scene

    @contextmanager
    def open(self, setting: RequestOptions, worlds: Worlds, listed: bool = True) -> Iterator[Scene]:
        """A new scene, also for work that outlives its request. Calls can join it only if it is `listed`."""
        quick = self.model.stand_in and not setting.paced
        timeout = setting.timeout or (OFFLINE_TIMEOUT if quick else PATIENT_TIMEOUT)
        held = (setting.hold or HOLD_SECONDS) if setting.together else 0
        scene = Scene(self.lang, self.model, worlds, setting, timeout + held, self.clock)
        if listed:
            self._scenes[scene.id] = scene
        elif self.cell:
            scene.tally = self.cell
        try:
            yield scene
        finally:
            self._scenes.pop(scene.id, None)
            if not scene.trouble and _waited_out(scene):
                scene.trouble = i18n.text(
                    "live.slow", scene.lang, model=scene.model_name, seconds=scene.timeout
                )
            self.trouble = scene.trouble or self.trouble
            for task in scene.tasks.copy():
                with suppress(RuntimeError):
                    self.listener.loop.call_soon_threadsafe(task.cancel)

    def close(self) -> None:
        self.listener.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _waited_out(scene: Scene) -> bool:
    """Whether a real model's slowness used up the request's time. A loop of quick calls does not count."""
    if scene.model.stand_in or not (scene.outcome and scene.outcome.timed_out):
        return False
    waits = [call.seconds or 0 for call in scene.trace.snapshot() if call.kind == "model"]
    return sum(sorted(waits)[-PLAUSIBLE_CALLS:]) > scene.timeout * 0.8
