"""Programs that run at an address of their own, and call the kit on a port that is kept free for it."""

import runpy
import sys
from contextlib import ExitStack, closing
from importlib import import_module
from pathlib import Path

import pytest

from labkit.server.listener import Listener, bind

ROOT = Path(__file__).parents[2]


@pytest.fixture
def port():
    with bind() as sock:
        return sock.getsockname()[1]


@pytest.fixture
def serve():
    """`serve(app)` gives the address of an ASGI app."""
    with ExitStack() as stack:
        yield lambda app: f"http://127.0.0.1:{stack.enter_context(closing(Listener(app))).port}"


@pytest.fixture
def solution(serve, port, monkeypatch):
    """The address of the FastAPI solution."""
    monkeypatch.setenv("KIT_URL", f"http://127.0.0.1:{port}")
    return serve(runpy.run_path(str(ROOT / "answers/servers/fastapi/helpdesk.py"))["app"])


@pytest.fixture
def command(monkeypatch, capsys, tmp_path):
    """Run `labkit ...` or `grader ...` in this process; gives its status and all that it printed."""
    monkeypatch.setattr("labkit.cli.console._prepare_streams", lambda: None)
    monkeypatch.chdir(tmp_path)

    def run(package, *arguments):
        monkeypatch.setattr(sys, "argv", [package, *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            import_module(f"{package}.cli").main()
        return ended.value.code, "".join(capsys.readouterr())

    return run
