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


def outline(prompt: PromptContents) -> ModelReply:
    if lacking := missing_names(prompt.told, KEYS):
        return prompt.loose_answer(lacking)
    sections, note = list(prompt.sections) if prompt.run.remarks or not prompt.message else [], None
    if not sections:
        sections, note = _first_draft(prompt)
    if prompt.run.remarks:
        sections, note = _revision(sections, prompt)
    items = [one.model_dump(include={"title", "description"}) for one in sections]
    if example := shown(prompt, "title", "description"):
        *around, last = example[0] or [None]
        value = nested(tuple(around) or ("sections",), items if last is None else keyed(items))
        return structured(prompt.request, value, note, fixed=["approved"])
    forms = {"list": items, "object": keyed(items)}
    return either(
        "outline", {name: structured(prompt.request, {"sections": one}, note) for name, one in forms.items()}
    )


def keyed(items: list[dict[str, Any]]) -> dict[str, Any]:
    """Sections as an object, under keys that say nothing of their order."""
    return {f"part_{len(items) - at}": item for at, item in enumerate(items)}


def _first_draft(prompt: PromptContents) -> Outline:
    if not prompt.sources or not prompt.message:
        return [], i18n.text(
            "research.no_request" if prompt.sources else "research.no_sources", prompt.edition
        )
    if prompt.script and prompt.script.outline is not None:
        return [_section(title) for title in prompt.script.outline], None
    topic = prompt.documents[0].topic
    if (titles := intents.requested(prompt.message, prompt.documents)) is None:
        return [], prompt.declined(prompt.message, "request", topic)
    titles = titles or [
        one.heading for one in sorted(prompt.documents[:FROM_SOURCES], key=lambda one: one.id)
    ]
    about = i18n.text("research.about_topic", prompt.lang, topic=topic)
    opening = Section(title=i18n.text("research.introduction", prompt.lang), description=about)
    return [opening, *(_section(title) for title in titles if title != opening.title)], None


def _revision(sections: list[Section], prompt: PromptContents) -> Outline:
    if not prompt.remarks:
        return sections, i18n.text("research.no_remarks", prompt.edition)
    if (script := prompt.script) and (script.add is not None or script.drop is not None):
        kept = [one for one in sections if one.title not in (script.drop or [])]
        return [
            *kept,
            *(_section(new) for new in script.add or [] if new not in {one.title for one in kept}),
        ], None
    old = {one.title: one for one in sections}
    if (titles := intents.revised(prompt.remarks, list(old), prompt.documents)) is None:
        return sections, prompt.declined(prompt.remarks, "remarks", next(reversed(old), "…"))
    return [
        old[was].model_copy(update={"title": new}) if was else _section(new) for new, was in titles.items()
    ], None


def _section(title: str) -> Section:
    title = title[:1].upper() + title[1:]
    return Section(
        title=title, description=i18n.text("research.about_section", language_of(title), title=title)
    )
