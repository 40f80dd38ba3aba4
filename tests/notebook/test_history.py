"""A check says so when the order of running, and not the answer, is why it fails."""

import nbformat
import pytest
from nbclient import NotebookClient

from labkit.programs.history import exercise_of, out_of_step
from labkit.schema import catalog
from labkit.schema.notebook import load_notebook


def code_of(lab):
    cells = load_notebook(catalog.shipped().notebook(lab, "en")).cells
    return cells, [cell.source.strip() for cell in cells if cell.kind == "code"]


def test_in_a_kernel(trials, tmp_path):
    solved = [cell for cell in trials("lab01", "en").notebook().cells if cell.cell_type == "code"]
    before = solved[: [cell.id for cell in solved].index("split")]
    given = [cell.source for cell in before if "demo" not in cell.metadata.get("tags", [])]
    stub, answer = (
        next(source for source in sources if exercise_of(source) == "split")
        for sources in (code_of("lab01")[1], [cell.source for cell in solved])
    )
    first_try = next(source for source in given if "def split(" in source)
    check = 'report = lab.check("split"); print(report.ok, report.notices)'
    sources = [*given, check, stub, check, answer, check, first_try, check, answer, check]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source) for source in sources])
    NotebookClient(notebook, timeout=120, resources={"metadata": {"path": tmp_path}}).execute()
    said = [
        "".join(part.text for part in cell.outputs).strip() for cell in notebook.cells if cell.source == check
    ]
    assert "has not been run" in said[0]
    assert "as it was handed out" in said[1]
    assert "replaced your `split`" in said[3]
    assert [said[2], said[4]] == ["True []"] * 2


@pytest.mark.parametrize(
    "later",
    [
        "def split(message):\n    return []",  # a second try, in a cell of the student's own
        "# exercise: assign\ndef split(message):\n    return []",  # a later exercise may redefine it
    ],
)
def test_a_wrong_answer_is_not_blamed_on_the_order(later):
    cells, handed_out = code_of("lab01")
    ran = [*handed_out[:6], "# exercise: split\ndef split(message):\n    return None", later]
    assert out_of_step("split", ran, cells) is None


def test_a_webhook_that_an_earlier_cell_registered_again():
    cells, handed_out = code_of("lab05")
    earlier = next(source for source in handed_out if '@lab.webhook("my-decision")' in source)
    answer = '# exercise: approvals\n@lab.webhook("my-decision")\ndef mine(body):\n    return {}'
    assert "`my-decision`" in out_of_step("approvals", [answer, earlier], cells)
    assert out_of_step("approvals", [earlier, answer], cells) is None


def test_a_function_that_an_earlier_cell_assigned_again():
    cells, handed_out = code_of("lab06")
    earlier = next(source for source in handed_out if "= empty_node" in source)
    answer = "# exercise: approve\ndef write_node(state):\n    return {}"
    assert "`write_node`" in out_of_step("approve", [answer, earlier], cells)
