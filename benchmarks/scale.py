"""Time and peak memory as a class grows, and a rerun with nothing to do. Linux only."""

import argparse
import shutil
import sys
from contextlib import suppress

import psutil
from mixed_class import copy_of, grade, hand_in_class, new_course, require_same, timed, verdict, warm_up

from grader.course.folder import Course
from labkit.base.files import MB


class Peak:
    """Of a process and all below it. Pages that forks share count once in `pss`, and for each in `rss`."""

    pss = rss = 0

    def __call__(self, pid: int) -> None:
        found = []
        with suppress(psutil.NoSuchProcess):
            top = psutil.Process(pid)
            for process in (top, *top.children(recursive=True)):
                with suppress(psutil.NoSuchProcess):
                    found.append(memory_of(process))
        self.pss = max(self.pss, sum(pss for pss, _ in found))
        self.rss = max(self.rss, sum(rss for _, rss in found))


def memory_of(process: psutil.Process) -> tuple[int, int]:
    try:
        memory = process.memory_full_info()
    except psutil.AccessDenied:
        return (process.memory_info().rss,) * 2
    return memory.pss, memory.rss


def rerun(course: Course, lab: str, scores: dict[str, float]) -> None:
    """After feedback, and in a copy of the folder: neither is a change."""
    timed(course, "-m", "grader", "feedback", ".", lab)
    copy = copy_of(course, "copy")
    shutil.rmtree(course.root)
    seconds, again = grade(copy, lab)
    require_same(again, scores, "The rerun")
    without_nbgrader = "import sys; sys.modules['nbgrader'] = None; import grader.cli; grader.cli.main()"
    timed(copy, "-c", without_nbgrader, "grade", ".", lab)
    met = verdict(seconds < 3, "under 3 s") if len(scores) <= 100 else ""
    print(f"  rerun, nothing changed {seconds:.2f} s, without importing nbgrader", met, flush=True)


def measure(lab: str, size: int, is_first: bool) -> float:
    with new_course(lab) as (course, trials):
        hand_in_class(course, trials, size)
        if is_first:
            warm_up(course, lab)
        seconds, scores = grade(course, lab, watch=(peak := Peak()))
        if len(scores) != size:
            sys.exit(f"{len(scores)} of {size} submissions were graded")
        print(f"{lab}, {size} submissions: {seconds:.1f} s, {seconds / size * 1000:.0f} ms each")
        memory = f"{peak.pss / MB:.0f} MB (PSS; RSS added up: {peak.rss / MB:.0f} MB)"
        print(f"  peak memory {memory}", verdict(peak.pss < 1000 * MB, "under 1 GB"))
        rerun(course, lab, scores)
    return seconds


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=[100, 1000])
    parser.add_argument("--lab", default="lab01")
    arguments = parser.parse_args()
    sizes = sorted(arguments.sizes)
    times = [measure(arguments.lab, size, size == sizes[0]) for size in sizes]
    more, longer = sizes[-1] / sizes[0], times[-1] / times[0]
    print(f"{more:g} times the class took {longer:.1f} times as long", verdict(longer <= more, "linear"))
