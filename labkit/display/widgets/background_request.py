"""One request on a background thread, which can be watched and stopped while it runs."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any

from labkit.base import i18n
from labkit.runner.targets import KitTarget
from labkit.schema.options import RequestOptions
from labkit.schema.results import Exchange
from labkit.world.request import RequestContext
from labkit.world.states import WorldStates

TICK_SECONDS = 0.15


class BackgroundRequest:
    def __init__(
        self, target: KitTarget, webhook: str, body: Any, options: RequestOptions, states: WorldStates | None
    ) -> None:
        self._target, self._webhook, self._body = target, webhook, body
        self._options, self._states = options, states
        self._context: RequestContext | None = None
        self._stopping = threading.Event()

    def follow(self, on_progress: Callable[[Exchange | None], None]) -> Exchange:
        """Send the request and report on it until it ends; None says that it is still waiting for its turn."""
        with ThreadPoolExecutor(1, "labkit-request") as pool:
            sending = pool.submit(self._send)
            while not wait([sending], TICK_SECONDS).done:
                if self._stopping.is_set() and self._context:
                    self._context.cancel()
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
            self._webhook, self._body, self._options, self._states, path, watch=self._watch
        )

    def _watch(self, context: RequestContext) -> None:
        self._context = context

    def _so_far(self) -> Exchange | None:
        if (context := self._context) is None:
            return None
        return Exchange(
            lang=context.states.lang,
            webhook=self._webhook,
            seconds=context.trace.now(),
            trace=[call.model_copy() for call in list(context.trace.calls)],
            model=context.model_name,
            stand_in=context.stand_in,
            simulated=context.paced,
            faults=dict(self._options.faults),
        )
