"""How results are shown. Results are plain HTML and text, which survive saving; widgets are for exploring."""

import sys
from typing import Any

from labkit.base import i18n
from labkit.base.i18n import Lang
from labkit.base.kernel import running_shell
from labkit.display.html import html, render
from labkit.display.text import plain
from labkit.models.membership import Membership
from labkit.schema.results import Report, Shown
from labkit.world.model import Model


def bundle(shown: Shown) -> tuple[dict[str, str], dict[str, Any]]:
    """A notebook output. A check's score goes in its metadata, where `labkit submit` looks for stale passes."""
    metadata = {}
    if isinstance(shown, Report) and shown.exercise and not shown.stale:
        metadata["labkit"] = {"exercise": shown.exercise, "passed": shown.passed, "total": shown.total}
    return {"text/html": html(shown), "text/plain": plain(shown)}, metadata


Shown.as_bundle, Shown.as_text = bundle, plain


def announce(lab: str, lang: Lang, model: Model, member: Membership | None = None) -> None:
    title = i18n.text("views.ready", lang, lab=lab, model=model.name)
    kind = "recorded" if model.name.startswith("recorded") else "stand_in" if model.stand_in else "live"
    welcome = member.welcome if member else None
    if member and welcome and member.is_relaying:
        text = i18n.text("classroom.about_model", lang, left=welcome.left, budget=welcome.budget)
    else:
        text = i18n.text(f"views.about_{kind}", lang)
    _banner(lang, title, text)
    if member:
        _announce_class(lang, member)


def _announce_class(lang: Lang, member: Membership) -> None:
    reported = i18n.text("classroom.reported", lang)
    if welcome := member.welcome:
        if welcome.model and not member.is_relaying:
            reported += f" {i18n.text('classroom.model_unused', lang)}"
        _banner(lang, i18n.text("classroom.joined", lang, student=welcome.student, url=member.url), reported)
    else:
        later = "" if member.is_refused else f" {i18n.text('classroom.later', lang)} {reported}"
        _banner(lang, i18n.text("classroom.not_joined", lang), f"{member.problem}{later}", is_warning=True)


def _banner(lang: Lang, title: str, text: str, is_warning: bool = False) -> None:
    if running_shell():
        page = render("banner.html", lang, title=title, text=text, is_warning=is_warning)
        _display(page, f"{title} {text}")
    else:
        print(title, text)


def present(lang: Lang) -> None:
    if running_shell():
        _display(render("present.html", lang), i18n.text("views.present", lang))


def _display(page: str, text: str) -> None:
    sys.modules["IPython.display"].display({"text/html": page, "text/plain": text}, raw=True)
