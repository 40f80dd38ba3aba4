"""The JSON examples in a prompt. People write them loosely, so only their keys and nesting are read."""

import re
from collections.abc import Iterator
from typing import Any

MAX_DEPTH = 12
MAX_TEXT = 50_000

_TOKEN = re.compile(
    r"""\s*("(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|<[^<>\n]*>|[\[\]{}:,]|[^\s\[\]{}:,"]+|")"""
)
_OPENING = re.compile(r"[\[{]")
_CLOSING = {"{": "}", "[": "]"}
_SAMPLES = {"boolean": "false", "integer": "1", "number": "1"}


def examples(text: str) -> list[Any]:
    """Each outermost object, or list of objects. A leaf is its text, and a key with no value has "".

    `{tasks: [{type, "text": "a" or "b"}, ...]}` gives `{"tasks": [{"type": "", "text": '"a"'}]}`.
    """
    text = text[:MAX_TEXT]
    found, at = [], 0
    while opening := _OPENING.search(text, at):
        reader = _Reader(text, opening.end())
        value = reader.container(opening[0], 0)
        at = reader.at
        if any(isinstance(part, dict) and part for part in parts(value)):
            found.append(_described(value, value) if _is_schema(value) else value)
    return found


def parts(value: Any) -> Iterator[Any]:
    """`value` and everything inside it, the outer ones first."""
    yield value
    for part in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from parts(part)


def _is_schema(value: Any) -> bool:
    return isinstance(value, dict) and "type" in value and bool(value.keys() & {"properties", "items"})


def _described(schema: Any, root: dict[str, Any], depth: int = 0) -> Any:
    """An example of what a JSON Schema describes."""
    if not isinstance(schema, dict) or depth > MAX_DEPTH:
        return "..."
    if isinstance(reference := schema.get("$ref"), str) and isinstance(known := root.get("$defs"), dict):
        return _described(known.get(reference.strip("\"'").rpartition("/")[2]), root, depth + 1)
    if isinstance(fields := schema.get("properties"), dict):
        return {name: _described(part, root, depth + 1) for name, part in fields.items()}
    if "items" in schema:
        return [_described(schema["items"], root, depth + 1)]
    return _SAMPLES.get(str(schema.get("type")).strip("\"'"), "...")


class _Reader:
    def __init__(self, text: str, at: int) -> None:
        self._text = text
        self.at = at

    def container(self, opening: str, depth: int) -> Any:
        entries: list[list[Any]] = [[]]  # what stands between the commas
        while token := _TOKEN.match(self._text, self.at):
            self.at = token.end()
            if token[1] in _CLOSING.values():
                break
            if token[1] == ",":
                entries.append([])
            elif token[1] in _CLOSING and depth < MAX_DEPTH:
                entries[-1].append(self.container(token[1], depth + 1))
            else:
                entries[-1].append(token[1])
        entries = [entry for entry in entries if entry and entry[0] not in ("...", "…")]
        if opening == "[":
            return [_value(entry) for entry in entries]
        if len(entries) == 1 and isinstance(entries[0][0], dict):
            return entries[0][0]  # doubled braces, from a string that was meant to be an f-string
        return {
            key.strip("\"'`"): _value(rest[1:])
            for key, *rest in entries
            if isinstance(key, str) and rest[:1] in ([], [":"])
        }


def _value(tokens: list[Any]) -> Any:
    return next((token for token in tokens if not isinstance(token, str)), tokens[0] if tokens else "")
