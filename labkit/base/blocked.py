"""Whether the student's code can do nothing more until the kit answers it, so that waiting longer is pointless.

Only Linux on x86-64 is asked. Anywhere else, and in any doubt, the answer is no, and a wait takes its full time.
"""

import asyncio
import os
import sys
import threading
from collections.abc import Callable

from labkit.base import usage

_IS_KNOWN = sys.platform == "linux" and os.uname().machine == "x86_64"
_READ, _RECVFROM, _FUTEX = 0, 45, 202
_TIMEOUT_ARGUMENT = {7: 2, 232: 3, 281: 3}  # of poll, epoll_wait and epoll_pwait: milliseconds, or -1
_FOREVER = 2**32 - 1


async def until_blocked(
    pid: int | None, seconds: float, timers_beyond: float, no_answer_is_coming: Callable[[], bool]
) -> None:
    while not (await stays_blocked(pid, seconds, timers_beyond) and no_answer_is_coming()):
        pass


async def stays_blocked(pid: int | None, seconds: float, timers_beyond: float) -> bool:
    """Whether process `pid`, all beneath it and the kit sleep through the next `seconds`.

    The code may have no timer shorter than `timers_beyond` seconds. Its HTTP calls have long ones.
    """
    before = _sleepers(pid, timers_beyond) if pid and _IS_KNOWN else None
    pauses = _pauses() if before else 0
    await asyncio.sleep(seconds)
    # A loop that was not idle for a moment may have a call that it has yet to read.
    return bool(pid and before and _pauses() > pauses and _sleepers(pid, timers_beyond) == before)


def _sleepers(pid: int, timers_beyond: float) -> dict[int, float] | None:
    """How long each thread has run so far. None if one is awake, or may wake by itself."""
    threads = usage.threads_of(os.getpid())
    threads.pop(threading.get_native_id(), None)
    for member in usage.family_of(pid):
        own = usage.threads_of(member)
        if not own or not all(_waits(usage.read(member, one, "syscall"), timers_beyond) for one in own):
            return None
        threads |= own
    is_asleep = all(one.state == "S" and one.ran for one in threads.values())
    return {number: one.ran for number, one in threads.items()} if is_asleep else None


def _waits(syscall: bytes, timers_beyond: float) -> bool:
    """`syscall` is as in proc(5): its number, six arguments and two addresses."""
    if len(words := syscall.split()) != 9:
        return False
    number, *arguments = (int(word, 0) for word in words)
    if number in _TIMEOUT_ARGUMENT:
        return arguments[_TIMEOUT_ARGUMENT[number]] & _FOREVER > timers_beyond * 1000
    return number in (_READ, _RECVFROM) or (number == _FUTEX and not arguments[3])


def _pauses() -> int:
    """How often this thread has had nothing to do."""
    assert sys.platform == "linux"
    import resource

    return resource.getrusage(resource.RUSAGE_THREAD).ru_nvcsw
