"""Send a file of labelled messages to a lab's model answer, and judge each reply.

A module in this package is named after its file of messages. It has the `LAB` that answers them, and
`judge(row, target)`, which sends one and gives its `Outcome`.
"""

import json
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

from benchmarks.stand_in.outcome import Outcome
from grader.authoring.trials import Trials
from grader.sandbox.launcher import open_launcher
from labkit.base import i18n
from labkit.programs.notebook_run import NotebookRun
from labkit.programs.plan import make_plan
from labkit.schema.notebook import read_notebook
from labkit.server.environment import Environment
from labkit.server.server import Server
from labkit.world.states import WorldStates

PUBLISHED = Path(__file__).with_name("messages")

Row = dict[str, Any]


def measure(path: Path) -> Iterator[tuple[Row, Outcome]]:
    module = import_module(f"{__package__}.{path.stem}")
    rows = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines() if line.strip()]
    for lang in i18n.LANGS:
        lab = Trials.shipped(module.LAB, lang)
        cells, pristine = (read_notebook(lab.hand_in(solved), module.LAB).cells for solved in (None, ()))
        exercises = [exercise.id for exercise in lab.manifest.exercises]
        states = WorldStates(lang, lab.manifest.world)
        with (
            i18n.language(lang),
            open_launcher(preload=states.main.definition.preload) as launcher,
            Server() as server,
            NotebookRun(server, Environment(states), lambda: launcher.launch(server)) as notebook_run,
        ):
            for cell in make_plan(cells, exercises, pristine).cells(exercises[-1]):
                notebook_run.run(cell)
            if notebook_run.crashes:
                raise RuntimeError(notebook_run.crashes[0].text())
            yield from ((row, module.judge(row, notebook_run.target)) for row in rows if row["lang"] == lang)
