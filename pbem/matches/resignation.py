"""Resigning and forfeiting."""

from pbem.db.tables import Incident, IncidentKind, Seat, TurnOutcome
from pbem.errors import RefusedError
from pbem.language import _
from pbem.matches.context import MatchContext, is_playing
from pbem.matches.flow import finish
from pbem.matches.turns import hand_to_bot


def resign(match: MatchContext, seat: Seat) -> None:
    if not match.running or not is_playing(seat):
        raise RefusedError(_("You are no longer playing this match."))
    leave(match, seat, IncidentKind.RESIGNED)


def leave(match: MatchContext, seat: Seat, how: IncidentKind) -> None:
    """Hand the seat to the bot, and end the match if only one seat or no person is left in it."""
    seat.leave_order = 1 + max(other.leave_order or 0 for other in match.seats)
    record_incident(match, seat, how)
    seat.plan = None
    match.request_league_sync()
    if turn := match.turns.get(seat.number):
        hand_to_bot(match, turn, TurnOutcome.LEFT)
    staying = [other for other in match.seats if other.leave_order is None]
    if len(staying) == 1 or not any(map(is_playing, staying)):
        finish(match, TurnOutcome.CUT_SHORT)


def record_incident(match: MatchContext, seat: Seat | None, kind: IncidentKind) -> None:
    row, number = match.row, seat.number if seat else 0
    # Whoever moved last did not cause this, and so is not watching what follows.
    row.watcher = None
    match.session.add(
        Incident(match_id=row.id, step=row.step, seat=number, kind=kind, at=match.now)
    )
