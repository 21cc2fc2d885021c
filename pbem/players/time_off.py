"""A player's quiet hours and vacations."""

import math
from collections import Counter
from collections.abc import Iterable
from datetime import datetime, timedelta

from sqlmodel import Session, col, select

from pbem.db.limits import DAY, HOUR
from pbem.db.tables import Player, Vacation
from pbem.players.pauses import PauseSchedule
from pbem.times import local_day

MOST_QUIET_HOURS = 10
VACATION_DAYS = 21


def after_quiet_hours(player: Player, now: datetime) -> datetime:
    """Return `now`, or the end of the player's quiet hours if it falls in them."""
    quiet_hours = PauseSchedule(player.zone, player.quiet_from, player.quiet_until)
    return quiet_hours.after(now, timedelta()) or now


def vacations(session: Session, player: Player, since: datetime) -> list[Vacation]:
    """Return the player's vacations that end after `since`, in order."""
    if player.away_until is None or player.away_until <= since:
        return []
    own = select(Vacation).where(Vacation.player_id == player.id, Vacation.ends_at > since)
    return list(session.exec(own.order_by(col(Vacation.starts_at))))


def back_at(session: Session, player: Player, now: datetime) -> datetime | None:
    """Return when the player is back from vacation, or None if they are not away."""
    back = now
    for vacation in vacations(session, player, now):
        if vacation.starts_at <= back:
            back = vacation.ends_at
    return back if back > now else None


def days_by_year(taken: Iterable[Vacation], zone: str) -> Counter[int]:
    """Return the vacation days taken in each year.

    Part of a day counts as a day, except for the hour that daylight saving adds.
    """
    return Counter(
        local_day(vacation.starts_at + day * DAY, zone).year
        for vacation in taken
        for day in range(max(1, math.ceil((vacation.ends_at - vacation.starts_at - HOUR) / DAY)))
    )
