"""What can happen in Conquest."""

from dataclasses import dataclass

from pbem.gamekit.moves import Event, Seat


@dataclass(frozen=True)
class RoundBegan(Event):
    round: int


@dataclass(frozen=True)
class Attacked(Event):
    seat: Seat
    source: str
    target: str
    attack: tuple[int, ...]
    defence: tuple[int, ...]
    defender: Seat = 0
    """0 for a neutral territory."""

    @property
    def won(self) -> bool:
        return sum(self.attack) > sum(self.defence)


@dataclass(frozen=True)
class Placed(Event):
    seat: Seat
    territory: str
    units: int


@dataclass(frozen=True)
class FoundNoRoom(Event):
    seat: Seat
    units: int


@dataclass(frozen=True)
class WipedOut(Event):
    seat: Seat
