"""How a request is read: as the case's script says, or else by the practice model's rules."""

from collections.abc import Mapping
from typing import Any

from labkit.base.validation import Strict
from labkit.standin.declining import declined
from labkit.standin.prompts import UserMessage
from labkit.world import Context
from labkit.worlds.helpdesk.data import Helpdesk
from labkit.worlds.helpdesk.language import read_tasks

TYPES = ("it", "meeting", "other")


class Task(Strict):
    type: str
    text: str
    # Tool arguments that the model makes up for this task, asked for or not.
    arguments: dict[str, Any] = {}


class Action(Strict):
    owner: str | None = None
    task: str
    due: str | None = None


class Script(Strict):
    tasks: list[Task] | None = None
    actions: list[Action] | None = None
    closing: str | None = None  # a supervisor's last words, which no agent's result has


def script_of(ctx: Context[Helpdesk]) -> Script:
    return Script.model_validate(ctx.script or {})


def tasks_in(
    user_message: UserMessage, ctx: Context[Helpdesk], extra: Mapping[str, str]
) -> tuple[list[Task], str | None]:
    """The tasks, and a note for the trace when there is something to know about them."""
    scripted = script_of(ctx).tasks
    if user_message.is_request and scripted is not None:
        return scripted, None
    read = read_tasks(user_message.text, extra)
    note = ctx.text("helpdesk.other_message") if not user_message.is_request and ctx.input else None
    if not note and not all(task.followed for task in read):
        note = ctx.text("helpdesk.not_followed")
    texts = [task.text if task.followed else not_followed(task.text, ctx) for task in read]
    return [Task(type=task.type, text=text) for task, text in zip(read, texts, strict=True)], note


def not_followed(text: str, ctx: Context[Helpdesk]) -> str:
    return declined(ctx.lang, text, ctx.text("helpdesk.plain_wording"))
