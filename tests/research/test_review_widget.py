from labkit import research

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
