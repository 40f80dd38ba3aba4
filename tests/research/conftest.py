import pytest

from labkit.programs import session
from labkit.programs.plan import make_plan
from labkit.schema.notebook import read_notebook
from labkit.server.webhooks import Webhooks
from labkit.worlds.research.commands import HOST


@pytest.fixture
def notebook(trials, kit, monkeypatch, tmp_path):
    """`notebook(lang)` runs Lab 6's answers in this process, and gives their names."""
    monkeypatch.chdir(tmp_path)
    kit.handlers = Webhooks()
    monkeypatch.setattr(session, "webhooks", kit.handlers)
    monkeypatch.setattr(session, "_session", session.Session(kit.url, kit.token, "", None, kit))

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
