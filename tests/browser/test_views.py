"""In JupyterLab: typed text stays, older code says so, and a phone's width breaks no word.

With SCREENSHOTS=DIR, this also takes pictures.
"""

import os
from pathlib import Path

import pytest
from nbformat.v4 import new_code_cell
from playwright.sync_api import expect

from grader.batch.run import Options, grade_class
from grader.batch.totals import class_totals
from grader.pages.feedback import write_feedback
from labkit.base import files
from labkit.base.i18n import LANGS
from labkit.worlds.shop import i18n

pytestmark = pytest.mark.slow

TYPED = '{"message": "VPN 인증서 <b>", "user": '
# Words that lie on two lines, and controls or views that are cut off. Code may break anywhere.
BROKEN = """root => {
  const found = [], range = document.createRange();
  const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const node = texts.currentNode;
    if (node.parentElement.closest("pre, style, textarea, option")) continue;
    for (const word of node.data.matchAll(/[\\p{L}\\p{N}]+/gu)) {
      range.setStart(node, word.index);
      range.setEnd(node, word.index + word[0].length);
      const tops = [...range.getClientRects()].map(box => box.top);
      if (Math.max(...tops) - Math.min(...tops) > 8) found.push(word[0]);
    }
  }
  for (const one of root.querySelectorAll("button, label, .lk, .lk-widget, .widget-hbox"))
    if (one.scrollWidth > one.clientWidth + 1) found.push(`cut: ${one.className} ${one.innerText.slice(0, 40)}`);
  return found;
}"""


@pytest.fixture
def open_solved(open_notebook, trials):
    def open_one(lab, lang, **shown):
        solved = trials(lab, lang).notebook()
        solved.cells = [
            cell
            for cell in solved.cells
            if cell.cell_type == "code"
            and not cell.id.endswith("-check")
            and not {"demo", "explore"} & {*cell.metadata.get("tags", [])}
        ] + [new_code_cell(source, id=name) for name, source in shown.items()]
        notebook = open_notebook(solved)
        notebook.sources = {cell.id: cell.source for cell in solved.cells}
        notebook.run_all()
        return notebook

    return open_one


def photograph(output, name):
    if folder := os.environ.get("SCREENSHOTS"):
        output.screenshot(path=Path(folder) / f"{name}.png")


def fits_a_phone(notebook, lang, *cells):
    notebook.page.set_viewport_size({"width": 360, "height": 2400})
    notebook.page.wait_for_function("document.querySelector('.jp-Notebook').clientWidth < 360")
    broken = {}
    for name in cells:
        expect(notebook.cell(name).locator(".lk:visible").first).to_be_visible()
        photograph(notebook.cell(name), f"narrow-{name}-{lang}")
        broken[name] = notebook.cell(name).evaluate(BROKEN)
    assert broken == {name: [] for name in cells}


def page_fits_a_phone(page, name):
    page.set_viewport_size({"width": 360, "height": 800})
    photograph(page.locator("body"), f"narrow-{name}")
    assert page.locator("body").evaluate(BROKEN) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def button(place, key, lang):
    return place.get_by_role("button", name=i18n.text(key, lang), exact=True)


@pytest.mark.parametrize("lang", LANGS)
def test_the_helpdesk(open_solved, lang):
    notebook = open_solved(
        "lab02",
        lang,
        check='lab.check("route")',
        playground='lab.playground("my-assistant", REQUEST)',
        scratch="pass",
        failing='lab.test("lab02", webhook="my-supervisor")',
        inspector='lab.inspect(lab.test("lab02", webhook="my-supervisor", repeat=2))',
        compared='lab.compare({"router": "my-assistant", "supervisor": "my-supervisor"}, "compare")',
        chart='charts.waterfall(lab.call("my-assistant", REQUEST))',
        submitted="lab.submit()",
    )
    photograph(notebook.cell("chart"), f"unpaced-{lang}")
    a_typed_request_stays(notebook, lang)
    older_code_says_so(notebook, lang)
    fits_a_phone(notebook, lang, "check", "playground", "failing", "inspector", "compared", "submitted")


def a_typed_request_stays(notebook, lang):
    playground = notebook.cell("playground").locator(".lk-widget")
    menu = playground.get_by_label(i18n.text("widgets.request", lang), exact=True)
    body = playground.locator("textarea")
    original = body.input_value()
    body.fill(TYPED)
    button(playground, "widgets.run", lang).click()
    expect(playground.locator(".lk-wrong")).to_be_visible()
    menu.select_option(index=2)
    expect(body).not_to_have_value(TYPED)
    expect(menu.locator("option").first).to_contain_text("✎")
    expect(menu).to_have_js_property("selectedIndex", 2)
    menu.select_option(index=0)
    expect(body).to_have_value(TYPED)
    notebook.run("playground")
    expect(body).to_have_value(TYPED)
    button(playground, "widgets.restore", lang).click()
    expect(body).to_have_value(original)
    menu.select_option(index=menu.locator("option").count() - 1)
    expect(body).to_have_value(TYPED)
    menu.select_option(index=0)
    expect(body).to_have_value(original)


