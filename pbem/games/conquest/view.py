"""What one seat, or a spectator, may see. That is everything, as Conquest has no secrets."""

from dataclasses import dataclass
from typing import Any

from pbem.gamekit.contract import AnyGame
from pbem.gamekit.dice import Dice
from pbem.gamekit.moves import Seat
from pbem.games.conquest.state import State


@dataclass(frozen=True)
class View:
    seat: Seat | None
    position: State


def view(state: State, seat: Seat | None) -> View:
    return View(seat, state)


def redraw(_game: AnyGame, log: list[Any], seat: Seat | None, dice: Dice) -> list[Any]:
    """Return the log as it is, since everyone has seen all of it."""
    return log


def to_share(view: View) -> int:
    """Return how many new units the mover can still place."""
    state = view.position
    return min(
        state.to_place, sum(state.territories[name].room for name in state.held(state.mover))
    )
