"""A club of 40 plays five seasons, with joiners, leavers, substitutes and rulings in each."""

import random

import pytest

from pbem.display.league_tables import LeagueTable
from pbem.upkeep.consistency import check_all
from tests.support.databases import on_postgresql
from tests.support.league import League
from tests.support.promotion import check_moves
from tests.support.world import address

pytestmark = pytest.mark.usefixtures("without_pictures")


def final_tables(league):
    with league.read() as context:
        tables = map(LeagueTable.of, context.divisions(context.seasons[-1]))
        return [{row.name: row.mark for row in table.rows} for table in tables]


@on_postgresql
def test_five_seasons(world):
    chance, names = (
        random.Random(1),
        [f"{a}{b}" for a in "BCDFGHJKLMNPRS" for b in ("a", "e", "i", "o", "u")],
    )
    league, waiting = League(world, names[:40], division=4, up_and_down=1), names[40:]
    for season in range(1, 6):
        assert (league.summary["season"], league.summary["status"]) == (season, "running")
        order = chance.sample(names, len(names))
        first, second, third = chance.sample(league.matches(), 3)
        for match in (first, second, third):
            league.decide(match, order)
        world.skip(hours=1)
        before = league.points, league.ratings
        loser = next(seat["name"] for seat in first.summary["seats"] if seat["place"] == 2)
        league.rule(first, "Set the", winner=loser)
        assert league.points != before[0]
        league.rule(first, "Undo")
        assert (league.points, league.ratings) == before
        league.rule(second, "played anew")
        league.rule(third, "Set the", winner="nobody")

        leaver, removed, replaced, resting = chance.sample(sorted(league.points), 4)
        league.own_page(leaver).press("Yes, leave")
        league.member_page(removed).press("Yes, remove", reason="Moved away")
        league.own_page(resting).press("sit it out")
        joiners = [waiting.pop() for _joiner in range(chance.randint(1, 4))]
        for name in joiners:
            league.invite(name)
        substitute = waiting.pop()
        league.member_page(replaced).press("Ask the sub", address=address(substitute), reason="Ill")
        league.own_page(substitute).press("Yes")

        league.play_out(order)
        tables = final_tables(league)
        world.skip(days=7)
        check_moves(tables, league.divisions)
        assert {substitute, *joiners} <= league.points.keys()
        assert not {leaver, removed, replaced, resting} & league.points.keys()
    assert {fault for _id, fault in check_all(world.site)} == {None}
