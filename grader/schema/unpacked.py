"""The worlds that exams carry, written to private folders so that they can be loaded."""

import atexit
import hashlib
import pickle
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from labkit.base import files
from labkit.world.registry import FOLDER, Registry

_folders: dict[bytes, TemporaryDirectory[str]] = {}


def registry_of(worlds: Mapping[str, bytes]) -> Registry:
    """`worlds` is what `Registry.own_files` gave, perhaps on another machine."""
    if not worlds:
        return Registry()
    key = hashlib.sha256(pickle.dumps(sorted(worlds.items()))).digest()
    if key not in _folders:
        made = TemporaryDirectory(prefix="grader-", ignore_cleanup_errors=True)
        for name, content in worlds.items():
            files.write(Path(made.name, FOLDER, name), content)
        _folders.setdefault(key, made)
    return Registry(Path(_folders[key].name, FOLDER))


@atexit.register
def remove_unpacked() -> None:
    while _folders:
        _folders.popitem()[1].cleanup()
