"""A world in a folder of the instructor's own: what it serves, and what a mistake in it says."""

import re
import subprocess
import sys
from importlib.metadata import EntryPoint, EntryPoints
from pathlib import Path

import pytest

from labkit import LabError
from labkit.base import files
from labkit.runner.load import parse_suite
from labkit.runner.run import run_suite
from labkit.schema.options import RequestOptions
from labkit.server.agents import AGENT_FAULTS
from labkit.world import registry, tool
from labkit.world.registry import Registry
from labkit.world.states import WorldStates

PAGE = (Path(__file__).parents[2] / "docs" / "authoring.md").read_text(encoding="utf-8")
LIBRARY = re.search(r"```python\n# course/worlds/library.py\n(.*?)```", PAGE, re.DOTALL)[1]
LOOK_UP = {"rules": [{"when": "Dune", "tool": "count_copies", "arguments": {"title": "Dune"}}]}


@pytest.fixture
def saved(tmp_path):
    def saved(content=LIBRARY, name="library.py"):
        files.write(tmp_path / "worlds" / name, content)
        return Registry(tmp_path / "worlds")

    return saved


@pytest.fixture
def ask(saved, kit, http, target):
    """Run one case on a webhook that passes its body to the librarian."""
    kit.handlers.functions["desk"] = lambda body: http.post("/webhook/librarian", json=body).json()

    def ask(source=LIBRARY, **case):
        found = saved(source)
        kit.change(states=WorldStates("en", "library", registry=found))
        case = {"body": {"question": "Is Dune in?"}, "model": LOOK_UP} | case
        suite = parse_suite({"webhook": "desk", "world": "library", "cases": [case]}, "test", (), found)
        return run_suite(suite, target, name="test").results[0]

    return ask


def test_a_case_gives_it_data_and_counts_its_calls(ask):
    expect = {"contains": {"answer": "731"}, "calls": {"librarian": 1, "model": 0}}
    result = ask(data={"copies": {"Dune": 731}}, expect=expect)
    assert result.passed, result.problems
    assert [call.name for call in result.trace if call.kind != "model"] == ["librarian", "count_copies"]
    assert ask(expect=expect).problems == ["answer has none of ['731']"]


@pytest.mark.parametrize("fault", sorted(set(AGENT_FAULTS) - {"hang"}))
def test_its_agent_takes_every_fault(ask, fault):
    result = ask(faults={"librarian": fault}, expect={"contains": {"answer": "2"}})
    assert result.trace[0].fault == fault and result.passed == (fault == "slow")


def test_a_body_is_checked_against_the_signature(ask):
    assert ask(body={}).response == {"error": "question is required"}
    assert ask(body={"question": 7}).trace[0].status == 400


@pytest.mark.parametrize(
    ("case", "said"),
    [
        ({"data": {"copeis": {}}}, '"copies"'),
        ({"data": {"copies": {"Dune": "many"}}}, "Dune"),
        ({"faults": {"librarain": "off"}}, '"librarian"'),
        ({"expect": {"calls": {"it-agent": 1}}}, "it-agent"),
    ],
)
def test_a_case_is_checked_against_the_world(ask, case, said):
    with pytest.raises(LabError, match=said):
        ask(**case)


def test_a_tools_schema_comes_from_its_signature_and_its_docstring():
    def lend(ctx, title: str, reader: str, days: int = 14):
        """Lend a book.

        Args:
            title: As on its cover.
        """

    assert tool(lend, name="borrow", reader="Ada").declaration()["function"] == {
        "name": "borrow",
        "description": "Lend a book.",
        "parameters": {
            "type": "object",
            "required": ["title"],
            "properties": {
                "title": {"type": "string", "description": "As on its cover."},
                "days": {"type": "integer", "default": 14},
            },
        },
    }


def line_of(text, source):
    return source[: source.index(text)].count("\n") + 1


