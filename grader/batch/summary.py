"""A class as it now stands: what was found and graded, with the gradebook's roster, marks and penalties."""

from collections.abc import Mapping

from grader.batch.by_url import outdated_notice
from grader.batch.find import Finder, Found
from grader.course.folder import Course, typed
from grader.course.students import load_students
from grader.gradebook.store import Store, open_store
from grader.schema.summary import ClassSummary
from labkit.base import files
from labkit.base.errors import LabError

_WEAKEST_FIRST = ("process", "user", "namespaces")


def current_summary(course: Course, lab: str, *, allow_edited: bool = False) -> ClassSummary:
    """The class as last graded, with its penalties worked out anew. Grades nothing.

    With `allow_edited`, a score from before the lab was edited is listed as ungraded, not refused.
    """
    with course.locked(), open_store(course, course.require(lab)) as store:
        finder = Finder(course, lab)
        found = finder.everybody()
        edited = [] if allow_edited else [one for one in found.values() if one.state == "lab_edited"]
        if edited and all(one.url for one in edited):
            raise LabError("\n".join(outdated_notice(finder, one) for one in edited))
        if edited:
            raise LabError(
                f"{lab} has changed since it was graded, so its scores may no longer be true. "
                f"Run `grader grade {typed(course.given)} {lab}` first."
            )
        return summarise(finder, found, store)


def summarise(finder: Finder, found: Mapping[str, Found], store: Store) -> ClassSummary:
    for one in found.values():
        if one.state == "withdrawn":
            store.withdraw(one.student)
    current = (one for one in found.values() if one.row and one.row.status != "missing")
    gradebook = store.sync({one.student: one.live_score for one in current})
    # macOS may have saved a student's folder with its Hangul decomposed.
    present = set(map(files.nfc, found))
    absent = [finder.missing(student) for student in gradebook.roster if files.nfc(student) not in present]
    excused = _not_expected(finder.course, finder.lab)
    rows = [
        one.row.with_entry(gradebook.entries.get(one.student))
        for one in sorted([*found.values(), *absent], key=lambda one: one.student)
        if one.row and (one.row.status != "missing" or one.student not in excused)
    ]
    used = {row.isolation for row in rows}
    return ClassSummary(
        lab=finder.lab,
        isolation=next((name for name in _WEAKEST_FIRST if name in used), "none"),
        students=rows,
        ungraded=[one.student for one in found.values() if not one.row],
        changes=sorted(store.changes, key=lambda change: change.student),
        regraded=store.regraded,
    )


def _not_expected(course: Course, lab: str) -> set[str]:
    """Teams, and the members for whom one handed in."""
    teams = load_students(course).teams
    members = (member for team in teams.get(lab, {}).values() for member in team)
    return {*members, *(team for of_lab in teams.values() for team in of_lab)}
