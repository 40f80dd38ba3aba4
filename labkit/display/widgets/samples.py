"""The requests that the playground offers: the first request of each of the lab's cases."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from labkit.base.files import to_json
from labkit.schema.cases import Suite


@dataclass(frozen=True, eq=False)
class Sample:
    name: str
    body: Any
    webhook: str | None = None  # or a path, which begins with a slash
    faults: Mapping[str, str] = field(default_factory=dict)
    script: Mapping[str, Any] | None = None
    data: Mapping[str, Any] | None = None
    named: frozenset[str] = frozenset()  # all that its suite sends to, gives a fault or counts the calls of
    copy: int = 0  # its number, if it holds an edit that was set aside

    @property
    def key(self) -> str:
        """The same for the same request in another playground."""
        return to_json([self.name, self.body, self.webhook, dict(self.faults)])

    @property
    def text(self) -> str:
        return to_json(self.body, indent=2)


def _named(suite: Suite) -> Iterator[str]:
    for step in (step for case in suite.cases for step in case.requests()):
        yield from (step.webhook or suite.webhook or "", *(step.faults or {}), *step.expect.calls)


def samples_of(suites: Iterable[Suite]) -> list[Sample]:
    found: dict[str, Sample] = {}
    for suite in suites:
        named = frozenset(_named(suite))
        for case in suite.cases:
            step = case.requests()[0]
            if step.method == "POST" and step.body is not None:
                webhook = step.path or step.webhook or suite.webhook
                sample = Sample(
                    case.name, step.body, webhook, step.faults or {}, step.model, case.data, named
                )
                found.setdefault(to_json([step.body, webhook, step.faults]), sample)
    return list(found.values())
