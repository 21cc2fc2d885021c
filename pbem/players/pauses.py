"""The times in which a clock is paused, and arithmetic across them. All of it is pure."""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from itertools import count
from zoneinfo import ZoneInfo

Span = tuple[datetime, datetime]
"""A stretch of time, from its start up to but not including its end."""
FOREVER = datetime.max.replace(tzinfo=UTC)
_DAY = timedelta(days=1)
_SATURDAY = 5


@dataclass(frozen=True)
class PauseSchedule:
    zone: str = "UTC"
    quiet_from: int | None = None
    quiet_until: int | None = None
    weekends: bool = False
    spans: tuple[Span, ...] = ()

    def after(self, start: datetime, running: timedelta) -> datetime | None:
        """Return when a clock started at `start` has run for `running`, or None if it never will.

        That time is never inside a pause.
        """
        for begin, end in self._running_spans(start):
            if running < end - begin:
                return begin + running
            running -= end - begin
        return None

    def running(self, start: datetime, until: datetime) -> timedelta:
        """Return how long a clock runs between the two times."""
        total = timedelta()
        for begin, end in self._running_spans(start):
            if begin >= until:
                break
            total += min(end, until) - begin
        return total

    def _running_spans(self, start: datetime) -> Iterator[Span]:
        """Yield the spans from `start` on in which a clock runs."""
        for begin, end in heapq.merge(sorted(self.spans), self._calendar_pauses(start)):
            if begin > start:
                yield start, begin
            start = max(start, end)
            if start == FOREVER:
                return
        yield start, FOREVER

    def _calendar_pauses(self, start: datetime) -> Iterator[Span]:
        """Yield the pauses for weekends and quiet hours, from the day before `start` on."""
        if not self.weekends and self.quiet_from is None:
            return
        yesterday = start.astimezone(ZoneInfo(self.zone)).date() - _DAY
        for day in (yesterday + later * _DAY for later in count()):
            if self.weekends and day.weekday() >= _SATURDAY:
                yield self._at(day, 0), self._at(day + _DAY, 0)
            if self.quiet_from is not None and self.quiet_until is not None:
                wakes = day + _DAY if self.quiet_until <= self.quiet_from else day
                # Where clocks go back an hour comes twice, and quiet hours begin at the first.
                yield self._at(day, self.quiet_from), self._at(wakes, self.quiet_until)

    def _at(self, day: date, hour: int) -> datetime:
        # In UTC, since Python subtracts two times of one zone by the wall clock.
        return datetime.combine(day, time(hour), ZoneInfo(self.zone)).astimezone(UTC)
