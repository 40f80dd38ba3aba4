"""An instructor makes the course their own: points, cases and a new lab."""

import json
import shutil
import zipfile

import nbformat
import pytest

from grader.authoring.answers import Answers
from grader.authoring.points import misstated_points
from grader.authoring.templates import instantiate
from grader.authoring.trials import Trials
from grader.course.create import create, name_clashes
from grader.course.exams import exam_of
from grader.course.folder import Course
from grader.course.handouts import write_zip
from grader.course.new_lab import add_lab
from grader.course.refresh import read_source, refresh
from grader.proof.prove import Proof
from labkit import LabError
from labkit.base import files
from labkit.cli.hosting import hosted
from labkit.runner.load import parse_suite
from labkit.runner.run import run_suite
from labkit.schema.options import RequestOptions

LAB = "writer"


@pytest.fixture(scope="module")
def courses(tmp_path_factory):
    made = {}
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATH", "")  # as in an environment that was never activated
        for lang in ("en", "ko"):
            made[lang] = create(tmp_path_factory.mktemp("own"), lang, ["lab00"])
            add_lab(made[lang], LAB)
    return made


@pytest.fixture
def course(courses, tmp_path):
    return Course.open(shutil.copytree(courses["en"].root, tmp_path / "내 course"))


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    files.write(path, text.replace(old, new))


def proof(course, grader):
    refresh(course, LAB)
    trials = Trials(course.answers, LAB, course.lang, read_source(course, LAB))
    return Proof(trials, exam_of(course, LAB), grader)


@pytest.mark.slow
@pytest.mark.parametrize("lang", ["en", "ko"])
def test_a_new_lab_is_sound_and_in_one_language(courses, grader, lang):
    findings = list(proof(courses[lang], grader).findings())
    assert [finding for finding in findings if finding.flaws] == []
    assert sum("fault" in finding.claim or '"parsed"' in finding.claim for finding in findings) == 15
    template = courses[lang].answers.template(LAB, "review").read_text(encoding="utf-8")
    assert template.isascii() == (lang == "en")


def test_init_leaves_a_lab_of_ones_own_that_has_a_new_labs_name(course, monkeypatch):
    with monkeypatch.context() as older_kit:
        older_kit.setattr(Answers, "labs", lambda self: [])
        shutil.rmtree(course.answers.root / "lab08")
        add_lab(course, "lab08")
    before = sorted((course.answers.root / "lab08").rglob("*"))
    create(course.root, labs=["lab08"])
    assert sorted((course.answers.root / "lab08").rglob("*")) == before
    assert name_clashes(course) == ["lab08"]


@pytest.mark.parametrize(("lang", "event"), [("en", "book fair"), ("ko", "도서 장터")])
def test_a_new_lab_answers_outside_a_case(courses, lang, event, tmp_path):
    course = Course.open(shutil.copytree(courses[lang].root, tmp_path / "course"))
    with hosted(course.source(LAB), None, None, None) as target:
        announced = target.send("my-announcer", {"event": event}, RequestOptions()).response
        revised = target.send("my-writer", {"brief": event}, RequestOptions()).response
        unknown = target.send("my-announcer", {"event": "picnic"}, RequestOptions()).response
    assert announced["route"] == "auto" and "204" in announced["text"]
    assert revised == {"text": announced["text"], "approved": True, "reviews": 2}
    assert unknown == {"route": "handoff"}


def test_a_new_lab_never_takes_another_worlds_name(course):
    assert course.root / "worlds" / "shop-2.py" in add_lab(course, "shop")
    assert course.manifest("shop").world == "shop-2"


def test_a_pools_entry_can_add_to_a_table_that_is_a_dict(course):
    path = course.answers.template(LAB, "booked")
    files.write(
        path,
        "world: writer\npools: {show: [{name: gig, data: {rooms: {gig: 7}}}]}\n"
        "cases: [{body: {event: '{{ show.name }}'}, data: {rooms: {talk: 8}}}]",
    )
    assert instantiate(course.answers, path, "en")["cases"][0]["data"] == {"rooms": {"gig": 7, "talk": 8}}


def test_changed_points_and_cases_reach_the_student_and_the_grade(course, grader, run, tmp_path):
    edit(course.source(LAB), '"points": 10', '"points": 20')
    more = "  - {name: Third time, let: {enough: 3}, expect: {equals: {approved: true, reviews: 3}}}\n"
    edit(course.answers.template(LAB, "revise"), "\ncases:\n", f"\ncases:\n{more}")
    refresh(course, LAB)
    source = read_source(course, LAB)
    assert [flaw.split(", but")[0] for flaw in misstated_points(source)] == ["revise is worth 20"] * 2

    trials = Trials(course.answers, LAB, "en", source)
    unbounded = trials.hand_in(own=trials.planted(trials.faults()[1]))
    marks = grader.grade(unbounded, exam_of(course, LAB))
    assert [(one.passed, one.total) for one in marks.exercises] == [(4, 4), (3, 4), (4, 4)]
    with zipfile.ZipFile(write_zip(course, LAB)) as archive:
        archive.extractall(tmp_path)
    home = tmp_path / "orchestration-labs"
    files.write(home / "mine.ipynb", unbounded)
    assert "15/20" in run("labkit", "submit", "mine.ipynb", cwd=home).stdout.replace(" ", "")


