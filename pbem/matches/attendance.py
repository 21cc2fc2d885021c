"""The rule that places a league's player last if they have left much of a match to the bot."""

from typing import NamedTuple

from sqlalchemy import ColumnElement
from sqlmodel import Session, and_, col, func, select

from pbem.db.tables import Match, Seat, Turn, TurnOutcome, Via
from pbem.matches.context import MatchContext

_FEWEST_MISSES = 3


class Attendance(NamedTuple):
    missed: int = 0
    turns: int = 0

    @property
    def is_absent(self) -> bool:
        return self.missed >= _FEWEST_MISSES and 3 * self.missed > self.turns

    @property
    def needs_warning(self) -> bool:
        """Whether the player has missed a turn, and two more in a row would make them absent."""
        return self.missed > 0 and Attendance(self.missed + 2, self.turns + 2).is_absent


def attendance(match: MatchContext, seat: Seat) -> Attendance:
    """Count the turns of the seat's present player. It is empty where the rule does not apply."""
    is_counted = match.row.places_absent_last and seat.misses
    counted = attendances(match.session, Seat.id == seat.id) if is_counted else {}
    return counted.get((match.id, seat.number), Attendance())


def attendances(
    session: Session, which: ColumnElement[bool] | bool
) -> dict[tuple[str, int], Attendance]:
    """Like `attendance`, for many seats, by match and number. It leaves out the empty ones."""
    # Whoever came in time to change the bot's secret choice has played that turn after all.
    is_missed = and_(
        Turn.outcome == TurnOutcome.MISSED,
        func.coalesce(Turn.sealed_via, Via.TIMEOUT) == Via.TIMEOUT,
    )
    counts = (
        select(Seat.match_id, Seat.number, func.count().filter(is_missed), func.count())
        .join(Turn, col(Turn.seat_id) == Seat.id)
        .join(Match, col(Match.id) == Seat.match_id)
        .where(which, Seat.misses > 0, col(Seat.leave_order).is_(None))
        .where(col(Match.places_absent_last), Turn.number >= Seat.first_own_turn)
        .where(col(Turn.outcome).in_([TurnOutcome.PLAYED, TurnOutcome.MISSED]))
        .group_by(col(Seat.match_id), col(Seat.number))
    )
    return {(row[0], row[1]): Attendance(*row[2:]) for row in session.exec(counts)}


def absent_seats(match: MatchContext) -> list[int]:
    return [seat.number for seat in match.seats if attendance(match, seat).is_absent]
