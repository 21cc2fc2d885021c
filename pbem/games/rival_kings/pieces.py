"""The cards, read from `pieces.toml`."""

import tomllib
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Character:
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
SYMBOLS: dict[str, str] = _DATA["symbols"]

SEAL = "*"
CHARACTER_CARDS = tuple(rank + seal for rank in CHARACTERS for seal in ("", SEAL))
SUBJECT_STACKS = ("S1", "S2")
BUILDING_STACKS = ("B1", "B2")
STACKS = SUBJECT_STACKS + BUILDING_STACKS

COPIES = 2
STACK_SIZE = 8
HAND_SIZE = 3
ALL_COINS = 48
STARTING_COINS = 5
PILE_COINS = 2
PASSES = 2
LAST_ROUND = 20


def character(card: str) -> Character:
    return CHARACTERS[card.removesuffix(SEAL)]
