import pytest

from tests.start.folders import Folder


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path)
