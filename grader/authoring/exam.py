"""Set an exam from a lab's answers."""

from collections.abc import Mapping

from grader.authoring.answers import Answers
from grader.authoring.templates import suite_from
from grader.schema.exam import EditionExam, Exam
from labkit.base import files
from labkit.base.i18n import Lang
from labkit.runner.checks import published
from labkit.schema.catalog import Catalog
from labkit.schema.notebook import load_notebook


def set_exam(answers: Answers, lab: str, lang: Lang, seed: str, catalogs: Mapping[Lang, Catalog]) -> Exam:
    """`lang` is the class's edition; `catalogs` may offer the other too, for a student who used it."""
    manifest = catalogs[lang].manifest(lab, lang)
    writes_cases = any(exercise.own_cases for exercise in manifest.exercises)
    templates = {one.id: answers.template(lab, one.id) for one in manifest.exercises if not one.own_cases}
    editions = {
        edition: EditionExam(
            pristine=load_notebook(catalog.notebook(lab, edition)).cells,
            visible={name: suite_from(answers, path, edition) for name, path in templates.items()},
            twins={name: suite_from(answers, path, edition, seed) for name, path in templates.items()},
            published=published(catalog, catalog.manifest(lab, edition), edition) if writes_cases else [],
        )
        for edition, catalog in catalogs.items()
    }
    subjects = files.read_text(answers.subjects(lab)) if writes_cases else None
    return Exam(lang=lang, manifest=manifest, editions=editions, subjects=subjects)
