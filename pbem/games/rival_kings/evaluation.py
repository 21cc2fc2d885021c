"""What each court is likely to score in the end.

The weights are points over a whole game. They are rounded from a least-squares fit to 2,000 games
in which both seats played the first of `tactics.candidates`.
"""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

from pbem.games.rival_kings.pieces import KIND_OF, PASSES, STACK_SIZE
from pbem.games.rival_kings.scoring import COINS_A_POINT, MARKER_POINTS, tally
from pbem.games.rival_kings.state import Court, Phase, State

Cards = tuple[str, ...]

_SPENDING = 0.22
"""What a coin adds by being spent: twice for each of the first 4, and once for the next 4."""
_MARKER_DROPPED = 0.5
_FIRST_MARKER_DROPPED = 2.4
"""A glove or a fist is wasted on a court without markers, so the first one costs less."""
_SINGLE_BY_COST = 0.5
_PAIRED = 0.6
_SERVANTS = {
    "jester": 4.3,
    "abbot": 2.2,
    "treasurer": 2.1,
    "monk": 1.5,
    "captain": 1.3,
    "trader": 1.1,
    "mercenary": 1.1,
    "pickpocket": 0.9,
    "guard": 0.9,
    "miller": 0.6,
    "herald": 0.4,
    "architect": 0.3,
    "judge": 0.3,
    "mason": 0.0,
    "farmer": -0.3,
    "hermit": -0.7,
}


def evaluate(state: State) -> list[float] | None:
    """Judge a position between two passes. The last round is played out instead."""
    if not all(state.stacks.values()):
        return None
    if state.phase is not Phase.DEAL and (state.phase is not Phase.SEAL or state.chosen):
        return None
    left = time_left(map(len, state.stacks.values()), PASSES - state.passes_played)
    # An early lead is less safe, so whoever is ahead should hurry the end.
    safety = 1 - left / 2
    courts = state.courts.values()
    return [safety * worth(c.coins, c.markers, c.subjects, c.buildings, left) for c in courts]


def time_left(stack_sizes: Iterable[int], passes_in_round: int) -> float:
    """Return how much of the game is still to come, from 1 down to 0."""
    smallest, second, *_rest = sorted(stack_sizes)
    if not smallest:
        return 0.15 * passes_in_round
    return 0.2 + 0.8 * (2 * smallest + second) / (3 * STACK_SIZE)


def worth(coins: int, markers: int, subjects: Cards, buildings: Cards, left: float) -> float:
    points, promise = _cards(subjects, buildings)
    points += MARKER_POINTS * markers
    if not left:
        return points + coins // COINS_A_POINT + coins / 100
    promise += _SPENDING * (min(coins, 4) + min(coins, 8))
    promise += _MARKER_DROPPED * markers + _FIRST_MARKER_DROPPED * bool(markers)
    return points + coins / COINS_A_POINT + left * promise


@lru_cache(maxsize=4096)
def _cards(subjects: Cards, buildings: Cards) -> tuple[int, float]:
    """Return what the cards score now, and what they may add in a whole game."""
    promise = _SERVANTS[subjects[-1]] if subjects else 0
    people, houses = (Counter(KIND_OF[card] for card in cards) for cards in (subjects, buildings))
    imperfect = list((people - houses).elements()), list((houses - people).elements())
    for own, other in (imperfect, imperfect[::-1]):
        partners = [kind.colour for kind in other]
        for kind in sorted(own, key=lambda kind: -kind.cost):
            if kind.colour in partners:
                partners.remove(kind.colour)
                promise += _PAIRED
            else:
                promise += _SINGLE_BY_COST * kind.cost
    return tally(Court(0, 0, subjects, buildings)).cards, promise
