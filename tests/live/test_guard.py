"""Another user, or a page in the student's browser, cannot spend the key."""

import re
import subprocess
import sys

import httpx
import psutil
import pytest

from labkit.clients import loopback_options

CHAT = '{"model": "m", "messages": [{"role": "user", "content": "Hi"}]}'
BROWSER = {"user-agent": "Mozilla/5.0"}
FOREIGN = [
    {"host": "evil.example"},
    {"host": "127.0.0.1.evil.example"},
    {"host": "evil.example", "origin": "http://evil.example"},
    {"origin": "https://evil.example"},
    {"origin": "http://127.0.0.1:1"},
    {"origin": "null"},
    {"sec-fetch-site": "cross-site"},
    {"sec-fetch-site": "same-site"},
    {"sec-fetch-site": "cross-site", "sec-fetch-dest": "document"},
    {"referer": "https://evil.example/"},
    BROWSER | {"content-type": "text/plain"},
    BROWSER,
]


def statuses(url, each, method="POST", path="/v1/chat/completions"):
    with httpx.Client(base_url=url, **loopback_options()) as client:
        return [client.request(method, path, content=CHAT, headers=one).status_code for one in each]


def test_a_notebooks_server_wants_its_token(go_live, provider, kit):
    go_live()
    wrong = [
        {},
        {"authorization": "Bearer"},
        {"authorization": f"Bearer {kit.token}x"},
        {"authorization": b"\xe9"},
    ]
    for path in ("/v1/chat/completions", "/webhook/it-agent", "/webhook/echo"):
        assert statuses(kit.url, wrong, path=path) == [401] * len(wrong)
    token = {"authorization": f"Bearer {kit.token}"}
    assert statuses(kit.url, [token | headers for headers in FOREIGN]) == [403] * len(FOREIGN)
    assert (statuses(kit.url, [token]), len(provider.bodies)) == ([200], 1)


@pytest.fixture
def served(provider):
    command = [sys.executable, "-m", "labkit", "serve", "--port", "0"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8"
    ) as server:
        try:
            yield server, re.search(r"http://\S+", server.stdout.readline())[0]
        finally:
            server.terminate()


def test_labkit_serve_answers_this_machines_programs_and_its_own_pages(served, provider):
    server, url = served
    listening = [
        one.laddr.ip for one in psutil.Process(server.pid).net_connections() if one.status == "LISTEN"
    ]
    assert listening == ["127.0.0.1"]
    assert (statuses(url, FOREIGN), provider.bodies) == ([403] * len(FOREIGN), [])
    welcome = [
        {"content-type": "application/x-www-form-urlencoded"},  # curl -d
        BROWSER | {"content-type": "application/json"},  # PowerShell
        BROWSER | {"origin": url, "sec-fetch-site": "same-origin"},
    ]
    assert (statuses(url, welcome), len(provider.bodies)) == ([200] * 3, 3)
    link, image = ({"sec-fetch-site": "cross-site", "sec-fetch-dest": dest} for dest in ("document", "image"))
    assert statuses(url, [link, image], "GET", "/health") == [200, 403]
    server.terminate()
    assert "can spend your key" in server.stdout.read()
