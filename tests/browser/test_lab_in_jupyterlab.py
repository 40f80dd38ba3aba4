"""A solved Lab 3 in real JupyterLab. With SCREENSHOTS=DIR, this also takes pictures of the widgets."""

import os
from pathlib import Path

import pytest
from nbconvert import HTMLExporter
from nbformat.v4 import new_code_cell
from playwright.sync_api import expect

from grader.authoring.trials import Trials
from labkit.base import i18n
from labkit.schema import catalog

pytestmark = pytest.mark.slow

HANDOFF = {"en": "handoff", "ko": "담당자 연결"}
PASSED = {"en": "✔ Passed", "ko": "✔ 통과"}
MARKUP = "<img src=x onerror=document.title='ran'>$x^2$"


def own_cells(lang):
    request = str(catalog.shipped().cases(lang) / "requests" / "composite.json")
    sources = {
        "inspector": 'lab.inspect(lab.test("lab03", faults={"meeting-agent": "off"}, repeat=2))',
        "playground": f'lab.playground("my-assistant", {request!r})',
        "afterwards": 'lab.test("lab03")',
        "chart": 'from labkit import charts\ncharts.case_times(lab.test("lab03"))',
        "large": f'lab.webhook("large")(lambda body: {{"text": {MARKUP!r} * 25_000}})\nlab.call("large", {{}})',
    }
    return [new_code_cell(source, id=name) for name, source in sources.items()]


def control(widget, key, lang, **values):
    return widget.get_by_label(i18n.text(f"widgets.{key}", lang, **values), exact=True)


def photograph(locator, name):
    if folder := os.environ.get("SCREENSHOTS"):
        locator.page.set_viewport_size({"width": 1100, "height": 2000})
        locator.page.mouse.move(0, 0)
        locator.screenshot(path=Path(folder) / f"{name}.png")


@pytest.mark.parametrize(("lang", "theme", "with_demos"), [("en", "Light", True), ("ko", "Dark", False)])
def test_a_lab_is_run_explored_saved_and_exported(open_notebook, lang, theme, with_demos):
    lab = Trials.shipped("lab03", lang).notebook()
    if not with_demos:
        code = [cell for cell in lab.cells if cell.cell_type == "code"]
        lab.cells = [cell for cell in code if not {"demo", "explore"} & {*cell.metadata.get("tags", [])}]
    lab.cells += own_cells(lang)
    notebook = open_notebook(lab)
    if theme != "Light":
        notebook.theme(theme)
    notebook.run_all()

    expect(notebook.cell("isolate-check").locator(".lk-head")).to_contain_text(PASSED[lang])
    expect(notebook.cell("chart").locator("img")).to_have_count(1)
    expect(notebook.cell("large")).to_contain_text(MARKUP)
    expect(notebook.cell("large").locator("img, .MathJax")).to_have_count(0)
    click_through_the_inspector(notebook, lang)
    switch_an_agent_off(notebook, lang)

    notebook.run("afterwards")
    expect(notebook.cell("afterwards").locator(".lk-head")).to_contain_text(PASSED[lang])
    expect(notebook.cell("afterwards").locator(".lk-fault")).to_have_count(0)

    saved = notebook.save()
    outputs = [output for cell in saved.cells for output in cell.get("outputs", [])]
    assert [
        output for output in outputs if output.output_type == "error" or output.get("name") == "stderr"
    ] == []
    notebook.close()
    notebook.open(kernel=False)
    for name in ("inspector", "playground"):
        expect(notebook.cell(name).locator(".lk-kept")).to_be_visible()
        expect(notebook.cell(name).locator(".jp-OutputArea-child:visible")).to_have_count(1)
    expect(notebook.cell("playground")).to_contain_text(f'"route": "{HANDOFF[lang]}"')
    assert notebook.outside == []

    if with_demos:
        exported = notebook.path.with_suffix(".html")
        exported.write_text(HTMLExporter().from_notebook_node(saved)[0], encoding="utf-8")
        page = notebook.page.context.browser.new_page(offline=True)
        page.route("http*://**", lambda route: route.abort())
        page.goto(exported.as_uri())
        expect(page.locator(".lk-kept").last).to_be_visible()
        expect(page.locator(".lk-kept").last).to_contain_text(f'"route": "{HANDOFF[lang]}"')
        page.close()


def click_through_the_inspector(notebook, lang):
    inspector = notebook.cell("inspector").locator(".lk-widget")
    cases, heading = control(inspector, "case", lang), inspector.locator(".lk-head > b")
    expect(heading).to_contain_text("✘")
    cases.select_option(label=cases.locator("option", has_text="✔").first.text_content())
    expect(heading).to_contain_text("✔")
    control(inspector, "failures_only", lang).check()
    expect(cases.locator("option", has_text="✔")).to_have_count(0)
    expect(heading).to_contain_text("✘")
    control(inspector, "repeat", lang).select_option(index=1)
    expect(heading).to_contain_text("#2")
    expect(inspector.locator("mark").first).to_be_visible()

    photograph(inspector, f"inspector-{lang}")

    control(inspector, "call", lang).select_option(index=1)
    expect(inspector.locator(".lk-call[open]")).to_contain_text("system")
    agent = inspector.locator(
        ".lk-call", has=notebook.page.locator("summary", has_text="meeting-agent")
    ).first
    agent.locator("summary").click()
    expect(agent.get_by_text("switched off")).to_be_visible()
    expect(notebook.cell("inspector").locator(".lk-kept")).to_be_hidden()


def switch_an_agent_off(notebook, lang):
    playground = notebook.cell("playground").locator(".lk-widget")
    heading = playground.locator(".lk-head")
    run, stop = (
        playground.get_by_role("button", name=i18n.text(f"widgets.{key}", lang)) for key in ("run", "stop")
    )
    switch = control(playground, "fault", lang, target="meeting-agent")

    # The agent never answers, so whatever is seen here is seen while the request is under way.
    switch.select_option("hang")
    control(playground, "pace", lang).check()
    run.click()
    expect(playground.locator(".lk-row", has_text="meeting-agent")).to_contain_text("…")
    expect(heading).to_contain_text(i18n.text("widgets.running", lang))
    stop.click()
    expect(playground).to_contain_text(i18n.text("widgets.stopped", lang))

    switch.select_option("off")
    control(playground, "pace", lang).set_checked("SCREENSHOTS" in os.environ)
    run.click()
    expect(heading).to_contain_text("HTTP 200")
    expect(heading).to_contain_text(i18n.text("views.fault", lang, target="meeting-agent", fault="off"))
    expect(heading).to_contain_text(i18n.text("views.stand_in", lang, model="practice"))
    expect(playground.locator(".lk-row", has_text="meeting-agent")).to_contain_text("404")
    expect(playground.locator(".lk-json").last).to_contain_text(f'"route": "{HANDOFF[lang]}"')
    photograph(playground, f"playground-{lang}")
