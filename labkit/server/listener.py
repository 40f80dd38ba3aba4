"""Serve an ASGI app on loopback from a background thread."""

import asyncio
import contextvars
import logging
import os
import socket
import threading
from collections.abc import Coroutine, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, TypeVar

import uvicorn
from starlette.types import ASGIApp

from labkit.base.byte_budget import ByteBudget
from labkit.base.errors import error
from labkit.base.files import MB
from labkit.server.connections import Connection, ConnectionLimiter

GUEST_BYTES = 24 * MB

T = TypeVar("T")


def bind(port: int = 0) -> socket.socket:
    # Without IPPROTO_TCP asyncio leaves Nagle's algorithm on, which costs 40 ms a call.
    sock = socket.socket(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP)
    if os.name == "posix":
        sock.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        sock.bind(("127.0.0.1", port))
    except OSError as problem:
        sock.close()
        raise error("server.port", port=port, cause=problem.strerror) from None
    sock.listen(256)
    return sock


class Listener:
    def __init__(self, app: ASGIApp, port: int = 0) -> None:
        sock = bind(port)
        self.port: int = sock.getsockname()[1]
        # The faults cut connections on purpose, which uvicorn would log as errors.
        logging.getLogger("uvicorn.error").disabled = True
        self._budget = ByteBudget(GUEST_BYTES)
        config = uvicorn.Config(
            app,
            http=partial(Connection, ConnectionLimiter()),  # type: ignore[arg-type]
            interface="asgi3",
            log_config=None,
            access_log=False,
            lifespan="off",
            ws="none",
            proxy_headers=False,
            # A kept-alive connection belongs to one event loop, and students share clients between loops.
            headers=[("connection", "close")],
        )
        config.load()
        self._server = uvicorn.Server(config)
        self.loop = asyncio.new_event_loop()
        # An empty context, or a kernel would send the thread's output to the cell that started it.
        self._thread = threading.Thread(
            target=contextvars.Context().run, args=(self._serve, sock), name="labkit-server", daemon=True
        )
        self._thread.start()

    def _serve(self, sock: socket.socket) -> None:
        with asyncio.Runner(loop_factory=lambda: self.loop) as runner:
            runner.run(self._server.serve([sock]))

    def begin_case(self, request: Coroutine[Any, Any, T]) -> Future[T]:
        """Run one of the runner's requests on the server's loop. A contained child's budget begins anew with it."""
        self._budget.renew()
        return contextvars.Context().run(asyncio.run_coroutine_threadsafe, request, self.loop)

    @contextmanager
    def admitting(self, sock: socket.socket) -> Iterator[None]:
        """Also serve a socket that listens in a contained child's network. It is closed afterwards."""
        self._budget.renew()
        limiter = ConnectionLimiter(self._budget)
        settings = {"config": self._server.config, "server_state": self._server.server_state, "app_state": {}}
        arriving: set[asyncio.Task[object]] = set()

        def accept() -> None:
            with suppress(OSError):
                guest, _ = sock.accept()
                guest.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                greeting = self.loop.connect_accepted_socket(partial(Connection, limiter, **settings), guest)
                arriving.add(task := self.loop.create_task(greeting))
                task.add_done_callback(arriving.discard)

        async def shut() -> None:
            self.loop.remove_reader(sock)
            await asyncio.gather(*arriving, return_exceptions=True)
            limiter.shut()

        with sock:
            sock.setblocking(False)
            self.loop.call_soon_threadsafe(self.loop.add_reader, sock, accept, context=contextvars.Context())
            try:
                yield
            finally:
                if self._thread.is_alive():
                    asyncio.run_coroutine_threadsafe(shut(), self.loop).result()

    def close(self) -> None:
        self._server.should_exit = self._server.force_exit = True
        self._thread.join(5)
