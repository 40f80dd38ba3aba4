"""Run All, in a real kernel, on each notebook as it is handed out."""

import os
import shutil

import nbformat
import pytest
from nbclient import NotebookClient

from labkit.base.i18n import LANGS
from labkit.schema import catalog

pytestmark = pytest.mark.slow

SHIPPED = catalog.shipped()
# The waits of a paced demo would only make this test slow.
UNPACED = "import labkit.server.gateway as _g; _g.PACE_SECONDS = _g.PACE_PER_TOKEN = 0"


@pytest.mark.parametrize(("lab", "lang"), [(lab, lang) for lang in LANGS for lab in SHIPPED.labs(lang)])
def test_an_untouched_notebook_reaches_the_end_and_passes_nothing(tmp_path, lab, lang):
    notebook = nbformat.read(shutil.copy(SHIPPED.notebook(lab, lang), tmp_path), 4)
    notebook.cells.insert(0, nbformat.v4.new_code_cell(UNPACED))
    unreachable = {
        "HTTP_PROXY": "http://127.0.0.1:9",
        "http_proxy": "http://127.0.0.1:9",
        "NO_PROXY": "",
        "no_proxy": "",
    }
    client = NotebookClient(notebook, timeout=300, resources={"metadata": {"path": tmp_path}})
    client.execute(env=os.environ | unreachable)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert [output.text for output in outputs if output.get("name") == "stderr"] == []
    checks = {
        cell.id.removesuffix("-check"): cell.outputs[-1].metadata.labkit.passed
        for cell in notebook.cells
        if cell.id.endswith("-check")
    }
    exercises = SHIPPED.manifest(lab, lang).exercises
    assert checks == {exercise.id: 0 for exercise in exercises}
    assert (tmp_path / "hand-in" / f"{lab}.ipynb").is_file() == bool(exercises)
