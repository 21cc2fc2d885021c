"""Opening and ending turns, and calling players to them."""

from datetime import timedelta

from pbem.matches.table import Table, is_playing
from pbem.matches.timing import start_clock, stop_clock
from pbem.store.notices import drop_calls
from pbem.store.tables import Delivery, NoticeKind, Outcome, Seat, Turn

GRACE = timedelta(minutes=10)
"""A player who has just moved on the site is looking at it, and needs no mail for this long."""


def open_turn(table: Table, seat: Seat) -> None:
    seat.turns += 1
    turn = Turn(
        match_id=table.match.id,
        seat_id=seat.id,
        number=seat.turns,
        first_step=table.match.step,
        opened_at=table.now,
        allowance=seat.bank,
        bot_due=None if is_playing(seat) else table.now,
    )
    table.turns[seat.number] = turn
    table.session.add(turn)
    if is_playing(seat):
        table.session.flush()
        call(table, turn)


def call(table: Table, turn: Turn, occasion: object = None) -> None:
    """Queues the mail that asks for the turn, in place of any that has not left yet."""
    seat, match = table.seat_of(turn), table.match
    due_at = match.watched_at + GRACE if match.watcher == seat.number and match.watched_at else None
    drop_calls(table.session, turn.id, table.now)
    player = table.player(seat)
    if player and player.delivery == Delivery.EACH_TURN and not player.mail_trouble:
        table.notify(seat, NoticeKind.TURN, occasion or match.step, turn, due_at=due_at)
    else:
        start_clock(table, turn)


def hand_to_bot(table: Table, turn: Turn, outcome: Outcome) -> None:
    stop_clock(table, turn)
    turn.outcome = outcome
    turn.bot_due = None if turn.sealed_move else table.now


def take_back(table: Table, turn: Turn) -> None:
    """Gives an open turn to a person who has only now come to the seat, with a fresh clock."""
    turn.allowance = table.seat_of(turn).bank
    turn.outcome = turn.bot_due = turn.sealed_move = turn.sealed_via = None
    turn.started_at = turn.stopped_at = turn.deadline = turn.remind_at = None
    turn.begun, turn.habits = False, None
    call(table, turn, f"seated-{len(table.incidents())}")


def end_turns(table: Table, outcome: Outcome = Outcome.PLAYED, but: int | None = None) -> None:
    """Ends every open turn, but for that of one seat."""
    for number in [number for number in table.turns if number != but]:
        turn = table.turns.pop(number)
        stop_clock(table, turn)
        turn.ended_at, turn.bot_due, turn.outcome = table.now, None, turn.outcome or outcome
