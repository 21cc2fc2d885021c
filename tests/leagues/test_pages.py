"""A league's pages show one division at a time, and cost the same however many there are."""

import re
from contextlib import contextmanager
from urllib.parse import urlencode

import pytest
from sqlalchemy import event
from sqlmodel import Session, select

from pbem.db.tables import Fixture, Player, Rating
from pbem.leagues.context import edit_league
from pbem.leagues.founding import NewLeague, create_by_command
from pbem.leagues.next_season import next_draw
from pbem.leagues.seasons import start_season
from pbem.leagues.terms import SeasonTerms
from pbem.players.contacts import Contact
from tests.support.league import CAST, League
from tests.support.world import address


def scheduled(world, players, **terms):
    """Return the address of a league whose matches have not begun, which is quick to make."""
    roster = [Contact(address(f"P{number}"), f"P{number}") for number in range(players)]
    new_league = NewLeague("Club", SeasonTerms("conquest", **terms), roster)
    league_id = create_by_command(world.site, new_league, address("Org"))
    with edit_league(world.site, league_id) as league:
        start_season(league)
    return f"/leagues/{league_id}"


@contextmanager
def counted_rows():
    """Yield a list that gets each statement's number of rows."""
    counts = []

    def count(statement):
        result = statement.invoke_statement().freeze()
        counts.append(len(result().all()))
        return result()

    event.listen(Session, "do_orm_execute", count)
    try:
        yield counts
    finally:
        event.remove(Session, "do_orm_execute", count)


def names(page):
    return {link.get_text() for link in page.soup.select(".standings a")}


def lines(page, selector):
    return [" ".join(line.get_text().split()) for line in page.soup.select(selector)]


def turn_to(page, part, number):
    link = page.soup.select_one(f"#{part} .pager").find("a", string=str(number))
    return page.browser.open(link["href"])


def test_a_stranger_gets_the_top_division_and_a_player_their_own(world):
    league = League(world, 6, division=3, at_once=1)
    top, bottom = map(set, league.divisions)
    assert names(world.open(league.url)) == top
    page = world.signed_in("Eve").open(league.url)
    assert (names(page), lines(page, ".standings [aria-current] a")) == (bottom, ["Eve"])
    assert ["Eve" in line for line in lines(page, "#matches .rows li")] == [True, True, False]
    above = turn_to(page, "division", 1)
    assert (names(above), above.soup.select("tr[aria-current]")) == (top, [])
    assert names(above.follow("Division 2, with Eve")) == bottom
    assert names(league.own_page("Eve").follow("See the league")) == bottom
    for query, shown in (("division=99", bottom), ("division=0", top), ("player=x", top)):
        assert names(world.open(f"{league.url}?{query}")) == shown


def test_a_mail_leads_to_its_readers_division_and_an_old_season_stays_old(world):
    world.sign_in("Cy", language="de")
    league = League(world, 4, division=2, up_and_down=1)
    league.play_out()
    (link,) = (url for url in world.mail("Cy", "final-table").links("leagues"))
    world.skip(days=7)
    page = world.open(link)
    assert (names(page), page.soup.html["lang"]) == ({"Cy", "Dee"}, "de")
    assert names(turn_to(page, "division", 1)) == {"Ada", "Ben"}
    assert names(page.follow("Aktuelle Saison")) == {"Ada", "Cy"}


def test_a_division_alone_shows_the_same_ups_and_downs_as_the_whole_season(world):
    club = League(world, 11, division=4, at_once=1)
    assert "going" not in world.open(f"{club.url}?division=2").text
    for match in club.matches():
        club.decide(match)
    url = club.url
    with club.read() as league:
        arrivals = {p: why for one in next_draw(league) for p, why in one.players.items()}
    moves = {player: why for player, why in arrivals.items() if why != "stayed"}
    shown = {}
    for page in (world.open(f"{url}?division={level}") for level in (1, 2, 3)):
        for zone, move in (("up", "promoted"), ("down", "relegated")):
            links = page.soup.select(f".standings .{zone} a")
            shown |= {
                int(link["href"].rpartition("/")[2].partition("-")[0]): move for link in links
            }
    assert shown == moves
    assert len(shown) == 6


