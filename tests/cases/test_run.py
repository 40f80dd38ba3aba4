import json
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from labkit import LabError
from labkit.runner.load import parse_suite
from labkit.runner.run import run_suite
from labkit.runner.targets import Target
from labkit.server import agents


def run(target, *cases, webhook="mine", **options):
    return run_suite(
        parse_suite({"webhook": webhook, "cases": list(cases)}, "s"), target, name="s", **options
    )


@pytest.fixture
def elsewhere():
    """A server that is not the kit's. It echoes the path and the body."""

    class Echo(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["content-length"])))
            self.send_response(200)
            self.end_headers()
            self.wfile.write(
                b"<html>" if body.get("html") else json.dumps({"path": self.path, **body}).encode()
            )

        def log_message(self, *args):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Echo) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.parametrize(
    ("suffix", "path"),
    [
        ("", "/webhook/mine"),
        ("/webhook/", "/webhook/mine"),
        ("/webhook-test", "/webhook-test/mine"),
        ("/webhook/7f3a?x=1", "/webhook/7f3a?x=1"),
    ],
)
def test_any_server_by_its_address_or_by_a_webhooks(elsewhere, suffix, path):
    with closing(Target(elsewhere + suffix, "en")) as target:
        report = run(target, {"body": {"m": "한"}, "expect": {"equals": {"path": path, "m": "한"}}})
    assert (report.passed, report.total) == (1, 1)


def test_what_another_server_cannot_stage_is_skipped_not_passed(elsewhere):
    with closing(Target(elsewhere, "en")) as target:
        report = run(
            target,
            {"name": "faulty", "body": {}, "faults": {"it-agent": "off"}},
            {"body": {"html": True}, "expect": {"equals": {"count": 1}, "calls": {"model": 1}}},
        )
    assert (report.skipped, report.total, len(report.notices)) == (["faulty"], 1, 2)
    assert (report.results[0].response, report.results[0].problems) == (
        "<html>",
        ["count = null (expected 1)"],
    )


def test_a_refused_connection_is_a_failed_case():
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        with closing(Target(f"127.0.0.1:{unheard.getsockname()[1]}", "en")) as target:
            report = run(target, {"body": {}})
    assert (report.passed, report.total) == (0, 1)
    assert "Is the server running?" in report.results[0].problems[0]


def test_the_webhook_comes_from_the_flag_else_the_case_else_the_file(kit, target):
    kit.handlers.functions |= {
        name: lambda body, name=name: {"by": name} for name in ("mine", "case", "flag")
    }
    cases = [{"body": {}}, {"body": {}, "webhook": "case"}]
    assert [result.response["by"] for result in run(target, *cases).results] == ["mine", "case"]
    suite = parse_suite({"cases": cases}, "s")
    assert [
        result.response["by"] for result in run_suite(suite, target, name="s", webhook="flag").results
    ] == ["flag"] * 2
    with pytest.raises(LabError, match="has no webhook"):
        run_suite(suite, target, name="s")


def test_each_repeat_counts(kit, target):
    counter = iter(range(9))
    kit.handlers.functions["mine"] = lambda body: {"n": next(counter) % 2}
    report = run(target, {"body": {}, "expect": {"equals": {"n": 0}}}, repeat=3)
    assert [(result.run, result.passed) for result in report.results] == [(1, True), (2, False), (3, True)]


def test_steps_carry_values_and_stop_at_the_first_failure(kit, target):
    kit.handlers.functions["mine"] = lambda body: {"id": 7, "got": body}
    steps = [
        {"body": {}, "save": {"id": "id"}},
        {"body": {"n": "${id}", "s": "#${id}"}, "expect": {"equals": {"got": {"n": 7, "s": "#${id}"}}}},
        {"path": "/tickets/T-100${id}?requester=A", "method": "GET"},
        {"body": {}},
    ]
    (result,) = run(target, {"steps": steps}).results
    assert result.problems == ["step 3: status 404 (expected 200)"]
    assert (len(result.earlier), result.path) == (2, "/tickets/T-1007?requester=A")


def test_a_failure_names_an_earlier_path_that_saved_nothing(kit, target):
    kit.handlers.functions["mine"] = lambda body: {"pending": [{"id": 7}], "got": body}
    second = {"body": {"n": "${id}"}, "expect": {"equals": {"got.n": 7}}}
    first = {"body": {}, "save": {"id": "pending.1.id"}}
    failed, passed = run(target, {"steps": [first, second]}, {"steps": [first, {"body": {}}]}).results
    assert failed.problems == [
        "step 2: got.n = null (expected 7)",
        "step 1: the response has nothing at pending.1.id, so null was saved",
    ]
    assert (passed.passed, passed.problems) == (True, [])


def test_a_crash_says_that_it_came_in_a_group(kit, target):
    def mine(body):
        raise ExceptionGroup("tasks", [ExceptionGroup("more", [KeyError("room")])])

    kit.handlers.functions["mine"] = mine
    (result,) = run(target, {"body": {}}).results
    assert result.crash.error == (
        "KeyError: 'room' (inside an ExceptionGroup, which `except KeyError` does not catch)"
    )


def test_a_cases_data_and_faults_end_with_it(target):
    ticket = {"id": "T-7777", "subject": "s", "requester": "A", "status": "open", "assignee": "B"}
    body = {"question": "T-7777?", "user": "A"}
    cases = [
        {"body": body, "data": {"tickets": [ticket]}},
        {"body": body, "faults": {"it-agent": "off"}},
        {"body": body},
    ]
    results = run(target, *cases, webhook="it-agent").results
    assert [result.response.get("route", result.status) for result in results] == ["auto", 404, "handoff"]


@pytest.mark.parametrize(("threads", "passed"), [(2, True), (1, False)])
def test_overlap_is_decided_by_holding_replies(kit, target, http, monkeypatch, threads, passed):
    if not passed:
        monkeypatch.setattr(agents, "HOLD_SECONDS", 0.05)

    def both(body):
        with ThreadPoolExecutor(threads) as pool:
            return list(
                pool.map(lambda name: http.post(f"/webhook/{name}", json={}).status_code, ["it-agent"] * 2)
            )

    kit.handlers.functions["mine"] = both
    (result,) = run(target, {"body": {}, "expect": {"calls": {"agents": {"together": 2}}}}).results
    assert result.passed is passed
    assert bool(result.notes()) is not passed
