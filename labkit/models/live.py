"""A real model, on OpenAI or any server that speaks Chat Completions."""

import asyncio
from collections.abc import AsyncIterator
from typing import Any

import httpx

from labkit.base import budget
from labkit.base.files import MB, json_or_text
from labkit.base.i18n import Lang
from labkit.base.settings import Settings
from labkit.models.provider import Provider
from labkit.models.quirks import Reader
from labkit.schema.model import Emit, ModelError, ModelReply, ModelRequest, ProviderError
from labkit.schema.tokens import prompt_tokens, total_tokens
from labkit.server.context import Scene

MAX_REPLY = 20 * MB
# Seconds before each further try, when a busy server does not say how long to wait.
BACKOFF = (1.0, 3.0)
MAX_WAIT = 10.0

_PASSING = ("labkit_rate_limit", "labkit_server_error")


class LiveModel:
    stand_in = False

    def __init__(self, name: str, settings: Settings) -> None:
        self.name = name
        self.provider = Provider(name, settings)
        self.limit = budget.PER_REQUEST.as_set(settings)
        self.process_limit = budget.PER_PROCESS.as_set(settings)

    async def answer(self, chat: ModelRequest, scene: Scene, emit: Emit | None = None) -> ModelReply:
        reserved = prompt_tokens(chat)
        if refused := budget.spent.admit(self.process_limit, reserved, scene.lang):
            raise ProviderError(400, refused, "labkit_limit")
        # The setting names the model, whatever the notebook says. Only one choice is ever passed on.
        body = chat.wire() | {"model": self.name}
        for name in ("n", "stream", "stream_options"):
            body.pop(name, None)
        if chat.stream:
            body |= {"stream": True, "stream_options": {"include_usage": True}}
        try:
            async with asyncio.timeout(self.provider.timeout), self._client(scene.lang) as client:
                answer = await self._ask(client, body, scene.lang, emit)
        except TimeoutError:
            raise self.provider.trouble("timeout", scene.lang, status=504) from None
        except httpx.HTTPError as problem:
            raise self.provider.trouble("dead", scene.lang, str(problem) or type(problem).__name__) from None
        budget.spent.tokens += total_tokens(chat, answer) - reserved
        return answer

    def _client(self, lang: Lang) -> httpx.AsyncClient:
        try:
            return self.provider.client()
        except (ImportError, OSError, ValueError, httpx.InvalidURL) as problem:
            # Its text may quote the proxy's password.
            raise self.provider.trouble("bad_proxy", lang, type(problem).__name__) from None

    async def _ask(
        self, client: httpx.AsyncClient, body: dict[str, Any], lang: Lang, emit: Emit | None
    ) -> ModelReply:
        waits = list(BACKOFF)
        patience = self.provider.timeout / 2
        while True:
            async with client.stream("POST", self.provider.url, json=body) as response:
                if response.is_success:
                    return await self._read(response, lang, emit)
                problem = self.provider.refusal(response.status_code, await _whole(response), lang)
            if spare := _dispensable(body, problem):
                del body[spare]
                continue
            if problem.code not in _PASSING or not waits:
                raise problem
            wait = _retry_after(response, waits.pop(0))
            if not 0 <= wait <= min(MAX_WAIT, patience):
                raise problem
            patience -= wait
            await asyncio.sleep(wait)

    async def _read(self, response: httpx.Response, lang: Lang, emit: Emit | None) -> ModelReply:
        reader = Reader(emit)
        is_stream = response.headers.get("content-type", "").startswith("text/event-stream")
        is_over = not is_stream
        try:
            async for data in _events(response) if is_stream else _once(response):
                if is_stream and data == "[DONE]":
                    is_over = True
                    break
                said = json_or_text(data)
                if isinstance(said, dict) and said.get("error"):
                    raise self.provider.refusal(_status_in(said["error"]), data, lang)
                reader.read(said)
            answer = reader.answer()
        except ValueError:
            cause = f"HTTP {response.status_code}, {response.headers.get('content-type', '-')}"
            raise self.provider.trouble("not_chat", lang, cause) from None
        if not is_over and not reader.finish:
            raise httpx.ReadError("the stream ended early")
        return answer


async def _bytes(response: httpx.Response) -> AsyncIterator[bytes]:
    size = 0
    async for data in response.aiter_bytes():
        size += len(data)
        if size > MAX_REPLY:
            raise httpx.ReadError(f"over {MAX_REPLY // MB} MB")
        yield data


async def _whole(response: httpx.Response) -> str:
    return b"".join([data async for data in _bytes(response)]).decode("utf-8-sig", "replace")


async def _once(response: httpx.Response) -> AsyncIterator[str]:
    yield await _whole(response)


async def _events(response: httpx.Response) -> AsyncIterator[str]:
    # Split as bytes: httpx's own lines also end at U+2028, which JSON allows inside a string.
    rest = b""
    async for data in _bytes(response):
        *lines, rest = (rest + data).split(b"\n")
        for line in lines:
            if event := _data(line):
                yield event
    if event := _data(rest):
        yield event


def _data(line: bytes) -> str:
    return line[5:].strip().decode("utf-8", "replace") if line.startswith(b"data:") else ""


def _status_in(error: Any) -> int:
    """An error may come with HTTP 200, above all in a stream."""
    code = error.get("code") if isinstance(error, dict) else None
    return code if isinstance(code, int) and 400 <= code < 600 else 500


def _retry_after(response: httpx.Response, default: float) -> float:
    try:
        return float(response.headers.get("retry-after", default))
    except ValueError:
        return default


def _dispensable(body: dict[str, Any], problem: ModelError) -> str | None:
    """An option that the server objects to, and that the request means the same without."""
    spare = ["stream_options"]
    if (body.get("response_format") or {}).get("type") == "json_object":
        spare.append("response_format")  # the prompt has to ask for JSON anyway
    named = (name for name in spare if name in body and name in str(problem))
    return None if isinstance(problem, ProviderError) else next(named, None)
