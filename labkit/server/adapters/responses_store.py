"""What a later Responses request may refer to. It is kept in memory, and what was used longest ago goes first."""

import json
from collections import OrderedDict
from typing import Any, NamedTuple

from labkit.base.files import MB
from labkit.schema.model import REASONING_FIELDS, ModelReply
from labkit.schema.responses import Item
from labkit.server.adapters.responses_options import refusal

MAX_STORED = 32 * MB
MAX_RECALLED = 5 * MB  # by one request


class Unread(NamedTuple):
    """What a Chat Completions server sent with a tool call and wants back. No item has a place for it."""

    message: dict[str, Any]
    envelope: dict[str, Any]


class Store:
    def __init__(self) -> None:
        # As JSON, which has a size and which no later request can change.
        self._kept: OrderedDict[str, str] = OrderedDict()
        self._size = 0

    def keep(self, response_id: str, items: list[Item], output: list[Item]) -> None:
        for item in output:
            self._put(f"item {item['id']}", item)
        self._put(f"response {response_id}", items + output)

    def conversation(self, previous: str | None, given: list[Any]) -> tuple[list[Item], list[Any]]:
        """The items up to the end of the response `previous`, and the given ones with each reference looked up."""
        recalled = 0

        def recall(kind: str, name: str, param: str, code: str) -> Any:
            nonlocal recalled
            if (text := self._get(f"{kind} {name}")) is None:
                raise refusal("responses.not_stored", param, code, id=name[:80])
            if (recalled := recalled + len(text)) > MAX_RECALLED:
                raise refusal("responses.too_long", param, "context_length_exceeded", most=MAX_RECALLED // MB)
            return json.loads(text)

        earlier = previous and recall(
            "response", previous, "previous_response_id", "previous_response_not_found"
        )
        return earlier or [], [
            recall("item", str(item["id"]), f"input[{at}]", "item_not_found") if _is_reference(item) else item
            for at, item in enumerate(given)
        ]

    def keep_unread(self, reply: ModelReply) -> None:
        thoughts = {name: text for name, text in reply.extras.items() if name in REASONING_FIELDS}
        message = reply.passed.message | thoughts
        for call, envelope in zip(reply.calls, reply.envelopes, strict=True):
            if message or len(envelope) > 1:
                # With the arguments, because some servers number their calls afresh in each reply.
                self._put(f"call {envelope['id']} {call.arguments}", Unread(message, envelope))

    def unread(self, call_id: str, arguments: str) -> Unread:
        return Unread(*json.loads(self._get(f"call {call_id} {arguments}") or "[{}, {}]"))

    def _get(self, key: str) -> str | None:
        if key in self._kept:
            self._kept.move_to_end(key)
        return self._kept.get(key)

    def _put(self, key: str, value: Any) -> None:
        if key in self._kept:
            self._size -= len(key) + len(self._kept.pop(key))
        self._kept[key] = text = json.dumps(value)
        self._size += len(key) + len(text)
        while self._size > MAX_STORED:
            self._size -= sum(map(len, self._kept.popitem(last=False)))


def _is_reference(item: Any) -> bool:
    if not isinstance(item, dict) or "id" not in item:
        return False
    return item.get("type") == "item_reference" or not (item.get("type") or item.get("role"))
