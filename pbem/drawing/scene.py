"""What a picture is made of. One unit is about one pixel on a phone."""

from dataclasses import dataclass
from typing import Literal

from pbem.drawing.palette import INK, TABLE

Point = tuple[float, float]
Colour = str


@dataclass(frozen=True, slots=True)
class Box:
    x: float
    y: float
    width: float
    height: float
    fill: Colour | None = None
    stroke: Colour | None = None
    stroke_width: float = 1
    radius: float = 0


@dataclass(frozen=True, slots=True)
class Circle:
    x: float
    y: float
    radius: float
    fill: Colour | None = None
    stroke: Colour | None = None
    stroke_width: float = 1


@dataclass(frozen=True, slots=True)
class Polygon:
    points: tuple[Point, ...]
    fill: Colour | None = None
    stroke: Colour | None = None
    stroke_width: float = 1

    def __hash__(self) -> int:
        return hash((self.points[:2], self.fill))  # Every page looks up each coast in a cache.


@dataclass(frozen=True, slots=True)
class Line:
    points: tuple[Point, ...]
    stroke: Colour
    stroke_width: float = 1


@dataclass(frozen=True, slots=True)
class Label:
    """One line of text. `y` is its baseline, and a halo keeps it legible on a busy ground."""

    x: float
    y: float
    text: str
    size: float = 13
    fill: Colour = INK
    anchor: Literal["start", "middle", "end"] = "start"
    bold: bool = False
    halo: Colour | None = None


Area = Box | Circle | Polygon
Shape = Area | Line | Label


@dataclass(frozen=True, slots=True)
class Spot:
    """An area that stands for a choice. It is invisible until a page offers that choice."""

    choice: str
    area: Area
    reach: tuple[Area, ...] = ()
    """Further areas that accept a tap, but are not highlighted."""


@dataclass(frozen=True, slots=True)
class Scene:
    width: float
    height: float
    shapes: tuple[Shape, ...]
    spots: tuple[Spot, ...] = ()
    background: Colour = TABLE
    large: bool = False
    """Whether it holds so much that a page should offer to zoom in."""
    highlight: Box | None = None
    """Where the latest thing happened. When there is news, a phone shows this part first."""
