"""Lock the dependency groups of pyproject.toml, and write each one's pins to requirements/GROUP.txt.

    python3 start.py python scripts/pin.py

start.py installs from those files. The lock itself names PyPI's addresses, so it would bypass a mirror.
"""

import subprocess
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
HEADER = "# Written by scripts/pin.py, from the group {group} of pyproject.toml."


def uv(*arguments: str) -> list[str]:
    command = [sys.executable, "-m", "uv", *arguments]
    return subprocess.check_output(command, cwd=ROOT, encoding="utf-8").splitlines()


def pin_files() -> dict[str, str]:
    """The text of each file. Everyone has the student's packages, so the other files leave them out."""
    groups = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["dependency-groups"]
    options = ["--frozen", "--no-hashes", "--no-annotate", "--no-header"]
    pins = {group: uv("export", *options, "--only-group", group) for group in groups}
    texts = {}
    for group, lines in pins.items():
        own = [line for line in lines if group == "student" or line not in pins["student"]]
        texts[f"{group}.txt"] = "\n".join([HEADER.format(group=group), *own, ""])
    return texts


if __name__ == "__main__":
    uv("lock")
    texts = pin_files()
    for path in (ROOT / "requirements").glob("*.txt"):
        path.unlink()
    for name, text in texts.items():
        (ROOT / "requirements" / name).write_text(text, encoding="ascii", newline="\n")
