"""Carry values from one step of a case to the next."""

import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import quote

from labkit.schema.cases import Expect, Step

_SAVED = re.compile(r"\$\{(\w+)\}")


def filled(step: Step, saved: Mapping[str, Any]) -> Step:
    """The step with each ${name} replaced by the value that an earlier step saved."""

    def fill(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: fill(item) for key, item in value.items()}
        if isinstance(value, list):
            return [fill(item) for item in value]
        return value if not isinstance(value, str) else _whole(value, saved)

    if not saved:
        return step
    checks = {
        kind: {
            path: [_in_text(needle, saved) for needle in needles]
            for path, needles in getattr(step.expect, kind).items()
        }
        for kind in ("contains", "contains_all", "not_contains")
    }
    expect: Expect = step.expect.model_copy(update={"equals": fill(step.expect.equals), **checks})
    path = step.path and _in_text(
        step.path, {key: quote(str(value), safe="") for key, value in saved.items()}
    )
    return step.model_copy(
        update={"body": fill(step.body), "model": fill(step.model), "path": path, "expect": expect}
    )


def _whole(text: str, saved: Mapping[str, Any]) -> Any:
    alone = _SAVED.fullmatch(text)
    return saved[alone[1]] if alone and alone[1] in saved else _in_text(text, saved)


def _in_text(text: str, saved: Mapping[str, Any]) -> str:
    return _SAVED.sub(lambda found: str(saved.get(found[1], found[0])), text)
