"""Who is on which rung, and who may challenge whom.

The order is never stored. It follows from who joined, won and sank when, so results that cross
in time, and rulings on old ones, always leave one player on each rung.
"""

from collections import Counter
from collections.abc import Container
from datetime import datetime, timedelta
from enum import StrEnum, auto
from typing import NamedTuple

from pbem.leagues.division import DivisionContext
from pbem.leagues.formats.contract import Pairing
from pbem.leagues.results import Result

REACH = 3
"""How many rungs up a challenge can go."""
MOST_TAKEN = 2
"""How many open challenges a player can have been given. They can have made one."""
_REST = timedelta(days=7)
"""After a match, before the same person can be challenged again."""


class Why(StrEnum):
    AWAY = auto()
    HAS_CHALLENGED = auto()
    BUSY = auto()
    PLAYING_YOU = auto()
    RESTING = auto()
    NO_TABLE = auto()


class Obstacle(NamedTuple):
    """What keeps a player from making or taking a challenge."""

    why: Why
    until: datetime | None = None


class Event(NamedTuple):
    """Something that ranks a few players among themselves, or puts one last."""

    at: datetime
    places: dict[int, int]
    fixture: Result | None = None


class Rungs:
    """The order of those who are in, and who has room for a match."""

    def __init__(self, division: DivisionContext) -> None:
        self._division = division
        self.order = [player for player in _order(division) if player not in division.out]
        self.is_closed = is_closed(division)
        self._made, self._taken = Counter[int](), Counter[int]()
        self.playing: set[int] = set()
        for fixture in division.open_fixtures:
            self.count_match(fixture.entries, fixture.gone)

    def count_match(self, entries: list[int], gone: Container[int] = ()) -> None:
        """Count an open match against the room of those who are in it."""
        staying = [one for one in entries if one not in gone]
        self._made.update(one for one in staying if one == entries[0])
        self._taken.update(one for one in staying if one != entries[0])
        self.playing.update(staying)

    def last_met(self, player: int, other: int) -> datetime:
        now, own = self._division.now, self._division.fixtures_of(player)
        times = (one.decided_at or now for one in own if other in one.entries)
        return max(times, default=datetime.min.replace(tzinfo=now.tzinfo))

    def within_reach(self, player: int, downwards: bool = False) -> list[int]:
        if self.is_closed or player not in self.order:
            return []
        own = self.order.index(player)
        return self.order[own + 1 :][:REACH] if downwards else self.order[:own][-REACH:]

    def challenges(self, player: int, downwards: bool = False) -> dict[int, Pairing]:
        """Return the matches that a player may start now, by whom they challenge."""
        # The slot marks a match whose mail must not say "X has challenged you".
        slot = "shared" if downwards or self._division.terms.seats_per_match > 2 else ""
        return {
            other: Pairing(self._table(player, other), slot)
            for other in self.within_reach(player, downwards)
            if not (self.own_obstacle(player) or self.obstacle(player, other))
        }

    def own_obstacle(self, player: int) -> Obstacle | None:
        """Return what keeps a player from challenging anyone."""
        return Obstacle(Why.HAS_CHALLENGED) if self._made[player] else self._is_held_up(player)

    def obstacle(self, player: int, other: int) -> Obstacle | None:
        """Return what keeps a player from challenging this other one."""
        division, rested_at = self._division, self.last_met(player, other) + _REST
        if any(one.is_open and other in one.entries for one in division.fixtures_of(player)):
            return Obstacle(Why.PLAYING_YOU)
        if rested_at > division.away.get(other, division.now):
            return Obstacle(Why.RESTING, rested_at)
        if not self._has_room(other):
            return self._is_held_up(other) or Obstacle(Why.BUSY)
        is_full = len(self._table(player, other)) >= division.terms.fewest_seats
        return None if is_full else Obstacle(Why.NO_TABLE)

    def _table(self, player: int, other: int) -> list[int]:
        """Return those two, and the neighbours who fill the other seats."""
        seats = self._division.terms.seats_per_match
        ends = sorted(map(self.order.index, (player, other)))
        near = range(max(0, ends[0] - seats), min(len(self.order), ends[1] + seats + 1))
        nearest = (self.order[n] for n in sorted(near, key=lambda n: abs(2 * n - sum(ends))))
        free = (one for one in nearest if one not in (player, other) and self._has_room(one))
        return [player, other, *free][:seats]

    def _has_room(self, player: int) -> bool:
        return self._taken[player] < MOST_TAKEN and not self._is_held_up(player)

    def _is_held_up(self, player: int) -> Obstacle | None:
        """Return why a match of theirs would not start at once, but wait for them."""
        if back_at := self._division.away.get(player):
            return Obstacle(Why.AWAY, back_at)
        is_busy = self._made[player] + self._taken[player] >= self._division.terms.at_once
        return Obstacle(Why.BUSY) if is_busy else None


def is_closed(division: DivisionContext) -> bool:
    return division.league.row.closed or division.is_past_last_day


def _events(division: DivisionContext) -> list[Event]:
    """Return each joining, result and sinking, in the order in which they count."""
    found, entries = [], division.entries.values()
    for entry in entries:
        found += [Event(datetime.fromisoformat(at), {entry.id: 0}) for at in entry.joined_at]
    for fixture in division.fixtures:
        if fixture.places:
            places = dict(zip(fixture.entries, fixture.places, strict=True))
            found.append(Event(fixture.decided_at or division.now, places, fixture))
    for entry in entries:
        sank = entry.notes.get("sank", ())
        found += [Event(datetime.fromisoformat(at), {by: 1, entry.id: 2}) for at, by in sank]
    return sorted(found, key=lambda event: event.at)


def last_move(division: DivisionContext, player: int, until: datetime) -> Event | None:
    """Return the last event of a player's own, up to that time, that changed their rung."""
    order, last = list(division.entries), None
    for event in (one for one in _events(division) if one.at <= until):
        before = order.index(player)
        _apply(order, event.places)
        last = event if player in event.places and order.index(player) != before else last
    return last


def _order(division: DivisionContext) -> list[int]:
    order = list(division.entries)
    for event in _events(division):
        _apply(order, event.places)
    return order


def _apply(order: list[int], places: dict[int, int]) -> None:
    rungs = sorted(map(order.index, places))
    if len(rungs) == 1:
        order.append(order.pop(rungs[0]))
    else:
        ranked = sorted((order[rung] for rung in rungs), key=places.__getitem__)
        for rung, player in zip(rungs, ranked, strict=True):
            order[rung] = player
