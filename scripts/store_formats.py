"""Freeze what users store, as this version writes it, into tests/stored/NAME.zip. Run it when a format changes."""

import argparse
import os
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from grader.authoring.trials import Trials
from grader.course.folder import Course
from grader.course.refresh import read_source
from grader.gradebook.book import open_gradebook
from labkit.base import files
from labkit.runner.targets import served
from labkit.server.environment import Environment
from labkit.world.states import WorldStates

STORED = Path(__file__).parents[1] / "tests" / "stored"
ROSTER = "학번,이름\n001,김하나\n002,이두리\n003,박세나\n"
GRADEBOOK = "Student,ID,SIS User ID,Lab 1 (5)\nPoints Possible,,,20\n김하나,7,001,\n이두리,8,002,\n"
QUESTION = '{"question": "프린터가 먹통이에요.", "user": "박서연"}'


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
    run("grader", "export", "course", "--out", "grades.csv")

    run("labkit", "lab", "my-work", "--lang", "ko", "--no-start")
    solved = "course/submitted/001/lab01/lab01.ipynb"
    run("labkit", "test", "my-work/cases/lab01.json", "--notebook", solved, "--report", "report.json")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", help="such as formats-2")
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
