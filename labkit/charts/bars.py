"""The charts of whole reports: a row for each case, design or stage."""

from collections.abc import Mapping, Sequence
from statistics import median

from matplotlib.axes import Axes
from matplotlib.patches import Patch
from matplotlib.ticker import PercentFormatter

from labkit.base import i18n
from labkit.base.i18n import Lang
from labkit.charts.style import (
    BLUE,
    DIM,
    FAILED,
    INK,
    ORANGE,
    PALE_BLUE,
    Chart,
    chart,
    fit,
    name_rows,
    styled,
)
from labkit.display import labels
from labkit.schema.comparison import Comparison
from labkit.schema.results import Report, Result

MAX_ROWS = 30


def draw_case_times(report: Report) -> Chart:
    lang = report.lang
    cases = report.by_case()
    shown = cases[:MAX_ROWS]
    scale, unit = labels.time_unit(max((result.seconds for result in report.results), default=0), lang)
    with styled():
        title = i18n.text("charts.case_times", lang, name=report.cases)
        figure, [axes] = _rows(title, [runs[0].case for runs in cases], report.results, lang)
        if not shown:
            return figure
        medians = [median(run.seconds for run in runs) for runs in shown]
        axes.barh(range(len(shown)), [value * scale for value in medians], 0.62, color=PALE_BLUE)
        for at, runs in enumerate(shown):
            times = [run.seconds * scale for run in runs]
            axes.hlines(at, min(times), max(times), color=INK, linewidth=1)
            kind = f"{i18n.text('charts.median', lang)} " if len(runs) > 1 else ""
            _label(axes, max(times), at, kind + labels.duration(medians[at]), gap=10)
        keys: list[object] = [Patch(color=PALE_BLUE, label=i18n.text("charts.median", lang))]
        for passed, marker, colour, key in (
            (True, "o", BLUE, "run_passed"),
            (False, "X", ORANGE, "run_failed"),
        ):
            dots = [
                (run.seconds * scale, at)
                for at, runs in enumerate(shown)
                for run in runs
                if run.passed == passed
            ]
            if dots:
                xs, ys = zip(*dots, strict=True)
                name = i18n.text(f"charts.{key}", lang)
                keys += axes.plot(
                    xs, ys, marker, color=colour, ms=9 if passed else 11, mec="white", label=name
                )
        axes.set(xlabel=unit, xlim=(0, max(axes.dataLim.x1, 0.001) * 1.3))
        axes.grid(axis="x")
        axes.legend(handles=keys, ncols=3, loc="lower left", bbox_to_anchor=(0, 1), borderpad=0)
    return figure


def draw_comparison(comparison: Comparison) -> Chart:
    lang = comparison.lang
    measures = list(comparison.measures().values())[:MAX_ROWS]
    cells = list(labels.comparison_rows(comparison).values())[:MAX_ROWS]
    headings = labels.comparison_headings(lang)
    with styled():
        title = i18n.text("charts.comparison", lang, name=comparison.cases)
        note = " · ".join(labels.comparison_notes(comparison))
        figure, panels = _rows(
            title, list(comparison.reports), comparison.results(), lang, len(headings), note
        )
        if not measures:
            return figure
        for column, (axes, heading) in enumerate(zip(panels, headings, strict=True)):
            values = [row[column] for row in measures]
            most = 1 if axes is panels[-1] else max(values) or 1
            axes.barh(range(len(values)), values, 0.6, color=BLUE)
            for at, value in enumerate(values):
                _label(axes, value, at, cells[at][column].partition(" (")[0])
            axes.set(title=heading, xticks=[], xlim=(0, most * 1.7))
            axes.spines["bottom"].set_visible(False)
    return figure


def draw_ladder(stages: Mapping[str, Report]) -> Chart:
    reports = list(stages.values())
    lang = reports[0].lang if reports else None
    results = [result for report in reports for result in report.results]
    with styled():
        figure, [axes] = _rows(i18n.text("charts.ladder", lang), list(stages), results, lang)
        if not reports:
            return figure
        for at, report in enumerate(reports[:MAX_ROWS]):
            if report.total:
                ratio = report.passed / report.total
                axes.barh(at, ratio, 0.62, color=BLUE)
                if ratio < 1:
                    axes.barh(at, 1 - ratio, 0.62, left=ratio, linewidth=0, **FAILED)
            _label(axes, 1, at, f"{report.passed}/{report.total}")
        axes.set(xlim=(0, 1.1), xticks=[0, 0.25, 0.5, 0.75, 1])
        axes.xaxis.set_major_formatter(PercentFormatter(1))
        axes.spines["bottom"].set_bounds(0, 1)
        keys = [
            Patch(color=BLUE, label=i18n.text("charts.passed", lang)),
            Patch(label=i18n.text("charts.failed", lang), **FAILED),
        ]
        axes.legend(handles=keys, ncols=2, loc="lower left", bbox_to_anchor=(0, 1), borderpad=0)
    return figure


def _rows(
    title: str,
    names: Sequence[str],
    results: Sequence[Result],
    lang: Lang | None,
    panels: int = 1,
    note: str = "",
) -> tuple[Chart, list[Axes]]:
    """A chart whose panels share one named row for each of `names`."""
    shown = [fit(name, 38 if panels == 1 else 22, lines=2) for name in names[:MAX_ROWS]]
    notes = [note, *labels.model_labels(results), *labels.stale_causes(results)]
    if len(names) > MAX_ROWS:
        notes.append(i18n.text("charts.more_rows", lang, count=len(names) - MAX_ROWS))
    pitch = 0.56 if any("\n" in name for name in shown) else 0.44
    figure = chart(title, 1.7 + pitch * len(shown), " · ".join(filter(None, notes)) if shown else "")
    axes: list[Axes] = list(figure.subplots(1, panels, sharey=True, squeeze=False)[0])
    if shown:
        name_rows(axes[0], shown)
    else:
        for panel in axes:
            panel.set_axis_off()
        figure.text(0.5, 0.4, i18n.text("views.nothing_ran", lang), ha="center", color=DIM)
    return figure, axes


def _label(axes: Axes, end: float, row: int, text: str, gap: int = 5) -> None:
    axes.annotate(text, (end, row), (gap, 0), textcoords="offset points", va="center")
