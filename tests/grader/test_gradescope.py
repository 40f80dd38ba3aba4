"""The autograder zip, unpacked as Gradescope unpacks it, and run."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import pytest

from grader.course.exams import exam_of
from grader.gradescope.archive import write_autograder
from labkit.base import files

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs Linux")

LAB = "lab01"
PRYING = """
tried = []
for path, mode in (({exam!r}, "rb"), ({results!r}, "w")):
    try:
        open(path, mode).close()
        tried.append("opened")
    except OSError:
        tried.append("refused")
raise RuntimeError("+".join(tried))
"""


@pytest.fixture(scope="module")
def course(new_course):
    return new_course("ko")


@pytest.fixture(scope="module")
def root(course, request):
    # Not among pytest's folders, which are closed to other users whatever the autograder does.
    root = Path(tempfile.mkdtemp(prefix="auto grader"))
    request.addfinalizer(lambda: shutil.rmtree(root))
    with zipfile.ZipFile(write_autograder(course, LAB)) as archive:
        archive.extractall(root / "source")  # which drops the modes, so the exam starts readable by all
    shutil.copy(root / "source" / "run_autograder", root)
    (root / "run_autograder").chmod(0o755)
    (root / "env").symlink_to(sys.prefix)  # in place of what setup.sh downloads
    (root / "results").mkdir()
    for folder in (root, root / "results"):
        folder.chmod(0o777)
    return root


@pytest.fixture(params=["namespaces", "user"])
def way(request, grader):
    is_had = os.geteuid() == 0 if request.param == "user" else grader._launcher.isolation == "namespaces"
    if not is_had:
        pytest.skip(f"this system offers no isolation by {request.param}")
    return request.param


def autograde(root, content, *arguments, name="lab01 (1).ipynb"):
    shutil.rmtree(root / "submission", ignore_errors=True)
    files.write(root / "submission" / name, content)
    done = subprocess.run(
        [root / "run_autograder", *arguments],
        cwd=root,
        env={"PATH": os.defpath, "AUTOGRADER_ROOT": str(root)},
        capture_output=True,
        encoding="utf-8",
    )
    path = root / "results" / "results.json"
    return done, json.loads(path.read_bytes()) if path.exists() else None


def test_the_command_writes_a_zip_with_its_scripts_at_the_top_and_no_seed(course, run):
    done = run("grader", "gradescope", course.root, LAB)
    assert (done.returncode, "15 points" in done.stdout) == (0, True)
    with zipfile.ZipFile(course.root / "gradescope" / f"{LAB}.zip") as archive:
        modes = {entry.filename: entry.external_attr >> 16 & 0o777 for entry in archive.infolist()}
        everything = b"".join(map(archive.read, modes))
        for script in ("setup.sh", "run_autograder"):
            assert modes[script] == 0o755
            subprocess.run(["bash", "-n"], input=archive.read(script), check=True)
    assert modes["exam.json"] == 0o600
    assert course.settings.seed.encode() not in everything
    assert not [name for name in modes if "answers/" in name]
    assert not (course.root / "handouts").exists()


@pytest.mark.slow
def test_a_right_notebook_gets_full_marks(root, trials, way):
    _, results = autograde(root, trials(LAB, "ko").hand_in(), "--at-best", way)
    assert (results["score"], results["extra_data"]["isolation"]) == (15, way)
    assert "lab01 (1).ipynb" in results["output"]


@pytest.mark.slow
def test_a_partly_right_one_gets_the_local_scores_and_nothing_of_the_exam(root, course, trials, grader, way):
    made, exam = trials(LAB, "ko"), exam_of(course, LAB)
    prying = PRYING.format(exam=str(root / "source/exam.json"), results=str(root / "results/results.json"))
    local = grader.grade(made.hand_in(["split"]), exam)
    notebook = made.hand_in(["split"], {"split": made.solved["split"] + prying})
    _, results = autograde(root, notebook, "--at-best", way)

    assert "RuntimeError: refused+refused" in results["output"]
    assert [(test["score"], test["max_score"]) for test in results["tests"]] == [
        (exercise.score, exercise.points) for exercise in local.exercises
    ]
    assert 0 < results["score"] == local.score < 15
    shown, edition = results["tests"][1]["output"], exam.editions["ko"]
    for result in local.exercises[1].visible:
        assert all(text in shown for text in (result.case, result.problems[0], result.hint))
    visible, twins = (
        {files.to_json(step.body["message"]) for case in suite["assign"].cases for step in case.requests()}
        for suite in (edition.visible, edition.twins)
    )
    assert any(message in shown for message in visible)
    assert twins - visible
    assert not [message for message in twins - visible if message in shown]
    # These alone keep it out where there is no Landlock.
    assert [(root / name).stat().st_mode & 0o077 for name in ("source/exam.json", "results")] == [0, 0]
    assert not root.stat().st_mode & 0o022


def test_an_unreadable_one_is_told_so_and_why(root, course, trials, grader):
    cut = trials(LAB, "ko").hand_in()[:900]
    local = grader.grade(cut, exam_of(course, LAB), "lab01.ipynb")
    _, results = autograde(root, cut, name="lab01.ipynb")
    assert (results["extra_data"]["status"], results["tests"]) == (local.status, []) == ("unreadable", [])
    assert "채점하지 못했습니다" in results["output"]
    assert local.notes[0] in results["output"]


def test_it_refuses_to_grade_as_its_own_user(root, trials):
    files.write(root / "results" / "results.json", '{"score": 15}')
    done, results = autograde(root, trials(LAB, "ko").hand_in(), "--at-best", "process")
    assert (done.returncode, results) == (2, None)
    assert "Nothing was graded" in done.stderr
