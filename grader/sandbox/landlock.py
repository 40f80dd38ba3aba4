"""Landlock: a process gives up files, ports and signals for good. It needs no privilege and no namespace."""

import os
import stat
import struct
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from grader.sandbox.kernel import SET_NO_NEW_PRIVS, call, prctl

_CREATE, _ADD_RULE, _RESTRICT = 444, 445, 446
_EXECUTE, _WRITE_FILE, _READ_FILE, LIST, _TRUNCATE, _IOCTL = 1, 2, 4, 8, 1 << 14, 1 << 15
_OF_FILES = _EXECUTE | _WRITE_FILE | _READ_FILE | _TRUNCATE | _IOCTL
_CONNECT, _SOCKETS_AND_SIGNALS = 2, 3
READ = _EXECUTE | _READ_FILE | LIST
WRITE = (1 << 16) - 1


def version() -> int:
    """0 where the kernel has no Landlock."""
    try:
        return call("syscall", _CREATE, None, 0, 1)
    except OSError:
        return 0


def restrict(rules: Iterable[tuple[Path, int]], port: int | None = None) -> None:
    """Keep only these rights beneath these paths, and TCP only to `port`, as far as this kernel can."""
    if not (level := version()):
        return
    known = (1 << {1: 13, 2: 14, 3: 15, 4: 15}.get(level, 16)) - 1
    network = _CONNECT if port and level >= 4 else 0
    handled = struct.pack("QQQ", known, network, _SOCKETS_AND_SIGNALS if level >= 6 else 0)
    ruleset = call("syscall", _CREATE, handled, len(handled), 0)
    for path, rights in rules:
        with suppress(FileNotFoundError, PermissionError):
            place = os.open(path, os.O_PATH)
            allowed = rights & known & (WRITE if stat.S_ISDIR(os.fstat(place).st_mode) else _OF_FILES)
            if allowed:
                call("syscall", _ADD_RULE, ruleset, 1, struct.pack("=Qi", allowed, place), 0)
            os.close(place)
    if network:
        call("syscall", _ADD_RULE, ruleset, 2, struct.pack("QQ", network, port), 0)
    prctl(SET_NO_NEW_PRIVS, 1)
    call("syscall", _RESTRICT, ruleset, 0)
    os.close(ruleset)
