"""The table that `grader grade` prints."""

import textwrap
from collections import Counter

from rich import box
from rich.table import Table

from grader.classroom.standings import Standing, Standings
from grader.cli.options import console
from labkit.cli.console import show
from labkit.material import Outline
from labkit.views.labels import points
from labkit.views.text import safe


def _ratio(passed: int, total: int) -> str:
    return f"{passed}/{total} {passed / total:4.0%}" if total else "-"


def show_standings(standings: Standings, rows: list[Standing], outline: Outline) -> None:
    names = [exercise.id for exercise in outline.exercises]
    graded = [row for row in rows if row.status == "graded"]
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    table.add_column(standings.lab, overflow="fold")
    for heading in (*names, "score"):
        table.add_column(heading, justify="right", no_wrap=True)
    for row in rows:
        ratios = [_ratio(row.exercises[name].passed, row.exercises[name].total) for name in row.exercises]
        score = row.status if row.score is None else f"{points(row.score)}/{points(row.max_score)}"
        table.add_row(safe(row.id), *(ratios or ["-"] * len(names)), score, end_section=row is rows[-1])
    if len(graded) > 1:
        means = [
            sum(row.exercises[name].passed / row.exercises[name].total for row in graded) for name in names
        ]
        mean = sum(row.score or 0 for row in graded) / len(graded)
        table.add_row("mean", *(f"{value / len(graded):.0%}" for value in means), points(mean), style="bold")
    console().print(table)
    for row in rows:
        notes = list(row.notes)
        if row.late:
            late = f"late by {row.late.delay}" if row.late.delay else "marked late by the platform"
            notes.append(f"{late}, penalty {points(row.late.penalty)}")
        for note in notes:
            first, _, rest = note.partition("\n")
            show("\n".join(filter(None, [f"{row.id}: {first}", textwrap.indent(rest, "    ")])))
    counts = ", ".join(f"{count} {status}" for status, count in Counter(row.status for row in rows).items())
    show(f"{counts} · isolation: {standings.isolation} · offline stand-in model")
