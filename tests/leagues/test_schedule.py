from collections import Counter
from itertools import combinations

import pytest

from pbem.leagues.formats.divisions.schedule import division_sizes, schedule


def meetings(players, seatings):
    met = Counter(pair for seating in seatings for pair in combinations(sorted(seating), 2))
    return [met[pair] for pair in combinations(range(players), 2)]


@pytest.mark.parametrize("seats_per_match", [2, 3, 4, 5])
def test_divisions_differ_by_at_most_one_and_hold_a_table(seats_per_match):
    for players in range(seats_per_match, 60):
        for largest in range(2, 12):
            sizes = division_sizes(players, seats_per_match, largest)
            assert (sum(sizes), min(sizes) >= seats_per_match) == (players, True)
            assert max(sizes) - min(sizes) <= 1
            assert max(sizes) <= largest or players // (len(sizes) + 1) < seats_per_match


@pytest.mark.parametrize("double", [False, True])
def test_pairs_all_meet_and_each_begins_as_often_as_not(double):
    for players in range(2, 30):
        seatings = schedule(players, 2, double)
        assert set(meetings(players, seatings)) == {1 + double}
        for player in range(players):
            first, second = (sum(seating[n] == player for seating in seatings) for n in (0, 1))
            assert abs(first - second) <= 1 - double


@pytest.mark.parametrize("seats_per_match", [3, 4, 5])
def test_everyone_sits_in_each_seat_once_and_meetings_are_even(seats_per_match):
    for players in range(seats_per_match, 20):
        seatings = schedule(players, seats_per_match)
        assert all(sorted(seat) == list(range(players)) for seat in zip(*seatings, strict=True))
        met = meetings(players, seatings)
        assert max(met) - min(met) <= 1


def test_seven_at_tables_of_four_play_seven_matches_and_meet_twice():
    assert (len(schedule(7, 4)), set(meetings(7, schedule(7, 4)))) == (7, {2})
