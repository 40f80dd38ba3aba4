"""What the kit knows of a run, so that a stand-in can tell which of it reached a prompt."""

from contextlib import suppress
from typing import Any

from pydantic import BaseModel, ValidationError

from labkit.base.json_paths import resolve
from labkit.world import Context
from labkit.worlds.research.bodies import Input, Review, text_of
from labkit.worlds.research.state import Research


class Section(BaseModel):
    id: str = ""
    title: str
    description: str = ""
    content: str = ""


class RunState(BaseModel):
    message: str = ""  # the last thing that the user typed
    remarks: str = ""
    ticked: list[str] | None = None  # None: this run approves nothing
    proposed: list[Section] = []
    written: list[Section] = []


def section_in(item: Any, key: str = "") -> Section | None:
    """A section, if this piece of a student's state or prompt looks like one."""
    if not isinstance(item, dict) or not isinstance(item.get("title"), str) or not item["title"].strip():
        return None
    texts = {name: item[name] for name in Section.model_fields if isinstance(item.get(name), str)}
    return Section(**{"id": key} | texts)


def keyed_sections(sections: Any) -> list[Section]:
    """A proposal's sections, each with its key as its id."""
    pairs = sections.items() if isinstance(sections, dict) else ()
    return [found.model_copy(update={"id": key}) for key, item in pairs if (found := section_in(item))]


def run_state_of(values: dict[str, Any], given: Input | None, review: Review | None) -> RunState:
    proposed, written = resolve(values, "proposal.sections"), values.get("sections")
    messages = given.model_dump()["messages"] if given else resolve(values, "messages.*") or []
    typed = [resolve(one, "content") for one in messages if resolve(one, "type") in ("human", "user")]
    if given is None and review is None and not written:
        # A failed run goes on, with the review that it had.
        with suppress(ValidationError):
            review = Review.model_validate(values.get("review"))
    return RunState(
        message=text_of(typed[-1]) if typed else "",
        remarks=review.remarks if review else "",
        ticked=review.ticked() if review and review.approved else None,
        proposed=keyed_sections(proposed),
        written=list(filter(None, map(section_in, written if isinstance(written, list) else []))),
    )


def run_state_in(ctx: Context[Research]) -> RunState | None:
    """None for a call that a notebook makes by itself, outside any run."""
    is_run = isinstance(ctx.input, dict) and ctx.input.keys() == RunState.model_fields.keys()
    return RunState.model_validate(ctx.input) if is_run else None
