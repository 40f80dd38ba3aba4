"""One message and its events, as a notebook shows them."""

import time
from collections.abc import Callable, Sequence
from typing import Any

from labkit.base.i18n import Lang
from labkit.base.json_paths import resolve
from labkit.display.text import safe
from labkit.runner.targets import KitTarget, Target
from labkit.schema.options import RequestOptions
from labkit.schema.results import Exchange
from labkit.service.html import render
from labkit.world.request import RequestContext
from labkit.worlds.shop.service.sync_points import Event, SyncPoints

Arrival = tuple[float | None, Event]  # the seconds since the message was sent, where they could be seen


class Turn(Exchange):
    arrivals: list[Arrival] = []

    @property
    def message(self) -> str:
        return str(self.request["message"])

    @property
    def events(self) -> list[Event]:
        return [event for _, event in self.arrivals]

    @property
    def answer(self) -> str:
        return "\n".join(event["text"] for event in self.events if event["type"] == "answer")

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, str], dict[str, Any]]:
        html = talk_html(self.lang, self.request["session_id"], [self])
        return {"text/html": html, "text/plain": repr(self)}, {}

    def __repr__(self) -> str:
        lines = [f"> {self.message}", *(" ".join(map(str, event.values())) for event in self.events)]
        crash = self.crash.text() if self.crash else None
        trouble = crash if self.status == 200 else refusal_of(self)
        return safe("\n".join(filter(None, [*self.stale, *lines, trouble])))

    __str__ = __repr__


def refusal_of(exchange: Exchange) -> str:
    return exchange.failure or f"HTTP {exchange.status}: {resolve(exchange.response, 'error') or ''}"


def talk_html(
    lang: Lang, session_id: str, turns: Sequence[Turn], running: tuple[str, list[Arrival]] | None = None
) -> str:
    return render(
        "talk.html", lang, session_id=session_id, turns=turns, running=running, refusal_of=refusal_of
    )


def send(
    target: Target,
    body: Any,
    options: RequestOptions,
    on_arrival: Callable[[list[Arrival]], None] = lambda so_far: None,
) -> Turn:
    arrivals: list[Arrival] = []

    def watch(context: RequestContext) -> None:
        began = time.perf_counter()

        def note(event: Event) -> None:
            arrivals.append((time.perf_counter() - began, event))
            on_arrival(list(arrivals))

        context.locals[SyncPoints] = SyncPoints(on_event=note)

    if isinstance(target, KitTarget):
        exchange = target.send("/api/chat", body, options, path="/api/chat", watch=watch)
    else:
        exchange = target.send("/api/chat", body, options, path="/api/chat")
    # What is shown is what came over the wire, from which the target has taken any key.
    events = resolve(exchange.response, "events") or []
    times = [seconds for seconds, _ in arrivals] or [None] * len(events)
    return Turn(**dict(exchange), arrivals=list(zip(times, events, strict=False)))
