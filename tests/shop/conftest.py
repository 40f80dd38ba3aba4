import pytest

from labkit.world.states import WorldStates


@pytest.fixture
def open_shop(kit):
    """Turn the shared kit into a shop."""

    def opened(lang="en", **data):
        kit.change(states=WorldStates(lang, "shop", data))

    opened()
    return opened


@pytest.fixture
def ask(open_shop, http):
    def asked(worker, question, **body):
        return http.post(f"/webhook/{worker}-agent", json={"question": question, **body}).json()

    return asked
