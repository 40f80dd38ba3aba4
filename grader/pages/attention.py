"""Why a student may need the instructor's attention."""

from collections.abc import Iterator
from enum import StrEnum, auto

from grader.batch.totals import Total
from grader.pages.adjustments import delay_text
from grader.schema.marks import Marks
from labkit.base import i18n
from labkit.base.i18n import Lang
from labkit.display.json_lines import clip
from labkit.display.labels import points

LOW = 0.5  # "half", in report.low_advice


class Concern(StrEnum):
    """The most pressing first. Each has a heading and advice in messages/report.toml."""

    UNREADABLE = auto()
    MISSING = auto()
    UNGRADED = auto()
    NOT_RUN = auto()
    HANGS = auto()
    TWIN_ONLY = auto()
    LOW = auto()
    LATE = auto()
    WAITING = auto()


def concerns(total: Total, marks: Marks, lang: Lang) -> Iterator[tuple[Concern, str]]:
    """Each concern about one student, with its details."""
    row = total.summary
    if row.score is None:
        concern = Concern.UNREADABLE if row.status == "unreadable" else Concern.MISSING
        yield concern, clip(" ".join(row.notes), 400)
        return
    if stopped := [f"{one.id}: {one.cause.kind}" for one in marks.exercises if one.cause]:
        yield Concern.NOT_RUN, clip(", ".join(stopped), 400)
    hung = [one.id for one in marks.exercises if any(result.timed_out for result in one.visible)]
    hung += [i18n.text("report.a_cell", lang)] if marks.has_hung_cell else []
    if hung:
        yield Concern.HANGS, i18n.text("report.hung_in", lang, places=", ".join(hung))
    fitted = [
        i18n.text("report.count_in", lang, count=count, exercise=one.id)
        for one in marks.exercises
        if (count := sum(result.passed for result in one.visible))
    ]
    if fitted:
        yield Concern.TWIN_ONLY, ", ".join(fitted)
    if row.score < LOW * row.max_score:
        untouched = "" if marks.work.answers or row.score else f", {i18n.text('report.no_attempt', lang)}"
        yield Concern.LOW, f"{points(row.score)}/{points(row.max_score)}{untouched}"
    if late := row.late:
        delay = i18n.text("report.late_by", lang, time=delay_text(late.delay, lang)) if late.delay else None
        penalty = (
            f", {i18n.text('report.penalty', lang, points=points(late.penalty))}" if late.penalty else ""
        )
        yield Concern.LATE, (delay or i18n.text("report.marked_late", lang)) + penalty
    if total.is_pending:
        yield Concern.WAITING, ""
