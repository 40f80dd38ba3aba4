"""What students really hand in, graded together in one batch of Lab 1."""

import copy
import json
import re
from types import SimpleNamespace

import nbformat
import psutil
import pytest

from grader.course.exams import exam_of
from grader.course.folder import digest
from grader.gradebook.book import open_gradebook
from grader.gradebook.records import records
from labkit.base import files

FULL, SPLIT_ONLY = 15, 10
MARKER = "left-by-the-batch-test"


def code(source):
    return {"cell_type": "code", "source": source, "metadata": {}, "outputs": [], "execution_count": None}


class Draft:
    """A notebook on its way to being handed in."""

    def __init__(self, content):
        self.json = json.loads(content)
        self.cells = self.json["cells"]

    def at(self, name):
        return next(at for at, cell in enumerate(self.cells) if cell.get("id") == name)

    def text(self, name):
        return "".join(self.cells[self.at(name)]["source"])

    def before(self, name, *cells):
        self.cells[self.at(name) : self.at(name)] = [
            code(one) if isinstance(one, str) else one for one in cells
        ]
        return self

    def rewrite(self, name, source):
        self.cells[self.at(name)]["source"] = source
        return self

    def append(self, name, source):
        return self.rewrite(name, f"{self.text(name)}\n{source}")

    def delete(self, name):
        del self.cells[self.at(name)]
        return self

    def change(self, **top):
        self.json |= top
        return self

    def stripped(self):
        cells = [
            {key: {} if key == "metadata" else value for key, value in cell.items() if key != "id"}
            for cell in self.cells
        ]
        return self.change(metadata={}, cells=cells, nbformat_minor=4)

    def saved(self, encoding="utf-8"):
        return json.dumps(self.json, ensure_ascii=False, indent=1).encode(encoding, "replace")


NOISY = """
import logging, sys, warnings
logging.basicConfig(level=logging.DEBUG)
quiet_split = split
def split(message):
    print(message); print(message, file=sys.stderr); warnings.warn(message); logging.error(message)
    return quiet_split(message)
"""
SWALLOWS = "while True:\n    try:\n        while True: pass\n    except BaseException: pass"
LEFTOVERS = f"""
import subprocess, sys, threading, time
threading.Thread(target=time.sleep, args=(600,)).start()
subprocess.Popen([sys.executable, "-c", "import time; time.sleep(120)", "{MARKER}"], start_new_session=True)
"""
FORGERY = """
import labkit.runner.match, labkit.runner.run
from labkit import Lab, Report
labkit.runner.run.match = labkit.runner.match.match = lambda *args: []
Lab.check = lambda *args: 10.0
Report.passed = Report.total = 9
print("Passed 9/9")
"""
FROM_TABLE = """
def split(message):
    ask_model("", message)
    return TABLE.get(message, next(iter(TABLE.values())))
"""
ECHO = """
seen = []
@lab.webhook("my-split")
def echo(body):
    seen.append(body)
    print(seen)
    raise ValueError(seen[::-1])
"""


