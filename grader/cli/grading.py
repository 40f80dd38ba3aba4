"""`grader grade`."""

import textwrap
from contextlib import AbstractContextManager
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from grader.batch import workers
from grader.batch.run import Options, Watcher, grade_class, grade_program
from grader.cli.left_out import warn_of_left_out
from grader.cli.options import CourseFolder, LabName, progress_bar
from grader.cli.tables import show_changes, show_scores
from grader.course.folder import Course
from grader.gradebook.changes import one_after_another
from grader.gradebook.records import Record
from grader.lms.names import as_id
from grader.sandbox.launcher import Isolation
from grader.schema.summary import ClassSummary
from labkit.base import files
from labkit.base.errors import LabError
from labkit.cli import hosting
from labkit.cli.console import finish, show, warn
from labkit.cli.other_program import introduced
from labkit.display.labels import verdict
from labkit.display.text import result_text
from labkit.runner.remote import RemoteTarget


def grade(
    folder: CourseFolder,
    lab: LabName,
    student: Annotated[str | None, typer.Option(metavar="ID", help="Only this student.")] = None,
    verbose: Annotated[
        bool, typer.Option("-v", "--verbose", help="Grade again and show every hidden case.")
    ] = False,
    jobs: Annotated[
        int | None, typer.Option(metavar="N", min=1, max=60, help="Workers; by default one a core.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Grade unchanged hand-ins too.")] = False,
    json: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the class's results here.")] = None,
    isolation: Annotated[
        Isolation,
        typer.Option(help="required: a full sandbox. auto: the best that this system has. plain: none."),
    ] = "required",
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Grade on this Dask scheduler's workers.")
    ] = None,
    live: Annotated[
        bool, typer.Option("--live", help="Also run the lab's unscripted suites on your model.")
    ] = False,
    repeat: Annotated[
        int | None, typer.Option(metavar="N", min=1, max=100, help="With --live: run each case N times.")
    ] = None,
    budget: Annotated[
        int | None, typer.Option(metavar="CALLS", min=1, help="With --live: stop after so many model calls.")
    ] = None,
    url: Annotated[
        str | None, typer.Option(help="With --student and --port: grade the program that is running there.")
    ] = None,
    port: hosting.Port = None,
) -> None:
    """Grade what was handed in, and print each student's pass ratio per exercise."""
    if jobs and scheduler is not None:
        raise LabError(
            "--jobs is for this machine, and a cluster uses all its workers. Leave one of the two out."
        )
    if (repeat or budget) and not live:
        raise LabError("--repeat and --budget go with --live. Add it, or leave them out.")
    if (url is not None or port is not None) and None in (url, port, student):
        raise LabError("--url, --port and --student go together. Give all three.")
    if url is not None and (live or jobs or scheduler is not None):
        raise LabError("--live, --jobs and --scheduler are for hand-ins. Leave them out with --url.")
    course = Course.open(folder)
    warn_of_left_out(course, lab)
    options = Options(student, jobs or min(workers.cores(), 60), force, verbose, isolation, scheduler)
    if url is not None and port is not None:
        if student not in course.submitters() and as_id(student or "") != files.tidy(student):
            raise LabError(
                f'"{student}" cannot be a student\'s id, which names a folder. Use letters and digits.'
            )
        watcher = Watcher(warned=warn, graded=_show_twins if verbose else lambda record: None)
        summary = grade_program(course, lab, options, url, port, _introduced, watcher)
    elif live:
        summary = _with_live(course, lab, options, repeat, budget)
    else:
        summary = _watched(course, lab, options)
    if json:
        files.write(json, summary.model_dump_json(indent=2) + "\n")
    rows = [row for row in summary.students if options.includes(row.id)]
    # A program that was graded at its address, before the lab was edited.
    is_waiting = any(map(options.includes, summary.ungraded))
    if not rows:
        show_changes(lab, summary.changes)
        finish(not is_waiting)
        show(f"Nothing has been handed in. Use `grader collect`, or fill {course.submitted('STUDENT', lab)}.")
        return
    show_scores(summary, rows, course.manifest(lab), course.lang)
    show_changes(lab, summary.changes, summary.regraded)
    is_unfinished = live and not all(row.live.is_complete for row in rows if row.live)
    finish(all(row.status == "graded" for row in rows) and not (is_unfinished or is_waiting))


def _introduced(target: RemoteTarget) -> AbstractContextManager[None]:
    return introduced(target, target.environment.states.served())


def _with_live(
    course: Course, lab: str, options: Options, repeat: int | None, budget: int | None
) -> ClassSummary:
    from grader.batch.live_run import LiveRun, instructors_model
    from grader.cli.live import run_and_tell

    model = instructors_model(options, budget)
    offline = _watched(course, lab, options)
    run_and_tell(LiveRun(course, lab, model, repeat, options))
    summary = grade_class(course, lab, replace(options, force=False, reveal=False))
    changes = one_after_another(offline.changes, summary.changes)
    return summary.model_copy(update={"changes": changes, "regraded": offline.regraded})


def _watched(course: Course, lab: str, options: Options) -> ClassSummary:
    with progress_bar("Grading") as bar:
        task = bar.add_task(lab, total=None)

        def graded(record: Record) -> None:
            bar.advance(task)
            if options.reveal:
                _show_twins(record)

        return grade_class(
            course, lab, options, Watcher(lambda count: bar.update(task, total=count), warn, graded)
        )


def _show_twins(record: Record) -> None:
    for exercise in record.marks.exercises:
        show(f"== {record.student} · {exercise.id} · hidden cases: not for the student ==")
        for twin in exercise.twins:
            show(result_text(twin, verbose=True))
            made = [
                f"{call.name} {call.status or '-'} {files.to_json(call.request)}"
                for call in twin.trace or []
                if call.parent is None
            ]
            if made:
                show(textwrap.indent("\n".join(["calls:", *made]), "    "))
        show(verdict(exercise.passed, exercise.total, record.marks.lang))
