"""An answer in the wire format of Chat Completions, whole or streamed."""

import re
import secrets
import time
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from labkit.base import i18n
from labkit.base.files import to_json
from labkit.base.i18n import Lang
from labkit.schema.model import Called, ModelReply, ModelRequest

BYTES_PER_TOKEN = 4  # of UTF-8, roughly, in English and in Korean


def usage_of(chat: ModelRequest, answer: ModelReply) -> tuple[int, int]:
    if answer.usage:
        return answer.usage
    said = (answer.content or "") + "".join(call.name + call.arguments for call in answer.calls)
    return prompt_tokens(chat), _estimate(said + "".join(answer.extras.values()))


def prompt_tokens(chat: ModelRequest) -> int:
    tools = to_json([tool.model_dump(exclude_none=True) for tool in chat.tools]) if chat.tools else ""
    return _estimate(chat.text + tools)


def _estimate(text: str) -> int:
    return _size(text) // BYTES_PER_TOKEN + 1


def _size(text: str) -> int:
    return len(text.encode("utf-8", "replace"))


def within_limit(chat: ModelRequest, answer: ModelReply, lang: Lang) -> ModelReply:
    """A stand-in's answer, cut where a real model would run out of the tokens that the request allows."""
    options = chat.model_extra or {}
    most = options.get("max_completion_tokens") or options.get("max_tokens")
    prompt, said = usage_of(chat, answer)
    if most is None or said <= most:
        return answer
    room = most * BYTES_PER_TOKEN - 1

    def cut(text: str) -> str:
        nonlocal room
        kept = text.encode("utf-8", "replace")[: max(room, 0)].decode("utf-8", "ignore")
        room -= _size(text)
        return kept

    content = answer.content and cut(answer.content)
    calls = tuple(
        Called(name=call.name, arguments=cut(call.arguments))
        for call in answer.calls
        if cut(call.name) == call.name
    )
    return replace(
        answer,
        content=content if calls else content or "",
        calls=calls,
        truncated=True,
        usage=(prompt, most),
        note=i18n.text("refusals.cut_short", lang, most=most),
    )


def completion(chat: ModelRequest, answer: ModelReply, model: str) -> dict[str, Any]:
    message: dict[str, Any] = {"role": "assistant", "content": answer.content, **answer.extras}
    if answer.calls:
        message["tool_calls"] = [
            {"id": f"call_{secrets.token_hex(6)}", "type": "function", "function": call.model_dump()}
            for call in answer.calls
        ]
        for call, envelope in zip(message["tool_calls"], answer.envelopes, strict=False):
            call.update(envelope)
    finish = "length" if answer.truncated else "tool_calls" if answer.calls else "stop"
    prompt, said = usage_of(chat, answer)
    return {
        **heading(model),
        "object": "chat.completion",
        "choices": [{"index": 0, "message": message, "finish_reason": finish}],
        "usage": {"prompt_tokens": prompt, "completion_tokens": said, "total_tokens": prompt + said},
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
        if name != "role" and isinstance(text, str):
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
    yield chunk(head, {}, choice["finish_reason"])
    if with_usage:
        yield chunk(head, {}) | {"choices": [], "usage": whole["usage"]}
    yield "[DONE]"


def _pieces(text: str) -> list[str]:
    return re.findall(r".{1,24}", text, re.DOTALL)
