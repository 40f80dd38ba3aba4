"""One adapter for each wire format. Behind them, every model sees a `ModelRequest` and gives a `ModelReply`."""

import re
from collections.abc import Iterator
from typing import Any, Protocol

from labkit.base.files import to_json
from labkit.schema.model import ModelReply, ModelRequest


class Stream(Protocol):
    """The server-sent events of one reply."""

    def piece(self, piece: dict[str, str]) -> Iterator[str]:
        """For what a real model has just said."""

    def end(self, whole: dict[str, Any]) -> Iterator[str]:
        """For the rendered reply, less what has gone out in pieces."""

    def fail(self, error: dict[str, Any]) -> Iterator[str]:
        """For a failure that came after the status had been sent."""


class Adapter(Protocol):
    def parse(self, body: Any, stand_in: bool) -> ModelRequest:
        """Raises `InvalidRequest`. A stand-in also refuses what OpenAI would; a live server judges for itself."""

    def render(self, request: ModelRequest, reply: ModelReply, model: str) -> dict[str, Any]: ...

    def stream(self, request: ModelRequest, model: str) -> Stream: ...


def event(data: Any, name: str | None = None) -> str:
    return f"event: {name}\n" * bool(name) + f"data: {data if isinstance(data, str) else to_json(data)}\n\n"


def deltas(text: str, sent: str = "") -> list[str]:
    """What has not been sent of a whole text, in pieces of the size that a model streams."""
    return re.findall(r".{1,24}", text[len(sent) :], re.DOTALL) if text.startswith(sent) else []
