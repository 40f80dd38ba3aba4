"""Where in its answer a prompt wants a section. Only a schema or a JSON example can say."""

from collections.abc import Iterator
from typing import Any

from labkit.standin.examples import examples
from labkit.standin.prompts import flat
from labkit.standin.schemas import skeleton
from labkit.worlds.research.prompt_contents import PromptContents

Place = tuple[str | None, ...]  # the keys that lead to a section; None stands for a list


def shown(prompt: PromptContents, *keys: str) -> tuple[Place, list[str]] | None:
    """The first place at which the prompt shows an object with these keys, and all the keys that it has."""
    request = prompt.request
    samples = (
        [skeleton(request.output_schema)]
        if request.output_schema
        else [one for m in request.messages for one in examples(m.text)]
    )
    # The outline and the sections written so far are JSON too, but they are no examples.
    known = [*prompt.run.proposed, *prompt.run.written]
    texts = [
        *(one.document.text for one in prompt.sources),
        *(one.description or one.content for one in known),
    ]
    data = [flat(text)[:16] for text in texts if text]
    for place, found in (pair for sample in samples for pair in _objects(sample, ())):
        said = flat(f"{found.get('description')} {found.get('content')}")
        if found.keys() >= set(keys) and not any(opening in said for opening in data):
            return place, list(found)
    return None


def nested(place: Place, value: Any) -> Any:
    for key in reversed(place):
        value = [value] if key is None else {key: value}
    return value


def _objects(value: Any, place: Place) -> Iterator[tuple[Place, dict[str, Any]]]:
    if isinstance(value, dict):
        yield place, value
        for key, part in value.items():
            yield from _objects(part, (*place, key))
    elif isinstance(value, list):
        for part in value:
            yield from _objects(part, (*place, None))
