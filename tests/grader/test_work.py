"""Whatever a student wrote reaches the marker, and an error that stopped their code is named first."""

import base64
import io
import json
import random

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_raw_cell
from PIL import Image

from grader.authoring.exam import set_exam
from grader.authoring.stubs import to_bytes
from grader.gradebook.autograded import autograded_notebook
from grader.gradescope.results import results
from grader.grading.pictures import pieces
from grader.grading.work import work_in
from grader.schema.marks import Marks
from labkit.programs.code import read_code
from labkit.programs.project import Project
from labkit.schema import catalog
from labkit.schema.notebook import content_id, read_notebook

ANSWER = "네 가지 작업입니다. Four tasks, and one is missing its notes."


def picture(side):
    file = io.BytesIO()
    Image.frombytes("RGB", (side, side), random.Random(side).randbytes(3 * side * side)).save(file, "png")
    return base64.b64encode(file.getvalue()).decode()


def place(notebook, name):
    return next(at for at, cell in enumerate(notebook.cells) if cell.id == name)


def work_of(lab, notebook, stripped=False):
    document = json.loads(to_bytes(notebook))
    for cell in document["cells"] if stripped else ():
        cell.update(metadata={}, id=None)
    project = Project(json.dumps(document).encode())
    pristine = read_notebook(lab.hand_in(()), "blank").cells
    return work_in(read_code(project, "nb", lab.manifest, {lab.lang: pristine}, lab.lang), project)


def between_the_lines(cells, at):
    cells[at - 1].source = cells[at - 1].source.replace("\n2.", f"\n   {ANSWER}\n2.", 1)


def merged(cells, at):
    cells[at].source = f"{cells[at - 1].source}\n\n{ANSWER}"
    del cells[at - 1]


PLACES = {
    "above the blank": lambda cells, at: cells.insert(at, new_markdown_cell(ANSWER)),
    "below the blank": lambda cells, at: cells.insert(at + 1, new_raw_cell(ANSWER)),
    "in a code cell": lambda cells, at: cells.insert(at + 1, new_code_cell(f"# {ANSWER}")),
    "after the question": lambda cells, at: cells[at - 1].update(source=f"{cells[at - 1].source}\n{ANSWER}"),
    "over the question": lambda cells, at: cells[at - 1].update(source=ANSWER),
    "between the question's lines": between_the_lines,
    "merged with the question": merged,
    "at the end": lambda cells, at: cells.append(new_markdown_cell(ANSWER)),
}


@pytest.mark.parametrize("where", PLACES)
@pytest.mark.parametrize(
    ("name", "lang", "question"), [("lab01", "ko", "analysis"), ("lab02", "en", "design")]
)
@pytest.mark.parametrize("stripped", [False, True])
def test_a_written_answer_is_found_wherever_it_was_typed(trials, name, lang, question, where, stripped):
    lab = trials(name, lang)
    notebook = lab.notebook(())
    PLACES[where](notebook.cells, place(notebook, question))
    work = work_of(lab, notebook, stripped)
    assert work.written[question].count(ANSWER) == 1
    assert work.other == []


def test_an_answer_that_goes_on_in_more_cells_is_whole_and_a_note_elsewhere_is_no_part_of_it(trials):
    lab = trials("lab01", "en")
    notebook = lab.notebook((), {"analysis": "First." + "x" * 80_000})
    at = place(notebook, "analysis")
    notebook.cells[at + 1 : at + 1] = [new_markdown_cell("Second."), new_markdown_cell("Third.")]
    notebook.cells += [new_markdown_cell(f"note {number}") for number in range(60)]
    work = work_of(lab, notebook)
    assert work.written["analysis"] == "First." + "x" * 80_000 + "\n\nSecond.\n\nThird."
    assert len(work.other) == 60


def test_a_blank_stays_blank_in_another_printing_or_with_its_question_split(trials):
    lab = trials("lab01", "en")
    reworded, split = lab.notebook(()), lab.notebook(())
    at = place(split, "analysis")
    for cell in reworded.cells[at - 1], reworded.cells[at + 1], reworded.cells[-2]:
        cell.source += "\nAn earlier printing said this too."
        cell.id = content_id(cell.source)
    split.cells[at - 1].source, _, rest = split.cells[at - 1].source.rpartition("\n2.")
    split.cells.insert(at, new_markdown_cell(f"2.{rest}"))
    split.cells.insert(3, new_markdown_cell("A note to myself."))
    assert [work_of(lab, notebook).written for notebook in (reworded, split)] == [{}, {}]


