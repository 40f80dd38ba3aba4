"""Read what a call cost from its reply as that goes by, and keep the provider's key out of it."""

import json
import re
from collections.abc import AsyncIterator, Callable
from typing import Any

from grader.classroom.budgets import Reservation
from grader.classroom.vetting import CHAT, Call
from labkit.base import keys

_EVENT_END = re.compile(rb"\r\n\r\n|\n\n|\r\r")
_USAGE = (("prompt_tokens", "completion_tokens"), ("input_tokens", "output_tokens"))
_LAST_EVENTS = ("response.completed", "response.incomplete", "response.failed")
_MAX_USAGE = 10**9


async def events(chunks: AsyncIterator[bytes]) -> AsyncIterator[list[bytes]]:
    """The server-sent events that each chunk completes, with every byte as it came."""
    rest = bytearray()
    async for chunk in chunks:
        searched = max(len(rest) - 3, 0)
        rest += chunk
        if ends := [found.end() for found in _EVENT_END.finditer(rest, searched)]:
            yield [bytes(rest[start:end]) for start, end in zip([0, *ends], ends, strict=False)]
            del rest[: ends[-1]]
    if rest:
        yield [bytes(rest)]


def without_key(body: bytes) -> bytes:
    """An error, without the key or the parts of it that providers quote. The same bytes if it has none."""
    said = _json(body)
    if said is None:
        text = body.decode(errors="replace")
        return body if (hidden := keys.hide_echoes(text)) == text else hidden.encode()
    return body if (clean := _without_echoes(said)) == said else json.dumps(clean).encode()


def _without_echoes(value: Any) -> Any:
    if isinstance(value, dict):
        return {keys.hide(name): _without_echoes(item) for name, item in value.items()}
    if isinstance(value, list):
        return [_without_echoes(item) for item in value]
    return keys.hide_echoes(value) if isinstance(value, str) else value


class Meter:
    def __init__(
        self, call: Call, reservation: Reservation, key: str | None, keep: Callable[[dict[str, int]], None]
    ) -> None:
        """`keep` is given the ids that the provider has given out, before the student can see them."""
        self._call, self._reservation, self._keep = call, reservation, keep
        self._key = key.encode() if key and len(key) >= keys.MIN_SECRET else None
        self._usage: int | None = None  # the provider's own count
        self._text = 0  # the bytes of the answer so far
        self.is_free = True  # the provider has not been asked, or has refused
        self.is_over = False  # the provider has stopped, so nothing is billed beyond what it sent

    def cost(self) -> tuple[int, bool]:
        """The tokens to count, and whether they are known. What is not known is counted at its most."""
        if self.is_free:
            return 0, True
        if self.is_over:
            return self._usage or self._by_size(), self._usage is not None
        # After a hang-up, the provider may still finish the answer and bill it.
        return max(self._reservation.tokens, self._usage or 0), False

    def whole(self, body: bytes) -> bytes:
        self.is_over = True
        said = _json(body)
        if not isinstance(said, dict):
            self._text = len(body)
            return without_key(body)
        self._read(said)
        self._keep_ids(said)
        return without_key(body) if said.get("error") else self._hidden(body)

    def event(self, event: bytes) -> bytes:
        """What the student gets for one event of a stream."""
        data = b"\n".join(line[5:] for line in event.splitlines() if line.startswith(b"data:")).strip()
        said = _json(data)
        if not isinstance(said, dict):
            self.is_over |= data == b"[DONE]"
            return event if data == b"[DONE]" else without_key(event)
        response = said["response"] if isinstance(said.get("response"), dict) else said
        self._read(response)
        if said.get("type") in _LAST_EVENTS:
            self.is_over = True
            self._keep_ids(response)
        if response.get("error") or said.get("type") == "error" or event.startswith(b"event: error"):
            if (clean := without_key(data)) != data:
                others = [line for line in event.splitlines() if line and not line.startswith(b"data:")]
                event = b"\n".join([*others, b"data: " + clean, b"\n"])
        elif self._call.api == CHAT and said.get("usage") and not said.get("choices"):
            # The relay asked for this chunk. Code that did not would fail on its `choices[0]`.
            return self._hidden(event) if self._call.wants_usage else b""
        return self._hidden(event)

    def _read(self, said: dict[str, Any]) -> None:
        self._usage = _total(said.get("usage")) or self._usage
        if said.get("output"):  # a whole response, which repeats any deltas
            self._text = max(self._text, _size(said["output"]))
        else:
            self._text += _size(said.get("choices") or said.get("delta"))

    def _by_size(self) -> int:
        return min(self._call.need.prompt + self._text, self._reservation.tokens)

    def _keep_ids(self, response: dict[str, Any]) -> None:
        if self._call.api == CHAT:
            return
        output = response.get("output")
        items = [item for item in output if isinstance(item, dict)] if isinstance(output, list) else []
        usage, whole = response.get("usage"), self._usage or self._by_size()
        written = usage.get("output_tokens") if isinstance(usage, dict) else None
        # A response stands for its whole conversation, and an item for no more than the answer.
        sizes = [
            (item.get("id"), written if type(written) is int and 0 < written < whole else whole)
            for item in items
        ]
        sizes.append((response.get("id"), whole))
        self._keep({name: size for name, size in sizes if isinstance(name, str) and name.isprintable()})

    def _hidden(self, data: bytes) -> bytes:
        return data.replace(self._key, keys.HIDDEN.encode()) if self._key else data


def _json(data: bytes) -> Any:
    try:
        return json.loads(data)
    except (ValueError, RecursionError):
        return None


def _total(usage: Any) -> int | None:
    """None for zeros too, which some servers send in place of a count."""
    if not isinstance(usage, dict):
        return None
    counts = {name: int(n) for name, n in usage.items() if type(n) in (int, float) and 0 < n < _MAX_USAGE}
    sums = [counts[prompt] + counts.get(answer, 0) for prompt, answer in _USAGE if prompt in counts]
    # Some providers count a model's thoughts in the total alone.
    return max([*sums, counts.get("total_tokens", 0)]) or None


def _size(value: Any) -> int:
    if isinstance(value, str):
        return len(value.encode(errors="replace"))
    if isinstance(value, dict | list):
        return sum(map(_size, value.values() if isinstance(value, dict) else value))
    return 0
