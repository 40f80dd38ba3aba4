"""A student's round and an instructor's, on this computer. Needs the network, and takes a while.

    python3 start.py python scripts/check_system.py student instructor

`student` unpacks every lab's zip, runs each lab solved in JupyterLab, and submits it. `instructor` goes from a
clone to a filled-in sheet, with names that Windows forbids and, on Windows, files that another program has open.
check_wine.py runs the same on Linux with Windows Python.
"""

import csv
import io
import json
import os
import subprocess
import sys
import time
import zipfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path

import httpx
from check_install import PYTHON, Command, Desk, answers, execute, main, require

from grader.authoring.trials import Trials
from grader.course.folder import Course

LAB = "lab01"
# As Excel opens a CSV: others may read it, but not change, move or delete it.
KEEP_OPEN = """\
import _winapi as api, sys
api.CreateFile(sys.argv[1], api.GENERIC_READ | api.GENERIC_WRITE, 1, 0, api.OPEN_EXISTING, 0, 0)
print("open", flush=True)
sys.stdin.read()
"""
# Each student's name on Moodle, and the folder that they must get.
FOLDERS = {
    "김하늘": "김하늘",
    "Con": "Con_",
    "Aux. Lee": "Aux_. Lee",
    'Pat "PJ" O\'Neil: <B>?': "Pat _PJ_ O'Neil_ _B__",
    "Sam Doe Jr.": "Sam Doe Jr",
}


class Computer:
    """The one that this script runs on."""

    windows = os.name == "nt"
    emulator: Command = ()
    python = PYTHON

    def __init__(self, desk: Desk) -> None:
        self.desk = desk

    def release_options(self, is_installing: bool) -> Command:
        """For `grader release`. `is_installing` if the lab brings new packages."""
        return ()

    def supply(self, clone: Path) -> None:
        """Let an instructor's clone find its packages."""

    def close(self) -> None:
        """End whatever still runs."""

    @property
    def double_click(self) -> Command:
        return (*self.emulator, "cmd", "/c", r".\start.bat") if self.windows else self.start

    @property
    def start(self) -> Command:
        return (*self.emulator, self.python, "start.py")

    def grader(self, *arguments: str, status: int = 0) -> str:
        return " ".join(self.desk.run(*self.start, "grader", *arguments, status=status).split())

    @contextmanager
    def keeping_open(self, path: str) -> Iterator[None]:
        with subprocess.Popen(
            [*self.emulator, self.python, "-c", KEEP_OPEN if self.windows else "print('open')", path],
            cwd=self.desk.folder,
            env=self.desk.env,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        ) as program:
            assert program.stdout and program.stdout.readline().strip() == b"open"
            yield


def check_student(computer: Computer) -> None:
    desk = computer.desk
    course, home = desk.folder / "course", desk.folder / "바탕 화면" / "orchestration-labs"
    desk.run(sys.executable, "-m", "grader", "init", course, "--lang", "ko", cwd=desk.clone)
    first, *later = Course.open(course).labs()

    def unpack(lab: str) -> None:
        options = computer.release_options(lab == first or (desk.clone / f"requirements/{lab}.txt").exists())
        desk.run(sys.executable, "-m", "grader", "release", course, lab, *options, cwd=desk.clone)
        (handout,) = course.glob(f"handouts/{lab}*.zip")
        with zipfile.ZipFile(handout) as archive:
            archive.extractall(home.parent)

    unpack(first)
    desk.folder = home
    with desk.jupyter(*computer.double_click) as client:
        require("JupyterLab" in client.get("/lab").text, "the first zip sets itself up, and opens JupyterLab")
        work_through(client, first, home)
        shut_down(client)
    for lab in later:
        unpack(lab)
    with desk.jupyter(*computer.double_click) as client:
        for lab in later:
            work_through(client, lab, home)
        shut_down(client)

    said = desk.run(*computer.double_click, "labkit", "submit", f"my-work/{LAB}.ipynb")
    require(f"{LAB}.ipynb" in said and "제출" in said, "labkit submit passes in a terminal, in Korean", said)
    desk.run(*computer.double_click, "labkit", "doctor")
    print("  ok: labkit doctor finds nothing wrong", flush=True)


