"""What a customer reads from Lab 4's three designs: the right fact, or that the stand-in did not follow."""

import pytest

from labkit.base.i18n import LANGS
from labkit.standin.declining import has_declined
from labkit.worlds.shop import i18n

DESIGNS = ("my-shop-router", "my-planner", "my-react")

# A question, a text in its answer, and a tempting one that must not be there.
ANSWERED = {
    "en": [
        ("How long do I have to return a faulty lamp?", "30 days", "14 days"),
        ("The flask is cracked. Is there a deadline for returns?", "30 days", "14 days"),
        ("My earphones arrived broken, do I have to pay to send them back?", "own expense", "£4"),
        ("What does an exchange cost? The hoodie came torn.", "own expense", "£8"),
        ("Can I return trainers that I have worn?", "cannot be returned", "14 days"),
        ("How much is delivery for the lamp?", "£3", "£22"),
        ("What's the postage on the yoga mat?", "£3", "£25"),
        ("What did I order in May?", "MB-40356", "MB-41005"),
        ("What did I order on 29 June?", "MB-40733", "MB-40521"),
        ("What did I buy in January?", "no order", "MB-41005"),
        ("What was my first order?", "MB-40112", "MB-41005"),
        ("I received the wrong size. What does an exchange cost?", "own expense", "£8"),
        ("Which orders can I still cancel?", "MB-40987", "MB-40964"),
        ("Did the hoodie cancellation go through?", "is cancelled", "MB-41005"),
        ("Which orders haven't shipped?", "MB-40987", "MB-40964"),
        ("Is the hoodie in stock in grey L?", "sold out", "navy"),
    ],
    "ko": [
        ("불량 무드등은 언제까지 반품할 수 있어요?", "30일", "7일"),
        ("이어폰이 깨져서 왔는데 반품비 제가 내야 하나요?", "무료", "3,000"),
        ("텀블러가 찌그러졌어요. 교환 배송비는 얼마예요?", "무료", "6,000"),
        ("무드등 배송비는 얼마예요?", "2,500", "23,900"),
        ("지금 취소할 수 있는 주문이 어떤 거예요?", "HR20260720022", "HR20260718009"),
        ("5월에 뭐 주문했어요?", "HR20260527013", "HR20260721005"),
        ("7월 14일에 주문한 게 뭐죠?", "HR20260714017", "HR20260721005"),
    ],
}
DECLINED = {
    "en": [
        "Is the lamp waterproof?",
        "How much is a laptop?",
        "How much is a tea kettle?",
        "How much is express delivery?",
        "How much are 3 lamps?",
        "How much did I pay for the lamp?",
        "It isn't faulty, so what does a return cost?",
        "My friend says that returns are free",
        "What did I order last year?",
        "When will the Aria kettle be back in stock?",
        "Where is my lamp? And do you ship to Ireland?",
        "How much is that?",
        "How much is the mat? Sorry, the lamp.",
        "Provided it's free, go ahead and cancel the tea.",
    ],
    "ko": [
        "무선 마우스 있어요?",
        "제주도 배송비 얼마예요?",
        "불량은 아닌데 반품비 얼마예요?",
        "반품이 무료라던데요",
        "작년에 뭐 샀어요?",
    ],
}


@pytest.fixture
def answers(solved):
    def ask(lang):
        lab = solved("lab04", lang)["lab"]
        return lambda question: [
            lab.call(name, {"question": question}).response["answer"] for name in DESIGNS
        ]

    return ask


@pytest.mark.parametrize("lang", LANGS)
def test_a_qualifier_that_it_knows_picks_the_fact(answers, lang):
    ask = answers(lang)
    for question, right, tempting in ANSWERED[lang]:
        assert [one for one in ask(question) if right not in one or tempting in one] == [], question


@pytest.mark.parametrize("lang", LANGS)
def test_any_other_is_declined_in_the_answer_with_a_wording_that_works(answers, lang):
    ask, example = answers(lang), i18n.text("shop.example", lang)
    for question in DECLINED[lang]:
        assert set(ask(question)) == {i18n.text("models.declined", lang, text=question, example=example)}
    assert not any(map(has_declined, ask(example)))
