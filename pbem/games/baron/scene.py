"""The picture: the tiles to choose from, the board fitted to its width, and the players."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from pbem.drawing.glyphs import glyph
from pbem.drawing.palette import CARD, EDGE, GREEN, INK, MUTED, TABLE, WHITE
from pbem.drawing.scene import Box, Circle, Label, Line, Point, Polygon, Scene, Shape, Spot
from pbem.drawing.text import fitting_size, shortened, text_width
from pbem.gamekit.moves import Seat
from pbem.gamekit.voice import Voice
from pbem.games.baron import names
from pbem.games.baron.state import (
    CELL_AT,
    COORDINATES,
    DIRECTIONS,
    FACE_DOWN,
    PRICES,
    TERRAINS,
    Board,
    Cell,
    Phase,
)
from pbem.games.baron.view import View
from pbem.games.baron.words import knights_left, stage
from pbem.language import _

_WIDTH = 372
_MARGIN = 8
_SLOT_WIDTH = 56
_ROW_HEIGHT = 26

_SEAT_COLOURS = {1: "#b3261e", 2: "#1d4fb3", 3: "#7a2f9e", 4: "#00695f", 5: "#2b2b2b"}
_CHANGED_RING = "#ff8a00"
_LARGEST_HEXAGON = 30
_HEXAGON_WIDTH = math.sqrt(3)
_CORNERS = [(math.cos(angle), math.sin(angle)) for angle in map(math.radians, range(-30, 330, 60))]
_SHIELD = "fill 3,2 21,2 21,13 17.5,19 12,23 6.5,19 3,13"
_CASTLE = "fill 2,1 6.5,1 6.5,4.5 9.8,4.5 9.8,1 14.2,1 14.2,4.5 17.5,4.5 17.5,1 22,1 22,22 2,22"


@dataclass(frozen=True)
class Grid:
    """Where the cells lie in a picture. A hexagon stands on a corner, and `size` is its radius."""

    size: float
    left: float
    top: float
    height: float

    @classmethod
    def fitting(cls, cells: Collection[Cell], left: float, top: float, width: float) -> "Grid":
        """Return the largest grid on which the cells fit into that width."""
        xs, ys = zip(*map(cls(1, 0, 0, 0).centre, cells), strict=True)
        size = min(_LARGEST_HEXAGON, width / (max(xs) - min(xs) + _HEXAGON_WIDTH))
        middle = left + width / 2 - size * (min(xs) + max(xs)) / 2
        return cls(size, middle, top + size * (1 - min(ys)), size * (max(ys) - min(ys) + 2))

    def centre(self, cell: Cell) -> Point:
        q, r = COORDINATES[cell]
        return self.left + self.size * _HEXAGON_WIDTH * (q + r / 2), self.top + self.size * 1.5 * r


def scene(view: View, voice: Voice) -> Scene:
    marks = voice.initials()
    shapes: list[Shape] = [Label(_MARGIN, 22, stage(view), 15, GREEN, bold=True)]
    spots: list[Spot] = []
    top = _draw_display_and_hand(view, shapes, spots) if view.display or view.hand else 32
    frontier = [] if view.phase is Phase.OVER else view.board.frontier()
    grid = Grid.fitting([*view.board.tiles, *frontier] or ["M13"], 3, top, _WIDTH - 6)
    for cell in frontier:
        shapes += _empty_cell(cell, grid)
    changed = frozenset() if view.phase is Phase.OVER else view.changed
    shapes += board_shapes(view.board, grid, marks, changed)
    for cell in dict.fromkeys((*frontier, *view.board.free_meadows(), *sorted(changed))):
        ring, whole = (Polygon(_hexagon(*grid.centre(cell), grid.size * s)) for s in (0.9, 1))
        spots.append(Spot(cell, ring, (whole,)))
    top += grid.height + 8
    shapes += _players(view, voice, marks, top)
    top += _ROW_HEIGHT * len(view.honour) + 24
    shapes += _legend(view, top)
    return Scene(_WIDTH, top + 50, tuple(shapes), tuple(spots), large=True)


def _draw_display_and_hand(view: View, shapes: list[Shape], spots: list[Spot]) -> float:
    """Draw the display on the left and the hand on the right. Return the y below them."""
    offers = [
        (tile, f"take {slot}", names.price(price))
        for slot, (tile, price) in enumerate(zip(view.display, PRICES, strict=False), 1)
    ]
    hand = [(tile, tile, "") for tile in view.hand]
    panel = 3 * _SLOT_WIDTH + 6
    for heading, tiles, left in (
        (_("On offer"), offers, _MARGIN),
        (_("Your hand"), hand, _WIDTH - _MARGIN - panel),
    ):
        if tiles:
            shapes += [
                Box(left, 30, panel, 106, CARD, EDGE, 1, 8),
                Label(left + 7, 46, heading, 12.5, MUTED),
            ]
        for number, (tile, choice, price) in enumerate(tiles):
            x, name = left + 3 + _SLOT_WIDTH * (number + 0.5), names.terrain(tile)
            shapes += tile_shapes(tile, x, 77, 25)
            shapes.append(
                Label(x, 115, name, fitting_size(name, _SLOT_WIDTH - 2, 12), anchor="middle")
            )
            shapes.append(Label(x, 129, price, 12, GREEN, "middle", bold=True))
            spots.append(
                Spot(choice, Box(x - _SLOT_WIDTH / 2 + 1, 50, _SLOT_WIDTH - 2, 83, radius=6))
            )
    return 144


def _players(view: View, voice: Voice, marks: dict[Seat, str], top: float) -> list[Shape]:
    shapes: list[Shape] = [
        Box(
            _MARGIN, top, _WIDTH - 2 * _MARGIN, _ROW_HEIGHT * len(view.honour) + 6, CARD, EDGE, 1, 8
        )
    ]
    for seat, honour in view.honour.items():
        y = top + _ROW_HEIGHT * seat - 5
        total = _("%(honour)s honour", honour=names.number(honour))
        shapes += [
            *_keep_shapes(seat, marks[seat], _MARGIN + 16, y - 5, 20),
            Label(_MARGIN + 32, y, shortened(voice.pictured(seat), 130, 15, True), 15, bold=True),
            Label(180, y, knights_left(view, seat), 13, MUTED),
            Label(_WIDTH - _MARGIN - 8, y, total, 14, GREEN, "end", bold=True),
        ]
    return shapes


def _legend(view: View, y: float) -> list[Shape]:
    seat = view.seat or 1
    changed = _("new since your last turn") if view.seat else _("new")
    knight, baron = _("knight"), _("baron, and worth")
    second = _MARGIN + 34 + text_width(knight, 12)
    third = second + 44 + text_width(baron, 12)
    shapes: list[Shape] = [
        *_keep_shapes(seat, "", _MARGIN + 8, y - 4, 14),
        Label(_MARGIN + 18, y, knight, 12, MUTED),
        *_keep_shapes(seat, "", second, y - 4, 14, baron=True),
        *_worth_badge(7, seat, second + 12, y - 6, 6.5),
        Label(second + 22, y, baron, 12, MUTED),
        Polygon(_hexagon(third, y - 4, 7), None, _CHANGED_RING, 2),
        Label(third + 11, y, changed, 12, MUTED),
    ]
    widths = [max(24, text_width(names.terrain(terrain), 10)) for terrain in TERRAINS]
    left = gap = (_WIDTH - sum(widths)) / (len(widths) + 1)
    for terrain, width in zip(TERRAINS, widths, strict=True):
        x, name = left + width / 2, names.terrain(terrain)
        shapes += [
            *tile_shapes(terrain, x, y + 20, 12),
            Label(x, y + 43, name, 10, MUTED, "middle"),
        ]
        left += width + gap
    return shapes


# The board and its pieces


def board_shapes(
    board: Board, grid: Grid, marks: Mapping[Seat, str], changed: Collection[Cell] = ()
) -> list[Shape]:
    size, shapes = grid.size, list[Shape]()
    for cell, terrain in board.tiles.items():
        shapes += tile_shapes(terrain, *grid.centre(cell), size, cell)
    for cell in sorted(changed):
        shapes.append(
            Polygon(_hexagon(*grid.centre(cell), size * 0.9), None, _CHANGED_RING, size / 7)
        )
    for cell in board.barons():
        shapes += _barony_border(board, cell, grid)
    for cell, piece in board.keeps.items():
        x, y = grid.centre(cell)
        middle, width = (x - size * 0.27, size * 0.92) if piece.baron else (x, size * 1.05)
        shapes += _keep_shapes(
            piece.seat, marks[piece.seat], middle, y - size * 0.22, width, piece.baron
        )
        if piece.baron:
            shapes += _worth_badge(
                board.worth(cell), piece.seat, x + size * 0.45, y - size * 0.22, size * 0.37
            )
    return shapes


def _barony_border(board: Board, baron: Cell, grid: Grid) -> list[Shape]:
    """Return a barony's outer edges, drawn a little inward so that adjoining borders both show."""
    land, (x, y) = board.land(baron), grid.centre(baron)
    edges: list[Shape] = []
    for cell in sorted(land):
        q, r = COORDINATES[cell]
        corners = [
            (x + (cx - x) * 0.97, y + (cy - y) * 0.97)
            for cx, cy in _hexagon(*grid.centre(cell), grid.size)
        ]
        for side, (dq, dr) in enumerate(DIRECTIONS):
            if CELL_AT.get((q + dq, r + dr)) not in land:
                ends = corners[side], corners[(side + 1) % 6]
                edges.append(Line(ends, _SEAT_COLOURS[board.keeps[baron].seat], grid.size / 8))
    return edges


