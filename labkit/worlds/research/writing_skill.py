"""How the offline models write sections from the sources that they were sent, and change one."""

import re
from typing import Any

from labkit.base.i18n import LANGS
from labkit.schema.model import ModelReply
from labkit.standin.prompts import missing_names
from labkit.standin.shapes import either, prose, structured
from labkit.standin.text import language_of
from labkit.worlds.research import i18n, intents
from labkit.worlds.research.corpus import terms
from labkit.worlds.research.layout import Place, nested, shown
from labkit.worlds.research.prompt_contents import PromptContents, Source, sentences_of
from labkit.worlds.research.run_state import Section

KEYS = ("content", "footer")
OPEN_PLACES: list[Place] = [("sections", None), (), ("section1",), ("sections", "section1")]
MAX_NAMES = 200


def write(prompt: PromptContents) -> ModelReply:
    if lacking := missing_names(prompt.told, KEYS):
        return prompt.loose_answer(lacking)
    if not prompt.sections:
        return prose(
            prompt.request,
            i18n.text("research.which_section", prompt.lang),
            i18n.text("research.no_titles", prompt.edition),
        )
    note = None if prompt.sources else i18n.text("research.no_sources", prompt.edition)
    if not note and not any(one.id in prompt.told for one in prompt.sections):
        note = i18n.text("research.no_ids", prompt.edition) if len(prompt.sections) > 1 else None
    if example := shown(prompt, *KEYS):
        # Any other key of the example may be the one by which the code finds a section.
        return either("written sections", _shapes(prompt, *example, note), first_is_shown=True)
    places = OPEN_PLACES if len(prompt.sections) > 1 else sorted(OPEN_PLACES, key=len)
    shapes = {label: one for place in places for label, one in _shapes(prompt, place, [], note).items()}
    names = re.findall(r"[A-Za-z_]\w*", prompt.told, re.ASCII)[:MAX_NAMES]
    shapes["with the id under every name"] = _shapes(prompt, OPEN_PLACES[0], names, note)["sections[]: all"]
    return either("written sections, in no given shape", shapes)


def _shapes(
    prompt: PromptContents, place: Place, id_keys: list[str], note: str | None
) -> dict[str, ModelReply]:
    """The sections at that place. Prose alone says whether all are wanted or one, and which."""

    def item(section: Section) -> dict[str, str]:
        written = _written(section, prompt)
        return dict.fromkeys(id_keys, written["id"]) | written

    values: dict[str, Any] = {which: nested(place, item(one)) for which, one in prompt.singled_out().items()}
    if place:
        keyed = {_id_of(one, prompt): item(one) for one in prompt.sections}
        values = {
            "all": nested(place[:-1], keyed if place[-1] else [item(one) for one in prompt.sections])
        } | values
    if place == (None,):
        values = {which: {"sections": value} for which, value in values.items()}
    label = "".join("[]" if key is None else f".{key}" for key in place).lstrip(".")
    return {f"{label}: {which}": structured(prompt.request, value, note) for which, value in values.items()}


def _written(section: Section, prompt: PromptContents) -> dict[str, str]:
    if section.title in (i18n.text("research.introduction", lang) for lang in LANGS) and prompt.sources:
        used = prompt.sources
        headings = ", ".join(source.document.heading for source in used)
        content = i18n.text("research.opening", prompt.lang, topic=used[0].document.topic, headings=headings)
    else:
        used = _relevant(section, prompt.sources)
        content = " ".join(sentence for source in used for sentence in source.sentences)
    cited = ", ".join(filter(None, (source.cited_as for source in used))) or "-"
    return {
        "id": _id_of(section, prompt),
        "title": section.title,
        "content": content or i18n.text("research.nothing_on", prompt.lang, title=section.title),
        "footer": i18n.text("research.footer", prompt.lang, sources=cited),
    }


def _id_of(section: Section, prompt: PromptContents) -> str:
    """A model can only repeat an id that it was told."""
    return section.id if section.id in prompt.told else section.title


def _relevant(section: Section, sources: list[Source]) -> list[Source]:
    wanted = set(terms(section.title))

    def score(source: Source) -> tuple[int, int, int]:
        heading, text = source.document.heading, " ".join(source.sentences)
        # A renamed section keeps the description that it had.
        is_own = heading == section.title or f'"{heading}"' in section.description
        return is_own, len(wanted & set(terms(heading))), len(wanted & set(terms(text)))

    best = max(sources, key=score, default=None)
    return [best] if best and any(score(best)) else []


def edit(prompt: PromptContents) -> ModelReply:
    if len(lacking := missing_names(prompt.told, ["id", "content"])) == 2:
        return prompt.loose_answer(lacking)

    place, _ = shown(prompt, "id", "content") or ((), [])

    def answer(id: str | None, content: str, note: str | None) -> ModelReply:
        return structured(prompt.request, nested(place, {"id": id, "content": content}), note)

    if not prompt.message or not prompt.sections:
        return answer(
            None,
            "",
            i18n.text("research.no_titles" if prompt.message else "research.no_request", prompt.edition),
        )
    sections = {one.title: one for one in prompt.sections}
    if prompt.script and prompt.script.change is not None:
        title, added = prompt.script.change, prompt.script.note
    elif intent := intents.edited(prompt.message, list(sections)):
        title, added = intent
    else:
        return answer(None, "", prompt.declined(prompt.message, "change", prompt.sections[0].title))
    if not (section := sections.get(title)):
        return answer(None, "", i18n.text("research.no_such_section", prompt.edition))
    longer = (
        f"{section.content} {i18n.text('research.added', language_of(prompt.message), note=added)}".strip()
    )
    note = None if section.content else i18n.text("research.no_content", prompt.edition)
    return answer(_id_of(section, prompt), longer if added else sentences_of(section.content)[0], note)
