import subprocess
import sys

import matplotlib
import pytest
from matplotlib import font_manager
from matplotlib.text import Text

from labkit import Comparison, Exchange, LabError, charts
from labkit.charts import style
from labkit.display import calls
from labkit.display.html import html

AWKWARD = "$\\frac{$ 회의록에서 담당자와 기한을 뽑아 내는 아주 긴 이름의 케이스 🙂 \x00\n" * 4


def drawn(figure):
    """The texts of a chart, each of which lies inside it."""
    figure.draw_without_rendering()
    ticks = {
        tick for axes in figure.axes for tick in axes.get_xticklabels()
    }  # some lie beyond the axis, undrawn
    texts = [
        text for text in figure.findobj(Text) if text.get_visible() and text.get_text() and text not in ticks
    ]
    with style.styled():
        boxes = {text.get_text(): text.get_window_extent() for text in texts}
    assert [name for name, box in boxes.items() if box.x0 < 0 or box.x1 > figure.bbox.x1 + 1] == []
    return " | ".join(boxes)


def test_the_waterfall_shows_why_overlap_is_quicker(call):
    trace = [
        call(0, 0, 1, "model"),
        call(1, 1, 2),
        call(2, 1, 3),
        call(3, 1, 1),
        call(4, 1, 2, "model", parent=2),
    ]
    figure = charts.waterfall(Exchange(webhook="mine", status=200, seconds=4, trace=trace, simulated=True))
    bars = [(bar.get_x(), bar.get_width(), bar.get_linewidth() == 2) for bar in figure.axes[0].patches]
    assert bars == [(0, 4, False), (0, 1, True), (1, 2, False), (1, 3, True), (1, 2, False), (1, 1, False)]
    assert "longest chain 4.0 s; all calls in turn 7.0 s" in drawn(figure)
    assert "simulated" in drawn(figure)


def test_failed_and_unfinished_calls_are_hatched_and_named(call):
    trace = [call(0, status=404), call(1, 1, None, status=None), call(2, 1, 0.5)]
    figure = charts.waterfall(Exchange(webhook="mine", seconds=2, trace=trace))
    assert [bool(bar.get_hatch()) for bar in figure.axes[0].patches[1:]] == [True, True, False]
    assert all(word in drawn(figure) for word in ("HTTP 404", "no answer"))


def test_case_times_draws_the_median_and_every_run(result, report):
    runs = [
        result("same", seconds=seconds, run=run, passed=seconds < 9)
        for run, seconds in enumerate((1, 9, 2), 1)
    ]
    [axes] = charts.case_times(report(*runs, result("same", seconds=5))).axes
    assert [bar.get_width() for bar in axes.patches] == [2, 5]
    assert [list(line.get_xdata()) for line in axes.lines] == [[1, 2, 5], [9]]


def test_the_comparison_and_the_ladder_draw_what_was_measured(result, report, call):
    slow = report(
        result(seconds=4, trace=[call(0, kind="model", tokens=30)]), result(passed=False, seconds=2)
    )
    figure = charts.comparison(Comparison(cases="suite", reports={"slow": slow}))
    assert [axes.patches[0].get_width() for axes in figure.axes] == [3, 0.5, 15, 0.5]
    [axes] = charts.ladder({"before": slow, "after": report(result())}).axes
    assert [bar.get_width() for bar in axes.patches if not bar.get_hatch()] == [0.5, 1]


@pytest.mark.filterwarnings("error")
def test_awkward_labels_are_drawn_without_a_warning_whatever_the_users_settings(result, report, call):
    one = result(AWKWARD, lang="ko", webhook=AWKWARD, trace=[call(0, name=AWKWARD, request={"q": AWKWARD})])
    whole = report(one, lang="ko")
    compared = Comparison(lang="ko", cases=AWKWARD, reports={AWKWARD: whole})
    with matplotlib.rc_context({"text.usetex": True, "font.family": "no such font"}):
        for figure in (
            charts.waterfall(one),
            charts.case_times(whole),
            charts.comparison(compared),
            charts.ladder({AWKWARD: whole}),
        ):
            assert "$\\frac{$ 회의록" in drawn(figure)
        assert matplotlib.rcParams["font.family"] == ["no such font"]


@pytest.mark.filterwarnings("error")
def test_nothing_to_draw_says_so(report):
    for figure in (charts.case_times(report()), charts.comparison(Comparison(cases="c")), charts.ladder({})):
        assert "No case was run." in drawn(figure)
    assert "0/0" in drawn(charts.ladder({"empty": report()}))
    assert "–" in drawn(charts.comparison(Comparison(cases="c", reports={"empty": report()})))
    assert "No model or agent" in drawn(charts.waterfall(Exchange(webhook="mine", trace=[])))


def test_hangul_needs_no_font_of_the_machines(report, result):
    title = charts.ladder({"단계": report(result(), lang="ko")}).texts[0]
    path = font_manager.findfont(title.get_fontproperties(), fallback_to_default=False)
    assert "pylopdf_fonts_ko" in str(path)
    assert font_manager.get_font(path).get_char_index(ord("한"))


@pytest.mark.parametrize("draw", [charts.waterfall, charts.case_times, charts.comparison, charts.ladder])
def test_the_wrong_thing_is_refused_with_an_example(draw):
    with pytest.raises(LabError, match=rf"charts\.{draw.__name__}\("):
        draw({"label": None})


def test_a_first_cell_imports_neither_matplotlib_nor_ipywidgets():
    code = (
        "import sys; from labkit import Lab, charts; print({'matplotlib', 'ipywidgets'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], encoding="utf-8").strip() == "set()"


def test_the_time_outside_every_call_is_the_students_own(call):
    trace = [call(0, 1, 2), call(1, 2, 2), call(2, 2, 1, parent=1), call(3, 6, 1)]
    exchange = Exchange(webhook="mine", status=200, seconds=10, trace=trace)
    figure = charts.waterfall(exchange)
    [own] = figure.axes[0].collections
    assert [tuple(path.get_extents().intervalx) for path in own.get_paths()] == [(0, 1), (4, 6), (7, 10)]
    for shown in (drawn(figure), html(exchange)):
        assert "your code + HTTP" in shown
        assert "6.0 s" in shown
    assert "left:40.0%;width:20.0%" in html(exchange)


def test_no_time_is_the_students_in_a_call_under_way_or_in_a_request_to_an_agent(call):
    running = Exchange(webhook="mine", seconds=5, trace=[call(0, 1, None)])
    assert calls.gaps(running).stretches == [(0, 1)]
    direct = Exchange(webhook="it-agent", status=200, seconds=2, trace=[call(0, name="it-agent")])
    assert "your code" not in drawn(charts.waterfall(direct))
