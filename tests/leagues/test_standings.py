from pbem.db.tables import Entry
from pbem.leagues.results import Result
from pbem.leagues.standings import TieBreak, standings, ties


def table(*results, players=4, misses=None, struck=()):
    """A result is `winner > loser`, such as "1>2". The higher number has the better lot."""
    entries = [Entry(id=n, lot=-n) for n in range(1, players + 1)]
    fixtures = [
        Result(0, entries=[int(a), int(b)], places=[1, 1 + (sign == ">")], misses=misses)
        for a, sign, b in results
    ]
    lines = standings(entries, fixtures, struck)
    return [line.entry.id for line in lines], [tie.rule for tie in ties(lines)]


def test_a_match_is_a_duel_for_each_pair():
    entries = [Entry(id=n, lot=n) for n in range(4)]
    lines = standings(entries, [Result(0, entries=[0, 1, 2, 3], places=[2, 1, 2, 4])])
    assert [(line.entry.id, line.points) for line in lines] == [(1, 3), (0, 1.5), (2, 1.5), (3, 0)]


def test_first_the_duels_among_the_tied():
    outcome = table("1>2", "1>3", "4>1", "2>3", "2>4", "3>4")
    assert outcome == ([1, 2, 3, 4], [TieBreak.DUELS, TieBreak.DUELS])


def test_then_sonneborn_berger():
    order, rules = table("1=2", "1>3", "4>1", "3>2", "2>4", "3>4")
    assert (order, rules) == ([3, 1, 2, 4], [TieBreak.SONNEBORN_BERGER])


def test_then_fewer_missed_deadlines_and_last_the_lot():
    assert table("1=2", players=2, misses=[0, 1]) == ([1, 2], [TieBreak.MISSES])
    assert table("1=2", players=2) == ([2, 1], [TieBreak.LOT])


def test_struck_duels_count_for_nobody():
    assert table("1>3", "3>2", "2>1", players=3, struck={3}) == ([2, 1, 3], [])
