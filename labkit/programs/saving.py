"""Have the notebook saved from inside its kernel, which cannot see what was typed into a Markdown cell."""

import time
import uuid
from contextlib import suppress
from functools import partial
from pathlib import Path

from labkit.base import files, i18n
from labkit.base.errors import LabError
from labkit.base.kernel import running_shell
from labkit.schema.notebook import MAX_NOTEBOOK, parse_notebook

ASK_AFTER = 3.0
GIVE_UP_AFTER = 30.0
_POLL = 0.1

# JupyterLab gives an output no way to run a command, but it does obey its own shortcut.
# The script is saved with the notebook, so it expires: opening the notebook later must not save it.
_PRESS_SAVE = """// {token}
if (Date.now() < {expires}) {{
  const modifier = /Mac|iP/.test(navigator.platform) ? "metaKey" : "ctrlKey";
  const keys = {{key: "s", code: "KeyS", keyCode: 83, [modifier]: true, bubbles: true, cancelable: true}};
  setTimeout(() => document.body.dispatchEvent(new KeyboardEvent("keydown", keys)), 100);
}}"""


def has_editor() -> bool:
    """Whether this cell was run from an editor, and not by a program that runs a saved file."""
    parent = getattr(running_shell(), "parent_header", None) or {}
    return "cellId" in parent.get("metadata", {})


def save_notebook(expected: Path) -> Path | None:
    """The file that the editor saved, which is not `expected` after a rename. None if it saved nothing."""
    from IPython.display import display

    token, began = uuid.uuid4().hex, time.monotonic()
    before = _save_times(expected)
    script = _PRESS_SAVE.format(token=token, expires=round(1000 * (time.time() + 10 * GIVE_UP_AFTER)))
    show = partial(display, raw=True, display_id=token)
    show({"application/javascript": script, "text/plain": i18n.text("notebook.saving")})
    has_asked = False
    try:
        while (waited := time.monotonic() - began) < GIVE_UP_AFTER:
            for path, _ in _save_times(expected) - before:
                with suppress(LabError):  # it is still being written
                    content = files.read_bytes(path, MAX_NOTEBOOK)
                    if (path == expected or token.encode() in content) and parse_notebook(content, ""):
                        return path
            if waited > ASK_AFTER and not has_asked:
                show({"text/plain": i18n.text("notebook.press_save")}, update=True)
                has_asked = True
            time.sleep(_POLL)
        return None
    finally:
        show({"text/plain": ""}, update=True)


def _save_times(expected: Path) -> set[tuple[Path, int]]:
    times = set()
    for path in (expected, *expected.parent.glob("*.ipynb")):
        with suppress(OSError):
            times.add((path, path.stat().st_mtime_ns))
    return times
