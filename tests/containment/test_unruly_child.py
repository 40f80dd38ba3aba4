"""The worker outlives whatever a child sends over its channel or to the kit's port."""

import socket
import sys
from contextlib import ExitStack

import psutil
import pytest

from labkit.base import i18n
from labkit.schema.crashes import MAX_TEXT
from labkit.server.connections import MAX_CONNECTIONS

CHANNEL = """
import gc
channel = next(one for one in gc.get_objects() if type(one).__name__ == 'Channel')

def write(data):
    channel._writer.write(data)
    channel._writer.flush()
    time.sleep(20)
"""
PORT = """
def pour(first, more, times):
    with socket.create_connection(("127.0.0.1", int(lab.url.rpartition(":")[2]))) as sock:
        sock.sendall(first)
        for _ in range(times):
            sock.sendall(more)
        return sock.recv(12).decode()
"""
CUT_OFF = ("ConnectionResetError", "BrokenPipeError", "")


@pytest.mark.parametrize(
    "data",
    [
        r"b'\xff\x00 no JSON\n'",
        r"b'[1]\n'",
        r"""b'{"id": "one"}\n'""",
        r"b'[' * 100_000 + b'\n'",
        r"b'x' * 40 * 2**20",
        r"""b'{"id": -1, "event": [' + b'[],' * 2**20 + b'0]}\n'""",
        r"""b'{"id": -1}\n' * 70_000""",
    ],
)
def test_garbage_on_the_channel_costs_only_its_cell(student, data):
    one = student()
    assert one.run(CHANNEL) is None
    assert one.run(f"write({data})") == i18n.text("notebook.cell_died")
    assert one.tries("1 + 1") == 2


def test_a_huge_error_is_cut(student):
    one = student()
    one.run(CHANNEL)
    forged = "channel.send(id=3, crash={'error': 'x' * 10**6})"
    assert one.run(forged) == "x" * MAX_TEXT  # order 3 is this cell


def test_a_flood_of_requests_costs_only_its_case(student):
    one = student()
    one.run("""
        import httpx
        def flood():
            for sent in range(100):
                try:
                    lab.http.post("/webhook/it-agent", json={"question": "", "more": [[]] * 20_000})
                except httpx.TransportError:
                    break
            return sent
    """)
    assert 2 < one.tries("flood()") < 20
    assert one.tries("lab.http.get('/health').status_code") == 200


def test_garbage_and_endless_headers_at_the_port(student):
    one = student()
    one.run(PORT)
    assert one.tries(r"pour(b'\x00\xff nonsense\r\n\r\n', b'', 0)") == "HTTP/1.1 400"
    assert one.tries(r"pour(b'GET /health HTTP/1.1\r\nx: ', b'x' * 2**16, 200)") in CUT_OFF
    assert one.tries("lab.http.get('/health').status_code") == 200


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow too few open files")
def test_idle_connections_make_way_for_a_request(kit, http):
    with ExitStack() as stack:
        address = ("127.0.0.1", kit.port)
        idle = [
            stack.enter_context(socket.create_connection(address, 30)) for _ in range(MAX_CONNECTIONS + 5)
        ]
        assert http.get("/health").status_code == 200
        assert idle[0].recv(1) == b""


def test_the_worker_keeps_nothing_open_of_a_child_that_has_ended(student):
    one = student()
    one.process.forget()
    before = psutil.Process().num_fds()
    one.run("import socket; from labkit import Lab; port = int(Lab('lab01').url.rpartition(':')[2])")
    assert one.run("idle = [socket.create_connection(('127.0.0.1', port)) for _ in range(100)]") is None
    one.process.forget()
    assert psutil.Process().num_fds() < before + 3
