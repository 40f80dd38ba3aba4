"""Call the student's two functions: the event generator and the decision handler."""

import asyncio
import itertools
import re
import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any
from weakref import WeakKeyDictionary

from starlette.responses import Response

from labkit.base.files import to_json
from labkit.schema.outcomes import Outcome
from labkit.world import Context, Refused, Reply, event_stream
from labkit.worlds.shop.service import ledger
from labkit.worlds.shop.service.event_log import EventLog
from labkit.worlds.shop.service.sync_points import Event, SyncPoints
from labkit.worlds.shop.store import Shop

CHAT, DECISION, CLIENT = "my-chat", "my-decision", "my-client"
LONGEST = {"session_id": 200, "message": 2000}
MAX_EVENTS = 200

_TEXTS = {"delegate": ("agent", "request"), "answer": ("text",)}
MAX_LOGS = 200


@dataclass
class _Chats:
    # Histories outlast a case, in the student's process. So no two runs of a case may share an id.
    scope: str = field(default_factory=lambda: f"case-{secrets.token_hex(4)}:")
    logs: dict[tuple[str, ...], EventLog] = field(default_factory=dict)  # by idempotency key and request


_chats: WeakKeyDictionary[Shop, _Chats] = WeakKeyDictionary()


def chat(ctx: Context[Shop], body: Any) -> Response:
    points = ctx.local(SyncPoints)
    if points.tape:
        return points.tape(body)
    asked, log, logs = chat_request(ctx, body), EventLog(), _chats.setdefault(ctx.state, _Chats()).logs
    if key := ctx.headers.get("idempotency-key"):
        if (known := logs.setdefault((key, *asked.values()), log)) is not log:
            return event_stream(known.frames())
        if len(logs) > MAX_LOGS:
            del logs[next(iter(logs))]

    def send(event: Event) -> None:
        log.add(event)
        points.on_event(event)

    ctx.start(take_turn(ctx, asked, send)).add_done_callback(lambda _: log.add(None))
    return event_stream(log.frames())


async def decision(ctx: Context[Shop], id: str, body: Any) -> Reply:
    # Stopping halfway, because the caller hung up, could leave an action approved and not carried out.
    return await asyncio.shield(ctx.start(decide(ctx, id, body)))


def chat_request(ctx: Context[Shop], body: Any) -> dict[str, str]:
    """What the student's generator is given. Whatever is to be refused is refused here, before any event."""
    if not isinstance(body, dict):
        raise Refused(400, ctx.text("service.chat_body"))
    for key, most in LONGEST.items():
        if not isinstance(body.get(key), str) or not body[key].strip():
            raise Refused(400, ctx.text("service.required", key=key))
        if len(body[key]) > most:
            raise Refused(413, ctx.text("service.too_long", key=key, most=most))
    if not ctx.has_webhook(CHAT):
        raise Refused(404, ctx.text("server.no_webhook", name=CHAT, fix="").strip())
    scope = _chats.setdefault(ctx.state, _Chats()).scope if ctx.in_case else ""
    return {"session_id": scope + body["session_id"], "message": body["message"]}


async def follow(ctx: Context[Shop], name: str, body: Any, take: Callable[[Any], None]) -> Outcome:
    """Run a generator of the student's. `take` gets each value on the server's loop, and none after the end."""
    loop, count, is_over = asyncio.get_running_loop(), itertools.count(), False

    def arrive(value: Any) -> None:
        if not is_over:
            take(value)

    def emit(value: Any) -> None:
        if next(count) < MAX_EVENTS:
            loop.call_soon_threadsafe(arrive, value)

    try:
        outcome = await ctx.invoke(name, body, emit)
        await asyncio.sleep(0)  # for what was emitted on this very loop
    finally:
        is_over = True
    return outcome


def _is_event(value: Any) -> bool:
    if not isinstance(value, dict) or not isinstance(value.get("type"), str):
        return False
    return all(isinstance(value.get(key), str) for key in _TEXTS.get(value["type"], ()))


async def take_turn(ctx: Context[Shop], asked: dict[str, str], send: Callable[[Event], None]) -> bool:
    """Send the generator's events, and say whether it ended cleanly.

    Whatever it does, the customer gets an answer, and `done` comes last.
    """
    mistakes: list[str] = []
    kinds: set[str] = set()

    def take(value: Any) -> None:
        if not _is_event(value):
            mistakes.append(ctx.text("service.bad_event", value=to_json(value)[:200]))
        elif value["type"] != "done":
            kinds.add(value["type"])
            send(value)

    try:
        with ctx.serving(CHAT, asked):
            outcome = await follow(ctx, CHAT, asked, take)
            if "answer" not in kinds:
                mistakes.append(ctx.text("service.no_answer"))
            if mistakes:
                ctx.blame(outcome, mistakes[0])
        return not (mistakes or outcome.crash)
    finally:
        if "answer" not in kinds:
            send({"type": "answer", "text": ctx.text("service.failed"), "failed": True})
        send({"type": "done"})


async def decide(ctx: Context[Shop], action_id: str, body: Any) -> Reply:
    if not isinstance(body, dict) or not isinstance(body.get("approve"), bool):
        raise Refused(400, ctx.text("service.decision_body"))
    # The handler will put the id in an address.
    if not re.fullmatch(r"[A-Za-z0-9_-]{1,40}", action_id):
        return ledger.unknown_action(ctx, action_id).reply
    with ctx.serving(DECISION, asked := {"action_id": action_id, "approve": body["approve"]}):
        outcome = await ctx.invoke(DECISION, asked)
    return Reply(outcome.status, outcome.body)
