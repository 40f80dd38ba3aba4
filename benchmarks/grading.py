"""`grader grade` and `grader feedback` against stock nbgrader, on one mixed class. Fails if a score differs."""

import argparse
import sys

from mixed_class import copy_of, grade, hand_in_class, new_course, require_same, timed, verdict, warm_up

from grader.classroom.book import open_gradebook
from grader.course.folder import Course

TIMES_STOCK = {"lab01": 10, "lab03": 6}


def feedback(course: Course, lab: str, *command: str) -> float:
    seconds = timed(course, "-m", *command, lab)
    if len(list(course.root.glob(f"feedback/*/{lab}/{lab}.html"))) != len(course.submitters()):
        sys.exit(f"{' '.join(command)} did not write a page for every student")
    return seconds


def compare(lab: str, size: int, with_stock: bool) -> None:
    with new_course(lab) as (course, trials):
        hand_in_class(course, trials, size)
        warm_up(course, lab)
        stock, in_two = copy_of(course, "stock"), copy_of(course, "two")
        one, scores = grade(course, lab, "--jobs", "1")
        print(f"{lab}, {size} submissions, {len(set(scores.values()))} different scores")
        print(f"  grader grade --jobs 1       {one:7.1f} s")
        two, found = grade(in_two, lab, "--jobs", "2")
        require_same(found, scores, "--jobs 2")
        print(
            f"  grader grade --jobs 2       {two:7.1f} s  {one / two:.2f} times one job",
            verdict(one / two >= 1.7, "1.7"),
        )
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
    parser.add_argument("--no-stock", action="store_true", help="time only this grader")
    arguments = parser.parse_args()
    for lab in arguments.labs:
        compare(lab, arguments.size, not arguments.no_stock)
