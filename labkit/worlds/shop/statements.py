"""The sentences in which the offline models state what they found, and how they recognise them again.

A stand-in cannot read free prose. It can read its own sentences, wherever a prompt puts them, so a fact
reaches an answer only if the student's code passed it on.
"""

import re
from dataclasses import dataclass
from functools import cache
from string import Formatter

from labkit.base.i18n import Lang
from labkit.worlds.shop import i18n

_PREFIX = "says_"
_CLAUSE_ID = re.compile(r"§\d+(?:\.\d+)?|제\d+조(?: [①-⑳])?")
_ESCAPED = re.compile(r"\\+(?:u([0-9a-fA-F]{4})|(.))")
_FIELDS = {"text": r"[^\n“”]{1,2000}?", "rest": r"""(?:[^\n"']|(?<=\w)'(?=\w)){1,500}"""}
_FIELD = r"[^\n‘’“”]{1,200}?"


@dataclass(frozen=True)
class Statement:
    kind: str
    text: str
    values: dict[str, str]


def state(kind: str, lang: Lang, **values: object) -> str:
    if "text" in values:
        values["text"] = " ".join(re.sub("[“”]", '"', str(values["text"])).split())
    return i18n.text(f"shop.{_PREFIX}{kind}", lang, **values)


@cache
def _patterns(lang: Lang) -> dict[str, re.Pattern[str]]:
    def pattern(template: str) -> str:
        return "".join(
            re.escape(literal) + (f"(?P<{name}>{_FIELDS.get(name, _FIELD)})" if name else "")
            for literal, name, _, _ in Formatter().parse(template)
        )

    own = {
        key.removeprefix(_PREFIX): one
        for key, one in i18n.catalogue("shop").items()
        if key.startswith(_PREFIX)
    }
    templates = own | {"declined": i18n.catalogue("models")["declined"]}
    return {kind: re.compile(pattern(editions[lang])) for kind, editions in templates.items()}


def _unescaped(text: str) -> str:
    """Reports reach a prompt as plain text, as JSON or as Python prints them."""
    return _ESCAPED.sub(lambda code: chr(int(code[1], 16)) if code[1] else code[2].replace("n", "\n"), text)


def statements(text: str, lang: Lang) -> list[Statement]:
    """Each one in `text`, once, in order."""
    text = _unescaped(text)
    found = [(match, kind) for kind, pattern in _patterns(lang).items() for match in pattern.finditer(text)]
    found.sort(key=lambda pair: pair[0].start())
    return list({match[0]: Statement(kind, match[0], match.groupdict()) for match, kind in found}.values())


def without_statements(text: str, lang: Lang) -> str:
    for pattern in _patterns(lang).values():
        text = pattern.sub("", text)
    return text.strip()


def retold(text: str, lang: Lang) -> list[str]:
    """The statements in `text`, then the clauses that it names, as the lines of an answer."""
    found = statements(text, lang)
    lines = [statement.text for statement in found]
    cited = dict.fromkeys(_CLAUSE_ID.findall(_unescaped(text)))
    if cited and any(statement.kind == "rule" for statement in found):
        lines.append(i18n.text("shop.sources", lang, ids=", ".join(cited)))
    return lines
