"""An exercise's check: its visible cases, or for an exercise in writing cases, the student's own."""

from labkit.base import i18n
from labkit.base.errors import LabError, error
from labkit.base.i18n import Lang
from labkit.runner import own
from labkit.runner.load import load_suite
from labkit.runner.run import run_suite
from labkit.runner.targets import KitTarget
from labkit.schema.cases import Suite
from labkit.schema.catalog import Catalog, Exercise, LabManifest
from labkit.schema.results import Report
from labkit.schema.scorecard import Scorecard, aspect_of, timing_of
from labkit.world.registry import Registry


def published(catalog: Catalog, manifest: LabManifest, lang: Lang) -> list[Suite]:
    """The cases that come with a lab."""
    paths = [catalog.cases(lang) / f"{name}.json" for name in manifest.suites]
    paths += [catalog.suite(manifest.lab, one.id, lang) for one in manifest.exercises if not one.own_cases]
    registry = Registry.near(catalog.root)
    return [load_suite(path, registry) for path in paths]


def timed_suite(catalog: Catalog, manifest: LabManifest, lang: Lang) -> Suite | None:
    path = catalog.cases(lang) / f"{manifest.timed}.json"
    return load_suite(path, Registry.near(catalog.root)) if manifest.timed else None


def cases_of(catalog: Catalog, manifest: LabManifest, exercise: Exercise, target: KitTarget) -> own.Vetted:
    if exercise.own_cases:
        return own.fetch(exercise.own_cases, target, published(catalog, manifest, target.lang))
    path = catalog.suite(manifest.lab, exercise.id, target.lang)
    return own.Vetted(load_suite(path, target.environment.states.registry))


def check(
    catalog: Catalog, manifest: LabManifest, exercise: Exercise, target: KitTarget, repeat: int = 1
) -> Report:
    cases = cases_of(catalog, manifest, exercise, target)
    report = run_suite(cases.suite, target, name=f"{manifest.lab}/{exercise.id}", repeat=repeat)
    report.exercise, report.has_flaws = exercise.id, report.has_flaws or bool(cases.notes)
    report.notices += [*cases.notes, i18n.text("cases.own_later", target.lang)] if exercise.own_cases else []
    return report


def scorecard(catalog: Catalog, manifest: LabManifest, target: KitTarget) -> Scorecard:
    if not (suite := timed_suite(catalog, manifest, target.lang)):
        raise error("scorecard.untimed", lab=manifest.lab)

    def whole(report: Report) -> Report:
        if report.trouble:
            raise LabError(report.trouble)
        return report

    timed = whole(run_suite(suite, target, name=manifest.lab, simulated=True))
    scored = [one for one in manifest.exercises if not one.own_cases]
    reports = [whole(check(catalog, manifest, one, target)) for one in scored]
    return Scorecard(
        lang=target.lang,
        lab=manifest.lab,
        model=target.environment.model.name,
        stand_in=target.environment.model.stand_in,
        aspects=list(map(aspect_of, scored, reports)),
        timings=list(map(timing_of, timed.results)),
        stale=list(dict.fromkeys(note for report in reports for note in report.stale)),
    )
