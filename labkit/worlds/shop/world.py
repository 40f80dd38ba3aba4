"""The shop, as the server sees it.

Routes (GET; api.py has each as a traced function, and `api.shop_of(scene).db` is the case's SQLite database):
    /shop/products?q=          {products: [{id, name, price, options, stock, replaced_by}]}; without q, all
    /shop/orders?customer=&q=  {orders: [{id, customer, product, option, placed, status, note}]}, newest first
    /shop/membership?customer= {id, name, tier, points}
    /shop/policy?q=            {clauses: [{id, title, text, applies_to, score}]}
Agents: `order-agent` takes {question, customer?, context?} and `policy-agent` {question, context?}. Both give
    {answer, tools_used, sources}. `context` is any JSON: what was already found. Clause ids are only in `sources`.
A case's `data` (rows.py): {customers, products, orders, clauses}; a row with a known id changes the fields given.
A case's `model` (reading.py): {tasks: [{type: order|policy, instruction, lookups?: {TOOL: query}, follow?,
    arguments?}], at_once?, closing?}. A worker whose question has a task's instruction makes that task's look-ups.
Without a script, words.py reads a message as concepts, and questions.py fits all of them to known questions.
The offline models state facts in the `says_` sentences of messages/shop.toml, and statements.py finds those again
    in any prompt. The first skill that answers wins: `react` takes any call that offers several tools.
service/ adds Lab 5: the chat, `request-agent`, actions and approvals.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from starlette.requests import Request
from starlette.routing import Route

from labkit.server.context import Scene
from labkit.server.endpoints import endpoint
from labkit.server.replies import Reply
from labkit.worlds import World
from labkit.worlds.shop import api
from labkit.worlds.shop.agents import order_agent, policy_agent
from labkit.worlds.shop.faults import FAULTS
from labkit.worlds.shop.loop_skill import react
from labkit.worlds.shop.plan_skills import plan, write_answer
from labkit.worlds.shop.rows import Data
from labkit.worlds.shop.script import Script
from labkit.worlds.shop.service.extension import with_service
from labkit.worlds.shop.store import open_shop
from labkit.worlds.shop.worker_skills import work

if TYPE_CHECKING:
    from labkit.server.environment import Kit


def _routes(kit: "Kit") -> list[Route]:
    def route(name: str, read: Callable[..., Reply], *parameters: str) -> Route:
        async def serve(scene: Scene, request: Request, body: Any) -> Reply:
            return read(scene, *(request.query_params.get(parameter, "") for parameter in parameters))

        return Route(f"/shop/{name}", endpoint(kit, serve))

    return [
        route("products", api.search_products, "q"),
        route("orders", api.get_orders, "customer", "q"),
        route("membership", api.get_membership, "customer"),
        route("policy", api.search_policy, "q"),
    ]


_SHOP = World(
    data=Data,
    reading=Script,
    build=open_shop,
    skills=(work, react, write_answer, plan),
    routes=_routes,
    agents={"order-agent": order_agent, "policy-agent": policy_agent},
    model_faults=FAULTS,
)
WORLD = with_service(_SHOP)
