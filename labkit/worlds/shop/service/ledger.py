"""The shop's record of actions and refunds, and the traced API in front of it."""

from collections.abc import Callable
from typing import Any

from pydantic import Field

from labkit.base.i18n import Lang
from labkit.base.validation import Strict
from labkit.schema.trace import Call
from labkit.server.context import Scene
from labkit.server.replies import Reply, refusal
from labkit.worlds.shop import i18n, rows
from labkit.worlds.shop.api import shop_of
from labkit.worlds.shop.store import ORDER_ID, Row, Shop, open_shop

STATUSES = ("pending", "approved", "rejected")

_SCHEMA = """
CREATE TABLE actions (action_id TEXT PRIMARY KEY, type TEXT, order_id TEXT, status TEXT);
CREATE TABLE refunds (order_id TEXT);
"""


class Pending(Strict):
    action_id: str = Field(pattern=r"^A[0-9]{5}$")
    order_id: str


class Data(rows.Data):
    actions: list[Pending] = []  # cancellations that are already waiting for staff


def open_with_ledger(lang: Lang, data: Data) -> Shop:
    shop = open_shop(lang, data)
    shop.db.executescript(_SCHEMA)
    for action in data.actions:
        _insert(shop, lang, action.action_id, action.order_id)
    return shop


def _insert(shop: Shop, lang: Lang, action_id: str, order_id: str) -> None:
    row = [action_id, i18n.text("service.cancel_order", lang), order_id, i18n.text("service.pending", lang)]
    shop.db.execute("INSERT OR REPLACE INTO actions VALUES (?, ?, ?, ?)", row)


def _select(scene: Scene, sql: str, *values: str) -> list[Row]:
    return list(map(dict, shop_of(scene).db.execute(sql, values)))


def _actions(scene: Scene, condition: str, *values: str) -> list[Row]:
    return _select(scene, f"SELECT * FROM actions WHERE {condition} ORDER BY action_id", *values)


def every_action(scene: Scene) -> list[Row]:
    return _actions(scene, "1")


def pending_actions(scene: Scene) -> list[Row]:
    return _actions(scene, "status = ?", i18n.text("service.pending", scene.lang))


def refunds(scene: Scene) -> list[Row]:
    return _select(scene, "SELECT * FROM refunds")


def _traced(
    scene: Scene, name: str, asked: Any, work: Callable[[], Reply], agent: Call | None = None
) -> Reply:
    # Nothing here awaits, so each call is atomic on the server's one loop.
    with scene.trace.record("data", name, asked, agent) as call:
        return work().noted(call)


def unknown_action(scene: Scene, action_id: str) -> Reply:
    return refusal(404, i18n.text("service.no_action", scene.lang, id=action_id[:40]))


def _one(scene: Scene, action_id: str) -> Reply:
    found = _actions(scene, "action_id = ?", action_id)
    return Reply(200, found[0]) if found else unknown_action(scene, action_id)


def get_action(scene: Scene, action_id: str) -> Reply:
    return _traced(scene, f"GET /shop/actions/{action_id}", None, lambda: _one(scene, action_id))


def get_actions(scene: Scene, customer: str, agent: Call) -> Reply:
    def work() -> Reply:
        own = _actions(scene, "order_id IN (SELECT id FROM orders WHERE customer = ?)", customer)
        return Reply(200, {"actions": own})

    return _traced(scene, "GET /shop/actions", {"customer": customer}, work, agent)


def get_refunds(scene: Scene) -> Reply:
    paid = refunds(scene)
    return _traced(
        scene, "GET /shop/refunds", None, lambda: Reply(200, {"count": len(paid), "refunds": paid})
    )


def _not_cancellable(scene: Scene, order: Row) -> Reply:
    return refusal(
        409, i18n.text("service.not_cancellable", scene.lang, id=order["id"], status=order["status"])
    )


def request_cancellation(scene: Scene, customer: str, order_id: str, agent: Call) -> Reply:
    """Record the wish and change no order. Asked again, it gives the action that is already waiting."""

    def work() -> Reply:
        shop, lang = shop_of(scene), scene.lang
        own = shop.orders(customer, order_id) if ORDER_ID.fullmatch(order_id) else []
        if not own:
            return refusal(404, i18n.text("service.no_own_order", lang, id=order_id[:40]))
        if own[0]["status"] != i18n.text("service.paid", lang):
            return _not_cancellable(scene, own[0])
        if waiting := [one for one in pending_actions(scene) if one["order_id"] == own[0]["id"]]:
            return Reply(200, waiting[0])
        number = max((int(one["action_id"][1:]) for one in every_action(scene)), default=0) + 1
        _insert(shop, lang, action_id := f"A{number:05}", own[0]["id"])
        return _one(scene, action_id)

    return _traced(scene, "POST /shop/actions", {"customer": customer, "order_id": order_id}, work, agent)


def set_status(scene: Scene, action_id: str, body: Any) -> Reply:
    """With `only_if`, a compare-and-set."""

    def work() -> Reply:
        known = [i18n.text(f"service.{name}", scene.lang) for name in STATUSES]
        is_sound = isinstance(body, dict) and "status" in body and body.keys() <= {"status", "only_if"}
        if not is_sound or any(value not in known for value in body.values()):
            return refusal(400, i18n.text("service.bad_status", scene.lang, statuses=", ".join(known)))
        found = _one(scene, action_id)
        if found.status != 200:
            return found
        now = found.body["status"]
        if body.get("only_if", now) != now:
            return refusal(409, i18n.text("service.other_status", scene.lang, id=action_id, status=now))
        change = "UPDATE actions SET status = ? WHERE action_id = ?"
        shop_of(scene).db.execute(change, [body["status"], action_id])
        return _one(scene, action_id)

    return _traced(scene, f"POST /shop/actions/{action_id}/status", body, work)


def cancel_order(scene: Scene, order_id: str) -> Reply:
    """Pays a refund at every call, on purpose: doing it once is the caller's job."""

    def work() -> Reply:
        db, cancelled = shop_of(scene).db, i18n.text("service.cancelled", scene.lang)
        found = _select(scene, "SELECT * FROM orders WHERE id = ?", order_id)
        if not found:
            return refusal(404, i18n.text("service.no_order", scene.lang, id=order_id[:40]))
        if found[0]["status"] not in (i18n.text("service.paid", scene.lang), cancelled):
            return _not_cancellable(scene, found[0])
        db.execute("UPDATE orders SET status = ? WHERE id = ?", [cancelled, order_id])
        db.execute("INSERT INTO refunds VALUES (?)", [order_id])
        return Reply(200, found[0] | {"status": cancelled})

    return _traced(scene, f"POST /shop/orders/{order_id}/cancel", None, work)
