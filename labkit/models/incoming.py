"""The body of a provider's response, whole or streamed, within a limit on its size."""

from collections.abc import AsyncIterator, Callable
from typing import Any

import httpx
from httpx_sse import EventSource

from labkit.base.files import MB, json_or_text

MAX_REPLY = 20 * MB


class Incoming:
    """Gives the body's JSON, or that of each event. An error among them is raised as `refusal` makes it."""

    def __init__(self, response: httpx.Response, refusal: Callable[[Any], Exception]) -> None:
        self.is_stream = response.is_success and "text/event-stream" in response.headers.get(
            "content-type", ""
        )
        self.is_complete = not self.is_stream  # a stream is, once it has said [DONE]
        self._response = response
        self.refusal = refusal

    async def __aiter__(self) -> AsyncIterator[Any]:
        async for said, failed in self._values():
            if failed or (isinstance(said, dict) and said.get("error")):
                raise self.refusal(said)
            yield said

    async def _values(self) -> AsyncIterator[tuple[Any, bool]]:
        headers = {"content-type": "text/event-stream; charset=utf-8-sig"}
        limited = httpx.Response(200, headers=headers, content=self._bytes())
        if not self.is_stream:
            yield json_or_text(await limited.aread()), not self._response.is_success
            return
        async for event in EventSource(limited).aiter_sse():
            if event.data.strip() == "[DONE]":
                self.is_complete = True
                return
            if event.data.strip():
                yield json_or_text(event.data), event.event == "error"

    async def _bytes(self) -> AsyncIterator[bytes]:
        size = 0
        async for data in self._response.aiter_bytes():
            if (size := size + len(data)) > MAX_REPLY:
                raise httpx.ReadError(f"over {MAX_REPLY // MB} MB")
            yield data
        yield b"\n\n"  # some servers leave their last event open
