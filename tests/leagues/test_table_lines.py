"""The figures on each line of a division's table."""

import pytest

from pbem.db.tables import Entry
from pbem.leagues.results import Result
from pbem.leagues.standings import TieBreak, standings, ties

ENTRIES = [Entry(id=1, lot=1), Entry(id=2, lot=2), Entry(id=3, lot=3)]


def test_a_line_adds_up_its_matches_but_for_those_against_a_struck_player_alone():
    fixtures = [
        Result(0, entries=[1, 2], places=[2, 1], misses=[1, 0]),
        Result(0, entries=[1, 2, 3], places=[2, 1, 3], misses=[2, 0, 4]),
        Result(0, entries=[1, 2], places=[1, 1]),
        Result(0, entries=[1, 3], places=[1, 2]),
        Result(0, entries=[1, 2]),
    ]
    assert [
        (line.place, line.entry.id, line.points, line.matches, line.misses)
        for line in standings(ENTRIES, fixtures, {3})
    ] == [(1, 2, 2.5, 3, 0), (2, 1, 0.5, 3, 3), (3, 3, 0, 0, 0)]


def test_a_tie_names_both_of_its_lines():
    first, second, _struck = lines = standings(ENTRIES, [], {3})
    assert [(t.upper, t.lower, t.rule) for t in ties(lines)] == [(first, second, TieBreak.LOT)]


def test_a_result_that_lacks_a_place_is_not_counted_in_part():
    with pytest.raises(ValueError, match="shorter"):
        standings(ENTRIES, [Result(0, entries=[1, 2, 3], places=[1, 2])])
