"""The rule for mail that our own server refuses."""

import asyncio
from datetime import timedelta
from itertools import count, pairwise

import pytest
from aiosmtpd.smtp import AuthResult

from pbem.worker import recover_after_restart
from tests.support.databases import on_both_databases
from tests.support.mail import SmtpServer, running_smtp_server
from tests.support.world import START, address

pytestmark = pytest.mark.usefixtures("without_pictures")
THREE_DAYS = timedelta(days=3)
BLOCKED = "550 5.7.606 Access denied, banned sending IP [5.1.1.20]"
FOREIGN = "550 Zu viele Nachrichten in kurzer Zeit"
ANY_OTHER = [
    ("RCPT", "550-Action not taken: mailbox unavailable\r\n550 Try again later"),
    ("RCPT", "450 Requested mail action not taken: Mail send limit exceeded"),
    ("DATA", "550 5.4.5 Daily user sending limit exceeded"),
    ("DATA", "554 Message rejected: Email address is not verified: {}"),
    ("RCPT", "554 5.7.1 <{}>: Relay access denied"),
    ("RCPT", "550 No such user here, see section 5.1.1 of our terms"),
    ("RCPT", "550 5.1.8 Bad outbound sender"),
    ("RCPT", "450 4.1.1 <{}>: User unknown"),
    ("RCPT", BLOCKED),
    ("DATA", "552 5.2.2 Mailbox full"),
    ("RCPT", "421 4.3.2 Closing"),
]


@pytest.fixture
def world(make_world):
    return make_world(PBEM_OPERATOR=address("Op"))


def troubles(world, *names):
    return [world.player(name).mail_trouble for name in names]


def recipients(mails):
    return sorted(mail.recipient for mail in mails if mail.kind == "turn")


def refuse(world, *names, reply=BLOCKED, stage="RCPT"):
    """Returns the list that gets the time of each refusal."""
    times = []

    def answer(at, to):
        if at == stage and to in map(address, names):
            times.append(world.now)
            return reply.format(to)
        return None

    world.smtp.refuse = answer
    return times


@pytest.mark.parametrize(
    "reply",
    [
        *(f"550 5.1.{detail} <ada@relay.example.org>: Nein" for detail in (1, 2, 3, 6, 10)),
        "550-5.1.1 Blocked, and please\r\n550 5.1.1 try again later",
        "553 Sorry (#5.1.1)",
    ],
)
def test_a_status_for_no_such_address_stops_its_mail_and_lets_its_clocks_run(world, reply):
    refuse(world, "Ada", "Ben", "Cy", reply=reply)
    match = world.start("Ada", "Ben", "Cy")
    assert world.send() + world.wait(hours=1) == []
    assert troubles(world, "Ada", "Ben", "Cy") == ["bad_address"] * 3
    assert (match.deadline("Ada"), world.health()) == (START + THREE_DAYS, (200, "ok"))


@pytest.mark.parametrize(("stage", "reply"), ANY_OTHER)
def test_any_other_refusal_stays_with_one_person(world, stage, reply):
    refuse(world, "Ada", reply=reply, stage=stage)
    match = world.start("Ada", "Ben")
    assert recipients(world.send()) == [address("Ben")]
    world.wait(hours=5)
    world.open("/sign-in").press(address=address("Cy"))
    assert [mail.kind for mail in world.send()] == ["sign-in"]
    assert (match.deadline("Ada"), troubles(world, "Ada")) == (None, [None])
    assert (world.health(), "delayed" in world.open("/").text) == ((200, "ok"), False)

    world.smtp.accept_all()
    assert recipients(world.wait(hours=1)) == [address("Ada")]
    assert match.deadline("Ada") == world.now + THREE_DAYS


def test_the_waits_double_up_to_an_hour(world):
    tries = refuse(world, "Ada")
    world.start("Ada", "bot")
    for _time in range(400):
        world.send()
        world.now += timedelta(seconds=30)
    waits = [(later - earlier).seconds for earlier, later in pairwise(tries)]
    assert waits == [30, 60, 120, 240, 480, 960, 1920, 3600, 3600]


