"""The picture: the world in two halves, one above the other, so that a phone fits every name."""

import math
from functools import cache, lru_cache
from itertools import pairwise

from pbem.drawing.palette import CARD, GREEN, INK, MUTED, TABLE, WHITE
from pbem.drawing.scene import Area, Box, Circle, Label, Line, Polygon, Scene, Shape, Spot
from pbem.drawing.text import shortened, text_width
from pbem.gamekit.moves import Seat
from pbem.gamekit.voice import Voice
from pbem.games.conquest import world
from pbem.games.conquest.names import territory_name
from pbem.games.conquest.state import NEUTRAL
from pbem.games.conquest.view import View
from pbem.games.conquest.words import stage
from pbem.language import _

_SEA = "#cfe3ea"
_ROUTE = "#2f5d73"
_LAND = {NEUTRAL: "#d9d5c9", 1: "#e59588", 2: "#f5d565"}
_COAST = "#77705f"
_NAME_SIZE = 10.5


def scene(view: View, voice: Voice) -> Scene:
    state = view.position
    shapes: list[Shape] = [Box(0, 0, world.WIDTH, world.HEIGHT, _SEA)]
    for name, territory in state.territories.items():
        shapes += _land(name, territory.owner)
    shapes += [Box(0, world.DIVIDE - 2, world.WIDTH, 4, TABLE), *_sea_routes(), *_signposts()]
    for name, territory in state.territories.items():
        units = f"{territory.units}/{territory.capacity}"
        shapes += _caption(name, territory.owner, units, territory_name(name))
        if name in state.taken + state.taken_before:
            x, y = world.LANDS[name].label
            shapes.append(_star(x + 15, y - 7))
    return Scene(world.WIDTH, world.HEIGHT, (*shapes, *_legend(view, voice)), _spots(), large=True)


@cache
def _land(name: str, owner: Seat) -> tuple[Shape, ...]:
    return tuple(Polygon(edge, _LAND[owner], _COAST, 0.6) for edge in world.LANDS[name].outlines)


@lru_cache(maxsize=1024)
def _caption(name: str, owner: Seat, units: str, words: str) -> tuple[Shape, ...]:
    x, y = world.LANDS[name].label
    label = Label(x, y + 18, words, _NAME_SIZE, INK, "middle", True, _LAND[owner])
    return *_counter(owner, units, x, y), label


@cache
def _spots() -> tuple[Spot, ...]:
    spots = []
    for name, land in world.LANDS.items():
        x, y = land.label
        area = Box(x - 16, y - 10.5, 32, 19.5, radius=6)
        reach: tuple[Area, ...] = (*map(Polygon, land.outlines[:1]), Box(x - 20, y - 12, 40, 34))
        spots += [Spot(f"{kind} {name}", area, reach) for kind in ("from", "to", "in")]
    return tuple(spots)


def _counter(owner: Seat, text: str, x: float, y: float) -> list[Shape]:
    """Return a counter: square and dark for red, round and bright for yellow, plain if neutral."""
    fill, edge, ink, radius = {
        NEUTRAL: (CARD, None, MUTED, 4),
        1: ("#a32419", WHITE, WHITE, 1),
        2: ("#ffd21f", INK, INK, 8),
    }[owner]
    return [
        Box(x - 13.5, y - 8, 27, 16, fill, edge, 1.1, radius),
        Label(x, y + 4.5, text, 13, ink, "middle", bold=True),
    ]


def _star(x: float, y: float) -> Shape:
    corners = ((math.radians(36 * n), 2.6 if n % 2 else 6) for n in range(10))
    return Polygon(
        tuple((x + r * math.sin(a), y - r * math.cos(a)) for a, r in corners), WHITE, INK, 0.8
    )


@cache
def _sea_routes() -> tuple[Shape, ...]:
    shapes: list[Shape] = []
    for path in (*world.SEA_LINKS, *(crossing.path for crossing in world.CROSSINGS)):
        shapes += [Line(leg, _ROUTE, 1.2) for leg in pairwise(path)]
        shapes += [Circle(*end, 1.7, _ROUTE) for end in (path[0], path[-1])]
    return tuple(shapes)


def _signposts() -> list[Shape]:
    """Return a label for each sea route that leaves its half of the picture."""
    shapes: list[Shape] = []
    for crossing in world.CROSSINGS:
        x, y = crossing.path[-1]
        words = _("to %(name)s", name=territory_name(crossing.to))
        half = text_width(words, _NAME_SIZE) / 2 + 2
        above = y < crossing.path[-2][1]
        x = min(max(x, half), world.WIDTH - half)
        shapes.append(Label(x, y - 5 if above else y + 12, words, _NAME_SIZE, _ROUTE, "middle"))
    return shapes


def _legend(view: View, voice: Voice) -> list[Shape]:
    """Return the map's legend, which lies in the empty Pacific."""
    state, top = view.position, world.DIVIDE - 112
    shapes: list[Shape] = [
        Box(6, top, 140, 102, CARD, radius=8),
        Label(14, top + 19, stage(state), 15, GREEN, bold=True),
    ]
    for seat in (1, 2):
        y = top + 14 + 21 * seat
        name = shortened(voice.pictured(seat), 94, 14, bold=True)
        shapes += [
            *_counter(seat, str(len(state.held(seat))), 28, y),
            Label(47, y + 4.5, name, 14, bold=True),
        ]
    return [
        *shapes,
        Label(14, top + 80, _("On the map: units/capacity"), 11, MUTED),
        _star(19, top + 90),
        Label(28, top + 94, _("just conquered"), 11, MUTED),
    ]
