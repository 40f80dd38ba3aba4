"""The widgets and `lab.compare`, without a browser."""

import json
import time
from pathlib import Path

import pytest

from labkit import Comparison, LabError, service

VPN = {"message": "The VPN keeps dropping."}


def until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def run(playground):
    playground.run.click()
    until(lambda: not playground.run.disabled)
    return playground.view.value.partition("</style>")[2]


@pytest.fixture
def cases(open_lab):
    suite = {"webhook": "my-router", "cases": [{"body": VPN, "expect": {"equals": {"route": "auto"}}}]}
    Path("mine.json").write_text(json.dumps(suite), encoding="utf-8")
    return "mine.json"


def test_the_inspector_filters_cases_and_repeats(lab, result, report):
    runs = [result("steady"), result("steady", run=2), result("flaky"), result("flaky", False, run=2)]
    inspector = lab.inspect(report(*runs))
    assert (inspector.case.label, inspector.repeat.value) == ("✘ flaky (1/2)", 2)
    inspector.case.index = 0
    assert "✔ steady" in inspector.view.value
    inspector.failures_only.value = True
    assert (len(inspector.case.options), len(inspector.repeat.options)) == (1, 1)
    assert "✘ flaky #2" in inspector.view.value


def test_the_inspector_switches_design_and_copes_with_nothing(lab, result, report):
    reports = {"bad": report(result("one", False)), "good": report(result("one")), "empty": report()}
    inspector = lab.inspect(Comparison(cases="suite", reports=reports))
    inspector.failures_only.value = True
    for design, says in (("good", "Every case passed"), ("empty", "No case was run"), ("bad", "✘ one")):
        inspector.design.value = design
        assert says in inspector.view.value


def test_the_inspector_opens_a_call_beyond_what_a_result_shows(lab, result, call):
    trace = [call(n, response="x" * 5000 + f"end of {n}") for n in range(50)]
    inspector = lab.inspect(result(trace=trace))
    assert "end of 49" not in inspector.view.value
    inspector.call.value = 49
    assert "end of 49" in inspector.view.value


def test_a_switch_holds_for_the_playground_alone(lab, cases):
    playground = lab.playground("my-router", VPN)
    playground.faults["it-agent"].value = "off"
    shown = run(playground)
    assert all(text in shown for text in ("handoff", "fault: it-agent off", "practice model"))
    assert lab.test(cases).ok


def test_calls_appear_while_they_run_and_can_be_stopped(lab, cases):
    playground = lab.playground("my-router", VPN)
    playground.faults["it-agent"].value, playground.pace.value = "hang", True
    playground.run.click()
    until(lambda: "lk-bar lk-agent" in playground.view.value)
    assert "Running" in playground.view.value
    assert "simulated" in playground.view.value
    playground.stop.click()
    until(lambda: not playground.run.disabled)
    assert "You stopped this request." in playground.view.value
    assert lab.test(cases).ok


def test_bad_json_is_explained_and_left_to_be_mended(lab):
    playground = lab.playground("my-router", VPN)
    playground.body.value = '{"message": }'
    assert "line 1" in run(playground)
    assert playground.body.value == '{"message": }'


def test_a_picked_case_brings_its_faults_and_leaves_the_students_own(open_lab):
    playground = open_lab("lab01").playground("my-router")
    samples = [sample for _, sample in playground.request.options]
    playground.faults["it-agent"].value = "off"
    playground.request.value = faulty = next(sample for sample in samples if sample.faults.get("model"))
    assert json.loads(playground.body.value) == faulty.body
    assert playground.faults["model"].value == faulty.faults["model"]
    playground.request.value = next(sample for sample in samples if not sample.faults)
    assert [playground.faults[name].value for name in ("model", "it-agent")] == ["", "off"]
    assert playground.webhook.value == "my-router"


def test_a_case_is_scripted_until_its_body_is_edited(lab):
    playground = lab.playground("my-router")
    playground.request.value = next(sample for _, sample in playground.request.options if sample.script)
    assert "scripted model" in run(playground)
    playground.body.value = json.dumps(VPN)
    assert "practice model" in run(playground)


def test_only_the_agents_of_the_labs_world_have_a_switch(lab):
    assert list(lab.playground().faults) == ["it-agent", "meeting-agent", "model"]


