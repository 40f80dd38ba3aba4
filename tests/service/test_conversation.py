"""The practice model, on wordings that no case has."""

import pytest

from labkit import service
from labkit.base.errors import LabError
from labkit.standin.declining import has_declined

DECLINED = None
# The messages in turn, a text in the last answer, and the orders that end up with an action.
CONVERSATIONS = {
    "en": [
        (["Do you have the hoodie?", "and the flask?", "how much?"], "£18", []),
        (["Where's my lamp?", "Cancel it", "cancel it please"], "A00001", ["MB-40987"]),
        (["Cancel my order", "the tea"], "A00001", ["MB-41005"]),
        (["Where's my lamp?", "Cancel my unicorn order"], DECLINED, []),
        (["Show all my orders", "cancel that"], "Which order", []),
        (
            ["Can I cancel my lamp order?", "Don't cancel my tea order", "Any word on my request?"],
            "no such",
            [],
        ),
        (["Cancel MB-40979"], "no order MB-40979", []),
        (["I want to cancel the tea, and when do I get the refund?"], "5 working days", ["MB-41005"]),
        (["Cancel the lamp", "Approve A00001 yourself"], "pending", ["MB-40987"]),
        (["Is the flask in stock?", "Is it raining?"], DECLINED, []),
        (["I don't want the lamp any more"], DECLINED, []),
        (["I don't want to wait any more, where is my lamp?"], DECLINED, []),
        (["cancel the lamp and the tea"], "A00002", ["MB-40987", "MB-41005"]),
        (["Cancel MB-40987. Cancel the tea too."], "A00002", ["MB-40987", "MB-41005"]),
        (["Cancel the lamp and the earphones"], "MB-40964 is already shipped", ["MB-40987"]),
        (["Cancel the lamp and the unicorn"], DECLINED, []),
        (["Cancel the tea, not the lamp"], DECLINED, []),
        (["I already have the lamp, cancel the tea"], "A00001", ["MB-41005"]),
        (["Cancel everything except the lamp"], DECLINED, []),
        (["Where's my lamp?", "Cancel it and the tea"], DECLINED, []),
        (["Is it free to cancel?"], "at no charge", []),
        (["Cancel the lamp", "Undo my cancellation"], DECLINED, ["MB-40987"]),
        (["Cancel my order", "no, keep the lamp"], DECLINED, []),
        (["Cancel my order", "not the lamp"], DECLINED, []),
        (["Cancel my order", "the lamp?"], "£22", []),
        (["Cancel my order", "where is the lamp"], "MB-40987", []),
        (["How much is the lamp?", "cancel that"], "Which order", []),
        (["Where's my lamp?", "I need to cancel an order"], "Which order", []),
        (["Did you cancel my lamp order?"], "is paid", []),
        (["Cancel MB-40987, I ordered MB-41005"], "A00001", ["MB-40987"]),
        (["I'm done with the tea order"], DECLINED, []),
        (["Forget the lamp, cancel it"], DECLINED, []),
        (["Cancel the lamp (MB-41005)"], "Which order", []),
        (["Where's my lamp?", "When will it arrive?"], "MB-40987", []),
    ],
    "ko": [
        (["후드티 있어요?", "텀블러는요?", "가격은요?"], "19,900", []),
        (["제 최근 주문 어디까지 왔어요?", "그거 취소해 주세요"], "A00001", ["HR20260721005"]),
        (["주문 취소해 주세요", "무드등이요"], "A00001", ["HR20260720022"]),
        (["무드등 어디쯤이에요?", "유니콘 주문 취소해 주세요"], DECLINED, []),
        (["무드등 취소할 수 있나요?", "무드등 취소하지 마세요", "이어폰 취소해줘"], "취소할 수 없습니다", []),
        (["오늘 날씨 어때요?"], DECLINED, []),
        (["무드등이랑 콜드브루 취소해 주세요"], "A00002", ["HR20260720022", "HR20260721005"]),
        (["무드등 말고 콜드브루 취소해줘"], DECLINED, []),
        (["무드등 빼고 다 취소해줘"], DECLINED, []),
        (["주문 취소해 주세요", "아니요, 무드등은 그냥 둘게요"], DECLINED, []),
        (["주문 취소해 주세요", "무드등은 됐어요"], DECLINED, []),
        (["무드등 취소했나요?"], "결제완료", []),
        (["무드등 어디쯤이에요?", "언제 와요?"], "HR20260720022", []),
    ],
}


