"""How the offline models act as a supervisor: call a tool for each task, then report what came back."""

from itertools import takewhile
from typing import Any

from labkit.base.files import json_or_text
from labkit.schema.model import Called, Function, ModelReply, ModelRequest, calling
from labkit.standin.declining import has_declined
from labkit.standin.prompts import data_in, find_user_message
from labkit.standin.schemas import fit, text_fields
from labkit.standin.shapes import prose
from labkit.world import Context
from labkit.worlds.helpdesk.data import Helpdesk
from labkit.worlds.helpdesk.script import Task, script_of, tasks_in

TOOLS = {"it": "Ask_IT_agent", "meeting": "Ask_meeting_agent"}

_FROM_THE_BODY = ("user", "title", "notes")


def supervise(request: ModelRequest, ctx: Context[Helpdesk]) -> ModelReply | None:
    offered = {tool.function.name: tool.function for tool in request.tools or []}
    if not offered or (
        request.output_tool and "tasks" in (request.output_tool.parameters or {}).get("properties", {})
    ):
        return None
    absent = [name for name in TOOLS.values() if name not in offered]
    lacks = ctx.text("helpdesk.no_tools", names=", ".join(absent)) if absent else None
    user_message = find_user_message(request, ctx.input, "message")
    if user_message is None:
        return prose(
            request,
            ctx.text("helpdesk.which_request"),
            ctx.text("helpdesk.no_message"),
        )
    if len(absent) == len(TOOLS):
        return prose(request, ctx.text("helpdesk.own_advice"), lacks)

    extra = {name: tool.description or "" for name, tool in offered.items() if name not in TOOLS.values()}
    tasks, note = tasks_in(user_message, ctx, extra)
    delegated = [
        (task, offered[name]) for task in tasks if (name := TOOLS.get(task.type, task.type)) in offered
    ]
    results = [
        result
        for call, result in request.exchanges()
        if call.name in offered and isinstance(json_or_text(call.arguments), dict)
    ]
    if (waiting := delegated[len(results) :]) and request.functions:
        # One agent a turn, and all its neighbouring tasks at once: a loop must cope with both.
        batch = list(takewhile(lambda pair: pair[1] is waiting[0][1], waiting))
        batch = batch[:1] if request.parallel_tool_calls is False else batch
        return ModelReply(calls=tuple(_call(task, tool) for task, tool in batch), note=lacks or note)

    lines = [_report(data_in(result), ctx) for result in results[: len(delegated)]]
    lines += [task.text for task in tasks if has_declined(task.text)]
    # Whether the prompt says so is a matter of prose, which only a real model can judge.
    if len(delegated) < len(tasks):
        lines.append(ctx.text("helpdesk.passed_on"))
    if user_message.is_request and (closing := script_of(ctx).closing):
        lines.append(closing)
    return prose(request, "\n".join(lines), lacks or note)


def _call(task: Task, tool: Function) -> Called:
    fields = text_fields(tool.parameters)
    own = next((field for field in fields if field not in _FROM_THE_BODY), None)
    # Asked for what only the request's body knows, a model makes something up.
    guessed = {field: "unknown" for field in fields if field in _FROM_THE_BODY}
    arguments = guessed | ({own: task.text} if own else {})
    if tool.strict:
        return calling(tool.name, fit(arguments | task.arguments, tool.parameters))
    return calling(tool.name, fit(arguments, tool.parameters) | task.arguments)


def _report(result: Any, ctx: Context[Helpdesk]) -> str:
    """The facts in one tool result, and no others."""
    if isinstance(result, dict) and "error" in result:
        failed = ctx.text("helpdesk.tool_failed", error=result["error"])
        return f"{failed} {ctx.text('helpdesk.passed_on')}"
    if isinstance(result, dict) and result.keys() & {"answer", "summary", "actions"}:
        actions = result.get("actions") if "answer" not in result else None
        parts = [result.get("answer") or result.get("summary") or "", *(actions or [])]
        return "\n".join(_plain(part) for part in parts if part)
    return _plain(result)


def _plain(value: Any) -> str:
    if isinstance(value, dict):
        return "- " + ", ".join(_plain(item).removeprefix("- ") for item in value.values())
    return "\n".join(map(_plain, value)) if isinstance(value, list) else str(value)
