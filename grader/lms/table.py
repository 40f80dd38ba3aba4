"""The class's grades as a table of our own: a row for each student and lab."""

import csv
import io
from collections.abc import Mapping
from pathlib import Path

from grader.batch.totals import Total
from grader.lms.people import People, Person
from grader.schema.summary import LiveStanding

Value = str | float | None

COLUMNS = (
    *("student", "name", "email", "lab", "status", "score", "max_score", "auto_score", "max_auto_score"),
    *("passed", "total", "pass_ratio", "late", "late_penalty", "unmarked"),
)


def grade_table(labs: Mapping[str, list[Total]], people: People) -> list[list[Value]]:
    """What has no score is left empty, never 0. Ratios are decimals: a spreadsheet reads 5/8 as a date."""
    rows = [_row(lab, total, people) for lab, totals in labs.items() for total in totals]
    exercises = dict.fromkeys(name for row in rows for name in row if name not in (*COLUMNS, "notes"))
    columns = [*COLUMNS, *sorted(exercises, key=lambda name: "/" in name), "notes"]
    return [[*columns], *([row.get(column) for column in columns] for row in rows)]


def _row(lab: str, total: Total, people: People) -> dict[str, Value]:
    row = total.standing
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
        # With a mark that waits for another look, the total is not known to be even this much.
        "score": None if total.outdated or total.awaits_live else round(total.score, 2),
        "auto_score": round(row.score, 2),
        "passed": row.passed,
        "total": row.total,
        "pass_ratio": round(row.passed / row.total, 4),
        "late": "yes" if row.late else "",
        "late_penalty": round(row.late.penalty, 2) if row.late else None,
        "unmarked": " ".join(name for name, part in total.parts.items() if part.score is None),
        **(_live(row.live) if row.live else {}),
        **{f"{lab}/{name}": round(ratio.passed / ratio.total, 4) for name, ratio in row.exercises.items()},
    }


def _live(live: LiveStanding) -> dict[str, Value]:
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