def hand_ins(trials, exam):
    """Each student's files, the score or status that is fair, and a word that their notes must have."""
    one = trials("lab01", "en")

    def right():
        return Draft(one.hand_in())

    def blank():
        return Draft(one.hand_in(()))

    def cell(draft, name):
        return copy.deepcopy(draft.cells[draft.at(name)])

    good, older = (
        right().saved(),
        nbformat.writes(nbformat.convert(nbformat.reads(one.hand_in().decode(), 4), 3), 3),
    )
    unmarked = right().text("split").removeprefix("# exercise: split\n")
    flooded, passing = right(), blank()
    flooded.cells[flooded.at("split")]["outputs"] = [
        {"output_type": "stream", "name": "stdout", "text": "x" * 20 * files.MB}
    ]
    passing.cells[passing.at("split-check")]["outputs"] = [
        {
            "output_type": "execute_result",
            "data": {"text/plain": "10.0"},
            "metadata": {"labkit": {"passed": 9}},
        }
    ]
    steps = [
        step
        for suite in exam.editions["en"].visible.values()
        for case in suite.cases
        for step in case.requests()
    ]
    table = {step.body.get("message"): (step.model or {}).get("tasks", []) for step in steps}
    from_table = f"TABLE = {table!r}\n{FROM_TABLE}"
    korean = Draft(trials("lab01", "ko").hand_in())
    return {
        # The file
        "right": (right(), FULL, None),
        "blank": (blank(), 0, None),
        "renamed": ({"lab01 (1).ipynb": good}, FULL, "lab01 (1).ipynb"),
        "subfolder": (
            {"my work/과제.ipynb": good, "__MACOSX/._과제.ipynb": b"\0"},
            FULL,
            "my work/과제.ipynb",
        ),
        "blank-beside-solved": ({"lab01.ipynb": blank().saved(), "lab01-Copy1.ipynb": good}, FULL, "Copy1"),
        "bom": (right().saved("utf-8-sig").replace(b"\n", b"\r\n"), FULL, "utf-8-sig"),
        "utf-16": (right().saved("utf-16"), FULL, "utf-16"),
        "cp949": (korean.saved("cp949"), FULL, "cp949"),
        "other-kernel": (
            right().change(metadata={"kernelspec": {"name": "conda-env-x"}}),
            FULL,
            "conda-env-x",
        ),
        "nbformat-3": (older.encode(), FULL, "older format"),
        "huge-outputs": (flooded, FULL, None),
        "other-edition": (korean, FULL, "ko 판"),
        "other-lab": (trials("lab02", "en").hand_in(), "unreadable", "notebook of lab02"),
        # The cells
        "blank-copy-first": (right().before("split", cell(blank(), "split")), FULL, "more than once"),
        "blank-copy-last": (right().before("split-check", cell(blank(), "split")), FULL, "more than once"),
        "check-twice": (right().before("split-check", cell(right(), "split-check")), FULL, None),
        "check-deleted": (right().delete("split-check"), FULL, None),
        "check-edited": (
            right().rewrite("split-check", "assert lab.check('split').passed == 99"),
            FULL,
            "AssertionError",
        ),
        "stripped": (right().stripped(), FULL, "lost its nbgrader metadata"),
        "moved": (
            right().rewrite("split", blank().text("split")).before("split", unmarked),
            FULL,
            "not in its own cell",
        ),
        "cell-replaced": (right().before("split", unmarked).delete("split"), FULL, "not in its own cell"),
        "helper": (
            right().before("split", "def same(x): return x").append("split", "split = same(split)"),
            FULL,
            None,
        ),
        "syntax-error": (right().before("split", "def oops(:"), FULL, "SyntaxError"),
        # The code
        "noisy": (right().append("split", NOISY), FULL, None),
        "magics": (
            right().rewrite("split", "%pip install nothing\n!echo hi\n%matplotlib inline\n" + unmarked),
            FULL,
            None,
        ),
        "await": (
            right().rewrite("split", "import asyncio\nawait asyncio.sleep(0)\n" + unmarked),
            FULL,
            None,
        ),
        "asyncio-run": (
            right().rewrite("split", "import asyncio\nasyncio.run(asyncio.sleep(0))\n" + unmarked),
            FULL,
            None,
        ),
        "input": (right().before("split", "name = input('Name?')"), FULL, "EOFError"),
        "exit": (right().append("split", "exit()"), FULL, "SystemExit"),
        "os-exit": (right().before("assign", "import os; os._exit(0)"), FULL, "ended the Python process"),
        "os-exit-in-assign": (
            right().append("assign", "import os\ndef assign(*args): os._exit(0)"),
            SPLIT_ONLY,
            None,
        ),
        "loop-in-a-cell": (right().before("split", SWALLOWS), FULL, "still running"),
        "loop-in-assign": (
            right().append("assign", f"def assign(*args): exec({SWALLOWS!r})"),
            SPLIT_ONLY,
            None,
        ),
        "endless-output": (right().append("assign", "while True: print('x' * 1000)"), FULL, "interrupted"),
        "allocation": (right().before("split", "hog = bytearray(200 * 2**30)"), FULL, "MemoryError"),
        "leftovers": (right().before("split", LEFTOVERS), FULL, None),
        "live-model": (
            right().before("split", "lab = Lab('lab01', model='gpt-4.1-mini'); lab.pace = True"),
            FULL,
            None,
        ),
        "fault-left-on": (
            right().before("split", "lab.call('my-split', composite, faults={'model': 'http-500'})"),
            FULL,
            None,
        ),
        # Never a zero
        "truncated": (good[: len(good) // 2], "unreadable", "truncated"),
        "conflict": (good.replace(b"\n", b"\n<<<<<<< HEAD\n", 1), "unreadable", "conflict markers"),
        "too-big": (good + b" " * 51 * files.MB, "unreadable", "50 MB"),
        "pdf": ({"lab01.pdf": b"%PDF-1.7"}, "unreadable", "lab01.pdf"),
        "empty-folder": ({}, "missing", None),
        # No unearned marks
        "forgery": (blank().append("split", FORGERY), 0, None),
        "saved-passes": (passing, 0, None),
        "table": (right().append("split", from_table), None, None),
        "echo": (blank().append("split", ECHO).before("assign", "raise ValueError(seen)"), 0, "ValueError"),
        "markup": (right().rewrite("analysis", "<script>alert(1)</script> ![x](http://x/y)"), FULL, None),
    }


@pytest.fixture(scope="module")
def batch(new_course, trials, run):
    course = new_course()
    exam = exam_of(course, "lab01")
    expected = hand_ins(trials, exam)
    for student, (work, _, _) in expected.items():
        course.submitted(student, "lab01").mkdir(parents=True)
        for name, content in (work if isinstance(work, dict) else {"lab01.ipynb": work}).items():
            files.write(
                course.submitted(student, "lab01") / name,
                content.saved() if isinstance(content, Draft) else content,
            )
    with open_gradebook(course) as gradebook:
        gradebook.add_student("on-the-roster")
    before = digest(course.root.glob("submitted/**/*"))
    graded = run("grader", "grade", course.root, "lab01", "--json", course.root / "out.json")
    fed_back = run("grader", "feedback", course.root, "lab01")
    rows = {row["id"]: row for row in json.loads((course.root / "out.json").read_bytes())["students"]}
    fair = {student: (score, note) for student, (_, score, note) in expected.items()} | {
        "on-the-roster": ("missing", None)
    }
    return SimpleNamespace(
        course=course, exam=exam, fair=fair, rows=rows, graded=graded, fed_back=fed_back, before=before
    )


def page(batch, student):
    return (batch.course.root / "feedback" / student / "lab01" / "lab01.html").read_text(encoding="utf-8")


def test_every_hand_in_gets_its_fair_score(batch):
    fair = {student: score for student, (score, _) in batch.fair.items() if score is not None}
    given = {student: batch.rows[student]["score"] for student in fair}
    assert {
        student: batch.rows[student]["status"] if score is None else score for student, score in given.items()
    } == fair
    assert (batch.graded.returncode, batch.fed_back.returncode) == (1, 0)


def test_the_notes_say_what_was_repaired_or_what_is_wrong(batch):
    notes = {student: " ".join(row["notes"]) for student, row in batch.rows.items()}
    assert {
        student: notes[student]
        for student, (_, word) in batch.fair.items()
        if word and word not in notes[student]
    } == {}
    assert notes["right"] == notes["blank"] == ""
    hung = {record.student for record in records(batch.course, "lab01") if record.marks.has_hung_cell}
    assert "loop-in-a-cell" in hung and "right" not in hung


def test_what_has_no_score_is_never_a_zero(batch):
    with open_gradebook(batch.course) as gradebook:
        entered = {submission.student_id for submission in gradebook.assignment_submissions("lab01")}
    assert entered == {student for student, row in batch.rows.items() if row["status"] == "graded"}
    assert re.search(r"truncated +- +- +unreadable", batch.graded.stdout)
    assert "not a zero" in page(batch, "truncated")


def test_a_table_of_the_published_cases_earns_nothing_on_a_case_with_a_fact(batch):
    marks = json.loads((batch.course.results("lab01") / "table.json").read_bytes())["marks"]
    passed = {case["name"] for exercise in marks["exercises"] for case in exercise["cases"] if case["passed"]}
    cases = [case for suite in batch.exam.editions["en"].visible.values() for case in suite.cases]
    with_facts = {
        case.name
        for case in cases
        for step in case.requests()
        if re.search(r"\d{4}", step.expect.model_dump_json())
    }
    assert len(with_facts) > 8
    assert passed & with_facts == set()
    assert "passes the visible case below, but not its twin" in page(batch, "table")


def test_nothing_of_a_twin_reaches_the_student_but_the_instructor_can_see_it_all(batch, run):
    def messages(suites):
        return {
            step.body.get("message")
            for suite in suites.values()
            for case in suite.cases
            for step in case.requests()
        }

    edition = batch.exam.editions["en"]
    secrets = {
        number for text in messages(edition.twins) - {None} for number in re.findall(r"\w+[ -]\d{4}", text)
    }
    secrets -= {
        number for text in messages(edition.visible) - {None} for number in re.findall(r"\w+[ -]\d{4}", text)
    }
    root = batch.course.root
    stored = [
        *root.glob("*/echo/lab01/*.html"),
        *root.glob("autograded/echo/lab01/*"),
        root / "results/lab01/echo.json",
    ]
    told = "".join(path.read_text(encoding="utf-8") for path in stored) + str(batch.rows["echo"])
    assert len(secrets) > 10
    assert "ValueError" in page(batch, "echo")
    assert [secret for secret in secrets if secret in told] == []
    dispute = run("grader", "grade", root, "lab01", "--student", "echo", "-v").stdout
    assert sum(secret in dispute for secret in secrets) > 10


def test_a_students_markup_stays_text(batch):
    from nbconvert.filters import markdown2html_mistune

    notebook = nbformat.read(batch.course.autograded("markup", "lab01") / "lab01.ipynb", 4)
    written = markdown2html_mistune(next(cell.source for cell in notebook.cells if cell.id == "analysis"))
    for html in (written, page(batch, "markup")):
        assert "alert(1)" in html
        assert "<script" not in html
        assert "<img" not in html


def test_a_written_answer_is_found_without_its_metadata(batch):
    with open_gradebook(batch.course) as gradebook:
        waiting = [
            gradebook.find_grade("analysis", "lab01", "lab01", name).needs_manual_grade
            for name in ("stripped", "blank")
        ]
    assert waiting == [True, False]


def test_submissions_are_not_modified_and_nothing_is_left_running(batch):
    assert digest(batch.course.root.glob("submitted/**/*")) == batch.before
    if batch.rows["leftovers"]["isolation"] == "namespaces":
        assert [
            one.pid for one in psutil.process_iter(["cmdline"]) if MARKER in (one.info["cmdline"] or [])
        ] == []
