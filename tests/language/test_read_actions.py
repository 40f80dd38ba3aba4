"""Reading meeting notes. The examples and their action items are model-labelled."""

import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from labkit.worlds.helpdesk.language import Action, read_actions


@pytest.mark.parametrize(
    ("notes", "expected"),
    [
        ("Tom Okafor will update the guide by Friday.", Action("Tom Okafor", "update the guide", "Friday")),
        ("- Al: fix the login bug (by next Monday)", Action("Al", "fix the login bug", "next Monday")),
        ("- Order new chairs - Bea - 10/30", Action("Bea", "Order new chairs", "10/30")),
        ("Renew the domain (owner: Zoltán, due Nov 3)", Action("Zoltán", "Renew the domain", "Nov 3")),
        ("Fix the flaky test. Owner: Ravi. Due Friday.", Action("Ravi", "Fix the flaky test", "Friday")),
        ("By Thursday, Ines should book flights.", Action("Ines", "book flights", "Thursday")),
        ("Will will call the bank by May 4", Action("Will", "call the bank", "May 4")),
        ("Ava to send the Monday report by 3 March", Action("Ava", "send the Monday report", "3 March")),
        ("Jo and Kim will test the app.", Action("Jo and Kim", "test the app", None)),
        ("| Send invoice | Noor | Monday |", Action("Noor", "Send invoice", "Monday")),
        ("The parking review has no owner yet.", Action(None, "The parking review", None)),
        ("Nobody has picked up the pricing page yet.", Action(None, "the pricing page", None)),
        ("TODO: rotate keys", Action(None, "rotate keys", None)),
        ("임서준은 화요일까지 인증서를 갱신한다.", Action("임서준", "인증서를 갱신한다", "화요일")),
        ("안내문은 문가영이 내일 중 보낸다.", Action("문가영", "안내문은 보낸다", "내일 중")),
        ("- 한도윤: 견적서 발송 (11/3까지)", Action("한도윤", "견적서 발송", "11/3")),
        ("자료 준비(담당: 배수아, 기한: 10월 30일)", Action("배수아", "자료 준비", "10월 30일")),
        ("최 과장이 3분기 결과를 공유하기로 했다.", Action("최 과장", "3분기 결과를 공유하기로 했다", None)),
        ("지영이가 모레까지 연락할 예정", Action("지영", "연락할 예정", "모레")),
        ("- 워크숍 장소 섭외 (담당 미정)", Action(None, "워크숍 장소 섭외", None)),
    ],
)
def test_one_item(notes: str, expected: Action) -> None:
    assert read_actions(notes) == [expected]
    assert read_actions(unicodedata.normalize("NFD", notes)) == [expected]


@pytest.mark.parametrize(
    ("notes", "owners"),
    [
        (
            "Attendees: Maya Chen, Priya. 1) Priya to send the draft. 2) Maya announces it today. "
            "3) The rules need revising; the owner will be decided later. Next meeting is on May 2.",
            ["Priya", "Maya", None],
        ),
        ("Discussion:\n- Sales were up.\nAction items:\n- Al: fix it\n- Wiki cleanup", ["Al", None]),
        ("Sam will draft the FAQ by Wednesday and Lena will review it.", ["Sam", "Lena"]),
        (
            "참석: 탁재이, 봉시우. 1) 실사를 탁재이가 마친다. 2) 봉시우는 매뉴얼을 고친다.",
            ["탁재이", "봉시우"],
        ),
        ("정하늘은 5일까지 시안을 만들고 남궁민수가 이번 주 안에 검토한다.", ["정하늘", "남궁민수"]),
    ],
)
def test_several_items(notes: str, owners: list[str | None]) -> None:
    assert [action.owner for action in read_actions(notes)] == owners


@pytest.mark.parametrize(
    "notes",
    [
        "",
        "We chatted about the roadmap. Nobody objected. Mark is happy. Next sync: Monday.",
        "Prices will rise next year. The launch will be big. Tom will be away on Friday.",
        "Marketing: numbers look good. Design: nothing new.",
        "임대료가 올랐다. 정다은이 발표했다. 특별한 할 일은 없다. 다음 회의는 금요일.",
    ],
)
def test_discussion_is_no_action(notes: str) -> None:
    assert read_actions(notes) == []


PIECES = ["Ann", "will", "by Friday", "김하나가", "내일까지", "한다", "owner:", "TBD", "1)", *"\n,.:-()"]


@settings(deadline=None)
@given(st.text() | st.lists(st.sampled_from(PIECES)).map(" ".join))
def test_any_notes_give_items_with_wording(notes: str) -> None:
    assert all(action.task for action in read_actions(notes))
