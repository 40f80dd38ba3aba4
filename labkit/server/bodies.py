"""A response's body, as cases and traces show it."""

from itertools import chain
from typing import Any

import httpx
from httpx_sse import EventSource

from labkit.base.files import json_or_text
from labkit.schema.outcomes import OnEvent


def read_body(response: httpx.Response, on_event: OnEvent = lambda event: None) -> Any:
    """Server-sent events are read as `{"events": [...]}`, and `on_event` gets each as it comes."""
    if not response.headers.get("content-type", "").startswith("text/event-stream"):
        return json_or_text(data) if (data := response.read()) else None
    headers = {"content-type": "text/event-stream; charset=utf-8-sig"}
    # Some servers leave their last event open.
    closed = httpx.Response(200, headers=headers, content=chain(response.iter_bytes(), [b"\n\n"]))
    events = []
    for event in EventSource(closed).iter_sse():
        if event.data.strip():
            events.append(json_or_text(event.data))
            on_event(events[-1])
    return {"events": events}


def shown_body(content_type: str, body: bytes) -> Any:
    return read_body(httpx.Response(200, headers={"content-type": content_type}, content=body))