def work_through(client: httpx.Client, lab: str, home: Path) -> None:
    """Solve the lab's exercises, run all its cells, and submit it."""
    name, trials = f"{lab}.ipynb", Trials.shipped(lab, "ko")
    notebook = client.get(f"/api/contents/{name}").raise_for_status().json()["content"]
    for cell in notebook["cells"]:
        cell["source"] = trials.solved.get(cell["id"], cell["source"])
    client.put(f"/api/contents/{name}", json={"type": "notebook", "content": notebook}).raise_for_status()
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code" and cell["source"].strip() != "lab.submit()":
            execute(client, name, cell["source"])
    print(f"  ok: {lab} runs to its end", flush=True)
    if trials.manifest.exercises:
        said = execute(client, name, "result = lab.submit(); print(result, 'full marks:', result.ok)")
        handed_in = (home / "my-work" / "hand-in" / name).is_file()
        require("full marks: True" in said and handed_in, "  and submits with full marks", said[-4000:])
    for session in client.get("/api/sessions").json():
        client.delete(f"/api/sessions/{session['id']}").raise_for_status()


def shut_down(client: httpx.Client) -> None:
    client.post("/api/shutdown").raise_for_status()
    deadline = time.monotonic() + 120
    while answers(client) and time.monotonic() < deadline:
        time.sleep(0.5)
    require(not answers(client), "JupyterLab shuts down")


