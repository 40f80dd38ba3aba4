"""Regrade a mixed class on busy cores and fail if a score moves; or, with --hangs, time hand-ins that hang."""

import argparse
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from grader.batch.workers import cores

sys.path.insert(0, str(Path(__file__).parents[1] / "benchmarks"))
from mixed_class import grade, hand_in, hand_in_class, new_course, require_same, verdict

PROMISED_SECONDS = 30
# It ends by itself if this script is killed.
BUSY = "import os\nparent = os.getppid()\nwhile os.getppid() == parent: sum(range(100_000))"
IN_A_CELL = "\nwhile True:\n    pass"
IN_EVERY_WEBHOOK = """
def never(body):
    while True:
        try:
            while True:
                sum(range(100))
        except BaseException:
            pass

for name in ("my-assistant", "my-supervisor", "my-cases"):
    lab.webhook(name)(never)
"""


@contextmanager
def busy(processes: int) -> Iterator[None]:
    with ExitStack() as stack:
        for _ in range(processes):
            # Grading's processes have sessions of their own, and Linux shares the cores among sessions.
            process = subprocess.Popen([sys.executable, "-c", BUSY], start_new_session=True)
            stack.callback(stack.enter_context(process).kill)
        yield


def regrade(lab: str, size: int, rounds: int, load: int) -> None:
    with new_course(lab) as (course, trials):
        hand_in_class(course, trials, size)
        seconds, scores = grade(course, lab)
        print(f"{lab}, {size} submissions, {len(set(scores.values()))} different scores: {seconds:.1f} s")
        with busy(load):
            for number in range(1, rounds + 1):
                seconds, again = grade(course, lab, "--force")
                require_same(again, scores, f"Regrade {number}")
                print(
                    f"  regrade {number}, beside {load} busy loops: {seconds:.1f} s, same scores", flush=True
                )


def hangs(lab: str) -> bool:
    """Whether each took less than is promised, the command's own start included."""
    kept = []
    with new_course(lab) as (course, trials):
        names = [exercise.id for exercise in trials.manifest.exercises]
        for student, added in {
            "loop-in-a-cell": {names[0]: IN_A_CELL},
            "loop-in-every-webhook": dict.fromkeys(names, IN_EVERY_WEBHOOK),
        }.items():
            own = {name: trials.solved[name] + code for name, code in added.items()}
            hand_in(course, lab, student, trials.hand_in(own=own))
            seconds, scores = grade(course, lab, "--student", student)
            kept.append(seconds < PROMISED_SECONDS)
            met = verdict(kept[-1], f"under {PROMISED_SECONDS} s")
            print(f"{lab}, {student}: {seconds:.1f} s, score {scores[student]:g}", met, flush=True)
    return all(kept)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labs", nargs="*", help="by default lab02; with --hangs, lab02 and lab03")
    parser.add_argument("--size", type=int, default=6, help="submissions")
    parser.add_argument("--rounds", type=int, default=10)
    parser.add_argument("--load", type=int, default=cores(), help="busy processes")
    parser.add_argument("--hangs", action="store_true")
    arguments = parser.parse_args()
    if arguments.hangs:
        sys.exit(False in [hangs(lab) for lab in arguments.labs or ("lab02", "lab03")])
    for lab in arguments.labs or ("lab02",):
        regrade(lab, arguments.size, arguments.rounds, arguments.load)
