import io
import unicodedata
import zipfile
from datetime import datetime

import pytest
from nbgrader.utils import parse_utc

from grader.classroom.book import open_gradebook
from grader.lms import archives
from grader.lms.collect import collect
from grader.lms.people import Person
from grader.lms.roster import enrol, reconciled
from labkit import LabError, files

LAB = "lab01"


class Cp949(zipfile.ZipInfo):
    """An entry as Korean Windows writes it."""

    def _encodeFilenameFlags(self):
        return self.filename.encode("cp949"), self.flag_bits


def zipped(entries, kind=zipfile.ZipInfo):
    """Later entries are newer."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for minute, (name, data) in enumerate(entries.items()):
            archive.writestr(kind(name, (2027, 3, 2, 9, minute, 0)), data, zipfile.ZIP_DEFLATED)
    return content.getvalue()


@pytest.fixture
def course(new_course):
    return new_course()


@pytest.fixture
def take(course, tmp_path):
    def take(entries, kind=zipfile.ZipInfo, lab=LAB, **options):
        files.write(tmp_path / "download.zip", zipped(entries, kind))
        return collect(course, lab, tmp_path / "download.zip", **options)

    return take


@pytest.fixture
def work(trials):
    """Notebooks that differ."""
    return lambda tag: trials(LAB, "en").hand_in(own={"split": f"# exercise: split\n# {tag}"})


def held(course, lab=LAB):
    return {path.parts[-3]: path.read_bytes() for path in course.root.glob(f"submitted/*/{lab}/{lab}.ipynb")}


def older(course, student):
    return {path.read_bytes() for path in course.root.glob(f"older/{student}/{LAB}/*")}


def test_a_canvas_download(course, take, work, trials):
    folder = {"labs/notebooks/en/lab01.ipynb": trials(LAB, "en").hand_in(()), "labs/.venv/x.ipynb": b"{}"}
    done = take(
        {
            "doejane_11_905_lab01-1.ipynb": work("second"),
            "doejane_11_901_lab01.ipynb": work("first"),
            "doejane_11_907_lab02.ipynb": trials("lab02", "en").hand_in(),
            "doejane_11_906_notes.pdf": b"%PDF",
            "김민수_LATE_12_902_과제_1_2_final.ipynb": work("late"),
            "zipper_13_903_work.zip": zipped({"labs/my-work/lab01.ipynb": work("zipped"), **folder}),
            "LATE_anon_Ab3x9_904_lab01.ipynb": work("anonymous"),
            "typer_14_text.html": b"<p>sorry</p>",
            "badzip_15_908_work.zip": zipped({"../../escape.ipynb": b"{}"}),
            "__MACOSX/._doejane_11_905_lab01-1.ipynb": b"\0",
            "stray.ipynb": work("stray"),
        }
    )
    assert held(course) == {
        "11": work("second"),
        "12": work("late"),
        "13": work("zipped"),
        "anon-Ab3x9": work("anonymous"),
    }
    assert work("first") in older(course, "11")
    assert (done.late, done.extras) == (["12", "anon-Ab3x9"], ["doejane_11_906_notes.pdf"])
    reasons = dict(done.unplaced)
    assert reasons.keys() == {"typer_14_text.html", "badzip_15_908_work.zip", "stray.ipynb"}
    assert "leads out of the folder" in reasons["badzip_15_908_work.zip"]


def test_a_resubmission_counts_whichever_download_is_collected_first(course, take, work):
    first, second = {"doe_11_901_lab01.ipynb": work(1)}, {"doe_LATE_11_950_lab01.ipynb": work(2)}
    assert [take(download).new for download in (first, second, second, first)] == [["11"], ["11"], [], []]
    assert (held(course), older(course, "11")) == ({"11": work(2)}, {work(1)})
    assert (course.submitted("11", LAB) / "late.txt").exists()


def test_a_moodle_download_with_cp949_names_and_namesakes(course, take, work):
    done = take(
        {
            "홍길동_71_assignsubmission_file_/실습.ipynb": work("old"),
            "홍길동_71_assignsubmission_file_/실습 (1).ipynb": work("new"),
            "Jane Doe_72_assignsubmission_file/lab01.ipynb": work("folder"),
            "Flat File_73_assignsubmission_file_lab01.ipynb": work("flat"),
            "김철수_74_assignsubmission_file_/lab01.ipynb": work("one"),
            "김철수_75_assignsubmission_file_/lab01.ipynb": work("another"),
        },
        Cp949,
        timestamps=True,
    )
    assert held(course) == {
        "홍길동": work("new"),
        "Jane Doe": work("folder"),
        "Flat File": work("flat"),
        "김철수-74": work("one"),
        "김철수-75": work("another"),
    }
    assert done.unplaced == []
    stamp = (course.submitted("홍길동", LAB) / "timestamp.txt").read_text(encoding="utf-8")
    assert datetime.fromisoformat(stamp.replace(" UTC", "+00:00")) == datetime(2027, 3, 2, 9, 1).astimezone()

    # The next assignment numbers its participants anew.
    take({unicodedata.normalize("NFD", "홍길동_171_assignsubmission_file_/x.ipynb"): b"{}"}, lab="lab02")
    assert held(course, "lab02").keys() == {"홍길동"}


def test_a_plain_folder_is_matched_to_the_roster(course, work, tmp_path):
    with open_gradebook(course) as gradebook:
        enrol(
            gradebook,
            [
                Person("007", last_name="홍길동"),
                Person("008", "Jane", "Doe"),
                Person("009", last_name="김철수"),
            ],
        )
    saved = {
        unicodedata.normalize("NFD", "홍길동_lab01.ipynb"): work(7),
        "Doe, Jane/lab01/lab01 (1).ipynb": work(8),
        "lab01_009_김철수_최종.ipynb": work(9),
        "visitor.ipynb": work("visitor"),
        "lab01.ipynb": work("nobody"),
        "README.txt": b"hello",
    }
    for name, content in saved.items():
        files.write(tmp_path / "in" / "class" / name, content)
    done = collect(course, LAB, tmp_path / "in")
    assert held(course) == {"007": work(7), "008": work(8), "009": work(9), "visitor": work("visitor")}
    assert (done.strangers, sorted(dict(done.unplaced))) == (
        ["visitor"],
        ["class/README.txt", "class/lab01.ipynb"],
    )


def test_a_roster_that_comes_after_the_download_adds_nobody_twice(course, take, work):
    take({"doejane_11_901_lab01.ipynb": work(1)})
    with open_gradebook(course) as gradebook:
        roster = [Person("2027001", "Jane", "Doe"), Person("2027002", "Al", "Roe")]
        assert [person.id for person in reconciled(roster, gradebook)] == ["11", "2027002"]


@pytest.mark.parametrize(
    "name", ["../x.ipynb", "a/../../x.ipynb", "/etc/x.ipynb", "C:\\x.ipynb", "..\\x.ipynb"]
)
def test_an_entry_that_escapes_refuses_the_whole_download(course, take, work, name):
    with pytest.raises(LabError, match=r"nothing was collected.*leads out of the folder"):
        take({"doe_11_901_lab01.ipynb": work(1), name: b"{}"})
    assert held(course) == {}


def test_an_archive_past_the_limit_is_refused_before_it_is_unpacked(course, take, monkeypatch, tmp_path):
    monkeypatch.setattr(archives, "MAX_DOWNLOAD", files.MB)
    with pytest.raises(LabError, match="unpacks to over 1 MB"):
        take({"doe_11_901_lab01.ipynb": b" " * 2 * files.MB})
    files.write(tmp_path / "cut.zip", zipped({"a.ipynb": b"{}"})[:40])
    with pytest.raises(LabError, match="cut short"):
        collect(course, LAB, tmp_path / "cut.zip")


def test_a_time_with_an_offset_is_stored_as_nbgrader_reads_it(course, take, work):
    stamps = {"kim": b"2027-03-02 09:00:00 +0900", "lee": b"yesterday-ish"}
    take(
        {f"{student}/lab01.ipynb": work(student) for student in stamps}
        | {f"{student}/timestamp.txt": text for student, text in stamps.items()}
    )
    kim, lee = ((course.submitted(student, LAB) / "timestamp.txt").read_text("utf-8") for student in stamps)
    assert (parse_utc(kim), lee) == (datetime(2027, 3, 2, 0, 0), "yesterday-ish")
