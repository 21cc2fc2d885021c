"""Whose fault a refusal is, and what follows from that."""

import asyncio
from datetime import timedelta
from itertools import count

import pytest
from aiosmtpd.smtp import AuthResult

from pbem.worker import recover_after_restart
from tests.support.databases import on_both_databases
from tests.support.mail import SmtpServer, running_smtp_server
from tests.support.world import START, address

pytestmark = pytest.mark.usefixtures("without_pictures")
OWN = "play@example.org"
THREE_DAYS = timedelta(days=3)
GMX = "550-Action not taken: mailbox unavailable\r\n550 Failure sending mail. Try again later"
FOREIGN = "550 Zu viele Nachrichten in kurzer Zeit (ref 8f3a{})"
OURS = [
    ("RCPT", GMX),
    ("RCPT", "450 Requested mail action not taken: Mail send limit exceeded"),
    ("DATA", "550 5.4.5 Daily user sending limit exceeded"),
    ("DATA", "454 Throttling failure: Daily message quota exceeded"),
    ("DATA", "554 Message rejected: Email address is not verified: {}"),
    ("DATA", "554 5.2.252 SendAsDenied"),
    ("RCPT", "504 5.5.2 <vps>: Helo command rejected: need fully-qualified hostname"),
    ("RCPT", "554 5.7.1 <vps[192.0.2.1]>: Client host rejected: Access denied"),
    ("RCPT", "554 5.7.1 <{}>: Relay access denied"),
    ("RCPT", FOREIGN),
    ("RCPT", "550 <{}>: mailbox unavailable"),
    ("DATA", "552 Limite d'envoi atteinte"),
    ("DATA", "550 User quota exceeded"),
    ("RCPT", "421 4.3.2 Closing"),
]
THEIRS = [
    "550 5.1.1 <{}>: Recipient address rejected: User unknown in relay recipient table",
    "550 5.1.1 <ada@privaterelay.example.org>: User unknown",
    "550 <ada@authentication.example.org> No such user here",
    "550 Requested action not taken: mailbox unavailable",
    "553 Destinataire introuvable",
]


def troubles(world, *names):
    return [world.player(name).mail_trouble for name in names]


def recipients(mails):
    return sorted(mail.recipient for mail in mails if mail.kind == "turn")


@pytest.mark.parametrize(("stage", "reply"), OURS)
@pytest.mark.parametrize(
    "names", [("Ada", "bot"), ("Ada", "Ben", "Cy", "Dee")], ids=["one", "four"]
)
def test_what_everyone_is_refused_is_ours(world, stage, reply, names):
    people = [name for name in names if name != "bot"]
    world.smtp.refuse_all(stage, reply)
    match = world.start(*names)
    assert world.send() + world.wait(minutes=10) == []
    assert {match.deadline(name) for name in people} == set(troubles(world, *people)) == {None}
    status, text = world.health()
    assert (status, reply[:3] in text, "@" in text) == (503, True, False)
    assert f"The cause: {reply[:3]}" in match.page("Ada").text

    world.smtp.accept_all()
    assert recipients(world.wait(minutes=1)) == list(map(address, people))
    assert {match.deadline(name) for name in people} == {world.now + THREE_DAYS}
    assert world.health() == (200, "ok")


@pytest.mark.parametrize("reply", THEIRS)
@pytest.mark.parametrize("other", ["bot", "Ben"])
def test_one_bad_address_holds_nobody_up(world, reply, other):
    world.smtp.refusals[address("Ada")] = reply.format(address("Ada"))
    match = world.start("Ada", other)
    assert [mail.recipient for mail in world.send()] == [address("Ben")] * (other == "Ben")
    assert (troubles(world, "Ada"), match.deadline("Ada")) == (["bad_address"], START + THREE_DAYS)
    world.wait(minutes=5)
    assert world.health() == (200, "ok")


@pytest.mark.parametrize(
    ("reply", "names", "others_needed"),
    [
        ("550 5.1.1 User unknown", ["Ada", "Ben", "Cy", "Dee"], 0),
        ("550 No such user here", ["Ada", "Ben"], 0),
        ("550 No such user here", ["Ada", "Ben", "Cy"], 3),
        ("550 Destinataire introuvable", ["Ada", "Ben"], 3),
        ("550 Relay not permitted", ["Ada"], 2),
    ],
)
def test_dead_addresses_are_theirs_once_enough_others_get_mail(world, reply, names, others_needed):
    world.smtp.refusals = dict.fromkeys(map(address, names), reply)
    world.start(*names, *["bot"] * (len(names) == 1))
    world.start("Eve", "bot")
    assert recipients(world.send() + world.wait(minutes=1)) == [address("Eve")]
    for number in range(others_needed):
        assert (troubles(world, *names), world.health()[0]) == ([None] * len(names), 503)
        world.start(f"Other{number}", "bot")
        world.wait(minutes=2)
        world.wait(minutes=2)
    assert (troubles(world, *names), world.health()[0]) == (["bad_address"] * len(names), 200)


