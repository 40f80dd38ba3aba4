"""The Lab 5 answers behind a kit in this process."""

import pytest

from labkit import session
from labkit.worlds import Worlds


@pytest.fixture
def shop(kit):
    kit.worlds = Worlds("en", "shop")
    return kit


@pytest.fixture
def answers(shop, trials, monkeypatch):
    """`answers(lang)` runs the solved notebook's code against the kit, and gives its names."""
    names = {}

    def run(lang="en"):
        monkeypatch.setattr(
            session, "_session", session.Session(shop.url, shop.token, "practice", None, shop)
        )
        monkeypatch.setattr(session, "webhooks", shop.handlers)
        for cell in trials("lab05", lang).notebook().cells:
            is_shown = "demo" in cell.metadata.get("tags", []) or cell.id.endswith("-check")
            if cell.cell_type == "code" and not is_shown:
                exec(cell.source, names)
        return names

    yield run
    if lab := names.get("lab"):
        for client in (lab.http, lab.llm, lab._session.target):
            client.close()
