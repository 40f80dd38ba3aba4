"""CPU time to find the alike hand-ins of a class, from its stored records to the report's section."""

import argparse
import random
import re
import sys
import time

from mixed_class import new_course, verdict

from grader.authoring.trials import Trials
from grader.gradebook.records import Record, save_record
from grader.pages.feedback import TEMPLATES
from grader.pages.similar import SimilarView
from grader.schema.marks import Marks, Work
from grader.similarity.course import compare_class
from labkit.display.html import environment


def made_up_work(trials: Trials, seed: int) -> Work:
    """The model answers with their words shuffled: as long as real work, and like nobody else's."""
    chance = random.Random(seed)

    def shuffled(text: str) -> str:
        words = re.findall(r"\w+", text)
        chance.shuffle(words)
        return re.sub(r"\w+", lambda _: words.pop(), text)

    exercises = {exercise.id for exercise in trials.manifest.exercises}
    texts = {name: shuffled(text) for name, text in trials.solved.items()}
    return Work(
        answers={name: text for name, text in texts.items() if name in exercises},
        written={name: text for name, text in texts.items() if name not in exercises},
    )


def measure(lab: str, size: int, ring: int) -> None:
    """The first `ring` students hand in the same work."""
    with new_course(lab) as (course, trials):
        students = [f"{number:04}" for number in range(size)]
        for number, student in enumerate(students):
            marks = Marks(status="graded", lang="en", work=made_up_work(trials, max(number, ring - 1)))
            save_record(course, lab, Record(student=student, hand_in="", exam="", marks=marks))
        began = time.process_time()
        found = compare_class(course, lab, students)
        view = SimilarView(found, {student: student for student in students})
        page = environment("en", TEMPLATES).get_template("similar_part.html").render(view=view, pair=None)
        seconds = time.process_time() - began
    if [group.students for group in found.groups] != [students[:ring]]:
        sys.exit(f"The {ring} copies, and only they, should have been found.")
    met = verdict(seconds < 60, "under a minute") if size >= 1000 else ""
    print(f"{lab}, {size} hand-ins, {ring} the same: {seconds:.1f} s of CPU, {len(page) // 1000} kB", met)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("size", nargs="?", type=int, default=100)
    parser.add_argument("--lab", default="lab05", help="by default the one with the longest answers")
    arguments = parser.parse_args()
    for copies in (2, arguments.size // 2):
        measure(arguments.lab, arguments.size, copies)
