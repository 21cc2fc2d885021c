"""What one seat, or a spectator, may see."""

from collections.abc import Mapping
from dataclasses import dataclass

from pbem.gamekit.moves import Seat
from pbem.games.baron.board import Board, Cell
from pbem.games.baron.state import Phase, State


@dataclass(frozen=True)
class View:
    seat: Seat | None
    phase: Phase
    mover: Seat
    board: Board
    honour: Mapping[Seat, int]
    supply: Mapping[Seat, int]
    jailed: tuple[Seat, ...]
    hand: tuple[str, ...]
    display: tuple[str, ...]
    pile_size: int
    changed: frozenset[Cell]
    """The cells changed since the reader's last turn or, for a spectator, in the last round."""
    resting: int = 0
    """The mover's keeps that went back in this turn."""
    short: bool = False


def view(state: State, seat: Seat | None) -> View:
    return View(
        seat=seat,
        phase=state.phase,
        mover=state.mover,
        board=state.board,
        honour=state.honour,
        supply={other: state.supply(other) for other in state.honour},
        jailed=state.jailed,
        hand=state.hands.get(seat, ()) if seat else (),
        display=state.display,
        pile_size=len(state.pile),
        changed=_changed(state, seat),
        resting=state.resting,
        short=state.short,
    )


def _changed(state: State, seat: Seat | None) -> frozenset[Cell]:
    changed: set[Cell] = set()
    for age, (mover, cells) in enumerate(reversed(state.changes)):
        if age and mover == seat:
            break
        changed.update(cells)
    return frozenset(changed)
