"""The routes under /check, which arrange what a plain request cannot: a set stream, an order of events, a race."""

import asyncio
from collections.abc import AsyncIterator
from typing import Any, TypeVar

from pydantic import Field, StrictBool
from starlette.responses import Response, StreamingResponse

from labkit.base.errors import LabError
from labkit.base.files import to_json
from labkit.base.i18n import Lang
from labkit.base.validation import Strict, validate
from labkit.world import Context
from labkit.world.replies import Refused, Reply, refusal
from labkit.worlds.shop import i18n
from labkit.worlds.shop.service import handlers, ledger
from labkit.worlds.shop.service.sync_points import Event, SyncPoints
from labkit.worlds.shop.store import Shop

S = TypeVar("S", bound=Strict)

GAP_SECONDS = 0.003


class ClientCheck(Strict):
    body: dict[str, Any]  # for the client to send
    tape: list[str] = Field([], max_length=50)  # the stream's text, in pieces
    status: int = Field(200, ge=200, le=599)
    wait: bool = False  # hold the rest until the client has yielded an event from the first piece
    cut: bool = False  # break the connection at the end


class Race(Strict):
    action_id: str
    approve: list[StrictBool] = Field(min_length=2, max_length=2)


def _parsed(form: type[S], body: Any) -> S:
    try:
        return validate(form, body, "body")
    except LabError as problem:
        raise Refused(400, str(problem)) from None


async def client(ctx: Context[Shop], body: Any) -> Reply:
    """Run the student's client while /api/chat plays a tape."""
    plan, yielded = _parsed(ClientCheck, body), ctx.barrier()
    observed: dict[str, Any] = {"events": [], "sent": []}

    async def pieces() -> AsyncIterator[bytes]:
        for piece in (text.encode("utf-8") for text in plan.tape):
            # A network cuts where it likes, even inside a character.
            for half in (piece[: len(piece) // 2], piece[len(piece) // 2 :]):
                yield half
                await asyncio.sleep(GAP_SECONDS)
            if plan.wait:
                observed["yielded_before_the_end"] = await yielded.reached(1)
        if plan.cut:
            raise ConnectionAbortedError

    def play(sent: Any) -> Response:
        observed["sent"].append(sent)
        if plan.status != 200:
            return refusal(plan.status, "a refusal that this case asked for").response()
        return StreamingResponse(pieces(), media_type="text/event-stream")

    def take(value: Any) -> None:
        observed["events"].append(value)
        yielded.arrive()

    ctx.local(SyncPoints).tape = play
    outcome = await handlers.follow(ctx, handlers.CLIENT, plan.body, take)
    if mistake := _client_mistake(observed["events"], ctx.lang):
        ctx.blame(outcome, mistake)
    if yielded.gave_up:
        observed["yielded_before_the_end"] = False
    return Reply(outcome.status if outcome.crash else 200, observed)


def _client_mistake(yielded: list[Any], lang: Lang) -> str | None:
    for value in yielded:
        if not isinstance(value, dict):
            return i18n.text("service.not_a_dict", lang, value=to_json(value)[:200])
    return None if yielded else i18n.text("service.no_events", lang)


async def chat(ctx: Context[Shop], body: Any) -> Reply:
    """One turn, in which each agent waits for its `delegate` event. It also tells of a crash after the answer."""
    events: list[Event] = []
    barrier = ctx.local(SyncPoints).delegates = ctx.barrier()

    def send(event: Event) -> None:
        events.append(event)
        if event["type"] == "delegate":
            barrier.arrive()

    cleanly = await handlers.take_turn(ctx, handlers.chat_request(ctx, body), send)
    return Reply(200, {"announced_first": not barrier.gave_up, "ended_cleanly": cleanly, "events": events})


async def race(ctx: Context[Shop], body: Any) -> Reply:
    """Two decisions at once. Neither may change the shop until the other is about to, or has finished."""
    plan = _parsed(Race, body)
    barrier = ctx.local(SyncPoints).writes = ctx.barrier()

    async def decide(approve: bool) -> Reply:
        reply = await handlers.decide(ctx, plan.action_id, {"approve": approve})
        barrier.arrive()
        return reply

    replies = await asyncio.gather(*map(decide, plan.approve))
    action = next((one for one in ledger.every_action(ctx) if one["action_id"] == plan.action_id), None)
    statuses = sorted(reply.status for reply in replies)
    return Reply(200, {"statuses": statuses, "refunds": len(ledger.refunds(ctx)), "action": action})
