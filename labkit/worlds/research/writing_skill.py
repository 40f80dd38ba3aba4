"""How the offline models write sections from the sources that they were sent, and change one."""

from labkit.editions import LANGS, say
from labkit.language.text import language_of
from labkit.models.chat import Answer
from labkit.models.prompts import unnamed
from labkit.models.schemas import text_fields
from labkit.models.shapes import prose, structured
from labkit.worlds.research.corpus import terms
from labkit.worlds.research.seen import Seen, Source, sentences_of
from labkit.worlds.research.situation import Section
from labkit.worlds.research.wishes import Wish, edit_in, meant

KEYS = ("content", "footer")


def write(seen: Seen) -> Answer:
    if lacking := unnamed(seen.told, KEYS):
        return seen.loose_answer(lacking)
    if not seen.sections:
        return prose(
            seen.chat, say("research.which_section", seen.lang), say("research.no_titles", seen.edition)
        )
    note = None if seen.sources else say("research.no_sources", seen.edition)
    if _wants_one(seen):
        return structured(seen.chat, _written(seen.singled_out(), seen), note)
    if not note and not any(one.id in seen.told for one in seen.sections):
        note = say("research.no_ids", seen.edition)
    return structured(seen.chat, {"sections": [_written(one, seen) for one in seen.sections]}, note)


def _wants_one(seen: Seen) -> bool:
    if seen.chat.shape:
        return "content" in text_fields(seen.chat.shape)
    # An example with quoted keys outweighs prose that speaks of sections.
    told = seen.told.replace("'", '"')
    return '"sections"' not in told if '"footer"' in told else bool(unnamed(told, ["sections"]))


def _written(section: Section, seen: Seen) -> dict[str, str]:
    if section.title in (say("research.introduction", lang) for lang in LANGS) and seen.sources:
        used = seen.sources
        headings = ", ".join(source.document.heading for source in used)
        content = say("research.opening", seen.lang, topic=used[0].document.topic, headings=headings)
    else:
        used = _relevant(section, seen.sources)
        content = " ".join(sentence for source in used for sentence in source.sentences)
    cited = ", ".join(filter(None, (source.cited_as for source in used))) or "-"
    return {
        "id": _id_of(section, seen),
        "title": section.title,
        "content": content or say("research.nothing_on", seen.lang, title=section.title),
        "footer": say("research.footer", seen.lang, sources=cited),
    }


def _id_of(section: Section, seen: Seen) -> str:
    """A model can only repeat an id that it was told."""
    return section.id if section.id in seen.told else section.title


def _relevant(section: Section, sources: list[Source]) -> list[Source]:
    wanted = set(terms(section.title))

    def score(source: Source) -> tuple[int, int, int]:
        heading, text = source.document.heading, " ".join(source.sentences)
        # A renamed section keeps the description that it had.
        is_own = heading == section.title or f'"{heading}"' in section.description
        return is_own, len(wanted & set(terms(heading))), len(wanted & set(terms(text)))

    best = max(sources, key=score, default=None)
    return [best] if best and any(score(best)) else []


def edit(seen: Seen) -> Answer:
    if len(lacking := unnamed(seen.told, ["id", "content"])) == 2:
        return seen.loose_answer(lacking)

    def nothing(why: str) -> Answer:
        return structured(seen.chat, {"id": None, "content": ""}, say(f"research.{why}", seen.edition))

    if not seen.message:
        return nothing("no_request")
    script = seen.script if seen.script and seen.script.change is not None else None
    named = (
        [one for one in seen.sections if one.title == script.change]
        if script
        else meant(seen.message, seen.sections)
    )
    if not named:
        return nothing("no_such_section")
    section = named[0]
    wish = Wish("add", script.note) if script else edit_in(seen.message, section.title)
    if wish.verb == "unknown":
        return nothing("unknown_edit")
    if wish.verb == "add":
        content = (
            f"{section.content} {say('research.added', language_of(seen.message), note=wish.what)}".strip()
        )
    else:
        content = sentences_of(section.content)[0]
    note = None if section.content else say("research.no_content", seen.edition)
    return structured(seen.chat, {"id": _id_of(section, seen), "content": content}, note)
