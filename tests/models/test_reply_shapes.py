"""A score never depends on how a prompt describes the reply's shape in prose."""

import json

import pytest

from grader.authoring.answers import Answers
from grader.authoring.exam import set_exam
from labkit.base.i18n import LANGS
from labkit.runner.run import run_suite
from labkit.schema import catalog
from labkit.schema.cases import Suite
from labkit.schema.model import ModelRequest
from labkit.schema.options import RequestOptions
from labkit.standin.declining import declined, has_declined, refusals
from labkit.standin.examples import examples
from labkit.standin.shapes import OpenReply, prose, structured

TYPES = "The types are it, meeting and other."
TASKS = [{"type": "it", "text": "The printer is jammed."}]
TEXT = "Returns cost £4, by clause 2.1."
REPORTS = json.dumps([{"ok": True, "answer": TEXT}])


def chat(system, user="Hello.", **options):
    messages = [{"role": "system", "content": system}, {"role": "user", "content": user}]
    return ModelRequest.model_validate({"model": "m", "messages": messages, **options})


def contents(answer):
    return (
        [one.content for one in answer.options.values()]
        if isinstance(answer, OpenReply)
        else [answer.content]
    )


@pytest.mark.parametrize(
    "written",
    [
        '{"tasks": [{"type": "it", "text": "..."}]}',
        "{'tasks': [{'type': 'it' or 'other', 'text': <the user's words>}, ...]}",
        "{tasks: [{type, text}]}",
        '{{"tasks": [{{"type": string, "text": string}}]}}',
        '{"$defs": {"T": {"properties": {"type": {"type": "string"}, "text": {"type": "string"}}}},'
        ' "type": "object", "properties": {"tasks": {"items": {"$ref": "#/$defs/T"}, "type": "array"}}}',
    ],
)
def test_an_example_fixes_the_shape_however_loosely_it_is_written(written):
    answer = structured(chat(f"Don't chat [ever]. Give a JSON array in {written}."), {"tasks": TASKS})
    assert contents(answer) == [json.dumps({"tasks": TASKS})]


@pytest.mark.parametrize(
    ("prompt", "shapes"),
    [
        ("One key, tasks, whose value is a JSON array.", [{"tasks": TASKS}, TASKS]),
        ('The tasks, like [{"type": "", "text": ""}]', [TASKS, {"tasks": TASKS}]),
        ("A JSON array of type and text.", [TASKS]),
        ('{"result": {"items": [{"type": "", "text": ""}]}}', [{"result": {"items": TASKS}}]),
        (
            '{"tasks": [{"type": "", "text": "", "sure": 0.9}], "ok": true}',
            [{"tasks": [TASKS[0] | {"sure": 0.9}], "ok": True}],
        ),
    ],
)
def test_a_list_comes_in_each_shape_that_the_prompt_allows(prompt, shapes):
    assert [json.loads(one) for one in contents(structured(chat(prompt), {"tasks": TASKS}))] == shapes


@pytest.mark.parametrize(
    ("prompt", "first"),
    [
        ('Reply in JSON: {"answer": "..."}', {"answer": TEXT}),
        (
            '{"thought": "...", "answer": "...", "sources": ["1.1"]}',
            {"answer": TEXT, "sources": [], "thought": ""},
        ),
        ("이렇게 답하세요: {'답변': '...'}", {"답변": TEXT}),
        ('{"result": {"message": "<text>"}, "ok": true}', {"result": {"message": TEXT}, "ok": True}),
    ],
)
def test_a_text_goes_into_the_prompts_example(prompt, first):
    assert json.loads(prose(chat(prompt, REPORTS), TEXT, key="answer").content) == first


@pytest.mark.parametrize(
    "prompt",
    [
        "Answer kindly.",
        f"Reports: {REPORTS}",
        f"Report: {REPORTS[1:-1]}",
        'Customer: {"id": "C001", "tier": "VIP"}',
    ],
)
def test_data_in_a_prompt_is_no_example(prompt):
    assert contents(prose(chat(prompt, REPORTS), TEXT)) == [TEXT]


def test_a_text_may_come_under_any_key_that_prose_names_or_in_tags():
    plain, *others = contents(prose(chat("Reply in JSON. Its only key is final_text."), TEXT))
    assert plain == TEXT
    assert TEXT in [json.loads(one).get("final_text") for one in others]
    assert f"<reply>{TEXT}</reply>" in contents(prose(chat("Put it in <reply>...</reply>."), TEXT))


