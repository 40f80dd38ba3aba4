"""Lines that work only where the student works, in the cell that makes the `Lab`, cost no points."""

import json

import pytest

from grader.authoring.answers import Answers
from grader.authoring.exam import set_exam
from labkit.base import zips
from labkit.schema import catalog

MADE = 'lab = Lab("lab01", lang="en")'


@pytest.fixture(scope="module")
def exam():
    return set_exam(Answers.shipped(), "lab01", "en", "seed", {"en": catalog.shipped()})


def with_first_cell(trials, replacement):
    notebook = trials("lab01", "en").hand_in()
    assert json.dumps(MADE)[1:-1].encode() in notebook
    return notebook.replace(json.dumps(MADE)[1:-1].encode(), json.dumps(replacement)[1:-1].encode())


@pytest.mark.parametrize(
    ("lines", "said"),
    [
        (
            f"import os\nfrom google.colab import drive, userdata\ndrive.mount('/content/drive')\n"
            f"os.environ['OPENAI_API_KEY'] = userdata.get('key')\nos.chdir('/content/drive')\n{MADE}",
            "No module named 'google",
        ),
        (f"%pip install x.whl\nfrom getpass import getpass\nkey = getpass()\n{MADE}", "EOFError"),
        (f"{MADE}\nname = input('Your name: ')", "EOFError"),
        ("model = input()\nlab = Lab('lab01', model=model)", "EOFError"),
    ],
    ids=["colab", "getpass", "input after", "chosen model"],
)
def test_the_rest_of_the_first_cell_is_run(trials, grader, exam, lines, said):
    marks = grader.grade(with_first_cell(trials, lines), exam)
    assert marks.score == 15
    (note,) = marks.notes
    assert said in note and "run all the same" in note


def test_a_script_is_forgiven_only_up_to_its_lab(trials, grader, exam):
    cells = trials("lab01", "en").notebook().cells
    kept = (
        cell for cell in cells if cell.cell_type == "code" and "demo" not in cell.metadata.get("tags", [])
    )
    script = "\n".join(cell.source for cell in kept)
    for lines, score in ((f"input()\n{MADE}", 15), (f"{MADE}\ninput()", 0)):
        assert (
            grader.grade(zips.pack({"lab01.py": script.replace(MADE, lines).encode()}), exam).score == score
        )


def test_any_other_cell_stops_at_its_error(trials, grader, exam):
    made = trials("lab01", "en")
    notebook = made.hand_in(["split"], {"split": made.solved["split"].replace("\n", "\ninput()\n", 1)})
    assert grader.grade(notebook, exam).score == 0
