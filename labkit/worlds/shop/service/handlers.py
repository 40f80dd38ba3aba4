"""Call the student's two functions: the event generator and the decision handler."""

import asyncio
import itertools
import re
import secrets
from collections.abc import Callable
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

from labkit.base.files import to_json
from labkit.schema.crashes import Crash
from labkit.server.context import Scene
from labkit.server.endpoints import invoke
from labkit.server.replies import Refused, Reply
from labkit.server.webhooks import Outcome, crashed
from labkit.worlds.shop import i18n
from labkit.worlds.shop.service import ledger
from labkit.worlds.shop.service.sync_points import Event

if TYPE_CHECKING:
    from labkit.server.environment import Kit
    from labkit.worlds import Worlds

CHAT, DECISION, CLIENT = "my-chat", "my-decision", "my-client"
LONGEST = {"session_id": 200, "message": 2000}
MAX_EVENTS = 200

_TEXTS = {"delegate": ("agent", "request"), "answer": ("text",)}
_scopes: "WeakKeyDictionary[Worlds, str]" = WeakKeyDictionary()


def chat_request(kit: "Kit", scene: Scene, body: Any) -> dict[str, str]:
    """What the student's generator is given. Whatever is to be refused is refused here, before any event."""
    if not isinstance(body, dict):
        raise Refused(400, i18n.text("service.chat_body", scene.lang))
    for key, most in LONGEST.items():
        if not isinstance(body.get(key), str) or not body[key].strip():
            raise Refused(400, i18n.text("service.required", scene.lang, key=key))
        if len(body[key]) > most:
            raise Refused(413, i18n.text("service.too_long", scene.lang, key=key, most=most))
    if CHAT not in kit.handlers.names():
        raise Refused(404, i18n.text("server.no_webhook", scene.lang, name=CHAT, fix="").strip())
    # Histories outlast a case, in the student's process. So no two runs of a case may share an id.
    is_case = scene.worlds is not kit.worlds
    scope = _scopes.setdefault(scene.worlds, f"case-{secrets.token_hex(4)}:") if is_case else ""
    return {"session_id": scope + body["session_id"], "message": body["message"]}


async def follow(kit: "Kit", scene: Scene, name: str, body: Any, take: Callable[[Any], None]) -> Outcome:
    """Run a generator of the student's. `take` gets each value on the server's loop, and none after the end."""
    loop, count, is_over = asyncio.get_running_loop(), itertools.count(), False

    def arrive(value: Any) -> None:
        if not is_over:
            take(value)

    def emit(value: Any) -> None:
        if next(count) < MAX_EVENTS:
            loop.call_soon_threadsafe(arrive, value)

    try:
        outcome = await invoke(kit, scene, name, body, emit)
        await asyncio.sleep(0)  # for what was emitted on this very loop
    finally:
        is_over = True
    return outcome


def blame(scene: Scene, outcome: Outcome, mistake: str) -> None:
    """Show a generator's mistake where its crash would be shown, unless it did crash."""
    if not outcome.crash:
        scene.outcome = crashed(Crash(error=mistake)).model_copy(update={"printed": outcome.printed})


def _is_event(value: Any) -> bool:
    if not isinstance(value, dict) or not isinstance(value.get("type"), str):
        return False
    return all(isinstance(value.get(key), str) for key in _TEXTS.get(value["type"], ()))


async def take_turn(kit: "Kit", scene: Scene, asked: dict[str, str], send: Callable[[Event], None]) -> bool:
    """Send the generator's events, and say whether it ended cleanly.

    Whatever it does, the customer gets an answer, and `done` comes last.
    """
    mistakes: list[str] = []
    kinds: set[str] = set()

    def take(value: Any) -> None:
        if not _is_event(value):
            mistakes.append(i18n.text("service.bad_event", scene.lang, value=to_json(value)[:200]))
        elif value["type"] != "done":
            kinds.add(value["type"])
            send(value)

    scene.request = asked
    try:
        outcome = await follow(kit, scene, CHAT, asked, take)
        if "answer" not in kinds:
            mistakes.append(i18n.text("service.no_answer", scene.lang))
        if mistakes:
            blame(scene, outcome, mistakes[0])
        kit.on_served(CHAT, scene)
        return not (mistakes or outcome.crash)
    finally:
        if "answer" not in kinds:
            send({"type": "answer", "text": i18n.text("service.failed", scene.lang), "failed": True})
        send({"type": "done"})


async def decide(kit: "Kit", scene: Scene, action_id: str, body: Any) -> Reply:
    if not isinstance(body, dict) or not isinstance(body.get("approve"), bool):
        raise Refused(400, i18n.text("service.decision_body", scene.lang))
    # The handler will put the id in an address.
    if not re.fullmatch(r"[A-Za-z0-9_-]{1,40}", action_id):
        return ledger.unknown_action(scene, action_id)
    scene.request = {"action_id": action_id, "approve": body["approve"]}
    outcome = await invoke(kit, scene, DECISION, scene.request)
    kit.on_served(DECISION, scene)
    return Reply(outcome.status, outcome.body)
