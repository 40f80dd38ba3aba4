"""The notebooks of a course's instructor/ folder. Speaker's notes go on a page of their own, off the screen."""

from pathlib import Path

from markupsafe import Markup
from nbconvert.filters.markdown_mistune import markdown2html_mistune

from grader.authoring.answers import Answers
from grader.authoring.build import Generated
from grader.authoring.source import source_notebook
from grader.authoring.stubs import to_bytes
from labkit.base.i18n import Lang
from labkit.display.html import environment


def instructor_files(answers: Answers, lang: Lang) -> Generated:
    """A cell tagged `notes` is left out of its notebook. The notes' page has every Markdown cell, in order."""
    for path in (answers.root / "demo").glob("*.py"):
        notebook = source_notebook(path, lang)
        del notebook.metadata["labkit"]
        prose = [
            (cell.source, "notes" in cell.metadata.get("tags", []))
            for cell in notebook.cells
            if cell.cell_type == "markdown"
        ]
        if any(is_note for _, is_note in prose):
            cells = [(Markup(markdown2html_mistune(text)), is_note) for text, is_note in prose]
            page = environment(lang, Path(__file__).parent).get_template("notes.html")
            yield f"{path.stem}-notes.html", page.render(title=path.stem, cells=cells).encode()
        notebook.cells = [cell for cell in notebook.cells if "notes" not in cell.metadata.get("tags", [])]
        yield f"{path.stem}.ipynb", to_bytes(notebook)
