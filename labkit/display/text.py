"""Results as text: for a terminal, and to paste to a coding assistant."""

import re
import textwrap
from collections.abc import Iterator
from typing import Any, cast

from labkit.base import i18n
from labkit.base.files import to_json
from labkit.base.i18n import Lang
from labkit.display.json_lines import clip
from labkit.display.labels import (
    comparison_headings,
    comparison_notes,
    comparison_rows,
    design_figures,
    fault_labels,
    mark,
    model_labels,
    points,
    timing_line,
    verdict,
)
from labkit.schema.comparison import Comparison
from labkit.schema.results import Exchange, Report, Result, Shown
from labkit.schema.scorecard import Scorecard
from labkit.schema.submission import Submission

MAX_JSON = 20_000
MAX_PASTED = 3
MAX_LISTED = 30

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def safe(text: str) -> str:
    """Without the control characters that would let a response rewrite the terminal."""
    return _CONTROL.sub("\ufffd", text)


def plain(shown: Shown) -> str:
    if isinstance(shown, Report) and shown.stale:
        return safe("\n".join([f"! {i18n.text('stale.headline', shown.lang)}", *shown.stale]))
    stale = shown.stale if isinstance(shown, Exchange | Comparison | Scorecard) else []
    return "\n".join([*map(safe, stale), _plain(shown)])


def _plain(shown: Shown) -> str:
    if isinstance(shown, Result):
        return result_text(shown, verbose=True)
    if isinstance(shown, Exchange):
        return exchange_text(shown)
    if isinstance(shown, Report):
        return "\n".join([*map(result_text, shown.results), closing_text(shown)])
    if isinstance(shown, Comparison):
        return _comparison_text(shown)
    if isinstance(shown, Scorecard):
        return _scorecard_text(shown)
    return _submission_text(cast(Submission, shown))


def result_text(result: Result, verbose: bool = False) -> str:
    name = result.case if result.run == 1 else f"{result.case} #{result.run}"
    line = " · ".join(
        filter(None, [f"{mark(result.passed)} {name}", f"{result.seconds:.2f}s", "; ".join(result.problems)])
    )
    details = [exchange_text(step) for step in (*result.earlier, result)] if verbose else []
    if not result.passed and not verbose:
        details = list(_causes(result))
    if verbose and not result.passed and result.hint:
        details.append(f"{i18n.text('views.hint', result.lang)}: {result.hint}")
    return safe("\n".join([line, *(textwrap.indent(detail, "    ") for detail in details)]))


def closing_text(report: Report) -> str:
    score = verdict(report.passed, report.total, report.lang)
    return safe("\n".join([*report.notices, *model_labels(report.results), score]))


def exchange_text(exchange: Exchange) -> str:
    request, response, _ = _words(exchange.lang)
    lines = [f"→ {request}  {exchange.method} {exchange.path}", *_json(exchange.request)]
    if exchange.status is None:
        lines.append(f"← {exchange.failure}")
    else:
        lines += [f"← {response} HTTP {exchange.status} · {exchange.seconds:.2f}s", *_json(exchange.response)]
    lines += [*_causes(exchange), *_printed(exchange)]
    if labels := [*model_labels([exchange]), *fault_labels(exchange)]:
        lines.append(" · ".join(labels))
    return safe("\n".join(lines))


def _words(lang: Lang) -> list[str]:
    return [i18n.text(f"views.{key}", lang).lower() for key in ("request", "response", "call_list")]


def _json(value: Any) -> list[str]:
    return [] if value is None else [textwrap.indent(clip(to_json(value, indent=2), MAX_JSON), "  ")]


def _causes(exchange: Exchange) -> Iterator[str]:
    if exchange.trouble:
        yield exchange.trouble
    elif exchange.crash:
        yield exchange.crash.text(exchange.lang)
    yield from (note for note in exchange.notes() if note != exchange.trouble)


def _printed(exchange: Exchange) -> Iterator[str]:
    if exchange.printed:
        yield f"{i18n.text('views.printed', exchange.lang)}:\n{textwrap.indent(exchange.printed.rstrip(), '  ')}"


