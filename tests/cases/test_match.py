import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from labkit.runner.match import match, resolve
from labkit.schema.cases import Expect
from labkit.schema.trace import Call

BODY = {
    "count": 2,
    "reply": "전원을 보세요",
    "ok": True,
    "none": [],
    "tasks": [{"type": "it"}, {"type": "other"}],
}


def problems(expect, body=BODY, status=200, trace=()):
    return [problem.text for problem in match(Expect.model_validate(expect), status, body, list(trace))]


@pytest.mark.parametrize(
    ("expect", "found"),
    [
        ({}, []),
        ({"status": 400}, ["status 200 (expected 400)"]),
        ({"equals": {"tasks.1.type": "other", "tasks.-1.type": "other", "gone.0.x": None, "count": 2.0}}, []),
        ({"equals": {"tasks.*.type": ["it", "other"]}}, []),
        ({"equals": {"total": 3}}, ["total = null (expected 3)"]),
        ({"equals": {"tasks.0.agent": "it-agent"}}, ["tasks.0.agent = null (expected it-agent)"]),
        ({"equals": {"count": "2"}}, ['count = 2 (expected "2")']),
        ({"equals": {"ok": 1}}, ["ok = true (expected 1)"]),
        ({"contains": {"reply": ["없음", "전원"], "tasks": '"type": "it"', "count": 2}}, []),
        ({"contains": {"reply": ["a", "b"]}}, ["reply has none of ['a', 'b']"]),
        ({"contains": {"none": "["}}, ["none has none of ['[']"]),
        ({"contains_all": {"reply": ["전원", "대기열"]}}, ["reply lacks ['대기열']"]),
        ({"not_contains": {"reply": ["전원", "b"], "gone": "null"}}, ["reply must not have ['전원']"]),
    ],
)
def test_checks_on_the_response(expect, found):
    assert problems(expect) == found


def test_the_status_is_always_checked():
    assert problems({"equals": {"count": 2}}, status=500) == ["status 500 (expected 200)"]


TRACE = [
    Call(id=0, kind="model", name="model", start=0, seconds=1),
    Call(id=1, kind="agent", name="it-agent", start=1, seconds=2, request={"user": "A", "question": "vpn"}),
    Call(id=2, parent=1, kind="model", name="model", start=1, seconds=1),
    Call(id=3, kind="agent", name="it-agent", start=2, seconds=2, request={"user": "B", "question": "mail"}),
    Call(id=4, kind="agent", name="meeting-agent", start=4, seconds=1, request={}),
]


@pytest.mark.parametrize(
    ("calls", "found"),
    [
        ({"model": 1, "agents": {"min": 3, "together": 2}}, []),
        ({"meeting-agent": 0}, ["calls to meeting-agent = 1 (expected 0)"]),
        ({"model": {"min": 2}}, ["calls to model = 1 (expected at least 2)"]),
        ({"agents": {"together": 3}}, ["calls to agents in flight together = 2 (expected 3)"]),
        ({"it-agent": {"each": {"equals": {"user": "A"}}}}, ["request to it-agent: user = B (expected A)"]),
        ({"it-agent": {"some": [{"contains": {"question": "mail"}}]}}, []),
        (
            {"it-agent": {"some": [{"contains": {"question": "x"}}]}},
            ["request to it-agent: question has none of ['x']"],
        ),
    ],
)
def test_checks_on_the_students_own_calls(calls, found):
    assert problems({"calls": calls}, trace=TRACE) == found


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text("ab가", max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from("xyz"), inner, max_size=3),
    max_leaves=10,
)
PATHS = st.lists(st.sampled_from(["x", "y", "0", "1", "-1", "*", "", "²", "9" * 30]), max_size=3).map(
    ".".join
)
SEEDED = settings(derandomize=True, max_examples=200, deadline=None, database=None)


@SEEDED
@given(body=VALUES, path=PATHS, other=VALUES)
def test_equals_passes_on_exactly_the_value_that_is_there(body, path, other):
    found = resolve(body, path)
    assert problems({"equals": {path: found}}, body) == []
    is_same = json.dumps(found, sort_keys=True) == json.dumps(other, sort_keys=True)
    assert (problems({"equals": {path: other}}, body) == []) == is_same


@SEEDED
@given(
    body=VALUES,
    path=PATHS,
    needles=st.lists(st.text("ab가[x", min_size=1, max_size=2), min_size=1, max_size=3),
)
def test_contains_and_not_contains_are_opposites_and_contains_all_is_each(body, path, needles):
    def passes(kind, wanted):
        return not problems({kind: {path: wanted}}, body)

    assert passes("contains", needles) != passes("not_contains", needles)
    assert passes("contains_all", needles) == all(passes("contains", needle) for needle in needles)


@pytest.mark.parametrize(
    ("answers", "reply", "problems"),
    [
        (["Dial 4711.", "Ann:\nplan"], "1. Dial 4711.\n2. Ann:\n   plan", []),
        (["Dial 4711.", "Sorry."], "1. Dial 4711.", ["reply lacks a text of results.*.answer"]),
        (["Dial 4711.", " "], "1. Dial 4711.", ["results.*.answer has a blank text"]),
        ([], "", ["results.*.answer has a blank text"]),
    ],
)
def test_a_value_quotes_the_texts_at_another_path(answers, reply, problems):
    body = {"reply": reply, "results": [{"answer": answer} for answer in answers]}
    found = match(Expect(quotes={"reply": "results.*.answer"}), 200, body, None)
    assert [problem.text for problem in found] == problems
