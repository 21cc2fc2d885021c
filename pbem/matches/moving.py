"""The one way in for a move, whether it comes from a link, a form, a reply, a bot or a timeout.

`play_moves` checks a move and plays it. From there:

- `flow` appends it to the log, plays what follows by itself, and opens the next turns.
- `turn_mail` queues each new turn's mail, and `clocks` runs its time once that has left.
- `bots` plays the turns that are due to a bot, after the commit.
- `sweep` reminds those who are late, and hands a missed turn to the bot.
"""

from collections.abc import Sequence

from pbem.db.notices import drop_turn_mails
from pbem.db.tables import LogEntry, Seat, Turn, TurnOutcome, Via
from pbem.errors import RefusedError
from pbem.gamekit.contract import Sketch
from pbem.gamekit.drafts import Draft
from pbem.gamekit.log import move_entry
from pbem.gamekit.moves import MOST_MOVES, IllegalMoveError, Move
from pbem.language import _
from pbem.matches import flow
from pbem.matches.clocks import start_clock
from pbem.matches.context import MatchContext, is_playing, needs_player, require_playing
from pbem.matches.plans import StopReason, forget_plan_report, stop_plan, store_plan
from pbem.matches.turn_mail import call_to_turn

_BY_BOT = (Via.BOT, Via.TIMEOUT)
_SEES_WHAT_FOLLOWS = (Via.LINK, Via.FORM, Via.REPLY)
"""These get a page or an answer by mail, which shows what followed the move."""


class OutdatedError(RefusedError):
    """The move comes too late: the match has moved on, or the bot has the turn."""


def play_moves(
    match: MatchContext, number: int, step: int, moves: Sequence[Move], via: Via
) -> tuple[int, str | None]:
    """Play the moves for seat `number` in order, until one is illegal or the turn ends.

    `step` is the length of the log when they were chosen, and must still be so.

    Return how many were played, and why the next was not. Those that were played stand, since they
    may have shown dice or a card. If not even the first can be played, raise an error and change
    nothing.
    """
    seat, turn = match.seat(number), _turn_to_answer(match, number, step, via)
    if not moves:
        raise IllegalMoveError(_("You haven’t chosen anything yet."))
    _check_count(moves)
    match.game.play(match.state, number, moves[0])  # Only as a check, before anything changes.
    if via not in _BY_BOT:
        _record_presence(match, seat, turn, via)
    if match.game.sealed(match.state):
        _play_sealed(match, seat, turn, moves[0], via)
        played, why_not = 1, (_("Your turn had already ended.") if len(moves) > 1 else None)
    else:
        if via == Via.FORM and len(moves) > 1:
            _check_shares(match, number, moves)
        played, why_not = _play_in_order(match, seat, turn, moves, via)
    if via not in _BY_BOT:
        drop_turn_mails(match.session, turn.id, match.now)
        if needs_player(turn):
            call_to_turn(match, turn)
    return played, why_not


def leave_plan(match: MatchContext, seat: Seat, moves: Sequence[Move], seen_step: int) -> None:
    """Store the seat's plan, or clear it if there are no moves.

    If its turn has come since the player looked, the plan plays at once.
    """
    require_playing(match, seat)
    _check_count(moves)
    store_plan(match, seat, moves, max(seen_step, 1))
    flow.advance(match)


def may_move(match: MatchContext, seat: Seat) -> bool:
    """Return whether the seat's player can move now, or change a sealed move."""
    turn = match.turns.get(seat.number)
    if turn is None or not is_playing(seat):
        return False
    return turn.outcome != TurnOutcome.MISSED or match.game.sealed(match.state)


def turn_draft(match: MatchContext, seat: Seat) -> Draft:
    """Return an empty draft of the seat's turn."""
    game, state = match.game, match.state
    legal = game.legal(state, seat.number) if may_move(match, seat) else ()
    return Draft(game, Sketch(game.view(state, seat.number), legal))


