"""The stand-ins refuse what OpenAI refuses, take what it takes, and stop at max_tokens."""

import json
from functools import reduce
from typing import Literal

import openai
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import BaseModel, Field

from labkit.base import i18n
from labkit.schema.model import InvalidRequest
from labkit.standin.schema_rules import check_schema
from labkit.world.states import WorldStates

PROMPT = 'Answer in JSON: {"tasks": [{"type": "it|meeting|other", "text": "..."}]}'
ASKED = [
    {"role": "system", "content": PROMPT},
    {"role": "user", "content": "노트북이 안 켜져요. 회의록도 정리해 주세요."},
]
TEXT = {"type": "string"}


def closed(**properties):
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def tool(parameters=None, name="record", **more):
    return {
        "type": "function",
        "function": {"name": name, "parameters": parameters or closed(a=TEXT), **more},
    }


def formatted(schema, **more):
    return {"type": "json_schema", "json_schema": {"name": "answer", "schema": schema, **more}}


def nested(levels):
    return reduce(lambda inner, _: closed(a=inner), range(levels), TEXT)


@pytest.fixture
def ask(llm):
    return lambda **options: llm.chat.completions.create(**{"model": "m", "messages": ASKED} | options)


@pytest.fixture
def refusal(ask):
    def refusal(**options):
        with pytest.raises(openai.BadRequestError) as raised:
            ask(**options)
        assert raised.value.body.keys() == {"message", "type", "param", "code"}
        assert raised.value.type == "invalid_request_error"
        return raised.value

    return refusal


OPEN = {"type": "object", "properties": {"a": TEXT}, "required": ["a"]}
NOT_STRICT = {
    "open": (OPEN, "at #: in a strict schema, each object needs"),
    "open in a list": (closed(a={"type": "array", "items": OPEN}), "at #/properties/a/items:"),
    "open in a union": (closed(a={"anyOf": [TEXT, OPEN]}), "at #/properties/a/anyOf/1:"),
    "open in a definition": (closed(a={"$ref": "#/$defs/A"}) | {"$defs": {"A": OPEN}}, "at #/$defs/A:"),
    "open and nullable": (closed(a={"type": ["object", "null"]}), "additionalProperties"),
    "a dictionary": (closed(a={"type": "object", "additionalProperties": TEXT}), "additionalProperties"),
    "optional": (closed(a=TEXT, b=TEXT) | {"required": ["a"]}, "lacks b"),
    "optional inside": (closed(a=closed(b=TEXT) | {"required": []}), "lacks b"),
    "required but absent": (closed(a=TEXT) | {"required": ["a", "c"]}, "lists c"),
    "a union at the top": ({"anyOf": [closed(a=TEXT)]}, "top level"),
    "allOf": (closed(a={"allOf": [TEXT]}), "`allOf`"),
    "oneOf": (closed(a={"oneOf": [TEXT]}), "`oneOf`"),
    "a set": (closed(a={"type": "array", "items": TEXT, "uniqueItems": True}), "`uniqueItems`"),
    "anything": (closed(a={}), "needs a `type`"),
    "a format": (closed(a=TEXT | {"format": "uri"}), "`format`"),
    "a dangling reference": (closed(a={"$ref": "#/$defs/A"}), "leads to nothing"),
    "too deep": (nested(11), "10 levels"),
    "too wide": (closed(**{f"k{at}": TEXT for at in range(5001)}), "5000 properties"),
    "too many values": (closed(a=TEXT | {"enum": list(map(str, range(1001)))}), "1000 enum"),
    "too long": (closed(a=TEXT | {"const": "x" * 120_000}), "120000 characters"),
    "a long enum": (closed(a=TEXT | {"enum": [f"{at:060}" for at in range(251)]}), "15000 characters"),
}


@pytest.mark.parametrize("kind", NOT_STRICT)
def test_a_strict_schema_is_held_to_the_subset_and_a_loose_one_is_not(kind, refusal, ask):
    schema, words = NOT_STRICT[kind]
    as_format = refusal(response_format=formatted(schema, strict=True))
    as_tool = refusal(tools=[tool(name="first"), tool(schema, strict=True)])
    assert (as_format.param, as_tool.param) == ("response_format", "tools[1].function.parameters")
    assert words in as_format.body["message"] and words in as_tool.body["message"]
    assert ask(tools=[tool(name="first"), tool(schema)], tool_choice="none").choices


def said(**message):
    return {"messages": [*ASKED, {"role": "assistant", **message}, {"role": "user", "content": "More."}]}


