"""What the system says of processes: the CPU time that they have used, and whether they were kept from a core."""

import os
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field

import psutil

SEES_THREADS = os.path.isdir("/proc/self/task")  # noqa: PTH112

_RUNNABLE, _ON_DISK = "R", "D"
# Where threads cannot be seen: a program that got this much of a machine this full is taken to want more.
_SOME_CPU, _FULL = 0.02, 0.9


@dataclass(frozen=True)
class Thread:
    state: str
    ran: float
    queued: float  # seconds spent waiting for a core; each wait is added only when it ends


@dataclass
class Usage:
    """A look at the student's code and at the kit. The totals mean something only beside an earlier look's."""

    at: float = field(default_factory=time.monotonic)
    cpu: float = 0.0
    kit_cpu: float = 0.0
    threads: dict[int, Thread] = field(default_factory=dict)
    kit_threads: dict[int, Thread] = field(default_factory=dict)
    is_stopped: bool = False
    machine_idle: float = 0.0

    def queued_since(self, before: "Usage") -> float:
        earlier = before.threads | before.kit_threads
        return sum(
            max(0.0, thread.queued - (earlier[number].queued if number in earlier else 0))
            for number, thread in (self.threads | self.kit_threads).items()
        )

    def is_held_up(self, before: "Usage") -> bool:
        """Whether the student's code, or the kit, is waiting for a core or the disk at this moment."""
        if not SEES_THREADS:
            seconds = self.at - before.at
            used = self.cpu - before.cpu + self.kit_cpu - before.kit_cpu
            idle = (self.machine_idle - before.machine_idle) / (os.cpu_count() or 1)
            return used > _SOME_CPU * seconds and idle < (1 - _FULL) * seconds
        # The kit's threads wake on timers of their own, so one counts only if it has not run since the last look.
        return any(thread.state in (_RUNNABLE, _ON_DISK) for thread in self.threads.values()) or any(
            thread.state == _ON_DISK
            or (thread.state == _RUNNABLE and thread == before.kit_threads.get(number))
            for number, thread in self.kit_threads.items()
        )


def look(pid: int | None) -> Usage:
    """The student's code is the process `pid` and all beneath it. With None it shares this process with the kit."""
    usage = Usage()
    here = threads_of(os.getpid())
    if looker := here.get(number := threading.get_native_id()):
        here[number] = Thread("", looker.ran, looker.queued)  # it runs, but only in order to look
    if not SEES_THREADS:
        usage.machine_idle = psutil.cpu_times().idle
    if pid is None:
        usage.cpu, usage.kit_threads = time.process_time(), here
        return usage
    usage.kit_cpu, usage.kit_threads = time.process_time(), here
    for member in family_of(pid):
        with suppress(psutil.Error):
            usage.cpu += sum(psutil.Process(member).cpu_times()[:4])  # with that of children that have ended
            usage.threads |= threads_of(member)
    with suppress(psutil.Error):
        usage.is_stopped = psutil.Process(pid).status() == psutil.STATUS_STOPPED
    return usage


def family_of(pid: int) -> list[int]:
    family = [pid]
    if not os.path.exists(f"/proc/{pid}/task/{pid}/children"):  # noqa: PTH110
        with suppress(psutil.Error):
            family += [one.pid for one in psutil.Process(pid).children(recursive=True)]
        return family
    # psutil would read every process of the machine.
    for member in family:
        for thread in _thread_ids(member):
            family += map(int, read(member, thread, "children").split())
    return family


def threads_of(pid: int) -> dict[int, Thread]:
    threads = {}
    for thread in _thread_ids(pid):
        state = read(pid, thread, "stat").rpartition(b") ")[2][:1].decode()
        ran, queued, *_ = read(pid, thread, "schedstat").split() or (b"0", b"0")
        threads[thread] = Thread(state, int(ran) / 1e9, int(queued) / 1e9)
    return threads


def _thread_ids(pid: int) -> list[int]:
    try:
        return list(map(int, os.listdir(f"/proc/{pid}/task"))) if SEES_THREADS else []  # noqa: PTH208
    except OSError:
        return []


def read(pid: int, thread: int, name: str) -> bytes:
    # In three system calls, since a busy thread takes the interpreter for 5 ms at each.
    try:
        file = os.open(f"/proc/{pid}/task/{thread}/{name}", os.O_RDONLY)
        try:
            return os.read(file, 4096)
        finally:
            os.close(file)
    except OSError:
        return b""