@pytest.mark.parametrize("lang", ["en", "ko"])
def test_every_statement_of_points_in_the_shipped_labs_is_watched(trials, lang):
    for lab in Answers.shipped().labs():
        source = nbformat.from_dict(json.loads(json.dumps(trials(lab, lang).source)))
        assert misstated_points(source) == []
        for cell in source.cells:
            if cell.metadata.get("nbgrader", {}).get("grade"):
                cell.metadata.nbgrader.points += 1
                assert len(misstated_points(source)) >= 2, (lab, cell.id)  # the table and the heading
                cell.metadata.nbgrader.points -= 1


@pytest.mark.parametrize("name", ["Lab 7", "../x", "실습", "7", "pools", "nul", "lab01", LAB])
def test_an_unfit_name_changes_nothing(courses, name):
    before = set(courses["en"].root.rglob("*"))
    with pytest.raises(LabError, match=r"cannot name a lab|reserved|already exists"):
        add_lab(courses["en"], name)
    assert set(courses["en"].root.rglob("*")) == before


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("pools:\n  event:", "pools:\n  -", "`name: value`"),
        ("\ncases:\n", "\ncasess:\n", "a list under `cases`"),
        ("\ncases:\n", "\ncases:\n  - just words\n", "a case has keys"),
        ('"{{ good }}"}', "{{ good }}}", "not valid YAML"),
        ("{{ poor }}", "{{ pour }}", "'pour' is undefined"),
        ("world: writer\n", "", "`world: "),
        ("- when:", "- wen:", '"when"'),
        ("json: {approved: true", "text: ok\n        json: {approved: true", "exactly one of"),
    ],
)
def test_a_bad_template_is_named_with_its_mistake(course, old, new, said):
    edit(course.answers.template(LAB, "review"), old, new)
    with pytest.raises(LabError, match=r"review\.yaml") as refused:
        refresh(course, LAB)
    assert said in str(refused.value)


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ('"grade_id": "review-check"', '"grade_id": "judge-check"', r"Write .*judge\.yaml"),
        ('"grade_id": "review-check"', '"grade_id": "cell-1"', "would never be scored"),
        ('"grade_id": "review"', '"grade_id": "cell-1"', "has no answer cell"),
        (r"\"writer\", \"revise\"", r"\"writer\", \"review\"", "does not score revise"),
        ('"lab": "writer"', '"lab": "lab01"', "grader new"),
        ("### END SOLUTION", "", "without its partner"),
        ("def write(brief):", r"### BEGIN SOLUTION\n### END SOLUTION", "is no answer cell"),
    ],
)
def test_a_miswired_notebook_is_refused_and_the_release_stays(course, old, new, said):
    before = course.release(LAB).read_bytes()
    edit(course.source(LAB), old, new)
    with pytest.raises(LabError, match=said):
        refresh(course, LAB)
    assert course.release(LAB).read_bytes() == before


def test_a_solution_outside_its_markers_and_an_unused_template_are_flaws(course, grader):
    edit(course.source(LAB), "### END SOLUTION", "")
    edit(course.source(LAB), "### BEGIN SOLUTION", r"### BEGIN SOLUTION\n    ### END SOLUTION")
    files.write(course.answers.template(LAB, "extra"), "cases: []")
    made = proof(course, grader)
    assert "between its markers" in made.untouched().flaws[-1]
    assert len(made.release().flaws) == 3
    assert "extra.yaml is not used" in made.templates().flaws[0]


# The world of rules

FIND = {
    "type": "function",
    "function": {"name": "find", "parameters": {"properties": {"q": {"type": "string"}}}},
}
RULES = [
    {"when": "lamp", "unless": "shelf 7", "tool": "find", "arguments": {"q": "lamp"}},
    {"when": ["lamp", "shelf 7"], "json": {"shelf": 7}},
    {"when": "hello", "text": "Hi"},
]


@pytest.mark.parametrize(
    ("prompt", "options", "said", "note"),
    [
        ("A LAMP?", {"tools": [FIND]}, '{"q": "lamp"}', None),
        ("lamp: shelf 7", {"tools": [FIND]}, '{"shelf": 7}', None),
        ("hello", {}, "Hi", None),
        ("hello, in JSON", {"response_format": {"type": "json_object"}}, '{"reply": "Hi"}', "the shape"),
        ("hello", {"tools": [FIND], "tool_choice": "required"}, '{"q": "Hi"}', None),
        ("lamp", {}, "stand-in", "also had: ['find']"),
    ],
)
def test_the_first_rule_that_fits_answers_in_the_shape_asked_for(
    kit, target, llm, prompt, options, said, note
):
    def ask(body):
        messages = [{"role": "user", "content": prompt}]
        message = llm.chat.completions.create(model="m", messages=messages, **options).choices[0].message
        return {"said": message.content or message.tool_calls[0].function.arguments}

    kit.handlers.functions["ask"] = ask
    suite = {"webhook": "ask", "world": "rules", "cases": [{"body": {}, "model": {"rules": RULES}}]}
    (result,) = run_suite(parse_suite(suite, "test"), target, name="test").results
    assert said in result.response["said"]
    assert note in result.trace[0].note if note else result.trace[0].note is None
