"""Made-up classes with namesakes, clashing ids, teams, odd names, resubmissions and repeated collects.

Every file ends with its true owner or is listed, and every exported number is that owner's score.
Set CLASSES to try more than the few that each run makes.
"""

import os
import random
import re
from dataclasses import dataclass, field
from itertools import count

import pytest

from tests.grader.terms import canvas_sheet, table, worksheet

pytestmark = pytest.mark.slow

NAMES = [
    *(
        ("Min", "Kim"),
        ("Min", "Kim"),
        ("Min", "Kim"),
        ("James", "Morgan"),
        ("Morgan", "James"),
        ("Ann", "Lee"),
    ),
    *(
        ("Mary-Ann", "Lee"),
        ("Zoë", "O'Neil"),
        ("민수", "김"),
        ("민수", "김"),
        ("สมศักดิ์", "ใจดี"),
        ("अनिल", "शर्मा"),
    ),
]
FILES = [
    *("lab01.ipynb", "Lab 1 (1).ipynb", "lab01_2027_03_01.ipynb", "Lab_1_final.ipynb", "과제1.ipynb"),
    *("lab01.ipynb.txt", "Untitled3.ipynb", "lab01_20270302_101010.ipynb"),
]


@dataclass
class Student:
    first: str
    last: str
    school: str
    account: int  # from the same few numbers as the school's ids
    group: str | None = None

    @property
    def name(self):
        return self.last + self.first if "가" <= self.last <= "힣" else f"{self.first} {self.last}"

    @property
    def email(self):
        return f"s{self.school}@school.example"


@dataclass
class Author:
    """A student, or a team."""

    members: list[Student]
    folder: str  # what begins each of its files' names
    files: list[tuple[str, int]] = field(default_factory=list)  # each version's name and tag, the newest last


def make_class(rng, platform):
    size = rng.randint(4, 8)
    numbers = range(1001, 1002 + size)
    ids = zip(rng.sample(NAMES, size), rng.sample(numbers, size), rng.sample(numbers, size), strict=True)
    students = [Student(*name, str(school), account) for name, school, account in ids]
    if platform == "teams":
        groups = dict(zip(("Team Red", "Team Blue", "3조"), rng.sample(numbers, 3), strict=True))
        for student in students:
            student.group = rng.choice(list(groups))
        teams = ((name, [one for one in students if one.group == name]) for name in groups)
        return students, [
            Author(own, f"{name}_{groups[name]}_assignsubmission_file/") for name, own in teams if own
        ]
    copies = count()

    def folder(one):
        if platform == "canvas":
            return re.sub(r"[-']", "", one.last + one.first).lower() + f"_{one.account}_UPLOAD_"
        if platform == "moodle":
            return f"{one.name}_{one.account}_assignsubmission_file{rng.choice(['/', '_/', '_'])}"
        styles = [
            f"{one.school}/",
            f"Section A/{one.school} {one.name}/",
            f"Lab_1_{one.school}_{one.first}.ipynb",
        ]
        return rng.choice([*styles, f"{one.name} ({next(copies)}).ipynb"])

    return students, [Author([one], folder(one)) for one in students]


def make_downloads(rng, authors, work):
    tags, uploads, downloads = iter(rng.sample(range(1, 100), 99)), count(500), []
    for day in (2, 4, 6):
        for author in authors:
            if rng.random() < (0.3 if author.files else 0.6):
                name = author.folder.replace("UPLOAD", str(next(uploads)))
                author.files.append(
                    (name if name.endswith(".ipynb") else name + rng.choice(FILES), next(tags))
                )
        entries = {author.files[-1][0]: work(author.files[-1][1]) for author in authors if author.files}
        if entries:
            downloads.append((day, entries | {"IMG_20270302_101010_123.jpg": b"picture"}))
    return downloads


@pytest.mark.parametrize("seed", range(int(os.environ.get("CLASSES", 6))))
@pytest.mark.parametrize("platform", ["canvas", "moodle", "teams", "plain"])
def test_every_grade_is_its_owners(term, work, platform, seed):
    rng = random.Random(f"{platform} {seed}")
    students, authors = make_class(rng, platform)
    downloads = make_downloads(rng, authors, work)
    sis = rng.random() < 0.5
    gradebook = canvas_sheet(
        [(f"{one.last}, {one.first}", one.account, one.school) for one in students], sis=sis
    )
    sheet = worksheet(
        *(
            {"id": one.account, "name": one.name, "email": one.email}
            | ({"group": one.group} if one.group else {})
            for one in students
        )
    )
    rows = [(one.school, one.name, one.email) for one in students]
    lists = [table([("id", "name", "email"), *section]) for section in (rows[::2], rows[1::2])]
    if platform == "canvas" and sis and rng.random() < 0.4:
        lists = [gradebook]
    when = "before" if platform == "plain" else rng.choice(["before", "before", "after", "never"])
    given = sheet if platform in ("moodle", "teams") and rng.random() < 0.5 else None

    for text in lists if when == "before" else ():
        term.roster(text)
    for day, entries in [*downloads, *rng.choices(downloads, k=2)]:
        term.collect(entries, day=day, sheet=given)
    for text in lists if when == "after" else ():
        term.roster(text)
    day, entries = downloads[-1]
    listed = term.collect(entries, day=day, sheet=given).unowned

    def check(unplaced):
        """Rows, and the table's students where they can be known, have their own score or none."""
        placed = [one for one in authors if one.files and one.files[-1][0] not in unplaced]
        assert sorted(map(int, term.held().values())) == sorted(one.files[-1][1] for one in placed)
        if not placed:
            return
        term.grade()
        true = {member.school: f"{one.files[-1][1] / 10:g}" for one in placed for member in one.members}
        by_account = {one.account: true.get(one.school, "") for one in students}
        if platform == "canvas":
            assert {int(row): grade for row, grade in term.canvas(gradebook).items()} == by_account
        elif platform != "plain":
            assert term.moodle(sheet) == by_account
        by_email = {one.email: one.school for one in students}
        for row in term.export():
            school = by_email.get(row["email"], row["student"] if when == "before" else None)
            if row["score"] and school in by_email.values():
                assert row["score"] == true.get(school)
        if when == "before" and (platform != "teams" or given):
            assert {student: score for student, score in term.scores().items() if score} == true

    check(listed)
    by_file = {one.files[-1][0]: [member.school for member in one.members] for one in authors if one.files}
    if listed:
        term.collect(entries, day=day, sheet=given, owners={name: by_file[name] for name in listed})
        assert term.collect(entries, day=day, sheet=given).unowned == []
        check([])
