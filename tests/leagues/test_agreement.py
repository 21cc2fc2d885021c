"""Whatever happens, every page, mail and JSON agrees about each result and each title."""

import os
import random
import re
from collections import Counter

import pytest

from pbem.leagues.context import edit_league
from pbem.leagues.formats import FORMATS
from pbem.leagues.formats.ladder.challenges import set_pairing
from tests.support.league import CAST, League, check_that_ratings_follow_from_results, league_mail
from tests.support.league_chance import (
    finish_at_random,
    forfeit_at_random,
    leave_or_return,
    rule_at_random,
    substitute_at_random,
)
from tests.support.world import Match, address

EVENTS = [
    *[rule_at_random] * 5,
    *[forfeit_at_random, finish_at_random] * 2,
    *[leave_or_return, substitute_at_random],
]
RESULT = r"\w+ (beat|drew with) \w+|(\d\. \w+(, )?)*"
SEEDS = range(int(os.environ.get("PBEM_TEST_LEAGUES", "2")))


def texts(page, selector):
    return [" ".join(one.get_text().split()) for one in page.soup.select(selector)]


def ranking(fixture):
    ranked = sorted(zip(fixture["places"], fixture["seats"], strict=True))
    if len(ranked) > 2:
        return ", ".join(f"{place}. {name}" for place, name in ranked)
    return f"{ranked[0][1]} {'beat' if ranked[1][0] == 2 else 'drew with'} {ranked[1][1]}"


def verdict(fixture, name):
    winners = [n for n, p in zip(fixture["seats"], fixture["places"], strict=True) if p == 1]
    if name in winners:
        return "You won!" if len(winners) == 1 else "You share"
    return f"{winners[0]} won" if len(winners) == 1 else "share first place"


def check_results(world, league):
    (division,) = league.summary["divisions"]
    done = [fixture for fixture in division["matches"] if fixture["places"]]
    for fixture in (fixture for fixture in division["matches"] if fixture["id"]):
        match = Match(world, fixture["id"]).summary
        places = [seat["place"] for seat in match["seats"]]
        assert places == (fixture["places"] or [None] * len(places))
    page = world.open(league.url)
    listed = [re.match(RESULT, line)[0] for line in texts(page, "#matches .rows li")]
    assert listed == [ranking(one) if one["places"] else "" for one in division["matches"][:30]]

    struck = {row.split()[1] for row in texts(page, ".standings tr") if "struck" in row}
    for name in {name for fixture in done for name in fixture["seats"]}:
        own = [one for one in done if name in one["seats"] and is_seated(world, one, name)]
        home = world.signed_in(name).open("/")
        profile = home.follow("My ratings and results")
        places = [f"Place {one['places'][one['seats'].index(name)]} of" for one in own]
        assert Counter(re.findall(r"Place \d of", profile.text)) == Counter(places)
        wins = sum(verdict(one, name) == "You won!" for one in own)
        assert home.text.count("You won!") == wins
        assert all(verdict(one, name) in home.text for one in own)
        assert name not in struck or name not in league.ratings

    check_that_ratings_follow_from_results(world)


def is_seated(world, fixture, name):
    """A bot plays for whoever was out when a match began."""
    seats = Match(world, fixture["id"]).summary["seats"] if fixture["id"] else None
    return seats is None or name in [seat["name"] for seat in seats]


def check_title(world, league, last_word):
    summary = league.summary
    if summary["status"] != "over":
        assert summary["champions"] == []
        return
    (champion,) = summary["champions"] or ["Nobody"]
    assert texts(world.open(league.url), "#champions b") == [champion]
    names = [line["name"] for line in summary["divisions"][0]["standings"]]
    for name in (*names, "Org"):
        title = {name: "The title is yours", "Nobody": "Nobody gets the title"}
        assert title.get(champion, f"The title goes to {champion}.") in last_word[address(name)]
    for name in names:
        profile = world.signed_in(name).open("/").follow("My ratings and results")
        assert ("Titles" in profile.text) == (name == champion)


def check_rungs(league, rung_told):
    for line in league.summary.get("standings", ()):
        if league.summary["status"] == "over":  # Its final table has told everyone.
            rung_told[address(line["name"])] = line["place"]
        assert rung_told[address(line["name"])] == line["place"]


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("key", FORMATS)
def test_all_agree_after_rulings_undoings_leavers_and_substitutes(world, caplog, key, seed):
    chance = random.Random(f"{key} {seed}")
    terms = {"format": key, "seats_per_match": 2 + seed % 2, "seasons": 1, "clock": "365d"}
    league = League(world, 5, "baron", at_once=chance.choice([2, 5]), **terms)
    with edit_league(world.site, league.id) as context:
        for member in context.members():
            set_pairing(context, member, True)
    last_word, rung_told = {}, {}

    def check():
        world.skip(hours=1)
        for mail in league_mail(world):
            if re.search("The title|gets the title", mail.words):
                last_word[mail.recipient] = mail.words
            if rung := re.search(r"(?:are on|sunk to|to) rung (\d+)", mail.words):
                rung_told[mail.recipient] = int(rung[1])
        check_results(world, league)
        check_title(world, league, last_word)
        check_rungs(league, rung_told)

    check()
    for event in chance.choices(EVENTS, k=12):
        event(world, league, chance)
        check()
    if "Yes, close" in (page := league.organise()).text:
        page.press("Yes, close")
    for _correction in range(3):
        league.play_out(chance.sample(CAST, len(CAST)))
        check()
        assert league.summary["status"] == "over"
        rule_at_random(world, league, chance)
        check()
    assert [record.message for record in caplog.records if record.levelname == "ERROR"] == []
