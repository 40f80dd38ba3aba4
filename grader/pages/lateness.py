"""What a page says about a late hand-in."""

from datetime import timedelta

from grader.classroom.totals import Total
from labkit.editions import Lang, say
from labkit.views.labels import points


def delay_text(delay: timedelta, lang: Lang) -> str:
    minutes, seconds = divmod(delay.seconds, 60)
    hours, minutes = divmod(minutes, 60)
    counts = {"days": delay.days, "hours": hours, "minutes": minutes, "seconds": seconds}
    return " ".join(say(f"feedback.{unit}", lang, count=count) for unit, count in counts.items() if count)


def late_text(total: Total, lang: Lang) -> str | None:
    if not (late := total.standing.late):
        return None
    if not late.delay:
        return say("feedback.marked_late", lang, penalty=points(late.penalty))
    return say("feedback.late", lang, time=delay_text(late.delay, lang), penalty=points(late.penalty))
