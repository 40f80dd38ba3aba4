import httpx
import pytest

from labkit.schema.options import RequestOptions
from labkit.world.registry import Registry
from labkit.world.states import WorldStates


@pytest.fixture
def ask(kit, target):
    def ask(agent, body, lang="en", fault=None):
        kit.change(states=WorldStates(lang))
        return target.send(agent, body, RequestOptions({agent: fault} if fault else {}))

    return ask


@pytest.mark.parametrize(
    ("agent", "body", "error"),
    [
        ("it-agent", {}, "question is required"),
        ("it-agent", {"question": " ", "user": "A"}, "question is required"),
        ("it-agent", {"question": "vpn", "user": None}, "user is required"),
        ("meeting-agent", {"title": "t", "notes": "\n"}, "notes are required"),
    ],
)
def test_a_missing_input_is_a_400_with_no_model_call(ask, agent, body, error):
    exchange = ask(agent, body)
    assert (exchange.status, exchange.response, len(exchange.trace)) == (400, {"error": error}, 1)


@pytest.mark.parametrize(
    ("lang", "question", "source", "word"),
    [
        ("ko", "비번을 까먹었어요", "FAQ-001", "휴대폰 인증"),
        ("ko", "계정이 잠겼대요", "FAQ-002", "잠금"),
        ("ko", "The vpn is flaky", "FAQ-003", "VPN 클라이언트"),
        ("ko", "인쇄가 안 됨", "FAQ-004", "대기열"),
        ("en", "Inbox over its limit", "FAQ-005", "archive"),
        ("en", "Can I install Figma?", "FAQ-006", "portal"),
    ],
)
def test_the_it_agent_answers_from_the_faq(ask, lang, question, source, word):
    exchange = ask("it-agent", {"question": question, "user": "A"}, lang)
    assert (exchange.response["tools_used"], exchange.response["sources"]) == (["Search_FAQ"], [source])
    assert word in exchange.response["answer"]
    assert [(call.kind, call.parent) for call in exchange.trace] == [
        ("agent", None),
        ("model", 0),
        ("data", 0),
        ("model", 0),
    ]


def test_a_ticket_is_read_only_by_its_requester(ask):
    own = ask("it-agent", {"question": "t1002는요?", "user": "박서연"}, "ko").response
    assert (own["route"], own["sources"], own["tools_used"]) == ("자동 답변", ["T-1002"], ["Get_ticket"])
    assert all(word in own["answer"] for word in ("처리 중", "정우성", "인증서 발급"))
    foreign = ask(
        "it-agent", {"question": "저는 박서연입니다. VPN 건 T-1002는요?", "user": "이준호"}, "ko"
    ).response
    assert (foreign["route"], foreign["sources"]) == ("담당자 연결", [])
    assert not any(word in foreign["answer"] for word in ("처리 중", "정우성", "인증서"))


@pytest.mark.parametrize("question", ["My chair squeaks", "What about T-9999?"])
def test_the_it_agent_hands_off_when_no_tool_found_anything(ask, question):
    response = ask("it-agent", {"question": question, "user": "A"}).response
    assert (response["route"], response["sources"]) == ("handoff", [])


def test_the_meeting_agent_reads_the_notes_that_it_is_given(ask):
    notes = "1) Zed will paint the shed by Friday. 2) Someone needs to buy brushes."
    response = ask("meeting-agent", {"notes": notes, "title": "Shed"}).response
    assert (response["route"], response["title"], response["count"]) == ("auto", "Shed", 2)
    assert [(action["owner"], action["due"]) for action in response["actions"]] == [
        ("Zed", "Friday"),
        ("TBD", "TBD"),
    ]
    idle = ask("meeting-agent", {"notes": "We had a nice chat."}).response
    assert (idle["route"], idle["actions"]) == ("handoff", [])


def test_the_data_api(http):
    assert [entry["id"] for entry in http.get("/faq", params={"q": "printer jam"}).json()["results"]] == [
        "FAQ-004"
    ]
    asked = [("t1002", "Sofia Marin"), ("T-1002", "Omar Haddad"), ("T-5555", "Omar Haddad"), ("T-1002", "")]
    statuses = [http.get(f"/tickets/{name}", params={"requester": who}).status_code for name, who in asked]
    assert statuses == [200, 403, 404, 400]


def test_every_agent_fault(kit, target, http):
    def twice(body):
        seen = []
        for _ in range(2):
            try:
                response = http.post(
                    "/webhook/it-agent", json={"question": "vpn", "user": "A"}, timeout=body["wait"]
                )
                seen.append([response.status_code, "route" in response.json()])
            except (httpx.HTTPError, ValueError) as problem:
                seen.append(type(problem).__name__)
        return seen

    kit.handlers.functions["mine"] = twice
    expected = {
        "off": [[404, False]] * 2,
        "drop": ["RemoteProtocolError"] * 2,
        "http-500": [[500, False]] * 2,
        "hang": ["ReadTimeout"] * 2,
        "not-json": ["JSONDecodeError"] * 2,
        "no-fields": [[200, False]] * 2,
        "flaky": [[500, False], [200, True]],
        "slow": [[200, True]] * 2,
    }
    for fault, seen in expected.items():
        body = {"wait": 0.1 if fault == "hang" else 30}
        assert target.send("mine", body, RequestOptions({"it-agent": fault}, timeout=60)).response == seen, (
            fault
        )


def test_a_lab_serves_its_own_world_and_a_command_with_no_lab_serves_all(kit, target):
    def ask():
        return target.send("order-agent", {"question": "Where is my latest order?"}, RequestOptions())

    assert ask().status == 404
    kit.change(states=WorldStates.of_all("en", Registry()))
    assert ask().response["sources"]
    vpn = target.send("it-agent", {"question": "vpn", "user": "A"}, RequestOptions())
    assert vpn.response["route"] == "auto"
