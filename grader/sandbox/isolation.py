"""The three ways to isolate a forked child, from the weakest to the strongest."""

import os
import re
import resource
import shutil
import signal
import socket
import tempfile
from contextlib import suppress
from pathlib import Path

import psutil

from grader.sandbox import attributes, kernel, landlock, limits, seccomp, tree
from grader.sandbox.accounts import Account, reroute_imports
from grader.sandbox.visible_paths import DEVICES, VisiblePaths


class SameUser:
    """The grader's own user, with what a process can give up unaided."""

    _owns_other_files = True

    def __init__(self, view: VisiblePaths, home: Path) -> None:
        self.view = view
        self.home = home
        self.folders: dict[int, Path] = {}
        self.listeners: dict[int, Path] = {}  # each passes on a child's changes to the files in this folder

    def enter(self) -> None:
        """In each fork server, once it is warm."""
        kernel.prctl(kernel.SET_SUBREAPER, 1)
        names = [Path("/etc", name) for name in ("passwd", "group", "hosts", "nsswitch.conf")]
        shared = [folder for folder in tree.WRITABLE if not self.view.hides_within(folder)]
        self._rules = [(path, landlock.LIST) for path, is_shown in self.view.layers() if is_shown]
        self._rules += [(path, landlock.READ) for path in (*self.view.pieces(), *names, tree.PROC)]
        self._rules += [(path, landlock.WRITE) for path in (*DEVICES, *shared)]

    def fork(self) -> int:
        self._folder = Path(tempfile.mkdtemp(dir=self.home))
        ours, self._to_template = socket.socketpair()
        with ours:
            if pid := os.fork():
                self._to_template.close()
                self.folders[pid] = self._folder
                self.listeners |= dict.fromkeys(socket.recv_fds(ours, 1, 1)[1], self._folder)
            else:
                for listener in self.listeners:
                    os.close(listener)
        return pid

    def confine(self, port: int) -> socket.socket | None:
        """In the child. Where it has a network of its own, this gives the socket that listens on `port`."""
        landlock.restrict([*self._rules, (self._folder, landlock.WRITE)], port)
        self._change_user()
        self._settle(self._folder)
        with self._to_template:
            listener = attributes.restrict(landlock.version(), owns_other_files=self._owns_other_files)
            if listener is not None:
                socket.send_fds(self._to_template, [b"\n"], [listener])
                os.close(listener)
        return None

    def _change_user(self) -> None:
        pass

    def clear(self, pid: int) -> None:
        """In the fork server, once the child and all that it started have ended."""
        with suppress(RecursionError):
            shutil.rmtree(self.folders.pop(pid), ignore_errors=True)

    def _settle(self, folder: Path) -> None:
        os.setsid()
        os.chdir(folder)
        os.environ["HOME"] = os.environ["TMPDIR"] = tempfile.tempdir = str(folder)
        _limit(resource.RLIMIT_AS, psutil.Process().memory_info().vms + limits.MEMORY)
        _limit(resource.RLIMIT_FSIZE, limits.DISK)
        _limit(resource.RLIMIT_NOFILE, limits.OPEN_FILES)
        _limit(resource.RLIMIT_CORE, 0)
        _limit(resource.RLIMIT_MSGQUEUE, 0)
        kernel.drop_privileges()
        kernel.prctl(kernel.SET_SUBREAPER, 1)  # so that what it detaches still counts as its own
        kernel.prctl(kernel.SET_DEATH_SIGNAL, signal.SIGKILL)
        seccomp.restrict()


class OtherUser(SameUser):
    """For root without namespaces: a user who owns nothing."""

    _owns_other_files = False

    def __init__(self, view: VisiblePaths, home: Path) -> None:
        super().__init__(view, home)
        home.chmod(0o711)
        # Under this name a traceback's frames are still known for a library's.
        reroute_imports(Path(tempfile.mkdtemp(dir=home, suffix="-site-packages")))

    def enter(self) -> None:
        super().enter()
        self._account = Account()

    def _change_user(self) -> None:
        os.chown(self._folder, self._account.id, self._account.id)
        self._account.become()
        _limit(resource.RLIMIT_NPROC, limits.TASKS)

    def clear(self, pid: int) -> None:
        super().clear(pid)
        if not self.folders:
            for folder in tree.WRITABLE:
                with suppress(RecursionError):
                    self._account.sweep(folder)


