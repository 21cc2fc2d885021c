"""Small symbols, written as text in a game's data file.

A glyph lives in a square of 24 by 24, and lists its parts with `;` between them:
`fill x,y x,y ...` is a polygon, `line x,y x,y ...` a stroke, and `dot x,y r` or `ring x,y r` a
circle. A part that starts with `-` is drawn in the ground's colour, and so cuts a hole.
"""

from functools import lru_cache

from pbem.drawing.scene import Circle, Colour, Line, Point, Polygon, Shape

_SIDE = 24
_STROKE = 2


def glyph(
    source: str, x: float, y: float, size: float, colour: Colour, ground: Colour
) -> list[Shape]:
    """Return the glyph's shapes, centred on (x, y)."""
    return list(_shapes(source, x, y, size, colour, ground))


@lru_cache(maxsize=1024)
def _shapes(
    source: str, x: float, y: float, size: float, colour: Colour, ground: Colour
) -> tuple[Shape, ...]:
    scale = size / _SIDE

    def point(pair: str) -> Point:
        across, down = (float(number) - _SIDE / 2 for number in pair.split(","))
        return x + across * scale, y + down * scale

    shapes: list[Shape] = []
    for part in source.split(";"):
        kind, *values = part.split()
        ink = ground if kind.startswith("-") else colour
        match kind.removeprefix("-"):
            case "fill":
                shapes.append(Polygon(tuple(map(point, values)), ink))
            case "line":
                shapes.append(Line(tuple(map(point, values)), ink, _STROKE * scale))
            case "dot":
                shapes.append(Circle(*point(values[0]), float(values[1]) * scale, ink))
            case "ring":
                radius = float(values[1]) * scale
                shapes.append(Circle(*point(values[0]), radius, None, ink, _STROKE * scale))
            case _:
                raise ValueError(f"a glyph has no part called {kind!r}")
    return tuple(shapes)
