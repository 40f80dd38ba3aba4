"""Read a notebook's cells from whatever was saved. Only their text matters, so little can be wrong."""

import hashlib
import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from labkit.base import files
from labkit.base.errors import LabError, error
from labkit.base.i18n import LANGS, Lang
from labkit.base.validation import check_version

VERSION = 1  # of the `labkit` metadata
MAX_NOTEBOOK = 50 * files.MB
MAX_CELLS = 2000
MAX_CODE = 2 * files.MB

_CONFLICT = re.compile(r"^(?:<{7}|>{7}) ", re.MULTILINE)
_FIRST_CELL = re.compile(r"""\bLab\(\s*["']([\w-]+)["']\s*(?:,\s*(?:lang\s*=\s*)?["'](\w+)["'])?""")


@dataclass(frozen=True)
class Cell:
    number: int  # from 1, counting every cell, as the student would
    kind: str
    source: str
    id: str | None = None
    grade_id: str | None = None
    tags: tuple[str, ...] = ()
    results: tuple[dict[str, Any], ...] = ()  # what the checks in its saved output showed
    attachments: dict[str, tuple[str, str]] = field(default_factory=dict)  # a pasted picture's type and data
    file: str | None = None  # the cell is the whole of this file


@dataclass(frozen=True)
class Notebook:
    cells: list[Cell]
    lab: str | None = None
    lang: Lang | None = None
    quirks: dict[str, str] = field(default_factory=dict)  # how the file differs from a clean one


def load_notebook(path: Path) -> Notebook:
    return read_notebook(files.read_bytes(path, MAX_NOTEBOOK), str(path))


def read_notebook(data: bytes, where: str) -> Notebook:
    if len(data) > MAX_NOTEBOOK:
        raise error("files.too_big", path=where, limit=MAX_NOTEBOOK // files.MB)
    document = parse_notebook(data, where)
    metadata = _object(document.get("metadata"))
    _check_version(document, where)
    quirks = {}
    if (encoding := files.encoding_of(data)) != "utf-8":
        quirks["encoding"] = encoding
    if (kernel := _object(metadata.get("kernelspec")).get("name")) != "python3":
        quirks["kernel"] = str(kernel or "-")[:40]
    if isinstance(document.get("worksheets"), list):
        quirks["format"] = str(document.get("nbformat"))[:4]
    listed = cells_in(document)
    if len(listed) > MAX_CELLS:
        raise error("notebook.too_many_cells", where=where, limit=MAX_CELLS)
    cells = [_cell(number, _object(cell)) for number, cell in enumerate(listed, 1)]
    if sum(len(cell.source) for cell in cells if cell.kind == "code") > MAX_CODE:
        raise error("notebook.too_much_code", where=where, limit=MAX_CODE // files.MB)
    code = [cell.source for cell in cells if cell.kind == "code"]
    return Notebook(cells, *identity(_object(metadata.get("labkit")), code), quirks)


def parse_notebook(data: bytes, where: str) -> dict[str, Any]:
    """The notebook's JSON, of which nothing is checked but that it has a list of cells."""
    document = _document(files.decode(data, where), where)
    if not any(isinstance(document.get(name), list) for name in ("cells", "worksheets")):
        raise error("notebook.not_a_notebook", where=where)
    return document


def refuse_later_version(path: Path) -> None:
    """For whoever is about to replace a notebook, or build on it. Any other fault of the file is not raised."""
    try:
        document = parse_notebook(files.read_bytes(path, MAX_NOTEBOOK), str(path))
    except LabError:
        return
    _check_version(document, str(path))


def _check_version(document: dict[str, Any], where: str) -> None:
    check_version(_object(document.get("metadata")).get("labkit"), VERSION, where)


def cells_in(document: dict[str, Any]) -> list[Any]:
    if isinstance(sheets := document.get("worksheets"), list):
        return [cell for sheet in sheets for cell in _list(_object(sheet).get("cells"))]
    return _list(document.get("cells"))


def _document(text: str, where: str) -> dict[str, Any]:
    if not text.strip():
        raise error("notebook.empty", where=where)
    try:
        return _object(json.loads(text, strict=False))
    except json.JSONDecodeError as problem:
        if conflict := _CONFLICT.search(text):
            raise error(
                "notebook.conflict", where=where, line=text.count("\n", 0, conflict.start()) + 1
            ) from None
        if not text.lstrip().startswith("{"):
            raise error("notebook.not_a_notebook", where=where) from None
        is_cut = problem.pos >= len(text.rstrip()) - 5 or problem.msg.startswith("Unterminated")
        raise error(
            "notebook.truncated" if is_cut else "notebook.damaged", where=where, line=problem.lineno
        ) from None
    except (RecursionError, ValueError):
        raise error("notebook.not_a_notebook", where=where) from None


def _cell(number: int, cell: dict[str, Any]) -> Cell:
    metadata = _object(cell.get("metadata"))
    text = _joined(cell.get("source", cell.get("input")))
    shown = (
        _object(_object(_object(output).get("metadata")).get("labkit"))
        for output in _list(cell.get("outputs"))
    )
    return Cell(
        number,
        str(cell.get("cell_type")),
        files.tidy(text).replace("\r\n", "\n"),
        _text(cell.get("id")),
        _text(_object(metadata.get("nbgrader")).get("grade_id")),
        tuple(tag for tag in _list(metadata.get("tags")) if isinstance(tag, str)),
        tuple(result for result in shown if result),
        {
            files.tidy(name): (mime, _joined(data))
            for name, bundle in _object(cell.get("attachments")).items()
            for mime, data in _object(bundle).items()
            if mime.startswith("image/")
        },
    )


def _joined(text: Any) -> str:
    return text if isinstance(text, str) else "".join(line for line in _list(text) if isinstance(line, str))


def content_id(source: str) -> str:
    """The id that a cell with this text is handed out with."""
    return hashlib.sha256(source.encode("utf-8")).hexdigest()[:8]


def identity(stamp: dict[str, Any], code: list[str]) -> tuple[str | None, Lang | None]:
    """Which lab and edition this is: by its metadata, or failing that by its first cell."""
    call = next(filter(None, map(_FIRST_CELL.search, code)), None)
    lab = _text(stamp.get("lab")) or (call[1] if call else None)
    lang = stamp.get("lang") or ((call[2] or "en") if call else None)
    return lab, next((known for known in LANGS if known == lang), None)


def _object(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def _text(value: Any) -> str | None:
    return files.tidy(value) if isinstance(value, str) else None
