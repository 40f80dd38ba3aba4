"""Landlock has no say over a file's mode, owner, times, extended attributes or flags.

So a filter refuses those calls. It cannot read a path, and copying a file sets its mode, owner and times, so it
passes those on to the fork server, which makes the change itself if the file is in the child's own folder.
"""

import ctypes
import errno
import fcntl
import os
import struct
from contextlib import ExitStack, suppress
from pathlib import Path

from grader.sandbox import kernel, seccomp
from grader.sandbox.seccomp import Numbers, Step

# With the places of the arguments: the descriptor, the path, the new value and the flags.
_PASSED_ON: dict[str, tuple[Numbers, tuple[int | None, int | None, int, int | None]]] = {
    "chmod": ((90, None), (None, 0, 1, None)),
    "fchmod": ((91, 52), (0, None, 1, None)),
    "fchmodat": ((268, 53), (0, 1, 2, None)),
    "fchmodat2": ((452, 452), (0, 1, 2, 3)),
    "chown": ((92, None), (None, 0, 1, None)),
    "fchown": ((93, 55), (0, None, 1, None)),
    "fchownat": ((260, 54), (0, 1, 2, 4)),
    "lchown": ((94, None), (None, 0, 1, None)),
    "utimensat": ((280, 88), (0, 1, 2, 3)),
}
# A program that is told that the file system lacks these goes on without them.
_UNSUPPORTED: dict[str, Numbers] = {
    "utime": (132, None),
    "utimes": (235, None),
    "futimesat": (261, None),
    "setxattr": (188, 5),
    "lsetxattr": (189, 6),
    "fsetxattr": (190, 7),
    "setxattrat": (463, 463),
    "removexattr": (197, 14),
    "lremovexattr": (198, 15),
    "fremovexattr": (199, 16),
    "removexattrat": (466, 466),
    "file_setattr": (469, 469),
}
_NEWER_CALLS = 470
_TRUNCATE, _IOCTL, _OPENAT2 = (76, 45), (16, 29), (437, 437)
_OPENS: dict[Numbers, int] = {(2, None): 1, (257, 56): 2}  # with the place of the flags
_TERMINAL, _SOCKET = 0x5400, 0x8900  # the kinds of ioctl that change no file

_RECEIVE, _SEND = 0xC0502100, 0xC0182101
_REQUEST, _RESPONSE = struct.Struct("QIIiIQ6Q"), struct.Struct("QqiI")
_HERE, _NO_FOLLOW, _EMPTY_PATH = -100, 0x100, 0x1000
_LONGEST_PATH, _TWO_TIMES = 4096, 32
_SAME = 2**32 - 1  # as an owner or a group


def restrict(landlock: int, *, owns_other_files: bool) -> int | None:
    """Gives the descriptor on which calls are passed on, for `answer`. A user who owns nothing needs none."""
    if not (landlock and seccomp.is_known()):
        return None
    refuse, absent = [seccomp.fail(errno.EPERM)], [seccomp.fail(errno.ENOSYS)]
    steps = seccomp.from_number(_NEWER_CALLS, absent) + seccomp.on(_OPENAT2, absent)
    steps += seccomp.on(seccomp.SECCOMP, refuse)  # or a child could answer in the fork server's place
    for numbers in _UNSUPPORTED.values():
        steps += seccomp.on(numbers, [seccomp.fail(errno.ENOTSUP)])
    if landlock < 3:
        steps += seccomp.on(_TRUNCATE, refuse)
    for numbers, flags in _OPENS.items():  # before version 3, Landlock lets a reader empty a file
        emptying = seccomp.by_argument(
            flags, os.O_ACCMODE | os.O_TRUNC, [os.O_TRUNC], refuse[0], seccomp.ALLOW
        )
        steps += seccomp.on(numbers, emptying)
    harmless = seccomp.by_argument(1, 0xFF00, [_TERMINAL, _SOCKET], seccomp.ALLOW, seccomp.fail(errno.ENOTTY))
    steps += seccomp.on(_IOCTL, harmless)

    def with_changes(verdict: Step) -> list[Step]:
        return steps + [step for numbers, _ in _PASSED_ON.values() for step in seccomp.on(numbers, [verdict])]

    if owns_other_files:
        with suppress(OSError):  # a container may hold the only listener that a process can have
            return seccomp.install(with_changes(seccomp.PASS_ON), listen=True)
    seccomp.install(with_changes(refuse[0]) if owns_other_files else steps)
    return None


def answer(listener: int, folder: Path) -> None:
    """In the fork server: settle one call that is waiting."""
    with suppress(OSError):  # the caller has gone
        request = bytearray(_REQUEST.size)
        fcntl.ioctl(listener, _RECEIVE, request)
        name, pid, _, number, _, _, *arguments = _REQUEST.unpack(request)
        try:
            _change(pid, number, arguments, folder)
            failure = 0
        except (OSError, ValueError, OverflowError) as problem:
            failure = getattr(problem, "errno", None) or errno.EFAULT
        fcntl.ioctl(listener, _SEND, _RESPONSE.pack(name, 0, -failure, 0))


def _change(pid: int, number: int, arguments: list[int], folder: Path) -> None:
    call = next(name for name, (numbers, _) in _PASSED_ON.items() if seccomp.here(numbers) == number)
    start_at, path_at, value_at, flags_at = _PASSED_ON[call][1]
    start = _HERE if start_at is None else ctypes.c_int(arguments[start_at]).value
    address, flags = (0 if at is None else arguments[at] for at in (path_at, flags_at))
    flags |= _NO_FOLLOW if call == "lchown" else 0
    value, following = arguments[value_at : value_at + 2]
    with ExitStack() as stack:

        def opened(path: str | bytes, how: int) -> int:
            stack.callback(os.close, file := os.open(path, how))
            return file

        def read(at: int, size: int) -> bytes:
            return os.pread(opened(f"/proc/{pid}/mem", os.O_RDONLY), size, at)

        path = read(address, _LONGEST_PATH).partition(b"\0")[0] if address else b""
        if address and not path and not flags & _EMPTY_PATH:
            raise FileNotFoundError(errno.ENOENT, "")
        how = os.O_PATH | (os.O_NOFOLLOW if path and flags & _NO_FOLLOW else 0)
        # Held open, so that what is checked is what is changed, whatever the child does meanwhile.
        file = Path(f"/proc/self/fd/{opened(_as_seen_by(pid, start, path), how)}")
        if not file.readlink().is_relative_to(folder) or file.stat().st_uid != os.geteuid():
            raise PermissionError(errno.EPERM, "")
        if call == "utimensat":
            times = read(value, _TWO_TIMES).ljust(_TWO_TIMES, b"\0") if value else None
            kernel.call("utimensat", _HERE, file, times, 0)
        elif "chmod" in call:
            file.chmod(value & 0o777)
        elif value % 2**32 not in (os.geteuid(), _SAME) or following % 2**32 not in (os.getegid(), _SAME):
            raise PermissionError(errno.EPERM, "")  # a file cannot be given away


def _as_seen_by(pid: int, start: int, path: bytes) -> bytes:
    process = b"/proc/%d/" % pid
    if path.startswith(b"/proc/self/"):
        return process + path.removeprefix(b"/proc/self/")
    base = process + (b"cwd" if start == _HERE else b"fd/%d" % start)
    return os.path.join(base, path) if path else base  # noqa: PTH118
