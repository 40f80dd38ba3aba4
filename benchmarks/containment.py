"""What starting and ending a child costs, each way: python benchmarks/containment.py [ROUNDS]"""

import statistics
import sys
import time
from functools import partial
from itertools import pairwise

from grader.sandbox.launcher import Launcher, open_launcher
from labkit.programs.notebook_run import NotebookRun
from labkit.schema.notebook import Cell
from labkit.schema.options import RequestOptions
from labkit.server.environment import Environment
from labkit.server.server import Server

NOTEBOOK = """
from labkit import Lab
lab = Lab("lab01")

@lab.webhook("ask")
def ask(body):
    reply = lab.llm.chat.completions.create(model=lab.model, messages=[{"role": "user", "content": "hello"}])
    return {"text": reply.choices[0].message.content}
"""
STEPS = ("start", "first cell", "first call", "second call", "end")


def one_life(launcher: Launcher, server: Server) -> list[float]:
    run = NotebookRun(server, Environment(), partial(launcher.launch, server))
    process, target = run.process, run.target
    marks = [time.perf_counter()]
    process.recover()
    marks.append(time.perf_counter())
    assert process.run(Cell(1, "code", NOTEBOOK), 60) == (None, False)
    marks.append(time.perf_counter())
    for _ in range(2):
        assert target.send("ask", {}, RequestOptions()).status == 200
        marks.append(time.perf_counter())
    process.close()
    marks.append(time.perf_counter())
    return [1000 * (after - before) for before, after in pairwise(marks)]


def main() -> None:
    rounds = int(sys.argv[1]) if len(sys.argv) > 1 else 40
    print(f"{'median ms':12}", *(f"{step:>12}" for step in STEPS))
    with Server() as server:
        for name, opened, count in (
            ("namespaces", open_launcher("required"), rounds),
            ("no namespace", open_launcher(at_best="process"), rounds),
            ("plain", open_launcher("plain"), 3),
        ):
            with opened as launcher:
                lives = [one_life(launcher, server) for _ in range(count + 1)][1:]
            print(f"{name:12}", *(f"{statistics.median(step):12.1f}" for step in zip(*lives, strict=True)))


if __name__ == "__main__":
    main()
