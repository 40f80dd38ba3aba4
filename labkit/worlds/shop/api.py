"""The shop's data API, as routes and as the agents' tools. A tool shows in the trace as its route does."""

from labkit.world import Context, Refused
from labkit.worlds.shop.store import Row, Shop

MAX_TEXT = 8000


def _check(ctx: Context[Shop], name: str, required: str | None, **asked: str) -> None:
    ctx.label(f"GET /shop/{name}", asked)
    if required and not asked[required].strip():
        raise Refused(400, f"{required} is required")
    if len(asked.get("q", "")) > MAX_TEXT:
        raise Refused(400, f"q is longer than {MAX_TEXT} characters")
    if "customer" in asked and ctx.state.customer(asked["customer"]) is None:
        raise Refused(404, "no such customer")


def products(ctx: Context[Shop], q: str = "") -> Row:
    _check(ctx, "products", None, q=q)
    return {"products": ctx.state.products(q)}


def policy(ctx: Context[Shop], q: str = "") -> Row:
    _check(ctx, "policy", "q", q=q)
    return {"clauses": ctx.state.clauses(q)}


def orders(ctx: Context[Shop], customer: str = "", q: str = "") -> Row:
    _check(ctx, "orders", "customer", customer=customer, q=q)
    return {"orders": ctx.state.orders(customer, q)}


def membership(ctx: Context[Shop], customer: str = "") -> Row | None:
    """The customer's tier and points."""
    _check(ctx, "membership", "customer", customer=customer)
    return ctx.state.customer(customer)


def search_products(ctx: Context[Shop], query: str) -> Row:
    """A product's price, options and stock.

    Args:
        query: The product, in the customer's words; empty for all
    """
    return products(ctx, query)


def search_policy(ctx: Context[Shop], query: str) -> Row:
    """The policy's clauses that best match a query.

    Args:
        query: One topic, in a few words of the policy's language
    """
    return policy(ctx, query)


def get_orders(ctx: Context[Shop], customer: str, query: str) -> Row:
    """The customer's orders, newest first.

    Args:
        query: A product or an order id; empty for all
    """
    return orders(ctx, customer, query)
