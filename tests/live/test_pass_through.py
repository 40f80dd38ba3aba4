"""What the kit does not understand in a provider's reply reaches the caller, the next request and the recording."""

import json
from pathlib import Path

import openai
import pytest
from starlette.responses import JSONResponse, Response

from labkit.base import budget
from labkit.schema.options import RequestOptions

TAKE = Path("take.jsonl")
QUESTION = {"question": "The VPN is down", "user": "Omar"}
THOUGHT = {"type": "reasoning.text", "format": "anthropic-claude-v1", "index": 0}
SEALED = {"type": "reasoning.encrypted", "index": 0}
SEARCH = {"name": "Search_FAQ", "arguments": '{"query": "VPN"}'}


def whole(message, finish="stop", choice=None, **reply):
    message = {"role": "assistant"} | message
    return {"choices": [{"index": 0, "message": message, "finish_reason": finish, **(choice or {})}], **reply}


def ending(finish="stop", choice=None, **reply):
    return {"choices": [{"delta": {}, "finish_reason": finish, **(choice or {})}], **reply}


@pytest.fixture
def live_and_replayed(go_live):
    def both(call):
        go_live(record=TAKE)
        live = call()
        go_live(replay=TAKE)
        return live, call()

    return both


def test_a_whole_reply_arrives_as_it_was_sent(live_and_replayed, provider, ask):
    call = {"id": "a", "type": "function", "function": SEARCH | {"scope": "faq"}, "signature": {"v": [1]}}
    message = {"content": None, "refusal": None, "reasoning_content": "", "tool_calls": [call]}
    usage = {"prompt_tokens": 3, "completion_tokens": 4, "total_tokens": 7, "cost": 0.25}
    sent = whole(
        message | {"reasoning_details": [THOUGHT | {"text": "Hm."}], "reasoning": {"effort": "low"}},
        "tool_calls",
        {"native_finish_reason": "STOP", "logprobs": None},
        usage=usage | {"prompt_tokens_details": {"cached_tokens": 2}},
        **{"id": "gen-1", "created": 5, "model": "tiny-1-0414", "object": "chat.completion"},
        **{"provider": "Far Away", "citations": [], "system_fingerprint": None},
    )
    provider.respond = lambda body: JSONResponse(sent)
    assert live_and_replayed(lambda: ask().to_dict()) == (sent, sent)


# The deltas of a stream, and the fields of the whole message.
FIELDS = {
    "a signed thought": (
        [
            {"reasoning_details": [THOUGHT | part]}
            for part in ({"text": "ha"}, {"text": "ha"}, {"signature": "s"})
        ],
        {"reasoning_details": [THOUGHT | {"text": "haha", "signature": "s"}]},
    ),
    "two signed thoughts with one index": (
        [{"reasoning_details": [THOUGHT | {"text": text, "signature": text}]} for text in "ab"],
        {"reasoning_details": [THOUGHT | {"text": text, "signature": text} for text in "ab"]},
    ),
    "encrypted blocks": (
        [{"reasoning_details": [SEALED | {"data": data}]} for data in "ab"] + [{"reasoning_details": []}],
        {"reasoning_details": [SEALED | {"data": data} for data in "ab"]},
    ),
    "a text and a label": (
        [{"musing": text, "channel": "analysis"} for text in ("So", " be it")] + [{"musing": None}],
        {"musing": "So be it", "channel": "analysis"},
    ),
    "an object": (
        [{"memo": {"id": "m", "words": "a"}}, {"memo": {"words": "b", "done": True}}],
        {"memo": {"id": "m", "words": "ab", "done": True}},
    ),
    "empty reasoning": ([{"reasoning_content": ""}], {"reasoning_content": ""}),
}


@pytest.mark.parametrize("kind", FIELDS)
def test_streamed_fields_arrive_whole(kind, live_and_replayed, provider, ask):
    def streamed():
        return dict(item for chunk in ask(stream=True) for item in chunk.choices[0].delta.to_dict().items())

    deltas, fields = FIELDS[kind]
    provider.respond = lambda body: [*deltas, {"content": "Ok"}]
    messages = [*live_and_replayed(streamed), ask().choices[0].message.to_dict()]
    assert messages == [{"role": "assistant", "content": "Ok"} | fields] * 3