def test_a_page_costs_the_same_in_a_larger_league_and_a_form_reaches_every_division(world):
    world.open("/")  # The first page of all looks for trouble with the mail.
    costs = []
    for players in (21, 120):
        url = scheduled(world, players, division=3)
        with counted_rows() as rows:
            page = world.open(url)
        costs.append((rows, len(page.soup.find_all())))
    assert costs[0] == costs[1]
    assert sum(rows) > 3
    _action, fields = world.open(f"{url}?season=1").filled("Show", division=20)
    assert fields.to_dict() == {"season": "1", "division": 20}
    assert names(world.open(f"{url}?{urlencode(fields)}")) == {"P57", "P58", "P59"}


def test_a_large_divisions_matches_and_cross_table_come_in_pages(world):
    url = scheduled(world, 40, division=40)
    last = world.open(url).soup.select(".standings a")[-1]
    page = world.open(f"{url}?player={last['href'].rpartition('/')[2].partition('-')[0]}")
    second = turn_to(page, "matches", 2)
    assert second.soup.select_one("#matches").has_attr("open")
    listed = lines(page, "#matches .rows li") + lines(second, "#matches .rows li")
    own = [last.get_text() in line.replace(",", "").split() for line in listed]
    assert (len(set(listed)), own) == (60, [True] * 39 + [False] * 21)
    cross = [lines(shown, ".cross tbody th") for shown in (turn_to(page, "cross", 1), page)]
    assert [[int(row.split(".")[0]) for row in rows] for rows in cross] == [
        [*range(1, 26)],
        [*range(26, 41)],
    ]


def test_the_organiser_rules_a_division_at_a_time(world):
    organiser, league = world.signed_in("Org"), League(world, 4, division=2)
    page = turn_to(organiser.open(f"{league.url}/organise"), "division", 2)
    assert lines(page, "[name=entry] option") == ["Cy", "Dee"]
    (link,) = page.soup.select("#matches a")
    assert link["href"] == league.ruling_url(league.matches("Cy")[0])


def test_rulings_champions_and_a_players_results_come_in_pages(world, monkeypatch):
    for size in ("web.leagues.league_page._RULINGS", "web.leagues.league_page._CHAMPIONS"):
        monkeypatch.setattr(f"pbem.{size}", 1)
    monkeypatch.setattr("pbem.leagues.careers.RESULTS_A_PAGE", 1)
    organiser, league = world.signed_in("Org"), League(world, 2)
    for reason, order in (("Flu", CAST), ("Travel", CAST[::-1])):
        organiser.open(league.ruling_url(league.matches()[0])).press("Extend", reason=reason)
        league.play_out(order)
        world.skip(days=7)
    page = world.open(league.url)
    for first, part, newer, older in (
        (page, "rulings", "Travel", "Flu"),
        (page, "champions", "Season 2 Ben", "Season 1 Ada"),
        (page.follow("Ada"), "results", "Place 2", "Place 1"),
    ):
        texts = [lines(shown, f"#{part}")[0] for shown in (first, turn_to(first, part, 2))]
        assert [(newer in text, older in text) for text in texts] == [(True, False), (False, True)]


def test_the_ratings_load_only_the_best(world, monkeypatch):
    monkeypatch.setattr("pbem.web.leagues.profiles._LEADERS", 2)
    scheduled(world, 4)
    skills = {"P0": (20, 1), "P1": (40, 9), "P2": (30, 2), "P3": (10, 1)}
    with world.site.db.writing() as session:
        same = {"fixture_id": session.exec(select(Fixture.id)).first(), "at": world.now}
        for name, (mu, sigma) in skills.items():
            player_id = session.exec(select(Player.id).where(Player.name == name)).one()
            session.add(
                Rating(game="conquest", player_id=player_id, mu=mu, sigma=sigma, matches=1, **same)
            )
    with counted_rows() as rows:
        assert lines(world.signed_in("Org").open("/ratings/conquest"), "td a") == ["P2", "P0"]
    assert max(rows) == 2


