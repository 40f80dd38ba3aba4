import asyncio
import json
import socket
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from typing import TypedDict

import pytest
from langgraph.graph import START, StateGraph
from langgraph.types import interrupt

from labkit import LabError, research
from labkit.schema.options import RequestOptions
from labkit.worlds.research.bodies import MAX_INPUT
from labkit.worlds.research.commands import HOST
from labkit.worlds.research.threads import Run, Threads

ASK = {"assistant_id": "agent", "input": {"messages": [{"role": "user", "content": "A report on coffee."}]}}
APPROVAL = {"approved": True, "sections": {"section2": {"approved": True}}}


def resume(answer):
    return {"assistant_id": "agent", "command": {"resume": answer}}


@pytest.fixture
def names(notebook):
    return notebook()


@pytest.fixture
def thread(names, http):
    return f"/threads/{http.post('/threads', json={}).json()['thread_id']}"


@pytest.fixture
def held(names):
    """Holds every search until `held.go` is set."""
    search = names["search"]

    def held(query):
        held.began.set()
        assert held.go.wait(60)
        return search(query)

    held.began, held.go = threading.Event(), threading.Event()
    names["search"] = held
    yield held
    held.go.set()


def test_bad_requests_are_refused_and_leave_the_thread_waiting(thread, http):
    before = http.post(f"{thread}/runs/wait", json=ASK).json()["__interrupt__"]
    long = {"messages": [{"type": "human", "content": "x" * MAX_INPUT}]}
    for body, status, words in [
        ([], 422, "object"),
        ({}, 422, "assistant_id"),
        (ASK | {"assistant_id": "other"}, 404, "other"),
        (ASK | {"input": {"messages": []}}, 422, "input.messages"),
        (ASK | {"input": {"messages": [{"type": "human", "content": " "}]}}, 422, "empty"),
        (ASK | {"input": {"messages": [{"type": "robot", "content": "hi"}]}}, 422, "robot"),
        (ASK | {"input": long}, 413, "100,000"),
        (ASK | {"interrupt_before": ["write_node"]}, 422, "interrupt_before"),
        (ASK | resume(APPROVAL), 422, "either"),
        (resume(None), 422, "either"),
        (resume("yes"), 422, "command.resume"),
        (resume({"approved": "false"}), 422, "approved"),
        (resume({"approved": True, "sections": ["section1"]}), 422, "sections"),
        (resume({"approved": True, "sections": {"section1": {"approved": "no"}}}), 422, "section1"),
    ]:
        response = http.post(f"{thread}/runs", json=body)
        assert (response.status_code, words in response.json()["error"]) == (status, True), body
    assert http.post(f"{thread}/runs", content=b'{"assistant_id": ').status_code == 422
    assert http.post(f"{thread}/runs", content=b" " * 6_000_000).status_code == 413
    assert http.post(f"/webhook/{HOST}", json={"op": "run"}).status_code == 422
    assert http.post("/threads", json={"thread_id": "x"}).status_code == 422
    assert http.get(f"{thread}/runs?limit=-1").status_code == 422
    for path in [
        "/threads/x/state",
        "/threads/x/runs",
        f"{thread}/runs/x",
        f"{thread}/runs/x/join",
        "/assistants/x",
    ]:
        assert http.get(path).status_code == 404
    assert http.get(f"{thread}/state").json()["interrupts"] == before
    assert len(http.get(f"{thread}/runs").json()) == 1
    by_id = http.post(f"{thread}/runs/wait", json=resume({before[0]["id"]: APPROVAL})).json()
    assert [section["id"] for section in by_id["sections"]] == ["section2"]


def test_a_thread_id_is_taken_once(http):
    body = {"thread_id": "00000000-0000-4000-8000-000000000001", "metadata": {"n": 1}}
    assert [http.post("/threads", json=body).status_code for _ in range(2)] == [200, 409]
    again = http.post("/threads", json=body | {"metadata": {}, "if_exists": "do_nothing"})
    assert again.json()["metadata"] == {"n": 1}
    assert "@research.graph" in http.post(f"/threads/{body['thread_id']}/runs", json=ASK).json()["error"]


def test_openapi_describes_the_routes(http):
    described = http.get("/openapi.json").json()
    body = described["paths"]["/threads/{thread_id}/runs/wait"]["post"]["requestBody"]
    name = body["content"]["application/json"]["schema"]["$ref"].rpartition("/")[2]
    assert "command" in described["components"]["schemas"][name]["properties"]


def test_a_busy_thread_rejects_and_its_run_outlives_the_request(thread, held, http):
    run = http.post(f"{thread}/runs", json=ASK).json()
    assert held.began.wait(60)
    assert http.post(f"{thread}/runs", json=ASK | {"multitask_strategy": "reject"}).status_code == 409
    assert http.post("/assistants/agent/restart").status_code == 409
    assert http.get(thread).json()["status"] == "busy"
    assert http.get(f"{thread}/runs/{run['run_id']}").json()["status"] == "running"
    held.go.set()
    assert http.get(f"{thread}/runs/{run['run_id']}/join").json()["proposal"]["sections"]


def test_a_client_that_hangs_up_loses_no_run(thread, held, http, kit):
    body = json.dumps(ASK)
    head = f"POST {thread}/runs/wait HTTP/1.1\r\nHost: 127.0.0.1\r\nAuthorization: Bearer {kit.token}\r\n"
    request = f"{head}Content-Length: {len(body)}\r\n\r\n{body}".encode()
    with socket.create_connection(("127.0.0.1", kit.port)) as cut_short:
        cut_short.sendall(request[:-10])
    with socket.create_connection(("127.0.0.1", kit.port)) as connection:
        connection.sendall(request)
        assert held.began.wait(60)
    [run] = http.get(f"{thread}/runs").json()
    held.go.set()
    assert http.get(f"{thread}/runs/{run['run_id']}/join").json()["__interrupt__"]


