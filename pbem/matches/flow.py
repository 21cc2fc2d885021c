"""Writing the log, and all that follows by itself: chance, forced moves, new turns, the end."""

from collections.abc import Sequence

from pbem.games.dice import chance_dice
from pbem.games.log import Entry, apply_entry, move_entry
from pbem.games.moves import Move, places
from pbem.matches.table import Table, is_playing
from pbem.matches.turns import end_turns, open_turn
from pbem.store.tables import LogEntry, NoticeKind, Outcome, Status, Via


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
    while not game.over(table.state):
        waiting = sorted(game.waiting(table.state))
        if not waiting:
            dice = chance_dice(match.seed, match.chance_entries)
            append(table, game.roll(table.state, dice), Via.CHANCE)
            continue
        # A sealed step never plays itself: sealing at once would give the hand away.
        sealed = game.sealed(table.state)
        end_turns(table, but=None if sealed else waiting[0])
        if sealed or len(legal := game.legal(table.state, waiting[0])) > 1:
            for number in waiting:
                if number not in table.turns:
                    open_turn(table, table.seat(number))
            break
        append(table, move_entry(waiting[0], legal[0]), Via.FORCED)
        forced.append((waiting[0], legal[0]))
    for seat, score in zip(table.seats, game.scores(table.state), strict=True):
        seat.score = score
    if game.over(table.state):
        finish(table, Outcome.PLAYED)
    return forced


def reveal(table: Table) -> None:
    """Appends the sealed moves together."""
    step = table.match.step
    for number, turn in sorted(table.turns.items()):
        assert turn.sealed_move is not None
        assert turn.sealed_via is not None
        append(table, move_entry(number, table.game.parse(turn.sealed_move)), turn.sealed_via)
    end_turns(table)
    run_on(table)
    for seat in table.seats:
        hears_anyway = seat.number == table.match.watcher or seat.number in table.turns
        if is_playing(seat) and table.running and not hears_anyway:
            table.notify(seat, NoticeKind.REVEAL, step, step=step)


def finish(table: Table, outcome: Outcome, set_places: Sequence[int] | None = None) -> None:
    end_turns(table, outcome)
    table.match.status, table.match.ended_at = Status.OVER, table.now
    table.tell_league()
    # Whoever left is placed behind all who stayed, and a later leaver ahead of an earlier one.
    standings = [(seat.left is None, seat.left or seat.score) for seat in table.seats]
    for seat, place in zip(table.seats, set_places or places(standings), strict=True):
        seat.place = place
        table.notify(seat, NoticeKind.RESULT)
