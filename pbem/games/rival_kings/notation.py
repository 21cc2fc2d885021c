"""Moves as text."""

from pbem.gamekit.moves import Move, read_notation
from pbem.games.rival_kings.pieces import BUILDINGS

_STACK = "[sb][12]"
_SEAT = "[1-4]"
_BUILDING = f"(?:{'|'.join(BUILDINGS)})"
_FORMS = (
    "play [a-f]",
    "pass|done|glove|use|steal (?:glove|fist|coins|recruit|build)",
    f"(?:steal )?(?:fist {_SEAT}|(?:coins|recruit|build) {_STACK})",
    f"use (?:{_STACK}|{_SEAT}|{_BUILDING} {_SEAT} {_BUILDING})",
)


def parse(text: str) -> Move:
    return read_notation(text, _FORMS, capitals=f"[a-f]|{_STACK}")


def is_swap(move: Move) -> bool:
    return move.verb == "use" and len(move.args) == 3


def choices(move: Move) -> tuple[str, ...]:
    """Return the move's parts in tapping order. Only the trader's many swaps have two parts."""
    if is_swap(move):
        given, other, taken = move.args
        return f"give {given}", f"take {other} {taken}"
    return (str(move),)
