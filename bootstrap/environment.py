"""Keep .venv in step with the plan, whatever was interrupted, moved or started twice."""

import contextlib
import errno
import json
import os
import shutil
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from bootstrap import StartError, say, steps
from bootstrap.install import install
from bootstrap.paths import BASE_PYTHON, LOG, MUTEX, PYTHON, SCRIPTS, STAMP, VENV, WHEELS
from bootstrap.plan import make_plan


def set_up(command: list[str]) -> None:
    """The stamp's digest is null until a first build ends, and "" during updates."""
    stamp = read_stamp()
    if is_current(stamp, make_plan(command, stamp.get("groups", [])).digest):
        return
    with exclusively():
        stamp = read_stamp()
        plan = make_plan(command, stamp.get("groups", []))
        if is_current(stamp, plan.digest):  # Another start did the work while this one waited.
            return
        found = inspect_venv() if is_reusable(stamp) else None
        if found is None:
            say(
                f"setting up {VENV}. This happens once{'' if WHEELS.is_dir() else ', and needs the internet'}."
            )
            stamp = {"digest": None, "packages": [], "groups": []}
        else:
            say(f"updating the packages in {VENV}.")
            stamp = {"packages": [], "groups": [], **stamp, "digest": ""}
        progress = steps.Progress()
        with progress.shown():
            python, site_packages = found or create_venv()
            stamp |= {"place": place(), "python": python}
            write_stamp(stamp)
            install(plan, site_packages, sorted(set(stamp["packages"]) - plan.names), progress)
        write_stamp(stamp | {"digest": plan.digest, "packages": sorted(plan.names), "groups": plan.groups})
        say(f"ready after {progress.seconds} s.")


def read_stamp() -> dict[str, Any]:
    try:
        stamp = json.loads(STAMP.read_bytes())
    except (OSError, ValueError):
        return {}
    return stamp if isinstance(stamp, dict) else {}


def write_stamp(stamp: dict[str, Any]) -> None:
    STAMP.write_text(json.dumps(stamp), encoding="ascii")


def place() -> str:
    """Where .venv is, as bytes in hex: the text of a path varies with the locale."""
    return os.fsencode(VENV).hex()


def is_current(stamp: dict[str, Any], digest: str) -> bool:
    return stamp.get("digest") == digest and is_reusable(stamp)


def is_reusable(stamp: dict[str, Any]) -> bool:
    """Whether .venv was finished once, is where its scripts think it is, and still has its Python."""
    if not PYTHON.exists():
        return False
    if not stamp:  # Made by other means, such as `uv sync`: keep it unless it has moved.
        activate = SCRIPTS / "activate"
        return activate.is_file() and os.fsencode(VENV) in activate.read_bytes()
    return (
        stamp.get("digest") is not None
        and stamp.get("place") == place()
        and Path(os.fsdecode(bytes.fromhex(stamp.get("python", "")))).is_file()
    )


@contextlib.contextmanager
def exclusively() -> Iterator[None]:
    """Keep other starts out. The system frees the lock however this process ends, so it is never stale."""
    if VENV.is_symlink() or VENV.is_file():  # Rebuilding through a link would empty some other folder.
        raise StartError(f"{VENV} should be an ordinary folder. Remove it, then start again.")
    VENV.mkdir(exist_ok=True)
    with MUTEX.open("ab") as file:
        if not try_lock(file.fileno()):
            say("waiting for another start to finish setting up.")
            while not try_lock(file.fileno()):
                time.sleep(0.2)
        yield


def try_lock(descriptor: int) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        # Any other error means a file system with no locks, where going ahead beats never starting.
        return error.errno not in (errno.EACCES, errno.EAGAIN)
    return True


def inspect_venv() -> tuple[str, str] | None:
    """The Python behind .venv (in hex, like `place`) and its site-packages; None if it is unfit for use."""
    code = (
        "import os, sys, sysconfig; assert sys.version_info >= (3, 11) and sys.prefix != sys.base_prefix;"
        "paths = os.path.realpath(sys._base_executable), sysconfig.get_path('purelib');"
        "print(*(os.fsencode(path).hex() for path in paths))"
    )
    if not (answer := steps.ask(PYTHON, "-c", code)).worked:
        return None
    python, packages = answer.output.split()[-2:]
    site_packages = Path(os.fsdecode(bytes.fromhex(packages)))
    # INSTALLER is written last, yet pip counts a package without one as installed.
    cut_short = any(not (info / "INSTALLER").exists() for info in site_packages.glob("*.dist-info"))
    return None if cut_short else (python, str(site_packages))


def create_venv() -> tuple[str, str]:
    write_stamp({"digest": None})
    for path in set(VENV.iterdir()) - {MUTEX, STAMP, LOG}:
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink()
    worked = steps.run(BASE_PYTHON, "-m", "venv", "--without-pip", VENV).worked
    found = inspect_venv() if worked else None
    if found is None:
        raise StartError(f"Python could not create {VENV}. Move this folder to a local disk and start again.")
    return found
