"""What run_autograder runs: grade the notebook in ROOT/submission, and write ROOT/results/results.json."""

import stat
from pathlib import Path
from typing import Annotated

import typer

from grader.batch.choice import Chooser
from grader.batch.hand_ins import find_hand_in
from grader.gradescope.results import results
from grader.grading.grade import Grader
from grader.sandbox.launcher import PLAIN, Way, open_launcher
from grader.schema.exam import Exam
from grader.schema.marks import Marks
from labkit.base import files, i18n
from labkit.base.errors import LabError
from labkit.cli.console import make_app, run, show
from labkit.display import labels

EXAM_FILE = "exam.json"

app = make_app("Grade one submission, as Gradescope lays it out.")


@app.command()
def autograde(
    root: Annotated[Path, typer.Argument(help="The folder with source/, submission/ and results/.")],
    at_best: Annotated[Way, typer.Option(help="Pass over the stronger kinds of isolation.")] = "namespaces",
) -> None:
    root = root.resolve()
    verdict, secret = root / "results" / "results.json", root / "source" / EXAM_FILE
    content = files.read_bytes(secret, 64 * files.MB)
    verdict.parent.mkdir(exist_ok=True)
    verdict.unlink(missing_ok=True)
    _close_to_others(root, secret, verdict.parent)
    marks = _grade(root, Exam.model_validate_json(content), at_best)
    files.write(verdict, files.to_json(results(marks), indent=2))
    score = labels.verdict(marks.passed, marks.total, marks.lang)
    show(f"{marks.status} · {score} · isolation: {marks.isolation or 'none'}")


def _close_to_others(root: Path, *private: Path) -> None:
    """With neither namespaces nor Landlock, these permissions are all that keeps a submission out."""
    for path in private:
        path.chmod(path.stat().st_mode & stat.S_IRWXU)
    for folder in (root, root / "source"):  # or what is in them could be replaced
        folder.chmod(stat.S_IMODE(folder.stat().st_mode) & ~(stat.S_IWGRP | stat.S_IWOTH))


def _grade(root: Path, exam: Exam, at_best: Way) -> Marks:
    with i18n.language(exam.lang):
        chooser = Chooser(exam.manifest, exam.editions[exam.lang].pristine)
        hand_in = find_hand_in(root / "submission", "student", chooser)
    if hand_in.status != "graded":
        return Marks(status=hand_in.status, lang=exam.lang, notes=hand_in.notes)
    preload = exam.preload
    with open_launcher(hide=[root], preload=preload, at_best=at_best) as launcher:
        if launcher.isolation == PLAIN:
            raise LabError(
                "Nothing was graded: the submission would run as the user who owns the hidden cases and the "
                f"results. Run the autograder as root, as Gradescope does. {launcher.warning}"
            )
        with Grader(launcher) as grader:
            marks = grader.grade(hand_in.content, exam, hand_in.name)
    marks.notes[:0] = hand_in.notes
    return marks


if __name__ == "__main__":
    run(app, "run_autograder")
