"""Groups a message's clauses into tasks, and says when it cannot tell how they belong together."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import pairwise

from labkit.base.files import nfc
from labkit.standin.text import fold
from labkit.worlds.helpdesk.language.clauses import Clause, Link, split_clauses
from labkit.worlds.helpdesk.language.extra_types import best_type, read_types
from labkit.worlds.helpdesk.language.hedges import is_hedged, singles_out
from labkit.worlds.helpdesk.language.lexicon import Hit
from labkit.worlds.helpdesk.language.meaning import Meaning, read_clause


@dataclass(frozen=True)
class Task:
    """`text` is a slice of the message (in NFC). A task that was not `followed` has the type `other`."""

    type: str
    text: str
    followed: bool = True
    asking: tuple[Meaning, ...] = field(default=(), compare=False)  # its clauses, but for the ctx-setting


@dataclass(slots=True, eq=False)
class _Part:
    clause: Clause
    meaning: Meaning
    type: str  # empty if the clause doesn't show one

    @property
    def announced(self) -> bool:
        return self.clause.link >= Link.ALSO or self.meaning.adds

    @property
    def leads(self) -> bool:
        """Could the clause be a task by itself?"""
        meaning = self.meaning
        if not self.type:
            is_tied = meaning.refers or meaning.elaborates or self.clause.link == Link.DEPENDENT
            is_request = not meaning.background if self.announced else meaning.active and not is_tied
            return is_request and bool(meaning.unknown)
        if meaning.active or meaning.adds or meaning.has("summarise") or self.clause.link == Link.ITEM:
            return True
        # Nobody describes a printer to the helpdesk for fun, but people do mention their holidays.
        is_work = meaning.domain in ("it", "meeting", "facilities") or (
            meaning.fragment and self.clause.link == Link.SENTENCE
        )
        return not meaning.background and (self.announced or is_work)


class _Unclear(Exception):
    """The clauses could be one task or two."""


def read_tasks(message: str, extra: Mapping[str, str] | None = None) -> list[Task]:
    """Split a helpdesk message into `it`, `meeting` and `other` tasks, in the message's order.

    `extra` maps further type names to their descriptions, in either language.
    """
    message = nfc(message)
    not_followed = [Task("other", message.strip(), followed=False)] if message.strip() else []
    parts = _read_parts(fold(message), extra or {})
    if not parts or any(is_hedged(part.meaning) for part in parts):
        return not_followed
    try:
        groups = _group(parts)
    except _Unclear:
        return not_followed
    tasks = []
    for group, leaders in groups:
        words = message[group[0].clause.start : group[-1].clause.end].rstrip(",; ")
        asking = tuple(one.meaning for one in group if one is leaders[0] or one.leads or one.meaning.active)
        tasks.append(Task(leaders[0].type or "other", words, bool(leaders[0].type), asking))
    return tasks or not_followed


def _read_parts(text: str, extra: Mapping[str, str]) -> list[_Part]:
    types = read_types(extra)

    def read(clause: Clause) -> _Part:
        meaning = read_clause(text[clause.start : clause.end])
        built_in = meaning.domain if meaning.domain in ("it", "meeting", "") else "other"
        return _Part(clause, meaning, best_type(meaning, types) or built_in)

    parts: list[_Part] = []
    for part in map(read, split_clauses(text)):
        last = parts[-1] if parts else None
        is_pasted = not part.meaning.asks and part.clause.link != Link.ALSO
        if last and last.type == "meeting" and last.meaning.text.endswith(":") and is_pasted:
            last.clause = last.clause._replace(end=part.clause.end)  # notes may mention anything
        else:
            parts.append(part)
    _share_verbs(parts)
    _share_topics(parts)
    return parts


def _share_topics(parts: list[_Part]) -> None:
    """A clause that shows no type may be explained by the one after it."""
    for one, following in pairwise(parts):
        before, after = one.meaning, following.meaning
        if one.type or following.announced:
            continue
        # "I missed the standup. What was the gist?", "What came up at the standup? Notes attached."
        if before.has("event") and following.type == "meeting" and after.background:
            one.type = "meeting"
        elif before.has("event") and not following.type and after.has("summarise", "outcome"):
            following.type = "meeting"
        is_tied = before.text.endswith(("데", "더니")) or after.text.startswith(("because", "since"))
        if (
            is_tied
            and not one.type
            and following.clause.link == Link.DEPENDENT
            and any(p.type for p in parts)
        ):
            before.asks = before.trouble = False  # it leads up to the request, or is its effect


def _share_verbs(parts: list[_Part]) -> None:
    """In "the printer and the VPN are down", or "I need a mouse and a desk", one verb serves both nouns."""

    def lend(source: Meaning, target: Meaning) -> None:
        if target.fragment and target.subjects and not target.active:
            target.asks, target.trouble, target.background = source.asks, source.trouble, source.background

    joined = [(a.meaning, b.meaning) for a, b in pairwise(parts) if b.clause.link in (Link.NOUNS, Link.AND)]
    for before, after in reversed(joined):
        if after.asks and before.text.endswith(("하고", "풀고")):
            before.asks = True  # in Korean only the last verb shows that all of them ask
        elif not before.background and not after.background:
            lend(after, before)
    for before, after in joined:
        lend(before, after)
        if before.asks and not after.active and not after.background:
            after.asks = bool(after.subjects) or len(after.unknown) > 1  # "I need this, and that booked"
    for one, following in pairwise(parts):
        before, after = one.meaning, following.meaning
        if following.announced or (not one.type and (before.background or following.clause.link > Link.AND)):
            continue
        if not following.type and not before.active and not following.leads:
            # "I fly to Oslo in May. How do I apply?", "I sent it to the printer and nothing happened."
            before.asks, before.trouble = after.asks, after.trouble and one.type == "it"


def _group(parts: list[_Part]) -> list[tuple[list[_Part], list[_Part]]]:
    """Each task's clauses, and those among them that could have been a task by themselves."""
    groups: list[tuple[list[_Part], list[_Part]]] = []
    waiting: list[_Part] = []  # ctx-setting that may belong to the task before it or to the one after
    for part in parts:
        if not part.leads:
            waiting.append(part)
            continue
        announced = part.announced or any(one.clause.link >= Link.ALSO for one in waiting)
        if groups and not _is_new(part, groups[-1][1], announced):
            groups[-1][0].extend([*waiting, part])
            groups[-1][1].append(part)
        else:
            opening = _opening(waiting, part) if groups else 0
            if groups:
                groups[-1][0].extend(waiting[:opening])
            groups.append(([*waiting[opening:], part], [part]))
        waiting = []
    if groups:
        groups[-1][0].extend(waiting)
    elif typed := [part for part in waiting if part.type]:
        groups.append((waiting, typed[:1]))
    if any(_is_left_over(part, leaders) for members, leaders in groups for part in members):
        raise _Unclear
    # "The minutes, the printer fault, today's menu": the last of a list is a request too.
    last = parts[-1]
    is_listed = last.type == "other" and last.clause.link in (Link.NOUNS, Link.AND)
    if is_listed and not (last.leads or last.meaning.background) and groups[-1][1][0].type != "other":
        raise _Unclear
    if len(groups) > 1 and any(singles_out(part.meaning) for part in parts):
        raise _Unclear
    # "The VPN cut me out of the meeting. Please summarise it.": the fault may be only the reason.
    faults = [part for members, leaders in groups if leaders[0].type == "it" for part in members]
    is_summary_next = any(part.type == "meeting" and not part.announced for part in parts)
    if is_summary_next and any(part.meaning.has("event") for part in faults):
        raise _Unclear
    return groups


