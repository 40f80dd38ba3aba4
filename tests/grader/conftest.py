import json

import pytest

from tests.grader.terms import LAB, Term


@pytest.fixture
def term(new_course, tmp_path, monkeypatch):
    return Term(new_course(), tmp_path, monkeypatch)


@pytest.fixture(scope="session")
def work(trials):
    """`work(tag)`: a notebook with one exercise attempted, which `Term.held` knows by its tag."""
    notebook = trials(LAB, "en").hand_in((), own={"split": "# exercise: split\n# tag TAG"})
    return lambda tag: notebook.replace(b"# tag TAG", json.dumps(f"# tag {tag}")[1:-1].encode())
