"""A trace laid out for reading: each call under the one that made it, with what was said."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from labkit.cases.match import resolve
from labkit.cases.report import Exchange
from labkit.files import to_json
from labkit.server.trace import Call


class Row(NamedTuple):
    call: Call
    depth: int


def nested(trace: list[Call], parent: int | None = None, depth: int = 0) -> Iterator[Row]:
    for call in trace:
        if call.parent == parent:
            yield Row(call, depth)
            yield from nested(trace, call.id, depth + 1)


def failed(call: Call) -> bool:
    return call.seconds is not None and (call.status is None or call.status >= 400)


def span(exchange: Exchange) -> float:
    """How long a timeline must be to hold the request and all of its calls."""
    return max(0.0001, exchange.seconds, *(call.start + (call.seconds or 0) for call in exchange.trace or []))


def lasted(call: Call, until: float) -> float:
    return until - call.start if call.seconds is None else call.seconds


def prompt_of(call: Call) -> list[tuple[str, str]] | None:
    """A model call's messages as (role, text), if it has any."""
    messages = resolve(call.request, "messages") if call.kind == "model" else None
    if not isinstance(messages, list):
        return None
    tools = [str(name) for name in resolve(call.request, "tools.*.function.name") or []]
    said = [(str(resolve(message, "role")), _said(message)) for message in messages]
    return [*said, ("tools", ", ".join(tools))] if tools else said


def reply_of(call: Call) -> str | None:
    message = resolve(call.response, "choices.0.message") if call.kind == "model" else None
    return None if message is None else _said(message)


def _said(message: Any) -> str:
    content = resolve(message, "content")
    calls = resolve(message, "tool_calls.*.function") or []
    lines = [f"→ {resolve(call, 'name')}({resolve(call, 'arguments')})" for call in calls]
    if content or not lines:
        lines.insert(0, content if isinstance(content, str) else to_json(content))
    return "\n".join(lines)
