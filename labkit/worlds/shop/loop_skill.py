"""How the offline models act in a ReAct loop: ask one worker, read its report, then decide what is next."""

from collections.abc import Iterator, Sequence
from typing import Any

from labkit.base.files import json_or_text
from labkit.base.i18n import Lang
from labkit.schema.model import Called, Function, ModelReply, ModelRequest, calling
from labkit.standin.prompts import find_user_message
from labkit.standin.schemas import fit, text_fields
from labkit.standin.shapes import prose
from labkit.world import Context
from labkit.worlds.shop import i18n
from labkit.worlds.shop.script import Task, closing, tasks_in
from labkit.worlds.shop.statements import retold, state, statements
from labkit.worlds.shop.store import Shop

TOOLS = {"order": "Ask_order_agent", "policy": "Ask_policy_agent"}


def react(request: ModelRequest, ctx: Context[Shop]) -> ModelReply | None:
    offered = {tool.function.name: tool.function for tool in request.tools or []}
    absent = [name for name in TOOLS.values() if name not in offered]
    if not offered or (request.output_tool and len(absent) == len(TOOLS)):
        return None
    lacks = ctx.text("shop.no_tools", names=", ".join(absent)) if absent else None
    user_message = find_user_message(request, ctx.input, "question")
    if user_message is None:
        return prose(request, ctx.text("shop.which_question"), ctx.text("shop.no_question"))
    tasks, note = tasks_in(user_message, ctx)
    return next_step(
        request, ctx, tasks, bool((ctx.script or {}).get("at_once")), lacks or note, closing(ctx)
    )


def next_step(
    request: ModelRequest,
    ctx: Context[Shop],
    tasks: list[Task],
    at_once: bool,
    note: str | None = None,
    last_lines: Sequence[str] = (),
) -> ModelReply:
    """The calls that are due, or else the answer."""
    offered = {tool.function.name: tool.function for tool in request.tools or []}
    results = [
        result
        for call, result in request.exchanges()
        if call.name in offered and isinstance(json_or_text(call.arguments), dict)
    ]
    steps = list(_steps([task for task in tasks if TOOLS[task.type] in offered], results, ctx.lang))
    if len(steps) > len(results) and request.functions:
        at_once = at_once and request.parallel_tool_calls is not False
        due = steps[len(results) :][: None if at_once else 1]
        calls = tuple(_call(step, offered[TOOLS[step.type]], results, ctx.lang) for step in due)
        return ModelReply(calls=calls, note=note)
    lines = retold("\n".join(results), ctx.lang)
    lines += [
        state("unknown", ctx.lang, rest=step.instruction)
        for at, step in enumerate(steps)
        if at >= len(results) or not statements(results[at], ctx.lang)
    ]
    nothing = ctx.text("shop.no_facts" if tasks else "models.unknown_call")
    return prose(request, "\n".join([*lines, *last_lines] if lines else [nothing]), note, key="answer")


def _steps(tasks: list[Task], results: list[str], lang: Lang) -> Iterator[Task]:
    """The steps that are known so far: the tasks, and after each whatever its results lead on to."""
    reports = iter(results)
    for task in tasks:
        waiting, seen = [task], set[str]()
        while waiting:
            yield waiting.pop(0)
            report = next(reports, "")
            found = statements(report, lang) if task.follow else []
            seen |= {one.values["name"] for one in found if one.kind == "product"}
            for name in (one.values["replacement"] for one in found if one.kind == "replaced"):
                if name not in seen:
                    seen.add(name)
                    waiting.append(
                        task.model_copy(
                            update={"instruction": i18n.text("shop.ask_search_products", lang, names=name)}
                        )
                    )


def _call(step: Task, tool: Function, results: list[str], lang: Lang) -> Called:
    # Which rule applies depends on the tier and on the order's status, so the model passes those on.
    facts = [one.text for one in statements("\n".join(results), lang) if one.kind in ("member", "order")]
    asked = step.instruction
    if step.type == "policy" and facts:
        asked = " ".join([asked if asked.endswith((".", "?", "!")) else f"{asked}.", *facts])
    return asking(tool, asked, step.arguments)


def asking(tool: Function, question: str, made_up: dict[str, Any]) -> Called:
    """Where no parameter has the contract's name, any of them may be the one that the code reads."""
    fields = text_fields(tool.parameters)
    arguments = dict.fromkeys(fields if fields and "question" not in fields else ["question"], question)
    if "customer" in fields:
        arguments["customer"] = "unknown"
    fitted = fit(arguments | made_up, tool.parameters)
    return calling(tool.name, fitted if tool.strict else fitted | made_up)
