"""Feedback that comes back through Canvas is a notebook that JupyterLab does not trust."""

import zipfile

import nbformat
import pytest
from playwright.sync_api import expect

from tests.grader.terms import LAB, Term

pytestmark = pytest.mark.slow


def test_a_student_can_read_the_returned_notebook(new_course, trials, open_notebook, tmp_path, monkeypatch):
    term, one = Term(new_course(), tmp_path, monkeypatch), trials(LAB, "en")
    term.collect({"leeann_11_500_lab01.ipynb": one.hand_in(["split"])})
    term.run("received", LAB, "11", "2027-03-03 09:00Z")
    term.run("due", LAB, "2027-03-02 12:00Z")
    term.run("penalty", "--per-day", "2")
    term.grade(by_tag=False)
    term.mark("11", "split-check", 9.5)
    term.run("feedback", LAB, "--to", "canvas")
    with zipfile.ZipFile(term.course.root / "exports" / "lab01-feedback-canvas.zip") as archive:
        returned = nbformat.reads(archive.read(archive.namelist()[0]).decode(), as_version=4)
    notebook = open_notebook(returned)
    page = notebook.cell("feedback")
    for text in ("7.5 of 20 points", "overridden to 9.5", "Penalty: 2 points"):
        expect(page.get_by_text(text)).to_be_visible()
    assert "color-scheme" not in page.inner_text()
