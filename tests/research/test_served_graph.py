"""The real langgraph-sdk against `labkit serve`, with the process stopped between interrupt and resume."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager

import pytest
from langgraph_sdk import get_sync_client

pytestmark = pytest.mark.slow

ASSISTANT = "fe096781-5601-53d2-b2f6-0d3403f7e9ca"
REQUEST = "I need a brief report on AI coding assistants: market trends, vendors and risks."


@contextmanager
def serving(notebook, scratch):
    command = [sys.executable, "-u", "-m", "labkit", "serve", "--notebook", notebook, "--port", "0"]
    env = os.environ | {"TMPDIR": str(scratch)}
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8", env=env) as process:
        try:
            url = next(found[0] for line in process.stdout if (found := re.search(r"http://[\d.:]+\d", line)))
            with get_sync_client(url=url, api_key=None) as client:
                yield client
        finally:
            process.terminate()


def said(text):
    return {"messages": [{"type": "human", "content": text}]}


def titles(proposal):
    return [section["title"] for section in proposal["sections"].values()]


def test_the_four_scenarios_across_a_real_restart(trials, tmp_path):
    notebook, scratch = tmp_path / "내 lab06.ipynb", tmp_path / "scratch"
    notebook.write_bytes(trials("lab06", "en").hand_in())
    scratch.mkdir()

    def run(**asked):
        made = client.runs.create(
            thread, ASSISTANT, stream_mode=["values"], multitask_strategy="reject", **asked
        )
        assert (made["status"], made["thread_id"]) == ("pending", thread)
        values = client.runs.join(thread, made["run_id"])
        [latest] = client.runs.list(thread, limit=1)
        assert (latest["run_id"], latest["status"]) == (made["run_id"], "success")
        state = client.threads.get_state(thread)
        assert state["values"]["sections"] == values["sections"]
        return state

    def waiting(state):
        values, proposal = state["values"], state["interrupts"][0]["value"]
        assert state["next"] == ["process_feedback_node"]
        assert (values["proposal"], values["outline"], values["sections"]) == (proposal, {}, [])
        assert not any(part["approved"] for part in [proposal, *proposal["sections"].values()])
        assert values["messages"][-1]["type"] == "ai" and "review" in values["messages"][-1]["content"]
        return proposal

    with serving(notebook, scratch) as client:
        assert client.assistants.get(ASSISTANT)["graph_id"] == "agent"
        thread = client.threads.create(metadata={"purpose": "test"})["thread_id"]
        proposal = waiting(run(input=said(REQUEST)))
        assert titles(proposal) == ["Introduction", "Market trends", "Vendors", "Risks"]
        revised = waiting(
            run(command={"resume": proposal | {"remarks": "Add a pricing section and drop vendors."}})
        )
        assert titles(revised) == ["Introduction", "Market trends", "Risks", "Pricing"]

    with serving(notebook, scratch) as client:
        found = client.threads.get(thread)
        assert (found["status"], found["metadata"]) == ("interrupted", {"purpose": "test"})
        assert [one["status"] for one in client.runs.list(thread)] == ["success", "success"]
        assert waiting(client.threads.get_state(thread)) == revised
        for key in ("section1", "section4"):
            revised["sections"][key]["approved"] = True
        state = run(command={"resume": revised | {"approved": True}})
        opening, pricing = state["values"]["sections"]
        assert (state["next"], list(state["values"]["outline"])) == ([], ["section1", "section4"])
        assert (opening["idx"], opening["title"], pricing["idx"]) == (0, "Introduction", 1)
        assert "monthly price" in pricing["content"] and "AI-4" in pricing["footer"]
        assert "next" in state["values"]["messages"][-1]["content"]

        change = said("Update the Introduction to include a line on who signs off generated code.")
        edited, kept = client.runs.wait(thread, "agent", input=change)["sections"]
        assert kept == pricing
        assert edited["content"].startswith(opening["content"]) and "signs off" in edited["content"]
        assert client.threads.get(thread)["status"] == "idle"

    assert (tmp_path / "내 lab06.threads.sqlite").is_file()
    assert not list(scratch.iterdir())
