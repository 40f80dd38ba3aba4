"""The Lab 5 answers behind a kit in this process."""

import pytest

from labkit.world.states import WorldStates


@pytest.fixture
def shop(kit):
    kit.change(states=WorldStates("en", "shop"))
    return kit


@pytest.fixture
def answers(shop, solved):
    return lambda lang="en": solved("lab05", lang)
