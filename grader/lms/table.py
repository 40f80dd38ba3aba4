"""The class's grades as a table of our own: a row for each student and lab, or a row for each student."""

import csv
import io
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path

from grader.batch.totals import Total
from grader.lms.people import People, Person
from grader.schema.summary import LiveSummary, StudentSummary
from labkit.display.labels import points

Value = str | float | None

COLUMNS = (
    *("student", "name", "email", "lab", "status", "score", "max_score", "auto_score", "max_auto_score"),
    *("passed", "total", "pass_ratio", "late", "late_penalty", "unmarked"),
)
IF_ANY = ("overrides", "extension_days")


def grade_table(labs: Mapping[str, list[Total]], people: People) -> list[list[Value]]:
    """What has no score is left empty, never 0. Ratios are decimals: a spreadsheet reads 5/8 as a date."""
    rows = [_row(lab, total, people) for lab, totals in labs.items() for total in totals]
    exercises = dict.fromkeys(
        name for row in rows for name in row if name not in (*COLUMNS, "notes", *IF_ANY)
    )
    used = [name for name in IF_ANY if any(row.get(name) for row in rows)]
    columns = [*COLUMNS, *sorted(exercises, key=lambda name: "/" in name), "notes", *used]
    return [[*columns], *([row.get(column) for column in columns] for row in rows)]


def _row(lab: str, total: Total, people: People) -> dict[str, Value]:
    row = total.summary
    person = people.by_id(row.id) or Person(row.id)
    values: dict[str, Value] = {
        "student": person.id,
        "name": person.name,
        "email": person.email,
        "lab": lab,
        "status": row.status,
        "max_score": total.max_score,
        "max_auto_score": row.max_score,
        "notes": " | ".join(" ".join(note.split()) for note in row.notes)[:2000],
    }
    if total.score is None or row.score is None:
        return values
    return values | {
        "score": _rounded(total.known_score),
        "auto_score": round(row.score, 2),
        "passed": row.passed,
        "total": row.total,
        "pass_ratio": round(row.passed / row.total, 4),
        "late": "yes" if row.late else "",
        "late_penalty": round(row.late.penalty, 2) if row.late and not total.awaits_time else None,
        "overrides": "; ".join(_overrides(row)),
        "extension_days": _rounded(row.extension_days),
        "unmarked": " ".join(name for name, part in total.parts.items() if part.score is None),
        **(_live(row.live) if row.live else {}),
        **{f"{lab}/{name}": round(ratio.passed / ratio.total, 4) for name, ratio in row.exercises.items()},
    }


def totals_table(
    labs: list[str], graded: Mapping[str, list[Total]], ungraded: Mapping[str, list[str]], people: People
) -> list[list[Value]]:
    """The total is the sum of a row's scores. It is left empty while one of them is not known."""
    by_student: dict[Person, dict[str, Total | None]] = defaultdict(dict)
    for lab in labs:
        waiting = [(student, None) for student in ungraded.get(lab, [])]
        for student, total in (*waiting, *((one.summary.id, one) for one in graded.get(lab, []))):
            own = by_student[people.by_id(student) or Person(student)]
            if lab not in own or (total and total.summary.status != "missing"):
                own[lab] = total
    most = sum(totals[0].max_score for totals in graded.values() if totals)
    rows: list[list[Value]] = [["student", "name", "email", *labs, "total", "max_total", "notes"]]
    for person, own in sorted(by_student.items(), key=lambda item: item[0].id):
        scores = {lab: _rounded(total.known_score) for lab, total in own.items() if total}
        known = [score for score in scores.values() if score is not None]
        is_open = any(not one or one.known_score != one.score for one in own.values())
        notes = " | ".join(f"{lab}: {note}" for lab, total in own.items() for note in _notes(total))
        whole = round(sum(known), 2) if known and not is_open else None
        rows.append([person.id, person.name, person.email, *map(scores.get, labs), whole, most, notes])
    return rows


def _notes(total: Total | None) -> Iterator[str]:
    if total is None or total.score is None:
        yield total.summary.status if total else "not graded yet"
        return
    row = total.summary
    yield from (f"{name} is unmarked" for name, part in total.parts.items() if part.score is None)
    yield from _overrides(row)
    if total.awaits_live:
        yield "no live points yet"
    if row.extension_days:
        yield f"extended by {points(row.extension_days)} day(s)"
    if row.late:
        yield (
            "late by a time that is not known"
            if total.awaits_time
            else f"late penalty {points(row.late.penalty)}"
        )


def _overrides(row: StudentSummary) -> Iterator[str]:
    for one in row.overrides:
        if one.score is not None:
            yield f"{one.part} overridden to {points(one.score)}, from {points(one.auto_score or 0)}"
        if one.extra_credit:
            yield f"{one.part} has {points(one.extra_credit)} of extra credit"


def _rounded(value: float | None) -> float | None:
    return None if value is None else round(value, 2)


def _live(live: LiveSummary) -> dict[str, Value]:
    figures = {"live_pass_ratio": live.pass_ratio, "live_pass_k": live.pass_k, "live_score": live.score}
    rounded = {name: None if value is None else round(value, 4) for name, value in figures.items()}
    return {"live_model": live.model, "live_k": live.repeat, **rounded, "max_live_score": live.max_score}


def table_file(rows: list[list[Value]], path: Path) -> bytes:
    return _xlsx(rows) if path.suffix.lower() == ".xlsx" else _csv(rows)


def _csv(rows: list[list[Value]]) -> bytes:
    def shown(value: Value) -> str:
        if not isinstance(value, str):
            return "" if value is None else f"{value:g}"
        # A spreadsheet would run it as a formula.
        return (
            f"'{value}"
            if value.lstrip().startswith(("=", "+", "-", "@")) or value[:1] in ("\t", "\r")
            else value
        )

    text = io.StringIO()
    csv.writer(text).writerows([shown(value) for value in row] for row in rows)
    return text.getvalue().encode("utf-8-sig", "replace")  # without the mark, Excel garbles Hangul


def _xlsx(rows: list[list[Value]]) -> bytes:
    import openpyxl
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    book = openpyxl.Workbook()
    sheet = book.worksheets[0]
    for row, values in enumerate(rows, 1):
        for column, value in enumerate(values, 1):
            if isinstance(value, str):
                sheet.cell(row, column, ILLEGAL_CHARACTERS_RE.sub("", value)).data_type = "s"
            else:
                sheet.cell(row, column, value)
    sheet.freeze_panes = "B2"
    saved = io.BytesIO()
    book.save(saved)
    return saved.getvalue()
