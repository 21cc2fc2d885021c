from datetime import timedelta

import pytest

from pbem.games import all_games
from pbem.leagues.sweep import sweep_leagues
from pbem.matches.records import verify
from tests.support.databases import on_both_databases
from tests.support.league import CAST, League, forfeit, league_mail
from tests.support.world import address


def test_three_seasons_run_by_themselves(make_world):
    world = make_world()
    organiser = world.sign_in("Org")
    league = League(world, 24, "rival-kings", seats_per_match=4, division=8)
    assert [set(d) for d in league.divisions] == [set(CAST[n : n + 8]) for n in (0, 8, 16)]

    first = league.matches("Ada", "Ben")[0]
    league.decide(first)
    world.skip(hours=1)
    before = league.points, league.ratings
    upside_down = {f"place{seat['seat']}": 5 - seat["place"] for seat in first.summary["seats"]}
    page = organiser.open(league.ruling_url(first)).press("Set the", reason="Oops", **upside_down)
    assert league.points != before[0]
    assert league.ratings != before[1]
    page.press("Undo", reason="I was wrong")
    assert (league.points, league.ratings) == before

    league.own_page("Dee").press("Yes, leave")
    world.open(organiser.open(f"{league.url}/organise").link("/join/")).press(
        address=address("New")
    )
    invitation = next(m for m in league_mail(world) if m.recipient == address("New"))
    world.open(invitation.link("Answer")).press("Yes")
    order = [*CAST, "New"]
    league.play_out(order)
    assert (league.summary["status"], league.points["Dee"]) == ("over", 0)
    top, middle, bottom = league.divisions
    finals = {m.recipient: m for m in league_mail(world) if m.kind == "final-table"}
    assert len(finals) == 24
    assert "You go up to Division 1" in finals[address(middle[0])].words
    assert "You go down to Division 3" in finals[address(middle[-1])].words

    world.site.db.close()
    league.world = world = make_world(seed=2)
    world.now += timedelta(days=7)
    world.skip()
    assert league.summary["season"] == 1
    world.skip(days=1)
    assert [set(d) for d in league.divisions] == [
        {*top[:6], *middle[:2]},
        {top[6], *middle[2:6], *bottom[:3]},
        {*middle[6:], *bottom[3:], "New"},
    ]
    for season in (2, 3):
        assert (league.summary["season"], league.summary["status"]) == (season, "running")
        league.play_out(order)
        assert league.summary["status"] == "over"
        world.skip(days=7)
    page = world.open(f"{league.url}?season=1")
    assert "Season 3 Ada Season 2 Ada Season 1 Ada" in page.text
    assert "Org undid the result" in page.text
    assert "Dee out, results struck" in page.text


@pytest.mark.parametrize("key", all_games())
def test_every_game_at_its_largest_table(world, key):
    seats = all_games()[key].player_counts[-1]
    league = League(world, seats + 1, key, seats_per_match=seats)
    league.play_out()
    assert league.divisions == [CAST[: seats + 1]]


def test_a_match_starts_as_soon_as_its_players_have_room_and_a_slow_one_holds_up_no_other(world):
    league = League(world, 6, at_once=1)
    slow, *_others = league.matches()
    stuck = [seat["name"] for seat in slow.summary["seats"]]
    while others := [match for match in league.matches() if match.id != slow.id]:
        assert all(len(league.matches(name)) <= 1 for name in CAST[:6])
        league.decide(others[0])
        world.skip()
    assert sum(league.points.values()) == 6
    assert [league.points[name] for name in stuck] == [0, 0]


def test_two_forfeits_put_a_player_out_and_nobody_waits_for_them(world):
    league = League(world, 5, "baron", seats_per_match=3, misses=0, at_once=2, double=True)
    first, second = league.matches("Ada")
    forfeit(first, "Ada")
    assert league.own_page("Ada").heading == "You are in the league"
    forfeit(second, "Ada")
    (out,) = [mail for mail in league_mail(world) if mail.kind == "out"]
    seen = set()
    while matches := league.matches():
        for match in matches:
            assert "Ada" not in match.awaited
            seen |= {seat["name"] for seat in match.summary["seats"] if seat["left"]}
            league.decide(match)
        world.skip()
    assert seen == {"Ada", "Bot Alder"}
    assert (league.divisions[0][-1], league.summary["status"]) == ("Ada", "over")
    world.open(out.link("Come back")).press("Come back")
    world.skip(days=7)
    assert league.matches("Ada")


def test_who_leaves_after_half_keeps_their_results_and_loses_the_rest(world):
    league = League(world, 5, at_once=3)
    for match in league.matches("Ada")[:2]:
        league.decide(match)
    league.own_page("Ada").press("Yes, leave")
    league.play_out()
    assert (league.points["Ada"], sum(league.points.values())) == (2, 10)


def test_the_last_day_goes_by_the_last_full_round(world):
    league = League(world, 3, days=10, at_once=1, clock="30d")
    (match,) = league.matches()

    def position():
        with match.read() as context:
            return context.state.round, [seat.score for seat in context.seats]

    round_start = position()
    while (now := position())[0] < 3 or now == round_start:
        match.move_well()
        round_start = position() if position()[0] > now[0] else round_start
    assert position()[0] == round_start[0]

    league_mail(world)
    world.skip(days=3, hours=15)
    assert [mail.kind for mail in league_mail(world)] == ["last-week"] * 3
    world.skip(days=7, seconds=-1)
    assert league.summary["status"] == "running"
    world.skip(seconds=1)
    assert [seat["score"] for seat in match.summary["seats"]] == round_start[1]
    assert (league.summary["status"], sum(league.points.values())) == ("over", 1)
    assert verify(match.record)


@on_both_databases
def test_the_weekly_mail_can_be_turned_off_and_a_season_sat_out(world):
    league = League(world, 3, clock="30d")
    league.own_page("Ben").press("turn it off").press("sit it out")
    league_mail(world)
    world.skip(days=7)
    weekly = {mail.recipient for mail in league_mail(world) if mail.kind == "standings"}
    assert weekly == {address("Ada"), address("Cy")}
    for players in ({"Ada", "Cy"}, {"Ada", "Ben", "Cy"}):
        league.play_out()
        world.skip(days=7)
        assert set(league.points) == players


def test_a_first_season_is_seeded_by_rating_and_then_by_the_roster(world):
    League(world, 2).play_out(order=["Ben", "Ada"])
    assert [set(d) for d in League(world, 4, division=2).divisions] == [
        {"Ben", "Cy"},
        {"Ada", "Dee"},
    ]


def test_with_too_few_players_the_organiser_is_told_once(world):
    league = League(world, 2)
    league.own_page("Ada").press("Yes, leave")
    for _week in range(3):
        world.skip(days=7)
    assert [m.recipient for m in league_mail(world) if "Too few" in m.subject] == [address("Org")]


@on_both_databases
def test_a_large_season_starts_bit_by_bit_and_the_sweep_finishes_it(world, monkeypatch):
    monkeypatch.setattr("pbem.leagues.fixtures.MOST_STARTS", 2)
    monkeypatch.setattr("tests.support.world.World.sweep", lambda _world: None)
    league = League(world, 4)
    sweep_leagues(world.site, briefly=True)
    assert len(league.matches()) == 2
    sweep_leagues(world.site)
    assert len(league.matches()) == 6
