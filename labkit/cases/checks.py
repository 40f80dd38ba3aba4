"""An exercise's check: its visible cases, or for an exercise in writing cases, the student's own."""

from labkit.cases import own
from labkit.cases.format import Suite
from labkit.cases.load import load_suite
from labkit.cases.report import Report
from labkit.cases.run import run_suite
from labkit.cases.targets import Target
from labkit.editions import Lang, say
from labkit.material import Exercise, Material, Outline


def published(material: Material, outline: Outline, lang: Lang) -> list[Suite]:
    """The cases that come with a lab."""
    paths = [material.cases(lang) / f"{name}.json" for name in outline.suites]
    paths += [material.suite(outline.lab, one.id, lang) for one in outline.exercises if not one.own_cases]
    return [load_suite(path) for path in paths]


def check(
    material: Material, outline: Outline, exercise: Exercise, target: Target, repeat: int = 1
) -> Report:
    name = f"{outline.lab}/{exercise.id}"
    if exercise.own_cases is None:
        suite = load_suite(material.suite(outline.lab, exercise.id, target.lang))
        report = run_suite(suite, target, name=name, repeat=repeat)
    else:
        vetted = own.fetch(
            exercise.own_cases, outline.world, target, published(material, outline, target.lang)
        )
        report = run_suite(vetted.suite, target, name=name, repeat=repeat)
        report.has_flaws = bool(vetted.notes)
        report.notices += [*vetted.notes, say("cases.own_later", target.lang)]
    report.exercise = exercise.id
    return report
