"""Lab 6's review widget in a real JupyterLab."""

from nbformat.v4 import new_code_cell
from playwright.sync_api import expect


def test_tick_revise_approve_and_edit(open_notebook, trials):
    lab06 = trials("lab06", "en").notebook()
    code = [cell for cell in lab06.cells if cell.cell_type == "code"]
    needed = [cell for cell in code if not cell.metadata.get("tags") and not cell.id.endswith("-check")]
    [widget] = [cell for cell in code if ".review()" in cell.source]
    request = new_code_cell('REQUEST = "Honeybees: the colony, the waggle dance and pollination."')
    lab06.cells = [*needed, request, widget, new_code_cell('print("the end")', id="after")]
    notebook = open_notebook(lab06)
    notebook.run_all()
    expect(notebook.cell("after")).to_contain_text("the end")

    panel = notebook.cell(widget.id).locator(".lk-widget")
    approve = panel.get_by_role("button", name="Write the ticked sections")
    approve.click()
    expect(panel).to_contain_text("Tick at least one section")
    panel.get_by_role("checkbox", name="The colony").check()
    panel.get_by_label("Remarks").fill("Remove pollination and add a section on <i>winter</i>.")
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
