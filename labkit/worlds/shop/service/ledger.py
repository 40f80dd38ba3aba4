"""The shop's record of actions and refunds, and the traced API in front of it."""

from typing import Any

from pydantic import Field

from labkit.base.i18n import Lang
from labkit.base.validation import Strict
from labkit.world import Context, Refused
from labkit.worlds.shop import i18n, rows
from labkit.worlds.shop.service.sync_points import wait_for_other_write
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


def _select(ctx: Context[Shop], sql: str, *values: str) -> list[Row]:
    return list(map(dict, ctx.state.db.execute(sql, values)))


def _actions(ctx: Context[Shop], condition: str, *values: str) -> list[Row]:
    return _select(ctx, f"SELECT * FROM actions WHERE {condition} ORDER BY action_id", *values)


def every_action(ctx: Context[Shop]) -> list[Row]:
    return _actions(ctx, "1")


def pending_actions(ctx: Context[Shop]) -> list[Row]:
    return _actions(ctx, "status = ?", ctx.text("service.pending"))


def refunds(ctx: Context[Shop]) -> list[Row]:
    return _select(ctx, "SELECT * FROM refunds")


def unknown_action(ctx: Context[Shop], action_id: str) -> Refused:
    return Refused(404, ctx.text("service.no_action", id=action_id[:40]))


def get_action(ctx: Context[Shop], id: str) -> Row:
    if found := _actions(ctx, "action_id = ?", id):
        return found[0]
    raise unknown_action(ctx, id)


def get_actions(ctx: Context[Shop], customer: str) -> Row:
    """The customer's requests, oldest first, each with its status."""
    ctx.label("GET /shop/actions", {"customer": customer})
    return {"actions": _actions(ctx, "order_id IN (SELECT id FROM orders WHERE customer = ?)", customer)}


def get_refunds(ctx: Context[Shop]) -> Row:
    paid = refunds(ctx)
    return {"count": len(paid), "refunds": paid}


def _not_cancellable(ctx: Context[Shop], order: Row) -> Refused:
    return Refused(409, ctx.text("service.not_cancellable", id=order["id"], status=order["status"]))


def request_cancellation(ctx: Context[Shop], customer: str, order_id: str) -> Row:
    """Record a request to cancel one order, for staff to decide.

    Args:
        order_id: The order's id
    """
    order_id = order_id.strip()
    ctx.label("POST /shop/actions", {"customer": customer, "order_id": order_id})
    own = ctx.state.orders(customer, order_id) if ORDER_ID.fullmatch(order_id) else []
    if not own:
        raise Refused(404, ctx.text("service.no_own_order", id=order_id[:40]))
    if own[0]["status"] != ctx.text("service.paid"):
        raise _not_cancellable(ctx, own[0])
    if waiting := [one for one in pending_actions(ctx) if one["order_id"] == own[0]["id"]]:
        return waiting[0]
    number = max((int(one["action_id"][1:]) for one in every_action(ctx)), default=0) + 1
    _insert(ctx.state, ctx.lang, action_id := f"A{number:05}", own[0]["id"])
    return get_action(ctx, action_id)


async def set_status(ctx: Context[Shop], id: str, body: Any) -> Row:
    """With `only_if`, a compare-and-set: nothing awaits between the two, and the server has one loop."""
    await wait_for_other_write(ctx)
    known = [ctx.text(f"service.{name}") for name in STATUSES]
    is_sound = isinstance(body, dict) and "status" in body and body.keys() <= {"status", "only_if"}
    if not is_sound or any(value not in known for value in body.values()):
        raise Refused(400, ctx.text("service.bad_status", statuses=", ".join(known)))
    now = get_action(ctx, id)["status"]
    if body.get("only_if", now) != now:
        raise Refused(409, ctx.text("service.other_status", id=id, status=now))
    ctx.state.db.execute("UPDATE actions SET status = ? WHERE action_id = ?", [body["status"], id])
    return get_action(ctx, id)


async def cancel_order(ctx: Context[Shop], id: str) -> Row:
    """Pays a refund at every call, on purpose: doing it once is the caller's job."""
    await wait_for_other_write(ctx)
    cancelled = ctx.text("service.cancelled")
    found = _select(ctx, "SELECT * FROM orders WHERE id = ?", id)
    if not found:
        raise Refused(404, ctx.text("service.no_order", id=id[:40]))
    if found[0]["status"] not in (ctx.text("service.paid"), cancelled):
        raise _not_cancellable(ctx, found[0])
    ctx.state.db.execute("UPDATE orders SET status = ? WHERE id = ?", [cancelled, id])
    ctx.state.db.execute("INSERT INTO refunds VALUES (?)", [id])
    return found[0] | {"status": cancelled}
