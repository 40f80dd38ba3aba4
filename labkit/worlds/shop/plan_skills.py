"""How the offline models answer a student's calls without a loop: pick an intent, plan, write the answer."""

from typing import Any

from labkit.schema.model import ModelReply, ModelRequest
from labkit.server.context import Scene
from labkit.standin.prompts import find_user_message, instructions, missing_names, prompt_contains
from labkit.standin.shapes import prose, structured
from labkit.worlds.shop import i18n
from labkit.worlds.shop.script import KINDS, Kind, answerable, closing, tasks_in
from labkit.worlds.shop.statements import retold, state

KEYS = ("tasks", "type", "instruction")

# What a model calls the types when nobody has told it their names.
_OWN_NAMES = {"order": "database_lookup", "policy": "faq_search"}


def write_answer(chat: ModelRequest, scene: Scene) -> ModelReply | None:
    """A prompt with the workers' reports in it, or one that comes after them, asks for the answer."""
    question = scene.request.get("question") if isinstance(scene.request, dict) else None
    lines = retold(chat.text, scene.lang)
    # A planner's prompt may show a report too, as an example.
    may_plan = not lines or (question is not None and not missing_names(instructions(chat), KEYS))
    workers = [call for call in scene.trace.calls if call.kind == "agent"]
    if may_plan and not workers:
        return None
    if workers and all(call.status == 200 and not call.fault for call in workers):
        # No worker failed, so a failure's sentence can only be the prompt's own example of one.
        lines = [line for line in lines if not line.startswith(state("unknown", scene.lang, rest=""))]
    if not lines:
        text, note = i18n.text("shop.no_facts", scene.lang), i18n.text("shop.no_reports", scene.lang)
    elif isinstance(question, str) and not prompt_contains(chat, question):
        text, note = i18n.text("shop.which_question", scene.lang), i18n.text("shop.no_question", scene.lang)
    else:
        text, note = "\n".join([*lines, *closing(scene)]), None
    return prose(chat, text, note, key="answer")


def plan(chat: ModelRequest, scene: Scene) -> ModelReply | None:
    """A router's prompt names the key `intent`; a planner's names the three keys of a plan."""
    labels = {kind: i18n.text(f"shop.{kind}", scene.lang) for kind in KINDS}
    heard = find_user_message(chat, scene.request, "question", labels.values())
    told = instructions(chat, heard.text if heard else "")
    routes = not missing_names(told, ["intent"]) and bool(missing_names(told, ["tasks"]))
    keys_left_out, types_left_out = (
        [] if routes else missing_names(told, KEYS),
        missing_names(told, labels.values()),
    )
    if (
        len(keys_left_out) == len(KEYS)
        and not scene.request
        and not (heard and answerable(heard.text, scene))
    ):
        return None
    left_out = ", ".join(keys_left_out + types_left_out)
    lacks = i18n.text("shop.unnamed", scene.lang, names=left_out) if left_out else None
    if heard is None:
        why = f"{i18n.text('shop.no_question', scene.lang)} {lacks or ''}".strip()
        return prose(chat, i18n.text("shop.which_question", scene.lang), why)
    tasks, note = tasks_in(heard, scene)
    if keys_left_out:
        steps = "\n".join(f"- {task.instruction}" for task in tasks)
        return prose(chat, i18n.text("shop.loose_plan", scene.lang, steps=steps), lacks)

    def named(kind: Kind) -> str:
        return _OWN_NAMES[kind] if labels[kind] in types_left_out else labels[kind]

    value: dict[str, Any] = (
        {"intent": named(tasks[-1].type if tasks else "policy")}
        if routes
        else {"tasks": [{"type": named(task.type), "instruction": task.instruction} for task in tasks]}
    )
    return structured(chat, value, lacks or note)
