"""Run check_system.py's rounds on Windows Python, under Wine. Needs the network, and takes a while.

    sudo apt install wine wine64 gcc-mingw-w64-x86-64-win32
    python3 start.py python scripts/check_wine.py student instructor

It also needs micromamba, which fetches that Python. Wine is not Windows: see docs/installation.md.
"""

import subprocess
import sys
from pathlib import Path

from check_install import Command, Desk, main
from check_system import Computer, rounds

from grader.course import packages
from grader.course.wheels import Target, wheels_for

PYTHON = "3.11"  # 3.12 crashes on Wine 8
COMPILER = "x86_64-w64-mingw32-gcc"
# Packages that are written in Rust get random bytes from this library, which Wine 8 lacks.
RANDOM_BYTES = """\
#include <windows.h>
BOOLEAN WINAPI SystemFunction036(PVOID, ULONG);
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE data, SIZE_T size) { return SystemFunction036(data, size); }
"""


class Wine(Computer):
    """Linux downloads the packages, so nothing in Wine uses the network."""

    windows = True
    # On Wine, Python cannot start with a Linux file as its output, so it always gets a pipe.
    emulator = ("bash", "-o", "pipefail", "-c", 'PIP_NO_INDEX=1 wine "$@" 2>&1 | cat', "wine")
    python = "python"

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        prefix = desk.folder / "wine"
        python, source = prefix / "drive_c" / "Python", desk.folder / "random.c"
        # Without the overrides, Wine offers to download .NET and a browser, and adds to the desktop's menus.
        # And its own C runtime lacks functions that numpy needs, so Python gets Microsoft's, which comes with it.
        overrides = "mscoree,mshtml,winemenubuilder.exe=;ucrtbase=n,b"
        desk.env |= {"WINEPREFIX": str(prefix), "WINEDEBUG": "-all", "WINEDLLOVERRIDES": overrides}
        desk.env |= {"WINEPATH": r"C:\Python;C:\Python\Library\bin", "LC_ALL": "C.UTF-8"}
        prefix.mkdir()
        # Wine's services would otherwise start with each command, and keep its output open.
        self._quietly("wineserver", "--persistent")
        self._quietly("wine", "winecfg", "-v", "win10")
        options = ["--yes", "--channel", "conda-forge", "--platform", "win-64", "--prefix", python]
        desk.run("micromamba", "create", *options, f"python={PYTHON}")
        source.write_text(RANDOM_BYTES, encoding="ascii")
        library = prefix / "drive_c/windows/system32/bcryptprimitives.dll"
        desk.run(COMPILER, "-shared", "-o", library, source, "-ladvapi32")

    def release_options(self, is_installing: bool) -> Command:
        return ("--offline", "windows", "--python", PYTHON) if is_installing else ()

    def supply(self, clone: Path) -> None:
        groups = ("installer", "student", "grader", "cluster", "lab*")
        paths = (path for group in groups for path in clone.glob(f"requirements/{group}.txt"))
        pins = {pin for path in paths for pin in packages.pins_in(path)}
        (clone / "wheels").mkdir()
        for name, content in wheels_for(Target("windows", [PYTHON]), list(pins), [], lambda step: None):
            (clone / "wheels" / name).write_bytes(content)

    def close(self) -> None:
        self._quietly("wineserver", "--kill")  # only the programs of this WINEPREFIX

    def _quietly(self, *command: str) -> None:
        nothing = subprocess.DEVNULL
        subprocess.run(command, env=self.desk.env, stdin=nothing, stdout=nothing, stderr=nothing, check=True)


if __name__ == "__main__":
    sys.exit(main(rounds(Wine), __doc__))
