"""Setting quiet hours, and booking and ending vacations."""

from datetime import date, datetime, timedelta

from sqlmodel import Session, and_, col

from pbem.db.limits import DAY, Limit
from pbem.db.notices import make_due
from pbem.db.tables import ClockChangeCause, Notice, Player, Seat, Vacation
from pbem.errors import RefusedError
from pbem.language import _, ngettext
from pbem.matches.clocks import retime
from pbem.matches.context import MatchContext, is_playing
from pbem.matches.listing import seats_by_urgency, unfinished_seats
from pbem.players.time_off import MOST_QUIET_HOURS, VACATION_DAYS, days_by_year, vacations
from pbem.times import end_of_day, local_day

_YEAR = timedelta(days=366)
_BOOKINGS = Limit("vacation", {DAY: 20})


def set_quiet_hours(
    session: Session, player: Player, hours: tuple[int, int] | None, now: datetime
) -> None:
    """Set or clear the player's quiet hours.

    Running clocks keep the hours that they started with.
    """
    if hours and not (max(hours) < 24 and 1 <= (hours[1] - hours[0]) % 24 <= MOST_QUIET_HOURS):
        raise RefusedError(
            _("Quiet hours can last from 1 to %(most)d hours.", most=MOST_QUIET_HOURS)
        )
    player.quiet_from, player.quiet_until = hours or (None, None)
    held = and_(Notice.player_id == player.id, col(Notice.held), col(Notice.due_at) > now)
    make_due(session, held, now)


def days_left(session: Session, player: Player, year: int, now: datetime) -> int:
    return VACATION_DAYS - days_by_year(vacations(session, player, now - _YEAR), player.zone)[year]


def book(session: Session, player: Player, first: date | None, days: int, now: datetime) -> None:
    """Book a vacation that starts now, or at the start of `first` if that is a later day."""
    today = local_day(now, player.zone)
    if not today <= (first or today) <= today + _YEAR:
        raise RefusedError(_("The first day must be from today to a year from now."))
    if not 1 <= days <= 2 * VACATION_DAYS:
        raise RefusedError(_("Please give 1 to %(most)d days.", most=VACATION_DAYS))
    starts_at, ends_at = now, now + days * DAY
    if first and first > today:
        eve = first - DAY
        starts_at, ends_at = end_of_day(eve, player.zone), end_of_day(eve + days * DAY, player.zone)
    if any(other.starts_at < ends_at for other in vacations(session, player, starts_at)):
        raise RefusedError(_("You have already booked some of those days."))
    vacation = Vacation(player_id=player.id, starts_at=starts_at, ends_at=ends_at)
    for year, wanted in days_by_year([vacation], player.zone).items():
        if wanted > (left := days_left(session, player, year, now)):
            raise RefusedError(
                ngettext(
                    "You have %(num)d day left in %(year)d.",
                    "You have %(num)d days left in %(year)d.",
                    left,
                    year=year,
                )
            )
    _BOOKINGS.spend(session, player.id, now)
    session.add(vacation)
    player.away_until = max(player.away_until or ends_at, ends_at)
    _retime_matches(session, player, now)


def end_early(session: Session, player: Player, vacation_id: int, now: datetime) -> None:
    vacation = next((one for one in vacations(session, player, now) if one.id == vacation_id), None)
    if vacation is None:
        raise RefusedError(_("That vacation is already over, or was cancelled."))
    if vacation.starts_at < now:
        vacation.ends_at = now
    else:
        session.delete(vacation)
    _retime_matches(session, player, now)


def matches_without_vacation(
    session: Session, player: Player, now: datetime
) -> list[tuple[MatchContext, Seat]]:
    """Return the player's matches in which a vacation stops no clock, now or from some day on."""
    seats = seats_by_urgency(session, player.id, now)
    return [(match, seat) for match, seat in seats if is_playing(seat) and match.row.vacation_until]


def _retime_matches(session: Session, player: Player, now: datetime) -> None:
    for match, _seat in unfinished_seats(session, player.id, now):
        retime(match, ClockChangeCause.VACATION)
