"""The agent that records cancellations, and how the offline models answer its calls. It has no tool that cancels."""

import re
from typing import Any

from labkit.base.i18n import Lang
from labkit.schema.model import ModelReply, ModelRequest, calling
from labkit.schema.trace import Call
from labkit.server.context import Scene
from labkit.server.replies import Reply
from labkit.standin.prompts import data_in
from labkit.world.tools import AgentTool
from labkit.worlds.shop import i18n
from labkit.worlds.shop.agents import consult, customer_in, question_in
from labkit.worlds.shop.api import shop_of
from labkit.worlds.shop.questions import parts_of
from labkit.worlds.shop.script import refusal
from labkit.worlds.shop.service import ledger
from labkit.worlds.shop.statements import state
from labkit.worlds.shop.worker_skills import own_words

ACTION_ID = re.compile(r"(?<![A-Za-z0-9])[Aa]\d{5}(?!\d)")

PROMPT = """You handle one customer's requests to cancel an order in an online shop. You can record a request, \
which staff approve or reject later, and look up the requests so far. You cannot cancel or approve anything, so \
never say that you have. To record one you need the order's id: if you were not given it, say so. Answer in \
{language}, briefly, from the tools' results alone. Repeat each action_id, order id and status exactly."""


async def request_agent(scene: Scene, call: Call, body: dict[str, Any]) -> Reply:
    question, customer = question_in(body), customer_in(body, scene)
    tools = [
        AgentTool(
            "Request_cancellation",
            "Record a request to cancel one order, for staff to decide.",
            {"order_id": "The order's id"},
            lambda order_id: ledger.request_cancellation(scene, customer, order_id.strip(), call).body,
        ),
        AgentTool(
            "Get_actions",
            "The customer's requests, oldest first, each with its status.",
            {},
            lambda: ledger.get_actions(scene, customer, call).body,
        ),
    ]
    answer, used = await consult(scene, call, PROMPT, question, tools)
    sources = [one["action_id"] for one in ledger.every_action(scene) if one["action_id"] in answer]
    return Reply(200, {"answer": answer, "tools_used": used, "sources": sources})


def handle_request(chat: ModelRequest, scene: Scene) -> ModelReply | None:
    if "Request_cancellation" not in chat.functions:
        return None
    question = next((message.text for message in chat.messages if message.role == "user"), "")
    if made := chat.exchanges():
        lines = [line for _, result in made for line in _findings(data_in(result), question, scene.lang)]
        lines.sort(key=lambda line: line == state("waiting", scene.lang))  # said once, after them all
        return ModelReply("\n".join(dict.fromkeys(lines)))
    parts = parts_of(own_words(question, scene), shop_of(scene), scene.lang)
    if not parts:
        return ModelReply(refusal(question, scene.lang, "service.question_9"))
    if any(part.question.act == "progress" for part in parts):
        return ModelReply(calls=(calling("Get_actions", {}),))
    if ids := [key for part in parts if part.question.act == "cancel" for key in part.values("id")]:
        return ModelReply(calls=tuple(calling("Request_cancellation", {"order_id": key}) for key in ids))
    return ModelReply(state("refused", scene.lang, text=i18n.text("service.needs_order_id", scene.lang)))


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
