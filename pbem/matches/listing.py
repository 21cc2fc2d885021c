"""One player's matches."""

from datetime import datetime

from sqlmodel import Session, col, select
from sqlmodel.sql.expression import Select

from pbem.matches.context import MatchContext, is_playing
from pbem.matches.timing import deadline_of, needs_player
from pbem.players.pauses import FOREVER
from pbem.store.tables import InvitationAnswer, Match, MatchStatus, Seat

FINISHED_A_PAGE = 20


def current_seats(
    session: Session, player_id: int, now: datetime
) -> list[tuple[MatchContext, Seat]]:
    """Most urgent first: turns by their deadline, invitations to answer, and then the rest."""
    mine = session.exec(_current(player_id))
    seats = [(MatchContext(session, row, now), seat) for row, seat in mine]
    return sorted(seats, key=lambda pair: _urgency(*pair))


def locked_seats(
    session: Session, player_id: int, now: datetime
) -> list[tuple[MatchContext, Seat]]:
    """The current ones, to be changed. Locks are taken in one order, so that none can deadlock."""
    ids = sorted(row.id for row, _seat in session.exec(_current(player_id)))
    matches = [MatchContext.load(session, match_id, now, lock=True) for match_id in ids]
    return [
        (match, seat) for match in matches for seat in match.seats if seat.player_id == player_id
    ]


def _current(player_id: int) -> Select[Match, Seat]:
    return (
        select(Match, Seat)
        .join(Seat)
        .where(Seat.player_id == player_id, Seat.answer != InvitationAnswer.DECLINED)
        .where(col(Match.status).in_([MatchStatus.OPEN, MatchStatus.RUNNING]))
    )


def finished_seats(
    session: Session, player_id: int, now: datetime, page: int = 0
) -> list[tuple[MatchContext, Seat]]:
    """Newest first."""
    mine = (
        select(Match, Seat)
        .join(Seat)
        .where(Seat.player_id == player_id, Match.status == MatchStatus.OVER)
        .order_by(col(Match.ended_at).desc(), col(Match.id))
        .offset(page * FINISHED_A_PAGE)
        .limit(FINISHED_A_PAGE)
    )
    return [(MatchContext(session, row, now), seat) for row, seat in session.exec(mine)]


def _urgency(match: MatchContext, seat: Seat) -> tuple[int, datetime]:
    turn = match.turns.get(seat.number)
    if turn and needs_player(turn):
        return 0, deadline_of(match, turn) or FOREVER
    if seat.answer == InvitationAnswer.INVITED:
        return 1, match.row.created_at
    return 2 if is_playing(seat) else 3, match.row.created_at
