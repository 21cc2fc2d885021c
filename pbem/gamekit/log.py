"""Playing a log, entry by entry."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from pbem.gamekit.contract import AnyGame
from pbem.gamekit.moves import Event, IllegalMoveError, ImpossibleChanceError, Move, RuleError, Seat
from pbem.language import _

Entry = Mapping[str, Any]


class Happening(NamedTuple):
    step: int
    mover: int | None
    """The seat whose move caused it, or None for chance."""
    event: Event


def move_entry(seat: Seat, move: Move) -> Entry:
    return {"seat": seat, "move": str(move)}


def apply_entry(game: AnyGame, state: Any, entry: object) -> tuple[Any, list[Event]]:
    """Apply one log entry, and return the new state and the events.

    The entry may come from anywhere, so it is checked in full.
    """
    if not isinstance(entry, dict):
        raise RuleError("an entry must be a JSON object")
    if game.over(state):
        raise IllegalMoveError(_("The game is over."))
    if "chance" in entry:
        if game.waiting(state):
            raise ImpossibleChanceError("a move is due here, and not chance")
        return game.resolve(state, entry)
    seat, text = entry.get("seat"), entry.get("move")
    if type(seat) is not int or not isinstance(text, str):
        raise RuleError('an entry needs "chance", or a "seat" number and a "move"')
    if not game.waiting(state):
        raise IllegalMoveError("chance is due here, and not a move")
    return game.play(state, seat, game.parse(text))


def play_through(game: AnyGame, state: Any, log: list[Any]) -> Iterator[tuple[Any, list[Event]]]:
    """Yield the state and the events after each entry of the log."""
    for entry in log:
        state, events = apply_entry(game, state, entry)
        yield state, events