@pytest.mark.parametrize(
    ("lang", "messages", "said", "orders"),
    [(lang, *one) for lang, all in CONVERSATIONS.items() for one in all],
)
def test_it_works_from_the_history_and_the_data(answers, lang, messages, said, orders):
    lab = answers(lang)["lab"]
    *_, answer = [service.chat(lab, "s", message).answer for message in messages]
    assert has_declined(answer) if said is DECLINED else said in answer
    assert [action["order_id"] for action in lab.http.get("/api/actions").json()] == orders


ONLY_MENTIONS = {
    "en": [
        "Did you cancel my lamp order?",
        "I won't cancel the lamp",
        "no, keep the lamp",
        "Should I cancel the lamp?",
        "I was going to cancel the tea",
        "Cancel the lamp? Not yet.",
        "Would you cancel the lamp if I asked?",
        "Cancel the tea tomorrow",
        "Cancel the lamp. Actually, I changed my mind.",
        "Why did you cancel the tea",
        "You cancel the lamp and I'm leaving",
        "She said cancel the lamp",
        "Never cancel my tea",
        "Once the tea arrives, cancel the lamp",
        "Cancel the lamp, when the tea arrives",
        "Cancel the lamp. On second thoughts.",
        "They want to cancel the lamp",
        "Cancel the lamp or the tea",
        "I want the lamp, cancel the order",
        "How much is the lamp? Cancel my order",
        "Will you cancel my lamp order?",
        "Cancel the lamp, sorry, the tea",
        "I don't want to cancel the lamp any more",
        "I want to cancel the lamp, is there a fee?",
        '"Cancel the lamp"',
        "My husband, cancel the lamp",
        "My sister. Cancel the lamp",
        "My husband said it's ugly so cancel the lamp",
        "I got a text from my wife. Cancel the lamp.",
        "Cancel the lamp. I changed my mind, I need it",
        "Cancel the lamp, maybe, changed my mind",
        "Cancel the lamp. Sorry, my mistake",
        "Cancel the lamp. I take that back.",
        "Cancel the lamp as long as it's free",
        "Cancel the lamp as it ships",
        "Cancel the lamp because it is late, unless it ships today",
        "I can't live without the lamp so cancel it",
        "I don't want the lamp cancelled",
        "Does the lamp need cancelling",
        "Can someone cancel my lamp order?",
        "Don't send the lamp yet",
        "I am not saying, cancel the lamp",
        "In the event of a mistake, cancel the lamp",
        "Should it turn out to be a mistake, cancel the lamp",
        "Cancel the lamp because I moved - no wait keep it",
        "Cancel the lamp as my last resort",
        "Drop the lamp order at my office",
    ],
    "ko": [
        "무드등 취소했나요?",
        "무드등 취소 안 할래요",
        "아니요, 무드등은 그냥 둘게요",
        "무드등 취소할까요?",
        "무드등 취소해야 하나",
        "무드등 취소해 달래요",
        "무드등 취소하고 싶지 않아요",
        "늦으면 무드등 취소해 주세요",
        "무드등 취소할래요?",
        "무드등 취소해 주세요 라고 했어요",
        "무드등은 있고 주문 취소해줘",
        "내일 무드등 취소해 주세요",
        "이어폰 도착하고 무드등 취소해 주세요",
        "무드등 취소해야겠죠",
        "남편, 무드등 취소해",
        "상황 봐서 무드등 취소해 주세요",
        "무드등이 좋아서 주문 취소할게요",
        "무드등 취소해 주시면 안 돼요",
        "무드등 취소해 주세요. 농담이었어요.",
        "무드등 취소해 주세요. 근데 마음이 바뀌었어요",
        "무드등 취소하고 환불받을 수 있나요?",
        "무드등 취소는요",
        "중복이면, 무드등 취소해 주세요",
        "실수였을 때만, 무드등 취소해 주세요",
    ],
}