def test_a_players_place_and_matches_come_first_and_only_they_get_their_seats(world):
    league = League(world, 4, at_once=1)
    league.decide(league.matches("Ben")[0], ["Ben", "Ada", "Cy", "Dee"])
    league.decide(next(one for one in league.matches()))
    world.skip()
    (match,), url = league.matches("Ben"), f"{league.url}?player={world.player('Ben').id}"
    own = world.signed_in("Ben").open(league.url)
    assert re.match(r"Where you stand \w+ in Division 1 Still to come", lines(own, ".own-place")[0])
    assert own.soup.select_one(".own-place .tile a")["href"] == match.seat_url("Ben")
    assert lines(own, ".own-place .rows li")[0].startswith("Ben beat")
    for other in (world.open(url), world.signed_in("Cy").open(url)):
        assert lines(other, ".own-place")[0].startswith("Ben ")
        assert match.seat_url("Ben") not in other.markup


def test_a_leagues_mails_say_whom_you_play_what_has_happened_and_what_is_next(world):
    league = League(world, 4, at_once=1, clock="30d")
    (match,) = league.matches("Ada")
    (other,) = {seat["name"] for seat in match.summary["seats"]} - {"Ada"}
    first = world.mail("Ada", "season").words
    assert (f"You are playing {other}. * Still to come:" in first, "vacation" in first) == (
        True,
        False,
    )
    league.decide(match)
    world.skip(days=7)
    weekly = world.mail("Ada", "standings").words
    assert ("1st in Division 1" in weekly, f"Ada beat {other}" in weekly) == (True, True)
    assert "by lot" not in weekly


def test_choosing_another_kind_of_league_keeps_what_was_typed(world):
    form = world.signed_in("Org").open("/leagues/new")
    cup = form.press("Cup", name="Winter", roster="ben@example.org", game="baron")
    assert (cup.heading, cup.value("roster")) == ("Start a cup", "ben@example.org")
    assert "has already passed" in cup.press("preview", closes="2027-01-01").error
    page = cup.press("preview").press("Create").follow("The public page")
    assert (page.heading, lines(page, ".kicker")) == ("Winter", ["Baron · Cup"])


def test_an_unanswered_invitation_needs_the_organiser_after_two_days(world):
    form = world.signed_in("Org").open("/leagues/new")
    page = form.press("preview", name="Club", roster="ben@example.org").press("Create")
    assert lines(page, ".felt") == ["Too few have said yes so far"]
    world.skip(days=2)
    assert lines(page.browser.open(page.url), ".felt")[0].startswith("This needs you No answer yet")


def test_an_organiser_reads_that_nothing_needs_them_and_finds_members_by_division(world):
    league = League(world, 4, division=2)
    assert league.organise().soup.h2.text == "Nothing needs you"
    listed = ["Division 1", "Ada", "Ben", "Division 2", "Cy", "Dee"]
    assert lines(league.organise("/members"), "#members :is(h2, li a)") == listed
    assert lines(league.organise("/members?find=DEE@"), "#members :is(h2, li a)") == listed[3::2]
    assert "Nobody on the list" in league.organise("/members?find=%25").text


@pytest.mark.parametrize(
    ("typed", "places"),
    [
        ({"winner": 2}, [2, 1, 2]),
        ({"winner": 0}, [1, 1, 1]),
        ({"winner": "", "place1": 3, "place2": 1, "place3": 2}, [3, 1, 2]),
        ({"winner": 4}, [None] * 3),
    ],
)
def test_a_result_is_set_by_its_winner(world, typed, places):
    league = League(world, 3, "baron", seats_per_match=3, at_once=1)
    (match,) = league.matches()
    world.signed_in("Org").open(league.ruling_url(match)).press("Set the", reason="Ill", **typed)
    assert [seat["place"] for seat in match.summary["seats"]] == places
