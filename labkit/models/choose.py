"""Which model answers."""

from os import PathLike

from labkit.models.chat import Model
from labkit.models.offline import OfflineModel


def choose_model(
    name: str | None = None,
    record: str | PathLike[str] | None = None,
    replay: str | PathLike[str] | None = None,
) -> Model:
    return OfflineModel()
