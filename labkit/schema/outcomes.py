"""A call of one of the student's webhooks, and what became of it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, Field

from labkit.schema.crashes import Crash, Line

TIMED_OUT = 504
OnEvent = Callable[[Any], None]  # takes each value that a generator yields


@dataclass(frozen=True)
class Invocation:
    name: str
    body: Any
    context: str  # the id of the request that it belongs to
    timeout: float


class Outcome(BaseModel):
    status: int = Field(ge=200, le=599)
    body: Any = None
    crash: Crash | None = None
    printed: str = ""
    timed_out: bool = False


def crashed(crash: Crash) -> Outcome:
    return Outcome(status=500, body={"error": "the webhook failed"}, crash=crash)


def timed_out(error: str, lines: list[Line]) -> Outcome:
    crash = Crash(error=error, lines=lines)
    return Outcome(
        status=TIMED_OUT, body={"error": "the webhook did not answer"}, crash=crash, timed_out=True
    )
