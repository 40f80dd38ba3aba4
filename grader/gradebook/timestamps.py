"""A hand-in's timestamp.txt. Times are kept as nbgrader keeps them: in UTC, without a zone."""

import re
from datetime import UTC, datetime, tzinfo
from pathlib import Path
from zoneinfo import ZoneInfo, available_timezones

from dateutil import parser

from labkit.base import files
from labkit.base.errors import error

TIMESTAMP_FILE = "timestamp.txt"

_ZONE = re.compile(r"(?<![\w/])(?:[A-Za-z]+/[A-Za-z][\w/+-]*|(?![AP]M|SAT|OCT)[A-Z]{1,4}T|MSK|WIB)(?![\w+-])")
_OFFSET_NAME = re.compile(r"(?:UTC|GMT)(?=[+-]\d)")  # dateutil would turn GMT+9 into -09:00
_KOREAN = (
    (r"\w요일,?|\([월화수목금토일]\)", " "),
    (r"(\d{4})(?:년\s*|\. )(\d+)(?:월\s*|\. )(\d+)[일.]?", r"\1-\2-\3"),
    (r"(\d+) (\d+)월 (\d{4})", r"\3-\2-\1"),
    (r"(\d+)시\s*(\d+)분", r"\1:\2"),
    (r"(\d+)시", r"\1:00"),
    (r"오전\s*([\d:]+)", r"\1 AM"),
    (r"오후\s*([\d:]+)", r"\1 PM"),
)


def write_timestamp(folder: Path, moment: datetime) -> None:
    """In UTC, the one zone that nbgrader reads rightly however it is spelt."""
    files.write(folder / TIMESTAMP_FILE, f"{moment} UTC")


def read_timestamp(folder: Path) -> datetime | None:
    path = folder / TIMESTAMP_FILE
    text = files.read_text(path).strip() if path.is_file() else ""
    try:
        return parse_time(text) if text else None
    except (ValueError, OverflowError):
        raise error("repairs.bad_timestamp", path=path, text=text[:40]) from None


def in_utc(moment: datetime, zone: tzinfo | None) -> datetime:
    """A time on a clock in `zone`; with None, on this machine's."""
    return (moment.replace(tzinfo=zone) if zone else moment).astimezone(UTC).replace(tzinfo=None)


def parse_time(text: str) -> datetime:
    """Raises ValueError for a time that can be read in two ways, such as 02/03/2027 or 09:00 CST."""
    zone = _ZONE.search(text)
    moment = parse_clock(without_zone_name(text))
    # An offset is applied here, since nbgrader takes +0900 for 900 seconds.
    if moment.tzinfo:
        return in_utc(moment, moment.tzinfo)
    if not zone:
        return moment
    if zone[0] in available_timezones():
        from nbgrader.utils import parse_utc

        read: datetime = parse_utc(f"{moment} {zone[0]}")
        return read
    # nbgrader takes an abbreviation that names no zone, such as KST, for UTC.
    meant = {
        in_utc(moment, one) for one in map(ZoneInfo, available_timezones()) if one.tzname(moment) == zone[0]
    }
    (only,) = meant
    return only


def without_zone_name(text: str) -> str:
    return _OFFSET_NAME.sub("", _ZONE.sub(" ", text))


def parse_clock(text: str, hour: int = 0) -> datetime:
    """A whole date in English or Korean, and a time or else `hour`. Day and month are never guessed."""
    for korean, english in _KOREAN:
        text = re.sub(korean, english, text)
    if re.search(r"\d:\d\d.*(?<![A-Za-z])(?!UTC|[AP]M)[A-Z]{2,5}$", text.strip()):
        raise ValueError("dateutil would pass over this zone")
    is_year_first = bool(re.match(r"\s*\d{4}", text))
    (only,) = {
        parser.parse(text, default=datetime(1, 1, 1, hour)),
        parser.parse(text, default=datetime(2, 3, 3, hour), dayfirst=not is_year_first),
    }
    return only
