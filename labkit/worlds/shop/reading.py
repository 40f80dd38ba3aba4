"""How a question is read: as the case's script says, or else by the practice model's rules."""

from typing import Any, Literal

from labkit.editions import say
from labkit.formats import Strict
from labkit.models.prompts import Heard
from labkit.server.scene import Scene
from labkit.worlds.shop.api import MAX_TEXT, shop_of
from labkit.worlds.shop.vocabulary import product_words
from labkit.worlds.shop.wording import Part, parts_of, wants_replacement

Kind = Literal["order", "policy"]
KINDS: tuple[Kind, ...] = ("order", "policy")
ToolName = Literal["Get_orders", "Search_products", "Get_membership", "Search_policy"]


class Task(Strict):
    type: Kind
    instruction: str
    # The tools that a worker given this instruction calls, each with its query. Without them, the rules decide.
    lookups: dict[ToolName, str] = {}
    follow: bool = False  # a loop goes on to the replacement of whatever is sold out
    arguments: dict[str, Any] = {}  # tool arguments that a loop's model makes up, asked for or not


class Reading(Strict):
    tasks: list[Task] | None = None


def scripted_tasks(scene: Scene) -> list[Task] | None:
    return Reading.model_validate({"tasks": (scene.script or {}).get("tasks")}).tasks


def tasks_in(heard: Heard, scene: Scene) -> tuple[list[Task], str | None]:
    """The tasks, and a note for the trace when there is something to know."""
    scripted = scripted_tasks(scene)
    if heard.is_request and scripted is not None:
        return scripted, None
    tasks, note = tasks_by_rule(heard.text, scene)
    if not heard.is_request and scene.request:
        return tasks, say("shop.other_question", scene.lang)
    return tasks, note


def tasks_by_rule(question: str, scene: Scene) -> tuple[list[Task], str | None]:
    """The fewest tasks, look-ups before rules, and a note on whatever could not be read."""
    if len(question) > MAX_TEXT:
        return [], say("shop.too_long", scene.lang, limit=MAX_TEXT)
    parts = parts_of(question, shop_of(scene))
    tasks = []
    asked = {tool for part in parts if not part.only_implied for tool in part.tools}
    needed = [part for part in parts if set(part.tools) - (asked if part.only_implied else set())]
    if orders := [_order_instruction(part, question, scene) for part in needed]:
        instruction = " ".join(dict.fromkeys(orders)).rstrip(";")
        tasks.append(Task(type="order", instruction=instruction, follow=wants_replacement(question)))
    if rules := [_sentence(part.text) for part in parts if part.policy]:
        tasks.append(Task(type="policy", instruction=" ".join(rules).rstrip(";")))
    unknown = [part.text for part in parts if not (part.tools or part.policy or wants_replacement(part.text))]
    return tasks, say("shop.unknown_wording", scene.lang, text=" / ".join(unknown)[:200]) if unknown else None


def _sentence(text: str) -> str:
    text = text[:1].upper() + text[1:]
    return text if text.endswith((".", "?", "!")) else f"{text};"


def _order_instruction(part: Part, question: str, scene: Scene) -> str:
    shop = shop_of(scene)
    products = product_words(question, shop)
    if part.only_implied:
        asks = (say(f"shop.ask_{tool.lower()}", scene.lang, products=products) for tool in part.tools)
        return " ".join(" ".join(asks).split())
    # A worker sees only its instruction, so "is it in stock?" must say what "it" is.
    if products and part.tools != ("Get_membership",) and not product_words(part.text, shop):
        return _sentence(f"{products}: {part.text}")
    return _sentence(part.text)
