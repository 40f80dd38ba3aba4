"""Limits stop a loop that never ends, and repeats show what is flaky."""

import itertools
import json
import sys
from types import SimpleNamespace

import openai
import pytest
from IPython.core.events import EventManager, available_events

from labkit.models.choose import choose_model
from labkit.programs import session
from labkit.runner.run import run_suite
from labkit.schema.cases import Suite
from labkit.schema.options import RequestOptions
from labkit.schema.results import Report
from labkit.server import clients
from labkit.world.states import WorldStates


def loop(ask):
    for _ in range(200):
        ask()
    return {"stopped": False}


@pytest.mark.parametrize(
    ("setting", "value", "calls"),
    [
        ("REQUEST_CALLS", 4, 4),
        ("REQUEST_TOKENS", 100, 3),
        ("PROCESS_CALLS", 4, 4),
        ("PROCESS_TOKENS", 100, 3),
    ],
)
def test_a_loop_in_a_webhook(setting, value, calls, go_live, provider, kit, target, ask):
    go_live(**{f"LABKIT_{setting}": value})
    kit.handlers.functions["loop"] = lambda body: loop(ask)
    exchange = target.send("loop", {}, RequestOptions())
    assert (len(provider.bodies), f"LABKIT_{setting}" in exchange.notes()[0]) == (calls, True)
    # One request's loop fails its case. A spent budget would fail every later case, so it stops the run.
    assert bool(exchange.trouble) == setting.startswith("PROCESS")
    go_live()
    assert (target.send("echo", {}, RequestOptions()).status == 200) == setting.startswith("REQUEST")


def test_a_loop_outside_any_webhook(go_live, provider, ask):
    go_live(LABKIT_PROCESS_CALLS=5)
    with pytest.raises(openai.BadRequestError, match="LABKIT_PROCESS_CALLS"):
        loop(ask)
    assert len(provider.bodies) == 5


def test_a_huge_prompt_is_refused_before_it_is_paid_for(go_live, provider, ask):
    go_live()
    with pytest.raises(openai.BadRequestError, match="100,000 tokens"):
        ask("word " * 100_000)
    assert provider.bodies == []


@pytest.mark.parametrize(
    ("model", "said"), [("tiny-1", "LABKIT_REQUEST_CALLS"), ("practice", "more than 60")]
)
def test_a_loop_in_a_cell_is_stopped_and_the_next_cell_runs(model, said, provider, new_session, monkeypatch):
    shell, cell = SimpleNamespace(), SimpleNamespace(cell_id="one", raw_cell="loop(ask)")
    shell.events = EventManager(shell, available_events)
    monkeypatch.setattr(sys.modules["IPython"], "get_ipython", lambda: shell)
    monkeypatch.setenv("LABKIT_REQUEST_CALLS", "3")
    started = session.start(WorldStates(), lambda: choose_model(model))
    with clients.llm(started.url, started.token) as llm:

        def ask():
            return llm.chat.completions.create(model=model, messages=[{"role": "user", "content": "Hi"}])

        shell.events.trigger("pre_run_cell", cell)
        with pytest.raises(openai.BadRequestError, match=said):
            loop(ask)
        shell.events.trigger("pre_run_cell", cell)
        assert ask().choices


def test_repeats_give_the_pass_ratio_pass_k_and_the_flaky_cases(go_live, provider, target):
    answers = iter("yyyy" + "ynyy" + "nnnn")
    go_live()
    provider.respond = lambda body: next(answers)
    cases = [{"name": name, "body": {}, "expect": {"equals": {"text": "y"}}} for name in ("a", "b", "c")]
    report = run_suite(Suite.model_validate({"webhook": "echo", "cases": cases}), target, name="x", repeat=4)
    found = report.reliability()
    assert (found.pass_ratio, found.flaky) == (7 / 12, ["b"])
    assert found.pass_k == pytest.approx({1: 7 / 12, 2: (1 + 3 / 6) / 3, 3: (1 + 1 / 4) / 3, 4: 1 / 3})
    assert report.notices == ["Pass ratio 58% · pass^4 33% (the cases that passed all 4 runs) · Flaky: b"]
    assert Report.model_validate_json(report.model_dump_json()).reliability() == found
    assert Report(cases="none").reliability().pass_k == {}


def test_the_saved_report_has_them_only_after_repeats(provider, labkit, folder):
    read = json.dumps({"summary": "s", "actions": [{"task": "t"}]})
    answers = itertools.cycle([read, "{}"])
    provider.respond = lambda body: next(answers)
    case = {"name": "one action", "body": {"notes": "n"}, "expect": {"equals": {"count": 1}}}
    (folder / "c.json").write_text(
        json.dumps({"webhook": "meeting-agent", "cases": [case]}), encoding="utf-8"
    )
    status, printed = labkit("test", "c.json", "--repeat", 2, "--report", "r.json")
    saved = json.loads((folder / "r.json").read_text(encoding="utf-8"))
    assert (status, "Flaky: one action" in printed) == (1, True)
    assert (saved["pass_ratio"], saved["pass_k"], saved["flaky"]) == (0.5, {"1": 0.5, "2": 0}, ["one action"])
    assert labkit("test", "c.json", "--report", "r.json")[0] == 0
    assert "pass_k" not in json.loads((folder / "r.json").read_text(encoding="utf-8"))
