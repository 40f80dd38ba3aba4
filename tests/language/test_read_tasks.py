"""Splitting helpdesk messages. The examples and their types are model-labelled."""

import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from labkit.worlds.helpdesk.language import Task, read_tasks

# A letter for each task: it, meeting, other.
REQUESTS = [
    ("i", "Hi team, I'm working from home today and the VPN won't connect. Any ideas?"),
    ("i", "The projector in room B doesn't turn on"),
    ("ii", "The printer and the VPN are both down."),
    ("ii", "Any update on t1001? The scanner is jammed too."),
    ("o", "My payslip shows the wrong amount, who should I talk to?"),
    ("oo", "Recommend a place for the team dinner and tell me how to get a parking permit."),
    ("i", "Just got back from vacation and my password has expired."),
    ("ii", "How do I set up my email on my phone, and how do I connect to the guest wifi?"),
    ("i", "hey my screen went black and nothing happens when i press the power button"),
    ("io", "The wifi is slow in the east wing. The coffee machine is broken too."),
    ("ii", "비번 까먹었고 와파도 안 잡혀요"),
    ("i", "회의실 프로젝터가 안 켜져요"),
    ("oi", "연차 신청 방법이랑 VPN 설치 방법 알려주세요"),
    ("o", "사무실 에어컨이 고장났어요. 너무 더워요."),
    ("i", "지난주에 모니터 신청했는데 T-1003 진행 상황 알 수 있을까요?"),
    ("i", "곧 회의 들어가야 하는데 마이크가 안 돼요ㅠㅠ"),
    ("i", "이상한 메일을 받았는데 링크를 눌러버렸어요. 괜찮을까요?"),
    ("ii", "인터넷 안됨 프린터 고장"),
    ("oi", "사원증을 잃어버렸고 노트북 배터리도 금방 닳아요"),
    ("ii", "t1001 상태랑 t1004 상태 알려줘"),
    ("m", "VPN 장애 회의 내용 요약 부탁드려요. 감사합니다."),
    ("io", "마우스 고장났는데 교체 되나요? 의자도 바꾸고 싶어요."),
    ("ii", "Two things: my dock stopped charging the laptop, and I need access to the marketing folder."),
    ("io", "The label printer prints gibberish. Do we get the day after Thanksgiving off?"),
    ("iii", "VPN won't connect, Outlook won't open, and the printer says offline."),
    ("i", "I got a new phone and now my authenticator codes don't work, so I can't log in."),
    ("i", "I'm at the airport and my flight is in an hour. I can't get my email on the hotel wifi. Help!"),
    ("m", "I missed yesterday's meeting. What are my action items?"),
    ("i", "Could you add me to the sales distribution list? I moved teams last week."),
    ("oi", "The elevator is stuck on 5 and the TV in the lobby has no signal"),
    ("ii", "My emails are bouncing, plus Zoom says my version is too old."),
    ("io", "메일 첨부파일이 안 열리는데요, 그리고 택배 보내려면 어디로 가야 돼요?"),
    ("oim", "헬스장 이용 시간 알려주고 크롬 느린 것도 봐주고 스크럼 메모 요약해줘"),
    ("o", "거래처에 보낼 사과 메일 좀 써주세요"),
    ("oo", "출장비 정산 언제까지예요? 제 자리 형광등도 나갔어요."),
    ("i", "지금 출장 중이고 호텔에 있는데 회사 메일 접속이 안 돼요"),
    ("i", "근태 입력하는 사이트에서 오류가 납니다"),
    ("mio", "회의록 액션아이템 부탁. T-1001 끝났나요? 오늘 점심 뭐예요?"),
    ("om", "월요일 대회의실 잡아주시고요 지난주 기획 회의 결정사항도 정리해 주세요"),
    ("i", "지난주에 접수한 건 아직 소식이 없네요. 번호는 T-1003입니다."),
    ("io", "컴터 켜면 파란 화면 뜨는데 이거 왜 이래요? 글고 연말정산 서류 언제까지 내요?"),
    ("oi", "다음 주 금요일 반차 쓰려고 하는데 어떻게 하나요? 그리고 ERP 권한 신청도요"),
    ("i", "프린터가 안 돼요. 전원도 껐다 켜봤고 케이블도 확인했어요. 용지도 있어요."),
    ("mo", "미팅에서 나온 얘기 정리해주세요. 이 문서 영어로 번역도 해주시고요."),
    ("ii", "I keep getting kicked off the wifi, and when I do get on, SharePoint says access denied."),
    ("i", "Is there a way to get a loaner laptop while mine is being repaired?"),
    ("ii", "Mailbox almost full - can I get more space? Also getting tons of spam lately."),
    ("io", "I'd like to request an ergonomic mouse and a standing desk."),
    ("i", "I clicked on a link in an email and now there are pop-ups everywhere"),
    ("m", "Can you read the meeting notes and tell me what I need to do before Friday's deadline?"),
    ("oio", "Where can I get a new lanyard? My keyboard is missing the E key. Is the gym free for staff?"),
    ("io", "How do I map the network drive? How do I claim overtime?"),
    ("ii", "와이파이 자꾸 튕기고 겨우 붙어도 셰어포인트 권한이 없대요"),
    ("i", "노트북 수리 맡기는 동안 쓸 대여 장비가 있나요?"),
    ("o", "아이가 태어나서 건강보험에 올리려고 하는데 누구한테 문의하나요?"),
    ("i", "메일에 있는 링크를 눌렀더니 광고창이 계속 떠요"),
    ("oi", "회의실 예약 어떻게 해요? 줌 링크는 어떻게 만들어요?"),
    ("ii", "My headset crackles on calls and the docking station doesn't detect my monitors."),
    ("i", "Hey, quick question. How do I share a big file with someone outside the company?"),
    ("ii", "Printer queue is stuck again!! and why does my laptop keep restarting??"),
    ("io", "Nothing comes out of the printer. Is there a vegetarian option at the canteen today?"),
    ("i", "I need to recover an email I deleted last month."),
    ("ii", "The intranet is showing a certificate warning. My desk phone has no dial tone."),
    ("i", "Can you tell me why ticket t1004 was rejected and what I can do about it?"),
    ("oi", "Who's in charge of ordering snacks? My spacebar is stuck btw"),
    ("ii", "헤드셋에서 지지직 소리가 나고 도킹스테이션이 모니터를 인식 못 해요"),
    ("i", "저기요 질문 하나만요. 외부 업체에 대용량 파일 보내려면 어떻게 해요?"),
    ("i", "회의실 와이파이가 너무 약해요. 화상회의를 할 수가 없어요."),
    ("o", "탕비실에서 이상한 냄새가 나요. 누가 와서 봐주실 수 있나요?"),
    ("m", "회의록 읽고 할 일 뽑아서 표로 만들어 주세요. 마감일 빠른 순으로요."),
    ("i", "t1004 왜 반려됐어요? 다시 신청하려면 어떻게 해야 돼요?"),
    ("io", "와파 비번 좀 그리고 근처 카페 추천 좀"),
    ("iom", "인터넷 느림 / 주차 등록 / 회의록 요약"),
    ("oi", "점심 도시락 신청하려는데 방법 좀 알려주세요. 아 그리고 컴퓨터에서 삐 소리 나요"),
    ("i", "Outlook is stuck on the loading screen. I have to leave in an hour, so please hurry."),
    ("oi", "Can I swap my desk for one near the window? My ethernet port is dead as well."),
    ("ii", "I'm locked out of my account and my phone isn't receiving work email."),
    ("imo", "VPN help please. Then the meeting summary. Then a lunch spot."),
    ("i", "회의 중에 노트북이 혼자 꺼졌어요. 지금은 켜지지도 않아요. 오늘 밤 마감인데 큰일이네요."),
    ("mi", "회의록에서 제가 맡은 일만 알려줄래요? 마우스 휠이 헛돌아요."),
    ("im", "아웃룩이 계속 꺼져서 일을 못 하겠어요. 어제 미팅 정리도 해야 하는데 부탁해요."),
    ("im", "VPN 안 되는 거랑 회의록 요약 부탁해요"),
    ("mo", "회의록 정리한 뒤에 택시 불러줘"),
    ("io", "printer jammed\nholiday balance"),
    ("m", "I missed the retro. Can you give me the gist?"),
    ("im", "My VPN keeps dropping during calls. Also, summarise the meeting notes."),
    ("iio", "프로그램은 어떻게 깔고 비번은 어떻게 바꾸고 식당은 어디예요?"),
]
# These are beyond the rules, and must never be read in another way.
HARD = [
    ("mio", "회의 요약, 프린터 오류, 점심 메뉴 이렇게 세 개요"),
    ("i", "It's the printer, sorry no, the VPN that's playing up"),
    ("i", "I spilled coffee on my keyboard and some keys are sticking."),
    ("m", "Can you turn these notes into a to-do list? Ann will fix the VPN by Friday. Bob books the venue."),
    ("i", "I can't open the meeting notes file, it says it's corrupted"),
    ("i", "어제 비밀번호를 바꿨는데 아웃룩 로그인이 안 돼요. 어제부터 그래요."),
    ("i", "고객사 미팅 자료를 뽑아야 하는데 복합기가 안 돼요"),
    ("o", "What's the capital of Australia?"),
    ("ii", "The battery on my laptop only lasts an hour and the wifi keeps cutting out."),
    ("m", "We met about the office move and the new printers today. Please summarise the notes."),
    ("i", "재무팀 이수진입니다. 9시부터 세금계산서 발행 프로그램이 안 돼서 대금 지급을 못 하고 있어요."),
    ("mi", "회의록 요약해 주시고 결과는 메일로 보내주세요. 그리고 PC가 자꾸 재부팅돼요."),
    ("i", "집에서 접속하려는데 자꾸 연결이 끊어집니다. 공유기도 바꿔봤습니다."),
    ("o", "워크숍 버스 대절하고 싶은데 견적 받아볼 수 있나요?"),
    ("i", "I'm new here. How do I get on the wifi? I don't have the password."),
    ("i", "모니터를 하나 더 받고 싶은데 어디에 신청하면 되나요? 팀장님 승인이 필요한가요?"),
    ("i", "I can't fill in my timesheet because the VPN is down"),
    ("oi", "창가 쪽으로 자리 바꿀 수 있나요? 랜선도 접촉 불량이에요."),
]


