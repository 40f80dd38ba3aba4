"""How the offline models propose an outline, and revise one."""

from typing import Any

from labkit.schema.model import ModelReply
from labkit.standin.prompts import missing_names
from labkit.standin.shapes import either, structured
from labkit.standin.text import language_of
from labkit.worlds.research import i18n, intents
from labkit.worlds.research.layout import nested, shown
from labkit.worlds.research.prompt_contents import PromptContents
from labkit.worlds.research.run_state import Section

KEYS = ("sections", "title", "description")
FROM_SOURCES = 3  # the other sources are left for remarks to ask for

Outline = tuple[list[Section], str | None]  # with a note on why it is not what was asked for


def outline(seen: PromptContents) -> ModelReply:
    if lacking := missing_names(seen.told, KEYS):
        return seen.loose_answer(lacking)
    sections, note = list(seen.sections) if seen.run.remarks or not seen.message else [], None
    if not sections:
        sections, note = _first_draft(seen)
    if seen.run.remarks:
        sections, note = _revision(sections, seen)
    items = [one.model_dump(include={"title", "description"}) for one in sections]
    if example := shown(seen, "title", "description"):
        *around, last = example[0] or [None]
        value = nested(tuple(around) or ("sections",), items if last is None else keyed(items))
        return structured(seen.chat, value, note, fixed=["approved"])
    forms = {"list": items, "object": keyed(items)}
    return either(
        "outline", {name: structured(seen.chat, {"sections": one}, note) for name, one in forms.items()}
    )


def keyed(items: list[dict[str, Any]]) -> dict[str, Any]:
    """Sections as an object, under keys that say nothing of their order."""
    return {f"part_{len(items) - at}": item for at, item in enumerate(items)}


def _first_draft(seen: PromptContents) -> Outline:
    if not seen.sources or not seen.message:
        return [], i18n.text("research.no_request" if seen.sources else "research.no_sources", seen.edition)
    if seen.script and seen.script.outline is not None:
        return [_section(title) for title in seen.script.outline], None
    topic = seen.documents[0].topic
    if (titles := intents.requested(seen.message, seen.documents)) is None:
        return [], seen.declined(seen.message, "request", topic)
    titles = titles or [one.heading for one in sorted(seen.documents[:FROM_SOURCES], key=lambda one: one.id)]
    about = i18n.text("research.about_topic", seen.lang, topic=topic)
    opening = Section(title=i18n.text("research.introduction", seen.lang), description=about)
    return [opening, *(_section(title) for title in titles if title != opening.title)], None


def _revision(sections: list[Section], seen: PromptContents) -> Outline:
    if not seen.remarks:
        return sections, i18n.text("research.no_remarks", seen.edition)
    if (script := seen.script) and (script.add is not None or script.drop is not None):
        kept = [one for one in sections if one.title not in (script.drop or [])]
        return [
            *kept,
            *(_section(new) for new in script.add or [] if new not in {one.title for one in kept}),
        ], None
    old = {one.title: one for one in sections}
    if (titles := intents.revised(seen.remarks, list(old), seen.documents)) is None:
        return sections, seen.declined(seen.remarks, "remarks", next(reversed(old), "…"))
    return [
        old[was].model_copy(update={"title": new}) if was else _section(new) for new, was in titles.items()
    ], None


def _section(title: str) -> Section:
    title = title[:1].upper() + title[1:]
    return Section(
        title=title, description=i18n.text("research.about_section", language_of(title), title=title)
    )
