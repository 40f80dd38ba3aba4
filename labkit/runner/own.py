"""Cases that a student wrote: fetch them from the notebook, and keep those that may count."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from labkit.base import i18n
from labkit.base.errors import LabError
from labkit.base.files import to_json
from labkit.base.json_paths import resolve
from labkit.runner.copies import Published
from labkit.runner.load import parse_case
from labkit.runner.targets import KitTarget
from labkit.schema.cases import Case, Checks, Step, Suite
from labkit.schema.catalog import OwnCases
from labkit.schema.options import RequestOptions

MAX_STEPS = 6
MAX_CASE = 20_000  # characters of JSON
_SLOW_FAULTS = {"hang", "slow"}
_BESIDE_BODY = ("faults", "expect")


@dataclass
class Vetted:
    suite: Suite
    notes: list[str] = field(default_factory=list)
    refused: bool = False  # there are too few or too many, so none of them counts


def fetch(
    rules: OwnCases, target: KitTarget, published: Iterable[Suite], timeout: float | None = None
) -> Vetted:
    lang, states = target.lang, target.environment.states
    vetted = Vetted(Suite(webhook=rules.against, world=states.world, cases=[]))
    exchange = target.send(rules.webhook, {}, RequestOptions(timeout=timeout))
    listed = exchange.response.get("cases") if isinstance(exchange.response, dict) else exchange.response
    if exchange.status != 200 or not isinstance(listed, list):
        cause = (
            exchange.crash.text() if exchange.crash else exchange.failure or to_json(exchange.response)[:200]
        )
        return Vetted(
            vetted.suite, [i18n.text("cases.own_unreadable", lang, webhook=rules.webhook, cause=cause)], True
        )
    if not rules.fewest <= len(listed) <= rules.most:
        vetted.notes.append(
            i18n.text("cases.own_count", lang, count=len(listed), fewest=rules.fewest, most=rules.most)
        )
        vetted.refused = True
    known = Published(published)
    for at, data in enumerate(listed[: rules.most]):
        try:
            case = parse_case(data, states.world, states.registry, rules.webhook, at)
        except LabError as problem:
            name = str(resolve(data, "name") or f"#{at + 1}")
            vetted.notes.append(i18n.text("cases.own_invalid", lang, case=name[:80], cause=problem))
            continue
        if objection := _objection(case, data, rules, known):
            details = {"key": _misplaced(case), "steps": MAX_STEPS, "size": MAX_CASE}
            vetted.notes.append(i18n.text(objection, lang, case=case.name[:80], **details))
            continue
        vetted.suite.cases.append(case)
    if idle := [case for case in vetted.suite.cases if not any(map(_expects_something, case.requests()))]:
        names = ", ".join(f'"{case.name[:80]}"' for case in idle)
        vetted.notes.append(i18n.text("cases.own_no_expect", lang, cases=names))
    return vetted


def _objection(case: Case, data: Any, rules: OwnCases, known: Published) -> str | None:
    steps = case.requests()
    if not rules.scripted and (case.data is not None or any(step.model is not None for step in steps)):
        return "cases.own_scripted"
    if case.data is not None:
        return "cases.own_data"
    if len(steps) > MAX_STEPS or len(to_json(data)) > MAX_CASE:
        return "cases.own_long"
    if _misplaced(case):
        return "cases.own_in_body"
    for step in steps:
        if any("[" in path for kind in Checks.model_fields for path in getattr(step.expect, kind)):
            return "cases.own_brackets"
        if step.webhook not in (None, rules.against, *rules.also):
            return "cases.own_elsewhere"
        if _SLOW_FAULTS & set((step.faults or {}).values()) or any(
            r.together for r in step.expect.calls.values()
        ):
            return "cases.own_slow"
    return "cases.own_copy" if known.has(case) else None


def _misplaced(case: Case) -> str | None:
    """A key of the case that has slipped into a body, where it would be sent and do nothing."""
    bodies = [step.body for step in case.requests() if isinstance(step.body, dict)]
    return next((key for key in _BESIDE_BODY for body in bodies if key in body), None)


def _expects_something(step: Step) -> bool:
    return any(step.expect.model_dump(exclude_unset=True).values())