@on_both_databases
def test_others_hear_of_it_after_a_day_and_the_address_is_dead_after_a_week(world):
    refuse(world, "Ada")
    matches = [world.start("Ada", "Ben", clock="30d"), world.start("Ada", "Ben", "Cy", clock="30d")]
    world.send()
    assert world.wait(hours=23, minutes=59) == []
    assert "can’t be reached" not in matches[0].page("Ben").text

    operator, ben, cy = world.wait(minutes=1)
    assert [mail.recipient for mail in (ben, cy, operator)] == [*map(address, ("Ben", "Cy", "Op"))]
    assert "Our mail doesn’t reach Ada" in ben.subject
    for secret in (address("Ada"), "5.7.606"):
        assert (secret in ben.words, secret in operator.words) == (False, True)
    assert "can’t be reached" in matches[0].page("Ben").text

    assert [world.wait(days=1) for _day in range(5)] == [[]] * 5
    world.wait(hours=23, minutes=59)
    assert (troubles(world, "Ada"), matches[0].deadline("Ada")) == ([None], None)
    world.wait(minutes=1)
    assert troubles(world, "Ada") == ["failures"]
    assert {match.deadline("Ada") for match in matches} == {START + timedelta(days=37)}


def test_someone_who_joins_their_table_later_hears_of_it_too(world):
    refuse(world, "Ada")
    world.start("Ada", "Ben")
    world.send()
    world.wait(days=1)
    world.start("Ada", "Cy")
    sent = [(mail.recipient, mail.kind) for mail in world.send() + world.wait(hours=1)]
    assert sent == [(address("Cy"), "turn"), (address("Cy"), "unreached")]


def test_asking_for_new_mails_holds_a_turn_no_longer(world):
    refuse(world, "Ada")
    match, browser = world.start("Ada", "Ben", clock="30d"), world.signed_in("Ada")
    for _time in range(4):
        world.send()
        assert match.deadline("Ada") is None
        world.wait(days=2)
        browser.open("/settings").press("Switch off")
    world.send()
    assert match.deadline("Ada") == world.now + timedelta(days=30)


def test_no_address_dies_while_everyone_is_refused_and_no_alarm_outlives_that(world):
    refuse(world, "Ada")
    match = world.start("Ada", "bot")
    world.send()
    world.now += timedelta(seconds=1)
    world.sign_in("Ben")
    world.smtp.refuse_all("RCPT", FOREIGN)
    world.start("Cy", "Dee", "Eve")
    for _day in range(9):
        world.wait(days=1)
    assert (troubles(world, "Ada"), match.deadline("Ada")) == ([None], None)
    world.smtp.accept_all()
    assert [mail.kind for mail in world.wait(minutes=1)] == ["turn"] * 4


def test_a_week_in_which_no_mail_has_left_does_not_count(world):
    world.smtp.refuse_all("RCPT", FOREIGN)
    match = world.start("Ada", "Ben", "Cy")
    for _time in range(10):
        world.wait(days=2)
    refuse(world, "Cy", reply="451 4.7.1 Greylisted")
    assert recipients(world.wait(minutes=1)) == [address("Ada"), address("Ben")]
    world.smtp.accept_all()
    assert recipients(world.wait(hours=1)) == [address("Cy")]
    assert match.deadline("Cy") == world.now + THREE_DAYS


def test_one_mail_that_is_refused_for_a_week_does_not_kill_an_address_that_works(world):
    match = world.start("Ada", "bot", clock="30d")
    refuse(world, "Ada", reply="554 5.7.1 Spam", stage="DATA")
    world.send()
    world.smtp.accept_all()
    world.now += timedelta(seconds=1)
    world.sign_in("Ada")
    refuse(world, "Ada", reply="554 5.7.1 Spam", stage="DATA")
    world.wait(days=7)
    assert (troubles(world, "Ada"), match.deadline("Ada")) == (
        [None],
        world.now + timedelta(days=30),
    )


@pytest.mark.parametrize("reply", ["550 5.1.1 Unknown", BLOCKED])
def test_a_new_address_that_is_refused_says_nothing_about_the_old_one(world, reply):
    world.start("Ada", "Ben", clock="30d")
    refuse(world, "New", reply=reply)
    world.signed_in("Ada").open("/settings").press("Save", address=address("New"))
    world.send()
    world.start("Cy", "bot", clock="30d")
    assert {mail.kind for _day in range(9) for mail in world.wait(days=1)} == {"turn"}
    assert troubles(world, "Ada") == [None]


@pytest.mark.parametrize(("stage", "reply"), ANY_OTHER[1:5])
@pytest.mark.parametrize("hours", [0.1, 20])
def test_three_refused_are_the_sites_trouble_and_all_leaves_within_a_minute_of_its_end(
    world, stage, reply, hours
):
    names = ["Ada", "Ben", "Cy", "Dee", "Eve"]
    refuse(world, *names, reply=reply, stage=stage)
    matches = {name: world.start(name, "bot") for name in names}
    world.send()
    for _time in range(10):
        world.wait(hours=hours / 10)
    assert world.health() == (503, "the outbox has stalled: the mail server refuses our mail")
    assert "Our mail is delayed" in world.open("/").text

    world.smtp.accept_all()
    assert recipients(world.wait(minutes=1)) == list(map(address, names))
    assert {match.deadline(name) for name, match in matches.items()} == {world.now + THREE_DAYS}
    assert world.health() == (200, "ok")


