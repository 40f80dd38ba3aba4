"""A provider's own Responses API: what it is sent, and how its reply is read, whole or streamed."""

import secrets
from collections import defaultdict
from typing import Any

import httpx
from pydantic import BaseModel, ConfigDict

from labkit.base import keys
from labkit.base.files import to_json
from labkit.base.json_paths import resolve
from labkit.models.fragments import without_keys
from labkit.models.incoming import Incoming
from labkit.schema.model import Emit, ModelReply, PassedOn
from labkit.schema.responses import (
    ITEM_ADDED,
    ITEM_DONE,
    OWN_ID,
    Item,
    ResponsesRequest,
    calls_in,
    text_in,
    text_key,
)

_STREAMED = {
    "response.output_text.delta": "content",
    "response.refusal.delta": "refusal",
    "response.reasoning_text.delta": "reasoning_content",
}
_ENDS = ("response.completed", "response.incomplete")
_DETAILS = {
    "input_tokens_details": "prompt_tokens_details",
    "output_tokens_details": "completion_tokens_details",
}


class FormatIgnored(Exception):
    """The response does not repeat `text.format`. llama.cpp, for one, then answers in prose, with no error."""


class _Open(BaseModel):
    model_config = ConfigDict(extra="allow")


class _Part(_Open):
    type: str
    text: str = ""
    refusal: str = ""


class _Item(_Open):
    type: str
    id: str | None = None
    call_id: str | None = None
    name: str = ""
    content: list[_Part] | None = None
    summary: list[_Part] | None = None


class _Usage(_Open):
    input_tokens: int | None = None
    output_tokens: int | None = None


class _Incomplete(_Open):
    reason: str | None = None


class _Response(_Open):
    output: list[_Item]
    usage: _Usage | None = None
    incomplete_details: _Incomplete | None = None


class _Event(_Open):
    type: str
    item: _Item | None = None
    response: dict[str, Any] = {}
    delta: Any = None
    content_index: int | None = None


def body_of(request: ResponsesRequest) -> dict[str, Any]:
    """With the whole conversation, since the ids of responses are the kit's and many servers keep none."""
    body = {name: value for name, value in request.body.items() if name != "previous_response_id"}
    return body | {"input": list(map(_sendable, request.items))}


def _sendable(item: Item) -> Item:
    fields = {name: value for name, value in item.items() if name != "id" or OWN_ID not in str(value)}
    return fields | {"type": item.get("type") or "message"}  # llama.cpp needs it of an assistant's message


async def read(request: ResponsesRequest, incoming: Incoming, emit: Emit | None) -> ModelReply:
    """Raises ValueError on anything that is not of this API."""
    reader = _Reader(emit or (lambda piece: None))
    unconfirmed = request.response_format
    async for said in incoming:
        event = _Event.model_validate(said if incoming.is_stream else {"type": _ENDS[0], "response": said})
        if event.type in ("error", "response.failed"):
            raise incoming.refusal(event.response or said)
        if unconfirmed and resolve(event.response, "text.format.type") != unconfirmed.type:
            raise FormatIgnored
        unconfirmed = None
        if event.type in _ENDS:
            return reader.reply({"output": []} | event.response if incoming.is_stream else said)
        reader.take(event)
    raise httpx.ReadError("the stream ended early")


class _Reader:
    def __init__(self, emit: Emit) -> None:
        self._emit = emit
        self._tag = secrets.token_hex(6)  # for the ids that a server leaves out
        self._done: list[Item] = []
        self._held: defaultdict[str, str] = defaultdict(str)  # what may be the start of a key

    def take(self, event: _Event) -> None:
        if event.item and event.type == "response.output_item.added":
            self._emit({ITEM_ADDED: to_json(self._item(event.item, self._done))})
        elif event.item and event.type == "response.output_item.done":
            self._done.append(self._item(event.item, self._done))
            for name in filter(self._held.get, list(self._held)):
                self._emit({name: self._held.pop(name)})
            self._emit({ITEM_DONE: to_json(self._done[-1])})
        elif event.type in _STREAMED and isinstance(event.delta, str) and not event.content_index:
            # An item's later parts follow when it is done.
            name = _STREAMED[event.type]
            text = keys.hide(self._held[name] + event.delta)
            cut = len(text) - keys.unfinished(text)
            self._held[name] = text[cut:]
            if cut:
                self._emit({name: text[:cut]})

    def _item(self, given: _Item, before: list[Item]) -> Item:
        """With every field that a client needs."""
        item = given.model_dump(exclude_unset=True)
        own = f"{self._tag}{len(before)}"
        item["id"] = given.id or f"item{OWN_ID}{own}"
        if given.type == "function_call":
            is_usable = given.call_id and all(one.get("call_id") != given.call_id for one in before)
            arguments = item.get("arguments") or "{}"
            item["arguments"] = arguments if isinstance(arguments, str) else to_json(arguments)
            item |= {"name": given.name, "call_id": given.call_id if is_usable else f"call_{own}"}
        elif given.type == "message":
            item = (
                {"role": "assistant", "status": "completed"} | item | {"content": item.get("content") or []}
            )
        elif given.type == "reasoning":
            item["summary"] = item.get("summary") or []
        for part in [*(item.get("content") or []), *(item.get("summary") or [])]:
            if part["type"].endswith(("_text", "refusal")):
                part.setdefault(text_key(part["type"]), "")
            if part["type"] == "output_text":
                part["annotations"] = part.get("annotations") or []
        hidden: Item = without_keys(item)
        return hidden

    def reply(self, said: Any) -> ModelReply:
        response = _Response.model_validate(said)
        # Some servers do not repeat in their last event the items that they have streamed.
        output = [] if len(response.output) > len(self._done) else self._done
        for given in response.output[len(output) :]:
            output.append(self._item(given, output))
        usage, refusal = response.usage or _Usage(), text_in(output, "refusal")
        counts = max(usage.input_tokens or 0, 0), max(usage.output_tokens or 0, 0)
        reason = response.incomplete_details and response.incomplete_details.reason
        others = response.model_dump(exclude_unset=True, exclude={"output", "usage"})
        details = {_DETAILS.get(name, name): value for name, value in (usage.model_extra or {}).items()}
        return ModelReply(
            content=text_in(output),
            calls=calls_in(output),
            truncated=reason == "max_output_tokens",
            usage=counts if counts[0] else None,
            extras={"refusal": refusal} if refusal else {},
            envelopes=tuple({"id": item["call_id"]} for item in output if item["type"] == "function_call"),
            finish="error" if others.get("status") == "failed" else keys.hide(reason or None),
            passed=PassedOn(usage=without_keys(details), response=without_keys(others) | {"output": output}),
        )
