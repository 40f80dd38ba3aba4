"""A text's fingerprints, by copydetect's winnowing, and where in the text each one stands."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from copydetect.utils import get_document_fingerprints

from grader.similarity.parts import Kind, Part
from grader.similarity.tokens import Passage, code_passages, prose_passages, words

Span = tuple[int, int]


@dataclass(frozen=True)
class Method:
    passages: Callable[[str], Iterator[Passage]]
    length: int  # the tokens in a fingerprint
    window: int  # of so many fingerprints in a row, at least one is kept
    enough: int  # fewer shared fingerprints than this can be chance


METHODS: dict[Kind, Method] = {
    "code": Method(code_passages, length=12, window=1, enough=75),
    "prose": Method(prose_passages, length=20, window=5, enough=25),
}


def fingerprints(part: Part) -> dict[int, list[Span]]:
    method = METHODS[part.kind]
    return _winnow(method.passages(part.text), method.length, method.window)


def given_fingerprints(parts: Iterable[Part]) -> set[int]:
    """Every one, not only those that winnowing keeps. Prose counts also as a string, pasted into code."""
    found: set[int] = set()
    for part in parts:
        method = METHODS[part.kind]
        found.update(_winnow(method.passages(part.text), method.length, 1))
        if part.kind == "prose":
            found.update(_winnow([words(part.text)], METHODS["code"].length, 1))
    return found


def _winnow(passages: Iterable[Passage], length: int, window: int) -> dict[int, list[Span]]:
    spans: dict[int, list[Span]] = defaultdict(list)
    for tokens in passages:
        if len(tokens) >= length:
            _, places = get_document_fingerprints(tuple(token.value for token in tokens), length, window)
            for value, starts in places.items():
                spans[int(value)] += [(tokens[at].start, tokens[at + length - 1].end) for at in starts]
    return spans
