"""Follow a page of the docs as a reader would."""

import os
import re
import subprocess
import sys
from pathlib import Path

from labkit.base import files

DOCS = Path(__file__).parents[1] / "docs"


def blocks(page):
    """Each fenced block's language and text."""
    return re.findall(
        r"^```(\w+)\n(.*?)^```", (DOCS / page).read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE
    )


def save(block, folder):
    """A block whose first line is a comment with its file's name."""
    name, _, text = block.partition("\n")
    files.write(folder / name.removeprefix("# "), text)


def shell(block, folder, status=0):
    """What the commands printed."""
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    ran = subprocess.run(
        ["bash", "-ec", block],
        cwd=folder,
        env=os.environ | {"PATH": path},
        capture_output=True,
        encoding="utf-8",
    )
    assert ran.returncode == status, ran.stdout + ran.stderr
    return ran.stdout
