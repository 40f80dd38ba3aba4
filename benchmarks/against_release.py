"""One large class on every core, graded by the released commit and by this one, in turn.

Each commit makes the class from its own lab, and runs its own `scale.py`. Both use this Python's packages.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

from mixed_class import verdict

HERE = Path(__file__).parents[1]
RELEASED = "04c92d7"
TARGET = 0.6


def seconds(kit: Path, lab: str, size: int) -> float:
    command = [sys.executable, "benchmarks/scale.py", str(size), "--lab", lab]
    environment = os.environ | {"PYTHONPATH": str(kit)}
    printed = subprocess.check_output(command, cwd=kit, env=environment, text=True)
    print(f"{kit.name}: {printed}", flush=True)
    return float(re.findall(r"submissions: ([\d.]+) s", printed)[0])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=1000, help="submissions")
    parser.add_argument("--lab", default="lab01")
    parser.add_argument("--rounds", type=int, default=1)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        released = Path(scratch, RELEASED)
        subprocess.run(["git", "clone", "--quiet", "--no-checkout", HERE, released], check=True)
        subprocess.run(["git", "checkout", "--quiet", RELEASED], cwd=released, check=True)
        pairs = [
            [seconds(kit, arguments.lab, arguments.size) for kit in (released, HERE)]
            for _ in range(arguments.rounds)
        ]
    share = median(now / before for before, now in pairs)
    print(
        f"This commit takes {share:.2f} of the released one's time",
        verdict(share < TARGET, f"under {TARGET}"),
    )
