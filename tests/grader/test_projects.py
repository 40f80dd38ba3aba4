"""Hand-ins that are not one notebook: from a download to a score."""

from functools import cache

import pytest

from grader.authoring.answers import Answers
from grader.authoring.exam import set_exam
from grader.batch.choice import Chooser
from grader.batch.find import Finder
from grader.batch.hand_ins import find_hand_in
from grader.gradebook import records
from labkit.base import files, zips
from labkit.schema import catalog
from tests.grader.terms import LAB, zipped
from tests.projects import HELPERS, KEY, as_script, with_helpers


@cache
def exam(lab=LAB):
    editions = dict.fromkeys(("en", "ko"), catalog.shipped())
    return set_exam(Answers.shipped(), lab, "en", "a seed", editions)


def placed(term, student):
    folder = term.course.submitted(student, LAB)
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }


@pytest.mark.slow
@pytest.mark.parametrize("lab", catalog.shipped().labs("en")[1:])
def test_every_lab_can_be_handed_in_as_a_script(grader, trials, lab):
    marks = grader.grade(zips.pack({f"{lab}.py": as_script(trials(lab, "en"))}), exam(lab))
    assert (marks.passed, marks.notes) == (marks.total, []) and marks.total


def test_a_script_may_keep_its_lab_in_a_package_and_have_a_main(grader, trials):
    main = b"import argparse, sys\nif __name__ == '__main__':\n    argparse.ArgumentParser().parse_args()\n"
    main += b"    import app.splitter\n    sys.exit()\n"
    project = {
        "lab01.py": main,
        "app/splitter.py": as_script(trials(LAB, "ko")),
        "lab01.md": "제 생각".encode("cp949"),
    }
    marks = grader.grade(zips.pack(project), exam())
    assert (marks.lang, marks.passed) == ("ko", marks.total) and list(marks.work.written.values()) == [
        "제 생각"
    ]
    assert [text.partition("\n")[0] for _, text in marks.work.other] == ["# lab01.py", "# app/splitter.py"]


def test_an_error_in_a_script_is_given_by_its_file_and_line(grader, trials):
    start = b"\n\nfrom labkit import Lab\nlab = Lab('lab01')\n1 / 0\n"
    marks = grader.grade(zips.pack({"lab01.py": start + as_script(trials(LAB, "en"))}), exam())
    cause = marks.exercises[0].cause
    assert marks.passed == 0 and cause.headline("en").startswith("lab01.py stopped")
    assert [(line.where, line.number, line.source) for line in cause.crash.lines] == [
        ("lab01.py", 5, "1 / 0")
    ]


def test_a_helper_comes_before_a_package_that_the_grader_has_loaded(grader, trials):
    marks = grader.grade(zips.pack(with_helpers(trials(LAB, "en"), "yaml")), exam())
    assert marks.passed == marks.total > 0


def test_no_file_stands_in_for_the_kit_or_outlasts_its_hand_in(grader, trials):
    solved = with_helpers(trials(LAB, "en"))
    fake = {"labkit.py": b"raise SystemExit", "labkit/__init__.py": b"1 / 0", "sitecustomize.py": b"1 / 0"}
    marks = grader.grade(zips.pack(solved | fake), exam())
    assert marks.passed == marks.total > 0
    alone = grader.grade(solved["lab01.ipynb"], exam())
    assert alone.score < marks.score and "No module named 'helpers'" in alone.notes[0]


def test_a_notebook_with_answers_counts_before_a_script_and_a_blank_one_gives_its_prose(
    grader, trials, tmp_path
):
    lab = trials(LAB, "en")
    written = list(lab.solved)[-1]
    chooser = Chooser(lab.manifest, exam().editions["en"].pristine)
    files.write(tmp_path / "lab01.py", as_script(lab))
    for notebook, is_full in (
        (lab.hand_in(["split"]), False),
        (lab.hand_in((), {written: "My view."}), True),
    ):
        files.write(tmp_path / "lab01.ipynb", notebook)
        marks = grader.grade(find_hand_in(tmp_path, "ann", chooser).content, exam())
        assert (marks.passed == marks.total) is is_full
    assert marks.work.written == {written: "My view."} and "lab01.py was graded" in marks.notes[0]


