"""What the kit says of a run is in the edition's language."""

import json
import re

import pytest

from labkit import LabError, Report
from labkit.display.html import html
from labkit.display.text import result_text, summary

EXPECT = {
    "status": 201,
    "equals": {"a": 3, "": 1},
    "contains": {"b": ["가", "나"]},
    "contains_all": {"b": ["다", "라"]},
    "not_contains": {"b": "다"},
    "calls": {
        "model": {"min": 1},
        "agents": {"max": 0, "together": 2},
        "it-agent": {"each": {"equals": {"user": "이"}}},
        "meeting-agent": {"some": [{"equals": {"a": 1}}]},
    },
}
ENGLISH = re.compile(r"Passed|expected|request|response|calls|\bline\b|\bstep\b|\bstatus\b|\bbody\b")


@pytest.fixture
def failed(open_lab, tmp_path):
    lab = open_lab(lang="ko")

    @lab.webhook("mine")
    def mine(sent):
        lab.http.post("/webhook/it-agent", json={"question": "VPN", "user": "김"})
        return {"b": "다" * (1 // sent["n"])}

    steps = [{"body": {"n": 1}}, {"body": {"n": 1}, "expect": EXPECT}]
    cases = [{"name": "둘", "steps": steps}, {"name": "오류", "body": {"n": 0}}]
    (tmp_path / "mine.json").write_text(json.dumps({"webhook": "mine", "cases": cases}), encoding="utf-8")
    return lab.test("mine.json")


def test_each_kind_of_problem_in_korean(failed):
    assert [problem.removeprefix("2단계: ") for problem in failed.results[0].problems] == [
        "상태 코드 200 (기대: 201)",
        "a = null (기대: 3)",
        '본문 = {"b": "다"} (기대: 1)',
        "b에 ['가', '나'] 중 아무것도 없음",
        "b에 빠진 내용: ['라']",
        "b에 있으면 안 되는 내용: ['다']",
        "모델 호출 수 = 0 (기대: 1 이상)",
        "에이전트 호출 수 = 1 (기대: 0)",
        "에이전트 동시 호출 수 = 1 (기대: 2)",
        "it-agent에 보낸 요청: user = 김 (기대: 이)",
        "meeting-agent에 보낸 요청: 하나도 없음",
    ]
    assert failed.results[0].in_english[0] == "step 2: status 200 (expected 201)"


def test_no_view_of_a_korean_report_has_english_labels(failed):
    assert str(failed).endswith("통과 0/2")
    assert "통과 0/2" in html(failed)
    texts = [str(failed), summary(failed), *(result_text(one, verbose=True) for one in failed.results)]
    assert ENGLISH.findall("\n".join(texts)) == []


def test_a_saved_report_holds_the_edition_alone(failed):
    saved = failed.model_dump_json()
    assert "expected" not in saved
    assert Report.model_validate_json(saved).results[0].problems == failed.results[0].problems


@pytest.mark.parametrize(
    ("case", "says"),
    [
        ({"expect": {"status": 20}}, "100 이상"),
        ({"expect": {"status": 2000}}, "599 이하"),
        ({"method": "PUT"}, "쓸 수 있는"),
    ],
)
def test_a_value_out_of_range_is_explained_in_korean(open_lab, tmp_path, case, says):
    (tmp_path / "mine.json").write_text(json.dumps({"cases": [{"body": {}} | case]}), encoding="utf-8")
    with pytest.raises(LabError, match=says):
        open_lab(lang="ko").test("mine.json")
