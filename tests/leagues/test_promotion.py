from itertools import count, pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from pbem.leagues.formats.divisions.promotion import Arrival, Sizing, Zone, next_divisions, zones_in
from tests.support.promotion import check_moves


def marked(tables, sizing, coming, out=(), up_and_down=1):
    """Each table's zones, as its page shows them while `coming` are to play next season."""
    sizes = [0, *map(len, tables), 0]
    waiting = len(set(coming) - {player for table in tables for player in table})
    return [
        zones_in(
            table,
            out,
            sizing.marks(
                sizes[level : level + 3], up_and_down, len({*table} & {*out}), len(coming), waiting
            ),
        )
        for level, table in enumerate(tables)
    ]


def following(tables, coming, largest=4, out=(), known=None):
    sizing = Sizing(2, largest)
    zones = marked(tables, sizing, known or coming, out)
    return [set(division) for division in next_divisions(zones, list(coming), sizing)]


@settings(max_examples=150)
@given(
    seats=st.integers(2, 5),
    largest=st.integers(2, 9),
    up_and_down=st.integers(0, 3),
    keeps_sizes=st.booleans(),
    players=st.integers(5, 40),
    rng=st.randoms(use_true_random=False),
    seasons=st.lists(
        st.tuples(
            st.integers(0, 9), st.integers(0, 4), st.integers(0, 6), st.integers(2, 9) | st.none()
        ),
        min_size=3,
        max_size=8,
    ),
)
def test_over_many_seasons_the_tables_promises_are_kept(
    seats, largest, up_and_down, keeps_sizes, players, rng, seasons
):
    ids, sizing = count(), Sizing(seats, largest, keeps_sizes)
    members = [next(ids) for _player in range(players)]
    divisions = next_divisions([], members, sizing)
    for joiners, late_joiners, leavers, new_largest in seasons:
        tables = [rng.sample(list(division), len(division)) for division in divisions]
        out = rng.sample(members, min(leavers, len(members)))
        known = [player for player in members if player not in out[1:]]
        known += [next(ids) for _joiner in range(joiners)]
        zones = marked(tables, sizing, known, out, up_and_down)
        # After the final tables, people still come and go, and the organiser changes the terms.
        members = [*known[late_joiners % 3 :], *(next(ids) for _joiner in range(late_joiners))]
        sizing = Sizing(seats, new_largest or sizing.largest, keeps_sizes)
        if len(members) < seats:
            return
        divisions = next_divisions(zones, members, sizing)
        assert sorted(player for division in divisions for player in division) == sorted(members)
        assert min(map(len, divisions)) >= seats
        check_moves(zones, divisions)


@given(players=st.integers(4, 60), largest=st.integers(3, 9), joiners=st.integers(0, 12))
def test_sizes_that_gave_way_are_back_within_the_limit_after_some_seasons(
    players, largest, joiners
):
    tables = next_divisions([], range(players), Sizing(2, largest))
    everyone = range(players + joiners)
    tables = following(list(map(sorted, tables)), everyone, largest, known=range(players))
    for _season in range(8):
        tables = following(list(map(sorted, tables)), everyone, largest)
    assert max(map(len, tables)) <= largest


def test_one_newcomer_among_sixteen_moves_only_the_one_who_was_in_danger():
    tables = [list(range(first, first + 4)) for first in (1, 5, 9, 13)]
    zones = marked(tables, Sizing(2, 4), range(1, 18))
    assert [p for table in zones for p, zone in table.items() if zone is Zone.AT_RISK] == [16]
    drawn = next_divisions(zones, range(1, 18), Sizing(2, 4))
    assert [set(one) for one in drawn] == [
        {1, 2, 3, 5},
        {4, 6, 7, 9},
        {8, 10, 11, 13},
        {12, 14, 15},
        {16, 17},
    ]
    assert drawn[-1] == {16: Arrival.CROWDED_OUT, 17: Arrival.NEW}


def test_whoever_joins_after_the_final_table_pushes_nobody_down():
    tables = [list(range(first, first + 4)) for first in (1, 5, 9, 13)]
    assert following(tables, range(1, 18), known=range(1, 17))[-1] == {12, 14, 15, 16, 17}


TABLES = [[1, 2, 3, 4], [5, 6, 7, 8]]


def test_the_last_goes_down_the_first_goes_up_and_newcomers_start_at_the_bottom():
    assert following(TABLES, [9, *range(1, 9)], 5) == [{1, 2, 3, 5}, {4, 6, 7, 8, 9}]


def test_a_gap_is_filled_from_below_and_not_by_the_relegated():
    assert following(TABLES, range(2, 10)) == [{2, 3, 5, 6}, {4, 7, 8, 9}]


def test_someone_who_is_out_takes_the_place_that_goes_down():
    assert following(TABLES, range(2, 10), out={1}) == [{2, 3, 4, 5}, {6, 7, 8, 9}]


def test_a_division_that_shrinks_keeps_the_promoted():
    assert following(TABLES, range(1, 10), 3)[0] == {1, 2, 5}


def test_divisions_that_a_roster_set_keep_their_uneven_sizes():
    tables = [list(range(*ends)) for ends in pairwise((0, 10, 22, 40))]
    sizing, coming = Sizing(2, 100, keeps_sizes=True), list(range(1, 43))
    drawn = next_divisions(marked(tables, sizing, coming, up_and_down=2), coming, sizing)
    assert list(map(len, drawn)) == [10, 12, 20]
