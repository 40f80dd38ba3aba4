"""All that grading a lab needs, as one value: it can be hashed, and sent to a worker with no shared disk."""

from collections.abc import Mapping

from pydantic import BaseModel

from grader.authoring.answers import Answers
from grader.authoring.templates import suite_from
from labkit import files
from labkit.cases.checks import published
from labkit.cases.format import Suite
from labkit.editions import Lang
from labkit.material import Material, Outline
from labkit.notebook.read import Cell, load_notebook


class Paper(BaseModel):
    """One edition's part."""

    pristine: list[Cell]
    visible: dict[str, Suite]
    twins: dict[str, Suite]
    published: list[Suite]  # what a student's own cases may not copy


class Exam(BaseModel):
    version: int = 1
    lang: Lang
    outline: Outline
    papers: dict[Lang, Paper]
    subjects: str | None = None  # the source of the programs that a student's own cases are tried on


def set_exam(answers: Answers, lab: str, lang: Lang, seed: str, materials: Mapping[Lang, Material]) -> Exam:
    """`lang` is the class's edition; `materials` may offer the other too, for a student who used it."""
    outline = materials[lang].outline(lab, lang)
    writes_cases = any(exercise.own_cases for exercise in outline.exercises)
    templates = {one.id: answers.template(lab, one.id) for one in outline.exercises if not one.own_cases}
    papers = {
        edition: Paper(
            pristine=load_notebook(material.notebook(lab, edition)).cells,
            visible={name: suite_from(answers, path, edition) for name, path in templates.items()},
            twins={name: suite_from(answers, path, edition, seed) for name, path in templates.items()},
            published=published(material, material.outline(lab, edition), edition) if writes_cases else [],
        )
        for edition, material in materials.items()
    }
    subjects = files.read_text(answers.subjects(lab)) if writes_cases else None
    return Exam(lang=lang, outline=outline, papers=papers, subjects=subjects)
