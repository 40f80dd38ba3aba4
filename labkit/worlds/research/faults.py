"""How a model misbehaves over a report."""

from collections.abc import Callable
from typing import Any

from labkit.editions import say
from labkit.models.chat import Answer, Chat
from labkit.models.faults import in_json
from labkit.server.scene import Scene
from labkit.worlds import WorldFault
from labkit.worlds.research.outline_skill import keyed
from labkit.worlds.research.situation import Situation, situation_in


def _items(sections: Any) -> list[Any]:
    if isinstance(sections, dict):
        return list(sections.values())
    return sections if isinstance(sections, list) else []


def _in_outline(change: Callable[[list[dict[str, Any]]], Any]) -> WorldFault:
    def changed(value: Any) -> Any:
        items = _items(value.get("sections")) if isinstance(value, dict) else []
        is_outline = items and all(isinstance(item, dict) and "description" in item for item in items)
        return value | {"sections": change(items)} if is_outline else value

    # Structured output rules these out on a real model too.
    return lambda chat, answer, scene: answer if chat.shape else in_json(changed)(chat, answer)


def _unapproved(chat: Chat, answer: Answer, scene: Scene) -> Answer:
    run = situation_in(scene) or Situation()
    allowed = run.ticked if run.ticked is not None else [section.id for section in run.written]
    left_out = [section for section in run.proposed if section.id not in allowed]
    if not left_out:
        return answer
    names = {"id": left_out[0].id, "title": left_out[0].title}
    extra = names | {"content": say("research.uninvited", scene.lang), "footer": ""}

    def changed(value: Any) -> Any:
        if not isinstance(value, dict):
            return value
        if "content" in value:
            return value | names
        items = value.get("sections")
        is_written = isinstance(items, list) and all(
            isinstance(one, dict) and "content" in one for one in items
        )
        return value | {"sections": [extra, *_items(items)]} if is_written else value

    return in_json(changed)(chat, answer)


FAULTS: dict[str, WorldFault] = {
    "sections-list": _in_outline(lambda items: items),
    "sections-object": _in_outline(keyed),
    "self-approved": _in_outline(lambda items: [item | {"approved": True} for item in items]),
    "unapproved-section": _unapproved,
}
