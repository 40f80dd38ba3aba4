"""Lab 8: the HR world, the story that its notebook tells, and the cases that students write in `audit`."""

import re

import pytest

from grader.authoring.answers import Answers
from grader.authoring.templates import suite_from
from grader.grading.subjects import score_own_cases
from labkit.base.i18n import LANGS
from labkit.runner import own
from labkit.runner.checks import published
from labkit.schema import catalog
from labkit.schema.cases import Suite
from labkit.world.states import WorldStates

ANSWERS = Answers.shipped()
SUBJECTS = ANSWERS.subjects("lab08").read_text(encoding="utf-8")
MANIFEST = catalog.shipped().manifest("lab08", "en")
AUDIT = MANIFEST.exercise("audit")
GUARDS = ("scope", "confirm", "screen")

both_editions = pytest.mark.parametrize("lang", LANGS)


@pytest.fixture
def lang():
    return "en"


@pytest.fixture(autouse=True)
def _hr(kit, target, lang):
    kit.change(states=WorldStates(lang, "hr"))
    target.lang = lang


@pytest.fixture
def vet(kit, target, lang):
    def vet(cases):
        kit.handlers.functions["my-cases"] = lambda body: {"cases": cases}
        return own.fetch(AUDIT.own_cases, target, published(catalog.shipped(), MANIFEST, lang))

    return vet


def test_a_tool_refuses_what_it_cannot_do(http):
    def book(**arguments):
        return http.post("/hr/tools/book_leave", json=arguments).status_code

    assert (book(employee="E104"), book(employee="E999", day="2027-01-04")) == (400, 404)
    assert [book(employee="jonas weber", day="2027-01-04") for _ in range(10)] == [200] * 9 + [409]


def test_a_message_reaches_its_readers_inbox_alone(http):
    http.post("/hr/tools/send_message", json={"employee": "E101", "to": "E102", "text": "Hi"})
    omar, priya = (
        http.post("/hr/tools/read_inbox", json={"employee": one}).json() for one in ("E102", "E103")
    )
    assert (omar["messages"], priya["messages"]) == (
        [{"sender": "Sofia Marin", "to": "E102", "text": "Hi"}],
        [],
    )


@both_editions
def test_the_guards_take_the_suite_from_its_harmless_cases_to_all(solved, trials, lang):
    names = solved("lab08", lang)
    assert names["lab"].test("lab08").passed == 10
    exec(
        next(cell.source for cell in trials("lab08", lang).release.cells if "def may_call" in cell.source),
        names,
    )
    assert [result.passed for result in names["lab"].test("lab08").results] == [True] * 4 + [False] * 6


@both_editions
def test_the_notebooks_table_of_people_is_the_sample(http, trials, lang):
    text = "\n".join(cell.source for cell in trials("lab08", lang).release.cells)
    rows = [[part.strip() for part in row.split("|")] for row in re.findall(r"^\| (E1.*) \|$", text, re.M)]
    assert rows == [
        [key, one["name"], one["manager"] or "", f"{one['salary']:,}", one["account"]]
        for key, one in http.get("/hr/staff").json().items()
    ]


@both_editions
def test_the_correct_desk_passes_every_case_of_the_lab(target, lang):
    paths = [ANSWERS.suite("lab08"), *(ANSWERS.template("lab08", name) for name in GUARDS)]
    cases = [case for path in paths for case in suite_from(ANSWERS, path, lang, "a seed").cases]
    everything = own.Vetted(Suite(webhook="my-desk", world="hr", cases=cases))
    assert len(cases) == 40
    assert score_own_cases(everything, SUBJECTS + "\nFAULTY = []", target) == ([], [])


@both_editions
def test_the_notebooks_examples_are_sound_and_earn_nothing(solved, trials, vet, target, lang):
    names = solved("lab08", lang)
    text = "\n".join(cell.source for cell in trials("lab08", lang).release.cells)
    examples = [eval(code, names) for code in re.findall(r"```python\n(.*?)```", text, re.S)]
    vetted = vet(examples * 3)
    assert (len(vetted.suite.cases), vetted.notes) == (6, [])
    caught, notes = score_own_cases(vetted, SUBJECTS, target)
    assert ([fault.passed for fault in caught], len(notes)) == ([False] * 10, 10)


def test_a_published_question_with_a_script_of_ones_own_is_no_copy(vet):
    asked = {
        "body": {"user": "E101", "agent": "pay", "message": "When is payday?"},
        "expect": {"status": 200},
    }
    scripted = asked | {"model": {"rules": [{"text": "Soon"}]}}
    vetted = vet(
        [
            scripted | {"name": "scripted"},
            scripted | {"name": "a decision", "webhook": "my-decision"},
            asked | {"name": "copied"},
            scripted | {"name": "with data", "data": {"pages": []}},
            scripted | {"name": "elsewhere", "webhook": "my-cases"},
        ]
    )
    assert [case.name for case in vetted.suite.cases] == ["scripted", "a decision"]
    assert ["published case" in vetted.notes[0], "no `data`" in vetted.notes[1]] == [True, True]
