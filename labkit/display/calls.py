"""A trace laid out for reading: each call under the one that made it, with what was said."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from labkit.base.files import to_json
from labkit.base.json_paths import resolve
from labkit.schema.results import Exchange
from labkit.schema.trace import Call

GIST = 80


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
    return max(0.0001, exchange.seconds, *map(_end, exchange.trace or []))


def lasted(call: Call, until: float) -> float:
    return until - call.start if call.seconds is None else call.seconds


class Gaps(NamedTuple):
    """The stretches of a request in which no call was under way, as (start, seconds)."""

    stretches: list[tuple[float, float]]
    owner: str  # "own", or "kit" when the request went straight to one of the kit's agents

    @property
    def seconds(self) -> float:
        return sum(seconds for _, seconds in self.stretches)


def gaps(exchange: Exchange) -> Gaps:
    stretches, until, covered = [], span(exchange), 0.0
    for call in sorted(exchange.trace or [], key=lambda call: call.start):
        if call.start > covered:
            stretches.append((covered, call.start - covered))
        covered = max(covered, call.start + lasted(call, until))
    if until > covered:
        stretches.append((covered, until - covered))
    first = [(call.kind, call.name) for call in (exchange.trace or [])[:1]]
    return Gaps(stretches, "kit" if first == [("agent", exchange.webhook)] else "own")


def longest_chain(trace: list[Call]) -> list[Call]:
    """The code's own calls that decided its time: the last to end, the last to end before that began, and so on."""
    chain: list[Call] = []
    for call in sorted((call for call in trace if call.parent is None), key=_end, reverse=True):
        if not chain or _end(call) <= chain[0].start:
            chain.insert(0, call)
    return chain


def _end(call: Call) -> float:
    return call.start + (call.seconds or 0)


def rpc_method(call: Call) -> str:
    """The method of a JSON-RPC call, as MCP and A2A make them; else nothing."""
    method = resolve(call.request, "method") if resolve(call.request, "jsonrpc") else None
    return method if isinstance(method, str) else ""


def gist(call: Call) -> str:
    """A few words that tell a call from its neighbours: the tools that a model chose, or what was asked."""
    if call.kind == "model":
        tools = resolve(call.response, "choices.0.message.tool_calls.*.function.name")
        text = f"→ {', '.join(map(str, tools))}" if tools else ""
    elif method := rpc_method(call):
        text = f"{method} {resolve(call.request, 'params.name') or ''}"
    else:
        values = call.request.values() if isinstance(call.request, dict) else [call.request]
        text = next((value for value in values if value and isinstance(value, str)), "")
    return " ".join(text[:GIST].split()) + "…" * (len(text) > GIST)


def prompt_of(call: Call, most: int) -> list[tuple[str, str]] | None:
    """A model call's messages as (role, text), if it has any. Of too many, the first and the latest."""
    messages = resolve(call.request, "messages") if call.kind == "model" else None
    if not isinstance(messages, list):
        return None
    tools = [str(name) for name in resolve(call.request, "tools.*.function.name") or []]
    said = [(str(resolve(message, "role")), _said(message)) for message in messages]
    if len(said) > most:
        said[1 : 1 - most] = [(f"… (+{len(said) - most:,})", "")]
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
