"""What a stand-in says when it has not accounted for a whole sentence. Every world says it alike."""

import re
from functools import cache

from labkit.base import i18n
from labkit.base.i18n import LANGS, Lang

MAX_QUOTE = 200


def declined(lang: Lang, text: str, example: str) -> str:
    """`text` is what it did not follow, and `example` a wording that it does."""
    return i18n.text("models.declined", lang, text=_quotable(text), example=_quotable(example))


def refusals(text: str) -> list[str]:
    """Each sentence from `declined` in `text`, which may be JSON."""
    return list(dict.fromkeys(_pattern().findall(text)))


def has_declined(text: str) -> bool:
    return bool(_pattern().search(text))


def _quotable(text: str) -> str:
    # With nothing in it that JSON escapes, the sentence is found again wherever a student's code puts it.
    text = " ".join(re.sub(r'["“”\\]', "'", text).split())
    return text if len(text) <= MAX_QUOTE else f"{text[:MAX_QUOTE]}…"


@cache
def _pattern() -> re.Pattern[str]:
    blanks = (re.escape(i18n.text("models.declined", lang, text="\0", example="\0")) for lang in LANGS)
    return re.compile("|".join(blanks).replace("\0", "[^“”]*"))