def test_racing_resumes_take_effect_once(thread, http):
    http.post(f"{thread}/runs/wait", json=ASK)
    with ThreadPoolExecutor(6) as pool:
        answers = list(pool.map(lambda _: http.post(f"{thread}/runs/wait", json=resume(APPROVAL)), range(6)))
    assert sorted(answer.status_code for answer in answers) == [200, *[409] * 5]


def test_threads_at_once_never_mix(names, http):
    def report(topic):
        thread = f"/threads/{http.post('/threads').json()['thread_id']}"
        http.post(
            f"{thread}/runs/wait", json=ASK | {"input": {"messages": [{"type": "human", "content": topic}]}}
        )
        return http.post(f"{thread}/runs/wait", json=resume(APPROVAL)).json()["sections"][0]["footer"]

    topics = {"coffee": "CUP", "bees": "BEE", "Hangul": "HAN", "solar panels": "SUN"}
    with ThreadPoolExecutor(8) as pool:
        footers = list(pool.map(report, [*topics] * 2))
    assert [footer.split()[1][:3] for footer in footers] == [*topics.values()] * 2


def test_a_failed_run_goes_on_from_its_checkpoint(names, http):
    thread = research.Thread(names["lab"])
    failed = thread.send("A report on coffee.", faults={"model": "http-500"})
    assert (failed.response["__error__"]["error"], failed.next) == ("InternalServerError", ["propose_node"])
    assert http.get(f"/threads/{thread.id}/runs").json()[0]["status"] == "error"
    again = thread.retry()
    assert [call.name for call in again.trace] == ["model"] and again.waiting_for()


def test_a_node_that_never_ends_is_stopped(names, thread, http, kit):
    exec("def search(query):\n    while True: pass", names)
    http.get(f"{thread}/state")
    kit.change(options=RequestOptions(timeout=1))
    assert http.post(f"{thread}/runs/wait", json=ASK).json()["__error__"]["error"] == "TimeoutError"
    assert http.get(f"{thread}/runs").json()[0]["status"] == "timeout"


class Asking(TypedDict):
    messages: list
    answer: object


def test_a_restart_builds_again_and_an_async_graph_resumes(names):
    built = []

    async def ask(state):
        await asyncio.sleep(0)
        return {"answer": interrupt("Sure?")}

    @research.graph(names["lab"])
    def build(checkpointer):
        built.append(checkpointer)
        return StateGraph(Asking).add_node(ask).add_edge(START, "ask").compile(checkpointer)

    thread = research.Thread(names["lab"])
    assert thread.send("Go").interrupts[0]["value"] == "Sure?"
    assert research.restart(names["lab"]).status == 200
    assert thread.resume(False).values["answer"] is False
    assert len(built) == 2 and built[0].conn is not built[1].conn


def test_a_redefined_node_takes_over_a_waiting_thread(names):
    thread = research.Thread(names["lab"])
    thread.send("A report on coffee.")
    exec("def write_node(state): return {'sections': [{'title': '<b>New</b>'}]}", names)
    turn = thread.resume(APPROVAL)
    assert "&lt;b&gt;New" in turn.html() and "<b>New" not in turn.html()


@pytest.mark.parametrize(
    ("finish", "words"),
    [(lambda builder: builder, "not a compiled graph"), (StateGraph.compile, "no checkpointer")],
)
def test_a_wrong_build_names_its_fix(names, finish, words):
    builder = StateGraph(Asking).add_node("a", lambda state: {}).add_edge(START, "a")
    research.graph(names["lab"])(lambda checkpointer: finish(builder))
    assert words in repr(research.Thread(names["lab"]).send("Go"))
    with pytest.raises(LabError, match=r"@research.graph\(lab\)"):
        research.graph(finish)


def test_a_wrong_node_name_is_explained(names, caplog):
    exec("def after_search(state): return 'propose'", names)
    assert research.Thread(names["lab"]).send("A report on coffee.").next == []
    assert 'After search_node, your code chose "propose"' in caplog.text


def test_checks_leave_the_notebooks_threads_alone_and_no_files_behind(names, kit, tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    thread = research.Thread(names["lab"])
    thread.send("A report on coffee.")
    assert names["lab"].check("revise").ok
    assert thread.state().waiting_for()
    assert len(list(tmp_path.iterdir())) == 2  # the notebook's, and the last case's
    kit.handlers.functions[HOST].close()
    assert not list(tmp_path.iterdir())


def test_a_run_cut_off_by_the_end_of_the_server_is_marked(tmp_path):
    Threads(tmp_path / "kept").save(Run(thread_id="t", status="running"))
    assert [run.status for run in Threads(tmp_path / "kept").runs("t")] == ["interrupted"]


def test_a_file_that_is_not_ours_is_named_and_left_alone(kit, http, tmp_path):
    kit.change(notebook=tmp_path / "lab06.ipynb")
    file = tmp_path / "lab06.threads.sqlite"
    file.write_bytes(b"not a database" * 20)
    assert str(file) in http.post("/threads").json()["error"]
    assert file.read_bytes() == b"not a database" * 20
    file.unlink()
    with closing(sqlite3.connect(file)) as newer:
        newer.execute("PRAGMA user_version = 2")
    assert "newer" in http.post("/threads").json()["error"]