def zipped(entries: Mapping[str, bytes]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in entries.items():
            archive.writestr(name, data)
    return content.getvalue()


def download(uploads: Mapping[str, tuple[str, bytes]]) -> bytes:
    """As Moodle makes it, from each student's file."""
    numbers = {name: number for number, name in enumerate(FOLDERS, 1)}
    return zipped(
        {
            f"{name}_{numbers[name]}_assignsubmission_file/{file}": data
            for name, (file, data) in uploads.items()
        }
    )


def column(path: Path, key: str, value: str, encoding: str = "utf-8-sig") -> dict[str, str]:
    return {row[key]: row[value] for row in csv.DictReader(io.StringIO(path.read_text(encoding)))}


def check_instructor(computer: Computer) -> None:
    desk, grader = computer.desk, computer.grader
    computer.supply(desk.clone)
    desk.folder, course = desk.clone, desk.clone / "우리 수업"
    grader("init", course.name, "--lang", "ko")
    grader("release", course.name, LAB)
    with zipfile.ZipFile(course / f"handouts/{LAB}.zip") as archive:
        names = archive.namelist()
    require("orchestration-labs/labkit/lab.py" in names, "a clone sets itself up, and releases a lab", names)
    grader("due", course.name, LAB, "2099-03-02 23:59", "--timezone", "Asia/Seoul")

    collect_and_grade(computer, course)
    give_back(computer, course)
    if computer.windows:
        check_open_files(computer, course)
    grader("release", course.name, LAB, "--answers")
    require((course / f"handouts/{LAB}-answers.html").is_file(), "the answers are run, and released")


def collect_and_grade(computer: Computer, course: Path) -> None:
    grader, trials = computer.grader, Trials.shipped(LAB, "ko")
    right = trials.hand_in()
    uses_data = trials.hand_in(own={"split": f"open('data.csv').close()\n{trials.solved['split']}"})
    hangs = trials.hand_in(own={"assign": "# exercise: assign\nwhile True:\n    print('again')"})
    project = {f"{LAB}.ipynb": uses_data, "data.csv": b"a,b", "nul.txt": b"", "why?.txt": b""}
    uploads = [
        (f"{LAB}.ipynb", right),
        ("con.ipynb", right),
        ("my work.zip", zipped(project)),
        ("lab 1: final?.ipynb", hangs),
        (f"{LAB}.ipynb", trials.hand_in(solved=())),
    ]
    (course.parent / "download.zip").write_bytes(download(dict(zip(FOLDERS, uploads, strict=True))))
    grader("collect", course.name, LAB, "download.zip")
    found = {path.parts[-3] for path in course.glob(f"submitted/*/{LAB}/{LAB}.ipynb")}
    require(found == set(FOLDERS.values()), "names that Windows forbids get folders that it allows", found)
    kept = {path.name for path in course.glob(f"submitted/Aux*/{LAB}/*")}
    require(kept == {f"{LAB}.ipynb", "data.csv"}, "of a project, files with such names are left out", kept)

    if computer.windows:
        said = grader("grade", course.name, LAB, status=2)
        require("--isolation auto" in said, "with no sandbox, grade refuses and names the option", said)
    grader("grade", course.name, LAB, "--isolation", "auto", "--json", "marks.json")
    rows = json.loads((course.parent / "marks.json").read_bytes())["students"]
    scores = {row["id"]: row["score"] for row in rows}
    expected = dict(zip(FOLDERS.values(), (15, 15, 15, 10, 0), strict=True))
    require(scores == expected, "each gets the right score, and an endless loop costs one exercise", scores)


def give_back(computer: Computer, course: Path) -> None:
    grader = computer.grader
    mark = "import sys, pathlib, grader.demo as d; d.mark_written_answers(d.Course.open(pathlib.Path(sys.argv[1])), 4)"
    computer.desk.run(*computer.emulator, venv_python(computer), "-c", mark, course.name)
    grader("report", course.name, LAB)
    require("김하늘" in (course / f"reports/{LAB}.html").read_text("utf-8"), "the report is written")
    grader("feedback", course.name, LAB, "--to", "moodle")
    with zipfile.ZipFile(course / f"exports/{LAB}-feedback-moodle.zip") as archive:
        require(len(archive.namelist()) == len(FOLDERS), "each has a page of feedback", archive.namelist())

    with (course.parent / "성적.csv").open("w", encoding="cp949", newline="") as file:
        heading = [
            "Identifier",
            "Full name",
            "Status",
            "Grade",
            "Maximum Grade",
            "Last modified (submission)",
        ]
        rows = ([f"Participant {n}", name, "", "", "20.00", "-"] for n, name in enumerate(FOLDERS, 1))
        csv.writer(file).writerows([heading, *rows])
    with computer.keeping_open("성적.csv"):
        grader("export", course.name, "--to", "moodle", "--sheet", "성적.csv")
    grades = column(course / "exports/moodle-성적.csv", "Full name", "Grade", "cp949")
    require(
        [float(grades[name]) for name in FOLDERS] == [19, 19, 19, 14, 0],
        "a sheet in cp949 is filled in while it is open",
        grades,
    )


def venv_python(computer: Computer) -> Path:
    return computer.desk.clone / ".venv" / ("Scripts/python.exe" if computer.windows else "bin/python")


def check_open_files(computer: Computer, course: Path) -> None:
    def refused_while_open(path: Path, *command: str) -> None:
        before = path.read_bytes()
        with computer.keeping_open(str(path.relative_to(course.parent))):
            said = computer.grader(*command, status=2)
        is_clear = path.name in said and "close" in said.lower() and "Traceback" not in said
        require(is_clear, f"{command[0]} says to close {path.name}", said)
        require(path.read_bytes() == before and not any(course.rglob(".*.tmp")), "  and leaves it whole")
        computer.grader(*command)

    computer.grader("export", course.name)
    refused_while_open(course / "exports/grades.csv", "export", course.name)
    students = column(course / "exports/grades.csv", "student", "score")
    require(students.keys() == set(FOLDERS.values()), "  and works once it is closed", students)

    data, newer = course / f"submitted/Aux_. Lee/{LAB}/data.csv", Trials.shipped(LAB, "ko").hand_in()
    (course.parent / "later.zip").write_bytes(download({"Aux. Lee": (f"{LAB}.ipynb", newer)}))
    refused_while_open(data, "collect", course.name, LAB, "later.zip")
    held = {path.name: path.read_bytes() for path in data.parent.iterdir()}
    require(held == {f"{LAB}.ipynb": newer}, "  and works once it is closed", held.keys())


def rounds(kind: type[Computer]) -> dict[str, Callable[[Desk], None]]:
    def on_one(check: Callable[[Computer], None]) -> Callable[[Desk], None]:
        def run(desk: Desk) -> None:
            with closing(kind(desk)) as computer:
                check(computer)

        return run

    return {"student": on_one(check_student), "instructor": on_one(check_instructor)}


if __name__ == "__main__":
    sys.exit(main(rounds(Computer), __doc__))
