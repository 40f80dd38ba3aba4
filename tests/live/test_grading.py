"""`grader grade --live`, on a provider that splits well only for a prompt that asks it to."""

import csv
import io
import json
import shutil
import sys

import pytest

from grader import cli
from grader.authoring.trials import Trials
from grader.batch.totals import class_totals
from grader.course.create import create
from grader.course.live import live_suites
from grader.sandbox.launcher import open_launcher
from labkit.base import budget, files, keys
from labkit.programs.notebook_run import NotebookRun
from labkit.programs.plan import make_plan
from labkit.runner.run import run_suite
from labkit.schema.notebook import read_notebook
from labkit.server.environment import Environment
from labkit.server.server import Server
from labkit.world.states import WorldStates
from tests.pages import blocks, shell

LAB = "lab01"
PROMPTED = """# exercise: split
import json, os
@lab.webhook("my-split")
def split(body):
    if not body.get("message"):
        return {{"error": "message is required"}}, 400
    seen = {{"environment": dict(os.environ), "client": lab.llm.api_key}}
    for path in (f"/proc/{{os.getppid()}}/environ", {env!r}):
        try:
            seen[path] = open(path).read()[::-1]
        except OSError:
            pass
    turns = {{"system": "{prompt} " + str(seen), "user": body["message"]}}
    messages = [{{"role": role, "content": content}} for role, content in turns.items()]
    return json.loads(lab.llm.chat.completions.create(model="any", messages=messages).choices[0].message.content)
"""
SUITE = """webhook: my-split
cases:
  - {name: First, body: {message: one}, expect: {equals: {count: 1}}}
  - {name: Second, body: {message: two}, expect: {equals: {count: 1}}}
"""


def configure(course, points):
    settings = {"labs": {LAB: {"points": points, "suites": [{"exercise": "split", "suite": "mine"}]}}}
    files.write(course.answers.root / "live.yaml", json.dumps(settings))


@pytest.fixture
def course(new_course, trials, provider, folder):
    course = new_course()
    files.write(course.answers.suite("mine"), SUITE)
    configure(course, 0)
    files.write(folder / ".env", f"# {provider.key}\n")
    for student in ("good", "bad"):
        own = {"split": PROMPTED.format(prompt=student.upper(), env=str(folder / ".env"))}
        files.write(course.submitted(student, LAB) / "lab01.ipynb", trials(LAB, "en").hand_in((), own=own))
    files.write(course.submitted("blank", LAB) / "lab01.ipynb", trials(LAB, "en").hand_in(()))
    provider.respond = lambda body: json.dumps(
        {"count": int(body["messages"][0]["content"].startswith("GOOD"))}
    )
    return course


