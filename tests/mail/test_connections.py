"""Sending over several connections."""

import asyncio
from collections import Counter

import pytest

from pbem.db import mails
from pbem.db.notices import notify
from pbem.mail.outgoing import connections
from tests.support.databases import on_both_databases
from tests.support.mail import SmtpServer
from tests.support.world import address

NAMES = [f"P{number}" for number in range(8)]


class SlowServer(SmtpServer):
    """After the first mail, it takes none until `gathers` are waiting, or it has objected."""

    def __init__(self):
        super().__init__()
        self.gathers = 1
        self.objection = None
        self.waiting = []
        self.crowds = []

    async def handle_DATA(self, server, session, envelope):
        (recipient,) = envelope.rcpt_tos
        if self.waiting and self.objection:
            self.gathers = 1
            return self.objection
        self.waiting.append(recipient)
        self.crowds.append(list(self.waiting))
        for _look in range(2000 if len(self.crowds) > 1 else 0):  # Never for ever, if a test fails.
            if max(map(len, self.crowds)) >= self.gathers:
                break
            await asyncio.sleep(0.01)
        await asyncio.sleep(0.03)
        self.waiting.remove(recipient)
        return await super().handle_DATA(server, session, envelope)


@pytest.fixture
def slow(monkeypatch):
    monkeypatch.setattr("pbem.mail.outgoing.connections.SLOW_SECONDS", 0)
    (server := SlowServer()).start()
    yield server
    server.stop()


@pytest.fixture
def slow_world(make_world, slow):
    def make(**settings):
        url = f"smtp://127.0.0.1:{slow.port}"
        return make_world(**{"PBEM_SMTP_URL": url, "PBEM_SMTP_CONNECTIONS": "", **settings})

    return make


def queue_mail(world, name, count=1):
    """Short mails, numbered by their thread."""
    world.signed_in(name)
    player_id = world.player(name).id
    with world.site.db.writing() as session:
        for number in range(count):
            answer = mails.Answer(thread=f"<{number}@x>", is_short=True)
            notify(session, world.now, answer, [player_id], number)


@pytest.mark.parametrize(("setting", "most"), [("", 4), ("2", 2)])
@on_both_databases
def test_several_leave_at_once_and_each_players_in_order(slow_world, slow, setting, most):
    world, slow.gathers = slow_world(PBEM_SMTP_CONNECTIONS=setting), most
    for name in NAMES:
        queue_mail(world, name, 3)
    world.open("/sign-in").press(address=address("New"))
    world.send()
    assert slow.received[0].kind == "sign-in"
    assert (max(map(len, slow.crowds)), len(slow.connections)) == (most, most)
    assert all(len(set(crowd)) == len(crowd) for crowd in slow.crowds)
    for name in NAMES:
        own = [m.message["In-Reply-To"] for m in slow.received if m.recipient == address(name)]
        assert own == ["<0@x>", "<1@x>", "<2@x>"]


def test_sign_in_mail_is_not_risked_on_a_new_connection(slow_world, slow):
    world = slow_world()
    for name in NAMES[:4]:
        world.open("/sign-in").press(address=address(name))
    world.send()
    assert (len(slow.received), len(slow.connections)) == (4, 1)


@on_both_databases
def test_several_connections_keep_within_the_cap(slow_world, slow):
    world, slow.gathers = slow_world(PBEM_MAILS_AN_HOUR="6"), 4
    for name in NAMES:
        queue_mail(world, name)
    world.send()
    assert len(slow.received) == 6


@pytest.mark.parametrize("objection", ["421 4.7.0 Too many connections", "550 Zu viele Sitzungen"])
def test_after_an_objection_one_connection_does_for_an_hour(
    slow_world, slow, objection, monkeypatch
):
    world, slow.gathers, slow.objection = slow_world(), 2, objection
    # How many are open by the time that we give way is a matter of timing.
    opened = []
    monkeypatch.setattr(
        connections.log, "warning", lambda _text: opened.append({*slow.connections})
    )
    for name in NAMES:
        queue_mail(world, name)
    world.send()
    assert Counter(mail.recipient for mail in slow.received) == Counter(map(address, NAMES))
    assert {world.player(name).mail_trouble for name in NAMES} == {None}
    assert world.health() == (200, "ok")
    assert opened == [slow.connections], "the one that worked was closed"

    slow.objection = None
    for minutes, most in ((59, 1), (1, 3)):
        slow.gathers, slow.crowds = most, []
        for number in range(4):
            queue_mail(world, f"Late{minutes}x{number}")
        world.wait(minutes=minutes)
        assert max(map(len, slow.crowds)) == most


def test_a_bad_address_is_no_objection(slow_world, slow):
    world, slow.gathers = slow_world(), 2
    slow.refusals[address("P5")] = "550 5.1.1 User unknown"
    for name in NAMES:
        queue_mail(world, name)
    world.send()
    assert (len(slow.received), world.player("P5").mail_trouble) == (7, "bad_address")
    assert world.site.one_connection_until is None


def test_nor_is_a_mail_that_has_been_refused_before(slow_world, slow):
    world = slow_world()
    slow.refusals[address("P5")] = "550 5.7.606 Access denied"
    queue_mail(world, "P5")
    world.send()
    slow.gathers = 2
    for name in NAMES[:5]:
        queue_mail(world, name)
    assert (world.wait(minutes=1), len(slow.received)) == ([], 5)
    assert world.site.one_connection_until is None
