"""The table: the tiles to choose from, the board fitted to its width, and the players."""

from pbem.drawing.palette import CARD, EDGE, GREEN, MUTED
from pbem.drawing.scene import Box, Label, Polygon, Scene, Shape, Spot
from pbem.drawing.text import fitting_size, shortened, text_width
from pbem.gamekit.moves import Seat
from pbem.gamekit.voice import Voice
from pbem.games.baron import art, names
from pbem.games.baron.description import knights_left, stage
from pbem.games.baron.pieces import PRICES, TERRAINS
from pbem.games.baron.state import Phase
from pbem.games.baron.view import View
from pbem.language import _

_WIDTH = 372
_MARGIN = 8
_SLOT = 56
_ROW = 26


def scene(view: View, voice: Voice) -> Scene:
    marks = voice.initials()
    shapes: list[Shape] = [Label(_MARGIN, 22, stage(view), 15, GREEN, bold=True)]
    spots: list[Spot] = []
    top = _lay_tiles(view, shapes, spots) if view.display or view.hand else 32
    frontier = [] if view.phase is Phase.OVER else view.board.frontier()
    grid = art.Grid.fitting([*view.board.tiles, *frontier] or ["M13"], 3, top, _WIDTH - 6)
    for cell in frontier:
        shapes += art.empty_cell(cell, grid)
    changed = frozenset() if view.phase is Phase.OVER else view.changed
    shapes += art.board_shapes(view.board, grid, marks, changed)
    for cell in dict.fromkeys((*frontier, *view.board.free_meadows(), *sorted(changed))):
        ring, whole = (Polygon(art.hexagon(*grid.centre(cell), grid.size * s)) for s in (0.9, 1))
        spots.append(Spot(cell, ring, (whole,)))
    top += grid.height + 8
    shapes += _players(view, voice, marks, top)
    top += _ROW * len(view.honour) + 24
    shapes += _legend(view, top)
    return Scene(_WIDTH, top + 50, tuple(shapes), tuple(spots), large=True)


def _lay_tiles(view: View, shapes: list[Shape], spots: list[Spot]) -> float:
    """Draw the display on the left and the hand on the right. Return the y below them."""
    offers = [
        (tile, f"take {slot}", names.price(price))
        for slot, (tile, price) in enumerate(zip(view.display, PRICES, strict=False), 1)
    ]
    hand = [(tile, tile, "") for tile in view.hand]
    panel = 3 * _SLOT + 6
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
            x, name = left + 3 + _SLOT * (number + 0.5), names.terrain(tile)
            shapes += art.tile(tile, x, 77, 25)
            shapes.append(Label(x, 115, name, fitting_size(name, _SLOT - 2, 12), anchor="middle"))
            shapes.append(Label(x, 129, price, 12, GREEN, "middle", bold=True))
            spots.append(Spot(choice, Box(x - _SLOT / 2 + 1, 50, _SLOT - 2, 83, radius=6)))
    return 144


def _players(view: View, voice: Voice, marks: dict[Seat, str], top: float) -> list[Shape]:
    shapes: list[Shape] = [
        Box(_MARGIN, top, _WIDTH - 2 * _MARGIN, _ROW * len(view.honour) + 6, CARD, EDGE, 1, 8)
    ]
    for seat, honour in view.honour.items():
        y = top + _ROW * seat - 5
        total = _("%(honour)s honour", honour=names.number(honour))
        shapes += [
            *art.keep(seat, marks[seat], _MARGIN + 16, y - 5, 20),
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
        *art.keep(seat, "", _MARGIN + 8, y - 4, 14),
        Label(_MARGIN + 18, y, knight, 12, MUTED),
        *art.keep(seat, "", second, y - 4, 14, baron=True),
        *art.worth_badge(7, seat, second + 12, y - 6, 6.5),
        Label(second + 22, y, baron, 12, MUTED),
        Polygon(art.hexagon(third, y - 4, 7), None, art.NEW, 2),
        Label(third + 11, y, changed, 12, MUTED),
    ]
    widths = [max(24, text_width(names.terrain(terrain), 10)) for terrain in TERRAINS]
    left = gap = (_WIDTH - sum(widths)) / (len(widths) + 1)
    for terrain, width in zip(TERRAINS, widths, strict=True):
        x, name = left + width / 2, names.terrain(terrain)
        shapes += [*art.tile(terrain, x, y + 20, 12), Label(x, y + 43, name, 10, MUTED, "middle")]
        left += width + gap
    return shapes
