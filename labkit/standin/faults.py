"""What a model fault is built from: the kit's own faults, and a world's."""

import json
import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from labkit.base.files import to_json
from labkit.schema.model import Called, ModelReply, ModelRequest
from labkit.standin.schemas import fit

Fault = Callable[[ModelRequest, ModelReply], ModelReply]

FENCE = re.compile(r"^\s*```\w*\s*|\s*```\s*$")


def with_payload(request: ModelRequest, answer: ModelReply, change: Callable[[str], str]) -> ModelReply:
    """Change the answer's text, or its arguments when a tool stands for structured output."""
    if answer.calls and request.output_tool:
        first, *rest = answer.calls
        return replace(answer, calls=(Called(name=first.name, arguments=change(first.arguments)), *rest))
    return answer if answer.content is None else replace(answer, content=change(answer.content))


def in_json(change: Callable[[Any], Any]) -> Fault:
    """A fault that changes the answer's JSON, as far as the requested schema lets it."""

    def fault(request: ModelRequest, answer: ModelReply) -> ModelReply:
        def changed(text: str) -> str:
            try:
                value = json.loads(FENCE.sub("", text))
            except ValueError:
                return text
            return to_json(fit(change(value), request.output_schema))

        return with_payload(request, answer, changed)

    return fault
