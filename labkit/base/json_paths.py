"""Dotted paths into JSON, such as `results.0.answer`."""

from typing import Any


def resolve(value: Any, path: str) -> Any:
    """The value at a dotted path, or None. `*` stands for every item of a list, and "" for the whole."""
    parts = path.split(".") if path else []
    for at, part in enumerate(parts):
        if isinstance(value, dict):
            value = value.get(part)
        elif isinstance(value, list) and part == "*":
            rest = ".".join(parts[at + 1 :])
            return [resolve(item, rest) for item in value]
        elif isinstance(value, list) and (index := _index(part, len(value))) is not None:
            value = value[index]
        else:
            return None
    return value


def _index(part: str, length: int) -> int | None:
    is_number = len(part) < 10 and part.removeprefix("-").isdecimal()
    return int(part) if is_number and -length <= int(part) < length else None
