"""Where everything lies in the two pictures of the world: the phone's and the wide one."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from pbem.drawing.scene import Point
from pbem.games.conquest import world

Path = tuple[Point, ...]


@dataclass(frozen=True)
class Region:
    """A territory's place. `label` is the middle of its counter, and no two tap areas overlap."""

    label: Point
    outline: Path
    tap_area: Path


@dataclass(frozen=True, eq=False)
class Sheet:
    width: float
    height: float
    scale: float
    """How large its counters and words are."""
    regions: Mapping[str, Region]
    shallows: tuple[Path, ...]
    sea_links: tuple[Path, ...]
    crossings: Mapping[tuple[str, str], Path]
    """The way from a territory to the sheet's edge, for a neighbour that lies beyond it."""
    berths: Path
    """The corners of the stretches of open sea that can hold the dice."""
    legend: Point


def _path(points: list[list[float]]) -> Path:
    return tuple((x, y) for x, y in points)


def _sheet(data: Mapping[str, Any]) -> Sheet:
    return Sheet(
        width=data["size"][0],
        height=data["size"][1],
        scale=data["scale"],
        regions={
            name: Region(tuple(row["label"]), _path(row["outline"]), _path(row["tap_area"]))
            for name, row in data["regions"].items()
        },
        shallows=tuple(map(_path, data["shallows"])),
        sea_links=tuple(map(_path, data["sea_links"])),
        crossings={(row["land"], row["to"]): _path(row["path"]) for row in data["crossings"]},
        berths=_path(data["berths"]),
        legend=tuple(data["legend"]),
    )


PHONE = _sheet(world.DATA["sheets"]["phone"])
WIDE = _sheet(world.DATA["sheets"]["wide"])
