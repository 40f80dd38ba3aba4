"""A small grader for test_installed.py: as an ordinary user, run a cell, report, and wait to be killed."""

import json
import os
import sys
from functools import partial
from pathlib import Path

from grader.sandbox import kernel
from grader.sandbox.launcher import open_launcher
from labkit.base.errors import LabError
from labkit.programs.notebook_run import NotebookRun
from labkit.schema.notebook import Cell
from labkit.server.environment import Environment
from labkit.server.server import Server

NOBODY = 65534


def become_ordinary():
    """Python may lie under /root. This process alone is given a way to it, and to nothing else there."""
    kernel.call("unshare", kernel.NEW_MOUNTS)
    kernel.call("mount", None, Path("/"), None, kernel.RECURSIVE | kernel.PRIVATE, None)
    for needed in [Path(path).resolve() for path in (sys.base_prefix, *sys.path) if Path(path).is_dir()]:
        closed = next((one for one in reversed(needed.parents) if not one.stat().st_mode & 1), None)
        if closed:
            os.chdir(closed)
            kernel.mount("tmpfs", closed, options="mode=755")
            for path in (sys.base_prefix, *sys.path):
                if Path(path).is_relative_to(closed) and Path(path).relative_to(closed).is_dir():
                    kernel.bind(Path(path).relative_to(closed), Path(path))
    os.chdir("/")
    os.setgroups([])
    os.setresgid(NOBODY, NOBODY, NOBODY)
    os.setresuid(NOBODY, NOBODY, NOBODY)
    kernel.prctl(kernel.SET_DUMPABLE, 1)


def main(namespaces, course, source):
    if os.geteuid() == 0:
        become_ordinary()
    report = {"refusal": None}
    if namespaces == "forbidden":
        # From a user namespace with no ids in it, the kernel allows no other.
        kernel.call("unshare", kernel.NEW_USERS)
        try:
            with open_launcher("required"):
                pass
        except LabError as problem:
            report["refusal"] = str(problem)
    with open_launcher(hide=[Path(course)]) as launcher, Server() as server:
        run = NotebookRun(server, Environment(), partial(launcher.launch, server))
        process = run.process
        crash, _ = process.run(Cell(1, "code", source), 60)
        report |= {"isolation": launcher.isolation, "warning": launcher.warning, "said": crash.error}
        print(json.dumps(report | {"uid": os.getuid()}), flush=True)
        process.run(Cell(2, "code", "import re; re.match('(a+)+$', 'a' * 30 + 'b')"), 60)  # holds the GIL


if __name__ == "__main__":
    main(*sys.argv[1:])
