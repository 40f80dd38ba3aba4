"""Each page reaches the account that handed the work in, when its name is read by the platform's own rule."""

import io
import re
import zipfile

import nbformat
import pytest

from labkit.base.errors import LabError
from tests.grader.terms import LAB, worksheet, zipped


def canvas_reads(name):
    """The user and the upload, by the rule of Canvas's `infer_comment_context_from_filename`."""
    words = [word for word in name.split("_") if word != "LATE"]
    assert not words[-1].startswith("link")
    return tuple(words[1:3] if words[0] == "anon" else [word for word in words if word.isdecimal()][:2])


def moodle_reads(name):
    """The participant or the group, by the rule of Moodle's `is_valid_filename_for_import`."""
    _, number, *plugin, rest = name.split("_", 4)
    assert (plugin, rest) == (["assignsubmission", "file"], "/feedback-lab01.html")
    return number


def returned(term, platform, reads, status=0):
    term.grade()
    term.printed = term.run("feedback", LAB, "--to", platform, status=status)
    with zipfile.ZipFile(term.course.root / "exports" / f"lab01-feedback-{platform}.zip") as archive:
        found = {reads(name): archive.read(name) for name in archive.namelist()}
        assert len(found) == len(archive.namelist())
    return found


def score_on(page):
    return re.search(r">([\d.]+) of 20 points", page.decode())[1]


def score_in_notebook(content):
    notebook = nbformat.reads(content.decode(), as_version=4)
    nbformat.validate(notebook)
    return score_on(notebook.cells[0].outputs[0].data["text/html"].encode())


def test_canvas_gets_each_page_as_the_kind_of_file_that_it_will_be_named(term, work):
    term.roster(
        "id,name,canvas id\n11,Ann Lee,22\n22,Bob Ray,11\n33,김민,33\n44,Di Poe,44\n55,Ed Fox,55\n66,Al,66\n"
    )
    term.collect(
        {
            "leeann_LATE_22_500_my_links.ipynb": work("10"),
            "raybob_11_501_work.zip": zipped({"my-work/lab01.ipynb": work("20")}),
            "김민_33_502_2027_03.ipynb": work("30"),
            "foxed_55_503_essay.docx": b"",
        }
    )
    term.collect({"44.ipynb": work("40")})
    (term.course.submitted("55", LAB) / "foxed_55_503_essay.docx").write_bytes(b"x")
    found = returned(term, "canvas", canvas_reads, status=1)
    assert found.keys() == {("22", "500"), ("11", "501"), ("33", "502"), ("55", "503")}
    assert (score_in_notebook(found["22", "500"]), score_in_notebook(found["33", "502"])) == ("1", "3")
    assert score_on(zipfile.ZipFile(io.BytesIO(found["11", "501"])).read("feedback-lab01.html")) == "2"
    assert found["55", "503"].startswith(b"<!-- This is your feedback")
    assert term.printed.endswith("send their pages yourself: 44")
    with pytest.raises(LabError, match="Use --to canvas"):
        term.run("feedback", LAB, "--to", "moodle")


def test_canvas_gets_the_newest_upload_and_an_anonymous_id_as_it_was_spelt(term, work, trials):
    term.collect({"LATE_anon_aB3xZ_500_a.ipynb": work("10"), "anon_12345_501_a.ipynb": work("20")})
    term.collect({"anon_aB3xZ_600_a.ipynb": trials(LAB, "en").hand_in(())}, day=3)
    found = returned(term, "canvas", canvas_reads)
    assert {to: score_in_notebook(it) for to, it in found.items()} == {
        ("aB3xZ", "600"): "1",
        ("12345", "501"): "2",
    }


def test_a_page_follows_its_work_to_another_student_and_waits_while_it_is_ungraded(term, work):
    term.roster("id,name\n1,Min Kim\n2,Min Kim\n")
    download = {"kimmin_71_500_a.ipynb": work("10"), "kimmin_72_501_a.ipynb": work("20")}
    for order in ("12", "21"):
        term.collect(download, owners=dict(zip(download, map(list, order), strict=True)))
        found = returned(term, "canvas", canvas_reads)
        assert {to[0]: score_in_notebook(it) for to, it in found.items()} == {"71": "1", "72": "2"}
    term.collect({"kimmin_72_600_a.ipynb": work("90")}, day=3)
    assert "1 of them" in term.run("feedback", LAB, "--to", "canvas", status=1)


def test_moodle_gets_each_page_under_its_participant_or_group(term, work):
    people = [(5, "Min Kim", ""), (6, "Min Kim", ""), (8, "Ann Lee", "Red"), (9, "Bob Ray", "Red")]
    term.collect(
        {
            "Min Kim_5_assignsubmission_file/a.ipynb": work("10"),
            "Min Kim_6_assignsubmission_file_a.ipynb": work("20"),
            "s_2027_이하나_7_assignsubmission_file_/a.ipynb": work("30"),
            "Red_40_assignsubmission_file/a.ipynb": work("40"),
        },
        sheet=worksheet(*({"id": number, "name": name, "group": group} for number, name, group in people)),
    )
    found = returned(term, "moodle", moodle_reads)
    assert {to: score_on(page) for to, page in found.items()} == {"5": "1", "6": "2", "7": "3", "40": "4"}
