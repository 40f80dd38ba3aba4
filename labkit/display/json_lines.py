"""JSON as indented lines, cut to a size that a page can bear, with the failing paths marked."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from labkit.base.files import to_json

MAX_TEXT = 1500  # of one string
MAX_SHOWN = 8000  # characters in all; what is marked is shown even beyond this
LINE_COST = 30  # a line's markup, in characters
ONE_LINE = 64

Path = list[str]


class JsonLine(NamedTuple):
    text: str
    depth: int = 0
    key: str = ""
    marked: bool = False
    absent: bool = False  # the line stands for a path that a case looked for and the value lacks


def clip(text: str, limit: int = MAX_TEXT) -> str:
    return text if len(text) <= limit else f"{text[:limit]}… (+{len(text) - limit:,})"


def json_lines(value: Any, paths: Sequence[str] = (), scale: int = 1) -> list[JsonLine]:
    """`scale` multiplies the limits, for a value that is shown on its own."""
    marks = [path.split(".") if path else [] for path in dict.fromkeys(paths)]
    if isinstance(value, str):
        return [JsonLine(clip(value, MAX_TEXT * scale), marked=bool(marks))]
    return list(_Layout(scale).lines(value, marks, 0, "", ""))


class _Layout:
    def __init__(self, scale: int) -> None:
        self._longest = MAX_TEXT * scale
        self._room = MAX_SHOWN * scale

    def lines(self, value: Any, marks: list[Path], depth: int, key: str, comma: str) -> Iterator[JsonLine]:
        """`marks` are relative to `value`: an empty one marks all of it."""
        whole = [] in marks
        if not isinstance(value, dict | list) or (not any(marks) and _is_short(value)):
            text = to_json(clip(value, self._longest) if isinstance(value, str) else value)
            yield self._line(text + comma, depth, key, bool(marks))
            return
        opening, closing = "{}" if isinstance(value, dict) else "[]"
        yield self._line(opening, depth, key, whole)
        yield from self._absent(value, marks, depth + 1)
        yield from self._members(value, marks, depth + 1)
        yield self._line(closing + comma, depth, "", whole)

    def _members(
        self, value: dict[str, Any] | list[Any], marks: list[Path], depth: int
    ) -> Iterator[JsonLine]:
        named = {mark[0] for mark in marks if mark} - {"*"}
        left_out = 0
        for at, member in enumerate(value):
            names = (member,) if isinstance(value, dict) else (str(at), str(at - len(value)))
            if self._room <= 0 and not named:
                left_out = len(value) - at
                break
            if self._room <= 0 and named.isdisjoint(names):
                left_out += 1
                continue
            if left_out:
                yield JsonLine(f"… (+{left_out:,})", depth)
                left_out = 0
            comma = "," if at < len(value) - 1 else ""
            if isinstance(value, dict):
                below = [mark[1:] for mark in marks if not mark or mark[0] in names]
                yield from self.lines(value[member], below, depth, _key(member), comma)
            else:
                below = [mark[1:] for mark in marks if not mark or mark[0] in (*names, "*")]
                yield from self.lines(member, below, depth, "", comma)
        if left_out:
            yield JsonLine(f"… (+{left_out:,})", depth)

    def _absent(self, value: dict[str, Any] | list[Any], marks: list[Path], depth: int) -> Iterator[JsonLine]:
        for name in dict.fromkeys(mark[0] for mark in marks if mark):
            if isinstance(value, dict) and name not in (*value, "*"):
                yield JsonLine("", depth, _key(name), marked=True, absent=True)
            elif isinstance(value, list) and not _has_item(value, name):
                yield JsonLine("", depth, f"[{clip(name, 200)}]: ", marked=True, absent=True)

    def _line(self, text: str, depth: int, key: str, marked: bool) -> JsonLine:
        self._room -= LINE_COST + 2 * depth + len(key) + len(text)
        return JsonLine(text, depth, key, marked)


def _key(name: object) -> str:
    return f"{to_json(clip(str(name), 200))}: "


def _has_item(items: list[Any], name: str) -> bool:
    if name == "*":
        return bool(items)
    return len(name) < 10 and name.removeprefix("-").isdecimal() and -len(items) <= int(name) < len(items)


def _is_short(value: dict[str, Any] | list[Any]) -> bool:
    """Whether it is a few plain values, which read better on one line."""
    members = value.values() if isinstance(value, dict) else value
    is_flat = len(value) <= 8 and not any(isinstance(member, dict | list) and member for member in members)
    return is_flat and len(to_json(value)) <= ONE_LINE