def types(message: str, extra: dict[str, str] | None = None) -> list[str]:
    return [task.type for task in read_tasks(message, extra)]


@pytest.mark.parametrize(("expected", "message"), REQUESTS)
def test_types_in_order(expected: str, message: str) -> None:
    assert "".join(name[0] for name in types(message)) == expected
    assert all(task.followed for task in read_tasks(message))


@pytest.mark.parametrize(("expected", "message"), HARD)
def test_a_hard_message_is_read_rightly_or_not_followed(expected: str, message: str) -> None:
    tasks = read_tasks(message)
    remaining = iter(expected)
    assert all(task.type[0] in remaining for task in tasks if task.followed)
    assert len(tasks) == len(expected) or not all(task.followed for task in tasks)


@pytest.mark.parametrize(
    "texts",
    [
        ["Hi! I'm at home today. Outlook won't open. Any ideas?", "Please book a taxi. Thanks!"],
        ["t2041 진행 상황 봐주시고", "어제 미팅 내용 요약해 주세요."],
        ["The scanner (room 3) is jammed.", "Recap the standup."],
    ],
)
def test_context_stays_with_its_task(texts: list[str]) -> None:
    assert [task.text for task in read_tasks(" ".join(texts))] == texts


def test_connectors_and_list_markers_are_left_out() -> None:
    tasks = read_tasks("1) My mouse died 2) Order lunch. Also, the wifi is slow")
    assert [task.text for task in tasks] == ["My mouse died", "Order lunch.", "the wifi is slow"]


