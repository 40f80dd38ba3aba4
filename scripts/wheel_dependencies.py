"""A build hook: `pip install .` brings the packages of the kit, the grader and every lab."""

import tomllib
from pathlib import Path
from typing import Any

from hatchling.metadata.plugin.interface import MetadataHookInterface


class Dependencies(MetadataHookInterface):
    def update(self, metadata: dict[str, Any]) -> None:
        project = tomllib.loads(Path(self.root, "pyproject.toml").read_text(encoding="utf-8"))
        metadata["dependencies"] = [
            requirement
            for name, group in project["dependency-groups"].items()
            if name in ("student", "grader") or name.startswith("lab")
            for requirement in group
        ]
