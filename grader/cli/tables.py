"""Scores, and changes to them, as the commands print them."""

import textwrap
from collections import Counter
from statistics import fmean

from rich import box
from rich.table import Table

from grader.cli.options import console
from grader.pages.adjustments import adjustment_texts
from grader.schema.summary import Change, ClassSummary, LiveSummary, StudentSummary
from labkit.base.i18n import Lang
from labkit.cli.console import show
from labkit.display.labels import points
from labkit.display.text import safe
from labkit.schema.catalog import LabManifest


def plain_table(texts: list[str], figures: list[str]) -> Table:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for heading in texts:
        table.add_column(heading, overflow="fold")
    for heading in figures:
        table.add_column(heading, justify="right", no_wrap=True)
    return table


def show_changes(lab: str, changes: list[Change], regraded: int = 0) -> None:
    moved = sum(change.before != change.after for change in changes)
    if changes or regraded:
        count = f"{regraded} hand-in(s) graded again, " if regraded else ""
        show(f"{lab}: {count}{f'{moved} score(s)' if moved else 'no score'} changed{':' if changes else '.'}")
    for change in changes:
        before, after = ("no score" if one is None else points(one) for one in (change.before, change.after))
        scores = f"stays at {after}" if change.before == change.after else f"{before} → {after}"
        show(f"  {change.student}: {scores}, since {'; '.join(change.reasons)}")


def _total(row: StudentSummary) -> str:
    if row.total_score is None:
        return "-"
    return f"{points(row.total_score)}/{points(row.max_total_score or 0)}{' so far' if row.unmarked else ''}"


def _ratio(passed: int, total: int) -> str:
    return f"{passed}/{total} {passed / total:4.0%}" if total else "-"


def _live(live: LiveSummary | None) -> list[str]:
    if live is None:
        return []
    if live.score is None:
        return [f"{sum(case.runs for case in live.cases)} of {live.total} run" if live.cases else "-"]
    score = [f"{points(live.score)}/{points(live.max_score)}"] if live.max_score else []
    return [_ratio(live.passed, live.total), f"{live.pass_k:.0%}", *score]


def show_scores(summary: ClassSummary, rows: list[StudentSummary], manifest: LabManifest, lang: Lang) -> None:
    names = [exercise.id for exercise in manifest.exercises]
    graded = [row for row in rows if row.status == "graded"]
    has_totals = any(row.total_score not in (None, row.score) or row.overrides for row in rows)
    live = next((row.live for row in rows if row.live), None)
    live_headings = (
        ["live", f"pass^{live.repeat}", *(["live score"] if live.max_score else [])] if live else []
    )
    table = plain_table([summary.lab], [*names, "score", *["total"] * has_totals, *live_headings])
    for row in rows:
        ratios = [_ratio(row.exercises[name].passed, row.exercises[name].total) for name in row.exercises]
        score = row.status if row.score is None else f"{points(row.score)}/{points(row.max_score)}"
        table.add_row(
            safe(row.id),
            *(ratios or ["-"] * len(names)),
            score,
            *[_total(row)] * has_totals,
            *_live(row.live),
            end_section=row is rows[-1],
        )
    if len(graded) > 1:
        means = [
            sum(row.exercises[name].passed / row.exercises[name].total for row in graded) for name in names
        ]
        mean = sum(row.score or 0 for row in graded) / len(graded)
        # A mean of those who happen to be done would mislead.
        done = [row.live for row in graded if row.live]
        done = done if all(one.is_complete for one in done) else []
        shares = zip(*((one.pass_ratio or 0, one.pass_k or 0) for one in done), strict=True)
        cells = [*(f"{value / len(graded):.0%}" for value in means), points(mean)]
        cells += [points(fmean(row.total_score or 0 for row in graded))] * has_totals
        table.add_row("mean", *cells, *(f"{fmean(share):.0%}" for share in shares), style="bold")
    console().print(table)
    for row in rows:
        for note in (*row.notes, *adjustment_texts(row, lang)):
            first, _, rest = note.partition("\n")
            show("\n".join(filter(None, [f"{row.id}: {first}", textwrap.indent(rest, "    ")])))
    counts = ", ".join(f"{count} {status}" for status, count in Counter(row.status for row in rows).items())
    show(f"{counts} · isolation: {summary.isolation} · offline stand-in model")
    if live:
        worth = "its points are added to the score" if live.max_score else "it changes no grade"
        show(f"live: {live.model or 'not run yet; add --live'} · {live.repeat} run(s) of each case · {worth}")
