import pytest

from labkit.programs.plan import make_plan
from labkit.schema.notebook import read_notebook
from labkit.world.states import WorldStates
from labkit.worlds.research.commands import HOST


@pytest.fixture
def kit(kit):
    kit.change(states=WorldStates("en", "research"))
    return kit


@pytest.fixture
def notebook(trials, kit, in_kit, monkeypatch, tmp_path):
    """`notebook(lang)` runs Lab 6's answers in this process, and gives their names."""
    monkeypatch.chdir(tmp_path)

    def run(lang="en"):
        lab06 = trials("lab06", lang)
        cells = read_notebook(lab06.hand_in(), "lab06").cells
        names = {}
        for cell in make_plan(cells, list(lab06.solved), cells).cells():
            exec(cell.source, names)
        return names

    yield run
    if host := kit.handlers.functions.get(HOST):
        host.close()
