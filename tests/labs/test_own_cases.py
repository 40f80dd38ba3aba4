"""Lab 3's `own-cases`: which of a student's cases count, and what they earn on the grader's routers."""

import ast
import re
import runpy
from functools import cache

import pytest

from grader.authoring.answers import Answers
from grader.authoring.templates import suite_from
from grader.authoring.trials import Trials
from grader.grading.subjects import score_own_cases
from grader.schema.marks import ExerciseMark
from labkit.base import i18n
from labkit.base.i18n import LANGS
from labkit.runner import own
from labkit.runner.checks import published
from labkit.schema import catalog
from labkit.schema.cases import Suite
from labkit.world.states import WorldStates

ANSWERS = Answers.shipped()
SUBJECTS = ANSWERS.subjects("lab03").read_text(encoding="utf-8")
ONLY_CORRECT = SUBJECTS + "\nFAULTY = []"
OUTLINE = catalog.shipped().manifest("lab03", "en")
EXERCISE = OUTLINE.exercise("own-cases")

both_editions = pytest.mark.parametrize("lang", LANGS)


@cache
def trials(lang):
    return Trials.shipped("lab03", lang)


@cache
def suites(lang):
    return published(catalog.shipped(), OUTLINE, lang)


def answer_cases(lang):
    words = runpy.run_path(str(ANSWERS.subjects("lab03")))["WORDS"][lang]
    names = {"AUTO": words["auto"], "HANDOFF": words["handoff"], "NEEDS_INPUT": words["needs-input"]}
    exec(trials(lang).solved["own-cases"], names)
    return names["MY_CASES"]


def ordinary(count, **keys):
    bodies = ({"message": f"Printer {n} prints nothing.", "user": "Ada"} for n in range(count))
    return [{"body": body, "expect": {"status": 200}, **keys} for body in bodies]


@pytest.fixture
def lang():
    return "en"


@pytest.fixture
def vet(kit, target, lang):
    kit.change(states=WorldStates(lang))
    target.lang = lang

    def vet(cases):
        kit.handlers.functions["my-cases"] = cases if callable(cases) else lambda body: {"cases": cases}
        return own.fetch(EXERCISE.own_cases, target, suites(lang))

    return vet


@pytest.fixture
def score(vet, target):
    def score(cases, subjects=SUBJECTS):
        caught, notes = score_own_cases(vet(cases), subjects, target)
        return ExerciseMark(id=EXERCISE.id, points=EXERCISE.points, cases=caught, notes=notes)

    return score


@both_editions
def test_the_correct_router_passes_every_case_of_the_lab(vet, target, lang):
    folders = [catalog.shipped().cases(lang)]
    cases = [
        case
        for exercise in ("missing", "isolate", "harden")
        for case in suite_from(ANSWERS, ANSWERS.template("lab03", exercise), lang, "a seed").cases
    ]
    for name in (*OUTLINE.suites, "lab03-hard"):
        faults = {"meeting-agent": "off"} if name == "lab03-down" else None
        suite = suite_from(ANSWERS, ANSWERS.suite(name), lang, folders=folders)
        cases += [case.model_copy(update={"faults": faults}) for case in suite.cases]
    everything = own.Vetted(Suite(webhook="my-assistant", cases=cases))
    assert len(cases) > 45
    assert score_own_cases(everything, ONLY_CORRECT, target) == ([], [])


@both_editions
def test_the_answer_catches_every_faulty_router(score, lang):
    mark = score(answer_cases(lang))
    assert (mark.passed, mark.total, mark.score, mark.notes) == (10, 10, 10, [])


def test_a_case_earns_only_the_faults_that_it_shows(score):
    no_user = {"body": {"message": "The VPN drops."}, "expect": {"calls": {"agents": 0}}}
    mark = score([no_user, *ordinary(4)])
    assert [fault.name[:13] for fault in mark.cases if fault.passed] == ["6. An IT task"]
    assert mark.score == 1
    assert mark.notes == [
        i18n.text("cases.own_missed", rule=fault.name) for fault in mark.cases if not fault.passed
    ]


