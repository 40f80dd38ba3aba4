"""The two workers. Their model picks the look-ups and the words; their code sets the customer and the sources."""

import re
from collections.abc import Sequence
from typing import Any

from labkit.base.files import to_json
from labkit.world import Context, Refused, Text, tool
from labkit.world.functions import Function
from labkit.world.tools import Answer
from labkit.worlds.shop import api
from labkit.worlds.shop.rows import DEFAULT_CUSTOMER
from labkit.worlds.shop.service.sync_points import wait_for_delegate_event
from labkit.worlds.shop.store import Shop

_MANNER = """You get a JSON object: answer its `question`. Its `context` has facts that were already looked up; \
they outrank whatever the customer claims. Answer in {language}, briefly, from the tools' results alone, and say \
what they don't cover. Repeat names, ids, statuses, notes and numbers exactly."""

ORDER_PROMPT = f"""You look up an online shop's orders, products and membership for one customer. {_MANNER} \
Write a price like {{money}}. If a product is sold out, name its replacement, but do not look that one up."""

POLICY_PROMPT = f"""You look up an online shop's policy, with Search_policy. {_MANNER} Leave out a clause whose \
`applies_to` rules this customer or order out. After each rule, put its clause's id in square brackets."""


def checked_customer(ctx: Context[Shop], customer: Any) -> str:
    """No tool has a parameter for the customer: the model has no say in whose orders it reads."""
    customer = customer or DEFAULT_CUSTOMER
    if not isinstance(customer, str) or ctx.state.customer(customer) is None:
        raise Refused(400, f"no such customer; give an id such as {DEFAULT_CUSTOMER}")
    return customer


def check_length(question: str, context: Any) -> None:
    if len(question) + len(to_json(context)) > api.MAX_TEXT:
        raise Refused(400, f"question and context are longer than {api.MAX_TEXT} characters")


async def consult(ctx: Context[Shop], prompt: str, task: str, tools: Sequence[Function]) -> Answer:
    await wait_for_delegate_event(ctx)
    system = prompt.format(language=ctx.text("shop.language"), money=ctx.text("shop.money", amount=1200))
    reply = await ctx.ask(system, task, tools=tools)
    if not reply.text:
        raise Refused(502, "the agent's model gave no answer")
    return reply


async def _work(
    ctx: Context[Shop], prompt: str, question: str, context: Any, tools: Sequence[Function]
) -> dict[str, Any]:
    check_length(question, context)
    reply = await consult(ctx, prompt, to_json({"question": question, "context": context or ""}), tools)
    # A source is a row that the model named and that a look-up really gave.
    tables = (rows for call in reply.calls for rows in call.response.values() if isinstance(rows, list))
    answer = reply.text
    sources = sorted({row["id"] for rows in tables for row in rows if row["id"] in answer}, key=answer.index)
    for key in sources:
        answer = re.sub(rf" ?\[{re.escape(key)}\]", "", answer)
    return {"answer": answer, "tools_used": reply.tools_used, "sources": sources}


async def order_agent(
    ctx: Context[Shop], question: Text, customer: Any = None, context: Any = None
) -> dict[str, Any]:
    customer = checked_customer(ctx, customer)
    tools = [
        tool(api.get_orders, name="Get_orders", customer=customer),
        tool(api.search_products, name="Search_products"),
        tool(api.membership, name="Get_membership", customer=customer),
    ]
    return await _work(ctx, ORDER_PROMPT, question, context, tools)


async def policy_agent(ctx: Context[Shop], question: Text, context: Any = None) -> dict[str, Any]:
    return await _work(ctx, POLICY_PROMPT, question, context, [tool(api.search_policy, name="Search_policy")])
