"""What happens to a match outside its rules: resigning, forfeiting, and a league's decisions."""

from itertools import pairwise

from pbem.db.tables import Incident, IncidentKind, Player, Seat, TurnOutcome
from pbem.gamekit.log import play_through
from pbem.matches.context import MatchContext, is_playing, require_playing
from pbem.matches.flow import finish, hand_to_bot, hand_to_player


def resign(match: MatchContext, seat: Seat) -> None:
    require_playing(match, seat)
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


def restore(match: MatchContext, seat: Seat) -> None:
    """Give the seat back to the player who had left it."""
    _seat_again(match, seat, IncidentKind.RESTORED)


def hand_over(match: MatchContext, seat: Seat, player: Player) -> None:
    """Give the seat to a substitute. The links of its last player stop working."""
    seat.player_id = player.id
    seat.greeted = False
    seat.plan = seat.notes = None
    seat.generation += 1
    _seat_again(match, seat, IncidentKind.REPLACED)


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


def end_by_ruling(match: MatchContext) -> None:
    record_incident(match, None, IncidentKind.RULED)
    finish(match, TurnOutcome.CUT_SHORT, is_placed=False)


def record_incident(match: MatchContext, seat: Seat | None, kind: IncidentKind) -> None:
    """Record what has happened to the seat or, with None, to the whole table."""
    row, number = match.row, seat.number if seat else 0
    match.session.add(
        Incident(match_id=row.id, step=row.step, seat=number, kind=kind, at=match.now)
    )


def _seat_again(match: MatchContext, seat: Seat, how: IncidentKind) -> None:
    seat.leave_order, seat.misses_in_a_row = None, 0
    seat.first_own_turn = seat.turns if seat.number in match.turns else seat.turns + 1
    seat.bank = match.clock.initial.total_seconds()
    record_incident(match, seat, how)
    if turn := match.turns.get(seat.number):
        hand_to_player(match, turn)
