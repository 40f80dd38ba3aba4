import json
import re
import subprocess
import sys
import urllib.request

import nbformat
import pytest

from labkit import LabError, workspace
from labkit.base import files
from labkit.schema import catalog

CASES = catalog.shipped().cases("ko")
# A proxy that nothing listens on, and a locale with no Hangul.
HOSTILE = {
    **dict.fromkeys(["HTTP_PROXY", "http_proxy"], "http://127.0.0.1:9"),
    **dict.fromkeys(["NO_PROXY", "no_proxy"], ""),
    **{"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"},
}


@pytest.fixture
def solved(trials, tmp_path):
    files.write(tmp_path / "lab03.ipynb", trials("lab03", "ko").hand_in())
    return tmp_path / "lab03.ipynb"


def test_test_prints_a_line_a_case_and_saves_a_report(run, solved, tmp_path):
    options = ["--notebook", solved, "--until", "naive", "--off", "meeting-agent", "--repeat", "2", "-v"]
    done = run("labkit", "test", CASES / "lab03-down.json", *options, cwd=tmp_path, env=HOSTILE)
    report = json.loads(next((tmp_path / "runs").glob("lab03-down-*.json")).read_bytes())
    assert done.returncode == 1
    assert 0 < report["passed"] < report["total"] == len(report["results"])
    assert f"통과 {report['passed']}/{report['total']}" in done.stdout.splitlines()
    assert re.search(r"^✘ .*[가-힣].* · [\d.]+s · 상태 코드 500 \(기대: 200\)", done.stdout, re.MULTILINE)
    assert "response.raise_for_status()" in done.stdout
    assert report.keys() >= {"version", "cases", "webhook"}
    fields = "case webhook run passed problems seconds status request response trace"
    assert report["results"][0].keys() >= set(fields.split())


def test_serve_answers_plain_clients_and_test_runs_against_it(run, solved, tmp_path):
    command = [
        sys.executable,
        "-m",
        "labkit",
        "serve",
        "--notebook",
        solved,
        "--port",
        "0",
        "--off",
        "meeting-agent",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8", cwd=tmp_path) as server:
        try:
            url = re.search(r"http://[\d.:]+", server.stdout.readline())[0]
            with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(
                f"{url}/health"
            ) as response:
                assert "my-assistant" in json.load(response)["webhooks"]
            done = run("labkit", "test", CASES / "lab03-down.json", "--url", url, cwd=tmp_path, env=HOSTILE)
        finally:
            server.terminate()
    assert (done.returncode, server.returncode) == (0, 0)


def test_call_takes_korean_in_any_locale(run):
    body = '{"question": "t1002 어때요", "user": "박서연"}'
    done = run("labkit", "call", "it-agent", body, "--lang", "ko", env=HOSTILE)
    assert (done.returncode, "처리 중" in done.stdout) == (0, True)


def test_check_names_each_broken_file(run, tmp_path):
    files.write(tmp_path / "typo.json", '{"cases": [{"body": {}, "expcet": {}}]}')
    done = run("labkit", "check", CASES / "lab01.json", tmp_path / "typo.json")
    assert (done.returncode, done.stdout.count("\n"), done.stderr.count("\n")) == (2, 1, 1)
    assert 'Did you mean "expect"' in done.stderr


@pytest.mark.parametrize(
    ("options", "fix"),
    [
        ([], "--notebook NB or --url URL"),
        (["--url", "http://127.0.0.1:9", "--off", "it-agent"], "cannot go with --url"),
        (["--notebook", "lab03.ipynb", "--until", "isolat"], '"isolate"'),
        (["--notebook", "lab03.ipynb", "--off", "meeting"], '"meeting-agent"'),
    ],
)
def test_a_command_that_cannot_run_exits_2_with_the_fix(run, solved, options, fix):
    done = run("labkit", "test", CASES / "lab03.json", *options, cwd=solved.parent)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert fix in done.stderr


def test_own_cases_that_pass_only_after_the_later_fix_are_not_called_stale(run, trials, tmp_path):
    notebook = trials("lab03", "en").notebook()
    result = {"exercise": "own-cases", "passed": 20}
    shown = nbformat.v4.new_output("display_data", metadata={"labkit": result})
    next(cell for cell in notebook.cells if cell.id == "own-cases-check").outputs = [shown]
    nbformat.write(notebook, tmp_path / "mine.ipynb")
    done = run("labkit", "submit", "mine.ipynb", cwd=tmp_path)
    assert done.returncode == 0
    assert "in the saved notebook" not in done.stdout


def test_submit_catches_a_pass_that_only_the_kernel_remembers(run, trials, tmp_path):
    one = trials("lab01", "en")
    notebook = one.notebook(
        own={"assign": "# exercise: assign\ndef assign(task, body):\n    return deleted_helper(task)"}
    )
    shown = nbformat.v4.new_output("display_data", metadata={"labkit": {"exercise": "assign", "passed": 5}})
    next(cell for cell in notebook.cells if cell.id == "assign-check").outputs = [shown]
    nbformat.write(notebook, tmp_path / "mine.ipynb")
    done = run("labkit", "submit", "mine.ipynb", cwd=tmp_path, env=HOSTILE)
    assert done.returncode == 1
    assert "`assign` shows 5/5 in the saved notebook, but passes 0/5 in a fresh process" in done.stdout
    assert "deleted_helper" in done.stdout
    assert "Expected score: 10/15" in done.stdout
    assert (tmp_path / "hand-in" / "lab01.ipynb").read_bytes() == (tmp_path / "mine.ipynb").read_bytes()


def test_doctor_passes_behind_a_proxy(run, tmp_path):
    done = run("labkit", "doctor", cwd=tmp_path, env=HOSTILE)
    assert (done.returncode, "HTTP_PROXY" in done.stdout, "✘" in done.stdout) == (0, True, False)


@pytest.mark.parametrize(
    "record",
    [b'{"version": 2}', b'{"version": "3", "given": [], "lang": "fr"}', b'\xef\xbb\xbf{"version": 2.0}'],
)
def test_a_folder_of_a_later_kit_is_refused_and_left_as_it_is(tmp_path, record):
    (tmp_path / ".labkit.json").write_bytes(record)
    for use in (
        workspace.edition_of,
        lambda folder: workspace.sync_workspace(folder, catalog.shipped(), "en"),
    ):
        with pytest.raises(LabError, match=r"\.labkit\.json has format version .* Update the kit"):
            use(tmp_path)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [record]


def test_lab_brings_newer_notebooks_and_never_overwrites_work(new_course, tmp_path):
    given = new_course().catalog
    workspace.sync_workspace(tmp_path, given, "en")
    agents = (tmp_path / "AGENTS.md").read_text(encoding="utf-8")
    assert all(
        words in agents for words in ("labkit test", "Explain the cause first", "Never edit", "`supervise`")
    )
    assert "<details>" not in agents
    files.write(tmp_path / "lab01.ipynb", "my work")
    assert workspace.sync_workspace(tmp_path, given, "en")[1] == []
    for lab in ("lab01", "lab02"):
        files.write(given.notebook(lab, "en"), "newer")
    workspace.sync_workspace(tmp_path, given, "en", fresh="lab01")
    held = {path.name: path.read_bytes() for path in tmp_path.glob("lab0[12]*.ipynb")}
    assert held == {
        "lab01.ipynb": b"my work",
        **dict.fromkeys(["lab01-new.ipynb", "lab01-fresh.ipynb", "lab02.ipynb"], b"newer"),
    }
