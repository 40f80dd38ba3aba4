"""What users may rely on: names, arguments, fields, flags and routes. public_api.txt lists them.

Each is kept for good, so a line of that file may be added or gain an optional argument, but never go.
"""

import importlib
import inspect
import re
from pathlib import Path

import pytest
import typer

import grader
import labkit
from labkit import research, service
from labkit.schema.comparison import Measures
from labkit.schema.crashes import Crash
from labkit.schema.results import Reliability
from labkit.schema.submission import Submission
from labkit.schema.trace import Call
from labkit.server.routes import ROUTES
from labkit.world.registry import Registry
from labkit.world.states import WorldStates

ROOT = Path(__file__).parents[1]
REFERENCE = (ROOT / "docs" / "reference.md").read_text(encoding="utf-8")
MODULES = (
    "labkit",
    "labkit.charts",
    "labkit.service",
    "labkit.research",
    "labkit.world",
    "grader",
    "grader.stock",
)
# Of a result, only the members that the reference lists are public. The key begins that row.
RESULTS = {
    "`Exchange`": labkit.Exchange,
    "`Result`": labkit.Result,
    "`Report`": labkit.Report,
    "`Comparison`": labkit.Comparison,
    "a call in a `trace`": Call,
    "a `crash`": Crash,
    "`reliability()`": Reliability,
    "each of `measures()`": Measures,
    "`lab.submit()`": Submission,
    "`service.chat(...)`": service.Turn,
    "a `Thread`'s turn": research.Turn,
}


def signature(function):
    bare = [one.replace(annotation=one.empty) for one in inspect.signature(function).parameters.values()]
    return str(inspect.Signature([one for one in bare if one.name != "self"]))


def python_names():
    for module in map(importlib.import_module, MODULES):
        for name in sorted(module.__all__):
            found = getattr(module, name)
            yield f"{module.__name__}.{name}{signature(found) if inspect.isfunction(found) else ''}"
    for kind in (labkit.Lab, research.Thread, grader.ClassReport):
        yield f"{kind.__name__}{signature(kind.__init__)}"
        for name, member in inspect.getmembers(kind):
            if not name.startswith("_"):
                yield f"{kind.__name__}.{name}{signature(member) if inspect.isfunction(member) else ''}"


def result_members():
    for label, kind in RESULTS.items():
        row = next(line for line in REFERENCE.splitlines() if line.startswith(f"| {label} |"))
        for name in re.findall(r"`(\w+)(?:\(\))?`", row.split("|")[2]):
            assert name in (*dir(kind), *getattr(kind, "model_fields", ())), (label, name)
            yield f"{label.replace('`', '')}: {name}"


def commands():
    for package in ("labkit", "grader"):
        for name, command in typer.main.get_command(
            importlib.import_module(f"{package}.cli").app
        ).commands.items():
            words = ("|".join(one.opts + one.secondary_opts) for one in command.params)
            yield " ".join([package, name, *words])


def routes():
    worlds = WorldStates.of_all("en", Registry()).served()
    own = [(route.method, route.path) for world in worlds for route in world.definition.routes]
    return sorted(" ".join(route) for route in [*ROUTES, *own])


def test_the_public_api_is_as_listed():
    listed = Path(__file__).with_name("public_api.txt").read_text(encoding="utf-8").splitlines()
    assert [*python_names(), *result_members(), *commands(), *routes()] == listed


@pytest.mark.parametrize("module", MODULES)
def test_the_reference_has_every_public_name(module):
    assert [name for name in importlib.import_module(module).__all__ if f"`{name}`" not in REFERENCE] == []


def test_the_reference_has_every_member_of_a_lab():
    set_on_it = re.findall(r"self\.(\w+)(?::[^=]+)? = ", inspect.getsource(labkit.Lab.__init__))
    members = [name for name in (*dir(labkit.Lab), *set_on_it) if not name.startswith("_")]
    assert "llm" in members
    assert [name for name in members if f"lab.{name}" not in REFERENCE] == []


def test_the_labs_import_only_public_names():
    imported = [
        (module, name)
        for path in (ROOT / "answers").rglob("*.py")
        for module, names in re.findall(
            r"^from ((?:labkit|grader)\S*) import ([^#\n]+)", path.read_text("utf-8"), re.M
        )
        for name in names.replace(",", " ").split()
    ]
    assert imported
    public = {(module, name) for module in MODULES for name in importlib.import_module(module).__all__}
    assert [one for one in imported if one not in public and ".".join(one) not in MODULES] == []
