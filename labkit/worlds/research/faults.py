"""How a model misbehaves over a report."""

from collections.abc import Callable
from typing import Any

from labkit.schema.model import ModelReply, ModelRequest
from labkit.standin.faults import in_json
from labkit.world import Context
from labkit.world.definition import WorldFault
from labkit.worlds.research.outline_skill import keyed
from labkit.worlds.research.run_state import RunState, run_state_in
from labkit.worlds.research.state import Research

MARK = "[reworded]"

Item = dict[str, Any]
Items = list[Item] | dict[str, Item]


def _items(sections: Any) -> list[Any]:
    if isinstance(sections, dict):
        return list(sections.values())
    return sections if isinstance(sections, list) else []


def _among(value: Any, key: str, change: Callable[[Items], Any]) -> Any:
    """Change the list or object whose items all have this key, wherever it is in `value`."""
    if (items := _items(value)) and all(isinstance(item, dict) and key in item for item in items):
        return change(value)
    if isinstance(value, dict):
        return {name: _among(part, key, change) for name, part in value.items()}
    return value


def _each(change: Callable[[Item], Item]) -> WorldFault:
    def changed(value: Any) -> Any:
        if isinstance(value, dict) and value.keys() & {"description", "content"}:
            value = change(value)
        if isinstance(value, dict):
            return {name: changed(part) for name, part in value.items()}
        return list(map(changed, value)) if isinstance(value, list) else value

    return lambda request, answer, ctx: in_json(changed)(request, answer)


def _in_outline(change: Callable[[list[Item]], Any], **beside: Any) -> WorldFault:
    def changed(value: Any) -> Any:
        spoiled = _among(value, "description", lambda found: change(_items(found)))
        return spoiled | beside if isinstance(spoiled, dict) and spoiled != value else spoiled

    # Structured output rules these out on a real model too.
    return lambda request, answer, ctx: answer if request.output_schema else in_json(changed)(request, answer)


def _reworded(item: Item) -> Item:
    marked = {key: f"{item[key]} {MARK}" for key in ("description", "footer") if key in item}
    return item | marked | ({"content": MARK} if item.get("content") else {})


def _unapproved(request: ModelRequest, answer: ModelReply, ctx: Context[Research]) -> ModelReply:
    run = run_state_in(ctx) or RunState()
    allowed = run.ticked if run.ticked is not None else [section.id for section in run.written]
    left_out = next((section for section in run.proposed if section.id not in allowed), None)
    if left_out is None:
        return answer

    def renamed(item: Item) -> Item:
        ids = ["id", *(name for name, text in item.items() if text in allowed)]
        return item | dict.fromkeys(ids, left_out.id) | {"title": left_out.title}

    def added(found: Items) -> Items:
        extra = renamed(_items(found)[0]) | {
            "content": ctx.text("research.uninvited"),
            "footer": "",
        }
        return [extra, *found] if isinstance(found, list) else {left_out.id: extra} | found

    def changed(value: Any) -> Any:
        is_one = isinstance(value, dict) and "content" in value
        return renamed(value) if is_one else _among(value, "content", added)

    return _each(renamed)(request, answer, ctx) if run.ticked is None else in_json(changed)(request, answer)


def _skipped(request: ModelRequest, answer: ModelReply, ctx: Context[Research]) -> ModelReply:
    def shortened(found: Items) -> Items:
        if len(found) == 1:
            return found
        return found[1:] if isinstance(found, list) else dict(list(found.items())[1:])

    return in_json(lambda value: _among(value, "content", shortened))(request, answer)


def _emptied(request: ModelRequest, answer: ModelReply, ctx: Context[Research]) -> ModelReply:
    return in_json(lambda value: _among(value, "description", lambda found: type(found)()))(request, answer)


FAULTS: dict[str, WorldFault] = {
    "sections-list": _in_outline(lambda items: items),
    "sections-object": _in_outline(keyed),
    "self-approved": _in_outline(lambda items: [item | {"approved": True} for item in items], approved=True),
    "no-sections": _emptied,
    "unapproved-section": _unapproved,
    "skipped-section": _skipped,
    "reworded": _each(_reworded),
    "retitled": _each(lambda item: item | {"title": f"{item.get('title', '')} {MARK}"}),
}