def summary(report: Report) -> str:
    """The failures, with all that an assistant needs to find their cause."""
    first_runs = (next((run for run in runs if not run.passed), None) for runs in report.by_case())
    failures = list(filter(None, first_runs))
    lines = [
        i18n.text(
            "views.paste_head", report.lang, name=report.cases, passed=report.passed, total=report.total
        )
    ]
    request, response, calls = _words(report.lang)
    for result in failures[:MAX_PASTED]:
        made = [f"{call.name} {call.status or '-'}" for call in result.trace or [] if call.parent is None]
        lines += [
            "",
            f"{mark(False)} {result.case}",
            *(f"  - {problem}" for problem in result.problems),
            f"  {request}: {result.method} {result.path} {clip(to_json(result.request), 700)}",
            *(f"  {label}" for label in fault_labels(result)),
            f"  {response}: {result.status} {clip(to_json(result.response), 700)}",
            f"  {calls}: {clip(', '.join(made), 300) or '-'}",
            *(textwrap.indent(cause, "  ") for cause in _causes(result)),
        ]
    if rest := failures[MAX_PASTED:MAX_LISTED]:
        lines += ["", *(f"{mark(False)} {one.case}: {clip('; '.join(one.problems), 200)}" for one in rest)]
    return safe("\n".join([*lines, "", i18n.text("views.paste_ask", report.lang)]))


def _comparison_text(comparison: Comparison) -> str:
    lang = comparison.lang
    lines = [f"{i18n.text('views.compared', lang)}: {comparison.cases}"]
    for label, cells in comparison_rows(comparison).items():
        figures = (
            f"{heading} {cell}" for heading, cell in zip(comparison_headings(lang), cells, strict=True)
        )
        lines.append(f"  {label}: {' · '.join(figures)}")
    lines += [*comparison_notes(comparison), *model_labels(comparison.results()), *comparison.notices]
    return safe("\n".join(lines))


def _scorecard_text(card: Scorecard) -> str:
    lang = card.lang
    lines = [i18n.text("scorecard.title", lang, lab=card.lab)]
    for one in card.aspects:
        passed = verdict(one.passed, one.total, lang)
        lines.append(f"{mark(not one.failed)} {one.id} · {passed} · {points(one.score)}/{points(one.points)}")
        lines += [f"    {name}" for name in one.failed]
    lines += [f"{mark(one.passed)} {one.case} · {timing_line(one, lang)}" for one in card.timings]
    lines += [f"{name}: {value}" for name, value in design_figures(card.timings, lang).items()]
    lines += [
        i18n.text("views.stand_in" if card.stand_in else "views.model", lang, model=card.model),
        i18n.text("views.submit_score", lang, score=points(card.score), most=points(card.max_score)),
    ]
    return safe("\n".join(lines))


def _submission_text(submission: Submission) -> str:
    lang = submission.lang
    lines = [i18n.text("views.submit_head", lang, lab=submission.lab, time=submission.saved_at)]
    for row in submission.exercises:
        name, report, worth = row.exercise.id, row.report, points(row.exercise.points)
        if row.score is None:
            count = i18n.text("views.own_count", lang, count=report.total)
            lines.append(f"○ {name} · {count} · {i18n.text('views.scored_later', lang, points=worth)}")
        else:
            passed = verdict(report.passed, report.total, lang)
            lines.append(f"{mark(row.ok)} {name} · {passed} · {points(row.score)}/{worth}")
    lines += [f"! {warning}" for warning in submission.warnings]
    lines.append(
        i18n.text(
            "views.submit_score", lang, score=points(submission.score), most=points(submission.max_score)
        )
    )
    lines += [i18n.text("views.written_apart", lang)] if submission.has_written else []
    lines.append(i18n.text("views.hand_in", lang, path=submission.hand_in))
    if submission.files:
        lines.append(i18n.text("project.holds", lang, names=", ".join(submission.files)))
    return safe("\n".join(lines))
