"""Lab 5's widgets in JupyterLab, and its two pages, opened from there."""

import nbformat
import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow

MARKUP = "<img src=x onerror=alert(1)>"
# Agents answer only while this file is absent, so a test sees a delegation before its answer exists.
GATE = """
import os, time
import labkit.server.gateway as gateway
gateway.PACE_SECONDS = gateway.PACE_PER_TOKEN = 0
ungated = ask_agent
def ask_agent(name, question):
    while os.path.exists("hold"):
        time.sleep(0.02)
    return ungated(name, question)
"""


def say(page, message):
    page.get_by_placeholder("Message").fill(message)
    page.get_by_placeholder("Message").press("Enter")


def test_a_student_clicks_through_the_widgets_and_the_pages(open_notebook, trials):
    solved = trials("lab05", "en").notebook()
    code = [cell for cell in solved.cells if cell.cell_type == "code" and not cell.id.endswith("-check")]
    shown = {"gate": GATE} | {name: f"service.{name}(lab)" for name in ("chat_box", "desk", "pages")}
    setup = "\n".join(cell.source for cell in code if "demo" not in cell.metadata.get("tags", []))
    solved.cells = [
        nbformat.v4.new_code_cell(text, id=name) for name, text in ({"setup": setup} | shown).items()
    ]
    notebook = open_notebook(solved)
    notebook.run_all()
    box, desk, links = (notebook.cell(name) for name in ("chat_box", "desk", "pages"))
    hold = notebook.path.with_name("hold")

    def asks_and_sees_the_delegation_first(place, view, message, answer):
        hold.touch()
        say(place, message)
        expect(view).to_contain_text("order-agent")
        expect(view).not_to_contain_text(answer)
        hold.unlink()
        expect(view).to_contain_text(answer)

    asks_and_sees_the_delegation_first(box, box.locator(".lk-widget"), "Cancel my lamp order", "A00001")
    desk.get_by_role("button", name="Refresh").click()
    desk.get_by_role("button", name="Reject").click()
    expect(desk.locator(".lk-widget")).to_contain_text("rejected")

    links.get_by_role("button", name="Make links").click()
    pages = []
    for name in ("Customer page", "Staff page"):
        with notebook.page.context.expect_page() as opened:
            links.get_by_role("link", name=name).click()
        pages.append(opened.value)
    customer, staff = pages
    log = customer.get_by_role("log")
    asks_and_sees_the_delegation_first(customer, log, "Is the flask in stock?", "£18")
    expect(customer.get_by_role("button", name="Send")).to_be_enabled()
    say(customer, MARKUP)
    expect(log.locator(".answer").last).to_contain_text(MARKUP)
    assert log.locator("img").count() == 0 and "ticket" not in customer.url
    expect(customer.get_by_role("button", name="Send")).to_be_enabled()
    say(customer, "Cancel my tea order")
    expect(log).to_contain_text("A00002")
    staff.get_by_role("button", name="Approve").click()
    expect(staff.get_by_role("status")).to_have_text("A00002: approved")
    expect(staff.get_by_text("Nothing is waiting.")).to_be_visible()
    customer.get_by_role("button", name="What happened to my cancellation?").click()
    expect(log).to_contain_text("is approved")
    customer.get_by_role("button", name="New conversation").click()
    expect(log).not_to_contain_text("A00002")
    customer.get_by_role("button", name="How much is that?").click()
    expect(log).to_contain_text("Which product do you mean?")

    saved = nbformat.writes(notebook.save())
    assert "A00001" in saved and "rejected" in saved and "ticket=" not in saved
    assert notebook.outside == []
