"""A sample class, made from the answers and the planted faults, and its files as Canvas would give them."""

import io
import zipfile
from collections.abc import Iterator
from pathlib import Path

from grader.authoring.trials import Trials
from grader.batch.hand_ins import files_in
from grader.course.create import create
from grader.course.folder import Course
from grader.course.refresh import read_source
from labkit.base import files
from labkit.base.errors import LabError
from labkit.base.i18n import Lang
from labkit.schema.catalog import COURSE_FILE

LABS = ("lab01", "lab02", "lab03")
ROUND = "lab01"  # it also goes the whole way, from a download to a filled-in sheet, in a course of its own

# Canvas's ids are not the school's: Ann's is Bob's student number. Two students share a name.
ROSTER = "id,name\n1001,Ann Lee\n1002,Bob Ray\n1003,Min Kim\n1004,Min Kim\n1005,Dana Cruz\n"
GRADEBOOK = """Student,ID,SIS User ID,Section,Lab 1 Quiz (70),Lab 1 (71)
    Points Possible,,,,10.00,100.00
"Lee, Ann",1002,1001,A,9.00,
"Ray, Bob",2002,1002,A,7.00,
"Kim, Min",2003,1003,A,8.00,
"Kim, Min",2004,1004,A,6.00,
"Cruz, Dana",2005,1005,A,10.00,EX
"""
NAMESAKE = "kimmin_2004_504_lab01.ipynb=1004"


def sample_hand_ins(trials: Trials) -> Iterator[tuple[str, bytes]]:
    exercises = trials.manifest.exercises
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
        for student, content in sample_hand_ins(_trials(course, lab)):
            if not course.submitted(student, lab).exists():
                files.write(course.submitted(student, lab) / f"{lab}.ipynb", content)
    return course


def has_only_samples(course: Course, lab: str) -> bool:
    """Whether all that is handed in is the kit's own code."""
    samples = {content for _, content in sample_hand_ins(_trials(course, lab))}
    handed_in = (path for student in course.submitters() for path in files_in(course.submitted(student, lab)))
    return all(path.read_bytes() in samples for path in handed_in)


def messy_download(course: Course) -> bytes:
    """With a draft beside the finished notebook, a late hand-in, a namesake, a zip and a stray picture."""
    made = dict(sample_hand_ins(_trials(course, ROUND)))
    return _zipped(
        {
            "leeann_1002_500_lab01.ipynb": made["all-right"],
            "leeann_1002_501_lab01-draft.ipynb": made["core-only"],
            "raybob_LATE_2002_502_my work.zip": _zipped({"my-work/lab01.ipynb": made["one-mistake"]}),
            "raybob_LATE_2002_503_screenshot.png": b"",
            NAMESAKE.partition("=")[0]: made["core-only"],
            "cruzdana_2005_505_Untitled.ipynb": made["another-way"],
        }
    )


def mark_written_answers(course: Course, score: float) -> None:
    """In place of a visit to formgrader."""
    from grader.gradebook.book import open_gradebook

    with open_gradebook(course) as gradebook:
        for notebook in gradebook.notebook_submissions(ROUND, ROUND):
            for grade in notebook.grades:
                if grade.needs_manual_grade:
                    grade.manual_score, grade.needs_manual_grade = score, False
        gradebook.db.commit()


def _trials(course: Course, lab: str) -> Trials:
    return Trials(course.answers, lab, course.lang, read_source(course, lab))


def _zipped(entries: dict[str, bytes]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in entries.items():
            archive.writestr(name, data)
    return content.getvalue()
