"""The log, and all that follows a move by itself.

That is chance, forced and planned moves, revealing sealed ones, new turns, and the match's end.
"""

from pbem.db import mails
from pbem.db.tables import LogEntry, MatchStatus, Seat, Turn, TurnOutcome, Via
from pbem.gamekit.dice import chance_dice
from pbem.gamekit.log import Entry, apply_entry, move_entry
from pbem.gamekit.moves import Move, places
from pbem.matches.attendance import absent_seats
from pbem.matches.clocks import stop_clock
from pbem.matches.context import MatchContext, is_playing, needs_player
from pbem.matches.plans import stop_left_over_plan, take_planned_move
from pbem.matches.snapshots import freeze
from pbem.matches.turn_mail import call_to_turn, queue_turn_mail


def append(match: MatchContext, entry: Entry, via: str) -> None:
    """Apply a move or a chance outcome to the state, and add it to the log."""
    row = match.row
    match.state, _events = apply_entry(match.game, match.state, entry)
    match.session.add(
        LogEntry(match_id=row.id, step=row.step, body=dict(entry), at=match.now, via=via)
    )
    row.step += 1
    if via == Via.CHANCE:
        row.chance_entries += 1


def advance(match: MatchContext) -> list[tuple[int, Move]]:
    """Play on until somebody has a choice. Return the forced moves, each with its seat number."""
    game, row, earlier_turns = match.game, match.row, dict(match.turns)
    forced: list[tuple[int, Move]] = []
    reveal_steps: dict[int, int] = {}
    while not game.over(match.state):
        waiting = sorted(game.waiting(match.state))
        if not waiting:
            dice = chance_dice(row.seed, row.chance_entries)
            append(match, game.roll(match.state, dice), Via.CHANCE)
        elif game.sealed(match.state):
            _open_sealed_turns(match, waiting)
            if match.awaited:
                break
            reveal_steps |= _reveal(match)
        else:
            automatic = _pass_turn_to(match, match.seat(waiting[0]))
            if automatic is None:
                break
            move, via = automatic
            append(match, move_entry(waiting[0], move), via)
            if via == Via.FORCED:
                forced.append((waiting[0], move))
    _store_position(match)
    if game.over(match.state):
        finish(match, TurnOutcome.PLAYED)
    for number, turn in match.turns.items():
        if turn is not earlier_turns.get(number) and needs_player(turn):
            match.session.flush()  # The mail names the turn by its id.
            call_to_turn(match, turn)
    _queue_reveal_mails(match, reveal_steps)
    return forced


def seal(match: MatchContext, turn: Turn, move: Move, via: Via) -> None:
    """Store a secret move in its turn, outside the log, where no view can leak it."""
    turn.sealed_move = str(move)
    turn.sealed_via = via
    turn.chosen_at = None if via in (Via.BOT, Via.TIMEOUT, Via.PLAN) else match.now
    turn.bot_due = None
    stop_clock(match, turn)


def hand_to_bot(match: MatchContext, turn: Turn, outcome: TurnOutcome) -> None:
    """Stop the turn's clock and leave the rest to the bot. A move that is sealed stands."""
    stop_clock(match, turn)
    turn.outcome = outcome
    if not turn.sealed_move:
        match.request_bot(turn)


def hand_to_player(match: MatchContext, turn: Turn) -> None:
    """Give an open turn to a person who has only now come to the seat, with a fresh clock."""
    turn.allowance = match.seat_of(turn).bank
    turn.outcome = turn.bot_due = turn.sealed_move = turn.sealed_via = turn.chosen_at = None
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
        turn.ended_at, turn.bot_due = match.now, None
        turn.outcome = turn.outcome or outcome


def finish(match: MatchContext, outcome: TurnOutcome, is_placed: bool = True) -> None:
    """End the match, and queue the result. Its seats are placed, unless a ruling does that."""
    end_turns(match, outcome)
    match.row.status, match.row.ended_at = MatchStatus.OVER, match.now
    match.request_league_sync()
    for seat, place in zip(match.seats, final_places(match), strict=True):
        seat.place = place if is_placed else None
        match.notify(seat, mails.Result())
    match.tell_absent_host()


def final_places(match: MatchContext) -> tuple[int, ...]:
    """Return each seat's place, by score.

    Whoever left is placed behind all who stayed, and a later leaver ahead of an earlier one.
    Whoever stayed but was absent comes between the two.
    """
    absent = absent_seats(match)

    def merit(seat: Seat) -> tuple[bool, bool, int]:
        return seat.leave_order is None, seat.number not in absent, seat.leave_order or seat.score

    return places([merit(seat) for seat in match.seats])


def _pass_turn_to(match: MatchContext, seat: Seat) -> tuple[Move, Via] | None:
    """End the others' turns and open this seat's. A forced move alone opens none.

    Return its planned move or its only legal one, or None if it has to choose.
    """
    end_turns(match, but=seat.number)
    planned, legal = take_planned_move(match, seat), match.game.legal(match.state, seat.number)
    if (planned or len(legal) > 1) and seat.number not in match.turns:
        _open_turn(match, seat)
    if planned:
        return planned, Via.PLAN
    return (legal[0], Via.FORCED) if len(legal) == 1 else None


def _open_turn(match: MatchContext, seat: Seat) -> None:
    """Open the seat's next turn. If no person plays the seat, call on the bot."""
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
    if not is_playing(seat):
        match.request_bot(turn)


def _open_sealed_turns(match: MatchContext, waiting: list[int]) -> None:
    """Open a turn for each seat that must choose in secret, and seal any planned moves.

    A sole legal move is not played for its seat here, since sealing at once would give the hand
    away.
    """
    if any(turn.first_step != match.step for turn in match.turns.values()):
        end_turns(match)
    for seat in map(match.seat, waiting):
        if seat.number not in match.turns:
            _open_turn(match, seat)
            stop_left_over_plan(match, seat)
        if planned := take_planned_move(match, seat):
            seal(match, match.turns[seat.number], planned, Via.PLAN)


def _reveal(match: MatchContext) -> dict[int, int]:
    """Append the sealed moves together. Return that step for each seat that chose unplanned."""
    step, turns = match.step, sorted(match.turns.items())
    for number, turn in turns:
        assert turn.sealed_move is not None
        assert turn.sealed_via is not None
        append(match, move_entry(number, match.game.parse(turn.sealed_move)), turn.sealed_via)
    end_turns(match)
    return {number: step for number, turn in turns if turn.sealed_via != Via.PLAN}


def _store_position(match: MatchContext) -> None:
    """Store the snapshot and the scores, so that no reader has to replay the log."""
    match.row.snapshot = freeze(match.game, match.state, match.step)
    for seat, score in zip(match.seats, match.game.scores(match.state), strict=True):
        seat.score = score


def _queue_reveal_mails(match: MatchContext, reveal_steps: dict[int, int]) -> None:
    """Tell what was revealed to those who see it neither on a page nor in a turn's mail."""
    for number, step in reveal_steps.items():
        hears_anyway = number == match.watcher or number in match.awaited
        if is_playing(match.seat(number)) and match.running and not hears_anyway:
            match.notify(match.seat(number), mails.Reveal(step=step), step)
