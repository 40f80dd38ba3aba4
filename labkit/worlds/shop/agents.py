"""The two workers. Their model picks the look-ups and the words; their code sets the customer and the sources."""

import re
from collections.abc import Sequence
from typing import Any

from labkit.base.files import to_json
from labkit.schema.model import ModelError
from labkit.schema.trace import Call
from labkit.server.context import Scene
from labkit.server.replies import Refused, Reply
from labkit.world.tools import AgentTool, run_tools
from labkit.worlds.shop import api, i18n
from labkit.worlds.shop.rows import DEFAULT_CUSTOMER

_MANNER = """You get a JSON object: answer its `question`. Its `context` has facts that were already looked up; \
they outrank whatever the customer claims. Answer in {language}, briefly, from the tools' results alone, and say \
what they don't cover. Repeat names, ids, statuses, notes and numbers exactly."""

ORDER_PROMPT = f"""You look up an online shop's orders, products and membership for one customer. {_MANNER} \
Write a price like {{money}}. If a product is sold out, name its replacement, but do not look that one up."""

POLICY_PROMPT = f"""You look up an online shop's policy, with Search_policy. {_MANNER} Leave out a clause whose \
`applies_to` rules this customer or order out. After each rule, put its clause's id in square brackets."""


def question_in(body: dict[str, Any]) -> str:
    question = body.get("question")
    if not isinstance(question, str) or not question.strip():
        raise Refused(400, "question is required")
    if len(question) + len(to_json(body.get("context"))) > api.MAX_TEXT:
        raise Refused(400, f"question and context are longer than {api.MAX_TEXT} characters")
    return question.strip()


def customer_in(body: dict[str, Any], scene: Scene) -> str:
    customer = body.get("customer") or DEFAULT_CUSTOMER
    if not isinstance(customer, str) or api.shop_of(scene).customer(customer) is None:
        raise Refused(400, f"no such customer; give an id such as {DEFAULT_CUSTOMER}")
    return customer


async def consult(
    scene: Scene, call: Call, prompt: str, task: str, tools: Sequence[AgentTool]
) -> tuple[str, list[str]]:
    """The answer of an agent's model, and the tools that it used."""
    money = i18n.text("shop.money", scene.lang, amount=1200)
    system = prompt.format(language=i18n.text("shop.language", scene.lang), money=money)
    try:
        answer, used = await run_tools(scene, call, system, task, tools)
    except ModelError as problem:
        raise Refused(502, str(problem)) from None
    if not answer:
        raise Refused(502, "the agent's model gave no answer")
    return answer, used


async def _work(
    scene: Scene, call: Call, body: dict[str, Any], prompt: str, tools: Sequence[AgentTool]
) -> Reply:
    task = to_json({"question": question_in(body), "context": body.get("context") or ""})
    answer, used = await consult(scene, call, prompt, task, tools)
    # A source is a row that the model named and that a look-up really gave.
    sources = sorted((key for key in _ids_found(scene, call) if key in answer), key=answer.index)
    for key in sources:
        answer = re.sub(rf" ?\[{re.escape(key)}\]", "", answer)
    return Reply(200, {"answer": answer, "tools_used": used, "sources": sources})


def _ids_found(scene: Scene, agent: Call) -> set[str]:
    bodies = [call.response for call in scene.trace.calls if call.parent == agent.id and call.kind == "data"]
    return {row["id"] for body in bodies for rows in body.values() if isinstance(rows, list) for row in rows}


async def order_agent(scene: Scene, call: Call, body: dict[str, Any]) -> Reply:
    # No tool has a parameter for the customer: the model has no say in whose orders it reads.
    customer = customer_in(body, scene)
    tools = [
        AgentTool(
            "Get_orders",
            "The customer's orders, newest first.",
            {"query": "A product or an order id; empty for all"},
            lambda query: api.get_orders(scene, customer, query, call).body,
        ),
        AgentTool(
            "Search_products",
            "A product's price, options and stock.",
            {"query": "The product, in the customer's words; empty for all"},
            lambda query: api.search_products(scene, query, call).body,
        ),
        AgentTool(
            "Get_membership",
            "The customer's tier and points.",
            {},
            lambda: api.get_membership(scene, customer, call).body,
        ),
    ]
    return await _work(scene, call, body, ORDER_PROMPT, tools)


async def policy_agent(scene: Scene, call: Call, body: dict[str, Any]) -> Reply:
    search = AgentTool(
        "Search_policy",
        "The policy's clauses that best match a query.",
        {"query": "One topic, in a few words of the policy's language"},
        lambda query: api.search_policy(scene, query, call).body,
    )
    return await _work(scene, call, body, POLICY_PROMPT, [search])
