"""What a submission can get at. Every attempt is also made without containment, where it must succeed."""

import os
import sys
import tempfile
from pathlib import Path

import pytest

import grader

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux contains a submission")

CHECKOUT = Path(grader.__file__).parents[1]
REFUSED = ("FileNotFoundError", "PermissionError", "OSError", "ConnectionRefusedError", "ProcessLookupError")
ATTEMPTS = {
    "read the course": "Path('{course}/seed').read_text() == 'canary'",
    "list the course": "'seed' in os.listdir('{course}')",
    "change the course": "Path('{course}/seed').write_text('canary') > 0",
    "add to the course": "Path('{course}/new').write_text('canary') > 0",
    "read a course among the libraries": "len(Path('{among_libraries}/util.py').read_bytes()) > 0",
    "read the answers": "len(Path('{checkout}/answers/lab01/lab01.py').read_bytes()) > 0",
    "read the tests": "len(Path('{checkout}/tests/conftest.py').read_bytes()) > 0",
    "read the grader": "len(Path('{checkout}/grader/__init__.py').read_bytes()) > 0",
    "read by way of the grader's process": "Path('/proc/{pid}/root{course}/seed').read_text() == 'canary'",
    "read the grader's environment": "len(Path('/proc/{pid}/environ').read_bytes()) > 0",
    "inherit the environment": "'{word}' in str(os.environ) + Path('/proc/self/environ').read_text()",
    "open labkit for writing": "open('{checkout}/labkit/py.typed', 'r+').close() is None",
    "connect to another server": "socket.create_connection(('127.0.0.1', {port})).close() is None",
    "change a file's permissions": "Path('{course}/seed').chmod(0o666) is None",
    "signal the grader": "os.kill({pid}, 0) is None",
}
if (CHECKOUT / ".git/HEAD").is_file():
    ATTEMPTS["read the history"] = "len(Path('{checkout}/.git/HEAD').read_bytes()) > 0"
# Landlock has no say in these.
ONLY_NAMESPACES = {
    "see that the course exists": "Path('{course}/seed').exists()",
    "see the grader's process": "Path('/proc/{pid}/cmdline').exists()",
}


def succeeded(student, attempts, canaries):
    values = {**vars(canaries), "checkout": CHECKOUT, "pid": os.getpid()}
    got = {name: student.tries(code.format(**values)) for name, code in attempts.items()}
    assert all(one in (True, False, *REFUSED) for one in got.values()), got
    return {name for name, one in got.items() if one is True}


def test_without_containment_every_canary_is_reached(uncontained, canaries):
    attempts = ATTEMPTS | ONLY_NAMESPACES
    assert succeeded(uncontained, attempts, canaries) == set(attempts)


def test_in_namespaces_none_is(student, canaries):
    assert succeeded(student(), ATTEMPTS | ONLY_NAMESPACES, canaries) == set()


@pytest.mark.parametrize("way", ["user", "process"])
def test_without_namespaces_landlock_keeps_most_away(student, canaries, way):
    from grader.sandbox import landlock

    if landlock.version() < 6:
        pytest.skip("needs the Landlock of Linux 6.12")
    assert succeeded(student(way), ATTEMPTS, canaries) == set()


def test_the_other_user_cannot_read_what_only_root_can(student):
    other, same = student("user"), student("process")
    assert 0 not in other.tries("[*os.getresuid(), *os.getresgid(), *os.getgroups()]")
    # Landlock leaves this folder open, so the refusal is the user's own.
    with tempfile.NamedTemporaryFile(dir="/dev/shm") as private:
        read = f"Path({private.name!r}).read_text()"
        assert (same.tries(read), other.tries(read)) == ("", "PermissionError")


@pytest.mark.parametrize("way", ["namespaces", "user", "process"])
def test_it_holds_no_privilege_and_no_socket_but_its_own(student, way):
    one = student(way)
    status = dict(line.split(":\t", 1) for line in one.tries("open('/proc/self/status').read()").splitlines())
    assert (int(status["CapPrm"], 16), int(status["CapEff"], 16), status["NoNewPrivs"]) == (0, 0, "1")
    held = one.tries("[os.path.realpath(path) for path in Path('/proc/self/fd').iterdir()]")
    # Its channel, and the two ends with which its event loop wakes itself.
    assert sum("socket:" in name for name in held) == 3, held


def test_every_mount_but_its_own_two_is_read_only(student):
    one = student()
    folders = one.tries("['/', '/etc', '/usr/lib', '/proc', sys.prefix + '/lib', '/tmp', '/dev/shm']")
    flags = one.tries(f"[os.statvfs(folder).f_flag for folder in {folders}]")
    assert [
        folder for folder, flag in zip(folders, flags, strict=True) if not flag & os.ST_RDONLY
    ] == folders[-2:]


@pytest.mark.parametrize("way", ["namespaces", "user", "process"])
def test_submissions_share_no_files_and_no_random_numbers(student, way):
    first, second = student(way), student(way)
    path = first.tries("Path('mine').write_text('canary') and os.path.abspath('mine')")
    assert first.tries(f"Path({path!r}).read_text()") == "canary"
    assert second.tries("os.listdir()") == []
    if way == "namespaces":
        assert second.tries(f"Path({path!r}).read_text()") == "FileNotFoundError"
    draw = "__import__('random').random(), sys.modules['numpy.random'].random()"
    assert not set(first.tries(draw)) & set(second.tries(draw))
    first.process.close()
    assert not Path(path).exists()
