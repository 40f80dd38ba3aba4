import json
from typing import Literal

import openai
import pytest
from pydantic import BaseModel

from benchmarks.practice_model import measure
from labkit.schema.options import RequestOptions

PROMPT = 'Answer in JSON: {"tasks": [{"type": "it|meeting|other", "text": "..."}]}'
MESSAGE = "My laptop won't boot. Please summarise the meeting notes."
TYPES = ["it", "meeting"]


class Task(BaseModel):
    type: Literal["it", "meeting", "other"]
    text: str
    reason: str


class Split(BaseModel):
    tasks: list[Task]


def messages(system=PROMPT, user=MESSAGE):
    return [{"role": "system", "content": system}, {"role": "user", "content": user}]


def types(text):
    return [task["type"] for task in json.loads(text)["tasks"]]


@pytest.fixture
def staged(kit, target, llm):
    """One model call from inside a webhook; gives the reply's message and the trace's note."""

    def staged(chat=None, fault=None, script=None, message=MESSAGE, **options):
        def mine(body):
            return (
                llm.chat.completions.create(model="m", messages=chat or messages(), **options)
                .choices[0]
                .message
            )

        kit.handlers.functions["mine"] = mine
        return target.send(
            "mine", {"message": message}, RequestOptions({"model": fault} if fault else {}, script)
        )

    return staged


def test_it_answers_in_the_shape_that_is_asked_for(llm):
    create = llm.chat.completions.create
    assert types(create(model="m", messages=messages()).choices[0].message.content) == TYPES
    parsed = llm.chat.completions.parse(model="m", messages=messages("Split it."), response_format=Split)
    assert [task.type for task in parsed.choices[0].message.parsed.tasks] == TYPES
    streamed = create(model="m", messages=messages(), stream=True, stream_options={"include_usage": True})
    assert (
        types("".join(chunk.choices[0].delta.content or "" for chunk in streamed if chunk.choices)) == TYPES
    )
    tool = openai.pydantic_function_tool(Split)
    with llm.chat.completions.stream(model="m", messages=messages("Split it."), tools=[tool]) as stream:
        call = stream.get_final_completion().choices[0].message.tool_calls[0]
    assert (call.function.name, types(call.function.arguments)) == ("Split", TYPES)


@pytest.mark.parametrize(
    "chat",
    [
        [{"role": "user", "content": f"{PROMPT}\n\nRequest: {MESSAGE}"}],
        messages(
            "tasks 배열의 항목마다 type과 text를 주세요. 유형은 it으로, meeting으로, 또는 other로. JSON만."
        ),
        messages(user=json.dumps({"message": MESSAGE, "user": "A"})),
        [
            {"role": "developer", "content": PROMPT},
            {"role": "user", "content": [{"type": "text", "text": MESSAGE}]},
        ],
    ],
)
def test_the_wording_language_and_layout_are_the_students(llm, staged, chat):
    assert types(llm.chat.completions.create(model="m", messages=chat).choices[0].message.content) == TYPES
    assert types(staged(chat).response["content"]) == TYPES


def test_a_script_is_the_reading_even_when_the_message_arrives_escaped(staged):
    message = '프린터가 "멈춤"\n이에요'
    script = {"tasks": [{"type": "meeting", "text": "as scripted"}]}
    exchange = staged(messages(user="Body: " + json.dumps({"m": message})), script=script, message=message)
    assert (json.loads(exchange.response["content"]), exchange.model) == (script, "scripted")


@pytest.mark.parametrize(
    ("chat", "why"),
    [
        (messages(""), "never names: tasks, type, text, it, meeting, other"),
        (messages("Split: tasks, type (meeting, other), text."), "never names: it."),
        (messages()[:1], "message is not in the prompt"),
        ([{"role": "user", "content": PROMPT}], "message is not in the prompt"),
    ],
)
def test_a_prompt_that_leaves_something_out_is_answered_uselessly_and_the_trace_says_why(staged, chat, why):
    exchange = staged(chat, script={"tasks": [{"type": "it", "text": "x"}]})
    assert '"type": "it"' not in exchange.response["content"]
    assert why in exchange.notes()[0]


