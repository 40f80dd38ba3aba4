"""What must stay true of the whole: the direction of imports, its messages and its docs."""

import ast
import graphlib
import importlib
import re
import string
from pathlib import Path

import grimp
import pytest
import typer

from grader.authoring.answers import Answers
from labkit.base import i18n
from labkit.world.registry import Registry
from labkit.world.states import WorldStates

ROOT = Path(__file__).parents[1]
DOCS = {
    path: path.read_text(encoding="utf-8") for path in (ROOT / "README.md", *(ROOT / "docs").glob("*.md"))
}
REFERENCE = DOCS[ROOT / "docs" / "reference.md"]


def sources(package):
    return {path: path.read_text(encoding="utf-8") for path in (ROOT / package).rglob("*.py")}


def test_no_file_imports_itself_through_others():
    """import-linter holds the layers, but lets the files of one package import each other."""
    graph = grimp.build_graph("labkit", "grader", cache_dir=None)
    graphlib.TopologicalSorter(
        {one: graph.find_modules_directly_imported_by(one) for one in graph.modules}
    ).prepare()
    assert len(graph.modules) > 300


def test_no_engine_layer_names_a_world_a_lab_or_an_agent():
    worlds = list(WorldStates.of_all("en", Registry()).served())
    names = set(Answers.shipped().labs()) | {world.name for world in worlds} - {"rules"}
    names |= {agent for world in worlds for agent in world.definition.agents_by_name}
    own = ("labkit/worlds", "labkit/service", "labkit/research", "grader/demo")
    named = {
        (path.name, node.value)
        for path, text in (sources("labkit") | sources("grader")).items()
        if not path.relative_to(ROOT).as_posix().startswith(own)
        for node in ast.walk(ast.parse(text))
        if isinstance(node, ast.Constant) and node.value in names
    }
    assert named == {("cases.py", "helpdesk")}  # the world of a case file that names none


MESSAGES = {
    f"{path.stem}.{name}": texts
    for path in (ROOT / "labkit").rglob("messages/*.toml")
    for name, texts in i18n.Messages(path.parent).catalogue(path.stem).items()
}


def blanks(text):
    return {name for _, name, _, _ in string.Formatter().parse(text) if name}


def test_every_message_is_in_both_editions_with_the_same_blanks():
    assert [key for key, texts in MESSAGES.items() if texts.keys() != set(i18n.LANGS)] == []
    assert [key for key, texts in MESSAGES.items() if blanks(texts["en"]) != blanks(texts["ko"])] == []


def test_no_korean_message_leaves_its_particle_to_the_reader():
    assert [
        key for key, texts in MESSAGES.items() if re.search(r"\((?:[가를는와과]|으)\)", texts["ko"])
    ] == []


def test_every_message_that_the_code_names_exists():
    files = [
        path
        for package in ("labkit", "grader")
        for kind in ("py", "html")
        for path in (ROOT / package).rglob(f"*.{kind}")
    ]
    used = {
        key
        for path in files
        for key in re.findall(r'(?:\.text|error)\(\s*"(\w+\.\w+)"(?! ~)', path.read_text(encoding="utf-8"))
    }
    assert len(used) > 200
    assert used - MESSAGES.keys() == set()


def test_the_code_fills_every_blank():
    unfilled = [
        (path.name, node.args[0].value)
        for path, text in (sources("labkit") | sources("grader")).items()
        for node in ast.walk(ast.parse(text))
        if isinstance(node, ast.Call) and ast.unparse(node.func) in ("i18n.text", "ctx.text", "error")
        if isinstance(node.args[0], ast.Constant) and all(one.arg for one in node.keywords)
        if blanks(MESSAGES[node.args[0].value]["en"]) - {one.arg for one in node.keywords}
    ]
    assert unfilled == []


@pytest.mark.parametrize("package", ["labkit", "grader"])
def test_the_reference_has_every_command_and_flag(package):
    commands = typer.main.get_command(importlib.import_module(f"{package}.cli").app).commands
    for name, command in commands.items():
        row = "".join(line for line in REFERENCE.splitlines() if line.startswith(f"| `{package} {name}"))
        assert row, name
        shared = REFERENCE.partition("### Targets")[2].partition("\n#")[0] if "TARGET" in row else ""
        flags = [one.opts + one.secondary_opts for one in command.params if one.opts[0].startswith("-")]
        assert [names for names in flags if not any(flag in row + shared for flag in names)] == [], name


def test_the_docs_link_to_files_that_exist_and_the_readme_lists_them_all():
    links = {path: re.findall(r"\]\(([^):#]+)[)#]", text) for path, text in DOCS.items()}
    assert [
        (path.name, link) for path in links for link in links[path] if not (path.parent / link).exists()
    ] == []
    assert {ROOT / link for link in links[ROOT / "README.md"]} >= DOCS.keys() - {ROOT / "README.md"}
