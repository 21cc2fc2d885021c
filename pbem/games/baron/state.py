"""A position, secrets included."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import StrEnum, auto

from pbem.gamekit.moves import Seat
from pbem.games.baron.board import Board, Cell
from pbem.games.baron.pieces import KEEPS


class Phase(StrEnum):
    SETUP = auto()
    TAKE = auto()
    LAY = auto()
    KNIGHT = auto()
    OVER = auto()


@dataclass(frozen=True)
class State:
    phase: Phase
    board: Board
    honour: Mapping[Seat, int]
    hands: Mapping[Seat, tuple[str, ...]]
    display: tuple[str, ...] = ()
    pile: tuple[str, ...] = ()
    mover: Seat = 1
    resting: int = 0
    """The mover's keeps that went back in this turn, and cannot be used before the next."""
    jailed: tuple[Seat, ...] = ()
    changes: tuple[tuple[Seat, tuple[Cell, ...]], ...] = ()
    """The mover and the cells that changed, for each of the latest turns."""
    short: bool = False
    """Whether the game is played with the short variant's tiles."""

    def supply(self, seat: Seat) -> int:
        placed = sum(keep.seat == seat for keep in self.board.keeps.values())
        return KEEPS[len(self.honour)] - placed


def start(players: int, edition: int) -> State:
    return State(Phase.SETUP, Board({}, {}), dict.fromkeys(range(1, players + 1), 0), {})


def start_short(players: int, edition: int) -> State:
    return replace(start(players, edition), short=True)
