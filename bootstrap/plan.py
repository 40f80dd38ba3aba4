"""What a command needs to have installed."""

import hashlib
import json
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bootstrap import StartError
from bootstrap.paths import PINS, ROOT

# A student's folder has no pyproject.toml to say this.
STUDENT_PROJECT = {"name": "orchestration-labs", "version": "0", "scripts": {"labkit": "labkit.cli:main"}}

# In a checkout, any other command also gets the tools for working on the kit.
COURSE_COMMANDS = ("labkit", "grader", "jupyter", "nbgrader")


@dataclass(frozen=True)
class Plan:
    project: dict[str, Any]  # its name, version and commands
    groups: list[str]
    pins: list[str]  # `name==version ; marker`, for the kit's packages and all that they depend on
    added: list[str]  # the instructor's own requirements, whose dependencies are not listed

    @property
    def digest(self) -> str:
        return hashlib.sha256(json.dumps([self.project, self.pins, self.added]).encode("ascii")).hexdigest()

    @property
    def names(self) -> set[str]:
        return {pin.partition("==")[0] for pin in self.pins}


def make_plan(command: list[str], installed: Iterable[str]) -> Plan:
    """The groups that are `installed` stay, or one command would remove what another needs."""
    groups = sorted(name for name in {*groups_for(command), *installed} if (PINS / f"{name}.txt").is_file())
    added = _lines([*PINS.glob("course.txt"), *PINS.glob("course/[!.]*.txt")])
    return Plan(_project(), groups, read_pins(groups), added)


def is_checkout() -> bool:
    return (ROOT / "pyproject.toml").is_file() and (ROOT / "grader").is_dir()


def groups_for(command: list[str]) -> set[str]:
    """The files of requirements/ that this command needs, by name. A lab's file has the lab's name."""
    groups = {"installer", "student", *(path.parent.name for path in ROOT.glob("cases/*/lab*/lab.json"))}
    if is_checkout():
        groups |= {"grader", "cluster"}
        if command[0] not in COURSE_COMMANDS:
            groups |= {"dev", "frameworks"} if "pytest" in command else {"dev"}
    return groups


def read_pins(groups: Iterable[str]) -> list[str]:
    return _lines(PINS / f"{group}.txt" for group in groups)


def _lines(paths: Iterable[Path]) -> list[str]:
    lines = {line.strip() for path in paths for line in path.read_text(encoding="utf-8-sig").splitlines()}
    return sorted(line for line in lines if line and not line.startswith("#"))


def _project() -> dict[str, Any]:
    if not is_checkout():
        return STUDENT_PROJECT
    path = ROOT / "pyproject.toml"
    try:
        project = tomllib.loads(path.read_text(encoding="utf-8-sig"))["project"]
    except ValueError as error:
        raise StartError(f"{path} is damaged ({error}). Restore it, then start again.") from error
    return {key: project[key] for key in STUDENT_PROJECT}
