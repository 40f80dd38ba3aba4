"""The offline stand-ins. With a case's script this is the scripted model, without one the practice model."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from labkit.base import budget
from labkit.schema.model import Emit, ModelError, ModelReply, ModelRequest
from labkit.schema.rules import Script
from labkit.schema.shape_choice import ShapeChoice
from labkit.standin.rules import follow
from labkit.standin.shapes import OpenReply, prose
from labkit.world import Context, mistakes
from labkit.world.registry import LoadedWorld


class StandInModel:
    name = "practice"
    stand_in = True
    limit = budget.OFFLINE

    def __init__(self) -> None:
        # Outside a case, an open shape is the one with which the latest check did best.
        self.shapes: dict[str, str] = {}

    async def generate(
        self, request: ModelRequest, ctx: Context[Any], emit: Emit | None = None
    ) -> ModelReply:
        choice = ctx.request.options.shapes or ShapeChoice(self.shapes)
        with reported(ctx.world):
            reply, is_guess = _reply(request, ctx), False
        while isinstance(reply, OpenReply):
            labels = list(reply.options)
            label = choice.pick(reply.name, labels)
            is_guess |= not (reply.first_is_shown and label == labels[0])
            reply = reply.options[label]
        if not is_guess:
            return reply
        return replace(reply, note=f"{reply.note or ''} {ctx.text('models.open_shape')}".strip())


@contextmanager
def reported(world: LoadedWorld) -> Iterator[None]:
    """A mistake in a world's skill or fault becomes the model's error, with its file and line."""
    try:
        yield
    except ModelError:
        raise
    except Exception as problem:
        raise ModelError(500, str(mistakes.raised(problem, world.source)), "labkit_world") from problem


def _reply(request: ModelRequest, ctx: Context[Any]) -> ModelReply:
    world = ctx.world.definition
    for skill in world.skills:
        if reply := skill(request, ctx):
            return reply
    if world.script is Script or world.rules:
        return follow(request, ctx)
    return prose(request, ctx.text("models.unknown_call"), ctx.text("models.unknown_call_note"))
