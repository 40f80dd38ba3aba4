"""An answers/ folder: the shipped one, or a course's copy. docs/authoring.md describes its files."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import yaml

from labkit.base import files
from labkit.base.errors import LabError
from labkit.schema import catalog
from labkit.world.registry import FOLDER, Registry

GRADER = Path(__file__).parents[1]
LABKIT = catalog.PACKAGE


class _Loader(getattr(yaml, "CSafeLoader", yaml.SafeLoader)):  # type: ignore[misc]
    """YAML in which `off` and `no` are words, not booleans: `off` is a fault."""

    yaml_implicit_resolvers = {
        first: [(tag, pattern) for tag, pattern in resolvers if not tag.endswith((":bool", ":timestamp"))]
        for first, resolvers in yaml.SafeLoader.yaml_implicit_resolvers.items()
    }

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if isinstance(key.value, str) and key.value in seen:
                raise yaml.MarkedYAMLError(
                    problem=f'"{key.value}" appears twice', problem_mark=key.start_mark
                )
            seen.add(str(key.value))
        return dict(super().construct_mapping(node, deep))


_Loader.add_implicit_resolver("tag:yaml.org,2002:bool", re.compile(r"^(?:true|false)$"), "tf")


def read_yaml(path: Path) -> Any:
    try:
        return yaml.load(files.read_text(path), _Loader)
    except yaml.YAMLError as problem:
        mark = getattr(problem, "problem_mark", None)
        place = f", line {mark.line + 1}" if mark else ""
        cause = getattr(problem, "problem", None) or " ".join(str(problem).split())
        raise LabError(
            f"{path}{place}: not valid YAML ({cause}). "
            "Check the indentation, and quote text that has {{, a colon or a question mark."
        ) from None


def shipped_root() -> Path:
    """The folder with answers/, start.py and requirements/: inside the wheel, or the checkout."""
    return GRADER / "shipped" if (GRADER / "shipped").is_dir() else GRADER.parent


def package_files(package: Path) -> Iterator[tuple[str, bytes]]:
    """A package's own files, without the material that the wheel maps into it."""
    for path in sorted(package.rglob("*")):
        inside = path.relative_to(package)
        if "__pycache__" not in inside.parts and inside.parts[0] != "shipped" and path.is_file():
            yield f"{package.name}/{inside.as_posix()}", path.read_bytes()


@dataclass(frozen=True)
class Answers:
    root: Path

    @classmethod
    def shipped(cls) -> "Answers":
        return cls(shipped_root() / "answers")

    @cached_property
    def registry(self) -> Registry:
        return Registry(self.root.parent / FOLDER)

    def labs(self) -> list[str]:
        return sorted(folder.name for folder in self.root.iterdir() if self.source(folder.name).is_file())

    def source(self, lab: str) -> Path:
        return self.root / lab / f"{lab}.py"

    def template(self, lab: str, exercise: str) -> Path:
        return self.root / lab / "cases" / f"{exercise}.yaml"

    def suite(self, name: str) -> Path:
        return self.root / "suites" / f"{name}.yaml"

    def subjects(self, lab: str) -> Path:
        return self.root / lab / "subjects.py"

    def pools(self, world: str) -> dict[str, Any]:
        path = self.root / "pools" / f"{world}.yaml"
        return dict(read_yaml(path) or {}) if path.is_file() else {}
