"""How a model misbehaves over a plan."""

from typing import Any

from labkit.schema.model import ModelReply, ModelRequest
from labkit.standin.faults import in_json
from labkit.standin.schemas import choices
from labkit.world import Context
from labkit.world.definition import WorldFault
from labkit.worlds.shop.store import Shop


def _messy_plan(request: ModelRequest, answer: ModelReply, ctx: Context[Shop]) -> ModelReply:
    """A rule first, a task for no worker, a repeat some way on, and one instruction for both workers."""
    order, policy = ctx.text("shop.order"), ctx.text("shop.policy")
    question = ctx.input.get("question", "") if isinstance(ctx.input, dict) else ""
    # A schema that lists the types rules another out on a real model too.
    unknown = [] if any(choices(request.output_schema, "type")) else [("general_inquiry", 2)]
    tasks = [(policy, 1), *unknown, (order, 3), (policy, 1), (order, 1)]

    def changed(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: changed(part) for key, part in value.items()}
        if isinstance(value, list) and value and isinstance(value[0], dict) and "instruction" in value[0]:
            return [
                value[0] | {"type": kind, "instruction": f"({number}) {question}"} for kind, number in tasks
            ]
        return value

    return in_json(changed)(request, answer)


FAULTS: dict[str, WorldFault] = {"messy-plan": _messy_plan}
