"""Knights trying to found baronies, and the fights that this takes."""

from collections import Counter
from collections.abc import Collection, Sequence

from pbem.gamekit.moves import Event, Seat
from pbem.games.baron import events
from pbem.games.baron.board import Board, Cell, Keep
from pbem.games.baron.events import Side, half


def found(
    board: Board, knights: Sequence[Cell], jailed: Collection[Seat], small: bool = False
) -> tuple[Board, list[Event]]:
    """Let the knights all try to found baronies at once.

    Return the new board and the events. Give the knights in the order in which they were placed.
    """
    contested = {knight: board.contested(knight, knights) for knight in knights}
    first = {k: _side(board, k, [*_rivals(board, k), *contested[k]], small) for k in knights}
    duels = [
        events.Fought(first[knight], tuple(first[other] for other in others), against_barons=False)
        for knight, others in contested.items()
        if others
    ]
    beaten = [duel.knight.cell for duel in duels if not duel.won]
    board = board.without_keeps(*beaten)
    happened: list[Event] = [*duels]
    too_strong: set[tuple[Seat, Cell]] = set()
    for knight in sorted(knights, key=lambda knight: -first[knight].strength):
        if knight not in beaten:
            board, more = _try_alone(board, knight, too_strong, jailed, small)
            happened += more
    return board, happened


def honour_changes(happened: Sequence[Event]) -> Counter[Seat]:
    changes: Counter[Seat] = Counter()
    for event in happened:
        if isinstance(event, events.Fell | events.Founded):
            changes[event.seat] += event.honour
    return changes


def earnings(board: Board, knight: Cell) -> int:
    seat = board.keeps[knight].seat
    own_barons = [baron for baron in board.barons() if board.keeps[baron].seat == seat]
    return sum(_side(board, knight, own_barons).values)


def _try_alone(
    board: Board,
    knight: Cell,
    too_strong: set[tuple[Seat, Cell]],
    jailed: Collection[Seat],
    small: bool,
) -> tuple[Board, list[Event]]:
    """Let one knight fight its rival barons and found a barony.

    Return the new board and the events. `too_strong` collects, for each player, the barons that one
    of their knights has lost to.
    """
    seat, rivals = board.keeps[knight].seat, _rivals(board, knight)
    if any((seat, rival) in too_strong for rival in rivals):
        return board.without_keeps(knight), [events.Withdrew(seat, knight)]
    happened: list[Event] = []
    if rivals:
        defenders = tuple(_side(board, rival, [knight]) for rival in rivals)
        fight = events.Fought(_side(board, knight, rivals, small), defenders, against_barons=True)
        happened.append(fight)
        if not fight.won:
            too_strong.update((seat, rival) for rival in rivals)
            return board.without_keeps(knight), happened
        for loser in defenders:
            shared = sum(board.values(board.land(loser.cell) & board.land(knight)))
            happened.append(
                events.Fell(loser.seat, loser.cell, 0 if loser.seat in jailed else -shared)
            )
    honour = max(0, half(earnings(board, knight))) if small else earnings(board, knight)
    happened.append(events.Founded(seat, knight, 0 if seat in jailed else honour, small))
    return board.without_keeps(*rivals).with_keep(knight, Keep(seat, baron=True)), happened


def _rivals(board: Board, knight: Cell) -> list[Cell]:
    return board.contested(knight, board.barons())


def _side(board: Board, keep: Cell, others: Sequence[Cell], halved: bool = False) -> Side:
    """Return the keep as a side in a fight, with the land that it shares with none of `others`."""
    own = board.land(keep).difference(*map(board.land, others))
    values = sorted(filter(None, board.values(own)), reverse=True)
    return Side(board.keeps[keep].seat, keep, tuple(values), halved)
