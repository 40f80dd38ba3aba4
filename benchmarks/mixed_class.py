"""A class to measure on, and the commands that are timed on it."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path

from grader.authoring.trials import Trials
from grader.course.create import create
from grader.course.folder import Course
from grader.course.refresh import read_source
from labkit.base import files

# An installation has its bytecode, and no command is to pay for compiling it.
_ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
# These programs race with themselves, so their scores vary under any grader and cannot be compared.
_RACY_FAULTS = {"results in the order of arrival", "results in the order of finishing"}


@contextmanager
def new_course(lab: str) -> Iterator[tuple[Course, Trials]]:
    with tempfile.TemporaryDirectory() as folder:
        course = create(Path(folder) / "course", "en", [lab])
        yield course, Trials(course.answers, lab, course.lang, read_source(course, lab))


def _answers(trials: Trials) -> Iterator[tuple[str, list[str] | None, dict[str, str]]]:
    """In every ten: two right, two written another way, two partly right, three with a fault, one blank."""
    names = [exercise.id for exercise in trials.manifest.exercises]
    others = cycle(trials.solutions().values())
    parts = cycle(names[:count] for count in range(1, len(names)))
    # Every seventh, so that a small class has faults from all of the exercises.
    faults = trials.faults()
    spread = [fault for start in range(7) for fault in faults[start::7]]
    planted = cycle(fault for fault in spread if fault.name not in _RACY_FAULTS)
    while True:
        for last in ("blank", "faulty"):
            yield "right", None, {}
            yield "faulty", None, trials.planted(next(planted))
            yield "different", None, next(others)
            if trials.manifest.answer:  # one cell answers every exercise, so there are no parts to leave out
                yield "faulty", None, trials.planted(next(planted))
            else:
                yield "partly", next(parts), {}
            yield (last, [], {}) if last == "blank" else (last, None, trials.planted(next(planted)))


def hand_in_class(course: Course, trials: Trials, size: int) -> None:
    """No two files are the same, in their code either."""
    for number, (kind, solved, own) in enumerate(islice(_answers(trials), size)):
        student = f"{number:04}-{kind}"
        notebook = trials.notebook(solved, own)
        first = next(cell for cell in notebook.cells if cell.cell_type == "code")
        first.source += f"\nSTUDENT = {student!r}"
        hand_in(course, trials.lab, student, json.dumps(notebook))


def hand_in(course: Course, lab: str, student: str, content: str | bytes) -> None:
    files.write(course.submitted(student, lab) / f"{lab}.ipynb", content)


def copy_of(course: Course, name: str) -> Course:
    """The same class and the same secret seed, in a folder of its own."""
    return Course.open(shutil.copytree(course.root, course.root.with_name(name)))


def timed(course: Course, *arguments: str, watch: Callable[[int], None] | None = None) -> float:
    """Seconds for `python ARGUMENTS` in the course folder. `watch` is given its pid five times a second."""
    with tempfile.TemporaryFile() as output:
        began = time.perf_counter()
        command = [sys.executable, *arguments]
        with subprocess.Popen(
            command, cwd=course.root, env=_ENVIRONMENT, stdout=output, stderr=output
        ) as run:
            while watch and run.poll() is None:
                watch(run.pid)
                time.sleep(0.2)
        seconds = time.perf_counter() - began
        if run.returncode:
            output.seek(0)
            sys.exit(f"{' '.join(arguments)} failed:\n{output.read().decode('utf-8', 'replace')[-3000:]}")
    return seconds


def grade(
    course: Course, lab: str, *options: str, watch: Callable[[int], None] | None = None
) -> tuple[float, dict[str, float]]:
    """Seconds and scores. It fails unless every submission is graded, and contained."""
    command = ("-m", "grader", "grade", ".", lab, "--isolation", "required", "--json", "scores.json")
    seconds = timed(course, *command, *options, watch=watch)
    students = json.loads((course.root / "scores.json").read_bytes())["students"]
    return seconds, {student["id"]: student["score"] for student in students}


def warm_up(course: Course, lab: str) -> None:
    """Grade one submission in a copy, so that the first timed command finds Python's files cached."""
    grade(copy_of(course, "warm-up"), lab, "--student", course.submitters()[0])


def require_same(scores: dict[str, float], expected: dict[str, float], what: str) -> None:
    differing = {
        student: (scores.get(student), expected.get(student))
        for student in scores.keys() | expected.keys()
        if student not in scores or student not in expected or abs(scores[student] - expected[student]) > 1e-3
    }
    if differing:
        sys.exit(f"{what} gave other scores: {differing}")


def verdict(is_met: bool, target: str) -> str:
    return f"({target}: {'met' if is_met else 'NOT MET'})"