def test_a_stream_keeps_the_fields_of_its_calls_choice_usage_and_chunks(live_and_replayed, provider, ask):
    def token(text):
        return {"token": text, "logprob": -1.0, "bytes": None, "top_logprobs": []}

    usage = {"prompt_tokens": 3, "completion_tokens": 4, "total_tokens": 9, "cost": 0.25}
    provider.respond = lambda body: [
        {"choices": [], "id": "", "prompt_filter_results": [{"prompt_index": 0}]},
        *({"choices": [{"delta": {"content": t}, "logprobs": {"content": [token(t)]}}]} for t in "ab"),
        {"tool_calls": [{"index": 0, "id": "a", "function": SEARCH | {"scope": "faq"}}]},
        {"tool_calls": [{"index": 0, "signature": "late"}]},
        ending("tool_calls", {"native_finish_reason": "STOP"}, citations=["x"]),
        {"choices": [], "usage": usage, "citations": ["x"]},
    ]
    options = {"stream": True, "stream_options": {"include_usage": True}}
    for chunks in live_and_replayed(lambda: [chunk.to_dict() for chunk in ask(**options)]):
        *body, last, counted = chunks
        call = next(calls[0] for one in body if (calls := one["choices"][0]["delta"].get("tool_calls")))
        assert (call["id"], call["signature"], call["function"]["scope"]) == ("a", "late", "faq")
        assert last["choices"][0]["logprobs"] == {"content": [token("a"), token("b")]}
        assert last["choices"][0]["native_finish_reason"] == "STOP"
        assert (last["citations"], last["prompt_filter_results"]) == (["x"], [{"prompt_index": 0}])
        assert (counted["usage"], len({one["id"] for one in chunks})) == (usage, 1)


def test_parts_that_are_not_text_stand_beside_the_message(go_live, provider, ask):
    thinking = {"type": "thinking", "thinking": [{"type": "text", "text": "Hm."}]}
    go_live()
    provider.respond = lambda body: {"content": [thinking, {"type": "text", "text": "Ok"}]}
    choice = ask().choices[0]
    assert (choice.message.content, choice.content_parts) == ("Ok", [thinking])


@pytest.mark.parametrize(
    ("in_message", "in_call"),
    [
        ({"reasoning_details": [SEALED | {"data": "x"}]}, {}),
        ({"reasoning_opaque": "x", "content": "<think>Hm.</think>\n"}, {}),
        ({}, {"thought_signature": "x"}),
    ],
)
def test_the_agents_send_back_what_the_model_wants_back(
    in_message, in_call, live_and_replayed, provider, target
):
    call = {"id": "a", "type": "function", "function": SEARCH, **in_call}
    said = {"role": "assistant", "content": None, "tool_calls": [call], **in_message}

    def respond(body):
        if len(body["messages"]) == 2:
            return said
        return "Restart it." if body["messages"][2] == said else JSONResponse({"error": "No signature"}, 400)

    provider.respond = respond
    for exchange in live_and_replayed(lambda: target.send("it-agent", QUESTION, RequestOptions())):
        assert (exchange.trouble, exchange.response["answer"]) == (None, "Restart it.")


def test_a_recording_in_which_an_agent_left_the_thoughts_out_still_plays(go_live, provider, target):
    first = {"content": "<think>Hm.</think>", "tool_calls": [provider.call(**SEARCH)]}
    provider.respond = lambda body: first if len(body["messages"]) == 2 else "Restart it."
    go_live(record=TAKE)
    target.send("it-agent", QUESTION, RequestOptions())
    lines = [json.loads(line) for line in TAKE.read_text(encoding="utf-8").splitlines()]
    lines[2]["request"]["messages"][2]["content"] = None
    TAKE.write_text("\n".join(map(json.dumps, lines)), encoding="utf-8")
    go_live(replay=TAKE)
    assert target.send("it-agent", QUESTION, RequestOptions()).response["answer"] == "Restart it."


@pytest.mark.parametrize("finish", ["content_filter", "error", "insufficient_system_resource", "recitation"])
def test_the_reason_to_stop_is_the_providers(finish, live_and_replayed, provider, ask):
    provider.respond = lambda body: (
        [{"content": "Ha"}, ending(finish)]
        if body.get("stream")
        else JSONResponse(whole({"content": "Ha"}, finish))
    )

    def reasons():
        return [one.choices[0].finish_reason for one in (ask(), list(ask("Stream", stream=True))[-1])]

    assert live_and_replayed(reasons) == ([finish] * 2, [finish] * 2)


UNFINISHED = [
    ("error", {"error": {"message": "Upstream died", "code": 502}}, "Upstream died", 3),
    ("error", {"native_finish_reason": "MALFORMED_CALL"}, "finish_reason: MALFORMED_CALL", 3),
    ("insufficient_system_resource", {}, "finish_reason: insufficient_system_resource", 3),
    ("content_filter", {}, "finish_reason: content_filter", 1),
]


@pytest.mark.parametrize(("finish", "choice", "words", "tries"), UNFINISHED)
def test_an_agent_does_not_take_an_unfinished_reply_for_no_answer(
    finish, choice, words, tries, live_and_replayed, provider, target
):
    provider.respond = lambda body: JSONResponse(whole({"content": ""}, finish, choice))
    for exchange in live_and_replayed(lambda: target.send("it-agent", QUESTION, RequestOptions())):
        assert exchange.trouble.startswith(f"“{words}”. ")
    assert len(provider.bodies) == tries


