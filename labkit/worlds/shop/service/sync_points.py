"""What a check or a widget arranges for one scene. Holding a call makes its order a fact, not a matter of speed."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any
from weakref import WeakKeyDictionary

from starlette.responses import Response

from labkit.base.clock import Clock, TimeLimit
from labkit.schema.trace import Call
from labkit.server.agents import HOLD_SECONDS
from labkit.server.context import Scene
from labkit.server.replies import Reply
from labkit.worlds import Agent
from labkit.worlds.shop import i18n

Event = dict[str, Any]


class Gate:
    """Counts arrivals, and holds callers until there are enough. After one wait in vain it holds nobody."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self.count = 0
        self.gave_up = False
        self._changed = asyncio.Event()

    def arrive(self) -> None:
        self.count += 1
        self._changed.set()
        self._changed = asyncio.Event()

    async def reached(self, count: int) -> bool:
        limit = TimeLimit(self._clock, HOLD_SECONDS)
        while self.count < count and not (self.gave_up or limit.is_reached()):
            await limit.allows(self._changed.wait())
        self.gave_up |= self.count < count
        return self.count >= count


@dataclass
class SyncPoints:
    on_event: Callable[[Event], None] = field(default=lambda event: None)  # told of each event as it is sent
    tape: Callable[[Any], Response] | None = None  # answers /api/chat in place of the student's service
    delegates: Gate | None = None  # each agent waits for its `delegate` event
    writes: Gate | None = None  # each change to the shop waits for a rival's


_cues: WeakKeyDictionary[Scene, SyncPoints] = WeakKeyDictionary()


def cues_of(scene: Scene) -> SyncPoints:
    return _cues.setdefault(scene, SyncPoints())


def once_announced(agent: Agent) -> Agent:
    async def held(scene: Scene, call: Call, body: dict[str, Any]) -> Reply:
        if gate := cues_of(scene).delegates:
            place = sum(one.kind == "agent" for one in scene.trace.calls[: call.id + 1])
            if not await gate.reached(place):
                call.note = i18n.text("service.unannounced", scene.lang)
        return await agent(scene, call, body)

    return held


async def wait_for_other_write(scene: Scene) -> None:
    if gate := cues_of(scene).writes:
        gate.arrive()
        await gate.reached(2)
