"""Make this folder importable in .venv, and give it its commands."""

import os
import zipfile
from pathlib import Path
from typing import Any

from bootstrap.paths import ROOT

JUPYTER_CONFIG = """\
import os

# Jupyter may otherwise open a login shell, whose profile can drop this environment from PATH.
if os.name != "nt":
    c.ServerApp.terminado_settings = {"shell_command": [os.environ.get("SHELL") or "sh"]}
"""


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
