"""The OpenAPI document of a table of routes."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import models_json_schema

_REF = "#/components/schemas/{model}"


def describe(api: Sequence[tuple[str, str, Callable[..., Any], type[BaseModel] | None]]) -> dict[str, Any]:
    """Each row is a method, a path, the function that serves it, and the model of its body."""
    paths: dict[str, dict[str, Any]] = {}
    for method, path, serve, body in api:
        operation = paths.setdefault(path, {})[method.lower()] = {
            "operationId": serve.__name__,
            "summary": serve.__doc__,
            "parameters": [
                {"name": name, "in": "path", "required": True, "schema": {"type": "string"}}
                for name in re.findall(r"\{(\w+)\}", path)
            ],
            "responses": {"200": {"description": "JSON"}, "4XX": {"description": '{"error": "the cause"}'}},
        }
        if body:
            schema = {"$ref": _REF.format(model=body.__name__)}
            operation["requestBody"] = {"content": {"application/json": {"schema": schema}}}
    bodies = dict.fromkeys(body for *_, body in api if body)
    _, schemas = models_json_schema([(body, "validation") for body in bodies], ref_template=_REF)
    info = {"title": "labkit threads and runs", "version": "1"}
    return {"openapi": "3.1.0", "info": info, "paths": paths, "components": {"schemas": schemas["$defs"]}}
