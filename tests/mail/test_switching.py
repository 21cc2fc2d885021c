"""Changing how much mail one gets, and what is sent after an outage."""

from datetime import timedelta

import pytest

from tests.support.databases import on_both_databases
from tests.support.league import League
from tests.support.world import START, address

DAY = timedelta(days=1)


def kinds(mails):
    return [mail.kind for mail in mails]


@pytest.mark.parametrize(("how", "sent"), [("digest", ["digest"]), ("each_turn", ["turn"] * 2)])
@on_both_databases
def test_whoever_turns_mail_back_on_gets_all_that_waits(world, how, sent):
    world.choose_mail("Ada", "none")
    match, _other = world.start("Ada", "bot"), world.start("Ada", "bot")
    world.signed_in("Ben").open("/matches/new").press("Invite", friends=address("Ada"))
    form = world.signed_in("Ben").open("/leagues/new")
    form.press("preview", name="Club", roster=address("Ada")).press("Create")
    assert world.send() + world.wait(days=2, hours=20) == []
    world.smtp.stop()
    world.choose_mail("Ada", how)
    world.wait(days=1)
    world.smtp.start()
    mails = world.wait(minutes=1)
    assert sorted(kinds(mails)) == sorted([*sent, "invitation", "league-invitation"])
    assert "Ben invites you" in world.mail("Ada", "league-invitation").subject
    assert match.deadline("Ada") == world.now + timedelta(hours=4)


def test_turning_mail_off_starts_the_clock_at_once(world):
    world.choose_mail("Ada", "digest")
    match = world.start("Ada", "bot")
    world.choose_mail("Ada", "none")
    assert match.deadline("Ada") == START + 3 * DAY


def test_a_digests_reader_loses_nothing_to_an_outage_and_gets_one_digest(world):
    world.choose_mail("Ada", "digest")
    match = world.start("Ada", "bot", clock="2d")
    world.smtp.stop()
    for _day in range(4):
        world.wait(days=1)
    world.smtp.start()
    assert kinds(world.wait(minutes=15)) == ["digest"]
    assert (match.seat("Ada")["misses"], match.deadline("Ada")) == (0, world.now + 2 * DAY)


def test_a_short_clock_does_not_wait_a_day_for_the_digest(world):
    world.choose_mail("Ada", "digest")
    match = world.start("Ada", "bot", clock="5h")
    assert kinds(world.wait(hours=4)) == ["reminder"]
    assert match.deadline("Ada") == world.now + timedelta(hours=5)


def test_no_reminder_of_a_deadline_that_has_gone_and_one_link_to_sign_in(world):
    world.start("Ada", "bot", misses=0)
    world.send()
    world.smtp.stop()
    for _time in range(2):
        world.open("/sign-in").press(address=address("Ada"))
    world.wait(days=2, hours=12)
    world.wait(days=1)
    world.smtp.start()
    assert kinds(world.wait(minutes=15)) == ["sign-in", "timeout", "result"]


def test_no_timeout_while_our_answer_to_a_reply_cannot_leave(world):
    match = world.start("Ada", "bot")
    (mail,) = world.send()
    world.skip(days=1)
    world.smtp.stop()
    world.reply(mail, "the usual")
    world.wait(days=4)
    world.smtp.start()
    assert kinds(world.wait(minutes=15)) == ["answer"]
    assert (match.seat("Ada")["misses"], match.deadline("Ada")) == (0, world.now + 2 * DAY)


def test_no_page_promises_mail_to_someone_who_gets_none(world):
    league, browser = League(world, 2), world.signed_in("Ada")
    world.choose_mail("Ada", "none")
    over = world.start("Ada", "Ben")
    over.page("Ben").follow("Resign").press()
    pages = [
        browser.open("/matches/new").press("Invite", friends=address("Cy")),
        league.own_page("Ada"),
        over.page("Ada").press("rematch"),
        over.page("Ada"),
        browser.open("/settings").press("Switch off"),
    ]
    for page in pages:
        for promise in ("will get a mail", "Look in your mail", "mailed again", "Mail me the"):
            assert promise not in page.text
    assert "Your mail is off" in browser.open("/").text
    lobby = world.signed_in("Ben").open("/matches/new").press("Invite", friends=address("Ada"))
    assert "We can’t mail this guest" in lobby.press("Remind").text


@pytest.mark.parametrize("how", ["each_turn", "digest"])
def test_the_body_has_a_link_to_unsubscribe(world, how):
    world.choose_mail("Ada", how)
    world.start("Ada", "bot")
    (mail,) = world.wait(days=1)
    assert mail.link("Unsubscribe") in mail.text_links
    world.open(mail.link("Unsubscribe")).press("Yes")
    assert world.player("Ada").delivery == "none"
