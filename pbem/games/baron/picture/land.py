"""The land: its tiles, baronies and pieces, the places round it, and the marks of the last turns."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from pbem.drawing.palette import CARD, WHITE
from pbem.drawing.scene import Circle, Colour, Label, Polygon, Shape, Spot
from pbem.drawing.seats import emblem, look
from pbem.drawing.text import fitting_size
from pbem.gamekit.moves import Seat
from pbem.games.baron import names
from pbem.games.baron.picture import art, fights
from pbem.games.baron.picture.grid import HEXAGON_WIDTH, Grid, beside, hexagon
from pbem.games.baron.state import Board, Cell, Turn, neighbours

_PLACE = "#4c392d"
_SEAM = "#7f9654"
_ON_MEADOW = "#26331a"
_STRIPES = 6
_LOWER_SIDES = (1, 2)


def land(
    board: Board, grid: Grid, places: Collection[Cell] = (), turns: Sequence[Turn] = ()
) -> list[Shape]:
    """Return the board with these empty places round it, and with what these turns did marked.

    Only the cells that a move can name have a coordinate: the places, and the free meadows.
    """
    fought = [fight for turn in turns for fight in turn.fights]
    fighters = fights.fighters(fought)
    shapes: list[Shape] = [
        Polygon(hexagon(*grid.centre(cell), grid.size * 0.93), _PLACE) for cell in places
    ]
    shapes += _grounds(board, grid)
    for cell, terrain in board.tiles.items():
        if cell not in board.keeps and cell not in fighters:
            shapes += art.scenery(terrain, *grid.centre(cell), grid.size)
    shapes += _walls(board, grid)
    shapes += _rings(turns, grid)
    shapes += fights.lines(fought, grid)
    for cell, keep in board.keeps.items():
        x, y = grid.centre(cell)
        shapes += art.piece(keep, x, y - grid.size * (0.2 if keep.baron else 0.08), grid.size * 1.4)
    shapes += _seals(turns, grid)
    shapes += fights.clashes(fought, grid)

    # What a move needs comes last, so that nothing hides it.
    for cell, terrain in board.tiles.items():
        shapes += art.value(terrain, *grid.centre(cell), grid.size)
    for cell in board.barons():
        if cell not in fighters:
            shapes += _worth(board, cell, grid)
    for cell, fighter in fighters.items():
        x, y = grid.centre(cell)
        down = 0.5 if cell in board.keeps else -0.33
        shapes += fights.plaque(fighter, x, y + grid.size * down, grid.size * 0.7)
    shapes += [_coordinate(cell, grid, art.FAINT) for cell in places]
    for cell in board.free_meadows():
        label = _coordinate(cell, grid, _ON_MEADOW, lowered=cell in fighters)
        is_crowded = cell in fighters or any(near in fighters for near in neighbours(cell))
        shapes.append(replace(label, halo=CARD) if is_crowded else label)
    return shapes


def spot(cell: Cell, grid: Grid) -> Spot:
    outlined, whole = (Polygon(hexagon(*grid.centre(cell), grid.size * s)) for s in (0.95, 1))
    return Spot(cell, outlined, (whole,))


def _coordinate(cell: Cell, grid: Grid, colour: Colour, lowered: bool = False) -> Label:
    """Return a cell's name, as large as fits within the outline that a page gives it."""
    (x, y), room = grid.centre(cell), grid.size * 0.95 * HEXAGON_WIDTH - 3
    size = fitting_size(cell, room, max(12.5, grid.size * 0.46), bold=True)
    return art.centred(cell, x, y + (grid.size * 0.33 if lowered else 0), size, colour)


# Tiles and baronies


def _realms(board: Board) -> dict[Seat, set[Cell]]:
    """Return the land of all of each player's barons."""
    realms: dict[Seat, set[Cell]] = {}
    for baron in board.barons():
        realms.setdefault(board.keeps[baron].seat, set()).update(board.land(baron))
    return realms


def _grounds(board: Board, grid: Grid) -> Iterator[Shape]:
    """Yield the tiles without their scenery. A barony's have its owner's tint, and no seams."""
    realms, size = _realms(board), grid.size
    owners = {cell: [seat for seat in realms if cell in realms[seat]] for cell in board.tiles}
    for cell in board.tiles:
        if any(beside(cell, side) not in board.tiles for side in _LOWER_SIDES):
            x, y = grid.centre(cell)
            yield Polygon(hexagon(x, y + size * 0.12, size), art.CARDBOARD)
    for cell, terrain in board.tiles.items():
        x, y = grid.centre(cell)
        if not owners[cell]:
            yield Polygon(hexagon(x, y, size), art.ground(terrain), _SEAM, 0.7)
            continue
        tints = [look(seat).tint for seat in owners[cell]]
        yield Polygon(hexagon(x, y, size + 0.4), tints[0])
        for stripe in range(_STRIPES):
            if stripe % len(tints):
                yield _stripe(stripe, x, y, size, tints[stripe % len(tints)])


def _stripe(number: int, x: float, y: float, size: float, colour: Colour) -> Polygon:
    """Return one of the upright stripes of a tile that lies in several players' baronies."""
    left, right = (size * HEXAGON_WIDTH * (n / _STRIPES - 0.5) for n in (number, number + 1))
    corners = ((left, -1), (right, -1), (right, 1), (left, 1))
    return Polygon(
        tuple((x + dx, y + way * (size - abs(dx) / HEXAGON_WIDTH)) for dx, way in corners), colour
    )


def _walls(board: Board, grid: Grid) -> Iterator[Shape]:
    """Yield a wall round each player's baronies. It stands within, so that a neighbour's shows."""
    width = grid.size / 8
    for seat, cells in _realms(board).items():
        for border in grid.outlines(cells, width / 2):
            yield Polygon(border, None, look(seat).colour, width)


def _worth(board: Board, baron: Cell, grid: Grid) -> list[Shape]:
    (x, y), radius = grid.centre(baron), art.coin_radius(grid.size) * 1.1
    worth, colour = names.number(board.worth(baron)), look(board.keeps[baron].seat).colour
    size, y = fitting_size(worth, radius * 1.75, radius * 1.6, bold=True), y + grid.size * 0.54
    return [Circle(x, y, radius, colour, WHITE), art.centred(worth, x, y, size, WHITE)]


# The last turns. Their marks are round, as the places on offer are outlined as hexagons.


def _rings(turns: Sequence[Turn], grid: Grid) -> Iterator[Shape]:
    for turn in turns:
        for cell in dict.fromkeys(filter(None, (turn.tile, turn.knight))):
            yield from ring(turn.seat, *grid.centre(cell), grid.size * 0.86)


def ring(seat: Seat, x: float, y: float, radius: float) -> list[Shape]:
    return [
        Circle(x, y, radius, None, WHITE, radius * 0.28),
        Circle(x, y, radius, None, look(seat).colour, radius * 0.17),
    ]


def _seals(turns: Sequence[Turn], grid: Grid) -> Iterator[Shape]:
    """Yield the player's emblem on the ring of each new tile, unless their knight stands there."""
    for turn in turns:
        if turn.tile and turn.tile != turn.knight:
            x, y = grid.centre(turn.tile)
            yield from emblem(turn.seat, x, y - grid.size * 0.88, grid.size * 0.66)
