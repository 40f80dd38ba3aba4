"""Turns a text into letters, for intents.py's rules to match.

They are those of words.toml, S for a section, T for a new title, < and > for a place by a section,
and W for any other word.
"""

import re
import tomllib
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import takewhile
from pathlib import Path

from labkit.standin.text import fold
from labkit.worlds.research.corpus import Document

MAX_READ = 1000  # characters
USUAL_TITLES = ["Introduction", "Conclusion", "Summary", "References", "서론", "결론", "요약", "참고 문헌"]

Word = tuple[str, str]  # a letter, and the title that it stands for
Entry = tuple[str, str, str]  # the same, and a pattern

_ORDINALS = ["first|1st|첫", "second|2nd|두", "third|3rd|세", "fourth|4th|네", "fifth|5th|다섯"]
# Where a title of the user's own stands, and the words that cannot be part of one.
_TITLE = (
    r"(?:(?:section|chapter|part|something) (?:on|about|called)|rename .+? (?:to|as)) [\"']?(?:the )?([^,.;!?\"]+)"
    r"|\ban? (\w+) section(?! on| about)"
)
_TITLE_KO = (
    r"((?:\w+ ){0,2}\w+?)[\"']?"
    r"(?:(?:에 [대관]한| 관련)? (?:섹션|절|항목|파트|챕터)|에 [대관]한 내용|으?로 (?:바[꾸꿔]|변경))"
)
_NO_NOUN = r"""no|not|.*n't|never|nothing|if|unless|when|while|until|except|without|or|after|before|later|tomorrow
    |next|better|.*ly|is|are|was|be|has|can|will|must|might|.*ould
    |[안못]|다른|아무|어떤|모든|나중|내일|.+[면고서데지는은을를이가에한운된]"""


@cache
def _vocabulary() -> list[Entry]:
    words = tomllib.loads(Path(__file__).with_name("words.toml").read_text(encoding="utf-8"))
    return [(letter, "", entry) for letter, entries in words.items() for entry in entries.split()]


@lru_cache(maxsize=2048)
def _compiled(entry: str) -> re.Pattern[str]:
    return re.compile(rf"(?:{entry.replace('_', ' *')})(?!(?<=[a-z0-9])[a-z0-9])")


def _named(title: str) -> str:
    words = re.findall(r"[^\W_]+", fold(title).removeprefix("the ").removesuffix("s")) or ["(?!)"]
    return "intro(?:duction)?" if words == ["introduction"] else r"\W*(?:the )?".join(words) + "s?"


def names_of(titles: list[str], documents: list[Document]) -> Iterator[Entry]:
    for at, title in enumerate(titles):
        places = [*_ORDINALS[at : at + 1], *(["last|final|마지막(?!에)"] if title == titles[-1] else [])]
        name = f"{_named(title)}|(?:section|섹션)_{at + 1}|{at + 1}_번째?"
        name += "".join(f"|(?:{place})_(?:번째|거|section|part|one|섹션|절|항목)" for place in places)
        yield "S", title, name
        yield ">", title, f"after_(?:the_)?(?:{name})|(?:{name})_(?:섹션)?_(?:다음|뒤)에"
        yield "<", title, f"before_(?:the_)?(?:{name})|(?:{name})_(?:섹션)?_앞에"
    for title in [*(one.heading for one in documents), *USUAL_TITLES]:
        name = _named(title)
        yield (
            "T",
            title,
            rf"how (?:(?!no|about)\w+ ){{1,5}}{name}|{name}\w* (?:\w+ )?어떻게 (?:\w+ )?\w+지|{name}",
        )
    for one in documents[:1]:
        yield from (("", "", f"(?:of_)?{_named(name)}의?") for name in [one.topic, *one.keywords])


def _words(text: str, names: list[Entry]) -> Iterator[Word]:
    """The longest entry wins, but a reason may hide no title."""
    at = 0
    while (at := len(text) - len(text[at:].lstrip(" "))) < len(text):
        matches = [
            (found.end(), (letter, title))
            for letter, title, entry in [*names, *_vocabulary()]
            if (found := _compiled(entry).match(text, at))
            and not (
                letter == "y" and any(name and _compiled(one).search(found[0]) for _, name, one in names)
            )
        ]
        at, word = max(matches, key=lambda match: match[0], default=(len(text), ("W", "")))
        yield word


def own_titles(text: str, names: list[Entry]) -> Iterator[Entry]:
    def is_noun(word: str) -> bool:
        letters = {letter for letter, _ in _words(fold(word), names)}
        return bool(letters & set("STW")) and not re.fullmatch(_NO_NOUN, fold(word), re.VERBOSE)

    found = [takewhile(is_noun, "".join(one).split()[:4]) for one in re.findall(_TITLE, text, re.I)]
    found_ko = [[*takewhile(is_noun, one.split()[::-1])][::-1] for one in re.findall(_TITLE_KO, text)]
    titles = (re.sub(r" (?:at|by|of|from)$", "", " ".join(words)) for words in [*found, *found_ko])
    return (("T", title, _named(title)) for title in titles if title)


def read(text: str, names: list[Entry]) -> tuple[str, list[str]]:
    """The text's letters, and the title that each stands for."""
    words = (
        [word for word in _words(fold(text.strip()), names) if word[0]]
        if len(text) <= MAX_READ
        else [("W", "")]
    )
    letters = "".join(letter for letter, _ in words)
    if re.search(r"(?:^|[.?])[^Q.?]+\?", letters):
        return "W", [""]  # a question that is no request
    # A reason and a polite ending ask for nothing, and a comma counts only within a list.
    idle = re.compile("y|Q(?![^.?])|(?<![ST]),|,(?!,*[ST])")
    kept = [at for at in range(len(words)) if not idle.match(letters, at)]
    return "".join(letters[at] for at in kept).replace("Q", "V"), [words[at][1] for at in kept]
