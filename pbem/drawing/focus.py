"""Which part of a scene a phone shows first, and how large."""

from collections.abc import Sequence
from dataclasses import dataclass

from pbem.drawing.scene import Area, Box, Circle, Scene, Spot

THUMB = 40
"""The least length of a target that a thumb can hit, in pixels."""
_WINDOW_HEIGHT = 300
_MARGIN = 14
_MOST_ZOOM = 2
_LOWEST_BAND = 200
_Bounds = tuple[float, float, float, float]


@dataclass(frozen=True)
class Focus:
    """The part of a scene that a page scrolls to, and how much it enlarges the scene."""

    window: Box
    zoom: float = 1


def focus_on(scene: Scene, spots: Sequence[Spot], first: Box | None = None) -> Focus:
    """Return a window on `first` or else the first spot, and on the spots that fit in with it."""
    if not (spots or first):
        return Focus(Box(0, 0, scene.width, 1))
    zoom = min(max(map(_zoom_for, spots), default=1), _MOST_ZOOM)
    room = scene.width / zoom - 2 * _MARGIN, _WINDOW_HEIGHT / zoom - 2 * _MARGIN
    shown = bounds(first or spots[0].area)
    for spot in spots:
        own = bounds(spot.area)
        wider = (
            min(shown[0], own[0]),
            min(shown[1], own[1]),
            max(shown[2], own[2]),
            max(shown[3], own[3]),
        )
        if (zoom == 1 or wider[2] - wider[0] <= room[0]) and wider[3] - wider[1] <= room[1]:
            shown = wider
    left, top = max(0, shown[0] - _MARGIN), max(0, shown[1] - _MARGIN)
    right, bottom = min(scene.width, shown[2] + _MARGIN), min(scene.height, shown[3] + _MARGIN)
    return Focus(Box(left, top, right - left, bottom - top), zoom)


def band_around(scene: Scene, area: Area | None) -> Box | None:
    """Return a strip across the scene with the area in its middle, for a picture beside a text."""
    if area is None:
        return None
    _left, top, _right, bottom = bounds(area)
    return band_at(scene, (top + bottom) / 2, max(bottom - top + 2 * _MARGIN, _LOWEST_BAND))


def band_at(scene: Scene, middle: float, height: float) -> Box:
    """Return a strip across the scene, as near to that middle and that height as it has room."""
    height = min(height, scene.height)
    return Box(0, min(max(middle - height / 2, 0), scene.height - height), scene.width, height)


def _zoom_for(spot: Spot) -> float:
    """Return the zoom at which a thumb can hit the spot."""
    areas = (spot.area, *reversed(spot.reach))
    if any(_length(area) >= THUMB for area in areas):
        return 1
    return THUMB / max(map(_length, areas))


def _length(area: Area) -> float:
    left, top, right, bottom = bounds(area)
    return max(right - left, bottom - top, 1)


def bounds(area: Area) -> _Bounds:
    """Return the area's left, top, right and bottom."""
    if isinstance(area, Box):
        return area.x, area.y, area.x + area.width, area.y + area.height
    if isinstance(area, Circle):
        radius = area.radius
        return area.x - radius, area.y - radius, area.x + radius, area.y + radius
    xs, ys = zip(*area.points, strict=True)
    return min(xs), min(ys), max(xs), max(ys)
