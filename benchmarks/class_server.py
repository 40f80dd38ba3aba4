"""The class server against a mock provider on loopback: what it adds to a call, what it loses, and its memory.

    python benchmarks/class_server.py           # a short run
    python benchmarks/class_server.py --full    # the figures in docs/class-server.md

`grader serve`, the mock and the students are three processes. The students use bare sockets, so that their own
work takes little of the machine. The exit status is 1 if a reply or a student's spending is wrong.
"""

import argparse
import asyncio
import csv
import json
import multiprocessing
import os
import random
import re
import socket
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import httptools
import psutil
import uvicorn

from grader.course.create import create

MODEL = "mock-1"
THINKING = 0.2  # seconds before the mock's first word
PROMPT = "Split this request into tasks. " * 60  # about as long as a lab's


def reply_to(tag: str, words: int) -> list[bytes]:
    """Every word, and the usage, is particular to the call."""
    chunks = [{"choices": [{"index": 0, "delta": {"content": f"{tag}.{n} "}}]} for n in range(words)]
    chunks.append(
        {"choices": [], "usage": {"prompt_tokens": cost_of(tag) - words, "completion_tokens": words}}
    )
    return [*(f"data: {json.dumps(chunk)}\n\n".encode() for chunk in chunks), b"data: [DONE]\n\n"]


def cost_of(tag: str) -> int:
    return 200 + int(tag.partition("-")[0])


def mock_provider(sock: socket.socket) -> None:
    arrived: Counter[str] = Counter()
    gates: dict[str, asyncio.Event] = {}

    async def app(scope, receive, send):
        sent = b""
        while True:
            message = await receive()
            sent += message.get("body", b"")
            if not message.get("more_body"):
                break
        asked = json.loads(sent)["metadata"]
        kind = b"text/event-stream"
        await asyncio.sleep(THINKING)
        await send({"type": "http.response.start", "status": 200, "headers": [(b"content-type", kind)]})
        first, *rest = reply_to(asked["tag"], asked["words"])
        await send({"type": "http.response.body", "body": first, "more_body": True})
        if asked["together"]:
            # No stream goes on until all are open, so they really are at once.
            number = asked["tag"].partition("-")[2]
            gate = gates.setdefault(number, asyncio.Event())
            arrived[number] += 1
            if arrived[number] == asked["together"]:
                gate.set()
            await gate.wait()
        for event in rest:
            await asyncio.sleep(0.02)
            await send({"type": "http.response.body", "body": event, "more_body": True})
        await send({"type": "http.response.body"})

    uvicorn.Server(uvicorn.Config(app, log_level="error", lifespan="off")).run([sock])


class Reply:
    """httptools calls these."""

    def __init__(self) -> None:
        self.body, self.first, self.is_whole = b"", 0.0, False

    def on_body(self, body: bytes) -> None:
        self.first = self.first or time.perf_counter()
        self.body += body

    def on_message_complete(self) -> None:
        self.is_whole = True


async def call(port: int, token: str, tag: str, words: int, together: int = 0) -> tuple[float, float, bool]:
    """On a new connection, as the kit does. Gives the time to the first word and to the end, and if it is right."""
    body = {"model": MODEL, "messages": [{"role": "user", "content": PROMPT}], "stream": True}
    body |= {"stream_options": {"include_usage": True}}
    sent = json.dumps(body | {"metadata": {"tag": tag, "words": words, "together": together}})
    head = f"POST /v1/chat/completions HTTP/1.1\r\nhost: class\r\nauthorization: Bearer {token}\r\n"
    reply, began = Reply(), time.perf_counter()
    parser = httptools.HttpResponseParser(reply)
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    writer.write(f"{head}content-length: {len(sent)}\r\n\r\n{sent}".encode())
    while not reply.is_whole and (data := await reader.read(65536)):
        parser.feed_data(data)
    ended = time.perf_counter()
    writer.close()
    return reply.first - began, ended - began, reply.body == b"".join(reply_to(tag, words))