@pytest.mark.parametrize(
    ("old", "new", "place", "fix"),
    [
        ("class Shelf(Data):", "class Shelf(Data)", "class Shelf", "Correct that line"),
        ("import Context, Data, World", "import Data, World", "def count_copies", "NameError"),
        ("from labkit.world", "import nowhere; from labkit.world", "import nowhere", "requirements.txt"),
        (' = {"Dune": 2, "Emma": 0}', "", "WORLD =", "has no default"),
        ("question: str", "question", "async def", "Write `question: str`"),
        ("librarian(ctx: Context[Shelf], ", "librarian(", "async def", "must take `ctx` first"),
        ("agents=[librarian]", "agents=librarian", "WORLD =", "Write agents=[...]"),
        ("agents=[librarian]", 'agents=["librarian"]', "WORLD =", "bare name"),
        ("agents=[librarian]", "agents=[librarian, librarian]", "async def", "no other agent has"),
        ("data=Shelf", "data=Shelf()", "WORLD =", "no brackets"),
        ("data=Shelf", "data=Shelf, rules=[{'wen': 'x', 'text': 'y'}]", "WORLD =", '"when"'),
        ("WORLD =", "world =", None, "End it with: WORLD ="),
    ],
)
def test_a_mistake_that_loading_finds_is_one_line(saved, old, new, place, fix):
    source = LIBRARY.replace(old, new)
    with pytest.raises(LabError) as refused:
        saved(source).get("library")
    said = str(refused.value)
    assert "\n" not in said and fix in said
    assert (f"library.py, line {line_of(place, source)}:" if place else "library.py:") in said


@pytest.mark.parametrize(
    ("old", "new", "place", "fix"),
    [
        ("await ctx.ask", "ctx.ask", 'return {"answer"', "lacks its `await`"),
        ("state.copies", "state.books", "state.books", "AttributeError"),
        ("title: str", "title", "def count_copies", "Write `title: str`"),
        ('{"answer": reply.text}', '{"answer": object()}', "async def", "cannot be sent as JSON"),
    ],
)
@pytest.mark.filterwarnings("ignore:coroutine", "ignore::pytest.PytestUnraisableExceptionWarning")
def test_a_mistake_that_a_call_finds_is_one_line_beside_the_call(ask, old, new, place, fix):
    source = LIBRARY.replace(old, new)
    call = ask(source).trace[0]
    assert call.status == 500 and "\n" not in call.note and fix in call.note
    assert f"library.py, line {line_of(place, source)}:" in call.note


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp949"])
def test_a_world_is_read_as_people_save_it(saved, encoding):
    source = LIBRARY.replace("Emma", "토지와 태백산맥").replace("\n", "\r\n").encode(encoding)
    assert "토지와 태백산맥" in WorldStates("en", "library", registry=saved(source)).state("library").copies


def test_an_edit_is_read_and_a_folder_can_import_its_own_modules(saved):
    saved("COPIES = 1", "big/stock.py")
    source = LIBRARY.replace('"Dune": 2', '"Dune": COPIES').replace(
        "class", "from .stock import COPIES\nclass", 1
    )
    for found, copies in (
        (lambda: saved(source, "big/world.py"), 1),
        (lambda: saved("COPIES = 9", "big/stock.py"), 9),
    ):
        assert WorldStates("en", "big", registry=found()).state("big").copies["Dune"] == copies


def test_an_installed_package_may_bring_a_world_but_no_name_is_had_twice(saved, tmp_path, monkeypatch):
    files.write(tmp_path / "town_library.py", LIBRARY)
    monkeypatch.syspath_prepend(tmp_path)
    points = EntryPoints([EntryPoint("library", "town_library:WORLD", registry.ENTRY_POINTS)])
    monkeypatch.setattr(registry, "_entry_points", lambda: points)
    assert list(Registry().get("library").definition.agents_by_name) == ["librarian"]
    for name in ("library", "shop"):
        with pytest.raises(LabError, match="defined twice"):
            saved(name=f"{name}.py").get(name)


def test_a_broken_world_does_not_stop_another(saved, kit, target):
    kit.change(states=WorldStates.of_all("en", saved("1 / 0", "broken.py")))
    assert target.send("it-agent", {"question": "vpn", "user": "A"}, RequestOptions()).status == 200


def test_a_lab_loads_only_its_own_world(tmp_path):
    loaded = "{name.split('.')[2] for name in sys.modules if name.startswith('labkit.worlds.')}"
    code = (
        f"import sys, labkit; labkit.Lab('lab04').call('order-agent', {{'question': 'Hi'}}); print({loaded})"
    )
    ran = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert ran.stdout.endswith("{'shop'}\n"), ran.stdout + ran.stderr
