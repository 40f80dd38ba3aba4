"""The student's folder. A file is replaced by a newer one only while it is exactly as it was put there."""

import hashlib
import importlib
import json
from collections.abc import Iterator, Mapping
from itertools import count
from pathlib import Path

from pydantic import BaseModel, ValidationError

from labkit.base import files, i18n
from labkit.base.errors import error
from labkit.base.i18n import Lang
from labkit.base.validation import check_version
from labkit.schema.catalog import MANIFEST_FILE, Catalog
from labkit.schema.notebook import refuse_later_version

RECORD_FILE = ".labkit.json"


class Record(BaseModel):
    version: int = 1
    lang: Lang | None = None
    given: dict[str, str] = {}  # each file's SHA-256, as it was last handed out


def _record(folder: Path) -> Record:
    try:
        data = files.json_or_text((folder / RECORD_FILE).read_bytes())
        check_version(data, Record().version, str(folder / RECORD_FILE))
        return Record.model_validate(data)
    except (OSError, ValidationError):
        return Record()


def edition_of(folder: Path) -> Lang | None:
    return _record(folder).lang


def sync_workspace(
    folder: Path, catalog: Catalog, lang: Lang, fresh: str | None = None
) -> tuple[Path, list[str]]:
    """Bring the folder up to date. Gives the notebook to open first, and what to tell the student."""
    labs = catalog.labs(lang)
    if not labs:
        raise error("cli.no_labs", lang=lang, root=catalog.root)
    if fresh:
        fresh = catalog.manifest(fresh.removesuffix(".ipynb"), lang).lab
    for lab in labs:
        refuse_later_version(folder / f"{lab}.ipynb")
    record = _record(folder)
    news = []
    added = []
    extra = {name: content for lab in labs for name, content in catalog.extra_files(lab, lang).items()}
    for name, content in (*_handouts(catalog, lang), *extra.items()):
        path, digest = folder / name, _digest(content)
        is_notebook = path.suffix == ".ipynb"
        is_announced = is_notebook or name in extra
        held = _digest(path.read_bytes()) if path.is_file() else None
        if held in (None, record.given.get(name)) and held != digest:
            files.write(path, content)
            if is_announced:
                news.append(i18n.text("cli.updated" if held else "cli.copied", path=path))
            if is_notebook:
                added.append(path)
        elif is_announced and digest not in (held, record.given.get(name)):
            copy = _beside(path, "new" if record.lang in (None, lang) else lang, content)
            news.append(i18n.text("cli.kept", path=path, copy=copy.name))
        record.given[name] = digest
    record.lang = lang
    files.write(folder / RECORD_FILE, json.dumps(record.model_dump(), indent=1))
    if fresh:
        copy = _beside(folder / f"{fresh}.ipynb", "fresh", catalog.notebook(fresh, lang).read_bytes())
        return copy, [*news, i18n.text("cli.copied", path=copy)]
    own = [folder / f"{lab}.ipynb" for lab in labs]
    # Of notebooks that nobody has touched, the newest is merely the last one copied.
    begun = [path for path in own if path.read_bytes() != catalog.notebook(path.stem, lang).read_bytes()]
    return added[0] if added else max(begun, key=lambda path: path.stat().st_mtime, default=own[0]), news


def place_files(folder: Path, given: Mapping[str, bytes]) -> None:
    """A lab's own files, for a notebook that came without a zip."""
    if not given:
        return
    record = _record(folder)
    before = dict(record.given)
    for name, content in given.items():
        held = _digest((folder / name).read_bytes()) if (folder / name).is_file() else None
        if held in (None, record.given.get(name)) and held != _digest(content):
            files.write(folder / name, content)
            record.given[name] = _digest(content)
    if record.given != before:
        files.write(folder / RECORD_FILE, json.dumps(record.model_dump(), indent=1))
        importlib.invalidate_caches()


def _handouts(catalog: Catalog, lang: Lang) -> Iterator[tuple[str, bytes]]:
    labs = catalog.labs(lang)
    for lab in labs:
        yield f"{lab}.ipynb", catalog.notebook(lab, lang).read_bytes()
    # Each lab's zip brings its own part, so that no lab's contracts arrive before the lab does.
    parts = [
        catalog.notebooks(lang) / "AGENTS.md",
        *(catalog.notebooks(lang) / f"{lab}.md" for lab in labs),
    ]
    yield "AGENTS.md", b"\n".join(part.read_bytes() for part in parts if part.is_file())
    for path in sorted(catalog.cases(lang).rglob("*.json")):
        if path.name != MANIFEST_FILE:
            yield f"cases/{path.relative_to(catalog.cases(lang)).as_posix()}", path.read_bytes()


def _beside(path: Path, label: str, content: bytes) -> Path:
    """Write `content` under the first name that holds nothing else."""
    names = (
        path.with_stem(f"{path.stem}-{label}" + (f"-{number}" if number > 1 else "")) for number in count(1)
    )
    copy = next(name for name in names if not name.exists() or name.read_bytes() == content)
    files.write(copy, content)
    return copy


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
