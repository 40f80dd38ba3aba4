"""`lab.submit()` in real JupyterLab hands in what is on the screen."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell
from playwright.sync_api import expect

pytestmark = pytest.mark.slow

IGNORE_SCRIPTED_KEYS = (
    "addEventListener('keydown', key => key.isTrusted || key.stopImmediatePropagation(), true)"
)


def opened(open_notebook, trials, *before):
    lab = trials("lab01", "en").notebook(own={"analysis": "The old answer."})
    lab.cells = [cell for cell in lab.cells if cell.id == "analysis" or cell.cell_type == "code"]
    lab.cells = [cell for cell in lab.cells if "demo" not in cell.metadata.get("tags", [])]
    lab.cells += [new_code_cell(source, id=name) for name, source in (*before, ("submit", "lab.submit()"))]
    notebook = open_notebook(lab)
    (notebook.path.parent / "hand-in" / "lab01.ipynb").unlink(missing_ok=True)
    notebook.run(lab.cells[0].id)
    return notebook


def retype(notebook, text):
    cell = notebook.page.locator(".jp-MarkdownCell")
    cell.locator(".jp-MarkdownOutput").dblclick()
    cell.locator(".cm-content").click()
    notebook.page.keyboard.press("ControlOrMeta+a")
    notebook.page.keyboard.insert_text(text)
    expect(cell.locator(".cm-content")).to_have_text(text)
    notebook.command("notebook:render-all-markdown")


def handed_in(notebook):
    path = notebook.path.parent / "hand-in" / "lab01.ipynb"
    cells = nbformat.read(path, 4).cells if path.exists() else []
    return next((cell.source for cell in cells if cell.id == "analysis"), None)


def test_an_unsaved_answer_is_handed_in_even_after_a_rename(open_notebook, trials):
    notebook = opened(open_notebook, trials)
    retype(notebook, "새 답입니다.")
    notebook.run("submit")
    expect(notebook.cell("submit")).to_contain_text("15/15")
    assert handed_in(notebook) == "새 답입니다."
    with notebook.page.expect_download() as offered:
        notebook.cell("submit").get_by_role("link", name="Download it").click()
    assert offered.value.path().read_bytes() == (notebook.path.parent / "hand-in/lab01.ipynb").read_bytes()

    notebook.page.evaluate(f"jupyterapp.shell.currentWidget.context.rename('new {notebook.path.name}')")
    retype(notebook, "A third answer.")
    notebook.command("notebook:run-all-cells")
    assert handed_in(notebook) == "A third answer."


def test_where_the_editor_will_not_save_the_student_is_asked_to(open_notebook, trials):
    impatient = "import labkit.programs.saving as saving\nsaving.GIVE_UP_AFTER = 1"
    notebook = opened(open_notebook, trials, ("impatient", impatient))
    notebook.page.evaluate(IGNORE_SCRIPTED_KEYS)
    retype(notebook, "The new answer.")
    notebook.page.locator(".jp-CodeCell .cm-content").last.click()
    notebook.page.keyboard.press("Control+Enter")
    expect(notebook.cell("submit")).to_contain_text("Save the notebook now")
    notebook.page.keyboard.press("ControlOrMeta+s")
    expect(notebook.cell("submit")).to_contain_text("15/15")
    assert handed_in(notebook) == "The new answer."

    (notebook.path.parent / "hand-in" / "lab01.ipynb").unlink()
    notebook.run("impatient")
    notebook.run("submit")
    expect(notebook.cell("submit")).to_contain_text("no hand-in was written")
    assert handed_in(notebook) is None
