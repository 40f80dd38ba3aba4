"""Groups a message's clauses into tasks."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import pairwise

from labkit.files import nfc
from labkit.language.clauses import Clause, Link, split_clauses
from labkit.language.extra_types import best_type, read_types
from labkit.language.lexicon import Hit
from labkit.language.meaning import Meaning, read_clause
from labkit.language.text import fold


@dataclass(frozen=True)
class Task:
    """`text` is a slice of the message (in NFC). `known` is false if the type is a guess."""

    type: str
    text: str
    known: bool


@dataclass(slots=True, eq=False)
class _Part:
    clause: Clause
    meaning: Meaning
    type: str  # empty if the clause doesn't show one
    quotes: bool  # it ends on a colon

    @property
    def announced(self) -> bool:
        return self.clause.link >= Link.ALSO or self.meaning.adds


@dataclass(slots=True)
class _Group:
    """A task in the making. It is `settled` once it holds more than scene-setting."""

    start: int
    end: int
    type: str = ""
    known: bool = False
    settled: bool = False
    asks: bool = False
    trouble: bool = False
    quoting: bool = False
    subjects: set[str] = field(default_factory=set)
    families: set[str] = field(default_factory=set)
    terms: set[str] = field(default_factory=set)

    def add(self, part: _Part, leads: bool) -> None:
        meaning = part.meaning
        self.end = part.clause.end
        self.asks |= meaning.asks
        self.trouble |= meaning.trouble
        if part.type and not self.settled and (leads or not self.type or meaning.domain in ("it", "meeting")):
            self.type = part.type
        if part.type == self.type and part.type:
            self.known |= bool(meaning.subjects) or meaning.has("sign_in") or part.type not in ("it", "other")
            self.subjects.update(map(_subject, meaning.subjects))
            self.families.update(_families(meaning))
            self.terms.update(hit.term for hit in meaning.hits)
        self.settled |= leads or bool(self.type and meaning.active)
        self.quoting |= part.quotes and self.type == "meeting"


def read_tasks(message: str, extra: Mapping[str, str] | None = None) -> list[Task]:
    """Split a helpdesk message into `it`, `meeting` and `other` tasks, in the message's order.

    `extra` maps further type names to their descriptions, in either language.
    """
    message = nfc(message)
    if not message.strip():
        return []
    groups = _group(_read_parts(fold(message), extra or {}))
    tasks = [Task(g.type or "other", message[g.start : g.end].rstrip(",; "), g.known) for g in groups]
    return tasks or [Task("other", message.strip(), known=False)]


def _read_parts(text: str, extra: Mapping[str, str]) -> list[_Part]:
    types = read_types(extra)

    def read(clause: Clause) -> _Part:
        words = text[clause.start : clause.end]
        meaning = read_clause(words)
        built_in = meaning.domain if meaning.domain in ("it", "meeting", "") else "other"
        return _Part(clause, meaning, best_type(meaning, types) or built_in, words.endswith(":"))

    parts: list[_Part] = []
    for part in map(read, split_clauses(text)):
        # Hints can add up across a cut: "I missed the meeting. What are my tasks?"
        if parts and _hints_at_notes(parts[-1]) and _hints_at_notes(part) and part.clause.link < Link.ALSO:
            joined = read(parts[-1].clause._replace(end=part.clause.end))
            if joined.type == "meeting" != parts[-1].type:
                parts[-1] = joined
                continue
        parts.append(part)
    _share_verbs(parts)
    _demote_goals(parts)
    return parts


def _hints_at_notes(part: _Part) -> bool:
    meaning = part.meaning
    vague = meaning.background or all(hit.concept.weight == 1 for hit in meaning.subjects)
    return vague and meaning.has("event", "outcome", "summarise")


def _share_verbs(parts: list[_Part]) -> None:
    """In "the printer and the VPN are down", or "I need a mouse and a desk", one verb serves both nouns."""

    def lend(source: _Part, target: _Part) -> None:
        if target.meaning.fragment and target.meaning.subjects and not target.meaning.active:
            target.meaning.asks, target.meaning.trouble = source.meaning.asks, source.meaning.trouble

    pairs = [(a, b) for a, b in pairwise(parts) if b.clause.link in (Link.NOUNS, Link.AND)]
    for before, after in reversed(pairs):
        if not before.meaning.background:
            lend(after, before)
    for before, after in pairs:
        if before.meaning.background and after.meaning.fragment:
            after.meaning.background = True
        elif not after.meaning.background:
            lend(before, after)


def _demote_goals(parts: list[_Part]) -> None:
    """In "I want to book leave but can't log in", the task is the fault, and the leave is its setting."""
    for before, after in pairwise(parts):
        fault = after.type == "it" and after.meaning.trouble and not after.meaning.adds
        thwarted = before.meaning.goal or before.meaning.hindered
        if fault and thwarted and before.type != "it" and after.clause.link == Link.DEPENDENT:
            before.meaning.asks = before.meaning.trouble = False
            before.meaning.background = True


def _group(parts: list[_Part]) -> list[_Group]:
    groups: list[_Group] = []
    waiting: list[_Part] = []  # scene-setting that may belong to the task before it or to the one after
    scene: _Part | None = None  # the last of `waiting` that names something
    announced = False  # an "also" has promised another task, which hasn't come yet

    def attach(members: list[_Part]) -> None:
        for member in members:
            groups[-1].add(member, leads=False)

    def start(members: list[_Part], head: _Part) -> None:
        """Open a task around `head`, leaving to the task before it the clauses that are its own."""
        opening = _opening(members[: members.index(head)], head) if groups else 0
        attach(members[:opening])
        groups.append(_Group(members[opening].clause.start, members[opening].clause.end))
        for member in members[opening:]:
            groups[-1].add(member, _leads(member))

    for part in parts:
        meaning, leads = part.meaning, _leads(part)
        if (
            not groups
            and part.announced
            and any(p.meaning.active and p.meaning.unknown for p in waiting[-4:])
        ):
            start(waiting, waiting[0])  # "also" shows that the vague words before it were a task
            waiting, scene = [], None
        current = groups[-1] if groups else None
        announced |= part.clause.link >= Link.ALSO
        if current and current.quoting and not (meaning.asks or part.clause.link == Link.ALSO):
            attach([part])  # pasted notes may mention anything
        elif leads and (not current or _is_new(part, current, announced, scene)):
            start([*waiting, part], part)
        elif scene and meaning.active and (not current or _takes_up(part, scene, current, announced)):
            start([*waiting, part], scene)
        elif current and (meaning.active or leads):
            attach([*waiting, part])
        else:
            waiting.append(part)
            if part.type or (announced and meaning.unknown and not (scene and scene.type)):
                scene = part
            continue
        waiting, scene, announced = [], None, False

    if waiting and not groups:
        start(waiting, waiting[0])
    elif announced and scene and scene.type and scene.type != groups[-1].type:
        start(waiting, scene)  # "Also, I'm off next week."
    else:
        attach(waiting)
    return groups


def _leads(part: _Part) -> bool:
    """Could the clause be a task by itself?"""
    meaning = part.meaning
    if not part.type:
        needed = 1 if part.announced else 2
        return len(meaning.unknown) >= needed and (
            (meaning.asks and not meaning.refers)
            or (part.announced and meaning.trouble)
            or part.clause.link == Link.ITEM
        )
    if meaning.active or part.clause.link == Link.ITEM:
        return True
    if meaning.background:
        return False
    # Nobody describes a printer to the helpdesk for fun, but people do mention their holidays.
    return meaning.domain in ("it", "meeting", "facilities") or (part.announced and meaning.fragment)


def _is_new(part: _Part, group: _Group, announced: bool, scene: _Part | None) -> bool:
    """Is this leading clause another task, or more about the one before it?"""
    meaning, link = part.meaning, part.clause.link
    announced |= meaning.adds
    if part.type == group.type == "meeting":
        return False
    if link == Link.ITEM:
        return True
    if not announced and (meaning.elaborates or (meaning.refers and not _changes_subject(part, group))):
        return False
    if not part.type:
        if announced:
            return group.type != "meeting" or not meaning.has("outcome", "summarise")
        return link >= Link.AND and not meaning.has("outcome", "summarise") and not meaning.hits
    if part.type != group.type:
        if not group.type and not announced and link <= Link.SENTENCE and not group.asks:
            return False
        if group.type == "it" and group.trouble and meaning.hindered and not announced and link <= Link.AND:
            return meaning.domain == "facilities"
        if group.type == "meeting" and not meaning.subjects and not meaning.trouble:
            return announced and not meaning.refers and bool(meaning.unknown)
        if (
            part.type == "it"
            and not meaning.subjects
            and not announced
            and not meaning.has("system", "sign_in")
        ):
            return group.type == "meeting" or bool(meaning.unknown and link >= Link.AND and group.asks)
        return True
    return _is_new_subject(part, group, announced, scene)


def _is_new_subject(part: _Part, group: _Group, announced: bool, scene: _Part | None) -> bool:
    """The same question, for a clause of the group's own type."""
    meaning, link = part.meaning, part.clause.link
    if not meaning.subjects:
        named = bool(meaning.unknown) or any(
            hit.concept.domain not in ("it", "meeting") for hit in meaning.hits
        )
        if meaning.has("sign_in") and group.families & {"account"}:
            return announced and named
        if announced:
            return not meaning.refers and (named or link == Link.ALSO or meaning.has("system", "sign_in"))
        return named and meaning.has("system", "sign_in") and link >= Link.AND

    subjects = set(map(_subject, meaning.subjects))
    if meaning.has("ticket_number"):
        numbered = "ticket_number" in group.families
        if not numbered and "ticket" in group.subjects:
            return False
        return not subjects <= group.subjects and (announced or link > Link.DEPENDENT or numbered)
    if announced:
        return not {hit.term for hit in meaning.subjects} <= group.terms or (
            link == Link.ALSO and any(hit.concept.host for hit in meaning.subjects) and meaning.trouble
        )
    if link == Link.DEPENDENT and not scene:
        return False
    if link == Link.NOUNS and any(hit.term in ("연결", "연동", "동기화") for hit in meaning.hits):
        return False  # -랑 also means "with"
    if subjects == {"booking"}:
        return False  # "... and make a reservation"
    if subjects & group.subjects or subjects == {"ticket"}:
        return False
    if not meaning.active and group.families & {"ticket", "ticket_number"}:
        return False  # what the ticket is about
    if _families(meaning) & group.families:
        # Two faults are two tasks; a fault and its remedy are one. Sign-in faults come in chains.
        both_faults = meaning.trouble and group.trouble and "account" not in group.families
        both_asked = meaning.asks and group.asks and all(hit.concept.distinct for hit in meaning.subjects)
        return both_faults or both_asked
    # "The VPN drops. Should I restart my laptop?"
    return not (
        all(hit.concept.host for hit in meaning.subjects) and meaning.has("operation") and not group.asks
    )


