"""Refuse a source notebook whose cells and templates do not fit together."""

import re

from nbformat import NotebookNode

from grader.authoring.answers import Answers
from grader.authoring.source import HIDDEN_TESTS, grade_id, manifest_of
from labkit.base.errors import LabError
from labkit.schema.catalog import CHECK_SUFFIX, Exercise


def check_wiring(answers: Answers, lab: str, source: NotebookNode, where: str) -> None:
    manifest = manifest_of(source, lab)
    if (stamped := source.metadata.get("labkit", {}).get("lab")) != lab:
        raise LabError(
            f'{where}: its metadata has labkit.lab = {stamped!r}, not "{lab}". '
            "Begin a lab with `grader new`, not by copying or renaming a notebook."
        )
    if manifest.world not in answers.registry.names():
        raise LabError(f"{where}: {answers.registry.unknown(manifest.world)}")
    for number, cell in enumerate(source.cells, 1):
        if mistake := _misplaced_markers(cell):
            raise LabError(f"{where}: cell {number} {mistake}")
    cells = {grade_id(cell): cell for cell in source.cells}
    for name, cell in cells.items():
        is_scored = name and cell.cell_type == "code" and cell.metadata.nbgrader.get("grade")
        if is_scored and not cell.metadata.nbgrader.get("solution") and not name.endswith(CHECK_SUFFIX):
            raise LabError(
                f'{where}: the test cell "{name}" would never be scored. Give it the id EXERCISE{CHECK_SUFFIX}.'
            )
    for exercise in manifest.exercises:
        if mistake := _mistake(answers, lab, exercise, manifest.answer_to(exercise.id), cells):
            raise LabError(f'{where}: the cell "{exercise.id}{CHECK_SUFFIX}" {mistake}')
    if manifest.timed not in (None, *manifest.suites):
        raise LabError(f'{where} times the suite "{manifest.timed}". List it in labkit.suites too.')
    for name in manifest.suites:
        if not answers.suite(name).is_file():
            raise LabError(f'{where} lists the suite "{name}". Write {answers.suite(name)}, or unlist it.')


def _misplaced_markers(cell: NotebookNode) -> str | None:
    for region in ("SOLUTION", "HIDDEN TESTS"):
        markers = re.findall(f"(BEGIN|END) {region}", cell.source)
        if markers != ["BEGIN", "END"] * (len(markers) // 2):
            return f"has a marker without its partner. Follow each ### BEGIN {region} with ### END {region}."
    if "BEGIN SOLUTION" in cell.source and not cell.metadata.get("nbgrader", {}).get("solution"):
        return (
            'has a solution, but is no answer cell. Make it an "Autograded answer", or remove the solution.'
        )
    return None


def _mistake(
    answers: Answers, lab: str, exercise: Exercise, answer: str, cells: dict[str, NotebookNode]
) -> str | None:
    name = exercise.id
    needed = answers.subjects(lab) if exercise.own_cases else answers.template(lab, name)
    if not needed.is_file():
        return f"has no cases. Write {needed}, or remove the cell."
    if answer not in cells or not cells[answer].metadata.nbgrader.get("solution"):
        return f'has no answer cell. Make one an "Autograded answer" with the id "{answer}".'
    # Stock nbgrader scores whatever this call names, so a copied cell would score another exercise.
    call = rf"""score\(\s*["']{re.escape(lab)}["'],\s*["']{re.escape(name)}["']\s*\)"""
    if not re.search(call, cells[name + CHECK_SUFFIX].source):
        return f"does not score {name}. End it with:{HIDDEN_TESTS.format(lab=lab, exercise=name)}"
    return None