PARAMETERS = "tools[0].function.parameters"
REFUSED = [
    ({"tools": []}, "tools", "empty_array"),
    ({"tools": [], "tool_choice": "auto", "stream": True}, "tools", "empty_array"),
    ({"tools": [tool(name=f"t{at}") for at in range(129)]}, "tools", "array_above_max_length"),
    ({"tools": [tool({"type": "array", "items": TEXT})]}, PARAMETERS, "invalid_function_parameters"),
    ({"tools": [tool(closed(a={"type": "array"}))]}, PARAMETERS, "invalid_function_parameters"),
    ({"tools": [tool(closed(a={"type": "str"}))]}, PARAMETERS, "invalid_function_parameters"),
    ({"tools": [tool(closed(a="string"))]}, PARAMETERS, "invalid_function_parameters"),
    ({"tools": [tool(closed(a=TEXT | {"required": True}))]}, PARAMETERS, "invalid_function_parameters"),
    ({"tool_choice": "auto"}, "tool_choice", None),
    ({"tool_choice": "none", "tools": None}, "tool_choice", None),
    ({"parallel_tool_calls": False}, "parallel_tool_calls", None),
    ({"tools": [tool()], "tool_choice": "record"}, "tool_choice", "invalid_value"),
    (
        {"tools": [tool()], "tool_choice": {"type": "function", "name": "record"}},
        "tool_choice",
        "invalid_value",
    ),
    ({"tools": [tool()], "tool_choice": tool(name="other")}, "tool_choice", "invalid_value"),
    (said(content="Hi", tool_calls=[]), "messages[2].tool_calls", "empty_array"),
    (said(content=None), "messages[2].content", None),
    (said(content=[]), "messages[2].content", "empty_array"),
    (said(content=[{"answer": "Hi"}]), "messages[2].content[0]", "invalid_value"),
    (said(content=[{"type": "text", "text": {"a": 1}}]), "messages[2].content[0]", "invalid_value"),
    (
        {"response_format": {"type": "json_schema"}},
        "response_format.json_schema",
        "missing_required_parameter",
    ),
    (
        {"response_format": formatted(OPEN, name="my answer")},
        "response_format.json_schema.name",
        "invalid_value",
    ),
    ({"stream_options": {"include_usage": True}}, "stream_options", None),
    ({"top_logprobs": 0}, "top_logprobs", None),
    ({"temperature": 2.1}, "temperature", "invalid_value"),
    ({"temperature": "0"}, "temperature", "invalid_value"),
    ({"max_tokens": 0}, "max_tokens", "invalid_value"),
    ({"max_completion_tokens": "many"}, "max_completion_tokens", "invalid_value"),
    ({"stop": list("abcde")}, "stop", "invalid_value"),
    ({"max_tokens": 9, "max_completion_tokens": 9}, "max_tokens", "invalid_parameter_combination"),
]


@pytest.mark.parametrize("lang", i18n.LANGS)
@pytest.mark.parametrize(("options", "param", "code"), REFUSED)
def test_a_refusal_names_the_part_at_fault(options, param, code, lang, kit, refusal):
    kit.change(states=WorldStates(lang, "helpdesk"))
    refused = refusal(**options)
    assert (refused.param, refused.code) == (param, code)
    assert refused.body["message"].isascii() == (lang == "en")


class Step(BaseModel):
    type: Literal["it", "meeting", "other"]
    text: str = Field("", pattern=".*", description="What to do")
    rank: int | None = Field(None, ge=0)


class Plan(BaseModel):
    tasks: list[Step] = Field(max_length=9)
    first: Step | None = Field(description="One of them")


TAKEN = [
    {"tools": None, "tool_choice": None, "temperature": None, "max_tokens": None},
    {"temperature": 0, "top_p": 1, "seed": 7, "stop": "END", "n": 1, "extra_body": {"top_k": 5}},
    {"tools": [openai.pydantic_function_tool(Plan)], "tool_choice": "required", "parallel_tool_calls": False},
    {"tools": [{"type": "function", "function": {"name": "now", "strict": True}}]},
    {
        "tools": [tool(closed(), strict=True)],
        "tool_choice": {"type": "function", "function": {"name": "record"}},
    },
    {"response_format": formatted(nested(10), strict=True)},
    {
        "response_format": formatted(
            closed(**{"not": TEXT, "properties": TEXT, "required": TEXT}), strict=True
        )
    },
    {"response_format": formatted(closed(a={"type": "array", "items": {"$ref": "#"}}), strict=True)},
    {"response_format": formatted(OPEN, strict=False)},
    said(content="", tool_calls=None, function_call=None, refusal=None),
    said(content=[{"type": "text", "text": "Hi"}]),
]


@pytest.mark.parametrize("options", TAKEN)
def test_what_openai_takes_is_answered(options, ask):
    assert ask(**options).choices[0].finish_reason in ("stop", "tool_calls")


KEYWORDS = st.sampled_from(
    ["type", "properties", "items", "required", "anyOf", "$ref", "$defs", "enum", "format"]
)
ANYTHING = st.recursive(
    st.sampled_from([None, False, 1, "object", "array", "string", "#", "#/items"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYWORDS, inner, max_size=3),
)


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(ANYTHING, st.booleans())
def test_any_json_as_a_schema_is_taken_or_refused_at_its_place(value, strict):
    try:
        check_schema(closed(a=value), "tools", None, strict)
    except InvalidRequest as refused:
        assert "at #/properties/a" in str(refused)


@pytest.mark.parametrize("name", ["max_tokens", "max_completion_tokens"])
def test_text_is_cut_at_every_limit_below_its_length(name, ask):
    whole = ask()
    text, length = whole.choices[0].message.content, whole.usage.completion_tokens
    for most in range(1, length):
        cut = ask(**{name: most})
        kept = cut.choices[0].message.content
        assert (cut.choices[0].finish_reason, cut.usage.completion_tokens) == ("length", most)
        assert kept and kept != text and text.startswith(kept)
    assert ask(**{name: length}).choices == whole.choices


def test_a_stream_a_tool_call_and_a_parse_are_cut_too(ask, llm):
    chunks = [chunk.choices[0] for chunk in ask(max_tokens=12, stream=True)]
    assert "".join(one.delta.content or "" for one in chunks) == ask(max_tokens=12).choices[0].message.content
    assert chunks[-1].finish_reason == "length"
    forced = {"tools": [openai.pydantic_function_tool(Plan)], "tool_choice": "required"}
    choice = ask(**forced, max_tokens=8).choices[0]
    assert choice.finish_reason == "length"
    with pytest.raises(json.JSONDecodeError):
        json.loads(choice.message.tool_calls[0].function.arguments)
    assert ask(**forced, max_tokens=1).choices[0].message.tool_calls is None
    with pytest.raises(openai.LengthFinishReasonError):
        llm.chat.completions.parse(model="m", messages=ASKED, response_format=Plan, max_tokens=8)
