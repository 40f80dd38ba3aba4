"""A customer's reason for cancelling. The grammar marks it, so its words need not be known."""

import re
from dataclasses import replace

from labkit.standin.text import fold
from labkit.worlds.shop.words import Word

_MARKED = re.compile(
    r"\b(?:(?:because|cos|since)\s(?:it|they|there|my|our|the)|(?:because|cos|since|as)\s(?:i|we)|as\sit(?='s|\s\w+n't))"
    r"\b(?:(?!\s-)[^,.;!?])*"
    r"|[^.;!?]+,?\sso\s(?=please|can|could|would|just|cancel|i\b)"
    r"|[^,.;!?]+(?:[어아해져라싸돼겨려와커빠]서|니까|으니|므로|때문에|바람에|관계로)(?=,?\s)"
)
# A sentence before the request, which has the last word, is a reason if it tells of the customer or the past.
_BEFORE = re.compile(r"\w[^,.;!?]+(?:[.!]|(?<=요))(?=\s.*(?:cancel|취소))")
_TELLS = re.compile(r"^(?:i|we)\b|(?:[았었했졌겼샀왔됐](?:어요|습니다|거든요|네요)|서요|같아요)\W*$")
# It may hide a condition, a time, somebody else's words or a retraction.
_HEDGE = re.compile(
    r"\b(?:unless|only|except|when|whenever|whether|but|say\w*|said|told|tell\w*|ask\w+|wrote|writes|think\w*|wants"
    r"|texts?|messages?|emails?|notes?|jok\w+|kidding|wait)\b|\b(?:no|not|don't)\W*$"
    r'|"|면\s|[다라냐자]고|말고|빼고|그[랬러]|[말문][했자]|(?:기다려|따라|받아)서'
)
_NO_REASON = {"cancel", "cancel_now", "cancellation", "cancelled", "request", "ask", "wish", "want"}
_NO_REASON |= {"doubt", "if", "rethink"}
_REJECTS = re.compile(r"n't\b|\b(?:not|no|never|too|wrong)\b|(?<!\S)[안못]\s|않|없|너무|잘못")
_PREFERS = re.compile(r"\b(?:and|other|keep\w*|without|than)\b|다른|[랑와과]\s")
_ANY_ORDER = re.compile(r"\b(?:the|my|an) order")


def with_reasons(text: str, words: list[Word]) -> list[Word]:
    """The words, with those of each reason made the concept `reason`."""
    folded = fold(text)
    for span in (*_MARKED.finditer(folded), *_BEFORE.finditer(folded)):
        inside = [word for word in words if span.start() <= word.start < span.end()]
        found = {word.concept for word in inside}
        is_reason = span.re is _MARKED or "reason" in found or _TELLS.search(span[0])
        if not is_reason or _HEDGE.search(span[0]) or found & _NO_REASON:
            continue
        # "It" is what the reason names only if the reason speaks against that, and nothing else is named.
        is_against = ("reason" in found or _REJECTS.search(span[0])) and not _PREFERS.search(span[0])
        names = [word for word in words if word.concept in ("product", "id")]
        kept = names if is_against and len(names) == 1 and not _ANY_ORDER.search(folded) else []
        if names and not kept and all(name in inside for name in names):
            continue
        words = [
            replace(one, concept="reason") if one in inside and one not in kept else one for one in words
        ]
    return words
