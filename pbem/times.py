"""Days and durations, their text, and the one place that reads the system clock."""

import re
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo, reset_tzpath

from pbem.errors import RefusedError
from pbem.language import _

# The system's zones may be years old. With no path to search, those of `tzdata` are used.
reset_tzpath(())
ZoneInfo.clear_cache()

_SECONDS = {"d": 86400, "h": 3600, "m": 60, "s": 1}
_LONGEST_DURATION = timedelta(days=365)


def system_time() -> datetime:
    return datetime.now(UTC)


def end_of_day(day: date, zone: str) -> datetime:
    return datetime.combine(day + timedelta(days=1), time(), ZoneInfo(zone)).astimezone(UTC)


def local_day(moment: datetime, zone: str) -> date:
    return moment.astimezone(ZoneInfo(zone)).date()


def day_ending(moment: datetime, zone: str) -> date:
    """Return the local day of a moment, counting midnight as part of the day that it ends."""
    return local_day(moment - timedelta(seconds=1), zone)


def parse_day(text: str) -> date:
    try:
        day = date.fromisoformat(text.strip())
    except ValueError:
        day = date.min
    if not 2000 <= day.year <= 2200:
        raise RefusedError(_("“%(text)s” is not a day. Write it like 2030-01-31.", text=text[:40]))
    return day


def parse_duration(text: str) -> timedelta:
    found = re.fullmatch(r"([0-9]{1,9}) ?([dhms])", text.strip().lower())
    seconds = int(found[1]) * _SECONDS[found[2]] if found else 0
    if not 1 <= seconds <= _LONGEST_DURATION.total_seconds():
        raise RefusedError(
            _(
                "“%(text)s” is not a duration from 1s to 365d. Write 90s, 30m, 36h or 3d.",
                text=text[:40],
            )
        )
    return timedelta(seconds=seconds)


def duration_text(duration: timedelta) -> str:
    """Return the duration as `parse_duration` reads it, in the largest unit that divides it."""
    seconds = int(duration.total_seconds())
    return next(f"{seconds // size}{unit}" for unit, size in _SECONDS.items() if not seconds % size)


def iso(moment: datetime | None) -> str | None:
    return moment.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ") if moment else None