@pytest.mark.parametrize(
    "form",
    [
        "![my plan](attachment:내 그림 (1).png)",
        '![my plan](<attachment:%EB%82%B4%20%EA%B7%B8%EB%A6%BC%20%281%29.png> "title")',
        '<img src="attachment:내 그림 (1).png" width=300 onerror="alert(1)">',
        "![my plan](data:image/png;base64,DATA)",
        "![my plan](data:image/png;base64,LINES)",
        "<IMG width=300 src='data:image/png;base64,DATA'/>",
        "![][image1]\n\n[image1]: <data:image/png;base64,DATA>",
    ],
)
def test_a_picture_reaches_formgrader_with_the_text_after_it(trials, form):
    lab, data = trials("lab01", "en"), picture(300)
    lines = base64.encodebytes(base64.b64decode(data)).decode()
    text = form.replace("DATA", data) if "DATA" in form else form.replace("LINES", lines)
    notebook = lab.notebook((), {"analysis": f"Before.\n\n{text}\n\nAfter. ![](attachment:gone.png)"})
    notebook.cells[place(notebook, "analysis")].attachments = {"내 그림 (1).png": {"image/png": data}}
    work = work_of(lab, notebook)
    (before, _), (_, name), (after, _) = pieces(work.written["analysis"], work.pictures)
    assert (before[:7], after.split()[0], work.pictures[name].data) == ("Before.", "After.", data)
    shown = json.loads(autograded_notebook(lab.hand_in(()), Marks(status="graded", lang="en", work=work)))
    cell = next(cell for cell in shown["cells"] if cell["id"] == "analysis")
    assert cell["attachments"] == {name: {"image/png": data}}
    assert cell["source"].count("![") == 1
    assert "onerror" not in cell["source"]


@pytest.fixture(scope="module")
def graded(grader, trials):
    def graded(notebook):
        name = notebook.metadata.labkit.lab
        exam = set_exam(trials(name, "en").answers, name, "en", "seed", {"en": catalog.shipped()})
        return grader.grade(to_bytes(notebook), exam)

    return graded


def retype(notebook, at, new, template="{}", keep=True):
    old = notebook.cells[at]
    labels = {"id": old.id, "metadata": old.metadata} if keep else {}
    notebook.cells[at] = new(template.format(old.source), **labels)


@pytest.mark.parametrize(
    ("new", "template", "keep"),
    [
        (new_markdown_cell, "{}", True),
        (new_raw_cell, "{}", False),
        (new_markdown_cell, "```python\n{}\n```", True),
    ],
)
def test_code_in_a_cell_of_another_type_scores(trials, graded, new, template, keep):
    notebook = trials("lab01", "en").notebook()
    for at in (1, place(notebook, "split"), place(notebook, "assign")):
        retype(notebook, at, new, template, keep)
    marks = graded(notebook)
    assert marks.score == 15
    assert sum("was run as code" in note for note in marks.notes) == 3
    assert list(marks.work.answers) == ["split", "assign"]


def test_an_attempt_that_was_switched_off_stays_off(trials, graded):
    notebook = trials("lab01", "en").notebook()
    old = "# exercise: assign\ndef assign(task, body):\n    return {}"
    notebook.cells.insert(place(notebook, "assign") + 1, new_raw_cell(old))
    assert graded(notebook).score == 15


def causes(marks):
    return {one.id: one.cause.kind for one in marks.exercises if one.cause}


@pytest.mark.parametrize(
    ("exercise", "old", "new", "expected"),
    [
        ("assign", "body):", "body)", {"assign": "SyntaxError"}),
        ("assign", "\ndef ", "\n def ", {"assign": "IndentationError"}),
        ("assign", "\ndef ", "\nfrom json import lods\ndef ", {"assign": "ImportError"}),
        (
            "split",
            "\nPROMPT",
            "\nimport absent\nPROMPT",
            dict.fromkeys(["split", "assign"], "ModuleNotFoundError"),
        ),
        (
            "split",
            "def split(message):",
            "def split(message):\n    import absent",
            dict.fromkeys(["split", "assign"], "ModuleNotFoundError"),
        ),
    ],
)
def test_the_error_that_stopped_an_answer_comes_first_and_no_hint_follows(
    trials, graded, exercise, old, new, expected
):
    lab = trials("lab01", "en")
    marks = graded(lab.notebook(own={exercise: lab.solved[exercise].replace(old, new, 1)}))
    assert causes(marks) == expected
    at = [one.id for one in marks.exercises].index(exercise)
    shown = json.loads(autograded_notebook(lab.hand_in(()), marks))["cells"]
    verdict = next(cell for cell in shown if cell["id"] == f"{exercise}-check")["outputs"][0]["text"]
    assert expected[exercise] in shown[0]["source"]
    for text in (verdict, results(marks)["tests"][at]["output"]):
        assert expected[exercise] in text.partition("✘")[0].partition("✔")[0]
        assert "Hint" not in text


def test_an_error_in_another_cell_is_the_cause_only_if_the_answer_needs_that_cell(trials, graded):
    lab = trials("lab01", "en")
    wrong = "# exercise: assign\ndef assign(task, body):\n    return HELPER(task)\n\nassign(1, 2)['x']"
    for helper, expected in (("tidy", {"assign": "ModuleNotFoundError"}), ("dict", {})):
        notebook = lab.notebook(own={"assign": wrong.replace("HELPER", helper)})
        notebook.cells.insert(2, new_code_cell("\n\nimport absent\n\ndef tidy(task):\n    return task"))
        notebook.cells.insert(2, new_code_cell("some notes, typed as code ("))
        marks = graded(notebook)
        assert marks.score < 15
        assert causes(marks) == expected


@pytest.mark.slow
def test_an_error_in_one_node_is_the_cause_for_the_later_exercises_on_that_graph(trials, graded):
    lab = trials("lab06", "en")
    marks = graded(lab.notebook(own={"approve": lab.solved["approve"].replace("\n", "\nimport absent\n", 1)}))
    failed = [one.id for one in marks.exercises if one.passed < one.total]
    assert {"approve", "edit"} <= set(failed)
    assert causes(marks) == dict.fromkeys(failed, "ModuleNotFoundError")
