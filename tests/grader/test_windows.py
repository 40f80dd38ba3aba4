"""Windows's rules for files, tried on any system: the names that it forbids, and files that are open elsewhere."""

import errno
import os
import sys
from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from grader.cli import main
from grader.lms.names import as_id
from labkit.base import windows_names, zips
from tests.grader.terms import LAB, zipped

FORBIDDEN = {
    "nul": "nul_",
    "Con.Lee": "Con_.Lee",
    "aux .tar.gz": "aux_ .tar.gz",
    "COM1.txt": "COM1_.txt",
    "lpt².txt": "lpt²_.txt",
    "CONIN$": "CONIN$_",
    "prn. ": "prn_",
    'a<>:"|?*\\b\n': "a________b_",
    "Doe Jr.": "Doe Jr",
    "...": "_",
}


@pytest.mark.parametrize(("name", "allowed"), FORBIDDEN.items())
def test_a_forbidden_name_gets_an_allowed_one(name, allowed):
    assert not windows_names.is_allowed(name) and windows_names.is_allowed(allowed)
    assert as_id(name) == allowed


@pytest.mark.parametrize("name", ["Conrad", "con lee", "bacon.txt", "com10", "a.nul", ".env", "김 하늘"])
def test_a_name_that_only_looks_forbidden_stays(name):
    assert windows_names.is_allowed(name)


@given(
    st.lists(st.sampled_from(["con", "NUL", "com1", ".", " ", ":", "[", "가" * 50]) | st.text()).map("".join)
)
@example("con." + "a" * 200)
def test_an_id_is_an_allowed_name_and_its_own_id(text):
    student = as_id(text)
    assert windows_names.is_allowed(student) and as_id(student) == student


def test_an_id_that_the_first_release_made_stays_its_students(term, work, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(windows_names, "allowed", lambda name: "con.lee_" if name == "con.lee" else name)
        term.collect({"con.lee/lab01.ipynb": work(1)}, day=1)
    term.collect({"con.lee/lab01.ipynb": work(2)})
    term.run("roster", term.saved("roster.csv", "id,name\ncon.lee_,Con Lee"))
    term.collect({"con.lee/lab01.ipynb": work(3)}, day=3)
    assert term.students() == ["con.lee_"] and term.held() == {"con.lee_": "3"}


def keep_open(patch, held):
    """As on Windows, neither the file nor a folder above it can be moved or deleted."""

    def refusing(change):
        def changed(path, *more, **options):
            named = Path(path)
            if named in (held, *held.parents) or (options.get("dir_fd") and named.name == held.name):
                raise PermissionError(errno.EACCES, "It is being used by another process", str(path))
            return change(path, *more, **options)

        return changed

    for name in ("rename", "unlink"):
        patch.setattr(os, name, refusing(getattr(os, name)))


def refused(monkeypatch, capsys, held, *arguments):
    with monkeypatch.context() as patch, pytest.raises(SystemExit) as stopped:
        keep_open(patch, held)
        patch.setattr(sys, "argv", ["grader", *map(str, arguments)])
        main()
    assert stopped.value.code == 2
    return capsys.readouterr().err


def test_collect_names_an_open_file_and_goes_on_when_it_is_closed(term, work, monkeypatch, capsys):
    term.collect({"ann.zip": zips.pack({"lab01.ipynb": work(1), "data.csv": b"a,b"})})
    held = term.course.submitted("ann", LAB) / "data.csv"
    later = term.saved("later.zip", zipped({"ann.ipynb": work(2)}, day=3))
    said = refused(monkeypatch, capsys, held, "collect", term.course.root, LAB, later)
    assert str(held) in said and "Close any program" in said
    term.run("collect", LAB, later)
    assert term.held() == {"ann": "2"} and "1" in term.older("ann") and not held.exists()


@pytest.mark.parametrize(("kind", "student"), [("submitted", "1002"), ("autograded", "1001")])
def test_an_open_file_leaves_no_swap_half_done(term, work, monkeypatch, capsys, kind, student):
    term.roster("id,name\n1001,Ann Lee\n1002,Bob Ray")
    term.collect({"1001.ipynb": work(10), "1002.ipynb": work(20)})
    term.grade()
    download = term.saved("again.zip", zipped({"1001.ipynb": work(10), "1002.ipynb": work(20)}))
    swap = [LAB, download, "--owner", "1001.ipynb=1002", "--owner", "1002.ipynb=1001"]
    held = term.course.root / kind / student / LAB / f"{LAB}.ipynb"
    assert "Close any program" in refused(monkeypatch, capsys, held, "collect", term.course.root, *swap)
    assert term.held() == {"1001": "10", "1002": "20"} and not any(term.course.root.rglob("*-moving"))
    assert term.scores() == {"1001": "1", "1002": "2"}
    term.run("collect", *swap)
    term.grade()
    assert term.held() == {"1001": "20", "1002": "10"}
    assert term.scores() == {"1001": "2", "1002": "1"}
