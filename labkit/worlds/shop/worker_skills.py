"""How the offline models answer the calls that the order agent and the policy agent make."""

import re
from collections.abc import Iterator
from typing import Any

from labkit.base.files import to_json
from labkit.base.i18n import Lang
from labkit.schema.model import ModelReply, ModelRequest, calling
from labkit.standin.prompts import data_in
from labkit.world import Context
from labkit.worlds.shop import i18n
from labkit.worlds.shop.questions import Part, Question
from labkit.worlds.shop.script import Kind, answerable, refusal, scripted_tasks
from labkit.worlds.shop.statements import state, statements, without_statements
from labkit.worlds.shop.store import Row, Shop
from labkit.worlds.shop.words import table

Lookup = tuple[str, str, Part]  # a tool, its query, and what it is for

_SCRIPTED = Part(Question(needs=""), "", [])
_MONTHS = re.findall("...", "janfebmaraprmayjunjulaugsepoctnovdec")


def work(request: ModelRequest, ctx: Context[Shop]) -> ModelReply | None:
    kind: Kind = "policy" if "Search_policy" in request.functions else "order"
    task = data_in(next((message.text for message in request.messages if message.role == "user"), ""))
    if not {"Search_policy", "Get_orders"} & request.functions.keys() or not isinstance(task, dict):
        return None
    lang, question = ctx.lang, without_statements(str(task.get("question", "")), ctx.lang)
    lookups: list[Lookup] = [
        (tool, query, _SCRIPTED)
        for one in scripted_tasks(ctx) or []
        if one.type == kind and one.instruction.strip() and one.instruction in question
        for tool, query in one.lookups.items()
    ]
    parts = [] if lookups else answerable(own_words(question, ctx), ctx)
    if not (lookups or parts):
        return ModelReply(refusal(question, lang), note=refusal(question, lang))
    lookups += [lookup for part in parts for lookup in _lookups(kind, part, lang)]
    calls = list(dict.fromkeys((tool, query) for tool, query, _ in lookups))
    if calls and not request.exchanges():
        return ModelReply(
            calls=tuple(
                calling(tool, {} if tool == "Get_membership" else {"query": query}) for tool, query in calls
            )
        )
    results = dict(zip(calls, (data_in(result) for _, result in request.exchanges()), strict=False))
    lines = [
        line
        for tool, query, part in lookups
        for line in _findings(results.get((tool, query)), query, part, to_json(task), lang)
    ]
    lines += [state(f"not_{kind}", lang, text=part.text) for part in parts if not _lookups(kind, part, lang)]
    if any(map(_asks_to_act, parts)):
        lines.append(state("not_done", lang))
    return ModelReply("\n".join(dict.fromkeys(lines)))


def own_words(question: str, ctx: Context[Shop]) -> str:
    """The question as the stand-in itself wrote it, if a student's code has put words of its own around it."""
    answers = (call.response for call in ctx.trace if call.kind == "model" and call.parent is None)
    written = [task.instruction for task in scripted_tasks(ctx) or []]
    for choice in (choice for answer in answers if answer for choice in answer.get("choices", [])):
        for call in choice["message"].get("tool_calls") or []:
            arguments = data_in(call["function"]["arguments"])
            written += map(str, arguments.values()) if isinstance(arguments, dict) else []
    own = [text for text in written if ctx.script is not None and text.strip() and text in question]
    return max(own, key=len, default=question)


def _asks_to_act(part: Part) -> bool:
    is_wish = bool(part.having("wish")) or not part.is_whole
    return part.question.act == "cancel" or (
        is_wish and bool(part.having("return exchange refund address buy"))
    )


def _lookups(kind: Kind, part: Part, lang: Lang) -> list[Lookup]:
    if kind == "policy":
        return [("Search_policy", title, part) for title in part.titles(lang)]
    names = {
        "Get_orders": "product id",
        "Search_products": "product" if part.having("other") else "product option",
    }
    return [(tool, " ".join(part.values(names.get(tool, ""))), part) for tool in part.question.tools]


