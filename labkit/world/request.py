"""One request to the student's code: what holds while it runs, and what happened."""

import asyncio
import secrets
from collections import Counter
from collections.abc import Callable, Collection
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Protocol

from labkit.base.budget import Tally
from labkit.base.clock import Clock
from labkit.schema.options import RequestOptions
from labkit.schema.outcomes import OnEvent, Outcome
from labkit.schema.trace import Trace
from labkit.world.barrier import HOLD_SECONDS, Barrier
from labkit.world.replies import Reply
from labkit.world.simulation import Simulation
from labkit.world.states import WorldStates

APPS = "/apps/"  # a student's app is served under this path, which also begins its handler's name


class Engine(Protocol):
    """What the server does for a world."""

    @property
    def is_ready(self) -> Callable[[], bool]: ...

    @property
    def is_live(self) -> bool: ...

    @property
    def on_served(self) -> Callable[[str, "RequestContext"], None]: ...

    def has_webhook(self, name: str) -> bool: ...

    def apps(self) -> Collection[str]: ...

    def credentials(self, context: "RequestContext") -> dict[str, str]: ...

    def open(
        self, options: RequestOptions, states: WorldStates
    ) -> AbstractContextManager["RequestContext"]: ...

    async def complete(self, ctx: Any, body: Any) -> Reply: ...

    async def invoke(
        self, context: "RequestContext", name: str, body: Any, on_event: OnEvent | None = None
    ) -> Outcome: ...


@dataclass(eq=False)
class RequestContext:
    engine: Engine
    states: WorldStates
    options: RequestOptions
    model: str
    stand_in: bool
    timeout: float
    clock: Clock
    in_case: bool  # the states are a case's own, not the notebook's
    notebook: Path | None  # next to which a world may keep what must last
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    trace: Trace = field(default_factory=Trace)
    input: Any = None  # the body that the student's code was given
    webhooks: set[str] = field(default_factory=set)  # those of the student's that were asked for
    outcome: Outcome | None = None
    trouble: str | None = None  # a failure of the model's service, which is not the student's mistake
    agent_calls: Counter[str] = field(default_factory=Counter)
    tasks: set[asyncio.Task[Any]] = field(default_factory=set)  # cancelled when the request ends
    barriers: list[Barrier] = field(default_factory=list)
    tally: Tally = field(default_factory=Tally)  # the model calls and tokens that count towards its limit
    locals: dict[type, Any] = field(default_factory=dict)

    @cached_property
    def barrier(self) -> Barrier:
        """At which agents wait for each other."""
        return self.new_barrier()

    @cached_property
    def simulation(self) -> Simulation | None:
        return Simulation(self.clock, self.trace) if self.options.simulated and self.stand_in else None

    def new_barrier(self) -> Barrier:
        self.barriers.append(barrier := Barrier(self.clock, self.trace, self.options.hold or HOLD_SECONDS))
        return barrier

    @property
    def paced(self) -> bool:
        return self.options.paced and self.stand_in

    @property
    def model_name(self) -> str:
        return "scripted" if self.stand_in and self.options.script is not None else self.model

    def cancel(self) -> None:
        """From any thread."""
        for task in self.tasks.copy():
            if not (loop := task.get_loop()).is_closed():
                loop.call_soon_threadsafe(task.cancel)
