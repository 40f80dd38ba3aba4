"""A notebook in JupyterLab joins a running `grader serve`, and the instructor's board follows it."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from nbformat.v4 import new_code_cell, new_notebook
from playwright.sync_api import expect

from grader.classroom.token_sheet import issue

pytestmark = pytest.mark.slow


def test_the_board_follows_a_notebook(open_notebook, new_course, browser, tmp_path):
    course = new_course()
    command = [sys.executable, "-m", "grader", "serve", str(course.root), "--port", "0"]
    with (
        subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as server,
        browser.new_page() as board,
    ):
        try:
            link = next(found[0] for line in server.stdout if (found := re.search(r"\S+/board#\S+", line)))
            issue(course, tmp_path / "tokens.csv", add=["ada"])
            line = re.search(r"LABKIT_CLASS=[^,]+", (tmp_path / "tokens.csv").read_text(encoding="utf-8"))[0]
            (tmp_path / ".env").write_text(line, encoding="utf-8")
            sources = {
                "folder": f"import os\nos.chdir({str(tmp_path)!r})\ndel os.environ['LABKIT_CLASS']",
                "first": 'from labkit import Lab\nlab = Lab("lab01")',
                "answer": '# exercise: split\n@lab.webhook("my-split")\ndef split(body):\n    return body["mine"]',
                "check": 'lab.check("split")',
            }
            cells = [new_code_cell(one, id=name) for name, one in sources.items()]
            kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
            notebook = open_notebook(new_notebook(cells=cells, metadata=kernel))
            board.goto(link)
            notebook.run_all()
            expect(notebook.cell("first")).to_contain_text("never gets your code")
            expect(board.locator("#students td.on")).to_contain_text("0/")
            expect(board.locator("#failures")).to_contain_text("KeyError")
            if folder := os.environ.get("SCREENSHOTS"):
                notebook.cell("first").screenshot(path=Path(folder) / "joined.png")

            notebook.write("answer", f"{sources['answer']}(")
            notebook.run("answer")
            notebook.run("check")
            expect(board.locator("#failures")).to_contain_text("SyntaxError")
            assert "mine" not in board.inner_html("main")
        finally:
            server.kill()
