"""Which files go with a notebook or a script, and what `labkit submit` and `--notebook` make of them."""

import io
import json
import unicodedata
import zipfile

import pytest

from labkit.base import files, zips
from labkit.base.errors import LabError
from labkit.programs import project as limits
from labkit.programs.folders import DiskFolder
from labkit.programs.project import gather, unpack
from labkit.submit import submit
from tests.projects import KEY, as_script, with_helpers

DESK = {
    "helpers.py": "import deeper",
    "deeper.py": "open('deep.txt')",
    "deep.txt": "",
    "app/__init__.py": "from . import words",
    "app/words.py": "",
    "app/prompt.j2": "",
    "data/one.csv": "",
    "data/two.csv": "",
    unicodedata.normalize("NFD", "직원.csv"): "",
    "notes/diary.md": "",
    "taxes.txt": "",
    "mine.json": "",
    "lab02.ipynb": "",
    ".env": "",
}
HELPERS, APP = ["deep.txt", "deeper.py", "helpers.py"], ["app/__init__.py", "app/prompt.j2", "app/words.py"]
DATA = ["data/one.csv", "data/two.csv"]


def save(folder, contents):
    for name, content in contents.items():
        files.write(folder / name, content)
    return folder


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    folder = save(tmp_path_factory.mktemp("home") / "work", DESK | {"../outside.py": ""})
    (folder / "link.txt").symlink_to(folder.parent / "outside.py")
    return DiskFolder(folder)


@pytest.mark.parametrize(
    ("code", "taken"),
    [
        ("import json, helpers as h", HELPERS),
        ("def late():\n    from helpers import x", HELPERS),
        ("import helpers\nthis is not Python", HELPERS),
        ("%run helpers.py", HELPERS),
        ("importlib.import_module('helpers')", HELPERS),
        ("from app.words import x", APP),
        ("sys.path.append('app')", APP),
        ("open('./data/one.csv')", DATA[:1]),
        ("open('data\\\\one.csv')", DATA[:1]),
        ("await read(f'data/{name}.csv')", DATA),
        ("Path(__file__).parent / 'data' / name", DATA),
        ("glob('data/*')", DATA),
        ("pd.read_csv('직원.csv')", ["직원.csv"]),
        (
            "body['notes'], {'data': ['notes']}, body.get('notes'), f'{n}s', f'{a}/{b}', x.endswith('.txt')",
            [],
        ),
        ("open('.env'), open('../outside.py'), open('link.txt'), open('lab02.ipynb'), os.listdir('.')", []),
        ("lab.test('mine.json'); Lab('lab01', replay='mine.json')", []),
    ],
)
def test_of_a_working_folder_only_what_the_code_names_is_taken(desk, code, taken):
    assert list(gather(code.encode(), desk, script="lab01.py", is_uploaded=False).files) == taken


def test_of_an_upload_every_text_file_is_taken(desk):
    project = gather(b"import helpers", desk, script="lab01.py")
    assert len(project.files) == len(DESK) - 2 and sorted(project.used) == HELPERS


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("labkit.py", "keeps that name"),
        ("labkit/__init__.py", "keeps that name"),
        ("timestamp.txt", "keeps that name"),
        ("statistics.py", "Python's own modules"),
        ("aux.txt", "Windows"),
        ("big.csv", "5 MB"),
    ],
)
def test_a_file_that_cannot_go_is_named_with_the_cause(name, said):
    code = b"import labkit, statistics; open('timestamp.txt'), open('aux.txt'), open('big.csv')"
    content = b"0" * (limits.MAX_BYTES + 1 if name == "big.csv" else 1)
    project = unpack(zips.pack({"lab01.py": code, name: content}), ["lab01"], "work.zip")
    [note] = project.notes()
    assert not project.files and note.startswith(name.partition("/")[0]) and said in note


def test_what_the_code_names_comes_before_the_rest_at_the_limit():
    many = {f"a{n}.txt": b"" for n in range(limits.MAX_FILES)}
    project = unpack(zips.pack({"lab01.py": b"open('z.txt')", "z.txt": b"", **many}), ["lab01"], "work.zip")
    assert len(project.files) == limits.MAX_FILES and "z.txt" in project.files and not project.notes()


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (zips.pack({"main.py": b""}), "such as lab01.py"),
        (zips.pack({"a/lab01.py": b"", "b/lab01.py": b""}), "a/lab01.py, b/lab01.py"),
        (zips.pack({"lab01.py": b"", "../x.py": b""}), "leads out"),
        (zips.pack({"lab01.py": b"pass"})[:40], "cut short"),
    ],
)
def test_a_zip_that_is_no_project_says_why(content, said):
    with pytest.raises(LabError, match=said):
        unpack(content, ["lab01"], "work.zip")


def test_submit_packs_the_helpers_without_a_key_and_says_what_it_did_not_find(trials, tmp_path):
    work = with_helpers(trials("lab01", "en"))
    notebook = json.loads(work["lab01.ipynb"])
    notebook["cells"].append({"cell_type": "code", "source": "open('ta' + 'xes')"})
    work |= {"lab01.ipynb": json.dumps(notebook), "taxes": "", "hand-in/lab01.ipynb": "earlier"}
    work["helpers.py"] += f"\nAPI_KEY = '{KEY}'".encode()
    submission = submit(save(tmp_path, work) / "lab01.ipynb")
    assert submission.ok and [path.name for path in (tmp_path / "hand-in").iterdir()] == ["lab01.zip"]
    content = (tmp_path / "hand-in" / "lab01.zip").read_bytes()
    assert zipfile.ZipFile(io.BytesIO(content)).namelist() == ["data/word.txt", "helpers.py", "lab01.ipynb"]
    assert KEY.encode() not in content and KEY.encode() in (tmp_path / "helpers.py").read_bytes()
    for said in (
        "key was taken out of helpers.py",
        "`taxes` was not found",
        "names: data/word.txt, helpers.py",
    ):
        assert said in str(submission)


@pytest.mark.slow
def test_a_script_is_submitted_and_a_zip_of_it_is_tested(trials, run, tmp_path):
    script = as_script(trials("lab01", "ko")).decode().replace("\n", "\r\n").encode("utf-16")
    submission = submit(save(tmp_path, {"my splitter.py": script}) / "my splitter.py")
    assert submission.ok and submission.hand_in.endswith("lab01.py")
    assert [note for note in submission.warnings if "`lab01.md`" in note]
    save(tmp_path, {"work.zip": zips.pack({"project/lab01.py": script})})
    asked = run(
        "labkit", "call", "my-split", '{"message": "VPN이 안 돼요"}', "--notebook", "work.zip", cwd=tmp_path
    )
    assert asked.returncode == 0 and '"it"' in asked.stdout, asked.stderr
