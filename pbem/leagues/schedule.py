"""Who is in which division, and who meets whom. Players are numbers from 0."""

from collections import Counter
from functools import cache
from itertools import combinations, permutations

Seating = tuple[int, ...]
# Five players find seats with no distance twice among the first 23, however many there are.
_WIDEST_TABLE = 23


def division_sizes(players: int, seats_per_match: int, largest: int) -> list[int]:
    """Top first. Too few players for one table make no division."""
    count = min(-(-players // largest), players // seats_per_match)
    return [(players + level) // count for level in range(count)]


def schedule(players: int, seats_per_match: int, double: bool = False) -> list[Seating]:
    """In the order in which the matches should start."""
    once = _round_robin(players) if seats_per_match == 2 else _rotation(players, seats_per_match)
    return once + [seating[::-1] for seating in once] if double else once


def _round_robin(players: int) -> list[Seating]:
    """Round by round. In the circle of an odd number, each begins against every second one."""
    circle = players - 1 + players % 2
    pairs: list[Seating] = []
    for resting in range(circle):
        if circle < players:
            pairs.append((resting, circle) if resting % 2 else (circle, resting))
        for reach in range(1, circle // 2 + 1):
            pair = (resting + reach) % circle, (resting - reach) % circle
            pairs.append(pair if reach % 2 else pair[::-1])
    return pairs


def _rotation(players: int, seats_per_match: int) -> list[Seating]:
    """One table, moved round the circle. So everyone sits in each seat exactly once."""
    waiting = [
        tuple((seat + shift) % players for seat in _evenest_table(players, seats_per_match))
        for shift in range(players)
    ]
    ordered, played = [], Counter[int]()
    while waiting:
        ordered.append(min(waiting, key=lambda seating: sum(played[p] for p in seating)))
        waiting.remove(ordered[-1])
        played.update(ordered[-1])
    return ordered


@cache
def _evenest_table(players: int, seats_per_match: int) -> Seating:
    """Two players meet as often as their distance on the circle occurs at this table."""

    def unevenness(seating: Seating) -> int:
        distances = Counter((a - b) % players for a, b in permutations(seating, 2))
        return sum(count**2 for count in distances.values())

    others = combinations(range(1, min(players, _WIDEST_TABLE)), seats_per_match - 1)
    return min(((0, *rest) for rest in others), key=unevenness)