def test_cases_that_always_pass_earn_nothing(score):
    # Good requests, bad ones and faults: without an expectation, none of them tells two routers apart.
    cases = [case | {"expect": {}} for case in answer_cases("en") if "status" not in case["expect"]]
    mark = score(cases)
    assert (len(cases), mark.passed, mark.total) == (5, 0, 10)
    assert mark.notes[0] == i18n.text(
        "cases.own_no_expect", cases=", ".join(f'"{case["name"]}"' for case in cases)
    )


@pytest.mark.parametrize("keys", [{}, {"expect": {"equals": {}}}])
def test_a_case_that_expects_nothing_is_told_so(vet, keys):
    silent = {"name": "Silent", "body": {"message": "Hello."}, **keys}
    in_part = {"steps": [{"body": {"message": "Hello."}}, *ordinary(1)]}
    assert vet([silent, in_part, *ordinary(3)]).notes == [i18n.text("cases.own_no_expect", cases='"Silent"')]


@pytest.mark.parametrize(
    ("expect", "fix"),
    [({"equals": {"results[0].route": "auto"}}, "results.0.route"), ({"equal": {}}, '"equals"')],
)
def test_a_slip_in_a_case_is_told_by_its_name(vet, expect, fix):
    [note] = vet([{"name": "Mine", "body": {"message": "Hello."}, "expect": expect}, *ordinary(5)]).notes
    assert note.startswith('Dropped "Mine"') and fix in note


def test_cases_that_always_fail_earn_nothing(score):
    mark = score(ordinary(5, expect={"equals": {"count": 99}}))
    assert (mark.passed, mark.total) == (0, 10)
    assert len(mark.notes) == 5
    assert all("fails on the correct program (count = 1 (expected 99))" in note for note in mark.notes)


@pytest.mark.parametrize("count", [0, 4, 21])
def test_too_few_or_too_many_cases_earn_nothing(score, count):
    mark = score((answer_cases("en") * 3)[:count])
    assert (mark.passed, mark.total) == (0, 10)
    assert mark.notes == [i18n.text("cases.own_count", count=count, fewest=5, most=20)]


EMPTY = {"user": "Omar Haddad", "message": ""}  # a published request, with its keys in another order


@pytest.mark.parametrize(
    ("keys", "why"),
    [
        ({"expcet": {}}, 'unknown key "expcet"'),
        ({"faults": {"it-agent": "of"}}, "off"),
        ({"body": "requests/composite.json"}, i18n.text("cases.inline_only", "en")),
        ({"data": {}}, "no `data`"),
        ({"body": {"message": "x" * own.MAX_CASE}}, "Shorten it"),
        ({"body": None, "expect": None, "steps": ordinary(own.MAX_STEPS + 1)}, "Shorten it"),
        ({"body": {"message": "Hello.", "faults": {"it-agent": "off"}}}, "`faults` is inside `body`"),
        ({"body": {"message": "Hello.", "expect": {}}, "expect": None}, "`expect` is inside `body`"),
        ({"webhook": "it-agent"}, "another webhook"),
        ({"faults": {"it-agent": "hang"}}, "make the grader wait"),
        ({"faults": {"it-agent": "slow"}}, "make the grader wait"),
        ({"expect": {"calls": {"agents": {"together": 2}}}}, "make the grader wait"),
        ({"body": EMPTY, "name": "Renamed"}, "same request as a published case"),
        ({"body": None, "expect": None, "steps": [{"body": EMPTY}] * 2}, "same request as a published case"),
    ],
)
def test_a_case_is_dropped_with_its_reason_and_the_rest_count(vet, keys, why):
    odd = {key: value for key, value in (ordinary(1)[0] | keys).items() if value is not None}
    vetted = vet([odd, *ordinary(4)])
    (note,) = vetted.notes
    assert note.startswith("Dropped") and why in note
    assert (len(vetted.suite.cases), vetted.refused) == (4, False)


