"""Refuse the few system calls that reach past namespaces, or hold memory that no limit counts."""

import ctypes
import errno
import os
import socket
import struct
from contextlib import suppress

from grader.containment import kernel

# The audit code of each machine, and its column in the tables below.
_MACHINES = {"x86_64": (0xC000003E, 0), "aarch64": (0xC00000B7, 1)}
_SOCKET = (41, 198)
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

_LOAD, _IF_EQUAL, _IF_AT_LEAST, _RETURN = 0x20, 0x15, 0x35, 0x06
_NUMBER, _MACHINE, _FIRST_ARGUMENT = 0, 4, 16
_X32_CALLS = 0x40000000
_ALLOW = (_RETURN, 0, 0, 0x7FFF0000)
_REFUSE = (_RETURN, 0, 0, 0x50000 | errno.EPERM)


def restrict() -> None:
    """Does nothing on another machine, or on a kernel without seccomp."""
    if os.uname().machine not in _MACHINES or struct.calcsize("P") != 8:
        return
    machine, column = _MACHINES[os.uname().machine]
    # A step is (operation, steps to skip if true, steps to skip if false, value).
    steps = [(_LOAD, 0, 0, _MACHINE), (_IF_EQUAL, 1, 0, machine), _REFUSE]
    steps += [(_LOAD, 0, 0, _NUMBER), (_IF_AT_LEAST, 0, 1, _X32_CALLS), _REFUSE]
    for numbers in _REFUSED.values():
        steps += [(_IF_EQUAL, 0, 1, numbers[column]), _REFUSE]
    steps += [(_IF_EQUAL, 1, 0, _SOCKET[column]), _ALLOW, (_LOAD, 0, 0, _FIRST_ARGUMENT)]
    for family in _FAMILIES:
        steps += [(_IF_EQUAL, 0, 1, family), _ALLOW]
    steps.append(_REFUSE)
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
    with suppress(OSError):
        kernel.prctl(kernel.SET_SECCOMP, 2, struct.pack("HP", len(steps), ctypes.addressof(code)))
