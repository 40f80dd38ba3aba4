"""How much one submission may use, and a look at whether it has taken more. Works on every system."""

from contextlib import suppress

import psutil

MEMORY = 1024 * 2**20
TASKS = 128  # processes and threads together
DISK = 64 * 2**20
FILES = 4096
OPEN_FILES = 256
WATCH_SECONDS = 0.2


def is_exceeded(pid: int) -> bool:
    """The kernel limits each process alone, where it does at all. This adds up a process and all beneath it."""
    try:
        first = psutil.Process(pid)
        family = [first, *first.children(recursive=True)]
    except psutil.Error:
        return False
    tasks, sizes = 0, {}
    for process in family:
        with suppress(psutil.Error):
            tasks += process.num_threads()
            sizes[process] = process.memory_info().rss
    if sum(sizes.values()) > MEMORY:
        # Forks share most of their pages. Counting each page once is slow, so it is done only now.
        sizes = {process: _own_share(process, size) for process, size in sizes.items()}
    return tasks > TASKS or sum(sizes.values()) > MEMORY


def _own_share(process: psutil.Process, size: int) -> int:
    try:
        return getattr(process.memory_full_info(), "pss", size)
    except psutil.NoSuchProcess:
        return 0
    except psutil.Error:
        return size
