"""Compare a response and its trace with what a case expects."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from labkit.base import i18n
from labkit.base.files import to_json
from labkit.base.i18n import Lang
from labkit.base.json_paths import resolve
from labkit.schema.cases import CallRule, Checks, Expect
from labkit.schema.trace import Call, most_at_once
from labkit.world.definition import RESERVED_NAMES

MAX_SHOWN = 160


class Problem(NamedTuple):
    text: str
    path: str | None = None  # where in the response, if it is about the response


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


def check_value(checks: Checks, body: Any, lang: Lang) -> Iterator[Problem]:
    def problem(key: str, path: str, **values: object) -> Problem:
        return Problem(i18n.text(key, lang, place=path or i18n.text("verdicts.body", lang), **values), path)

    for path, wanted in checks.equals.items():
        found = resolve(body, path)
        if not same(found, wanted):
            quoted = _shown(found, False) == _shown(wanted, False)  # "3" and 3
            yield problem(
                "verdicts.differs", path, found=_shown(found, quoted), wanted=_shown(wanted, quoted)
            )
    for path, needles in checks.contains.items():
        text = _searched(resolve(body, path))
        if not any(needle in text for needle in needles):
            yield problem("verdicts.has_none", path, texts=needles)
    for path, needles in checks.contains_all.items():
        text = _searched(resolve(body, path))
        if lacking := [needle for needle in needles if needle not in text]:
            yield problem("verdicts.lacks", path, texts=lacking)
    for path, needles in checks.not_contains.items():
        text = _searched(resolve(body, path))
        if present := [needle for needle in needles if needle in text]:
            yield problem("verdicts.must_not_have", path, texts=present)
    for path, source in checks.quotes.items():
        text, found = "".join(_searched(resolve(body, path)).split()), resolve(body, source)
        # Code may indent or wrap what it quotes.
        parts = ["".join(_searched(one).split()) for one in (found if isinstance(found, list) else [found])]
        if not parts or not all(parts):
            yield problem("verdicts.blank", source)
        elif not all(one in text for one in parts):
            yield problem("verdicts.unquoted", path, source=source)


def _check_calls(callee: str, rule: CallRule, trace: list[Call], lang: Lang) -> Iterator[str]:
    own = [call for call in trace if call.parent is None and call.kind != "webhook"]
    calls = [call for call in own if (call.kind == "agent" if callee == "agents" else call.name == callee)]
    name = i18n.text(f"verdicts.{callee}", lang) if callee in RESERVED_NAMES else callee
    if len(calls) < rule.min or (rule.max is not None and len(calls) > rule.max):
        key, count = (
            ("verdicts.at_least", rule.min) if len(calls) < rule.min else ("verdicts.at_most", rule.max)
        )
        wanted = count if rule.min == rule.max else i18n.text(key, lang, count=count)
        yield i18n.text("verdicts.calls", lang, name=name, found=len(calls), wanted=wanted)
    if (at_once := most_at_once(calls)) < rule.together:
        yield i18n.text("verdicts.together", lang, name=name, found=at_once, wanted=rule.together)
    if rule.each:
        problems = (problem.text for call in calls for problem in check_value(rule.each, call.request, lang))
        yield from (
            i18n.text("verdicts.request", lang, name=name, problem=text) for text in dict.fromkeys(problems)
        )
    for checks in rule.some:
        misses = [list(check_value(checks, call.request, lang)) for call in calls]
        if all(misses):
            nearest = ", ".join(problem.text for problem in min(misses, key=len, default=[]))
            yield i18n.text(
                "verdicts.request", lang, name=name, problem=nearest or i18n.text("verdicts.none_sent", lang)
            )


def match(
    expect: Expect, status: int, body: Any, trace: list[Call] | None, lang: Lang = "en"
) -> list[Problem]:
    """Every way in which the response falls short. Without a trace, `calls` cannot be checked."""
    problems = list(check_value(expect, body, lang))
    if status != expect.status:
        problems.insert(0, Problem(i18n.text("verdicts.status", lang, found=status, wanted=expect.status)))
    if trace is not None:
        for callee, rule in expect.calls.items():
            problems += map(Problem, _check_calls(callee, rule, trace, lang))
    return problems
