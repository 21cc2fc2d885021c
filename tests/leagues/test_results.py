"""The result that counts is shown everywhere, and who is out follows from the facts."""

import pytest

from pbem.matches.attendance import Attendance
from tests.support.databases import on_both_databases
from tests.support.league import League, forfeit, league_mail, miss_a_turn
from tests.support.world import address


def won_by_ada(world):
    league = League(world, 3)
    (match,) = league.matches("Ada", "Ben")
    league.decide(match)
    world.skip()
    return league, match


def out_for_two_forfeits(world, players=5, **terms):
    league = League(world, players, "rival-kings", misses=0, **terms)
    lost = league.matches("Ada")[:2]
    for match in lost:
        forfeit(match, "Ada")
    assert league.own_page("Ada").heading == "You are not in the league"
    return league, lost


def standing(league):
    (division,) = league.summary["divisions"]
    results = [(one["id"], one["seats"], one["places"]) for one in division["matches"]]
    return results, division["standings"], league.ratings, league.own_page("Ada").heading


def test_a_set_result_is_shown_with_its_reason_wherever_the_old_one_was(world):
    league, match = won_by_ada(world)
    league.rule(match, "Set the", "Wrong button", winner="Ben")
    seat, home = match.page("Ada"), world.signed_in("Ada").open("/")
    mail, profile = world.mail("Ada", "result"), world.open(league.url).follow("Ada")
    watched = world.open(mail.links("watch")[0])
    for text in (seat.text, home.text, mail.words, watched.text):
        assert ("Ben won" in text, "You won" in text) == (True, False)
    for text in (seat.text, home.text, mail.words, watched.text, profile.text):
        assert "has set this result. The reason: Wrong button" in text
    assert "Place 2 of 2 · Conquest with Ben Tuesday Club" in profile.text
    assert (match.seat("Ben")["place"], match.record["ruling"]["reason"]) == (1, "Wrong button")

    league.rule(match, "Undo", "My mistake")
    for words in ("You won!", "The organiser has undone a ruling"):
        assert words in match.page("Ada").text
    assert match.seat("Ada")["place"] == 1


def test_a_match_that_is_played_anew_has_no_winner_and_links_to_its_successor(world):
    league, match = won_by_ada(world)
    league.rule(match, "played anew", "Mail was lost")
    (again,), page = league.matches("Ada", "Ben"), match.page("Ada")
    for words in ("does not count", "this match is played anew. The reason: Mail was lost"):
        assert words in page.text
    assert page.follow("in its place").status == 200
    assert (match.summary["ruling"]["successor"], match.seat("Ada")["place"]) == (again.id, None)


@on_both_databases
def test_a_substitute_gets_the_points_but_not_the_credit(world):
    league, match = won_by_ada(world)
    page = league.member_page("Ada")
    page.press("Ask the sub", address=f"Sub <{address('Sub')}>", reason="Moved away")
    league.own_page("Sub").press("Yes")
    page = world.open(league.url)
    assert (league.points["Sub"], match.seat("Ada")["place"]) == (1, 1)
    assert "Sub in place of Ada" in page.text
    assert "Ada beat Ben" in page.text
    assert "There is no result yet" in page.follow("Sub").text


@pytest.mark.parametrize("at_once", [2, 5])
@on_both_databases
def test_undoing_the_result_that_put_someone_back_in_puts_everything_back(world, at_once):
    league, lost = out_for_two_forfeits(world, at_once=at_once)
    world.skip(hours=1)
    league.play_out()
    before = standing(league)
    league.rule(lost[0], "Set the", winner="Ada")
    assert (len(league.matches("Ada")), league.summary["status"]) == (2, "running")
    assert league.own_page("Ada").heading == "You are in the league"
    given_back = league.matches("Ada")[0]
    league.rule(lost[0], "Undo")
    world.skip()
    assert standing(league) == before
    assert "does not count" in given_back.page("Ada").text
    assert league.summary["status"] == "over"


