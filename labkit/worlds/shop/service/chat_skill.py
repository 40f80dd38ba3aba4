"""How the offline models hold a conversation. All that they remember is in the messages that they are sent."""

from dataclasses import dataclass

from labkit.base.files import json_or_text
from labkit.base.i18n import Lang
from labkit.schema.model import Function, Message, ModelReply, ModelRequest
from labkit.standin.prompts import find_user_message
from labkit.standin.shapes import prose
from labkit.world import Context
from labkit.worlds.shop import i18n
from labkit.worlds.shop.loop_skill import TOOLS, asking, next_step
from labkit.worlds.shop.questions import parts_of
from labkit.worlds.shop.script import Task, closing, refusal
from labkit.worlds.shop.service.intents import UNCLEAR, Script, intents_in
from labkit.worlds.shop.service.request_agent import ACTION_ID
from labkit.worlds.shop.statements import retold, state, statements, without_statements
from labkit.worlds.shop.store import ORDER_ID, Shop
from labkit.worlds.shop.words import words_in

REQUEST_TOOL = "Ask_request_agent"
_ALL_TOOLS = (*TOOLS.values(), REQUEST_TOOL)


@dataclass(frozen=True)
class Subject:
    """What "that" stands for."""

    product: str
    order_id: str = ""


def converse(request: ModelRequest, ctx: Context[Shop]) -> ModelReply | None:
    offered = {tool.function.name: tool.function for tool in request.tools or []}
    in_chat = isinstance(ctx.input, dict) and "session_id" in ctx.input
    # The agents' own calls come in the same request, with other tools.
    if REQUEST_TOOL not in offered and not (in_chat and (not offered or offered.keys() & _ALL_TOOLS)):
        return None
    lang = ctx.lang
    if absent := [name for name in _ALL_TOOLS if name not in offered]:
        return prose(
            request,
            i18n.text("shop.no_facts", lang),
            i18n.text("shop.no_tools", lang, names=", ".join(absent)),
        )
    user_message = find_user_message(request, ctx.input, "message")
    if user_message is None:
        return prose(request, i18n.text("shop.which_question", lang), i18n.text("shop.no_question", lang))
    asked_which = request.messages[max(_now(request) - 1, 0)].text.endswith(
        i18n.text("service.which_order", lang)
    )
    intents = intents_in(user_message, ctx, asked_which)
    if intents is None:
        words = words_in(user_message.text, ctx.state, lang)
        is_cancelling = any(word.concept.startswith("cancel") for word in words)
        text = refusal(user_message.text, lang, "service.question_7" if is_cancelling else "shop.example")
        return prose(request, text, text)
    if intents.refers or intents.cancel in ("", UNCLEAR):
        subject = _last_named(request, user_message.text, ctx)
        # After a word about a product that is on sale, "cancel that" need not mean an order.
        is_guess = intents.cancel == "" and ctx.script is None and not (subject and subject.order_id)
        if subject is None or is_guess or intents.cancel == UNCLEAR:
            question = "service.which_product" if intents.cancel is None else "service.which_order"
            return prose(request, i18n.text(question, lang), i18n.text("service.nothing_named", lang))
        intents = _about(intents, subject)
    if not (intents.tasks or intents.cancel or intents.progress):
        return prose(request, "\n".join([i18n.text("service.offer", lang), *closing(ctx)]))
    return _act(request, ctx, user_message.text, intents, offered[REQUEST_TOOL])


def _now(request: ModelRequest) -> int:
    """Where the turn under way begins."""
    return max((at for at, one in enumerate(request.messages) if one.role == "user"), default=0)


