"""What is printed on the sea: its shallows, the routes, and the ornaments of an old chart."""

import math
from functools import cache

from pbem.drawing.scene import Box, Circle, Label, Line, Point, Polygon, Shape
from pbem.games.conquest.names import territory_name
from pbem.games.conquest.picture.colours import (
    DARK_SAND,
    FOAM,
    SAND,
    SEA,
    SEA_LINES,
    SEPIA,
    SHALLOWS,
)
from pbem.games.conquest.picture.sheets import Sheet
from pbem.language import _

_GRID = 62
_DASH = 5.5
"""The length of a dash of a sea route, with its gap."""


@cache
def water(sheet: Sheet) -> tuple[Shape, ...]:
    """Return the lines of latitude and longitude, and the shallows round the coasts."""
    step, width, height = round(_GRID * sheet.scale), int(sheet.width), int(sheet.height)
    return (
        *(Box(x, 0, 0.6, height, SHALLOWS) for x in range(step, width, step)),
        *(Box(0, y, width, 0.6, SHALLOWS) for y in range(step, height, step)),
        *(Polygon(coast, SHALLOWS) for coast in sheet.shallows),
    )


@cache
def routes(sheet: Sheet) -> tuple[Shape, ...]:
    """Return a dashed line for each sea link, with a harbour at each end that is on land."""
    crossings = sheet.crossings.values()
    dashes = (dash for path in (*sheet.sea_links, *crossings) for dash in _dashes(*path))
    harbours = (*(end for path in sheet.sea_links for end in path), *(p[0] for p in crossings))
    return *dashes, *(Circle(x, y, 1.9 * sheet.scale, SEPIA) for x, y in harbours)


def _dashes(start: Point, end: Point) -> list[Shape]:
    count = max(1, round(math.dist(start, end) / _DASH))

    def along(dashes: float) -> Point:
        share = dashes / count
        return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share

    return [Line((along(n + 0.28), along(n + 0.72)), FOAM, 1.4) for n in range(count)]


def signposts(sheet: Sheet) -> list[Label]:
    """Return where each route leads that leaves the sheet."""
    labels = []
    for (_land, to), ((land_x, land_y), (x, y)) in sheet.crossings.items():
        words, size = _("to %(name)s", name=territory_name(to)), 11 * sheet.scale
        baseline = y - 0.8 * size if y < land_y else y + 1.4 * size
        if x < land_x:
            labels.append(Label(x + 3, baseline, words, size, FOAM))
        else:
            labels.append(Label(x - 3, baseline, words, size, FOAM, "end"))
    return labels


@cache
def compass_rose(x: float, y: float, radius: float) -> tuple[Shape, ...]:
    def at(degrees: float, share: float) -> Point:
        angle = math.radians(degrees)
        return x + share * radius * math.sin(angle), y - share * radius * math.cos(angle)

    shapes: list[Shape] = [
        Circle(x, y, radius * 0.76, SEA, SEA_LINES, 1),
        Circle(x, y, radius * 0.62, None, SEA_LINES, 2.5),
    ]
    for first, length in ((45, 0.66), (0, 1)):
        for bearing in range(first, 360, 90):
            shapes += [
                Polygon(((x, y), at(bearing, length), at(bearing + side, length / 5)), colour)
                for side, colour in ((-45, SAND), (45, SEA_LINES))
            ]
    return tuple(shapes)


def frame(sheet: Sheet) -> list[Shape]:
    """Return a chart's border, with its scale of light and dark bars."""
    width, height, step = int(sheet.width), int(sheet.height), round(_GRID * sheet.scale)
    across, down = range(step, width - step, 2 * step), range(step, height - step, 2 * step)
    return [
        Box(6, 6, width - 12, height - 12, None, DARK_SAND, 6),
        Box(6, 6, width - 12, height - 12, None, SEA, 4),
        *(Box(x, y, step, 4, DARK_SAND) for x in across for y in (4, height - 8)),
        *(Box(x, y, 4, step, DARK_SAND) for y in down for x in (4, width - 8)),
    ]