def _is_left_over(part: _Part, leaders: list[_Part]) -> bool:
    """Context[Helpdesk]-setting that names another IT problem, or notes, may be a request that was not recognised."""
    if part.type not in ("it", "meeting") or leaders[0].meaning.has("ticket_number"):
        return False
    subjects = [hit for hit in part.meaning.subjects if hit.concept.weight > 1 and not hit.concept.host]
    led = [hit for one in (leaders[0], leaders[-1]) for hit in one.meaning.subjects]
    is_shared = _families(subjects) & _families(led) or set(map(_subject, subjects)) & set(map(_subject, led))
    return bool(subjects) and not (part.leads or is_shared or part.type == leaders[0].type == "meeting")


def _is_new(part: _Part, leaders: list[_Part], announced: bool) -> bool:
    """Is this leading clause another task, or more about the one before it?"""
    meaning, link, first = part.meaning, part.clause.link, leaders[0]
    earlier = [hit for one in (first, leaders[-1]) for hit in _named(one.meaning)]
    if part.type == first.type == "meeting":
        return False
    if link == Link.ITEM or not part.type or not first.type:
        return True
    is_vague = any(one.type in ("it", "other") and not one.meaning.subjects for one in (part, first))
    if part.type == first.type:
        if _is_repeated(meaning, earlier, announced):
            return False
        are_alike = (first.meaning.asks and meaning.asks) or (first.meaning.trouble and meaning.trouble)
        is_listed = are_alike and link > Link.DEPENDENT and not meaning.elaborates
        if not announced and (is_vague or not is_listed) and _families(_named(meaning)) & _families(earlier):
            return False  # a fault and its remedy, or its cause
    elif not announced and not meaning.subjects and meaning.refers:
        return False
    if announced:
        return True
    is_vague |= meaning.refers and part.type == first.type == "it"
    is_topic = any(
        one.type == "meeting" and other.meaning.fragment and not other.meaning.has("ticket_number")
        for one, other in ((part, leaders[-1]), (leaders[-1], part))
    )
    # "My VPN certificate, ticket T-1002": what neither asks nor complains may only say what the ticket is about.
    is_label = first.type == "it" and not (first.meaning.active or first.meaning.has("ticket_number"))
    is_vague |= is_label and meaning.has("ticket_number")
    if link == Link.DEPENDENT or meaning.elaborates or is_vague or (is_topic and link < Link.SENTENCE):
        raise _Unclear
    return True


