"""The loop inside an agent: ask the model, run the tools that it picks, ask again."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Any

from labkit.base.files import json_or_text, to_json
from labkit.schema.trace import Call
from labkit.world.functions import Function
from labkit.world.replies import Refused

MAX_STEPS = 5


@dataclass(frozen=True)
class Answer:
    text: str  # the model's last words; none if it never stopped calling tools
    tools_used: list[str]
    calls: list[Call]  # each tool call, with its `request`, `status` and `response`


async def run_tools(
    messages: list[Any],
    tools: Sequence[Function],
    ask: Callable[[dict[str, Any]], Awaitable[dict[str, Any]]],
    run: Callable[[Function, dict[str, Any]], Awaitable[Call]],
) -> Answer:
    """`ask` gives the model's next message, and `run` makes one tool call."""
    by_name = {tool.name: tool for tool in tools}
    declared = {"tools": [tool.declaration() for tool in tools]} if tools else {}
    made: list[tuple[str, Call]] = []
    text = ""
    for _ in range(MAX_STEPS):
        message = await ask({"messages": list(messages), **declared})
        if not message.get("tool_calls"):
            text = message["content"] or ""
            break
        messages.append(message)
        for wanted in message["tool_calls"]:
            name = wanted["function"]["name"]
            try:
                if name not in by_name:
                    raise Refused(404, f"no such tool; use {', '.join(by_name)}")
                arguments = _arguments(by_name[name], json_or_text(wanted["function"]["arguments"]))
            except Refused as refused:
                result = refused.reply.body
            else:
                made.append((name, await run(by_name[name], arguments)))
                result = made[-1][1].response
            messages.append({"role": "tool", "tool_call_id": wanted["id"], "content": to_json(result)})
    return Answer(text, list(dict.fromkeys(name for name, _ in made)), [call for _, call in made])


def _arguments(tool: Function, given: Any) -> dict[str, Any]:
    types = tool.signature.types
    if not isinstance(given, dict) or not given.keys() >= set(tool.signature.required):
        raise Refused(400, f"give a JSON object with {', '.join(types)}")
    # A model often writes an id as a number.
    return {
        name: str(value) if types[name] is str else value for name, value in given.items() if name in types
    }
