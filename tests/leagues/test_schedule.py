from collections import Counter
from itertools import combinations

import pytest

from pbem.leagues.promotion import movers, next_divisions
from pbem.leagues.schedule import division_sizes, schedule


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


TABLES = [[1, 2, 3, 4], [5, 6, 7, 8]]


def following(players, sizes, out=()):
    return [set(d) for d in next_divisions(TABLES, movers(TABLES, out, 1), players, sizes)]


def test_the_last_goes_down_the_first_goes_up_and_newcomers_start_at_the_bottom():
    assert following([9, *range(1, 9)], [4, 5]) == [{1, 2, 3, 5}, {4, 6, 7, 8, 9}]


def test_a_gap_is_filled_from_below_and_not_by_the_relegated():
    assert following(range(2, 10), [4, 4]) == [{2, 3, 5, 6}, {4, 7, 8, 9}]


def test_someone_who_is_out_takes_the_place_that_goes_down():
    assert following(range(2, 10), [4, 4], out={1}) == [{2, 3, 4, 5}, {6, 7, 8, 9}]


def test_a_division_that_shrinks_keeps_the_promoted():
    assert following(range(1, 10), [3, 3, 3])[0] == {1, 2, 5}
