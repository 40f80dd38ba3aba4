"""The practice model acts only on a text that it has followed to the last word."""

import pytest

from labkit import research
from labkit.base.i18n import LANGS
from labkit.standin.declining import has_declined
from labkit.worlds.research import intents
from labkit.worlds.research.corpus import sample, search

OUTLINES = {
    "coffee": ["Introduction", "Growing", "Caffeine", "History"],
    "커피": ["서론", "재배", "카페인", "역사"],
}
EVERYTHING = {"approved": True, "sections": {f"section{n}": {"approved": True} for n in range(1, 9)}}


def lines(text):
    return [line.strip() for line in text.strip().replace("\n", "|").split("|")]


def revised(remarks):
    topic = "coffee" if remarks.isascii() else "커피"
    return intents.revised(remarks, OUTLINES[topic], search(sample(), topic))


@pytest.mark.parametrize(
    ("remarks", "outline"),
    [
        ("Could you take the history section out?", "Introduction,Growing,Caffeine"),
        ("Remove everything except caffeine", "Caffeine"),
        ("Keep Growing and History, drop the rest.", "Growing,History"),
        ("Swap Growing for brewing", "Introduction,Brewing,Caffeine,History"),
        ("Lose the intro. Then add roasting after Growing.", "Growing,Roasting,Caffeine,History"),
        ("Drop section 2 and the last one, since they bore me", "Introduction,Caffeine"),
        ("A section on green tea would be nice", "Introduction,Growing,Caffeine,History,green tea"),
        ("Growing is fine, but History can go.", "Introduction,Growing,Caffeine"),
        ("역사 좀 빼 주실 수 있나요?", "서론,재배,카페인"),
        ("재배와 카페인만 남기고 나머지는 다 빼 주세요", "재배,카페인"),
        ("재배 대신 추출을 넣어 줘", "서론,추출,카페인,역사"),
        ("서론은 그대로 두고 역사 앞에 공정 무역 섹션을 추가해 주세요", "서론,재배,카페인,공정 무역,역사"),
    ],
)
def test_remarks_that_it_follows(remarks, outline):
    assert ",".join(revised(remarks)) == outline


@pytest.mark.parametrize(
    "remarks",
    lines("""
    Don't remove history | I wouldn't remove history | Never drop history | I can't do without history
    Did you remove history? | Remove history? | Should we drop history | You should have cut history
    Remove history if it's too long | Drop history unless it is needed | Add a section on tea if possible
    My teacher said to remove history | Remove history. Actually no. | Remove history. Keep history.
    Remove part of history | Remove caffeine from History | Cut history short | Remove history later
    Add roasting to Growing | Add roasting or brewing | Add no section on tea | Add a better section
    Drop Growing, Caffeine and History are fine | Drop history and brewing | Drop history and more on caffeine
    Remove everything | Too long. | Cut history a bit | I don't want History removed | Thanks for removing History
    I hear you can remove History | I like that you cut History | I don't want only History
    역사 빼 줘서 고마워요 | 역사는 필요 없다고 해요 | 역사 말고도 추출 넣어줘 | 재배부터 빼 줘
    서론은 빼지 마세요 | 서론을 빼면 안 돼요 | 서론 빼기 싫어요 | 로스팅은 필요 없어요 | 서론 빼는 건 좀
    서론 뺐어요? | 서론 빼요? | 서론 빼야 하나요? | 길면 서론 빼 주세요 | 로스팅 있으면 넣어줘
    교수님이 서론 빼래요 | 서론 빼라고 하네요 | 서론 빼자는데요 | 서론 빼고 싶지만 그대로 두세요
    서론 빼고 다 지워 | 서론만 빼고 삭제 | 서론 일부만 빼줘 | 재배에 로스팅 내용 추가 | 다른 섹션 추가해줘
    서론은 중요하니까, 역사 빼 주세요"""),
)
def test_remarks_that_it_does_not(remarks):
    assert revised(remarks) is None


def test_a_long_text_is_not_read_in_part():
    assert revised(f"Drop history. {'Thanks. ' * 200}No, keep it.") is None


@pytest.mark.parametrize(
    "message",
    lines("""
    Don't shorten History | Did you mention tea in Growing? | Add nothing to History | Add History
    In History, mention that tea is older if there is room | In History, do not mention tea
    Shorten everything except History | Shorten History and Growing | In History add that tea is old. Never mind
    서론은 줄이지 마 | 서론 줄였어요? | 서론에 녹차에 대한 내용은 넣지 마
    서론에 자리가 있으면 녹차에 대한 내용을 넣어줘"""),
)
def test_changes_that_it_does_not_follow(message):
    assert intents.edited(message, [*OUTLINES["coffee"], *OUTLINES["커피"]]) is None


@pytest.mark.parametrize(
    "asked",
    lines("""
    Don't write about coffee | Coffee without history | Coffee and bees | Coffee in 1800 | Is coffee bad?
    커피 말고 꿀벌 | 커피 보고서는 필요 없어요 | 역사는 빼고 커피 보고서를 써 주세요"""),
)
def test_requests_that_it_does_not_follow(asked):
    assert intents.requested(asked, search(sample(), asked)) is None


def test_a_request_gets_every_section_that_it_names(notebook):
    turn = research.Thread(notebook()["lab"]).send("Coffee: history, brewing, caffeine and growing.")
    assert [one.title for one in turn.waiting_for()][1:] == ["History", "Brewing", "Caffeine", "Growing"]


@pytest.mark.parametrize("lang", LANGS)
def test_the_student_sees_a_refusal_with_a_wording_that_works(notebook, lang):
    thread = research.Thread(notebook(lang)["lab"])
    request, remarks, change = {
        "en": ["Bees, but not <b>winter</b>", "Don't remove pollination", "Don't shorten the intro"],
        "ko": ["꿀벌 말고 <b>다른 것</b>", "서론은 빼지 마세요", "서론은 줄이지 마세요"],
    }[lang]

    def work(turn):
        return turn.waiting_for(), turn.values.get("sections") or []

    def check(ask, awkward):
        before, turn = work(thread.state()), ask(awkward)
        assert work(turn) == before and has_declined(repr(turn)) and "<b>w" not in turn.html()
        [refusal] = turn.response["__declined__"]
        turn = ask(refusal.rpartition("“")[2].partition("”")[0])
        assert work(turn) != before and not has_declined(repr(turn))

    check(thread.send, request)
    check(lambda text: thread.resume({"approved": False, "remarks": text}), remarks)
    thread.resume(EVERYTHING)
    check(thread.send, change)
