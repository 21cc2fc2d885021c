"""Mail that is accepted, and comes back later."""

import re
from datetime import timedelta

import pytest

from pbem.mail.incoming.receiving import receive
from tests.support.databases import on_both_databases
from tests.support.world import START, address

pytestmark = pytest.mark.usefixtures("without_pictures")
THREE_DAYS = timedelta(days=3)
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


def plain_report(mail, text, sender="Mail Delivery Subsystem <mailer-daemon@googlemail.com>"):
    """It only answers our Message-ID."""
    return mail.reply(text, From=sender, To="pbem@example.org").partition(b"\r\n\r\nOn Monday")[0]


def without_fields(mail):
    """As Google Workspace sends it."""
    raw = re.sub(b"(?s)Reporting-MTA.*?(?=--b)", b"", mail.bounce("550 No"))
    return f"X-Failed-Recipients: {mail.recipient}\n".encode() + raw


FAILURES = {
    "unauthenticated": lambda mail: mail.bounce("550 5.7.26 The sender is unauthenticated"),
    "bad sender": lambda mail: mail.bounce("550 5.1.8 Access denied, bad outbound sender"),
    "full": lambda mail: mail.bounce("552 5.2.2 Mailbox full"),
    "expired": lambda mail: mail.bounce("451 4.4.7 Delayed for too long"),
    "only words": lambda mail: mail.bounce("550 User unknown"),
    "full, without a status": lambda mail: exim_bounce(mail, "552 exceeded storage allocation"),
    "no reply": lambda mail: exim_bounce(mail, "Unrouteable address"),
    "no fields": without_fields,
    "limit": lambda mail: plain_report(mail, "You have reached a limit for sending mail."),
    "German": lambda mail: plain_report(mail, "Sie haben das Limit für den Versand erreicht."),
    "a helpdesk": lambda mail: plain_report(mail, "It failed. Ask helpdesk@corp.example."),
    "our address": lambda mail: plain_report(mail, "Your mail from play@example.org failed."),
    "after a delay": lambda mail: plain_report(mail, "It was delayed for 5 days, and deleted."),
    "a postmaster": lambda mail: plain_report(mail, "Boîte pleine.", "postmaster@corp.example"),
    "a robot": lambda mail: plain_report(mail, "Impossibile: 552 5.2.2", "noreply@corp.example"),
    "Japanese": lambda mail: plain_report(mail, "送信できませんでした。postmaster@example.net"),
}


@pytest.mark.parametrize("report", FAILURES)
def test_any_report_of_a_failure_gives_the_time_back_and_stays_with_its_player(world, report):
    names = ["Ada", "Ben", "Cy"]
    match = world.start(*names)
    mails = world.send()
    world.skip(hours=5)
    for mail in mails:
        assert receive(world.site, FAILURES[report](mail)).kind == "soft-bounce"
    assert {match.deadline(name) or world.player(name).mail_trouble for name in names} == {None}
    assert (world.send(), world.health()) == ([], (200, "ok"))

    assert [mail.kind for mail in world.wait(minutes=1)] == ["turn"] * 3
    assert {match.deadline(name) for name in names} == {world.now + THREE_DAYS}


@pytest.mark.parametrize(
    "report",
    [
        lambda mail: mail.bounce(UNKNOWN),
        lambda mail: mail.bounce("550 5.1.10 Keine Mails"),
        lambda mail: exim_bounce(mail, "550 5.1.1 Nope, and no delay about it"),
        lambda mail: plain_report(mail, "Adresse introuvable\n\n550 5.1.2 Domaine inconnu"),
    ],
)
def test_a_status_for_no_such_address_stops_mail(world, report):
    match = world.start("Ada", "bot")
    assert receive(world.site, report(world.mail("Ada"))).kind == "hard-bounce"
    assert world.player("Ada").mail_trouble == "bad_address"
    assert match.deadline("Ada") == START + THREE_DAYS


