"""The map of edition 1, read from `world.json`, which `scripts/draw_world.py` makes."""

import json
from dataclasses import dataclass
from pathlib import Path

from pbem.gamekit.moves import Seat
from pbem.games.conquest.state import NEUTRAL

STARTING_TERRITORIES = {1: 6, 2: 7}
"""How many territories each seat begins with."""
LARGE_CAPACITY = 7
NEUTRAL_UNITS = 6


@dataclass(frozen=True)
class Land:
    capacity: int
    neighbours: tuple[str, ...]


DATA = json.loads((Path(__file__).parent / "world.json").read_text(encoding="utf-8"))
LANDS = {
    name: Land(row["capacity"], tuple(row["neighbours"])) for name, row in DATA["lands"].items()
}


def starting_units(land: Land, owner: Seat) -> int:
    if owner == NEUTRAL:
        return min(land.capacity, NEUTRAL_UNITS)
    return 3 if land.capacity >= LARGE_CAPACITY else 2
