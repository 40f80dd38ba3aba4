"""A notebook that has the line in its .env file."""

import json
import socket
import threading

import pytest
from starlette.responses import JSONResponse

from grader.classroom.addresses import Address
from labkit import LabError
from labkit.models import membership
from labkit.programs.typed_keys import without_keys
from labkit.runner import reporting
from labkit.runner.reporting import reporter
from labkit.schema.results import Report, Result


def ask(lab):
    messages = [{"role": "user", "content": "Hi"}]
    return lab.llm.chat.completions.create(model=lab.model, messages=messages).choices[0].message.content


def crash(body):
    raise KeyError("my private words")


def reported(served):
    return {name: one.last for name, one in served.room.progress.checks("lab01")["ada"].items()}


def test_one_line_gives_the_classs_model_and_says_what_is_reported(serve, join, capsys):
    served = serve()
    lab = join(served.line())
    said = capsys.readouterr().out
    assert (lab.model, ask(lab), served.spent()) == ("tiny-1", "Hello", {"ada": 42})
    for words in (
        "200,000 tokens left",
        f"{served.url} as ada",
        "names of the failed",
        "never gets your code",
    ):
        assert words in said
    assert served.tokens["ada"] not in said
    assert "1 of 3 students are here" in served.view().text


@pytest.mark.parametrize("refusal", [None, (404, "Not Found"), (403, "This key may not use that API")])
def test_a_notebook_has_the_responses_api_whether_or_not_the_provider_has(refusal, serve, join, provider):
    served = serve()
    if refusal:
        refused = JSONResponse({"error": {"message": refusal[1]}}, refusal[0])
        provider.respond = lambda body: refused if "input" in body else provider.chat(body, 0)
    lab = join(served.line())
    first = lab.llm.responses.create(model=lab.model, input="Hi")
    second = lab.llm.responses.create(model=lab.model, input="Again", previous_response_id=first.id)
    assert (second.output_text, served.spent()) == ("Hello", {"ada": 84})
    assert provider.paths[-1] == ("/v1/chat/completions" if refusal else "/v1/responses")
    assert 'id="trouble"' not in served.view().text


SAVED = {
    "Notepad": lambda line: f"\ufeff{line}\r\n".encode(),
    "PowerShell": lambda line: f"{line}\r\n".encode("utf-16"),
    "quoted": lambda line: "{}=“{}”".format(*line.split("=")),
    "spaced": lambda line: "  export {} = {}  # my class".format(*line.split("=")),
    "after another's line": lambda line: f"#{line[:-4]}0000\nOTHER=1\n{line}",
    "with a model but no key": lambda line: f"LABKIT_MODEL=gpt-4.1-mini\n{line}",
}


@pytest.mark.parametrize("way", SAVED)
def test_the_line_as_people_save_it(way, serve, join):
    assert join(SAVED[way](serve().line())).model == "tiny-1"


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda line: line[:-3], "not a whole line"),
        (lambda line: line.partition("#")[0], "not a whole line"),
        (lambda line: f"LABKIT_CLASS={line.partition('#')[2]}", "not a whole line"),
        (lambda line: line.partition("=")[2], "does not begin with LABKIT_CLASS="),
        (lambda line: f"ada,{line.partition('#')[2]},{line},Ada", "does not begin with LABKIT_CLASS="),
        (lambda line: f"{line[:-8]}00000000", "does not know this token"),
    ],
)
def test_a_spoilt_line_is_an_error_that_does_not_quote_it(spoil, cause, serve, join):
    served = serve()
    with pytest.raises(LabError, match=cause) as caught:
        join(spoil(served.line()))
    assert served.tokens["ada"][9:30] not in str(caught.value)
    assert join(spoil(served.line()), model="practice").model == "practice"


def test_a_personal_key_is_not_sent_to_the_class_nor_the_token_to_another_server(
    serve, join, provider, monkeypatch
):
    served = serve()
    monkeypatch.setenv("OPENAI_API_KEY", "sk-personal-0123456789")
    ask(join(served.line()))
    ask(join(f"{served.line()}\nLABKIT_MODEL=mine\nOPENAI_BASE_URL={provider.url}"))
    assert [body["model"] for body in provider.bodies] == ["tiny-1", "mine"]
    assert [one.get("authorization") for one in provider.headers] == [f"Bearer {provider.key}", None]


