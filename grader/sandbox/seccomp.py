"""Refuse the few system calls that reach past namespaces, or hold memory that no limit counts."""

import ctypes
import errno
import os
import socket
import struct
from collections.abc import Iterable
from contextlib import suppress

from grader.sandbox import kernel

Numbers = tuple[int | None, int | None]  # of one call on each machine; None where a machine lacks it
Step = tuple[int, int, int, int]  # an operation, the steps to skip if true, those if false, and a value

# The audit code of each machine, and its column in the tables below.
_MACHINES = {"x86_64": (0xC000003E, 0), "aarch64": (0xC00000B7, 1)}
_SOCKET, SECCOMP = (41, 198), (317, 277)
_REFUSED = {
    "add_key": (248, 217),  # the user's keyrings are inherited
    "request_key": (249, 218),
    "keyctl": (250, 219),
    "memfd_create": (319, 279),
    "memfd_secret": (447, 447),
    "shmget": (29, 194),
    "semget": (64, 190),
    "msgget": (68, 186),
    "io_uring_setup": (425, 425),  # it makes calls that no filter sees
    "bpf": (321, 280),
    "perf_event_open": (298, 241),
    "userfaultfd": (323, 282),
}
# Others, such as a virtual machine's sockets to its host, ignore a network namespace.
_FAMILIES = (socket.AF_UNIX, socket.AF_INET, socket.AF_INET6, socket.AF_NETLINK)

_LOAD, _AND, _IF_EQUAL, _IF_AT_LEAST, _RETURN = 0x20, 0x54, 0x15, 0x35, 0x06
_NUMBER, _MACHINE, _ARGUMENTS = 0, 4, 16
_X32_CALLS = 0x40000000
_SET_FILTER, _NEW_LISTENER = 1, 8
ALLOW = (_RETURN, 0, 0, 0x7FFF0000)
PASS_ON = (_RETURN, 0, 0, 0x7FC00000)  # to whoever holds the listener


def restrict() -> None:
    """Does nothing on another machine, or on a kernel without seccomp."""
    if not is_known():
        return
    refuse = fail(errno.EPERM)
    steps = [step for numbers in _REFUSED.values() for step in on(numbers, [refuse])]
    install(steps + on(_SOCKET, by_argument(0, 0xFFFFFFFF, _FAMILIES, ALLOW, refuse)))


def is_known() -> bool:
    return os.uname().machine in _MACHINES and struct.calcsize("P") == 8


def here(numbers: Numbers) -> int | None:
    return numbers[_MACHINES[os.uname().machine][1]]


def fail(code: int) -> Step:
    return (_RETURN, 0, 0, 0x50000 | code)


def on(numbers: Numbers, then: list[Step]) -> list[Step]:
    """`then` must end in a verdict."""
    number = here(numbers)
    return [] if number is None else [(_IF_EQUAL, 0, len(then), number), *then]


def from_number(first: int, then: list[Step]) -> list[Step]:
    return [(_IF_AT_LEAST, 0, len(then), first), *then]


def by_argument(at: int, mask: int, values: Iterable[int], if_among: Step, otherwise: Step) -> list[Step]:
    tests = [step for value in values for step in ((_IF_EQUAL, 0, 1, value), if_among)]
    return [(_LOAD, 0, 0, _ARGUMENTS + 8 * at), (_AND, 0, 0, mask), *tests, otherwise]


def install(rules: list[Step], *, listen: bool = False) -> int | None:
    """What no rule decides is allowed. With `listen`, gives the listener, or raises OSError."""
    refuse = fail(errno.EPERM)
    steps = [(_LOAD, 0, 0, _MACHINE), (_IF_EQUAL, 1, 0, _MACHINES[os.uname().machine][0]), refuse]
    steps += [(_LOAD, 0, 0, _NUMBER), *from_number(_X32_CALLS, [refuse]), *rules, ALLOW]
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
    program = struct.pack("HP", len(steps), ctypes.addressof(code))
    if listen:
        return kernel.call("syscall", here(SECCOMP), _SET_FILTER, _NEW_LISTENER, program)
    with suppress(OSError):
        kernel.prctl(kernel.SET_SECCOMP, 2, program)
    return None
