"""A sample class, made from the answers and the planted faults."""

from collections.abc import Iterator
from pathlib import Path

from grader.authoring.trials import Trials
from grader.course.create import create
from grader.course.folder import Course
from grader.course.refresh import read_source
from labkit import files
from labkit.editions import Lang
from labkit.errors import LabError
from labkit.material import COURSE_FILE

LABS = ("lab01", "lab02", "lab03")


def sample_hand_ins(trials: Trials) -> Iterator[tuple[str, bytes]]:
    exercises = trials.outline.exercises
    yield "all-right", trials.hand_in()
    yield "another-way", trials.hand_in(own=next(iter(trials.solutions().values())))
    yield "core-only", trials.hand_in([exercise.id for exercise in exercises if not exercise.challenge])
    faults = [fault for fault in trials.faults() if fault.exercise == exercises[0].id]
    yield "one-mistake", trials.hand_in(own=trials.planted(faults[len(faults) // 2]))
    yield "blank", trials.hand_in(solved=())


def make_class(root: Path, lang: Lang | None) -> Course:
    is_real = (root / COURSE_FILE).is_file() and not Course.open(root).stamp("demo").is_file()
    if is_real:
        raise LabError(
            f"{root} is a real course, and the demo would add sample students to it. Name a new folder."
        )
    if not root.exists() or not any(root.glob("*")):
        files.write(root / ".stamps" / "demo", "")
    course = create(root, lang, LABS)
    for lab in LABS:
        for student, content in sample_hand_ins(
            Trials(course.answers, lab, course.lang, read_source(course, lab))
        ):
            if not course.submitted(student, lab).exists():
                files.write(course.submitted(student, lab) / f"{lab}.ipynb", content)
    return course
