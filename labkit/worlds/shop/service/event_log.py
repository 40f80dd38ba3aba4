"""A turn's events, kept so that a page that is reloaded in mid-answer can read them again."""

import asyncio
from collections.abc import AsyncIterator

from labkit.base.files import to_json
from labkit.worlds.shop.service.sync_points import Event

# JSON leaves these as they are, and Python's readers of lines break at them.
_LINE_BREAKS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}


class EventLog:
    """Any number of readers each get every event, from the first."""

    def __init__(self) -> None:
        self._events: list[Event | None] = []
        self._grown = asyncio.Event()

    def add(self, event: Event | None) -> None:
        """None ends the log."""
        self._events.append(event)
        self._grown.set()

    async def frames(self) -> AsyncIterator[str]:
        read = 0
        while True:
            while read == len(self._events):
                self._grown.clear()
                await self._grown.wait()
            if (event := self._events[read]) is None:
                return
            yield to_json(event).translate(_LINE_BREAKS)
            read += 1
