"""The worker's side of the warm template: ask it for a child, and have it end one."""

import os
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

from labkit.errors import error
from labkit.notebook.channel import Channel
from labkit.notebook.spawn import Child
from labkit.server.kit import Kit


class _Forked:
    def __init__(self, control: socket.socket) -> None:
        self._control = control
        self._socket, theirs = socket.socketpair()
        self._folder = tempfile.TemporaryDirectory(prefix="labkit-", ignore_cleanup_errors=True)
        with theirs:
            socket.send_fds(control, [b"fork " + os.fsencode(self._folder.name)], [theirs.fileno()])
        self._pid = control.recv(64)
        if not self._pid:
            raise error("notebook.no_child")
        self.channel = Channel(self._socket.makefile("rb"), self._socket.makefile("wb"))

    def kill(self) -> None:
        self._control.send(b"kill " + self._pid)
        self._control.recv(64)
        self._socket.shutdown(socket.SHUT_RDWR)
        self.channel.close()
        self._socket.close()
        self._folder.cleanup()


class ForkingLauncher:
    isolation = "process"
    warning: str | None = "Submissions run in plain processes, with your files and network."

    def __init__(self) -> None:
        self._home = tempfile.TemporaryDirectory(prefix="labkit-", ignore_cleanup_errors=True)
        self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        # A child can read all that the template ever held, so it gets nothing of this environment.
        environment = {
            "HOME": self._home.name,
            "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.defpath]),
            "MPLBACKEND": "agg",
            "PYTHONHASHSEED": "0",
            "PYTHONUTF8": "1",
        }
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "grader.containment.template", str(theirs.fileno())],
                stdin=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                cwd=self._home.name,
                env=environment,
                start_new_session=True,
            )

    def launch(self, kit: Kit) -> Child:
        return _Forked(self._control)

    def close(self) -> None:
        self._control.close()
        self._process.wait()
        self._home.cleanup()