def test_a_canvas_download_of_every_kind_is_collected_and_graded(term, trials):
    lab = trials(LAB, "en")
    work, script = with_helpers(lab), as_script(lab)
    flat = HELPERS.replace(b'"data" / ', b"") + f"API_KEY = '{KEY}'".encode()
    forged = {"timestamp.txt": b"2001-01-01 00:00:00 UTC", ".env": KEY, "venv/lib/site-packages/x.py": b""}
    done = term.collect(
        {
            "ann_11_901_lab01.zip": zips.pack(work),
            "bob_12_902_lab01-1.ipynb": work["lab01.ipynb"],
            "bob_12_903_helpers-1.py": flat,
            "bob_12_904_word.txt": b"here",
            "bob_12_905_essay.pdf": b"%PDF",
            "cat_13_906_lab01-2.py": script,
            "dan_14_907_project.zip": zipped(
                {f"my project/{name}": it for name, it in ({"lab01.py": script} | forged).items()}
            ),
            "eve_15_908_lab01.ipynb": work["lab01.ipynb"],
            "fay_16_909_main.py": script,
        }
    )
    assert [sorted(placed(term, student)) for student in ("11", "12", "13", "14")] == [
        ["data/word.txt", "helpers.py", "lab01.ipynb"],
        ["helpers.py", "lab01.ipynb", "word.txt"],
        ["lab01.py"],
        ["lab01.py"],
    ]
    assert done.with_keys == ["12"] and KEY.encode() not in placed(term, "12")["helpers.py"]
    assert "bob_12_905_essay.pdf" in done.extras and "lab01.py" in dict(done.unplaced)["fay_16_909_main.py"]
    rows = {row.id: row for row in term.grade(by_tag=False).students}
    full = sum(exercise.points for exercise in lab.manifest.exercises)
    assert [student for student, row in rows.items() if row.score == full] == ["11", "12", "13", "14"]
    assert rows["16"].status == "unreadable"


@pytest.mark.parametrize(
    "prefix", ["Ann Lee_7_assignsubmission_file/", "Ann Lee_7_assignsubmission_file_", "ann/"]
)
def test_a_changed_helper_is_a_new_hand_in_and_the_earlier_one_is_kept(term, work, prefix):
    def download(helper):
        return {f"{prefix}lab01.ipynb": work(5), f"{prefix}helpers.py": helper}

    [student] = term.collect(download(b'"# tag 1"')).new
    term.grade()
    assert term.collect(download(b'"# tag 1"'), day=3).unchanged == [student]
    assert term.collect(download(b'"# tag 2"'), day=4).new == [student]
    assert Finder(term.course, LAB).everybody()[student].state == "new"
    assert term.collect(download(b'"# tag 1"')).new == []
    assert placed(term, student)["helpers.py"] == b'"# tag 2"' and "1" in term.older(student)


def test_a_score_that_was_given_without_the_files_stands_until_the_next_grading(term, work):
    folder = term.course.submitted("ann", LAB)
    files.write(folder / "lab01.ipynb", work(5))
    term.grade()
    files.write(folder / "notes.txt", "")
    assert term.scores() == {"ann": "0.5"}
    before = records.load_record(term.course, LAB, "ann").hand_in
    term.grade()
    assert records.load_record(term.course, LAB, "ann").hand_in != before


def test_a_zip_that_was_put_into_submitted_is_graded(trials, tmp_path):
    lab = trials(LAB, "en")
    files.write(tmp_path / "work.zip", zipped({f"a/{name}": it for name, it in with_helpers(lab).items()}))
    found = find_hand_in(tmp_path, "ann", Chooser(lab.manifest, exam().editions["en"].pristine))
    assert (found.name, found.content) == ("work.zip/a/lab01.ipynb", zips.pack(with_helpers(lab)))
