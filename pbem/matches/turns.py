"""Opening and ending turns."""

from pbem.db.tables import Seat, Turn, TurnOutcome
from pbem.matches.clocks import stop_clock
from pbem.matches.context import MatchContext, is_playing
from pbem.matches.turn_mail import queue_turn_mail


def open_turn(match: MatchContext, seat: Seat) -> None:
    seat.turns += 1
    turn = Turn(
        match_id=match.id,
        seat_id=seat.id,
        number=seat.turns,
        first_step=match.step,
        opened_at=match.now,
        allowance=seat.bank,
    )
    match.turns[seat.number] = turn
    match.session.add(turn)
    if is_playing(seat):
        match.session.flush()
        queue_turn_mail(match, turn)
    else:
        match.request_bot(turn)


def hand_to_bot(match: MatchContext, turn: Turn, outcome: TurnOutcome) -> None:
    stop_clock(match, turn)
    turn.outcome = outcome
    if not turn.sealed_move:
        match.request_bot(turn)


def take_back(match: MatchContext, turn: Turn) -> None:
    """Give an open turn to a person who has only now come to the seat, with a fresh clock."""
    turn.allowance = match.seat_of(turn).bank
    turn.outcome = turn.bot_due = turn.sealed_move = turn.sealed_via = None
    turn.started_at = turn.stopped_at = turn.deadline = turn.remind_at = None
    turn.quiet_hours = turn.told_by = turn.waits_for_mail_since = turn.mail_delays = None
    turn.begun = False
    queue_turn_mail(match, turn, f"seated-{len(match.incidents())}")


def end_turns(
    match: MatchContext, outcome: TurnOutcome = TurnOutcome.PLAYED, but: int | None = None
) -> None:
    """End every open turn, but for that of one seat."""
    for number in [number for number in match.turns if number != but]:
        turn = match.turns.pop(number)
        stop_clock(match, turn)
        turn.ended_at, turn.bot_due, turn.outcome = match.now, None, turn.outcome or outcome
