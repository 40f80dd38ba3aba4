"""The templates of this lab's views, in its world's words."""

from pathlib import Path
from typing import Any

from labkit.base.i18n import Lang
from labkit.display.html import environment
from labkit.worlds.research import i18n

TEMPLATES = Path(__file__).with_name("templates")


def render(template: str, lang: Lang, /, **values: Any) -> str:
    return environment(lang, TEMPLATES, messages=i18n).get_template(template).render(**values)
