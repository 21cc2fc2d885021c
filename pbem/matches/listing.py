"""Lists of one player's matches."""

from datetime import datetime

from sqlalchemy import Exists, bindparam
from sqlmodel import Session, col, exists, select
from sqlmodel.sql.expression import Select

from pbem.db.tables import InvitationAnswer, Match, MatchStatus, Seat, Turn
from pbem.matches.clocks import deadline_of
from pbem.matches.context import MatchContext, game_is_installed, is_playable, is_playing
from pbem.matches.loading import matches_where
from pbem.players.pauses import FOREVER

FINISHED_A_PAGE = 20
# Every waiting page runs this, so it is built once.
_A_WAITING_TURN = (
    select(Turn.id)
    .select_from(Seat)
    .join(Match)
    .join(Turn, (col(Turn.match_id) == Match.id) & (col(Turn.seat_id) == Seat.id))
    .where(Seat.player_id == bindparam("player"), col(Match.fault).is_(None))
    .where(
        col(Turn.ended_at).is_(None), col(Turn.stopped_at).is_(None), col(Turn.bot_due).is_(None)
    )
    .limit(1)
)


def unfinished_seats(
    session: Session, player_id: int, now: datetime
) -> list[tuple[MatchContext, Seat]]:
    """Return the player's seat in every open or running match, even if its game is missing."""
    rows = session.exec(_unfinished(player_id).order_by(col(Match.id)))
    return [(MatchContext(session, row, now), seat) for row, seat in rows]


def pending_turns(
    session: Session, player_id: int, now: datetime
) -> list[tuple[MatchContext, Turn]]:
    """Return the turns that wait for the player, each with its match."""
    seats = unfinished_seats(session, player_id, now)
    return [(match, turn) for match, seat in seats if (turn := match.pending_turn(seat))]


def is_awaited(session: Session, player_id: int) -> bool:
    """Return whether it is the player's turn in any match that is not set aside."""
    return session.exec(_A_WAITING_TURN, params={"player": player_id}).first() is not None


def seats_by_urgency(
    session: Session, player_id: int, now: datetime
) -> list[tuple[MatchContext, Seat]]:
    """Return the player's seats in the unfinished matches that can be played, most urgent first.

    Turns come first, by deadline, then invitations to answer, and then the rest.
    """
    mine = _unfinished(player_id).with_only_columns(col(Match.id)).correlate(None)
    query = matches_where(col(Match.id).in_(mine), is_playable())
    matches = MatchContext.load_all(session, query, now)
    seats = [(one, seat) for one in matches for seat in one.seats if seat.player_id == player_id]
    return sorted(seats, key=lambda pair: (_urgency(*pair), pair[1].id))


def finished_seats(
    session: Session, player_id: int, now: datetime, most: int
) -> list[tuple[MatchContext, Seat]]:
    """Return the player's latest finished matches, each with their seat, newest first."""
    mine = (
        select(Match, Seat)
        .join(Seat)
        .where(Seat.player_id == player_id, Match.status == MatchStatus.OVER, game_is_installed())
        .order_by(col(Match.ended_at).desc(), col(Match.id))
        .limit(most)
    )
    return [(MatchContext(session, row, now), seat) for row, seat in session.exec(mine)]


def arranged_matches(session: Session, host_id: int, now: datetime) -> list[MatchContext]:
    """Return the newest matches that the player has arranged for others."""
    own = select(Match).where(
        Match.host_id == host_id,
        Match.status != MatchStatus.CANCELLED,
        game_is_installed(),
        ~has_seat(host_id),
    )
    newest = own.order_by(col(Match.ended_at).is_not(None), col(Match.created_at).desc())
    return [MatchContext(session, row, now) for row in session.exec(newest.limit(100)).all()]


def set_aside_seats(
    session: Session, player_id: int, now: datetime
) -> list[tuple[MatchContext, Seat]]:
    """Return the player's seats in the unfinished matches that cannot be played just now."""
    rows = session.exec(_unfinished(player_id).where(~is_playable()).order_by(col(Match.id)))
    return [(MatchContext(session, row, now), seat) for row, seat in rows]


def has_seat(player_id: int) -> Exists:
    """Return the condition on a match that the player sits in it."""
    return exists().where(col(Seat.match_id) == Match.id, col(Seat.player_id) == player_id)


def _unfinished(player_id: int) -> Select[Match, Seat]:
    return (
        select(Match, Seat)
        .join(Seat)
        .where(Seat.player_id == player_id, Seat.answer != InvitationAnswer.DECLINED)
        .where(col(Match.status).in_([MatchStatus.OPEN, MatchStatus.RUNNING]))
    )


def _urgency(match: MatchContext, seat: Seat) -> tuple[int, datetime]:
    if turn := match.pending_turn(seat):
        return 0, deadline_of(match, turn) or FOREVER
    if seat.answer == InvitationAnswer.INVITED:
        return 1, match.row.created_at
    return (2 if is_playing(seat) else 3), match.row.created_at
