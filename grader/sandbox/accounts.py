"""A user id for submissions when the grader is root: one that owns nothing, and that no other grader has."""

import os
import pwd
import shutil
import socket
import sys
from contextlib import suppress
from pathlib import Path

from grader.sandbox import kernel

# No distribution hands these out, and a container's 65,536 ids include them.
_UNUSED = range(60578, 61184)


class Account:
    def __init__(self) -> None:
        # An abstract socket's name is a lock that leaves nothing behind.
        self._claim = socket.socket(socket.AF_UNIX)
        for self.id in _UNUSED:
            with suppress(OSError):
                if not _is_named(self.id):
                    self._claim.bind(f"\0labkit-user-{self.id}")
                    return
        raise OSError("no user id is free")

    @staticmethod
    def can_be_had() -> bool:
        """Root in a container may have no id but its own."""
        with suppress(FileNotFoundError):
            lines = Path("/proc/self/uid_map").read_text(encoding="ascii").splitlines()
            spans = [[int(number) for number in line.split()] for line in lines]
            if not any(first <= _UNUSED.start and _UNUSED.stop <= first + count for first, _, count in spans):
                return False
        return os.geteuid() == 0

    def become(self) -> None:
        self._claim.close()
        os.setgroups([])
        os.setresgid(self.id, self.id, self.id)
        os.setresuid(self.id, self.id, self.id)
        kernel.prctl(kernel.SET_DUMPABLE, 1)  # or its own /proc/self would stay root's

    def sweep(self, folder: Path) -> None:
        """Remove what this user left in a folder that everybody may write to."""
        with suppress(OSError):
            for entry in folder.iterdir():
                with suppress(OSError):
                    if entry.lstat().st_uid == self.id:
                        is_tree = entry.is_dir() and not entry.is_symlink()
                        shutil.rmtree(entry) if is_tree else entry.unlink()


def _is_named(number: int) -> bool:
    try:
        return bool(pwd.getpwuid(number))
    except KeyError:
        return False


def reroute_imports(links: Path) -> None:
    """Let another user import from a Python under /root: through open folders, which skip what is above them."""
    links.chmod(0o755)
    routes = {}
    for entry in sorted(set(sys.path), key=len, reverse=True):
        folder = Path(entry).resolve()
        if folder.is_dir() and not all(parent.stat().st_mode & 1 for parent in folder.parents):
            opened = os.open(folder, os.O_PATH)
            (links / str(opened)).symlink_to(f"/proc/self/fd/{opened}")
            routes[entry] = links / str(opened)

    def rerouted(path: str) -> str:
        old = next((old for old in routes if Path(path).is_relative_to(old)), None)
        return str(routes[old] / Path(path).relative_to(old)) if old else path

    for paths in (sys.path, *(getattr(module, "__path__", None) for module in list(sys.modules.values()))):
        if isinstance(paths, list):
            paths[:] = map(rerouted, paths)
