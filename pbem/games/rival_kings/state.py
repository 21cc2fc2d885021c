"""The cards, read from `pieces.toml`, and a whole position, secrets included."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import StrEnum, auto
from pathlib import Path
from typing import Any

from pbem.gamekit.moves import Seat


@dataclass(frozen=True)
class Character:
    """A character card: its actions in their order, and the rank that it attacks."""

    rank: str
    actions: tuple[str, ...]
    target: str | None


@dataclass(frozen=True)
class Kind:
    """A subject and the building that makes a perfect set with it."""

    colour: str
    cost: int
    symbol: str
    subject: str
    building: str
    action: str | None = None


_DATA = tomllib.loads((Path(__file__).parent / "pieces.toml").read_text(encoding="utf-8"))

CHARACTERS = {
    row["rank"]: Character(row["rank"], tuple(row["actions"]), row.get("target"))
    for row in _DATA["characters"]
}
KINDS = tuple(Kind(**row) for row in _DATA["kinds"])
SUBJECTS = {kind.subject: kind for kind in KINDS}
BUILDINGS = {kind.building: kind for kind in KINDS}
KIND_OF = SUBJECTS | BUILDINGS
"""The kind of each subject and each building."""
SYMBOLS: dict[str, str] = _DATA["symbols"]

SEAL = "*"
"""Marks the one of a rank's two cards that bears a seal. It goes first if all else is equal."""
CHARACTER_CARDS = tuple(rank + seal for rank in CHARACTERS for seal in ("", SEAL))
SUBJECT_STACKS = ("S1", "S2")
BUILDING_STACKS = ("B1", "B2")
STACKS = SUBJECT_STACKS + BUILDING_STACKS
NEIGHBOUR = {"S1": "S2", "S2": "S1", "B1": "B2", "B2": "B1"}
"""The other stack of the same cards."""

COPIES = 2
STACK_SIZE = 8
HAND_SIZE = 3
ALL_COINS = 48
_STARTING_COINS = 5
PILE_COINS = 2
PASSES = 2
"""How often in a round everyone plays a character."""
LAST_ROUND = 20


def character(card: str) -> Character:
    return CHARACTERS[card.removesuffix(SEAL)]


class Phase(StrEnum):
    SETUP = auto()
    DEAL = auto()
    SEAL = auto()
    THEFT = auto()
    ACT = auto()
    OVER = auto()


@dataclass(frozen=True)
class Court:
    """What a player has on the table, for all to see."""

    coins: int = _STARTING_COINS
    markers: int = 1
    subjects: tuple[str, ...] = ()
    buildings: tuple[str, ...] = ()

    @property
    def servant(self) -> str | None:
        """The newest subject: the only one that works."""
        return self.subjects[-1] if self.subjects else None

    def price(self, card: str) -> int:
        bargainer = "herald" if card in SUBJECTS else "mason"
        return KIND_OF[card].cost - (self.servant == bargainer)

    def has_spare(self, building: str) -> bool:
        """Return whether the court has a copy of the building that is in no perfect set."""
        return self.buildings.count(building) > self.subjects.count(KIND_OF[building].subject)

    def gaining(self, coins: int = 0, markers: int = 0) -> "Court":
        return replace(self, coins=self.coins + coins, markers=max(0, self.markers + markers))

    def buying(self, card: str) -> "Court":
        paid = self.gaining(coins=-self.price(card))
        if card in SUBJECTS:
            return replace(paid, subjects=(*self.subjects, card))
        return replace(paid, buildings=(*self.buildings, card))

    def swapping(self, given: str, taken: str) -> "Court":
        kept = list(self.buildings)
        kept.remove(given)
        return replace(self, buildings=(*kept, taken))


@dataclass(frozen=True)
class Role:
    """A revealed character, and what has become of it in this pass."""

    card: str
    clashing: bool = False
    covered: tuple[str, ...] = ()
    """The actions that were stolen from it."""
    taken: tuple[str, ...] = ()
    used_subject: bool = False
    done: bool = False

    @property
    def rank(self) -> str:
        return character(self.card).rank

    @property
    def uncovered(self) -> tuple[str, ...]:
        return tuple(a for a in character(self.card).actions if a not in self.covered)

    @property
    def open_actions(self) -> tuple[str, ...]:
        """The actions that it may still take. They go in order, and a clash allows only one."""
        if not self.taken:
            return self.uncovered
        if self.clashing:
            return ()
        return self.uncovered[self.uncovered.index(self.taken[-1]) + 1 :]


@dataclass(frozen=True)
class Theft:
    thief: Seat
    victim: Seat
    action: str


@dataclass(frozen=True)
class Reveal:
    """The cards that were turned over together, and what came of it. All of it is public."""

    cards: tuple[tuple[Seat, str], ...]
    """Each seat and its card, in the order of acting that the markers then gave."""
    dummy_card: str | None
    marked: tuple[Seat, ...]
    """The seats that took a marker, once for each marker."""
    stolen: tuple[Theft, ...] = ()


@dataclass(frozen=True)
class State:
    """A whole position, secrets included."""

    phase: Phase
    courts: Mapping[Seat, Court]
    stacks: Mapping[str, tuple[str, ...]]
    piles: Mapping[str, int]
    """The coins under each stack."""
    bank: int
    hands: Mapping[Seat, tuple[str, ...]]
    chosen: Mapping[Seat, str]
    """Cards that are sealed, and not yet revealed."""
    roles: Mapping[Seat, Role]
    dummy: tuple[str, ...] = ()
    """In a game for two, the cards of a third hand, of which each pass turns one up."""
    dummy_card: str | None = None
    thefts: tuple[tuple[Seat, Seat], ...] = ()
    """Attacker and victim, for each theft still to come."""
    actor: Seat = 0
    round: int = 0
    passes_played: int = 0
    reveal: Reveal | None = None
    """The latest one. No rule needs it, but it stays on the table until the next."""

    def with_court(self, seat: Seat, court: Court) -> "State":
        return replace(self, courts={**self.courts, seat: court})

    def with_role(self, seat: Seat, **changes: Any) -> "State":
        return replace(self, roles={**self.roles, seat: replace(self.roles[seat], **changes)})

    def with_gain(self, seat: Seat, coins: int = 0, markers: int = 0) -> "State":
        """Return the state with these added to the seat's court. They may be negative."""
        return self.with_court(seat, self.courts[seat].gaining(coins, markers))

    def others(self, seat: Seat) -> list[Seat]:
        return [other for other in self.courts if other != seat]


def start(players: int, edition: int) -> State:
    return State(
        phase=Phase.SETUP,
        courts=dict.fromkeys(range(1, players + 1), Court()),
        stacks=dict.fromkeys(STACKS, ()),
        piles=dict.fromkeys(STACKS, PILE_COINS),
        bank=ALL_COINS - players * _STARTING_COINS - len(STACKS) * PILE_COINS,
        hands={},
        chosen={},
        roles={},
    )
