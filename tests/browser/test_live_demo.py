"""The live demo on a projector of 1280x720. With SCREENSHOTS=DIR, this takes a picture of every step."""

import os
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook
from playwright.sync_api import expect

from labkit.base import i18n
from labkit.base.i18n import LANGS
from labkit.charts.style import SHOWN_DPI
from tests.labs.test_run_all import UNPACED

pytestmark = pytest.mark.slow

PROJECTOR = {"width": 1280, "height": 720}
# The size of the smallest text in sight, in pixels.
SMALLEST = """root => {
  const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const shown = [...root.querySelectorAll("select, textarea")];
  while (texts.nextNode()) if (texts.currentNode.data.trim()) shown.push(texts.currentNode.parentElement);
  return Math.min(...shown.filter(one => one.checkVisibility() && !one.closest(".jp-InputPrompt, .jp-OutputPrompt"))
    .map(one => parseFloat(getComputedStyle(one).fontSize)));
}"""
TITLE_TO_TOP = "cell => cell.previousElementSibling.scrollIntoView({block: 'start', behavior: 'instant'})"
# What a step has beyond the screen, or behind a scroll bar.
OUT_OF_SIGHT = """cell => {
  const screen = cell.closest(".jp-WindowedPanel-outer").getBoundingClientRect(), found = [];
  const title = cell.previousElementSibling.querySelector("h1, h2");
  if (title.getBoundingClientRect().top < screen.top - 1) found.push("the title");
  for (const one of cell.querySelectorAll(".cm-scroller, .jp-OutputArea-output, .lk, .lk-reply, pre, .widget-box")) {
    const box = one.getBoundingClientRect(), view = one.closest(".widget-html")?.getBoundingClientRect();
    if (!one.checkVisibility()) continue;
    const beyond = Math.max(box.bottom - Math.min(screen.bottom, view?.bottom ?? Infinity), box.right - screen.right);
    const scrolled = Math.max(one.scrollWidth - one.clientWidth, one.scrollHeight - one.clientHeight);
    if (Math.max(beyond, scrolled) > 1) found.push(`${one.className}: ${Math.round(Math.max(beyond, scrolled))}px`);
  }
  const next = cell.nextElementSibling?.nextElementSibling?.querySelector(".cm-line");
  if (next && next.getBoundingClientRect().top < screen.bottom) found.push("the next step's code is in sight");
  return found;
}"""


def presenting(notebook):
    notebook.command("application:toggle-presentation-mode")


@pytest.mark.parametrize("lang", LANGS)
def test_each_step_fits_the_screen_in_large_type(open_notebook, new_course, lang):
    demo = nbformat.read(new_course(lang).root / "instructor" / "live-demo.ipynb", 4)
    steps = [cell.id for cell in demo.cells if cell.cell_type == "code"]
    folder = os.environ.get("SCREENSHOTS")
    notebook = open_notebook(demo, viewport=PROJECTOR)
    page, faults = notebook.page, {}
    if not folder:
        notebook.execute(UNPACED)
    presenting(notebook)

    def look(number, name):
        cell = page.locator(".jp-CodeCell").nth(number)
        expect(cell.locator(".jp-InputPrompt")).to_have_text(f"[{number + 1}]:", timeout=240_000)
        page.wait_for_function("[...document.images].every(image => image.complete)")
        faults[name] = cell.evaluate(OUT_OF_SIGHT)
        if (size := cell.evaluate(SMALLEST)) < 18:
            faults[name].append(f"text of {size}px")
        for chart in cell.locator(".lk-chart").all():
            # Its type is 13 points, in a picture that may be scaled down to fit.
            size = chart.evaluate(
                "one => Math.min(one.width / one.naturalWidth, one.height / one.naturalHeight)"
            )
            if (size := size * 2 * SHOWN_DPI * 13 / 72) < 17:
                faults[name].append(f"a chart's text of {size}px")
        if folder:
            page.screenshot(path=Path(folder) / f"demo-{lang}-{name}.png")

    for number, step in enumerate(steps):
        notebook.select(step)
        cell = page.locator(".jp-CodeCell").nth(number)
        cell.focus()
        cell.evaluate(TITLE_TO_TOP)
        page.keyboard.press("Control+Enter" if step in (steps[0], steps[-1]) else "Shift+Enter")
        if step == steps[0]:
            expect(page.locator(".lk-present")).to_be_attached()
            cell.evaluate(TITLE_TO_TOP)
        elif step == steps[-1]:
            expect(page.locator(".lk-widget textarea")).to_be_visible()
        look(number, f"{number:02}")
    expect(page.locator(".jp-OutputArea [data-mime-type='application/vnd.jupyter.stderr']")).to_have_count(0)

    playground = page.locator(".lk-widget")
    run = playground.get_by_role("button", name=i18n.text("widgets.run", lang), exact=True)
    run.click()
    expect(playground.locator(".lk-reply")).to_contain_text("T-1002")
    look(number, "played")
    playground.get_by_label("meeting-agent").select_option("off")
    run.click()
    expect(playground.locator(".lk-reply")).to_contain_text("meeting-agent")
    look(number, "played-off")
    assert not any(faults.values()), "\n".join(f"{name}: {found}" for name, found in faults.items() if found)

    routed = page.locator(".jp-CodeCell", has_text="routed :=")
    expect(routed.locator(".lk-reply")).to_contain_text("T-1002")
    expect(routed.locator(".lk-fold + .lk-pair")).to_be_hidden()
    routed.locator(".lk-fold summary").click()
    expect(routed.locator(".lk-fold + .lk-pair")).to_be_visible()
    assert notebook.outside == []


def test_views_and_charts_follow_the_font_size_in_any_notebook(open_notebook):
    sources = {
        "start": "from labkit import Lab, charts\nlab = Lab('lab02')",
        "view": "called = lab.call('it-agent', {'question': 'The VPN keeps dropping.', 'user': 'Ann'})\ncalled",
        "widget": "lab.playground()",
        "chart": "charts.waterfall(called)",
    }
    cells = [new_code_cell(source, id=name) for name, source in sources.items()]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    notebook = open_notebook(
        new_notebook(cells=cells, metadata=kernel), viewport={"width": 1900, "height": 2000}
    )
    notebook.run_all()
    expect(notebook.cell("widget").locator("textarea")).to_be_visible()

    def sizes():
        texts = [notebook.cell(name).evaluate(SMALLEST) for name in ("view", "widget")]
        return [*texts, notebook.cell("chart").locator("img").bounding_box()["width"]]

    usual = sizes()
    presenting(notebook)
    assert sizes() == pytest.approx([size * 17 / 14 for size in usual], rel=0.01)
    presenting(notebook)
    # What Settings > Theme > Increase Content Font Size sets.
    notebook.page.evaluate("document.documentElement.style.setProperty('--jp-content-font-size1', '21px')")
    assert sizes() == pytest.approx([size * 1.5 for size in usual], rel=0.01)
