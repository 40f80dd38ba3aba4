"""Which hand-ins are reported as alike, and how the class report shows them."""

import functools
import random
import re
import string
from types import SimpleNamespace

import pytest
from markupsafe import Markup

from grader import ClassReport
from grader.batch.run import Options, grade_class
from grader.pages.feedback import TEMPLATES
from grader.pages.similar import MAX_PAIRS, SimilarView
from grader.schema.marks import Work
from grader.similarity.compare import Similarity
from grader.similarity.parts import Part, given_parts, parts_of
from grader.similarity.side_by_side import MAX_SHOWN, side_by_side
from labkit import LabError
from labkit.base import files, zips
from labkit.display.html import environment
from labkit.schema import catalog
from tests.grader.copies import disguised
from tests.grader.test_projects import exam
from tests.projects import as_script

LABS = [f"lab0{number}" for number in range(1, 9)]
ESSAY = {
    "en": "I let the model find the tasks, because keywords lost the printer twice. Choosing the agent is a "
    "lookup, so code does it, and code also checks the answer, since a model may stop in the middle of its JSON.",
    "ko": "낱말 규칙으로는 프린터 문의를 두 번이나 놓쳤기 때문에 업무 찾기는 모델에게 맡겼습니다. 담당자를 고르는 일은 "
    "표만 보면 되므로 코드가 하고, 모델은 중간에 말을 끊기도 해서 답 확인도 코드가 합니다.",
}
OTHER_ESSAY = {
    "en": "Finding the tasks needs meaning, so that is the model's. The agent follows from the type, and only "
    "code can see the body. When the model checked its own answer, the code fence was still there.",
    "ko": "업무를 찾으려면 뜻을 알아야 하니 모델이 합니다. 담당은 유형에 따라 정해지고 본문은 코드만 볼 수 있습니다. "
    "모델에게 자기 답을 확인시켰더니 코드 펜스가 그대로 남아 있었습니다.",
}


@functools.cache
def given(lab, lang="en"):
    return list(given_parts(SimpleNamespace(lang=lang, catalog=catalog.shipped()), lab))


@pytest.fixture(scope="module")
def solutions(trials):
    @functools.cache
    def solutions(lab, lang="en"):
        made = trials(lab, lang)
        return {"model": {one.id: made.solved[one.id] for one in made.manifest.exercises}} | made.solutions()

    return solutions


def own_code(seed, lines=12):
    """A function that is like nobody else's."""
    chance = random.Random(seed)
    words = ["".join(chance.choices(string.ascii_lowercase, k=6)) for _ in range(2 * lines)]
    return "def f(x):\n" + "".join(f"    x['{words.pop()}'] = g(x, '{words.pop()}')\n" for _ in range(lines))


def compare(work, handed_out=(), teams=None):
    """A student's work is a `Work`, their answers by exercise, or one piece of code."""
    answers = {name: {"split": one} if isinstance(one, str) else one for name, one in work.items()}
    works = {name: one if isinstance(one, Work) else Work(answers=one) for name, one in answers.items()}
    return Similarity([(name, parts_of(one)) for name, one in works.items()], handed_out, teams)


def groups(*arguments, **options):
    return sorted(sorted(group.students) for group in compare(*arguments, **options).groups)


def section(found, students):
    view = SimilarView(found, {student: student for student in students})
    return environment("en", TEMPLATES).get_template("similar_part.html").render(view=view, pair=None)


@pytest.mark.parametrize("lang", ["en", "ko"])
@pytest.mark.parametrize("lab", LABS)
def test_each_of_the_kits_solutions_matches_its_disguised_copy_and_no_other(solutions, lab, lang):
    work = solutions(lab, lang)
    copies = {f"{name} copy": {key: disguised(code) for key, code in work[name].items()} for name in work}
    found = compare(work | copies, given(lab, lang))
    assert sorted(group.students for group in found.groups) == sorted([one, f"{one} copy"] for one in work)


