"""What is left of a file's or a folder's name once the lab, dates and words such as "final" are taken out."""

import re

from grader.batch.choice import DRAFT

_EXTENSION = re.compile(r"\.ipynb.*$|\.[A-Za-z][A-Za-z0-9]{1,3}$", re.IGNORECASE)
_COPY = re.compile(
    rf" ?\(\d+\)|^Copy of |[-_ ]+(?:copy ?\d*|final|최종본?|수정본?|사본|복사본|v\d+|{DRAFT.pattern})(?![^\W_])",
    re.IGNORECASE,
)
# Eight digits alone are left: they are as often a student's number.
_DATE = re.compile(
    r"(?<!\d)(?:20\d\d[-_.](?:0?\d|1[0-2])[-_.][0-3]?\d(?:[-_ T]\d\d[-_.]?\d\d(?:[-_.]?\d\d)?)?"
    r"|20\d\d[01]\d[0-3]\d[-_T]\d{6})(?!\d)"
)
SECTION = re.compile(r"(?:section|class)(?:[-_ ]\w{1,3}|\d*)|\w{1,2}분?반", re.IGNORECASE)
# Folders that a student's zip or the instructor's sorting brings along, and names that anybody's file may have.
_NOBODY = re.compile(
    r"my[-_ ]?work|hand[-_ ]?ins?|orchestration-labs.*|submitted|submissions?|notebooks?|en|ko|labs?|downloads?"
    r"|(?:untitled|final|copy|homework|hw|assignment|solution|answers?|v)[-_ ]?\d*|과제\d*|제출|최종본?|late"
    rf"|{SECTION.pattern}|{DRAFT.pattern}",
    re.IGNORECASE,
)


def name_in(part: str, lab: str, *, is_file: bool = False) -> str:
    """The empty string where it names nobody."""
    name = _COPY.sub("", _EXTENSION.sub("", part)) if is_file or part.lower().endswith(".zip") else part
    name = re.sub(
        rf"(?<![A-Za-z])(?:{re.escape(lab)}|(?:lab|실습)[ _-]?\d\d?)(?!\d)(?:-\d$)?",
        "",
        _DATE.sub("", name),
        flags=re.IGNORECASE,
    ).strip(" _-.")
    return "" if _NOBODY.fullmatch(name) else name
