"""The table that `grader grade` prints."""

import textwrap
from collections import Counter
from statistics import fmean

from rich import box
from rich.table import Table

from grader.cli.options import console
from grader.pages.lateness import late_text
from grader.schema.summary import ClassSummary, LiveStanding, StudentSummary
from labkit.base.i18n import Lang
from labkit.cli.console import show
from labkit.display.labels import points
from labkit.display.text import safe
from labkit.schema.catalog import LabManifest


def _ratio(passed: int, total: int) -> str:
    return f"{passed}/{total} {passed / total:4.0%}" if total else "-"


def _live(live: LiveStanding | None) -> list[str]:
    if live is None:
        return []
    if live.score is None:
        return [f"{sum(case.runs for case in live.cases)} of {live.total} run" if live.cases else "-"]
    score = [f"{points(live.score)}/{points(live.max_score)}"] if live.max_score else []
    return [_ratio(live.passed, live.total), f"{live.pass_k:.0%}", *score]


def show_standings(
    standings: ClassSummary, rows: list[StudentSummary], manifest: LabManifest, lang: Lang
) -> None:
    names = [exercise.id for exercise in manifest.exercises]
    graded = [row for row in rows if row.status == "graded"]
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    table.add_column(standings.lab, overflow="fold")
    live = next((row.live for row in rows if row.live), None)
    live_headings = (
        ["live", f"pass^{live.repeat}", *(["live score"] if live.max_score else [])] if live else []
    )
    for heading in (*names, "score", *live_headings):
        table.add_column(heading, justify="right", no_wrap=True)
    for row in rows:
        ratios = [_ratio(row.exercises[name].passed, row.exercises[name].total) for name in row.exercises]
        score = row.status if row.score is None else f"{points(row.score)}/{points(row.max_score)}"
        table.add_row(
            safe(row.id),
            *(ratios or ["-"] * len(names)),
            score,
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
        table.add_row("mean", *cells, *(f"{fmean(share):.0%}" for share in shares), style="bold")
    console().print(table)
    for row in rows:
        notes = list(row.notes)
        if row.late:
            notes.append(late_text(row.late, lang))
        for note in notes:
            first, _, rest = note.partition("\n")
            show("\n".join(filter(None, [f"{row.id}: {first}", textwrap.indent(rest, "    ")])))
    counts = ", ".join(f"{count} {status}" for status, count in Counter(row.status for row in rows).items())
    show(f"{counts} · isolation: {standings.isolation} · offline stand-in model")
    if live:
        worth = "its points are added to the score" if live.max_score else "it changes no grade"
        show(f"live: {live.model or 'not run yet; add --live'} · {live.repeat} run(s) of each case · {worth}")
