"""HTML templates, in which whatever is filled in is escaped."""

from pathlib import Path
from types import SimpleNamespace

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from labkit.base.i18n import Lang, Messages


def environment(lang: Lang, messages: Messages, *folders: Path) -> Environment:
    """A template has `lang`, and `i18n.text` in that language."""
    env = Environment(
        loader=FileSystemLoader(folders, encoding="utf-8"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    in_lang = SimpleNamespace(text=lambda key, /, **values: messages.text(key, lang, **values))
    env.globals |= {"lang": lang, "i18n": in_lang}
    return env
