"""Finds the concepts of lexicon.toml in a text, and the words that it doesn't know."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from labkit.standin.text import Rule

_WORD = Rule(r"""
    (?P<ticket>(?<![a-z0-9])(?:(?:t[-_]?|inc-?|req-?)\d{3,8}|(?:ticket|티켓)_(?:number_|번호_)?\#?\d{4,6}
        |\d{4,6}(?=번?_?티켓))(?!\d))
    |[a-z0-9][a-z0-9']*|[가-힣]+
""")
_PARTICLE = Rule("(?:[이가은는을를도만에의로]|에서|으로|이?랑|하고|좀)?")
_ENDINGS = (
    "이가은는을를도만에의로으와과랑부까요죠고구게겠기나냐네니다더던데되돼된될됐됨됩드든들라래러런럼려렸리"
    "릴면며봐보서세셔시신실십습아야어었았여예인일입있없안못주줘줄지져졌하해한할함합했히거건것쯤좀떻떡희"
)
_LONGEST_PHRASE = 6


class Concept(NamedTuple):
    """A table of the lexicon, whose header explains the fields."""

    domain: str
    name: str
    weight: int = 2
    family: str = ""
    host: bool = False
    distinct: bool = False


class Hit(NamedTuple):
    concept: Concept
    term: str
    start: int


class Vocabulary(NamedTuple):
    hits: list[Hit]
    unknown: list[str]


TICKET_NUMBER = Concept("it", "ticket_number", weight=3, distinct=True)


def _inflections(term: str) -> Iterator[str]:
    yield term + ("es" if term.endswith(("s", "x", "ch", "sh")) else "s")
    if len(term) > 2:
        stem = term.removesuffix("e")
        yield from (stem + "ed", stem + "ing")
    if len(term) in (3, 4, 5):
        yield from (term + term[-1] + "ed", term + term[-1] + "ing")


def _terms(listing: str) -> list[str]:
    return [term.strip() for term in listing.split(",") if term.strip()]


class Lexicon:
    def __init__(self, source: str) -> None:
        import tomllib  # here, to keep it out of the package's import time

        self._english: dict[str, tuple[Concept, str]] = {}
        self._korean: dict[str, list[tuple[str, Concept]]] = {}  # by first syllable, longest first
        self._common: frozenset[str] = frozenset()
        for domain, tables in tomllib.loads(source).items():
            for name, table in tables.items():
                english, korean = _terms(table.pop("en", "")), _terms(table.pop("ko", ""))
                concept = Concept(domain, name, **table)
                for term in english:
                    self._english.setdefault(term, (concept, term))
                if name == "common":
                    self._common = frozenset(korean)
                    continue
                for term in korean:
                    for spelling in dict.fromkeys((term, term.replace(" ", ""))):
                        self._korean.setdefault(term[0], []).append((spelling, concept))
        for entries in self._korean.values():
            entries.sort(key=lambda entry: -len(entry[0]))
        # After the listed terms, so that "windows" is never taken for a plural.
        for term, entry in list(self._english.items()):
            for form in _inflections(term):
                self._english.setdefault(form, entry)
        self._openers = {term.partition(" ")[0] for term in self._english if " " in term}

    def scan(self, text: str) -> Vocabulary:
        """Read a folded text from left to right, taking the longest term at each place."""
        found = Vocabulary([], [])
        matches = list(_WORD.pattern.finditer(text))
        words = [match[0].replace("'", "") for match in matches]
        covered = 0
        for i, (match, word) in enumerate(zip(matches, words, strict=True)):
            start, end = match.span()
            if end <= covered:
                continue
            if match["ticket"]:
                found.hits.append(Hit(TICKET_NUMBER, "".join(filter(str.isdigit, word)), start))
            elif word.isascii():
                for size in range(
                    min(_LONGEST_PHRASE, len(words) - i) if word in self._openers else 1, 0, -1
                ):
                    if entry := self._english.get(" ".join(words[i : i + size])):
                        covered = matches[i + size - 1].end()
                        if entry[0].name != "common":
                            found.hits.append(Hit(*entry, start))
                        break
                else:
                    if word.isalpha() and len(word) > 1:
                        found.unknown.append(word)
            else:
                covered = self._scan_korean(text, start, end, covered, found.hits)
                suffix = text[start - 1 : start].isalnum()  # the particle of "VPN이", the counter of "3층"
                if covered <= start and not suffix and not self._is_common(word):
                    found.unknown.append(word)
        return found

    def _is_common(self, word: str) -> bool:
        """A common stem, then an ending or another stem: 주세요 is common, 주전자 is not."""
        return any(
            word[:size] in self._common
            and (size >= len(word) or word[size] in _ENDINGS or word[size : size + 2] in self._common)
            for size in range(1, 5)
        )

    def _scan_korean(self, text: str, start: int, end: int, covered: int, hits: list[Hit]) -> int:
        for at in range(start, end):
            if at < covered:
                continue
            for term, concept in self._korean.get(text[at], ()):
                if not text.startswith(term, at):
                    continue
                # Cues are verb stems, so any ending may follow; a short noun must stand alone.
                if len(term) == 1 and (at > start or not _stands_alone(concept, text, at, end)):
                    continue
                if term == "주차" and text[at - 1 : at].isdigit():  # "3주차" is a week, not parking
                    continue
                hits.append(Hit(concept, term.replace(" ", ""), at))
                covered = at + len(term)
                break
        return covered


def _stands_alone(concept: Concept, text: str, at: int, end: int) -> bool:
    if concept.domain == "cue" or concept.name in ("symptom", "climate"):
        return True
    return _PARTICLE.pattern.fullmatch(text, at + 1, end) is not None


@cache
def lexicon() -> Lexicon:
    from pathlib import Path

    return Lexicon(Path(__file__).with_name("lexicon.toml").read_text(encoding="utf-8"))
