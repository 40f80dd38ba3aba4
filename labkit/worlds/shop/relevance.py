"""Which of the clauses that a search found the offline models quote. A search ranks even what only shares a word."""

from labkit.editions import Lang, say
from labkit.language.search import terms
from labkit.language.text import Rule
from labkit.worlds.shop.statements import statements
from labkit.worlds.shop.store import Row, Shop
from labkit.worlds.shop.vocabulary import folded, mentions, topic_words, words_of

# By its ending. Korean verbs have too many forms to list among the everyday words.
_VERB = Rule(r"(?:[어아나까게래돼해예에데든네]요|니[다까]|[죠줘]|는데|[하되려]면)$")


def relevant(clauses: list[Row], query: str, told: str, shop: Shop, lang: Lang) -> list[Row]:
    """The clause that covers the query best, and the others under its title. `told` is all that the worker knows."""
    possible = _applicable(clauses, told, lang)
    # A case's script asks by the title, so no grade depends on which words count as everyday ones.
    if titled := [one for one in possible if folded(one["title"]) == folded(query)]:
        return sorted(titled, key=lambda one: one["id"])
    topics, words = topic_words(query, shop), words_of(query)
    headed = {word: shop.topics.find(terms(word)[0]) for word in words}
    covered = {clause["id"]: _covered(clause, topics, headed) for clause in possible}
    nearness = shop.topics.find(query)

    def fit(clause: Row) -> tuple[int, int, float]:
        has = covered[clause["id"]]
        return len(has.intersection(topics)), len(has), nearness.get(clause["id"], 0)

    best = max(possible, key=fit, default=None)
    if best is None or not _is_enough(covered[best["id"]], topics):
        return []
    return sorted((one for one in possible if one["title"] == best["title"]), key=lambda one: one["id"])


def _is_enough(covered: set[str], topics: list[str]) -> bool:
    """One shared word may be chance, as "open" is in "opening hours", unless nothing else was asked about."""
    missed = [word for word in topics if word not in covered and not _VERB.found_in(word)]
    return len(covered) > 1 or (bool(covered) and not missed)


def _covered(clause: Row, topics: list[str], headed: dict[str, dict[str, float]]) -> set[str]:
    """The query's words that the clause has; none, unless its title or keywords have a topic word."""
    about = {word for word, ids in headed.items() if clause["id"] in ids}
    # By its first letters, so that "cancelled" is found in "cancellation".
    said = {word for word in topics if terms(word)[0][:6] in folded(clause["text"])}
    return about | said if about.intersection(topics) else set()


def _applicable(clauses: list[Row], told: str, lang: Lang) -> list[Row]:
    """Without those for another tier, or for another status of the order."""
    found = statements(told, lang)
    tiers, statuses = (say(f"shop.{name}", lang).split() for name in ("tiers", "statuses"))
    # A tier that was looked up outranks one that the question merely names.
    looked_up = [one.values["tier"] for one in found if one.kind == "member"]
    tier = looked_up or [name for name in tiers if mentions(told, name)]
    status = [one.values["status"] for one in found if one.kind == "order"]

    def applies(clause: Row) -> bool:
        limits = set(clause["applies_to"])
        known = status if limits & set(statuses) else tier
        return not limits or not known or bool(limits & set(known))

    return list(filter(applies, clauses))