class Namespaces(SameUser):
    """The fork server moves into a tree of its own once, so that a child costs one fork and a few mounts."""

    def enter(self) -> None:
        """Returns in a new process, the first of a pid namespace: when that ends, the kernel ends all in it."""
        # The kernel counts no processes for root, whatever namespace it is in.
        self._account = Account() if Account.can_be_had() else None
        self._leave_users()
        kernel.call("unshare", kernel.NEW_PIDS)
        if pid := os.fork():
            raise SystemExit(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
        kernel.prctl(kernel.SET_DEATH_SIGNAL, signal.SIGKILL)
        kernel.call("unshare", kernel.NEW_MOUNTS)
        tree.move_into(self.view, Path(tempfile.mkdtemp(dir=self.home)))
        self._pids = os.open("/proc/self/ns/pid", os.O_RDONLY)

    def _leave_users(self) -> None:
        """Only a process that stays outside may give a user namespace more than one id."""
        others = [self._account.id] if self._account else []
        maps = {"setgroups": "allow" if others else "deny"}
        for name, own in (("uid_map", os.geteuid()), ("gid_map", os.getegid())):
            maps[name] = "".join(f"{number} {number} 1\n" for number in (own, *others))
        process = tree.PROC / str(os.getpid())
        wait, go = os.pipe()
        if not (helper := os.fork()):
            try:
                os.close(go)
                os.read(wait, 1)
                for name, text in maps.items():
                    (process / name).write_text(text, encoding="ascii")
                os._exit(0)
            finally:
                os._exit(1)
        try:
            kernel.call("unshare", kernel.NEW_USERS)
        finally:
            os.close(wait)
            os.close(go)
            _, failed = os.waitpid(helper, 0)
        if failed:
            raise OSError("a user namespace may not be given its ids")

    def fork(self) -> int:
        kernel.call("unshare", kernel.NEW_PIDS)
        pid = -1
        try:
            pid = os.fork()
        finally:
            if pid:
                kernel.call("setns", self._pids, kernel.NEW_PIDS)
        return pid

    def confine(self, port: int) -> socket.socket | None:
        os.close(self._pids)
        kernel.call("unshare", kernel.NEW_MOUNTS | kernel.NEW_NETWORK | kernel.NEW_IPC | kernel.NEW_UTS)
        tree.mount_scratch()
        socket.sethostname("localhost")
        kernel.raise_loopback()
        listener = socket.create_server(("127.0.0.1", port), backlog=limits.OPEN_FILES)
        if self._account:
            self._account.become()
        # With no id mapped in it, the child can make no further namespace. Its processes are counted apart.
        kernel.call("unshare", kernel.NEW_USERS)
        if self._account or _kernel_version() >= (5, 14):
            _limit(resource.RLIMIT_NPROC, limits.TASKS)
        folder = tree.WRITABLE[0] / self.home.name
        folder.mkdir(exist_ok=True)
        self._settle(folder)
        # No server is in reach, and each new HTTP client would spend 25 ms on loading certificates.
        os.environ["SSL_CERT_DIR"] = str(folder)
        writable = [(path, landlock.WRITE) for path in (*tree.WRITABLE, *DEVICES)]
        landlock.restrict([(tree.ROOT, landlock.READ), *writable])
        return listener

    def clear(self, pid: int) -> None:
        pass


def _limit(kind: int, most: int) -> None:
    _, allowed = resource.getrlimit(kind)
    most = most if allowed == resource.RLIM_INFINITY else min(most, allowed)
    resource.setrlimit(kind, (most, most))


def _kernel_version() -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", os.uname().release)[:2]))
