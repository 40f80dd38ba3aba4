"""How a question is read: as the case's script says, or else by the practice model's rules."""

from typing import Any, Literal

from labkit.base.i18n import Lang
from labkit.base.validation import Strict
from labkit.standin.declining import declined
from labkit.standin.prompts import UserMessage
from labkit.world import Context
from labkit.worlds.shop import i18n
from labkit.worlds.shop.questions import MAX_LENGTH, Part, ToolName, parts_of
from labkit.worlds.shop.store import Shop

Kind = Literal["order", "policy"]
KINDS: tuple[Kind, ...] = ("order", "policy")


class Task(Strict):
    type: Kind
    instruction: str
    # The tools that a worker given this instruction calls, each with its query. Without them, the rules decide.
    lookups: dict[ToolName, str] = {}
    follow: bool = False  # a loop goes on to the replacement of whatever is sold out
    arguments: dict[str, Any] = {}  # tool arguments that a loop's model makes up, asked for or not


class Script(Strict):
    tasks: list[Task] | None = None
    at_once: bool = False  # a loop's model calls for all the tasks in its first turn
    # The last line of the model's answer, by which a case tells that the answer is the model's.
    closing: str = ""


def closing(ctx: Context[Shop]) -> list[str]:
    return [line] if (line := (ctx.script or {}).get("closing")) else []


def scripted_tasks(ctx: Context[Shop]) -> list[Task] | None:
    return Script.model_validate({"tasks": (ctx.script or {}).get("tasks")}).tasks


def tasks_in(user_message: UserMessage, ctx: Context[Shop]) -> tuple[list[Task], str | None]:
    """The tasks, and a note for the trace when there is something to know."""
    scripted = scripted_tasks(ctx)
    if user_message.is_request and scripted is not None:
        return scripted, None
    # The worker declines it in turn, and so the refusal reaches the answer by the way that facts do.
    parts = answerable(user_message.text, ctx)
    tasks = tasks_for(parts, ctx.lang) or [
        Task(type="policy", instruction=user_message.text[: 2 * MAX_LENGTH])
    ]
    if not user_message.is_request and ctx.input:
        return tasks, ctx.text("shop.other_question")
    return tasks, None if parts else refusal(user_message.text, ctx.lang)


def answerable(question: str, ctx: Context[Shop]) -> list[Part]:
    """The parts that need a look-up; none if any part needs a conversation, or the request agent."""
    parts = parts_of(question, ctx.state, ctx.lang)
    found = [part for part in parts if part.question.tools or part.titles(ctx.lang)]
    is_chat = any(part.question.refers or (part.question.act and part not in found) for part in parts)
    return [] if is_chat else found


def refusal(text: str, lang: Lang, example: str = "shop.example") -> str:
    return declined(lang, text, i18n.text(example, lang))


def tasks_for(parts: list[Part], lang: Lang) -> list[Task]:
    """The fewest tasks, look-ups before rules."""
    orders: list[str] = []
    looked_up: set[tuple[str, ...]] = set()
    for part in sorted(parts, key=lambda part: bool(part.question.rules)):
        for tool in part.question.tools:
            subject = (tool, *part.values("NAMED")) if tool != "Get_membership" else (tool,)
            is_new = subject not in looked_up
            looked_up.add(subject)
            if part.question.rules and is_new:  # the rule depends on something that is not asked for
                names = " ".join(word.text for word in part.having("NAMED option"))
                orders.append(" ".join(i18n.text(f"shop.ask_{tool.lower()}", lang, names=names).split()))
            elif is_new or not (part.question.rules or part.question.follow):
                orders.append(_sentence(part.text))
    rules = [_sentence(_without_claims(part)) for part in parts if part.titles(lang)]
    follow = any(part.question.follow for part in parts)
    return [
        Task(
            type=kind,
            instruction=" ".join(dict.fromkeys(texts)).rstrip(";"),
            follow=follow and kind == "order",
        )
        for kind, texts in zip(KINDS, (orders, rules), strict=True)
        if texts
    ]


def _without_claims(part: Part) -> str:
    text = part.text
    for claim in part.having("claim"):
        text = text.replace(claim.text, "")
    return " ".join(text.split()).lstrip(",.;- ")


def _sentence(text: str) -> str:
    text = text[:1].upper() + text[1:]
    return text if text.endswith((".", "?", "!")) else f"{text};"