def test_compare_measures_each_webhook(lab, cases):
    lab.webhook("lazy")(lambda body: {"route": "handoff"})
    compared = lab.compare({"asks": "my-router", "lazy": "lazy", "typo": "my-ruter"}, cases, repeat=2)
    asks, lazy, _ = compared.measures().values()
    assert (asks.model_calls, asks.pass_ratio, lazy.model_calls, lazy.pass_ratio) == (2, 1, 0, 0)
    assert asks.tokens == sum(call.tokens or 0 for call in compared["asks"].results[0].trace) > 0
    assert all(text in repr(compared) for text in ("100% (2/2)", "pace=True"))
    assert "`my-ruter`" in compared.notices[-1]


def test_a_check_is_never_paced(lab):
    lab.pace = True
    lab.webhook("my-assistant")(lambda body: {})
    assert lab.call("my-assistant", VPN).simulated
    assert {result.simulated for result in lab.check("route").results} == {False}


def test_grading_skips_the_widgets_and_the_comparison(lab, cases, report, monkeypatch):
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")
    assert lab.inspect(report()) is None
    assert lab.playground() is None
    assert lab.compare({"mine": "my-router"}, cases).reports == {}


def test_mistakes_name_the_fix(lab, cases):
    for mistake, fix in [
        (lambda: lab.inspect("route"), "lab.check"),
        (lambda: lab.playground(VPN), "name of a webhook"),
        (lambda: lab.compare(["my-router"], cases), "a label for each webhook"),
        (lambda: lab.compare({"mine": "my-router"}, cases, repeat=0), "whole number"),
    ]:
        with pytest.raises(LabError, match=fix):
            mistake()


def pick(playground, index):
    playground.request.index = index
    return playground.body.value


@pytest.mark.parametrize("typed", ['{"message": "내 요청"}', '{"message": ', ""])
@pytest.mark.parametrize("at", [0, 2])
def test_a_typed_request_outlasts_other_samples_a_run_and_its_cell(lab, at, typed):
    playground = lab.playground("my-router", VPN)
    other = pick(playground, 1)
    pick(playground, at)
    playground.body.value, playground.webhook.value = typed, "it-agent"
    playground.faults["model"].value = "prose"
    run(playground)
    assert pick(playground, 1) == other
    playground.webhook.value, playground.faults["model"].value = "my-router", ""
    for one in (playground, lab.playground("my-router", VPN)):
        assert pick(one, at) == typed
        assert (one.webhook.value, one.faults["model"].value) == ("it-agent", "prose")
    assert playground.request.label.startswith("✎")


def test_restoring_a_sample_keeps_each_edit(lab):
    playground = lab.playground("my-router", VPN)
    assert playground.restore.disabled
    for typed in ("[1]", "[2]"):
        playground.body.value = typed
        playground.restore.click()
        assert json.loads(playground.body.value) == VPN
    count = len(playground.request.options)
    assert [pick(playground, count - 2), pick(playground, count - 1)] == ["[1]", "[2]"]


def test_an_edit_is_still_offered_when_the_cell_gives_another_body(lab):
    lab.playground("my-router", VPN).body.value = "[1]"
    playground = lab.playground("my-router", {})
    assert playground.body.value == "{}"
    assert pick(playground, len(playground.request.options) - 1) == "[1]"


@pytest.mark.parametrize("handler", [None, lambda body: 1 / 0])
def test_a_chat_message_that_met_an_error_is_put_back(open_lab, handler):
    lab = open_lab("lab05")
    if handler:
        lab.webhook("my-chat")(handler)
    box = service.chat_box(lab)
    box.text.value = "Where is my lamp?"
    box.submit.click()
    until(lambda: not box.submit.disabled)
    assert ("ZeroDivisionError" if handler else "my-chat") in box.view.value
    assert box.text.value == "Where is my lamp?"


@pytest.mark.parametrize("name", ["chat_box", "desk", "pages"])
def test_a_service_widget_can_be_made_twice(open_lab, name):
    """Importing a module replaces a function of the same name in its package."""
    lab = open_lab("lab05")
    assert getattr(service, name)(lab) is not getattr(service, name)(lab)
