import json
import unicodedata

import jsonschema
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from labkit import LabError
from labkit.base import i18n
from labkit.runner.load import load_suite, parse_suite
from labkit.schema import catalog

SUITE = {
    "webhook": "my-split",
    "cases": [
        {"name": "프린터 고장", "request": "requests/요청.json", "expect": {"contains": {"reply": "대기열"}}},
        {"name": "inline", "body": '{"message": "안녕하세요"}', "expect": {"equals": {"route": "자동 답변"}}},
    ],
}
REQUEST = {"message": "프린터가 멈췄어요"}

SAVED = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16-be without a bom": lambda text: text.encode("utf-16-be"),
    "utf-16-le without a bom": lambda text: text.encode("utf-16-le"),
    "cp949": lambda text: text.replace("\n", "\r\n").encode("cp949"),
    "decomposed": lambda text: unicodedata.normalize("NFD", text).encode(),
    "decomposed and escaped": lambda text: json.dumps(
        json.loads(unicodedata.normalize("NFD", text))
    ).encode(),
}


def save(folder, encode=str.encode, request_name="요청.json"):
    for path, value in ((folder / "cases" / "s.json", SUITE), (folder / "requests" / request_name, REQUEST)):
        path.parent.mkdir(parents=True)
        path.write_bytes(encode(json.dumps(value, ensure_ascii=False, indent=2)))
    return folder / "cases" / "s.json"


@pytest.mark.parametrize("form", SAVED)
def test_a_file_as_people_save_it_equals_a_clean_one(tmp_path, form):
    suite = load_suite(save(tmp_path / "saved", SAVED[form]))
    assert suite == load_suite(save(tmp_path / "clean"))
    assert [case.body for case in suite.cases] == [REQUEST, {"message": "안녕하세요"}]


def test_a_request_file_with_a_decomposed_name_is_found(tmp_path):
    path = save(tmp_path, request_name=unicodedata.normalize("NFD", "요청.json"))
    assert load_suite(path).cases[0].body == REQUEST


def test_western_ansi_text_is_not_taken_for_korean(tmp_path):
    (tmp_path / "s.json").write_bytes('{"cases": [{"name": "don’t café", "body": {}}]}'.encode("cp1252"))
    assert load_suite(tmp_path / "s.json").cases[0].name == "don’t café"


def test_a_body_is_looked_for_beside_the_file_then_above_it_then_in_the_working_folder(tmp_path, monkeypatch):
    places = [tmp_path / "a" / "cases", tmp_path / "a", tmp_path / "cwd"]
    for place in places:
        place.mkdir(parents=True, exist_ok=True)
        (place / "b.json").write_text(json.dumps({"in": place.name}), encoding="utf-8")
    (places[0] / "s.json").write_text('{"cases": [{"request": ".\\\\b.json"}]}', encoding="utf-8")
    monkeypatch.chdir(places[2])
    for place in places:
        assert load_suite(places[0] / "s.json").cases[0].body == {"in": place.name}
        (place / "b.json").unlink()


def one(**case):
    return json.dumps({"webhook": "w", "cases": [{"name": "n", "body": {}, **case}]})


BROKEN = {
    "bad json": ('{"cases": [\n{"body": {},}]}', "line 2, column", "comma"),
    "empty": ("", "is empty", "Put the JSON"),
    "a list": ("[]", "top level", '"cases"'),
    "no cases": ('{"webhook": "w", "cases": []}', "at cases", "Add one"),
    "cases absent": ('{"webhook": "w"}', '"cases" is missing', "Add it"),
    "misspelt cases": ('{"case": []}', 'unknown key "case"', '"cases"'),
    "unknown key": (one(expect={"equal": {}}), "cases.0.expect", 'Did you mean "equals"'),
    "unknown key in a step": (one(body=None, steps=[{"bdy": {}}]), "cases.0.steps.0", '"body"'),
    "unknown rule key": (one(expect={"calls": {"model": {"mni": 1}}}), "expect.calls.model", '"min"'),
    "unknown callee": (one(expect={"calls": {"it_agent": 0}}), "expect.calls", '"it-agent"'),
    "unknown fault": (one(faults={"model": "fenced"}), "cases.0.faults", '"fence"'),
    "unknown script key": (one(model={"task": []}), "cases.0.model", '"tasks"'),
    "unknown data key": (one(data={"ticket": []}), "cases.0.data", '"tickets"'),
    "wrong type": (one(expect={"status": "ok"}), "expect.status", "a number"),
    "nothing to look for": (one(expect={"not_contains": {"reply": []}}), "not_contains.reply", "Give a text"),
    "missing request": (one(body="requests/none.json"), "cases.0.body", "Correct the path"),
    "two bodies": (one(request={}), "cases.0", "Keep one"),
    "no body": (one(body=None), "cases.0", 'Add "body"'),
    "another host": (one(path="//elsewhere/x"), "cases.0.path", 'one "/"'),
    "repeated key": (
        '{"cases": [{"body": {}, "expect": {}, "expect": {}}]}',
        '"expect" appears twice',
        "Merge",
    ),
    "newer": ('{"version": 2, "cases": []}', "version 2", "Update"),
    "deep": ("[" * 5000 + "]" * 5000, "levels deep", "Flatten"),
    "over 5 MB": (one(hint="x" * 5 * 2**20), "5 MB", "Split"),
}


@pytest.mark.parametrize("kind", BROKEN)
def test_a_broken_file_gets_one_line_with_the_file_the_place_and_the_fix(tmp_path, kind):
    text, place, fix = BROKEN[kind]
    (tmp_path / "broken.json").write_text(text, encoding="utf-8")
    with pytest.raises(LabError) as raised:
        load_suite(tmp_path / "broken.json")
    message = str(raised.value)
    assert "\n" not in message
    assert "broken.json" in message
    assert place in message
    assert fix in message


def test_errors_follow_the_edition():
    with i18n.language("ko"), pytest.raises(LabError, match="알 수 없는 키"):
        parse_suite({"case": []}, "s.json")


def test_the_schema_accepts_every_shipped_suite_and_refuses_a_typo():
    cases = catalog.shipped().root / "cases"
    validator = jsonschema.Draft202012Validator(json.loads((cases / "schema.json").read_bytes()))
    suites = [
        path for path in cases.glob("*/**/*.json") if "requests" not in path.parts and path.name != "lab.json"
    ]
    assert len(suites) > 20
    for path in suites:
        validator.validate(json.loads(path.read_bytes()))
    assert not validator.is_valid(json.loads(one(expect={"equal": {}})))


KEYS = "cases webhook name body request expect equals contains calls model faults steps status data path save tasks"
NEAR_SUITES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-2, 600)
    | st.text(max_size=4)
    | st.sampled_from(["off", "{", "/x", "\0"]),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS.split()), inner, max_size=4)
    ),
    max_leaves=12,
)


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(case=NEAR_SUITES, noise=st.binary(max_size=3), at=st.integers(0, 80))
def test_any_file_loads_or_is_refused_in_one_line(tmp_path_factory, case, noise, at):
    path = tmp_path_factory.getbasetemp() / "any.json"
    clean = json.dumps({"cases": [{"body": {}, **case} if isinstance(case, dict) else case]}).encode()
    for content in (clean, clean[:at] + noise + clean[at:]):
        path.write_bytes(content)
        try:
            outcome = len(load_suite(path).cases)
        except LabError as problem:
            outcome = len(str(problem).split("\n"))
        assert outcome == 1
