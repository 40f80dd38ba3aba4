"""The wire format of the Responses API."""

import secrets
from typing import Any

from labkit.schema.model import ModelReply, ModelRequest
from labkit.schema.responses import ResponsesRequest
from labkit.server.adapters import responses_output
from labkit.server.adapters.responses_events import Events
from labkit.server.adapters.responses_input import messages_of
from labkit.server.adapters.responses_options import check_as_openai, options_of, read_body
from labkit.server.adapters.responses_store import Store


class Responses:
    """Keeps the conversations itself, so that `previous_response_id` works on every model."""

    def __init__(self) -> None:
        self._store = Store()

    def parse(self, body: Any, stand_in: bool) -> ResponsesRequest:
        asked = read_body(body)
        given = [{"role": "user", "content": asked.input}] if isinstance(asked.input, str) else asked.input
        earlier, new = self._store.conversation(asked.previous_response_id, given or [])
        messages = messages_of(earlier, new, self._store.unread)
        if stand_in:
            check_as_openai(asked, messages)
        if asked.instructions:
            messages.insert(0, {"role": "system", "content": asked.instructions})
        own = {"response_id": f"resp_{secrets.token_hex(16)}", "body": body, "items": earlier + new}
        return ResponsesRequest.model_validate(options_of(asked) | own | {"messages": messages})

    def render(self, request: ModelRequest, reply: ModelReply, model: str) -> dict[str, Any]:
        assert isinstance(request, ResponsesRequest)
        response = responses_output.finished(request, reply, model)
        self._store.keep_unread(reply)
        if response["store"]:
            self._store.keep(request.response_id, request.items, response["output"])
        return response

    def stream(self, request: ModelRequest, model: str) -> Events:
        assert isinstance(request, ResponsesRequest)
        return Events(responses_output.begun(request, model))
