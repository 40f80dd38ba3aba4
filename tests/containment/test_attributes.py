"""Under Landlock alone, a submission changes the mode and times of its own files, and nothing of any other."""

import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux contains a submission")

TOOLS = """
import fcntl, shutil, struct, tarfile

def linked(path):
    os.symlink(path, name := tempfile.mktemp())
    return name

def set_flag(path, get=0x80086601, put=0x40086602, no_dump=0x40):
    file = os.open(path, os.O_RDONLY)
    (flags,) = struct.unpack("l", fcntl.ioctl(file, get, bytes(8)))
    fcntl.ioctl(file, put, struct.pack("l", flags ^ no_dump))

def run(*command):
    if subprocess.call(command):
        raise PermissionError
"""
CHANGES = {
    "mode": "os.chmod(path, 0o777)",
    "mode, by a relative path": "os.chmod(os.path.relpath(path), 0o777)",
    "mode, through a link in its folder": "os.chmod(linked(path), 0o777)",
    "mode, from an open folder": "os.chmod('file', 0o777, dir_fd=os.open(os.path.dirname(path), os.O_PATH))",
    "mode, through /proc": "os.chmod(f'/proc/self/fd/{os.open(path, os.O_PATH)}', 0o777)",
    "mode, of an open file": "os.fchmod(os.open(path, os.O_RDONLY), 0o777)",
    "mode, by another program": "run('chmod', '777', path)",
    "owner": "os.chown(path, -1, os.getgid())",
    "times": "os.utime(path, (1, 1))",
    "times, to the present": "os.utime(path)",
    "times, of an open file": "os.utime(os.open(path, os.O_RDONLY), (1, 1))",
    "an extended attribute": "os.setxattr(path, 'user.note', b'x')",
    "flags": "set_flag(path)",
    "emptied by a reader": "os.close(os.open(path, os.O_RDONLY | os.O_TRUNC))",
}


@pytest.fixture
def others(canaries):
    """A file of the course, and one that a submission may open: /dev/shm is shared."""
    with (
        tempfile.TemporaryDirectory(dir=canaries.course) as hidden,
        tempfile.TemporaryDirectory(dir="/dev/shm") as shared,
    ):
        paths = [Path(hidden, "file"), Path(shared, "file")]
        for path in paths:
            path.write_text("canary", encoding="utf-8")
        yield paths


@pytest.mark.parametrize("change", CHANGES)
def test_another_s_file_stays_as_it_is(change, student, uncontained, others):
    one, code = student("process"), f"(lambda path: {CHANGES[change]})"
    assert one.run(TOOLS) is None and uncontained.run(TOOLS) is None
    for path in others:
        before = path.stat()
        assert one.tries(f"{code}({str(path)!r})") in ("PermissionError", "OSError")
        assert (path.stat(), path.stat().st_ctime_ns) == (before, before.st_ctime_ns)
    if uncontained.tries(f"{code}({str(others[0])!r})") == "OSError":
        pytest.skip("this file system has no such thing to change")
    assert uncontained.tries(f"{code}({str(others[0])!r})") is None


OWN = """
Path("a").write_text("#!/bin/sh\\necho ran")
os.chmod("a", 0o700)
assert subprocess.check_output("./a") == b"ran\\n"
os.utime("a", ns=(5, 7_000_000_000))
os.makedirs("in/한글")
os.symlink("../a", "in/link")
shutil.copy2("a", "in/한글/b")
shutil.copytree("in", "out", symlinks=True)
with tarfile.open("all.tar", "w") as packed:
    packed.add("out")
shutil.unpack_archive("all.tar", "again")
run("cp", "-p", "a", "c")
for copy in ("out/한글/b", "again/out/한글/b", "c"):
    assert (os.stat(copy).st_mode & 0o777, os.stat(copy).st_mtime) == (0o700, 7), copy
Path("a").touch()
assert os.stat("a").st_mtime > 7
with tempfile.TemporaryFile() as file:
    os.fchmod(file.fileno(), 0o640)
    assert os.fstat(file.fileno()).st_mode & 0o777 == 0o640
os.truncate("a", 2)
"""


@pytest.mark.parametrize("way", ["namespaces", "user", "process"])
def test_its_own_files_are_its_to_change(student, way):
    one = student(way)
    assert one.run(TOOLS + OWN) is None
    assert one.tries("os.chmod('absent', 0o600)") == one.tries("os.chmod('', 0o600)") == "FileNotFoundError"


def test_not_those_of_the_submission_beside_it(student):
    first, second = student("process"), student("process")
    path = first.tries("Path('mine').touch() or os.path.abspath('mine')")
    assert second.tries(f"os.chmod({path!r}, 0o777)") == "PermissionError"
    assert first.tries(f"os.chmod({path!r}, 0o777)") is None


def test_on_a_landlock_too_old_to_govern_truncation(tmp_path):
    (path := tmp_path / "file").write_text("canary", encoding="utf-8")
    code = (
        "import os, sys; from grader.sandbox import attributes, kernel; kernel.drop_privileges()\n"
        "attributes.restrict(2, owns_other_files=False); os.truncate(sys.argv[1], 0)"
    )
    done = subprocess.run([sys.executable, "-c", code, path], capture_output=True, text=True)
    assert "PermissionError" in done.stderr and path.stat().st_size == 6
