"""A saved notebook runs live from the command line, and offline when it is handed in."""

import nbformat
import pytest

from labkit.schema import catalog

CELL = """
import os

first = lab.llm.chat.completions.create(model=lab.model, messages=[{"role": "user", "content": "Hi"}])

@lab.webhook("my-split")
def my_split(body):
    return {"said": first.choices[0].message.content, "has_key": "OPENAI_API_KEY" in os.environ}
"""


@pytest.fixture
def notebook(folder):
    saved = nbformat.read(catalog.shipped().root / "notebooks" / "en" / "lab01.ipynb", 4)
    saved.cells.append(nbformat.v4.new_code_cell(CELL))
    nbformat.write(saved, folder / "lab01.ipynb")
    return "lab01.ipynb"


def test_it_runs_live_and_its_code_never_gets_the_key(notebook, provider, labkit):
    status, printed = labkit("call", "my-split", "--notebook", notebook)
    assert (status, '"said": "Hello"' in printed, '"has_key": false' in printed) == (0, True, True)


def test_trouble_in_a_cell_ends_the_command(notebook, provider, labkit):
    provider.refuse(402, "Payment required")
    status, printed = labkit("call", "my-split", "--notebook", notebook)
    assert (status, printed.count("Add credit"), len(provider.bodies)) == (2, 1, 1)


def test_handing_in_runs_offline(notebook, provider, labkit):
    status, printed = labkit("submit", notebook)
    assert (status, "Passed 0/" in printed, provider.bodies) == (1, True, [])
