"""What an agent, a route or the gateway answers, before it is put on the wire."""

from collections.abc import AsyncIterable
from dataclasses import dataclass, field
from typing import Any

from starlette.responses import Response, StreamingResponse
from starlette.types import Receive, Scope, Send

from labkit.base.files import to_json
from labkit.schema.trace import Call

DROPPED = 0


@dataclass(frozen=True)
class Reply:
    status: int  # DROPPED: the connection is cut instead
    body: Any
    html: bool = False
    headers: dict[str, str] = field(default_factory=dict)

    def noted(self, call: Call) -> "Reply":
        call.status, call.response = self.status or None, self.body
        return self

    def response(self) -> Response:
        if self.status == DROPPED:
            return _Dropped()
        text = self.body if self.html else to_json(self.body)
        media_type = "text/html" if self.html else "application/json"
        return Response(text.encode("utf-8", "replace"), self.status, self.headers, media_type)


def refusal(status: int, message: str) -> Reply:
    return Reply(status, {"error": message})


class Refused(Exception):
    """Ends a call with this status and `{"error": message}`."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.reply = refusal(status, message)


def event_stream(events: AsyncIterable[Any]) -> StreamingResponse:
    """Server-sent events: an object goes as JSON, a string as it is."""
    frames = (f"data: {event if isinstance(event, str) else to_json(event)}\n\n" async for event in events)
    return StreamingResponse(frames, media_type="text/event-stream", headers={"cache-control": "no-store"})


class _Dropped(Response):
    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # The server closes the connection when a promised body never comes.
        await send({"type": "http.response.start", "status": 200, "headers": [(b"content-length", b"512")]})
