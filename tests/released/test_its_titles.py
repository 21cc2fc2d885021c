"""Titles and rulings as release 8f8fafd stored them. Never make their files again.

`titles.pbem` is its backup, and `titles.json` has what it showed.
"""

import json
from datetime import datetime
from pathlib import Path

import pytest

from pbem.settings import load_settings
from pbem.upkeep.restoring import restore
from tests.support.databases import on_both_databases
from tests.support.league import League, check_that_ratings_follow_from_results, league_mail
from tests.support.world import Match, address

pytestmark = on_both_databases
HERE = Path(__file__).parent
SHOWN = json.loads((HERE / "titles.json").read_text())
THEN = datetime.fromisoformat(SHOWN["now"])


@pytest.fixture
def world(make_world, database_url, tmp_path):
    settings = {"PBEM_DATA": str(tmp_path / "data"), "PBEM_DATABASE_URL": database_url}
    restore(load_settings(settings), HERE / "titles.pbem", lambda: THEN)
    world = make_world(seed=2)
    world.now = THEN
    return world


def stored(world, name):
    return League.stored(world, SHOWN["leagues"][name]["id"])


def test_its_champions_keep_titles_that_they_would_not_get_today_until_there_is_a_ruling(world):
    for name, summary in SHOWN["leagues"].items():
        assert stored(world, name).summary == summary
    league = stored(world, "removed")
    assert (league.summary["champions"], len(stored(world, "silent").summary["champions"])) == (
        ["Fay"],
        1,
    )
    league_mail(world)
    league.rule(
        Match(world, league.summary["divisions"][0]["matches"][0]["id"]), "Set the", winner="Gil"
    )
    told = {mail.recipient: mail.words for mail in league_mail(world) if mail.kind == "final-table"}
    assert (league.summary["champions"], "title is yours" in told[address("Gil")]) == (
        ["Gil"],
        True,
    )


def test_its_ratings_are_worked_out_again(world):
    winner, loser = SHOWN["evening"]
    was, now = SHOWN["ratings"].keys(), stored(world, "evening").ratings
    assert (was - now.keys(), now.keys() - was) == ({"Ike", "Joy"}, {winner, loser})
    assert now[winner] > 1000 > now[loser]
    check_that_ratings_follow_from_results(world)


def test_undoing_its_rulings_puts_back_what_they_had_changed(world):
    league = stored(world, "returned")
    for match_id in SHOWN["overruled"]:
        league.rule(Match(world, match_id), "Undo")
    (division,) = league.summary["divisions"]
    results = [[one["id"], one["seats"], one["places"]] for one in division["matches"]]
    assert {"results": results, "standings": division["standings"]} == SHOWN["before_the_rulings"]
