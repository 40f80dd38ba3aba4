"""A key in a notebook reaches neither the hand-in nor the marks, and nothing else is taken for one."""

import base64
import json
import random
import string

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from grader.authoring.exam import set_exam
from labkit.programs.typed_keys import PLACEHOLDER, Cleaned, key_notices, without_keys
from labkit.schema import catalog

BASE62 = string.ascii_letters + string.digits


def made_up(size, letters=BASE62, seed=0):
    return "".join(random.Random(f"{size}/{seed}").choices(letters, k=size))


OPENAI = "sk-proj-" + made_up(156, BASE62 + "-_")
HEX = made_up(32, "0123456789abcdef")


def saved(*cells, **metadata):
    return nbformat.writes(new_notebook(cells=list(cells), metadata=metadata)).encode()


@pytest.mark.parametrize(
    ("prefix", "size"),
    [("sk-", 48), ("sk-ant-api03-", 95), ("tvly-dev-", 32), ("gsk_", 52), ("hf_", 34), ("AIza", 35)],
)
def test_a_key_is_known_by_its_shape_and_keeps_its_length(prefix, size):
    for seed in range(200):
        key = prefix + made_up(size, seed=seed)
        cleaned = without_keys(json.dumps({"cells": [{}, {"source": f"mine = '{key}'"}]}).encode())
        names = {}
        exec(json.loads(cleaned.content)["cells"][1]["source"], names)
        assert cleaned.places == (2,)
        assert PLACEHOLDER in names["mine"]
        assert (names["mine"][:3], len(names["mine"])) == (key[:3], len(key))


@pytest.mark.parametrize(
    "line",
    [
        'client = AzureOpenAI(api_key="KEY")',
        "os.environ['MISTRAL_API_KEY'] = 'KEY'",
        'os.environ.setdefault("OPENAI_API_KEY", "KEY")',
        'API_KEY: str = (\n    "KEY"\n)',
        'headers = {"x-api-key": "KEY"}',
        'headers = {"Authorization": "Bearer KEY"}',
        'ChatOpenAI(api_key=SecretStr("KEY"))',
        "%env OPENAI_API_KEY KEY",
        "%%writefile .env\nOPENAI_API_KEY=KEY\nLABKIT_MODEL=m",
        "# 내 API 키: KEY",
    ],
)
def test_a_key_of_any_shape_is_known_by_the_name_that_it_is_given(line):
    head, _, tail = line.rpartition("KEY")
    cleaned = without_keys(saved(new_code_cell(head + HEX + tail)))
    assert (
        nbformat.reads(cleaned.content.decode(), 4).cells[0].source
        == head + PLACEHOLDER.ljust(32, "x") + tail
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_key_goes_from_outputs_prose_and_widgets_too(encoding):
    traceback = new_output("error", ename="E", evalue="", traceback=[f"api_key\x1b[39m=\x1b[33m'{HEX}'", "x"])
    content = saved(
        new_markdown_cell(f"내 키는 {OPENAI}입니다"),
        new_code_cell("1 + 1"),
        new_code_cell("boom()", outputs=[traceback]),
        new_code_cell("print(mine)", outputs=[new_output("stream", text=f"{HEX}\n")]),
        widgets={"state": {"a": {"value": OPENAI}}},
    )
    cleaned = without_keys(content.decode().encode(encoding))
    assert cleaned.places == (1, 3, 4, None)
    assert HEX.encode() not in cleaned.content
    assert OPENAI[-20:].encode() not in cleaned.content
    nbformat.validate(nbformat.reads(cleaned.content.decode(), 4))
    assert without_keys(cleaned.content) == Cleaned(cleaned.content)
    assert "cell 1, 3, 4 from the top" in key_notices(cleaned.content)[0]
    assert "metadata" in key_notices(without_keys(saved(widgets=OPENAI)).content)[0]


@pytest.mark.parametrize(
    "line",
    [
        'OpenAI(api_key="not-needed")',
        'OpenAI(api_key="sk-no-key-required")',
        'OpenAI(api_key="sk-xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx")',
        'OpenAI(api_key="YourOpenAIApiKeyGoesHere")',
        'OpenAI(api_key="paste-the-key-here-2027")',
        "OpenAI(api_key=lab.token)",
        "OpenAI(api_key=configurationSettings.openai_key_v2)",
        'api_key = os.environ["AZURE_OPENAI_API_KEY"]',
        "hf_tokenizerconfiguration = up_to_date_requests_2027",
        "task-20270301-a1b2c3d4e5f6a7b8c9d0",
        f"![x](data:image/png;base64,AAAA/AIza{made_up(60)})",
    ],
)
def test_what_is_no_key_is_left_alone(line):
    picture = new_output("display_data", {"image/png": base64.encodebytes(bytes(99)).decode() + "AIza" + HEX})
    content = saved(new_code_cell(line, outputs=[picture]))
    assert without_keys(content) == Cleaned(content)


def test_no_lab_has_a_key_and_a_file_without_one_is_left_alone():
    labs = [path.read_bytes() for path in catalog.shipped().root.glob("notebooks/*/*.ipynb")]
    assert labs
    for content in (*labs, b"", b"\xff\xfe\x00", b"[" * 9999, json.dumps({"key": "none"}).encode()):
        assert without_keys(content) == Cleaned(content)


@pytest.mark.parametrize("line", [f'client = "{OPENAI}"', 'api_key = "9f8Ab72Kd01LmZx55Qp3"'])
def test_a_damaged_notebook_loses_its_key_and_nothing_else(line):
    damaged, key = json.dumps({"cells": [{"source": line}]}).encode()[:-2], line.split('"')[1].encode()
    before, _, after = damaged.partition(key)
    cleaned = without_keys(damaged).content
    assert (key in cleaned, cleaned.startswith(before), cleaned.endswith(after)) == (False, True, True)


def test_submit_and_the_grader_take_a_key_out_say_so_and_score_the_same(run, trials, grader, tmp_path):
    one = trials("lab01", "en")
    notebook = one.notebook()
    notebook.cells.insert(
        2, new_code_cell(f'KEY = "{OPENAI}"\nassert KEY.startswith("sk-") and len(KEY) > 40')
    )
    notebook.cells.insert(3, new_code_cell("1", outputs=[new_output("stream", text=HEX)]))
    nbformat.write(notebook, tmp_path / "mine.ipynb")
    (tmp_path / ".env").write_text(f"OPENAI_API_KEY={HEX}\n", encoding="utf-8")
    before = (tmp_path / "mine.ipynb").read_bytes()
    done = run("labkit", "submit", "mine.ipynb", cwd=tmp_path)
    assert done.returncode == 0
    assert "An API key was taken out of the hand-in (cell 3, 4 from the top" in done.stdout
    hand_in = (tmp_path / "hand-in" / "lab01.ipynb").read_bytes()
    assert OPENAI.encode() not in hand_in
    assert HEX.encode() not in hand_in
    assert (tmp_path / "mine.ipynb").read_bytes() == before
    exam = set_exam(one.answers, "lab01", "en", "seed", {"en": catalog.shipped()})
    for content in (before, hand_in):
        marks = grader.grade(content, exam)
        assert marks.passed == marks.total
        assert ["Revoke that key" in note for note in marks.notes] == [True]
        assert OPENAI not in marks.model_dump_json()
