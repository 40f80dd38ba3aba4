"""One suite against several webhooks: what each design costs, and how often it passes."""

from collections.abc import Callable, Mapping
from statistics import fmean
from typing import NamedTuple

from labkit.base.errors import error
from labkit.schema.results import Report, Result, Shown, stale_notes
from labkit.schema.trace import Call


class Measures(NamedTuple):
    """Means over a report's runs. The calls and tokens include those of the agents."""

    seconds: float
    model_calls: float
    tokens: float
    pass_ratio: float


class Comparison(Shown):
    """A report for each label. `comparison["router"]` is one of them."""

    cases: str
    reports: dict[str, Report] = {}
    notices: list[str] = []

    def __getitem__(self, label: str) -> Report:
        return self.reports[label]

    @property
    def stale(self) -> list[str]:
        return stale_notes(self.results())

    def measures(self) -> dict[str, Measures]:
        return {label: _measure(report.results) for label, report in self.reports.items()}

    def results(self) -> list[Result]:
        return [result for report in self.reports.values() for result in report.results]


def compare(webhooks: Mapping[str, str], run: Callable[[str], Report]) -> Comparison:
    """`run` gives the report of one webhook."""
    if not (
        isinstance(webhooks, Mapping)
        and webhooks
        and all(isinstance(text, str) and text for pair in webhooks.items() for text in pair)
    ):
        raise error("views.compare_takes")
    reports: dict[str, Report] = {}
    for label, webhook in webhooks.items():
        reports[label] = run(webhook)
        if reports[label].trouble:  # the model's service would fail the others too
            break
    first = next(iter(reports.values()))
    notices = [f"{label}: {notice}" for label, report in reports.items() for notice in report.notices]
    return Comparison(lang=first.lang, cases=first.cases, reports=reports, notices=notices)


def _measure(results: list[Result]) -> Measures:
    if not results:
        return Measures(0, 0, 0, 0)
    calls = [call for result in results for call in _model_calls(result)]
    return Measures(
        seconds=fmean(result.seconds for result in results),
        model_calls=len(calls) / len(results),
        tokens=sum(call.tokens or 0 for call in calls) / len(results),
        pass_ratio=fmean(result.passed for result in results),
    )


def _model_calls(result: Result) -> list[Call]:
    return [call for step in (*result.earlier, result) for call in step.trace or [] if call.kind == "model"]
