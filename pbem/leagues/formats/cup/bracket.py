"""A cup's bracket: its tables round by round, and who has come through them."""

from collections.abc import Sequence, Sized
from dataclasses import dataclass, field
from typing import NamedTuple

from pbem.language import _
from pbem.leagues.division import DivisionContext
from pbem.leagues.formats.contract import Pairing
from pbem.leagues.results import Result, Status


class Round(NamedTuple):
    tables: list[list[int]]
    """Who sits at each, by their rank among those who are left, from 0. One alone has a bye."""
    through: int
    """How many go on from each table that is played."""


@dataclass(eq=False)
class Table:
    """Those who meet in one round. It takes one match, and a replay if that is level."""

    round: int
    through: int
    players: list[int | None]
    """None for whoever is not known yet."""
    feeders: list["Table"]
    wanted: Pairing | None = None
    """The match that it needs next, if that has no fixture yet."""
    fixtures: list[Result] = field(default_factory=list)
    """Its match, and any replay."""
    order: list[int] | None = None
    """Its players from first to last, once that is settled."""

    @property
    def is_bye(self) -> bool:
        return len(self.players) == 1

    @property
    def winners(self) -> list[int]:
        return (self.order or [])[: self.through]


Bracket = list[list[Table]]


def plan(players: int, seats: int, fewest: int) -> list[Round]:
    """Return the rounds for that many players, at tables of `fewest` to `seats`."""
    if players <= seats:
        return [Round([list(range(players))], 1)]
    # Pairs get all their byes at once, so that every later round is full.
    count = 2 ** (players - 1).bit_length() // 2 if seats == 2 else -(-players // seats)
    byes = 0
    if seats > 2 and count * fewest > players:
        count -= 1
        byes = players - count * seats
    tables = [[rank] for rank in range(byes)] + _snake(range(byes, players), count)
    smallest = min(len(table) for table in tables if len(table) > 1)
    through = max(min(seats // 2, smallest - 1), -(-(fewest - byes) // count))
    left = sum(min(through, len(table)) for table in tables)
    return [Round(tables, through), *plan(left, seats, fewest)]


def bracket_of(division: DivisionContext) -> Bracket:
    """Return every table as far as the results so far have settled it."""
    seeds = {entry_id: seed for seed, entry_id in enumerate(division.entries)}
    by_slot = {one.slot: one for one in division.fixtures if one.status != Status.VOID}
    left: list[tuple[int | None, Table | None]] = [(entry_id, None) for entry_id in seeds]
    bracket: Bracket = []
    for number, one in enumerate(
        plan(len(seeds), division.terms.seats_per_match, division.terms.fewest_seats)
    ):
        tables = []
        for index, ranks in enumerate(one.tables):
            feeders = [feeder for rank in ranks if (feeder := left[rank][1])]
            through = min(one.through, len(ranks))
            tables.append(Table(number, through, [left[rank][0] for rank in ranks], feeders))
            _settle(tables[-1], f"{number}/{index}", by_slot, seeds, division.terms.fewest_seats)
        left = [
            (table.order[place] if table.order else None, table)
            for place in range(one.through)
            for table in (tables[::-1] if place % 2 else tables)  # As the ranks were dealt.
            if place < table.through
        ]
        bracket.append(tables)
    return _feeders_together(bracket)


def round_name(bracket: Sequence[Sized], number: int) -> str:
    names = {1: _("Final"), 2: _("Semi-final"), 3: _("Quarter-final")}
    to_go = len(bracket) - number
    is_usual = to_go in names and len(bracket[number]) == 2 ** (to_go - 1)
    return names[to_go] if is_usual else _("Round %(number)d", number=number + 1)


def _snake(ranks: Sequence[int], count: int) -> list[list[int]]:
    """Deal the ranks to and fro, so that the best are apart and have the smaller tables."""
    tables: list[list[int]] = [[] for _table in range(count)]
    for row, start in enumerate(range(0, len(ranks), count)):
        dealt = ranks[start : start + count]
        goes_back = row % 2 or len(dealt) < count
        for table, rank in zip(tables[::-1] if goes_back else tables, dealt, strict=False):
            table.append(rank)
    return tables


def _settle(
    table: Table, slot: str, by_slot: dict[str, Result], seeds: dict[int, int], fewest: int
) -> None:
    """Fill in the table's fixtures and order from the results, or the match that it needs."""

    def places(pairing: Pairing) -> dict[int, int] | None:
        fixture = by_slot.get(pairing.slot)
        if fixture is None or fixture.entries != pairing.entries:
            table.wanted = pairing
            return None
        table.fixtures.append(fixture)
        return dict(zip(fixture.entries, fixture.places, strict=True)) if fixture.places else None

    players = [player for player in table.players if player is not None]
    if table.is_bye:
        table.order = players or None
    elif len(players) == len(table.players) and (first := places(Pairing(players, slot))):
        last_in, first_out = sorted(first.values())[table.through - 1 : table.through + 1]
        level = [player for player in players if first[player] == last_in == first_out]
        second: dict[int, int] | None = {}
        if any(player not in table.fixtures[0].gone for player in level):
            again = level if len(level) >= fewest else players
            second = places(Pairing(again[::-1], f"{slot}/replay"))
        if second is not None:
            table.order = sorted(players, key=lambda p: (first[p], second.get(p, 0), seeds[p]))


def _feeders_together(bracket: Bracket) -> Bracket:
    """Order each round so that the tables that feed one table are neighbours."""
    ordered = bracket[-1:]
    for _round in bracket[1:]:
        ordered.insert(0, list(dict.fromkeys(one for table in ordered[0] for one in table.feeders)))
    return ordered
