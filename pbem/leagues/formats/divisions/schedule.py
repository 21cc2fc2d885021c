"""Who is in which division, and who meets whom. Players are numbers from 0."""

from collections import Counter
from functools import cache
from itertools import combinations, permutations

Seating = tuple[int, ...]
_WIDEST_SEATING = 23
"""The number of places on the circle that are searched for a seating.

Among the first 23, five players can sit with no distance twice, however large the division.
"""


def division_sizes(players: int, seats_per_match: int, largest: int) -> list[int]:
    """Return each division's size, top first, or no sizes if the players cannot fill a match."""
    count = min(-(-players // largest), players // seats_per_match)
    return [(players + level) // count for level in range(count)]


def schedule(players: int, seats_per_match: int, double: bool = False) -> list[Seating]:
    """Return the seating of each match, in the order in which the matches should start."""
    once = _round_robin(players) if seats_per_match == 2 else _rotation(players, seats_per_match)
    return once + [seating[::-1] for seating in once] if double else once


def _round_robin(players: int) -> list[Seating]:
    """Return every pairing, round by round, by the circle method.

    The circle has an odd size, and each player in it moves first against every second opponent.
    """
    circle = players - 1 + players % 2
    pairs: list[Seating] = []
    for bye in range(circle):
        if circle < players:
            pairs.append((bye, circle) if bye % 2 else (circle, bye))
        for reach in range(1, circle // 2 + 1):
            pair = (bye + reach) % circle, (bye - reach) % circle
            pairs.append(pair if reach % 2 else pair[::-1])
    return pairs


def _rotation(players: int, seats_per_match: int) -> list[Seating]:
    """Return one seating shifted to each place on the circle, so everyone has each seat once."""
    waiting = [
        tuple((seat + shift) % players for seat in _fairest_seating(players, seats_per_match))
        for shift in range(players)
    ]
    ordered, played = [], Counter[int]()
    while waiting:
        ordered.append(min(waiting, key=lambda seating: sum(played[p] for p in seating)))
        waiting.remove(ordered[-1])
        played.update(ordered[-1])
    return ordered


@cache
def _fairest_seating(players: int, seats_per_match: int) -> Seating:
    """Return the seating whose rotation spreads the opponents most evenly.

    Two players meet as often as their distance on the circle occurs in that seating.
    """

    def unevenness(seating: Seating) -> int:
        distances = Counter((a - b) % players for a, b in permutations(seating, 2))
        return sum(count**2 for count in distances.values())

    others = combinations(range(1, min(players, _WIDEST_SEATING)), seats_per_match - 1)
    return min(((0, *rest) for rest in others), key=unevenness)
