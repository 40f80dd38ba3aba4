"""Set up the course's environment in .venv/ and run a command in it.

    python3 start.py                 open the labs in JupyterLab
    python3 start.py --lang ko       the same, with options for `labkit lab`
    python3 start.py COMMAND ...     run COMMAND, such as `labkit doctor` or `labkit lab --help`

On Windows, write `py` for `python3`. Only the first start needs the network. Packages come through pip,
so its settings for mirrors, proxies and certificates apply. Deleting .venv/ is always safe.
"""

# This file keeps to ASCII and to Python 3.6's syntax, so that an old Python gets as far as the message below.
import sys

if sys.version_info < (3, 11):  # noqa: UP036
    sys.stderr.write(
        "start.py: the course needs Python 3.11 or newer, and this is Python "
        + sys.version.split()[0]
        + ".\n"
        "Install one from https://www.python.org/downloads/ and run start.py with it.\n"
    )
    sys.exit(2)

import contextlib
import errno
import hashlib
import json
import os
import shutil
import signal
import subprocess
import tempfile
import time
import tomllib
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any


# Python 2 stops at the first annotation and prints that line, so the line carries the advice.
def say(message: str) -> None:  # The course needs Python 3.11 or newer. Run: python3 start.py
    """Write to stderr, which leaves stdout to the command."""
    print(f"start.py: {message}", file=sys.stderr, flush=True)


WINDOWS = sys.platform == "win32"
ROOT = Path(__file__).resolve().parent
PINS = ROOT / "requirements"
VENV = ROOT / ".venv"
SCRIPTS = VENV / ("Scripts" if WINDOWS else "bin")
PYTHON = SCRIPTS / ("python.exe" if WINDOWS else "python")
STAMP = VENV / "start.json"
MUTEX = VENV / "start.lock"

# Not sys.executable, which may be in the very .venv that is about to be rebuilt.
BASE_PYTHON: str = getattr(sys, "_base_executable", sys.executable)

# A student's folder has no pyproject.toml to say this.
STUDENT_PROJECT = {"name": "orchestration-labs", "version": "0", "scripts": {"labkit": "labkit.cli:main"}}

# In a checkout, any other command also gets the tools for working on the kit.
COURSE_COMMANDS = ("labkit", "grader", "jupyter", "nbgrader")

JUPYTER_CONFIG = """\
import os

# Jupyter may otherwise open a login shell, whose profile can drop this environment from PATH.
if os.name != "nt":
    c.ServerApp.terminado_settings = {"shell_command": [os.environ.get("SHELL") or "sh"]}
"""

NO_PIP = """\
this Python came without pip, so it cannot install the course's packages.
On Debian or Ubuntu, run `sudo apt install python3.{minor}-venv`; elsewhere, install Python's pip package.
Then start again."""

INSTALL_FAILED = """\
pip could not install the course's packages; its own message is above. Fix the cause and start again.
  - Cannot connect, or "from versions: none": setting up needs the internet. Later starts don't.
  - Behind a mirror, a proxy or your own certificates: set PIP_INDEX_URL, HTTPS_PROXY or PIP_CERT.
  - A package fails to build: this Python may be too new for it. Run start.py with Python 3.13.
  - On Windows, "No such file or directory": move this folder to a short path, such as C:\\labs."""


class StartError(Exception):
    """A problem that the user can fix; the message says how."""


# What to install


def is_checkout() -> bool:
    return (ROOT / "pyproject.toml").is_file() and (ROOT / "grader").is_dir()


def read_project() -> dict[str, Any]:
    """The project's name, version and commands."""
    if not ((PINS / "student.txt").is_file() and (ROOT / "labkit").is_dir()):
        raise StartError(
            f"requirements/ and labkit/ should be beside start.py, in {ROOT}.\n"
            "Unpack the whole zip (on Windows: right-click, Extract All), then run the start.py in that folder."
        )
    if not is_checkout():
        return STUDENT_PROJECT
    path = ROOT / "pyproject.toml"
    try:
        project = tomllib.loads(path.read_text(encoding="utf-8-sig"))["project"]
    except ValueError as error:
        raise StartError(f"{path} is damaged ({error}). Restore it, then start again.") from error
    return {key: project[key] for key in STUDENT_PROJECT}


def groups_for(command: list[str]) -> set[str]:
    """The files of requirements/ that this command needs, by name. A lab's file has the lab's name."""
    groups = {"student", *(path.parent.name for path in ROOT.glob("cases/*/lab*/lab.json"))}
    if is_checkout():
        groups |= {"grader", "cluster"}
        if command[0] not in COURSE_COMMANDS:
            groups |= {"dev", "frameworks"} if "pytest" in command else {"dev"}
    return groups