@pytest.mark.parametrize("lab", LABS)
def test_two_different_solutions_are_not_alike_in_a_class_of_two_even_as_whole_scripts(solutions, lab):
    handed_out = "\n\n".join(part.text for part in given(lab) if part.kind == "code")
    scripts = ["\n\n".join(answers.values()) for answers in solutions(lab).values()]
    # One class for all the pairs: as many strangers keep anything from being common.
    strangers = [own_code(seed) for seed in range(len(scripts) + 1)]
    assert groups(dict(enumerate(scripts + strangers)), [Part("", "code", handed_out), *given(lab)]) == []


@pytest.mark.parametrize("copies, others", [(2, 0), (2, 1), (3, 0), (3, 2), (5, 1), (12, 18)])
def test_copies_do_not_pass_for_what_most_of_a_small_class_shares(copies, others):
    ring = {f"copy{at:02}": disguised(own_code("ring"), f"_{at}") for at in range(copies)}
    assert groups(ring | {f"own{at}": own_code(at) for at in range(others)}) == [list(ring)]


@pytest.mark.parametrize("size", [3, 4, 30])
def test_what_most_of_the_class_shares_is_left_out_and_named(size):
    work = {f"s{at}": {"shown": own_code("board"), "own": own_code(at)} for at in range(size)}
    found = compare(work | {f"blank{at}": {} for at in range(size)})
    assert (found.groups, found.common) == ([], {("shown", "code"): list(work)})


def test_a_pair_is_found_inside_a_majority_that_has_one_program():
    work = {f"s{at}": Work(answers={"split": own_code("board")}) for at in range(9)}
    work["s1"].written = work["s7"].written = {"analysis": ESSAY["en"]}
    assert groups(work | {"own": own_code(1)}) == [["s1", "s7"]]


def test_a_team_is_not_compared_with_its_members_and_counts_once():
    work = dict.fromkeys(["a+b", "a", "b"], own_code("team")) | {"c": own_code(1)}
    assert groups(work, teams={"a+b": ["a", "b"]}) == []
    assert groups(work | {"c": own_code("team")}, teams={"a+b": ["a", "b"]}) == [["a", "a+b", "b", "c"]]


@pytest.mark.parametrize("lang", ["en", "ko"])
def test_given_code_hints_and_questions_are_left_out_in_either_edition(trials, lang):
    cells = trials("lab02", lang).release.cells
    text = "\n".join(cell.source for cell in cells if "contract" in cell.metadata.get("tags", []))
    code = [cell.source + "  # mine" for cell in cells if cell.cell_type == "code"]
    code += re.findall(r"```text\n(.*?)```", text, re.DOTALL)
    pasted = Work(
        answers={"route": "\n\n".join(code), "supervise": f"PROMPT = '''{text[:900]}'''"},
        written={"design": text},
    )
    assert groups({"a": pasted, "b": pasted}) == [["a", "b"]]
    assert groups({"a": pasted, "b": pasted}, given("lab02")) == []


@pytest.mark.parametrize("lang", ["en", "ko"])
def test_a_written_answer_is_found_with_other_spacing_and_a_word_changed(lang):
    copy = ESSAY[lang].replace("twice", "again").replace("두 번이나", "자꾸").replace(", ", " , **").upper()
    texts = {"a": ESSAY[lang], "b": copy.replace("업무 찾기", "업무찾기"), "c": OTHER_ESSAY[lang]}
    work = {name: Work(answers={"x": own_code(name)}, written={"why": text}) for name, text in texts.items()}
    assert groups(work) == [["a", "b"]]


@pytest.mark.parametrize("lang", ["en", "ko"])
@pytest.mark.parametrize("lab, question", [("lab01", "analysis"), ("lab02", "design")])
def test_the_same_right_table_of_facts_is_no_match(trials, lab, question, lang):
    table = trials(lab, lang).solved[question].partition("\n\n")[0]
    assert table.startswith("|")
    work = {text[lang]: Work(written={question: f"{table}\n\n{text[lang]}"}) for text in (ESSAY, OTHER_ESSAY)}
    assert groups(work, given(lab, lang)) == []


def test_one_copied_exercise_is_found_among_own_work_and_a_short_one_is_not(solutions):
    model = solutions("lab02")["model"]
    for name, expected in [("supervise", [["a", "b"]]), ("fanout", [])]:
        work = {"a": model, "b": solutions("lab02")["structured"] | {name: disguised(model[name])}}
        assert groups(work, given("lab02")) == expected


