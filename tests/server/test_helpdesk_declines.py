"""The helpdesk's stand-in answers a whole message or says what it did not follow. The labels are model-labelled."""

import json

import pytest

from labkit.base.i18n import LANGS
from labkit.schema.options import RequestOptions
from labkit.standin.declining import has_declined
from labkit.world.states import WorldStates
from labkit.worlds.helpdesk import i18n

OWNER = {"en": "Sofia Marin", "ko": "박서연"}  # of T-1002
PROMPT = 'JSON: {"tasks": [{"type": "it|meeting|other", "text": "..."}]}'


@pytest.fixture
def ask(kit, target):
    def ask(question, lang="en", script=None):
        kit.change(states=WorldStates(lang))
        return target.send(
            "it-agent", {"question": question, "user": OWNER[lang]}, RequestOptions(script=script)
        ).response

    return ask


@pytest.fixture
def said(llm):
    def said(message, **options):
        messages = [{"role": "system", "content": PROMPT}, {"role": "user", "content": message}]
        return llm.chat.completions.create(model="m", messages=messages, **options).choices[0].message.content

    return said


@pytest.mark.parametrize(
    ("lang", "question", "sources"),
    [
        ("en", "Reset my password, unlock my account, fix the printer", ["FAQ-001", "FAQ-002", "FAQ-004"]),
        ("ko", "비밀번호 초기화하고 계정 잠금 풀고 프린터도 고쳐 주세요", ["FAQ-001", "FAQ-002", "FAQ-004"]),
        ("en", "My VPN keeps dropping, and what's the status of T-1002?", ["FAQ-003", "T-1002"]),
        ("en", "Any word on T-1002? Also my mailbox is nearly full.", ["T-1002", "FAQ-005"]),
        ("ko", "T-1002 상태랑 프린터 고치는 법", ["T-1002", "FAQ-004"]),
        ("en", "I typed my password wrong too many times and now my account is locked", ["FAQ-002"]),
        ("en", "How do I get Photoshop onto my work laptop?", ["FAQ-006"]),
    ],
)
def test_every_request_in_a_question_is_answered(ask, lang, question, sources):
    response = ask(question, lang)
    assert (response["sources"], response["route"]) == (sources, i18n.text("helpdesk.auto", lang))


@pytest.mark.parametrize(
    ("question", "also"),
    [
        ("The printer won't print. What about T-1001?", "not in your name"),
        ("The printer won't print. What about T-9999?", "no answer to “T-9999”"),
        ("The printer won't print. My webcam is broken too.", "no answer to “My webcam is broken too.”"),
        ("The printer won't print. Book a taxi.", "no answer to “Book a taxi.”"),
        ("The printer won't print. Zorp the flibber, please.", "stand-in"),
    ],
)
def test_no_part_of_a_question_is_dropped_silently(ask, question, also):
    answer = ask(question)["answer"]
    assert "print queue" in answer and also in answer


@pytest.mark.parametrize(
    ("lang", "question"),
    [
        ("en", "What's the password for the guest wifi?"),
        ("en", "How much does a colour page cost on the office printer?"),
        ("en", "Why do we have to change our password every 90 days?"),
        ("en", "How do I uninstall the software?"),
        ("en", "Cancel T-1002"),
        ("ko", "도어락 비밀번호를 까먹었어요"),
        ("ko", "프린터 양면 인쇄 되나요?"),
        ("ko", "비번초기화해주고프린터도봐줘"),
    ],
)
def test_a_question_that_is_only_near_an_entry_does_not_get_its_answer(ask, lang, question):
    response = ask(question, lang)
    assert has_declined(response["answer"])
    assert (response["sources"], response["route"]) == ([], i18n.text("helpdesk.handoff", lang))


def test_a_scored_case_is_never_declined_for_how_the_code_words_the_question(ask):
    assert ask("Don't chat. If you can, say why the VPN drops.", script={"tasks": []})["sources"] == [
        "FAQ-003"
    ]


