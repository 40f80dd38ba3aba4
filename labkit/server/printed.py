"""Collect what a webhook prints, so that it is shown beside its request and not in some other cell."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import Any

MAX_PRINTED = 4000


class Printed:
    text = ""


_own: ContextVar[Printed | None] = ContextVar("printed", default=None)
_open: list[Printed] = []
_patched: list[tuple[Any, Any]] = []
_lock = threading.Lock()


@contextmanager
def collecting() -> Iterator[Printed]:
    printed = Printed()
    token = _own.set(printed)
    with _lock:
        if not _open:
            _patch()
        _open.append(printed)
    try:
        yield printed
    finally:
        _own.reset(token)
        with _lock:
            _open.remove(printed)
            if not _open:
                _restore()


def _patch() -> None:
    # The streams are patched, not replaced, because logging handlers keep the stream they were made with.
    for stream in {id(stream): stream for stream in (sys.stdout, sys.stderr)}.values():
        with suppress(AttributeError, TypeError):
            before = vars(stream).get("write")
            vars(stream)["write"] = _diverted(stream.write)
            _patched.append((stream, before))


def _restore() -> None:
    while _patched:
        stream, before = _patched.pop()
        del vars(stream)["write"]
        if before:
            vars(stream)["write"] = before


def _diverted(write: Callable[[str], int]) -> Callable[[str], int]:
    def diverted(text: str) -> int:
        # A thread that the webhook started has no context, so its prints join the newest request.
        printed = _own.get() or next(iter(_open[-1:]), None)
        if printed is None or threading.current_thread() is threading.main_thread():
            return write(text)
        room = MAX_PRINTED - len(printed.text)
        printed.text += text[:room].encode("utf-8", "replace").decode("utf-8")
        return len(text)

    return diverted
