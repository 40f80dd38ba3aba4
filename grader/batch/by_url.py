"""Grade one student's running program, and keep those marks beside whatever the student hands in."""

import secrets

import httpx

from grader.batch.find import Finder, Found
from grader.batch.hand_ins import HandIn
from grader.course.exams import exam_of
from grader.course.folder import typed
from grader.gradebook.records import Record, load_record
from grader.grading.grade import grade
from grader.grading.program import Unreadable, read_hand_in
from grader.grading.running import Introduce, Running
from grader.schema.exam import Exam
from grader.schema.marks import Marks, Work
from labkit.base import i18n
from labkit.runner.targets import address_of
from labkit.server.server import Server


def grade_url(
    finder: Finder, student: str, url: str, port: int, introduce: Introduce, reveal: bool
) -> Record:
    # New for each run, so that what a program has seen is of no use to it or to a classmate.
    exam = exam_of(finder.course, finder.lab, seed=secrets.token_hex(16))
    with Server(port) as server:
        marks = grade(Running(url, exam, introduce), exam, server, reveal=reveal)
    return _record(
        finder.hand_in(student), marks, _without_secrets(address_of(url)), exam, finder.exam_digest
    )


def with_new_hand_in(finder: Finder, student: str, exam: Exam) -> Record:
    """The program's marks, with the written answers and the time of what has been handed in since."""
    before = load_record(finder.course, finder.lab, student)
    assert before and before.url
    return _record(finder.hand_in(student), before.marks, before.url, exam, before.exam)


def outdated_notice(finder: Finder, found: Found) -> str:
    command = f"grader grade {typed(finder.course.given)} {finder.lab} --student {typed(found.student)}"
    return (
        f"{finder.lab} has changed since the program of {found.student} was graded at {found.url}. "
        f"Run `{command} --url URL --port P` again, or `{command} --force` to go by what was handed in."
    )


def _record(hand_in: HandIn, marks: Marks, url: str, exam: Exam, exam_digest: str) -> Record:
    work, notes = Work(), [i18n.text("remote.graded", exam.lang, url=url), *hand_in.notes]
    if hand_in.status == "graded":
        try:
            _, work, found = read_hand_in(hand_in.content, hand_in.name, exam)
        except Unreadable as problem:
            found = problem.notes
        notes += found
    pointer = i18n.text("remote.see_server", exam.lang)
    cells = (exam.manifest.answer_to(one.id) for one in marks.exercises)
    work.answers = {name: f"{pointer}\n{work.answers.get(name, '')}".strip() for name in cells}
    return hand_in.record(marks.model_copy(update={"work": work, "notes": notes}), exam_digest, url)


def _without_secrets(url: httpx.URL) -> str:
    return str(url.copy_with(userinfo=b"", query=None, fragment=None))