def _findings(result: Any, query: str, part: Part, told: str, lang: Lang) -> list[str]:
    found = result if isinstance(result, dict) else {}
    if "tier" in found:
        return [state("member", lang, tier=found["tier"], points=f"{found['points']:,}")]
    if "clauses" in found:
        clauses = _applicable(found["clauses"], query, part, told, lang)
        lines = [f"{state('rule', lang, text=clause['text'])} [{clause['id']}]" for clause in clauses]
        return lines or [state("not_policy", lang, text=query)]
    lines = [line for product in found.get("products", []) for line in _product(product, query, part, lang)]
    lines += _orders(found["orders"], query, part, lang) if "orders" in found else []
    return lines or [state("nothing", lang, text=" ".join(part.values("NAMED")) or query)]


def _applicable(clauses: list[Row], query: str, part: Part, told: str, lang: Lang) -> list[Row]:
    """Those under one title, but for any that is for another tier, or for another status of the order."""
    titled = [one for one in clauses if one["title"].casefold() == query.casefold()]
    titled = titled or [one for one in clauses if one["title"] == clauses[0]["title"]]
    found, tiers = statements(told, lang), set(i18n.text("shop.tiers", lang).split())
    claims = " ".join(part.values("claim")).casefold()
    # A tier that was looked up outranks one that the customer claims.
    tier = {one.values["tier"] for one in found if one.kind == "member"}
    tier = (tier or {name for name in tiers if name.casefold() in claims}) | set(part.values("tier_name"))
    status = {one.values["status"] for one in found if one.kind == "order"}
    status = status if part is _SCRIPTED or part.having("NAMED it") else set()

    def applies(limits: set[str]) -> bool:
        known = tier if limits & tiers else status
        return not limits or not known or bool(limits & known)

    return sorted((one for one in titled if applies(set(one["applies_to"]))), key=lambda one: one["id"])


def _is_on(date: str, placed: str) -> bool:
    numbers = [int(number) for number in re.findall(r"\d+", date)]
    month = [at for at, name in enumerate(_MONTHS, 1) if name in date.lower()]
    return all(
        wanted == int(own) for wanted, own in zip(month + numbers, placed.split("-")[1:], strict=False)
    )


def _orders(orders: list[Row], query: str, part: Part, lang: Lang) -> Iterator[str]:
    if dates := part.values("date"):
        orders = [order for order in orders if any(_is_on(date, order["placed"]) for date in dates)]
    statuses, picks = i18n.text("shop.statuses", lang).split(), table("questions")["statuses"]
    if part.question.lists:
        picked = [statuses[at] for word in part.words for at in picks.get(word.concept, [])]
        if picked and not part.having("all"):
            orders = [order for order in orders if order["status"] in picked]
            yield state("matching", lang, status=", ".join(dict.fromkeys(picked)), count=len(orders))
        else:
            yield state("count", lang, count=len(orders))
    elif part.having("first"):
        orders = orders[-1:]
    elif orders and not (query or dates or part.having("orders")):
        orders = orders[:1]
        yield state("latest", lang, **orders[0])
    for order in orders:
        yield state("order", lang, **order | {"product": f"{order['product']} {order['option']}".strip()})
        if order["note"]:
            yield state("note", lang, id=order["id"], text=order["note"])


def _product(product: Row, query: str, part: Part, lang: Lang) -> Iterator[str]:
    name, options = product["name"], product["options"]
    price = i18n.text("shop.money", lang, amount=product["price"])
    yield state("product", lang, name=name, price=price, stock=product["stock"])
    if not query:  # the whole catalogue, in brief
        return
    if not product["stock"]:
        replacement = product["replaced_by"]
        yield state("replaced" if replacement else "sold_out", lang, name=name, replacement=replacement)
        return
    fits = {option: len(set(option.split()) & set(query.split())) for option in options}
    best = [option for option in fits if fits[option] == max(fits.values())]
    if len(options) > 1 or part.having("variant option number"):
        yield state("options", lang, name=name, options=", ".join(f"{one}: {options[one]}" for one in best))
    if len(best) == 1 and not options[best[0]]:
        yield state("sold_out", lang, name=f"{name} {best[0]}")
