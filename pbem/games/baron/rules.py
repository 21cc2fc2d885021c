"""The course of a turn, the dungeon, and the end."""

from collections.abc import Mapping
from dataclasses import replace

from pbem.gamekit.moves import Event, IllegalMoveError, Move, Seat, move
from pbem.games.baron import events
from pbem.games.baron.board import Board, Cell, Keep
from pbem.games.baron.founding import found, honour_changes
from pbem.games.baron.pieces import LOWEST_HONOUR, PRICES
from pbem.games.baron.refusals import fault_in
from pbem.games.baron.state import Phase, State
from pbem.language import _

Result = tuple[State, list[Event]]


def over(state: State) -> bool:
    return state.phase is Phase.OVER


def scores(state: State) -> tuple[int, ...]:
    return tuple(state.honour.values())


def ends_round(before: State, after: State) -> bool:
    return after.mover < before.mover


def waiting(state: State) -> frozenset[Seat]:
    return frozenset([] if state.phase in (Phase.SETUP, Phase.OVER) else [state.mover])


def legal(state: State, seat: Seat) -> list[Move]:
    if seat not in waiting(state):
        return []
    board = state.board
    if state.phase is Phase.LAY:
        hand, frontier = dict.fromkeys(state.hands[seat]), board.frontier()
        lays = [
            move("lay", tile, cell) for tile in hand for cell in frontier if board.fits(tile, cell)
        ]
        return lays or [move("discard", tile) for tile in hand]
    if state.phase is Phase.TAKE:
        candidates = [move("take", slot) for slot in range(1, len(PRICES) + 1)]
    else:
        candidates = [*(move("knight", cell) for cell in board.free_meadows()), move("done")]
    return [candidate for candidate in candidates if not fault_in(state, candidate)]


def play(state: State, seat: Seat, chosen: Move) -> Result:
    if seat not in waiting(state):
        raise IllegalMoveError(_("It is not your turn."))
    if fault := fault_in(state, chosen):
        raise IllegalMoveError(fault)
    match chosen.verb, chosen.args:
        case "take", (slot,):
            return _take(state, int(slot) - 1)
        case "lay", (terrain, cell):
            return _lay(_without_tile(state, terrain), terrain, cell)
        case "discard", (terrain,):
            return _without_tile(state, terrain), [events.Discarded(seat, terrain)]
        case "knight", (cell,):
            board = state.board.with_keep(cell, Keep(seat))
            return _end_turn(*_settle(state, board, cell, events.Knighted(seat, cell)))
    return _end_turn(state, [])


def _take(state: State, slot: int) -> Result:
    seat, tile = state.mover, state.display[slot]
    state = replace(
        _honoured(state, {seat: -PRICES[slot]}),
        phase=Phase.LAY,
        hands={**state.hands, seat: tuple(sorted((*state.hands[seat], tile)))},
        display=state.display[:slot] + state.display[slot + 1 :] + state.pile[:1],
        pile=state.pile[1:],
    )
    emptied = [] if state.display else [events.DisplayEmptied()]
    return state, [events.Took(seat, tile, PRICES[slot]), *emptied]


def _without_tile(state: State, terrain: str) -> State:
    hand = list(state.hands[state.mover])
    hand.remove(terrain)
    return replace(state, phase=Phase.KNIGHT, hands={**state.hands, state.mover: tuple(hand)})


def _lay(state: State, terrain: str, cell: Cell) -> Result:
    seat, bonus, supply = state.mover, state.board.bonus(cell), state.supply(state.mover)
    board, laid = state.board.with_tile(cell, terrain), events.Laid(seat, terrain, cell, bonus)
    state, happened = _settle(_honoured(state, {seat: bonus}), board, cell, laid)
    if seat in state.jailed or len(_free(state)) <= 1:
        return _end_turn(state, happened)
    return replace(state, resting=state.supply(seat) - supply), happened


def _settle(state: State, board: Board, cell: Cell, cause: Event) -> Result:
    """Apply what follows from a new tile or knight: the founding, and then the dungeon.

    Return the new state and the events.
    """
    after, happened = found(board, board.surrounded_knights(), state.jailed)
    state = _honoured(state, honour_changes(happened))
    jailed = [seat for seat in _free(state) if state.honour[seat] < LOWEST_HONOUR]
    changed = [at for at, keep in board.keeps.items() if after.keeps.get(at) != keep]
    *earlier, (mover, cells) = state.changes
    state = replace(
        state,
        board=after,
        jailed=(*state.jailed, *jailed),
        hands={**state.hands, **dict.fromkeys(jailed, ())},
        changes=(*earlier, (mover, (*cells, cell, *changed))),
    )
    return state, [cause, *happened, *map(events.Jailed, jailed)]


def _end_turn(state: State, happened: list[Event]) -> Result:
    free = _free(state)
    if len(free) <= 1:
        return replace(state, phase=Phase.OVER), happened
    for seat in sorted(free, key=lambda seat: seat <= state.mover):
        if state.hands[seat]:
            phase = Phase.TAKE if state.display else Phase.LAY
            changes = (*state.changes[-len(state.honour) :], (seat, ()))
            return replace(state, phase=phase, mover=seat, resting=0, changes=changes), happened
    board, last_fights = found(state.board, state.board.knights(), state.jailed, small=True)
    state = replace(_honoured(state, honour_changes(last_fights)), phase=Phase.OVER, board=board)
    heading = [events.SmallBaroniesBegan()] if last_fights else []
    return state, [*happened, *heading, *last_fights]


def _free(state: State) -> list[Seat]:
    return [seat for seat in state.honour if seat not in state.jailed]


def _honoured(state: State, changes: Mapping[Seat, int]) -> State:
    return replace(
        state, honour={s: honour + changes.get(s, 0) for s, honour in state.honour.items()}
    )