class Run:
    def __init__(self, tokens: list[str], direct: int, relayed: int) -> None:
        self.tokens, self.direct, self.relayed = tokens, direct, relayed
        self.owed: Counter[str] = Counter()
        self.calls = self.wrong = self.rounds = 0

    async def round(self, port: int, students: int, words: int, spread: float = 0, together: bool = False):
        """One call from each student, begun at random within `spread` seconds."""
        self.rounds += 1

        async def one(student: int) -> tuple[float, float]:
            await asyncio.sleep(random.uniform(0, spread))
            tag = f"{student}-{self.rounds}"
            first, whole, is_right = await call(port, self.tokens[student], tag, words, students * together)
            if port == self.relayed:
                self.calls += 1
                self.wrong += not is_right
                self.owed[f"{student:04}"] += cost_of(tag)
            return first, whole

        return await asyncio.wait_for(asyncio.gather(*map(one, range(students))), 120)

    async def added(self, label: str, rounds: int, spread: float) -> None:
        times: dict[int, list[tuple[float, float]]] = {self.direct: [], self.relayed: []}
        await self.round(self.relayed, 30, 10)
        for _ in range(rounds):
            for port, found in times.items():
                found += await self.round(port, 30, 10, spread)
        for at, part in enumerate(("first word", "whole call")):
            direct, relayed = (statistics.median(one[at] for one in found) * 1000 for found in times.values())
            print(f"30 students {label}, {part}: {direct:.1f} ms direct, {relayed - direct:+.1f} ms relayed")


@contextmanager
def served(course: Path, provider: int) -> Iterator[tuple[int, psutil.Process]]:
    settings = {"LABKIT_MODEL": MODEL, "OPENAI_BASE_URL": f"http://127.0.0.1:{provider}/v1"}
    settings["OPENAI_API_KEY"] = "sk-mock-0123456789abcdef"
    command = [sys.executable, "-m", "grader", "serve", str(course), "--port", "0"]
    with subprocess.Popen(command, env=os.environ | settings, cwd=course, stdout=subprocess.PIPE) as server:
        try:
            yield int(re.search(rb"127.0.0.1:(\d+)", server.stdout.readline())[1]), psutil.Process(server.pid)
        finally:
            server.terminate()
            server.communicate()


async def measure(run: Run, server: psutil.Process, full: bool) -> None:
    await run.added("within a second", 20 if full else 3, spread=1)
    began, calls = sum(server.cpu_times()[:2]), run.calls
    await run.added("at one instant", 20 if full else 3, spread=0)
    spent = (sum(server.cpu_times()[:2]) - began) / (run.calls - calls)
    print(f"The server's CPU time for a call of 12 events: {spent * 1000:.1f} ms")
    memory = []
    for _ in range(30 if full else 3):
        await run.round(run.relayed, len(run.tokens), 50, together=True)
        memory.append(server.memory_info().rss / 2**20)
    print(
        f"{len(run.tokens)} streams at once, MB after each round:", " ".join(f"{one:.0f}" for one in memory)
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--full", action="store_true")
    parser.add_argument("--students", type=int, default=300)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, socket.socket(proto=socket.IPPROTO_TCP) as sock:
        course = create(Path(folder, "course"), labs=["lab01"]).root
        students = [f"--add={number:04}" for number in range(max(options.students, 30))]
        subprocess.run(
            [sys.executable, "-m", "grader", "tokens", course, *students], capture_output=True, check=True
        )
        with (course / "exports" / "tokens.csv").open(encoding="utf-8-sig") as sheet:
            tokens = [row["token"] for row in csv.DictReader(sheet)]
        sock.bind(("127.0.0.1", 0))
        sock.listen(2048)
        multiprocessing.Process(target=mock_provider, args=(sock,), daemon=True).start()
        with served(course, sock.getsockname()[1]) as (port, server):
            run = Run(tokens, sock.getsockname()[1], port)
            asyncio.run(measure(run, server, options.full))
        with closing(sqlite3.connect(course / "classroom.sqlite")) as db:
            charged = dict(db.execute("SELECT student, sum(tokens) FROM spending GROUP BY student"))
    miscounted = sum(charged.get(student) != run.owed[student] for student in {*charged, *run.owed})
    print(
        f"{run.calls} calls: {run.wrong} replies differ from the mock's, {miscounted} students' totals are wrong"
    )
    return int(bool(run.wrong or miscounted))


if __name__ == "__main__":
    sys.exit(main())
