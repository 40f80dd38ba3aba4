from pathlib import Path

import pytest

from grader.proof.ladder import run_stages

pytestmark = pytest.mark.slow

REFERENCE = Path(__file__).parents[3] / "shared" / "reference-cases" / "cases"
RECORD = [
    "7/7",
    "0/4",
    "4/4",
    "7/7",
    "6/6",
    "5/5",
    "1/6",
    "4/5",
    "1/3",
    "5/5",
    "3/3",
    "6/6",
    "5/7",
    "7/7",
    "6/6",
    "5/5",
    "3/3",
]


@pytest.mark.skipif(
    not REFERENCE.is_dir(), reason="the original course's case files are not beside this checkout"
)
def test_the_original_cases_give_the_original_17_scores(run):
    done = run("grader", "ladder", "--lang", "ko", "--cases", REFERENCE)
    assert [line.split()[-2] for line in done.stdout.splitlines() if " until " in line] == RECORD
    assert done.returncode == 0


@pytest.mark.parametrize("lang", ["en", "ko"])
def test_the_kits_own_suites_are_perfect_at_the_same_steps(lang):
    assert [rung.report.ok for rung in run_stages(lang)] == [
        len(set(score.split("/"))) == 1 for score in RECORD
    ]
