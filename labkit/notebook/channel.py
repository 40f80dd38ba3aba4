"""JSON lines between the process that checks and the child that runs the notebook. Never pickles."""

import json
import threading
from collections.abc import Iterator
from contextlib import suppress
from typing import IO, Any

from labkit.files import MB, tidy

MAX_LINE = 32 * MB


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

    def __iter__(self) -> Iterator[dict[str, Any]]:
        """The messages, until the other side goes or sends something else."""
        with suppress(OSError, ValueError, RecursionError), self._reader:
            while line := self._reader.readline(MAX_LINE):
                message = tidy(json.loads(line))
                if not isinstance(message, dict):
                    return
                yield message

    def close(self) -> None:
        with suppress(OSError, ValueError):
            self._writer.close()
