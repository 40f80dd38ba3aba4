"""Whether a student's score changed, and why."""

from collections.abc import Iterator

from grader.gradebook.records import Record
from grader.schema.summary import Change, Entry
from labkit.display.labels import points


def change_between(
    student: str, before: Entry | None, after: Entry | None, old: Record | None, new: Record | None
) -> Change | None:
    """`old` and `new` are one record where nothing was graded. A first score is no change."""
    if before and after:
        details = [*_exercises(old, new, after), *_adjustments(before, after)]
        if not details and round(before.score - after.score, 2) == 0:
            return None
    elif before or (after and old and old is not new):
        details = ["it is unreadable"] if new and not after else []
    else:
        return None
    return Change(
        student=student,
        before=before.score if before else None,
        after=after.score if after else None,
        reasons=[*([] if old is new else _causes(old, new)), *details],
    )


def one_after_another(first: list[Change], second: list[Change]) -> list[Change]:
    """The changes of two runs, as one for each student."""
    joined = {change.student: change for change in first}
    for change in second:
        if earlier := joined.get(change.student):
            change = earlier.model_copy(
                update={"after": change.after, "reasons": earlier.reasons + change.reasons}
            )
        joined[change.student] = change
    return [joined[student] for student in sorted(joined)]


def _causes(old: Record | None, new: Record | None) -> list[str]:
    if not new:
        return ["the hand-in is gone"]
    if not old:
        return ["the earlier score was not this grader's, or its record was lost"]
    is_retimed = (old.timestamp, old.marked_late) != (new.timestamp, new.marked_late)
    is_other_lab = old.lab_digest not in (None, new.lab_digest)
    causes = []
    if old.url != new.url or (new.url and old.marks.exercises != new.marks.exercises):
        causes.append(f"the program at {new.url} was graded" if new.url else "the hand-in was graded instead")
    elif old.hand_in != new.hand_in:
        is_same_work = is_retimed and old.marks.work == new.marks.work
        causes.append("the hand-in's time changed" if is_same_work else "the hand-in changed")
    if is_other_lab:
        causes.append("the lab was edited")
    elif old.exam != new.exam:
        causes.append("the kit was updated" if old.lab_digest else "the lab or the kit changed")
    if not causes and old.marks.was_held_up:
        causes.append("the machine held the earlier run up")
    if not causes and old.marks.score != new.marks.score:
        causes.append("the same code gave other results on this run")
    return causes


def _exercises(old: Record | None, new: Record | None, after: Entry) -> Iterator[str]:
    earlier = {one.id: one for one in old.marks.exercises} if old else {}
    overridden = {one.part for one in after.overrides if one.score is not None}
    for now in new.marks.exercises if new else []:
        if (was := earlier.get(now.id)) and round(was.score - now.score, 2):
            if (was.passed, was.total) != (now.passed, now.total):
                stands = ", but your override stands" if now.id in overridden else ""
                yield f"{now.id} passes {now.passed}/{now.total}, was {was.passed}/{was.total}{stands}"
            if was.points != now.points:
                yield f"{now.id} is worth {points(now.points)}, was {points(was.points)}"


def _adjustments(before: Entry, after: Entry) -> Iterator[str]:
    for part in after.outdated:
        if part not in before.outdated:
            yield f"your mark on {part} waits for another look"
    if round(before.live - after.live, 2):
        yield f"live points {points(after.live)}, was {points(before.live)}"
    if round(before.penalty - after.penalty, 2):
        yield f"late penalty {points(after.penalty)}, was {points(before.penalty)} ({_timing(after)})"


def _timing(entry: Entry) -> str:
    late = entry.late
    state = "on time" if not late else "late" if late.days is None else f"{late.days} day(s) late"
    if late and late.days == 0:
        state = "within the grace period"
    return f"{state}, with {points(entry.extension_days)} more day(s)" if entry.extension_days else state
