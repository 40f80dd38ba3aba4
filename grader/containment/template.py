"""The warm template: it imports what notebooks need once, then forks a child for each submission."""

import gc
import os
import random
import signal
import socket
import sys
from contextlib import suppress

from labkit import clients
from labkit.notebook import child
from labkit.notebook.channel import Channel
from labkit.notebook.shell import Shell, make_shell
from labkit.server.kit import Kit


def _warm_up(shell: Shell) -> None:
    """The first request of a process builds much that every later one reuses."""
    shell.run(0, "pass")
    with Kit() as kit, clients.llm(kit.url, kit.token) as llm, clients.http(kit.url, kit.token) as http:
        llm.chat.completions.create(model="practice", messages=[{"role": "user", "content": "warm up"}])
        http.get("/health")
    gc.collect()
    gc.freeze()


def _become_child(shell: Shell, folder: bytes, connection: int) -> None:
    os.setsid()
    os.chdir(folder)
    random.seed()
    child.silence()
    link = socket.socket(fileno=connection)
    child.serve(Channel(link.makefile("rb"), link.makefile("wb")), shell)


def _end(pid: int) -> None:
    for kill in (os.killpg, os.kill):
        with suppress(OSError):
            kill(pid, signal.SIGKILL)
    os.waitpid(pid, 0)


def main() -> None:
    control = socket.socket(fileno=int(sys.argv[1]))
    shell = make_shell(os.environ["HOME"])
    _warm_up(shell)
    children: set[int] = set()
    with suppress(ConnectionError):
        while (order := socket.recv_fds(control, 8192, 1))[0]:
            verb, _, argument = order[0].partition(b" ")
            if verb == b"kill":
                children.remove(pid := int(argument))
                _end(pid)
            elif pid := os.fork():
                children.add(pid)
                os.close(order[1][0])
            else:
                try:
                    control.close()
                    _become_child(shell, argument, order[1][0])
                finally:
                    os._exit(1)
            control.send(b"%d" % pid)
    for pid in children:
        _end(pid)
    os._exit(0)


if __name__ == "__main__":
    main()
