"""`grader tokens` and `grader serve`, TLS, and the limits on a connection."""

import csv
import os
import re
import shlex
import shutil
import socket
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import httpx
import pytest

from grader import cli
from grader.classroom import database, serving
from grader.classroom.addresses import Address
from labkit import LabError
from labkit.server import clients

PAGE = (Path(__file__).parents[2] / "docs" / "class-server.md").read_text(encoding="utf-8")
HI = {"messages": [{"role": "user", "content": "Hi"}]}


@pytest.fixture
def grader(monkeypatch, capsys):
    """Run the command in this process; gives its status and all that it printed."""
    monkeypatch.setattr("labkit.cli.console._prepare_streams", lambda: None)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["grader", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            cli.run(cli.app, "grader")
        return ended.value.code, "".join(capsys.readouterr())

    return run


def sheet(path="tokens.csv"):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return {row["student"]: row for row in csv.DictReader(file)}


@contextmanager
def process(*arguments, **settings):
    command = [sys.executable, "-m", "grader", *map(str, arguments), "--port", "0"]
    with subprocess.Popen(
        command, env=os.environ | settings, stdout=subprocess.PIPE, encoding="utf-8"
    ) as server:
        try:
            printed = "".join(server.stdout.readline() for _ in range(4))
            yield server, *re.findall(r"http://\S+[\w-]", printed)
        finally:
            server.kill()


def get(url, key, **more):
    return httpx.get(url, headers={"authorization": f"Bearer {key}"}, timeout=60, trust_env=False, **more)


def test_the_pages_first_example(course, grader, join, folder):
    init, tokens, serve = (shlex.split(line)[1:] for line in re.findall(r"^    (grader .*)", PAGE, re.M)[:3])
    assert init == ["init", "course"]
    shutil.copytree(course.root, folder / "course")
    assert grader(*tokens)[0] == 0
    line = sheet("course/exports/tokens.csv")["ada"]["env"]
    assert re.sub("[0-9a-f]{40}", "...", line) in PAGE
    with process(*serve) as (server, url, board, _):
        assert join(line.replace("http://127.0.0.1:8770", url)).model == "practice"
        assert "1 of 2 students are here" in get(f"{url}/board/data", board.partition("#")[2]).text
        assert "already running" in grader(*serve, "--port", 0)[1]
        server.terminate()
        assert server.wait(30) == 0 or os.name == "nt"


def test_what_was_reserved_survives_a_kill(course, grader, provider, until):
    grader("tokens", course.root, "--add", "ada", "--out", "tokens.csv")
    settings = {"LABKIT_MODEL": "tiny-1", "OPENAI_BASE_URL": provider.url, "OPENAI_API_KEY": provider.key}
    command, provider.is_holding = ("serve", course.root, "--budget", 1000), True
    with clients.http("", sheet()["ada"]["token"]) as http, ThreadPoolExecutor(1) as pool:
        with process(*command, **settings) as (_, url, *_):
            pool.submit(http.post, f"{url}/v1/chat/completions", json=HI)
            until(lambda: provider.bodies)
        provider.is_holding = False
        with process(*command, **settings) as (_, url, *_):
            assert "has run out" in http.post(f"{url}/v1/chat/completions", json=HI).text
    assert len(provider.bodies) == 1


def test_tokens_follow_the_roster_and_change_only_when_replaced(new_course, grader, serve, folder):
    course = new_course()
    tokens = ("tokens", course.root, "--out", "tokens.csv")
    assert "no students yet" in grader(*tokens)[1]
    (folder / "roster.csv").write_text("id,name\n001,김하나\n002,=1+1\n", encoding="utf-8")
    grader("roster", course.root, "roster.csv")
    assert grader(*tokens, "--url", "https://class.example.edu/")[0] == 0
    first, served = sheet(), serve(course=course, names={})
    assert first["001"]["env"] == f"LABKIT_CLASS=https://class.example.edu/#{first['001']['token']}"
    assert [row["name"] for row in first.values()] == ["김하나", "'=1+1"]
    assert os.name == "nt" or (folder / "tokens.csv").stat().st_mode & 0o077 == 0
    assert served.chat(first["001"]["token"]).status_code == 200

    assert "Did you mean" in grader(*tokens, "--replace", "0011")[1]
    grader(*tokens, "--replace", "001", "--add", "guest")
    second = sheet()
    assert second["002"] == first["002"]
    assert "has been replaced" in served.chat(first["001"]["token"]).text
    assert [served.chat(row["token"]).status_code for row in second.values()] == [200] * 3
    assert served.spent() == {"001": 84, "002": 42, "guest": 42}

    assert "not this course's sheet" in grader("tokens", course.root, "--out", "roster.csv")[1]
    assert "3 student(s) have a working token" in grader("tokens", course.root, "--out", "other.csv")[1]
    assert grader(*tokens, "--replace-all", "--out", folder / "roster.csv" / "x.csv")[0] == 2
    assert served.chat(second["002"]["token"]).status_code == 200


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--host 0.0.0.0", "would cross the network unencrypted"),
        ("--behind-proxy http://class.example.edu", "takes an https:// address"),
        ("--behind-proxy class", "takes the address that students reach"),
        ("--cert missing.pem", "cannot be used"),
        ("--key key.pem", "--key goes with --cert"),
        ("--no-tls --cert cert.pem", "Leave one out"),
    ],
)
def test_it_does_not_start_unprotected(options, cause, course, grader):
    status, said = grader("serve", course.root, "--port", 0, *options.split())
    assert status == 2
    assert cause in said


