"""Limits on model calls and tokens, which stop a loop that never ends."""

import math
import threading
from dataclasses import dataclass

from labkit.base import i18n
from labkit.base.i18n import Lang
from labkit.base.settings import Settings


@dataclass(frozen=True)
class Limit:
    scope: str  # as in the settings' names: REQUEST or PROCESS
    calls: float
    tokens: float

    def as_set(self, settings: Settings) -> "Limit":
        calls = settings.number(f"LABKIT_{self.scope}_CALLS", self.calls)
        return Limit(self.scope, calls, settings.number(f"LABKIT_{self.scope}_TOKENS", self.tokens))


PER_REQUEST = Limit("REQUEST", 60, 100_000)
PER_PROCESS = Limit("PROCESS", 1000, 1_000_000)
# No setting changes this one, so a student's check and the grader agree.
OFFLINE = Limit("REQUEST", PER_REQUEST.calls, math.inf)
_counting = threading.Lock()  # several servers in one process share `spent`


@dataclass
class Tally:
    calls: int = 0
    tokens: int = 0

    def admit(self, limit: Limit, tokens: int, lang: Lang) -> str | None:
        """Count a call before it is made, so that calls in flight count too; or say why it may not be."""
        with _counting:
            if self.calls + 1 > limit.calls:
                unit, most = "calls", limit.calls
            elif self.tokens + tokens > limit.tokens:
                unit, most = "tokens", limit.tokens
            else:
                self.calls += 1
                self.tokens += tokens
                return None
        if limit is OFFLINE:
            return i18n.text("models.runaway", lang, limit=most)
        setting = f"LABKIT_{limit.scope}_{unit.upper()}"
        amount = i18n.text(f"live.{unit}", lang, count=most)
        return i18n.text(f"live.{limit.scope.lower()}_limit", lang, amount=amount, setting=setting)


# What this process has spent on live models. Running a notebook's first cell again does not reset it.
spent = Tally()
