"""What a check or a widget arranges for one request."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from starlette.responses import Response

from labkit.world import Context
from labkit.world.barrier import Barrier

Event = dict[str, Any]


@dataclass
class SyncPoints:
    on_event: Callable[[Event], None] = field(default=lambda event: None)  # told of each event as it is sent
    tape: Callable[[Any], Response] | None = None  # answers /api/chat in place of the student's service
    delegates: Barrier | None = None  # each agent waits for its `delegate` event
    writes: Barrier | None = None  # each change to the shop waits for the other decision's


async def wait_for_delegate_event(ctx: Context[Any]) -> None:
    if (barrier := ctx.local(SyncPoints).delegates) and ctx.call:
        place = sum(one.kind == "agent" for one in ctx.trace[: ctx.call.id + 1])
        if not await barrier.reached(place):
            ctx.note(ctx.text("service.unannounced"))


async def wait_for_other_write(ctx: Context[Any]) -> None:
    if barrier := ctx.local(SyncPoints).writes:
        barrier.arrive()
        await barrier.reached(2)