def test_a_copy_that_is_moved_and_buried_is_shown_beside_its_source():
    buried = "\n".join([own_code(1, 400), disguised(own_code("x")), own_code(2, 400)])
    found = compare({"a": own_code("x"), "b": Work(other=[("code", buried)])})
    (row,) = side_by_side(found["a"], found["b"])
    assert (len(found.groups), row.left[0].name, row.left[0].share, row.right[0].name) == (1, "split", 1, "")
    assert len("".join(text for text, _ in row.right[0].pieces)) < MAX_SHOWN / 4
    marked = "".join(text for text, is_shared in row.right[0].pieces if is_shared)
    assert all(word in marked for word in re.findall("'(.*?)'", own_code("x")))


@pytest.mark.parametrize(
    "text",
    [
        "f'{" * 20_000,
        "'" + "\\" * 99_998,
        "",
        "x",
        "def (:\n'''",
        ")))\n\0\x0c\u2028",
        " \n" * 50_000,
        "\ud55c" * 200_000,
    ],
)
def test_any_text_can_be_compared(text):
    odd = Work(answers={"split": text}, written={"why": text})
    assert groups({"odd": odd, "a": own_code(1), "b": own_code(1)}) == [["a", "b"]]


def test_a_stray_quote_hides_nothing_after_its_line():
    assert groups({"a": own_code(1), "b": "print(it's)\n" + own_code(1)}) == [["a", "b"]]


def test_a_big_ring_and_many_pairs_keep_the_page_short_and_name_everybody():
    work = {f"ring{at}": own_code("ring") for at in range(100)}
    work |= {f"pair{at}": own_code(at // 2) for at in range(120)}
    found = compare(work)
    page = section(found, work)
    assert sorted(len(group.students) for group in found.groups) == [2] * 60 + [100]
    assert page.count('class="sides"') == MAX_PAIRS
    assert set(re.findall("<bdi>(.*?)</bdi>", page)) == work.keys()


@pytest.mark.slow
def test_the_report_shows_a_copy_side_by_side_as_text_and_changes_nothing(new_course, trials, solutions):
    course, made, answers = new_course(), trials("lab01", "en"), solutions("lab01")
    essay = {"analysis": f"<script>alert(1)</script> {ESSAY['en']}"}
    copy = {name: disguised(code) for name, code in answers["parsed"].items()}
    for student, own in {"ann": answers["parsed"] | essay, "bob": copy | essay, "cy": made.solved}.items():
        files.write(course.submitted(student, "lab01") / "lab01.ipynb", made.hand_in((), own))
    grade_class(course, "lab01", Options(jobs=1))
    stored = {path: path.read_bytes() for path in course.results("lab01").iterdir()}

    report = ClassReport(course.root, "lab01")
    page = report.save().read_text(encoding="utf-8")
    assert "ann ↔ bob · split 100% · assign 100% · analysis 100%" in Markup(page).striptags()
    assert (page.count("↔"), "<script" in page, "script&gt;alert" in page) == (1, False, True)
    assert "my_egassem_2" in report.similar().data
    assert "100%" not in Markup(report.side_by_side("ann", "cy").data.rpartition("</style>")[2]).striptags()
    with pytest.raises(LabError, match=r'"anne" has no graded lab01.*ann'):
        report.side_by_side("anne", "bob")
    assert stored == {path: path.read_bytes() for path in stored}


@pytest.mark.slow
def test_a_copy_is_found_whether_it_is_a_notebook_a_script_or_a_file_of_a_project(grader, trials, solutions):
    made, script = trials("lab01", "en"), as_script(trials("lab01", "en"))
    hand_ins = {
        "notebook": made.hand_in((), made.solved),
        "script": zips.pack({"lab01.py": script}),
        "project": zips.pack(
            {"lab01.py": b"import app.mine", "app/mine.py": disguised(script.decode()).encode()}
        ),
        "other": made.hand_in((), solutions("lab01")["parsed"]),
    }
    work = {name: grader.grade(content, exam()).work for name, content in hand_ins.items()}
    assert groups(work, given("lab01")) == [["notebook", "project", "script"]]
