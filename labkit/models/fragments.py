"""Put together the fields that a stream sent bit by bit, without knowing what they mean."""

from typing import Any

from labkit.base import keys

# The parts of a block of reasoning that come in pieces. A provider takes back only the whole block.
_BLOCK_TEXTS = ("text", "summary", "thinking")


def joined(values: list[Any], texts: bool = False) -> Any:
    """Objects are merged, lists follow one another, and otherwise the last value holds.

    With `texts`, strings follow one another too, unless all are the same: that is a label on each chunk.
    """
    values = [value for value in values if value is not None]
    if len(values) < 2:
        return values[0] if values else None
    if all(isinstance(value, dict) for value in values):
        by_name: dict[str, list[Any]] = {}
        for value in values:
            for name, part in value.items():
                by_name.setdefault(name, []).append(part)
        return {name: joined(parts, texts) for name, parts in by_name.items()}
    if all(isinstance(value, list) for value in values):
        return _blocks([item for value in values for item in value])
    if texts and all(isinstance(value, str) for value in values) and len(set(values)) > 1:
        return "".join(values)
    return values[-1]


def _blocks(items: list[Any]) -> list[Any]:
    groups: list[list[Any]] = []
    for item in items:
        if groups and _goes_on(groups[-1][-1], item):
            groups[-1].append(item)
        else:
            groups.append([item])
    return [_block(group) if len(group) > 1 else group[0] for group in groups]


def _goes_on(last: Any, item: Any) -> bool:
    return (
        all(isinstance(one, dict) and one.keys() & {*_BLOCK_TEXTS, "signature"} for one in (last, item))
        and (last.get("type"), last.get("index")) == (item.get("type"), item.get("index"))
        and "type" in item
        and (not last.get("id") or item.get("id") in (None, last["id"]))
        and not last.get("signature")
    )


def _block(pieces: list[dict[str, Any]]) -> dict[str, Any]:
    block: dict[str, Any] = joined(pieces)
    for name in _BLOCK_TEXTS:
        if isinstance(block.get(name), str):
            block[name] = "".join(piece[name] for piece in pieces if isinstance(piece.get(name), str))
    return block


def without_keys(value: Any) -> Any:
    """Hide API keys. A list whose items spell one between them, as logprobs would, is emptied."""
    if isinstance(value, dict):
        return {keys.hide(name): without_keys(part) for name, part in value.items()}
    if not isinstance(value, list):
        return keys.hide(value)
    items = [without_keys(item) for item in value]
    columns: dict[str, list[str]] = {}
    for item in items:
        for name, part in item.items() if isinstance(item, dict) else [("", item)]:
            if isinstance(part, str):
                columns.setdefault(name, []).append(part)
    spelt = ["".join(column) for column in columns.values()]
    return items if keys.hide(spelt) == spelt else []
