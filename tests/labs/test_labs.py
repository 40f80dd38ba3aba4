"""Every lab, in both editions. `grader prove` makes the same claims for an instructor's own."""

import functools
import re

import pytest

from grader.authoring.answers import Answers
from grader.authoring.build import shipped_files
from grader.authoring.exam import set_exam
from grader.authoring.templates import suite_from
from grader.authoring.trials import Trials
from grader.proof.prove import Proof
from labkit.base.i18n import LANGS
from labkit.schema import catalog
from labkit.server.routes import ROUTES

ANSWERS = Answers.shipped()
SHIPPED = catalog.shipped()
GRADED = [lab for lab in SHIPPED.labs("en") if SHIPPED.manifest(lab, "en").exercises]
IN_STAGES = [lab for lab in GRADED if not SHIPPED.manifest(lab, "en").answer]
EDITIONS = [(lab, lang) for lab in GRADED for lang in LANGS]
WITHOUT_A_MODEL = {"client", "publish"}


@pytest.fixture(scope="session")
def proof(trials, grader):
    @functools.cache
    def proof(lab, lang):
        return Proof(
            trials(lab, lang), set_exam(ANSWERS, lab, lang, "a secret for tests", {lang: SHIPPED}), grader
        )

    return proof


def assert_hold(*findings):
    assert findings
    assert [name for finding in findings for name in finding.lacks] == [], (
        "install requirements/frameworks.txt"
    )
    assert {finding.claim: finding.flaws for finding in findings if finding.flaws} == {}


@pytest.mark.parametrize(("lab", "lang"), EDITIONS)
def test_the_answers_score_100_and_an_untouched_notebook_0(proof, lab, lang):
    assert_hold(proof(lab, lang).answers(), proof(lab, lang).untouched(), proof(lab, lang).release())


def in_turn(items):
    """The editions share their code, so they take these in turn."""
    return [(*item, LANGS[at % len(LANGS)]) for at, item in enumerate(items)]


@pytest.mark.slow
@pytest.mark.parametrize(("lab", "lang"), in_turn((lab,) for lab in IN_STAGES))
def test_no_exercise_is_earned_by_those_before_it(proof, lab, lang):
    assert_hold(*proof(lab, lang).stages())


@pytest.mark.slow
@pytest.mark.parametrize(("lab", "lang"), EDITIONS)
def test_solutions_written_differently_score_100(proof, lab, lang):
    assert_hold(*proof(lab, lang).solutions())


FAULTS = [
    (lab, fault.name, at) for lab in GRADED for at, fault in enumerate(Trials.shipped(lab, "en").faults())
]


@pytest.mark.slow
@pytest.mark.parametrize(("lab", "name", "at", "lang"), in_turn(FAULTS))
def test_a_planted_fault_loses_marks_on_a_case_that_points_to_it(proof, trials, lab, name, at, lang):
    assert_hold(proof(lab, lang).fault(trials(lab, lang).faults()[at]))


@pytest.mark.slow
@pytest.mark.parametrize(("lab", "lang"), in_turn((lab,) for lab in GRADED))
def test_the_responses_solution_needs_no_chat_completions(grader, trials, lab, lang, monkeypatch):
    """A student's own cases are run on the model answer, so those exercises do not count here."""
    monkeypatch.delitem(ROUTES, ("POST", "/v1/chat/completions"))
    made, exam = trials(lab, lang), set_exam(ANSWERS, lab, lang, "a secret for tests", {lang: SHIPPED})
    answers = made.all_solutions["responses"].answers
    coded = {one.id for one in made.manifest.exercises if not one.own_cases}
    marks = grader.grade(made.hand_in(own=answers), exam)
    assert coded <= {one.id for one in marks.exercises if one.passed == one.total > 0}
    assert {name for name in coded if made.manifest.answer_to(name) not in answers} <= WITHOUT_A_MODEL


@pytest.mark.slow
@pytest.mark.parametrize(("lab", "lang"), in_turn((lab,) for lab in GRADED))
def test_faults_are_caught_through_the_responses_api_too(proof, trials, lab, lang):
    """One in each exercise. `grader prove` plants them all."""
    made = trials(lab, lang)
    last = {fault.exercise: fault for fault in made.faults_in_solutions() if fault.solution == "responses"}
    answered = made.all_solutions["responses"].answers
    assert last.keys() == {
        one.id for one in made.manifest.exercises if made.manifest.answer_to(one.id) in answered
    }
    assert_hold(*map(proof(lab, lang).fault, last.values()))


@pytest.mark.parametrize("lab", GRADED)
def test_the_editions_have_the_same_exercises_points_and_cases(trials, lab):
    english, korean = trials(lab, "en"), trials(lab, "ko")
    assert english.manifest == korean.manifest
    assert [cell.cell_type for cell in english.release.cells] == [
        cell.cell_type for cell in korean.release.cells
    ]
    for exercise in english.manifest.exercises:
        own = [fault for fault in english.faults() if fault.exercise == exercise.id]
        assert any(fault.alone or lab in IN_STAGES for fault in own)
        assert (
            sum(
                english.manifest.answer_to(exercise.id) in solution
                for solution in english.solutions().values()
            )
            >= 2
        )
        if not exercise.own_cases:
            en, ko = (suite_from(ANSWERS, ANSWERS.template(lab, exercise.id), lang).cases for lang in LANGS)
            assert len({case.name for case in en}) == len({case.name for case in ko}) == len(en) == len(ko)
            assert all(
                one.hint and other.hint and one.hint != other.hint for one, other in zip(en, ko, strict=True)
            )


@pytest.mark.parametrize("lab", GRADED)
def test_a_twin_differs_from_its_visible_case_and_follows_its_seed(lab):
    for exercise in SHIPPED.manifest(lab, "en").exercises:
        if not exercise.own_cases:
            template = ANSWERS.template(lab, exercise.id)
            visible, twin, again, other = (
                suite_from(ANSWERS, template, "en", seed) for seed in ("public", "a", "a", "b")
            )
            assert twin == again != other
            assert all(one != two for one, two in zip(visible.cases, twin.cases, strict=True))


@pytest.mark.parametrize("lab", ["lab01", "lab02", "lab03", "lab06", "lab08"])
def test_no_cell_scrolls_once_it_is_solved(trials, lab):
    for cell in trials(lab, "en").notebook().cells:
        lines = [line for line in cell.source.splitlines() if not re.search("SOLUTION|replace this", line)]
        assert cell.cell_type != "code" or len(lines) <= 28, lines[0]


def test_the_generated_files_are_current():
    """After a change in answers/, run: python -m grader.authoring.build"""
    found = (path for folder in ("notebooks", "cases") for path in (SHIPPED.root / folder).rglob("*.*"))
    committed = {path.relative_to(SHIPPED.root).as_posix(): path for path in found if path.is_file()}
    generated = dict(shipped_files())
    assert committed.keys() == generated.keys()
    assert [name for name, path in committed.items() if path.read_bytes() != generated[name]] == []
