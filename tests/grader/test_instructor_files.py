"""The live demo's speaker's notes are on their own page, and nowhere in the notebook."""

import re

import nbformat
import pytest

from grader.authoring.answers import Answers
from grader.authoring.instructor import instructor_files


@pytest.mark.parametrize(("lang", "say", "answer"), [("en", "Say:", "Answer:"), ("ko", "설명:", "답:")])
def test_each_step_has_its_answer_in_the_notes_alone(lang, say, answer):
    made = {name: content.decode() for name, content in instructor_files(Answers.shipped(), lang)}
    assert made.keys() == {"class-report.ipynb", "live-demo.ipynb", "live-demo-notes.html"}
    assert (say in made["live-demo.ipynb"], answer in made["live-demo.ipynb"]) == (False, False)
    cells = nbformat.reads(made["live-demo.ipynb"], 4).cells
    numbers = [found[1] for cell in cells if (found := re.fullmatch(r"## (\d+)\. .*\n\n.*\?", cell.source))]
    assert numbers == [str(number) for number in range(1, len(cells) // 2)]
    steps = made["live-demo-notes.html"].split("<h2")[1:]
    assert [(step.count(say), step.count(answer)) for step in steps] == [(1, 1)] * len(numbers)