def _changes_subject(part: _Part, group: _Group) -> bool:
    """An "it" need not point back: "it's too cold in here"."""
    meaning = part.meaning
    if part.type == group.type or not meaning.subjects:
        return False
    return meaning.domain == "facilities" or (meaning.domain == "meeting" and meaning.asks)


def _takes_up(part: _Part, scene: _Part, group: _Group, announced: bool) -> bool:
    """A bare question turns the scene before it into a task: "I fly to Oslo in May. How do I apply?" """
    if scene.type == group.type and set(map(_subject, scene.meaning.subjects)) <= group.subjects:
        return False
    if announced:
        return True
    if scene.meaning.domain == "meeting":
        return group.type != "meeting"
    return part.meaning.asks and group.asks and scene.type != group.type and not part.meaning.refers


def _opening(waiting: list[_Part], head: _Part) -> int:
    """How many of the clauses waiting before `head` stay with the earlier task."""
    for i, earlier in enumerate(waiting):
        if earlier.clause.link >= Link.ALSO:
            return i
    opening, following = len(waiting), head
    while opening and following.clause.link < Link.ALSO:
        earlier = waiting[opening - 1]
        same_sentence = following.clause.link < Link.SENTENCE and (
            opening > 1 or earlier.clause.link >= Link.AND
        )
        same_type = earlier.type and earlier.type == head.type and not earlier.meaning.elaborates
        if not (same_sentence or same_type):
            break
        opening, following = opening - 1, earlier
    return opening


def _subject(hit: Hit) -> str:
    return f"{hit.concept.name}:{hit.term}" if hit.concept.distinct else hit.concept.name


def _families(meaning: Meaning) -> set[str]:
    hits = meaning.subjects or meaning.hits
    return {hit.concept.family or hit.concept.name for hit in hits}
