"""Mail that is accepted, and comes back later."""

from datetime import timedelta

import pytest

from pbem.mail.incoming.receiving import receive
from pbem.mail.incoming.reports import Kind
from tests.support.databases import on_both_databases
from tests.support.world import START, address

UNKNOWN = "550 5.1.1 <{}>: User unknown"
EXIM = """\
From: Mail Delivery System <Mailer-Daemon@mx.example.net>
To: pbem@example.org
Subject: Mail delivery failed: returning message to sender

This message was created automatically by mail delivery software.

A message that you sent could not be delivered to one or more of its
recipients. This is a permanent error. The following address(es) failed:

  {recipient}
    host mx.blockhaus.example.org [192.0.2.5]
    SMTP error from remote mail server after RCPT TO:<{recipient}>:
    {said}

------ This is a copy of the message, including all the headers. ------

{mail}
"""


def exim_bounce(mail, said, about=None):
    return EXIM.format(
        recipient=about or mail.recipient, said=said, mail=mail.raw.decode()
    ).encode()


@pytest.mark.parametrize(
    ("said", "action"),
    [
        ("550 5.7.26 This mail is blocked because the sender is unauthenticated", "failed"),
        ("550 You have reached a limit for sending mail", "failed"),
        ("550 5.1.8 Access denied, bad outbound sender", "failed"),
        ("554 5.7.1 Your IP is listed at a blocklist", "failed"),
        ("421 4.7.28 Too fast", "delayed"),
    ],
)
def test_a_bounce_that_blames_us_costs_no_time(make_world, said, action):
    world = make_world(PBEM_OPERATOR=address("Op"))
    match = world.start("Ada", "bot")
    (mail,) = world.send()
    world.skip(hours=5)
    receive(world.site, mail.bounce(said, action=action))
    assert (match.deadline("Ada"), world.player("Ada").mail_trouble, world.send()) == (
        None,
        None,
        [],
    )
    assert world.health() == (503, f"our mail comes back, with the blame on us: {said}")
    assert "Our mail is delayed" in match.page("Ada").text

    assert sorted(mail.kind for mail in world.wait(minutes=1)) == ["trouble", "turn"]
    assert match.deadline("Ada") == world.now + timedelta(days=3)
    assert (world.wait(minutes=2), world.health()) == ([], (200, "ok"))


@on_both_databases
def test_a_digest_that_bounces_is_sent_again_and_its_clocks_wait(world):
    world.choose_mail("Ada", "digest", hour="10")
    matches = [world.start("Ada", "bot") for _match in range(2)]
    (digest,) = world.wait(hours=1)
    world.skip(hours=1)
    receive(world.site, digest.bounce("550 5.7.26 Unauthenticated"))
    assert [match.deadline("Ada") for match in matches] == [None, None]
    assert [mail.kind for mail in world.wait(minutes=1)] == ["digest"]
    assert {match.deadline("Ada") for match in matches} == {world.now + timedelta(days=3)}


def test_a_bounced_reminder_stops_no_clock(world):
    match = world.start("Ada", "bot")
    world.send()
    (reminder,) = world.wait(days=2, hours=12)
    receive(world.site, reminder.bounce("550 5.7.26 Unauthenticated"))
    assert match.deadline("Ada") == START + timedelta(days=3)


@on_both_databases
def test_bounces_in_unknown_words_are_ours_once_two_players_get_them(world):
    match = world.start("Ada", "Ben")
    first, second = world.send()
    receive(world.site, first.bounce("554 Nachricht an {} abgelehnt, Vorgang 81a"))
    assert world.health()[0] == 200
    receive(world.site, second.bounce("554 Nachricht an {} abgelehnt, Vorgang 93c"))
    assert (world.health()[0], match.deadline("Ada"), match.deadline("Ben")) == (503, None, None)
    assert len(world.wait(minutes=1)) == 2


@pytest.mark.parametrize("said", [UNKNOWN, "550 5.7.26 Unauthenticated", "554 No"])
def test_a_bounce_counts_only_against_the_address_that_it_names(world, said):
    match = world.start("Ada", "bot")
    (mail,) = world.send()
    for _time in range(3):
        receive(world.site, mail.bounce(said, about="gone@example.net"))
    receive(world.site, exim_bounce(mail, "550 Unknown user", about="gone@example.net"))
    assert (world.player("Ada").mail_trouble, world.health()[0]) == (None, 200)
    assert match.deadline("Ada") == START + timedelta(days=3)


@on_both_databases
def test_bounces_are_known_though_the_relay_replaced_the_message_id(world):
    world.signed_in("Ada").open("/matches/new").press("Invite", friends=address("Ben"))
    world.open("/sign-in").press(address=address("Cy"))
    for mail in world.send():
        receive(world.site, mail.bounce(UNKNOWN, keeps_id=False))
    assert [world.player(name).mail_trouble for name in ("Ben", "Cy")] == ["bad_address"] * 2


def test_exims_plain_bounces(world):
    world.start("Ada", "bot")
    (mail,) = world.send()
    for said, kind in {
        "550 Unknown user": Kind.BAD_ADDRESS,
        "550 No such person at this address": Kind.BAD_ADDRESS,
        "Unrouteable address": Kind.BAD_ADDRESS,
        "550 5.1.1 Nope, and no delay about it": Kind.BAD_ADDRESS,
        "552 Mailbox is full": Kind.PASSING_FAILURE,
        "550 Sender verify failed": Kind.OUR_FAULT,
        "retry timeout exceeded": Kind.FAILURE,
    }.items():
        assert receive(world.site, exim_bounce(mail, said), dry_run=True).kind is kind, said
    receive(world.site, exim_bounce(mail, "550 Unknown user"))
    assert world.player("Ada").mail_trouble == "bad_address"


def test_bounces_that_only_sound_like_bad_addresses_are_ours_once_three_get_them(world):
    names = ["Ada", "Ben", "Cy", "Dee"]
    match = world.start(*names)
    for mail in world.send():
        receive(world.site, mail.bounce("550 Requested action not taken: mailbox unavailable"))
    assert {world.player(name).mail_trouble or match.deadline(name) for name in names} == {None}
    assert (world.health()[0], len(world.wait(minutes=1))) == (503, 4)


def test_two_dead_addresses_that_bounce_alike_hold_nobody_up_for_long(world):
    world.start("Ada", "Ben")
    mails = world.send()
    for number in range(7):
        for mail in mails:
            if mail.recipient in (address("Ada"), address("Ben")):
                receive(world.site, mail.bounce("550 Destinataire introuvable"))
        world.start(f"Other{number}", "bot")
        mails = world.wait(minutes=1)
        assert address(f"Other{number}") in [mail.recipient for mail in mails]
        mails += world.wait(hours=2)
    assert [world.player(name).mail_trouble for name in ("Ada", "Ben")] == ["failures"] * 2
    assert world.health() == (200, "ok")
