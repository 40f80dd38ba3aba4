import pytest

from labkit import research
from labkit.research.review import Draft
from labkit.worlds.research.run_state import Section

REJECTION = {"approved": False, "remarks": "Drop the introduction."}


def test_ticks_on_a_stale_proposal_approve_nothing(notebook):
    thread = research.Thread(notebook()["lab"])
    thread.send("Coffee: growing, roasting and brewing.")
    review = thread.review()
    review.ticks["section2"].value = True
    thread.resume(REJECTION)
    review.approve.click()
    assert thread.state().values["sections"] == []
    assert [(key, box.description) for key, box in review.ticks.items() if box.value] == [
        ("section1", "Growing")
    ]
    review.approve.click()
    assert [one["title"] for one in thread.state().values["sections"]] == ["Growing"]


def test_a_failed_run_can_go_on(notebook):
    thread = research.Thread(notebook()["lab"])
    thread.send("Coffee.", faults={"model": "http-429"})
    review = thread.review()
    assert review.retry.layout.display is None
    review.retry.click()
    assert len(review.ticks) == 4


@pytest.fixture
def lab(notebook):
    return notebook()["lab"]


@pytest.fixture
def thread(lab):
    thread = research.Thread(lab)
    thread.send("Coffee: growing, roasting and brewing.")
    return thread


def entered(review):
    return review.text.value, [box.description for box in review.ticks.values() if box.value]


def enter(review, text, *keys):
    review.text.value = text
    for key in keys:
        review.ticks[key].value = True
    return review


def test_remarks_outlast_an_approval_and_can_then_be_sent(thread):
    review = enter(thread.review(), "Make Growing shorter.", "section2")
    review.approve.click()
    assert entered(review) == ("Make Growing shorter.", [])
    assert "changed nothing" in review._notice.value
    assert "Brazil" in review.view.value
    review.submit.click()
    assert entered(review) == ("", [])
    assert "Brazil" not in thread.state().values["sections"][0]["content"]


def test_words_are_cleared_only_once_they_have_taken_effect(lab, thread):
    review = enter(thread.review(), "More zest!", "section3")
    review.revise.click()
    assert entered(review) == ("More zest!", ["Roasting"])
    enter(review, "Drop growing and rename roasting to Heat.").revise.click()
    assert entered(review) == ("", ["Heat"])
    review.approve.click()
    enter(review, "Make it sing.").submit.click()
    assert entered(review) == ("Make it sing.", [])
    fresh = enter(research.Thread(lab).review(), "Skydiving")
    fresh.submit.click()
    assert entered(fresh) == ("Skydiving", [])


def test_ticks_and_remarks_outlast_a_failed_run(notebook):
    names = notebook()
    thread = research.Thread(names["lab"])
    thread.send("Coffee: growing, roasting and brewing.")
    working = names["ask_json"]
    names["ask_json"] = None
    review = enter(thread.review(), "Drop growing.", "section3")
    review.revise.click()
    assert entered(review) == ("Drop growing.", [])
    names["ask_json"] = working
    review.retry.click()
    assert entered(review)[1] == ["Roasting"]


def test_each_thread_has_its_own_draft_in_any_widget(lab, thread):
    enter(thread.review(), "half a rem", "section4")
    other = research.Thread(lab)
    review = enter(other.review(), "Bees")
    review.threads.value = thread.id
    assert entered(review) == ("half a rem", ["Brewing"])
    assert review.threads.label.startswith("✎") and "waiting · Coffee: growing" in review.threads.label
    review.threads.value = other.id
    assert entered(review) == ("Bees", [])


def test_a_message_does_not_discard_a_proposal_that_the_widget_has_not_shown(lab):
    thread = research.Thread(lab)
    review = enter(thread.review(), "Bees")
    waiting = thread.send("Coffee.").interrupts
    review.submit.click()
    assert (thread.state().interrupts, review.text.value) == (waiting, "Bees")


def test_a_tick_never_spreads_to_a_namesake():
    sections = [Section(id=f"section{n}", title="Costs", description="-") for n in (1, 2)]
    assert Draft(ticked=sections[1:]).ticks(sections) == {"section2"}
    assert Draft(ticked=[Section(id="section3", title="Gone", description="-")]).ticks(sections) == set()
