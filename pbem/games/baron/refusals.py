"""What is wrong with a move, if anything."""

from pbem.gamekit.moves import Move
from pbem.games.baron import names
from pbem.games.baron.board import COORDINATES, Cell
from pbem.games.baron.pieces import LOWEST_HONOUR, MEADOW, PRICES
from pbem.games.baron.state import Phase, State
from pbem.language import _


def fault_in(state: State, move: Move) -> str | None:
    match state.phase, move.verb:
        case Phase.TAKE, "take":
            return _in_take(state, int(move.args[0]))
        case Phase.TAKE, _verb:
            return _("First take a tile.")
        case Phase.LAY, "lay" | "discard" if move.args[0] not in state.hands[state.mover]:
            return _("You have no %(tile)s in your hand.", tile=names.terrain(move.args[0]))
        case Phase.LAY, "lay":
            return _in_lay(state, *move.args)
        case Phase.LAY, "discard":
            hand, board = state.hands[state.mover], state.board
            fits = any(board.fits(tile, cell) for cell in board.frontier() for tile in hand)
            return _("You may discard only if none of your tiles fits anywhere.") if fits else None
        case Phase.LAY, _verb:
            return _("Now lay a tile from your hand.")
        case _phase, "knight":
            return _in_knight(state, move.args[0])
        case _phase, "done":
            return None
    return _("Now place a knight, or end your turn.")


def _in_take(state: State, slot: int) -> str | None:
    if not 1 <= slot <= len(state.display):
        return _("There is no tile in that place.")
    if state.honour[state.mover] - PRICES[slot - 1] < LOWEST_HONOUR:
        return _("Paying for that tile would put you in the dungeon.")
    return None


def _in_lay(state: State, terrain: str, cell: Cell) -> str | None:
    if cell not in COORDINATES:
        return _("The table runs from A1 to Y25.")
    if cell in state.board.tiles:
        return _("There is already a tile at %(cell)s.", cell=cell)
    if not state.board.touching(cell):
        return _("%(cell)s touches no tile.", cell=cell)
    if not state.board.fits(terrain, cell):
        return _(
            "At %(cell)s it would touch another %(tile)s.", cell=cell, tile=names.terrain(terrain)
        )
    return None


def _in_knight(state: State, cell: Cell) -> str | None:
    if state.board.tiles.get(cell) != MEADOW:
        return _("There is no meadow at %(cell)s.", cell=cell)
    if cell in state.board.keeps:
        return _("The meadow at %(cell)s is already taken.", cell=cell)
    if not state.supply(state.mover):
        return _("You have no knight left.")
    if state.supply(state.mover) == state.resting:
        return _("A knight who has just come back must wait for your next turn.")
    return None
