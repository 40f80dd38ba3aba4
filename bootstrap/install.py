"""Put a plan's packages into .venv. uv does it where it can; pip has the last word."""

import sys
import tempfile
from pathlib import Path

from bootstrap import StartError, causes, steps
from bootstrap.editable import write_editable_wheel
from bootstrap.paths import BASE_PYTHON, PYTHON, SCRIPTS, WHEELS, WINDOWS
from bootstrap.plan import Plan, is_checkout
from bootstrap.steps import Outcome, Progress
from bootstrap.uv_settings import for_uv, pip_settings

Command = list[str | Path]

NO_PIP = """\
this Python came without pip, so it cannot install the course's packages.
On Debian or Ubuntu, run `sudo apt install python3.{minor}-venv`; elsewhere, install Python's pip package.
Then start again."""


def install(plan: Plan, site_packages: str, dropped: list[str], progress: Progress) -> None:
    """Packages that the user added stay."""
    installer = _Installer()
    if dropped:  # First, since a dropped package may share files with the one that replaces it.
        _require(steps.run(*installer.pip, "uninstall", "--yes", *dropped))
    progress.doing = "step 1 of 3, fetching the installer"
    installer.fetch_uv([pin for pin in plan.pins if pin.startswith("uv==")])
    with tempfile.TemporaryDirectory() as folder:
        pins, added = Path(folder, "pins.txt"), Path(folder, "added.txt")
        pins.write_text("\n".join(plan.pins), encoding="utf-8")
        added.write_text("\n".join(plan.added), encoding="utf-8")
        progress.doing = "step 2 of 3, installing the packages"
        if plan.pins:
            installer.install("--no-deps", "--requirement", pins)
        if plan.added:  # Beside the pins, so that what they depend on changes none of those.
            installer.install("--requirement", pins, "--requirement", added)
        progress.doing = "step 3 of 3, adding the labs"
        wheel = write_editable_wheel(plan.project, site_packages, Path(folder))
        installer.install("--no-deps", "--force-reinstall", wheel)


def find_pip() -> tuple[Command, str]:
    """A pip for .venv, and its settings. The system's saves the seconds that it takes to unpack one."""
    own: Command = [PYTHON, "-m", "pip"]
    systems: Command = [BASE_PYTHON, "-m", "pip", "--python", PYTHON]
    for pip in (own, systems):
        if (listed := steps.ask(*pip, "config", "list")).worked:
            return pip, listed.output
    if not steps.run(PYTHON, "-m", "ensurepip", "--default-pip").worked:
        raise StartError(NO_PIP.format(minor=sys.version_info.minor))
    if not (listed := steps.ask(*own, "config", "list")).worked:
        raise StartError(
            "pip cannot read its settings. Run `python3 -m pip config list`, and correct what it names."
        )
    return own, listed.output


def _require(outcome: Outcome) -> None:
    if not outcome.worked:
        raise causes.failure(outcome.output)


class _Installer:
    def __init__(self) -> None:
        self.pip, listed = find_pip()
        self._uv_settings = for_uv(pip_settings(listed))
        self._has_uv = False
        # The zip's own wheels come first, so that a room with no internet waits for no timeout.
        self._offline: list[Command] = [["--no-index", "--find-links", WHEELS]] if WHEELS.is_dir() else []

    def fetch_uv(self, pin: list[str]) -> None:
        if pin and self._uv_settings is not None:
            for source in (*self._offline, []):
                if (outcome := self._with_pip(*source, *pin)).worked:
                    self._has_uv = True
                    return
            if causes.is_about_connection(outcome.output):  # pip would only wait as long again
                _require(outcome)

    def install(self, *arguments: str | Path) -> None:
        for source in (*self._offline, []):
            if self._has_uv and self._with_uv(*source, *arguments).worked:
                return
            if (outcome := self._with_pip(*source, *arguments)).worked:
                return
        _require(outcome)

    def _with_pip(self, *arguments: str | Path) -> Outcome:
        command = [*self.pip, "install", "--no-warn-script-location", *_compiling(), *arguments]
        outcome = steps.run(*command)
        if "(from versions: none)" in outcome.output and not causes.is_about_connection(outcome.output):
            return steps.run(*command, "-vv")  # only so does pip say why it could not read an index
        return outcome

    def _with_uv(self, *arguments: str | Path) -> Outcome:
        assert self._uv_settings is not None
        options, variables = self._uv_settings
        options = [option for option in options if option not in arguments]
        if WINDOWS:  # OneDrive refuses hard links.
            options.append("--link-mode=copy")
        command: Command = [SCRIPTS / "uv", "pip", "install", "--no-config", "--python", PYTHON]
        return steps.run(*command, *options, *_compiling(), *arguments, settings=variables)


def _compiling() -> list[str]:
    """A student's Python compiles the few modules that it uses. A graded notebook may not write them."""
    return ["--compile" if is_checkout() else "--no-compile"]
