"""Run the class server, with bounds on what a connection can cost before it has shown a token."""

import asyncio
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import uvicorn
from filelock import FileLock, Timeout
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from grader.classroom.addresses import Address
from grader.classroom.app import ClassServer
from grader.classroom.upstream import Upstream
from grader.course.folder import Course
from labkit.base.errors import LabError
from labkit.base.settings import Settings
from labkit.standin.model import StandInModel

MAX_CONNECTIONS = 4000
MAX_HEAD = 64 * 1024
HEAD_SECONDS = 20


def upstream_from(settings: Settings) -> Upstream | None:
    """As everywhere in the kit, a key alone chooses no model."""
    model = settings.get("LABKIT_MODEL")
    return Upstream(model, settings) if model and model.lower() != StandInModel.name else None


@contextmanager
def only_server(course: Course) -> Iterator[None]:
    """Not the course's own lock: grading goes on while the server runs."""
    lock = FileLock(course.root / ".classroom.lock", timeout=0)
    try:
        lock.acquire()
    except Timeout:
        raise LabError(f"A class server is already running for {course.root}. Stop that one first.") from None
    try:
        yield
    finally:
        lock.release()


def server_for(app: ClassServer, address: Address) -> uvicorn.Server:
    _allow_many_sockets()
    config = uvicorn.Config(
        app,
        http=_Connection,
        ws="none",
        log_config=None,
        log_level="error",
        access_log=False,
        proxy_headers=False,
        server_header=False,
        timeout_keep_alive=HEAD_SECONDS,
        timeout_graceful_shutdown=5,
        ssl_certfile=address.cert,
        ssl_keyfile=address.key,
    )
    return uvicorn.Server(config)


def _allow_many_sockets() -> None:
    """Each call in flight takes two, and macOS allows a process 256 files until it asks for more."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = 2 * MAX_CONNECTIONS if hard == resource.RLIM_INFINITY else min(2 * MAX_CONNECTIONS, hard)
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))


class _Connection(HttpToolsProtocol):
    """uvicorn would wait for ever for a request's headers, and keep any amount of them."""

    def __init__(self, *arguments: Any, **settings: Any) -> None:
        super().__init__(*arguments, **settings)
        self._framing = 0  # the bytes since the last response that were no body's
        self._deadline: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._await_head()
        if len(self.connections) > MAX_CONNECTIONS:
            # An idle one goes, so that idle ones cannot keep the class out. This one is idle too.
            idle = [(one._deadline.when(), one) for one in self._peers() if one._deadline]
            min(idle, key=lambda pair: pair[0])[1]._cut()

    def connection_lost(self, exc: Exception | None) -> None:
        self._stop_waiting()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        self._framing += len(data)
        super().data_received(data)
        if self._framing > MAX_HEAD:
            self._cut()

    def on_headers_complete(self) -> None:
        self._stop_waiting()
        super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self._framing -= len(body)
        super().on_body(body)

    def on_response_complete(self) -> None:
        self._framing = 0
        if not self.pipeline:
            self._await_head()
        super().on_response_complete()

    def _peers(self) -> Iterator["_Connection"]:
        return (one for one in self.connections if isinstance(one, _Connection))

    def _await_head(self) -> None:
        self._stop_waiting()
        self._deadline = self.loop.call_later(HEAD_SECONDS, self._cut)

    def _stop_waiting(self) -> None:
        if self._deadline:
            self._deadline.cancel()
            self._deadline = None

    def _cut(self) -> None:
        self._stop_waiting()
        self.transport.abort()
