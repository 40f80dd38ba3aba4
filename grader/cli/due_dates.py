"""`grader due`, `grader penalty`, `grader extend` and `grader received`."""

from datetime import timedelta
from typing import Annotated

import typer

from grader.cli.options import CourseFolder, LabName
from grader.cli.tables import show_changes
from grader.course.folder import Course, typed
from grader.course.students import load_students
from grader.gradebook.clocks import clock_text, days_after
from grader.gradebook.deadlines import MAX_DAYS, Policy, load_deadlines
from grader.gradebook.typed import read_amount, read_minutes, read_zone
from grader.pages.adjustments import delay_text
from labkit.base.errors import LabError
from labkit.cli.console import show, warn

Student = Annotated[str, typer.Argument(metavar="STUDENT", help="An id, an e-mail address or a name.")]


def due(
    folder: CourseFolder,
    lab: LabName,
    when: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[WHEN]", help='Such as "2027-03-02 23:59+09:00", or none. Left out, it is shown.'
        ),
    ] = None,
    timezone: Annotated[
        str | None, typer.Option(metavar="ZONE", help="The class's zone, such as Asia/Seoul. Remembered.")
    ] = None,
) -> None:
    """Set a lab's due date, or show it with its penalty and extensions."""
    course, text = Course.open(folder), " ".join(when or [])
    course.require(lab)
    if timezone is not None and not when:
        raise LabError("--timezone goes with a due date. Give one, or leave --timezone out.")
    zone = None if timezone is None else read_zone(timezone)
    from grader.gradebook.penalties import Plugin
    from grader.lms import due_dates

    if when:
        due_dates.set_due_date(course, lab, None if text.lower() == "none" else text, zone)
    deadlines, moment = load_deadlines(course), due_dates.due_date(course, lab)
    if moment:
        here, utc = clock_text(moment, deadlines.zone(lab)), f"{moment:%Y-%m-%d %H:%M} UTC"
        show(f"{lab} is due {here}{'' if here.endswith('UTC') else f' ({utc})'}.")
    else:
        show(f"{lab} has no due date.")
    if policy := deadlines.policy_of(lab):
        show(f"Late work loses {_policy_text(policy)}.")
    elif Plugin(course).is_set:
        show(f"The late penalty is that of {course.config_file.name}.")
    else:
        show(f"Late work loses nothing. To change that: grader penalty {typed(folder)} --per-day 10%")
    for student, days in sorted(deadlines.of(lab).extensions.items()):
        if days:
            show(f"{student} has {days:g} more day(s).")
    if when:
        show_changes(lab, due_dates.changed_scores(course, lab))


def penalty(
    folder: CourseFolder,
    per_day: Annotated[
        str | None,
        typer.Option(
            metavar="AMOUNT", help="For each day begun: points, or a share of the lab's, as in 10%."
        ),
    ] = None,
    grace: Annotated[
        str | None,
        typer.Option(metavar="TIME", help="How long after the due date the days begin, as in 15m."),
    ] = None,
    cap: Annotated[
        str | None, typer.Option(metavar="AMOUNT", help="The most that lateness costs, as in 50%; or none.")
    ] = None,
    lab: Annotated[str | None, typer.Option("--lab", metavar="LAB", help="For this lab alone.")] = None,
    off: Annotated[bool, typer.Option("--off", help="Take the penalty away.")] = False,
) -> None:
    """Set what late work loses for each day, or show it. What you leave out stays as it was."""
    course = Course.open(folder)
    labs = course.labs() if lab is None else [course.require(lab)]
    given: dict[str, object] = {}
    if per_day is not None:
        given["per_day"] = read_amount(per_day, "--per-day")
    if grace is not None:
        given["grace_minutes"] = read_minutes(grace, "--grace")
    if cap is not None:
        given["cap"] = None if cap.lower() == "none" else read_amount(cap, "--cap")
    if off and given:
        raise LabError("--off takes the whole penalty away. Leave it out, or leave the other options out.")
    deadlines = load_deadlines(course)
    before = deadlines.policy_of(lab) if lab else deadlines.policy
    if given and not before and per_day is None:
        raise LabError("There is no penalty to change yet. Add --per-day, as in --per-day 10%.")
    from grader.lms import due_dates

    if given or off:
        fields = (before.model_dump() if before else {}) | given
        due_dates.set_policy(course, lab, None if off else Policy.model_validate(fields))
    deadlines = load_deadlines(course)
    if not lab:
        show(f"Late work loses {_policy_text(deadlines.policy)}.")
    for name in labs:
        if lab or deadlines.of(name).policy:
            show(f"In {name}, late work loses {_policy_text(deadlines.policy_of(name))}.")
    for name in labs if given or off else ():
        show_changes(name, due_dates.changed_scores(course, name))


def extend(
    folder: CourseFolder,
    lab: LabName,
    student: Student,
    days: Annotated[
        float, typer.Option(metavar="N", help="Counted from the lab's due date. 0 takes an extension back.")
    ],
) -> None:
    """Give a student more time, before or after they hand in."""
    course = Course.open(folder)
    course.require(lab)
    if not 0 <= days <= MAX_DAYS:
        raise LabError(f"--days {days:g} is not between 0 and {MAX_DAYS}. Give the days after the due date.")
    from grader.lms import due_dates

    earlier = load_deadlines(course)
    person, is_known = due_dates.extend(course, lab, student, days)
    was = earlier.extension(lab, person.id, load_students(course))
    line = f"{person.label} has {f'{days:g} more day(s)' if days else 'no extension'} for {lab}"
    line += f", in place of {was:g}" if days and was and was != days else ""
    if moment := due_dates.due_date(course, lab):
        zone = earlier.zone(lab)
        show(f"{line}: it is due {clock_text(days_after(moment, days, zone), zone)}.")
    else:
        show(f"{line}. The lab has no due date yet: grader due {typed(folder)} {lab} WHEN")
    if days and not is_known:
        warn(
            f'The course has no roster, and nobody has handed in as "{person.id}" yet. The extension counts once '
            "somebody does, and `grader status` lists it until then."
        )
    show_changes(lab, due_dates.changed_scores(course, lab))


def received(
    folder: CourseFolder,
    lab: LabName,
    student: Student,
    when: Annotated[list[str], typer.Argument(metavar="WHEN", help='Such as "2027-03-04 09:30".')],
) -> None:
    """Say when a student handed in, where the download does not."""
    course = Course.open(folder)
    from grader.lms.due_dates import set_hand_in_time

    person, moment = set_hand_in_time(course, course.require(lab), student, " ".join(when))
    show(f"{person.label} handed {lab} in on {clock_text(moment, load_deadlines(course).zone(lab))}.")
    show(f"Next: grader grade {typed(folder)} {lab}")


def _policy_text(policy: Policy | None) -> str:
    def amount(text: str) -> str:
        return f"{text} of the lab's points" if text.endswith("%") else f"{text} point(s)"

    if not policy:
        return "nothing"
    grace = delay_text(timedelta(minutes=policy.grace_minutes), "en")
    parts = [f"{amount(policy.per_day)} for each day begun", grace and f"after {grace} of grace"]
    return ", ".join(filter(None, [*parts, policy.cap and f"and at most {amount(policy.cap)}"]))
