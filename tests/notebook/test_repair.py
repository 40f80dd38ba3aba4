"""However a notebook's cells are mangled, the plan runs the student's answers last and checks each once."""

import copy
import json

import nbformat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from labkit import LabError
from labkit.programs.plan import make_plan
from labkit.schema.notebook import Cell, read_notebook

SEEDED = settings(derandomize=True, max_examples=150, deadline=None, database=None)
EXERCISES = ["route", "fanout", "supervise"]


@pytest.fixture(scope="module")
def lab(trials):
    two = trials("lab02", "en")
    return (
        json.loads(two.hand_in()),
        json.loads(two.hand_in(())),
        read_notebook(two.hand_in(()), "blank").cells,
    )


def find(document, name):
    return next(
        (at for at, cell in enumerate(document["cells"]) if cell.get("was", cell.get("id")) == name), None
    )


def mangle(document, blank, kind, exercise):
    cells, at, check = document["cells"], find(document, exercise), find(document, f"{exercise}-check")
    stub = copy.deepcopy(blank["cells"][find(blank, exercise)]) | {"was": "stub"}
    if kind == "blank copy first":
        cells.insert(at, stub)
    elif kind == "blank copy last":
        cells.insert(at + 1, stub)
    elif kind == "blank copy at the end":
        cells.append(stub)
    elif kind == "answer twice":
        cells.insert(at, copy.deepcopy(cells[at]))
    elif kind == "check deleted" and check:
        del cells[check]
    elif kind == "check twice" and check:
        cells.insert(check, copy.deepcopy(cells[check]))
    elif kind == "helper added":
        cells.insert(at, {"cell_type": "code", "source": "def helper(): ...", "metadata": {}})
    elif kind == "moved":
        moved = "".join(cells[at]["source"]).removeprefix(f"# exercise: {exercise}\n")
        cells[at : at + 1] = [{"cell_type": "code", "source": moved, "metadata": {}, "was": exercise}, stub]
    elif kind == "metadata stripped":
        document["metadata"] = {}
        for cell in cells:
            cell.update(metadata={}, was=cell.get("was", cell.pop("id", None)))
            cell.pop("id", None)


KINDS = [
    *("blank copy first", "blank copy last", "blank copy at the end", "answer twice"),
    *("check deleted", "check twice", "helper added", "moved", "metadata stripped"),
]


@SEEDED
@given(
    changes=st.lists(st.tuples(st.sampled_from(KINDS), st.sampled_from(EXERCISES)), max_size=6),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_each_answer_is_in_force_when_its_exercise_is_checked(lab, changes, encoding):
    solved, blank, pristine = lab
    document = copy.deepcopy(solved)
    for kind, exercise in changes:
        mangle(document, blank, kind, exercise)
    notebook = read_notebook(json.dumps(document, ensure_ascii=False).encode(encoding), "mangled")
    assert (notebook.lab, notebook.lang) == ("lab02", "en")
    steps = make_plan(notebook.cells, EXERCISES, pristine).steps
    assert [step for step in steps if isinstance(step, str)] == EXERCISES
    for exercise in EXERCISES:
        answer, stub = ("".join(one["cells"][find(one, exercise)]["source"]) for one in (solved, blank))
        ran = [step.source for step in steps[: steps.index(exercise)] if isinstance(step, Cell)]
        versions = [text for text in ran if text == stub or answer.endswith(text)]
        assert versions[-1] != stub


@SEEDED
@given(start=st.floats(0, 1), length=st.integers(0, 200), noise=st.binary(max_size=4), is_cut=st.booleans())
def test_a_damaged_file_is_read_or_refused_with_its_cause(lab, start, length, noise, is_cut):
    clean = json.dumps(lab[0], indent=1).encode()
    at = int(start * (len(clean) - 1))
    try:
        notebook = read_notebook(
            clean[:at] if is_cut else clean[:at] + noise + clean[at + length :], "damaged.ipynb"
        )
    except LabError as problem:
        assert str(problem).startswith("damaged.ipynb")
        assert not is_cut or at == 0 or "truncated" in str(problem)
    else:
        assert not is_cut
        assert [step for step in make_plan(notebook.cells, EXERCISES, lab[2]).steps if isinstance(step, str)]


def test_an_older_format_gives_the_same_code(lab):
    current = nbformat.reads(json.dumps(lab[0]), 4)
    older = nbformat.writes(nbformat.convert(copy.deepcopy(current), 3), 3)

    def code(text):
        return [cell.source for cell in read_notebook(text.encode(), "nb").cells if cell.kind == "code"]

    assert code(older) == code(json.dumps(lab[0]))


def test_an_unchanged_demo_is_dropped_unless_the_student_uses_its_names():
    demo = Cell(1, "code", "SAMPLE = 1\nshow(SAMPLE)", tags=("demo",))
    for answer, kept in (
        ("# exercise: a\ndef f(SAMPLE): return SAMPLE", [2]),
        ("# exercise: a\ndef f(): return SAMPLE", [1, 2]),
    ):
        plan = make_plan([demo, Cell(2, "code", answer)], ["a"], [demo])
        assert [cell.number for cell in plan.cells()] == kept
