import re
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from threading import Barrier
from urllib.parse import urlsplit

import pytest

from pbem.db.tables import ClockChangeCause
from pbem.matches import outages
from pbem.matches.clocks import retime
from pbem.matches.context import edit_match
from tests.support.databases import on_both_databases
from tests.support.league import League
from tests.support.world import START, address

DAY, HOUR = timedelta(days=1), timedelta(hours=1)


def keep_quiet(world, name, zone="UTC", since=22, until=8):
    settings = world.sign_in(name, zone).open("/settings")
    return settings.press("Save", quiet="on", quiet_from=since, quiet_until=until)


def test_a_player_idle_over_three_weekends_times_out_at_the_computed_instant(world):
    keep_quiet(world, "Ada", "America/New_York")
    world.now = datetime(2027, 3, 1, 13, tzinfo=UTC)  # A Monday, 08:00 there.
    match = world.start("Ada", "bot", clock="213h", weekends=True)
    world.send()
    # Fifteen weekdays of 14 hours, then 3 more, on the far side of the change to summer time.
    deadline = datetime(2027, 3, 22, 15, tzinfo=UTC)
    assert match.deadline("Ada") == deadline
    world.now = deadline
    world.skip(seconds=-1)
    assert match.seat("Ada")["misses"] == 0
    world.skip(seconds=1)
    assert match.seat("Ada")["misses"] == 1


def test_turn_mail_waits_for_the_end_of_quiet_hours_and_the_clock_with_it(world):
    page = keep_quiet(world, "Ada", since=4, until=12)
    assert "1 to 10 hours" in page.press("Save", quiet_from=1, quiet_until=12).error
    match = world.start("Ada", "bot", clock="20h")
    assert (world.wait(hours=2), match.deadline("Ada")) == ([], None)
    assert [mail.kind for mail in world.wait(hours=1)] == ["turn"]
    deadline = START + 31 * HOUR
    assert match.deadline("Ada") == deadline
    page.press("Save", quiet=[]).press("Save", zone="Asia/Tokyo")
    assert world.wait(hours=24, seconds=-1) == []
    assert (world.wait(seconds=1)[0].kind, match.deadline("Ada")) == ("reminder", deadline)


def test_a_vacation_from_the_turn_mail_keeps_the_time_that_was_left(world):
    match = world.start("Ada", "Ben", clock="3d")
    page = world.open(world.mail("Ada").link("I’m away"))
    world.skip(days=1)
    assert "21 days left in 2027" in page.press("Book", first="", days=22).error
    page = page.press("Book", first="", days=10)
    assert match.deadline("Ada") == START + 13 * DAY
    assert "Sunday 17 January at 09:00" in world.mail("Ada", "deadline").words
    assert "away until 15 January" in match.page("Ben").text
    assert "already booked" in page.press("Book", first="2027-01-10", days=1).error
    world.skip(days=1, hours=12)
    assert (
        "Given 3 days Credited – Used 1 day Left 2 days Paused so far 1 day 12 hours"
        in match.page("Ada").text
    )
    assert "19 days left" in page.press("I’m back").text
    assert match.deadline("Ada") == world.now + 2 * DAY


def test_a_vacation_booked_ahead_stops_a_clock_that_starts_later(world):
    world.sign_in("Ada").open("/settings").follow("Book a").press(
        "Book", first="2027-01-06", days=5
    )
    match = world.start("Ada", "bot", clock="3d")
    world.send()
    assert match.deadline("Ada") == START + 8 * DAY


@pytest.mark.parametrize(
    ("terms", "paused"), [({"vacation": False}, 0 * DAY), ({"days": 9}, 2 * DAY + 15 * HOUR)]
)
def test_a_league_can_forbid_vacation_and_its_last_week_does(world, terms, paused):
    (match,) = League(world, 2, "rival-kings", clock="3d", **terms).matches()
    page = world.open(world.mail("Ada", "turn").link("I’m away"))
    assert "These clocks keep running Rival Kings with Ben" in page.text
    page.press("Book", days=14)
    assert match.deadline("Ada") == START + 3 * DAY + paused


@on_both_databases
def test_a_day_is_given_once_is_announced_and_gets_its_own_reminder(world):
    match = world.start("Ada", "Ben", clock="1d")
    world.send()
    match.move("Ben")
    assert [mail.kind for mail in world.wait(hours=23)] == ["reminder"]
    page = match.page("Ben")
    for _click in range(3):
        page.press("Give Ada a day")
    (mail,) = world.send()
    assert "Ben has given you a day" in mail.words
    assert match.deadline("Ada") == START + 2 * DAY
    assert [mail.kind for mail in world.wait(hours=24)] == ["reminder"]


@on_both_databases
def test_a_two_day_outage_costs_nobody_a_second(world):
    keep_quiet(world, "Ben")
    match = world.start("Ada", "Ben", clock="20h+1h/3d")
    world.send()
    world.skip(hours=5)
    before = {name: match.deadline(name) for name in ("Ada", "Ben")}
    world.outage(days=2)
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda _: world.sweep(), range(3)))
    assert {name: match.deadline(name) - old for name, old in before.items()} == dict.fromkeys(
        before, 2 * DAY
    )
    assert [mail.kind for mail in world.send()] == ["deadline"] * 2
    assert "Credited 2 days Used 5 hours" in match.page("Ada").text
    match.move("Ada")
    with match.read() as context:
        assert context.seat(match.seat("Ada")["seat"]).bank == (20 - 5 + 1) * 3600


