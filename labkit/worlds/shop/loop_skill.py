"""How the offline models act in a ReAct loop: ask one worker, read its report, then decide what is next."""

from collections.abc import Iterator
from typing import Any

from labkit.base.files import json_or_text
from labkit.base.i18n import Lang
from labkit.schema.model import Called, Function, ModelReply, ModelRequest, calling
from labkit.server.context import Scene
from labkit.standin.prompts import find_user_message
from labkit.standin.schemas import fit, text_fields
from labkit.standin.shapes import prose
from labkit.worlds.shop import i18n
from labkit.worlds.shop.script import Task, closing, tasks_in
from labkit.worlds.shop.statements import retold, state, statements

TOOLS = {"order": "Ask_order_agent", "policy": "Ask_policy_agent"}


def react(chat: ModelRequest, scene: Scene) -> ModelReply | None:
    offered = {tool.function.name: tool.function for tool in chat.tools or []}
    absent = [name for name in TOOLS.values() if name not in offered]
    if not offered or (chat.output_tool and len(absent) == len(TOOLS)):
        return None
    lacks = i18n.text("shop.no_tools", scene.lang, names=", ".join(absent)) if absent else None
    heard = find_user_message(chat, scene.request, "question")
    if heard is None:
        return prose(
            chat, i18n.text("shop.which_question", scene.lang), i18n.text("shop.no_question", scene.lang)
        )
    tasks, note = tasks_in(heard, scene)
    results = [
        result
        for call, result in chat.exchanges()
        if call.name in offered and isinstance(json_or_text(call.arguments), dict)
    ]
    steps = list(_steps([task for task in tasks if TOOLS[task.type] in offered], results, scene.lang))
    if len(steps) > len(results) and chat.functions:
        at_once = (scene.script or {}).get("at_once") and chat.parallel_tool_calls is not False
        due = steps[len(results) :][: None if at_once else 1]
        calls = tuple(_call(step, offered[TOOLS[step.type]], results, scene.lang) for step in due)
        return ModelReply(calls=calls, note=lacks or note)
    lines = retold("\n".join(results), scene.lang)
    lines += [
        state("unknown", scene.lang, rest=step.instruction)
        for at, step in enumerate(steps)
        if at >= len(results) or not statements(results[at], scene.lang)
    ]
    nothing = i18n.text("shop.no_facts" if tasks else "models.unknown_call", scene.lang)
    return prose(
        chat, "\n".join([*lines, *closing(scene)] if lines else [nothing]), lacks or note, key="answer"
    )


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
