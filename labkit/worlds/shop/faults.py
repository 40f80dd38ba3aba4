"""How a model misbehaves over a plan."""

from typing import Any

from labkit.editions import say
from labkit.models.chat import Answer, Chat
from labkit.models.faults import in_json
from labkit.models.schemas import choices
from labkit.server.scene import Scene
from labkit.worlds import WorldFault


def _messy_plan(chat: Chat, answer: Answer, scene: Scene) -> Answer:
    """A rule first, a task for no worker, a repeat some way on, and one instruction for both workers."""
    order, policy = say("shop.order", scene.lang), say("shop.policy", scene.lang)
    question = scene.request.get("question", "") if isinstance(scene.request, dict) else ""
    # A schema that lists the types rules another out on a real model too.
    unknown = [] if any(choices(chat.shape, "type")) else [("general_inquiry", 2)]
    tasks = [(policy, 1), *unknown, (order, 3), (policy, 1), (order, 1)]

    def changed(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: changed(part) for key, part in value.items()}
        if isinstance(value, list) and value and isinstance(value[0], dict) and "instruction" in value[0]:
            return [
                value[0] | {"type": kind, "instruction": f"({number}) {question}"} for kind, number in tasks
            ]
        return value

    return in_json(changed)(chat, answer)


FAULTS: dict[str, WorldFault] = {"messy-plan": _messy_plan}
