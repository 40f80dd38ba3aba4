"""How a model misbehaves over a plan."""

from typing import Any

from labkit.schema.model import ModelReply, ModelRequest
from labkit.server.context import Scene
from labkit.server.model_faults import in_json
from labkit.standin.schemas import choices
from labkit.worlds import WorldFault
from labkit.worlds.shop import i18n


def _messy_plan(chat: ModelRequest, answer: ModelReply, scene: Scene) -> ModelReply:
    """A rule first, a task for no worker, a repeat some way on, and one instruction for both workers."""
    order, policy = i18n.text("shop.order", scene.lang), i18n.text("shop.policy", scene.lang)
    question = scene.request.get("question", "") if isinstance(scene.request, dict) else ""
    # A schema that lists the types rules another out on a real model too.
    unknown = [] if any(choices(chat.output_schema, "type")) else [("general_inquiry", 2)]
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