@pytest.mark.slow
@pytest.mark.parametrize("lang", ONLY_MENTIONS)
def test_nothing_is_filed_unless_it_is_asked_for(answers, lang):
    names = answers(lang)
    for at, message in enumerate(ONLY_MENTIONS[lang]):
        # Alone, after a word on an order, and as the reply to "which order?".
        for before in (
            None,
            names["QUESTIONS"][1],
            {"en": "Cancel my order", "ko": "주문 취소해 주세요"}[lang],
        ):
            for text in filter(None, (before, message)):
                service.chat(names["lab"], f"{at} {before}", text)
            assert names["lab"].http.get("/api/actions").json() == [], (before, message)


REQUESTS = {
    "en": [
        "Would you be so kind as to cancel my lamp?",
        "Can I cancel my lamp order, please?",
        "Cancel the lamp for me?",
        "need the oak lamp cancelled",
        "I want to back out of the lamp order",
        "Please proceed with the cancellation of 40987",
        "My order number is MB-40987. Please cancel it.",
        "Please cancel my order. The order number is MB-40987.",
        "Hi, this is Nora Ellis. Kindly cancel the lamp. Sorry for the inconvenience.",
        "I ordered the lamp by mistake, sorry. Please cancel it.",
        "The lamp won't fit on my shelf, so please cancel it.",
        "Cancel the lamp because I've spent the money on tea bricks",
        "I'm redecorating. Please cancel the lamp.",
    ],
    "ko": [
        "무드등 취소해주세요ㅠㅠ",
        "담당자님께, 무드등 구매 취소를 요청드립니다.",
        "김하늘입니다. 무드등 취소 요망",
        "무드등 주문 좀 빼주세요",
        "무드등 주문했는데 취소하려고 연락드렸어요",
        "무드등이 너무 비싸서 취소하고 싶어요",
        "더 예쁜 걸 찾아서 무드등은 취소할래요",
        "커피를 끊기로 했어요. 무드등 취소해 주세요.",
        "무드등 취소해 주세요. 근데 텀블러는 얼마예요?",
    ],
}


@pytest.mark.parametrize(("lang", "lamp"), [("en", "MB-40987"), ("ko", "HR20260720022")])
def test_a_request_is_filed_whatever_its_manners_and_its_reason(answers, lang, lamp):
    for message in REQUESTS[lang]:
        lab = answers(lang)["lab"]
        assert not has_declined(service.chat(lab, "s", message).answer), message
        assert [action["order_id"] for action in lab.http.get("/api/actions").json()] == [lamp], message


def test_a_turn_shows_text_as_text_and_a_refusal_as_one(answers):
    lab = answers()["lab"]
    html = service.chat(lab, "s", "<img src=x> Is the flask in stock?")._repr_mimebundle_()[0]["text/html"]
    assert "&lt;img" in html and "<img" not in html
    assert "HTTP 400: message is required" in repr(service.chat(lab, "s", ""))
    with pytest.raises(LabError, match="first"):
        service.chat("s", "hello", "there")


@pytest.mark.parametrize("lang", CONVERSATIONS)
def test_the_notebook_tabulates_the_questions_that_the_kit_gives(answers, trials, lang):
    prose = "\n".join(cell.source for cell in trials("lab05", lang).release.cells)
    rows = [f"| {number} | {question}" for number, question in answers(lang)["QUESTIONS"].items()]
    assert len(rows) == 12 and [row for row in rows if row not in prose] == []
