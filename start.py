"""Set up the course's environment in .venv/ and run a command in it.

    python3 start.py                 open the labs in JupyterLab
    python3 start.py --lang ko       the same, with options for `labkit lab`
    python3 start.py COMMAND ...     run COMMAND, such as `labkit doctor` or `labkit lab --help`

On Windows, write `py` for `python3`. Only a start that installs something needs the network, and pip's settings
for mirrors, proxies and certificates apply. Its log is .venv/start.log. Deleting .venv/ is always safe.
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

import os
import shutil
import signal
import subprocess
from pathlib import Path

HERE = Path(__file__).resolve().parent
if not all((HERE / name).exists() for name in ("bootstrap", "requirements/student.txt", "labkit")):
    sys.stderr.write(
        "start.py: requirements/ and labkit/ should be beside start.py, with bootstrap/, in "
        + str(HERE)
        + ".\n"
        "Unpack the whole zip (on Windows: right-click, Extract All), then run the start.py in that folder.\n"
    )
    sys.exit(2)
sys.path.insert(0, str(HERE))

from bootstrap import StartError, say  # noqa: E402
from bootstrap.environment import set_up  # noqa: E402
from bootstrap.paths import ROOT, SCRIPTS, VENV  # noqa: E402
from bootstrap.plan import is_checkout  # noqa: E402


# Python 2 stops at the first annotation and prints that line, so the line carries the advice.
def run(command: list[str]) -> int:  # The course needs Python 3.11 or newer. Run: python3 start.py
    # A student's packages are compiled as they are first used, which must not happen at every start.
    ignored = ("PYTHONHOME",) if is_checkout() else ("PYTHONHOME", "PYTHONDONTWRITEBYTECODE")
    environment = {name: value for name, value in os.environ.items() if name not in ignored}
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
