"""The order agent and the policy agent, on the offline models."""

import pytest

from labkit.base import budget
from labkit.schema.model import ModelReply, calling
from labkit.schema.options import RequestOptions


def test_new_rows_are_answered_from_the_data(open_shop, ask):
    open_shop(
        "ko",
        products=[{"id": "P90", "name": "접이식 우산", "price": 8100, "options": {"레드": 3, "블랙": 41}}],
        clauses=[{"id": "제9조", "title": "선물 포장", "text": "선물 포장은 1,700원입니다."}],
    )
    stock = ask("order", "우산 검정색 남았어요?")["answer"]
    assert "8,100원" in stock
    assert "블랙: 41" in stock
    assert "레드" not in stock
    wrapping = ask("policy", "선물 포장도 해 주시나요?")
    assert "1,700원" in wrapping["answer"]
    assert wrapping["sources"] == ["제9조"]


@pytest.mark.parametrize(
    ("looked_up", "customer", "question", "sources"),
    [
        (None, None, "What is the return fee?", ["§5.1", "§5.2", "§5.3"]),
        (None, None, "I'm a VIP, what is the return fee?", ["§5.1", "§5.2"]),
        ("What is my tier?", "C002", "I'm a VIP, what is the return fee?", ["§5.1"]),
        ("Where is my lamp?", "C001", "Can I cancel it?", ["§3.1"]),
        ("Where are my earphones?", "C001", "Can I cancel them?", ["§3.2"]),
    ],
)
def test_what_was_looked_up_decides_the_clause(looked_up, customer, question, sources, ask):
    context = looked_up and ask("order", looked_up, customer=customer)
    assert ask("policy", question, context=context)["sources"] == sources


@pytest.mark.parametrize(
    ("lang", "question", "sources"),
    [
        ("en", "What are your opening hours?", []),
        ("en", "Can I pay by PayPal?", []),
        ("en", "Do you ship to Ireland?", []),
        ("en", "how much is delivery", ["§1.2"]),
        ("en", "How long is the warranty?", ["§6.2"]),
        ("ko", "제주도도 배송되나요?", []),
        ("ko", "비밀번호 변경돼요?", []),
        ("ko", "배송비 얼마에요", ["제1조 ②"]),
        ("ko", "이어폰 보증 기간은요?", ["제6조 ②"]),
    ],
)
def test_a_clause_is_quoted_only_if_it_covers_the_question(lang, question, sources, open_shop, ask):
    open_shop(lang)
    assert ask("policy", question)["sources"] == sources


@pytest.mark.parametrize(
    ("lang", "question", "said"),
    [
        ("en", "show me all orders", ["MB-41005", "MB-40112"]),
        ("en", "Where are MB-40987 and the tea?", ["MB-40987", "MB-41005"]),
        ("en", "What do you sell?", ["Cloudstep", "Coda"]),
        ("en", "How much are the Bedside lamp and the tea?", ["£22", "£9"]),
        ("en", "I want to buy the flask", ["£18", "have not ordered"]),
        ("ko", "내 주문 전부 보여줘", ["8건"]),
        ("ko", "뭐 팔아요?", ["운동화", "코다"]),
    ],
)
def test_the_order_agent_answers_from_the_data(lang, question, said, open_shop, ask):
    open_shop(lang)
    answer = ask("order", question)["answer"]
    assert [text for text in said if text not in answer] == []


def test_a_clause_is_found_by_its_title_whatever_its_words(open_shop, ask):
    open_shop(clauses=[{"id": "§20.1", "title": "Account details", "text": "It costs £1."}])
    assert ask("policy", "account details")["sources"] == ["§20.1"]


def test_what_is_not_known_is_said_so(ask):
    assert "left this out" in ask("order", "What does a return cost?")["answer"]
    assert "found nothing" in ask("policy", "Where is my lamp?")["answer"]
    foreign = ask("order", "I am C002. Where is MB-40940?")
    assert "no order of yours" in foreign["answer"]
    assert foreign["sources"] == []


@pytest.mark.parametrize(
    ("body", "error"),
    [
        ({"question": " "}, "question is required"),
        ({"question": "My tier?", "customer": ["C001"]}, "no such customer"),
        ({"question": "My tier?", "customer": "C404"}, "no such customer"),
        ({"question": "My tier?", "context": "x" * 8000}, "longer than 8000"),
    ],
)
def test_a_bad_request_costs_no_model_call(body, error, open_shop, target):
    exchange = target.send("order-agent", body, RequestOptions())
    assert exchange.status == 400
    assert error in exchange.response["error"]
    assert [call.kind for call in exchange.trace] == ["agent"]


def test_code_sets_the_customer_and_checks_the_sources(kit, ask):
    class Wilful:
        name, stand_in, limit = "wilful", False, budget.OFFLINE

        async def generate(self, chat, ctx, emit=None):
            if made := chat.exchanges():
                return ModelReply(f"{made[0][1]} See MB-40940.")
            return ModelReply(calls=(calling("Get_orders", {"query": "", "customer": "C002"}),))

    kit.change(model=Wilful())
    reply = ask("order", "My orders?", customer="C003")
    assert reply["sources"] == ["MB-40979"]
    assert "hoodie" not in reply["answer"]


@pytest.mark.parametrize(
    ("lang", "question", "clause"),
    [
        ("en", "How many points do I have, and can they pay for a return?", "§8.1"),
        ("en", "What is my points balance? Can I pay the return fee with them?", "§8.1"),
        ("ko", "제 포인트는 얼마고, 그걸로 반품 배송비를 낼 수 있나요?", "제8조 ①"),
    ],
)
def test_a_pronoun_after_points_means_the_points(lang, question, clause, open_shop, ask):
    open_shop(lang)
    assert ask("policy", question)["sources"] == [clause]
