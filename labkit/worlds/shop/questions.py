"""How the practice model reads a customer. It answers only if known questions account for every word."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import Literal

from labkit.base.files import nfc
from labkit.base.i18n import Lang
from labkit.base.validation import Strict
from labkit.standin.text import fold
from labkit.worlds.shop.reasons import with_reasons
from labkit.worlds.shop.rows import sample
from labkit.worlds.shop.store import Shop
from labkit.worlds.shop.words import Word, table, words_in

ToolName = Literal["Get_orders", "Search_products", "Get_membership", "Search_policy"]

MAX_LENGTH = 600
MAX_CUTS = 24  # the work grows with their square

# Where one question may end and the next begin.
_CUT = re.compile(
    r"(?<=[?!.,;\n])\s|\s(?=(?:and|also|plus|but|so(?!\sfar)|because|as|since|[-–—+&]|그리고)\s)|(?<=[고랑데요지까다서죠])(?<![재출]고)\s"
)
_JOINT = re.compile(r"^\W*(?:(?:and|also|plus|so|그리고)\b\W*)*|[,;\s]+$", re.IGNORECASE)

_IMPERATIVE = re.compile(r"(?:^|[,.;:!]\s)cancel\s(?:the|my|it|that|order|mb)\b", re.IGNORECASE)
# Beside an order to cancel: a sentence about the customer, and a reason that has a second clause.
_TELLS = re.compile(r"\b(?:i|we|it)\b|[요다]\W*$", re.IGNORECASE)
_GOES_ON = re.compile(r"[,.;!]\s(?!thank|cheers|please|sorry|감사|고[맙마]|죄송|부탁)\w", re.IGNORECASE)


@cache
def concepts(names: str) -> frozenset[str]:
    """The concepts that are named, directly or through a set of questions.toml."""
    sets = table("questions")["sets"]
    return frozenset().union(
        *(concepts(sets[one]) if one in sets else {one} for one in re.findall(r"\w+", names))
    )


class Question(Strict):
    needs: str
    allows: str = ""
    strict: bool = False
    tools: tuple[ToolName, ...] = ()
    rules: tuple[str, ...] = ()
    act: Literal["cancel", "progress"] | None = None
    lists: bool = False  # it is about every order, or every product
    follow: bool = False  # it asks for what replaces a product
    refers: bool = False
    is_aside: bool = False  # it only says why the customer asks something else

    def fits(self, found: set[str]) -> bool:
        usual = "" if self.strict else "GRAMMAR DETAIL" if self.rules else "GRAMMAR"
        known = concepts(f"{self.needs} {self.allows} {usual}")
        return found <= known and all(
            found.isdisjoint(concepts(one)) == one.startswith("!") for one in self.needs.split()
        )


@cache
def _questions() -> list[Question]:
    return [Question.model_validate(one) for one in table("questions")["questions"]]


@dataclass(frozen=True)
class Part:
    """One thing that a message asks."""

    question: Question
    text: str  # in the customer's words, after any that it borrows from the rest of the message
    words: Sequence[Word]
    is_whole: bool = True  # it asks something by itself, so it need not join its neighbour

    def having(self, names: str) -> list[Word]:
        return [word for word in self.words if word.concept in concepts(names)]

    def values(self, names: str) -> list[str]:
        found = (sorted(word.values) or [word.text] for word in self.having(names))
        return list(dict.fromkeys(value for values in found for value in values))

    @property
    def is_list(self) -> bool:
        """Whether it names several orders. An id with its product is one."""
        names = sorted(word.concept for word in self.having("product id"))
        return len(names) > 1 and (names != ["id", "product"] or bool(self.having("and")))

    def titles(self, lang: Lang) -> list[str]:
        title = {
            en.title: own.title for en, own in zip(sample("en").clauses, sample(lang).clauses, strict=True)
        }
        return [*self.values("clause"), *(title[rule] for rule in self.question.rules)]


def parts_of(message: str, shop: Shop, lang: Lang) -> list[Part]:
    """The things that the message asks; none, unless they account for all of it."""
    text = re.sub(r"[^\S\n]+", " ", nfc(message)).strip()
    if len(text) > MAX_LENGTH:
        return []
    words = words_in(text, shop, lang)
    if parts := _read(text, words):
        return parts
    # Why goods are sent back can change the rule. Why an order is cancelled cannot.
    parts = _read(text, with_reasons(text, words))
    return parts if any(part.question.act == "cancel" and part.having("NAMED") for part in parts) else []


def _read(text: str, words: list[Word]) -> list[Part]:
    places = [match.end() for match in _CUT.finditer(fold(text))]
    cuts = [
        at
        for at, (one, two) in enumerate(pairwise(words), 1)
        if any(one.end <= p <= two.start for p in places)
    ]
    # The best reading of the words up to each cut: the fewest parts that ask nothing, then the most parts.
    best: dict[int, list[Part]] = {0: []}
    for end in [*cuts, len(words)] if words and len(cuts) <= MAX_CUTS else []:
        readings = [
            [*before, part]
            for start, before in best.items()
            if (part := _part(text, words, start, end, before))
        ]
        if readings:
            best[end] = min(readings, key=lambda parts: (sum(not one.is_whole for one in parts), -len(parts)))
    parts = best.get(len(words), [])
    return parts if _is_plain(parts, words) else []


def _part(text: str, words: list[Word], start: int, end: int, before: list[Part]) -> Part | None:
    own = words[start + (words[start].concept == "and" and end - start > 1) : end]
    found = {word.concept for word in own}
    said = _JOINT.sub("", text[own[0].start : words[end].start if end < len(words) else None])
    asks_more = {"have", "product"} <= found or not found <= concepts("GRAMMAR NAMED option")
    is_whole = bool(found & concepts("ASKING")) and asks_more
    has_verb = found & concepts("CANCELLING cancel_now")
    for borrowed in _borrowings(found, [*words[:start], *words[end:]], before[-1] if before else None):
        whole = found | {word.concept for word in borrowed}
        question = next((one for one in _questions() if one.fits(whole)), None)
        # An order to cancel needs its own verb, and an imperative is never a question about the rule.
        if question and (has_verb if question.act == "cancel" else not _IMPERATIVE.search(said)):
            needed = (one.text for one in borrowed if question.tools or one.concept not in concepts("NAMED"))
            lead = " ".join(dict.fromkeys(needed))
            part = Part(
                question,
                f"{lead}: {said}" if lead else said,
                [*borrowed, *own],
                (is_whole or question.act == "cancel") and not question.refers,
            )
            return part if question.act != "cancel" or _is_a_list(part) else None
    return None


def _borrowings(found: set[str], others: list[Word], last: Part | None) -> Iterator[list[Word]]:
    """What a part may take from the rest of the message, likeliest first. A worker sees only its own part."""
    state = [word for word in others if word.concept in concepts("CONDITION") and found & concepts("SENDING")]
    topic, names = (last.having("TOPIC CONDITION"), last.having("NAMED")) if last else ([], [])
    if last and found & concepts("cancel cancel_now"):
        is_an_order = last.question.tools == ("Get_orders",) and ("it" in found or not last.is_whole)
        names = names if is_an_order or last.having("reason") else []
    elif "order" in found:
        names = []
    has_topic = found & concepts("TOPIC product stock") and "use" not in found
    for one in ([], topic) if has_topic else (topic, []):
        yield from (
            [*state, *one, *named] for named in ([] if found & concepts("NAMED orders") else names, [])
        )


def _is_a_list(part: Part) -> bool:
    """Whether all that a cancellation names is meant: not so in "I ordered the lamp and want to cancel the tea"."""
    names = part.having("product id")
    if not part.is_list:
        return not part.having("and") or not part.having("latest first date it")
    between = [word.concept for word in part.words if names[0].start < word.start < names[-1].start]
    is_bare = set(between) <= concepts("product id option order article ending and")
    return is_bare and between.count("and") >= len(names) - 1 and not part.having("bought latest first date")


def _is_plain(parts: list[Part], words: list[Word]) -> bool:
    """Something is asked, nothing is taken back, and nothing is cancelled beside a condition or a doubt."""
    orders = [part for part in parts if part.question.act == "cancel"]
    named = (word.start for word in words if word.concept in concepts("NAMED CANCELLING cancel_now"))
    begun = min(named, default=MAX_LENGTH)
    last_name = max((word.start for word in words if word.concept in concepts("NAMED option")), default=0)
    verb = min((part.having("CANCELLING cancel_now")[0].start for part in orders), default=0)
    # Only between the name and the verb is it no correction: "I bought the lamp, sorry, please cancel it".
    if any(
        one.concept == "rethink" and begun < one.start and not last_name < one.start < verb for one in words
    ):
        return False
    if not orders:
        return not all(part.question.is_aside for part in parts)

    def is_harmless(part: Part) -> bool:
        if part.question.act or "Cancelling an order" in part.question.rules:
            return part in orders
        if part.question.is_aside:
            if part.words[0].start < verb:
                return bool(
                    part.having("reason") or (part.words[-1].end <= begun and _TELLS.search(part.text))
                )
            return bool(part.having("reason")) and not (
                part.having("want wish") or _GOES_ON.search(part.text)
            )
        # "My order is MB-40987. Please cancel it."
        is_topic = part.words[-1].end <= verb and (orders[0].having("it") or not orders[0].having("order"))
        tells = part.having("bought refund order id" if is_topic else "bought refund")
        only_tells = tells and not part.having("PROGRESS")
        return bool(only_tells or (part.is_whole and part.having("ask query which status")))

    # Where each must have come, if it is only a manner of speaking: "I like it, but please cancel".
    latest = {"if": -1, "doubt": -1, "but": verb}
    doubts = (word.start > latest[word.concept] for word in words if word.concept in latest)
    return not any(doubts) and all(map(is_harmless, parts))
