"""One request on a background thread, which can be watched and stopped while it runs."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any

from labkit.base import i18n
from labkit.runner.targets import KitTarget
from labkit.schema.results import Exchange
from labkit.server.context import RequestOptions, Scene
from labkit.worlds import Worlds

TICK_SECONDS = 0.15


class BackgroundRequest:
    def __init__(
        self, target: KitTarget, webhook: str, body: Any, setting: RequestOptions, worlds: Worlds | None
    ) -> None:
        self._target, self._webhook, self._body = target, webhook, body
        self._setting, self._worlds = setting, worlds
        self._scene: Scene | None = None
        self._stopping = threading.Event()

    def follow(self, on_progress: Callable[[Exchange | None], None]) -> Exchange:
        """Send the request and report on it until it ends; None says that it is still waiting for its turn."""
        with ThreadPoolExecutor(1, "labkit-flight") as pool:
            sending = pool.submit(self._send)
            while not wait([sending], TICK_SECONDS).done:
                if self._stopping.is_set():
                    self._cancel()
                on_progress(self._so_far())
        exchange = sending.result()
        if self._stopping.is_set() and exchange.status is None:
            exchange.failure = i18n.text("widgets.stopped", exchange.lang)
        return exchange

    def stop(self) -> None:
        self._stopping.set()

    def _send(self) -> Exchange:
        path = self._webhook if self._webhook.startswith("/") else None
        return self._target.send(
            self._webhook, self._body, self._setting, self._worlds, path, watch=self._watch
        )

    def _watch(self, scene: Scene) -> None:
        self._scene = scene

    def _cancel(self) -> None:
        for task in self._scene.tasks.copy() if self._scene else ():
            self._target.kit.listener.loop.call_soon_threadsafe(task.cancel)

    def _so_far(self) -> Exchange | None:
        if (scene := self._scene) is None:
            return None
        return Exchange(
            lang=scene.lang,
            webhook=self._webhook,
            seconds=scene.trace.now(),
            trace=[call.model_copy() for call in list(scene.trace.calls)],
            model=scene.model_name,
            stand_in=scene.model.stand_in,
            simulated=scene.paced,
            faults=dict(self._setting.faults),
        )
