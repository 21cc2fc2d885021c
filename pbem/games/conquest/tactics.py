"""Which moves the strong bot tries, and how hard."""

from collections.abc import Sequence

from pbem.gamekit.dice import Dice
from pbem.gamekit.moves import Move, move
from pbem.games.conquest.evaluation import placings
from pbem.games.conquest.front import Front, chance
from pbem.games.conquest.state import ROUNDS, Phase, State, View

_MOST_ATTACKS = 6
_MOST_PLACINGS = 6
_LONG_SHOT = 0.2


def effort(view: View) -> int:
    """The evaluation knows the exact odds, so one simulation for each candidate is enough."""
    return 1


def candidates(view: View, legal: Sequence[Move], dice: Dice) -> list[Move]:
    """Leave out long shots until the last round. Behind the front, any placing will do."""
    state = view.position
    if state.phase is Phase.PLACE:
        return _placings(state) or list(legal[-1:])
    least = _LONG_SHOT if state.round < ROUNDS else 0
    attacks = [
        one
        for one in legal  # The likeliest come first.
        if one.args and chance(*(state.territories[name].units for name in one.args)) > least
    ]
    return [*attacks[:_MOST_ATTACKS], move("stop")]


def _placings(state: State) -> list[Move]:
    front, names = Front(state), list(state.territories)
    uses = front.uses()
    best = placings(front, uses, front.lead(uses), front.posts(), state.to_place)
    return [move("place", count, names[land]) for _gain, land, count in best[:_MOST_PLACINGS]]