def read_pins(groups: list[str]) -> list[str]:
    """One `name==version ; marker` line for each package to install."""
    texts = ((PINS / f"{group}.txt").read_text(encoding="utf-8-sig") for group in groups)
    lines = {line.strip() for text in texts for line in text.splitlines()}
    return sorted(line for line in lines if line and not line.startswith("#"))


def write_editable_wheel(project: dict[str, Any], site_packages: str, folder: Path) -> Path:
    """A wheel that puts this folder on sys.path, and from which pip makes the commands (.exe on Windows).

    A build backend would need the network and a pyproject.toml. It would also write an absolute path into the
    .pth file, which Python reads in the locale's encoding: with Hangul in it, Python can fail to start.
    """
    name, version = project["name"].replace("-", "_"), project["version"]
    info = f"{name}-{version}.dist-info"
    metadata = ["Metadata-Version: 2.1", f"Name: {project['name']}", f"Version: {version}"]
    commands = [f"{command} = {target}" for command, target in project["scripts"].items()]
    files = {
        f"{name}.pth": [os.path.relpath(ROOT, site_packages)],
        f"{name}-{version}.data/data/etc/jupyter/jupyter_server_config.py": JUPYTER_CONFIG.splitlines(),
        f"{info}/METADATA": metadata,
        f"{info}/WHEEL": ["Wheel-Version: 1.0", "Root-Is-Purelib: true", "Tag: py3-none-any"],
        f"{info}/entry_points.txt": ["[console_scripts]", *commands],
    }
    files[f"{info}/RECORD"] = [f"{path},," for path in [*files, f"{info}/RECORD"]]
    wheel = folder / f"{name}-{version}-py3-none-any.whl"
    with zipfile.ZipFile(wheel, "w") as archive:
        for path, lines in files.items():
            archive.writestr(path, "\n".join([*lines, ""]).encode("utf-8"))
    return wheel


# Building .venv


def set_up(command: list[str]) -> None:
    """Bring .venv up to date. The stamp's digest is null until a first build ends, and "" during updates."""
    project = read_project()

    def plan(stamp: dict[str, Any]) -> tuple[list[str], list[str], str]:
        # What an earlier command needed stays, or every other start would remove it.
        wanted = groups_for(command) | set(stamp.get("groups", []))
        groups = sorted(group for group in wanted if (PINS / f"{group}.txt").is_file())
        pins = read_pins(groups)
        return groups, pins, hashlib.sha256(json.dumps([pins, project]).encode("ascii")).hexdigest()

    stamp = read_stamp()
    if is_current(stamp, plan(stamp)[2]):
        return
    with exclusively():
        stamp = read_stamp()
        groups, pins, digest = plan(stamp)
        if is_current(stamp, digest):  # Another start did the work while this one waited.
            return
        found = inspect_venv() if is_reusable(stamp) else None
        fresh = found is None
        if found is None:
            say(f"setting up {VENV}. This happens once, needs the internet and takes a few minutes.")
            found = create_venv()
        else:
            say(f"updating {VENV} to match {PINS.name}/.")
        python, site_packages = found
        before = [] if fresh else stamp.get("packages", [])
        stamp = {"place": place(), "python": python, "digest": None if fresh else "", "packages": before}
        write_stamp(stamp)

        names = sorted({pin.partition("==")[0] for pin in pins})
        install(pins, project, site_packages, dropped=sorted(set(before) - set(names)))
        write_stamp({**stamp, "digest": digest, "packages": names, "groups": groups})
        say("ready.")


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


def run_python(python: str | Path, *arguments: str | Path, quiet: bool = False) -> tuple[bool, bytes]:
    """Run a step of the set-up: whether it worked and, if quiet, what it printed."""
    # These would make pip look or install somewhere else. All its other settings are left to apply.
    ignored = ("PYTHONHOME", "PYTHONPATH", "PIP_TARGET", "PIP_PREFIX", "PIP_ROOT")
    environment = {name: value for name, value in os.environ.items() if name not in ignored}
    # A safe path keeps a file in the working directory, such as json.py, from being imported.
    environment.update(PYTHONSAFEPATH="1", PIP_USER="0", PIP_DISABLE_PIP_VERSION_CHECK="1")
    if not WINDOWS:  # venv and pip write paths into scripts as UTF-8, so they must read them as UTF-8.
        environment["PYTHONUTF8"] = "1"
    result = subprocess.run(
        [python, *arguments],
        env=environment,
        stdout=subprocess.PIPE if quiet else sys.stderr,
        stderr=subprocess.DEVNULL if quiet else sys.stderr,
        check=False,
    )
    return result.returncode == 0, result.stdout or b""


