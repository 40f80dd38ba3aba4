"""Which results rest on older code, after a cell has failed."""

import sys

import pytest
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from labkit.programs.failures import FailedCells

GIVEN = {
    "first": "import json\nclass lab:\n    webhook = graph = staticmethod(lambda name: lambda function: function)",
    "base": "BASE = 'Split.'",
    "helper": "PROMPT = BASE + '!'\nTOOLS = []\ndef ask(text):\n    return json.dumps([PROMPT, TOOLS, text])",
    "hook": "@lab.webhook('mine')\ndef mine(body):\n    return handle(body)",
    "other": "@lab.webhook('other')\ndef other(body):\n    return CASES",
    "answer": "# exercise: route\ndef handle(body):\n    result = ask(body)\n    return result",
}
ANSWER = "def handle(body):\n    return 2"


class Kernel:
    def __init__(self, shell):
        self.shell, self.cells = shell, FailedCells()
        self.cells.follow(shell)
        for name, source in GIVEN.items():
            assert self.run(name, source)

    def run(self, cell, source):
        return self.shell.run_cell(source, store_history=True, cell_id=cell).success

    def notes(self, webhook="mine", exercise=None, lang="en"):
        return self.cells.notes([webhook], lang, exercise)


@pytest.fixture
def kernel(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # a shell replaces it
    shell = InteractiveShell(config=Config(HistoryManager={"enabled": False}), ipython_dir=str(tmp_path))
    shell.showtraceback = shell.showsyntaxerror = lambda *args, **options: None
    return Kernel(shell)


@pytest.mark.parametrize(
    ("cell", "source", "says"),
    [
        ("answer", "# exercise: route\ndef handle(body)\n    return 2", "`route` cell, [7], failed"),
        ("answer", "# exercise: route\ndeff handle(body):\n    return 2", "SyntaxError"),
        ("answer", "# exercise: route\n  x = 1\n y = 2\n def handle(body): pass", "IndentationError"),
        ("answer", "# exercise: route\ndef handle(body):\n    pass\nreturn 2", "outside function"),
        ("answer", f"\n\n# exercise: route\nimport no_such_module\n{ANSWER}", "ModuleNotFoundError"),
        ("answer", f"# exercise: route\nraise KeyboardInterrupt\n{ANSWER}", "was interrupted"),
        ("answer", f"%%time\n# exercise: route\n1 / 0\n{ANSWER}", "ZeroDivisionError"),
        ("answer", f"x = undefined\n{ANSWER}", "begins `x = undefined`"),
        ("hook", "@lab.webhok('mine')\ndef mine(body):\n    return 1", "AttributeError"),
        ("hook", "1 / 0\nlab.webhook('mine')(lambda body: 1)", "ZeroDivisionError"),
        ("helper", "PROMPT = f'{missing}'", "NameError"),
        ("helper", "def ask(text:\n    pass", "begins `def ask(text:`"),
        ("base", "BASE = 'Split.", "SyntaxError"),
        ("new", "TOOLS.append(missing)", "NameError"),
        ("new", "from no_such_module import ask", "ModuleNotFoundError"),
    ],
)
def test_a_failed_cell_is_named_until_it_is_mended(kernel, cell, source, says):
    assert not kernel.run(cell, source)
    [note] = kernel.notes()
    assert says in note
    assert "예전 코드" in kernel.notes(lang="ko")[0]
    assert kernel.notes("other") == []
    assert kernel.run(cell, GIVEN.get(cell, "pass"))
    assert kernel.notes() == []


@pytest.mark.parametrize(
    "source",
    [
        "1 / 0",
        "print(handle({})",
        "result = handle()",
        "CASES = [missing]",
        "import no_such_module\nimport json",
        "dict(\n    json=1,\n    ask=2",
        "lab.timeout = missing",
        "def scratch():\n    return ask(1) +",
        "# exercise: later\ndef unused(:",
        f"# exercise: route\n{ANSWER}\nhandle()",  # it failed only after the answer had been defined
    ],
)
def test_an_unrelated_error_raises_no_alarm(kernel, source):
    assert not kernel.run("scratch", source)
    assert kernel.notes(exercise="route") == []


def test_an_answer_that_cannot_be_read_at_all_still_fails_its_check(kernel):
    kernel.run("new", "# exercise: harden\nI do not know")
    assert len(kernel.notes(exercise="harden")) == 1
    assert kernel.notes(exercise="route") == []


def test_only_new_code_elsewhere_mends_an_answer(kernel):
    kernel.run("given", "def handle(body):\n    return 0")
    kernel.run("answer", "# exercise: route\ndef handle(body:")
    kernel.run("given", "def handle(body):\n    return 0")
    assert kernel.notes()
    kernel.run("moved", ANSWER)
    assert kernel.notes(exercise="route") == []


def test_a_deleted_cell_is_forgotten(kernel):
    kernel.run("scratch", "def ask(:")
    kernel.shell.parent_header = {"metadata": {"deletedCells": ["scratch"]}}
    kernel.run("next", "pass")
    assert kernel.notes() == []


def test_a_handler_that_a_decorator_registers_under_a_name_of_its_own(kernel):
    kernel.run("graph", "@lab.graph(lab)\ndef build(saver):\n    return ask")
    kernel.run("helper", "def ask(:")
    assert len(kernel.notes("host")) == 1
