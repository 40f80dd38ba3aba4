"""A sentence as the concepts of its words: those of lexicon.toml, and the names in the shop's data."""

import json
import re
import tomllib
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from labkit.base.i18n import Lang
from labkit.standin.text import fold
from labkit.worlds.shop import i18n
from labkit.worlds.shop.rows import DEFAULT_CUSTOMER, sample
from labkit.worlds.shop.store import Shop

_PARTICLES = "(?=(?:[은는이가을를도의만요에엔로랑]|에[서게]|한테|으로|부터|까지){0,2}\\b)"
_ENDINGS = r"(?:(?<![a-z])|(?:(?<=[a-z]{3})(?:e?s|e?d|ing|ly))?(?:'(?:s|d|ll|ve|re|m)?)?(?![a-z0-9']))"
_GAP = re.compile(r'[^\w?"£%&+]+')
_BLANK = re.compile("[\nㅠㅜㅎㅋ]")  # the Korean letters are tears and laughter

Known = tuple[str, re.Pattern[str], frozenset[str]]  # a concept, its words, and their names in the data
Rows = tuple[tuple[str, ...], ...]


@dataclass(frozen=True)
class Word:
    concept: str
    text: str
    start: int
    end: int
    values: frozenset[str] = frozenset()  # the names in the data that it may stand for


@cache
def table(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text(encoding="utf-8"))


@lru_cache(maxsize=1024)
def _pattern(entries: str) -> re.Pattern[str]:
    # An alternation takes the first that matches, so phrases come before the words that they begin with.
    source = "|".join(sorted(entries.split(), key=lambda one: (one.count("_"), len(one)), reverse=True))
    source = source.replace("_?", "_").replace("_", r"\s?").replace("'", "'?").replace("~", _PARTICLES)
    return re.compile(f"(?:{source}){_ENDINGS}")


@cache
def _concepts() -> list[Known]:
    pieces, concepts = table("lexicon")["pieces"], table("lexicon")["concepts"]
    return [
        (name, _pattern(re.sub("@([a-z]+)", lambda piece: pieces[piece[1]], entries)), frozenset())
        for name, entries in concepts.items()
    ]


def _signature(name: str) -> list[Known]:
    """The customer's own name, with which a message may begin or end."""
    names = fold(name).split()
    entries = (
        table("lexicon")["signature"].format("_".join(map(re.escape, one))) for one in (names, names[:1])
    )
    return [("polite", _pattern(" ".join(entries)), frozenset())] if names else []


class _Data(NamedTuple):
    """All that a reading takes from the shop. A class is graded on the same few, so readings are kept by it."""

    customer: str
    orders: Rows
    products: Rows
    clauses: Rows


def _data_of(shop: Shop) -> _Data:
    wanted = (
        "id, product FROM orders",
        "name, keywords, options FROM products",
        "title, keywords FROM clauses",
    )
    tables = (tuple(map(tuple, shop.db.execute(f"SELECT {columns}"))) for columns in wanted)
    return _Data((shop.customer(DEFAULT_CUSTOMER) or {}).get("name", ""), *tables)


@lru_cache(maxsize=128)
def _names(data: _Data, lang: Lang) -> list[Known]:
    found: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
    for order, product in data.orders:
        found["product", product].add(product)
        if number := re.search(r"\d{5,}$", order):
            found["id", number[0]].add(order)
    for product, keywords, options in data.products:
        for word in (product, *product.split(), *keywords.split()):
            found["product", word].add(product)
        for word in " ".join(json.loads(options)).split():
            found["option", word].add(word)
    titles = {clause.title for clause in sample(lang).clauses}
    for title, keywords in data.clauses:
        for word in [] if title in titles else (title, *keywords.split()):
            found["clause", word].add(title)
    for name in i18n.text("shop.tiers", lang).split():
        found["tier_name", name].add(name)

    def pattern(word: str) -> re.Pattern[str]:
        own = "_".join(map(re.escape, fold(word).split()))
        return _pattern(f"{own} {table('lexicon')['synonyms'].get(word, '')}")

    return [(concept, pattern(word), frozenset(names)) for (concept, word), names in found.items() if word]


def words_in(text: str, shop: Shop, lang: Lang) -> list[Word]:
    """All of `text`. A word that is known nowhere has the concept `unmodelled`."""
    return list(_words(text, _data_of(shop), lang))


@lru_cache(maxsize=512)
def _words(text: str, data: _Data, lang: Lang) -> list[Word]:
    known = [*_names(data, lang), *_signature(data.customer), *_concepts()]
    known.append(("unmodelled", re.compile(r"[a-z0-9']+|."), frozenset()))
    words: list[Word] = []
    folded, at = _BLANK.sub(" ", fold(text)), 0
    while at < len(text):
        if gap := _GAP.match(folded, at):
            at = gap.end()
            continue
        matches = ((match.end(), one) for one in known if (match := one[1].match(folded, at)))
        end, (concept, _, values) = max(matches, key=lambda pair: pair[0])
        word = Word(concept, text[at:end], at, end, values)
        last = words[-1] if words else word
        # "Aria kettle" is one product. A "tea kettle" is none.
        if last is not word and last.concept == concept == "product" and not text[last.end : at].strip():
            both = words.pop().values & values
            word = replace(last, text=text[last.start : end], end=end, values=both)
            word = word if both else replace(word, concept="unmodelled")
        words.append(word)
        at = end
    return words
