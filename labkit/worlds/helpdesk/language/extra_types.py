"""Matches a clause to the task types that a student added to the prompt."""

from collections.abc import Mapping
from typing import NamedTuple

from labkit.base.files import nfc
from labkit.standin.text import Rule, fold
from labkit.worlds.helpdesk.language.lexicon import Concept, lexicon
from labkit.worlds.helpdesk.language.meaning import Meaning

_BUILT_IN = ("it", "meeting", "other")
_SUFFIX = Rule(
    """(?<=[가-힣]{2})(?:에서|으로|이랑|하고|관련|[이가은는을를도에의로와과랑]|[하해했].{0,6})$
        |(?<=[a-z]{3})(?:ing|ed|es|e|s)$"""
)


class ExtraType(NamedTuple):
    name: str
    concepts: set[Concept]
    terms: set[str]
    words: set[str]


def _stems(words: list[str]) -> set[str]:
    return {_SUFFIX.pattern.sub("", word) for word in words}


def read_types(descriptions: Mapping[str, str]) -> list[ExtraType]:
    types = []
    for name, description in descriptions.items():
        if name.lower() not in _BUILT_IN:
            hits, unknown = lexicon().scan(fold(nfc(f"{name}, {description}")))
            hits = [hit for hit in hits if hit.concept.domain != "cue"]
            types.append(ExtraType(name, {h.concept for h in hits}, {h.term for h in hits}, _stems(unknown)))
    return types


def best_type(meaning: Meaning, types: list[ExtraType]) -> str | None:
    """The added type that fits best (the first, on a tie), or None if none shares anything."""
    best = max(types, key=lambda extra: _fit(meaning, extra), default=None)
    return best.name if best and _fit(meaning, best) else None


def _fit(meaning: Meaning, extra: ExtraType) -> int:
    named = [hit for hit in meaning.subjects if hit.concept.weight > 1]
    same = sum(
        hit.term in extra.terms or (hit.concept in extra.concepts and not hit.concept.distinct)
        for hit in named
    )
    if meaning.domain in _BUILT_IN and meaning.subjects:
        return same  # these have a type already: "phishing" takes phishing, not the rest of IT
    # "office" is a drawer of unrelated things, not a department.
    domains = {concept.domain for concept in extra.concepts if concept.weight > 1} - {"office", "it"}
    return 2 * (same + len(_stems(meaning.unknown) & extra.words)) + (meaning.domain in domains)
