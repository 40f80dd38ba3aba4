"""How the offline models answer a prompt that asks for a request to be split into tasks."""

import re
from typing import Any

from labkit.editions import say
from labkit.models.chat import Answer, Chat
from labkit.models.prompts import hear, instructions, unnamed
from labkit.models.schemas import choices
from labkit.models.shapes import prose, structured
from labkit.server.scene import Scene
from labkit.worlds.helpdesk.reading import TYPES, tasks_in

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


def split(chat: Chat, scene: Scene) -> Answer | None:
    heard = hear(chat, scene.request, "message", (*KEYS[1:], *TYPES[1:]))
    told = instructions(chat, heard.text if heard else "")
    keys_left_out, types_left_out = unnamed(told, KEYS), unnamed(told, TYPES)
    is_split_request = isinstance(scene.request, dict) and "message" in scene.request
    if (
        len(keys_left_out) + len(types_left_out) > 4
        and not is_split_request
        and not re.search("split|나[눠누]", told, re.I)
    ):
        return None
    if keys_left_out == ["tasks"] and not chat.wants_json:
        keys_left_out = []  # a bare list needs no key
    left_out = ", ".join(keys_left_out + types_left_out)
    lacks = say("helpdesk.unnamed", scene.lang, names=left_out) if left_out else None
    if heard is None:
        is_blank = is_split_request and not str(scene.request["message"]).strip()
        absent = say("helpdesk.blank_message" if is_blank else "helpdesk.no_message", scene.lang)
        why = " ".join(filter(None, [absent, lacks]))
        return prose(chat, say("helpdesk.which_request", scene.lang), why)
    tasks, note = tasks_in(heard, scene, _extra_types(chat, told))
    if keys_left_out:
        listed = "\n".join(f"{number}. {task.text}" for number, task in enumerate(tasks, 1))
        return prose(chat, say("helpdesk.loose_list", scene.lang, tasks=listed), lacks)
    items: list[Any] = [
        {"type": _OWN_NAMES[task.type] if task.type in types_left_out else task.type, "text": task.text}
        for task in tasks
    ]
    return structured(chat, {"tasks": items}, lacks or note)


def _extra_types(chat: Chat, told: str) -> dict[str, str]:
    """The types that a student added to the three, each with its description."""
    described = {match[1]: match[2] or match[3] for match in _DEFINITION.finditer(told)}
    names = list(choices(chat.shape, "type")) or [name for name in described if name not in _NOT_TYPES]
    return {name: described.get(name, "") for name in names if name not in TYPES}
