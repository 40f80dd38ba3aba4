"""What a world's rules and named routes give to its cases."""

import pytest

from labkit import LabError
from labkit.runner.load import parse_suite
from labkit.runner.run import run_suite
from labkit.world import World, route
from labkit.world.registry import Registry
from labkit.world.states import WorldStates

SOURCE = """
from labkit.world import World, route

def ring(ctx, room: str):
    return {"rang": room}

WORLD = World(
    routes=[route("POST /bells/{room}", ring, name="ring")],
    rules={"en": [{"text": "Hello"}], "ko": [{"text": "안녕하세요"}]},
)
"""


@pytest.fixture
def play(kit, target, llm, http, tmp_path):
    (tmp_path / "school.py").write_text(SOURCE, encoding="utf-8")
    registry = Registry(tmp_path)

    def ask(body):
        said = llm.chat.completions.create(model="m", messages=[{"role": "user", "content": "Hi"}])
        for call in said.choices[0].message.tool_calls or []:
            http.post("/bells/hall", json={"why": call.function.name})
        return {"said": said.choices[0].message.content}

    def play(case, lang="en"):
        kit.change(states=WorldStates(lang, "school", registry=registry))
        kit.handlers.functions["ask"] = ask
        suite = {"webhook": "ask", "world": "school", "cases": [{"body": {}, **case}]}
        return run_suite(parse_suite(suite, "test", registry=registry), target, name="test").results[0]

    return play


@pytest.mark.parametrize(("lang", "said"), [("en", "Hello"), ("ko", "안녕하세요")])
def test_each_edition_has_its_own_default_rules(play, lang, said):
    assert play({}, lang).response == {"said": said}


@pytest.mark.parametrize(("unoffered", "problems"), [(False, []), (True, ["calls to ring = 1 (expected 0)"])])
def test_a_named_route_is_counted_and_a_rule_may_call_a_tool_that_was_not_offered(play, unoffered, problems):
    model = {"rules": [{"tool": "alarm", "unoffered": unoffered}]}
    assert play({"model": model, "expect": {"calls": {"ring": 0}}}).problems == problems


def test_a_misspelt_route_is_an_error(play):
    with pytest.raises(LabError, match="ring"):
        play({"expect": {"calls": {"rings": 0}}})


@pytest.mark.parametrize("options", [{"name": "model"}, {"name": "a b"}, {"name": "ring", "kind": "app"}])
def test_a_name_that_no_case_could_count_is_refused(options):
    with pytest.raises(LabError, match="cannot be named"):
        route("GET /bell", lambda ctx: None, **options)


def test_rules_for_one_edition_alone_are_refused():
    with pytest.raises(LabError, match="`rules`"):
        World(rules={"en": []})
