"""From Lab 1's zip to its first passing check, with cold caches, for this commit and the released one.

It needs the network. The time covers unpacking, start.py, JupyterLab, a kernel and the cells up to that check.
"""

import argparse
import json
import statistics
import sys
import tempfile
import time
import zipfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "scripts"))

from check_install import PYTHON, Desk, Failed, execute

RELEASED = "04c92d7"
TARGET = 1 / 3


def release(folder: Path, commit: str) -> tuple[Desk, Path, list[str]]:
    """Its zip, and the cells that a student runs up to the first check, with that exercise solved."""
    folder.mkdir()
    desk, course = Desk(folder), folder / "course"
    desk.run("git", "checkout", "--quiet", commit, cwd=desk.clone)
    for command in (["init", course], ["release", course, "lab01"]):
        desk.run(sys.executable, "-m", "grader", *command, cwd=desk.clone)
    cells = json.loads((course / "source/lab01/lab01.ipynb").read_bytes())["cells"]
    last = next(at for at, cell in enumerate(cells) if cell["id"].endswith("-check"))
    code = ["".join(cell["source"]) for cell in cells[: last + 1] if cell["cell_type"] == "code"]
    code[-1] = f"assert lab.check({cells[last]['id'].removesuffix('-check')!r}).ok"
    return desk, course / "handouts/lab01.zip", code


def first_check(desk: Desk, handout: Path, code: list[str]) -> tuple[float, int]:
    """The seconds, and how many packages were installed."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        desk.folder = Path(scratch, "orchestration-labs")
        for name in ("PIP_CACHE_DIR", "XDG_CACHE_HOME", "MPLCONFIGDIR", "JUPYTER_DATA_DIR", "IPYTHONDIR"):
            desk.env[name] = str(Path(scratch, name))
        began = time.monotonic()
        with zipfile.ZipFile(handout) as archive:
            archive.extractall(scratch)
        with desk.jupyter(PYTHON, "start.py") as client:
            for source in code:
                execute(client, "lab01.ipynb", source)
            seconds = time.monotonic() - began
        return seconds, len(list(desk.folder.glob(".venv/[Ll]ib/**/site-packages/*.dist-info")))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3)
    runs = parser.parse_args().runs
    with tempfile.TemporaryDirectory() as scratch:
        made = {commit: release(Path(scratch, commit), commit) for commit in (RELEASED, "HEAD")}
        times: dict[str, list[float]] = {commit: [] for commit in made}
        for _ in range(runs):  # in turn, so that both meet the same network
            for commit, handout in made.items():
                seconds, packages = first_check(*handout)
                times[commit].append(seconds)
                print(f"{commit}: {seconds:.1f} s, {packages} packages", flush=True)
    share = statistics.median(times["HEAD"]) / statistics.median(times[RELEASED])
    print(f"This commit takes {share:.2f} of the released one's time. The target is {TARGET:.2f}.")
    return 0 if share <= TARGET else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except Failed as problem:
        sys.exit(str(problem))