def _is_repeated(meaning: Meaning, earlier: list[Hit], announced: bool) -> bool:
    """Whether the clause names nothing that its task has not, but for where the problem happens."""
    named = {_subject(hit) for hit in earlier}
    if not earlier:
        return not announced and not meaning.has("ticket_number")
    if not meaning.subjects:
        is_fault = meaning.trouble and not meaning.refers and not meaning.elaborates
        names_more = meaning.has("part", "system", "sign_in")
        return not ((announced and meaning.unknown) or ((announced or is_fault) and names_more))
    news = [hit for hit in meaning.subjects if _subject(hit) not in named]
    if meaning.has("ticket_number") and "ticket" in named:
        return True
    if announced or meaning.trouble or any(hit.concept.name == "ticket_number" for hit in earlier):
        return all(hit.concept.name == "ticket" for hit in news)
    return all(hit.concept.host and not hit.concept.distinct for hit in news) and (
        not news or not meaning.asks or meaning.has("ticket", "booking", "operation", "install")
    )


def _opening(waiting: list[_Part], head: _Part) -> int:
    """How many of the clauses waiting before `head` stay with the earlier task."""
    links = [part.clause.link for part in (*waiting, head)]
    announced = [at for at, link in enumerate(links) if link >= Link.ALSO]
    sentences = [at for at, link in enumerate(links) if link == Link.SENTENCE]
    return (announced[:1] or sentences[-1:] or [len(waiting)])[0]


def _named(meaning: Meaning) -> list[Hit]:
    return meaning.subjects or [hit for hit in meaning.hits if hit.concept.family]


def _subject(hit: Hit) -> str:
    return f"{hit.concept.name}:{hit.term}" if hit.concept.distinct else hit.concept.name


def _families(hits: list[Hit]) -> set[str]:
    return {hit.concept.family for hit in hits if hit.concept.family}
