"""The connections that come in by one listening socket, with bounds on what they can cost."""

import asyncio
from typing import Any

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from labkit.base.byte_budget import ByteBudget
from labkit.base.files import MB

MAX_CONNECTIONS = 300
MAX_FRAMING = MB // 8
_PER_READ = 1000


class ConnectionLimiter:
    """Lives on the server's loop. With an allowance, whoever is past it is cut off."""

    def __init__(self, budget: ByteBudget | None = None) -> None:
        self.budget = budget
        self.connections: dict[Connection, None] = {}  # oldest first

    def make_room(self) -> None:
        """Idle connections go first, so that they cannot keep a real request out."""
        if len(self.connections) > MAX_CONNECTIONS:
            idle = (one for one in self.connections if not one.has_asked)
            next(idle, next(reversed(self.connections))).cut()

    def shut(self) -> None:
        for connection in list(self.connections):
            connection.cut()


class Connection(HttpToolsProtocol):
    def __init__(self, limiter: ConnectionLimiter, **settings: Any) -> None:
        super().__init__(**settings)
        self._limiter = limiter
        self._framing = 0  # the bytes that were no body's: the parser would keep any amount of them
        self.has_asked = False

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._limiter.connections[self] = None
        self._limiter.make_room()

    def connection_lost(self, exc: Exception | None) -> None:
        self._limiter.connections.pop(self, None)
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        budget = self._limiter.budget
        if self._framing > MAX_FRAMING or (budget and not budget.covers(data, _PER_READ)):
            self.cut()
            return
        self._framing += len(data)
        super().data_received(data)

    def on_headers_complete(self) -> None:
        # Every answer closes its connection, so a second request would be kept and never served.
        if self.has_asked:
            raise ConnectionError("one request to a connection")
        super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self._framing -= len(body)
        super().on_body(body)

    def on_message_complete(self) -> None:
        self.has_asked = True
        super().on_message_complete()

    def cut(self) -> None:
        self._limiter.connections.pop(self, None)
        self.transport.abort()
