"""An answer in the wire format of Chat Completions, whole or streamed."""

import re
import secrets
import time
from collections.abc import Iterator
from typing import Any

from labkit.schema.model import TEXT_FIELDS, ModelReply, ModelRequest
from labkit.schema.tokens import total_tokens, usage_of


def completion(chat: ModelRequest, answer: ModelReply, model: str) -> dict[str, Any]:
    passed = answer.passed
    message: dict[str, Any] = (
        {"role": "assistant", "content": answer.content} | passed.message | answer.extras
    )
    if answer.calls:
        message["tool_calls"] = [
            {"id": f"call_{secrets.token_hex(6)}", "type": "function", "function": call.model_dump()}
            for call in answer.calls
        ]
        for call, envelope in zip(message["tool_calls"], answer.envelopes, strict=False):
            call.update(envelope)
    prompt, said = usage_of(chat, answer)
    counts = {"prompt_tokens": prompt, "completion_tokens": said, "total_tokens": total_tokens(chat, answer)}
    return {
        **heading(model),
        **passed.reply,
        "object": "chat.completion",
        "choices": [{"index": 0, "message": message, "finish_reason": answer.finish_reason, **passed.choice}],
        "usage": passed.usage | counts,
    }


def heading(model: str) -> dict[str, Any]:
    return {"id": f"chatcmpl-{secrets.token_hex(8)}", "created": int(time.time()), "model": model}


def chunk(head: dict[str, Any], delta: dict[str, Any], finish: str | None = None) -> dict[str, Any]:
    choice = {"index": 0, "delta": delta, "finish_reason": finish}
    return head | {"object": "chat.completion.chunk", "choices": [choice]}


def text_chunks(head: dict[str, Any], whole: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """How a stream begins, when the answer is already whole."""
    message = whole["choices"][0]["message"]
    yield chunk(head, {"role": "assistant", "content": None if message["content"] is None else ""})
    for name, text in message.items():
        if name in TEXT_FIELDS and isinstance(text, str):
            yield from (chunk(head, {name: piece}) for piece in _pieces(text))


def closing_chunks(
    head: dict[str, Any], whole: dict[str, Any], with_usage: bool
) -> Iterator[dict[str, Any] | str]:
    """The rest of a stream: the tool calls, each with an index of its own, and the end."""
    choice = whole["choices"][0]
    for index, call in enumerate(choice["message"].get("tool_calls", [])):
        opening = call | {"index": index, "function": call["function"] | {"arguments": ""}}
        yield chunk(head, {"tool_calls": [opening]})
        for piece in _pieces(call["function"]["arguments"]):
            yield chunk(head, {"tool_calls": [{"index": index, "function": {"arguments": piece}}]})
    streamed = [name for name in TEXT_FIELDS if isinstance(text := choice["message"].get(name), str) and text]
    if passed := _without(choice["message"], "role", "content", "tool_calls", *streamed):
        yield chunk(head, passed)
    head = _without(whole, "choices", "usage") | head
    last: dict[str, Any] = _without(choice, "message") | {"delta": {}}
    yield chunk(head, {}) | {"choices": [last]}
    if with_usage:
        yield chunk(head, {}) | {"choices": [], "usage": whole["usage"]}
    yield "[DONE]"


def _without(fields: dict[str, Any], *names: str) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if name not in names}


def _pieces(text: str) -> list[str]:
    return re.findall(r".{1,24}", text, re.DOTALL)
