"""How a request is read: as the case's script says, or else by the practice model's rules."""

from collections.abc import Mapping
from typing import Any

from labkit.editions import say
from labkit.formats import Strict
from labkit.language import read_tasks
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
    note = None
    if not heard.is_request and scene.request:
        note = say("helpdesk.other_message", scene.lang)
    elif unknown := [task.text for task in read if not task.known]:
        note = say("helpdesk.unknown_wording", scene.lang, text=" / ".join(unknown)[:200])
    return [Task(type=task.type, text=task.text) for task in read], note