def was_played(match: MatchContext, number: int, step: int, moves: Sequence[Move]) -> bool:
    """Return whether the seat's player has already answered that step with all these moves."""
    if not moves or step >= match.step:
        return False
    # The sealed moves of one step stand together, so the seat's own is among the next few.
    entries = match.log(step, step + len(match.seats))
    own = next((entry for entry in entries if entry.body.get("seat") == number), None)
    if own is None or own.via in _BY_BOT or own.body["move"] != str(moves[0]):
        return False
    return len(moves) == 1 or _were_played_next(match.log(own.step + 1), number, moves[1:])


def _turn_to_answer(match: MatchContext, number: int, step: int, via: Via) -> Turn:
    """Return the seat's open turn, or raise `OutdatedError` if it does not wait for this move."""
    turn = match.turns.get(number)
    if turn is None or step != match.step:
        raise OutdatedError(_("The match has moved on, so that move was not made."))
    is_theirs = turn.bot_due is not None if via in _BY_BOT else may_move(match, match.seat(number))
    if not is_theirs:
        raise OutdatedError(_("The bot is playing this turn, so that move was not made."))
    return turn


def _check_count(moves: Sequence[Move]) -> None:
    if len(moves) > MOST_MOVES:
        raise IllegalMoveError(_("Please make at most %(most)d moves at once.", most=MOST_MOVES))


def _check_shares(match: MatchContext, number: int, moves: Sequence[Move]) -> None:
    """Refuse a form that shares out more pieces than there are.

    Sharing out shows nothing hidden, so the form can be refused whole.
    """
    game = match.game
    if most := game.to_share(game.view(match.state, number)):
        legal = game.legal(match.state, number)
        shared = sum(int(game.choices(move)[1]) for move in moves if move in legal)
        if shared > most:
            why = _("That makes %(sum)d, and you have only %(most)d.", sum=shared, most=most)
            raise IllegalMoveError(why)


def _record_presence(match: MatchContext, seat: Seat, turn: Turn, via: Via) -> None:
    """Record that the player has come to take their turn."""
    start_clock(match, turn)
    forget_plan_report(seat)
    if not turn.begun:
        seat.snapshot = match.row.snapshot
    turn.begun = True
    seat.misses_in_a_row = 0
    seat.seen_step = match.step
    match.watcher = seat.number if via in _SEES_WHAT_FOLLOWS else None


def _play_sealed(match: MatchContext, seat: Seat, turn: Turn, move: Move, via: Via) -> None:
    # What was planned for one card is not meant for another.
    if via in _BY_BOT or turn.sealed_move not in (None, str(move)):
        stop_plan(seat, StopReason.OTHER_CARD)
    flow.seal(match, turn, move, via)
    flow.advance(match)


def _play_in_order(
    match: MatchContext, seat: Seat, turn: Turn, moves: Sequence[Move], via: Via
) -> tuple[int, str | None]:
    forced_moves: list[Move] = []
    for played, move in enumerate(moves):
        if forced_moves and move == forced_moves[0]:
            # The player has named a move that was already made for them.
            del forced_moves[0]
            continue
        if turn.ended_at is not None:
            return played, _("Your turn had already ended.")
        try:
            flow.append(match, move_entry(seat.number, move), via)
        except IllegalMoveError as error:
            return played, str(error)
        if via not in _BY_BOT:
            seat.seen_step = match.step
        forced_moves = [m for number, m in flow.advance(match) if number == seat.number]
    return len(moves), None


def _were_played_next(entries: Sequence[LogEntry], number: int, moves: Sequence[Move]) -> bool:
    """Return whether the seat made these moves in a row, but for chance and forced moves."""
    wanted = [str(move) for move in moves]
    for entry in entries:
        is_own = entry.body.get("seat") == number and entry.via not in _BY_BOT
        if wanted and is_own and entry.body["move"] == wanted[0]:
            del wanted[0]
        elif entry.via not in (Via.CHANCE, Via.FORCED):
            break
    return not wanted
