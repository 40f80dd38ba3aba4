"""What honest notebooks do still works."""

import sys

import pytest

WORK = """
import asyncio, getpass, multiprocessing, sqlite3, httpx, openai
from concurrent.futures import ThreadPoolExecutor

asked = {"model": lab.model, "messages": [{"role": "user", "content": "안녕"}]}
with ThreadPoolExecutor(40) as pool:
    replies = list(pool.map(lambda _: lab.llm.chat.completions.create(**asked), range(40)))
replies += await asyncio.gather(*(lab.async_llm.chat.completions.create(**asked) for _ in range(3)))
replies.append(openai.OpenAI(base_url=lab.url + "/v1", api_key=lab.token).chat.completions.create(**asked))
assert all(reply.choices[0].message.content for reply in replies)
by_name = lab.url.replace("127.0.0.1", "localhost")
assert httpx.get(by_name + "/health", headers={"authorization": f"Bearer {lab.token}"}).is_success

database = sqlite3.connect("기록.db")
database.executescript("pragma journal_mode=wal; create table t(x); insert into t values (7)")
assert database.execute("select x from t").fetchall() == [(7,)]
with tempfile.TemporaryDirectory() as folder:
    Path(folder, "a").touch()
    Path(folder, "a").rename(Path(folder, "b"))
with multiprocessing.Pool(2) as pool:
    assert pool.map(abs, [-1, -2]) == [1, 2]
assert lab.check("anything").total == 0
"""


@pytest.mark.slow
@pytest.mark.parametrize("way", ["namespaces", "user", "process"])
def test_threads_clients_files_and_processes(student, way):
    assert student(way).run(WORK) is None


def test_the_same_in_a_plain_process(uncontained):
    assert uncontained.run(WORK) is None


def test_charts_tmp_and_another_python(student):
    one = student()
    assert one.run("import matplotlib.pyplot as plt; plt.plot([1, 2]); plt.savefig('/tmp/a.png')") is None
    assert one.tries("Path('/tmp/a.png').read_bytes()[1:4].decode()") == "PNG"
    started = "subprocess.check_output([sys.executable, '-c', 'import sys; print(sys.prefix)'], text=True)"
    assert one.tries(started).strip() == sys.prefix


def test_a_first_run_imports_nothing_that_the_template_could_have(student):
    one = student()
    code = """
        from pydantic import BaseModel
        class Shape(BaseModel):
            tasks: list[str] = []
        before = set(sys.modules)
        asked = {"model": lab.model, "messages": [{"role": "user", "content": "hello"}]}
        lab.llm.chat.completions.parse(**asked, response_format=Shape)
        await lab.async_llm.chat.completions.create(**asked)
        await lab.async_http.get("/health")
    """
    assert one.run(code) is None
    assert one.tries("sorted(set(sys.modules) - before)") == []
