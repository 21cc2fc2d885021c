"""What can happen in Baron."""

from dataclasses import dataclass

from pbem.gamekit.moves import Event, Seat
from pbem.games.baron.state import Cell


@dataclass(frozen=True)
class Side:
    """A keep in a fight."""

    seat: Seat
    cell: Cell
    values: tuple[int, ...]
    """The values of the tiles that count for it, without the meadows."""
    halved: bool

    @property
    def strength(self) -> int:
        return half(sum(self.values)) if self.halved else sum(self.values)


def half(value: int) -> int:
    """Return half the value, rounded up: 3 gives 2, and -3 gives -1."""
    return -(-value // 2)


@dataclass(frozen=True)
class Took(Event):
    seat: Seat
    terrain: str
    price: int


@dataclass(frozen=True)
class Laid(Event):
    seat: Seat
    terrain: str
    cell: Cell
    bonus: int


@dataclass(frozen=True)
class Discarded(Event):
    seat: Seat
    terrain: str


@dataclass(frozen=True)
class Knighted(Event):
    seat: Seat
    cell: Cell


@dataclass(frozen=True)
class Fought(Event):
    knight: Side
    opponents: tuple[Side, ...]
    against_barons: bool

    @property
    def won(self) -> bool:
        return all(self.knight.strength > opponent.strength for opponent in self.opponents)


@dataclass(frozen=True)
class Withdrew(Event):
    """A knight went back without a fight, as its player has just lost to the same baron."""

    seat: Seat
    cell: Cell


@dataclass(frozen=True)
class Fell(Event):
    """A baron lost a fight, and with it the barony."""

    seat: Seat
    cell: Cell
    honour: int
    """The change in honour, which is usually a loss."""


@dataclass(frozen=True)
class Founded(Event):
    seat: Seat
    cell: Cell
    honour: int
    small: bool


@dataclass(frozen=True)
class Jailed(Event):
    seat: Seat


@dataclass(frozen=True)
class DisplayEmptied(Event):
    pass


@dataclass(frozen=True)
class SmallBaroniesBegan(Event):
    pass
