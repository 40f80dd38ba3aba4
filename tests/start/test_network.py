"""pip's settings reach uv, and a failure is explained. The package server is the test's own."""

import os
import shutil
import socket
import ssl
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import pytest

from bootstrap import causes
from bootstrap.uv_settings import for_uv, pip_settings
from tests.start.folders import VERSION, write_wheel

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the stand-in for uv's wheel is a shell script")


class Mirror(ThreadingHTTPServer):
    """A simple index of a folder's wheels. It answers as a proxy too, without forwarding anything."""

    def __init__(self, wheels):
        super().__init__(("127.0.0.1", 0), Index)
        self.wheels, self.refusal = wheels, None
        self.address = f"127.0.0.1:{self.server_port}"


class Index(BaseHTTPRequestHandler):
    def do_GET(self):
        name = urlsplit(self.path).path.strip("/").rpartition("/")[2]
        links = (f'<a href="/{path.name}">{path.name}</a>' for path in self.server.wheels.glob(f"{name}-*"))
        is_wheel = name.endswith(".whl")
        body = (self.server.wheels / name).read_bytes() if is_wheel else "".join(links).encode()
        self.send_response(self.server.refusal or 200)
        self.send_header("Content-Type", "application/zip" if is_wheel else "text/html")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    do_HEAD = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture
def mirror(folder):
    folder.with_uv()
    del folder.env["PIP_NO_INDEX"], folder.env["PIP_FIND_LINKS"]
    with Mirror(folder.wheels) as server:
        folder.env["PIP_INDEX_URL"] = f"http://{server.address}/simple"
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def closed():
    """An address that is ours, and where nothing answers."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{held.getsockname()[1]}"


def test_uv_installs_from_pips_mirror_behind_two_lines_and_the_log_has_the_rest(folder, mirror, closed):
    folder.env["PIP_INDEX_URL"] = f"http://me:hunter2@{mirror.address}/simple"
    folder.env["UV_DEFAULT_INDEX"] = f"http://{closed}/simple"
    version, said = folder.run(*VERSION)
    assert (version, folder.installer_of("tiny")) == ("1", "uv")
    assert [line.split()[1] for line in said.splitlines()] == ["setting", "ready"]
    log = (folder.path / ".venv/start.log").read_text(encoding="utf-8")
    assert "Successfully installed uv-1" in log and "+ tiny==1" in log
    assert "hunter2" not in log


def test_uv_uses_pips_proxy(folder, mirror, closed):
    folder.env |= {"PIP_INDEX_URL": f"http://{closed}/simple", "PIP_PROXY": f"http://{mirror.address}"}
    folder.run()
    assert folder.installer_of("tiny") == "uv"


@pytest.mark.slow
def test_an_unknown_certificate_is_explained_and_uv_trusts_pips(folder, mirror, tmp_path):
    def certificate(name, *options):
        command = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", f"/CN={name}"]
        command += ["-keyout", f"{name}.key", "-out", f"{name}.pem", *options]
        subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)

    certificate("school", "-addext", "keyUsage=keyCertSign")
    leaf = ["-addext", "subjectAltName=IP:127.0.0.1", "-addext", "basicConstraints=CA:FALSE"]
    certificate("mirror", "-CA", "school.pem", "-CAkey", "school.key", *leaf)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "mirror.pem", tmp_path / "mirror.key")
    mirror.socket = context.wrap_socket(mirror.socket, server_side=True)
    folder.env["PIP_INDEX_URL"] = f"https://{mirror.address}/simple"
    assert "Set PIP_CERT" in folder.run(status=2)[1]
    folder.env["PIP_CERT"] = str(tmp_path / "school.pem")
    folder.run()
    assert folder.installer_of("tiny") == "uv"


@pytest.mark.slow
def test_pip_installs_when_uv_cannot_run(folder, mirror):
    (folder.wheels / "uv-1-py3-none-any.whl").unlink()
    write_wheel(folder.wheels, "uv", "1")  # with no program in it
    folder.run()
    assert folder.installer_of("tiny") == "pip"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("setting", "cause"),
    [("PIP_INDEX_URL", "server cannot be reached"), ("PIP_PROXY", "the proxy does not answer")],
)
def test_a_connection_that_fails_is_explained(folder, mirror, closed, setting, cause):
    folder.env[setting] = f"http://{closed}"
    said = folder.run(status=2)[1]
    assert cause in said and "start.log" in said
    assert len(said.splitlines()) <= 6


def test_a_refused_login_is_explained(folder, mirror):
    mirror.refusal = 401
    assert "wants a login" in folder.run(status=2)[1]


@pytest.mark.slow
def test_a_zip_with_wheels_needs_no_index_and_a_later_lab_may_use_one(folder, mirror, closed):
    shutil.copytree(folder.wheels, folder.path / "wheels", ignore=shutil.ignore_patterns("spare*"))
    online, folder.env["PIP_INDEX_URL"] = folder.env["PIP_INDEX_URL"], f"http://{closed}/simple"
    folder.run()
    assert folder.installer_of("tiny") == "uv"
    folder.write("requirements/course.txt", "spare")
    assert "The packages in wheels/ were tried first" in folder.run(status=2)[1]
    folder.env["PIP_INDEX_URL"] = online
    folder.run("python", "-c", "import spare")


def test_settings_are_read_as_pip_ranks_them_and_an_unknown_one_leaves_the_work_to_pip():
    listed = ":env:.default-timeout='9'\nglobal.index-url='A'\nglobal.timeout='1'\ninstall.index-url='B'\n"
    listed += "download.index-url='C'\nglobal.extra-index-url='\\nD\\nE'\n"
    variables = for_uv(pip_settings(listed))[1]
    assert (
        variables.items()
        >= {"UV_INDEX_URL": "B", "UV_EXTRA_INDEX_URL": "D E", "UV_HTTP_TIMEOUT": "9"}.items()
    )
    assert for_uv(pip_settings(f"{listed}global.keyring-provider='import'\n")) is None


@pytest.mark.parametrize(
    ("output", "cause"),
    [
        (
            "Read timed out\nERROR: Could not install packages due to an OSError: [Errno 28] No space left",
            "is full",
        ),
        (
            "ERROR: Could not install packages due to an OSError: [WinError 32] The process cannot",
            "is in use",
        ),
        (
            "HINT: This error might have occurred since this system does not have Windows Long Path",
            "too long",
        ),
        ("error: subprocess-exited-with-error", "no ready-made build"),
        ("one\nsomething {new}\n", "does not know.\nsomething {new}"),
    ],
)
def test_a_failure_on_this_computer_is_explained(output, cause):
    assert cause in str(causes.failure(output))
