"""What is said beside a score about lateness, extensions and overrides."""

from datetime import timedelta
from typing import TYPE_CHECKING

from grader.batch.totals import Total
from grader.schema.summary import Lateness, Override, StudentSummary
from labkit.base import i18n
from labkit.base.i18n import Lang
from labkit.display.labels import points

if TYPE_CHECKING:
    from grader.gradebook.penalties import Penalties


def delay_text(delay: timedelta, lang: Lang) -> str:
    minutes, seconds = divmod(delay.seconds, 60)
    hours, minutes = divmod(minutes, 60)
    counts = {"days": delay.days, "hours": hours, "minutes": minutes, "seconds": seconds}
    return " ".join(
        i18n.text(f"feedback.{unit}", lang, count=count) for unit, count in counts.items() if count
    )


def late_text(late: Lateness, lang: Lang) -> str:
    if late.is_provisional:
        return i18n.text("feedback.late_unknown", lang, penalty=points(late.penalty))
    if late.delay and late.days == 0:
        return i18n.text("feedback.late_in_grace", lang, time=delay_text(late.delay, lang))
    if not late.delay:
        return i18n.text("feedback.marked_late", lang, penalty=points(late.penalty))
    return i18n.text("feedback.late", lang, time=delay_text(late.delay, lang), penalty=points(late.penalty))


def override_text(override: Override, lang: Lang) -> str:
    said = []
    if override.score is not None:
        before = points(override.auto_score or 0)
        said.append(i18n.text("feedback.override", lang, score=points(override.score), before=before))
    if override.extra_credit:
        said.append(i18n.text("feedback.extra_credit", lang, points=points(override.extra_credit)))
    return ", ".join(said)


def timing_texts(row: StudentSummary, lang: Lang) -> list[str]:
    days = row.extension_days
    extension = [i18n.text("feedback.extension", lang, days=points(days))] if days else []
    return [*extension, *([late_text(row.late, lang)] if row.late else [])]


def adjustment_texts(row: StudentSummary, lang: Lang) -> list[str]:
    return [*(f"{one.part}: {override_text(one, lang)}." for one in row.overrides), *timing_texts(row, lang)]


def pending_text(total: Total, lang: Lang, penalties: "Penalties") -> str | None:
    """What marking can still add. The penalty is worked out on the whole score, so it may take that too."""
    if total.score is None or not total.is_pending:
        return None
    if late := total.summary.late:
        most = sum(part.max_score if part.score is None else part.score for part in total.parts.values())
        if live := total.summary.live:
            most += live.max_score if live.score is None else live.score
        penalty = penalties.of(total.summary.id, most, late)
        if round(most - penalty - total.score, 2) <= 0:
            return i18n.text("feedback.pending_in_vain", lang)
        if penalty != late.penalty:
            return i18n.text("feedback.pending_late", lang, best=points(most - penalty))
    return i18n.text("feedback.pending", lang)
