"""A live model that works, with the habits of local servers."""

import asyncio
import json
import threading

import openai
import pytest
from starlette.responses import JSONResponse

from labkit.schema.options import RequestOptions

QUESTION = {"question": "The VPN is down", "user": "Omar"}
NOTES = {"notes": "Mina sends the budget by Friday."}
READ = json.dumps({"summary": "Budget.", "actions": [{"owner": "Mina", "task": "Send it", "due": "Friday"}]})


def test_a_script_is_ignored_and_faults_still_strike(go_live, provider, target):
    go_live()
    setting = RequestOptions({"model": "fence"}, script={"tasks": []}, paced=True)
    exchange = target.send("echo", {"temperature": 0.3}, setting)
    assert exchange.response == {"text": "```json\nHello\n```"}
    assert (exchange.model, exchange.stand_in, exchange.simulated) == ("tiny-1", False, False)
    assert (provider.bodies[0]["temperature"], exchange.trace[0].tokens) == (0.3, 42)


def test_a_fault_that_refuses_costs_nothing_and_is_no_trouble(go_live, provider, target):
    go_live()
    exchange = target.send("echo", {}, RequestOptions({"model": "http-429"}))
    assert (exchange.trace[0].status, exchange.trouble, provider.bodies) == (429, None, [])


def test_text_is_streamed_as_it_comes(go_live, provider, ask):
    seen = threading.Event()

    async def held(body):
        yield {"content": "안녕\u2028"}
        yield {"content": "seen" if await asyncio.to_thread(seen.wait, 10) else "buffered"}

    go_live()
    provider.respond = held
    chunks = []
    for chunk in ask(stream=True, stream_options={"include_usage": True}):
        chunks.append(chunk)
        if chunk.choices and chunk.choices[0].delta.content:
            seen.set()
    assert "".join(chunk.choices[0].delta.content or "" for chunk in chunks[:-1]) == "안녕\u2028seen"
    assert (chunks[-2].choices[0].finish_reason, len({chunk.id for chunk in chunks})) == ("stop", 1)
    assert chunks[-1].usage.total_tokens > 0


def test_a_stream_that_nobody_reads_is_closed(go_live, provider, ask):
    closed = threading.Event()

    async def endless(body):
        try:
            while True:
                yield {"content": "la"}
                await asyncio.sleep(0.01)
        finally:
            closed.set()

    go_live()
    provider.respond = endless
    with ask(stream=True) as stream:
        next(stream)
    assert closed.wait(10)


@pytest.mark.parametrize("said", [[{"content": "a"}, {"content": "b"}], "ab"], ids=["streamed", "whole"])
@pytest.mark.parametrize(("faults", "text"), [({}, "ab"), ({"model": "fence"}, "```json\nab\n```")])
def test_a_stream_is_whole_with_or_without_a_fault(said, faults, text, go_live, provider, kit, target, ask):
    go_live()
    provider.respond = lambda body: said
    kit.handlers.functions["stream"] = lambda body: [
        c.choices[0].delta.content or "" for c in ask(stream=True)
    ]
    assert "".join(target.send("stream", {}, RequestOptions(faults)).response) == text


def fragments(first, second, rest):
    """Two calls of one tool, each in three fragments, with these keys on them."""
    return [
        {"tool_calls": [keys | {"function": function}]}
        for opening, city in ((first, "Oslo"), (second, "Lima"))
        for keys, function in (
            (opening, {"name": "Weather", "arguments": ""}),
            (rest(opening), {"arguments": '{"city": '}),
            (rest(opening), {"arguments": f'"{city}"}}'}),
        )
    ]


PROPER = fragments({"index": 0, "id": "a"}, {"index": 1, "id": "b"}, lambda keys: {"index": keys["index"]})
STREAMS = {
    "proper": PROPER,
    "interleaved": [PROPER[at] for at in (0, 3, 1, 4, 5, 2)],
    "all index 0": fragments({"index": 0, "id": "a"}, {"index": 0, "id": "b"}, lambda keys: {"index": 0}),
    "no index": fragments({"id": "a"}, {"id": "b"}, lambda keys: {}),
    "no index or id": fragments({}, {}, lambda keys: {}),
    "whole calls with one id": [
        {
            "tool_calls": [
                {"index": 0, "id": "a", "function": {"name": "Weather", "arguments": {"city": city}}}
            ]
        }
        for city in ("Oslo", "Lima")
    ],
}


@pytest.mark.parametrize("way", STREAMS)
def test_streamed_tool_calls_stay_apart(way, go_live, provider, llm):
    go_live()
    provider.respond = lambda body: STREAMS[way]
    with llm.chat.completions.stream(model="m", messages=[{"role": "user", "content": "Hi"}]) as stream:
        calls = stream.get_final_completion().choices[0].message.tool_calls
    assert [(call.function.name, json.loads(call.function.arguments)) for call in calls] == [
        ("Weather", {"city": "Oslo"}),
        ("Weather", {"city": "Lima"}),
    ]
    assert len({call.id for call in calls}) == 2