@on_both_databases
def test_a_server_that_refuses_everyone_gets_three_tries_a_minute(world):
    names = [f"P{number}" for number in range(8)]
    tries = refuse(world, *names)
    for name in names:
        world.start(name, "bot")
    for _hour in range(8):
        world.wait(hours=1)
    tries.clear()
    for _time in range(6):
        world.wait(seconds=30)
    assert len(tries) == 9


def test_three_blocked_addresses_are_no_trouble_of_the_site_once_it_has_taken_a_mail(world):
    refuse(world, "Ada", "Ben", "Cy")
    world.start("Ada", "Ben", "Cy")
    world.send()
    assert world.health()[0] == 503
    world.start("Dee", "bot")
    assert recipients(world.wait(seconds=1)) == [address("Dee")]
    for _time in range(3):
        assert world.health() == (200, "ok")
        world.wait(hours=1)


@on_both_databases
def test_a_throttle_that_lets_some_mail_slip_costs_nobody_time(world):
    tries = count(1)
    world.smtp.refuse = lambda stage, _to: FOREIGN if stage == "RCPT" and next(tries) % 3 else None
    matches = {f"P{number}": world.start(f"P{number}", "bot") for number in range(6)}
    told = dict.fromkeys(recipients(world.send()), world.now)
    world.smtp.accept_all()
    told |= dict.fromkeys(recipients(world.wait(minutes=2)), world.now)
    for name, match in matches.items():
        assert match.deadline(name) == told[address(name)] + THREE_DAYS


def test_a_server_that_hangs_up_on_one_address_holds_nobody_else_up(make_world):
    class Rude(SmtpServer):
        async def handle_RCPT(self, server, session, envelope, recipient, options):
            if recipient == address("Ada"):
                server.transport.abort()
            return await super().handle_RCPT(server, session, envelope, recipient, options)

    (server := Rude()).start()
    try:
        world = make_world(PBEM_SMTP_URL=f"smtp://127.0.0.1:{server.port}")
        world.start("Ada", "Ben")
        world.send()
    finally:
        server.stop()
    assert (recipients(server.received), world.health()[0]) == ([address("Ben")], 200)


@pytest.mark.filterwarnings("ignore::UserWarning", "ignore::DeprecationWarning")
def test_a_wrong_password_is_tried_seldom_and_at_once_after_a_restart(make_world):
    logins = []

    def authenticate(*_arguments):
        logins.append(world.now)
        return AuthResult(success=False, handled=False)

    with running_smtp_server(authenticator=authenticate, auth_require_tls=False) as server:
        world = make_world(PBEM_SMTP_URL=f"smtp://ada:wrong@127.0.0.1:{server.port}")
        world.start("Ada", "Ben", "Cy")
        for _tick in range(13):
            world.send()
            world.now += timedelta(seconds=10)
        assert [(at - START).seconds for at in logins] == [0, 30, 90]
        assert "the mail server cannot be used" in world.health()[1]
        assert "535" not in world.health()[1] + world.open("/").markup
        recover_after_restart(world.site)
        world.send()
        assert len(logins) == 4


def test_a_server_that_takes_few_mails_in_a_connection_gets_a_new_one(world):
    world.smtp.most_in_a_connection = 3
    world.start("Ada", "Ben", "Cy", "Dee")
    assert (len(world.send()), len(world.smtp.greetings)) == (4, 2)


def test_the_end_of_data_is_awaited_longer_than_other_answers(make_world, monkeypatch):
    class Slow(SmtpServer):
        async def handle_DATA(self, *arguments):
            await asyncio.sleep(1.5)
            return await super().handle_DATA(*arguments)

    monkeypatch.setattr("pbem.mail.outgoing.smtp.TIMEOUT_SECONDS", 1)
    (server := Slow()).start()
    try:
        world = make_world(PBEM_SMTP_URL=f"smtp://127.0.0.1:{server.port}")
        match = world.start("Ada", "bot")
        world.send()
    finally:
        server.stop()
    assert match.deadline("Ada") == START + THREE_DAYS


@pytest.mark.parametrize(
    ("settings", "name"),
    [
        ({}, "play.example.org"),
        ({"PBEM_BASE_URL": "http://127.0.0.1:8000"}, "example.org"),
        ({"PBEM_SMTP_HELO": "bücher.example.org"}, "xn--bcher-kva.example.org"),
    ],
)
def test_we_greet_with_a_host_name(make_world, settings, name):
    world = make_world(**settings)
    world.start("Ada", "bot")
    world.send()
    assert world.smtp.greetings == [name]
