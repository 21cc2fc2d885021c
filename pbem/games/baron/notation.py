"""Moves as text."""

from pbem.gamekit.moves import Move, read_notation
from pbem.games.baron.pieces import TERRAINS

_CELL = "[a-z][0-9]{1,2}"
_TERRAIN = f"(?:{'|'.join(TERRAINS)})"
_FORMS = ("take [0-9]", f"lay {_TERRAIN} {_CELL}", f"discard {_TERRAIN}", f"knight {_CELL}", "done")


def parse(text: str) -> Move:
    return read_notation(text, _FORMS, capitals=_CELL)


def choices(move: Move) -> tuple[str, ...]:
    """Return the move's parts in tapping order: a tile or the knight, and then its cell."""
    if move.verb == "lay":
        return move.args
    return (move.verb, *move.args) if move.verb == "knight" else (str(move),)
