"""The Responses API on a live server that lacks it, on one that has it, and on a recording of either."""

import asyncio
import json
import threading
from pathlib import Path

import openai
import pytest
from starlette.responses import HTMLResponse, JSONResponse, Response

from labkit.base import budget
from labkit.schema.options import RequestOptions

TAKE = Path("take.jsonl")
TOOLS = [{"type": "function", "name": "look", "parameters": {"type": "object"}}]
USER = {"type": "message", "role": "user", "content": "Hi"}
RESULT = {"type": "function_call_output", "call_id": "c1", "output": "Found"}
SUMMARY = [{"type": "summary_text", "text": "I should look."}]
THOUGHT = {"type": "reasoning", "id": "rs_1", "summary": SUMMARY, "encrypted_content": "sealed"}
CALL = {"type": "function_call", "id": "fc_1", "call_id": "c1", "name": "look", "arguments": '{"a": 1}'}
USAGE = {"input_tokens": 20, "output_tokens": 90, "output_tokens_details": {"reasoning_tokens": 80}}
both_ways = pytest.mark.parametrize("stream", [False, True])


def error(status, message):
    return JSONResponse({"error": {"message": message}}, status)


def message(*texts):
    parts = [{"type": "output_text", "text": text, "annotations": []} for text in texts]
    return {"type": "message", "id": "msg_1", "role": "assistant", "status": "completed", "content": parts}


def event_stream(events):
    return Response("".join(f"data: {json.dumps(one)}\n\n" for one in events), media_type="text/event-stream")


def native(*output, **fields):
    """What a server with Responses sends, as it is asked."""
    response = {"id": "resp_far", "status": "completed", "output": list(output), "usage": USAGE} | fields
    events = [{"type": "response.created", "response": response | {"output": []}}]
    for item in output:
        events.append({"type": "response.output_item.added", "item": item | {"content": None}})
        for at, part in enumerate(item.get("content", [])):
            delta = {"type": "response.output_text.delta", "content_index": at}
            events += [delta | {"delta": letter} for letter in part["text"]]
        events.append({"type": "response.output_item.done", "item": item})
    events.append({"type": f"response.{response['status']}", "response": response})
    return lambda body: event_stream(events) if body.get("stream") else JSONResponse(response)


@pytest.fixture
def chat_only(provider, go_live):
    def chat_only(said, missing=None):
        missing = missing or JSONResponse({"detail": "Not Found"}, 404)
        provider.respond = lambda body: said if "messages" in body else missing

    go_live()
    return chat_only


@pytest.mark.parametrize(
    "missing",
    [
        error(404, "File Not Found"),
        Response(None, 405),
        error(501, "No"),
        error(500, "not implemented"),
        JSONResponse({"error": "Unexpected endpoint or method. (POST /v1/responses)"}),
        HTMLResponse("<p>Welcome</p>"),
        error(400, "This model is not supported in the Responses API"),
        error(401, "Missing scopes: api.responses.write"),
    ],
)
def test_a_server_without_responses_is_asked_for_it_once(chat_only, provider, respond, missing):
    chat_only("Hello", missing)
    for _ in range(2):
        assert respond(instructions="Greet.", input="Hi")["output"][0]["content"][0]["text"] == "Hello"
    assert provider.paths == ["/v1/responses", "/v1/chat/completions", "/v1/chat/completions"]
    assert provider.bodies[-1] == {
        "model": "tiny-1",
        "messages": [{"role": "system", "content": "Greet."}, {"role": "user", "content": "Hi"}],
    }
    assert budget.spent.tokens == 2 * 42


@pytest.mark.parametrize(
    "failure", [error(400, "Too long"), error(429, "Rate limit reached"), error(500, "Oops")]
)
def test_another_failure_does_not_turn_to_chat_completions(provider, go_live, llm, failure):
    go_live()
    provider.respond = lambda body: failure
    with pytest.raises(openai.APIStatusError, match=json.loads(failure.body)["error"]["message"]):
        llm.responses.create(model="m", input="Hi")
    assert set(provider.paths) == {"/v1/responses"}


def test_a_failure_of_both_settles_nothing(provider, go_live, llm, respond):
    go_live()
    provider.refuse(401, "Incorrect API key")
    with pytest.raises(openai.AuthenticationError, match="Incorrect API key"):
        llm.responses.create(model="m", input="Hi")
    provider.respond = native(THOUGHT, CALL)
    assert respond(input="Hi")["output"] == [THOUGHT, CALL]


@both_ways
def test_what_a_chat_server_wants_back_returns_to_it(chat_only, provider, respond, stream):
    call = provider.call("look", "{}", id="c1", extra_content={"signature": "s"})
    said = {"reasoning_content": "Hm.", "reasoning_details": [{"data": "sealed"}], "tool_calls": [call]}
    chat_only([said] if stream else said)
    first = respond(input="Hi", tools=TOOLS, stream=stream, store=False)
    assert [item["type"] for item in first["output"]] == ["reasoning", "function_call"]
    respond(input=[USER, *first["output"], RESULT], tools=TOOLS)
    assert provider.bodies[-1]["messages"][1] == {"role": "assistant", "content": None} | said


def test_text_is_passed_on_as_it_comes(chat_only, llm):
    seen = threading.Event()

    async def deltas():
        yield {"content": "Hel"}
        yield {"content": "lo" if await asyncio.to_thread(seen.wait, 20) else " was held back"}

    chat_only(deltas())
    with llm.responses.stream(model="m", input="Hi") as events:
        next(event for event in events if event.type == "response.output_text.delta")
        seen.set()
        assert events.get_final_response().output_text == "Hello"


