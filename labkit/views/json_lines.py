"""JSON as indented lines, cut to a size that a page can bear, with the failing paths marked."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

from labkit.files import to_json

MAX_LINES = 160
MAX_TEXT = 1500

Trail = tuple[tuple[str, ...], ...]  # each step of a path, by every name that it goes by


class JsonLine(NamedTuple):
    text: str
    marked: bool = False


def clip(text: str, limit: int = MAX_TEXT) -> str:
    return text if len(text) <= limit else f"{text[:limit]}… (+{len(text) - limit:,})"


def json_lines(value: Any, paths: Sequence[str] = ()) -> list[JsonLine]:
    if isinstance(value, str):
        return [JsonLine(clip(value))]
    marks = [path.split(".") for path in paths if path]
    lines = [
        JsonLine(text, _is_marked(trail, marks))
        for text, trail in islice(_lines(value, "", "", ()), MAX_LINES + 1)
    ]
    return lines if len(lines) <= MAX_LINES else [*lines[:MAX_LINES], JsonLine("…")]


def _is_marked(trail: Trail, marks: list[list[str]]) -> bool:
    return any(len(mark) <= len(trail) and all(map(tuple.__contains__, trail, mark)) for mark in marks)


def _lines(value: Any, lead: str, comma: str, trail: Trail) -> Iterator[tuple[str, Trail]]:
    indent = "  " * len(trail)
    if not value or not isinstance(value, dict | list):
        yield f"{indent}{lead}{to_json(clip(value) if isinstance(value, str) else value)}{comma}", trail
        return
    opening, closing = "{}" if isinstance(value, dict) else "[]"
    yield f"{indent}{lead}{opening}", trail
    for at, key in enumerate(value):
        end = "," if at < len(value) - 1 else ""
        if isinstance(value, dict):
            yield from _lines(value[key], f"{to_json(clip(str(key), 200))}: ", end, (*trail, (key,)))
        else:
            yield from _lines(key, "", end, (*trail, (str(at), str(at - len(value)), "*")))
    yield f"{indent}{closing}{comma}", trail
