"""The process that runs a notebook's cells and its webhooks. It is told no expectation, and gives no verdict."""

import _thread
import asyncio
import base64
import importlib
import itertools
import os
import queue
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from labkit.base import i18n
from labkit.programs import session
from labkit.programs.channel import MAX_EVENTS, Channel
from labkit.programs.shell import Shell, make_shell
from labkit.programs.spawn import INTERRUPT, end_descendants
from labkit.schema.outcomes import Invocation


class _Interruptible:
    """Lets a cell be interrupted once; never the reply that follows. The other side keeps the time."""

    def __init__(self) -> None:
        self._is_running = False

    def _interrupt(self, *_: object) -> None:
        if self._is_running:
            self._is_running = False
            raise KeyboardInterrupt

    @contextmanager
    def cell(self) -> Iterator[None]:
        for number in (signal.SIGINT, INTERRUPT or signal.SIGINT):
            signal.signal(number, self._interrupt)
        self._is_running = True
        try:
            yield
        finally:
            self._is_running = False


def serve(channel: Channel, shell: Shell, on_parting: Callable[[], None] = lambda: None) -> None:
    """Cells run in the main thread, as in a kernel. Ends the process when the other side goes."""
    cells: queue.SimpleQueue[dict[str, Any]] = queue.SimpleQueue()
    interruptible = _Interruptible()
    sys.path.insert(0, "")
    threading.Thread(target=_listen, args=(channel, cells, on_parting), daemon=True).start()
    while True:
        order, crash = cells.get(), None
        with suppress(KeyboardInterrupt), interruptible.cell():
            crash = shell.run(order["number"], order["source"], order["file"])
        channel.send(id=order["id"], crash=crash and crash.model_dump(), names=session.webhooks.names())


def _listen(
    channel: Channel, cells: "queue.SimpleQueue[dict[str, Any]]", on_parting: Callable[[], None]
) -> None:
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, daemon=True).start()
    calls: dict[int, tuple[Future[None], asyncio.Event]] = {}
    for order in channel.messages():
        match order["op"]:
            case "attach":
                i18n.set_language(order["lang"])
                _lay_out(order["files"])
                session.attach(order["url"], order["token"], order["model"], order["lang"], order["agents"])
                channel.send(id=order["id"])
            case "cell":
                cells.put(order)
            case "interrupt":
                _thread.interrupt_main()
            case "call":
                calls = {number: call for number, call in calls.items() if not call[0].done()}
                stop = asyncio.Event()
                calls[order["id"]] = asyncio.run_coroutine_threadsafe(_call(channel, order, stop), loop), stop
            case "stop" if order["id"] in calls:
                loop.call_soon_threadsafe(calls[order["id"]][1].set)
            case "cancel" if order["id"] in calls:
                calls[order["id"]][0].cancel()
    on_parting()
    os._exit(0)


def _lay_out(files: dict[str, str]) -> None:
    for name, encoded in files.items():
        with suppress(OSError):  # the code that needs it fails, and says so
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(base64.b64decode(encoded))
    # A warm child may have imported a package of the same name, such as `agents`. At home the student's own wins.
    own = {name.partition("/")[0].removesuffix(".py") for name in files if name.endswith(".py")}
    own -= {"labkit", *sys.stdlib_module_names}
    for module in [module for module in sys.modules if module.partition(".")[0] in own] if own else []:
        del sys.modules[module]
    importlib.invalidate_caches()


async def _call(channel: Channel, order: dict[str, Any], stop: asyncio.Event) -> None:
    count = itertools.count()

    def emit(event: Any) -> None:
        if next(count) < MAX_EVENTS:
            channel.send(id=order["id"], event=event)

    outcome = await session.webhooks.handle_until(
        stop.wait, Invocation(**order["invocation"]), emit if order["stream"] else None
    )
    channel.send(id=order["id"], outcome=outcome.model_dump())


def silence() -> None:
    """Give the notebook nothing to read and nowhere to print."""
    nothing = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nothing, stream)
    sys.stdin = open(os.devnull, encoding="utf-8")  # noqa: SIM115, PTH123
    sys.stdout = sys.stderr = open(os.devnull, "w", encoding="utf-8", errors="replace")  # noqa: SIM115, PTH123


def main() -> None:
    import openai.resources.chat  # noqa: F401  (now, so that no cell's time limit pays for it)

    shell = make_shell(sys.argv[1])
    channel = Channel(os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb"))
    silence()
    serve(channel, shell, lambda: end_descendants(os.getpid()))


if __name__ == "__main__":
    main()
