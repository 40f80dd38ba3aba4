"""Times, lengths of time and amounts, as an instructor types them."""

import re
import unicodedata
from datetime import UTC, datetime, timedelta, timezone

from grader.gradebook.clocks import moments_at, zone_named, zone_names
from grader.gradebook.deadlines import MAX_DAYS
from grader.gradebook.timestamps import parse_clock, parse_time, without_zone_name
from labkit.base.errors import LabError

_MINUTES = {"m": 1, "h": 60, "d": 24 * 60}  # by a unit's first letter
_LENGTH = re.compile(r"(\d{1,6}(?:\.\d+)?) ?(minute|min|m|hour|hr|h|day|d)s? ?")


def read_zone(text: str) -> str:
    if name := zone_names().get(text.strip().lower()):
        return name
    raise LabError(f'There is no time zone "{text}". Name it as Asia/Seoul or Europe/Berlin are named.')


def read_time(text: str, zone: str | None, *, needs_hour: bool = False) -> tuple[datetime, str]:
    """The moment, and the name of its zone: the text's own, else `zone`, else this machine's.

    A date alone means the end of that day.
    """
    words = _plain(text).split()
    named = zone_names().get(words[-1].lower()) if words else None
    rest = " ".join(words[:-1] if named else words)
    try:
        bare = without_zone_name(rest)
        clock = parse_clock(bare)
        has_hour = clock == parse_clock(bare, hour=1)
        if not 2000 <= clock.year < 2200 or (needs_hour and not has_hour):
            raise ValueError
        has_offset = clock.tzinfo is not None or bare != rest
        clock = clock.replace(tzinfo=None)
        if has_offset:
            zone = _offset_name(clock - parse_time(rest))
    except (ValueError, OverflowError):
        raise LabError(
            f'"{text[:60]}" is not a time that can be read in only one way. Write it as "2027-03-02 23:59", '
            'followed if you like by a zone, such as "+09:00" or "Asia/Seoul".'
        ) from None
    if not has_hour:
        clock = clock.replace(hour=23, minute=59, second=59)
    if not has_offset:
        zone = named or zone
    zone = zone or _offset_name(clock.replace(tzinfo=UTC) - clock.astimezone())
    moment, *others = moments_at(clock, zone_named(zone))
    if others:
        raise LabError(
            f"The clocks of {zone} change at {clock:%Y-%m-%d %H:%M}, so that time comes twice or never. "
            'Choose another, or add its offset, such as "+01:00".'
        )
    return moment, zone


def read_minutes(text: str, option: str) -> int:
    plain = _plain(text).lower()
    minutes = sum(float(count) * _MINUTES[unit[0]] for count, unit in _LENGTH.findall(plain))
    if (plain != "0" and (not plain or _LENGTH.sub("", plain))) or minutes > MAX_DAYS * _MINUTES["d"]:
        raise LabError(
            f'{option} "{text[:40]}" is not a length of time up to a year. Write 15m, 2h, 1d or 0.'
        )
    return round(minutes)


def read_amount(text: str, option: str) -> str:
    """Points, or a percentage."""
    found = re.fullmatch(r"(\d{1,4}|\d{0,4}[.,]\d\d?) ?(%|points?|pts?|점|)", _plain(text), re.ASCII)
    number = float(found[1].replace(",", ".")) if found else 0
    if not found or (found[2] == "%" and number > 100):
        raise LabError(
            f'{option} "{text[:40]}" is not an amount to take off. '
            "Give points, such as 2, or a share of the lab's points up to 100%, such as 10%."
        )
    return f"{number:g}{'%' if found[2] == '%' else ''}"


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).strip(" '\"“”‘’")


def _offset_name(offset: timedelta) -> str:
    return timezone(offset).tzname(None)
