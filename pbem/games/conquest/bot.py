"""The normal bot. It attacks when the odds are worth the risk, and places units for attacks."""

from collections.abc import Sequence
from functools import cache

from pbem.gamekit.dice import Dice
from pbem.gamekit.moves import Move
from pbem.games.conquest.rules import chance_to_win
from pbem.games.conquest.state import NEUTRAL, ROUNDS, State, opponent
from pbem.games.conquest.view import View

_UNIT = 0.3
"""What a unit is worth, in territories, while there are turns left to use it."""


def choose(view: View, legal: Sequence[Move], dice: Dice) -> Move:
    return max(dice.shuffled(legal), key=lambda move: _worth(view.position, move))


def _worth(state: State, move: Move) -> float:
    match move.verb, move.args:
        case "attack", (source, target):
            return _attack_worth(state, source, target)
        case "place", (count, name):
            units = state.territories[name].units
            gain = _garrison_worth(state, name, units + int(count)) - _garrison_worth(
                state, name, units
            )
            return gain / int(count)
    return 0


def _attack_worth(state: State, source: str, target: str) -> float:
    units, defender = state.territories[source].units, state.territories[target]
    unit = _UNIT if state.round < ROUNDS else 0
    chance, moved = odds_of(units, defender.units), min(units - 1, defender.capacity)
    destroyed = 0 if defender.owner == NEUTRAL else defender.units
    won = _prize(state, target) + unit * (destroyed - (units - 1 - moved))
    won -= _danger(state, target, moved) + _danger(state, source, 1, without=target)
    lost = -unit * (units - 1) - _danger(state, source, 1)
    return chance * won + (1 - chance) * lost + _danger(state, source, units)


def _garrison_worth(state: State, name: str, units: int) -> float:
    """Return what this many units in the territory threaten, less what threatens them."""
    threats = (
        odds_of(units, state.territories[target].units) ** 2 * _prize(state, target)
        for target in state.targets(name)
    )
    attack = max(threats, default=0) if units > 1 and state.round < ROUNDS else 0
    return attack - _danger(state, name, units)


def _prize(state: State, target: str) -> float:
    """Return what taking the territory is worth.

    That includes the units it brings in later turns, and is doubled if it is the opponent's.
    """
    worth = 1 + (ROUNDS - state.round) * _UNIT / 4
    return worth if state.territories[target].owner == NEUTRAL else 2 * worth


def _danger(state: State, name: str, units: int, without: str | None = None) -> float:
    """Return the likely loss from an attack on this many units, ignoring one from `without`."""
    if (state.round, state.mover) == (ROUNDS, 2):
        return 0
    enemies = (
        territory.units
        for other in state.territories[name].neighbours
        if other != without
        and (territory := state.territories[other]).owner == opponent(state.mover)
    )
    strongest = max(enemies, default=0)
    return 1.5 * odds_of(strongest, units) ** 2 if strongest > 1 else 0


@cache
def odds_of(attackers: int, defenders: int) -> float:
    """Return `chance_to_win` as a float, which is quicker to reckon with."""
    return float(chance_to_win(attackers, defenders))
