"""Downloads as the platforms and instructors make them."""

import unicodedata
from datetime import datetime

import pytest
from nbgrader.utils import parse_utc

from grader.lms import archives
from grader.lms.collect import collect
from labkit import LabError
from labkit.base import files
from tests.grader.terms import LAB, Cp949, zipped


def test_a_canvas_download(term, work, trials):
    folder = {"labs/notebooks/en/lab01.ipynb": trials(LAB, "en").hand_in(()), "labs/.venv/x.ipynb": b"{}"}
    done = term.collect(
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
    assert term.held() == {"11": "second", "12": "late", "13": "zipped", "anon-Ab3x9": "anonymous"}
    assert "first" in term.older("11")
    assert (done.late, done.extras) == (["12", "anon-Ab3x9"], ["doejane_11_906_notes.pdf"])
    reasons = dict(done.unplaced)
    assert reasons.keys() == {"typer_14_text.html", "badzip_15_908_work.zip", "stray.ipynb"}
    assert "leads out of the folder" in reasons["badzip_15_908_work.zip"]


def test_a_moodle_download_with_cp949_names_and_namesakes(term, work):
    done = term.collect(
        {
            "홍길동_71_assignsubmission_file_/실습.ipynb": work("old"),
            "홍길동_71_assignsubmission_file_/실습 (1).ipynb": work("new"),
            "Jane Doe_72_assignsubmission_file/lab01.ipynb": work("folder"),
            "Flat File_73_assignsubmission_file_lab01.ipynb": work("flat"),
            "김철수_74_assignsubmission_file_/lab01.ipynb": work("one"),
            "김철수_75_assignsubmission_file_/lab01.ipynb": work("another"),
        },
        kind=Cp949,
        timestamps=True,
    )
    assert term.held() == {
        "홍길동": "new",
        "Jane Doe": "folder",
        "Flat File": "flat",
        "김철수-74": "one",
        "김철수-75": "another",
    }
    assert done.unplaced == []
    stamp = (term.course.submitted("홍길동", LAB) / "timestamp.txt").read_text(encoding="utf-8")
    assert datetime.fromisoformat(stamp.replace(" UTC", "+00:00")) == datetime(2026, 3, 2, 9, 1).astimezone()

    # The next assignment numbers its participants anew.
    term.collect(
        {unicodedata.normalize("NFD", "홍길동_171_assignsubmission_file_/x.ipynb"): b"{}"}, lab="lab02"
    )
    assert term.held("lab02").keys() == {"홍길동"}


def test_a_plain_folder_is_matched_to_the_roster(term, work, tmp_path):
    term.roster("id,first name,last name\n007,,홍길동\n008,Jane,Doe\n009,,김철수")
    saved = {
        unicodedata.normalize("NFD", "홍길동_lab01.ipynb"): work(7),
        "Doe, Jane/lab01/lab01 (1).ipynb": work(8),
        "lab01_009_김철수_최종.ipynb": work(9),
        "visitor.ipynb": work("visitor"),
        "lab01.ipynb": work("nobody"),
        "README.txt": b"hello",
    }
    for name, content in saved.items():
        files.write(tmp_path / "in" / "spring" / name, content)
    done = collect(term.course, LAB, tmp_path / "in")
    assert term.held() == {"007": "7", "008": "8", "009": "9", "visitor": "visitor"}
    assert (done.strangers, sorted(dict(done.unplaced))) == (
        ["visitor"],
        ["spring/README.txt", "spring/lab01.ipynb"],
    )


@pytest.mark.parametrize(
    "name", ["../x.ipynb", "a/../../x.ipynb", "/etc/x.ipynb", "C:\\x.ipynb", "..\\x.ipynb"]
)
def test_an_entry_that_escapes_refuses_the_whole_download(term, work, name):
    with pytest.raises(LabError, match=r"nothing was collected.*leads out of the folder"):
        term.collect({"doe_11_901_lab01.ipynb": work(1), name: b"{}"})
    assert term.held() == {}


def test_an_archive_past_the_limit_is_refused_before_it_is_unpacked(term, monkeypatch, tmp_path):
    monkeypatch.setattr(archives, "MAX_DOWNLOAD", files.MB)
    with pytest.raises(LabError, match="unpacks to over 1 MB"):
        term.collect({"doe_11_901_lab01.ipynb": b" " * 2 * files.MB})
    files.write(tmp_path / "cut.zip", zipped({"a.ipynb": b"{}"})[:40])
    with pytest.raises(LabError, match="cut short"):
        collect(term.course, LAB, tmp_path / "cut.zip")


def test_a_time_with_an_offset_is_stored_as_nbgrader_reads_it(term, work):
    stamps = {"kim": b"2027-03-02 09:00:00 +0900", "lee": b"yesterday-ish"}
    term.collect(
        {f"{student}/lab01.ipynb": work(student) for student in stamps}
        | {f"{student}/timestamp.txt": text for student, text in stamps.items()}
    )
    kim, lee = ((term.course.submitted(one, LAB) / "timestamp.txt").read_text("utf-8") for one in stamps)
    assert (parse_utc(kim), lee) == (datetime(2027, 3, 2, 0, 0), "yesterday-ish")


def test_a_typed_key_reaches_no_file_of_the_course(term, work):
    key = "sk-proj-" + "a1B2c3D4" * 6
    download = {"ann.ipynb": work(f'1\nkey = "{key}"'), "ann (1).ipynb": work(f'2\nkey = "{key}"')}
    assert term.collect(download).with_keys == ["ann"]
    assert (term.held(), term.older("ann"), term.collect(download).new) == ({"ann": "2"}, {"1"}, [])
    assert not any(
        key.encode() in path.read_bytes() for path in term.course.root.rglob("*") if path.is_file()
    )
