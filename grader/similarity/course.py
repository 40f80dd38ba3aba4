"""Compare a course's hand-ins for one lab, as they were last graded."""

from collections.abc import Iterable

from grader.course.folder import Course
from grader.course.students import load_students
from grader.gradebook.records import load_record
from grader.similarity.compare import Similarity
from grader.similarity.parts import given_parts, parts_of


def compare_class(course: Course, lab: str, students: Iterable[str]) -> Similarity:
    records = ((student, load_record(course, lab, student)) for student in students)
    work = ((student, parts_of(record.marks.work) if record else []) for student, record in records)
    return Similarity(work, given_parts(course, lab), load_students(course).teams.get(lab))
