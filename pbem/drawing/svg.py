"""A scene as SVG, for pages."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import lru_cache
from html import escape
from itertools import pairwise

from pbem.drawing.focus import Focus, bounds
from pbem.drawing.scene import Area, Box, Circle, Label, Line, Point, Polygon, Scene, Shape, Spot

_FONT = "'Pbem Sans',sans-serif"
_TALL = 100
_ARROW = ((0, 0), (-12, 13), (-5, 13), (-5, 24), (5, 24), (5, 13), (12, 13))


@dataclass(frozen=True)
class Link:
    address: str
    label: str
    goes_on: bool = False
    """Whether the link continues from the picked spot, rather than starting a new move."""
    is_asked: bool = False
    """Whether a lesson asks for this tap. An arrow then points at it."""


def to_svg(
    scene: Scene,
    title: str,
    links: Mapping[str, Link] | None = None,
    picked: Collection[str] = (),
    focus: Focus | None = None,
    true_size: bool = False,
    window: Box | None = None,
) -> str:
    """Return the scene as SVG, with the spots in `links` linked and those in `picked` marked.

    It fills the room that it is given, unless it is to have its true size, of a pixel a unit.
    With a `window`, it shows only that part.
    """
    links = links or {}
    ground = Box(0, 0, scene.width, scene.height, scene.background)
    shown = window or ground
    shapes = (s for s in scene.shapes if _reaches_into(s, window)) if window else scene.shapes
    art = "".join(_shape(shape) for shape in (ground, *shapes))
    marks = "".join(
        _area(spot.area, 'class="picked" fill="none"')
        for spot in scene.spots
        if spot.choice in picked
    )
    linked = [(spot, links[spot.choice]) for spot in scene.spots if spot.choice in links]
    linked.sort(key=lambda pair: pair[1].is_asked)  # Nothing may lie on top of its arrow.
    targets = "".join(_target(spot, link) for spot, link in linked)
    width, anchor = f' width="{_number(scene.width)}"' if true_size else "", ""
    if focus:
        # A browser scrolls to what has the focus, even without JavaScript.
        width = f' width="{round(100 * focus.zoom)}%"'
        takes_focus = (
            f'id="focus" tabindex="-1" autofocus="" role="img" aria-label="{escape(title)}"'
        )
        anchor = _area(focus.window, f'fill="none" {takes_focus}')
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg"{width}'
        f' viewBox="{" ".join(map(_number, (shown.x, shown.y, shown.width, shown.height)))}"'
        f' role="{"group" if targets or focus else "img"}" aria-label="{escape(title)}"'
        f' font-family="{_FONT}" stroke-linejoin="round" stroke-linecap="round"'
        ' text-rendering="geometricPrecision">'  # Or hinting makes words wider than measured.
        f'<g aria-hidden="true">{art}{marks}</g>{anchor}{targets}</svg>'
    )


def _reaches_into(shape: Shape, window: Box) -> bool:
    """Return whether the shape may show between the window's top and its bottom."""
    if isinstance(shape, Label):
        top, bottom = shape.y - shape.size, shape.y + shape.size
    else:
        area = Polygon(shape.points) if isinstance(shape, Line) else shape
        _left, top, _right, bottom = bounds(area)
    return bottom >= window.y and top <= window.y + window.height


def _target(spot: Spot, link: Link) -> str:
    outline = "".join(_area(area, 'fill="transparent"') for area in spot.reach)
    outline += _area(spot.area, 'class="target" fill="transparent"')
    kind = ' class="next"' if link.goes_on else ""
    if link.is_asked:
        kind, outline = ' rel="next"', outline + _arrow_at(spot.area)
    return (
        f'<a href="{escape(link.address)}"{kind}><title>{escape(link.label)}</title>{outline}</a>'
    )


def _arrow_at(area: Area) -> str:
    """Return an arrow that points down at the area, or up at it if there is no room above."""
    left, top, right, bottom = bounds(area)
    tip, way = (top + 3, -1) if top > 22 else (bottom - 3, 1)
    if bottom - top > _TALL:
        tip, way = top + 20, -1  # Inside, it hides no heading.
    points = tuple(((left + right) / 2 + across, tip + way * along) for across, along in _ARROW)
    return _area(Polygon(points), 'class="arrow"')


@lru_cache(maxsize=4096)
def _shape(shape: Shape) -> str:
    """Return the shape's element. It is cached, as most of a board stays from page to page."""
    if isinstance(shape, Label):
        return _label(shape)
    stroke = f' stroke="{shape.stroke}" stroke-width="{_number(shape.stroke_width)}"'
    if isinstance(shape, Line):
        return f'<path d="{_path(shape.points)}" fill="none"{stroke}/>'
    return _area(shape, f'fill="{shape.fill or "none"}"{stroke if shape.stroke else ""}')


def _area(area: Area, paint: str) -> str:
    match area:
        case Box(x, y, width, height):
            size = f'width="{_number(width)}" height="{_number(height)}"'
            size += f' rx="{_number(area.radius)}"' if area.radius else ""
            return f'<rect x="{_number(x)}" y="{_number(y)}" {size} {paint}/>'
        case Circle(x, y, radius):
            return f'<circle cx="{_number(x)}" cy="{_number(y)}" r="{_number(radius)}" {paint}/>'
        case Polygon(points):
            return f'<path d="{_path(points)}z" {paint}/>'


def _label(label: Label) -> str:
    style = f'font-size="{_number(label.size)}" fill="{label.fill}"'
    if label.anchor != "start":
        style += f' text-anchor="{label.anchor}"'
    if label.bold:
        style += ' font-weight="600"'
    if label.halo:
        style += (
            f' stroke="{label.halo}" stroke-width="{_number(label.size / 4)}" paint-order="stroke"'
        )
    return (
        f'<text x="{_number(label.x)}" y="{_number(label.y)}" {style}>{escape(label.text)}</text>'
    )


@lru_cache(maxsize=256)
def _path(points: tuple[Point, ...]) -> str:
    """Return each point as the way from the last, so that a form which recurs compresses well."""
    first_x, first_y = points[0]
    tenths = [(round(10 * (x - first_x)), round(10 * (y - first_y))) for x, y in points]
    ways = [
        _tenths(x - from_x) + _tenths(y - from_y) for (from_x, from_y), (x, y) in pairwise(tenths)
    ]
    return f"m{_number(first_x)} {_number(first_y)}{''.join(ways)}"


@lru_cache(maxsize=4096)
def _tenths(count: int) -> str:
    """Return the number after a blank, or after its minus."""
    return f"{count / 10: g}"


@lru_cache(maxsize=4096)
def _number(number: float) -> str:
    return f"{round(number, 1):g}"
