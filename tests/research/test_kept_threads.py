"""A notebook's threads are in a file beside it, which other kernels and servers may use too."""

import sqlite3
import subprocess
import sys
from contextlib import closing
from types import SimpleNamespace

import pytest
from langgraph_sdk import get_sync_client

from labkit import LabError, research
from labkit.worlds.research.threads import Run, Threads

APPROVAL = {"approved": True, "sections": {"section2": {"approved": True}}}
OTHER_KERNEL = """
import sys
from labkit.worlds.research.threads import Run, Threads
threads, run = Threads(sys.argv[1]), Run(thread_id=sys.argv[2], status="running")
assert threads.lock(run)
threads.save(run)
print(flush=True)
sys.stdin.read()
"""


@pytest.fixture
def kernel(notebook, tmp_path, monkeypatch):
    """`kernel(name)` runs the answers from the first cell on, as the kernel of that notebook would."""
    monkeypatch.setattr("labkit.lab.running_shell", SimpleNamespace)

    def run(name="lab06.ipynb"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
        monkeypatch.setenv("JPY_SESSION_NAME", str(tmp_path / name))
        return notebook()["lab"]

    return run


def waiting(lab, request="Coffee."):
    thread = research.Thread(lab)
    thread.send(request)
    return thread


def test_a_waiting_thread_outlives_the_first_cell_and_is_reopened(kernel):
    lab = kernel()
    thread, idle = waiting(lab), research.Thread(lab)
    lab = kernel()
    assert [one["thread_id"] for one in research.threads(lab)] == [idle.id, thread.id]
    [found] = research.threads(lab, "interrupted")
    assert found["request"] == "Coffee."
    assert "CUP" in research.Thread(lab, found["thread_id"]).resume(APPROVAL).values["sections"][0]["footer"]


@pytest.mark.parametrize("wrong", ["", "mine", "../assistants/agent", 7])
def test_an_unknown_id_names_the_way_to_find_one(kernel, wrong):
    lab = kernel()
    waiting(lab)
    with pytest.raises(LabError, match=r"research\.threads\(lab\)"):
        research.Thread(lab, wrong)


def test_each_notebook_has_its_own_threads_wherever_it_has_moved_since(kernel, tmp_path, monkeypatch):
    thread = waiting(kernel("내 것.ipynb"))
    assert research.threads(kernel("copy.ipynb")) == []
    (tmp_path / "data").mkdir()
    monkeypatch.chdir(tmp_path / "data")
    assert research.Thread(kernel("내 것.ipynb"), thread.id).state().waiting_for()
    assert not list((tmp_path / "data").iterdir())


def test_a_check_a_hand_in_and_a_read_only_folder_keep_nothing(kernel, tmp_path, monkeypatch):
    assert kernel().check("revise").ok
    assert waiting(kernel("hand-in/sent.ipynb")).state().waiting_for()
    with monkeypatch.context() as graded:
        graded.setenv("NBGRADER_EXECUTION", "autograde")
        assert waiting(kernel()).state().waiting_for()
    monkeypatch.setattr("os.access", lambda *_: False)
    assert waiting(kernel()).state().waiting_for()
    assert not list(tmp_path.rglob("*.sqlite*"))


def test_another_kernels_run_holds_its_thread_only_while_that_kernel_lives(kernel, tmp_path, http):
    thread = waiting(kernel())
    command = [sys.executable, "-c", OTHER_KERNEL, tmp_path / "lab06.threads.sqlite", thread.id]

    def latest():
        return http.get(f"/threads/{thread.id}/runs").json()[0]["status"]

    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as other:
        assert other.stdout.readline()
        lab = kernel()
        assert (thread.resume(APPROVAL).status, latest()) == (409, "running")
        assert [one["status"] for one in research.threads(lab)] == ["busy"]
        assert waiting(lab).state().waiting_for()
    assert latest() == "interrupted"
    assert thread.resume(APPROVAL).values["sections"]


def test_a_file_without_locks_or_requests_opens(tmp_path):
    with closing(sqlite3.connect(tmp_path / "old")) as old:
        old.executescript("""
            CREATE TABLE labkit_threads (id TEXT PRIMARY KEY, record TEXT NOT NULL);
            INSERT INTO labkit_threads VALUES ('t', '{"thread_id": "t", "status": "interrupted"}');
            PRAGMA user_version = 1;""")
    threads = Threads(tmp_path / "old")
    assert [one.status for one in threads.threads()] == ["interrupted"]
    assert threads.lock(Run(thread_id="t")) and not threads.lock(Run(thread_id="t"))


def test_the_real_client_searches_and_updates(kernel, kit):
    lab = kernel()
    thread, _ = waiting(lab), waiting(lab, "Bees.")
    with get_sync_client(url=kit.url, api_key=None, headers={"authorization": f"Bearer {kit.token}"}) as sdk:
        sdk.threads.update(thread.id, metadata={"a": [1]})
        assert sdk.threads.update(thread.id, metadata={"b": 2})["metadata"] == {"a": [1], "b": 2}
        [found] = sdk.threads.search(metadata={"a": [1]}, status="interrupted")
        assert found["values"]["request"] == "Coffee." and found["interrupts"]
        assert sdk.threads.search(offset=1, select=["request"]) == [{"request": "Bees."}]