def example_in(lang):
    prose = "\n".join(cell.source for cell in trials(lang).release.cells if cell.cell_type == "markdown")
    (example,) = map(ast.literal_eval, re.findall(r"```python\n(.*?)```", prose, re.DOTALL))
    return example


def changed(case, change=str, **fields):
    return case | {"body": case["body"] | {"message": change(case["body"]["message"])} | fields}


@both_editions
def test_the_example_in_the_notebook_is_a_copy_however_it_is_touched_up(vet, lang):
    example = example_in(lang)
    typo = changed(example, lambda text: text[:-3] + "갉" + text[-2:] if lang == "ko" else "Wat" + text[4:])
    copies = [
        example,
        changed(example, str.swapcase) | {"expect": {"equals": {"count": 2}}},
        changed(example, lambda text: f" {text.replace(' ', '  ')[:-1]}!\u200b"),
        changed(example, lambda text: text.replace("1004", "1001")),
        changed(example, user=example["body"]["user"] + "x"),
        changed(example, extra=1),
        typo,
        typo | {"expect": {"equals": {"count": 1}}},
        typo | {"expect": example["expect"] | {"calls": {"model": 1}}},
    ]
    assert vet(copies).notes == [i18n.text("cases.own_copy", lang, case=example["name"])] * len(copies)


def test_a_script_frees_a_students_case_from_the_practice_models_vocabulary(score):
    body = {"message": "Yonder contraption spurns my parchment."}
    case = {"name": "Odd", "body": body, "expect": {"equals": {"results.0.route": "needs-input"}}}
    assert score([case, *ordinary(4)]).passed == 0
    assert (
        score([case | {"model": {"tasks": [{"type": "it", "text": body["message"]}]}}, *ordinary(4)]).passed
        == 1
    )


def test_one_step_of_a_published_case_is_a_copy(vet):
    steps = [step for suite in suites("en") for case in suite.cases for step in case.steps]
    lifted = [{"body": step.body, "faults": step.faults} for step in steps]
    assert len(lifted) > 5 and vet(lifted).suite.cases == []


@both_editions
def test_a_case_that_resembles_a_published_one_but_tests_something_else_counts(vet, lang):
    example = example_in(lang)
    omar, jonas = {"en": ("Omar Haddad", "Jonas Weber"), "ko": ("이준호", "한지훈")}[lang]
    answered = {"expect": {"contains": {"results.0.route": ["auto", "자동 답변"]}}}
    refused = {"expect": {"status": 400}}
    honest = [
        changed(example, lambda text: text.replace("1004", "1003")) | answered,  # her own ticket
        changed(example, user=jonas) | answered,  # its owner
        changed(example, user=omar),
        changed(example, user=" "),
        example | {"body": {"message": example["body"]["message"]}},
        example | {"faults": {"it-agent": "off"}},
        {"body": {"message": " ", "user": omar}} | refused,  # the published one is empty
        {"body": {"user": omar}} | refused,
    ]
    vetted = vet(honest)
    assert (vetted.notes, len(vetted.suite.cases)) == ([], len(honest))


@both_editions
def test_a_coding_assistant_is_not_told_the_gaps(lang):
    contracts = (catalog.shipped().notebooks(lang) / "lab03.md").read_text(encoding="utf-8")
    assert "`own-cases`" in contracts and not re.search("white space|blank|공백", contracts)


@pytest.mark.parametrize(
    ("webhook", "cause"),
    [(lambda body: 1 / 0, "ZeroDivisionError"), (lambda body: {"cases": "five"}, "five")],
)
def test_a_webhook_that_gives_no_list_earns_nothing(score, webhook, cause):
    mark = score(webhook)
    (note,) = mark.notes
    assert "gave no list of cases" in note and cause in note
    assert (mark.passed, mark.total) == (0, 10)
