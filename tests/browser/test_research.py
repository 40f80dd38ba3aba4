"""Lab 6's review widget in a real JupyterLab."""

import pytest
from nbformat.v4 import new_code_cell
from playwright.sync_api import expect

from labkit.worlds.research import i18n

pytestmark = pytest.mark.slow


def reviewing(trials, lang, request):
    """Lab 6's answers and its review widget, and the widget's cell."""
    lab06 = trials("lab06", lang).notebook()
    code = [cell for cell in lab06.cells if cell.cell_type == "code"]
    needed = [cell for cell in code if not cell.metadata.get("tags") and not cell.id.endswith("-check")]
    [widget] = [cell for cell in code if ".review()" in cell.source]
    asking = new_code_cell(f"REQUEST = {request!r}")
    lab06.cells = [*needed, asking, widget, new_code_cell("print('the end', mine.id)", id="after")]
    return lab06, widget


def test_tick_revise_approve_and_edit(open_notebook, trials):
    lab06, widget = reviewing(trials, "en", "Honeybees: the colony, the waggle dance and pollination.")
    notebook = open_notebook(lab06)
    notebook.run_all()
    expect(notebook.cell("after")).to_contain_text("the end")

    panel = notebook.cell(widget.id).locator(".lk-widget")
    approve = panel.get_by_role("button", name="Write the ticked sections")
    approve.click()
    expect(panel).to_contain_text("Tick at least one section")
    panel.get_by_role("checkbox", name="The colony").check()
    panel.get_by_label("Remarks").fill("Remove pollination and add a section on cold <i>winter</i> days.")
    panel.get_by_role("button", name="Ask for a revision").click()
    panel.get_by_role("checkbox", name="<i>winter</i>").check()
    expect(panel.get_by_role("checkbox", name="Pollination")).to_have_count(0)
    approve.click()
    expect(panel).to_contain_text("What would you like to do next?")
    panel.get_by_label("Message").fill("In The colony, mention that drones have no sting.")
    panel.get_by_role("button", name="Send").click()
    expect(panel).to_contain_text("Note: drones have no sting.")

    [saved] = [cell for cell in notebook.save().cells if cell.id == widget.id]
    kept = saved.outputs[-1].data
    assert "Note: drones have no sting." in kept["text/html"] and "<i>winter" not in kept["text/html"]
    assert "one queen" in kept["text/plain"] and "stored honey" in kept["text/plain"]
    assert "Karl von Frisch" not in kept["text/plain"]
    assert not notebook.outside


@pytest.mark.parametrize(
    ("lang", "asked", "title", "remarks", "width"),
    [
        ("en", "Coffee: roasting", "Roasting", "Keep it light", 1200),
        ("ko", "커피의 로스팅", "로스팅", "가볍게 써 주세요", 360),
    ],
)
def test_a_thread_and_its_draft_outlive_the_kernel(open_notebook, trials, lang, asked, title, remarks, width):
    lab06, widget = reviewing(trials, lang, asked)
    notebook = open_notebook(lab06, viewport={"width": width, "height": 1100})
    notebook.run_all()
    expect(notebook.cell("after")).to_contain_text("the end")
    first = notebook.cell("after").inner_text().split()[-1]
    panel = notebook.cell(widget.id).locator(".lk-widget")
    panel.get_by_role("checkbox", name=title).check()
    panel.get_by_role("textbox").fill(remarks)
    notebook.run("after")  # the kernel has then had every message before it

    notebook.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    notebook.run_all()
    expect(notebook.cell("after")).not_to_contain_text(first)
    expect(panel.get_by_role("textbox")).to_have_value("")
    menu = panel.get_by_role("combobox")
    menu.select_option(label=menu.locator("option", has_text="✎").text_content())
    expect(panel.get_by_role("textbox")).to_have_value(remarks)
    expect(panel.get_by_role("checkbox", name=title)).to_be_checked()
    panel.get_by_role("button", name=i18n.text("research.approve", lang)).click()
    expect(panel).to_contain_text(i18n.text("research.remarks_kept", lang))
    expect(panel).to_contain_text("CUP-2")
    expect(panel.get_by_role("textbox")).to_have_value(remarks)
    assert notebook.path.with_suffix(".threads.sqlite").is_file()