def test_an_agent_asks_again_after_a_reply_that_broke_off(live_and_replayed, provider, target):
    replies = iter(
        [JSONResponse(whole({"content": "Rest"}, "error")), {"tool_calls": [{"function": SEARCH}]}]
    )
    provider.respond = lambda body: next(replies, "Restart it.")
    for exchange in live_and_replayed(lambda: target.send("it-agent", QUESTION, RequestOptions())):
        assert (exchange.trouble, exchange.response["answer"]) == (None, "Restart it.")


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize(
    ("finish", "choice", "status", "cause"),
    [
        ("error", {"error": {"message": "Upstream died"}}, "failed", "Upstream died"),
        ("insufficient_system_resource", {}, "failed", "finish_reason: insufficient_system_resource"),
        ("model_length", {}, "incomplete", "max_output_tokens"),
        ("recitation", {}, "incomplete", "content_filter"),
        ("eos", {}, "completed", None),
    ],
)
def test_a_response_keeps_a_chat_server_s_reason(
    finish, choice, status, cause, stream, go_live, provider, respond
):
    go_live()
    reply = JSONResponse(whole({"content": "Ha"}, finish, choice))
    provider.respond = lambda body: reply if "messages" in body else JSONResponse({}, 404)
    response = respond(input="Hi", stream=stream)
    details = response["error"] or response["incomplete_details"] or {}
    assert (response["status"], response["finish_reason"]) == (status, finish)
    assert details.get("message", details.get("reason")) == cause


@pytest.mark.parametrize(
    ("usage", "total"),
    [
        ({"prompt_tokens": 20, "completion_tokens": 198, "total_tokens": 623}, 623),
        ({"total_tokens": 500}, 500),
        ({"prompt_tokens": 20, "total_tokens": 90}, 90),
        ({"prompt_tokens": 20, "completion_tokens": 198, "total_tokens": 0}, 218),
        ({"prompt_tokens": 20, "completion_tokens": 198, "total_tokens": "many"}, 218),
    ],
)
def test_tokens_that_only_the_total_shows_are_counted(usage, total, live_and_replayed, provider, target):
    provider.respond = lambda body: JSONResponse(whole({"content": "Ha"}, usage=usage))
    for exchange in live_and_replayed(lambda: target.send("echo", {}, RequestOptions())):
        assert (exchange.trace[0].tokens, exchange.trace[0].response["usage"]["total_tokens"]) == (
            total,
            total,
        )
    assert budget.spent.tokens == total


def test_a_refusal_keeps_its_code_and_the_cause_that_a_router_wrapped(live_and_replayed, provider, ask):
    raw = json.dumps({"type": "error", "error": {"message": "Invalid `signature` in `thinking` block"}})
    fields = {"code": 400, "param": "messages", "metadata": {"raw": raw, "provider_name": "Far Away"}}
    provider.refuse(400, "Provider returned error", **fields)

    def refusal():
        with pytest.raises(openai.BadRequestError) as raised:
            ask()
        return raised.value.body

    message = "Provider returned error: Invalid `signature` in `thinking` block"
    expected = {"message": message, "type": "invalid_request_error", **fields}
    assert live_and_replayed(refusal) == (expected, expected)


def test_a_key_is_hidden_wherever_it_stands(go_live, provider, ask):
    key = provider.key
    halves = (key[:11], key[11:])
    call = {"index": 0, "id": key, "function": SEARCH | {"note": key}, key: 1}
    provider.respond = lambda body: [
        *({"musing": half, "reasoning_details": [THOUGHT | {"text": half}]} for half in halves),
        *({"choices": [{"delta": {}, "logprobs": {"content": [{"token": half}]}}]} for half in halves),
        {"tool_calls": [call]},
        ending(key, {"why": key}, usage={"account": key}, debug={"headers": [key]}),
    ]
    go_live(record=TAKE)
    shown = str([chunk.to_dict() for chunk in ask(stream=True, stream_options={"include_usage": True})])
    provider.refuse(400, "No", metadata={"raw": f"Bearer {key[:20]}…", "key": key})
    with pytest.raises(openai.BadRequestError) as raised:
        ask()
    shown += str(raised.value.body) + TAKE.read_text(encoding="utf-8")
    assert (key[11:17] in shown, "'musing': '[key]'" in shown) == (False, True)


@pytest.mark.parametrize(
    "frames",
    [
        "data: {0}\n\ndata: [DONE]",
        "\ufeffdata:{0}\r\rdata: [DONE]\r\r",
        "event: ping\ndata:\n\nid: 1\nevent: message\ndata: {0}\n\ndata: [DONE]\n\n",
        'data: {{"choices":\ndata: []}}\n\ndata: {0}\n\ndata: [DONE]\n',
    ],
)
def test_events_may_be_framed_in_any_way_that_the_standard_allows(frames, go_live, provider, ask):
    text = "가\u2028\u2029\x85나"
    chunk = json.dumps({"choices": [{"delta": {"content": text}}]}, ensure_ascii=False)
    go_live()
    provider.respond = lambda body: Response(frames.format(chunk), media_type="text/event-stream")
    assert ask().choices[0].message.content == text


@pytest.mark.parametrize("said", ["x" * 2000, [{"content": "x" * 2000}], [{"content": "x"}] * 100])
def test_a_reply_past_the_limit_is_given_up(said, go_live, provider, target, monkeypatch):
    monkeypatch.setattr("labkit.models.incoming.MAX_REPLY", 1000)
    go_live()
    provider.respond = lambda body: said
    assert "over 0 MB" in target.send("echo", {}, RequestOptions()).trouble
