"""A lab's own world, files and packages go wherever the lab goes, and nothing private goes with them."""

import shutil
import sys
import zipfile
from contextlib import ExitStack

import pytest

from grader.batch.find import Finder
from grader.batch.run import Options, Watcher, grade_class
from grader.course import packages, worlds
from grader.course.exams import exam_of, lab_digest
from grader.course.extra_files import extra_files
from grader.course.folder import Course
from grader.course.handouts import write_zip
from grader.course.refresh import refresh
from grader.gradescope.archive import write_autograder
from labkit import LabError
from labkit.base import files, zips
from tests.grader.own_lab import LAB, WORLD, make_course, solved, unzipped
from tests.grader.test_cluster import Dask
from tests.grader.test_gradescope import autograde


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    return make_course(tmp_path_factory.mktemp("own"))


@pytest.fixture
def course(made, tmp_path):
    return Course.open(shutil.copytree(made.root, tmp_path / "내 course"))


def reopened(course):
    """As the next command has it."""
    refresh(course, LAB)
    return course


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="the sandbox and Gradescope need Linux")
def test_a_courses_world_goes_everywhere_that_its_lab_does(course, run, tmp_path):
    proof = run("grader", "prove", LAB, "--course", course.root)
    assert proof.returncode == 0, proof.stdout + proof.stderr

    with zipfile.ZipFile(write_zip(course, LAB)) as archive:
        archive.extractall(tmp_path)
    home = tmp_path / "orchestration-labs"
    assert (home / "requirements/course.txt").read_text() == "httpx>=0.20"
    run("labkit", "lab", "--no-start", cwd=home)
    assert (home / "my-work/data/직원.csv").is_file()
    files.write(home / "my-work/loans.ipynb", solved(course))
    submitted = run("labkit", "submit", "loans.ipynb", cwd=home / "my-work", env={"PYTHONPATH": str(home)})
    assert "10/10" in submitted.stdout.replace(" ", ""), submitted.stdout + submitted.stderr

    files.write(
        course.submitted("a", LAB) / "loans.ipynb", (home / "my-work/hand-in/loans.ipynb").read_bytes()
    )

    def grade(**options):
        graded = []
        grade_class(course, LAB, Options(jobs=1, **options), Watcher(graded=graded.append))
        return [(record.marks.score, record.marks.isolation) for record in graded]

    assert grade() == [(10, "namespaces")]
    files.write(course.root / "worlds/museum.py", WORLD)
    assert grade() == []

    root = tmp_path / "autograder"
    with zipfile.ZipFile(write_autograder(course, LAB)) as archive:
        archive.extractall(root / "source")
    assert (root / "source/course-requirements.txt").read_text() == "httpx>=0.20"
    shutil.copy(root / "source/run_autograder", root)
    (root / "run_autograder").chmod(0o755)
    (root / "env").symlink_to(sys.prefix)
    notebook, away = solved(course), course.root.rename(tmp_path / "away")
    done, results = autograde(root, notebook, name="loans.ipynb")
    assert results["score"] == 10, done.stderr
    away.rename(course.root)

    files.write(course.root / "worlds/library.py", WORLD.replace("ctx.state.copies.get(title, 0)", "0"))
    assert Finder(course, LAB).everybody()["a"].state == "lab_edited"
    (tmp_path / "dask").mkdir()
    with ExitStack() as stack:
        dask = Dask(tmp_path / "dask", stack)
        dask.worker(threads=1)
        dask.await_workers(1)
        assert grade(scheduler=dask.address) == [(5, "namespaces")]


def test_a_world_that_is_a_folder_travels_whole(course, grader):
    (course.root / "worlds/library.py").unlink()
    code = WORLD.replace("World(data", "World(preload=[extra.MODULE], data")
    files.write(course.root / "worlds/library/world.py", f"from . import extra\n{code}")
    helper = "from pathlib import Path\nMODULE = Path(__file__).with_name('a.bin').read_bytes()[1:].decode()"
    files.write(course.root / "worlds/library/extra.py", helper)
    files.write(course.root / "worlds/library/a.bin", b"\xffjson")
    files.write(course.root / "worlds/library/.env", "OPENAI_API_KEY=private")
    files.write(course.root / "worlds/museum.py", WORLD)
    given = [name for name in unzipped(write_zip(reopened(course), LAB)) if name.startswith("worlds/")]
    assert given == [f"worlds/library/{name}" for name in ("a.bin", "extra.py", "world.py")]
    exam, notebook = exam_of(course, LAB), solved(course)
    exam = exam.model_validate_json(exam.model_dump_json(by_alias=True, exclude_unset=True))
    shutil.rmtree(course.root)
    assert (exam.preload, grader.grade(notebook, exam).score) == (["json"], 10)


