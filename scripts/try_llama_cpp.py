"""Try the live path against a real llama.cpp server, which this script starts on loopback and stops.

    python scripts/try_llama_cpp.py LLAMA_SERVER MODEL.gguf

It tries the protocol, not the model: smollm_to_gguf.py makes one that is far too small to pass a lab.
"""

import os
import secrets
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx

from labkit.models.choose import choose_model
from labkit.runner.targets import served
from labkit.schema.options import RequestOptions
from labkit.server import clients
from labkit.server.environment import Environment

# SmolLM2's own template drops tools, so the server would never be asked to parse a call.
TEMPLATE = """
{%- if tools %}<|im_start|>system
Tools: {{ tools | tojson }}<|im_end|>
{% endif %}
{%- for message in messages %}<|im_start|>{{ message.role }}
{{ message.content or '' }}
{%- for call in message.tool_calls or [] %}<tool_call>
{"name": "{{ call.function.name }}", "arguments": {{ call.function.arguments | tojson }}}
</tool_call>
{%- endfor %}<|im_end|>
{% endfor %}
{%- if add_generation_prompt %}<|im_start|>assistant
{% endif %}"""
CITY = {"type": "object", "properties": {"city": {"enum": ["Paris", "Seoul"]}}, "required": ["city"]}
TOOLS = [{"type": "function", "function": {"name": "Get_weather", "parameters": CITY}}]
QUESTION = [{"role": "user", "content": "What is the capital of France?"}]


@contextmanager
def llama_server(program, weights, key, longest_reply=64):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [program, "-m", weights, "--host", "127.0.0.1", "--port", str(port), "--offline", "-t", "1"]
    command += ["-c", "2048", "-np", "1", "-n", str(longest_reply), "--temp", "0"]
    command += ["--jinja", "--chat-template", TEMPLATE]
    with tempfile.TemporaryFile() as log:
        server = subprocess.Popen(command, stdout=log, stderr=log, env=os.environ | {"LLAMA_API_KEY": key})
        try:
            deadline = time.monotonic() + 120
            while not is_up(port):
                if server.poll() is not None or time.monotonic() > deadline:
                    log.seek(0)
                    sys.exit(f"llama-server did not start:\n{log.read().decode(errors='replace')[-2000:]}")
                time.sleep(0.3)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.terminate()
            server.wait()


def is_up(port):
    with suppress(httpx.HTTPError):
        return httpx.get(f"http://127.0.0.1:{port}/health", trust_env=False).is_success
    return False


def plain(create):
    return create(messages=QUESTION, max_tokens=12).choices[0].message.content


def streamed(create):
    chunks = create(messages=QUESTION, max_tokens=12, stream=True)
    return [chunk.choices[0].delta.content for chunk in chunks if chunk.choices[0].delta.content]


def structured(create):
    form = {"type": "json_schema", "json_schema": {"name": "city", "schema": CITY}}
    return create(messages=QUESTION, response_format=form).choices[0].message.content


def weather(create, **options):
    example = '<tool_call>\n{"name": "Get_weather", "arguments": {"city": "Seoul"}}\n</tool_call>'
    turns = [("user", "Weather in Seoul?"), ("assistant", example), ("user", "Weather in Paris?")]
    messages = [{"role": role, "content": content} for role, content in turns]
    return messages, create(messages=messages, tools=TOOLS, tool_choice="required", **options)


def tool_and_result(create):
    messages, reply = weather(create)
    message = reply.choices[0].message
    calls = message.tool_calls or []
    results = [{"role": "tool", "tool_call_id": call.id, "content": "18 degrees"} for call in calls]
    after = create(messages=[*messages, message, *results], max_tokens=12).choices[0].message.content
    return {"calls": [call.function.model_dump() for call in calls], "then": after}


def streamed_tool(create):
    calls = [
        call for chunk in weather(create, stream=True)[1] for call in chunk.choices[0].delta.tool_calls or []
    ]
    return [(call.index, call.function.name, call.function.arguments) for call in calls]


def too_long(create):
    return create(messages=[{"role": "user", "content": "word " * 3000}])


def by_responses(responses):
    """A streamed text, a tool call, and its output by `previous_response_id`."""
    with responses.stream(model="m", input=QUESTION, max_output_tokens=64) as events:
        text = [event.delta for event in events if event.type == "response.output_text.delta"]
    messages, _ = weather(dict)
    tools = [{"type": "function", **tool["function"]} for tool in TOOLS]
    first = responses.create(model="m", input=messages, tools=tools, tool_choice="required")
    calls = [item for item in first.output if item.type == "function_call"]
    outputs = [
        {"type": "function_call_output", "call_id": call.call_id, "output": "18 degrees"} for call in calls
    ]
    after = responses.create(model="m", input=outputs, previous_response_id=first.id, max_output_tokens=16)
    return {"text": text, "calls": [call.arguments for call in calls], "then": after.output_text}


def parsed_by_responses(responses):
    form = {"type": "json_schema", "name": "city", "schema": CITY}
    return responses.create(model="m", input=QUESTION, text={"format": form}).output_text


RESPONSES = {style.__name__: style for style in (by_responses, parsed_by_responses)}
STYLES = {
    style.__name__: style for style in (plain, streamed, structured, tool_and_result, streamed_tool, too_long)
}
REQUESTS = {
    **{name: {} for name in STYLES | RESPONSES},
    "it-agent": {"question": "The VPN will not connect.", "user": "Omar Haddad"},
    "meeting-agent": {"notes": "Mina will send the budget by Friday."},
}


def run(title, names=REQUESTS, **choice):
    print(f"\n{title}")
    seen = {}
    with (
        served(Environment(model=choose_model("smollm2", **choice))) as target,
        clients.llm(target.server.url, target.token) as llm,
    ):

        def create(**options):
            return llm.chat.completions.create(model=target.environment.model.name, **options)

        for name, style in STYLES.items():
            target.environment.handlers.functions[name] = lambda body, style=style: {"got": style(create)}
        for name, style in RESPONSES.items():
            target.environment.handlers.functions[name] = lambda body, style=style: {
                "got": style(llm.responses)
            }
        for name in names:
            exchange = target.send(name, REQUESTS[name], RequestOptions())
            seen[name] = exchange.trouble or exchange.notes() or exchange.response
            tokens = sum(call.tokens or 0 for call in exchange.trace)
            print(
                f"  {name}: HTTP {exchange.status}, {exchange.seconds:.2f} s, {tokens} tokens: {seen[name]}"
            )
    return seen


def main(program, weights):
    key = secrets.token_hex(16)
    with tempfile.TemporaryDirectory() as folder:
        recording = Path(folder, "llama.jsonl")
        with llama_server(program, weights, key) as url:
            os.environ.update(OPENAI_BASE_URL=url, OPENAI_API_KEY=key)
            live = run("Live, and recorded", record=recording)
            os.environ["OPENAI_API_KEY"] = secrets.token_hex(16)
            run("With a wrong key", ["it-agent"])
        run("With the server stopped", ["it-agent"])
        is_same = run("Replayed, with the server stopped", replay=recording) == live
        has_key = key in recording.read_text(encoding="utf-8")
    print(f"\nThe replay equals the live run: {is_same}. The key is in the recording: {has_key}.")
    return 0 if is_same and not has_key else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) == 3 else __doc__)
