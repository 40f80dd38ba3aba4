"""Results as self-contained HTML. Whatever a student or a model wrote is escaped."""

import re
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment
from markupsafe import Markup, escape

from labkit.base import files, i18n, templates
from labkit.base.errors import error
from labkit.base.i18n import Lang
from labkit.display import calls, labels
from labkit.display.json_lines import clip, json_lines
from labkit.display.text import summary
from labkit.schema.comparison import Comparison
from labkit.schema.results import Exchange, Report, Shown
from labkit.schema.scorecard import Scorecard

TEMPLATES = Path(__file__).with_name("templates")


def _with_code(text: str) -> Markup:
    """The kit's own prose, where `backticks` mark code."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))


@cache
def environment(lang: Lang, *folders: Path, messages: i18n.Messages = i18n.KIT) -> Environment:
    """The templates here, and any in `folders`, which may import their macros."""
    env = templates.environment(lang, messages, *folders, TEMPLATES)
    env.filters |= {
        "duration": labels.duration,
        "points": labels.points,
        "clip": clip,
        "with_code": _with_code,
    }
    env.globals |= {
        "labels": labels,
        "calls": calls,
        "json_lines": json_lines,
        "summary": summary,
    }
    return env


def render(template: str, lang: Lang, /, **values: Any) -> str:
    return environment(lang).get_template(template).render(**values)


def html(shown: Shown) -> str:
    kinds = {Exchange: "exchange", Report: "report", Comparison: "comparison", Scorecard: "scorecard"}
    name = next((name for kind, name in kinds.items() if isinstance(shown, kind)), "submission")
    return render(f"{name}.html", shown.lang, shown=shown)


def page_path(path: Path) -> Path:
    if path.suffix.lower() not in (".html", ".htm"):  # so that a slip cannot overwrite the student's code
        raise error("scorecard.not_html", path=path)
    return path


def save_scorecard(card: Scorecard, path: Path) -> None:
    files.write(path, render("scorecard_page.html", card.lang, shown=card))
