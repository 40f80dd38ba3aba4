"""Generate what students get from answers/. `python -m grader.authoring.build [LAB...]` refreshes the checkout."""

import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from nbformat import NotebookNode

from grader.authoring.answers import Answers, read_yaml
from grader.authoring.draws import Draws
from grader.authoring.source import manifest_of, source_notebook
from grader.authoring.stubs import release_notebook, to_bytes
from grader.authoring.templates import PUBLIC_SEED, instantiate
from grader.authoring.wiring import check_wiring
from labkit.base import files
from labkit.base.errors import LabError
from labkit.base.i18n import LANGS, Lang
from labkit.runner.load import parse_suite
from labkit.schema.cases import DEFAULT_WORLD, Suite
from labkit.schema.catalog import MANIFEST_FILE

Generated = Iterator[tuple[str, bytes]]  # each file's path inside the material, and its content


def _json(value: Any) -> bytes:
    return f"{files.to_json(value, indent=2)}\n".encode()


def lab_files(
    answers: Answers,
    lab: str,
    lang: Lang,
    source: NotebookNode,
    release: NotebookNode,
    extra: Mapping[str, bytes],
) -> Generated:
    manifest = manifest_of(source, lab).model_copy(update={"files": list(extra) or None})
    yield from ((f"notebooks/{lang}/{lab}/{name}", content) for name, content in extra.items())
    yield f"notebooks/{lang}/{lab}.ipynb", to_bytes(release)
    yield f"notebooks/{lang}/{lab}.md", _contracts(lab, release).encode()
    yield f"notebooks/{lang}/AGENTS.md", files.read_text(answers.root / f"AGENTS.{lang}.md").encode()
    yield f"cases/{lang}/{lab}/{MANIFEST_FILE}", _json(manifest.model_dump(exclude_none=True))
    for exercise in manifest.exercises:
        if not exercise.own_cases:
            template = answers.template(lab, exercise.id)
            suite = instantiate(answers, template, lang)
            if suite.get("world", DEFAULT_WORLD) != manifest.world:
                raise LabError(
                    f"{template} is not in its lab's world. Give it the line `world: {manifest.world}`."
                )
            parse_suite(suite, str(template), registry=answers.registry)
            yield f"cases/{lang}/{lab}/{exercise.id}.json", _json(suite)
    requests = read_yaml(answers.root / "requests.yaml")
    for name in manifest.suites:
        suite = instantiate(answers, answers.suite(name), lang)
        yield f"cases/{lang}/{name}.json", _json(suite)
        for path in {case["request"] for case in suite["cases"] if "request" in case}:
            if Path(path).stem not in requests:
                raise LabError(
                    f'{answers.suite(name)} uses "{path}". Add {Path(path).stem} to requests.yaml.'
                )
            yield f"cases/{lang}/{path}", _json(Draws({}, lang, PUBLIC_SEED).fill(requests[Path(path).stem]))


def _contracts(lab: str, release: NotebookNode) -> str:
    """The lab's part of AGENTS.md: its cells tagged `contract`, without the folded hints."""
    cells = [cell.source for cell in release.cells if "contract" in cell.metadata.get("tags", [])]
    text = re.sub(r"<details>.*?</details>\s*", "", "\n\n".join(cells), flags=re.DOTALL)
    return f"## {lab}.ipynb\n\n" + re.sub(r"^#{1,3} ", "### ", text, flags=re.MULTILINE).strip() + "\n"


def shipped_files(labs: list[str] | None = None) -> Generated:
    answers = Answers.shipped()
    yield "cases/schema.json", _json(Suite.model_json_schema())
    for lang in LANGS:
        for lab in labs or answers.labs():
            source = source_notebook(answers.source(lab), lang)
            check_wiring(answers, lab, source, str(answers.source(lab)))
            yield from lab_files(answers, lab, lang, source, release_notebook(source, lang), {})


def write_files(root: Path, generated: Iterable[tuple[str, bytes]]) -> None:
    for name, content in dict(generated).items():
        if not (root / name).is_file() or (root / name).read_bytes() != content:
            files.write(root / name, content)


if __name__ == "__main__":
    write_files(Answers.shipped().root.parent, shipped_files(sys.argv[1:]))
