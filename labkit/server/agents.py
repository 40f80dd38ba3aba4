"""Call one of a world's agents, with whatever fault the request gives it."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from starlette.responses import Response

from labkit.base import i18n
from labkit.base.blocked import until_blocked
from labkit.base.clock import TimeLimit
from labkit.schema.trace import Call
from labkit.world import Context
from labkit.world.barrier import HOLD_SECONDS
from labkit.world.functions import Function
from labkit.world.mistakes import WorldError
from labkit.world.registry import LoadedWorld
from labkit.world.replies import DROPPED, Reply, refusal
from labkit.world.request import RequestContext

SLOW_SECONDS = 0.15
_BLOCKED_SECONDS = 0.01

_BROKEN = {
    "drop": Reply(DROPPED, None),
    "http-500": refusal(500, "internal error in the agent"),
    "not-json": Reply(200, "<html><body><h1>Down for maintenance</h1></body></html>", html=True),
    "no-fields": Reply(200, {"message": "Workflow was started"}),
}
AGENT_FAULTS = ("off", *_BROKEN, "hang", "flaky", "slow")


async def call_agent(
    context: RequestContext, world: LoadedWorld, name: str, body: Any, url: str
) -> Reply | Response:
    async def answer(call: Call) -> Reply | Response:
        if not isinstance(body, dict):
            call.note = i18n.text("server.agent_body", name=name)
            return refusal(400, "the body must be a JSON object").noted(call)
        function = world.definition.agents_by_name[name]
        return await run_reported(Context(context, world, call, url=url), function, body)

    return await as_agent(context, name, body, answer)


async def as_agent(
    context: RequestContext, name: str, body: Any, answer: Callable[[Call], Awaitable[Reply | Response]]
) -> Reply | Response:
    """Trace the call, and let `answer` answer it unless a fault does."""
    with context.trace.record("agent", name, body) as call:
        fault = call.fault = context.options.faults.get(name)
        context.agent_calls[name] += 1
        if fault == "flaky":
            fault, call.fault = ("http-500", fault) if context.agent_calls[name] == 1 else (None, None)
        await _wait_for_other_calls(context, call)
        if fault == "off":
            return refusal(404, f"webhook {name} is switched off").noted(call)
        if fault in _BROKEN:
            return _BROKEN[fault].noted(call)
        if fault == "hang":
            await asyncio.Event().wait()
        reply = await answer(call)
        if fault == "slow":
            await _finish_last(context)
        if context.simulation:
            await context.simulation.finish(call)
        return reply


async def run_reported(ctx: Context[Any], function: Function, given: Mapping[str, Any]) -> Reply | Response:
    return await reported(ctx, ctx.run(function, given))


async def reported(ctx: Context[Any], work: Awaitable[Reply | Response]) -> Reply | Response:
    """A mistake in the world is a 500, and its line is shown beside the call."""
    try:
        return await work
    except WorldError as mistake:
        ctx.note(str(mistake))
        reply = refusal(500, str(mistake))
        return reply.noted(ctx.call) if ctx.call else reply


async def _wait_for_other_calls(context: RequestContext, call: Call) -> None:
    barrier, wanted = context.barrier, context.options.together

    def explain() -> None:
        key = "server.deadlocked" if barrier.was_deadlocked else "server.held"
        call.note = i18n.text(key, seconds=barrier.seconds, wanted=wanted, came=barrier.count)

    barrier.arrive()
    await barrier.reached(wanted, explain)


async def _finish_last(context: RequestContext) -> None:
    trace, limit = context.trace, TimeLimit(context.clock, HOLD_SECONDS)
    while not limit.is_reached() and any(
        call.kind == "agent" and call.seconds is None and call.fault != "slow" for call in trace.calls
    ):
        await asyncio.sleep(0.005)

    def only_slow_are_left() -> bool:
        return all(call.fault == "slow" for call in trace.unanswered())

    await TimeLimit(context.clock, SLOW_SECONDS).allows(
        until_blocked(context.clock.pid, _BLOCKED_SECONDS, trace.now() + SLOW_SECONDS, only_slow_are_left)
    )
