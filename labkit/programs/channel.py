"""JSON lines between the process that checks and the child that runs the notebook. Never pickles."""

import json
import threading
from collections.abc import Iterator
from contextlib import suppress
from typing import IO, Any

from labkit.base.byte_budget import ByteBudget
from labkit.base.files import MB, tidy

MAX_LINE = 32 * MB
MAX_EVENTS = 10_000
_PER_MESSAGE = 1000


class Channel:
    def __init__(self, reader: IO[bytes], writer: IO[bytes]) -> None:
        self._reader = reader
        self._writer = writer
        self._lock = threading.Lock()

    def send(self, **message: Any) -> None:
        """A message to a process that has gone is dropped: its reader finds that out."""
        line = json.dumps(message).encode("ascii") + b"\n"
        with self._lock, suppress(OSError, ValueError):
            self._writer.write(line)
            self._writer.flush()

    def messages(self, budget: ByteBudget | None = None) -> Iterator[dict[str, Any]]:
        """Until the other side goes, sends something else, or sends too much."""
        with suppress(OSError, ValueError, RecursionError), self._reader:
            while line := self._reader.readline(MAX_LINE):
                if budget and not budget.covers(line, _PER_MESSAGE):
                    return
                message = tidy(json.loads(line))
                if not isinstance(message, dict):
                    return
                yield message

    def close(self) -> None:
        with suppress(OSError, ValueError):
            self._writer.close()
