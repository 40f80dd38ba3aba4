"""Which of a student's files counts: in one hand-in, and from one download to the next."""

import json

import pytest

from grader.batch.choice import Chooser
from grader.batch.hand_ins import find_hand_in
from labkit import LabError
from labkit.base import files
from tests.grader.terms import LAB, tag_in


@pytest.fixture(scope="module")
def notebook(trials):
    def notebook(tag, solved=("split",), passed=None):
        document = json.loads(trials(LAB, "en").hand_in(solved))
        cells = {cell["id"]: cell for cell in document["cells"]}
        cells["split"]["source"] = "".join(cells["split"]["source"]) + f"\n# tag {tag}"
        if passed is not None:
            cells["split-check"]["outputs"] = [
                {"metadata": {"labkit": {"exercise": "split", "passed": passed}}}
            ]
        return json.dumps(document).encode()

    return notebook


BOTH = ("split", "assign")
# The first is the one that counts, though the second is newer.
HAND_INS = {
    "more exercises": {"lab01.ipynb": {"solved": BOTH}, "lab01 (1).ipynb": {}},
    "the draft has the lab's name": {"mine.ipynb": {"solved": BOTH}, "lab01.ipynb": {}},
    "named a draft": {"lab01.ipynb": {}, "lab01_draft.ipynb": {}},
    "in a folder of old work": {"lab01.ipynb": {}, "old/lab01.ipynb": {}},
    "better checks": {"lab01.ipynb": {"passed": 9}, "lab01-2.ipynb": {"passed": 3}},
}


@pytest.mark.parametrize("kind", HAND_INS)
def test_collect_and_grade_choose_the_finished_notebook(term, notebook, tmp_path, kind):
    made = {name: notebook(at, **options) for at, (name, options) in enumerate(HAND_INS[kind].items())}
    done = term.collect({f"Ann_1_assignsubmission_file/{name}": content for name, content in made.items()})
    for name, content in made.items():
        files.write(tmp_path / "folder" / name, content)
    graded = find_hand_in(tmp_path / "folder", "Ann", Chooser.of(term.course, LAB))
    assert (term.held(), tag_in(graded.content), len(done.chosen)) == ({"Ann": "0"}, "0", 1)


def test_a_resubmission_counts_whichever_download_is_collected_first(term, work):
    first, second = {"doe_11_901_lab01.ipynb": work(1)}, {"doe_LATE_11_950_lab01.ipynb": work(2)}
    assert [term.collect(one).new for one in (first, second, second, first)] == [["11"], ["11"], [], []]
    assert (term.held(), term.older("11")) == ({"11": "2"}, {"1"})
    assert (term.course.submitted("11", LAB) / "late.txt").exists()
    term.collect({"doe_LATE_11_990_lab01.ipynb": work(1)})
    assert term.held() == {"11": "1"}


def test_another_labs_download_is_refused_whole(term, work, trials):
    term.collect({"ann_1_901_a.ipynb": work(1)})
    other = trials("lab02", "en").hand_in()
    with pytest.raises(LabError, match=r"nothing was collected.*grader collect .* lab02"):
        term.collect({"ann_1_951_a.ipynb": other, "bob_2_952_a.ipynb": other})
    assert (term.held(), term.students()) == ({"1": "1"}, ["1"])


def test_what_holds_no_work_displaces_none_and_gives_way_to_any(term, work, trials):
    other, blank = trials("lab02", "en").hand_in(), trials(LAB, "en").hand_in(())
    term.collect({"ann_1_901_a.ipynb": work(1), "bob_2_902_a.ipynb": work(2), "cy_3_903_a.ipynb": work(3)})
    later = {
        "ann_1_951_a.ipynb": other,
        "bob_2_952_a.ipynb": blank,
        "cy_3_953_a.pdf": b"%PDF",
        "di_4_954_a.ipynb": other,
    }
    done = term.collect(later)
    assert term.held() == {"1": "1", "2": "2", "3": "3", "4": None}
    assert {name for name, _ in (*done.unplaced, *done.passed_over)} == later.keys()
    term.collect({"di_4_904_a.ipynb": work(4)})
    assert term.held()["4"] == "4"


@pytest.mark.parametrize(
    ("download", "note", "options"),
    [
        ({"ann_LATE_7_901_a.ipynb": 1}, "late.txt", {}),
        ({"7/lab01.ipynb": 1, "7/timestamp.txt": b"2027-03-09 10:00:00 UTC"}, "timestamp.txt", {}),
        ({"7_5_assignsubmission_file/a.ipynb": 1}, "timestamp.txt", {"timestamps": True}),
    ],
)
def test_collecting_again_undoes_nothing_that_the_instructor_did(term, work, download, note, options):
    download = {name: work(it) if it == 1 else it for name, it in download.items()}
    term.collect(download, **options)
    folder = term.course.submitted("7", LAB)
    (folder / note).unlink()
    for day in (2, 9):
        assert (term.collect(download, day=day, **options).late, (folder / note).exists()) == ([], False)
        files.write(folder / "lab01.ipynb", work("mended"))
    assert term.held() == {"7": "mended"}


def test_a_newer_file_from_an_email_counts_and_stays(term, work):
    download = {"ann_7_901_a.ipynb": work(1)}
    term.collect(download)
    assert term.collect({"7.ipynb": work(2)}, day=3).new == ["7"]
    term.collect(download, day=4)
    assert term.held() == {"7": "2"}
    term.collect({"ann_7_950_a.ipynb": work(3)}, day=5)
    assert (term.held(), term.older("7")) == ({"7": "3"}, {"1", "2"})


def test_an_older_file_is_listed_and_counts_when_it_is_named(term, work):
    term.collect({"ann_7_901_a.ipynb": work(1)}, day=5)
    assert [name for name, _ in term.collect({"7.ipynb": work(2)}).passed_over] == ["7.ipynb"]
    term.collect({"7.ipynb": work(2)}, owners={"7.ipynb": ["7"]})
    assert term.held() == {"7": "2"}


def test_a_named_file_counts_once_and_is_not_chosen_against_later(term, work):
    download, owners = (
        {"ann_7_901_a.ipynb": work(1), "ann_7_902_b.ipynb": work(2)},
        {"ann_7_901_a.ipynb": ["7"]},
    )
    term.collect(download)
    term.collect(download, owners=owners)
    term.collect(download)
    assert term.held() == {"7": "1"}
    files.write(term.course.submitted("7", LAB) / "lab01.ipynb", work("mended"))
    term.collect(download, owners=owners)
    assert term.held() == {"7": "mended"}
    term.collect({"ann_7_950_a.ipynb": work(3)})
    term.collect(download, owners=owners)
    assert term.held() == {"7": "3"}
