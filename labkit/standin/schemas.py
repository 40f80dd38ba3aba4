"""Read a JSON Schema, and fit a value to it."""

from collections.abc import Iterator
from typing import Any

from labkit.base.files import to_json

Schema = dict[str, Any]

MAX_DEPTH = 12
_BLANKS: dict[str, Any] = {"string": "", "integer": 0, "number": 0, "boolean": False, "null": None}


def text_fields(schema: Schema | None) -> list[str]:
    """The names of an object's free-text properties, the required ones first."""
    root = schema or {}
    found = []
    for name, field in _properties(_resolved(root, root)).items():
        field = _resolved(field, root)
        if _type(field) == "string" and "enum" not in field:
            found.append(name)
    return sorted(found, key=lambda name: name not in (root.get("required") or []))


def choices(schema: Any, field: str, root: Schema | None = None) -> Iterator[str]:
    """The values that any property called `field` is limited to."""
    root = root or schema
    if isinstance(schema, dict):
        if field in _properties(schema):
            yield from map(str, _resolved(schema["properties"][field], root).get("enum") or [])
        schema = list(schema.values())
    if isinstance(schema, list):
        for part in schema:
            yield from choices(part, field, root)


def skeleton(schema: Any, root: Schema | None = None, depth: int = 0) -> Any:
    """The schema as a JSON example would show it. "*" stands for keys of the model's own choice."""
    root = root or schema
    schema = _resolved(schema, root) if depth <= MAX_DEPTH else {}
    if _type(schema) == "array":
        return [skeleton(schema.get("items"), root, depth + 1)]
    free = schema.get("additionalProperties")
    fields = _properties(schema) or ({"*": free} if isinstance(free, dict) else {})
    return {name: skeleton(field, root, depth + 1) for name, field in fields.items()} or ""


def fit(value: Any, schema: Any, root: Schema | None = None, depth: int = 0) -> Any:
    """The nearest value that the schema allows, as constrained decoding would give."""
    if not isinstance(schema, dict) or not schema or depth > MAX_DEPTH:
        return value
    root = root or schema
    if value is None and _nullable(schema):
        return None
    schema = _resolved(schema, root)
    if "const" in schema:
        return schema["const"]
    if allowed := schema.get("enum"):
        same = [choice for choice in allowed if str(choice).lower() == str(value).lower()]
        return same[0] if same else "other" if "other" in allowed else allowed[-1]
    kind = _type(schema)
    if kind == "object":
        return _fit_object(value if isinstance(value, dict) else {}, schema, root, depth)
    if kind == "array":
        items = value if isinstance(value, list) else []
        return [fit(item, schema.get("items"), root, depth + 1) for item in items]
    if kind == "string" and value is not None:
        return value if isinstance(value, str) else to_json(value)
    if kind == "boolean":
        return value is True
    return _BLANKS.get(kind) if value is None else value


def _fit_object(value: dict[str, Any], schema: Schema, root: Schema, depth: int) -> dict[str, Any]:
    required = schema.get("required") or []
    fitted = {
        name: fit(value.get(name), field, root, depth + 1)
        for name, field in _properties(schema).items()
        if name in value or name in required
    }
    return fitted if schema.get("additionalProperties") is False else value | fitted


def _properties(schema: Schema) -> dict[str, Any]:
    found = schema.get("properties")
    return found if isinstance(found, dict) else {}


def _nullable(schema: Schema) -> bool:
    return {"type": "null"} in (schema.get("anyOf") or []) or "null" in (schema.get("type") or [])


def _type(schema: Schema) -> str:
    kind = schema.get("type") or ("object" if "properties" in schema else "")
    return str(next((one for one in kind if one != "null"), "null") if isinstance(kind, list) else kind)


def _resolved(schema: Any, root: Schema) -> Schema:
    for _ in range(MAX_DEPTH):
        if not isinstance(schema, dict):
            break
        if "$ref" in schema:
            *_, group, name = ["", *str(schema["$ref"]).split("/")]
            schema = root.get(group, {}).get(name, root)
        elif options := schema.get("anyOf") or schema.get("oneOf") or schema.get("allOf"):
            schema = next((option for option in options if option != {"type": "null"}), {})
        else:
            return schema
    return {}
