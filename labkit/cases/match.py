"""Compare a response and its trace with what a case expects."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from labkit import worlds
from labkit.cases.format import CallRule, Checks, Expect
from labkit.files import to_json
from labkit.server.trace import Call, most_at_once

MAX_SHOWN = 160


class Problem(NamedTuple):
    text: str
    path: str | None = None  # where in the response, if it is about the response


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


def same(found: Any, wanted: Any) -> bool:
    """Equality as JSON sees it: true is not 1."""
    if isinstance(found, list) and isinstance(wanted, list):
        return len(found) == len(wanted) and all(map(same, found, wanted))
    if isinstance(found, dict) and isinstance(wanted, dict):
        return found.keys() == wanted.keys() and all(same(found[key], wanted[key]) for key in found)
    return isinstance(found, bool) == isinstance(wanted, bool) and bool(found == wanted)


def _searched(value: Any) -> str:
    return value if isinstance(value, str) else to_json(value) if value else ""


def _shown(value: Any, quoted: bool) -> str:
    plain = isinstance(value, str) and value and value == value.strip() and value.isprintable()
    text = value if plain and not quoted else to_json(value)
    return str(text if len(text) <= MAX_SHOWN else text[:MAX_SHOWN] + "…")


def check_value(checks: Checks, body: Any) -> Iterator[Problem]:
    for path, wanted in checks.equals.items():
        found = resolve(body, path)
        if not same(found, wanted):
            quoted = _shown(found, False) == _shown(wanted, False)  # "3" and 3
            yield Problem(
                f"{path or 'body'} = {_shown(found, quoted)} (expected {_shown(wanted, quoted)})", path
            )
    for path, needles in checks.contains.items():
        text = _searched(resolve(body, path))
        if not any(needle in text for needle in needles):
            yield Problem(f"{path or 'body'} has none of {needles}", path)
    for path, needles in checks.contains_all.items():
        text = _searched(resolve(body, path))
        if lacking := [needle for needle in needles if needle not in text]:
            yield Problem(f"{path or 'body'} lacks {lacking}", path)
    for path, needles in checks.not_contains.items():
        text = _searched(resolve(body, path))
        if present := [needle for needle in needles if needle in text]:
            yield Problem(f"{path or 'body'} must not have {present}", path)


def callees() -> list[str]:
    return ["model", "agents", *worlds.agents()]


def _check_calls(name: str, rule: CallRule, trace: list[Call]) -> Iterator[str]:
    own = [call for call in trace if call.parent is None]
    calls = [call for call in own if (call.kind == "agent" if name == "agents" else call.name == name)]
    if len(calls) < rule.min or (rule.max is not None and len(calls) > rule.max):
        bound = f"at least {rule.min}" if len(calls) < rule.min else f"at most {rule.max}"
        yield f"calls to {name} = {len(calls)} (expected {rule.min if rule.min == rule.max else bound})"
    if (at_once := most_at_once(calls)) < rule.together:
        yield f"calls to {name} in flight together = {at_once} (expected {rule.together})"
    if rule.each:
        problems = (problem.text for call in calls for problem in check_value(rule.each, call.request))
        yield from (f"request to {name}: {text}" for text in dict.fromkeys(problems))
    for checks in rule.some:
        misses = [list(check_value(checks, call.request)) for call in calls]
        if all(misses):
            nearest = min(misses, key=len, default=[])
            yield f"request to {name}: " + (", ".join(problem.text for problem in nearest) or "none was sent")


def match(expect: Expect, status: int, body: Any, trace: list[Call] | None) -> list[Problem]:
    """Every way in which the response falls short. Without a trace, `calls` cannot be checked."""
    problems = [] if status == expect.status else [Problem(f"status {status} (expected {expect.status})")]
    problems += check_value(expect, body)
    if trace is not None:
        problems += (
            Problem(text) for name, rule in expect.calls.items() for text in _check_calls(name, rule, trace)
        )
    return problems
