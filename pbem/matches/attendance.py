"""The rule that places a league's player last if they have left much of a match to the bot."""

from typing import NamedTuple

from sqlmodel import col, select

from pbem.db.tables import Seat, Turn, TurnOutcome, Via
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
    if not (match.row.places_absent_last and seat.misses and seat.leave_order is None):
        return Attendance()
    own = select(Turn).where(Turn.seat_id == seat.id, Turn.number >= seat.first_own_turn)
    is_counted = col(Turn.outcome).in_([TurnOutcome.PLAYED, TurnOutcome.MISSED])
    turns = match.session.exec(own.where(is_counted)).all()
    # Whoever came in time to change the bot's secret choice has played that turn after all.
    missed = sum(
        turn.outcome == TurnOutcome.MISSED and turn.sealed_via in (None, Via.TIMEOUT)
        for turn in turns
    )
    return Attendance(missed, len(turns))


def absent_seats(match: MatchContext) -> list[int]:
    return [seat.number for seat in match.seats if attendance(match, seat).is_absent]
