"""The documents that a report can draw on offline, and full-text search over them."""

import re
import sqlite3
import tomllib
from contextlib import closing
from functools import cache, lru_cache
from pathlib import Path

from labkit.base.i18n import LANGS, Lang
from labkit.base.validation import Strict
from labkit.standin import search as text_search
from labkit.standin.text import language_of

MAX_RESULTS = 5

_ASKING = re.compile(
    r"\b(?:write|short|research|report|focus|sections?)\b|(?:보고서|섹션|대해|작성)\w*|\w*(?:주세요|줘)|[대관]한\b|짧은",
    re.IGNORECASE,
)


class Document(Strict):
    id: str
    topic: str
    heading: str
    text: str
    keywords: list[str] = []  # other names of the topic

    @property
    def title(self) -> str:
        return f"{self.topic}: {self.heading}"

    @property
    def lang(self) -> Lang:
        return language_of(self.text)


class Data(Strict):
    """Added to the corpus."""

    documents: list[Document] = []


@cache
def sample() -> list[Document]:
    topics = tomllib.loads(Path(__file__).with_name("corpus.toml").read_text(encoding="utf-8"))["topics"]
    return [
        Document(id=f"{topic['id']}-{number}", heading=written[lang][0], text=written[lang][1], **topic[lang])
        for lang in LANGS
        for topic in topics
        for number, written in enumerate(topic["documents"], 1)
    ]


def terms(text: str) -> list[str]:
    """The words that say what a text is about: not those that ask for a report, and without their plural."""
    return [term.removesuffix("s") for term in text_search.terms(_ASKING.sub(" ", text))]


def search(documents: list[Document], query: str) -> list[Document]:
    """The best matches by BM25, in the query's language where there are any."""
    rows = tuple((" ".join([one.title, *one.keywords]), one.text) for one in documents)
    matches = [documents[at] for at in _ranked(rows, _ASKING.sub(" ", query))]
    # One shared word is no match: "the risks of skydiving" must not find the risks of something else.
    wanted = set(terms(query))
    found = [one for one in matches if _names_topic(one, wanted)] or [
        one for one in matches if len(wanted & set(terms(f"{one.title} {one.text}"))) > len(wanted) * 0.6
    ]
    lang = language_of(query)
    return ([one for one in found if one.lang == lang] or found)[:MAX_RESULTS]


@lru_cache(maxsize=256)
def _ranked(rows: tuple[tuple[str, str], ...], query: str) -> tuple[int, ...]:
    with closing(sqlite3.connect(":memory:")) as db:
        index = text_search.Index(db, "documents")
        index.create()
        for at, row in enumerate(rows):
            index.put(str(at), *row)
        return tuple(map(int, index.find(query)))


def _names_topic(document: Document, wanted: set[str]) -> bool:
    names = (set(terms(name)) for name in (document.topic, *document.keywords))
    return any(name and name <= wanted for name in names)
