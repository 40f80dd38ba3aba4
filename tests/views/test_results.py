"""Results as HTML and as text."""

import json
from html.parser import HTMLParser
from types import SimpleNamespace

import pytest

from labkit import Comparison, Exchange
from labkit.display import calls, labels
from labkit.display.html import html
from labkit.display.json_lines import json_lines
from labkit.display.notebook import announce
from labkit.display.text import plain, summary

MARKUP = '</pre><script>alert("x")</script><img src=x>'


def marked(value, *paths):
    return [(line.key + line.text, line.absent) for line in json_lines(value, paths) if line.marked]


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize("value", [None, [], {"a": {}, "b": [1, [2, {"c": "한\n글"}]], "d": list(range(20))}])
def test_the_lines_are_the_json(value):
    assert json.loads("".join(line.key + line.text for line in json_lines(value))) == value


@pytest.mark.parametrize(
    ("path", "lines"),
    [
        ("results.1.route", [('"route": "b"', False)]),
        ("results.-2.route", [('"route": "a"', False)]),
        ("results.*.route", [('"route": "a"', False), ('"route": "b"', False)]),
        ("count", [('"count": ', True)]),
        ("results.2.route", [("[2]: ", True)]),
        ("results.0.route.deeper", [('"route": "a"', False)]),
    ],
)
def test_the_failing_path_is_marked_even_when_it_is_missing(path, lines):
    assert marked({"results": [{"route": "a"}, {"route": "b"}]}, path) == lines


def test_a_marked_path_is_shown_however_much_comes_before_it():
    value = {"results": [{"n": n} for n in range(50_000)], "reply": "late"}
    assert marked(value, "results.40000.n", "reply") == [('"n": 40000', False), ('"reply": "late"', False)]
    assert len(json_lines(value, ["results.*.n"])) < 300


def test_what_anyone_wrote_stays_text(result, report, call):
    asked = {"messages": [{"role": MARKUP, "content": MARKUP}]}
    trace = [call(0, kind="model", request=asked, note=MARKUP), call(1, name=MARKUP, request={"q": MARKUP})]
    texts = dict.fromkeys(("hint", "printed", "webhook", "model"), MARKUP)
    one = result(
        MARKUP, False, problems=[MARKUP], response={MARKUP: MARKUP}, paths=[MARKUP], trace=trace, **texts
    )
    whole = report(one, notices=[MARKUP])
    for shown in (one, whole, Comparison(cases=MARKUP, reports={MARKUP: whole})):
        page = Page(html(shown))
        assert not page.tags & {"script", "img"}
        assert MARKUP in page.text


@pytest.mark.parametrize(
    "response", ["x" * 10**6, list(range(200_000)), {f"k{n}": "v" * 999 for n in range(999)}], ids=type
)
def test_a_megabyte_makes_a_small_page(response, result, report, call):
    one = result(passed=False, response=response, trace=[call(0, response=response)])
    assert len(html(one)) < 60_000
    assert len(html(report(*[one.model_copy() for _ in range(100)]))) < 400_000


def test_a_long_report_still_opens_its_failure(result, report):
    page = html(report(*[result(f"fine {n}") for n in range(80)], result("the last one", False)))
    opened = page.partition('<details class="lk-case" open>')[2].partition("</summary>")[0]
    assert "the last one" in opened
    assert "lab.inspect" in page


def test_a_long_conversation_keeps_its_instructions_and_says_what_it_left_out(call):
    messages = [{"role": "user", "content": str(n)} for n in range(10)]
    shown = calls.prompt_of(call(0, kind="model", request={"messages": messages}), 3)
    assert shown == [("user", "0"), ("… (+7)", ""), ("user", "8"), ("user", "9")]


def test_a_run_that_the_service_stopped_is_not_shown_as_a_failure(report):
    head = html(report(trouble="no credit", notices=["no credit"])).partition("</style>")[2]
    assert "Stopped early" in head
    assert "✘" not in head
    assert "Passed" not in head


@pytest.mark.parametrize("view", [html, plain])
def test_a_result_names_its_model_its_pace_and_its_faults(view):
    shown = view(
        Exchange(webhook="w", model="practice", stand_in=True, simulated=True, faults={"model": "fence"})
    )
    assert all(label in shown for label in ("practice model (a stand-in)", "simulated", "fault: model fence"))


def test_text_cannot_rewrite_the_terminal(result):
    assert "\x1b" not in plain(result("\x1b[2J", False, printed="\x1b[2J"))


def test_the_summary_gives_a_repeated_failure_once(result, report):
    assert summary(report(result("twice", False), result("twice", False, run=2))).count("twice") == 1


@pytest.mark.parametrize(
    ("name", "stand_in", "says"),
    [("practice", True, "stand-in"), ("gpt", False, "your key"), ("recorded gpt", False, "recording")],
)
def test_the_banner_says_what_answers(name, stand_in, says, capsys):
    announce("lab01", "en", SimpleNamespace(name=name, stand_in=stand_in))
    assert says in capsys.readouterr().out


def test_durations():
    shown = [labels.duration(seconds) for seconds in (0, 0.012, 0.5, 0.9999, 12.34)]
    assert shown == ["<1 ms", "12 ms", "0.50 s", "1.0 s", "12.3 s"]


def test_a_pass_by_older_code_is_not_shown_as_a_pass(result, report):
    step = Exchange(webhook="mine", stale=["The cell failed."])
    shown = report(result(earlier=[step]), result(), exercise="route")
    data, metadata = shown._repr_mimebundle_()
    assert (shown.ok, metadata) == (False, {})
    for text in data.values():
        assert "Passed" not in text
        assert text.count("The cell failed.") == 1


@pytest.mark.parametrize(
    ("response", "is_shown"),
    [
        ({"reply": MARKUP}, True),
        ({"reply": " "}, False),
        ({"reply": ["a"]}, False),
        (["reply"], False),
        (None, False),
    ],
)
def test_a_reply_stands_first_as_text_and_nothing_else_is_folded_away(response, is_shown):
    body = html(Exchange(webhook="mine", status=200, response=response)).partition("</style>")[2]
    assert ("lk-reply" in body.partition("lk-pair")[0], "lk-fold" in body) == (is_shown, is_shown)
    assert "<script" not in body