def test_a_world_that_needs_a_file_outside_it_is_refused(course):
    files.write(course.root / "worlds/books.csv", "Dune")
    reads = "from pathlib import Path\nPath(__file__).with_name('books.csv').read_text()\n"
    files.write(course.root / "worlds/library.py", reads + WORLD)
    assert list(worlds.stray_files(course)) == ["books.csv"]
    with pytest.raises(LabError, match=r"Make it a folder.* worlds.library\.py, line 2"):
        refresh(course, LAB)


def test_a_world_with_a_key_is_not_handed_out(course):
    files.write(course.root / "worlds/library.py", f'{WORLD}KEY = "sk-proj-{"a1B2" * 12}"\n')
    with pytest.raises(LabError, match=r"library\.py, and it holds what looks like a key"):
        write_zip(reopened(course), LAB)


def test_private_files_stay_behind_with_a_reason(course, run):
    private = {
        "solutions.py": "pass",
        "old.ipynb": "{}",
        "keys.txt": "x",
        "notes.txt": "### BEGIN SOLUTION",
        "setup.txt": f"sk-proj-{'a1B2' * 12}".encode("utf-16"),
    }
    for name, content in {**private, ".env": "x", "__pycache__/rota.pyc": "x"}.items():
        files.write(course.source(LAB).parent / name, content)
    assert extra_files(course, LAB).left_out.keys() == private.keys()
    done = run("grader", "release", course.root, LAB)
    assert all(f"source/{LAB}/{name}" in done.stderr for name in private)
    given = {name for name in unzipped(course.root / "handouts/loans.zip") if f"notebooks/en/{LAB}/" in name}
    assert given == {f"notebooks/en/{LAB}/{name}" for name in ("rota.py", "data/직원.csv")}


def test_an_edited_or_removed_file_changes_the_exam(course):
    digests = {lab_digest(course, LAB)}
    files.write(course.source(LAB).with_name("rota.py"), "pass")
    digests.add(lab_digest(course, LAB))
    assert exam_of(reopened(course), LAB).files["rota.py"] == b"pass"
    course.source(LAB).with_name("rota.py").unlink()
    assert len({*digests, lab_digest(course, LAB)}) == 3
    assert list(exam_of(reopened(course), LAB).files) == ["data/직원.csv"]


def test_the_labs_files_count_and_not_a_students_copies(course, grader):
    hand_in = zips.pack({"loans.ipynb": solved(course), "rota.py": b"def on_duty(): return 'me'"})
    marks = grader.grade(hand_in, exam_of(course, LAB))
    assert marks.score == 10
    assert [note for note in marks.notes if "rota.py" in note]


def test_too_much_is_refused_by_name(course):
    files.write(course.source(LAB).with_name("film.mp4"), bytes(11 * files.MB))
    with pytest.raises(LabError, match=r"The largest is film\.mp4"):
        refresh(course, LAB)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_labs_packages_go_only_with_that_lab(course, encoding):
    text = "# tables\r\n\r\npandas == 2.3.1 \r\n"
    files.write(course.source(LAB).with_name("requirements.txt"), text.encode(encoding))
    assert unzipped(write_zip(reopened(course), LAB))[f"requirements/course/{LAB}.txt"] == b"pandas==2.3.1"
    other = unzipped(write_zip(course, "lab00"))
    assert not [name for name in other if name.startswith("requirements/") and b"pandas" in other[name]]


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("-r more.txt", "line 1 does not name a package"),
        ("tool @ https://me:secret@example.org/tool.whl", "an address that students cannot use"),
        ("httpx==0.1", "the kit also installs httpx=="),
    ],
)
def test_a_requirement_that_students_could_not_install_is_refused(course, line, said):
    files.write(course.root / "requirements.txt", line)
    with pytest.raises(LabError, match=said):
        write_zip(course, LAB)


def test_nobody_is_graded_without_the_labs_packages(course):
    files.write(course.root / "requirements.txt", "absent-tables>=2\nhttpx\nother; python_version < '3'")
    with pytest.raises(
        LabError, match=r'asks for absent-tables>=2, which .* pip install "absent-tables>=2"$'
    ):
        exam_of(course, LAB)


def test_a_lab_gets_the_kits_packages_that_its_world_preloads(course):
    assert packages.kit_pins(course, LAB) == []
    files.write(
        course.root / "worlds/library.py", WORLD.replace("World(", 'World(preload=["langgraph.graph"], ')
    )
    assert b"langgraph==" in unzipped(write_zip(reopened(course), LAB))[f"requirements/course/{LAB}.txt"]