@pytest.mark.parametrize("has_key", [False, True])
def test_a_check_on_the_practice_model_reports_counts_names_and_types_alone(has_key, serve, join, course):
    served = serve() if has_key else serve(None)
    lab = join(served.line() + ("\nLABKIT_MODEL=practice" if has_key else ""))
    lab.webhook("my-split")(crash)
    report = lab.check("split", repeat=2)
    reporter.wait(30)
    names = list(dict.fromkeys(result.case for result in report.results))
    assert lab.model == "practice"
    assert reported(served)["split"].model_dump() == {
        **{"lab": "lab01", "exercise": "split", "passed": 0, "total": len(names), "ok": False},
        **{"failed": names, "errors": ["KeyError"]},
    }
    assert not (course.root / "results").exists()


def test_a_students_own_words_stay_in_the_notebook():
    crashes = ["ValueError: my words", "my_hook returned None: add a return", "StopIteration"]
    results = [Result(webhook="w", case="my case", passed=False, crash={"error": one}) for one in crashes]
    report = Report(cases="own", exercise="own", results=results)
    sent = reporting.summary("lab02", report, True, ["SyntaxError: my line"])
    assert (sent.failed, sent.errors) == ([], ["SyntaxError", "ValueError", "StopIteration"])


def test_running_out_stops_a_check_with_the_servers_words_and_fails_no_case(serve, join):
    served = serve(budget=150)
    lab = join(served.line())
    lab.webhook("my-split")(lambda body: {"text": ask(lab)})
    report = lab.check("split")
    assert report.trouble.startswith("Your budget for today has run out")
    assert "OPENAI" not in report.trouble
    assert (report.total, reported(served)) == (0, {})


def test_a_failure_behind_the_server_is_not_put_down_to_the_students_settings(serve, join, provider):
    served = serve()
    lab = join(served.line())
    lab.webhook("ask")(lambda body: {"text": ask(lab)})
    provider.refuse(404, "The model does not exist", code="model_not_found")
    assert "no fault of your code" in lab.call("ask", {}).trouble
    served.stop()
    assert "ask your instructor whether it is running" in lab.call("ask", {}).trouble


def test_work_goes_on_while_the_server_is_down_and_the_board_catches_up(
    serve, join, capsys, until, monkeypatch
):
    monkeypatch.setattr(reporting, "RETRY_SECONDS", 0.05)
    served = serve()
    served.stop()
    lab = join(served.line())
    assert lab.model == "practice"
    assert "cannot be reached" in capsys.readouterr().out
    lab.webhook("my-split")(crash)
    lab.check("split")
    served = serve(address=Address(port=int(served.url.rpartition(":")[2])))
    until(lambda: reported(served))
    assert reported(served)["split"].errors == ["KeyError"]


def test_a_check_does_not_wait_for_a_server_that_hangs(join, monkeypatch):
    monkeypatch.setattr(membership, "SECONDS", 0.05)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        lab = join(f"LABKIT_CLASS=http://127.0.0.1:{silent.getsockname()[1]}/#sk-class-{'a1' * 20}")
    sending, released = threading.Event(), threading.Event()
    monkeypatch.setattr(reporting, "_post", lambda *_: sending.set() or released.wait(60))
    assert lab.check("split").total and sending.wait(30) and lab.check("assign").total
    assert len(reporter._waiting) == 2
    released.set()


@pytest.mark.parametrize("setting", [("NBGRADER_EXECUTION", "autograde"), ("LABKIT_CLASS", "off")])
def test_grading_never_joins_and_anybody_can_stay_out(setting, serve, join, monkeypatch):
    served = serve()
    monkeypatch.setenv(*setting)
    lab = join(served.line())
    lab.check("split")
    reporter.wait(30)
    assert (lab.model, served.room.progress.labs()) == ("practice", [])


def test_a_line_pasted_into_a_cell_is_not_handed_in(serve):
    served = serve()
    cell = {"cell_type": "code", "source": served.line(), "metadata": {}, "outputs": []}
    cleaned = without_keys(json.dumps({"nbformat": 4, "metadata": {}, "cells": [cell]}).encode())
    assert served.tokens["ada"][9:].encode() not in cleaned.content


def test_the_commands_use_the_classs_model_too(serve, run, folder):
    served = serve()
    (folder / ".env").write_text(served.line(), encoding="utf-8")
    question, unset = (
        '{"question": "The VPN is down.", "user": "Ada"}',
        {"LABKIT_MODEL": "", "LABKIT_CLASS": ""},
    )
    assert "tiny-1" in run("labkit", "call", "it-agent", question, env=unset).stdout
    assert served.spent()["ada"] >= 42
    served.stop()
    done = run("labkit", "call", "it-agent", question, env=unset)
    assert "cannot be reached" in done.stderr
    assert "The model that answers is practice." in done.stderr
