"""The shop's parts. docs/service.md lists the routes.

Without a script, words.py reads a message as concepts, and questions.py fits all of them to known questions.
The offline models state facts in the `says_` sentences of messages/shop.toml, and statements.py finds those again
in any prompt.
"""

from labkit.world import World, route
from labkit.worlds.shop import api
from labkit.worlds.shop.agents import order_agent, policy_agent
from labkit.worlds.shop.faults import FAULTS
from labkit.worlds.shop.loop_skill import react
from labkit.worlds.shop.plan_skills import plan, write_answer
from labkit.worlds.shop.service import checks, handlers, ledger, pages
from labkit.worlds.shop.service.chat_skill import converse
from labkit.worlds.shop.service.intents import Script
from labkit.worlds.shop.service.request_agent import handle_request, request_agent
from labkit.worlds.shop.worker_skills import work

WORLD = World(
    data=ledger.Data,
    build=ledger.open_with_ledger,
    agents=[order_agent, policy_agent, request_agent],
    routes=[
        route("GET /shop/products", api.products),
        route("GET /shop/orders", api.orders),
        route("GET /shop/membership", api.membership),
        route("GET /shop/policy", api.policy),
        route("POST /api/chat", handlers.chat, kind="app"),
        route("GET /api/approvals", pages.approvals, kind="app"),
        route("POST /api/approvals/{id}", handlers.decision, kind="app"),
        route("GET /api/actions", pages.actions, kind="app"),
        route("GET /shop/actions/{id}", ledger.get_action),
        route("POST /shop/actions/{id}/status", ledger.set_status),
        route("POST /shop/orders/{id}/cancel", ledger.cancel_order),
        route("GET /shop/refunds", ledger.get_refunds),
        route("POST /check/client", checks.client, kind="app"),
        route("POST /check/chat", checks.chat, kind="app"),
        route("POST /check/race", checks.race, kind="app"),
        route("GET /", pages.customer_page, kind="app"),
        route("GET /admin", pages.staff_page, kind="app"),
    ],
    script=Script,
    # The first that answers wins: `react` takes any call that offers several tools.
    skills=[handle_request, converse, work, react, write_answer, plan],
    model_faults=FAULTS,
    preload=["labkit.service"],
)