def older_code_says_so(notebook, lang):
    check, playground = notebook.cell("check"), notebook.cell("playground").locator(".lk-widget")
    answer = notebook.sources["route"]
    helper = next(name for name, source in notebook.sources.items() if source.startswith("def ask("))

    def checked(warning=None):
        notebook.run("check")
        if warning:
            expect(check.locator(".lk-stale")).to_contain_text(warning)
            expect(check.locator(".lk-head")).to_contain_text(i18n.text("stale.headline", lang))
            expect(check.locator(".lk-ok:visible")).to_have_count(0)
        else:
            expect(check.locator(".lk-head .lk-ok")).to_be_visible()

    def run(cell, source):
        notebook.write(cell, source)
        notebook.run(cell)

    run("scratch", "handle(")
    checked()
    run("route", answer.replace("):", ")", 1))
    checked("SyntaxError")
    button(playground, "widgets.run", lang).click()
    expect(playground.locator(".lk-stale")).to_contain_text("route")
    photograph(check, f"stale-check-{lang}")
    photograph(playground, f"stale-playground-{lang}")
    run("route", answer.replace("\n", "\nimport no_such_module\n", 1))
    checked("no_such_module")
    notebook.write("route", answer.replace("\n", "\nprint('asleep', flush=True)\ntime.sleep(600)\n", 1))
    notebook.start("route")
    expect(notebook.cell("route")).to_contain_text("asleep")
    notebook.command("notebook:interrupt-kernel")
    expect(notebook.cell("route")).to_contain_text("KeyboardInterrupt")
    checked(i18n.text("stale.interrupted", lang, cell=""))
    run("route", answer)
    checked()
    run(helper, f"no_such_name\n{notebook.sources[helper]}")
    checked("NameError")
    run(helper, notebook.sources[helper])
    run("scratch", "def ask(")
    checked("def ask(")
    notebook.delete("scratch")
    checked()
    button(playground, "widgets.run", lang).click()
    expect(playground.locator(".lk-head .lk-ok")).to_be_visible()
    expect(playground.locator(".lk-gaps")).to_contain_text(i18n.text("views.own_time", lang))


@pytest.mark.parametrize("lang", LANGS)
def test_the_service(open_solved, lang):
    cancel = {
        "en": ["Please cancel my lamp order.", "Cancel my latest order."],
        "ko": ["무드등 주문 취소해 주세요.", "최근 주문을 취소해 주세요."],
    }[lang]
    notebook = open_solved(
        "lab05",
        lang,
        desk=f"for text in {cancel}:\n    service.chat(lab, text[:3].encode().hex(), text)\nservice.desk(lab)",
        box="service.chat_box(lab)",
        pages="service.pages(lab)",
    )
    desk, box = (notebook.cell(name).locator(".lk-widget") for name in ("desk", "box"))
    desk.locator("select").select_option(index=1)
    button(desk, "service.refresh", lang).click()
    button(desk, "service.reject", lang).click()
    expect(desk.locator("option", has_text="A00002")).to_have_count(0)
    expect(desk.locator("option", has_text="A00001")).to_have_count(1)

    text = box.get_by_placeholder(i18n.text("service.message", lang))
    box.get_by_role("checkbox").uncheck()
    text.fill(cancel[0])
    text.press("Enter")
    expect(text).to_have_value("")
    text.fill(TYPED)
    button(box, "service.new_chat", lang).click()
    notebook.run("box")
    expect(text).to_have_value(TYPED)
    expect(box.locator("datalist option").first).to_have_attribute("value", cancel[0])

    notebook.write("stream", notebook.sources["stream"] + "\n)")
    notebook.run("stream")
    text.fill(cancel[0])
    text.press("Enter")
    expect(box.locator(".lk-stale")).to_contain_text("stream")
    button(notebook.cell("pages"), "service.make_links", lang).click()
    for name in ("customer", "staff"):
        with notebook.page.context.expect_page() as opened:
            notebook.cell("pages").get_by_role("link", name=i18n.text(f"service.{name}_page", lang)).click()
        expect(opened.value.locator("td button, #send").first).to_be_visible()
        page_fits_a_phone(opened.value, f"{name}-{lang}")
        opened.value.close()
    fits_a_phone(notebook, lang, "desk", "box", "pages")


@pytest.mark.parametrize("lang", LANGS)
def test_the_review(open_solved, lang):
    topic = {"en": "Write a short report on honeybees.", "ko": "꿀벌에 관한 짧은 보고서를 써 주세요."}[lang]
    start = f"mine = research.Thread(lab)\nmine.send({topic!r})"
    notebook = open_solved("lab06", lang, review=f"{start}\nmine.review()", turn=start)
    expect(notebook.cell("turn").locator(".lk-stale")).to_have_count(0)
    notebook.write("approve", notebook.sources["approve"] + "\n)")
    notebook.run("approve")
    notebook.run("turn")
    expect(notebook.cell("turn").locator(".lk-stale")).to_contain_text("approve")
    fits_a_phone(notebook, lang, "review", "turn")


@pytest.mark.parametrize("lang", LANGS)
def test_a_feedback_page(new_course, trials, browser, lang):
    course = new_course(lang)
    files.write(course.submitted("ann", "lab01") / "lab01.ipynb", trials("lab01", lang).hand_in(["split"]))
    grade_class(course, "lab01", Options(jobs=1))
    (feedback,) = write_feedback(course, "lab01", class_totals(course, "lab01")[0])
    page = browser.new_page()
    page.goto(feedback.as_uri())
    expect(page.locator(".lk-problem").first).to_contain_text({"en": "(expected", "ko": "(기대:"}[lang])
    page_fits_a_phone(page, f"feedback-{lang}")
    page.close()
