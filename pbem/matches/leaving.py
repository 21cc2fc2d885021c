"""Resigning and forfeiting."""

from pbem.language import _
from pbem.matches.flow import finish
from pbem.matches.table import Table, is_playing
from pbem.matches.turns import hand_to_bot
from pbem.store.errors import RefusedError
from pbem.store.tables import Incident, IncidentKind, Outcome, Seat


def resign(table: Table, seat: Seat) -> None:
    if not table.running or not is_playing(seat):
        raise RefusedError(_("You are no longer playing this match."))
    leave(table, seat, IncidentKind.RESIGNED)


def leave(table: Table, seat: Seat, how: IncidentKind) -> None:
    """The bot keeps the seat, unless that leaves no match to play."""
    seat.left = 1 + max(other.left or 0 for other in table.seats)
    record_incident(table, seat, how)
    seat.plan = None
    table.tell_league()
    if turn := table.turns.get(seat.number):
        hand_to_bot(table, turn, Outcome.LEFT)
    staying = [other for other in table.seats if other.left is None]
    if len(staying) == 1 or not any(map(is_playing, staying)):
        finish(table, Outcome.CUT_SHORT)


def record_incident(table: Table, seat: Seat | None, kind: IncidentKind) -> None:
    match, number = table.match, seat.number if seat else 0
    # Whoever moved last did not cause this, and so is not watching what follows.
    match.watcher = None
    table.session.add(
        Incident(match_id=match.id, step=match.step, seat=number, kind=kind, at=table.now)
    )
