"""The agent that records cancellations, and how the offline models answer its calls. It has no tool that cancels."""

import re
from typing import Any

from labkit.base.i18n import Lang
from labkit.schema.model import ModelReply, ModelRequest, calling
from labkit.standin.prompts import data_in
from labkit.world import Context, Text, tool
from labkit.worlds.shop import i18n
from labkit.worlds.shop.agents import check_length, checked_customer, consult
from labkit.worlds.shop.questions import parts_of
from labkit.worlds.shop.script import refusal
from labkit.worlds.shop.service import ledger
from labkit.worlds.shop.statements import state
from labkit.worlds.shop.store import Shop
from labkit.worlds.shop.worker_skills import own_words

ACTION_ID = re.compile(r"(?<![A-Za-z0-9])[Aa]\d{5}(?!\d)")

PROMPT = """You handle one customer's requests to cancel an order in an online shop. You can record a request, \
which staff approve or reject later, and look up the requests so far. You cannot cancel or approve anything, so \
never say that you have. To record one you need the order's id: if you were not given it, say so. Answer in \
{language}, briefly, from the tools' results alone. Repeat each action_id, order id and status exactly."""


async def request_agent(
    ctx: Context[Shop], question: Text, customer: Any = None, context: Any = None
) -> dict[str, Any]:
    check_length(question, context)
    customer = checked_customer(ctx, customer)
    tools = [
        tool(ledger.request_cancellation, name="Request_cancellation", customer=customer),
        tool(ledger.get_actions, name="Get_actions", customer=customer),
    ]
    reply = await consult(ctx, PROMPT, question, tools)
    sources = [one["action_id"] for one in ledger.every_action(ctx) if one["action_id"] in reply.text]
    return {"answer": reply.text, "tools_used": reply.tools_used, "sources": sources}


def handle_request(request: ModelRequest, ctx: Context[Shop]) -> ModelReply | None:
    if "Request_cancellation" not in request.functions:
        return None
    question = next((message.text for message in request.messages if message.role == "user"), "")
    if made := request.exchanges():
        lines = [line for _, result in made for line in _findings(data_in(result), question, ctx.lang)]
        lines.sort(key=lambda line: line == state("waiting", ctx.lang))  # said once, after them all
        return ModelReply("\n".join(dict.fromkeys(lines)))
    parts = parts_of(own_words(question, ctx), ctx.state, ctx.lang)
    if not parts:
        return ModelReply(refusal(question, ctx.lang, "service.question_9"))
    if any(part.question.act == "progress" for part in parts):
        return ModelReply(calls=(calling("Get_actions", {}),))
    if ids := [key for part in parts if part.question.act == "cancel" for key in part.values("id")]:
        return ModelReply(calls=tuple(calling("Request_cancellation", {"order_id": key}) for key in ids))
    return ModelReply(state("refused", ctx.lang, text=ctx.text("service.needs_order_id")))


def _findings(result: Any, question: str, lang: Lang) -> list[str]:
    if not isinstance(result, dict) or "error" in result:
        return [state("refused", lang, text=result["error"] if isinstance(result, dict) else result)]
    actions = result.get("actions", [result])
    if named := {key.upper() for key in ACTION_ID.findall(question)}:
        actions = [action for action in actions if action["action_id"] in named]
    lines = [
        state("action", lang, id=one["action_id"], name=one["order_id"], status=one["status"])
        for one in actions
    ]
    if any(action["status"] == i18n.text("service.pending", lang) for action in actions):
        lines.append(state("waiting", lang))
    return lines or [state("no_actions", lang)]
