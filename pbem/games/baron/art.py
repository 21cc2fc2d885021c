"""Tiles, keeps and the board, drawn. A hexagon stands on a corner, and its size is its radius."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from pbem.drawing.glyphs import glyph
from pbem.drawing.palette import CARD, EDGE, INK, MUTED, TABLE, WHITE
from pbem.drawing.scene import Circle, Label, Line, Point, Polygon, Shape
from pbem.gamekit.moves import Seat
from pbem.games.baron import names
from pbem.games.baron.board import CELL_AT, COORDINATES, DIRECTIONS, Board, Cell
from pbem.games.baron.pieces import FACE_DOWN, TERRAINS

OWNERS = {1: "#b3261e", 2: "#1d4fb3", 3: "#7a2f9e", 4: "#00695f", 5: "#2b2b2b"}
NEW = "#ff8a00"
_LARGEST = 30
_WIDE = math.sqrt(3)
_CORNERS = [(math.cos(angle), math.sin(angle)) for angle in map(math.radians, range(-30, 330, 60))]
_SHIELD = "fill 3,2 21,2 21,13 17.5,19 12,23 6.5,19 3,13"
_CASTLE = "fill 2,1 6.5,1 6.5,4.5 9.8,4.5 9.8,1 14.2,1 14.2,4.5 17.5,4.5 17.5,1 22,1 22,22 2,22"


@dataclass(frozen=True)
class Grid:
    """Where the cells lie in a picture."""

    size: float
    left: float
    top: float
    height: float

    @classmethod
    def fitting(cls, cells: Collection[Cell], left: float, top: float, width: float) -> "Grid":
        xs, ys = zip(*map(cls(1, 0, 0, 0).centre, cells), strict=True)
        size = min(_LARGEST, width / (max(xs) - min(xs) + _WIDE))
        middle = left + width / 2 - size * (min(xs) + max(xs)) / 2
        return cls(size, middle, top + size * (1 - min(ys)), size * (max(ys) - min(ys) + 2))

    def centre(self, cell: Cell) -> Point:
        q, r = COORDINATES[cell]
        return self.left + self.size * _WIDE * (q + r / 2), self.top + self.size * 1.5 * r


def hexagon(x: float, y: float, size: float) -> tuple[Point, ...]:
    """Return a hexagon's corners, clockwise.

    The edge from corner n to the next faces direction n.
    """
    return tuple([(x + size * across, y + size * down) for across, down in _CORNERS])


def tile(terrain: str, x: float, y: float, size: float, name: str = "") -> list[Shape]:
    if terrain == FACE_DOWN:
        mark = Label(x, y + size * 0.35, "?", size, CARD, "middle", bold=True)
        return [Polygon(hexagon(x, y, size), MUTED, CARD, size / 22), mark]
    look = TERRAINS[terrain]
    ink = look.ink if look.value < 0 else INK
    shapes: list[Shape] = [Polygon(hexagon(x, y, size), look.fill, CARD, size / 22)]
    middle = y - size * 0.18 if name else y
    if look.value:
        shapes += glyph(look.symbol, x - size * 0.33, middle, size * 0.74, look.ink, look.fill)
        value = names.number(look.value)
        shapes.append(
            Label(x + size * 0.42, middle + size * 0.25, value, size * 0.72, ink, "middle", True)
        )
    else:
        shapes += glyph(look.symbol, x, middle, size * 0.8, look.ink, look.fill)
    if name:
        shapes.append(Label(x, y + size * 0.62, name, size * 0.44, ink, "middle"))
    return shapes


def keep(
    seat: Seat, mark: str, x: float, y: float, size: float, baron: bool = False
) -> list[Shape]:
    figure = glyph(_CASTLE if baron else _SHIELD, x, y, size, OWNERS[seat], CARD)
    baseline = y + size * (0.3 if baron else 0.19)
    return [*figure, Label(x, baseline, mark, size * 0.64, WHITE, "middle", bold=True)]


def board_shapes(
    board: Board, grid: Grid, marks: Mapping[Seat, str], changed: Collection[Cell] = ()
) -> list[Shape]:
    size, shapes = grid.size, list[Shape]()
    for cell, terrain in board.tiles.items():
        shapes += tile(terrain, *grid.centre(cell), size, cell)
    for cell in sorted(changed):
        shapes.append(Polygon(hexagon(*grid.centre(cell), size * 0.9), None, NEW, size / 7))
    for cell in board.barons():
        shapes += _border(board, cell, grid)
    for cell, piece in board.keeps.items():
        x, y = grid.centre(cell)
        middle, width = (x - size * 0.27, size * 0.92) if piece.baron else (x, size * 1.05)
        shapes += keep(piece.seat, marks[piece.seat], middle, y - size * 0.22, width, piece.baron)
        if piece.baron:
            shapes += worth_badge(
                board.worth(cell), piece.seat, x + size * 0.45, y - size * 0.22, size * 0.37
            )
    return shapes


def worth_badge(worth: int, seat: Seat, x: float, y: float, radius: float) -> list[Shape]:
    return [
        Circle(x, y, radius, WHITE, OWNERS[seat], radius / 6),
        Label(x, y + radius * 0.45, names.number(worth), radius * 1.35, INK, "middle", bold=True),
    ]


def empty_cell(cell: Cell, grid: Grid) -> list[Shape]:
    x, y = grid.centre(cell)
    return [
        Polygon(hexagon(x, y, grid.size), TABLE, EDGE, grid.size / 30),
        Label(x, y + grid.size * 0.18, cell, grid.size * 0.52, MUTED, "middle"),
    ]


def _border(board: Board, baron: Cell, grid: Grid) -> list[Shape]:
    """Return a barony's outer edges, drawn a little inward so that adjoining borders both show."""
    land, (x, y) = board.land(baron), grid.centre(baron)
    edges: list[Shape] = []
    for cell in sorted(land):
        q, r = COORDINATES[cell]
        corners = [
            (x + (cx - x) * 0.97, y + (cy - y) * 0.97)
            for cx, cy in hexagon(*grid.centre(cell), grid.size)
        ]
        for side, (dq, dr) in enumerate(DIRECTIONS):
            if CELL_AT.get((q + dq, r + dr)) not in land:
                ends = corners[side], corners[(side + 1) % 6]
                edges.append(Line(ends, OWNERS[board.keeps[baron].seat], grid.size / 8))
    return edges
