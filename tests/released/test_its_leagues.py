"""Leagues as the first release stored them. Never make their files again.

`leagues.pbem` is its backup, and `leagues.json` has the ids and the figures that it showed.
"""

import json
from datetime import datetime
from pathlib import Path

import pytest

from pbem.settings import load_settings
from pbem.upkeep.restoring import restore
from tests.support.databases import on_both_databases
from tests.support.league import League, check_that_ratings_follow_from_results, league_mail
from tests.support.world import Match

HERE = Path(__file__).parent
SHOWN = json.loads((HERE / "leagues.json").read_text())
THEN = datetime.fromisoformat(SHOWN["now"])


@pytest.fixture
def world(make_world, database_url, tmp_path):
    settings = {"PBEM_DATA": str(tmp_path / "data"), "PBEM_DATABASE_URL": database_url}
    restore(load_settings(settings), HERE / "leagues.pbem", lambda: THEN)
    world = make_world(seed=2)
    world.now = THEN
    return world


@on_both_databases
def test_its_rulings_substitutes_and_dropouts_stand_and_its_ratings_are_mended(world):
    ruled, dropped, tied = (League.stored(world, SHOWN[k]) for k in ("ruled", "dropped", "tied"))
    overruled, replayed = (Match(world, SHOWN[key]) for key in ("set", "replayed"))
    for words in ("Ben won", "The organiser has set this result. The reason: Wrong button"):
        assert words in overruled.page("Ada").text
    assert replayed.summary["ruling"]["successor"] == SHOWN["successor"]
    fixtures = {fixture["id"]: fixture for fixture in ruled.summary["divisions"][0]["matches"]}
    assert set(fixtures[SHOWN["substituted"]]["seats"]) == {"Cy", "Dee"}
    assert "Remove Two as an organiser" in ruled.organise().text
    assert "Remove Org" not in world.signed_in("Two").open(f"{ruled.url}/organise").text

    assert SHOWN["tied_ratings"]["Ada"] < SHOWN["tied_ratings"]["Cy"]
    assert tied.ratings["Ada"] == tied.ratings["Ben"] > tied.ratings["Cy"] > tied.ratings["Dee"]
    check_that_ratings_follow_from_results(world)

    for league in (ruled, dropped):
        league.rule(league.matches()[0], "Extend")
    assert {"ruled": ruled.points, "dropped": dropped.points} == SHOWN["points"]
    assert {mail.kind for mail in league_mail(world)} == {"restored", "ruling"}
    assert world.open(dropped.url).text.count("out, results struck") == 2
    assert "more than a third" not in world.open(dropped.url).text
