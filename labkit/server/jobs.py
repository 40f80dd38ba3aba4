"""Run a student's function away from the server's event loop, and stop it if it never ends."""

import asyncio
import contextvars
import ctypes
import inspect
import sys
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import cache
from types import FrameType
from typing import Any

from labkit.schema.crashes import Line, own_lines
from labkit.schema.outcomes import OnEvent


class Stopped(BaseException):
    """Raised inside a function that has run out of time. `except Exception` does not swallow it."""


@cache
def _student_loop() -> tuple[asyncio.AbstractEventLoop, threading.Thread]:
    # One loop for all async code, as in a real server; not the kit's, which a blocking call would hang.
    loop = asyncio.new_event_loop()
    thread = threading.Thread(
        target=contextvars.Context().run, args=(loop.run_forever,), name="labkit-async", daemon=True
    )
    thread.start()
    return loop, thread


class Job:
    """One call of a plain, async, generator or async generator function. What it yields goes to `emit`."""

    def __init__(self, function: Callable[[], Any], emit: OnEvent) -> None:
        # Holds (value, error): a future cannot carry StopIteration or SystemExit into asyncio.
        self.done: Future[tuple[Any, BaseException | None]] = Future()
        self.done.set_running_or_notify_cancel()
        self._emit = emit
        self._task: asyncio.Task[None] | None = None
        self._thread = threading.Thread(
            target=contextvars.copy_context().run, args=(self._run, function), name="labkit-job", daemon=True
        )
        self._thread.start()

    def _run(self, function: Callable[[], Any]) -> None:
        with suppress(Stopped):
            try:
                value = function()
                if inspect.isawaitable(value) or inspect.isasyncgen(value):
                    asyncio.run_coroutine_threadsafe(self._finish(value), _student_loop()[0])
                    return
                if inspect.isgenerator(value):
                    for event in value:
                        self._emit(event)
                    value = None
            except BaseException as problem:
                self.done.set_result((None, problem))
            else:
                self.done.set_result((value, None))

    async def _finish(self, pending: Any) -> None:
        self._task = asyncio.current_task()
        try:
            value = None
            if inspect.isasyncgen(pending):
                async for event in pending:
                    self._emit(event)
            else:
                value = await pending
        except BaseException as problem:
            self.done.set_result((None, problem))
        else:
            self.done.set_result((value, None))

    def stop(self) -> list[Line]:
        """Stop the function, and say where it was."""
        if self.done.done():
            return []
        if self._task is None:
            return _interrupt(self._thread)
        loop, thread = _student_loop()
        waiting_at = own_lines(_awaiting(self._task))
        loop.call_soon_threadsafe(self._task.cancel)
        return _interrupt(thread) if own_lines(_frames(thread)) else waiting_at


def _frames(thread: threading.Thread) -> list[tuple[FrameType, int]]:
    frame = sys._current_frames().get(thread.ident or 0)
    return list(traceback.walk_stack(frame))[::-1] if frame else []


def _awaiting(task: asyncio.Task[None]) -> list[tuple[FrameType, int]]:
    frames = []
    step: Any = task.get_coro()
    while frame := getattr(step, "cr_frame", None):
        frames.append((frame, frame.f_lineno))
        step = step.cr_await
    return frames


def _interrupt(thread: threading.Thread) -> list[Line]:
    # Python has no other way to end a thread, and an endless loop would burn a core until the kernel restarts.
    lines = own_lines(_frames(thread))
    if thread.is_alive():
        ctypes.pythonapi.PyThreadState_SetAsyncExc(
            ctypes.c_ulong(thread.ident or 0), ctypes.py_object(Stopped)
        )
    return lines
