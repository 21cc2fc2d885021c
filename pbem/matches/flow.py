"""The log, and all that follows by itself: chance, forced and planned moves, new turns, the end."""

from collections.abc import Sequence

from pbem.games.dice import chance_dice
from pbem.games.log import Entry, apply_entry, move_entry
from pbem.games.moves import Move, places
from pbem.games.snapshots import freeze
from pbem.matches.plans import next_planned
from pbem.matches.table import Table, is_playing
from pbem.matches.timing import stop_clock
from pbem.matches.turns import end_turns, open_turn
from pbem.store.tables import LogEntry, NoticeKind, Outcome, Seat, Status, Turn, Via


def append(table: Table, entry: Entry, via: str) -> None:
    match = table.match
    table.state, _events = apply_entry(table.game, table.state, entry)
    table.session.add(
        LogEntry(match_id=match.id, step=match.step, body=dict(entry), at=table.now, via=via)
    )
    match.step += 1
    match.chance_entries += via == Via.CHANCE


def run_on(table: Table) -> list[tuple[int, Move]]:
    """Plays until somebody has a choice, and returns the moves that played themselves."""
    game, match = table.game, table.match
    forced: list[tuple[int, Move]] = []
    unaware: dict[int, int] = {}
    while not game.over(table.state):
        waiting = sorted(game.waiting(table.state))
        if not waiting:
            dice = chance_dice(match.seed, match.chance_entries)
            append(table, game.roll(table.state, dice), Via.CHANCE)
        elif game.sealed(table.state):
            if not _all_have_sealed(table, waiting):
                break
            unaware |= _reveal(table)
        elif not _play_unasked(table, table.seat(waiting[0]), forced):
            break
    match.snapshot = freeze(game, table.state, match.step)
    for seat, score in zip(table.seats, game.scores(table.state), strict=True):
        seat.score = score
    if game.over(table.state):
        finish(table, Outcome.PLAYED)
    for number, step in unaware.items():
        hears_anyway = number == match.watcher or number in table.awaited
        if is_playing(table.seat(number)) and table.running and not hears_anyway:
            table.notify(table.seat(number), NoticeKind.REVEAL, step, step=step)
    return forced


def seal(table: Table, turn: Turn, move: Move, via: Via) -> None:
    """The move waits outside the log, where no view can leak it."""
    turn.sealed_move, turn.sealed_via, turn.bot_due = str(move), via, None
    stop_clock(table, turn)


def _all_have_sealed(table: Table, waiting: list[int]) -> bool:
    """A sealed step never plays itself: sealing at once would give the hand away."""
    if any(turn.first_step != table.match.step for turn in table.turns.values()):
        end_turns(table)
    for seat in map(table.seat, waiting):
        if seat.number not in table.turns:
            open_turn(table, seat)
        if planned := next_planned(table, seat):
            seal(table, table.turns[seat.number], planned, Via.PLAN)
    return not table.awaited


def _reveal(table: Table) -> dict[int, int]:
    """Appends the sealed moves together. Returns the step, for each seat that may want a mail."""
    step, turns = table.match.step, sorted(table.turns.items())
    for number, turn in turns:
        assert turn.sealed_move is not None
        assert turn.sealed_via is not None
        append(table, move_entry(number, table.game.parse(turn.sealed_move)), turn.sealed_via)
    end_turns(table)
    return {number: step for number, turn in turns if turn.sealed_via != Via.PLAN}


def _play_unasked(table: Table, seat: Seat, forced: list[tuple[int, Move]]) -> bool:
    """Plays a planned move, or the only legal one. Otherwise the seat has a turn to take."""
    end_turns(table, but=seat.number)
    planned, legal = next_planned(table, seat), table.game.legal(table.state, seat.number)
    if (planned or len(legal) > 1) and seat.number not in table.turns:
        open_turn(table, seat)
    if planned:
        append(table, move_entry(seat.number, planned), Via.PLAN)
    elif len(legal) == 1:
        append(table, move_entry(seat.number, legal[0]), Via.FORCED)
        forced.append((seat.number, legal[0]))
    return bool(planned) or len(legal) == 1


def finish(table: Table, outcome: Outcome, set_places: Sequence[int] | None = None) -> None:
    end_turns(table, outcome)
    table.match.status, table.match.ended_at = Status.OVER, table.now
    table.tell_league()
    for seat, place in zip(table.seats, set_places or final_places(table), strict=True):
        seat.place = place
        table.notify(seat, NoticeKind.RESULT)


def final_places(table: Table) -> tuple[int, ...]:
    """Whoever left is placed behind all who stayed, and a later leaver ahead of an earlier one."""
    return places([(seat.left is None, seat.left or seat.score) for seat in table.seats])
