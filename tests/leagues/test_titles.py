"""Who gets a title, what moves ratings, and who hears when a standing changes."""

import pytest
from sqlmodel import delete

from pbem.db.tables import Rating
from tests.support.commands import pbem
from tests.support.databases import on_both_databases
from tests.support.league import CAST, League, forfeit, league_mail, miss_a_turn
from tests.support.world import address


def words_by_name(world, kind=None):
    mails = (mail for mail in league_mail(world) if kind in (None, mail.kind))
    return {mail.recipient.partition("@")[0]: f"{mail.subject} {mail.words}" for mail in mails}


def set_before_it_begins(league, *order):
    with league.read() as context:
        (division,) = context.divisions(context.seasons[-1])
        fixture = next(one for one in division.fixtures if {*division.names(one)} == {*order})
        assert fixture.match_id is None
        places = {
            f"place{n}": order.index(name) + 1 for n, name in enumerate(division.names(fixture), 1)
        }
    page = league.organise(f"/{fixture.id}")
    return page.press("Set the", reason="Played at the club evening", **places)


@on_both_databases
def test_a_result_set_before_its_match_began_is_on_home_the_profile_and_in_the_ratings(world):
    league = League(world, 3, at_once=1)
    page = set_before_it_begins(league, "Ben", "Ada")
    home = world.signed_in("Ada").open("/")
    profile = home.follow("My ratings")
    assert "Conquest with Ben (Tuesday Club) Ben won" in home.text
    assert "Place 2 of 2 · Conquest with Ben" in profile.text
    assert all("Played at the club evening" in one.text for one in (home, profile))
    assert league.ratings["Ben"] > 1000 > league.ratings["Ada"]

    league.member_page("Ben").press("Ask the sub", address=address("Sub"), reason="Ill")
    league.own_page("Sub").press("Yes")
    won = [name for name in ("Ben", "Sub") if "You won" in world.signed_in(name).open("/").text]
    assert (won, league.ratings.keys()) == (["Ben"], {"Ada", "Ben"})
    rated = league.ratings
    with world.site.db.writing() as session:
        session.exec(delete(Rating))
    assert (pbem("league", "rerate").status, league.ratings) == (0, rated)
    page.press("Undo", reason="Wrong evening")
    assert (league.ratings, "Ben won" in world.signed_in("Ada").open("/").text) == ({}, False)


def test_struck_matches_move_no_ratings_until_they_count_again(world):
    league = League(world, 5, at_once=1)
    (first,) = league.matches("Ben")
    league.decide(first, ["Ben", *CAST])
    world.skip()
    assert league.ratings["Ben"] > 1000
    league.member_page("Ben").press("Yes, remove", reason="Cheating")
    assert league.ratings == {}
    league.member_page("Ben").press("put them back", reason="A mistake")
    assert league.ratings["Ben"] > 1000


@pytest.mark.parametrize(("how", "champion"), [("removed", "Ben"), ("left", "Ada")])
def test_whoever_has_played_it_all_keeps_the_title_unless_removed(world, how, champion):
    league = League(world, 3)
    for match in league.matches("Ada"):
        league.decide(match)
    if how == "removed":
        league.member_page("Ada").press("Yes, remove", reason="Cheating")
    else:
        league.own_page("Ada").press("Yes, leave")
    league.play_out()
    assert (league.divisions[0][0], league.summary["champions"]) == ("Ada", [champion])
    told = words_by_name(world, "final-table")
    assert [name for name, words in told.items() if "title is yours" in words] == [champion.lower()]
    assert ("Ada is out, and so gets no title" in told["cy"]) == (how == "removed")


def test_whoever_is_out_with_matches_unplayed_gets_no_title(world):
    league = League(world, 5)
    for match in league.matches("Ada")[:3]:
        league.decide(match)
    league.own_page("Ada").press("Yes, leave")
    for match in league.matches():
        league.rule(match, "Set the", winner="nobody")
    world.skip()
    assert (league.divisions[0][0], league.summary["champions"]) == (
        "Ada",
        [league.divisions[0][1]],
    )


@pytest.mark.parametrize(
    ("game", "misses"), [("rival-kings", 0), ("rival-kings", 5), ("conquest", 1), ("conquest", 5)]
)
@pytest.mark.parametrize("kind", ["cup", "divisions"])
def test_where_nobody_ever_moves_nobody_wins_or_gains_rating(world, kind, game, misses):
    league = League(world, 2, game, format=kind, misses=misses, clock="1d", seasons=1)
    while league.matches():
        world.send()
        world.skip(days=1)
    assert (league.summary["status"], league.summary["champions"], league.ratings) == (
        "over",
        [],
        {},
    )
    told = words_by_name(world)
    assert all("Nobody gets the title" in told[name] for name in ("ada", "ben", "org"))
    assert "Nobody" in world.open(league.url).soup.select_one("#champions").text
    assert all("won the cup" not in league.own_page(name).text for name in ("Ada", "Ben"))


def test_a_finalist_who_has_played_wins_by_the_others_forfeit(world):
    cup = League(world, 2, "rival-kings", format="cup", misses=1)
    (final,) = cup.matches()
    miss_a_turn(final, "Ben")
    while final.awaited:
        final.move("Ben") if "Ben" in final.awaited else miss_a_turn(final, "Ada")
    assert (cup.summary["champions"], cup.ratings["Ben"] > 1000) == (["Ben"], True)


