"""Promotion and relegation: from final standings to the next divisions. Players are their ids."""

from collections.abc import Collection, Sequence
from itertools import pairwise


def swaps(sizes: Sequence[int], up_and_down: int) -> list[int]:
    """Return how many players swap across the border above each division, and below the last."""
    inner = (min(up_and_down, a // 2, b // 2) for a, b in pairwise(sizes))
    return [0, *inner, 0]


def movers(
    tables: Sequence[Sequence[int]], out: Collection[int], up_and_down: int
) -> dict[int, int]:
    """Return -1 for each player who goes up, and 1 for each who goes down.

    Players who are out fill the relegation places first, and are left out of the result.
    """
    borders, moves = swaps([len(table) for table in tables], up_and_down), dict[int, int]()
    for table, (up, down) in zip(tables, pairwise(borders), strict=True):
        moves |= movers_in(table, out, up, down)
    return moves


def movers_in(table: Sequence[int], out: Collection[int], up: int, down: int) -> dict[int, int]:
    """Like `movers`, for one division with that many places that go up, and down."""
    ranked = sorted(table, key=lambda player: player in out)
    moves = dict.fromkeys(ranked[:up], -1) | dict.fromkeys(ranked[len(ranked) - down :], 1)
    return {player: move for player, move in moves.items() if player not in out}


def next_divisions(
    tables: Sequence[Sequence[int]],
    moves: dict[int, int],
    players: Sequence[int],
    sizes: Sequence[int],
) -> list[list[int]]:
    """Return the players of each of next season's divisions, top first.

    Those of `players` who are in no table start at the bottom, in their order.
    """
    playing, known = set(players), {player for table in tables for player in table}
    divisions: list[list[int]] = [[] for _level in tables]
    for level, table in enumerate(tables):
        for player in filter(playing.__contains__, table):
            divisions[level + moves.get(player, 0)].append(player)
    divisions += [[player for player in players if player not in known], *([] for _size in sizes)]
    for level, size in enumerate(sizes):
        division = divisions[level]
        # A gap goes to the best from below, and not back to someone who was just relegated.
        while len(division) < size:
            below = next(lower for lower in divisions[level + 1 :] if lower)
            division.append(min(below, key=lambda player: abs(moves.get(player, 0))))
            below.remove(division[-1])
        # So too, a division that must shrink keeps those who were just promoted.
        while len(division) > size:
            lowest = min(reversed(division), key=lambda player: abs(moves.get(player, 0)))
            division.remove(lowest)
            divisions[level + 1].insert(0, lowest)
    return divisions[: len(sizes)]
