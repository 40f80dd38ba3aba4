"""What every rule needs from raw text: its language, one spelling to match on, and patterns."""

import re
from functools import cached_property
from typing import Literal

from labkit.base.files import nfc


class Rule:
    """A verbose regular expression, compiled on first use so that importing stays cheap.

    Verbose mode ignores spaces, so a space in the text is written `_`.
    """

    def __init__(self, source: str) -> None:
        self.source = source

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        return re.compile(self.source.replace("_", r"\ "), re.VERBOSE)

    def found_in(self, text: str) -> bool:
        return self.pattern.search(text) is not None


# One character for one, unlike str.lower(), so that an offset in the folded text holds in the original.
_FOLDED = {
    **{code: chr(code).lower() for code in range(ord("A"), ord("Z") + 1)},
    **{code + 0xFEE0: chr(code).lower() for code in range(ord("!"), ord("~") + 1)},  # full-width forms
    **dict(zip(map(ord, "’‘“”。、\t\r\u00a0\u3000"), "''\"\".,    ", strict=True)),
}
_KOREAN_WORD = Rule("[가-힣ㄱ-ㅣ]+")
_ENGLISH_GRAMMAR = Rule(r"""
    \b(?:i|my|me|we|you|the|an|is|are|was|to|of|and|for|in|on|by|with|from|will|can|do|does|how|what|not
    |please|this|that|has|have|says|keeps)\b(?![가-힣])""")
_KOREAN_GRAMMAR = Rule(r"(?:[요다까죠줘돼됨함음임가을를는에고좀안법]|까지|에서|으로|부탁)\b")
_ENGLISH_WORD = Rule("[a-z]{2,}")


def fold(text: str) -> str:
    """Lower case with plain punctuation, of the same length."""
    return text.translate(_FOLDED)


def closes_bracket(text: str, start: int, end: int) -> bool:
    """Tells the end of "(room 3)" from the list marker "3)"."""
    before = text[max(0, start - 80) : start]
    return text[end - 1 : end] == ")" and text[start] != "(" and before.rfind("(") > before.rfind(")")


def language_of(text: str) -> Literal["en", "ko"]:
    """The text's language, by its grammar: Korean borrows English nouns, English quotes Korean names."""
    text = fold(nfc(text))
    korean = len(_KOREAN_WORD.pattern.findall(text))
    if not korean:
        return "en"
    lead = len(_KOREAN_GRAMMAR.pattern.findall(text)) - len(_ENGLISH_GRAMMAR.pattern.findall(text))
    if lead:
        return "ko" if lead > 0 else "en"
    return "ko" if 2 * korean >= len(_ENGLISH_WORD.pattern.findall(text)) else "en"
