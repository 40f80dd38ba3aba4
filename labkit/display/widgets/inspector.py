"""Walk through a report: pick a design, a case and a repeat, and open any call."""

from collections.abc import Sequence
from typing import Any

import ipywidgets

from labkit.base import i18n
from labkit.display import calls, labels
from labkit.display.html import render
from labkit.display.json_lines import clip
from labkit.display.text import plain
from labkit.display.widgets.panel import Panel, checkbox, dropdown, offer, row
from labkit.schema.comparison import Comparison
from labkit.schema.results import Exchange, Report, Result


class Inspector(Panel):
    def __init__(self, subject: Exchange | Report | Comparison) -> None:
        super().__init__(subject.lang)
        self._subject = subject
        self._refreshing = False
        self.design = dropdown(i18n.text("widgets.design", self.lang))
        self.case = dropdown(i18n.text("widgets.case", self.lang), grow=4)
        self.repeat = dropdown(i18n.text("widgets.repeat", self.lang))
        self.call = dropdown(i18n.text("widgets.call", self.lang), grow=2)
        self.failures_only = checkbox(i18n.text("widgets.failures_only", self.lang))
        controls = [self.call]
        if not isinstance(subject, Exchange):
            controls = [self.design, self.case, self.repeat, self.call, self.failures_only]
        self.arrange(row(controls))
        self._refresh()
        for control in controls:
            control.observe(self._changed, "value")

    def _changed(self, change: Any) -> None:
        if not self._refreshing:  # filling one menu changes the next
            self._refreshing = True
            try:
                self._refresh(change.owner)
            finally:
                self._refreshing = False

    def _refresh(self, changed: ipywidgets.Widget | None = None) -> None:
        report = self._report()
        exchange = self._subject if isinstance(self._subject, Exchange) else self._result(report, changed)
        rows = list(calls.nested(exchange.trace or [])) if exchange else []
        options = [
            (
                f"{'  ' * depth}{'└ ' * bool(depth)}{clip(labels.callee(call.name, self.lang), 40)} {calls.gist(call)}",
                call.id,
            )
            for call, depth in rows
        ]
        _fill(self.call, [(i18n.text("widgets.no_call", self.lang), -1), *options], -1, changed is self.call)
        self.call.disabled = not rows
        if exchange is None:
            self.tell(
                i18n.text(
                    "widgets.no_failures" if report and report.total else "views.nothing_ran", self.lang
                )
            )
        else:
            view = render(
                "inspected.html",
                self.lang,
                shown=exchange,
                report=report,
                design=self.design.value,
                opened=self.call.value,
            )
            self.show(view, plain(exchange))

    def _report(self) -> Report | None:
        reports = self._subject.reports if isinstance(self._subject, Comparison) else {}
        _fill(self.design, [(label, label) for label in reports], next(iter(reports), None), keep=True)
        _show_if(self.design, bool(reports))
        return self._subject if isinstance(self._subject, Report) else reports.get(self.design.value)

    def _result(self, report: Report | None, changed: ipywidgets.Widget | None) -> Result | None:
        """The chosen run. Until the student chooses, it is the first that failed."""
        cases = dict(enumerate(report.by_case() if report else []))
        failing = [at for at, runs in cases.items() if not all(run.passed for run in runs)]
        listed = failing if self.failures_only.value else list(cases)
        _fill(
            self.case,
            [(_case_label(cases[at]), at) for at in listed],
            next(iter(failing + listed), None),
            True,
        )
        every = cases.get(self.case.value, [])
        runs = {run.run: run for run in every if not (run.passed and self.failures_only.value)}
        options = [
            (f"{labels.mark(run.passed)} #{run.run} · {labels.duration(run.seconds)}", run.run)
            for run in runs.values()
        ]
        first = min(runs, key=lambda number: runs[number].passed, default=None)
        _fill(self.repeat, options, first, keep=changed is not self.case)
        _show_if(self.repeat, len(every) > 1)
        return runs.get(self.repeat.value)


def _case_label(runs: list[Result]) -> str:
    passed = sum(run.passed for run in runs)
    tally = f" ({passed}/{len(runs)})" if len(runs) > 1 else ""
    return f"{labels.mark(passed == len(runs))} {clip(runs[0].case, 100)}{tally}"


def _fill(menu: ipywidgets.Dropdown, options: Sequence[tuple[str, Any]], default: Any, keep: bool) -> None:
    """Fill a menu. With `keep`, its choice stands if it is still on offer."""
    chosen = menu.value if keep and any(value == menu.value for _, value in options) else default
    offer(menu, options, chosen)


def _show_if(control: ipywidgets.Widget, wanted: bool) -> None:
    control.layout.display = None if wanted else "none"
