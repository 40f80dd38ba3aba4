"""Results as self-contained HTML. Whatever a student or a model wrote is escaped."""

import re
from functools import cache, partial
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from labkit.cases.compare import Comparison
from labkit.cases.report import Exchange, Report, Shown
from labkit.editions import Lang, say
from labkit.views import calls, labels
from labkit.views.json_lines import clip, json_lines
from labkit.views.text import summary

TEMPLATES = Path(__file__).with_name("templates")


def _with_code(text: str) -> Markup:
    """The kit's own prose, where `backticks` mark code."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))


@cache
def environment(lang: Lang, *folders: Path) -> Environment:
    """The templates here, and any in `folders`, which may import their macros."""
    env = Environment(
        loader=FileSystemLoader([*folders, TEMPLATES], encoding="utf-8"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    env.filters |= {
        "duration": labels.duration,
        "points": labels.points,
        "clip": clip,
        "with_code": _with_code,
    }
    env.globals |= {
        "lang": lang,
        "say": partial(_say, lang),
        "labels": labels,
        "calls": calls,
        "json_lines": json_lines,
        "summary": summary,
    }
    return env


def _say(lang: Lang, key: str, /, **values: Any) -> str:
    return say(key, lang, **values)


def render(template: str, lang: Lang, /, **values: Any) -> str:
    return environment(lang).get_template(template).render(**values)


def html(shown: Shown) -> str:
    kinds = {Exchange: "exchange", Report: "report", Comparison: "comparison"}
    name = next((name for kind, name in kinds.items() if isinstance(shown, kind)), "submission")
    return render(f"{name}.html", shown.lang, shown=shown)
