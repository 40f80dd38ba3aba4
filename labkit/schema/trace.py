"""The record of every call that the kit saw while it served one request."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Literal

from pydantic import BaseModel

Kind = Literal["model", "agent", "data", "webhook"]


class Call(BaseModel):
    id: int
    parent: int | None = None  # None: made by the student's own code
    kind: Kind
    name: str
    start: float
    seconds: float | None = None  # None while in flight
    status: int | None = None  # None: no answer was sent
    request: Any = None
    response: Any = None
    tokens: int | None = None
    fault: str | None = None
    note: str | None = None


class Trace:
    def __init__(self) -> None:
        self.calls: list[Call] = []
        self._began = time.perf_counter()

    def now(self) -> float:
        return time.perf_counter() - self._began

    @contextmanager
    def record(self, kind: Kind, name: str, request: Any, parent: Call | None = None) -> Iterator[Call]:
        call = Call(
            id=len(self.calls),
            parent=parent.id if parent else None,
            kind=kind,
            name=name,
            start=self.now(),
            request=request,
        )
        self.calls.append(call)
        try:
            yield call
        finally:
            call.seconds = self.now() - call.start

    def unanswered(self) -> list[Call]:
        """The calls of the student's code that the kit has yet to answer."""
        return [
            call
            for call in self.calls
            if call.seconds is None and call.parent is None and call.kind != "webhook"
        ]

    def snapshot(self) -> list[Call]:
        """The calls so far; one still in flight is shown as lasting until now."""
        now = self.now()
        return [
            call if call.seconds is not None else call.model_copy(update={"seconds": now - call.start})
            for call in list(self.calls)
        ]


def most_at_once(calls: list[Call]) -> int:
    return max(
        (
            sum(other.start <= call.start < other.start + (other.seconds or 0) for other in calls)
            for call in calls
        ),
        default=0,
    )
