"""What the kit adds to a case, and how long a notebook's first cell takes."""

import statistics
import time

from jupyter_client.manager import start_new_kernel

from labkit.runner.load import load_suite
from labkit.runner.run import run_case
from labkit.runner.targets import served
from labkit.schema import catalog
from labkit.schema.notebook import load_notebook
from labkit.server import clients
from labkit.server.environment import Environment
from labkit.server.webhooks import Webhooks

PROMPT = 'Split the message into JSON: {"tasks": [{"type": "it" or "meeting" or "other", "text": "..."}]}'


def case_times(rounds: int = 100) -> dict[str, list[float]]:
    """Whole cases, from a fresh world to the verdict. A call's time includes its client's."""
    suite = load_suite(catalog.shipped().suite("lab01", "split", "en"))
    case, webhooks = suite.cases[0], Webhooks()
    with served(Environment(handlers=webhooks)) as target:
        llm, http = (
            clients.llm(target.server.url, target.token),
            clients.http(target.server.url, target.token),
        )

        def model_call(body: dict[str, str]) -> str | None:
            reply = llm.chat.completions.create(
                model="practice",
                messages=[
                    {"role": "system", "content": PROMPT},
                    {"role": "user", "content": body["message"]},
                ],
            )
            return reply.choices[0].message.content

        def agent_call(body: dict[str, str]) -> object:
            return http.post(
                "/webhook/it-agent", json={"question": body["message"], "user": body["user"]}
            ).json()

        times: dict[str, list[float]] = {}
        for label, function in {
            "no call": dict,
            "one model call": model_call,
            "one agent call": agent_call,
        }.items():
            webhooks.functions["my-split"] = function
            for _ in range(rounds):
                began = time.perf_counter()
                assert run_case(case, suite, target).status == 200
                times.setdefault(label, []).append(time.perf_counter() - began)
    return times


def first_cell_times(rounds: int = 5) -> list[float]:
    cells = load_notebook(catalog.shipped().notebook("lab01", "en")).cells
    first = next(cell.source for cell in cells if cell.kind == "code")
    times = []
    for _ in range(rounds):
        manager, client = start_new_kernel(kernel_name="python3")
        began = time.perf_counter()
        reply = client.execute_interactive(first, output_hook=lambda message: None)
        times.append(time.perf_counter() - began)
        client.stop_channels()
        manager.shutdown_kernel(now=True)
        assert reply["content"]["status"] == "ok", reply["content"]
    return times


if __name__ == "__main__":
    for label, times in case_times().items():
        median, high = statistics.median(times), statistics.quantiles(times, n=20)[-1]
        print(f"case, {label:15} median {median * 1000:.1f} ms, 95th percentile {high * 1000:.1f} ms")
    times = first_cell_times()
    print(f"first cell, fresh kernel  median {statistics.median(times):.2f} s, slowest {max(times):.2f} s")