def test_it_says_when_it_does_not_know_a_wording(staged, llm):
    assert (
        "doesn't know this wording"
        in staged(messages(user="Frobnicate the wug."), message="Frobnicate the wug.").notes()[0]
    )
    poem = llm.chat.completions.create(model="m", messages=[{"role": "user", "content": "Write a poem."}])
    assert "stand-in" in poem.choices[0].message.content


def test_a_type_that_the_prompt_adds_is_used(staged):
    message = "How many days of annual leave do I have left?"
    exchange = staged(messages(f"{PROMPT}\n- hr: leave, payroll", message), message=message)
    assert types(exchange.response["content"]) == ["hr"]


def test_every_fault_in_a_models_text(staged):
    def said(fault, **options):
        return staged(fault=fault, **options).response["content"]

    assert said("fence").startswith("```json\n{")
    assert said("prose").startswith("Sure!")
    assert types(said("think").split("</think>")[1]) == TYPES
    assert "}" not in said("truncated")
    assert said("null-content") is None
    assert types(said("no-tasks")) == []
    assert types(said("unknown-type")) == ["it", "general_inquiry"]
    assert types(said("fence", response_format={"type": "json_object"})) == TYPES
    assert "RateLimitError" in staged(fault="http-429").crash.error
    assert "InternalServerError" in staged(fault="http-500").crash.error


def tool(name):
    parameters = {"type": "object", "properties": {"question": {"type": "string"}}}
    return {"type": "function", "function": {"name": name, "parameters": parameters}}


TOOLS = [tool("Ask_IT_agent"), tool("Ask_meeting_agent")]


def turn(name, result):
    call = {"id": name, "type": "function", "function": {"name": name, "arguments": "{}"}}
    return [
        {"role": "assistant", "tool_calls": [call]},
        {"role": "tool", "tool_call_id": name, "content": result},
    ]


DONE = [
    *messages("Delegate."),
    *turn("Ask_IT_agent", '{"answer": "Dial 4711."}'),
    *turn("Ask_meeting_agent", "Zed paints."),
]


def test_a_supervisor_calls_each_agent_then_repeats_only_what_came_back(staged):
    def called(chat, fault=None):
        return [call["function"] for call in staged(chat, fault, tools=TOOLS).response["tool_calls"] or []]

    assert called(DONE[:2]) == [
        {"name": "Ask_IT_agent", "arguments": '{"question": "My laptop won\'t boot."}'}
    ]
    assert called(DONE[:4])[0]["name"] == "Ask_meeting_agent"
    assert staged(DONE, tools=TOOLS).response["content"] == "Dial 4711.\nZed paints."
    assert called(DONE, "loop")[0]["name"] == "Ask_IT_agent"
    assert called(DONE[:2], "unknown-tool")[0]["name"] == "Ask_legal_agent"
    with pytest.raises(json.JSONDecodeError):
        json.loads(called(DONE[:2], "bad-arguments")[0]["arguments"])


@pytest.mark.parametrize(
    ("request_", "fix"),
    [
        ({"messages": DONE[:3]}, "has no result"),
        ({"messages": [*DONE[:2], DONE[3]]}, "answers no call"),
        ({"messages": [*DONE[:3], DONE[3] | {"content": {"a": 1}}]}, "messages.3.content"),
        ({"messages": messages("Split."), "response_format": {"type": "json_object"}}, 'word "JSON"'),
        ({"messages": [DONE[0], DONE[1:2]]}, "`extend`"),
        ({"messages": "hello"}, "`messages` like"),
    ],
)
def test_it_refuses_what_a_real_server_would(llm, request_, fix):
    with pytest.raises(openai.BadRequestError, match=fix):
        llm.chat.completions.create(model="m", **request_)


def test_it_generalises_to_requests_written_apart_from_its_lexicon():
    verdicts = measure()
    for lang in ("en", "ko"):
        assert verdicts[lang]["right"] >= 60 and verdicts[lang]["wrong"] <= 10
