"""A stand-in keeps to a request's limit on tokens."""

from dataclasses import replace

from labkit.base import i18n
from labkit.base.i18n import Lang
from labkit.schema.model import Called, ModelReply, ModelRequest
from labkit.schema.tokens import BYTES_PER_TOKEN, byte_size, usage_of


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
        room -= byte_size(text)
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
