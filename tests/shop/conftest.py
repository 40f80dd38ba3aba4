import pytest

from labkit.worlds import Worlds


@pytest.fixture
def open_shop(kit):
    """Turn the shared kit into a shop."""

    def opened(lang="en", **data):
        kit.worlds = Worlds(lang, "shop", data)

    opened()
    return opened


@pytest.fixture
def ask(open_shop, http):
    def asked(worker, question, **body):
        return http.post(f"/webhook/{worker}-agent", json={"question": question, **body}).json()

    return asked