@pytest.fixture
def certificate(folder):
    """By the page's own command."""
    if not shutil.which("openssl"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no openssl on PATH")

    def make():
        subprocess.run(shlex.split(re.search(r"openssl req.*", PAGE)[0]), check=True, capture_output=True)
        return Address(port=0, cert=folder / "cert.pem", key=folder / "key.pem")

    return make


def test_a_line_trusts_the_certificate_that_it_names_and_no_other(
    certificate, serve, course, grader, join, capsys
):
    served = serve(address=certificate(), names={})
    tokens = ("tokens", course.root, "--out", "tokens.csv", "--url", served.url, "--add", "ada")
    grader(*tokens)
    assert join(sheet()["ada"]["env"]).model == "practice"
    assert "CERTIFICATE_VERIFY_FAILED" in capsys.readouterr().out

    grader(*tokens, "--cert", "cert.pem")
    lab = join(sheet()["ada"]["env"])
    assert lab.llm.chat.completions.create(model=lab.model, **HI).choices[0].message.content == "Hello"

    certificate()
    grader(*tokens, "--cert", "cert.pem")
    assert join(sheet()["ada"]["env"]).model == "practice"
    assert "not the one that your line names" in capsys.readouterr().out
    assert "no PEM certificate" in grader(*tokens, "--cert", "key.pem")[1]


def test_behind_a_proxy_only_what_came_over_tls_is_served(serve):
    served = serve(address=Address(port=0, proxy="https://class.example.edu"))
    assert served.chat().status_code == 403
    served.http.headers["x-forwarded-proto"] = "https"
    assert served.chat().status_code == 200


def connect(served):
    return socket.create_connection(("127.0.0.1", httpx.URL(served.url).port), timeout=30)


def is_closed(sock):
    with suppress(ConnectionError):
        return sock.recv(1) == b""
    return True


def test_headers_that_are_too_long_or_too_slow_end_their_connection(serve, monkeypatch):
    served = serve()
    with connect(served) as sock, suppress(ConnectionError):
        sock.sendall(b"GET / HTTP/1.1\r\nx: " + b"x" * 100_000)
        sock.settimeout(serving.HEAD_SECONDS / 2)
        assert is_closed(sock)
    assert served.chat().status_code == 200
    monkeypatch.setattr(serving, "HEAD_SECONDS", 0.05)
    with connect(served) as sock:
        assert is_closed(sock)


def test_idle_connections_make_way_for_a_student(serve, monkeypatch):
    monkeypatch.setattr(serving, "MAX_CONNECTIONS", 2)
    served = serve()
    with connect(served) as oldest, connect(served):
        assert served.chat().status_code == 200
        oldest.settimeout(serving.HEAD_SECONDS / 2)
        assert is_closed(oldest)


def test_a_later_or_damaged_database_is_refused_and_left_as_it_is(course):
    path = course.root / database.FILE
    with closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA user_version = 2")
    for content, cause in ((path.read_bytes(), "version"), (b"not a database" * 99, "damaged")):
        path.write_bytes(content)
        with pytest.raises(LabError, match=cause), database.open_database(course):
            pass
        assert path.read_bytes() == content