def test_a_corrected_final_table_says_so_and_all_hear_of_a_title_that_moves(world):
    league = League(world, 5, division=3, up_and_down=1)
    (match,), bottom = league.matches("Ada", "Ben"), league.matches("Cy", "Dee")[0]
    league.play_out()
    assert "Corrected" not in words_by_name(world)["ada"]
    league.rule(bottom, "Set the", "Wrong button", winner="Dee")
    told = words_by_name(world, "final-table")
    assert told.keys() == {"cy", "dee", "eve"}
    assert "You are now in place 1, and no longer in place 2. You go up" in told["dee"]
    assert "You are still in place 3" in told["eve"]
    assert all(w.startswith("Corrected") and "Wrong button" in w for w in told.values())

    league.rule(match, "Set the", "A cheat", winner="Ben")
    told = words_by_name(world)
    assert all("The title goes to Ben" in told[name] for name in ("ada", "eve", "org"))
    league.rule(match, "played anew", "Once more")
    league_mail(world)
    league.play_out()
    told = words_by_name(world, "final-table")["ada"]
    assert all(words in told for words in ("Corrected", "Once more", "now in place 1", "is yours"))


def test_a_closed_league_marks_nobody_though_its_earlier_seasons_do(world):
    league = League(world, 4, division=2, up_and_down=1)
    league.play_out()
    world.skip(days=7)
    league.decide(league.matches("Ada")[0])
    assert "going down" in world.open(league.url).text
    league.organise().press("Yes, close")
    league.play_out()
    assert all(
        "going" not in words for words in words_by_name(world).values() if "season 2" in words
    )
    assert ["going" in world.open(f"{league.url}?season={n}").text for n in (1, 2)] == [True, False]


def test_whoever_asked_to_come_back_stays_a_member_when_an_undoing_puts_them_out_again(world):
    league = League(world, 5, "rival-kings", misses=0)
    lost = league.matches("Ada")[:2]
    for match in lost:
        forfeit(match, "Ada")
    league.own_page("Ada").press("Come back")
    league.rule(lost[0], "Set the", winner="Ada")
    league.rule(lost[0], "Undo")
    assert (league.matches("Ada"), league.own_page("Ada").heading) == ([], "You are in the league")


@pytest.mark.parametrize(("game", "clock"), [("conquest", "3d+1d/7d"), ("rival-kings", "30d")])
def test_a_last_day_gives_nothing_to_those_who_never_moved(world, game, clock):
    league = League(world, 6, game, division=3, up_and_down=1, days=8, clock=clock)
    for _day in range(10):
        world.send()
        world.skip(days=1)
    assert (league.summary["status"], league.summary["champions"], league.ratings) == (
        "over",
        [],
        {},
    )
    assert not any("going" in words or "You go" in words for words in words_by_name(world).values())
    assert "going" not in world.open(f"{league.url}?division=2").text


def test_a_last_day_gives_the_title_to_whoever_has_moved(world):
    league = League(world, 2, "rival-kings", days=8, clock="30d")
    league.matches()[0].move("Ben")
    world.wait(days=10)
    assert (league.summary["champions"], league.ratings.keys()) == (["Ben"], {"Ada", "Ben"})


def test_a_substitute_who_has_played_nothing_gets_no_title_on_anothers_points(world):
    league = League(world, 3)
    for match in league.matches("Ada"):
        league.decide(match)
    league.member_page("Ada").press("Ask the sub", address=address("Sub"), reason="Cheating")
    league.own_page("Sub").press("Yes")
    league.play_out()
    assert (league.divisions[0][0], league.summary["champions"]) == ("Sub", ["Ben"])


def test_a_champion_who_is_removed_in_the_break_loses_the_title_with_the_next_ruling(world):
    league = League(world, 3)
    (other,) = league.matches("Ben", "Cy")
    league.play_out()
    league.member_page("Ada").press("Yes, remove", reason="Cheating")
    assert league.summary["champions"] == ["Ada"]
    league_mail(world)
    league.rule(other, "Set the", winner="Cy")
    assert all(
        "is yours" not in words for name, words in words_by_name(world).items() if name != "cy"
    )
    assert league.summary["champions"] == ["Cy"]


@pytest.mark.parametrize("kind", ["divisions", "ladder"])
@pytest.mark.parametrize("champions", [[], ["Cy"]])
def test_no_title_passes_to_someone_who_had_no_match(world, kind, champions):
    league = League(world, 5, "rival-kings", format=kind, days=8, at_once=1, clock="30d")
    if kind == "ladder":
        league.challenge("Cy", "Ada")
    for name in champions:
        league.matches(name)[0].move(name)
    world.wait(days=10)
    assert (league.summary["status"], league.summary["champions"]) == ("over", champions)


def test_a_cup_is_won_by_whoever_is_left_when_the_other_half_has_gone(world):
    cup = League(world, 4, format="cup")
    cup.decide(cup.matches("Ada")[0])
    for name in ("Ben", "Cy"):
        cup.own_page(name).press("Yes, leave")
    world.skip()
    assert cup.summary["champions"] == ["Ada"]
