"""The tiles, read from `pieces.toml`, the board that they make, and a whole position."""

import tomllib
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum, auto
from functools import cache
from pathlib import Path
from string import ascii_uppercase
from typing import TYPE_CHECKING

from pbem.gamekit.moves import Seat

if TYPE_CHECKING:
    from pbem.games.baron.events import Fought


@dataclass(frozen=True)
class Terrain:
    """A kind of tile: its value, and how many there are."""

    value: int
    tiles: int


_DATA = tomllib.loads((Path(__file__).parent / "pieces.toml").read_text(encoding="utf-8"))

TERRAINS = {name: Terrain(**row) for name, row in _DATA["terrains"].items()}
KEEPS: dict[int, int] = {int(players): keeps for players, keeps in _DATA["keeps"].items()}
"""How many keeps each player has, by the number of players."""
FACE_DOWN = ""
"""Stands for a tile that a draft would turn up."""
MEADOW = "meadow"
PLUS_ONE = tuple(name for name, terrain in TERRAINS.items() if terrain.value == 1)
PRICES = (0, 1, 3)
"""The honour that each tile on offer costs, from the first to the last."""
BONUSES = {4: 1, 5: 3, 6: 9}
"""The honour for laying a tile, by the number of tiles that it touches."""
LOWEST_HONOUR = -4
"""The least honour that keeps a player out of the dungeon."""


def tile_set(players: int, short: bool = False) -> Counter[str]:
    """Return how many tiles of each terrain a match is played with."""
    if short:
        added = _DATA["added_to_short_with_four"] if players == 4 else ()
        return Counter[str](_DATA["short"]) + Counter(added)
    tiles = Counter({name: terrain.tiles for name, terrain in TERRAINS.items()})
    return tiles - Counter(_DATA["left_out_with_five"] if players == 5 else ())


Cell = str
"""A cell's name, such as `M13`."""
START = "M13"
_SIDE = 25
DIRECTIONS = ((1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1))
"""The offsets of a cell's six neighbours, clockwise from the east."""
COORDINATES = {
    f"{ascii_uppercase[q - 1]}{r}": (q, r) for r in range(1, _SIDE + 1) for q in range(1, _SIDE + 1)
}
CELL_AT = {coordinates: cell for cell, coordinates in COORDINATES.items()}


@cache
def neighbours(cell: Cell) -> tuple[Cell, ...]:
    q, r = COORDINATES[cell]
    return tuple(CELL_AT[q + dq, r + dr] for dq, dr in DIRECTIONS if (q + dq, r + dr) in CELL_AT)


def in_order(cells: Iterable[Cell]) -> list[Cell]:
    return sorted(cells, key=COORDINATES.__getitem__)


@dataclass(frozen=True)
class Keep:
    """A player's piece on the board: a knight, or a baron once it has founded a barony."""

    seat: Seat
    baron: bool = False


@dataclass(frozen=True)
class Board:
    """The tiles and keeps on the table, which everyone can see."""

    tiles: Mapping[Cell, str]
    keeps: Mapping[Cell, Keep]
    """The knights and barons, in the order in which they were placed."""

    def with_tile(self, cell: Cell, terrain: str) -> "Board":
        return replace(self, tiles={**self.tiles, cell: terrain})

    def with_keep(self, cell: Cell, keep: Keep) -> "Board":
        return replace(self, keeps={**self.keeps, cell: keep})

    def without_keeps(self, *cells: Cell) -> "Board":
        return replace(self, keeps={c: keep for c, keep in self.keeps.items() if c not in cells})

    def touching(self, cell: Cell) -> list[Cell]:
        """Return the neighbouring cells that have a tile."""
        return [other for other in neighbours(cell) if other in self.tiles]

    def land(self, cell: Cell) -> frozenset[Cell]:
        """Return the cell and the tiles around it."""
        return frozenset((cell, *self.touching(cell)))

    def values(self, cells: Iterable[Cell]) -> list[int]:
        return [TERRAINS[self.tiles[cell]].value for cell in cells]

    def worth(self, cell: Cell) -> int:
        return sum(self.values(self.land(cell)))

    def bonus(self, cell: Cell) -> int:
        """Return the honour for laying a tile on the cell."""
        return BONUSES.get(len(self.touching(cell)), 0)

    def frontier(self) -> list[Cell]:
        """Return the empty cells that touch a tile."""
        return in_order({n for cell in self.tiles for n in neighbours(cell)} - self.tiles.keys())

    def fits(self, terrain: str, cell: Cell) -> bool:
        """Return whether the terrain may lie on this cell of the frontier."""
        return terrain == MEADOW or all(self.tiles.get(n) != terrain for n in neighbours(cell))

    def free_meadows(self) -> list[Cell]:
        return in_order(
            c for c, tile in self.tiles.items() if tile == MEADOW and c not in self.keeps
        )

    def knights(self) -> list[Cell]:
        return [cell for cell, keep in self.keeps.items() if not keep.baron]

    def barons(self) -> list[Cell]:
        return [cell for cell, keep in self.keeps.items() if keep.baron]

    def surrounded_knights(self) -> list[Cell]:
        return [cell for cell in self.knights() if len(self.touching(cell)) == len(DIRECTIONS)]

    def contested(self, cell: Cell, among: Iterable[Cell]) -> list[Cell]:
        """Return the other players' keeps whose land shares more than meadows with this keep's."""
        rich = {tile for tile in self.land(cell) if self.tiles[tile] != MEADOW}
        seat = self.keeps[cell].seat
        return [
            other for other in among if self.keeps[other].seat != seat and rich & self.land(other)
        ]


class Phase(StrEnum):
    SETUP = auto()
    TAKE = auto()
    LAY = auto()
    KNIGHT = auto()
    OVER = auto()


@dataclass(frozen=True)
class Turn:
    """What a turn has done to the board so far."""

    seat: Seat
    tile: Cell | None = None
    knight: Cell | None = None
    fights: tuple["Fought", ...] = ()
    changed: tuple[Cell, ...] = ()
    """The cells on which a tile or a keep came, went or changed."""


@dataclass(frozen=True)
class State:
    """A whole position, secrets included."""

    phase: Phase
    board: Board
    honour: Mapping[Seat, int]
    hands: Mapping[Seat, tuple[str, ...]]
    display: tuple[str, ...] = ()
    """The tiles on offer, face up. The pile refills them."""
    pile: tuple[str, ...] = ()
    mover: Seat = 1
    resting: int = 0
    """The mover's keeps that went back in this turn, and cannot be used before the next."""
    jailed: tuple[Seat, ...] = ()
    turns: tuple[Turn, ...] = ()
    """The last round of turns, and then the present one."""
    short: bool = False
    """Whether the game is played with the short variant's tiles."""

    def supply(self, seat: Seat) -> int:
        """Return how many of the seat's keeps are not on the board."""
        placed = sum(keep.seat == seat for keep in self.board.keeps.values())
        return KEEPS[len(self.honour)] - placed


def start(players: int, edition: int) -> State:
    return State(Phase.SETUP, Board({}, {}), dict.fromkeys(range(1, players + 1), 0), {})


def start_short(players: int, edition: int) -> State:
    return replace(start(players, edition), short=True)
