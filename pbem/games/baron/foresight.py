"""What a move will do to the board. That is all public, so a view is enough."""

from pbem.gamekit.moves import Event, Move
from pbem.games.baron.board import Board, Keep
from pbem.games.baron.founding import found
from pbem.games.baron.view import View


def foresee(view: View, move: Move) -> tuple[Board, list[Event]]:
    board = view.board
    if move.verb == "lay":
        board = board.with_tile(move.args[1], move.args[0])
    elif move.verb == "knight":
        board = board.with_keep(move.args[0], Keep(view.mover))
    return found(board, board.surrounded_knights(), view.jailed)
