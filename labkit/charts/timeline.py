"""The waterfall of one request."""

from typing import Any

from matplotlib.axes import Axes
from matplotlib.patches import Patch

from labkit.base import i18n
from labkit.base.i18n import Lang
from labkit.charts.style import BLUE, DIM, FAILED, GREY, INK, PURPLE, TEAL, YELLOW, Chart, chart, fit, styled
from labkit.display import calls, labels
from labkit.schema.results import Exchange, Result
from labkit.schema.trace import Call

MAX_ROWS = 30
BAR_COLUMNS = 60  # how much text fits on a bar as long as the request
CHAIN: dict[str, Any] = {"edgecolor": INK, "linewidth": 2}
LOOKS: dict[str, dict[str, Any]] = {
    "model": {"facecolor": PURPLE},
    "agent": {"facecolor": BLUE},
    "data": {"facecolor": TEAL},
    "webhook": {"facecolor": GREY},
    "failed": FAILED,
}


def draw_waterfall(exchange: Exchange) -> Chart:
    if isinstance(exchange, Result):
        exchange = exchange.last_step()
    lang = exchange.lang
    every = list(calls.nested(exchange.trace or []))
    rows = every[:MAX_ROWS]
    notes = [
        *labels.model_labels([exchange]),
        *labels.fault_labels(exchange),
        *labels.stale_causes([exchange]),
    ]
    if len(every) > MAX_ROWS:
        notes.append(i18n.text("views.more_calls", lang, count=len(every) - MAX_ROWS))
    if exchange.trace == []:
        notes.append(i18n.text("views.no_calls", lang))
    span = calls.span(exchange)
    scale, unit = labels.time_unit(span, lang)
    title = f"{fit(exchange.webhook, 40)} · {labels.status(exchange)} · {labels.duration(exchange.seconds)}"
    own = [call for call, depth in every if not depth]
    chain = calls.longest_chain(own)
    overlapped = len(chain) < len(own)
    if overlapped:
        title += " · " + i18n.text(
            "charts.overlap",
            lang,
            chain=labels.duration(sum(call.seconds or 0 for call in chain)),
            in_turn=labels.duration(sum(call.seconds or 0 for call in own)),
        )
    first = 2 if rows else 1  # the row of the first call
    with styled():
        figure = chart(title, 1.4 + 0.23 * (first - 1 + len(rows)), " · ".join(notes))
        axes = figure.subplots()
        axes.barh(0, exchange.seconds * scale, height=0.22, color=INK)
        _annotate(axes, 0, exchange.seconds * scale, labels.duration(exchange.seconds), INK)
        names = [i18n.text("charts.whole", lang)]
        if rows:
            gaps = calls.gaps(exchange)
            names.append(i18n.text(f"views.{gaps.owner}_time", lang))
            stretches = [(start * scale, seconds * scale) for start, seconds in gaps.stretches]
            axes.broken_barh(stretches, (0.61, 0.78), facecolor=YELLOW)
            _annotate(axes, 1, span * scale, labels.duration(gaps.seconds), INK)
        for at, (call, depth) in enumerate(rows, first):
            seconds = calls.lasted(call, span)
            # A call of a millisecond beside one of a second would not be seen at all.
            start, width = call.start * scale, max(seconds, span / 300) * scale
            look = LOOKS[_look(call)] | (CHAIN if overlapped and call in chain else {})
            axes.barh(at, width, left=start, height=0.42 if depth else 0.86, **look)
            if _look(call) == "agent" and not depth and (room := int(BAR_COLUMNS * seconds / span)) >= 10:
                _annotate(axes, at, start, fit(calls.gist(call), room), "white")
            _annotate(axes, at, start + width, _outcome(call, exchange), DIM if depth else INK)
        names += [_name(call, depth, lang) for call, depth in rows]
        _name_rows(axes, names, [0] * first + [depth for _, depth in rows])
        axes.set(xlim=(0, span * scale * 1.16), ylim=(len(names) - 0.4, -0.6))
        # Beside the numbers: a row of its own would cost a projected chart its type size.
        axes.annotate(
            unit, (0, 0), (-20, -7), "axes fraction", "offset points", ha="right", va="top", color=DIM
        )
        axes.grid(axis="x")
        seen = {_look(call) for call, _ in rows}
        keys = [
            Patch(label=i18n.text(f"charts.{name}", lang), **look)
            for name, look in LOOKS.items()
            if name in seen
        ]
        if overlapped:
            keys.append(Patch(label=i18n.text("charts.chain", lang), facecolor="none", **CHAIN))
        if keys:
            axes.legend(
                handles=keys,
                ncols=len(keys),
                loc="lower left",
                bbox_to_anchor=(0, 1),
                borderpad=0,
                columnspacing=1.2,
            )
    return figure


def _look(call: Call) -> str:
    return "failed" if calls.failed(call) or call.seconds is None else call.kind


def _name(call: Call, depth: int, lang: Lang) -> str:
    name = f"{fit(labels.callee(call.name, lang), 24)} {fit(calls.rpc_method(call), 16)}".rstrip()
    return "   " * min(depth, 4) + ("└ " if depth else "") + name


def _outcome(call: Call, exchange: Exchange) -> str:
    if call.status is None:
        return i18n.text("views.unanswered", exchange.lang)
    took = labels.duration(call.seconds or 0)
    return f"HTTP {call.status}" if calls.failed(call) else took


def _annotate(axes: Axes, row: int, end: float, text: str, colour: str) -> None:
    axes.annotate(text, (end, row), (5, 0), textcoords="offset points", va="center", size=12, color=colour)


def _name_rows(axes: Axes, names: list[str], depths: list[int]) -> None:
    """Flush left, so that the indentation shows who called whom."""
    axes.set_yticks(range(len(names)), names, ha="left")
    ticks = axes.get_yticklabels()
    widest = max(tick.get_window_extent().width for tick in ticks)
    axes.tick_params(axis="y", pad=widest * 72 / axes.figure.dpi + 10)
    for tick, depth in zip(ticks, depths, strict=True):
        tick.set_color(DIM if depth else INK)
