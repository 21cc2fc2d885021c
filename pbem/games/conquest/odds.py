"""The exact chance of an attack."""

from collections import Counter
from fractions import Fraction
from functools import cache

SIDES = 6


@cache
def chance_to_win(attackers: int, defenders: int) -> Fraction:
    attack, defence = _sums(attackers), _sums(defenders)
    wins = sum(
        ways * other_ways
        for total, ways in attack.items()
        for other, other_ways in defence.items()
        if total > other
    )
    return Fraction(wins, SIDES ** (attackers + defenders))


@cache
def _sums(dice: int) -> Counter[int]:
    """Return the number of ways to roll each sum with this many dice."""
    sums = Counter({0: 1} if not dice else {})
    for total, ways in _sums(dice - 1).items() if dice else ():
        for face in range(1, SIDES + 1):
            sums[total + face] += ways
    return sums
