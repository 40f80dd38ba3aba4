"""Days as a class counts them: from a time on its clock to the same time, though daylight saving may come between.

A moment is in UTC without a zone, as nbgrader keeps it.
"""

import re
from datetime import UTC, datetime, timedelta, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, available_timezones


@cache
def zone_names() -> dict[str, str]:
    """Each by its name in small letters."""
    return {name.lower(): name for name in available_timezones()}


def zone_named(name: str) -> tzinfo:
    """Such as Asia/Seoul, or UTC+09:00."""
    if re.fullmatch(r"UTC([+-]\d\d:\d\d)?", name):
        zone = datetime.strptime(name[3:] or "Z", "%z").tzinfo
        assert zone
        return zone
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise ValueError(f'there is no time zone "{name}"; name it as Asia/Seoul is named') from None


def on_clock(moment: datetime, zone: tzinfo) -> datetime:
    return moment.replace(tzinfo=UTC).astimezone(zone)


def moments_at(clock: datetime, zone: tzinfo) -> list[datetime]:
    """Two where the clocks skip this time or show it twice, and otherwise one."""
    aware = (clock.replace(tzinfo=zone, fold=fold) for fold in (0, 1))
    return sorted({one.astimezone(UTC).replace(tzinfo=None) for one in aware})


def days_after(moment: datetime, days: float, zone: tzinfo) -> datetime:
    """Of two readings, the later one, which is in the student's favour."""
    return moments_at(on_clock(moment, zone) + timedelta(days=days), zone)[-1] if days else moment


def days_begun(start: datetime, end: datetime, zone: tzinfo) -> int:
    days = max(0, (end - start).days - 1)
    while days_after(start, days, zone) < end:
        days += 1
    return days


def clock_text(moment: datetime, zone: tzinfo) -> str:
    clock = on_clock(moment, zone)
    return f"{clock:%a %Y-%m-%d %H:%M}{f':{clock:%S}' if clock.second else ''} {zone}"
