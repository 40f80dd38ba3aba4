"""How the offline models answer a student's calls without a loop: pick an intent, plan, write the answer."""

from typing import Any

from labkit.schema.model import ModelReply, ModelRequest
from labkit.standin.prompts import find_user_message, instructions, missing_names, prompt_contains
from labkit.standin.shapes import prose, structured
from labkit.world import Context
from labkit.worlds.shop.script import KINDS, Kind, answerable, closing, tasks_in
from labkit.worlds.shop.statements import retold, state
from labkit.worlds.shop.store import Shop

KEYS = ("tasks", "type", "instruction")

# What a model calls the types when nobody has told it their names.
_OWN_NAMES = {"order": "database_lookup", "policy": "faq_search"}


def write_answer(request: ModelRequest, ctx: Context[Shop]) -> ModelReply | None:
    """A prompt with the workers' reports in it, or one that comes after them, asks for the answer."""
    question = ctx.input.get("question") if isinstance(ctx.input, dict) else None
    lines = retold(request.text, ctx.lang)
    # A planner's prompt may show a report too, as an example.
    may_plan = not lines or (question is not None and not missing_names(instructions(request), KEYS))
    workers = [call for call in ctx.trace if call.kind == "agent"]
    if may_plan and not workers:
        return None
    if workers and all(call.status == 200 and not call.fault for call in workers):
        # No worker failed, so a failure's sentence can only be the prompt's own example of one.
        lines = [line for line in lines if not line.startswith(state("unknown", ctx.lang, rest=""))]
    if not lines:
        text, note = ctx.text("shop.no_facts"), ctx.text("shop.no_reports")
    elif isinstance(question, str) and not prompt_contains(request, question):
        text, note = ctx.text("shop.which_question"), ctx.text("shop.no_question")
    else:
        text, note = "\n".join([*lines, *closing(ctx)]), None
    return prose(request, text, note, key="answer")


def plan(request: ModelRequest, ctx: Context[Shop]) -> ModelReply | None:
    """A router's prompt names the key `intent`; a planner's names the three keys of a plan."""
    labels = {kind: ctx.text(f"shop.{kind}") for kind in KINDS}
    user_message = find_user_message(request, ctx.input, "question", labels.values())
    told = instructions(request, user_message.text if user_message else "")
    routes = not missing_names(told, ["intent"]) and bool(missing_names(told, ["tasks"]))
    keys_left_out, types_left_out = (
        [] if routes else missing_names(told, KEYS),
        missing_names(told, labels.values()),
    )
    if (
        len(keys_left_out) == len(KEYS)
        and not ctx.input
        and not (user_message and answerable(user_message.text, ctx))
    ):
        return None
    left_out = ", ".join(keys_left_out + types_left_out)
    lacks = ctx.text("shop.unnamed", names=left_out) if left_out else None
    if user_message is None:
        why = f"{ctx.text('shop.no_question')} {lacks or ''}".strip()
        return prose(request, ctx.text("shop.which_question"), why)
    tasks, note = tasks_in(user_message, ctx)
    if keys_left_out:
        steps = "\n".join(f"- {task.instruction}" for task in tasks)
        return prose(request, ctx.text("shop.loose_plan", steps=steps), lacks)

    def named(kind: Kind) -> str:
        return _OWN_NAMES[kind] if labels[kind] in types_left_out else labels[kind]

    value: dict[str, Any] = (
        {"intent": named(tasks[-1].type if tasks else "policy")}
        if routes
        else {"tasks": [{"type": named(task.type), "instruction": task.instruction} for task in tasks]}
    )
    return structured(request, value, lacks or note)
