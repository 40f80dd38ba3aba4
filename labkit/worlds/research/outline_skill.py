"""How the offline models propose an outline, and revise one."""

import re
from typing import Any

from labkit.editions import say
from labkit.language.text import language_of
from labkit.models.chat import Answer
from labkit.models.prompts import unnamed
from labkit.models.shapes import structured
from labkit.worlds.research.seen import Seen
from labkit.worlds.research.situation import Section
from labkit.worlds.research.wishes import Wish, meant, wishes_in

KEYS = ("sections", "title", "description")
FROM_SOURCES = 3  # the other sources are left for remarks to ask for

_KEYED = re.compile(r"""sections["'`]?\s*:\s*\{""")
_LISTED = re.compile(r"""sections["'`]?\s*:\s*\[""")


def outline(seen: Seen) -> Answer:
    if lacking := unnamed(seen.told, KEYS):
        return seen.loose_answer(lacking)
    notes: list[str] = []
    sections = list(seen.sections) if seen.run.remarks or not seen.message else []
    sections = sections or _first_draft(seen, notes)
    if seen.run.remarks and not seen.remarks:
        notes.append(say("research.no_remarks", seen.edition))
    for wish in _wishes(seen):
        sections = _granted(wish, sections, seen, notes)
    items = [one.model_dump(include={"title", "description"}) for one in sections]
    wants_keyed = not seen.chat.shape and _KEYED.search(seen.told) and not _LISTED.search(seen.told)
    return structured(
        seen.chat, {"sections": keyed(items) if wants_keyed else items}, " ".join(notes) or None
    )


def keyed(items: list[dict[str, Any]]) -> dict[str, Any]:
    """Sections as an object, under keys that are not the ones that the contract wants."""
    return {f"part_{number}": item for number, item in enumerate(items, 1)}


def _first_draft(seen: Seen, notes: list[str]) -> list[Section]:
    if not seen.sources or not seen.message:
        notes.append(say("research.no_request" if seen.sources else "research.no_sources", seen.edition))
        return []
    if seen.script and seen.script.outline is not None:
        return [_section(title, seen) for title in seen.script.outline]
    chosen = sorted((source.document for source in seen.sources[:FROM_SOURCES]), key=lambda one: one.id)
    about = say("research.about_topic", seen.lang, topic=chosen[0].topic)
    opening = Section(title=say("research.introduction", seen.lang), description=about)
    return [opening, *(_section(document.heading, seen) for document in chosen)]


def _section(title: str, seen: Seen) -> Section:
    title = title[:1].upper() + title[1:]
    return Section(title=title, description=say("research.about_section", language_of(title), title=title))


def _wishes(seen: Seen) -> list[Wish]:
    script = seen.script
    if seen.remarks and script and (script.add is not None or script.drop is not None):
        return [
            *(Wish("drop", one) for one in script.drop or []),
            *(Wish("add", one) for one in script.add or []),
        ]
    return wishes_in(seen.remarks)


def _granted(wish: Wish, sections: list[Section], seen: Seen, notes: list[str]) -> list[Section]:
    named = meant(wish.what, sections)
    if wish.verb == "add":
        is_there = any(one.title.casefold() == wish.what.casefold() for one in sections)
        return sections if is_there else [*sections, _section(wish.what, seen)]
    if wish.verb == "drop" and named:
        return [one for one in sections if one not in named]
    if wish.verb == "rename" and named:
        return [one.model_copy(update={"title": wish.new}) if one is named[0] else one for one in sections]
    if wish.verb == "shorten" and len(sections) > 1 and not named:
        return sections[:-1]
    notes.append(say("research.unknown_remark", seen.edition, text=wish.what[:200]))
    return sections
