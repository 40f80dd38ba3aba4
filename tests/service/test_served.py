"""`labkit serve --notebook` on the answers, from a client of plain urllib."""

import json
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

import pytest

from labkit.worlds.shop.rows import sample


@pytest.fixture(scope="module")
def url(tmp_path_factory, trials):
    notebook = tmp_path_factory.mktemp("served") / "lab05.ipynb"
    notebook.write_bytes(trials("lab05", "ko").hand_in())
    command = [sys.executable, "-X", "utf8", "-m", "labkit", "serve", "--notebook", notebook, "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            yield next(found[1] for line in server.stdout if (found := re.search(r"(http\S+)/admin", line)))
        finally:
            server.terminate()


def call(url, body=None):
    data = body and json.dumps(body).encode()
    return build_opener(ProxyHandler({})).open(
        Request(url, data, {"content-type": "application/json"}), timeout=60
    )


def status_and_body(url, body=None):
    try:
        with call(url, body) as response:
            return response.status, json.load(response)
    except HTTPError as refusal:
        with refusal:
            return refusal.code, json.load(refusal)


def ask(url, session_id, message):
    with call(f"{url}/api/chat", {"session_id": session_id, "message": message}) as response:
        events = [json.loads(line[5:]) for line in response if line.startswith(b"data:")]
    assert [event["type"] for event in events[-2:]] == ["answer", "done"]
    return [event["agent"] for event in events[:-2]], events[-2]["text"]


def test_that_has_a_price_in_one_conversation_and_is_asked_back_in_another(url):
    assert ask(url, "A", "쿠션 운동화 재고 있어요?")[0] == ["주문조회 에이전트"]
    assert "49,800" in ask(url, "A", "그거 얼마예요?")[1]
    assert ask(url, "B", "그거 얼마예요?") == ([], "어떤 상품을 말씀하시는 건가요?")


def test_a_cancellation_is_recorded_then_rejected_and_the_customer_is_told(url):
    agents, answer = ask(url, "C", "무드등 주문 취소해 줘")
    [action] = status_and_body(f"{url}/api/approvals")[1]
    assert agents == ["주문조회 에이전트", "요청처리 에이전트"]
    assert re.findall(r"A\d{5}", answer) == [action["action_id"]]
    assert (action["type"], action["order_id"], action["status"]) == (
        "주문취소요청",
        "HR20260720022",
        "승인대기",
    )
    rejected = status_and_body(f"{url}/api/approvals/{action['action_id']}", {"approve": False})
    assert rejected == (200, action | {"status": "반려"})
    assert status_and_body(f"{url}/api/approvals") == (200, [])
    assert "반려" in ask(url, "C", "취소 요청은 어떻게 됐어요?")[1]


def test_twenty_conversations_at_once_never_mix(url):
    products = (sample("ko").products * 2)[:20]

    def converse(number):
        ask(url, f"tab-{number}", f"{products[number].name} 재고 있나요?")
        return re.findall(r"[\d,]+원", ask(url, f"tab-{number}", "그건 얼마예요?")[1])

    with ThreadPoolExecutor(20) as pool:
        assert list(pool.map(converse, range(20))) == [[f"{product.price:,}원"] for product in products]


def test_racing_decisions_take_effect_once(url):
    [action_id] = re.findall(r"A\d{5}", ask(url, "D", "가장 최근 주문을 취소해 주세요.")[1])
    with ThreadPoolExecutor(8) as pool:
        decided = pool.map(status_and_body, [f"{url}/api/approvals/{action_id}"] * 8, [{"approve": True}] * 8)
        assert sorted(status for status, _ in decided) == [200] + [409] * 7
    assert status_and_body(f"{url}/shop/refunds")[1]["refunds"] == [{"order_id": "HR20260721005"}]


def test_the_pages_need_no_token_and_follow_the_edition(url):
    for path, title in {"/": "쇼핑몰 상담", "/admin": "승인 창구"}.items():
        with call(url + path) as response:
            assert f"<title>{title}</title>" in response.read().decode("utf-8")
