"""`grader grade` and `grader feedback` against stock nbgrader, on one mixed class. Fails if a score differs."""

import argparse
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import zip_longest
from statistics import median

from mixed_class import copy_of, grade, hand_in_class, new_course, require_same, timed, verdict, warm_up

from grader.course.folder import Course
from grader.gradebook.book import open_gradebook

TIMES_STOCK = {"lab01": 10, "lab03": 6}


def feedback(course: Course, lab: str, *command: str) -> float:
    seconds = timed(course, "-m", *command, lab)
    if len(list(course.root.glob(f"feedback/*/{lab}/{lab}.html"))) != len(course.submitters()):
        sys.exit(f"{' '.join(command)} did not write a page for every student")
    return seconds


@contextmanager
def on_cores(count: int) -> Iterator[None]:
    """What is started meanwhile sees a machine with this many."""
    before = os.sched_getaffinity(0)
    if len(before) < count:
        sys.exit(f"This needs {count} cores.")
    os.sched_setaffinity(0, sorted(before)[:count])
    try:
        yield
    finally:
        os.sched_setaffinity(0, before)


def time_jobs(course: Course, lab: str, rounds: int) -> tuple[float, dict[str, float]]:
    """Print each way's median time. Gives that of one job on two cores, and the scores."""
    ways = {"1 job, 1 core": (1, 1), "1 job, 2 cores": (1, 2), "2 jobs, 2 cores": (2, 2)}
    times: dict[str, list[float]] = {way: [] for way in ways}
    scores: dict[str, float] = {}
    # In turn, so that a slow spell of the machine falls on every way.
    for number, (way, (jobs, cores)) in enumerate([*ways.items()] * rounds):
        with on_cores(cores):
            seconds, found = grade(copy_of(course, f"run-{number}"), lab, "--jobs", str(jobs))
        times[way].append(seconds)
        require_same(found, scores := scores or found, way)
    print(f"{lab}, {len(scores)} submissions, {len(set(scores.values()))} different scores")
    *ones, two = map(median, times.values())
    for (way, seconds), one in zip_longest(times.items(), ones):
        gain = f"  two jobs are {one / two:.2f} times this {verdict(one / two >= 1.7, '1.7')}" if one else ""
        print(f"  {way:27} {median(seconds):7.1f} s  ({min(seconds):.1f} to {max(seconds):.1f}){gain}")
    return ones[-1], scores


def compare(lab: str, size: int, rounds: int, with_stock: bool) -> None:
    with new_course(lab) as (course, trials):
        hand_in_class(course, trials, size)
        warm_up(course, lab)
        stock = copy_of(course, "stock")
        one, scores = time_jobs(course, lab, rounds)
        grade(course, lab)
        ours = feedback(course, lab, "grader", "feedback", ".")
        print(f"  grader feedback             {ours:7.1f} s", flush=True)
        if not with_stock:
            return

        theirs = timed(stock, "-m", "nbgrader", "autograde", lab)
        with open_gradebook(stock) as gradebook:
            found = {one.student_id: one.code_score for one in gradebook.assignment_submissions(lab)}
        require_same(found, scores, "nbgrader autograde")
        target = TIMES_STOCK.get(lab)
        met = verdict(theirs / one >= target, str(target)) if target else ""
        print(
            f"  nbgrader autograde          {theirs:7.1f} s  {theirs / one:.1f} times ours, same scores", met
        )
        theirs = feedback(stock, lab, "nbgrader", "generate_feedback")
        print(
            f"  nbgrader generate_feedback  {theirs:7.1f} s  {theirs / ours:.1f} times ours",
            verdict(theirs / ours >= 5, "5"),
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labs", nargs="*", default=list(TIMES_STOCK))
    parser.add_argument("--size", type=int, default=40, help="submissions")
    parser.add_argument("--rounds", type=int, default=3, help="runs of `grader grade` for each median")
    parser.add_argument("--no-stock", action="store_true", help="time only this grader")
    arguments = parser.parse_args()
    for lab in arguments.labs:
        compare(lab, arguments.size, arguments.rounds, not arguments.no_stock)
