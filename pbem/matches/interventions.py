"""What a league can do to one of its matches from outside the rules."""

from collections.abc import Sequence
from itertools import pairwise

from pbem.games.log import play_through
from pbem.matches.flow import finish
from pbem.matches.leaving import record_incident
from pbem.matches.table import Table
from pbem.matches.turns import take_back
from pbem.store.tables import IncidentKind, Outcome, Player, Seat


def restore(table: Table, seat: Seat) -> None:
    _seat_again(table, seat, IncidentKind.RESTORED)


def hand_over(table: Table, seat: Seat, player: Player) -> None:
    seat.player_id, seat.greeted, seat.plan = player.id, False, None
    seat.generation += 1
    _seat_again(table, seat, IncidentKind.REPLACED)


def _seat_again(table: Table, seat: Seat, how: IncidentKind) -> None:
    seat.left, seat.misses_in_a_row = None, 0
    seat.bank = table.clock.initial.total_seconds()
    record_incident(table, seat, how)
    if turn := table.turns.get(seat.number):
        take_back(table, turn)


def decide_on_last_day(table: Table) -> None:
    """By the scores after the last full round. Before there is one, all are level."""
    game, scores = table.game, (0,) * len(table.seats)
    course = play_through(game, table.first_state(), [entry.body for entry in table.log()])
    for (before, _earlier), (after, _events) in pairwise(course):
        if game.ends_round(before, after):
            scores = game.scores(after)
    for seat, score in zip(table.seats, scores, strict=True):
        seat.score = score
    record_incident(table, None, IncidentKind.LAST_DAY)
    finish(table, Outcome.CUT_SHORT)


def decide_by_ruling(table: Table, places: Sequence[int]) -> None:
    record_incident(table, None, IncidentKind.RULED)
    finish(table, Outcome.CUT_SHORT, places)
