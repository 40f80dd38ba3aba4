"""A scene is one request to the student's code: what holds while it runs, and what happened."""

import asyncio
import secrets
from collections import Counter
from collections.abc import Mapping
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from labkit.base.budget import Tally
from labkit.base.clock import Clock
from labkit.base.i18n import Lang
from labkit.schema.shape_choice import ShapeChoice
from labkit.schema.trace import Trace

if TYPE_CHECKING:
    from labkit.schema.model import Model
    from labkit.server.webhooks import Outcome
    from labkit.worlds import Worlds

CONTEXT_HEADER = "x-labkit-scene"

# Lets the kit's own clients say which request a call belongs to. `Kit.join` places a call without it.
current_context: ContextVar[str | None] = ContextVar("current_scene", default=None)


@dataclass(frozen=True)
class RequestOptions:
    """What a case or a user asks for during one request."""

    faults: Mapping[str, str] = field(default_factory=dict)
    script: Mapping[str, Any] | None = None
    together: int = 0  # agents hold their replies until this many calls are in flight
    paced: bool = False
    timeout: float | None = None
    hold: float | None = None  # how long agents wait for each other, if not the usual
    shapes: ShapeChoice | None = None  # None outside a case


@dataclass(eq=False)
class Scene:
    lang: Lang
    model: "Model"
    worlds: "Worlds"
    setting: RequestOptions
    timeout: float
    clock: Clock = field(default_factory=Clock)
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    trace: Trace = field(default_factory=Trace)
    request: Any = None  # the body that the student's code was given
    webhooks: set[str] = field(default_factory=set)  # those of the student's that were asked for
    outcome: "Outcome | None" = None
    trouble: str | None = None  # a failure of the model's service, which is not the student's mistake
    struck: Counter[str] = field(default_factory=Counter)  # how often each fault has struck
    gathered: asyncio.Event = field(default_factory=asyncio.Event)
    tasks: set[asyncio.Task[Any]] = field(default_factory=set)
    tally: Tally = field(default_factory=Tally)  # the model calls and tokens that count towards its limit

    @property
    def script(self) -> Mapping[str, Any] | None:
        return self.setting.script if self.model.stand_in else None

    @property
    def paced(self) -> bool:
        return self.setting.paced and self.model.stand_in

    @property
    def model_name(self) -> str:
        return "scripted" if self.script is not None else self.model.name