@on_both_databases
def test_a_system_clock_that_jumps_ahead_and_back_harms_nobody_and_stalls_nothing(world):
    match = world.start("Ada", "bot", clock="3d")
    world.send()
    for days in (365, -365):
        world.outage(days=days)
        world.sweep()
    assert (match.seat("Ada")["misses"], match.deadline("Ada")) == (0, START + 3 * DAY)


def test_a_short_restart_is_credited_without_a_mail(world):
    match = world.start("Ada", "bot", clock="3d")
    world.send()
    for seconds in (50, 51):
        world.outage(seconds=seconds)
        world.sweep()
    assert (match.deadline("Ada"), world.send()) == (START + 3 * DAY + timedelta(seconds=51), [])


@on_both_databases
def test_an_outage_across_a_seasons_last_day_decides_no_match(world):
    league = League(world, 2, days=8, clock="30d")
    world.skip(days=2)
    world.skip(days=5)
    world.outage(days=3)
    world.sweep()
    assert league.summary["status"] == "running"
    world.skip(days=2)
    assert league.summary["status"] == "over"


def test_the_operator_stops_restarts_and_extends_all_clocks(world):
    match = world.start("Ada", "bot", clock="3d")
    world.send()
    world.skip(days=1)
    with world.site.db.writing() as session:
        outages.stop_clocks(session, world.now)
    assert (world.wait(days=30), match.deadline("Ada")) == ([], None)
    with world.site.db.writing() as session:
        outages.restart_clocks(session, world.now)
        outages.extend_clocks(session, world.now, 5 * HOUR)
    assert [mail.kind for mail in world.wait()] == ["deadline"]
    assert match.deadline("Ada") == world.now + 2 * DAY + 5 * HOUR


@pytest.mark.parametrize("order", range(4))
@on_both_databases
def test_a_last_move_a_gift_and_two_sweeps_at_once_give_one_outcome(world, order):
    match = world.start("Ada", "Ben", game="conquest", clock="1d")
    world.send()
    (late,) = match.awaited
    mover = match.page(late).play("stop")
    last_move = next(move for move in mover.moves if move.startswith("place 3"))
    giver = match.page("Ben" if late == "Ada" else "Ada")
    world.wait(hours=23)
    world.now += HOUR
    acts = [lambda: mover.play(last_move), world.sweep, lambda: giver.press("a day"), world.sweep]
    together = Barrier(4)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda act: (together.wait(), act()), acts[order:] + acts[:order]))

    missed = match.seat(late)["misses"]
    with match.read() as context:
        assert {entry.via for entry in context.log()[2:]} - {"forced"} == {
            "timeout" if missed else "form"
        }
    mails = world.send()
    assert [mail.kind for mail in mails if mail.recipient == address(late)] == ["timeout"] * missed
    assert [mail.kind for mail in mails if mail.recipient != address(late)] == ["turn"]


def test_a_system_clock_that_is_set_back_refills_nothing(world):
    match = world.start("Ada", "bot", clock="3d")
    world.send()
    world.skip(days=2)
    world.outage(days=-30)
    world.sweep()
    assert match.deadline("Ada") == world.now + DAY


@on_both_databases
def test_even_a_few_minutes_of_vacation_cost_a_day(world):
    page = world.sign_in("Ada").open("/away").press("Book", days=1)
    world.skip(minutes=5)
    assert "20 days left" in page.press("I’m back").text


@pytest.mark.parametrize(("delivery", "mails"), [("each_turn", 1), ("digest", 0)])
def test_one_event_is_one_mail_however_many_deadlines_it_moves(world, delivery, mails):
    world.choose_mail("Ada", delivery, hour="10")
    matches = [world.start("Ada", "bot", clock=f"{days}d") for days in (5, 3, 4)]
    world.wait(hours=1)
    page = world.signed_in("Ada").open("/settings").follow("Book a")
    page = page.press("Book", first="", days=10)
    assert len(world.send() + world.wait(hours=2)) == mails
    page.press("I’m back")
    assert len(world.send() + world.wait(hours=2)) == mails
    world.outage(hours=5)
    world.sweep()
    sent = world.send() + world.wait(hours=1)
    assert [mail.kind for mail in sent] == ["deadline"] * mails
    for mail in sent:
        assert re.findall(r"move by \w+ (\d+) January", mail.words) == ["7", "8", "9"]
        assert [urlsplit(link).path for link in mail.links("s")] == [
            matches[n].seat_url("Ada") for n in (1, 2, 0)
        ]


def test_new_deadlines_wait_until_a_pause_has_moved_them_all(world):
    first, _second = (world.start("Ada", "bot") for _match in range(2))
    world.send()
    world.extend_clocks(DAY)
    with edit_match(world.site, first.id) as context:
        retime(context, ClockChangeCause.SITE)
    assert world.send() == []
    assert [len(mail.links("s")) for mail in world.wait(seconds=10)] == [2]


def test_a_digest_keeps_out_of_quiet_hours_unless_it_was_asked_for(world):
    keep_quiet(world, "Ada", since=4, until=12)
    world.choose_mail("Ada", "digest", hour="10")
    match = world.start("Ada", "Ben")
    world.start("Ada", "bot")
    world.send()
    assert world.wait(hours=2) == []
    match.move("Ada").press("mail me what is waiting")
    assert [mail.kind for mail in world.send()] == ["digest"]
    world.start("Ada", "bot")
    assert [mail.kind for mail in world.wait(days=1)] == []
    assert [mail.kind for mail in world.wait(hours=1)] == ["digest"]
