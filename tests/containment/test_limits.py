"""Each attempt stops by itself a little past its limit, so a broken limit harms nothing."""

import secrets
import sys
import time

import psutil
import pytest

from grader.sandbox import limits
from labkit.base import i18n

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux contains a submission")

COUNT = """
def count(action, most):
    kept = []
    try:
        while len(kept) < most:
            kept.append(action(len(kept)))
    except (OSError, RuntimeError):
        pass
    return len(kept)
"""


@pytest.mark.parametrize("way", ["namespaces", "user", "process"])
def test_memory_a_file_s_size_and_open_files(student, way):
    one = student(way)
    one.run(COUNT)
    assert one.tries("len(bytes(500 * 2**20))") == 500 * 2**20
    assert one.tries(f"len(bytes({limits.MEMORY + 2**27}))") == "MemoryError"
    assert one.tries(f"open('big', 'wb').truncate({limits.DISK + 1})") == "OSError"
    assert one.tries("os.memfd_create('uncounted')") == "PermissionError"
    assert 200 < one.tries("count(lambda _: open(os.devnull), 300)") < limits.OPEN_FILES


def test_disk(student):
    one = student()
    one.run(COUNT)
    assert one.tries("count(lambda n: Path(f'{n}').write_bytes(bytes(2**20)), 80)") == limits.DISK // 2**20
    assert 3000 < one.tries("count(lambda n: Path(f'empty{n}').touch(), 5000)") < limits.FILES


@pytest.mark.parametrize("way", ["namespaces", "user"])
def test_processes_are_limited_for_each_submission_alone(student, way):
    one = student(way)
    one.run(COUNT)
    started = one.tries("count(lambda _: os.posix_spawnp('sleep', ['sleep', '20'], {}), 200)")
    assert 100 < started < limits.TASKS
    if way == "namespaces":
        assert student(way).tries("subprocess.call(['true'])") == 0


def test_memory_is_added_up_over_processes(student):
    code = """
        for _ in range(3):
            if not os.fork():
                kept = b"x" * (400 * 2**20)
                time.sleep(20)
                os._exit(0)
        time.sleep(20)
    """
    assert student().run(code) == i18n.text("notebook.cell_died")


@pytest.mark.parametrize("way", ["process", "plain"])
def test_where_the_kernel_counts_no_threads_the_grader_does(student, way):
    code = """
        for _ in range(150):
            threading.Thread(target=time.sleep, args=(20,), daemon=True).start()
        time.sleep(20)
    """
    assert student(way).run(code) == i18n.text("notebook.cell_died")


@pytest.mark.parametrize("way", ["namespaces", "user", "process"])
def test_a_detached_process_ends_with_its_submission(student, way):
    one, seconds = student(way), f"20.{secrets.randbelow(10**9)}"

    def running():
        return [one for one in psutil.process_iter(["cmdline"]) if one.info["cmdline"] == ["sleep", seconds]]

    assert one.tries(f"subprocess.call('sleep {seconds} &', shell=True, start_new_session=True)") == 0
    deadline = time.monotonic() + 10
    while not running():
        assert time.monotonic() < deadline
    one.process.close()
    # In namespaces a child is ended in the background. The deadline comes long before `sleep` would end.
    while way == "namespaces" and running() and time.monotonic() < deadline:
        time.sleep(0.01)
    assert running() == []
