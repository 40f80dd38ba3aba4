"""The short labels that every view shares."""

from collections.abc import Iterable

from labkit.base import i18n
from labkit.base.i18n import Lang
from labkit.schema.comparison import Comparison
from labkit.schema.results import Exchange, stale_notes
from labkit.schema.scorecard import Timing, design_of


def duration(seconds: float) -> str:
    if seconds < 0.1:
        return f"{seconds * 1000:.0f} ms" if seconds >= 0.001 else "<1 ms"
    return f"{seconds:.2f} s" if seconds < 0.995 else f"{seconds:.1f} s"


def time_unit(longest: float, lang: Lang) -> tuple[int, str]:
    """For an axis: what to multiply seconds by, and the unit's name."""
    return (
        (1, i18n.text("charts.seconds", lang))
        if longest >= 1
        else (1000, i18n.text("charts.milliseconds", lang))
    )


def status(exchange: Exchange) -> str:
    return f"HTTP {exchange.status}" if exchange.status else i18n.text("views.unanswered", exchange.lang)


def comparison_headings(lang: Lang) -> list[str]:
    return [i18n.text(f"views.{key}", lang) for key in ("time", "model_calls", "token_count", "pass_ratio")]


def comparison_notes(comparison: Comparison) -> list[str]:
    """How to read the figures."""
    is_unpaced = any(result.stand_in and not result.simulated for result in comparison.results())
    keys = ["per_request", "unpaced"] if is_unpaced else ["per_request"]
    return [i18n.text(f"views.{key}", comparison.lang) for key in keys]


def comparison_rows(comparison: Comparison) -> dict[str, list[str]]:
    """The cells of each row. A stand-in's tokens are estimated, and say so."""
    about = "≈" if any(result.stand_in for result in comparison.results()) else ""
    return {
        label: [
            duration(measures.seconds),
            f"{measures.model_calls:.1f}",
            f"{about}{measures.tokens:,.0f}",
            f"{measures.pass_ratio:.0%} ({comparison[label].passed}/{comparison[label].total})",
        ]
        if comparison[label].total
        else ["–"] * len(measures)
        for label, measures in comparison.measures().items()
    }


def timing_line(timing: Timing, lang: Lang) -> str:
    calls = i18n.text("scorecard.calls", lang, own=timing.own_calls, agents=timing.agent_calls)
    key = "scorecard.simulated" if timing.simulated else "scorecard.measured"
    return f"{i18n.text(key, lang, seconds=timing.seconds)} · {calls}"


def design_figures(timings: list[Timing], lang: Lang) -> dict[str, str]:
    """Each figure by its name. A design that fails a timed case has none: failing is quick and cheap."""
    design = design_of(timings)
    time = "time_simulated" if all(one.simulated for one in timings) else "time_measured"
    return {
        i18n.text("scorecard.model_calls", lang): f"{design.model_calls:.1f}" if design else "–",
        i18n.text(f"scorecard.{time}", lang): f"{design.seconds:.1f} s" if design else "–",
    }


def mark(passed: bool) -> str:
    return "✔" if passed else "✘"


def verdict(passed: int, total: int, lang: Lang) -> str:
    return i18n.text("verdicts.passed", lang, passed=passed, total=total)


def points(value: float) -> str:
    return f"{round(value, 2):g}"


def model_labels(exchanges: Iterable[Exchange]) -> list[str]:
    """Which models answered. A stand-in, a simulated timing and older code always say so."""
    labels = []
    for exchange in exchanges:
        if exchange.model:
            key = "views.stand_in" if exchange.stand_in else "views.model"
            labels.append(i18n.text(key, exchange.lang, model=exchange.model))
        if exchange.simulated:
            labels.append(i18n.text("views.simulated", exchange.lang))
        if exchange.stale:
            labels.append(i18n.text("stale.tag", exchange.lang))
    return list(dict.fromkeys(labels))


def stale_causes(exchanges: Iterable[Exchange]) -> list[str]:
    """Which cells failed, for a chart, which has no room for the advice."""
    return [note.partition("\n")[0] for note in stale_notes(exchanges)]


def callee(name: str, lang: Lang) -> str:
    """An agent or a webhook goes by its own name in both editions."""
    return i18n.text("verdicts.model", lang) if name == "model" else name


def fault_labels(exchange: Exchange) -> list[str]:
    return [
        i18n.text("views.fault", exchange.lang, target=target, fault=fault)
        for target, fault in exchange.faults.items()
    ]
