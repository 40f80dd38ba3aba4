"""What every model does, whichever API its caller spoke."""

from typing import Any, Protocol

from labkit.base.budget import Limit
from labkit.schema.model import Emit, ModelReply, ModelRequest
from labkit.world.context import Context


class Model(Protocol):
    name: str
    stand_in: bool  # true for the rule-based models, which must always be labelled so
    limit: Limit  # for one request

    async def generate(
        self, request: ModelRequest, ctx: Context[Any], /, emit: Emit | None = None
    ) -> ModelReply:
        """A real model gives `emit` its text as it comes."""
