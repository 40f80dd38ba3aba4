"""Cases that a student wrote: fetch them from the notebook, and keep those that may count."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from labkit.cases.format import Case, Suite
from labkit.cases.load import parse_case
from labkit.cases.targets import Target
from labkit.editions import say
from labkit.errors import LabError
from labkit.files import to_json
from labkit.material import OwnCases
from labkit.server.scene import Setting

MAX_STEPS = 6
MAX_CASE = 20_000  # characters of JSON
_SLOW_FAULTS = {"hang", "slow"}

Sent = tuple[str, ...]  # a case's requests, each as JSON


@dataclass
class Vetted:
    suite: Suite
    notes: list[str] = field(default_factory=list)
    refused: bool = False  # there are too few or too many, so none of them counts


def fetch(
    rules: OwnCases, world: str, target: Target, published: Iterable[Suite], timeout: float | None = None
) -> Vetted:
    lang = target.lang
    vetted = Vetted(Suite(webhook=rules.against, world=world, cases=[]))
    exchange = target.send(rules.webhook, {}, Setting(timeout=timeout))
    listed = exchange.response.get("cases") if isinstance(exchange.response, dict) else exchange.response
    if exchange.status != 200 or not isinstance(listed, list):
        cause = (
            exchange.crash.text() if exchange.crash else exchange.failure or to_json(exchange.response)[:200]
        )
        return Vetted(
            vetted.suite, [say("cases.own_unreadable", lang, webhook=rules.webhook, cause=cause)], True
        )
    if not rules.fewest <= len(listed) <= rules.most:
        vetted.notes.append(
            say("cases.own_count", lang, count=len(listed), fewest=rules.fewest, most=rules.most)
        )
        vetted.refused = True
    copies = {_requests(case) for suite in published for case in suite.cases}
    for at, data in enumerate(listed[: rules.most]):
        try:
            case = parse_case(data, world, rules.webhook, at)
        except LabError as problem:
            vetted.notes.append(say("cases.own_invalid", lang, cause=problem))
            continue
        if objection := _objection(case, data, rules, copies):
            vetted.notes.append(say(objection, lang, case=case.name[:80], steps=MAX_STEPS, size=MAX_CASE))
        else:
            vetted.suite.cases.append(case)
    return vetted


def _objection(case: Case, data: Any, rules: OwnCases, copies: set[Sent]) -> str | None:
    steps = case.requests()
    if case.data is not None or any(step.model is not None for step in steps):
        return "cases.own_scripted"
    if len(steps) > MAX_STEPS or len(to_json(data)) > MAX_CASE:
        return "cases.own_long"
    for step in steps:
        if step.webhook not in (None, rules.against):
            return "cases.own_elsewhere"
        if _SLOW_FAULTS & set((step.faults or {}).values()) or any(
            r.together for r in step.expect.calls.values()
        ):
            return "cases.own_slow"
    sent = _requests(case)
    # Published cases strung together as steps are still copies.
    is_copy = sent in copies or all((request,) in copies for request in sent)
    return "cases.own_copy" if is_copy else None


def _requests(case: Case) -> Sent:
    """What a case sends. A copy is the same in this, whatever its name."""

    def ordered(value: Any) -> Any:
        return sorted(value.items()) if isinstance(value, dict) else value

    return tuple(
        to_json([step.path, ordered(step.body), ordered(step.faults or {})]) for step in case.requests()
    )
