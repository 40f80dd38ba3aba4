"""Charts of a run. Each is a matplotlib figure: leave it as a cell's last value, or call its `savefig`.

matplotlib is imported by the first chart, not by this package, so that a lab's first cell stays quick.
"""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from labkit.base.errors import error
from labkit.schema.comparison import Comparison
from labkit.schema.results import Exchange, Report

if TYPE_CHECKING:
    from matplotlib.figure import Figure

__all__ = ["case_times", "comparison", "ladder", "waterfall"]


def waterfall(exchange: Exchange) -> "Figure":
    """When each call of one request ran: `waterfall(lab.call(...))`, or one of a report's `results`."""
    _require(isinstance(exchange, Exchange), "waterfall(lab.call(...))", exchange)
    from labkit.charts.timeline import draw_waterfall

    return draw_waterfall(exchange)


def case_times(report: Report) -> "Figure":
    """The time of each case, with its spread over the repeats."""
    _require(isinstance(report, Report), "case_times(lab.test(..., repeat=3))", report)
    from labkit.charts.bars import draw_case_times

    return draw_case_times(report)


def comparison(comparison: Comparison) -> "Figure":
    """Time, model calls, tokens and pass ratio of each design in a `lab.compare`."""
    _require(isinstance(comparison, Comparison), "comparison(lab.compare(...))", comparison)
    from labkit.charts.bars import draw_comparison

    return draw_comparison(comparison)


def ladder(stages: Mapping[str, Report]) -> "Figure":
    """The pass ratio at each stage, in the order given."""
    fits = isinstance(stages, Mapping) and all(isinstance(report, Report) for report in stages.values())
    _require(fits, 'ladder({"before": lab.test(...), "after": lab.test(...)})', stages)
    from labkit.charts.bars import draw_ladder

    return draw_ladder(stages)


def _require(fits: bool, usage: str, given: object) -> None:
    if not fits:
        raise error("charts.takes", usage=usage, given=type(given).__name__)
