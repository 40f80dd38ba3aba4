"""Call one of the kit's agents, with whatever fault the scene gives it."""

import asyncio
from typing import Any

from labkit import worlds
from labkit.base import i18n
from labkit.base.clock import TimeLimit
from labkit.schema.trace import Call
from labkit.server.context import Scene
from labkit.server.replies import DROPPED, Refused, Reply, refusal

HOLD_SECONDS = 2.0
SLOW_SECONDS = 0.15

_BROKEN = {
    "drop": Reply(DROPPED, None),
    "http-500": refusal(500, "internal error in the agent"),
    "not-json": Reply(200, "<html><body><h1>Down for maintenance</h1></body></html>", html=True),
    "no-fields": Reply(200, {"message": "Workflow was started"}),
}
AGENT_FAULTS = ("off", *_BROKEN, "hang", "flaky", "slow")


async def call_agent(scene: Scene, name: str, body: Any) -> Reply:
    with scene.trace.record("agent", name, body) as call:
        fault = call.fault = scene.setting.faults.get(name)
        scene.struck[name] += 1
        if fault == "flaky":
            fault, call.fault = ("http-500", fault) if scene.struck[name] == 1 else (None, None)
        await _wait_for_company(scene, call)
        if fault == "off":
            return refusal(404, f"webhook {name} is switched off").noted(call)
        if fault in _BROKEN:
            return _BROKEN[fault].noted(call)
        if fault == "hang":
            await asyncio.Event().wait()
        if not isinstance(body, dict):
            call.note = i18n.text("server.agent_body", scene.lang, name=name)
            return refusal(400, "the body must be a JSON object").noted(call)
        try:
            reply = await worlds.agents()[name](scene, call, body)
        except Refused as refused:
            reply = refused.reply
        if fault == "slow":
            await _finish_last(scene)
        return reply.noted(call)


def _in_flight(scene: Scene) -> list[Call]:
    return [call for call in scene.trace.calls if call.kind == "agent" and call.seconds is None]


async def _wait_for_company(scene: Scene, call: Call) -> None:
    """Holding replies makes overlap a fact of the code, not of the machine's speed."""
    if len(_in_flight(scene)) >= scene.setting.together:
        scene.gathered.set()
    if scene.gathered.is_set():
        return
    seconds = scene.setting.hold or HOLD_SECONDS
    await TimeLimit(scene.clock, seconds).allows(scene.gathered.wait())
    if not scene.gathered.is_set():  # of calls that give up together, the first says why
        counts = {"wanted": scene.setting.together, "came": len(_in_flight(scene))}
        call.note = i18n.text("server.held", scene.lang, seconds=seconds, **counts)
    scene.gathered.set()


async def _finish_last(scene: Scene) -> None:
    limit = TimeLimit(scene.clock, HOLD_SECONDS)
    while not limit.is_reached() and any(call.fault != "slow" for call in _in_flight(scene)):
        await asyncio.sleep(0.005)
    await TimeLimit(scene.clock, SLOW_SECONDS).expiry()
