"""How results are shown. Results are plain HTML and text, which survive saving; widgets are for exploring."""

import sys
from typing import Any

from labkit.base import i18n
from labkit.base.i18n import Lang
from labkit.base.kernel import running_shell
from labkit.display.html import html, render
from labkit.display.text import plain
from labkit.schema.results import Report, Shown
from labkit.world.model import Model


def bundle(shown: Shown) -> tuple[dict[str, str], dict[str, Any]]:
    """A notebook output. A check's score goes in its metadata, where `labkit submit` looks for stale passes."""
    metadata = {}
    if isinstance(shown, Report) and shown.exercise and not shown.stale:
        metadata["labkit"] = {"exercise": shown.exercise, "passed": shown.passed, "total": shown.total}
    return {"text/html": html(shown), "text/plain": plain(shown)}, metadata


Shown.as_bundle, Shown.as_text = bundle, plain


def announce(lab: str, lang: Lang, model: Model) -> None:
    title = i18n.text("views.ready", lang, lab=lab, model=model.name)
    kind = "recorded" if model.name.startswith("recorded") else "stand_in" if model.stand_in else "live"
    text = i18n.text(f"views.about_{kind}", lang)
    if running_shell():
        shown = {
            "text/html": render("banner.html", lang, title=title, text=text),
            "text/plain": f"{title} {text}",
        }
        sys.modules["IPython.display"].display(shown, raw=True)
    else:
        print(title, text)
