"""The customer's page and the staff's. Each is one file, and writes whatever it is sent as text."""

import secrets
from dataclasses import replace

from labkit.world import Context, Reply
from labkit.worlds.shop.service import ledger
from labkit.worlds.shop.service.questions import questions
from labkit.worlds.shop.store import Shop

PAGES = {"/": "customer", "/admin": "staff"}
# All that a browser let in by a ticket may reach.
REACH = r"/|/admin|/api/.+"

_FRESH = {"cache-control": "no-store"}
_POLICY = (
    "default-src 'none'; script-src 'nonce-{0}'; style-src 'nonce-{0}'; connect-src 'self'; img-src data:; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)


def _page(ctx: Context[Shop], name: str) -> Reply:
    nonce, samples = secrets.token_urlsafe(12), [questions(ctx.lang)[number] for number in (1, 2, 5, 7, 9)]
    page = ctx.page(f"{name}.html", name=name, nonce=nonce, samples=samples)
    return replace(page, headers={"content-security-policy": _POLICY.format(nonce), **_FRESH})


def customer_page(ctx: Context[Shop]) -> Reply:
    return _page(ctx, "customer")


def staff_page(ctx: Context[Shop]) -> Reply:
    return _page(ctx, "staff")


def approvals(ctx: Context[Shop]) -> Reply:
    return Reply(200, ledger.pending_actions(ctx), headers=_FRESH)


def actions(ctx: Context[Shop]) -> Reply:
    return Reply(200, ledger.every_action(ctx), headers=_FRESH)