def test_a_seat_that_was_given_back_is_kept_when_other_matches_end(world):
    league, lost = out_for_two_forfeits(world, 4, seats_per_match=3)
    league.rule(lost[1], "Give back")
    for match in league.matches():
        if match.id != lost[1].id:
            league.decide(match)
            world.skip()
    assert not lost[1].seat("Ada")["left"]
    assert league.own_page("Ada").heading == "You are in the league"


@on_both_databases
def test_everyone_hears_when_a_player_is_out_and_wins_are_struck(world):
    league, _lost = out_for_two_forfeits(world)
    told = {m.recipient: m.words for m in league_mail(world) if "Ada is out" in m.subject}
    assert told.keys() == set(map(address, ("Org", "Ben", "Cy", "Dee", "Eve")))
    assert all("results against Ada are struck" in words for words in told.values())

    league.member_page("Ada").press("put them back", reason="Was in hospital")
    assert len(league.matches("Ada")) == 2
    glad = {mail.recipient for mail in league_mail(world) if "back in the season" in mail.subject}
    assert glad == {address("Ada"), *told}


@pytest.mark.parametrize(
    ("missed", "turns", "is_absent"), [(2, 2, False), (3, 8, True), (3, 9, False), (4, 11, True)]
)
def test_absent_is_more_than_a_third_and_at_least_three(missed, turns, is_absent):
    assert Attendance(missed, turns).is_absent == is_absent


def test_an_absent_player_is_warned_and_then_placed_below_those_who_played(world):
    league = League(world, 2, "rival-kings", misses=20)
    (match,) = league.matches()
    miss_a_turn(match, "Ada")
    for text in (world.mail("Ada", "timeout").words, match.page("Ada").text):
        assert "the bot has played for you: 1 of 1" in text
    assert "bot has played" not in match.page("Ben").text
    while match.awaited:
        if "Ben" in match.awaited:
            match.move("Ben", which=-1)
        elif match.seat("Ada")["misses"] < 14:
            miss_a_turn(match, "Ada")
        else:
            match.move_well()
    world.skip()
    assert match.seat("Ada")["score"] > match.seat("Ben")["score"]
    assert (league.points, match.summary["absent"]) == (
        {"Ben": 1, "Ada": 0},
        [match.seat("Ada")["seat"]],
    )
    assert "Ada left too many turns to the bot" in world.mail("Ben", "result").words


@on_both_databases
def test_two_rulings_can_be_undone_in_the_order_in_which_they_were_made(world):
    league, lost = out_for_two_forfeits(world)
    world.skip(hours=1)
    league.play_out()
    before = standing(league)
    for match in lost:
        league.rule(match, "Set the", winner="Ada")
    assert sum("The season goes on" in mail.subject for mail in league_mail(world)) == 6
    world.skip(hours=1)
    league.play_out()
    for match in lost:
        league.rule(match, "Undo")
    assert standing(league) == before


@on_both_databases
def test_a_forfeit_outlasts_the_match_that_an_undoing_replaces(world):
    league, lost = out_for_two_forfeits(world, 4, seats_per_match=3)
    winner = next(seat["name"] for seat in lost[0].summary["seats"] if not seat["left"])
    league.rule(lost[0], "Set the", winner=winner)
    league.rule(lost[0], "Undo")
    assert league.own_page("Ada").heading == "You are not in the league"


def test_a_substitute_does_not_cost_whoever_was_out_their_next_season(world):
    league, _lost = out_for_two_forfeits(world, 4)
    league.own_page("Ada").press("Come back")
    league.member_page("Ada").press("Ask the sub", address=address("Eve"), reason="Out")
    league.own_page("Eve").press("Yes")
    league.play_out()
    world.skip(days=7)
    assert {"Ada", "Eve"} < league.points.keys()


def test_whoever_is_out_only_by_a_match_that_a_ruling_gave_them_keeps_what_they_played(world):
    league, lost = out_for_two_forfeits(world)
    for match in lost:
        league.rule(match, "Set the", winner="Ada")
    won, forfeited = league.matches("Ada")
    league.decide(won)
    forfeit(forfeited, "Ada")
    league.rule(lost[0], "Undo")
    assert (league.own_page("Ada").heading, league.points["Ada"]) == (
        "You are not in the league",
        2,
    )
