"""A course's exam for one lab."""

from functools import cache

from grader.authoring.answers import GRADER, LABKIT, package_files
from grader.authoring.exam import set_exam
from grader.course.extra_files import files_digest
from grader.course.folder import Course, digest
from grader.course.packages import all_packages, require_installed
from grader.course.refresh import inputs
from grader.course.worlds import world_digest
from grader.schema.exam import Exam
from labkit.base.i18n import LANGS
from labkit.schema import catalog


def exam_of(course: Course, lab: str, seed: str | None = None) -> Exam:
    """With the class's twins, unless another `seed` is given."""
    shipped = catalog.shipped()
    own = {exercise.id for exercise in course.manifest(lab).exercises}
    catalogs = {
        lang: shipped
        for lang in LANGS
        if lab in shipped.labs(lang)
        and {exercise.id for exercise in shipped.manifest(lab, lang).exercises} == own
    }
    exam = set_exam(
        course.answers,
        lab,
        course.lang,
        seed or course.settings.seed,
        catalogs | {course.lang: course.catalog},
    )
    exam.packages = all_packages(course, lab)
    require_installed(exam.packages)
    return exam


@cache
def kit_digest() -> str:
    """Changes whenever the code that gives verdicts does."""
    folders = [LABKIT, GRADER]
    return digest([], *(content for folder in folders for _, content in package_files(folder)))


def lab_digest(course: Course, lab: str) -> str:
    """Changes whenever the exam does, and is known without setting the exam."""
    own = filter(None, [files_digest(course, lab), world_digest(course, lab), *all_packages(course, lab)])
    return digest(inputs(course, lab), course.settings.seed, course.lang, *own)
