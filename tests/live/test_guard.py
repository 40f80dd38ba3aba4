"""Another user, or a page in the student's browser, cannot spend the key."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import ExitStack
from types import SimpleNamespace

import httpx
import psutil
import pytest
from langgraph_sdk import get_sync_client

from labkit.schema import catalog
from labkit.server import token_file
from labkit.server.clients import loopback_options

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
def serve(provider, folder, monkeypatch):
    """Starts `labkit serve`, and reads what it prints up to the line that has `last`."""
    monkeypatch.setenv("JUPYTER_RUNTIME_DIR", str(folder / "the user's 폴더"))
    with ExitStack() as stack:

        def start(*options, last="curl"):
            command = [sys.executable, "-m", "labkit", "serve", "--port", "0", *map(str, options)]
            process = subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8")
            stack.callback(stack.enter_context(process).terminate)
            lines = []
            for line in process.stdout:
                lines.append(line.strip())
                if last in line:
                    break
            text = "\n".join(lines)
            headers = dict(re.findall(r"(Authorization): (Bearer \S+)", text))
            url = re.search(r"http://\S+", text)[0]
            return SimpleNamespace(process=process, url=url, text=text, curl=lines[-1], headers=headers)

        yield start


def test_labkit_serve_on_a_live_model_answers_those_who_have_its_token(serve, provider, labkit):
    served = serve()
    url, token = served.url, served.headers
    connections = psutil.Process(served.process.pid).net_connections()
    assert [one.laddr.ip for one in connections if one.status == "LISTEN"] == ["127.0.0.1"]
    for path in (
        "/v1/chat/completions",
        "/webhook/it-agent",
        "/api/chat",
        "/threads",
        "/health/../v1/models",
    ):
        assert statuses(url, [{}, {"authorization": "Bearer x"}], path=path) == [401, 401]
    assert (statuses(url, [token | one for one in FOREIGN]), provider.bodies) == ([403] * len(FOREIGN), [])
    welcome = [
        {"content-type": "application/x-www-form-urlencoded"},  # curl -d
        BROWSER | {"content-type": "application/json"},  # PowerShell
        BROWSER | {"origin": url, "sec-fetch-site": "same-origin"},
    ]
    assert (statuses(url, [token | one for one in welcome]), len(provider.bodies)) == ([200] * 3, 3)
    link, image = ({"sec-fetch-site": "cross-site", "sec-fetch-dest": dest} for dest in ("document", "image"))
    assert statuses(url, [link, image], "GET", "/health") == [200, 403]
    status, said = labkit("call", "it-agent", '{"question": "VPN?", "user": "a"}', "--url", url)
    assert (status, len(provider.bodies)) == (0, 4), said


@pytest.mark.skipif(
    os.name != "posix" or not shutil.which("curl"), reason="needs curl, and POSIX permissions"
)
def test_the_printed_curl_line_works_and_shows_other_users_no_token(serve, folder):
    served = serve()
    assert served.headers["Authorization"].split()[1] not in served.curl
    assert "Hello" in subprocess.run(served.curl, shell=True, capture_output=True, text=True).stdout
    (file,) = folder.glob("*/labkit-*.txt")
    assert file.stat().st_mode & 0o077 == 0
    served.process.terminate()
    served.process.wait()
    assert not file.exists()


def test_a_token_is_found_only_for_its_own_port(folder, monkeypatch):
    monkeypatch.setenv("JUPYTER_RUNTIME_DIR", str(folder))
    with token_file.published(1, "abc"):
        assert (token_file.token_at(1), token_file.token_at(2)) == ("abc", None)


@pytest.mark.slow
def test_recording_needs_the_token_and_offline_models_need_none(serve, monkeypatch):
    recording = serve("--record", "takes.jsonl")
    assert statuses(recording.url, [{}, recording.headers]) == [401, 200]
    assert statuses(serve("--replay", "takes.jsonl", last="http").url, [{}]) == [200]
    monkeypatch.setenv("LABKIT_MODEL", "practice")
    assert statuses(serve(last="http").url, [{}]) == [200]


def test_a_printed_link_opens_the_pages_in_any_browser_but_not_the_model(serve, folder):
    shutil.copy(catalog.shipped().notebook("lab05", "en"), folder)
    served = serve("--notebook", "lab05.ipynb")
    link = re.search(r"http://\S+/admin\?ticket=\S+", served.text)[0]
    for _ in range(2):
        with httpx.Client(base_url=served.url, **loopback_options()) as browser:
            assert [browser.get(path).status_code for path in ("/", "/admin", "/api/actions")] == [401] * 3
            assert browser.get(link).status_code == 200
            assert [browser.get(path).status_code for path in ("/", "/admin", "/api/actions")] == [200] * 3
            assert browser.post("/api/approvals/A00001", json={}).status_code == 400
            assert browser.post("/v1/chat/completions", content=CHAT).status_code == 401


def test_lab_6_s_client_gets_in_with_the_printed_header(serve, folder):
    shutil.copy(catalog.shipped().notebook("lab06", "en"), folder)
    served = serve("--notebook", "lab06.ipynb")
    assert statuses(served.url, [{}], path="/threads") == [401]
    with get_sync_client(url=served.url, api_key=None, headers=served.headers) as client:
        assert client.threads.create()["status"] == "idle"