@both_ways
@pytest.mark.parametrize("by_id", [False, True])
def test_reasoning_items_reach_the_caller_and_return(provider, go_live, respond, by_id, stream):
    go_live()
    provider.respond = native(THOUGHT, CALL, model="tiny-1-0414", billing={"payer": "developer"})
    options = {"tools": TOOLS, "stream": stream, "reasoning": {"summary": "auto"}, "include": ["a"]}
    first = respond(input="Hi", **options)
    assert first["output"] == [THOUGHT, CALL]
    assert (first["model"], first["billing"]) == ("tiny-1-0414", {"payer": "developer"})
    assert (first["usage"]["output_tokens_details"], budget.spent.tokens) == ({"reasoning_tokens": 80}, 110)
    again = {"input": [RESULT], "previous_response_id": first["id"]}
    respond(**again if by_id else {"input": [USER, *first["output"], RESULT]}, **options)
    assert provider.bodies[1] == {"model": "tiny-1", "input": [USER, THOUGHT, CALL, RESULT]} | options


@both_ways
@pytest.mark.parametrize("is_honoured", [False, True])
def test_a_format_that_responses_ignores_goes_by_chat(provider, go_live, respond, is_honoured, stream):
    go_live()
    text = {"format": {"type": "json_schema", "name": "a", "schema": {"type": "object"}}}
    theirs = native(message("{}"), text=text) if is_honoured else native(message("Prose"))
    provider.respond = lambda body: "{}" if "response_format" in body else theirs(body)
    for _ in range(2):
        assert respond(input="Hi", text=text, stream=stream)["output"][0]["content"][0]["text"] == "{}"
    respond(input="Hi")
    between = ["/v1/responses"] if is_honoured else ["/v1/chat/completions"] * 2
    assert provider.paths == ["/v1/responses", *between, "/v1/responses"]


@both_ways
def test_a_loose_server_s_items_are_made_whole(provider, go_live, respond, stream):
    go_live()
    call = {"type": "function_call", "name": "look", "arguments": {"a": 1}}
    said = {"type": "message", "content": [{"type": "output_text", "text": text} for text in ("One", "Two")]}
    provider.respond = native(said, call, call, usage=None)
    first = respond(input="Hi", tools=TOOLS, stream=stream)
    results = [RESULT | {"call_id": item["call_id"]} for item in first["output"][1:]]
    respond(input=results, previous_response_id=first["id"])
    assert [item.get("id") for item in provider.bodies[1]["input"]] == [None] * 6


@both_ways
@pytest.mark.parametrize("reason", ["max_output_tokens", "content_filter", "something_new"])
def test_an_incomplete_response_keeps_its_reason(provider, go_live, llm, reason, stream):
    go_live()
    provider.respond = native(message("Hel"), status="incomplete", incomplete_details={"reason": reason})
    reply = llm.responses.create(model="m", input="Hi", stream=stream)
    response = list(reply)[-1].response if stream else reply
    assert (response.status, response.incomplete_details.reason) == ("incomplete", reason)


@pytest.mark.parametrize(
    ("last", "words"),
    [
        ({"type": "response.failed", "response": {"error": {"message": "Out of memory"}}}, "Out of memory"),
        ({"type": "error", "message": "Out of memory"}, "Out of memory"),
        ({"type": "response.in_progress"}, "ended early"),
    ],
)
def test_a_stream_that_fails_half_way_says_so(provider, go_live, llm, respond, last, words):
    go_live()
    provider.respond = lambda body: event_stream(
        [{"type": "response.output_text.delta", "delta": "Hel"}, last]
    )
    assert words in respond(input="Hi", stream=True)["error"]["message"]
    with pytest.raises(openai.APIError, match=words):
        list(llm.responses.create(model="m", input="Hi", stream=True))


@both_ways
def test_a_key_is_hidden_in_every_event_and_in_the_recording(provider, go_live, respond, stream):
    go_live(record=TAKE)
    provider.respond = native(message(f"It is {provider.key}, or sk-"))
    assert respond(input="Hi", stream=stream)["output"] == [message("It is [key], or sk-")]
    assert provider.key not in TAKE.read_text(encoding="utf-8")


@both_ways
def test_a_fault_spoils_a_real_response(kit, target, provider, go_live, respond, stream):
    go_live()
    provider.respond = native(THOUGHT, CALL)
    kit.handlers.functions["mine"] = lambda body: respond(input="Hi", tools=TOOLS, stream=stream)
    exchange = target.send("mine", {}, RequestOptions({"model": "unknown-tool"}))
    assert [item["name"] for item in exchange.response["output"]] == ["Ask_legal_agent"]


@pytest.mark.parametrize("replayed_as_stream", [False, True])
@both_ways
def test_a_recording_plays_to_either_api(provider, go_live, respond, ask, stream, replayed_as_stream):
    go_live(record=TAKE)
    provider.respond = native(THOUGHT, message("Hello"))
    live = respond(input="Hi", stream=stream)
    go_live(replay=TAKE)
    assert respond(input="Hi", stream=replayed_as_stream)["output"] == live["output"]
    assert "".join(chunk.choices[0].delta.content or "" for chunk in ask(stream=True)) == "Hello"
    assert len(provider.bodies) == 1


def test_a_recording_of_chat_completions_answers_responses(provider, go_live, respond, ask):
    go_live(record=TAKE)
    ask()
    go_live(replay=TAKE)
    assert respond(input="Hi", stream=True)["output"][0]["content"][0]["text"] == "Hello"