def test_three_refused_in_unknown_words_are_ours_whatever_else_gets_through(world):
    names = ["Ada", "Ben", "Cy"]
    world.smtp.refusals = dict.fromkeys(map(address, names), "550 Externer Versand gesperrt")
    match = world.start(*names)
    world.send()
    for number in range(5):
        world.start(f"Local{number}", "bot")
        assert recipients(world.wait(minutes=15)) == [address(f"Local{number}")]
    assert {*troubles(world, *names), *map(match.deadline, names)} == {None}
    assert world.health()[0] == 503


@pytest.mark.parametrize(("stage", "reply"), [("RCPT", FOREIGN), ("RCPT", GMX), ("DATA", FOREIGN)])
def test_a_verdict_without_a_status_is_undone_when_the_mail_leaves_after_all(world, stage, reply):
    world.smtp.refuse_all(stage, reply, but=[OWN])
    matches = [world.start("Ada", "bot") for _match in range(2)]
    world.send()
    world.wait(hours=5)
    assert {match.deadline("Ada") for match in matches} == {START + THREE_DAYS}

    world.smtp.accept_all()
    assert recipients(world.wait(hours=1)) == [address("Ada")] * 2
    assert {match.deadline("Ada") for match in matches} == {world.now + THREE_DAYS}
    assert troubles(world, "Ada") == [None]


def test_an_address_that_is_refused_for_a_day_is_tried_no_more(world):
    world.smtp.refusals[address("Ada")] = "550 Destinataire introuvable"
    world.start("Ada", "bot")
    world.send()
    world.wait(hours=25)
    world.smtp.accept_all()
    assert (world.wait(hours=2), troubles(world, "Ada")) == ([], ["bad_address"])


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


@pytest.mark.parametrize(
    ("reply", "but"), [("550 5.1.1 User unknown", []), ("550 Weiterleitung verboten", [OWN])]
)
@on_both_databases
def test_a_wrong_mark_is_undone_when_others_are_refused_alike(world, reply, but):
    world.smtp.refuse_all("RCPT", reply, but)
    first, over = world.start("Ada", "bot"), world.start("Ada", "bot")
    world.send()
    assert troubles(world, "Ada") == ["bad_address"]
    over.page("Ada").follow("Resign").press()
    world.wait(days=2)
    world.start("Ben", "bot")
    world.send()
    assert (troubles(world, "Ada", "Ben"), first.deadline("Ada")) == ([None, None], None)

    world.smtp.accept_all()
    sent = world.wait(minutes=1)
    assert sorted(m.kind for m in sent if m.recipient == address("Ada")) == ["result", "turn"]
    assert first.deadline("Ada") == world.now + THREE_DAYS


def test_a_sandbox_is_ours_though_some_mail_gets_through(make_world):
    world = make_world(PBEM_OPERATOR=address("Op"))
    verified = [address("Ben"), address("Op"), OWN]
    world.smtp.refuse_all(
        "DATA", "554 Message rejected: Email address is not verified: {}", verified
    )
    match = world.start("Ada", "Ben")
    assert [mail.kind for mail in world.send()] == ["turn", "trouble"]
    world.wait(days=2)
    assert (match.deadline("Ada"), troubles(world, "Ada"), world.health()[0]) == (None, [None], 503)
    world.smtp.accept_all()
    assert recipients(world.wait(minutes=15)) == [address("Ada")]


def test_a_throttle_that_lifts_between_two_mails_blames_nobody(world):
    replies = [FOREIGN]
    world.smtp.refuse = lambda _stage, _to: replies.pop() if replies else None
    world.start("Ada", "Ben")
    assert recipients(world.send()) == [address("Ada"), address("Ben")]


def test_a_sender_without_a_mailbox_does_not_make_a_bad_address_ours(world):
    world.smtp.refusals = {OWN: "550 5.1.1 User unknown", address("Ada"): "550 No such user here"}
    world.start("Ada", "bot")
    world.send()
    assert troubles(world, "Ada") == ["bad_address"]


def test_a_lasting_no_to_one_mail_starts_the_clock_and_marks_no_address(world):
    world.smtp.refuse_all("DATA", "554 5.7.1 Refused by the recipient's filter", but=[OWN])
    match = world.start("Ada", "bot")
    assert [mail.kind for mail in world.send() + world.wait(hours=1)] == ["test"]
    assert (match.deadline("Ada"), troubles(world, "Ada")) == (START + THREE_DAYS, [None])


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
        assert "535" in world.health()[1]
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
