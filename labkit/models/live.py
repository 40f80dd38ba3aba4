"""A real model, on OpenAI or any server that speaks Chat Completions."""

from typing import Any

import httpx

from labkit.base import budget
from labkit.base.settings import Settings
from labkit.models.incoming import Incoming
from labkit.models.provider import Provider
from labkit.models.quirks import Reader
from labkit.schema.model import Emit, ModelReply, ModelRequest, ProviderError
from labkit.schema.tokens import prompt_tokens, total_tokens
from labkit.world import Context


class LiveModel:
    stand_in = False

    def __init__(self, name: str, settings: Settings) -> None:
        self.name = name
        self.provider = Provider(name, settings)
        self.limit = budget.PER_REQUEST.as_set(settings)
        self.process_limit = budget.PER_PROCESS.as_set(settings)

    async def generate(self, chat: ModelRequest, ctx: Context[Any], emit: Emit | None = None) -> ModelReply:
        reserved = prompt_tokens(chat)
        if refused := budget.spent.admit(self.process_limit, reserved, ctx.lang):
            raise ProviderError(400, refused, "labkit_limit")
        # The setting names the model, whatever the notebook says. Only one choice is ever passed on.
        body = chat.wire() | {"model": self.name}
        for name in ("n", "stream", "stream_options"):
            body.pop(name, None)
        if chat.stream:
            body |= {"stream": True, "stream_options": {"include_usage": True}}
        optional = ["stream_options"]
        if chat.response_format and chat.response_format.type == "json_object":
            optional.append("response_format")  # the prompt has to ask for JSON anyway
        answer = await self.provider.post("/chat/completions", body, ctx.lang, _read, emit, optional)
        budget.spent.tokens += total_tokens(chat, answer) - reserved
        return answer


async def _read(incoming: Incoming, emit: Emit | None) -> ModelReply:
    reader = Reader(emit)
    async for said in incoming:
        reader.read(said)
    answer = reader.answer()
    if not incoming.is_complete and not reader.finish:
        raise httpx.ReadError("the stream ended early")
    return answer
