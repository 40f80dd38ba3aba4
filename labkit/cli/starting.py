"""`labkit lab`."""

import os
import subprocess
import sys
from pathlib import Path
from typing import Annotated

import typer

from labkit import workspace
from labkit.base import i18n
from labkit.cli import hosting
from labkit.cli.console import show
from labkit.schema import catalog


def lab(
    folder: Annotated[
        Path | None,
        typer.Argument(metavar="[DIR]", help="Where your notebooks are kept; by default my-work."),
    ] = None,
    lang: hosting.Language = None,
    fresh: Annotated[
        str | None, typer.Option(metavar="LAB", help="Put a clean copy of LAB beside yours.")
    ] = None,
    port: Annotated[int | None, typer.Option(metavar="P", help="JupyterLab's port.")] = None,
    browser: Annotated[bool, typer.Option(help="Open a browser.")] = True,
    start: Annotated[bool, typer.Option(help="Start JupyterLab after copying.")] = True,
) -> None:
    """Copy the labs to DIR, never over your work, and open JupyterLab there."""
    # JupyterLab's own terminal is already in the student's folder.
    folder = folder or Path("." if workspace.edition_of(Path()) else "my-work")
    edition = (None if lang else workspace.edition_of(folder)) or hosting.edition(lang)
    i18n.set_language(edition)
    first, news = workspace.sync_workspace(folder, catalog.shipped(), edition, fresh)
    for line in news:
        show(line)
    if not start:
        return
    show(i18n.text("cli.opening", folder=folder.absolute()))
    command = [
        sys.executable,
        "-m",
        "jupyterlab",
        "--ip=127.0.0.1",
        f"--LabApp.default_url=/lab/tree/{first.name}",
    ]
    # Neither needs the network, which a classroom may not have.
    command += ["--LabApp.news_url=None", "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    command += [f"--port={port}"] if port is not None else []
    command += [] if browser else ["--no-browser"]
    command += ["--allow-root"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    # The kernels and terminals must find this environment's python and labkit first.
    environment = os.environ | {
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", "")])
    }
    # nbgrader's Validate button and menus are for instructors: to a student they would give a false verdict.
    config = [str(Path(__file__).with_name("jupyter")), os.environ.get("JUPYTER_CONFIG_PATH")]
    environment["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, config))
    if os.name == "posix":
        os.chdir(folder)
        os.execve(sys.executable, command, environment)
    raise typer.Exit(_wait(subprocess.Popen(command, cwd=folder, env=environment)))


def _wait(jupyter: "subprocess.Popen[bytes]") -> int:
    while True:
        try:
            return jupyter.wait()
        except KeyboardInterrupt:
            continue  # JupyterLab got the same Ctrl-C, and shuts its kernels down first
