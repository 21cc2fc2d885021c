"""Promotion and relegation: from final tables to the next divisions. Players are their ids.

Whoever joins or leaves, three things hold, and the divisions' sizes give way to them:

- Nobody lands below someone who finished behind them in the same division.
- Only those whom the table has marked can go down, and by one division.
- Whoever it has marked to go up, goes up.
"""

from bisect import bisect_right
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from typing import NamedTuple

from pbem.leagues.formats.divisions.schedule import division_sizes


class Zone(StrEnum):
    """What a place in a table means for the next season."""

    UP = auto()
    SAFE = auto()
    AT_RISK = auto()
    """Goes down if the division would otherwise be too large."""
    DOWN = auto()
    OUT = auto()


class Arrival(StrEnum):
    """Why someone is in their division."""

    NEW = auto()
    STAYED = auto()
    PROMOTED = auto()
    FILLED_A_GAP = auto()
    SPARED = auto()
    RELEGATED = auto()
    CROWDED_OUT = auto()
    WAS_OUT = auto()
    PLACED = auto()
    """An organiser has chosen it."""
    MERGED = auto()
    """Their own division had too few players for a table."""


# For each zone: the change of level that it earns, and who comes first among those who have earned
# one level. A gap above goes to those who were safe, and only then back to the relegated.
_EARNINGS = {Zone.SAFE: (0, 0), Zone.DOWN: (1, 1), Zone.UP: (-1, 2), Zone.AT_RISK: (0, 3)}
_ANYWHERE = 10**9


class Marks(NamedTuple):
    """How many places of one table are in each zone."""

    up: int = 0
    down: int = 0
    at_risk: int = 0


@dataclass(frozen=True)
class Sizing:
    seats: int
    largest: int
    keeps_sizes: bool = False
    """Whether each division should stay as large as it was, and not be evened out."""

    def even(self, players: int) -> list[int]:
        """Return the sizes for that many players, smallest first."""
        return division_sizes(players, self.seats, self.largest) or [players]

    def marks(
        self, sizes: Sequence[int], up_and_down: int, out: int, coming: int, waiting: int
    ) -> Marks:
        """Return a division's marks, from the sizes of the one above, its own, and the one below.

        `out` of its players are out. `coming` will play next season, and `waiting` of them are new.
        """
        above, size, below = sizes
        up, down = (min(up_and_down, size // 2, other // 2) for other in (above, below))
        if below:
            fair = self.largest if self.keeps_sizes else self.even(coming)[-1]
            surplus = size - max(0, out - down) - fair
        else:
            surplus = size - out - self.even(size - out + waiting)[-1]
        return Marks(up, down, max(0, min(surplus, size - max(up, 1) - max(down, out))))


class _Claim(NamedTuple):
    """A player's claim to a division. Levels count from 0."""

    player: int
    earned: int
    """The level that their place has earned."""
    priority: int
    lowest: int
    """The lowest level that they can be put in."""


def zones_in(table: Sequence[int], out: Collection[int], marks: Marks) -> dict[int, Zone]:
    """Return each player's zone, in the table's order. Those who are out go down for others."""
    playing = [player for player in table if player not in out]
    staying = min(len(playing), len(table) - marks.down)
    zones = dict.fromkeys(table, Zone.OUT) | dict.fromkeys(playing, Zone.DOWN)
    zones |= dict.fromkeys(playing[:staying], Zone.AT_RISK)
    zones |= dict.fromkeys(playing[: max(1, staying - marks.at_risk)], Zone.SAFE)
    return zones | dict.fromkeys(playing[: marks.up], Zone.UP)


def next_divisions(
    tables: Sequence[Mapping[int, Zone]], players: Sequence[int], sizing: Sizing
) -> list[dict[int, Arrival]]:
    """Return the players of each of next season's divisions, top first, and why they are there.

    Those of `players` who are in no table start at the bottom, in their order.
    """
    last = {p: (level, zone) for level, table in enumerate(tables) for p, zone in table.items()}
    playing = set(players)
    queue = [claim for claim in _claims(tables) if claim.player in playing]
    queue += [_Claim(player, _ANYWHERE, 0, _ANYWHERE) for player in players if player not in last]
    divisions: list[dict[int, Arrival]] = []
    while queue:
        level, sizes = len(divisions), sizing.even(len(queue))
        if sizing.keeps_sizes and level + 1 < len(tables):
            sizes = [min(len(tables[level]), sizing.largest)]
        earned = bisect_right(queue, level, key=lambda claim: claim.earned)
        bound = sum(claim.lowest <= level for claim in queue[:earned])
        size = max(sizing.seats, bound, sizes[0], min(earned, sizes[-1]))
        size = size if len(queue) - size >= sizing.seats else len(queue)
        divisions.append({c.player: _arrival(last.get(c.player), level) for c in queue[:size]})
        del queue[:size]
    return divisions


def _claims(tables: Sequence[Mapping[int, Zone]]) -> list[_Claim]:
    """Return everyone's claim, the best first."""
    claims = []
    for level, table in enumerate(tables):
        # Someone who was out and is back shares the fate of whoever finished next behind them.
        zone = Zone.DOWN if level + 1 < len(tables) else Zone.AT_RISK
        for player, own in reversed(list(table.items())):
            zone = zone if own is Zone.OUT else own
            change, priority = _EARNINGS[zone]
            earned = level + change
            claims.append(_Claim(player, earned, priority, earned + (zone is Zone.AT_RISK)))
    claims.reverse()  # Equal claims stay in the table's order.
    return sorted(claims, key=lambda claim: (claim.earned, claim.priority))


def _arrival(last: tuple[int, Zone] | None, level: int) -> Arrival:
    if last is None:
        return Arrival.NEW
    was, zone = last
    if level < was:
        return Arrival.PROMOTED if zone is Zone.UP else Arrival.FILLED_A_GAP
    if level == was:
        return Arrival.SPARED if zone is Zone.DOWN else Arrival.STAYED
    return {Zone.DOWN: Arrival.RELEGATED, Zone.OUT: Arrival.WAS_OUT}.get(zone, Arrival.CROWDED_OUT)
