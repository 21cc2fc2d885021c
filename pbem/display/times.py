"""Times and clocks in words."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from babel.dates import format_date, format_datetime
from babel.units import format_unit

from pbem.db.tables import InvitationAnswer
from pbem.language import _, locale, ngettext
from pbem.matches.clocks import Timer
from pbem.matches.context import MatchContext
from pbem.matches.terms import ClockTerms
from pbem.times import day_ending

_UNITS = {"day": 86400, "hour": 3600, "minute": 60, "second": 1}


def moment_text(moment: datetime, zone: str) -> str:
    """Return a time such as `Monday 28 December, 09:00 (Europe/Berlin)`."""
    # Translators: a date pattern, as Unicode's CLDR defines them.
    local = format_datetime(moment, _("EEEE d MMMM, HH:mm"), ZoneInfo(zone), locale())
    return f"{local} ({zone.replace('_', ' ')})"


def day_text(moment: datetime, zone: str) -> str:
    """Return a day such as `28 December 2026`."""
    return format_date(day_ending(moment, zone), "long", locale())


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