def test_a_text_reaches_the_answer_field_of_a_schema_that_reasons_first():
    schema = {"type": "object", "properties": {"why": {"type": "string"}, "answer": {"type": "string"}}}
    shape = {"type": "json_schema", "json_schema": {"name": "x", "schema": schema}}
    assert json.loads(prose(chat("Answer.", response_format=shape), TEXT).content) == {"answer": TEXT}


@pytest.mark.parametrize("text", ["{" * 5000, "[{" * 3000 + '"', '{"a": ' * 500, "{:}, {,}, [[]], {[]: 1}"])
def test_any_text_can_be_searched_for_examples(text):
    assert prose(chat(text), TEXT).content == TEXT
    assert len(examples(text)) <= 1


@pytest.fixture
def split(kit, target, llm):
    """Run three cases on a splitter with this prompt and reader; gives the report, and each message it got."""

    def split(prompt, read, **options):
        got = []

        def mine(body):
            got.append(body["message"])
            if not body["message"]:
                return {"count": 0}
            messages = chat(f"{prompt} {TYPES}", body["message"]).wire()["messages"]
            said = llm.chat.completions.create(model="m", messages=messages).choices[0].message.content
            return {"count": len([task["text"] for task in read(json.loads(said))])}

        kit.handlers.functions["mine"] = mine
        asked = {"": 0, "The printer is jammed.": 1, "The VPN is down.": 1}
        cases = [{"body": {"message": one}, "expect": {"equals": {"count": n}}} for one, n in asked.items()]
        suite = Suite.model_validate({"webhook": "mine", "cases": cases})
        return run_suite(suite, target, name="s", **options), got

    return split


OPEN = "Give the tasks as JSON, each with type and text."


def test_code_that_reads_the_first_shape_runs_once(split):
    report, got = split(OPEN, lambda said: said["tasks"])
    assert (report.passed, len(got)) == (3, 3)


def test_code_that_reads_another_shape_passes_and_only_open_cases_run_again(split):
    shown = []
    report, got = split(OPEN, lambda said: said, repeat=2, on_result=shown.append)
    assert (report.passed, got.count(""), len(got)) == (6, 2, 10)
    assert shown == report.results
    assert [result.run for result in shown] == [1, 2] * 3
    assert "does not fix the shape" in shown[-1].notes()[0]


def test_code_that_ignores_its_own_example_fails_and_is_not_tried_again(split):
    report, got = split('{"tasks": [{"type": "", "text": ""}]}', lambda said: said)
    assert (report.passed, len(got)) == (1, 3)


def test_one_shape_holds_for_the_whole_suite(split):
    def fickle(said):
        return said["tasks"] if "printer" in str(said) else said

    assert split(OPEN, fickle)[0].passed == 2


def test_free_play_gets_the_shape_that_the_latest_check_found(split, target):
    for read in (lambda said: said, lambda said: said["tasks"]):
        split(OPEN, read)
        assert target.send("mine", {"message": "My laptop won't boot."}, RequestOptions()).response == {
            "count": 1
        }


def test_the_grader_finds_the_shape_and_explains_a_failure_in_it(trials, grader):
    answer = f"""# exercise: split
def split(message):
    said = ask_model("{OPEN} {TYPES}", message)
    try:
        return [{{"type": task["type"], "text": task["text"]}} for task in json.loads(said.strip("`json"))]
    except (ValueError, AttributeError, TypeError):
        return []
"""
    exam = set_exam(Answers.shipped(), "lab01", "en", "seed", {"en": catalog.shipped()})
    mark = grader.grade(trials("lab01", "en").hand_in(own={"split": answer}), exam).exercises[0]
    assert [case.name for case in mark.cases if not case.passed] == ["An unknown type becomes other"]
    assert mark.visible[0].response["tasks"][0]["type"].startswith("facilities_")


@pytest.mark.parametrize("lang", LANGS)
def test_a_refusal_is_found_again_inside_json(lang):
    said = declined(lang, 'the "big"\nlamp \\ (only)', "Where is T-1002?")
    assert refusals(json.dumps({"answer": f"First. {said} Last."}, ensure_ascii=False)) == [said]
    assert not has_declined("Where is T-1002?")
