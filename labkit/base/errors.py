"""The one exception that the kit raises for something a user can put right."""

from collections.abc import Iterable
from difflib import get_close_matches

from labkit.base import i18n


class LabError(Exception):
    """Says what happened, where, and what to do."""

    def _render_traceback_(self) -> list[str]:
        # IPython shows this in place of the kit's own frames.
        return [f"LabError: {self}"]


class Interrupted(KeyboardInterrupt):
    """The user stopped a request, and has no use for the frames of the client that was waiting."""

    def _render_traceback_(self) -> list[str]:
        return [i18n.text("kit.interrupted")]


def error(key: str, /, **values: object) -> LabError:
    return LabError(i18n.text(key, **values))


def suggest(word: object, choices: Iterable[str]) -> str:
    """The fix for a wrong name: the nearest right one, or all of them."""
    names = list(choices)
    close = get_close_matches(str(word).lower(), names, n=1)
    if close:
        return i18n.text("kit.did_you_mean", name=close[0])
    return i18n.text("kit.one_of", names=", ".join(names) or "-")
