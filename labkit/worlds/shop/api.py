"""The shop's data API. Every call is traced, whether an agent makes it or it comes over HTTP."""

from collections.abc import Callable
from typing import Any

from labkit.schema.trace import Call
from labkit.server.context import Scene
from labkit.server.replies import Reply, refusal
from labkit.worlds.shop.store import Shop

MAX_TEXT = 8000

# For products and orders, `q` only narrows the list.
_REQUIRED = {"policy": "q", "orders": "customer", "membership": "customer"}


def shop_of(scene: Scene) -> Shop:
    shop: Shop = scene.worlds.state("shop")
    return shop


def _get(
    scene: Scene, name: str, asked: dict[str, str], agent: Call | None, read: Callable[[Shop], Any]
) -> Reply:
    shop, required = shop_of(scene), _REQUIRED.get(name)
    with scene.trace.record("data", f"GET /shop/{name}", asked, agent) as call:
        if required and not asked[required].strip():
            return refusal(400, f"{required} is required").noted(call)
        if len(asked.get("q", "")) > MAX_TEXT:
            return refusal(400, f"q is longer than {MAX_TEXT} characters").noted(call)
        if "customer" in asked and shop.customer(asked["customer"]) is None:
            return refusal(404, "no such customer").noted(call)
        return Reply(200, read(shop)).noted(call)


def search_products(scene: Scene, query: str, agent: Call | None = None) -> Reply:
    return _get(scene, "products", {"q": query}, agent, lambda shop: {"products": shop.products(query)})


def search_policy(scene: Scene, query: str, agent: Call | None = None) -> Reply:
    return _get(scene, "policy", {"q": query}, agent, lambda shop: {"clauses": shop.clauses(query)})


def get_orders(scene: Scene, customer: str, query: str = "", agent: Call | None = None) -> Reply:
    asked = {"customer": customer, "q": query}
    return _get(scene, "orders", asked, agent, lambda shop: {"orders": shop.orders(customer, query)})


def get_membership(scene: Scene, customer: str, agent: Call | None = None) -> Reply:
    return _get(scene, "membership", {"customer": customer}, agent, lambda shop: shop.customer(customer))
