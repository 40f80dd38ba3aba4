"""A streamed Response: each item is added, filled part by part and done before the next one begins."""

import itertools
import json
from collections import Counter
from collections.abc import Iterator
from typing import Any

from labkit.schema.model import REASONING_FIELDS
from labkit.schema.responses import ITEM_ADDED, ITEM_DONE, Item, text_key
from labkit.server.adapters import deltas, event
from labkit.server.adapters.responses_output import empty_item, failure, part

# A streamed field of a reply: the type of its item, and of its part there.
_PLACES = {"content": ("message", "output_text"), "refusal": ("message", "refusal")}
_PLACES |= dict.fromkeys(REASONING_FIELDS, ("reasoning", "reasoning_text"))
_WITH_TEXT = ("output_text", "refusal", "reasoning_text", "summary_text")


class Events:
    def __init__(self, response: dict[str, Any]) -> None:
        self._response = response
        self._numbers = itertools.count()
        self._has_begun = False
        self._done: list[Item] = []
        self._open: Item | None = None
        self._parts: list[dict[str, Any]] = []  # of the open item, as far as they are sent; the last is open
        self._thinks_in: str | None = None

    def piece(self, piece: dict[str, str]) -> Iterator[str]:
        yield from self._begin()
        for name, text in piece.items():
            if name == ITEM_ADDED:
                yield from self._add(json.loads(text))
            elif name == ITEM_DONE:
                yield from self._finish(json.loads(text))
            elif name in _PLACES and self._is_streamed(name):
                yield from self._text(*_PLACES[name], text)

    def end(self, whole: dict[str, Any]) -> Iterator[str]:
        yield from self._begin()
        # By type and not by id: a loose provider streams text without saying whose it is.
        sent = Counter(item["type"] for item in self._done)
        rest = []
        for item in whole["output"]:
            sent[item["type"]] -= 1
            rest += [item] * (sent[item["type"]] < 0)
        for item in rest:
            yield from self._finish(item)
        yield from self._close()
        last = whole | {"created_at": self._response["created_at"], "output": self._done}
        yield self._event(f"response.{whole['status']}", response=last)

    def fail(self, error: dict[str, Any]) -> Iterator[str]:
        yield from self._begin()
        # The event's own fields are the documented ones, but the openai package raises only on `error`.
        yield self._event(
            "error", **{name: error[name] for name in ("code", "message", "param")}, error=error
        )
        last = self._response | failure(error["message"]) | {"output": self._done}
        yield self._event("response.failed", response=last)

    def _is_streamed(self, name: str) -> bool:
        if name not in REASONING_FIELDS:
            return True
        # Some servers send each thought under both names. One that comes after the answer began waits for the end.
        self._thinks_in = self._thinks_in or name
        is_answering = bool(self._done) or (self._open is not None and self._open["type"] != "reasoning")
        return name == self._thinks_in and not is_answering

    def _begin(self) -> Iterator[str]:
        if not self._has_begun:
            self._has_begun = True
            yield self._event("response.created", response=self._response)
            yield self._event("response.in_progress", response=self._response)

    def _add(self, item: Item) -> Iterator[str]:
        yield from self._close()
        self._open, self._parts = item, []
        blanks = {"content": [], "summary": [], "arguments": "", "status": "in_progress"}
        shown = item | {name: blank for name, blank in blanks.items() if item.get(name) is not None}
        yield self._event("response.output_item.added", output_index=len(self._done), item=shown)

    def _text(self, item_type: str, kind: str, text: str) -> Iterator[str]:
        if self._open is None or self._open["type"] != item_type:
            yield from self._add(empty_item(item_type, self._response["id"]))
        if not self._parts or self._parts[-1]["type"] != kind:
            if self._parts:
                yield from self._part_done(self._parts[-1], len(self._parts) - 1)
            self._parts.append(part(kind, ""))
            yield self._part_event("added", self._parts[-1], len(self._parts) - 1)
        self._parts[-1][text_key(kind)] += text
        yield self._text_event("delta", kind, len(self._parts) - 1, delta=text)

    def _close(self) -> Iterator[str]:
        """End the open item with what it has."""
        if self._open:
            yield from self._finish(self._open | {"status": "completed", "content": self._parts})

    def _finish(self, item: Item) -> Iterator[str]:
        """Send what is left of a whole item."""
        if self._open is None or self._open["type"] != item["type"]:
            yield from self._add(item)
        assert self._open
        item = item | {"id": self._open["id"]}
        if item["type"] == "function_call":
            for delta in deltas(item["arguments"]):
                yield self._item_event("function_call_arguments.delta", delta=delta)
            yield self._item_event(
                "function_call_arguments.done", name=item["name"], arguments=item["arguments"]
            )
        elif item["type"] in ("message", "reasoning"):
            for index, summary in enumerate(item.get("summary") or []):
                yield from self._rest_of_part(summary, index, None)
            for index, whole in enumerate(item.get("content") or []):
                if index >= len(self._parts) - 1:
                    yield from self._rest_of_part(whole, index, self._parts[index:])
        yield self._event("response.output_item.done", output_index=len(self._done), item=item)
        self._done.append(item)
        self._open = None

    def _rest_of_part(self, whole: dict[str, Any], index: int, sent: list[Item] | None) -> Iterator[str]:
        if (kind := whole["type"]) not in _WITH_TEXT:
            return
        if not sent:
            yield self._part_event("added", part(kind, ""), index)
        for delta in deltas(whole[text_key(kind)], sent[0].get(text_key(kind), "") if sent else ""):
            yield self._text_event("delta", kind, index, delta=delta)
        yield from self._part_done(whole, index)

    def _part_done(self, whole: dict[str, Any], index: int) -> Iterator[str]:
        key = text_key(whole["type"])
        yield self._text_event("done", whole["type"], index, **{key: whole[key]})
        yield self._part_event("done", whole, index)

    def _part_event(self, step: str, given: dict[str, Any], index: int) -> str:
        if given["type"] == "summary_text":
            return self._item_event(f"reasoning_summary_part.{step}", summary_index=index, part=given)
        return self._item_event(f"content_part.{step}", content_index=index, part=given)

    def _text_event(self, step: str, kind: str, index: int, **fields: Any) -> str:
        if kind == "summary_text":
            return self._item_event(f"reasoning_summary_text.{step}", summary_index=index, **fields)
        logprobs: dict[str, Any] = {"logprobs": []} if kind == "output_text" else {}
        return self._item_event(f"{kind}.{step}", content_index=index, **fields, **logprobs)

    def _item_event(self, name: str, /, **fields: Any) -> str:
        assert self._open
        return self._event(
            f"response.{name}", item_id=self._open["id"], output_index=len(self._done), **fields
        )

    def _event(self, name: str, /, **fields: Any) -> str:
        return event({"type": name, "sequence_number": next(self._numbers), **fields}, name)
