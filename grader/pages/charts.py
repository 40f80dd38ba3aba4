"""The class report's charts. Each has the same size for 50 students and for 1,000."""

from collections import Counter
from itertools import groupby
from statistics import fmean, median

from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.patches import Patch
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullLocator, PercentFormatter

from grader.pages.tally import Student, Tally
from labkit.base import i18n
from labkit.charts.style import BLUE, DIM, GRID, INK, ORANGE, PALE_BLUE, Chart, chart, fit, name_rows, styled
from labkit.display.labels import duration, points

BINS = 10
MAX_NAMED = 40
CELLS = {"passed": PALE_BLUE, "failed": ORANGE, "unattempted": "#a8b0b9"}


def draw_scores(tally: Tally) -> Chart:
    scores, most = tally.scores, tally.max_score or 1
    # Full marks have a bar of their own: it is the one that an instructor looks for.
    places = [min(int(round(BINS * score / most, 6)), BINS) for score in scores]
    counts = [places.count(place) for place in range(BINS + 1)]
    with styled():
        figure, axes = _start(tally, i18n.text("report.scores_title", tally.lang, most=points(most)), 3.2)
        if scores:
            bars = axes.bar(range(BINS + 1), counts, 0.86, color=BLUE)
            axes.bar_label(bars, [f"{count:,}" if count else "" for count in counts], padding=2)
            step = 100 // BINS
            spans = [f"{low}–{low + step - 1}" for low in range(0, 100, step)]
            axes.set_xticks(range(BINS + 1), [*spans, "100%"])
            axes.set(
                ylabel=i18n.text("report.students", tally.lang),
                ylim=(0, max(counts) * 1.18),
                xlim=(-0.6, BINS + 0.6),
            )
            axes.yaxis.set_major_locator(MaxNLocator(4, integer=True))
    return figure


def draw_exercises(tally: Tally) -> Chart:
    with styled():
        figure, axes = _start(
            tally, i18n.text("report.exercises_title", tally.lang), 1.4 + 0.45 * len(tally.exercises)
        )
        for row, exercise in enumerate(tally.exercises.values()):
            ratio = fmean(exercise.ratios)
            axes.barh(row, 1, 0.62, color=GRID)
            axes.barh(row, ratio, 0.62, color=BLUE)
            text = f"{ratio:.0%} · " + i18n.text(
                "report.count_passed", tally.lang, count=exercise.ratios.count(1)
            )
            if exercise.unattempted:
                text += " · " + i18n.text("report.count_unattempted", tally.lang, count=exercise.unattempted)
            axes.annotate(text, (1, row), (8, 0), textcoords="offset points", va="center")
        if tally.exercises:
            name_rows(axes, [fit(name, 24) for name in tally.exercises])
            axes.set(xlim=(0, 1), xticks=[0, 0.25, 0.5, 0.75, 1])
            axes.xaxis.set_major_formatter(PercentFormatter(1))
    return figure


def draw_cases(tally: Tally) -> Chart:
    order = list(tally.exercises)
    columns = sorted(range(len(tally.cases)), key=lambda at: order.index(tally.cases[at].exercise))
    cases = [tally.cases[at] for at in columns]
    # Equal scores are sorted by their pattern, so that students with the same mistake form a block.
    rows = sorted(
        (-(one.total.summary.score or 0), [_cell(tally, one, at) for at in columns], one.label)
        for one in tally.graded
    )
    is_named = len(rows) <= MAX_NAMED
    with styled():
        height = 2.0 + 0.26 * len(rows) if is_named else 8
        figure, axes = _start(tally, i18n.text("report.cases_title", tally.lang), height)
        if not rows:
            return figure
        colours = ListedColormap([*CELLS.values(), "white"])
        grid = [cells for _, cells, _ in rows]
        axes.imshow(grid, colours, vmin=0, vmax=len(CELLS), aspect="auto", interpolation="nearest")
        axes.set_xticks(range(len(cases)), [str(case.number) for case in cases], size=9)
        axes.tick_params(axis="x", length=0)
        axes.spines[:].set_visible(False)
        bottom, start = len(rows) - 0.5, 0
        axes.vlines([at - 0.5 for at in range(1, len(cases))], -0.5, bottom, "white", linewidth=1)
        for name, group in groupby(case.exercise for case in cases):
            width = len(list(group))
            axes.axvline(start - 0.5, color="white", linewidth=6 if start else 0)
            middle = (start + (width - 1) / 2, -0.5)
            axes.annotate(fit(name, 14), middle, (0, 5), textcoords="offset points", ha="center")
            start += width
        if is_named:
            axes.hlines([at - 0.5 for at in range(1, len(rows))], -0.5, start - 0.5, "white", linewidth=1)
            axes.set_yticks(range(len(rows)), [fit(label, 26) for *_, label in rows], size=11)
        else:
            axes.set_ylabel(i18n.text("report.students", tally.lang))
        keys = [
            Patch(color=colour, label=i18n.text(f"report.key_{name}", tally.lang))
            for name, colour in CELLS.items()
        ]
        figure.legend(handles=keys, ncols=len(keys), loc="upper right", columnspacing=1, handlelength=1)
    return figure


