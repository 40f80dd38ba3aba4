"""Freeze what users store, as this version writes it, into tests/stored/NAME.zip. Run it when a format changes."""

import argparse
import os
import re
import runpy
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path

import httpx

from grader.authoring.trials import Trials
from grader.course.folder import Course
from grader.course.refresh import read_source
from grader.gradebook.book import open_gradebook
from labkit.base import files
from labkit.runner.targets import served
from labkit.schema.classroom import TOKEN
from labkit.server.environment import Environment
from labkit.server.listener import Listener, bind
from labkit.world.states import WorldStates

ROOT = Path(__file__).parents[1]
STORED = ROOT / "tests" / "stored"
ROSTER = "학번,이름\n001,김하나\n002,이두리\n003,박세나\n"
GRADEBOOK = "Student,ID,SIS User ID,Lab 1 (5)\nPoints Possible,,,20\n김하나,7,001,\n이두리,8,002,\n"
QUESTION = '{"question": "프린터가 먹통이에요.", "user": "박서연"}'
CHECK = {"lab": "lab01", "exercise": "split", "passed": 7, "total": 10, "ok": False}


@contextmanager
def serving(folder: Path, command: list[str], settings: Mapping[str, str]) -> Iterator[httpx.Client]:
    """A client for the first address that the command prints."""
    with subprocess.Popen(
        [sys.executable, "-u", "-m", *command, "--port", "0"],
        cwd=folder,
        env={**os.environ, **settings},
        stdout=subprocess.PIPE,
        encoding="utf-8",
    ) as server:
        try:
            url = next(found[0] for line in server.stdout if (found := re.search(r"http://[\d.]+:\d+", line)))
            with httpx.Client(base_url=url, timeout=120, trust_env=False) as client:
                yield client
        finally:
            server.terminate()
            server.communicate()


def hold_a_class(folder: Path, live: Mapping[str, str]) -> None:
    """The first student calls the model, and reports a check."""
    token = TOKEN.findall(files.read_text(folder / "course/exports/tokens.csv"))[0]
    with serving(folder, ["grader", "serve", "course"], live) as client:
        client.headers["authorization"] = f"Bearer {token}"
        client.post("/v1/responses", json={"model": "any", "input": "안녕하세요"}).raise_for_status()
        client.post("/class/checks", json=CHECK | {"errors": ["KeyError"]}).raise_for_status()


def leave_a_thread_waiting(folder: Path, solved: bytes) -> None:
    files.write(folder / "my-work/lab06.ipynb", solved)
    with serving(folder / "my-work", ["labkit", "serve", "--notebook", "lab06.ipynb"], {}) as client:
        thread = client.post("/threads", json={}).raise_for_status().json()["thread_id"]
        asked = {"assistant_id": "agent", "input": {"messages": [["user", "커피에 대한 보고서"]]}}
        client.post(f"/threads/{thread}/runs/wait", json=asked).raise_for_status()


def fill(folder: Path) -> None:
    def run(*command: str, **settings: str) -> None:
        done = subprocess.run([sys.executable, "-m", *command], cwd=folder, env=os.environ | settings)
        if done.returncode > 1:  # 1 only says that a case failed, or that a student is missing
            sys.exit(f"{' '.join(command)} failed")

    run("grader", "init", "course", "--lang", "ko")
    run("grader", "new", "course", "writer")
    files.write(folder / "roster.csv", ROSTER)
    run("grader", "roster", "course", "roster.csv")
    run("grader", "tokens", "course")
    run("grader", "tokens", "course", "--replace", "003")
    course = Course.open(folder / "course")
    for lab in course.labs():
        trials = Trials(course.answers, lab, course.lang, read_source(course, lab))
        if exercises := [exercise.id for exercise in trials.manifest.exercises]:
            with tempfile.TemporaryDirectory() as download:
                files.write(Path(download, "001.ipynb"), trials.hand_in())
                if lab == "lab01":
                    files.write(Path(download, "second.ipynb"), trials.hand_in(exercises[:1]))
                owner = ["--owner", "second.ipynb=002"] if lab == "lab01" else []
                run("grader", "collect", "course", lab, download, *owner)
            run("grader", "grade", "course", lab)
    run("grader", "penalty", "course", "--per-day", "10%", "--grace", "15m", "--cap", "50%")
    run("grader", "penalty", "course", "--lab", "lab02", "--per-day", "1")
    run("grader", "due", "course", "lab01", "2027-03-02 23:59", "--timezone", "Asia/Seoul")
    run("grader", "extend", "course", "lab01", "002", "--days", "1")
    run("grader", "extend", "course", "lab01", "003", "--days", "2")
    run("grader", "received", "course", "lab01", "002", "2027-03-05 18:00")
    run("grader", "grade", "course", "lab01")
    with bind() as sock:
        port = sock.getsockname()[1]
    os.environ["KIT_URL"] = f"http://127.0.0.1:{port}"
    program = runpy.run_path(str(ROOT / "answers/servers/fastapi/helpdesk.py"))["app"]
    with closing(Listener(program)) as listener:
        at = ["--url", f"http://127.0.0.1:{listener.port}", "--port", str(port)]
        run("grader", "grade", "course", "lab02", "--student", "003", *at)
    with open_gradebook(course) as gradebook:
        gradebook.find_grade("analysis", "lab01", "lab01", "001").manual_score = 4
        gradebook.find_comment("analysis", "lab01", "lab01", "001").manual_comment = "근거를 하나 더 쓰세요."
        gradebook.db.commit()
    files.write(folder / "canvas.csv", GRADEBOOK)
    run("grader", "export", "course", "--lab", "lab01", "--to", "canvas", "--sheet", "canvas.csv")
    # The stand-in plays the live server, so that no key is needed.
    with served(Environment(WorldStates("ko"))) as target:
        live = {
            "LABKIT_MODEL": "stand-in",
            "OPENAI_BASE_URL": f"{target.server.url}/v1",
            "OPENAI_API_KEY": target.token,
        }
        run("grader", "grade", "course", "lab01", "--live", "--jobs", "1", **live)
        run("labkit", "call", "it-agent", QUESTION, "--lang", "ko", "--record", "recording.jsonl", **live)
        hold_a_class(folder, live)
    run("grader", "export", "course", "--out", "grades.csv")

    run("labkit", "lab", "my-work", "--lang", "ko", "--no-start")
    solved = "course/submitted/001/lab01/lab01.ipynb"
    run("labkit", "test", "my-work/cases/lab01.json", "--notebook", solved, "--report", "report.json")
    leave_a_thread_waiting(folder, (course.root / "submitted/001/lab06/lab06.ipynb").read_bytes())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", help="such as formats-4")
    path = STORED / f"{parser.parse_args().name}.zip"
    if path.exists():
        sys.exit(
            f"{path} is what users of an earlier version have, so it stays as it is. Choose another name."
        )
    with tempfile.TemporaryDirectory() as folder:
        fill(root := Path(folder))
        STORED.mkdir(exist_ok=True)
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=9) as archive:
            for file in sorted(one for one in root.rglob("*") if one.is_file()):
                archive.write(file, file.relative_to(root))
