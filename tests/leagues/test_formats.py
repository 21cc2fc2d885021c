"""Every format runs to its end, whatever the size, the results, the leavers and the rulings."""

import random
from contextlib import suppress

import pytest

from pbem.errors import RefusedError
from pbem.leagues import founding
from pbem.leagues.context import edit_league
from pbem.leagues.formats import FORMATS
from pbem.leagues.formats.ladder import challenges
from tests.support.commands import pbem
from tests.support.league import CAST, League
from tests.support.league_chance import leave_or_return, rule_at_random

SIZES = [(2, 2), (3, 2), (6, 2), (4, 3), (7, 3), (5, 4), (9, 4), (6, 5)]


@pytest.mark.parametrize("key", FORMATS)
def test_it_never_sticks(world, key):
    for players, seats in SIZES:
        chance = random.Random(f"{key} {players} {seats}")
        league = League(world, players, "baron", format=key, seats_per_match=seats, seasons=1)
        with edit_league(world.site, league.id) as context:
            for member in context.members():
                challenges.set_pairing(context, member, True)
        for day in range(40):
            world.skip(days=1)
            if day < 4:
                rule_at_random(world, league, chance)
                chance.choice([rule_at_random, leave_or_return])(world, league, chance)
            elif day == 4:
                with suppress(RefusedError), edit_league(world.site, league.id) as context:
                    founding.close(context, context.organisers()[0])
            elif league.summary["status"] == "over":
                break
            for match in league.matches():
                if day > 3 or chance.random() < 0.5:
                    league.decide(match, chance.sample(CAST, len(CAST)))
        summary = league.summary
        assert (summary["status"], league.matches()) == ("over", []), (players, seats)
        assert len(summary["champions"]) <= 1
        assert world.open(league.url).status == 200
    assert [row.set_aside_until for row in world.dump()["league"]] == [None] * len(SIZES)
    assert pbem("check").status == 0