def inspect_venv() -> tuple[str, str] | None:
    """The Python behind .venv (in hex, like `place`) and its site-packages; None if it is unfit for use."""
    code = (
        "import os, sys, sysconfig; assert sys.version_info >= (3, 11) and sys.prefix != sys.base_prefix;"
        "paths = os.path.realpath(sys._base_executable), sysconfig.get_path('purelib');"
        "print(*(os.fsencode(path).hex() for path in paths))"
    )
    try:
        worked, output = run_python(PYTHON, "-c", code, quiet=True)
    except OSError:
        return None
    if not worked:
        return None
    python, packages = output.decode("ascii", "replace").split()[-2:]
    site_packages = Path(os.fsdecode(bytes.fromhex(packages)))
    # pip writes INSTALLER last, yet counts a package without one as installed.
    cut_short = any(not (info / "INSTALLER").exists() for info in site_packages.glob("*.dist-info"))
    return None if cut_short else (python, str(site_packages))


def create_venv() -> tuple[str, str]:
    write_stamp({"digest": None})
    for path in set(VENV.iterdir()) - {MUTEX, STAMP}:
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink()
    worked, _ = run_python(BASE_PYTHON, "-m", "venv", "--without-pip", VENV)
    found = inspect_venv() if worked else None
    if found is None:
        raise StartError(f"Python could not create {VENV}. Move this folder to a local disk and start again.")
    return found


def ensure_pip() -> None:
    for arguments in (["pip", "--version"], ["ensurepip", "--default-pip"]):
        if run_python(PYTHON, "-m", *arguments, quiet=True)[0]:
            return
    # Debian packages ensurepip separately, but the system's pip may be there.
    if not run_python(BASE_PYTHON, "-m", "pip", "--python", PYTHON, "--version", quiet=True)[0]:
        raise StartError(NO_PIP.format(minor=sys.version_info.minor))
    if not run_python(BASE_PYTHON, "-m", "pip", "--python", PYTHON, "install", "--quiet", "pip")[0]:
        raise StartError(INSTALL_FAILED)


def pip(*arguments: str | Path) -> None:
    if not run_python(PYTHON, "-m", "pip", *arguments)[0]:
        raise StartError(INSTALL_FAILED)


def install(pins: list[str], project: dict[str, Any], site_packages: str, dropped: list[str]) -> None:
    """Install the pins and the project. Packages that the user added stay."""
    ensure_pip()
    if dropped:  # First, since a dropped package may share files with the one that replaces it.
        pip("uninstall", "--quiet", "--yes", *dropped)
    options = ["--no-deps", "--no-warn-script-location"]
    with tempfile.TemporaryDirectory() as folder:
        if pins:
            requirements = Path(folder, "requirements.txt")
            requirements.write_text("\n".join(pins), encoding="utf-8")
            pip("install", *options, "--requirement", requirements)
        wheel = write_editable_wheel(project, site_packages, Path(folder))
        pip("install", "--quiet", *options, "--no-index", "--force-reinstall", wheel)


# Running the command


def run(command: list[str]) -> int:
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONHOME"}
    environment["VIRTUAL_ENV"] = str(VENV)
    environment["PATH"] = os.pathsep.join([str(SCRIPTS), os.environ.get("PATH", os.defpath)])
    environment.setdefault("PYTHONUTF8", "1")
    # Otherwise a "python3" kernel left by another installation can hide this environment's.
    environment.setdefault("JUPYTER_PREFER_ENV_PATH", "1")

    name = "python" if command[0] == "python3" else command[0]  # A Windows venv has no python3.
    program = shutil.which(name, path=environment["PATH"])
    if program is None:
        raise StartError(
            f"there is no command {name!r} in {SCRIPTS} or on PATH.\n"
            "`python3 start.py labkit --help` lists the course's commands.\n"
            f"If {name!r} used to work, delete .venv and start again."
        )
    try:
        if sys.platform == "win32":
            # Windows has no true exec. The console sends Ctrl-C to the command too: let it decide.
            signal.signal(signal.SIGINT, lambda *_: None)
            return subprocess.call([program, *command[1:]], env=environment)
        else:
            signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, which exec would pass on.
            os.execve(program, [program, *command[1:]], environment)
    except OSError as error:
        raise StartError(f"could not run {program}: {error.strerror}.") from error


def main(arguments: list[str]) -> int:
    if arguments in (["-h"], ["--help"]):
        print(__doc__)
        return 0
    if not arguments or arguments[0].startswith("-"):
        arguments = ["labkit", "lab", *arguments]
    try:
        set_up(arguments)
        return run(arguments)
    except StartError as error:
        say(str(error))
    except OSError as error:
        say(f"{error}\nClose JupyterLab, check that {ROOT} is writable and has free space, and start again.")
    except KeyboardInterrupt:
        say("stopped. Start again to finish setting up.")
        return 130
    return 2


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
