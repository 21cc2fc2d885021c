"""A division's standings, worked out from its results alone."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from itertools import pairwise, permutations

from pbem.db.tables import Entry
from pbem.leagues.results import Result


class TieBreak(IntEnum):
    """The tie-breaks, in the order in which they are tried."""

    DUELS = 0
    SONNEBORN_BERGER = 1
    MISSES = 2
    LOT = 3


@dataclass
class Line:
    """One entry's line in the standings."""

    entry: Entry
    is_struck: bool = False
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


def standings(
    entries: Iterable[Entry], results: Iterable[Result], struck: Collection[int] = ()
) -> list[Line]:
    """Return a line for each entry, by points. No duel against a `struck` one counts."""
    lines = {entry.id: Line(entry, entry.id in struck) for entry in entries}
    for result in results:
        if result.places:
            _count_result(result, result.places, lines)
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
        if upper.points == lower.points and not lower.is_struck
    ]


def _count_result(result: Result, places: Sequence[int], lines: dict[int, Line]) -> None:
    seats = zip(result.entries, places, result.misses or [0] * len(places), strict=True)
    counted = [seat for seat in seats if not lines[seat[0]].is_struck]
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
    return line.is_struck, -line.points, -duels, -weighted, misses, lot
