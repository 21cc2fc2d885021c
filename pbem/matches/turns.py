"""Opening and ending turns, and calling players to them."""

from datetime import timedelta

from pbem.matches.context import MatchContext, is_playing
from pbem.matches.timing import start_clock, stop_clock
from pbem.store.notices import drop_turn_mails
from pbem.store.tables import Delivery, NoticeKind, Seat, Turn, TurnOutcome

GRACE = timedelta(minutes=10)
"""A player who has just moved on the site is looking at it, and needs no mail for this long."""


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


def queue_turn_mail(match: MatchContext, turn: Turn, occasion: object = None) -> None:
    """Queues the mail that asks for the turn, in place of any that has not left yet."""
    seat, row = match.seat_of(turn), match.row
    due_at = row.watched_at + GRACE if row.watcher == seat.number and row.watched_at else None
    drop_turn_mails(match.session, turn.id, match.now)
    player = match.player(seat)
    if player and player.delivery == Delivery.EACH_TURN and not player.mail_trouble:
        match.notify(seat, NoticeKind.TURN, occasion or row.step, turn, due_at=due_at)
    else:
        start_clock(match, turn)


def hand_to_bot(match: MatchContext, turn: Turn, outcome: TurnOutcome) -> None:
    stop_clock(match, turn)
    turn.outcome = outcome
    if not turn.sealed_move:
        match.request_bot(turn)


def take_back(match: MatchContext, turn: Turn) -> None:
    """Gives an open turn to a person who has only now come to the seat, with a fresh clock."""
    turn.allowance = match.seat_of(turn).bank
    turn.outcome = turn.bot_due = turn.sealed_move = turn.sealed_via = None
    turn.started_at = turn.stopped_at = turn.deadline = turn.remind_at = None
    turn.begun, turn.quiet_hours = False, None
    queue_turn_mail(match, turn, f"seated-{len(match.incidents())}")


def end_turns(
    match: MatchContext, outcome: TurnOutcome = TurnOutcome.PLAYED, but: int | None = None
) -> None:
    """Ends every open turn, but for that of one seat."""
    for number in [number for number in match.turns if number != but]:
        turn = match.turns.pop(number)
        stop_clock(match, turn)
        turn.ended_at, turn.bot_due, turn.outcome = match.now, None, turn.outcome or outcome
