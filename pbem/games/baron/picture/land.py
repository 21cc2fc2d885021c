"""The land: its tiles, baronies and pieces, the places round it, and the last turns' marks."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

from pbem.drawing.palette import CARD, INK, WHITE
from pbem.drawing.scene import Circle, Colour, Label, Polygon, Shape, Spot
from pbem.drawing.seats import emblem, look
from pbem.drawing.text import fitting_size
from pbem.gamekit.moves import Seat
from pbem.games.baron.picture import art, fights
from pbem.games.baron.picture.grid import HEXAGON_WIDTH, Grid, beside, hexagon
from pbem.games.baron.state import Board, Cell, Turn, neighbours
from pbem.language import number_text

_PLACE = "#4c392d"
_SEAM = "#7f9654"
_ON_PLACE = "#eadcc2"
_ON_MEADOW = "#26331a"
_OUTLINED = 0.93
"""The share of a cell's size at which an empty place is drawn, and a page outlines a spot."""
_STRIPES = 6
_LOWER_SIDES = (1, 2)


def land(board: Board, grid: Grid, turns: Sequence[Turn], places: Collection[Cell]) -> list[Shape]:
    """Return the board, with what these turns did marked on it.

    While there are places for a tile, they and the free meadows have a coordinate. No move names
    another cell.
    """
    fought = [fight for turn in turns for fight in turn.fights]
    fighters, meadows = fights.fighters(fought), board.free_meadows() if places else []
    return [
        *(Polygon(hexagon(*grid.centre(cell), grid.size * _OUTLINED), _PLACE) for cell in places),
        *_grounds(board, grid),
        *_sceneries(board, grid, bare={*board.keeps, *fighters}),
        *_walls(board, grid),
        *fights.battlefield(fought, grid),
        *_rings(turns, grid),
        *_pieces(board, grid),
        *_seals(turns, grid),
        *fights.clashes(fought, grid),
        # The numbers and letters come last, so that nothing hides them.
        *_numbers(board, grid, fighters, meadows),
        *(_coordinate(cell, grid, _ON_PLACE) for cell in places),
        *(_meadow_coordinate(cell, grid, fighters) for cell in meadows),
    ]


def spot(cell: Cell, grid: Grid) -> Spot:
    outlined, whole = (Polygon(hexagon(*grid.centre(cell), grid.size * s)) for s in (_OUTLINED, 1))
    return Spot(cell, outlined, (whole,))


def played_spot(cell: Cell, grid: Grid) -> Spot:
    """Return the spot of a cell just played on. Its outline goes round the ring and the value."""
    return Spot(cell, Circle(*grid.centre(cell), grid.size * 1.02))


def _coordinate(cell: Cell, grid: Grid, colour: Colour) -> Label:
    """Return a cell's name, as large as fits within the outline that a page gives it."""
    (x, y), room = grid.centre(cell), grid.size * _OUTLINED * HEXAGON_WIDTH - 2.5
    size = fitting_size(cell, room, max(12.5, grid.size * 0.46), bold=True)
    return art.centred(cell, x, y, size, colour)


def _meadow_coordinate(cell: Cell, grid: Grid, fighters: Collection[Cell]) -> Label:
    label = _coordinate(cell, grid, _ON_MEADOW)
    if cell in fighters:
        return replace(label, y=label.y + grid.size * 0.33, fill=WHITE, halo=INK)
    is_between_fighters = sum(near in fighters for near in neighbours(cell)) > 1
    return replace(label, halo=CARD) if is_between_fighters else label


def _numbers(
    board: Board, grid: Grid, fighters: Mapping[Cell, fights.Fighter], named: Collection[Cell]
) -> Iterator[Shape]:
    """Yield each tile's value, each fighter's sum, and what the other barons' land is worth."""
    for cell, terrain in board.tiles.items():
        x, y = grid.centre(cell)
        if cell in fighters:
            # It lies at a piece's foot, or above a coordinate.
            down = 0.5 if cell in board.keeps else -0.33 if cell in named else 0
            yield from fights.plaque(fighters[cell], x, y + grid.size * down, grid.size * 0.7)
        elif cell in board.keeps and board.keeps[cell].baron:
            yield from _worth(board, cell, grid)
        else:
            yield from art.value(terrain, x, y, grid.size)


# Tiles, baronies and pieces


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


def _sceneries(board: Board, grid: Grid, bare: Collection[Cell]) -> Iterator[Shape]:
    for cell, terrain in board.tiles.items():
        if cell not in bare:
            yield from art.scenery(terrain, *grid.centre(cell), grid.size)


def _pieces(board: Board, grid: Grid) -> Iterator[Shape]:
    for cell, keep in board.keeps.items():
        (x, y), raised = grid.centre(cell), 0.2 if keep.baron else 0.08
        yield from art.piece(keep, x, y - grid.size * raised, grid.size * 1.4)


def _walls(board: Board, grid: Grid) -> Iterator[Shape]:
    """Yield a wall round each player's baronies. It stands within, so that a neighbour's shows."""
    width = grid.size / 8
    for seat, cells in _realms(board).items():
        for border in grid.outlines(cells, width / 2):
            yield Polygon(border, None, look(seat).colour, width)


def _worth(board: Board, baron: Cell, grid: Grid) -> list[Shape]:
    (x, y), radius = grid.centre(baron), art.coin_radius(grid.size) * 1.1
    worth, colour = number_text(board.worth(baron)), look(board.keeps[baron].seat).colour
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
            yield from emblem(turn.seat, x, y - grid.size * 0.76, grid.size * 0.62)
