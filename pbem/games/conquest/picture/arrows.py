"""Attacks as arrows. One that won is full, and one that lost is hollow and ends in a cross."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise, takewhile

from pbem.drawing.palette import WHITE
from pbem.drawing.scene import Box, Colour, Line, Point, Polygon, Shape
from pbem.drawing.seats import look
from pbem.games.conquest.events import Attacked
from pbem.games.conquest.names import territory_name
from pbem.games.conquest.picture.captions import counter_box, name_box
from pbem.games.conquest.picture.sheets import Path, Sheet
from pbem.language import current_language

_BENDS = (12, -12, 22, -22, 32, -32, 42, -42, 52, -52)
"""How far a course may swing out to the right or the left."""
_STEPS = 48
_HEAD = 11
_SHORTEST = 32
"""An arrow that is shorter than this is hard to read."""


def arrows(sheet: Sheet, battles: Sequence[Attacked]) -> list[Shape]:
    shapes: list[Shape] = []
    fought = Counter[frozenset[str]]()
    for battle in battles:
        # Battles over the same border take different courses, or one would hide the other.
        border = frozenset((battle.source, battle.target))
        for course in _legs(sheet, battle.source, battle.target, fought[border]):
            shapes += arrow(course, look(battle.seat).colour, battle.won, sheet.scale)
        fought[border] += 1
    return shapes


def _legs(sheet: Sheet, source: str, target: str, rank: int) -> list[Path]:
    """Return an attack's course, or its two parts if it leaves the sheet and comes in again."""

    def course(start: str | Point, end: str | Point) -> Path:
        courses = _courses(sheet, start, end, current_language())
        return courses[rank % len(courses)]

    if (source, target) in sheet.crossings:
        leaves, enters = (_edge(sheet, *ends) for ends in ((source, target), (target, source)))
        return [course(source, leaves), course(target, enters)[::-1]]
    return [course(source, target) if source < target else course(target, source)[::-1]]


def _edge(sheet: Sheet, land: str, beyond: str) -> Point:
    """Return where a sea route leaves the sheet, but with room for an arrow's head."""
    x, y = sheet.crossings[land, beyond][-1]
    return min(max(x, 4), sheet.width - 4), y


@lru_cache(maxsize=512)
def _courses(sheet: Sheet, start: str, end: str | Point, language: str) -> tuple[Path, Path]:
    """Return the best curve on each side from one caption to another, or to a point on the edge.

    The best one keeps clear of the names, whose widths depend on the language.
    """
    first = sheet.regions[start].label
    last = sheet.regions[end].label if isinstance(end, str) else end
    reach = math.dist(first, last) + 2 * max(_BENDS)
    captions = {
        name: (counter_box(sheet, name), name_box(sheet, name, territory_name(name)))
        for name, region in sheet.regions.items()
        if math.dist(first, region.label) + math.dist(region.label, last) < reach
    }
    whole = Box(0, 0, sheet.width, sheet.height)

    def is_on(name: str | Point, point: Point) -> bool:
        return isinstance(name, str) and any(_covers(box, point, 2.5) for box in captions[name])

    def course(bend: float) -> Path:
        curve = _curve(first, last, bend * sheet.scale)
        before_end = [*takewhile(lambda point: not is_on(end, point), curve)]
        return tuple(takewhile(lambda point: not is_on(start, point), reversed(before_end)))[::-1]

    def cost(path: Path) -> float:
        length = sum(math.dist(*leg) for leg in pairwise(path))
        hidden = sum(
            any(is_on(name, point) for name in captions) or not _covers(whole, point, -4)
            for point in path
        )
        too_short = max(0, _SHORTEST * sheet.scale - length)
        return length * (1 + 8 * hidden / max(1, len(path))) + too_short**2

    right, left = (min(map(course, _BENDS[side::2]), key=cost) for side in (0, 1))
    return (right, left) if cost(right) <= cost(left) else (left, right)


def _curve(start: Point, end: Point, bend: float) -> list[Point]:
    """Return an arc whose middle lies `bend` to the right of the straight way."""
    (x, y), across, down = start, end[0] - start[0], end[1] - start[1]
    points = []
    for step in range(_STEPS + 1):
        share = step / _STEPS
        # Halfway between a sine wave and an ellipse, it swings clear of the names early.
        along = share / 2 + (1 - math.cos(math.pi * share)) / 4
        out = bend * math.sin(math.pi * share) / math.hypot(across, down)
        points.append((x + across * along - down * out, y + down * along + across * out))
    return points


def _covers(box: Box, point: Point, margin: float) -> bool:
    return (
        -margin <= point[0] - box.x <= box.width + margin
        and -margin <= point[1] - box.y <= box.height + margin
    )


@lru_cache(maxsize=256)
def arrow(course: Path, colour: Colour, won: bool, scale: float) -> tuple[Shape, ...]:
    tip, head = course[-1], _HEAD * scale
    shaft = [point for point in course if math.dist(point, tip) >= head] or [course[0]]
    neck = _towards(tip, shaft[-1], head)
    # Every third point is enough for a smooth curve.
    spine = [*(shaft[:-1:3] or course[:1]), neck]
    if won:
        left, right = _sides(spine, tip, 1.6 * scale, 3.3 * scale)
        barbs = (_beside(neck, tip, side * 8 * scale) for side in (-1, 1))
        outline = (*left, next(barbs), tip, next(barbs), *reversed(right))
        return (Polygon(outline, colour, WHITE, 1.2 * scale),)
    middle = _towards(tip, neck, 5 * scale)
    left, right = _sides([*spine, middle], tip, 1.2 * scale, 2.4 * scale)
    hollow = Polygon((*left, *reversed(right)), WHITE, colour, 1.2 * scale)
    return hollow, *_cross(middle, colour, scale)


def _sides(spine: list[Point], tip: Point, first: float, last: float) -> tuple[Path, Path]:
    """Return the two edges of a shaft that widens on its way."""
    left, right = [], []
    for number, (point, ahead) in enumerate(pairwise([*spine, tip])):
        half = first + (last - first) * number / (len(spine) - 1)
        left.append(_beside(point, ahead, -half))
        right.append(_beside(point, ahead, half))
    return tuple(left), tuple(right)


def _cross(middle: Point, colour: Colour, scale: float) -> list[Shape]:
    (x, y), arm = middle, 3.8 * scale
    strokes = [((x - arm, y - rise), (x + arm, y + rise)) for rise in (arm, -arm)]
    inks = (WHITE, 5.4), (colour, 3)
    return [Line(stroke, ink, width * scale) for ink, width in inks for stroke in strokes]


def _towards(start: Point, end: Point, distance: float) -> Point:
    share = distance / math.dist(start, end)
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share


def _beside(point: Point, ahead: Point, distance: float) -> Point:
    """Return the point that lies that far to the right, for someone who looks ahead."""
    x, y = _towards(point, ahead, distance)
    return point[0] - (y - point[1]), point[1] + (x - point[0])
