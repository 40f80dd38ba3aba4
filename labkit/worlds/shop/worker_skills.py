"""How the offline models answer the calls that the order agent and the policy agent make."""

from collections.abc import Iterator
from typing import Any

from labkit.editions import Lang, say
from labkit.files import to_json
from labkit.models.chat import Answer, Chat, calling
from labkit.models.prompts import data_in
from labkit.server.scene import Scene
from labkit.worlds.shop.api import shop_of
from labkit.worlds.shop.reading import Kind, scripted_tasks
from labkit.worlds.shop.relevance import relevant
from labkit.worlds.shop.statements import state, without_statements
from labkit.worlds.shop.store import Row, Shop
from labkit.worlds.shop.vocabulary import mentions, named_in, product_words, unknown_words
from labkit.worlds.shop.wording import (
    asks_to_act,
    parts_of,
    speaks_of_an_order,
    wants_all_orders,
    wants_catalogue,
)


def work(chat: Chat, scene: Scene) -> Answer | None:
    kind: Kind = "policy" if "Search_policy" in chat.functions else "order"
    task = data_in(next((message.text for message in chat.messages if message.role == "user"), ""))
    if not {"Search_policy", "Get_orders"} & chat.functions.keys() or not isinstance(task, dict):
        return None
    question = without_statements(str(task.get("question", "")), scene.lang)
    lookups, uncovered = _lookups(kind, question, scene)
    made = chat.exchanges()
    if lookups and not made:
        return Answer(
            calls=tuple(
                calling(tool, {} if tool == "Get_membership" else {"query": query}) for tool, query in lookups
            )
        )
    lines = [
        line
        for (_, query), (_, result) in zip(lookups, made, strict=False)
        for line in _findings(data_in(result), query, to_json(task), scene)
    ]
    lines += [state(f"not_{kind}", scene.lang, text=text) for text in uncovered]
    if asks_to_act(question):
        lines.append(state("not_done", scene.lang))
    note = None if lookups else say("shop.unknown_wording", scene.lang, text=question[:200])
    return Answer("\n".join(dict.fromkeys(lines)) or say("shop.which_question", scene.lang), note=note)


def _lookups(kind: Kind, question: str, scene: Scene) -> tuple[list[tuple[str, str]], list[str]]:
    """The tools to call, each with its query; and the parts of the question that they won't cover."""
    scripted: list[tuple[str, str]] = [
        lookup
        for task in scripted_tasks(scene) or []
        if task.type == kind and task.instruction.strip() and task.instruction in question
        for lookup in task.lookups.items()
    ]
    if scripted:
        return list(dict.fromkeys(scripted)), []
    shop = shop_of(scene)
    parts = parts_of(question, shop)
    if kind == "policy":
        found = [("Search_policy", part.text) for part in parts if part.policy or not part.tools]
        return found, [part.text for part in parts if part.tools and not part.policy]
    found = [(tool, _query(tool, part.text, question, shop)) for part in parts for tool in part.tools]
    return found, [part.text for part in parts if not part.tools]


def _query(tool: str, part: str, question: str, shop: Shop) -> str:
    """A part that names no product is about those that the rest of the question names."""
    if product_words(part, shop):
        return part
    if tool == "Search_products" and wants_catalogue(part):
        return ""
    return f"{product_words(question, shop)} {part}".strip()


def _findings(result: Any, query: str, told: str, scene: Scene) -> list[str]:
    lang, shop = scene.lang, shop_of(scene)
    if not isinstance(result, dict) or "error" in result:
        return [state("nothing", lang, text=query)]
    if "tier" in result:
        return [state("member", lang, tier=result["tier"], points=f"{result['points']:,}")]
    unknown = unknown_words(query, shop)
    if "clauses" in result:
        clauses = relevant(result["clauses"], query, told, shop, lang)
        lines = [f"{state('rule', lang, text=clause['text'])} [{clause['id']}]" for clause in clauses]
    elif "orders" in result:
        named = bool(named_in(query, shop))
        # The latest order is no answer to "where is my laptop?".
        orders = result["orders"] if named or not unknown or speaks_of_an_order(query) else []
        lines = list(_orders(orders, named, wants_all_orders(query), lang))
    else:
        lines = [line for product in result["products"] for line in _product(product, query, lang)]
    if not lines:
        return [state("not_policy" if "clauses" in result else "nothing", lang, text=query)]
    return [*lines, state("unread", lang, text=", ".join(unknown))] if unknown else lines


def _orders(orders: list[Row], named: bool, wants_all: bool, lang: Lang) -> Iterator[str]:
    if orders and not named:
        yield state("count", lang, count=len(orders)) if wants_all else state("latest", lang, **orders[0])
    for order in orders if named or wants_all else orders[:1]:
        yield state("order", lang, **order | {"product": f"{order['product']} {order['option']}".strip()})
        if order["note"]:
            yield state("note", lang, id=order["id"], text=order["note"])


def _product(product: Row, query: str, lang: Lang) -> Iterator[str]:
    name, options = product["name"], product["options"]
    price = say("shop.money", lang, amount=product["price"])
    yield state("product", lang, name=name, price=price, stock=product["stock"])
    if not query:  # the whole catalogue, in brief
        return
    if not product["stock"]:
        if product["replaced_by"]:
            yield state("replaced", lang, name=name, replacement=product["replaced_by"])
        return
    fits = {option: sum(mentions(query, word) for word in option.split()) for option in options}
    listed = ", ".join(
        f"{option}: {options[option]}" for option in fits if fits[option] == max(fits.values())
    )
    if len(options) > 1:
        yield state("options", lang, name=name, options=listed)