def _last_named(request: ModelRequest, message: str, ctx: Context[Shop]) -> Subject | None:
    """The product that the conversation named last. A list of several is as unclear as none."""
    for earlier in reversed(request.messages[: _now(request) + 1]):
        text = earlier.text.replace(message, " ")
        found = [one for one in statements(text, ctx.lang) if one.kind in ("product", "order")]
        if found:
            # One message may hold a whole transcript, in which other words come between two answers.
            *before, last = sorted(found, key=lambda one: text.rfind(one.text))
            if before and text.rfind(before[-1].text) >= 0:
                between = text[text.rfind(before[-1].text) : text.rfind(last.text)]
                if not without_statements(between, ctx.lang):
                    return None
            return Subject(last.values.get("product") or last.values["name"], last.values.get("id", ""))
        parts = parts_of(text, ctx.state, ctx.lang) if earlier.role == "user" else []
        if named := {word.text for part in parts for word in part.having("product id")}:
            return None if len(named) > 1 else Subject(named.pop())
    return None


def _about(intents: Script, subject: Subject) -> Script:
    tasks = [
        task.model_copy(update={"instruction": f"{subject.product}: {task.instruction}"})
        if intents.refers and task.type == "order"
        else task
        for task in intents.tasks or []
    ]
    cancel = subject.order_id or subject.product if intents.cancel == "" else intents.cancel
    return intents.model_copy(update={"tasks": tasks, "cancel": cancel})


def _act(
    request: ModelRequest, ctx: Context[Shop], message: str, intents: Script, tool: Function
) -> ModelReply:
    """Look things up first; then go to the request agent, with the id that the look-up gave."""
    lang, orders = ctx.lang, list(dict.fromkeys(filter(None, (intents.cancel or "").split(", "))))
    ids = [order for order in orders if ORDER_ID.fullmatch(order)]
    products = [order for order in orders if order not in ids]
    tasks = [
        Task(type="order", instruction=i18n.text("shop.ask_get_orders", lang, names=one)) for one in products
    ]
    looked = _look_up(request, ctx, message, tasks + (intents.tasks or []))
    if looked.calls:
        return looked
    unclear, asks = [], []
    for report in _results(request, TOOLS["order"])[: len(products)]:
        found = [one.values["id"] for one in statements(report, lang) if one.kind == "order"]
        if len(found) > 1:
            unclear.append(i18n.text("service.which_order", lang))
        else:
            ids += found
    if ids:
        asks.append(i18n.text("service.ask_cancel", lang, ids=" & ".join(dict.fromkeys(ids))))
    if intents.progress:
        asks.append(" ".join([i18n.text("service.ask_progress", lang), *ACTION_ID.findall(message)]))
    results = _results(request, REQUEST_TOOL)
    if len(results) < len(asks) and request.functions:
        return ModelReply(calls=(asking(tool, asks[len(results)], {}),))
    lines = [looked.content or "", *_reported(asks, results, lang), *unclear, *closing(ctx)]
    return prose(request, "\n".join(dict.fromkeys(filter(None, lines))))


def _results(request: ModelRequest, tool: str) -> list[str]:
    made = request.exchanges()
    return [
        text for call, text in made if call.name == tool and isinstance(json_or_text(call.arguments), dict)
    ]


def _reported(asks: list[str], results: list[str], lang: Lang) -> list[str]:
    told = [retold(result, lang) for result in results] + [[]] * len(asks)
    lines = (lines or [state("unknown", lang, rest=ask)] for ask, lines in zip(asks, told, strict=False))
    return list(dict.fromkeys(line for some in lines for line in some))


def _look_up(request: ModelRequest, ctx: Context[Shop], message: str, tasks: list[Task]) -> ModelReply:
    """This turn's look-ups are Lab 4's loop, on a question that no longer needs the history."""
    if not tasks:
        return ModelReply()
    turn = ModelRequest(
        model=request.model,
        messages=[Message(role="user", content=message), *request.messages[_now(request) + 1 :]],
        tools=[tool for tool in request.tools or [] if tool.function.name in TOOLS.values()],
        tool_choice=None if request.functions else "none",
        parallel_tool_calls=request.parallel_tool_calls,
    )
    at_once = bool((ctx.script or {}).get("at_once"))
    return next_step(turn, ctx, tasks, at_once) if turn.tools else ModelReply()
