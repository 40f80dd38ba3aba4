"""nbgrader's own formgrader, on what `grader grade` wrote."""

import base64

import pytest
from playwright.sync_api import expect

from grader.batch.run import Options, grade_class
from grader.batch.totals import class_totals
from grader.pages.feedback import write_feedback
from labkit.base import files

pytestmark = pytest.mark.slow

LAB = "lab01"
ANSWER = "요청을 둘로 나눴습니다. <img src=x onerror=\"document.title='ran'\">"
WIDE = base64.b64encode(b'<svg xmlns="http://www.w3.org/2000/svg" width="3000" height="40"/>').decode()
PICTURE = f"\n\n![plan](data:image/svg+xml;base64,{WIDE})"
COMMENT = "좋아요, but <b>why</b> two?"


def saved(kind):
    return lambda response: response.request.method == "PUT" and f"/api/{kind}/" in response.url


def shows_the_picture_whole(page):
    picture = page.get_by_alt_text("plan")
    expect(picture).to_have_js_property("naturalWidth", 3000)
    return picture.bounding_box()["width"] < 1200


def test_a_mark_and_a_comment_are_saved_and_outlive_a_regrade(
    new_course, trials, jupyterlab_in, browser, tmp_path
):
    course = new_course()
    notebook = trials(LAB, "en").hand_in(["split"], {"analysis": ANSWER + PICTURE})
    files.write(course.submitted("민지", LAB) / f"{LAB}.ipynb", notebook)
    files.write(course.submitted("민지", LAB) / "timestamp.txt", "2027-03-02 12:00:00 UTC")
    grade_class(course, LAB, Options(jobs=1))

    page = browser.new_page(viewport={"width": 1200, "height": 900})
    page.set_default_timeout(30_000)
    page.route(lambda url: not url.startswith(("http://127.0.0.1:", "file:")), lambda route: route.abort())
    with jupyterlab_in(course.root) as server:
        assert page.request.get(f"{server.url}/lab?token={server.token}").ok  # for its cookies
        page.goto(f"{server.url}/formgrader/manage_submissions/{LAB}")
        row = page.locator("tbody tr", has_text="민지")
        row.wait_for()
        expect(row.locator(".status")).to_have_text("needs manual grading")
        expect(row.locator(".score")).to_have_text("10 / 20")

        page.goto(f"{server.url}/formgrader/gradebook/{LAB}/{LAB}")
        link = page.get_by_role("link", name="Submission #1")
        page.goto(server.url + link.get_attribute("href"))
        page.wait_for_function("window.formgrader?.grades?.loaded && formgrader.comments?.loaded")
        for text in ("요청을 둘로 나눴습니다.", "img src=x", "Passed 0/"):
            expect(page.locator("body")).to_contain_text(text)
        assert page.locator("img[onerror]").count() == 0
        expect(page.locator("#notebook td").first).to_have_css("padding-left", "10px")
        assert shows_the_picture_whole(page)
        assert "HIDDEN TESTS" not in page.content()
        for kind, field, value in (("grade", "#analysis", "4"), ("comment", "#analysis-comment", COMMENT)):
            with page.expect_response(saved(kind)) as answer:
                page.locator(field).fill(value)
                page.locator(field).blur()
            assert answer.value.ok
        page.screenshot(path=tmp_path / "formgrader.png", full_page=True)

    graded = grade_class(course, LAB, Options(jobs=1, force=True))
    assert [row.score for row in graded.students] == [10]
    (feedback,) = write_feedback(course, LAB, class_totals(course, LAB)[0])
    page.goto(feedback.as_uri())
    expect(page.locator(".big")).to_have_text("14 of 20 points")
    expect(page.locator("#analysis")).to_contain_text("4 / 5")
    expect(page.locator(".said")).to_have_text(COMMENT)
    assert shows_the_picture_whole(page)
    page.screenshot(path=tmp_path / "feedback.png", full_page=True)
    page.close()