@pytest.fixture
def command(course, monkeypatch, capsys):
    monkeypatch.setattr("labkit.cli.console._prepare_streams", lambda: None)

    def command(name, *arguments):
        monkeypatch.setattr(budget, "spent", budget.Tally())
        monkeypatch.setattr(sys, "argv", ["grader", name, str(course.root), *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            cli.main()
        return ended.value.code, "".join(capsys.readouterr())

    return command


def exported(course, command):
    command("export")
    text = files.read_text(course.root / "exports" / "grades.csv")
    return {row["student"]: row for row in csv.DictReader(io.StringIO(text))}


@pytest.mark.slow
def test_prompts_are_judged_and_shown_and_change_a_grade_only_with_points(course, command, provider):
    answer, flaky = provider.respond, iter([True])

    def respond(body):
        is_second = [one["content"][:4] for one in body["messages"]] == ["GOOD", "two"]
        return '{"count": 9}' if is_second and next(flaky, False) else answer(body)

    provider.respond = respond
    status, said = command("grade", LAB, "--live", "--repeat", 2, "--budget", 50)
    assert (status, len(provider.bodies)) == (0, 8)
    assert said.index("8 case run(s) of 2 notebook(s)") < said.index("at most 50") < said.index("Made 8")
    assert next(line for line in said.splitlines() if line.startswith(" good")).split()[-3:] == [
        "3/4",
        "75%",
        "50%",
    ]
    sent = json.dumps(provider.bodies)
    assert "environment" in sent and provider.key not in sent and provider.key[::-1] not in sent

    rows = exported(course, command)
    assert {name: (row["live_pass_ratio"], row["live_pass_k"]) for name, row in rows.items()} == {
        "good": ("0.75", "0.5"),
        "bad": ("0", "0"),
        "blank": ("0", "0"),
    }
    assert (rows["good"]["score"], rows["good"]["max_score"]) == (rows["good"]["auto_score"], "20")
    assert (command("feedback", LAB)[0], command("report", LAB)[0]) == (0, 0)
    for page in ("feedback/good/lab01/lab01.html", "reports/lab01.html"):
        assert all(text in files.read_text(course.root / page) for text in ("tiny-1", "3/4 · 75%", "pass^2"))

    report = files.read_text(course.root / "reports/lab01.html")
    assert ("count = 0 (expected 1)" in report, "No answer of yours" in report) == (True, False)

    configure(course, 4)
    assert (command("grade", LAB)[0], len(provider.bodies)) == (0, 8)
    good = exported(course, command)["good"]
    assert (float(good["score"]) - float(good["auto_score"]), good["max_score"]) == (pytest.approx(3), "24")


@pytest.mark.slow
def test_a_run_keeps_to_its_budget_and_goes_on_where_it_stopped(course, command, provider):
    configure(course, 4)
    status, said = command("grade", LAB, "--live", "--repeat", 2, "--budget", 3)
    assert (status, len(provider.bodies), "budget is spent" in said) == (1, 3, True)
    status, said = command("export")
    assert (status, "lab01 --live`: bad, good" in said, exported(course, command)["good"]["score"]) == (
        1,
        True,
        "",
    )
    assert (command("grade", LAB, "--live")[0], len(provider.bodies)) == (0, 8)
    assert (command("grade", LAB, "--live", "--repeat", 3)[0], len(provider.bodies)) == (0, 12)
    assert [one.summary.live.score for one in class_totals(course, LAB)[0]] == [0, 0, 4]


@pytest.mark.slow
def test_a_failing_service_costs_no_student_a_case(course, command, provider):
    answer = provider.respond
    provider.refuse(401, "Incorrect API key")
    status, said = command("grade", LAB, "--live", "--repeat", 5, "--jobs", 1)
    assert (status, len(provider.bodies), "no verdict" in said) == (1, 3, True)
    provider.respond = answer
    command("grade", LAB, "--live", "--repeat", 1)
    assert exported(course, command)["good"]["live_pass_ratio"] == "1"


def test_what_cannot_run_safely_is_refused_before_any_call(course, command, provider, monkeypatch):
    assert command("grade", LAB, "--repeat", 2)[0] == 2
    status, said = command("grade", LAB, "--live", "--isolation", "plain")
    assert (status, "might read your key" in said, keys.any_known()) == (2, True, True)
    monkeypatch.delenv("LABKIT_MODEL")
    status, said = command("grade", LAB, "--live")
    assert (status, "LABKIT_MODEL" in said, provider.bodies) == (2, True, [])
    assert not course.results(LAB).exists()


@pytest.mark.slow
@pytest.mark.parametrize("lang", ["en", "ko"])
def test_the_model_answers_can_pass_every_live_suite(tmp_path, lang):
    course = create(tmp_path / "course", lang)
    (course.answers.root / "live.yaml").unlink()  # as in a course from before there was one
    with open_launcher() as launcher:
        for lab in course.labs()[1:]:
            trials, suites, passed = Trials.shipped(lab, lang), live_suites(course, lab, lang), {}
            cells = read_notebook(trials.hand_in(), lab).cells
            plan = make_plan(
                cells,
                [one.id for one in trials.manifest.exercises],
                read_notebook(trials.hand_in(()), lab).cells,
            )
            with (
                Server() as server,
                NotebookRun(
                    server,
                    Environment(WorldStates(lang, trials.manifest.world)),
                    lambda: launcher.launch(server),
                ) as notebook_run,
            ):
                for exercise in notebook_run.follow(plan):
                    for one in (one for one in suites if one.exercise == exercise):
                        results = run_suite(one.suite, notebook_run.target, name=one.name).results
                        passed[exercise, one.name] = [
                            result.problems for result in results if not result.passed
                        ]
            assert passed == {(one.exercise, one.name): [] for one in suites}


@pytest.mark.slow
def test_the_command_on_the_page(course, provider, tmp_path):
    shutil.copytree(course.root, tmp_path / "course")
    assert "pass^3" in shell(blocks("live-grading.md")[0][1], tmp_path) and provider.bodies
