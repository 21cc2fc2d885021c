"""Fights: on the land, and as a picture of their own for the history."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pbem.drawing.palette import INK, WHITE
from pbem.drawing.scene import Box, Circle, Label, Line, Point, Polygon, Scene, Shape
from pbem.drawing.seats import look, sign
from pbem.drawing.text import text_width
from pbem.gamekit.moves import Event
from pbem.gamekit.voice import Voice
from pbem.games.baron.events import Fought, Side
from pbem.games.baron.picture import art
from pbem.games.baron.picture.grid import Grid
from pbem.games.baron.state import Cell, Keep, neighbours
from pbem.language import number_text

_RAYS = 12
_ROW = 36
_COIN_STEP = 21


@dataclass(frozen=True)
class Fighter:
    side: Side
    won: bool


def fighters(fights: Sequence[Fought]) -> dict[Cell, Fighter]:
    """Return who has fought from each cell, and how their latest fight ended."""
    return {fighter.side.cell: fighter for fight in fights for fighter in _fighters_in(fight)}


def _fighters_in(fight: Fought) -> list[Fighter]:
    """Return the knight and then the opponents. A baron wins a tie, and a knight does not."""
    own = fight.knight.strength

    def has_won(opponent: Side) -> bool:
        return not fight.won if fight.against_barons else opponent.strength > own

    return [Fighter(fight.knight, fight.won), *(Fighter(o, has_won(o)) for o in fight.opponents)]


def _pairs(fights: Sequence[Fought]) -> list[list[Cell]]:
    """Return the cells that fought each other. Two knights each have the fight, but count once."""
    pairs = {
        frozenset((fight.knight.cell, side.cell)) for fight in fights for side in fight.opponents
    }
    return sorted(map(sorted, pairs))


def battlefield(fights: Sequence[Fought], grid: Grid) -> Iterator[Shape]:
    """Yield a dark star under each fighter, and a band that joins it to its opponent's."""
    bands = [tuple(map(grid.centre, pair)) for pair in _pairs(fights)]
    stars = [_star(*grid.centre(cell), grid.size) for cell in fighters(fights)]
    # All the white comes first, so that it makes one edge round the whole.
    yield from (Line(band, WHITE, grid.size * 0.34) for band in bands)
    yield from (Polygon(star, None, WHITE, grid.size * 0.12) for star in stars)
    yield from (Line(band, INK, grid.size * 0.22) for band in bands)
    yield from (Polygon(star, INK) for star in stars)


def _star(x: float, y: float, size: float) -> tuple[Point, ...]:
    corners = ((size * (0.8 if n % 2 else 1.02), n * math.pi / _RAYS) for n in range(2 * _RAYS))
    return tuple((x + far * math.sin(angle), y + far * math.cos(angle)) for far, angle in corners)


def clashes(fights: Sequence[Fought], grid: Grid) -> Iterator[Shape]:
    """Yield crossed swords between each two that fought, if there is room between them."""
    for one, other in _pairs(fights):
        if other not in neighbours(one):
            (x, y), (far_x, far_y) = grid.centre(one), grid.centre(other)
            x, y, radius = (x + far_x) / 2, (y + far_y) / 2, grid.size * 0.36
            yield Circle(x, y, radius, INK, WHITE)
            yield from art.symbol("swords", x, y, radius * 1.35, WHITE)


def key_mark(x: float, y: float, radius: float) -> list[Shape]:
    """Return the mark that stands for a fight in the key."""
    star = Polygon(_star(x, y, radius * 1.2), INK, WHITE)
    return [star, *art.symbol("swords", x, y, radius * 1.2, WHITE)]


def plaque(fighter: Fighter, x: float, y: float, height: float) -> list[Shape]:
    """Return a fighter's sum: crowned on their colour for a winner, and else on white."""
    seat, text = fighter.side.seat, number_text(fighter.side.strength)
    colour = look(seat).colour
    fill, ink = (colour, WHITE) if fighter.won else (WHITE, colour)
    size, mark = height * 0.92, height * 0.66
    width = mark + text_width(text, size, bold=True) + height * 0.42
    left = x - width / 2
    place = left + height * 0.48, y
    badge = (
        art.symbol("crown", *place, mark, ink)
        if fighter.won
        else sign(seat, *place, mark * 0.8, ink)
    )
    return [
        Box(left, y - height / 2, width, height, fill, ink, height / 12, height / 4),
        *badge,
        Label(left + width - height * 0.17, y + size * 0.33, text, size, ink, "end", bold=True),
    ]


def illustrate(event: Event, voice: Voice) -> Scene | None:
    """Return a fight as a row for each side: its piece, the tiles that count, and its sum."""
    if not isinstance(event, Fought):
        return None
    sides = _fighters_in(event)
    most = max(len(fighter.side.values) for fighter in sides)
    sum_x = (106 if event.knight.halved else 82) + _COIN_STEP * most
    shapes: list[Shape] = []
    for row, fighter in enumerate(sides):
        y, side = 4 + _ROW * (row + 0.5), fighter.side
        shapes += art.piece(Keep(side.seat, baron=row > 0 and event.against_barons), 24, y, 27)
        for number, points in enumerate(side.values):
            shapes += art.coin(points, 56 + _COIN_STEP * number, y, 9)
        if side.values:
            equals = "÷ 2 =" if side.halved else "="
            shapes.append(Label(sum_x - 22, y + 5, equals, 15, art.ON_TABLE, "end"))
        shapes += plaque(fighter, sum_x + 4, y, 20)
    return Scene(sum_x + 36, 8 + _ROW * len(sides), tuple(shapes), background=art.BACK)
