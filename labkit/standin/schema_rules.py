"""The part of JSON Schema that OpenAI takes: "Supported schemas" in its guide to Structured Outputs."""

from collections import Counter
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

from labkit.base import i18n
from labkit.base.files import to_json
from labkit.schema.model import InvalidRequest

TYPES = ("string", "number", "integer", "boolean", "object", "array", "null")
FORMATS = ("date-time", "time", "date", "duration", "email", "hostname", "ipv4", "ipv6", "uuid")
UNSUPPORTED = (
    *("allOf", "oneOf", "not", "if", "then", "else", "dependentRequired", "dependentSchemas"),
    *("unevaluatedProperties", "propertyNames", "minProperties", "maxProperties"),
    *("unevaluatedItems", "contains", "minContains", "maxContains", "uniqueItems"),
)
# For a strict schema as a whole; `long_enum` is the characters in one enum of more than LONG_ENUM values.
LIMITS = {"levels": 10, "properties": 5000, "values": 1000, "characters": 120_000, "long_enum": 15_000}
LONG_ENUM = 250

_DEFINITIONS = ("$defs", "definitions")
_KINDS = {
    "properties": dict,
    "$defs": dict,
    "definitions": dict,
    "required": list,
    "enum": list,
    "anyOf": list,
}


def check_schema(root: dict[str, Any], param: str, code: str | None, strict: bool) -> None:
    """Without `strict`, only what makes it no schema of an object is refused."""
    for place, fault in _faults(root, strict):
        raise InvalidRequest(i18n.text("refusals.schema", param=param, place=place, fault=fault), param, code)


def _faults(root: dict[str, Any], strict: bool) -> Iterator[tuple[str, str]]:
    """Only the first may be taken: what follows it counts on the schema being sound so far."""
    if root.get("type", None if strict else "object") != "object" or (strict and "anyOf" in root):
        yield "#", i18n.text("refusals.root")
    sizes: Counter[str] = Counter()
    pending: list[tuple[str, Any, int]] = [("#", root, 0)]
    while pending:
        place, node, level = pending.pop()
        if isinstance(node, bool) and not strict:
            continue
        if fault := _malformed(node) or (strict and _not_strict(node, root)):
            yield place, fault
        level += _is_object(node)
        sizes["levels"] = max(sizes["levels"], level)
        _measure(node, sizes)
        pending += reversed(list(_inner(place, node, level)))
    for name, most in LIMITS.items() if strict else ():
        if sizes[name] > most:
            yield "#", i18n.text(f"refusals.too_many_{name}", most=most, long=LONG_ENUM)


def _types(node: dict[str, Any]) -> list[Any]:
    kind = node.get("type", [])
    return kind if isinstance(kind, list) else [kind]


def _is_object(node: dict[str, Any]) -> bool:
    return "object" in _types(node) or "properties" in node


def _malformed(node: Any) -> str | None:
    if not isinstance(node, dict):
        return i18n.text("refusals.not_a_schema", found=to_json(node)[:60])
    for keyword, kind in _KINDS.items():
        if not isinstance(node.get(keyword, kind()), kind):
            wanted = i18n.text("formats.object" if kind is dict else "formats.list")
            return i18n.text("refusals.keyword_kind", keyword=keyword, wanted=wanted)
    for kind in _types(node):
        if kind not in TYPES:
            return i18n.text("refusals.unknown_type", found=to_json(kind)[:60], types=", ".join(TYPES))
    return i18n.text("refusals.no_items") if "array" in _types(node) and "items" not in node else None


def _not_strict(node: dict[str, Any], root: dict[str, Any]) -> str | None:
    if keyword := next(filter(node.__contains__, UNSUPPORTED), None):
        return i18n.text("refusals.unsupported", keyword=keyword)
    if not node.keys() & {"type", "anyOf", "$ref", "enum", "const"}:
        return i18n.text("refusals.no_type")
    if "string" in _types(node) and node.get("format", FORMATS[0]) not in FORMATS:
        return i18n.text("refusals.format", formats=", ".join(FORMATS))
    if "$ref" in node and not _resolves(str(node["$ref"]), root):
        return i18n.text("refusals.bad_ref", ref=str(node["$ref"])[:80])
    if not _is_object(node):
        return None
    if node.get("additionalProperties") is not False:
        return i18n.text("refusals.open_object")
    listed, required = set(node.get("properties", {})), set(map(str, node.get("required", [])))
    if optional := listed - required:
        return i18n.text("refusals.optional", keys=", ".join(sorted(optional))[:200])
    if stray := required - listed:
        return i18n.text("refusals.stray_required", keys=", ".join(sorted(stray))[:200])
    return None


def _resolves(ref: str, root: dict[str, Any]) -> bool:
    start, *steps = unquote(ref).split("/")
    node: Any = root
    for step in steps:
        node = node.get(step.replace("~1", "/").replace("~0", "~")) if isinstance(node, dict) else None
    return start == "#" and isinstance(node, dict)


def _measure(node: dict[str, Any], sizes: Counter[str]) -> None:
    values = node.get("enum", [])
    names = [name for keyword in ("properties", *_DEFINITIONS) for name in node.get(keyword, {})]
    sizes["properties"] += len(node.get("properties", {}))
    sizes["values"] += len(values)
    sizes["characters"] += _length([*names, *values, node.get("const")])
    if len(values) > LONG_ENUM:
        sizes["long_enum"] = max(sizes["long_enum"], _length(values))


def _length(values: list[Any]) -> int:
    return sum(len(value) for value in values if isinstance(value, str))


def _inner(place: str, node: dict[str, Any], level: int) -> Iterator[tuple[str, Any, int]]:
    for keyword in ("properties", *_DEFINITIONS):
        for name, inner in node.get(keyword, {}).items():
            yield f"{place}/{keyword}/{name}", inner, level if keyword == "properties" else 0
    for at, inner in enumerate(node.get("anyOf", [])):
        yield f"{place}/anyOf/{at}", inner, level
    if "items" in node:
        yield f"{place}/items", node["items"], level
