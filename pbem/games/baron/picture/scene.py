"""The whole table, arranged for a phone and for a laptop."""

from collections.abc import Callable, Sequence

from pbem.drawing.focus import THUMB
from pbem.drawing.scene import Box, Scene
from pbem.gamekit.voice import Voice
from pbem.games.baron.picture import art, land, panels
from pbem.games.baron.picture.grid import Grid
from pbem.games.baron.picture.panels import Panel
from pbem.games.baron.state import START, Cell, Phase
from pbem.games.baron.view import View, marked_turns

_WIDTH = 372
_GAP = 5
_IN_VIEW = 320
"""The height that a phone has left for the land while the trays are in view."""
_LARGEST_TILE = 30
_THUMB_TILE = THUMB / 2 + 0.1

_WIDE = Box(0, 0, 920, 700)
_WIDE_MARGIN = 14
_COLUMN = 270
_LARGEST_WIDE_TILE = 52


def scene(view: View, voice: Voice) -> Scene:
    """Return the trays side by side, the land under them, and then the players."""
    inner, half = _WIDTH - 2 * _GAP, (_WIDTH - 3 * _GAP) / 2
    trays = _trays(view)
    left = (_WIDTH - len(trays) * (half + _GAP) + _GAP) / 2
    parts = [tray(view, left + n * (half + _GAP), _GAP, half) for n, tray in enumerate(trays)]
    top = _GAP + (parts[0].height + _GAP if parts else _GAP)

    cells = _cells(view)
    extent = Grid(1).bounds(cells)
    # The tiles shrink to keep the land in view, but only its width makes them too small to tap.
    size = max(_IN_VIEW / extent.height, _THUMB_TILE)
    size = min(size, _LARGEST_TILE, (_WIDTH - 4) / extent.width)
    grid = Grid.centred(cells, size, Box(0, top, _WIDTH, size * extent.height))
    top += size * extent.height + 2 * _GAP

    for panel in (panels.key, panels.players):
        parts.append(panel(view, voice, _GAP, top, inner))
        top += parts[-1].height + _GAP
    return _table(view, grid, parts, _WIDTH, top)


def wide_scene(view: View, voice: Voice) -> Scene:
    """Return the land, with the trays and the players in a column beside it."""
    left, top, parts = _WIDE.width - _WIDE_MARGIN - _COLUMN, float(_WIDE_MARGIN), []
    for tray in _trays(view):
        parts.append(tray(view, left, top, _COLUMN))
        top += parts[-1].height + _WIDE_MARGIN
    for panel in (panels.players, panels.key):
        parts.append(panel(view, voice, left, top, _COLUMN))
        top += parts[-1].height + _WIDE_MARGIN

    cells = _cells(view)
    extent = Grid(1).bounds(cells)
    room = Box(_WIDE_MARGIN, _WIDE_MARGIN, left - 2 * _WIDE_MARGIN, _WIDE.height - 2 * _WIDE_MARGIN)
    size = min(_LARGEST_WIDE_TILE, room.width / extent.width, room.height / extent.height)
    return _table(view, Grid.centred(cells, size, room), parts, _WIDE.width, _WIDE.height)


def _trays(view: View) -> list[Callable[[View, float, float, float], Panel]]:
    if view.phase is Phase.OVER:
        return []
    if view.hand:
        return [panels.offers, panels.hand]
    return [panels.offers] if view.display else []


def _places(view: View) -> list[Cell]:
    return [] if view.phase is Phase.OVER else view.board.frontier()


def _cells(view: View) -> list[Cell]:
    return [*view.board.tiles, *_places(view)] or [START]


def _table(view: View, grid: Grid, parts: Sequence[Panel], width: float, height: float) -> Scene:
    board, places, turns = view.board, _places(view), marked_turns(view)
    shapes = land.land(board, grid, turns, places)
    # A page marks the cell of a drafted move, which is no longer free.
    just_played = [cell for turn in turns[-2:] for cell in (turn.tile, turn.knight) if cell]
    tappable = (*places, *board.free_meadows())
    spots = [spot for part in parts for spot in part.spots]
    spots += [land.played_spot(cell, grid) for cell in just_played if cell not in tappable]
    return Scene(
        width,
        height,
        (*shapes, *(shape for part in parts for shape in part.shapes)),
        (*spots, *(land.spot(cell, grid) for cell in tappable)),
        background=art.TABLE,
        large=True,
        highlight=_highlight(view, grid),
    )


def _highlight(view: View, grid: Grid) -> Box | None:
    """Return a box round the latest turn's fight, or else round its knight or its tile.

    There is none while the reader needs the tiles above the land.
    """
    if view.mover == view.seat and view.phase in (Phase.TAKE, Phase.LAY):
        return None
    for turn in reversed(marked_turns(view)):
        if turn.fights:
            fight = turn.fights[-1]
            return grid.bounds([side.cell for side in (fight.knight, *fight.opponents)])
        if cell := turn.knight or turn.tile:
            return grid.bounds(view.board.land(cell))
    return None
