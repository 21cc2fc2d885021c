"""What one seat, or a spectator, may see. That is everything, as Conquest has no secrets."""

from dataclasses import dataclass

from pbem.gamekit.moves import Seat
from pbem.games.conquest.state import State


@dataclass(frozen=True)
class View:
    seat: Seat | None
    position: State


def view(state: State, seat: Seat | None) -> View:
    return View(seat, state)


def to_share(view: View) -> int:
    state = view.position
    return min(
        state.to_place, sum(state.territories[name].room for name in state.held(state.mover))
    )
