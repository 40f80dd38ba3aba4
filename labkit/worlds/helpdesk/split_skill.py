"""How the offline models answer a prompt that asks for a request to be split into tasks."""

import re
from typing import Any

from labkit.schema.model import ModelReply, ModelRequest
from labkit.standin.prompts import find_user_message, instructions, missing_names
from labkit.standin.schemas import choices
from labkit.standin.shapes import prose, structured
from labkit.world import Context
from labkit.worlds.helpdesk.data import Helpdesk
from labkit.worlds.helpdesk.script import TYPES, tasks_in

KEYS = ("tasks", "type", "text")

# What a model calls the types when nobody has told it their names.
_OWN_NAMES = {"it": "technical_support", "meeting": "documentation", "other": "general_inquiry"}
# A type as prompts introduce one: "- hr: leave and pay", "hr (leave and pay)", "hr = ...".
_DEFINITION = re.compile(
    r"""(?:^|(?<=[,;|/.)]))[ \t]*(?:[-*•]|\d[.)]|and |or )?[ \t]*["'`*]*([a-z][a-z_-]{1,24})["'`*]*[ \t]*"""
    r"(?:\(([^()\n]{2,200})\)|(?::|=|–|—|- )[ \t]*([^\n;|{\[]{2,200}))",
    re.MULTILINE,
)
_NOT_TYPES = {*KEYS, "task", "types", "example", "format", "output", "input", "message", "request", "json"}


def split(request: ModelRequest, ctx: Context[Helpdesk]) -> ModelReply | None:
    user_message = find_user_message(request, ctx.input, "message", (*KEYS[1:], *TYPES[1:]))
    told = instructions(request, user_message.text if user_message else "")
    keys_left_out, types_left_out = missing_names(told, KEYS), missing_names(told, TYPES)
    is_split_request = isinstance(ctx.input, dict) and "message" in ctx.input
    if (
        len(keys_left_out) + len(types_left_out) > 4
        and not is_split_request
        and not re.search("split|나[눠누]", told, re.I)
    ):
        return None
    if keys_left_out == ["tasks"] and not request.wants_json:
        keys_left_out = []  # a bare list needs no key
    left_out = ", ".join(keys_left_out + types_left_out)
    lacks = ctx.text("helpdesk.unnamed", names=left_out) if left_out else None
    if user_message is None:
        is_blank = is_split_request and not str(ctx.input["message"]).strip()
        absent = ctx.text("helpdesk.blank_message" if is_blank else "helpdesk.no_message")
        why = " ".join(filter(None, [absent, lacks]))
        return prose(request, ctx.text("helpdesk.which_request"), why)
    tasks, note = tasks_in(user_message, ctx, _extra_types(request, told))
    if keys_left_out:
        listed = "\n".join(f"{number}. {task.text}" for number, task in enumerate(tasks, 1))
        return prose(request, ctx.text("helpdesk.loose_list", tasks=listed), lacks)
    items: list[Any] = [
        {"type": _OWN_NAMES[task.type] if task.type in types_left_out else task.type, "text": task.text}
        for task in tasks
    ]
    return structured(request, {"tasks": items}, lacks or note)


def _extra_types(request: ModelRequest, told: str) -> dict[str, str]:
    """The types that a student added to the three, each with its description."""
    described = {match[1]: match[2] or match[3] for match in _DEFINITION.finditer(told)}
    names = list(choices(request.output_schema, "type")) or [
        name for name in described if name not in _NOT_TYPES
    ]
    return {name: described.get(name, "") for name in names if name not in TYPES}
