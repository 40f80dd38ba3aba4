"""The wire format of Chat Completions."""

import secrets
import time
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from labkit.schema.model import TEXT_FIELDS, ModelReply, ModelRequest, parse_chat
from labkit.schema.responses import ITEM_ADDED, ITEM_DONE
from labkit.schema.tokens import total_tokens, usage_of
from labkit.server.adapters import deltas, event
from labkit.standin import openai_rules


class ChatCompletions:
    def parse(self, body: Any, stand_in: bool) -> ModelRequest:
        request = parse_chat(body)
        if stand_in:
            openai_rules.check(request)
        return request

    def render(self, request: ModelRequest, reply: ModelReply, model: str) -> dict[str, Any]:
        passed = reply.passed
        message = {"role": "assistant", "content": reply.content} | passed.message | reply.extras
        calls = [
            {"type": "function", "function": call.model_dump(), **envelope}
            for call, envelope in zip(reply.calls, reply.envelopes, strict=True)
        ]
        choice = {"index": 0, "message": message | ({"tool_calls": calls} if calls else {})}
        prompt, said = usage_of(request, reply)
        total = total_tokens(request, reply)
        return {
            **_heading(model),
            **passed.reply,
            "object": "chat.completion",
            "choices": [choice | {"finish_reason": reply.finish_reason, **passed.choice}],
            "usage": passed.usage
            | {"prompt_tokens": prompt, "completion_tokens": said, "total_tokens": total},
        }

    def stream(self, request: ModelRequest, model: str) -> "Chunks":
        return Chunks(model, bool((request.stream_options or {}).get("include_usage")))


CHAT_COMPLETIONS = ChatCompletions()


class Chunks:
    def __init__(self, model: str, with_usage: bool) -> None:
        self._head = _heading(model) | {"object": "chat.completion.chunk"}
        self._with_usage = with_usage
        self._sent: defaultdict[str, str] = defaultdict(str)

    def piece(self, piece: dict[str, str]) -> Iterator[str]:
        # A recording that was made through Responses also has that API's items.
        if delta := _without(piece, ITEM_ADDED, ITEM_DONE):
            if not self._sent:
                yield self._chunk({"role": "assistant", "content": ""})
            for name, text in delta.items():
                self._sent[name] += text
            yield self._chunk(delta)

    def end(self, whole: dict[str, Any]) -> Iterator[str]:
        choice = whole["choices"][0]
        message = choice["message"]
        if not self._sent:
            yield self._chunk({"role": "assistant", "content": None if message["content"] is None else ""})
        texts = [
            name for name, text in message.items() if name in TEXT_FIELDS and text and isinstance(text, str)
        ]
        for name in texts:
            yield from (self._chunk({name: delta}) for delta in deltas(message[name], self._sent[name]))
        for index, call in enumerate(message.get("tool_calls", [])):
            opening = call | {"index": index, "function": call["function"] | {"arguments": ""}}
            yield self._chunk({"tool_calls": [opening]})
            for delta in deltas(call["function"]["arguments"]):
                yield self._chunk({"tool_calls": [{"index": index, "function": {"arguments": delta}}]})
        if passed := _without(message, "role", "content", "tool_calls", *texts):
            yield self._chunk(passed)
        head = _without(whole, "choices", "usage") | self._head
        yield event(head | {"choices": [_without(choice, "message") | {"delta": {}}]})
        if self._with_usage:
            yield event(head | {"choices": [], "usage": whole["usage"]})
        yield event("[DONE]")

    def fail(self, error: dict[str, Any]) -> Iterator[str]:
        yield event({"error": error})

    def _chunk(self, delta: dict[str, Any]) -> str:
        return event(self._head | {"choices": [{"index": 0, "delta": delta, "finish_reason": None}]})


def _heading(model: str) -> dict[str, Any]:
    return {"id": f"chatcmpl-{secrets.token_hex(8)}", "created": int(time.time()), "model": model}


def _without(fields: dict[str, Any], *names: str) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if name not in names}
