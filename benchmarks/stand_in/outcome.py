"""What came of one message."""

from dataclasses import dataclass
from typing import Literal

Verdict = Literal["right", "declined", "wrong", "unasked"]  # an action that nobody asked for is wrong too


@dataclass(frozen=True)
class Outcome:
    verdict: Verdict
    shown: str  # what the student saw
