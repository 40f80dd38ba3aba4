"""How a chat message is read: as the case's script says, or else by the practice model's rules."""

from labkit.standin.prompts import UserMessage
from labkit.world import Context
from labkit.worlds.shop import script
from labkit.worlds.shop.questions import Part, parts_of
from labkit.worlds.shop.store import Shop

UNCLEAR = "?"  # in place of an order that the message does not name


class Script(script.Script):
    """`tasks` are the look-ups, as in Lab 4."""

    refers: bool = False  # the tasks are about whatever the conversation last named
    # The orders to cancel, by id or product, with commas between; "" is the last named.
    cancel: str | None = None
    progress: bool = False  # it asks what became of earlier requests


def intents_in(user_message: UserMessage, ctx: Context[Shop], asked_which: bool) -> Script | None:
    """None if the rules cannot account for the message. `asked_which`: it replies to "which order?"."""
    if user_message.is_request and ctx.script is not None:
        return Script.model_validate(ctx.script)
    shop, lang = ctx.state, ctx.lang
    parts = parts_of(f"cancel {user_message.text}", shop, lang) if asked_which else []
    if not (len(parts) == 1 and parts[0].question.act == "cancel" and parts[0].having("NAMED")):
        parts = parts_of(user_message.text, shop, lang)
    refers = [part.question.refers for part in parts if part.question.tools]
    if all(map(_only_mentions_an_order, parts)) or (
        any(refers) and any(part.having("NAMED") for part in parts)
    ):
        return None
    orders = [name for part in parts if part.question.act == "cancel" for name in _to_cancel(part, parts)]
    return Script(
        tasks=script.tasks_for([part for part in parts if part.question.act != "cancel"], lang),
        refers=any(refers),
        cancel=(UNCLEAR if UNCLEAR in orders else ", ".join(orders)) if orders else None,
        progress=any(part.question.act == "progress" for part in parts),
    )


def _only_mentions_an_order(part: Part) -> bool:
    """Such as "I'm done with the tea order", which wants something, but not the record."""
    is_look_up = part.question.tools == ("Get_orders",) and not (part.question.rules or part.question.act)
    return is_look_up and bool(part.having("wish filler")) and not part.having("ASKING PROGRESS orders all")


def _to_cancel(part: Part, parts: list[Part]) -> list[str]:
    if part.is_list:
        return [word.text for word in part.having("product id")]
    if part.having("NAMED"):
        return [" ".join(word.text for word in part.having("NAMED"))]
    return ["" if part.having("it") and not any(one.having("NAMED") for one in parts) else UNCLEAR]
