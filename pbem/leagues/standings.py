"""A division's standings, worked out from its results alone."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from itertools import pairwise, permutations
from typing import NamedTuple

from pbem.db.tables import Entry, Fixture


class TieBreak(IntEnum):
    """The tie-breaks, in the order in which they are tried."""

    DUELS = 0
    SONNEBORN_BERGER = 1
    MISSES = 2
    LOT = 3


class Result(NamedTuple):
    """What the standings need of a finished fixture. It is much quicker to load."""

    entries: list[int]
    result: list[int] | None
    misses: list[int] | None


@dataclass
class Line:
    """One entry's line in the standings."""

    entry: Entry
    place: int = 0
    matches: int = 0
    misses: int = 0
    duels: dict[int, float] = field(default_factory=lambda: defaultdict(float))
    """The points against each entry that this one has met."""
    figures: tuple[float, ...] = ()
    """The entry's figure for each tie-break, indexed by `TieBreak`."""

    @property
    def points(self) -> float:
        return sum(self.duels.values())


@dataclass(frozen=True)
class Tie:
    upper: Line
    lower: Line
    rule: TieBreak


def standings(entries: Sequence[Entry], fixtures: Iterable[Fixture | Result]) -> list[Line]:
    lines = {entry.id: Line(entry) for entry in entries}
    struck = {entry.id for entry in entries if entry.struck}
    for fixture in fixtures:
        if fixture.result:
            _count_result(fixture, fixture.result, lines, struck)
    points = {number: line.points for number, line in lines.items()}
    for number, line in lines.items():
        among_tied = (n for other, n in line.duels.items() if points[other] == points[number])
        weighted = (n * points[other] for other, n in line.duels.items())
        line.figures = (sum(among_tied), sum(weighted), line.misses, line.entry.lot)
    ordered = sorted(lines.values(), key=_rank)
    for place, line in enumerate(ordered, 1):
        line.place = place
    return ordered


def ties(lines: Sequence[Line]) -> list[Tie]:
    """Return each pair of neighbours with equal points, and the tie-break that orders them."""
    return [
        Tie(upper, lower, next(r for r in TieBreak if upper.figures[r] != lower.figures[r]))
        for upper, lower in pairwise(lines)
        if upper.points == lower.points and not lower.entry.struck
    ]


def _count_result(
    fixture: Fixture | Result, places: Sequence[int], lines: dict[int, Line], struck: set[int]
) -> None:
    seats = zip(fixture.entries, places, fixture.misses or [0] * len(places), strict=True)
    counted = [seat for seat in seats if seat[0] not in struck]
    for number, _place, misses in counted:
        if len(counted) > 1:
            lines[number].matches += 1
        lines[number].misses += misses
    for (own, place, _own), (other, other_place, _other) in permutations(counted, 2):
        lines[own].duels[other] += _duel_points(place, other_place)


def _duel_points(place: int, other_place: int) -> float:
    if place == other_place:
        return 0.5
    return 1 if place < other_place else 0


def _rank(line: Line) -> tuple[float, ...]:
    duels, weighted, misses, lot = line.figures
    return line.entry.struck, -line.points, -duels, -weighted, misses, lot
