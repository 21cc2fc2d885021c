"""Times and clocks in words."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from babel.dates import format_date
from babel.units import format_unit

from pbem.db.tables import InvitationAnswer, Player
from pbem.display.zones import zone_text
from pbem.language import _, locale, ngettext
from pbem.matches.clocks import Timer
from pbem.matches.context import MatchContext
from pbem.matches.terms import ClockTerms
from pbem.times import day_ending, local_day

_UNITS = {"day": 86400, "hour": 3600, "minute": 60, "second": 1}
Reader = Player | str
"""Whom a time is for. A zone stands for someone whom we don't know."""


def moment_text(moment: datetime, reader: Reader) -> str:
    """Return a time such as `Monday 28 December at 09:00`, which stays true in an old mail."""
    # Translators: a date pattern, as Unicode's CLDR defines them.
    day = format_date(day_ending(moment, _zone_of(reader)), _("EEEE d MMMM"), locale())
    return _with_time(day, moment, reader)


def deadline_text(moment: datetime, reader: Reader, now: datetime) -> str:
    """Like `moment_text`, for a page. A day that is near is `today`, `tomorrow` or `Friday`."""
    day = day_ending(moment, _zone_of(reader))
    ahead = (day - local_day(now, _zone_of(reader))).days
    if not 0 <= ahead < 7:
        return moment_text(moment, reader)
    name = {0: _("today"), 1: _("tomorrow")}.get(ahead) or format_date(day, "EEEE", locale())
    return _with_time(name, moment, reader)


def day_text(moment: datetime, reader: Reader) -> str:
    """Return a day such as `28 December 2026`."""
    return format_date(day_ending(moment, _zone_of(reader)), "long", locale())


def _with_time(day: str, moment: datetime, reader: Reader) -> str:
    """Add the time of day, and name its zone unless the reader has chosen that."""
    zone = _zone_of(reader)
    if day_ending(moment, zone) < local_day(moment, zone):
        text = _("%(day)s at midnight", day=day)
    else:
        time = moment.astimezone(ZoneInfo(zone)).strftime("%H:%M")
        text = _("%(day)s at %(time)s", day=day, time=time)
    is_own = isinstance(reader, Player) and reader.introduced
    return text if is_own else f"{text} ({zone_text(zone)})"


def _zone_of(reader: Reader) -> str:
    return reader.zone if isinstance(reader, Player) else reader


def span_text(span: timedelta) -> str:
    """Return the two largest units, rounded down, such as `2 days 5 hours`."""
    rest = max(0, round(span.total_seconds()))
    parts: list[tuple[int, str]] = []
    for unit, size in _UNITS.items():
        count, rest = divmod(rest, size)
        if count or parts or size == 1:
            parts.append((count, unit))
    shown = [part for part in parts[:2] if part[0]] or parts
    return " ".join(format_unit(n, f"duration-{unit}", locale=locale()) for n, unit in shown)


def clock_text(clock: ClockTerms) -> str:
    if not clock.is_bank:
        return _("%(time)s for each turn", time=span_text(clock.initial))
    return _(
        "%(initial)s to start with, and %(increment)s more for each turn, saved up to %(cap)s",
        initial=span_text(clock.initial),
        increment=span_text(clock.increment),
        cap=span_text(clock.cap),
    )


def brief_clock_text(clock: ClockTerms) -> str:
    if not clock.is_bank:
        return _("%(time)s a turn", time=span_text(clock.increment))
    words = {"time": span_text(clock.increment), "cap": span_text(clock.cap)}
    return _("%(time)s a turn, saving up to %(cap)s", **words)


def likely_length(match: MatchContext) -> str:
    """Return how long the match will take. Bots answer at once, so only people count."""
    people = sum(
        bool(seat.player_id) or seat.answer == InvitationAnswer.FREE for seat in match.seats
    )
    waits = match.game.waits[len(match.seats)] * people / len(match.seats)
    weeks = max(1, round(waits / 7))
    return ngettext(
        "At one move a day, it will take about %(num)d week.",
        "At one move a day, it will take about %(num)d weeks.",
        weeks,
    )


def clock_statement(timer: Timer, now: datetime) -> list[tuple[str, timedelta]]:
    """Return the labelled times that account for a clock.

    Its start, plus the time given, credited and paused, is its deadline.
    """
    paused_in_all = timer.paused(timer.deadline or now)
    return [
        (_("Given"), timer.given),
        (_("Credited"), timer.credited(now)),
        (_("Used"), timer.used(now)),
        (_("Left"), timer.left(now)),
        (_("Paused so far"), timer.paused(now)),
        (_("Pauses before your deadline"), max(timedelta(), paused_in_all - timer.paused(now))),
    ]
