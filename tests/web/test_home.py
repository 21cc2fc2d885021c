"""The front page, and what a player's home page tells them first."""

import io

import pytest
from PIL import Image

from pbem.display import pictures
from pbem.games import all_games
from pbem.language import speaking
from pbem.leagues.formats.divisions.words import place_text
from tests.support.league import CAST, League
from tests.support.world import address


def texts(page, selector):
    return [one.get_text(" ", strip=True) for one in page.soup.select(selector)]


def home(world, name):
    return world.signed_in(name).open("/")


def invite(world, host, *guests, **more):
    friends = ", ".join(map(address, guests))
    return world.signed_in(host).open("/matches/new").press("Invite", friends=friends, **more)


def new_league(world, *guests, **more):
    form, roster = world.signed_in("Org").open("/leagues/new"), "\n".join(map(address, guests))
    return form.press("preview", name="Club", roster=roster, **more).press("Create")


def test_the_front_page_begins_with_the_club_and_puts_its_longer_words_last(world):
    world.set_club(name="Meeple", welcome="# Hello\n\nFridays at 7.\n\nOur long history.")
    page = world.open("/")
    order = [page.text.index(one) for one in ("Fridays", "Baron", "Try a", "email address", "long")]
    assert (page.heading, order) == ("Meeple", sorted(order))
    assert "/learn/" in page.link("Try a turn")
    world.set_club(welcome="We meet <often>. " * 50)
    page = world.open("/")
    assert [texts(page, one)[0].count("<often>") for one in (".hero", ".prose")] == [9, 50]


def test_each_game_has_a_picture_that_a_browser_may_keep(world):
    browser = world.signed_in("Ada")
    sources = [image["src"] for image in browser.open("/").soup.select(".games img")]
    assert len(sources) == len(all_games())
    for answer in (browser.open(source).response for source in sources):
        assert Image.open(io.BytesIO(answer.data)).size == (800, pytest.approx(400, abs=1))
        assert (answer.cache_control.max_age, answer.headers.get("Set-Cookie")) == (3600, None)
    assert {world.open(f"/pictures/{one}.png").status for one in ("fr/baron", "en/chess")} == {404}


def test_a_game_whose_picture_fails_is_still_offered_and_its_invitation_leaves(world, monkeypatch):
    monkeypatch.setattr(pictures, "to_png", lambda *_scene: 1 / 0)
    pictures.cover.cache_clear()
    try:
        assert "Baron" in texts(world.open("/"), ".games b")
        invite(world, "Ada", "Ben")
        assert world.open(world.mail("Ben").link("Answer")).soup.select("main img") == []
    finally:
        pictures.cover.cache_clear()


def test_all_that_waits_is_counted_and_says_who_asks(world):
    world.start("Ada", "Ben", clock="4d")
    world.start("Ada", "Cy").move("Ada")
    invite(world, "Dee", "Ada")
    new_league(world, "Ada").press("Ask them", address=address("Ada"))
    world.signed_in("Ada")
    world.send()
    page = home(world, "Ada")
    assert "Waiting for you 4" in page.text
    assert texts(page, ".urgent a, .urgent p") == [
        *("Rival Kings with Ben", "Your turn, by Friday at 09:00"),
        *("Dee invites you to play Rival Kings", "Will you play?"),
        *("Org invites you to a league of Rival Kings", "Will you join?"),
        *("Org asks you to help", "Will you help to organise?"),
    ]
    assert "Where you stand" not in page.text
    for link in page.soup.select(".urgent a"):
        assert page.browser.open(link["href"]).soup.select("form button")
    assert texts(page, ".tile:not(.urgent) p") == ["Waiting for Cy"]


def test_a_substitute_reads_the_running_seasons_game_everywhere(world):
    league = League(world, 2)
    league.organise().press("Save", act="terms", game="baron", table=2)
    league.organise().press("Ask the sub", substitute=address("Sub"), reason="Ill")
    page, mail = home(world, "Sub"), world.mail("Sub", "league-invitation")
    said = {*texts(page, ".urgent a"), page.follow("invites").heading, mail.soup.h1.text}
    assert said == {"Org invites you to a league of Conquest"}
    assert "A league of Baron" in world.open(league.organise().link("/join/")).text


def test_a_small_board_shows_only_what_is_public_and_has_a_new_address_after_a_move(world):
    match = world.start("Ada", "Ben", game="baron")
    before = [home(world, name).soup.select_one(".tile img")["src"] for name in ("Ada", "Ben")]
    assert before[0] == before[1]
    assert Image.open(io.BytesIO(world.open(before[0]).response.data)).width == 400
    match.move_well()
    assert home(world, "Ada").soup.select_one(".tile img")["src"] != before[0]
    world.set_club(visibility="members")
    assert world.open(before[0]).heading == "Sign in"


def test_a_no_waits_for_the_host_and_is_not_named_to_the_guests(world):
    invite(world, "Ada", "Ben", "Cy")
    for name, answer in (("Ben", "Not this time"), ("Cy", "Yes")):
        world.open(world.mail(name, "invitation").link("Answer")).press(answer)
    assert texts(home(world, "Ada"), ".urgent p") == ["Ben can’t play"]
    assert texts(home(world, "Cy"), ".tile:not(.urgent) p") == ["Waiting for Ada to fill a seat"]


def test_a_vacation_shows_before_and_while_it_lasts(world):
    world.signed_in("Ada").open("/away").press("Book", first="2027-01-06", days=2)
    assert "You will be away from Tuesday 5 January at midnight" in home(world, "Ada").text
    world.skip(days=2)
    assert "You are away until Thursday 7 January at midnight." in home(world, "Ada").text
    world.skip(days=2)
    assert "away" not in home(world, "Ada").text


def test_each_league_says_where_the_player_stands_and_what_has_ended_is_folded(world):
    league = League(world, 3, name="Liga")
    cup = League(world, 4, name="Cup", format="cup")
    League(world, 5, name="Ladder", format="ladder")

    def standing(name):
        return set(texts(home(world, name), "h2 + .rows li"))

    assert standing("Ben") == {
        "Liga Division 1, with no result yet",
        "Cup Semi-final against Cy",
        "Ladder Rung 2 of 5",
    }
    league.decide(league.matches("Ada", "Ben")[0], CAST[::-1])
    cup.decide(cup.matches("Ben")[0])
    world.skip()
    assert {"Liga 1st in Division 1", "Cup Final, against someone not yet known"} < standing("Ben")
    assert "Cup Semi-final: lost" in standing("Cy")
    assert "Liga You organise it." in standing("Org")
    cup.play_out()
    assert not any(line.startswith("Cup") for line in standing("Ben"))
    for name, how in (
        ("Ada", "The title is yours. Congratulations!"),
        ("Ben", "You finished 2nd."),
    ):
        folded = texts(home(world, name), "details:not([open]) li")
        assert f"Cup {how} It ended on 4 January 2027." in folded
    league.play_out()
    assert "Liga You finished 3rd in Division 1. You play in the season" in home(world, "Cy").text


def test_a_namesake_has_their_number(world):
    League(world, 4, name="Cup", format="cup")
    world.change_player("Cy", name="Ada")
    assert "Semi-final against Ada (2)" in home(world, "Ben").text


def test_places_are_ordinals():
    places = [1, 2, 3, 4, 11, 12, 21, 23]
    assert " ".join(map(place_text, places)) == "1st 2nd 3rd 4th 11th 12th 21st 23rd"
    with speaking("de"):
        assert place_text(3) == "Platz 3"
