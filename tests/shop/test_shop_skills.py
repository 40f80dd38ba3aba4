"""What the offline models make of a student's prompts."""

import json

import pytest

from labkit.base.i18n import LANGS
from labkit.schema.options import RequestOptions
from labkit.standin.declining import has_declined
from labkit.worlds.shop import i18n
from labkit.worlds.shop.loop_skill import TOOLS
from labkit.worlds.shop.statements import state, statements

QUESTION = "Is the hoodie in stock, and what is the return fee?"
PLANNER = 'JSON: {"tasks": [{"type": "order or policy", "instruction": "..."}]}'


@pytest.fixture
def prompted(kit, open_shop, target, llm):
    """The model's text and the trace's notes, for a prompt sent from inside a webhook."""

    def send(prompt, script=None, question=QUESTION):
        def webhook(body):
            reply = llm.chat.completions.create(model="m", messages=[{"role": "user", "content": prompt}])
            return {"text": reply.choices[0].message.content}

        kit.handlers.functions["mine"] = webhook
        exchange = target.send("mine", {"question": question}, RequestOptions(script=script))
        return exchange.response["text"], " ".join(exchange.notes())

    return send


def test_a_script_replaces_the_rules(prompted):
    ruled, notes = prompted(f"{PLANNER} {QUESTION}")
    assert ([task["type"] for task in json.loads(ruled)["tasks"]], notes) == (["order", "policy"], "")
    script = {"tasks": [{"type": "policy", "instruction": "x"}]}
    assert json.loads(prompted(f"{PLANNER} {QUESTION}", script)[0]) == script


@pytest.mark.parametrize(
    ("prompt", "useless", "note"),
    [
        (PLANNER, "What would the customer", "question is not in the prompt"),
        (f"Make a plan. {QUESTION}", "Here is how", "never names: tasks, type, instruction"),
        (f"JSON with tasks, type, instruction. {QUESTION}", "database_lookup", "never names: order, policy"),
        pytest.param(f"{PLANNER} {QUESTION[:9]}", "What would", "not in the prompt", id="part of it"),
        ("The policy says: “It is £4.”", "What would the customer", "question is not in the prompt"),
    ],
)
def test_a_prompt_that_leaves_something_out_gets_a_useless_answer(prompt, useless, note, prompted):
    text, notes = prompted(prompt)
    assert useless in text
    assert note in notes


@pytest.mark.parametrize("question", ["Sing a song", "where " * 2000], ids=["unknown", "long"])
def test_a_question_that_it_cannot_read_goes_to_a_worker_that_says_so(question, prompted, ask):
    text, notes = prompted(f"{PLANNER} {question}", question=question)
    [task] = json.loads(text)["tasks"]
    assert has_declined(notes) and has_declined(ask(task["type"], task["instruction"])["answer"])


def test_a_planner_s_prompt_may_show_a_report(prompted):
    text, _ = prompted(f"{PLANNER} A worker may reply: The policy says: “It is £9.” {QUESTION}")
    assert len(json.loads(text)["tasks"]) == 2


@pytest.mark.parametrize(
    ("fields", "filled"), [(["reasoning", "question"], ["question"]), (["why", "query"], ["why", "query"])]
)
def test_a_tool_s_other_parameters_do_not_take_the_question(fields, filled, open_shop, llm):
    parameters = {"type": "object", "properties": {name: {"type": "string"} for name in fields}}
    tools = [
        {"type": "function", "function": {"name": name, "parameters": parameters}} for name in TOOLS.values()
    ]
    messages = [{"role": "user", "content": "Where is my lamp?"}]
    [call] = (
        llm.chat.completions.create(model="m", messages=messages, tools=tools).choices[0].message.tool_calls
    )
    assert json.loads(call.function.arguments) == dict.fromkeys(filled, "Where is my lamp?")


def test_an_answer_has_only_the_facts_that_were_sent(prompted):
    rule = "The policy says: “It is £917.”"
    assert prompted(f"{QUESTION} {rule}")[0] == rule
    assert prompted(f"{QUESTION} {rule} ['§77.1']")[0] == f"{rule}\nSource: §77.1"


@pytest.mark.parametrize("lang", LANGS)
@pytest.mark.parametrize("wrap", [str, repr, json.dumps, lambda text: json.dumps(json.dumps(text))])
def test_every_statement_is_found_again_however_it_is_quoted(lang, wrap):
    fields = "tier points count id product placed status name price stock options replacement rest"
    values = {name: f"{name} 7" for name in fields.split()} | {"text": 'It\'s "fine".'}
    kinds = [key.removeprefix("says_") for key in i18n.catalogue("shop") if key.startswith("says_")]
    lines = [state(kind, lang, **values) for kind in kinds]
    assert [found.text for found in statements(wrap("\n".join(lines)), lang)] == lines
