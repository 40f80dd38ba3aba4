"""How the offline models answer a student's calls without a loop: pick an intent, plan, write the answer."""

import re
from typing import Any

from labkit.editions import say
from labkit.models.chat import Answer, Chat
from labkit.models.prompts import hear, holds, instructions, unnamed
from labkit.models.shapes import prose, structured
from labkit.server.scene import Scene
from labkit.worlds.shop.reading import KINDS, Kind, tasks_in
from labkit.worlds.shop.statements import retold

KEYS = ("tasks", "type", "instruction")

# What a model calls the types when nobody has told it their names.
_OWN_NAMES = {"order": "database_lookup", "policy": "faq_search"}
_PLANS = re.compile(r"\bplan|\btasks?\b|계획|작업|업무", re.IGNORECASE)


def write_answer(chat: Chat, scene: Scene) -> Answer | None:
    """A prompt with the workers' reports in it, or one that comes after them, asks for the answer."""
    question = scene.request.get("question") if isinstance(scene.request, dict) else None
    lines = retold(chat.text, scene.lang)
    if not lines and not any(call.kind == "agent" for call in scene.trace.calls):
        return None
    if not lines:
        text, note = say("shop.no_facts", scene.lang), say("shop.no_reports", scene.lang)
    elif isinstance(question, str) and not holds(chat, question):
        text, note = say("shop.which_question", scene.lang), say("shop.no_question", scene.lang)
    else:
        text, note = "\n".join(lines), None
    return prose(chat, text, note, key="answer")


def plan(chat: Chat, scene: Scene) -> Answer | None:
    """A router's prompt names the key `intent`; a planner's names the three keys of a plan."""
    labels = {kind: say(f"shop.{kind}", scene.lang) for kind in KINDS}
    heard = hear(chat, scene.request, "question", labels.values())
    told = instructions(chat, heard.text if heard else "")
    routes = not unnamed(told, ["intent"]) and bool(unnamed(told, ["tasks"]))
    keys_left_out, types_left_out = [] if routes else unnamed(told, KEYS), unnamed(told, labels.values())
    if len(keys_left_out) == len(KEYS) and not scene.request and not _PLANS.search(told):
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
