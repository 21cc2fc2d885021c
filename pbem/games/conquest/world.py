"""The map of edition 1, read from `world.json`, which `scripts/draw_world.py` makes."""

import json
from dataclasses import dataclass
from pathlib import Path

from pbem.drawing.scene import Point
from pbem.gamekit.moves import Seat
from pbem.games.conquest.state import NEUTRAL

Path2D = tuple[Point, ...]
STARTING_TERRITORIES = {1: 6, 2: 7}
"""How many territories each seat begins with."""
LARGE_CAPACITY = 7
NEUTRAL_UNITS = 6


@dataclass(frozen=True)
class Land:
    """A territory as the map gives it. `label` is where its counter is drawn."""

    capacity: int
    neighbours: tuple[str, ...]
    label: Point
    outlines: tuple[Path2D, ...]


@dataclass(frozen=True)
class Crossing:
    """One end of a sea link that leaves its half of the picture."""

    path: Path2D
    to: str


def _path(points: list[list[float]]) -> Path2D:
    return tuple((x, y) for x, y in points)


_DATA = json.loads((Path(__file__).parent / "world.json").read_text(encoding="utf-8"))

LANDS = {
    name: Land(
        row["capacity"],
        tuple(row["neighbours"]),
        _path([row["label"]])[0],
        tuple(map(_path, row["outlines"])),
    )
    for name, row in _DATA["lands"].items()
}
SEA_LINKS = tuple(map(_path, _DATA["sea_links"]))
CROSSINGS = tuple(Crossing(_path(row["path"]), row["to"]) for row in _DATA["crossings"])
WIDTH, HEIGHT, DIVIDE = _DATA["width"], _DATA["height"], _DATA["divide"]


def starting_units(land: Land, owner: Seat) -> int:
    if owner == NEUTRAL:
        return min(land.capacity, NEUTRAL_UNITS)
    return 3 if land.capacity >= LARGE_CAPACITY else 2
