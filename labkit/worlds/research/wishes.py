"""The practice model's rules for what a reviewer asks: of an outline, and of a written section."""

import re
from dataclasses import dataclass
from typing import Literal

from labkit.worlds.research.corpus import terms
from labkit.worlds.research.situation import Section

Verb = Literal["add", "drop", "rename", "shorten", "unknown"]

MAX_READ = 2000  # characters; the patterns backtrack
_VERBS = "add|include|cover|remove|drop|delete|cut|skip|leave|rename|make|reduce|merge|shorten"
_CLAUSE = re.compile(
    rf"[.;!?\n]+(?:\s+|$)|\n|(?:,|,? and|,? but|,? then)\s+(?=(?:also |please )?(?:{_VERBS})\b)"
    r"|(?:(?<=[하빼넣꾸우이]고)|(?<=주고)),?\s+|그리고\s+",
    re.IGNORECASE,
)
_PART = r"(?:section|chapter|part)s?"
_KO_PART = r"(?:\s*(?:에 대한|에 관한|관련))?(?:\s*(?:섹션|항목|부분|내용)|\s+[절장])?"
_KO_TO = r"(?:으로|로)\s*(?:바[꾸꿔]|변경)"
_WANT = r"\b(?:add|include|want|need|like)\s+(?:\w+\s+){0,3}"
_ADD = r"\b(?:add|include|cover)\s+(?:an?\s+|one\s+|the\s+)?(?:new\s+)?"
_ASIDE = re.compile(r",?\s+(?:at the end|too|as well|please)$|^(?:맨 )?(?:끝|뒤|마지막)에\s+", re.IGNORECASE)
_RULES: list[tuple[Verb, str]] = [
    ("rename", rf"rename\s+(?:the\s+)?(?P<what>.+?)(?:\s+{_PART})?\s+(?:to|as)\s+(?P<new>.+)"),
    ("rename", rf"^(?P<what>.+?){_KO_PART}(?:의)?(?:\s*제목)?[을를은는]\s+(?P<new>.+?){_KO_TO}"),
    ("drop", r"\b(?:remove|drop|delete|cut|skip|leave out|without|no need for|don't need)\s+(?P<what>.+)"),
    ("drop", r"^(?P<what>.+?)\s*(?:빼|삭제|제외|없애|지[워우]|필요\s*없)"),
    ("add", rf"{_WANT}(?:{_PART}|something)\s+(?:on|about|for|called)\s+(?P<what>.+)"),
    ("add", rf"{_ADD}(?P<what>.+?)(?:\s+{_PART}\b.*)?$"),
    ("add", rf"^(?P<what>.+?){_KO_PART}[을를도]?\s*(?:하나\s*)?(?:더\s*|새로\s*)?(?:추가|넣|포함|다[뤄루])"),
    ("shorten", r"\bshort(?:er|en)\b|too long|fewer sections|짧게|간단히|너무 길"),
]
_NOTE = re.compile(
    r"\b(?:include|mention|add|say|note|explain)\s+(?:an?\s+(?:\w+\s+)?(?:note|line|sentence|paragraph)\s+"
    r"(?:on|about|that)\s+|that\s+)?(?P<en>.+)"
    r"|(?:에|에는|에도|에서)\s+(?P<ko>.+?)(?:에 대한|에 관한|[이라]*는|이?라고|(?<=다)고)?"
    r"\s*(?:짧은\s*)?(?:내용|설명|문장|메모)?[을를도]?\s*(?:짧게\s*|한 줄\s*)?(?:추가|넣|덧붙|포함|언급|적어)",
    re.IGNORECASE,
)
_ORDINALS = ["first|첫", "second|두 ?번째", "third|세 ?번째", "fourth|네 ?번째", "fifth|다섯 ?번째"]


@dataclass(frozen=True)
class Wish:
    verb: Verb
    what: str
    new: str = ""


def _clean(text: str) -> str:
    return text.strip(" .,!?'\"“”‘’")


def wishes_in(remarks: str) -> list[Wish]:
    return [_wish(clause) for clause in map(_clean, _CLAUSE.split(remarks[:MAX_READ])) if clause]


def _wish(clause: str) -> Wish:
    for verb, rule in _RULES:
        if found := re.search(rule, _ASIDE.sub("", clause[:300]), re.IGNORECASE):
            parts = found.groupdict()
            return Wish(verb, _clean(parts.get("what", clause)), _clean(parts.get("new", "")))
    return Wish("unknown", clause)


def meant(words: str, sections: list[Section]) -> list[Section]:
    """The sections that these words point to, by title or by number, in the order of the words."""
    words = words[:MAX_READ].casefold()
    if named := _by_title(words, sections):
        return named
    for at, one in enumerate(sections):
        ordinal = (
            f"|(?:{_ORDINALS[at]})(?: ?번째)? ?(?:section|part|섹션|절|항목)" if at < len(_ORDINALS) else ""
        )
        if re.search(rf"(?:section|섹션) {at + 1}(?!\d)|(?<!\d){at + 1} ?번{ordinal}", words):
            return [one]
    if re.search(r"last (?:section|part|one)|마지막", words):
        return sections[-1:]
    said = set(terms(re.sub(r"\bintro\b", "introduction", words)))
    return [one for one in sections if (own := set(terms(one.title))) and len(own & said) * 2 >= len(own)]


def _by_title(words: str, sections: list[Section]) -> list[Section]:
    """Long titles first, so that "Brewing at home" does not also name "Brewing"."""
    places = {}
    for title in sorted({one.title.casefold() for one in sections}, key=lambda title: (-len(title), title)):
        if title in words:
            places[title] = words.index(title)
            words = words.replace(title, " " * len(title))
    named = [one for one in sections if one.title.casefold() in places]
    return sorted(named, key=lambda one: places[one.title.casefold()])


def edit_in(message: str, title: str) -> Wish:
    """What a message wants done to the section with this title."""
    text = re.sub(
        rf"\s+(?:to|in)\s+(?:the\s+)?{re.escape(title)}(?:\s+section)?",
        "",
        message[:300],
        flags=re.IGNORECASE,
    )
    place = rf"^.*?{re.escape(title)}{_KO_PART}(?:[을를]\s*(?:수정|고쳐|업데이트)\w*|에[는도서]?)"
    if found := _NOTE.search(re.sub(place, "에", text, flags=re.IGNORECASE)):
        return Wish("add", _clean(found["en"] or found["ko"]))
    return Wish(
        "shorten" if re.search(r"\bshort(?:er|en)\b|too long|짧게|줄여", text, re.I) else "unknown", message
    )
