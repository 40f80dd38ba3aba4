"""What the Responses adapter and a live provider's own Responses API share."""

from collections.abc import Iterable
from typing import Any

from pydantic import Field

from labkit.schema.model import Called, ModelRequest

Item = dict[str, Any]

# In the id of every item that the kit makes. A provider would look for such an id in vain.
OWN_ID = "_labkit"
# The key of a streamed piece that holds an item's JSON, as it begins and as it ends.
ITEM_ADDED, ITEM_DONE = "item_added", "item_done"


class ResponsesRequest(ModelRequest):
    """A request that came by the Responses API. Its other fields say the same in Chat Completions."""

    response_id: str = Field(exclude=True)
    body: dict[str, Any] = Field(exclude=True)  # as it was sent
    items: list[Item] = Field(exclude=True)  # the whole conversation, with every id of ours looked up


def text_in(items: Iterable[Item], kind: str = "output_text") -> str | None:
    """All that the messages among these items say, or with `refusal`, refuse."""
    parts = (part for item in items if item["type"] == "message" for part in item["content"])
    texts = [part[text_key(kind)] for part in parts if part["type"] == kind]
    return "".join(texts) if texts else None


def text_key(kind: str) -> str:
    return "refusal" if kind == "refusal" else "text"


def calls_in(items: Iterable[Item]) -> tuple[Called, ...]:
    calls = (item for item in items if item["type"] == "function_call")
    return tuple(Called(name=call["name"], arguments=call["arguments"]) for call in calls)