def test_pasted_notes_are_not_requests() -> None:
    message = "Summarise this:\n1. Ann will fix the VPN\n2. The printer is broken\nAlso my mouse died"
    assert types(message) == ["meeting", "it"]


def test_decomposed_hangul() -> None:
    message = "키보드가 고장났어요"
    assert read_tasks(unicodedata.normalize("NFD", message)) == [Task("it", message)]


@pytest.mark.parametrize("message", ["Zorp the flibber", "???", "forgot my pasword"])
def test_unknown_wording_is_not_followed(message: str) -> None:
    assert read_tasks(message) == [Task("other", message, followed=False)]


@pytest.mark.parametrize(
    ("extra", "message", "expected"),
    [
        ({"hr": "leave, payroll"}, "연차 며칠 남았어요? 근처 맛집도 알려줘", ["hr", "other"]),
        ({"hr": "leave, payroll"}, "재직증명서 발급해 주세요", ["hr"]),
        ({"hr": "leave, payroll"}, "I can't log in to the payroll portal", ["it"]),
        ({"site": "회의실 예약, 냉난방"}, "Book a room and recap the meeting", ["site", "meeting"]),
        ({"site": "회의실 예약, 냉난방"}, "호텔 예약해줘", ["other"]),
        ({"pets": "dogs, cats"}, "Can I bring my dog? The wifi is down", ["pets", "it"]),
        ({"security": "phishing"}, "I got a scam email and my mouse is broken", ["security", "it"]),
        ({"it": "parking"}, "Where is the parking?", ["other"]),
    ],
)
def test_added_types(extra: dict[str, str], message: str, expected: list[str]) -> None:
    assert types(message, extra) == expected


PIECES = ["vpn", "also", "and", "안 되고", "회의록", "랑", "요", "1)", "t1002", "lunch", "İ", *" \n,.?:-("]


@settings(deadline=None)
@given(
    st.text()
    | st.lists(st.sampled_from(PIECES)).map(" ".join)
    | st.lists(st.sampled_from(PIECES)).map("".join)
)
def test_tasks_are_ordered_slices_of_any_message(message: str) -> None:
    tasks = read_tasks(message)
    assert bool(tasks) == bool(message.strip())
    rest = unicodedata.normalize("NFC", message)
    for task in tasks:
        assert task.text.strip()
        assert task.text in rest
        rest = rest.partition(task.text)[2]
