"""The tiles and keeps, read from `pieces.toml`."""

import tomllib
from collections import Counter
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Terrain:
    value: int
    tiles: int
    fill: str
    ink: str
    symbol: str


_DATA = tomllib.loads((Path(__file__).parent / "pieces.toml").read_text(encoding="utf-8"))

TERRAINS = {name: Terrain(**row) for name, row in _DATA["terrains"].items()}
KEEPS: dict[int, int] = {int(players): keeps for players, keeps in _DATA["keeps"].items()}
FACE_DOWN = ""
"""Stands for a tile that a draft would turn up."""
MEADOW = "meadow"
PLUS_ONE = tuple(name for name, terrain in TERRAINS.items() if terrain.value == 1)
PRICES = (0, 1, 3)
BONUSES = {4: 1, 5: 3, 6: 9}
"""The honour for laying a tile, by the number of tiles that it touches."""
LOWEST_HONOUR = -4
"""The least honour that keeps a player out of the dungeon."""


def tile_set(players: int, short: bool = False) -> Counter[str]:
    if short:
        added = _DATA["added_to_short_with_four"] if players == 4 else ()
        return Counter[str](_DATA["short"]) + Counter(added)
    tiles = Counter({name: terrain.tiles for name, terrain in TERRAINS.items()})
    return tiles - Counter(_DATA["left_out_with_five"] if players == 5 else ())