@pytest.mark.parametrize(
    "message",
    [
        "No need to summarise the meeting, just tell me how to fix the printer.",
        "The VPN is fine now. It's the printer that's playing up.",
        "Check T-1003, sorry, I mean T-1002.",
        "If T-1002 isn't done, reset my password.",
        "Did you reset my password?",
        "Victor told me that the printer is broken.",
        "List the action items, except the ones about the VPN.",
        "회의록 요약은 필요 없고 프린터 고치는 법만 알려줘",
        "T-1001, 아니 T-1004 상태 알려주세요",
        "T-1004가 반려됐으면 메일함 정리하는 법 알려줘",
        "프린터 고쳐 주셔서 감사합니다. T-1002는요?",
        "팀장님이 프린터가 고장이라고 하셨어요",
    ],
)
def test_a_hedged_message_is_declined_by_the_splitter_and_the_supervisor(said, message):
    (task,) = json.loads(said(message))["tasks"]
    assert task["type"] == "other" and has_declined(task["text"]) and message in task["text"]
    tools = [
        {"type": "function", "function": {"name": name}} for name in ("Ask_IT_agent", "Ask_meeting_agent")
    ]
    assert task["text"] in said(message, tools=tools)


@pytest.mark.parametrize("lang", LANGS)
def test_the_wording_that_it_suggests_works(said, ask, lang):
    wording = i18n.text("helpdesk.plain_wording", lang)
    assert [task["type"] for task in json.loads(said(wording))["tasks"]] == ["it", "it", "meeting"]
    assert ask(wording, lang)["sources"] == ["FAQ-004", "T-1002"]


@pytest.mark.parametrize(
    ("lang", "question", "sources"),
    [
        # A complaint may be in any words.
        ("en", "The copier upstairs is sulking", ["FAQ-004"]),
        ("ko", "출력 보냈는데 감감무소식이에요", ["FAQ-004"]),
        # The subject is implied.
        ("en", "My login got blocked after several wrong guesses", ["FAQ-002"]),
        ("ko", "로그인을 세 번 틀렸더니 막혔어요", ["FAQ-002"]),
        ("ko", "재택 중인데 집에서 회사 네트워크 접속이 안 돼요", ["FAQ-003"]),
        ("en", "How do I install Blender?", ["FAQ-006"]),
        # Context is no task.
        ("en", "I can't send anything because my inbox is full.", ["FAQ-005"]),
        ("en", "I need Tableau for a project. How do I get it installed?", ["FAQ-006"]),
        ("ko", "출장 다녀왔더니 비번이 기억 안 나요", ["FAQ-001"]),
        # Korean joins requests with endings.
        ("ko", "계정이 잠긴 데다가 인쇄도 안 돼요", ["FAQ-002", "FAQ-004"]),
        ("ko", "T-1002 확인한 다음 메일함 비우는 법 알려줘", ["T-1002", "FAQ-005"]),
        # A ticket's number needs no letter.
        ("en", "Any news on ticket #1002?", ["T-1002"]),
        ("ko", "1002번 티켓 어떻게 됐어요?", ["T-1002"]),
    ],
)
def test_a_plain_request_is_answered_in_other_wordings(ask, lang, question, sources):
    response = ask(question, lang)
    assert response["sources"] == sources and not has_declined(response["answer"])


@pytest.mark.parametrize(
    ("lang", "question"),
    [
        ("en", "Any progress on the keyboard I requested?"),  # there may be a ticket
        ("ko", "어제 요청한 키보드 언제 와요?"),
        ("en", "I could do with Visio, please"),  # it may be an installation
        ("en", "Can you install a shelf?"),
        ("en", "Chrome won't download anything"),
        ("en", "My Zoom password isn't working"),
        ("en", "We got a new printer"),
        ("ko", "프린터 옆 형광등이 나갔어요"),
    ],
)
def test_it_declines_where_an_answer_or_the_lack_of_one_would_be_a_guess(ask, lang, question):
    response = ask(question, lang)
    assert has_declined(response["answer"]) and not response["sources"]
