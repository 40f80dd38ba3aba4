"""Record at home, and replay in class."""

import asyncio
import json
import secrets
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from labkit import LabError
from labkit.schema.options import RequestOptions

TAKE = Path("take.jsonl")


@pytest.fixture
def send(target):
    return lambda webhook="echo", **body: target.send(webhook, body, RequestOptions())


@pytest.fixture
def recording(go_live, provider):
    """Recording has begun, of a model that never says the same thing twice."""
    provider.respond = lambda body: f"답 {secrets.token_hex(4)}"
    go_live(record=TAKE)


def test_a_replay_needs_no_server_or_key_and_says_what_it_lacks(recording, go_live, provider, send):
    live = [send(text="one").response, send(text="one").response]
    go_live(replay=TAKE, OPENAI_API_KEY="", LABKIT_MODEL="")
    replayed = [send(text="one") for _ in range(3)]
    assert [exchange.response for exchange in replayed] == [*live, live[0]]
    assert (replayed[0].model, replayed[0].stand_in, replayed[0].simulated) == (
        "recorded tiny-1",
        False,
        False,
    )
    assert 'not in the recording take.jsonl: "two"' in send(text="two").trouble
    assert send(text="one", temperature=1).trouble
    assert len(provider.bodies) == 2
    assert json.loads(TAKE.read_text(encoding="utf-8").splitlines()[0])["version"] == 1


def test_a_replay_keeps_the_pieces_and_is_no_quicker(recording, go_live, provider, kit, send, ask):
    async def slowly(body):
        yield {"content": "a"}
        await asyncio.sleep(0.2)
        yield {"content": "b"}

    provider.respond = slowly
    kit.handlers.functions["stream"] = lambda body: [c.choices[0].delta.content for c in ask(stream=True)]
    live = send("stream")
    go_live(replay=TAKE)
    replayed = send("stream")
    assert replayed.response == live.response == ["", "a", "b", None]
    assert replayed.trace[0].seconds >= 0.19
    assert send().response == {"text": "ab"}


def test_calls_match_in_any_order_and_with_any_ids(recording, go_live, provider, kit, send, ask, http):
    order = ["VPN", "printer", "mailbox"]

    def respond(body):
        if body["messages"][-1]["role"] == "tool":
            return secrets.token_hex(4)
        query = {"query": body["messages"][-1]["content"]}
        return {
            "tool_calls": [provider.call("Search_FAQ", query), provider.call("Search_FAQ", {"query": "x"})]
        }

    def fan_out(body):
        def one(question):
            return question, http.post("/webhook/it-agent", json={"question": question, "user": "a"}).json()

        with ThreadPoolExecutor() as pool:
            answers = dict(pool.map(one, order))
        first = ask("tools").choices[0].message
        results = [
            {"role": "tool", "tool_call_id": c.id, "content": c.function.arguments} for c in first.tool_calls
        ]
        results = results if order[0] == "VPN" else results[::-1]
        return answers | {"last": ask(messages=[first, *results]).choices[0].message.content}

    provider.respond = respond
    kit.handlers.functions["fan-out"] = fan_out
    live = send("fan-out")
    order.reverse()
    go_live(replay=TAKE)
    replayed = send("fan-out")
    assert (replayed.trouble, replayed.status, replayed.response) == (None, 200, live.response)


@pytest.fixture
def chain(kit, ask):
    """A webhook whose last prompt quotes two earlier answers, one of them to a prompt that every request has."""

    def chain(body):
        said = [ask(text).choices[0].message.content for text in (body["text"], "shared")]
        return {"text": ask(" ".join(said)).choices[0].message.content}

    kit.handlers.functions["chain"] = chain


def test_cells_may_be_replayed_in_any_order_and_any_number_of_times(recording, chain, go_live, send):
    live = {text: send("chain", text=text).response for text in "abc"}
    go_live(replay=TAKE)
    assert [send("chain", text=text).response for text in "ccabc"] == [live[text] for text in "ccabc"]


def test_a_request_that_broke_off_at_home_is_not_the_one_replayed(recording, chain, go_live, provider, send):
    provider.respond = lambda body: secrets.token_hex(4) if len(provider.bodies) != 2 else {"content": 5}
    assert send("chain", text="a").trouble
    again = send("chain", text="a").response
    go_live(replay=TAKE)
    assert [send("chain", text="a").response for _ in range(2)] == [again, again]


def test_recording_again_keeps_the_rest_and_the_newest_answer_wins(recording, go_live, send):
    kept, _ = send(text="one").response, send(text="two")
    go_live(record=TAKE)
    newer = send(text="two").response
    go_live(replay=TAKE)
    assert [send(text=text).response for text in ("one", "two", "two")] == [kept, newer, newer]


def test_a_refused_request_is_refused_again(recording, go_live, provider, send):
    provider.refuse(400, "Too warm")
    send()
    go_live(replay=TAKE)
    assert "Too warm" in send().crash.error


def test_a_crash_in_the_middle_of_a_line_loses_only_that_line(recording, go_live, send):
    first, _ = send(text="one").response, send(text="two")
    data = TAKE.read_bytes()
    TAKE.write_bytes(data[: data.rindex("답".encode()) + 1])
    go_live(replay=TAKE)
    assert (send(text="one").response, bool(send(text="two").trouble)) == (first, True)
    go_live(record=TAKE)
    second = send(text="two").response
    go_live(replay=TAKE)
    assert [send(text=text).response for text in ("one", "two")] == [first, second]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp949"])
def test_a_recording_that_an_editor_saved_again(encoding, recording, go_live, send):
    live = send(text="질문").response
    TAKE.write_bytes(TAKE.read_text(encoding="utf-8").replace("\n", "\r\n").encode(encoding))
    go_live(replay=TAKE)
    assert send(text="질문").response == live


@pytest.mark.parametrize(
    ("change", "mode", "said"),
    [
        (lambda text: "my notes", "record", "is not a recording"),
        (lambda text: "", "replay", "is not a recording"),
        (lambda text: text.replace("tiny-1", "big-9"), "record", "a recording of big-9"),
        (lambda text: text.replace('"version": 1', '"version": 2'), "replay", "version 2"),
        (lambda text: text.replace("\n", "\n{oops\n", 1), "replay", "line 2 is damaged"),
        (lambda text: text.replace('"seconds": ', '"seconds": -9'), "replay", "seconds"),
    ],
)
def test_a_wrong_file_is_refused_and_left_alone(change, mode, said, recording, go_live, send):
    send()
    text = change(TAKE.read_text(encoding="utf-8"))
    TAKE.write_text(text, encoding="utf-8")
    with pytest.raises(LabError, match=said):
        go_live(**{mode: TAKE})
    assert TAKE.read_text(encoding="utf-8") == text


def test_a_recording_that_cannot_be_written_stops_the_run(recording, send):
    TAKE.unlink()
    assert "take.jsonl" in send().trouble


def test_the_commands_record_and_replay(provider, labkit):
    provider.respond = lambda body: json.dumps({"summary": "Recorded at home", "actions": [{"task": "t"}]})
    call = ["call", "meeting-agent", '{"notes": "n"}']
    assert labkit(*call, "--record", TAKE)[0] == 0
    status, printed = labkit(*call, "--replay", TAKE)
    assert (status, "Recorded at home" in printed, "recorded tiny-1" in printed) == (0, True, True)
    assert len(provider.bodies) == 1
    assert labkit("call", "meeting-agent", '{"notes": "other"}', "--replay", TAKE)[0] == 2
    assert labkit(*call, "--replay", TAKE, "--url", provider.url)[0] == 2