def _cell(tally: Tally, student: Student, at: int) -> int:
    """Its place in CELLS; past the end if the student was graded before the case was added."""
    if at not in student.passes:
        return len(CELLS)
    return 2 if tally.cases[at].exercise in student.unattempted else int(not student.passes[at])


def draw_timings(tally: Tally) -> Chart:
    times = {name: one.seconds for name, one in tally.exercises.items() if any(one.seconds)}
    note = i18n.text("report.timings_note", tally.lang)
    with styled():
        title = i18n.text("report.timings_title", tally.lang)
        figure, axes = _start(tally, title, 1.6 + 0.5 * len(times), note, is_empty=not times)
        for row, seconds in enumerate(times.values()):
            spread = [row + 0.5 * ((at * 0.618 + 0.5) % 1 - 0.5) for at in range(len(seconds))]
            is_crowded = len(seconds) > MAX_NAMED
            axes.plot(seconds, spread, "o", color=BLUE, mew=0, ms=4 if is_crowded else 7, alpha=0.5)
            axes.vlines(median(seconds), row - 0.35, row + 0.35, INK, linewidth=2, zorder=3)
            text = i18n.text(
                "report.spread", tally.lang, median=duration(median(seconds)), slowest=duration(max(seconds))
            )
            edge = axes.get_yaxis_transform()
            axes.annotate(text, (1, row), (8, 0), xycoords=edge, textcoords="offset points", va="center")
        if times:
            every = [value for seconds in times.values() for value in seconds if value]
            name_rows(axes, [fit(name, 24) for name in times])
            axes.set(xscale="log", xlim=(min(every) / 3.2, max(every) * 3.2))
            axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g} s"))
            axes.xaxis.set_major_locator(LogLocator(subs=(1, 3) if max(every) < 30 * min(every) else (1,)))
            axes.xaxis.set_minor_locator(NullLocator())
            axes.grid(axis="x")
    return figure


def draw_designs(tally: Tally) -> Chart:
    timed = [(one.design, one.pass_ratio) for one in tally.graded if one.design]
    key = "report.designs_note" if tally.is_timed else "scorecard.untimed"
    note = i18n.text(key, tally.lang, lab=tally.lab, count=len(timed), graded=len(tally.graded))
    with styled():
        title = i18n.text("report.designs_title", tally.lang)
        figure, unused = _start(tally, title, 4.2 if timed else 1.6, note, is_empty=not timed)
        if not timed:
            return figure
        unused.remove()
        panels = figure.subplots(1, 2, sharey=True)
        for axes, at, name in zip(panels, (1, 0), ("model_calls", "time_simulated"), strict=True):
            dots = Counter((design[at], ratio) for design, ratio in timed)
            most = max(dots.values())
            for (value, ratio), count in dots.items():
                area = 70 + 630 * (count - 1) / max(most - 1, 6)
                axes.scatter(value, ratio, area, color=BLUE, alpha=0.55, linewidths=0)
                if count > 1 and (len(dots) <= MAX_NAMED or 4 * count > most):
                    # Dots crowd at and just under 100%, so the top ones are counted above.
                    away = area**0.5 / 2 + 9
                    gap = (0, away) if ratio == 1 else (-away, 0)
                    axes.annotate(
                        str(count),
                        (value, ratio),
                        gap,
                        textcoords="offset points",
                        ha="center",
                        va="center",
                        size=11,
                    )
            right = max(value for value, _ in dots) * 1.15 or 1
            axes.set(xlabel=i18n.text(f"scorecard.{name}", tally.lang), xlim=(0, right), ylim=(0, 1.2))
            axes.grid()
        panels[0].set(ylabel=i18n.text("views.pass_ratio", tally.lang), yticks=[0, 0.25, 0.5, 0.75, 1])
        panels[0].yaxis.set_major_formatter(PercentFormatter(1))
    return figure


def _start(
    tally: Tally, title: str, height: float, note: str = "", *, is_empty: bool = False
) -> tuple[Chart, Axes]:
    graded = len(tally.scores)
    key = "report.some_graded" if graded < tally.size else "report.all_graded"
    figure = chart(
        title,
        height,
        note or i18n.text(key, tally.lang, lab=tally.lab, count=graded, rest=tally.size - graded),
    )
    axes = figure.subplots()
    if is_empty or not graded:
        axes.set_axis_off()
        figure.text(0.5, 0.5, i18n.text("report.nothing", tally.lang), ha="center", color=DIM)
    return figure, axes
