"""Which notebook `labkit lab` opens."""

from labkit import workspace
from labkit.schema import catalog


def test_the_first_lab_opens_until_another_is_begun(tmp_path):
    def opened():
        return workspace.sync_workspace(tmp_path, catalog.shipped(), "en", None)[0].name

    assert [opened(), opened()] == ["lab00.ipynb", "lab00.ipynb"]
    begun = tmp_path / "lab02.ipynb"
    begun.write_bytes(begun.read_bytes() + b"\n")
    assert opened() == "lab02.ipynb"
