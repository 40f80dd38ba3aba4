"""The practice model on requests that no case has."""

import pytest

from labkit import research
from labkit.base.i18n import LANGS
from labkit.worlds.research.corpus import sample

EVERYTHING = {"approved": True, "sections": {f"section{n}": {"approved": True} for n in range(1, 9)}}


def titles(turn):
    return [section.title for section in turn.waiting_for()]


@pytest.mark.parametrize("lang", LANGS)
def test_every_topic_gets_a_report_from_its_own_documents(notebook, lang):
    lab = notebook(lang)["lab"]
    documents = [one for one in sample() if one.lang == lang]
    assert len(documents) == len(sample()) / 2
    for topic in {one.topic for one in documents}:
        thread = research.Thread(lab)
        thread.send({"en": f"Tell me about {topic}.", "ko": f"{topic}에 대해 조사해 줘."}[lang])
        opening, *rest = thread.resume(EVERYTHING).values["sections"]
        texts = {one.heading: one.text for one in documents if one.topic == topic}
        assert topic in opening["content"] and len(rest) == 3
        assert all(section["content"] == texts[section["title"]] for section in rest)


def test_what_is_outside_the_corpus_is_not_made_up(notebook):
    thread = research.Thread(notebook()["lab"])
    turn = thread.send("The risks and the history of skydiving.")
    assert not turn.interrupts and "don't know" in turn.values["messages"][-1]["content"]
    assert "Honeybees" in turn.notes()[0]
    thread.send("Coffee, please.")
    thread.resume({"approved": False, "remarks": "Add a section on volcanoes."})
    assert "I don't know" in thread.resume(EVERYTHING).values["sections"][-1]["content"]


REMARKS = {
    "en": (
        "Coffee: growing, roasting and brewing.",
        [
            ("Please add a caffeine section at the end.", "Introduction Growing Roasting Brewing Caffeine"),
            ("Drop the second section, and rename brewing to Cups.", "Introduction Roasting Cups Caffeine"),
            ("I'd like something about history. Leave out the intro.", "Roasting Cups Caffeine History"),
            ("Keep only Roasting, Cups and Caffeine.", "Roasting Cups Caffeine"),
        ],
    ),
    "ko": (
        "커피의 재배, 로스팅, 추출을 정리해 주세요.",
        [
            ("맨 끝에 카페인 섹션을 추가해 주세요.", "서론 재배 로스팅 추출 카페인"),
            ("두 번째 섹션은 빼고 추출의 제목을 내리기로 바꿔 주세요.", "서론 로스팅 내리기 카페인"),
            ("역사에 대한 내용도 넣어 줘. 서론은 필요 없어요.", "로스팅 내리기 카페인 역사"),
            ("로스팅, 내리기, 카페인만 남겨 주세요.", "로스팅 내리기 카페인"),
        ],
    ),
}


@pytest.mark.parametrize("lang", LANGS)
def test_remarks_change_the_outline_as_they_say(notebook, lang):
    thread = research.Thread(notebook(lang)["lab"])
    request, rounds = REMARKS[lang]
    thread.send(request)
    for remarks, expected in rounds:
        assert titles(thread.resume({"approved": False, "remarks": remarks})) == expected.split(), remarks
    unknown = thread.resume({"approved": False, "remarks": "More zest!"})
    assert titles(unknown) == expected.split() and "More zest" in repr(unknown)
    renamed = thread.resume(EVERYTHING).values["sections"][1]
    assert "CUP-3" in renamed["footer"]


@pytest.mark.parametrize(
    ("lang", "add", "added", "shorten"),
    [
        ("en", "Mention tea in the Roasting section.", "Note: tea.", "Make the last section shorter."),
        (
            "ko",
            "로스팅 섹션을 고쳐서 녹차에 대한 설명을 덧붙여 줘.",
            "참고: 녹차.",
            "마지막 섹션을 짧게 줄여 줘.",
        ),
        ("ko", "로스팅에 향이 좋다고 덧붙여 줘.", "참고: 향이 좋다.", "마지막 섹션을 짧게 줄여 줘."),
    ],
)
def test_a_message_changes_the_section_that_it_names(notebook, lang, add, added, shorten):
    names = notebook(lang)
    thread = research.Thread(names["lab"])
    thread.send(REMARKS[lang][0])
    before = [one["content"] for one in thread.resume(EVERYTHING).values["sections"]]
    thread.send(add)
    thread.send(shorten)
    unknown = thread.send("Make it sing.")
    after = [one["content"] for one in unknown.values["sections"]]
    assert after == [*before[:2], f"{before[2]} {added}", before[3].partition(". ")[0] + "."]
    assert unknown.values["messages"][-1]["content"] == names["ASK_WHICH"] and unknown.notes()


def test_a_title_inside_a_longer_one_is_not_named(notebook):
    thread = research.Thread(notebook()["lab"])
    thread.send(REMARKS["en"][0])
    thread.resume({"approved": False, "remarks": "Add a section on brewing at home."})
    turn = thread.resume({"approved": False, "remarks": "Drop brewing at home."})
    assert titles(turn) == ["Introduction", "Growing", "Roasting", "Brewing"]


def test_a_revision_that_is_retried_keeps_its_remarks(notebook):
    thread = research.Thread(notebook()["lab"])
    thread.send(REMARKS["en"][0])
    thread.resume({"approved": False, "remarks": "Drop roasting."}, faults={"model": "http-500"})
    assert titles(thread.retry()) == ["Introduction", "Growing", "Brewing"]


def test_a_prompt_without_the_keys_is_told_so(notebook):
    names = notebook()
    exec(
        "def write_node(state):\n"
        "    outline = list(state['proposal']['sections'].values())\n"
        "    ask_json(WRITE_PROMPT, {'outline': outline, 'sources': state['sources']})",
        names,
    )
    thread = research.Thread(names["lab"])
    thread.send("A report on coffee.")
    assert "keys (section1" in thread.resume(EVERYTHING).notes()[0]


def test_a_prompt_works_outside_a_run(notebook):
    names = notebook()
    state = {"request": "Solar panels: cost", "sources": names["search"]("Solar panels: cost")}
    state |= names["propose_node"](state) | {"review": EVERYTHING}
    written = {one["title"]: one["content"] for one in names["write_node"](state)["sections"]}
    assert "80 percent" in written["Cost"]
    assert names["ask_json"]("Make an outline.", state["sources"]) == {}
