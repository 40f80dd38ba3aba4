"""An answer in the wire format of Chat Completions, whole or streamed."""

import re
import secrets
import time
from collections.abc import Iterator
from typing import Any

from labkit.files import to_json
from labkit.models.chat import Answer, Chat


def usage_of(chat: Chat, answer: Answer) -> tuple[int, int]:
    if answer.usage:
        return answer.usage
    tools = to_json([tool.model_dump(exclude_none=True) for tool in chat.tools]) if chat.tools else ""
    said = (answer.content or "") + "".join(call.name + call.arguments for call in answer.calls)
    return _estimate(chat.text + tools), _estimate(said)


def _estimate(text: str) -> int:
    # About four bytes of UTF-8 to a token, in English and in Korean.
    return len(text.encode("utf-8", "replace")) // 4 + 1


def completion(chat: Chat, answer: Answer, model: str) -> dict[str, Any]:
    message: dict[str, Any] = {"role": "assistant", "content": answer.content}
    if answer.calls:
        message["tool_calls"] = [
            {"id": f"call_{secrets.token_hex(6)}", "type": "function", "function": call.model_dump()}
            for call in answer.calls
        ]
    finish = "length" if answer.truncated else "tool_calls" if answer.calls else "stop"
    prompt, said = usage_of(chat, answer)
    return {
        "id": f"chatcmpl-{secrets.token_hex(8)}",
        "object": "chat.completion",
        "created": int(time.time()),
        "model": model,
        "choices": [{"index": 0, "message": message, "finish_reason": finish}],
        "usage": {"prompt_tokens": prompt, "completion_tokens": said, "total_tokens": prompt + said},
    }


def chunks(whole: dict[str, Any], with_usage: bool) -> Iterator[dict[str, Any] | str]:
    head = {key: whole[key] for key in ("id", "created", "model")} | {"object": "chat.completion.chunk"}
    choice = whole["choices"][0]

    def chunk(delta: dict[str, Any], finish: str | None = None) -> dict[str, Any]:
        return head | {"choices": [{"index": 0, "delta": delta, "finish_reason": finish}]}

    content = choice["message"]["content"]
    yield chunk({"role": "assistant", "content": None if content is None else ""})
    for piece in _pieces(content or ""):
        yield chunk({"content": piece})
    for index, call in enumerate(choice["message"].get("tool_calls", [])):
        opening = call | {"index": index, "function": call["function"] | {"arguments": ""}}
        yield chunk({"tool_calls": [opening]})
        for piece in _pieces(call["function"]["arguments"]):
            yield chunk({"tool_calls": [{"index": index, "function": {"arguments": piece}}]})
    yield chunk({}, choice["finish_reason"])
    if with_usage:
        yield head | {"choices": [], "usage": whole["usage"]}
    yield "[DONE]"


def _pieces(text: str) -> list[str]:
    return re.findall(r".{1,24}", text, re.DOTALL)
