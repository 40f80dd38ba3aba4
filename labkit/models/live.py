"""A real model, on OpenAI or any server that speaks Chat Completions."""

import re
from functools import partial
from typing import Any

import httpx

from labkit.base import budget
from labkit.base.i18n import Lang
from labkit.base.settings import Settings
from labkit.models import responses
from labkit.models.incoming import Incoming
from labkit.models.provider import Provider
from labkit.models.quirks import Reader
from labkit.schema.model import Emit, ModelError, ModelReply, ModelRequest, ProviderError
from labkit.schema.responses import ResponsesRequest
from labkit.schema.tokens import prompt_tokens, total_tokens
from labkit.world import Context

# Servers answer a path that they lack in all of these ways, and a key or a model may be for one API alone.
_LACKING = (
    "no_path",
    "no_model",
    "no_tools",
    "not_chat",
    "no_key",
    "wrong_key",
    "forbidden",
    "refused",
    "moved",
    "class_provider_refuses",
)
_LACKING_WORDS = re.compile(
    r"/responses|responses api|endpoint|\bmessages\b.{0,40}(required|missing)", re.IGNORECASE
)


class LiveModel:
    stand_in = False

    def __init__(self, name: str, settings: Settings) -> None:
        self.name = name
        self.provider = Provider(name, settings)
        self.limit = budget.PER_REQUEST.as_set(settings)
        self.process_limit = budget.PER_PROCESS.as_set(settings)
        self._has_responses: bool | None = None
        self._ignores_format = False

    async def generate(
        self, request: ModelRequest, ctx: Context[Any], emit: Emit | None = None
    ) -> ModelReply:
        reserved = prompt_tokens(request)
        if refused := budget.spent.admit(self.process_limit, reserved, ctx.lang):
            raise ProviderError(400, refused, "labkit_limit")
        if isinstance(request, ResponsesRequest) and self._may_take(request):
            answer = await self._by_either(request, ctx.lang, emit)
        else:
            answer = await self._by_chat(request, ctx.lang, emit)
        budget.spent.tokens += total_tokens(request, answer) - reserved
        return answer

    def _may_take(self, request: ResponsesRequest) -> bool:
        return self._has_responses is not False and not (request.wants_json and self._ignores_format)

    async def _by_either(self, request: ResponsesRequest, lang: Lang, emit: Emit | None) -> ModelReply:
        """Only a call can show whether a server has Responses, for this model and this key."""
        body = responses.body_of(request) | {"model": self.name}
        read = partial(responses.read, request)
        try:
            answer = await self.provider.post("/responses", body, lang, read, emit, ["store"])
        except responses.FormatIgnored:
            self._ignores_format = True
            answer = await self._by_chat(request, lang, emit)
        except ModelError as problem:
            if self._has_responses or not _may_lack_responses(problem):
                raise
            answer = await self._by_chat(request, lang, emit)
            self._has_responses = bool(self._has_responses)  # another call may have got through meanwhile
        else:
            self._has_responses = True
        return answer

    async def _by_chat(self, request: ModelRequest, lang: Lang, emit: Emit | None) -> ModelReply:
        # The setting names the model, whatever the notebook says. Only one choice is ever passed on.
        body = request.wire() | {"model": self.name}
        for name in ("n", "stream", "stream_options"):
            body.pop(name, None)
        if request.stream:
            body |= {"stream": True, "stream_options": {"include_usage": True}}
        optional = ["stream_options"]
        if request.response_format and request.response_format.type == "json_object":
            optional.append("response_format")  # the prompt has to ask for JSON anyway
        return await self.provider.post("/chat/completions", body, lang, _read, emit, optional)


def _may_lack_responses(problem: ModelError) -> bool:
    if isinstance(problem, ProviderError):
        return problem.code.removeprefix("labkit_") in _LACKING
    return bool(_LACKING_WORDS.search(str(problem)))


async def _read(incoming: Incoming, emit: Emit | None) -> ModelReply:
    reader = Reader(emit)
    async for said in incoming:
        reader.read(said)
    answer = reader.answer()
    if not incoming.is_complete and not reader.finish:
        raise httpx.ReadError("the stream ended early")
    return answer