def _empty_cell(cell: Cell, grid: Grid) -> list[Shape]:
    x, y = grid.centre(cell)
    return [
        Polygon(_hexagon(x, y, grid.size), TABLE, EDGE, grid.size / 30),
        Label(x, y + grid.size * 0.18, cell, grid.size * 0.52, MUTED, "middle"),
    ]


def tile_shapes(terrain: str, x: float, y: float, size: float, name: str = "") -> list[Shape]:
    if terrain == FACE_DOWN:
        mark = Label(x, y + size * 0.35, "?", size, CARD, "middle", bold=True)
        return [Polygon(_hexagon(x, y, size), MUTED, CARD, size / 22), mark]
    look = TERRAINS[terrain]
    ink = look.ink if look.value < 0 else INK
    shapes: list[Shape] = [Polygon(_hexagon(x, y, size), look.fill, CARD, size / 22)]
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


def _keep_shapes(
    seat: Seat, mark: str, x: float, y: float, size: float, baron: bool = False
) -> list[Shape]:
    figure = glyph(_CASTLE if baron else _SHIELD, x, y, size, _SEAT_COLOURS[seat], CARD)
    baseline = y + size * (0.3 if baron else 0.19)
    return [*figure, Label(x, baseline, mark, size * 0.64, WHITE, "middle", bold=True)]


def _worth_badge(worth: int, seat: Seat, x: float, y: float, radius: float) -> list[Shape]:
    return [
        Circle(x, y, radius, WHITE, _SEAT_COLOURS[seat], radius / 6),
        Label(x, y + radius * 0.45, names.number(worth), radius * 1.35, INK, "middle", bold=True),
    ]


def _hexagon(x: float, y: float, size: float) -> tuple[Point, ...]:
    """Return a hexagon's corners, clockwise.

    The edge from corner n to the next faces direction n.
    """
    return tuple([(x + size * across, y + size * down) for across, down in _CORNERS])