THINKING = {
    "think block": lambda text: {"content": f"<think>Maybe {{this}}?</think>\n{text}"},
    "opened by the template": lambda text: {"content": f"Maybe {{this}}?</think>{text}"},
    "null content": lambda text: {"content": None, "reasoning_content": text},
    "beside reasoning": lambda text: {"content": text, "reasoning": "Maybe {this}?"},
    "parts": lambda text: {"content": [{"type": "text", "text": text}]},
}


@pytest.mark.parametrize("way", THINKING)
def test_the_agents_see_past_a_models_thoughts(way, go_live, provider, target):
    def respond(body):
        if "tools" not in body:
            return THINKING[way](READ)
        if body["messages"][-1]["role"] == "tool":
            return THINKING[way]("Restart it.")
        return {"reasoning_content": "Hm.", "tool_calls": [provider.call("Search_FAQ", {"query": "VPN"})]}

    go_live()
    provider.respond = respond
    it = target.send("it-agent", QUESTION, RequestOptions()).response
    assert (it["route"], it["answer"], it["sources"]) == ("auto", "Restart it.", ["FAQ-003"])
    assert target.send("meeting-agent", NOTES, RequestOptions()).response["actions"][0]["owner"] == "Mina"


def test_a_student_gets_the_message_as_it_was_sent(go_live, provider, ask):
    go_live()
    call = provider.call("Weather", "{}", id="abc123XYZ", extra_content={"signature": "s"})
    said = {"content": "<think>Hm.</think>", "reasoning_content": "Hm.", "tool_calls": [call]}
    provider.respond = lambda body: said
    assert ask().choices[0].message.model_dump(exclude_unset=True) == said | {"role": "assistant"}


def test_a_server_without_json_mode_still_serves_the_meeting_agent(go_live, provider, target):
    refusal = JSONResponse({"error": "'response_format.type' must be 'json_schema' or 'text'"}, 400)
    go_live()
    provider.respond = lambda body: refusal if "response_format" in body else READ
    assert target.send("meeting-agent", NOTES, RequestOptions()).response["count"] == 1


def test_a_server_without_stream_options_still_streams(go_live, provider, ask):
    refusal = JSONResponse({"detail": "Extra inputs are not permitted: stream_options"}, 422)
    go_live()
    provider.respond = lambda body: refusal if "stream_options" in body else [{"content": "a"}]
    assert [chunk.choices[0].delta.content for chunk in ask(stream=True)] == ["", "a", None]


def test_a_passing_rate_limit_is_waited_out(go_live, provider, ask):
    go_live()
    replies = iter([JSONResponse({}, 429, {"retry-after": "0"}), JSONResponse({}, 503), "Hello"])
    provider.respond = lambda body: next(replies)
    assert ask().choices[0].message.content == "Hello"


@pytest.fixture
def proxy(provider, monkeypatch):
    def use(url):
        for name in ("http_proxy", "https_proxy", "all_proxy", "no_proxy"):
            for spelt in (name, name.upper()):
                monkeypatch.setenv(spelt, "" if name == "no_proxy" else url.removesuffix("/v1"))

    return use


def test_a_remote_server_is_reached_through_the_proxy(go_live, provider, proxy, ask):
    proxy(provider.url)
    go_live(OPENAI_BASE_URL="http://models.invalid/v1/chat/completions/")
    assert ask().choices[0].message.content == "Hello"
    assert provider.headers[0]["host"] == "models.invalid"
    assert provider.paths[0].endswith("/v1/chat/completions")


def test_a_loopback_server_is_reached_past_the_proxy(go_live, proxy, dead_url, ask):
    proxy(dead_url)
    go_live()
    assert ask().choices[0].message.content == "Hello"


def test_an_unusable_proxy_is_named_without_its_password(go_live, provider, proxy, ask):
    proxy(provider.url.replace("http://", "gopher://me:hunter2@"))
    go_live(OPENAI_BASE_URL="http://models.invalid/v1")
    with pytest.raises(openai.APIStatusError, match="HTTPS_PROXY") as raised:
        ask()
    assert "hunter2" not in str(raised.value)


def test_a_live_server_judges_for_itself_what_openai_would_refuse(go_live, provider, ask):
    go_live()
    assert ask(tools=[], temperature=3, max_tokens=1).choices[0].message.content == "Hello"
    assert (provider.bodies[0]["tools"], provider.bodies[0]["max_tokens"]) == ([], 1)
