"""What a course runs on a real model, and what that is worth: answers/live.yaml."""

from pathlib import Path

from pydantic import Field

from grader.authoring.answers import Answers, read_yaml
from grader.authoring.templates import suite_from
from grader.course.folder import Course
from grader.schema.exam import LiveSuite
from labkit.base.errors import LabError, suggest
from labkit.base.i18n import Lang
from labkit.base.validation import Strict, check_version, located, validate
from labkit.schema import catalog
from labkit.server import faults

FILE = "live.yaml"


class Entry(Strict):
    exercise: str  # the suite runs when this exercise is checked
    suite: str
    webhook: str | None = None  # in place of the suite's
    faults: dict[str, str] = {}
    leave_out: list[int] = []  # cases, counted from 1


class LabSettings(Strict):
    points: float = Field(0, ge=0, allow_inf_nan=False)
    suites: list[Entry] = []


class Settings(Strict):
    version: int = 1
    labs: dict[str, LabSettings] = {}


def live_settings(course: Course, lab: str) -> LabSettings:
    """A course from before there was such a file has the kit's."""
    path = _own_or_shipped(course, FILE)
    data = read_yaml(path) or {}
    check_version(data, 1, str(path))
    labs = validate(Settings, data, str(path)).labs
    known = [*course.labs(), *Answers.shipped().labs()]
    for name in labs.keys() - set(known):
        raise located(str(path), ["labs"], f'there is no lab "{name}". {suggest(name, course.labs())}')
    return labs.get(lab, LabSettings())


def live_suites(course: Course, lab: str, lang: Lang) -> list[LiveSuite]:
    manifest, where = course.manifest(lab), course.answers.root / FILE
    exercises = [one.id for one in manifest.exercises if not one.own_cases]
    # A lab that lists none there runs its own suites, once its last exercise is done.
    entries = live_settings(course, lab).suites or [
        Entry(exercise=last, suite=name) for name in manifest.suites for last in exercises[-1:]
    ]
    if not entries:
        raise LabError(f"{lab} has no suite for a real model. Write one in suites/, and list it in {where}.")
    found = []
    for entry in entries:
        if entry.exercise not in exercises:
            fix = suggest(entry.exercise, exercises)
            raise located(str(where), ["labs", lab], f'there is no exercise "{entry.exercise}". {fix}')
        folders = [course.catalog.cases(lang), catalog.shipped().cases(lang)]
        suite = suite_from(
            course.answers, _own_or_shipped(course, f"suites/{entry.suite}.yaml"), lang, folders=folders
        )
        if mistake := faults.mistake(entry.faults, course.answers.registry.with_used(suite.world)):
            raise located(str(where), ["labs", lab], mistake)
        cases = [
            case.model_copy(update={"faults": (case.faults or {}) | entry.faults})
            for number, case in enumerate(suite.cases, 1)
            if number not in entry.leave_out
        ]
        suite = suite.model_copy(update={"cases": cases, "webhook": entry.webhook or suite.webhook})
        found.append(LiveSuite(entry.suite, entry.exercise, suite))
    return found


def _own_or_shipped(course: Course, name: str) -> Path:
    own, shipped = course.answers.root / name, Answers.shipped().root / name
    return shipped if shipped.is_file() and not own.is_file() else own
