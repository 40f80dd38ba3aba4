"""How the offline models act in a ReAct loop: ask one worker, read its report, then decide what is next."""

from collections.abc import Iterator

from labkit.editions import Lang, say
from labkit.files import json_or_text
from labkit.models.chat import Answer, Called, Chat, Function, calling
from labkit.models.prompts import hear
from labkit.models.schemas import fit, text_fields
from labkit.models.shapes import prose
from labkit.server.scene import Scene
from labkit.worlds.shop.reading import Task, tasks_in
from labkit.worlds.shop.statements import retold, state, statements

TOOLS = {"order": "Ask_order_agent", "policy": "Ask_policy_agent"}

_NOT_THE_QUESTION = ("customer", "context", "thought", "reason")


def react(chat: Chat, scene: Scene) -> Answer | None:
    offered = {tool.function.name: tool.function for tool in chat.tools or []}
    absent = [name for name in TOOLS.values() if name not in offered]
    if not offered or (chat.form and len(absent) == len(TOOLS)):
        return None
    lacks = say("shop.no_tools", scene.lang, names=", ".join(absent)) if absent else None
    heard = hear(chat, scene.request, "question")
    if heard is None:
        return prose(chat, say("shop.which_question", scene.lang), say("shop.no_question", scene.lang))
    tasks, note = tasks_in(heard, scene)
    results = [
        result
        for call, result in chat.exchanges()
        if call.name in offered and isinstance(json_or_text(call.arguments), dict)
    ]
    steps = list(_steps([task for task in tasks if TOOLS[task.type] in offered], results, scene.lang))
    if len(steps) > len(results) and chat.functions:
        step = steps[len(results)]
        return Answer(
            calls=(_call(step, offered[TOOLS[step.type]], results, scene.lang),), note=lacks or note
        )
    lines = retold("\n".join(results), scene.lang)
    lines += [
        state("unknown", scene.lang, rest=step.instruction)
        for at, step in enumerate(steps)
        if at >= len(results) or not statements(results[at], scene.lang)
    ]
    nothing = say("shop.no_facts" if tasks else "models.unknown_call", scene.lang)
    return prose(chat, "\n".join(lines) or nothing, lacks or note)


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
                        task.model_copy(update={"instruction": say("shop.ask_stock", lang, name=name)})
                    )


def _call(step: Task, tool: Function, results: list[str], lang: Lang) -> Called:
    fields = text_fields(tool.parameters)
    own = next((field for field in fields if field not in _NOT_THE_QUESTION), None)
    # Which rule applies depends on the tier and on the order's status, so the model passes those on.
    facts = [one.text for one in statements("\n".join(results), lang) if one.kind in ("member", "order")]
    asked = step.instruction
    if step.type == "policy" and facts:
        asked = " ".join([asked if asked.endswith((".", "?", "!")) else f"{asked}.", *facts])
    arguments = ({own: asked} if own else {}) | ({"customer": "unknown"} if "customer" in fields else {})
    fitted = fit(arguments | step.arguments, tool.parameters)
    return calling(tool.name, fitted if tool.strict else fitted | step.arguments)
