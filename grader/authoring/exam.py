"""Set an exam from a lab's answers."""

from collections.abc import Mapping, Sequence

from grader.authoring.answers import Answers
from grader.authoring.templates import suite_from
from grader.schema.exam import EditionExam, Exam
from labkit.base import files
from labkit.base.i18n import Lang
from labkit.runner.checks import published, timed_suite
from labkit.schema.catalog import Catalog, Exercise
from labkit.schema.notebook import load_notebook


def set_exam(answers: Answers, lab: str, lang: Lang, seed: str, catalogs: Mapping[Lang, Catalog]) -> Exam:
    """`lang` is the class's edition; `catalogs` may offer the other too, for a student who used it."""
    manifest = catalogs[lang].manifest(lab, lang)
    editions = {
        edition: edition_exam(answers, lab, edition, seed, catalog, manifest.exercises)
        for edition, catalog in catalogs.items()
    }
    return Exam(
        lang=lang,
        manifest=manifest,
        editions=editions,
        subjects=subjects_for(answers, lab, manifest.exercises),
        worlds=answers.registry.own_files(manifest.world),
        files=catalogs[lang].extra_files(lab, lang),
    )


def edition_exam(
    answers: Answers, lab: str, lang: Lang, seed: str, catalog: Catalog, exercises: Sequence[Exercise]
) -> EditionExam:
    templates = {one.id: answers.template(lab, one.id) for one in exercises if not one.own_cases}
    writes_cases = len(templates) < len(exercises)
    manifest = catalog.manifest(lab, lang)
    return EditionExam(
        pristine=load_notebook(catalog.notebook(lab, lang)).cells,
        visible={name: suite_from(answers, path, lang) for name, path in templates.items()},
        twins={name: suite_from(answers, path, lang, seed) for name, path in templates.items()},
        published=published(catalog, manifest, lang) if writes_cases else [],
        timed=timed_suite(catalog, manifest, lang),
    )


def subjects_for(answers: Answers, lab: str, exercises: Sequence[Exercise]) -> str | None:
    return files.read_text(answers.subjects(lab)) if any(one.own_cases for one in exercises) else None
