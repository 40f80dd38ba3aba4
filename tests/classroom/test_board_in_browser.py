"""The board in Chromium. With SCREENSHOTS=DIR, this also takes pictures of a made-up class."""

import os
import time
from pathlib import Path

import pytest
from playwright.sync_api import expect

from grader.classroom.outlines import outline
from labkit.base import files

pytestmark = pytest.mark.slow

MARKUP = "\"><img src=x onerror=document.title='ran'>{{ 7*7 }}"
NAMES = {
    "en": [
        f"{a} {b}"
        for a in ("Ada", "Ben", "Cleo", "Dev", "Eun-ji", "Femi")
        for b in ("Ito", "Khan", "Lopez", "Moreau", "Novak")
    ],
    "ko": [a + b for a in "김이박최정강" for b in ("서연", "민준", "하은", "도윤", "지우")],
}


@pytest.fixture
def page(browser):
    expect.set_options(timeout=30_000)
    page = browser.new_page(viewport={"width": 1280, "height": 720})
    problems = []
    page.on("pageerror", lambda problem: problems.append(problem))
    yield page
    page.close()
    assert problems == []


def photograph(page, name):
    if folder := os.environ.get("SCREENSHOTS"):
        page.screenshot(path=Path(folder) / f"{name}.png")


def half_an_hour_of(served, course, lab):
    """Of 30 students, 28 have joined. Each passes some exercises, and fails the next."""
    exercises, began = outline(course, lab).exercises, time.time() - 30 * 60
    for number, student in enumerate(list(served.tokens)[:28]):
        at = [1, 0, 2, 1, 1, 3, 2][number % 7]
        served.room.progress.now = lambda number=number: began + 60 * (12 + number * 5 % 18)
        served.post("/class/join", {"lab": lab}, student)
        for exercise in exercises[:at]:
            served.report(student, exercise, 8, 8, lab)
        path = course.catalog.suite(lab, exercises[at], course.lang)
        cases = files.parse_json(files.read_text(path), "")["cases"] if path.exists() else []
        failed = [case["name"] for case in cases[: 1 + number % 3]]
        served.room.progress.now = lambda number=number: time.time() - 60 * (number % 4)
        errors = ["KeyError"] if number % 2 and failed else []
        served.report(student, exercises[at], 7 - number % 3, 8, lab, failed=failed, errors=errors)
        served.chat(student, user=str(number))
    served.room.progress.now = time.time


@pytest.mark.parametrize(("lang", "scheme"), [("en", "light"), ("ko", "dark")])
def test_a_class_fits_the_projector_without_its_names(lang, scheme, serve, provider, new_course, page):
    course, names = new_course(lang), {f"s{n:02}": name for n, name in enumerate(NAMES[lang], 1)}
    served = serve(course=course, names=names, budget=60_000)
    provider.respond = lambda body: {"usage": {"total_tokens": 60_000 - int(body["user"]) * 7919 % 59_000}}
    half_an_hour_of(served, course, "lab03")
    assert served.chat("s01").status_code == 429
    page.emulate_media(color_scheme=scheme)

    page.goto(served.links["board"])
    expect(page.locator("#students tbody tr")).to_have_count(30)
    expect(page.locator("#students tbody tr").first).to_contain_text(names["s01"])
    expect(page.locator("#students .out")).to_have_count(1)
    expect(page.locator("#longest tr").first).to_contain_text({"en": "18 min", "ko": "18분"}[lang])
    expect(page.locator("#failures tr").first).to_contain_text({"en": "12 ×", "ko": "12명"}[lang])
    photograph(page, f"board-{lang}")

    with page.expect_popup() as opened:
        page.locator("nav a").last.click()
    projector = opened.value
    expect(projector.locator("#failures tr")).to_have_count(6)
    photograph(projector, f"projector-{lang}")
    assert projector.url == f"{served.url}/projector"
    assert [text for text in (*names, *names.values()) if text in projector.inner_html("main")] == []
    assert projector.evaluate("document.documentElement.scrollHeight") <= 720
    assert projector.evaluate("parseFloat(getComputedStyle(document.body).fontSize)") >= 24


def test_it_updates_by_itself_keeps_text_as_text_and_says_when_it_is_stale(serve, course, page):
    served = serve(None, names={"ada": MARKUP})
    page.goto(served.links["board"])
    expect(page.locator("#exercises")).to_contain_text("No notebook has joined yet.")
    assert page.url == f"{served.url}/board"

    served.report("ada", outline(course, "lab02").exercises[0], 3, failed=[MARKUP], errors=[MARKUP])
    expect(page.locator("#students td.on")).to_contain_text("3/4")
    expect(page.locator("#students tbody th")).to_contain_text(MARKUP)
    expect(page.locator("#failures .what")).to_have_text([MARKUP, MARKUP])
    assert page.locator("#students td.on").get_attribute("title") == f"{MARKUP}\n{MARKUP}"
    assert (page.locator("img").count(), page.title()) == (0, "Class board")

    served.report("ada", outline(course, "lab01").exercises[0], 1, lab="lab01")
    page.reload()
    page.get_by_role("link", name="lab02").click()
    expect(page.locator("h1")).to_have_text("lab02")

    served.stop()
    expect(page.locator("#down")).to_be_visible()


def test_a_student_who_opens_it_sees_nobody(serve, page):
    served = serve()
    page.goto(f"{served.url}/board#{served.tokens['ada']}")
    expect(page.locator("#locked")).to_be_visible()
    assert page.inner_html("main") == ""
    page.goto(served.line().partition("=")[2])
    expect(page.locator("body")).to_contain_text("save the whole line")
