"""What a league can do to one of its matches from outside the rules."""

from collections.abc import Sequence
from itertools import pairwise

from pbem.db.tables import IncidentKind, Player, Seat, TurnOutcome
from pbem.gamekit.log import play_through
from pbem.matches.context import MatchContext
from pbem.matches.flow import finish
from pbem.matches.resignation import record_incident
from pbem.matches.turns import take_back


def restore(match: MatchContext, seat: Seat) -> None:
    _seat_again(match, seat, IncidentKind.RESTORED)


def hand_over(match: MatchContext, seat: Seat, player: Player) -> None:
    seat.player_id = player.id
    seat.greeted = False
    seat.plan = seat.notes = None
    seat.generation += 1
    _seat_again(match, seat, IncidentKind.REPLACED)


def _seat_again(match: MatchContext, seat: Seat, how: IncidentKind) -> None:
    seat.leave_order, seat.misses_in_a_row = None, 0
    seat.first_own_turn = seat.turns + (seat.number not in match.turns)
    seat.bank = match.clock.initial.total_seconds()
    record_incident(match, seat, how)
    if turn := match.turns.get(seat.number):
        take_back(match, turn)


def decide_on_last_day(match: MatchContext) -> None:
    """End the match with the scores after the last full round, or level if there was none."""
    game, scores = match.game, (0,) * len(match.seats)
    positions = play_through(game, match.first_state(), [entry.body for entry in match.log()])
    for (before, _earlier), (after, _events) in pairwise(positions):
        if game.ends_round(before, after):
            scores = game.scores(after)
    for seat, score in zip(match.seats, scores, strict=True):
        seat.score = score
    record_incident(match, None, IncidentKind.LAST_DAY)
    finish(match, TurnOutcome.CUT_SHORT)


def decide_by_ruling(match: MatchContext, places: Sequence[int]) -> None:
    record_incident(match, None, IncidentKind.RULED)
    finish(match, TurnOutcome.CUT_SHORT, places)
