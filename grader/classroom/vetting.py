"""What a student may ask of the provider: only what has a known greatest cost, and reads nobody else's data.

Every list here says what is allowed. Providers keep adding options, and some of those pick another model,
lift the limit on an answer or open the account's files.
"""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from grader.classroom.budgets import Need
from grader.classroom.refusal import Refusal

CHAT, RESPONSES = "chat/completions", "responses"
MAX_CHOICES = 8
# What a chat template may add to a prompt, and its instructions for calling tools.
TEMPLATE_TOKENS, TOOL_TOKENS = 32, 256

_LIMITS = {CHAT: ("max_tokens", "max_completion_tokens"), RESPONSES: ("max_output_tokens",)}
_SHARED = {
    *("model", "stream", "stream_options", "temperature", "top_p", "top_logprobs", "tools", "tool_choice"),
    *("parallel_tool_calls", "metadata", "store", "user", "safety_identifier", "prompt_cache_key"),
}
_OPTIONS = {
    CHAT: {
        *(*_SHARED, "messages", "n", "response_format", "stop", "seed", "logprobs", "logit_bias"),
        *("frequency_penalty", "presence_penalty", "reasoning_effort", "verbosity", "functions"),
        *("function_call", "top_k", "min_p", "repeat_penalty", "repetition_penalty"),
    },
    RESPONSES: {
        *(*_SHARED, "input", "instructions", "text", "reasoning", "include", "truncation"),
        *("previous_response_id", "max_tool_calls"),
    },
}
# Frameworks spell out these defaults. They mean the same as leaving the option out.
_DEFAULTS: dict[str, tuple[Any, ...]] = {
    "service_tier": ("auto", "default"),
    "background": (False,),
    "modalities": (["text"],),
}
_TOOLS = ("function", "custom")
_ITEMS = (
    *("message", "function_call", "function_call_output", "custom_tool_call", "custom_tool_call_output"),
    *("reasoning", "item_reference"),
)
_PARTS = ("text", "refusal", "input_text", "output_text", "reasoning_text")


@dataclass(frozen=True)
class Call:
    api: str
    body: dict[str, Any]  # with the class's model, and no limit on the answer yet
    need: Need

    @property
    def wants_usage(self) -> bool:
        return bool(self.body.get("stream_options", {}).get("include_usage"))


def vet(api: str, sent: bytes, model: str, longest: int, size_of: Callable[[str], int | None]) -> Call:
    """`size_of` gives the tokens behind an id that this student was given, and None for any other id."""
    body = _parsed(sent)
    limits = [_count(body.pop(name), name) for name in _LIMITS[api] if name in body]
    for name in body.keys() - _OPTIONS[api]:
        if body.pop(name) not in _DEFAULTS.get(name, ()):
            raise _not_relayed(name)
    for name, kind in (("stream", bool), ("stream_options", dict)):
        if not isinstance(body.get(name, kind()), kind):
            raise Refusal(400, "bad_option", param=name)
    for tool in _objects(body.get("tools", []), "tools"):
        _require(tool.get("type"), _TOOLS, "tools")
    body["model"] = model
    stored = 0
    if api == CHAT:
        body.pop("store", None)  # it would file the student's prompts in the instructor's account
        _vet_messages(body)
    else:
        for param, name in _references(body):
            if not isinstance(name, str) or (size := size_of(name)) is None:
                raise Refusal(400, "unknown_id", param=param)
            stored += size
    # No token is shorter than a byte.
    prompt = len(encoded(body)) + stored + TEMPLATE_TOKENS
    prompt += TOOL_TOKENS if body.get("tools") or body.get("functions") else 0
    if (choices := _count(body.get("n", 1), "n")) > MAX_CHOICES:
        raise _not_relayed("n", choices)
    return Call(api, body, Need(prompt, min([longest, *limits]), choices))


def encoded(body: dict[str, Any]) -> bytes:
    """Always written afresh: a provider might read a repeated key otherwise than we did."""
    return json.dumps(body, ensure_ascii=False, allow_nan=False, separators=(",", ":")).encode(
        errors="replace"
    )


def _parsed(sent: bytes) -> dict[str, Any]:
    try:
        body = json.loads(sent)
        if isinstance(body, dict) and encoded(body):
            return {name: value for name, value in body.items() if value is not None}
    except (ValueError, RecursionError):
        pass
    raise Refusal(400, "not_json")


def _vet_messages(body: dict[str, Any]) -> None:
    for message in _objects(body.get("messages"), "messages"):
        _vet_text(message.get("content"), "messages")
        for name in ("audio", "images"):
            if message.get(name):
                raise _not_relayed("messages", name)


def _references(body: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    """The ids by which a request brings in text that the provider has stored."""
    if "previous_response_id" in body:
        yield "previous_response_id", body["previous_response_id"]
    if not isinstance(body.get("instructions", ""), str):
        raise Refusal(400, "bad_option", param="instructions")
    given = body.get("input", [])
    for item in [] if isinstance(given, str) else _objects(given, "input"):
        kind = item.get("type") or ("message" if "role" in item else "item_reference")
        _require(kind, _ITEMS, "input")
        _vet_text(item.get("content"), "input")
        _vet_text(item.get("output"), "input")
        is_stored_thought = kind == "reasoning" and item.get("id") and not item.get("encrypted_content")
        if kind == "item_reference" or is_stored_thought:
            yield "input", item.get("id")


def _vet_text(content: Any, param: str) -> None:
    """A picture or a file costs tokens that its bytes do not bound."""
    if not isinstance(content, str | None):
        for part in _objects(content, param):
            _require(part.get("type"), _PARTS, param)


def _objects(value: Any, param: str) -> list[dict[str, Any]]:
    if not isinstance(value, list) or not all(isinstance(item, dict) for item in value):
        raise Refusal(400, "bad_option", param=param)
    return value


def _count(value: Any, param: str) -> int:
    # Some servers take 0 or -1 for "no limit".
    if type(value) not in (int, float) or value < 1 or value != int(value):
        raise Refusal(400, "bad_count", param=param)
    return int(value)


def _require(kind: Any, allowed: tuple[str, ...], param: str) -> None:
    if kind not in allowed:
        raise _not_relayed(param, kind or "?")


def _not_relayed(param: str, value: object = None) -> Refusal:
    what = param if value is None else f"{param}: {value}"
    return Refusal(400, "not_relayed", param=param[:80], what=what[:80])
