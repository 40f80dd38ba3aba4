"""How a request is read: as the case's script says, or else by the practice model's rules."""

from collections.abc import Mapping
from typing import Any

from labkit.editions import say
from labkit.formats import Strict
from labkit.language import read_tasks
from labkit.models.declining import declined
from labkit.models.prompts import Heard
from labkit.server.scene import Scene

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


class Reading(Strict):
    tasks: list[Task] | None = None
    actions: list[Action] | None = None
    closing: str | None = None  # a supervisor's last words, which no agent's result has


def script_of(scene: Scene) -> Reading:
    return Reading.model_validate(scene.script or {})


def tasks_in(heard: Heard, scene: Scene, extra: Mapping[str, str]) -> tuple[list[Task], str | None]:
    """The tasks, and a note for the trace when there is something to know about them."""
    scripted = script_of(scene).tasks
    if heard.is_request and scripted is not None:
        return scripted, None
    read = read_tasks(heard.text, extra)
    note = say("helpdesk.other_message", scene.lang) if not heard.is_request and scene.request else None
    if not note and not all(task.followed for task in read):
        note = say("helpdesk.not_followed", scene.lang)
    texts = [task.text if task.followed else not_followed(task.text, scene) for task in read]
    return [Task(type=task.type, text=text) for task, text in zip(read, texts, strict=True)], note


def not_followed(text: str, scene: Scene) -> str:
    return declined(scene.lang, text, say("helpdesk.plain_wording", scene.lang))
