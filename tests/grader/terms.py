"""A course, with the instructor's commands and the platforms' files at hand."""

import csv
import io
import re
import zipfile
from concurrent.futures import Future
from contextlib import contextmanager
from datetime import datetime, timedelta

from typer.testing import CliRunner

from grader.batch import run, workers
from grader.batch.worker import Graded
from grader.cli import app
from grader.gradebook.book import open_gradebook
from grader.lms import collect, export
from grader.lms.enrol import enter_roster
from grader.lms.roster import read_roster
from grader.schema.marks import CaseMark, ExerciseMark, Marks, Work
from labkit.base import files

LAB = "lab01"
MOODLE = [
    *("Identifier", "Full name", "Email address", "Status", "Group", "Grade", "Maximum Grade"),
    *("Grade can be changed", "Last modified (submission)", "Last modified (grade)"),
]


class Cp949(zipfile.ZipInfo):
    """An entry as Korean Windows writes it."""

    def _encodeFilenameFlags(self):
        return self.filename.encode("cp949"), self.flag_bits


def zipped(entries, kind=zipfile.ZipInfo, day=2):
    """Later entries are newer."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for minute, (name, data) in enumerate(entries.items()):
            time = datetime(2026, 3, day, 9) + timedelta(minutes=minute)
            archive.writestr(kind(name, time.timetuple()[:6]), data, zipfile.ZIP_DEFLATED)
    return content.getvalue()


def table(rows):
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


def canvas_sheet(students, columns=(("Lab 1 (501)", "20.00"),), sis=True):
    """Each student is a name, a Canvas id, a school id, and any grades."""
    rows = [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", *(name for name, _ in columns)],
        ["    Points Possible", "", "", "", "", *(most for _, most in columns)],
        *([*one[:3], "", "A", *[*one[3:], *[""] * len(columns)][: len(columns)]] for one in students),
    ]
    return table(row if sis else [*row[:2], *row[4:]] for row in rows)


def worksheet(*participants, most="20.00"):
    """Each is a dict with `id` and `name`, and any of `email`, `status`, `group`, `grade` and `time`."""
    rows = [MOODLE]
    for one in participants:
        named = (one.get(field, "") for field in ("name", "email", "status", "group", "grade"))
        rows.append([f"Participant {one['id']}", *named, most, "Yes", one.get("time", "-"), "-"])
    has_groups = any("group" in one for one in participants)
    return table(row if has_groups else [*row[:4], *row[5:]] for row in rows)


def tag_in(content):
    found = re.search(rb"# tag ([^\\\"]*)", content)
    return found and found[1].decode()


@contextmanager
def _tag_pool(finder, options, notebooks):
    """Scores a notebook tagged N as N tenths of a point, so that every score says whose work it is."""

    def submit(job):
        cases = [CaseMark(name=str(at), passed=at < int(tag_in(job.content))) for at in range(100)]
        work = Work(answers={"split": tag_in(job.content)})
        marks = Marks(
            status="graded",
            lang="en",
            exercises=[
                ExerciseMark(id="split", points=10, cases=cases),
                ExerciseMark(id="assign", points=5, cases=[CaseMark(name="any", passed=False)]),
            ],
            work=work,
        )
        future = Future()
        future.set_result(Graded(marks, None))
        return future

    yield workers.Pool(submit, lambda: 1)


class Term:
    def __init__(self, course, folder, monkeypatch):
        self.course, self._folder, self._monkeypatch = course, folder, monkeypatch

    def saved(self, name, content):
        files.write(self._folder / name, content)
        return self._folder / name

    def roster(self, text):
        with open_gradebook(self.course) as gradebook:
            return enter_roster(
                self.course, gradebook, read_roster(self.saved("roster.csv", text)), "roster.csv"
            )

    def students(self):
        with open_gradebook(self.course) as gradebook:
            return sorted(student.id for student in gradebook.students)

    def collect(self, entries, lab=LAB, kind=zipfile.ZipInfo, day=2, sheet=None, **options):
        path = entries and self.saved("download.zip", zipped(entries, kind, day))
        sheet = sheet and self.saved("worksheet.csv", sheet)
        return collect.collect(self.course, lab, path, collect.Options(sheet=sheet, **options))

    def held(self, lab=LAB):
        paths = self.course.root.glob(f"submitted/*/{lab}/{lab}.ipynb")
        return {path.parts[-3]: tag_in(path.read_bytes()) for path in paths}

    def older(self, student):
        return {tag_in(path.read_bytes()) for path in (self.course.root / "older" / student / LAB).glob("*")}

    def grade(self, by_tag=True):
        with self._monkeypatch.context() as patch:
            if by_tag:
                patch.setattr(run, "_pool", _tag_pool)
            return run.grade_class(self.course, LAB, run.Options(jobs=1))

    def run(self, command, *arguments, status=0):
        """What `grader COMMAND COURSE ...` prints, with its spaces folded. It grades by tag."""
        with self._monkeypatch.context() as patch:
            patch.setattr(run, "_pool", _tag_pool)
            words = [command, self.course.root, *arguments]
            done = CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)
        assert done.exit_code == status, done.output
        return " ".join(done.output.split())

    def hand_in(self, student, content, time=None, lab=LAB):
        files.write(self.course.submitted(student, lab) / f"{lab}.ipynb", content)
        if time:
            files.write(self.course.submitted(student, lab) / "timestamp.txt", time)

    def export(self, to="csv", sheet=None, **options):
        """Its rows. What else it had to say is in `exported`."""
        sheet = sheet and self.saved("sheet.csv", sheet)
        self.exported = export.export(
            self.course, export.Options(to, sheet, self._folder / "out.csv", **options)
        )
        return list(csv.DictReader(io.StringIO(self.exported.path.read_bytes().decode("utf-8-sig"))))

    def scores(self):
        return {row["student"]: row["score"] for row in self.export()}

    def canvas(self, sheet, heading="Lab 1 (501)", **options):
        return {row["ID"]: row[heading] for row in self.export("canvas", sheet, **options) if row["ID"]}

    def moodle(self, sheet, **options):
        rows = self.export("moodle", sheet, **options)
        return {int(row["Identifier"].split()[-1]): row["Grade"] for row in rows}

    def mark(self, student, cell, score, in_formgrader=True):
        with open_gradebook(self.course) as gradebook:
            grade = gradebook.find_grade(cell, LAB, LAB, student)
            grade.manual_score = score
            if in_formgrader:
                grade.needs_manual_grade = False
            gradebook.db.commit()

    def set_deadline(self, due, setting='c.LateSubmissionPlugin.penalty_method = "zero"'):
        files.write(self.course.config_file, f"{files.read_text(self.course.config_file)}\n{setting}\n")
        with open_gradebook(self.course) as gradebook:
            gradebook.update_or_create_assignment(LAB, duedate=due)
