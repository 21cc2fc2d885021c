"""What can happen in Rival Kings."""

from dataclasses import dataclass

from pbem.gamekit.moves import Event, Seat


@dataclass(frozen=True)
class RoundBegan(Event):
    round: int


@dataclass(frozen=True)
class Dealt(Event):
    hand: tuple[str, ...]


@dataclass(frozen=True)
class Revealed(Event):
    cards: tuple[tuple[Seat, str], ...]
    """Each seat and its card, in the order of acting that the markers now give."""
    dummy_card: str | None
    marked: tuple[Seat, ...]
    """The seats that took a marker, once for each marker."""


@dataclass(frozen=True)
class Clashed(Event):
    seats: tuple[Seat, ...]


@dataclass(frozen=True)
class Attacked(Event):
    seat: Seat
    victim: Seat


@dataclass(frozen=True)
class MetDummy(Event):
    seat: Seat
    same_rank: bool


@dataclass(frozen=True)
class Spared(Event):
    """A player's protection by the guard from a theft, or by the judge from a marker."""

    seat: Seat
    subject: str


@dataclass(frozen=True)
class OrderSet(Event):
    seats: tuple[Seat, ...]


@dataclass(frozen=True)
class Stole(Event):
    seat: Seat
    victim: Seat
    action: str | None
    """The stolen action, or None if the attacker passed."""


@dataclass(frozen=True)
class Used(Event):
    seat: Seat
    subject: str


@dataclass(frozen=True)
class ReturnedMarkers(Event):
    seat: Seat
    count: int


@dataclass(frozen=True)
class GaveMarker(Event):
    seat: Seat
    receiver: Seat


@dataclass(frozen=True)
class TookPile(Event):
    seat: Seat
    stack: str
    coins: int
    top: str | None
    neighbour_top: str | None
    """These two cards give the stack its name."""


@dataclass(frozen=True)
class Refilled(Event):
    pass


@dataclass(frozen=True)
class Bought(Event):
    seat: Seat
    card: str
    price: int
    stack: str


@dataclass(frozen=True)
class RanOut(Event):
    stack: str


@dataclass(frozen=True)
class Earned(Event):
    seat: Seat
    coins: int


@dataclass(frozen=True)
class PickedPocket(Event):
    seat: Seat
    victim: Seat


@dataclass(frozen=True)
class Buried(Event):
    seat: Seat
    card: str
    stack: str


@dataclass(frozen=True)
class Swapped(Event):
    seat: Seat
    given: str
    other: Seat
    taken: str


@dataclass(frozen=True)
class Idled(Event):
    seat: Seat
