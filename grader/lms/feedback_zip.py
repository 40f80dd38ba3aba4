"""The zip that returns a class's feedback in one upload: Canvas's Re-Upload Submissions, or Moodle's feedback files."""

import io
import json
import re
import zipfile
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from grader.course.folder import Course, typed
from grader.lms.ledger import Ledger, Receipt, load_ledger
from grader.lms.names import as_id
from grader.lms.owners import canvas_claim
from labkit.base import files, i18n
from labkit.base.errors import LabError
from labkit.base.i18n import Lang
from labkit.programs.project import looks_like_a_notebook

Platform = Literal["canvas", "moodle"]


@dataclass
class Packed:
    path: Path
    students: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)  # the platform has no hand-in that is surely theirs


def write_feedback_zip(course: Course, lab: str, platform: Platform, pages: Mapping[str, Path]) -> Packed:
    """Each of `pages`, by student, goes to the account that handed the work in."""
    ledger, done = (
        load_ledger(course, lab),
        Packed(course.root / "exports" / f"{lab}-feedback-{platform}.zip"),
    )
    uploads, content = _uploads(ledger, platform), io.BytesIO()
    stem = f"feedback-{lab.replace('_', '-')}"
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for student, page in pages.items():
            receipt, entry = uploads.get(student), None
            if receipt and platform == "moodle":
                entry = f"{_moodle_folder(receipt)}/{stem}.html", page.read_bytes()
            elif receipt:
                entry = _canvas_entry(course, lab, receipt, stem, page.read_bytes())
            if entry:
                archive.writestr(*entry)
            (done.students if entry else done.left_out).append(student)
    if not done.students:
        others = {receipt.platform for _, receipt in ledger.accounts()} - {platform}
        fix = f"Run `grader collect {typed(course.given)} {lab} DOWNLOAD` on its download, or leave --to out."
        raise LabError(
            f"No graded hand-in of {lab} is a file from {platform.title()}, which takes feedback only under the "
            f"numbers in its own download. {f'Use --to {min(others)}.' if others else fix}"
        )
    files.write(done.path, content.getvalue())
    return done


def _uploads(ledger: Ledger, platform: Platform) -> dict[str, Receipt]:
    """Each student's newest upload, whether or not it counts: Canvas takes feedback on the current attempt alone."""
    own = {student: one for student, one in ledger.accounts() if one.platform == platform}
    claims = Counter(one.account for one in own.values())
    return {
        student: max(
            (it for it in ledger.all_of(student) if it.account == one.account), key=lambda it: it.upload
        )
        for student, one in own.items()
        if claims[one.account] == 1 or ledger.receipts.get(student) is one
    }


def _moodle_folder(receipt: Receipt) -> str:
    """Moodle splits it at underscores, and reads the second part. Before 4.1 it needs the last underscore."""
    name = as_id(receipt.account_name)[:50].replace("_", " ").strip() or "Participant"
    return f"{name}_{receipt.account.removeprefix('moodle:')}_assignsubmission_file_"


def _canvas_entry(
    course: Course, lab: str, receipt: Receipt, stem: str, page: bytes
) -> tuple[str, bytes] | None:
    """Canvas gives the file the name of the student's own upload, so it must open as that kind of file."""
    claims = ((part, canvas_claim(part, lab)) for part in receipt.name.split("/"))
    uploaded, claim = next(((part, one) for part, one in claims if one), ("", None))
    if not claim or not claim.owner or not claim.upload:  # typed in, or a link
        return None
    if claim.owner.id.startswith("anon-"):
        who = claim.owner.id.replace("-", "_")
    else:
        # Canvas takes the first two numbers between underscores for the user and the upload.
        name = re.sub(r"[\W_]", "", claim.owner.name)[:50].lower()
        who = f"{name if name.strip('0123456789') and name != 'anon' else f'student{name}'}_{claim.owner.id}"
    start = f"{who}_{claim.upload}_{stem}"
    if looks_like_a_notebook(uploaded):
        return f"{start}.ipynb", _notebook(page.decode("utf-8"), course.lang)
    if uploaded.lower().endswith(".zip"):
        content = io.BytesIO()
        with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(f"{stem}.html", page)
        return f"{start}.zip", content.getvalue()
    return f"{start}.html", f"<!-- {i18n.text('feedback.rename', course.lang)} -->\n".encode() + page


def _notebook(page: str, lang: Lang) -> bytes:
    """One cell, whose output is the page. Its head is left out, since its styles would restyle JupyterLab."""
    body = page[page.index("<main") : page.rindex("</body>")]
    output = {"output_type": "display_data", "metadata": {}, "data": {"text/html": body}}
    cell: dict[str, object] = {
        "cell_type": "code",
        "id": "feedback",
        "metadata": {},
        "source": f"# {i18n.text('feedback.below', lang)}",
        "execution_count": None,
    }
    # Or JupyterLab asks which kernel to start.
    about = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
    notebook = {
        "nbformat": 4,
        "nbformat_minor": 5,
        "metadata": about,
        "cells": [cell | {"outputs": [output]}],
    }
    return json.dumps(notebook, ensure_ascii=False, indent=1).encode("utf-8")
