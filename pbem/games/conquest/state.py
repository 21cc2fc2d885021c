"""A position: who holds each territory with how many units, and whose turn it is."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import StrEnum, auto

from pbem.gamekit.moves import Seat
from pbem.games.conquest.events import Attacked

NEUTRAL = 0
ROUNDS = 10


class Phase(StrEnum):
    SETUP = auto()
    ATTACK = auto()
    DICE = auto()
    PLACE = auto()
    OVER = auto()


@dataclass(frozen=True)
class Territory:
    capacity: int
    neighbours: tuple[str, ...]
    owner: Seat
    units: int

    @property
    def room(self) -> int:
        return self.capacity - self.units


@dataclass(frozen=True)
class State:
    """A whole position. The dice to come are not in it."""

    phase: Phase
    territories: Mapping[str, Territory]
    round: int = 1
    mover: Seat = 1
    attack: tuple[str, str] | None = None
    """The source and the target of the attack whose dice are due."""
    to_place: int = 0
    taken: tuple[str, ...] = ()
    """The territories conquered in this turn."""
    taken_before: tuple[str, ...] = ()
    """The territories conquered in the turn before."""
    battles: tuple[Attacked, ...] = ()
    """The attacks of this turn."""
    battles_before: tuple[Attacked, ...] = ()
    """The attacks of the turn before."""
    placed: str | None = None
    """The territory that last got new units, unless there has been an attack since."""

    def held(self, seat: Seat) -> list[str]:
        """Return the names of the seat's territories."""
        return [name for name, territory in self.territories.items() if territory.owner == seat]

    def targets(self, name: str) -> list[str]:
        """Return the territory's neighbours that have another owner."""
        own = self.territories[name]
        return [other for other in own.neighbours if self.territories[other].owner != own.owner]

    def with_units(self, name: str, units: int, owner: Seat | None = None) -> "State":
        old = self.territories[name]
        new = replace(old, units=units, owner=owner or old.owner)
        return replace(self, territories={**self.territories, name: new})


def start(players: int, edition: int) -> State:
    return State(Phase.SETUP, {})


def opponent(seat: Seat) -> Seat:
    return 3 - seat


def reinforcements(territories: int) -> int:
    """Return how many new units a player with that many territories gets."""
    return (territories + 1) // 2
