"""The example that docs/widgets.md opens with."""

import re
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

pytestmark = pytest.mark.slow

PAGE = Path(__file__).parents[2] / "docs" / "widgets.md"


def test_the_example_runs_in_an_empty_folder_and_shows_what_the_page_says(tmp_path):
    blocks = re.findall(r"```python\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)
    verdicts = "[0 < report.passed < report.total for report in compared.reports.values()]"
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(one) for one in [*blocks, verdicts]])
    NotebookClient(notebook, kernel_name="python3", resources={"metadata": {"path": tmp_path}}).execute()
    called, chart, inspector, playground, passed = (cell.outputs[-1].data for cell in notebook.cells)
    reply = re.search(r'lk-reply">(.*?)<', called["text/html"], re.DOTALL)[1]
    assert ("VPN" in reply, "printer" in reply) == (True, True)
    assert chart["image/png"] in chart["text/html"]
    assert "✘" in inspector["text/plain"]
    assert "Nothing has been run" in playground["text/plain"]
    assert passed["text/plain"] == "[True, True]"
