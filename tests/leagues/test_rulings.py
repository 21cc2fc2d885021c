from datetime import timedelta

import pytest
from sqlmodel import select

from pbem.db.tables import Turn
from tests.support.databases import on_both_databases
from tests.support.league import League
from tests.support.world import address


@pytest.fixture
def organiser(world):
    return world.sign_in("Org")


def test_a_clock_is_extended_for_a_reason_that_is_logged_and_told(world, organiser):
    league = League(world, 2)
    (match,) = league.matches()
    world.send()
    before, page = (
        match.deadline("Ada") or match.deadline("Ben"),
        organiser.open(league.ruling_url(match)),
    )
    assert "give a reason" in page.press("Extend", reason=" ").error
    page.press("Extend", days="2", reason="<b>In hospital</b>")
    assert match.deadline(match.awaited[0]) == before + timedelta(days=2)
    told = [mail for mail in world.send() if mail.kind == "ruling"]
    assert {mail.recipient for mail in told} == {address("Ada"), address("Ben")}
    for text in (told[0].words, world.open(league.url).text):
        assert "2 more days" in text
        assert "<b>In hospital</b>" in text


@on_both_databases
def test_a_forfeited_seat_is_given_back_while_its_match_runs(world, organiser):
    league = League(world, 3, "rival-kings", seats_per_match=3, at_once=1, misses=0)
    (match,) = league.matches()
    world.send()
    match.move("Ben")
    match.move("Cy")
    world.skip(days=3)
    assert match.seat("Ada")["left"]
    organiser.open(league.ruling_url(match)).press("Give back", reason="Mail was lost")
    match.play_until(lambda: "Ada" in match.awaited)
    assert match.move("Ada").status == 200
    assert (match.seat("Ada")["left"], match.record["left"]) == (False, [])


def test_a_substitute_takes_over_on_saying_yes_and_the_old_links_die(world, organiser):
    league = League(world, 3, "baron")
    match, old_link = league.matches("Ada")[0], league.matches("Ada")[0].seat_url("Ada")
    page = organiser.open(f"{league.url}/organise")
    for insider in ("Org", "Ben", "ben+2"):
        refused = page.press("Ask the sub", substitute=address(insider), reason="Moved away")
        assert "cannot be an organiser, or anyone who has played" in refused.error
    page.press("Ask the sub", substitute=address("Sub"), reason="Moved away")
    assert "Ada" in league.points
    world.open(world.mail("Sub").link("Answer")).press("Yes")
    assert (set(league.points), world.open(old_link).status) == ({"Sub", "Ben", "Cy"}, 410)
    match.play_until(lambda: "Sub" in match.awaited)
    assert "Win the most honour" in world.mail("Sub", "turn").words
    assert "has played" in page.press("Ask the sub", substitute=address("Ada"), reason="Back").error


def test_a_match_is_played_anew_and_never_reopened(world, organiser):
    league = League(world, 3)
    (match,) = league.matches("Ada", "Ben")
    league.decide(match)
    world.skip()
    organiser.open(league.ruling_url(match)).press("played anew", reason="Wrong button")
    (again,) = league.matches("Ada", "Ben")
    assert again.summary["seed_hash"] != match.summary["seed_hash"]
    assert (match.summary["status"], league.points["Ada"]) == ("over", 0)
    assert "no result yet" in organiser.open("/ratings/conquest").text


def test_a_result_set_for_a_running_match_ends_it_and_undone_has_it_played_anew(world, organiser):
    league = League(world, 3)
    (match,) = league.matches("Ada", "Ben")
    page = organiser.open(league.ruling_url(match)).press(
        "Set the", place1=2, place2=2, reason="Agreed"
    )
    assert (match.summary["status"], league.points["Ada"]) == ("over", 0.5)
    page.press("Undo", reason="Not agreed")
    assert (len(league.matches("Ada", "Ben")), league.points["Ada"]) == (1, 0)


def test_an_organiser_has_no_power_over_another_league_and_sees_no_hand(world, organiser):
    own, other = League(world, 2, "baron"), League(world, 2)
    organiser.open(f"{other.url}/organise").press("Ask them", address=address("Two"))
    world.open(world.mail("Two").link("Answer")).press("Yes")
    organiser.open(f"{other.url}/organise").press("Yes, stop")
    foreign = other.ruling_url(other.matches()[0])
    page = organiser.open(own.ruling_url(own.matches()[0]))
    ruling = {"csrf": page.value("csrf"), "act": "result", "place1": 1, "place2": 2, "reason": "x"}
    for url in (foreign, foreign.replace(other.id, own.id)):
        assert (organiser.open(url).status, organiser.post(url, ruling).status) == (404, 404)
    assert world.sign_in("Two").open(foreign).status == 200
    assert "Your hand" not in page.text + page.follow("Watch").text
    assert "/s/" not in page.response.text + organiser.open(f"{own.url}/organise").response.text


def test_a_forfeit_that_is_played_anew_puts_its_player_back_in(world, organiser):
    league = League(world, 3, "rival-kings", misses=0)
    world.send()
    own = league.matches("Ada")
    for match in own:
        match.move(next(name for name in match.awaited if name != "Ada"))
    with world.site.db.writing() as session:
        for turn in session.exec(select(Turn).where(Turn.match_id.in_([m.id for m in own]))):
            turn.allowance, turn.deadline = 0, turn.deadline and world.now
    world.skip()
    assert league.own_page("Ada").heading == "You are not in the league"
    organiser.open(league.ruling_url(own[0])).press("played anew", reason="Mail was lost")
    assert (league.own_page("Ada").heading, len(league.matches("Ada"))) == (
        "You are in the league",
        1,
    )


def test_undoing_the_result_that_ended_a_season_lets_it_go_on(world, organiser):
    league = League(world, 2)
    page = organiser.open(league.ruling_url(league.matches()[0]))
    page = page.press("Set the", place1=1, place2=2, reason="Wrong match")
    world.skip(hours=1)
    assert league.summary["status"] == "over"
    page.press("Undo", reason="Sorry")
    world.skip(days=8)
    assert (league.summary["season"], len(league.matches())) == (1, 1)
