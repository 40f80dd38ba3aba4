"""`grader grade` against stock nbgrader, on one mixed class. Fails if a score differs."""

import argparse
import sys
from statistics import median

from mixed_class import copy_of, grade, hand_in_class, new_course, require_same, timed, verdict, warm_up

from grader.course.folder import Course
from grader.gradebook.book import open_gradebook

LABS = [f"lab{number:02}" for number in range(1, 10)]
TIMES_STOCK = dict.fromkeys(LABS, 12) | {"lab01": 25, "lab03": 18}


def feedback(course: Course, lab: str, *command: str) -> float:
    seconds = timed(course, "-m", *command, lab)
    if len(list(course.root.glob(f"feedback/*/{lab}/{lab}.html"))) != len(course.submitters()):
        sys.exit(f"{' '.join(command)} did not write a page for every student")
    return seconds


def time_ours(course: Course, lab: str, rounds: int) -> tuple[float, dict[str, float]]:
    """The median time of one job, and the scores."""
    runs = [grade(copy_of(course, f"run-{number}"), lab, "--jobs", "1") for number in range(rounds)]
    times, scores = [seconds for seconds, _ in runs], runs[0][1]
    for _, found in runs:
        require_same(found, scores, "A second run")
    print(f"{lab}, {len(scores)} submissions, {len(set(scores.values()))} different scores")
    print(f"  grader grade --jobs 1       {median(times):7.1f} s  ({min(times):.1f} to {max(times):.1f})")
    return median(times), scores


def compare(lab: str, size: int, rounds: int, with_stock: bool, with_feedback: bool) -> None:
    with new_course(lab) as (course, trials):
        hand_in_class(course, trials, size)
        warm_up(course, lab)
        stock = copy_of(course, "stock")
        ours, scores = time_ours(course, lab, rounds)
        if with_stock:
            theirs = timed(stock, "-m", "nbgrader", "autograde", lab)
            with open_gradebook(stock) as gradebook:
                found = {one.student_id: one.code_score for one in gradebook.assignment_submissions(lab)}
            met = verdict(theirs / ours >= TIMES_STOCK[lab], str(TIMES_STOCK[lab]))
            print(f"  nbgrader autograde          {theirs:7.1f} s  {theirs / ours:.1f} times ours", met)
            require_same(found, scores, "nbgrader autograde")
        if with_feedback:
            grade(course, lab)
            ours = feedback(course, lab, "grader", "feedback", ".")
            print(f"  grader feedback             {ours:7.1f} s")
        if with_feedback and with_stock:
            theirs = feedback(stock, lab, "nbgrader", "generate_feedback")
            print(f"  nbgrader generate_feedback  {theirs:7.1f} s  {theirs / ours:.1f} times ours")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labs", nargs="*", default=LABS, metavar="LAB")
    parser.add_argument("--size", type=int, default=40, help="submissions")
    parser.add_argument("--rounds", type=int, default=3, help="runs of `grader grade` for each median")
    parser.add_argument("--no-stock", action="store_true", help="time only this grader")
    parser.add_argument("--feedback", action="store_true", help="time the feedback pages too")
    arguments = parser.parse_args()
    for lab in arguments.labs:
        compare(lab, arguments.size, arguments.rounds, not arguments.no_stock, arguments.feedback)