def test_a_delay_changes_nothing(world):
    match = world.start("Ada", "bot")
    (mail,) = world.send()
    receive(world.site, mail.bounce("421 4.7.28 Too fast", action="delayed"))
    receive(world.site, plain_report(mail, "Your mail is delayed. We will keep trying."))
    assert (match.deadline("Ada"), world.wait(hours=1)) == (START + THREE_DAYS, [])


@on_both_databases
@pytest.mark.parametrize("gets_new_mails", [False, True])
def test_forged_bounces_hold_a_turn_for_a_week_at_most(make_world, gets_new_mails):
    world = make_world(PBEM_OPERATOR=address("Op"))
    match, browser = world.start("Ada", "Ben"), world.signed_in("Ada")
    match.move("Ben")
    while not match.seat("Ada")["misses"]:
        assert (world.now - START < timedelta(days=10), world.health()[0]) == (True, 200)
        mail = world.mail("Ada", "turn")
        world.wait(days=2)
        receive(world.site, mail.bounce("550 5.7.26 Unauthenticated"))
        world.send()
        if world.player("Ada").mail_trouble:
            browser.open("/settings").press("Mail me there again")
        elif gets_new_mails:
            browser.open("/settings").press("Switch off")
        world.wait(minutes=10)
    assert world.mail("Ben", "unreached")


def test_bounces_of_all_our_mail_cost_nobody_time_however_long_they_last(world):
    match = world.start("Ada", "Ben")
    for _time in range(12):
        for mail in world.wait(days=1):
            receive(world.site, mail.bounce("550 5.7.26 Unauthenticated"))
    assert len(world.wait(hours=6)) == 2
    assert match.deadline("Ada") == match.deadline("Ben") == world.now + THREE_DAYS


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


@pytest.mark.parametrize("said", [UNKNOWN, "550 5.7.26 Unauthenticated", "554 No"])
def test_a_bounce_counts_only_against_the_address_that_it_names(world, said):
    match = world.start("Ada", "bot")
    (mail,) = world.send()
    for _time in range(3):
        receive(world.site, mail.bounce(said, about="gone@example.net"))
    receive(world.site, exim_bounce(mail, "550 Unknown user", about="gone@example.net"))
    receive(world.site, plain_report(mail, "Your mail to gone@example.net failed.\n550 5.1.1 No"))
    assert (world.player("Ada").mail_trouble, world.health()[0]) == (None, 200)
    assert match.deadline("Ada") == START + timedelta(days=3)


@on_both_databases
def test_bounces_are_known_though_the_relay_replaced_the_message_id(world):
    world.signed_in("Ada").open("/matches/new").press("Invite", friends=address("Ben"))
    world.open("/sign-in").press(address=address("Cy"))
    for mail in world.send():
        receive(world.site, mail.bounce(UNKNOWN, keeps_id=False))
    assert [world.player(name).mail_trouble for name in ("Ben", "Cy")] == ["bad_address"] * 2


def test_one_full_mailbox_does_not_use_up_the_providers_cap(make_world):
    world = make_world(PBEM_MAILS_A_DAY="50")
    for _match in range(10):
        world.start("Ada", "bot")
    for minutes in (0, 1, 2, 4, 8, 16, 32, 64, 128):
        for mail in world.wait(minutes=minutes):
            receive(world.site, mail.bounce("552 5.2.2 Mailbox full"))
    world.start("Cy", "bot")
    assert [mail.recipient for mail in world.send()] == [address("Cy")]


def test_a_new_address_gets_its_own_week(world):
    world.start("Ada", "Ben", clock="30d")
    browser = world.signed_in("Ada")
    while not world.player("Ada").mail_trouble:
        for mail in [mail for mail in world.wait(days=1) if mail.recipient == address("Ada")]:
            receive(world.site, mail.bounce("552 5.2.2 Mailbox full"))
    browser.open("/settings").press("Save", address=address("New"))
    browser.open(world.mail("New").links("address")[0]).press()
    receive(world.site, world.mail("New", "turn").bounce("451 4.4.7 Expired"))
    assert [(mail.recipient, mail.kind) for mail in world.wait(hours=1)] == [
        (address("New"), "turn")
    ]
