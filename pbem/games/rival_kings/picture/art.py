"""The cards' pictures, read from `art.toml`, which explains how they are written."""

import tomllib
from collections.abc import Iterator
from functools import lru_cache
from math import dist
from pathlib import Path

from pbem.drawing.scene import Box, Circle, Colour, Line, Point, Polygon, Shape

_DATA = tomllib.loads((Path(__file__).parent / "art.toml").read_text(encoding="utf-8"))
_PAINTS: dict[str, Colour] = _DATA["paints"]
BACKDROPS: dict[str, Colour] = _DATA["backdrops"]
ICONS: dict[str, list[str]] = _DATA["icons"]
_SIDE = 100
_SMOOTHNESS = 1.2
"""A curve has this many straight pieces, times the square root of how far it bends."""
_Knot = tuple[Point, bool]
"""A point of an outline, and whether the outline only bends towards it."""


@lru_cache(maxsize=128)
def picture(name: str, x: float, bottom: float, size: float) -> tuple[Shape, ...]:
    """Return a picture that is `size` high and wide, and stands on (x, bottom)."""
    scale = size / _SIDE
    lines = _DATA["pictures"][name].strip().splitlines()
    return tuple(_part(line, (x - size / 2, bottom - size), scale) for line in lines)


def _part(line: str, corner: Point, scale: float) -> Shape:
    paint, kind, *values = line.split()
    colour = _PAINTS[paint]

    def point(pair: str) -> Point:
        across, down = map(float, pair.lstrip("~").split(","))
        return corner[0] + across * scale, corner[1] + down * scale

    knots = [(point(value), value.startswith("~")) for value in values if "," in value]
    match kind:
        case "dot":
            return Circle(*knots[0][0], float(values[1]) * scale, colour)
        case "box":
            (left, top), (right, bottom) = knots[0][0], knots[1][0]
            radius = float(values[2]) * scale if values[2:] else 0
            return Box(left, top, right - left, bottom - top, colour, radius=radius)
        case "line":
            return Line(tuple(_outline(knots)), colour, float(values[0]) * scale)
        case "fill":
            return Polygon(tuple(_outline(knots)), colour)
        case "both":
            middle = corner[0] + _SIDE / 2 * scale
            other = [
                ((2 * middle - x, y), bends)
                for (x, y), bends in knots[::-1]
                if abs(x - middle) > 0.01
            ]
            return Polygon(tuple(_outline(knots + other)), colour)
    raise ValueError(f"a picture has no part called {kind!r}")


def _outline(knots: list[_Knot]) -> Iterator[Point]:
    """Yield the corners, and a quadratic curve for each knot that the outline bends towards."""
    for number, (point, bends) in enumerate(knots):
        if not bends:
            yield point
            continue
        before, after = knots[number - 1], knots[(number + 1) % len(knots)]
        start, end = (_between(point, at, 0.5) if soft else at for at, soft in (before, after))
        pieces = max(2, round(_SMOOTHNESS * dist(point, _between(start, end, 0.5)) ** 0.5 + 0.5))
        for step in range(1, pieces + after[1]):
            share = step / pieces
            yield _between(_between(start, point, share), _between(point, end, share), share)


def _between(start: Point, end: Point, share: float) -> Point:
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share
