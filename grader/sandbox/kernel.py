"""The Linux calls that Python's standard library lacks."""

import ctypes
import fcntl
import os
import socket
import struct
from pathlib import Path

NEW_MOUNTS, NEW_UTS, NEW_IPC = 0x20000, 0x4000000, 0x8000000
NEW_USERS, NEW_PIDS, NEW_NETWORK = 0x10000000, 0x20000000, 0x40000000
READ_ONLY, NO_SUID, NO_DEV, NO_EXEC, REMOUNT = 1, 2, 4, 8, 32
BIND, RECURSIVE, PRIVATE = 0x1000, 0x4000, 0x40000
DETACH = 2
SET_DEATH_SIGNAL, SET_DUMPABLE, SET_SECCOMP, SET_SUBREAPER, SET_NO_NEW_PRIVS = 1, 4, 22, 36, 38

_libc = ctypes.CDLL(None, use_errno=True)


def call(name: str, *arguments: int | bytes | Path | None) -> int:
    """Call a function of the C library, and raise its failure as an OSError."""
    passed = [
        ctypes.c_long(one) if isinstance(one, int) else os.fsencode(one) if isinstance(one, Path) else one
        for one in arguments
    ]
    result: int = getattr(_libc, name)(*passed)
    if result < 0:
        number = ctypes.get_errno()
        paths = [str(one) for one in arguments if isinstance(one, Path)]
        raise OSError(number, f"{' '.join([name, *paths[-1:]])}: {os.strerror(number)}")
    return result


def prctl(option: int, value: int, data: bytes | None = None) -> None:
    call("prctl", option, value, data, 0, 0)


def mount(kind: str, target: Path, flags: int = 0, options: str = "") -> None:
    """Mount a new file system of this kind."""
    call("mount", kind.encode(), target, kind.encode(), flags | NO_SUID | NO_DEV, options.encode())


def bind(source: Path, target: Path) -> None:
    """Make `source` appear at `target` too."""
    if not target.exists():
        target.parent.mkdir(parents=True, exist_ok=True)
        target.mkdir() if source.is_dir() else target.touch()
    call("mount", source, target, None, BIND | RECURSIVE, None)


def drop_privileges() -> None:
    """Give up every capability, and every way to regain one."""
    prctl(SET_NO_NEW_PRIVS, 1)
    version_3 = 0x20080522
    call("capset", struct.pack("Ii", version_3, 0), bytes(24))


def raise_loopback() -> None:
    set_flags, up = 0x8914, 1
    with socket.socket() as sock:
        fcntl.ioctl(sock, set_flags, struct.pack("16sH22x", b"lo", up))
