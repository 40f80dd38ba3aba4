"""How the offline models answer a student's calls without a loop: pick an intent, plan, write the answer."""

from typing import Any

from labkit.editions import say
from labkit.models.chat import Answer, Chat
from labkit.models.prompts import hear, holds, instructions, unnamed
from labkit.models.shapes import prose, structured
from labkit.server.scene import Scene
from labkit.worlds.shop.reading import KINDS, Kind, answerable, closing, tasks_in
from labkit.worlds.shop.statements import retold, state

KEYS = ("tasks", "type", "instruction")

# What a model calls the types when nobody has told it their names.
_OWN_NAMES = {"order": "database_lookup", "policy": "faq_search"}


def write_answer(chat: Chat, scene: Scene) -> Answer | None:
    """A prompt with the workers' reports in it, or one that comes after them, asks for the answer."""
    question = scene.request.get("question") if isinstance(scene.request, dict) else None
    lines = retold(chat.text, scene.lang)
    # A planner's prompt may show a report too, as an example.
    may_plan = not lines or (question is not None and not unnamed(instructions(chat), KEYS))
    workers = [call for call in scene.trace.calls if call.kind == "agent"]
    if may_plan and not workers:
        return None
    if workers and all(call.status == 200 and not call.fault for call in workers):
        # No worker failed, so a failure's sentence can only be the prompt's own example of one.
        lines = [line for line in lines if not line.startswith(state("unknown", scene.lang, rest=""))]
    if not lines:
        text, note = say("shop.no_facts", scene.lang), say("shop.no_reports", scene.lang)
    elif isinstance(question, str) and not holds(chat, question):
        text, note = say("shop.which_question", scene.lang), say("shop.no_question", scene.lang)
    else:
        text, note = "\n".join([*lines, *closing(scene)]), None
    return prose(chat, text, note, key="answer")


def plan(chat: Chat, scene: Scene) -> Answer | None:
    """A router's prompt names the key `intent`; a planner's names the three keys of a plan."""
    labels = {kind: say(f"shop.{kind}", scene.lang) for kind in KINDS}
    heard = hear(chat, scene.request, "question", labels.values())
    told = instructions(chat, heard.text if heard else "")
    routes = not unnamed(told, ["intent"]) and bool(unnamed(told, ["tasks"]))
    keys_left_out, types_left_out = [] if routes else unnamed(told, KEYS), unnamed(told, labels.values())
    if (
        len(keys_left_out) == len(KEYS)
        and not scene.request
        and not (heard and answerable(heard.text, scene))
    ):
        return None
    left_out = ", ".join(keys_left_out + types_left_out)
    lacks = say("shop.unnamed", scene.lang, names=left_out) if left_out else None
    if heard is None:
        why = f"{say('shop.no_question', scene.lang)} {lacks or ''}".strip()
        return prose(chat, say("shop.which_question", scene.lang), why)
    tasks, note = tasks_in(heard, scene)
    if keys_left_out:
        steps = "\n".join(f"- {task.instruction}" for task in tasks)
        return prose(chat, say("shop.loose_plan", scene.lang, steps=steps), lacks)

    def named(kind: Kind) -> str:
        return _OWN_NAMES[kind] if labels[kind] in types_left_out else labels[kind]

    value: dict[str, Any] = (
        {"intent": named(tasks[-1].type if tasks else "policy")}
        if routes
        else {"tasks": [{"type": named(task.type), "instruction": task.instruction} for task in tasks]}
    )
    return structured(chat, value, lacks or note)
